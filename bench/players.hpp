#pragma once

#include "rigor/runtime.hpp"

namespace rigor::bench {

/// Players of one rig, each at its own point of its stride, and their palettes.
class Players {
 public:
  /// Each plays the walk alone, or else blends it with the run and locks its feet.
  enum class Work : std::uint8_t { one_clip, gaits };

  Players(const Rig& rig, std::size_t count, Work work)
      : rig_(rig),
        players_(count, Player(*MotionSet::build(
                            rig, {.blend_spaces = {{"move", {"walk", "run"}}},
                                  .layers = {subtree_mask(rig.skeleton(), joint("Spine2"))}}))),
        workspace_(rig.skeleton()),
        pose_(rig.skeleton().size()),
        palettes_(count * skin().size()) {
    for (std::size_t i = 0; i < count; ++i) {
      Player& player = players_[i];
      player.play(work == Work::gaits ? "move" : "walk");
      player.set_blend({2.5F});
      player.set_foot_lock(work == Work::gaits);
      advance(player, 0.031F * static_cast<float>(i), workspace_);
      characters_.push_back({rig.find_clip("walk"), 0.031F * static_cast<float>(i % 32)});
    }
  }

  /// A frame of them all, in two calls.
  void update_together() {
    advance(players_, tick, workspace_);
    animate(skin(), players_, palettes_, workspace_, ground_);
  }

  /// The palettes of as many characters with no player, to compare with `one_clip`.
  void animate_without_players() {
    animate(rig_.skeleton(), skin(), characters_, palettes_, workspace_);
  }

  /// A frame of each as a hero, with all that `Hero` does: a layer on the upper body too, a look at
  /// a point, a prop and footsteps.
  void update_heroes(const Vec3f& watched) {
    const Skeleton& skeleton = rig_.skeleton();
    std::span<Float3x4> palettes = palettes_;
    for (Player& player : players_) {
      player.play(arms_, {.layer = 1});
      advance(player, tick, workspace_);
      sample(player, pose_, workspace_, ground_);
      aim(skeleton, {neck_[1].joint}, neck_, {watched}, pose_, workspace_);
      prop_ = to_affine(world_state(skeleton, pose_, hand_, workspace_));
      footsteps_ += player.events().size();
      make_palette(skeleton, skin(), pose_, palettes.first(skin().size()), workspace_);
      palettes = palettes.subspan(skin().size());
    }
  }

 private:
  static constexpr float tick = 1.0F / 60;

  [[nodiscard]] const Skin& skin() const { return rig_.skins()[0]; }
  [[nodiscard]] std::uint32_t joint(std::string_view name) const {
    return *rig_.skeleton().find(name);
  }

  Rig rig_;
  std::vector<Player> players_;
  std::vector<Character> characters_;
  Workspace workspace_;
  Pose pose_;
  std::vector<Float3x4> palettes_;
  Ground ground_ = [](const Vec3d& /*point*/) { return GroundHit{0.05}; };

  std::uint32_t arms_ = *players_[0].motions().find("crossarms");
  std::array<AimJoint, 2> neck_{{{joint("Neck"), 0.4F}, {joint("Head")}}};
  std::uint32_t hand_ = joint("RightHand");
  Affinef prop_;
  std::size_t footsteps_ = 0;
};

}  // namespace rigor::bench
