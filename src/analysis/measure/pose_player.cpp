#include "rigor/analysis/detail/pose_player.hpp"

#include <algorithm>
#include <numeric>

#include "measure/asset_facts.hpp"
#include "rigor/io/detail/refusal.hpp"

namespace rigor::detail {
namespace {

/// Below this many nodes it costs less to play them all than to pick some out.
constexpr std::size_t least_nodes_to_cut = 512;

std::uint32_t index_in(std::span<const std::uint32_t> sorted, std::uint32_t node) {
  return static_cast<std::uint32_t>(std::ranges::lower_bound(sorted, node) - sorted.begin());
}

/// Makes it the matrix of `nearest_vqv`, without the work of choosing signs that cancel out.
void remove_shear(Affinef& matrix) {
  const Mat3d m = cast<double>(axes(matrix));
  const Mat3d r = best_axes(m, row_noise<float>);
  matrix = to_affine(cast<float>(scale_rows(scale_along(m, r), r)), matrix.origin);
}

}  // namespace

std::string describe_node(const Skeleton& skeleton, std::size_t node) {
  const std::string& name = skeleton.joints()[node].name;
  return "node " + std::to_string(node) + (name.empty() ? "" : " \"" + name + '"');
}

Vec3d find_anchor(const Asset& asset) {
  const Skeleton& skeleton = asset.skeleton;
  if (skeleton.size() == 0) return {};
  // Something that deforms or moves, or else the end of the deepest chain. Never a lone far lamp.
  std::uint32_t node = 0;
  if (!asset.skins.empty() && asset.skins[0].size() > 0) {
    node = asset.skins[0].joints()[0];
  } else {
    const std::vector<std::uint32_t> depths = depths_of(skeleton);
    node = static_cast<std::uint32_t>(std::ranges::max_element(depths) - depths.begin());
  }
  std::vector<std::uint32_t> chain;
  for (std::optional one = node; one; one = parent_of(skeleton, *one)) chain.push_back(*one);
  WorldStated state;
  for (; !chain.empty(); chain.pop_back()) {
    const Joint& joint = skeleton.joints()[chain.back()];
    state =
        world_from_local(cast<double>(joint.rest), state, joint.rule, cast<double>(joint.shear));
  }
  return is_finite(cast<float>(state.origin)) ? cast<double>(cast<float>(state.origin)) : Vec3d{};
}

PosePlayer::Rig::Rig(Skeleton from)
    : skeleton(std::move(from)), local(skeleton.size()), workspace(skeleton) {}

PosePlayer::PosePlayer(const Asset& asset, const Simulation& simulation, const Vec3d& anchor)
    : asset_(asset),
      simulation_(simulation),
      anchor_(anchor),
      whole_(simulation.product ? asset.skeleton.with_rule(rule_of(*simulation.product))
                                : asset.skeleton),
      all_nodes_(asset.skeleton.size()),
      world_(asset.skeleton.size()) {
  std::iota(all_nodes_.begin(), all_nodes_.end(), 0);
  play(whole_, {}, world_);
  refuse_overflow();
  rest_world_ = world_;
}

std::optional<PosePlayer::Branches> PosePlayer::cut_branches(std::size_t clip) {
  const Skeleton& skeleton = whole_.skeleton;
  if (skeleton.size() < least_nodes_to_cut) return std::nullopt;
  const std::span<const std::uint32_t> order = skeleton.depth_first();
  if (ranks_.empty()) {
    ranks_.resize(order.size());
    subtree_sizes_.assign(order.size(), 1);
    taken_.resize(order.size());
    for (auto rank = static_cast<std::uint32_t>(order.size()); rank-- > 0;) {
      ranks_[order[rank]] = rank;
      if (const auto parent = parent_of(skeleton, order[rank])) {
        subtree_sizes_[*parent] += subtree_sizes_[order[rank]];
      }
    }
  }

  const std::vector<Track>& tracks = asset_.clip_info[clip].tracks;
  std::vector<std::uint32_t> moving;
  for (const Track& track : tracks) {
    const std::size_t end = ranks_[track.joint] + subtree_sizes_[track.joint];
    for (std::size_t rank = ranks_[track.joint]; rank < end;) {
      const std::uint32_t node = order[rank];
      rank += taken_[node] ? subtree_sizes_[node] : 1;
      if (!taken_[node]) moving.push_back(node);
      taken_[node] = true;
    }
  }
  std::vector<std::uint32_t> nodes = moving;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const std::optional<std::uint32_t> parent = parent_of(skeleton, nodes[i]);
    if (!parent || taken_[*parent]) continue;
    taken_[*parent] = true;
    nodes.push_back(*parent);
  }
  for (const std::uint32_t node : nodes) taken_[node] = false;
  if (nodes.size() > skeleton.size() / 4) return std::nullopt;
  std::ranges::sort(moving);
  std::ranges::sort(nodes);

