/// Exporters turn bones to their own convention, and apply or keep an armature's scale. Neither
/// changes the motion, so a node's axes are compared after the constant that explains most of them.
#include <algorithm>

#include "match/parts.hpp"
#include "measure/asset_facts.hpp"
#include "measure/geometry.hpp"
#include "rigor/analysis/detail/pose_player.hpp"
#include "rigor/analysis/detail/skinning.hpp"

namespace rigor::detail {
namespace {

/// One node's axes in the source and in the other, in the source's space.
using AxesPair = std::array<Mat3d, 2>;

/// The first sample is the rest pose. Beside clips it counts for little, since a file of clips may
/// rest in any pose.
double axes_miss(std::span<const AxesPair> samples, const Mat3d& turn) {
  double total = 0;
  double weight = samples.size() > 1 ? 0.1 : 1;
  for (const auto& [wanted, got] : samples) {
    const Mat3d turned = mul(turn, got);
    const double longest = std::max(longest_row(wanted), longest_row(turned));
    const Mat3d miss{turned.x - wanted.x, turned.y - wanted.y, turned.z - wanted.z};
    if (longest > 0) total += weight * longest_row(miss) / longest;
    weight = 1;
  }
  return total;
}

/// `turn` with each element rounded to -1, 0 or 1, if none moves by more than `slack`.
std::optional<Mat3d> as_quarter_turns(Mat3d turn, double slack) {
  for (std::size_t i = 0; i < 9; ++i) {
    double& element = turn[i / 3][i % 3];
    if (abs(element - std::round(element)) > slack) return std::nullopt;
    element = std::round(element) + 0.0;  // Never -0, so that equal turns have equal bits.
  }
  return turn;
}

class TurnFinder {
 public:
  TurnFinder(const Asset& source, const Asset& other, Turns allowed, double tolerance,
             const Correspondence& matches)
      : source_(source),
        matches_(matches),
        allowed_(allowed),
        slack_(std::min(tolerance / attachment_reach, 0.4)),
        unit_(unit_ratio(matches.space)),
        holds_mesh_(source.skeleton.size()),
        has_children_(source.skeleton.size()),
        scales_(source.skeleton.size(), 1 / unit_) {
    std::array players{PosePlayer(source, {}, {}), PosePlayer(other, {}, {})};
    const auto record = [&](const Moment& in_source, const Moment& in_other) {
      players[0].seek(in_source);
      players[1].seek(in_other);
      auto& pose = poses_.emplace_back();
      for (std::size_t side = 0; side < 2; ++side) {
        pose[side].assign(players[side].world().begin(), players[side].world().end());
      }
    };
    record({}, {});
    // What rigor's own edits do to a node's axes, they do at rest.
    const std::size_t clips = allowed == Turns::quarters        ? 0
                              : source.skeleton.size() > 10'000 ? 1
                                                                : 3;
    for (std::size_t i = 0; i < std::min(matches.clips.size(), clips); ++i) {
      const ClipPair& pair = matches.clips[i];
      for (const float share : {0.0F, 0.37F, 0.81F}) {
        const float time = std::lerp(pair.start, pair.end, share);
        record({pair.source, time}, {pair.other, static_cast<float>(time + pair.offset)});
      }
    }
    for (const Mesh& mesh : source.meshes) holds_mesh_[mesh.node] = true;
    for (std::size_t node = 0; node < source.skeleton.size(); ++node) {
      if (const auto parent = parent_of(source.skeleton, node)) has_children_[*parent] = true;
    }
  }

