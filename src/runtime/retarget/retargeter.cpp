/// Builds a retargeter: pairs the joints, maps each, and lays the maps out for the kernel.
#include <algorithm>

#include "retarget/retargeter_data.hpp"

namespace rigor {
namespace detail {
namespace {

std::vector<BlockMaps> maps_in_blocks(std::span<const LocalMap> maps) {
  std::vector<BlockMaps> blocks(blocks_for(maps.size()));
  for (std::size_t joint = 0; joint < maps.size(); ++joint) {
    const LocalMap& map = maps[joint];
    BlockMaps& block = blocks[joint / block_size];
    block.first.set(joint % block_size, map.first);
    block.last.set(joint % block_size, map.last);
    block.last_after_detours.set(joint % block_size, map.last);
    block.translation.set(joint % block_size, map.translation);
    block.scale.set(joint % block_size, map.scale);
    if (map.first != Quatf{} || map.last != Quatf{}) block.changes_axes = true;
  }
  return blocks;
}

/// Adds the shuffles that bring `wanted[lane]` into each lane.
void add_round(std::span<const JointIndex> wanted, bool is_down, Shuffles& plan) {
  const std::size_t width = wanted.size();
  const auto first = static_cast<std::uint32_t>(plan.first_joints.size());
  for (std::size_t lane = 0; lane < width; ++lane) {
    const JointIndex joint = wanted[lane];
    if (!joint) continue;
    const auto start = static_cast<std::uint32_t>(*joint / width * width);
    const auto shuffle = static_cast<std::size_t>(
        std::find(plan.first_joints.begin() + first, plan.first_joints.end(), start) -
        plan.first_joints.begin());
    if (shuffle == plan.first_joints.size()) {
      plan.first_joints.push_back(start);
      plan.lanes.resize(plan.lanes.size() + width, -1);
    }
    plan.lanes[shuffle * width + lane] = static_cast<std::int32_t>(*joint % width);
  }
  plan.rounds.push_back({first, static_cast<std::uint32_t>(plan.first_joints.size()), is_down});
}

/// `turned` has the detour of each joint whose rotation the kernel follows along one.
Shuffles plan_shuffles(std::vector<JointIndex> partners, std::vector<const Detour*> turned,
                       std::size_t width) {
  Shuffles plan{.starts = {0}};
  partners.resize((partners.size() + width - 1) / width * width);
  turned.resize(partners.size());
  for (std::size_t first = 0; first < partners.size(); first += width) {
    add_round(std::span(partners).subspan(first, width), false, plan);
    for (const auto leg : {&Detour::up, &Detour::down}) {
      for (std::size_t step = 0;; ++step) {
        std::vector<JointIndex> wanted(width);
        for (std::size_t lane = 0; lane < width; ++lane) {
          const Detour* const detour = turned[first + lane];
          if (detour != nullptr && step < (detour->*leg).size())
            wanted[lane] = (detour->*leg)[step];
        }
        if (wanted == std::vector<JointIndex>(width)) break;
        add_round(wanted, leg == &Detour::down, plan);
      }
    }
    plan.starts.push_back(static_cast<std::uint32_t>(plan.rounds.size()));
  }
  return plan;
}

std::vector<Detour> find_detours(const Skeleton& source, const JointPairing& pairing) {
  const std::span<const Joint> joints = source.joints();
  std::vector<Detour> detours;
  for (std::uint32_t joint = 0; joint < pairing.source_of.size(); ++joint) {
    const JointIndex partner = pairing.source_of[joint];
    if (!partner) continue;
    const std::int32_t end = pairing.partner_above(joint);
    Detour detour{joint, *partner};
    std::int32_t fork = joints[*partner].parent;
    for (; fork != no_parent; fork = joints[fork].parent) {
      const auto step = static_cast<std::uint32_t>(fork);
      if (end != no_parent &&
          Access::data(source).is_in_subtree(static_cast<std::uint32_t>(end), step))
        break;
      detour.up.push_back(step);
    }
    for (std::int32_t step = end; step != fork; step = joints[step].parent)
      detour.down.insert(detour.down.begin(), static_cast<std::uint32_t>(step));
    if (detour.up.empty() && detour.down.empty()) continue;

    const auto [turn, move] = detour.follow([&](std::uint32_t step) { return joints[step].rest; });
    detour.unturn = inverse(normalize(turn));
    detour.unmove = try_inverse(move).value_or(Affinef{});
    detours.push_back(std::move(detour));
  }
  return detours;
}

/// `rest` if `local` differs from it only by rounding, so that the joint can count as resting.
VQVf snapped_to(const VQVf& rest, const VQVf& local) {
  constexpr float rounding = 1e-6F;
  const Quatf turn = mul(local.rotation, inverse(rest.rotation));
  const bool is_near =
      length(vector_part(turn)) <= rounding &&
      length(local.translation - rest.translation) <= rounding * length(rest.translation) &&
      max_abs(local.scale - rest.scale) <= rounding * max_abs(rest.scale);
  return is_near ? rest : local;
}

bool are_the_same(const Skeleton& source, const Skeleton& target, const JointPairing& pairing) {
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
  Result<JointPairing> pairing = pair_joints(source, target, options);
  if (!pairing) return pairing.error();
  const bool changes_nothing = options.source_pose == nullptr && options.target_pose == nullptr &&
                               are_the_same(source, target, *pairing);
  if (!changes_nothing && source.size() > most_source_joints)
    return Error{"a retargeter takes a source of at most 2,048 joints", ErrorKind::limit};

  LocalMaps joints = find_local_maps(source, target, *pairing, options);
  const auto data = std::make_shared<RetargeterData>(
      RetargeterData{source, target, *std::move(pairing), std::move(joints), changes_nothing});
  data->blocks = maps_in_blocks(data->joints.maps);
  data->detours = find_detours(source, data->pairing);
  data->everything.parts.assign(data->blocks.size(), 0xFF);
  std::vector<const Detour*> turned(target.size());
  for (const Detour& detour : data->detours) {
    data->everything.detours.push_back(&detour);
    if (data->joints.travels[detour.joint]) continue;
    turned[detour.joint] = &detour;
    data->blocks[detour.joint / block_size].last_after_detours.set(
        detour.joint % block_size, mul(detour.unturn, data->joints.maps[detour.joint].last));
  }
  for (std::size_t i = 0; i < data->shuffles.size(); ++i)
    data->shuffles[i] = plan_shuffles(data->pairing.source_of, turned, std::size_t{1} << i);

  data->still = target.rest_pose();
  for (std::uint32_t joint = 0; joint < target.size() && !changes_nothing; ++joint) {
    const JointIndex partner = data->pairing.source_of[joint];
    if (!partner) continue;
    const VQVf local = data->joints.maps[joint](source.rest_pose().get(*partner));
    if (!is_finite(local))
      return error_at(joint_place(target, joint), "its rest pose is too large to retarget");
    data->still.set(joint, snapped_to(data->still.get(joint), local));
  }
  return Retargeter(data);
}

float Retargeter::travel_scale() const { return data_->joints.travel_scale; }

std::optional<std::uint32_t> Retargeter::source_of(std::uint32_t joint) const {
  RIGOR_REQUIRE(joint < data_->target.size());
  return data_->pairing.source_of[joint];
}

}  // namespace rigor
