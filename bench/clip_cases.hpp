/// The cases that play a subject's clip under its own rules, packed and as it was loaded.
#pragma once

#include "cases.hpp"

namespace rigor::bench {

/// What packing a subject's clip to 0.1 mm gave. Errors are in metres. The clip of a `.rig` file
/// is played as it is, and has only its size here.
struct ClipFacts {
  std::string subject;
  std::size_t joints;
  std::size_t loaded_bytes;
  std::size_t packed_bytes;
  double fps;
  double error;
  double error_between_samples;
  double packing_seconds;
};

/// Packs the subject's clip, and adds its cases. They refer to `subject`.
Result<ClipFacts> add_clip_cases(const Subject& subject, std::vector<Case>& cases);

}  // namespace rigor::bench
