/// Choosing clips by name.
#pragma once

#include <span>

#include "rigor/document.hpp"

namespace rigor::edit {

/// For each clip, whether its name fits any of `patterns`. Refuses a pattern that fits none, and
/// names its `purpose` as the place.
[[nodiscard]] Result<std::vector<bool>> choose_clips(std::span<const doc::Clip> clips,
                                                     std::span<const std::string> patterns,
                                                     const std::string& purpose);

/// The error of an edit whose new keys could not follow the motion.
[[nodiscard]] inline Error too_wild(const doc::Clip& clip) {
  return Error{"the hips move too wildly to be followed in \"" + clip.name + '"'};
}

}  // namespace rigor::edit
