#pragma once

#include <functional>

#include "rigor/document.hpp"
#include "rigor/runtime/rig.hpp"

namespace rigor::rig_file {

/// Makes the document's clips travel as their sources did, by adding nodes that play the rig's root
/// motion above the joints that it carries. The document has the rig's joints and clips so far.
/// `spend` is told how many bytes each step takes, and may refuse.
void put_root_motion_back(const Rig& rig, Document& document,
                          const std::function<void(std::uint64_t)>& spend);

}  // namespace rigor::rig_file