  /// Parents must come before their children.
  Mat3d turn_of(std::uint32_t node) {
    const std::optional<std::uint32_t> parent = parent_of(source_.skeleton, node);
    if (parent) scales_[node] = scales_[*parent];
    Mat3d best = diagonal(splat(scales_[node]));
    if (!matches_.nodes[node]) return best;

    samples_.clear();
    for (const auto& pose : poses_) {
      samples_.push_back({cast<double>(axes(pose[0][node])),
                          mul(cast<double>(axes(pose[1][*matches_.nodes[node]])), matches_.space)});
    }
    double least = axes_miss(samples_, best);
    const auto consider = [&](const Mat3d& turn, double scale) {
      const double miss = axes_miss(samples_, turn);
      if (miss >= least / 2) return;  // A constant has to explain most of the difference.
      least = miss;
      best = turn;
      scales_[node] = scale;
    };
    const double inherited = scales_[node];
    for (const auto& [wanted, got] : samples_) {
      if (least <= 1e-5 * static_cast<double>(samples_.size())) break;
      const std::optional<Mat3d> back = try_inverse(got);
      if (!back || longest_row(wanted) == 0) continue;
      const Mat3d exact = mul(wanted, *back);
      if (const std::optional<Mat3d> rotation = rotation_in(exact)) {
        for (const double scale : {inherited, 1 / unit_, 1.0}) {
          consider(scale_rows(splat(scale), *rotation), scale);
        }
        // A scale that was applied leaves the other's axes with a length of 1.
        const double scale = longest_row(wanted) / longest_row(got);
        const bool was_applied = abs(longest_row(got) / unit_ - 1) < 1e-3 && has_children_[node];
        if (was_applied || !parent) {
          consider(scale_rows(splat(scale), *rotation), scale);
        }
      }
      // Any constant may have gone into a mesh's vertices, which are then what is judged.
      const bool is_far = least > slack_ * static_cast<double>(samples_.size());
      if (is_far && holds_mesh_[node] && !has_children_[node]) consider(exact, inherited);
    }
    return best;
  }

  /// An exporter that turns bones turns most of them. An empty node that is turned alone, under a
  /// parent that keeps its axes, is a socket that will hold its prop the wrong way.
  void hold_sockets_to_account(std::vector<Mat3f>& turns) const {
    const auto unturned = [&](std::size_t node) {
      return diagonal(splat(static_cast<float>(scales_[node])));
    };
    std::vector<bool> moves_vertices = holds_mesh_;
    for (const Mesh& mesh : source_.meshes) {
      for (std::size_t vertex = 0; mesh.skin && vertex < mesh.positions->size(); ++vertex)
        for_each_influence(*mesh.influences, vertex, [&](std::size_t entry, float) {
          moves_vertices[palette_nodes(source_, mesh)[entry]] = true;
        });
    }
    std::vector<std::size_t> sockets;
    std::ptrdiff_t keep_their_axes = 0;  // How many more do than do not.
    for (std::size_t node = 0; node < turns.size(); ++node) {
      const std::optional<std::uint32_t> parent = parent_of(source_.skeleton, node);
      if (!parent || !matches_.nodes[node] || holds_mesh_[node] ||
          is_camera_or_light(source_, node))
        continue;
      if (turns[node] == unturned(node)) {
        ++keep_their_axes;
      } else if (!has_children_[node] && !moves_vertices[node] &&
                 turns[*parent] == unturned(*parent)) {
        sockets.push_back(node);
      } else {
        --keep_their_axes;
      }
    }
    if (keep_their_axes < 0) return;
    for (const std::size_t node : sockets) turns[node] = unturned(node);
  }

 private:
  /// The rotation that is nearest to `exact`. It mirrors only between spaces of opposite hands.
  [[nodiscard]] std::optional<Mat3d> rotation_in(const Mat3d& exact) const {
    const auto factor = orthogonal_factor(exact, 1e-9);
    const Mat3d rotation = determinant(matches_.space) < 0 ? factor.nearest : factor.rotation;
    const std::optional<Mat3d> rounded = as_quarter_turns(rotation, slack_);
    return allowed_ == Turns::quarters ? rounded : rounded.value_or(rotation);
  }

  const Asset& source_;
  const Correspondence& matches_;
  Turns allowed_;
  double slack_;  ///< An error in axes that the tolerance allows.
  double unit_;
  std::vector<std::array<std::vector<Affinef>, 2>> poses_;
  std::vector<bool> holds_mesh_;
  std::vector<bool> has_children_;
  std::vector<double> scales_;  ///< The uniform part of each node's turn.
  std::vector<AxesPair> samples_;
};

}  // namespace

void find_turns(const Asset& source, const Asset& other, Turns allowed, double tolerance,
                Correspondence& matches) {
  std::vector<Mat3f> turns(source.skeleton.size());
  TurnFinder finder(source, other, allowed, tolerance, matches);
  for (const std::uint32_t node : source.skeleton.depth_first()) {
    turns[node] = cast<float>(finder.turn_of(node));
  }
  finder.hold_sockets_to_account(turns);
  if (std::ranges::any_of(turns, [](const Mat3f& turn) { return turn != Mat3f{}; })) {
    matches.turns = std::move(turns);
  }
}

}  // namespace rigor::detail
