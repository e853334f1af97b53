/// Functions from a document to a document. Each returns what it cost, and refuses a document that
/// is not valid. Pass the document with `std::move` to spare a copy.
#pragma once

#include "rigor/edit/clips.hpp"
#include "rigor/edit/contacts.hpp"
#include "rigor/edit/edited.hpp"
#include "rigor/edit/engines.hpp"
#include "rigor/edit/events.hpp"
#include "rigor/edit/joint_map.hpp"
#include "rigor/edit/keys.hpp"
#include "rigor/edit/loops.hpp"
#include "rigor/edit/mirror.hpp"
#include "rigor/edit/nodes.hpp"
#include "rigor/edit/precision.hpp"
#include "rigor/edit/refit.hpp"
#include "rigor/edit/retarget.hpp"
#include "rigor/edit/root_motion.hpp"
#include "rigor/edit/skins.hpp"
