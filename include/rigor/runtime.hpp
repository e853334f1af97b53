/// Skeletons, clips, IK, crowds, scenes, arrays and skinning, on the widest SIMD that the CPU has.
///
/// Data is validated once, by a `build` function, and is then immutable, cheap to copy and safe to
/// share between threads. The calls that run every frame allocate nothing and start no threads.
/// Bad data is an `Error`; a broken precondition, such as a span of the wrong size, stops the
/// program: see base/misuse.hpp.
#pragma once

#include "rigor/math.hpp"
#include "rigor/runtime/arrays.hpp"
#include "rigor/runtime/bounds.hpp"
#include "rigor/runtime/clip.hpp"
#include "rigor/runtime/crowd.hpp"
#include "rigor/runtime/hierarchy.hpp"
#include "rigor/runtime/ik.hpp"
#include "rigor/runtime/layers.hpp"
#include "rigor/runtime/lod.hpp"
#include "rigor/runtime/material.hpp"
#include "rigor/runtime/pack.hpp"
#include "rigor/runtime/palette.hpp"
#include "rigor/runtime/playback.hpp"
#include "rigor/runtime/player.hpp"
#include "rigor/runtime/pose.hpp"
#include "rigor/runtime/retarget.hpp"
#include "rigor/runtime/rig.hpp"
#include "rigor/runtime/scene.hpp"
#include "rigor/runtime/skeleton.hpp"
#include "rigor/runtime/skinning.hpp"
#include "rigor/runtime/target.hpp"
#include "rigor/runtime/workspace.hpp"
