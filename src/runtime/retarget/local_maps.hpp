#pragma once

#include "retarget/pairing.hpp"

namespace rigor::detail {

/// From the local transform of a source's joint to that of the joint which follows it. Each part
/// comes from the same part alone, and linearly, so it can be applied to keys as well as to poses.
struct LocalMap {
  Quatf first{};  ///< Applied before the source's rotation: from the target's axes to the source's.
  Quatf last{};   ///< Applied after it: from the axes of the source's parent to the target's.
  Affinef translation{};
  Affinef scale{};

  [[nodiscard]] Quatf turn(const Quatf& rotation) const { return mul(mul(first, rotation), last); }

  [[nodiscard]] VQVf operator()(const VQVf& local) const {
    return {turn(local.rotation), transform_point(local.translation, translation),
            transform_point(local.scale, scale)};
  }
};

struct LocalMaps {
  /// For each of the target's joints. One without a partner has the identity.
  /// They hold while the source's joints on the way from a partner to its anchor's are at rest.
  std::vector<LocalMap> maps;
  /// For each: whether it goes where the source's joint does, to scale, as the hips do. The others
  /// keep their own offset from their parent.
  std::vector<bool> travels;
  JointIndex hips;
  float travel_scale = 1;
};

[[nodiscard]] LocalMaps find_local_maps(const Skeleton& source, const Skeleton& target,
                                        const JointPairing& pairing,
                                        const RetargetOptions& options);

}  // namespace rigor::detail
