/// Builds a retargeter: pairs the joints, maps each, and lays the maps out for the kernel.
#include <algorithm>

#include "retarget/retargeter_data.hpp"

namespace rigor {
namespace detail {
namespace {

std::vector<BlockMaps> maps_in_blocks(std::span<const JointMap> maps) {
  std::vector<BlockMaps> blocks(blocks_for(maps.size()));
  for (std::size_t joint = 0; joint < blocks.size() * block_size; ++joint) {
    // The lanes past the last joint are given the identity, as in any pose.
    const JointMap map =
        joint < maps.size() ? maps[joint] : JointMap{.scale = {.origin = {1, 1, 1}}};
    BlockMaps& block = blocks[joint / block_size];
    block.first.set(joint % block_size, map.first);
    block.last.set(joint % block_size, map.last);
    block.translation.set(joint % block_size, map.translation);
    block.scale.set(joint % block_size, map.scale);
  }
  return blocks;
}

Shuffles plan_shuffles(std::span<const JointIndex> partners, std::size_t width) {
  Shuffles plan{.starts = {0}};
  for (std::size_t first = 0; first < partners.size(); first += width) {
    for (std::size_t lane = 0; lane < width && first + lane < partners.size(); ++lane) {
      const JointIndex partner = partners[first + lane];
      if (!partner) continue;
      const auto offset = static_cast<std::uint32_t>(
          *partner / block_size * float_count<Block<VQVf>> + *partner % block_size / width * width);
      const auto shuffle = static_cast<std::size_t>(
          std::find(plan.offsets.begin() + plan.starts.back(), plan.offsets.end(), offset) -
          plan.offsets.begin());
      if (shuffle == plan.offsets.size()) {
        plan.offsets.push_back(offset);
        plan.lanes.resize(plan.lanes.size() + width, -1);
      }
      plan.lanes[shuffle * width + lane] = static_cast<std::int32_t>(*partner % width);
    }
    plan.starts.push_back(static_cast<std::uint32_t>(plan.offsets.size()));
  }
  return plan;
}

std::vector<Shortcut> find_shortcuts(const Skeleton& source, const Pairing& pairing) {
  std::vector<Shortcut> shortcuts;
  for (std::uint32_t joint = 0; joint < pairing.source_of.size(); ++joint) {
    const JointIndex partner = pairing.source_of[joint];
    if (!partner) continue;
    const JointIndex anchor = pairing.anchor_of[joint];
    const std::uint32_t top = anchor ? pairing.source_of[*anchor].value_or(Step::none) : Step::none;
    std::vector<std::uint32_t> between;
    Quatf turn;
    Affinef move;
    for (JointIndex above = parent_of(source, *partner); above && *above != top;
         above = parent_of(source, *above)) {
      between.push_back(*above);
      turn = mul(turn, source.joints()[*above].rest.rotation);
      move = mul(move, to_affine(source.joints()[*above].rest));
    }
    if (between.empty()) continue;
    shortcuts.push_back({joint, *partner, std::move(between), inverse(normalize(turn)),
                         try_inverse(move).value_or(Affinef{})});
  }
  return shortcuts;
}

bool are_the_same(const Skeleton& source, const Skeleton& target, const Pairing& pairing) {
  if (source.size() != target.size()) return false;
  for (std::uint32_t joint = 0; joint < target.size(); ++joint) {
    const Joint& theirs = source.joints()[joint];
    const Joint& own = target.joints()[joint];
    if (pairing.source_of[joint] != joint || theirs.parent != own.parent || theirs.rest != own.rest)
      return false;
  }
  return true;
}

}  // namespace
}  // namespace detail

Result<Retargeter> Retargeter::build(const Skeleton& source, const Skeleton& target,
                                     const RetargetOptions& options) {
  using namespace detail;
  Result<Pairing> pairing = pair_joints(source, target, options);
  if (!pairing) return pairing.error();
  const bool changes_nothing = options.source_pose == nullptr && options.target_pose == nullptr &&
                               are_the_same(source, target, *pairing);
  if (!changes_nothing && source.size() > most_source_joints)
    return Error{"a retargeter takes a source of at most 2,048 joints", ErrorKind::limit};

  JointMaps joints = map_joints(source, target, *pairing, options);
  const auto data = std::make_shared<RetargeterData>(
      RetargeterData{source, target, *std::move(pairing), std::move(joints), changes_nothing});
  data->blocks = maps_in_blocks(data->joints.maps);
  for (std::size_t i = 0; i < data->shuffles.size(); ++i)
    data->shuffles[i] = plan_shuffles(data->pairing.source_of, std::size_t{1} << i);
  data->shortcuts = find_shortcuts(source, data->pairing);
  data->everything.parts.assign(data->blocks.size(), 0xFF);
  for (const Shortcut& shortcut : data->shortcuts) data->everything.shortcuts.push_back(&shortcut);

  data->still = target.rest_pose();
  for (std::uint32_t joint = 0; joint < target.size() && !changes_nothing; ++joint) {
    const JointIndex partner = data->pairing.source_of[joint];
    if (!partner) continue;
    data->still.set(joint, data->joints.maps[joint](source.rest_pose().get(*partner)));
    if (!is_finite(data->still.get(joint)))
      return error_at(joint_place(target, joint), "its rest pose is too large to retarget");
  }
  return Retargeter(data);
}

float Retargeter::travel_scale() const { return data_->joints.travel_scale; }

std::optional<std::uint32_t> Retargeter::source_of(std::uint32_t joint) const {
  RIGOR_REQUIRE(joint < data_->target.size());
  return data_->pairing.source_of[joint];
}

}  // namespace rigor
