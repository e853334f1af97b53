/// What a merge carries beside the joints, and what it cannot carry.
#pragma once

#include "retarget/pairing.hpp"

namespace rigor::edit::retargeting {

/// Morph targets match by their names. A mesh takes them from its own partner first, and then from
/// whichever mesh has them.
[[nodiscard]] std::vector<MorphSource> match_morphs(const Pairing& pairing);

/// The clip's channels, on whatever the model has of the things that they drive.
[[nodiscard]] std::vector<doc::Channel> move_channels(const Pairing& pairing,
                                                      std::span<const MorphSource> morphs,
                                                      const doc::Clip& clip);

/// Fills the lists of unmatched names and the warnings of `cost`, from its sources and morphs.
void list_leftovers(const Pairing& pairing, MergeCost& cost);

}  // namespace rigor::edit::retargeting