  std::vector<Joint> joints;
  joints.reserve(nodes.size());
  for (const std::uint32_t node : nodes) {
    Joint& joint = joints.emplace_back(skeleton.joints()[node]);
    if (const auto parent = parent_of(skeleton, node)) {
      joint.parent = static_cast<std::int32_t>(index_in(nodes, *parent));
    }
  }
  std::vector<Track> renumbered = imported_tracks(asset_.clip_info[clip], simulation_);
  for (Track& track : renumbered) track.joint = index_in(nodes, track.joint);
  Rig rig(or_refuse(Skeleton::build(std::move(joints)), "nodes"));
  Clip built = or_refuse(Clip::build(rig.skeleton, renumbered), "clips");
  std::vector<Affinef> world(nodes.size());
  return Branches{std::move(moving), std::move(nodes), std::move(rig), std::move(built),
                  std::move(world)};
}

void PosePlayer::select(std::optional<std::size_t> clip, const edit::RootMotion* travel) {
  if (clip == moment_.clip && travel == travel_ && (clip || whole_is_at_rest_)) return;
  if (!whole_is_at_rest_) {
    world_ = rest_world_;
    sample(whole_.skeleton, {.origin = anchor_}, whole_.local, whole_.workspace);
  } else if (branches_) {
    for (const std::uint32_t node : branches_->moving) world_[node] = rest_world_[node];
  }
  whole_is_at_rest_ = true;
  moment_ = {clip};
  travel_ = travel;
  imported_.reset();
  branches_ = clip && !travel ? cut_branches(*clip) : std::nullopt;
}

void PosePlayer::seek(const Moment& moment) {
  select(moment.clip, moment.clip == moment_.clip ? travel_ : nullptr);
  moment_ = moment;
  if (!moment.clip) return;
  if (branches_) {
    play(branches_->rig, {&branches_->clip, moment.time}, branches_->world);
    std::size_t joint = 0;
    for (const std::uint32_t node : branches_->moving) {
      while (branches_->nodes[joint] != node) ++joint;
      world_[node] = branches_->world[joint];
    }
  } else {
    whole_is_at_rest_ = false;
    if (!imported_ && (simulation_.nlerp || simulation_.fps > 0)) {
      const std::vector<Track> tracks =
          imported_tracks(asset_.clip_info[*moment.clip], simulation_);
      imported_ = or_refuse(Clip::build(whole_.skeleton, tracks), "clips");
    }
    play(whole_, {imported_ ? &*imported_ : &asset_.clips[*moment.clip], moment.time}, world_);
    if (travel_) put_travel_back();
  }
  refuse_overflow();
}

void PosePlayer::put_travel_back() {
  // World matrices count from the anchor, and the travel from the origin.
  Affined matrix = to_affine(travel_->at(moment_.time));
  matrix.origin = transform_point(anchor_, matrix) - anchor_;
  for (const std::uint32_t node : travel_->carried)
    world_[node] = cast<float>(mul(cast<double>(world_[node]), matrix));
}

void PosePlayer::set(const Pose& local) {
  select({});
  whole_is_at_rest_ = false;
  const std::array layers{Layer{.pose = &local}};
  play(whole_, {.layers = layers}, world_);
  refuse_overflow();
}

VQVf PosePlayer::local(std::uint32_t node) const {
  if (branches_ && std::ranges::binary_search(branches_->nodes, node)) {
    return branches_->rig.local.get(index_in(branches_->nodes, node));
  }
  return whole_.local.get(node);
}

void PosePlayer::play(Rig& rig, Character character, std::span<Affinef> world) {
  character.origin = anchor_;
  sample(rig.skeleton, character, rig.local, rig.workspace);
  if (simulation_.product == EngineProduct::unreal) {
    unreal_world_.resize(world.size());
    for (const std::uint32_t node : rig.skeleton.depth_first()) {
      const Mat3f& shear = rig.skeleton.joints()[node].shear;
      VQVf own = rig.local.get(node);
      if (shear != Mat3f{}) {
        own = nearest_vqv(to_affine(world_from_local(own, {}, ScaleRule::classic, shear))).value;
      }
      const std::optional<std::uint32_t> parent = parent_of(rig.skeleton, node);
      unreal_world_[node] = parent ? unreal_product(own, unreal_world_[*parent]) : own;
      world[node] = to_affine(unreal_world_[node]);
    }
  } else {
    local_to_world(rig.skeleton, rig.local, world, rig.workspace);
  }
  if (!simulation_.without_shear) return;
  for (Affinef& matrix : world) {
    if (is_finite(matrix) && has_shear(matrix)) remove_shear(matrix);
  }
}

void PosePlayer::refuse_overflow() const {
  // One sum is much quicker than twelve tests a node, and is finite whenever all is well.
  Vec3f sum;
  for (const std::uint32_t node : moving()) {
    const Affinef& m = world_[node];
    sum += (m.x + m.y) + (m.z + m.origin);
  }
  if (is_finite(sum)) return;
  for (const std::uint32_t node : asset_.skeleton.depth_first()) {
    if (is_finite(world_[node])) continue;
    const std::string when = moment_.clip ? "clip " + std::to_string(*moment_.clip) + " at " +
                                                std::to_string(moment_.time) + " s"
                                          : "rest pose";
    throw Refusal(when + ", " + describe_node(asset_.skeleton, node) +
                  ": its world transform is too large for a float");
  }
}

}  // namespace rigor::detail
