/// Orders the products of a walk, once, when a skeleton is built.
#include <algorithm>
#include <queue>

#include "skeleton/skeleton_data.hpp"

namespace rigor::detail {
namespace {

Step step_for(const SkeletonData& data, std::uint32_t index) {
  const Joint& joint = data.joints[index];
  return {.joint = index,
          .local = static_cast<std::uint32_t>(LocalMatrices::offset(index)),
          .rule = joint.rule,
          .sheared = !data.shears.empty() && joint.shear != Mat3f{}};
}

/// For each joint, starting from 1, `merge(its value so far, a child's value)` over its children.
template <class Merge>
std::pmr::vector<std::uint32_t> fold_upwards(const SkeletonData& data, const Children& children,
                                             Merge merge) {
  std::pmr::vector<std::uint32_t> values(data.joints.size() + 1, 1, children.memory());
  for (auto joint = data.depth_first.rbegin(); joint != data.depth_first.rend(); ++joint) {
    std::uint32_t& above = values[children.parent_index(data.joints[*joint])];
    above = merge(above, values[*joint]);
  }
  return values;
}

/// A slot is held only while a child other than the last is walked. With any child that has over
/// half of the family put last, each held slot halves what is left.
void put_large_children_last(std::span<const std::uint32_t> sizes, Children& children) {
  for (std::uint32_t parent = 0; parent < children.top(); ++parent) {
    const std::span<std::uint32_t> family = children.of(parent);
    const auto large = std::find_if(family.begin(), family.end(), [&](std::uint32_t child) {
      return sizes[child] > sizes[parent] / 2;
    });
    if (large != family.end()) std::rotate(large, large + 1, family.end());
  }
}

Plan deep_plan(const SkeletonData& data, Children& children) {
  const std::pmr::vector<std::uint32_t> sizes = fold_upwards(data, children, std::plus());
  put_large_children_last(sizes, children);
  Plan plan(children.memory());
  plan.steps.reserve(data.joints.size());
  std::uint32_t held = 0;  // The slots form a stack, and this is its top.
  for (const std::uint32_t joint : children.depth_first()) {
    Step step = step_for(data, joint);
    step.subtree = sizes[joint];
    const std::uint32_t parent = children.parent_index(data.joints[joint]);
    if (parent == children.top()) {
      step.restore = 0;
    } else if (joint != children.of(parent).front()) {
      step.restore = joint == children.of(parent).back() ? held-- : held;
    }
    if (children.of(joint).size() > 1) step.save = ++held;
    plan.slots = std::max<std::size_t>(plan.slots, held + 1);
    plan.steps.push_back(step);
  }
  return plan;
}

/// A strand goes on to its joint's tallest child, and leaves the others to wait. A strand that
/// reaches a leaf takes the tallest joint that waits.
Plan interleaved_plan(const SkeletonData& data, Children& children) {
  const std::pmr::vector<std::uint32_t> heights =
      fold_upwards(data, children,
                   [](std::uint32_t own, std::uint32_t child) { return std::max(own, child + 1); });
  const auto is_shorter = [&](std::uint32_t a, std::uint32_t b) {
    return std::pair(heights[a], b) < std::pair(heights[b], a);
  };
  std::priority_queue waiting(is_shorter,
                              std::pmr::vector<std::uint32_t>(data.roots, children.memory()));
  std::pmr::vector<std::uint32_t> slot_of(data.joints.size() + 1, children.memory());
  std::array<std::uint32_t, strands> next;
  next.fill(Step::none);

  Plan plan(children.memory());
  plan.steps.reserve(data.joints.size() + strands * heights[children.top()]);
  for (std::size_t left = data.joints.size(); left > 0;) {
    for (const std::uint32_t joint : next) {
      if (joint != Step::none) {
        plan.steps.push_back(step_for(data, joint));
      } else if (!waiting.empty()) {
        plan.steps.push_back(step_for(data, waiting.top()));
        plan.steps.back().restore = slot_of[children.parent_index(data.joints[waiting.top()])];
        waiting.pop();
      } else {
        plan.steps.push_back({.restore = Step::idle});
      }
    }
    for (std::size_t strand = 0; strand < strands; ++strand) {
      Step& step = plan.steps[plan.steps.size() - strands + strand];
      if (step.restore == Step::idle) continue;
      --left;
      const std::span<std::uint32_t> family = children.of(step.joint);
      next[strand] =
          family.empty() ? Step::none : *std::max_element(family.begin(), family.end(), is_shorter);
      if (family.size() > 1)
        step.save = slot_of[step.joint] = static_cast<std::uint32_t>(plan.slots++);
      for (const std::uint32_t child : family) {
        if (child != next[strand]) waiting.push(child);
      }
    }
  }
  return plan;
}

}  // namespace

void plan_walks(SkeletonData& data, Children& children) {
  data.interleaved = interleaved_plan(data, children);
  data.deep = deep_plan(data, children);
  data.step_of_joint.resize(data.joints.size());
  for (std::uint32_t i = 0; i < data.deep.steps.size(); ++i)
    data.step_of_joint[data.deep.steps[i].joint] = i;
}

}  // namespace rigor::detail
