/// Orders the products of a walk, once, when a skeleton is built.
#include <algorithm>

#include "skeleton/skeleton_data.hpp"

namespace rigor::detail {
namespace {

/// A joint and all below it. There is one more of these for all the roots together.
struct Family {
  std::uint32_t size = 1;
  std::uint32_t height = 1;
  std::uint32_t tallest_child = Step::none;
  std::uint32_t slot = 0;  ///< The one that the plan in hand has given its joint.
};

using Families = std::pmr::vector<Family>;

Families measure_families(const SkeletonData& data, const Children& children) {
  Families families(data.joints.size() + 1, children.memory());
  for (auto joint = data.depth_first.rbegin(); joint != data.depth_first.rend(); ++joint) {
    const Family& own = families[*joint];
    Family& above = families[children.parent_index(data.joints[*joint])];
    above.size += own.size;
    if (own.height + 1 < above.height) continue;
    above.height = own.height + 1;
    above.tallest_child = *joint;
  }
  return families;
}

void aim_at(const SkeletonData& data, std::uint32_t index, Step& step) {
  const Joint& joint = data.joints[index];
  step.joint = index;
  step.local = static_cast<std::uint32_t>(LocalMatrices::offset(index));
  step.rule = joint.rule;
  step.sheared = !data.shears.empty() && joint.shear != Mat3f{};
}

/// The slots form a stack, and a joint holds one only while a child other than its last is walked.
/// With any child that has over half of the family put last, each held slot halves what is left.
void plan_deep(SkeletonData& data, const Children& children, Families& families) {
  std::pmr::vector<Step>& steps = data.deep.steps;
  steps.resize(data.joints.size());
  data.step_of_joint.resize(data.joints.size());
  const auto place = [&](std::uint32_t joint, std::uint32_t index, std::uint32_t restore,
                         std::uint32_t held) {
    aim_at(data, joint, steps[index]);
    steps[index].subtree = families[joint].size;
    steps[index].restore = restore;
    data.step_of_joint[joint] = index;
    families[joint].slot = held;
  };

  std::uint32_t next = 0;
  for (const std::uint32_t root : data.roots)
    place(root, std::exchange(next, next + families[root].size), 0, 0);
  for (const std::uint32_t parent : data.depth_first) {
    const std::span<const std::uint32_t> family = children.of(parent);
    const std::uint32_t first = data.step_of_joint[parent] + 1;
    const std::uint32_t end = first + families[parent].size - 1;
    const std::uint32_t held = families[parent].slot;
    if (family.size() > 1) {
      steps[first - 1].save = held + 1;
      data.deep.slots = std::max<std::size_t>(data.deep.slots, held + 2);
    }
    next = first;
    for (const std::uint32_t child : family) {
      const std::uint32_t size = families[child].size;
      const std::uint32_t index =
          size > families[parent].size / 2 ? end - size : std::exchange(next, next + size);
      place(child, index, index == first ? Step::none : held + 1,
            index + size == end ? held : held + 1);
    }
  }
}

/// A strand goes on to its joint's tallest child, and leaves the others to wait. A strand that
/// reaches a leaf takes the tallest joint that waits.
void plan_interleaved(SkeletonData& data, const Children& children, Families& families) {
  std::pmr::vector<std::uint64_t> waiting(children.memory());  // A heap of heights, then joints.
  waiting.reserve(data.joints.size());
  const auto wait = [&](std::uint32_t joint) {
    waiting.push_back(std::uint64_t{families[joint].height} << 32 | ~joint);
    std::ranges::push_heap(waiting);
  };
  for (const std::uint32_t root : data.roots) wait(root);
  std::array<std::uint32_t, strands> joints;
  joints.fill(Step::none);

  Plan& plan = data.interleaved;
  plan.steps.reserve(data.joints.size() + strands * families.back().height);
  for (std::size_t left = data.joints.size(); left > 0;) {
    for (std::uint32_t& joint : joints) {
      Step& step = plan.steps.emplace_back();
      if (joint == Step::none) {
        step.restore = Step::idle;
        if (waiting.empty()) continue;
        std::ranges::pop_heap(waiting);
        joint = ~static_cast<std::uint32_t>(waiting.back());
        waiting.pop_back();
        step.restore = families[children.parent_index(data.joints[joint])].slot;
      }
      aim_at(data, joint, step);
      if (children.of(joint).size() > 1)
        step.save = families[joint].slot = static_cast<std::uint32_t>(plan.slots++);
      --left;
    }
    // Their children can start in the next round.
    for (std::uint32_t& joint : joints) {
      if (joint == Step::none) continue;
      const std::span<const std::uint32_t> family = children.of(joint);
      joint = families[joint].tallest_child;
      for (const std::uint32_t child : family) {
        if (child != joint) wait(child);
      }
    }
  }
}

}  // namespace

void plan_walks(SkeletonData& data, const Children& children) {
  Families families = measure_families(data, children);
  plan_deep(data, children, families);
  plan_interleaved(data, children, families);
}

}  // namespace rigor::detail
