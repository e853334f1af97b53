#include <algorithm>

#include "clips/resting_branches.hpp"
#include "skinning/skin_data.hpp"

namespace rigor {
namespace {

using detail::RestingBranches;
using detail::SkinStep;
using detail::Step;

/// Leaving out a whole subtree is safe, since the step after it restores its parent from a slot.
void plan_steps(const detail::SkeletonData& skeleton, detail::SkinData& skin) {
  const detail::Memory memory = skin.joints.get_allocator().resource();
  // Each step to take, with its entries, or with none for a joint that only leads to the skin's.
  std::pmr::vector<std::pair<std::uint32_t, std::uint32_t>> visits(memory);
  visits.reserve(skin.joints.size() + 1);
  std::pmr::vector<bool> is_visited(skeleton.joints.size(), false, memory);
  for (std::uint32_t entry = 0; entry < skin.joints.size(); ++entry) {
    visits.emplace_back(skeleton.step_of_joint[skin.joints[entry]], entry);
    is_visited[skin.joints[entry]] = true;
  }
  for (const std::uint32_t joint : skin.joints) {
    std::int32_t above = skeleton.joints[joint].parent;
    for (; above != no_parent && !is_visited[above]; above = skeleton.joints[above].parent) {
      visits.emplace_back(skeleton.step_of_joint[above], Step::none);
      is_visited[above] = true;
    }
  }
  // Of one joint's entries, those with equal matrices become neighbours.
  const auto bits_of = [&](std::uint32_t entry) {
    return std::bit_cast<std::array<std::uint32_t, 12>>(skin.inverse_binds[entry]);
  };
  std::ranges::sort(visits, [&](const auto& a, const auto& b) {
    return a.first != b.first || a == b ? a.first < b.first : bits_of(a.second) < bits_of(b.second);
  });

  std::pmr::vector<SkinStep>& steps = skin.steps;
  steps.reserve(visits.size() + 1);
  steps.emplace_back();
  for (std::size_t i = 0; i < visits.size(); ++i) {
    const auto [step, entry] = visits[i];
    if (SkinStep& last = steps.back(); i == 0 || step != visits[i - 1].first) {
      const Step& planned = skeleton.deep.steps[step];
      last.step = step;
      last.local = planned.local;
      // There are at most 33 slots, and `Step::none` ends in `no_slot`.
      last.restore = static_cast<std::uint8_t>(planned.restore);
      last.save = static_cast<std::uint8_t>(planned.save);
      last.is_entry_then_child = last.entry != Step::none && planned.restore == Step::none;
    } else if (bits_of(entry) == bits_of(last.entry) && last.repeats < UINT8_MAX) {
      ++last.repeats;
      skin.repeats.push_back(entry);
      continue;
    }
    steps.push_back(
        {entry == Step::none ? Float3x4{} : to_float3x4(skin.inverse_binds[entry]), entry});
  }
}

/// From the leaves up: a branch has the entries of its top joint, and those of its children's
/// branches, each times that joint's rest transform.
void plan_shortcuts(const detail::SkeletonData& skeleton, detail::SkinData& skin) {
  const std::span<const SkinStep> steps = skin.steps;
  const auto joint_at = [&](std::size_t i) -> const Joint& {
    return skeleton.joints[skeleton.deep.steps[steps[i].step].joint];
  };
  std::pmr::vector<detail::RestingEntry>& entries = skin.resting_entries;
  entries.reserve(4 * steps.size());
  skin.shortcuts.resize(steps.size());
  for (std::size_t top = steps.size(); top-- > 0;) {
    if (steps[top].step == Step::none) continue;
    const std::uint32_t joints = skeleton.deep.steps[steps[top].step].subtree;
    if (joints > RestingBranches::most_in_a_branch) continue;
    const Joint& joint = joint_at(top);
    const Affinef rest =
        to_affine(scale_rows(joint.rest.scale, mul(joint.shear, to_mat3(joint.rest.rotation))),
                  joint.rest.translation);
    const auto add = [&](Float3x4 matrix, std::uint32_t entry, std::uint32_t repeats) {
      entries.push_back({to_float3x4(mul(to_affine(matrix), rest)), entry, repeats});
    };

    const std::size_t first = entries.size();
    std::size_t last = top;
    do {
      const SkinStep& own = steps[++last];
      if (own.entry != Step::none) add(own.inverse_bind, own.entry, own.repeats);
    } while (steps[last].step == Step::none && last + 1 < steps.size());
    for (; steps[last].step < steps[top].step + joints; last += skin.shortcuts[last].steps) {
      const detail::Shortcut& child = skin.shortcuts[last];
      for (std::size_t i = child.first_entry; i < child.first_entry + child.entries; ++i)
        add(entries[i].matrix, entries[i].entry, entries[i].repeats);
    }
    skin.shortcuts[top] = {static_cast<std::uint32_t>(first),
                           static_cast<std::uint32_t>(entries.size() - first),
                           static_cast<std::uint32_t>(last - top),
                           steps[last].step != Step::none && joint_at(last).parent == joint.parent};
  }
}

void list_by_joint(const detail::SkeletonData& skeleton, detail::SkinData& skin) {
  // Most of the skeleton must be on the way to the skin, and few entries share a product.
  if (!skeleton.all_classic || 3 * skin.steps.size() < 2 * skeleton.joints.size() ||
      4 * skin.repeats.size() > skin.joints.size())
    return;
  skin.by_joint.resize(skeleton.joints.size());
  for (std::uint32_t entry = 0; entry < skin.joints.size(); ++entry) {
    const detail::JointEntry earlier = skin.by_joint[skin.joints[entry]];
    const bool is_first = earlier.entry == Step::none;
    skin.by_joint[skin.joints[entry]] = {
        to_float3x4(skin.inverse_binds[entry]), entry,
        is_first ? 0 : static_cast<std::uint32_t>(skin.by_joint.size())};
    if (!is_first) skin.by_joint.push_back(earlier);
  }
}

}  // namespace

Result<Skin> detail::build_skin(const Skeleton& skeleton, std::span<const std::uint32_t> joints,
                                std::span<const Affinef> inverse_binds, Memory memory) {
  if (!inverse_binds.empty() && inverse_binds.size() != joints.size()) {
    return Error{"the skin has " + std::to_string(joints.size()) + " joints but " +
                 std::to_string(inverse_binds.size()) + " inverse bind matrices"};
  }
  auto data = std::allocate_shared<SkinData>(std::pmr::polymorphic_allocator<>(memory),
                                             SkinData{Access::data(skeleton).hierarchy,
                                                      skeleton.size(),
                                                      Access::data(skeleton).serial,
                                                      {joints.begin(), joints.end(), memory},
                                                      std::pmr::vector<Affinef>(memory),
                                                      std::pmr::vector<SkinStep>(memory),
                                                      std::pmr::vector<std::uint32_t>(memory),
                                                      std::pmr::vector<Shortcut>(memory),
                                                      std::pmr::vector<RestingEntry>(memory),
                                                      std::pmr::vector<JointEntry>(memory)});
  data->inverse_binds.reserve(joints.size());
  for (std::size_t entry = 0; entry < joints.size(); ++entry) {
    const Affinef inverse_bind = inverse_binds.empty() ? Affinef{} : inverse_binds[entry];
    const auto error = [&](const std::string& cause) {
      return Error{"skin entry " + std::to_string(entry) + ": " + cause};
    };
    if (joints[entry] >= skeleton.size()) {
      return error("its joint is " + std::to_string(joints[entry]) + ", but there are " +
                   std::to_string(skeleton.size()) + " joints");
    }
    if (!is_finite(inverse_bind)) return error("its inverse bind matrix is not finite");
    data->inverse_binds.push_back(inverse_bind);
  }
  plan_steps(Access::data(skeleton), *data);
  if (RestingBranches::are_for(Access::data(skeleton)))
    plan_shortcuts(Access::data(skeleton), *data);
  list_by_joint(Access::data(skeleton), *data);
  return Access::handle<Skin>(std::move(data));
}

Result<Skin> Skin::build(const Skeleton& skeleton, std::span<const std::uint32_t> joints,
                         std::span<const Affinef> inverse_binds) {
  return detail::build_skin(skeleton, joints, inverse_binds, std::pmr::get_default_resource());
}

std::span<const std::uint32_t> Skin::joints() const { return data_->joints; }

Affinef Skin::inverse_bind(std::size_t entry) const {
  RIGOR_REQUIRE(entry < size());
  return data_->inverse_binds[entry];
}

}  // namespace rigor
