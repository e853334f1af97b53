#include <algorithm>
#include <numeric>

#include "runtime/skeleton_data.hpp"

namespace rigor {
namespace {

using detail::DepthStep;
using detail::SkeletonData;

/// Offsets into a workspace are 32 bits wide.
constexpr std::size_t most_joints = std::size_t{1} << 28;

/// Each joint's children, in one array. The roots are the children of the index past the joints.
class Children {
 public:
  explicit Children(std::span<const Joint> joints)
      : children_(joints.size()), starts_(std::size_t{top()} + 3) {
    for (const Joint& joint : joints) ++starts_[parent_index(joint) + 2];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (std::uint32_t i = 0; i < joints.size(); ++i) {
      children_[starts_[parent_index(joints[i]) + 1]++] = i;
    }
  }

  [[nodiscard]] std::uint32_t top() const { return static_cast<std::uint32_t>(children_.size()); }

  [[nodiscard]] std::uint32_t parent_index(const Joint& joint) const {
    return joint.parent == no_parent ? top() : static_cast<std::uint32_t>(joint.parent);
  }

  std::span<std::uint32_t> of(std::uint32_t parent) {
    return std::span(children_).subspan(starts_[parent], starts_[parent + 1] - starts_[parent]);
  }

  /// Leaves out the joints that no root leads to.
  std::vector<std::uint32_t> depth_first() {
    std::vector<std::uint32_t> order;
    std::vector<std::uint32_t> pending(of(top()).rbegin(), of(top()).rend());
    while (!pending.empty()) {
      order.push_back(pending.back());
      pending.pop_back();
      pending.insert(pending.end(), of(order.back()).rbegin(), of(order.back()).rend());
    }
    return order;
  }

 private:
  std::vector<std::uint32_t> children_;
  std::vector<std::uint32_t> starts_;
};

Error joint_error(std::span<const Joint> joints, std::size_t index, const std::string& cause) {
  const std::string& name = joints[index].name;
  return {"joint " + std::to_string(index) + (name.empty() ? "" : " '" + name + "'") + ": " +
          cause};
}

std::optional<std::string> joint_fault(const Joint& joint, std::size_t count) {
  if (joint.parent < no_parent || joint.parent >= static_cast<std::int64_t>(count)) {
    return "its parent is " + std::to_string(joint.parent) + ", but there are " +
           std::to_string(count) + " joints";
  }
  if (joint.rule > ScaleRule::compensate) return "its scale rule is unknown";
  if (!is_finite(joint.rest) || !is_finite(joint.shear)) return "its transform is not finite";
  if (joint.rest.rotation == Quatf{0, 0, 0, 0}) return "its rotation is all zeros";
  return std::nullopt;
}

/// A joint on a cycle, given that `reached` leaves some joints out.
std::size_t joint_on_cycle(std::span<const Joint> joints, std::span<const std::uint32_t> reached) {
  std::vector<bool> seen(joints.size());
  for (const std::uint32_t joint : reached) seen[joint] = true;
  auto joint = static_cast<std::size_t>(std::find(seen.begin(), seen.end(), false) - seen.begin());
  for (; !seen[joint]; joint = static_cast<std::size_t>(joints[joint].parent)) seen[joint] = true;
  return joint;
}

void plan_level_steps(SkeletonData& data, Children& children) {
  const auto add_children = [&](std::uint32_t parent) {
    for (const std::uint32_t joint : children.of(parent)) {
      const auto local = static_cast<std::uint32_t>(detail::LocalMatrices::offset(joint));
      data.level_steps.push_back({joint, parent, local, data.joints[joint].rule});
    }
  };
  data.level_steps.reserve(data.joints.size());
  add_children(children.top());
  for (std::size_t i = 0; i < data.joints.size(); ++i) add_children(data.level_steps[i].joint);
}

/// A slot is held only while a child other than the last is walked. With any child that has over
/// half of the family put last, each held slot halves what is left, so log2(joints) slots suffice.
void put_large_children_last(const SkeletonData& data, Children& children) {
  std::vector<std::uint32_t> sizes(data.joints.size() + 1, 1);
  for (auto step = data.level_steps.rbegin(); step != data.level_steps.rend(); ++step) {
    sizes[step->parent] += sizes[step->joint];
  }
  for (std::uint32_t parent = 0; parent < children.top(); ++parent) {
    const std::span<std::uint32_t> family = children.of(parent);
    const auto large = std::find_if(family.begin(), family.end(), [&](std::uint32_t child) {
      return sizes[child] > sizes[parent] / 2;
    });
    if (large != family.end()) std::rotate(large, large + 1, family.end());
  }
}

void plan_depth_steps(SkeletonData& data, Children& children) {
  put_large_children_last(data, children);
  std::uint8_t held = 0;  // The slots form a stack, and this is its top.
  for (const std::uint32_t index : children.depth_first()) {
    const Joint& joint = data.joints[index];
    DepthStep step{index, DepthStep::no_slot, DepthStep::no_slot, joint.rule,
                   joint.shear != Mat3f{}};
    const std::span<const std::uint32_t> family = children.of(children.parent_index(joint));
    if (joint.parent == no_parent) {
      step.restore = 0;
    } else if (index != family.front()) {
      step.restore = index == family.back() ? held-- : held;
    }
    if (children.of(index).size() > 1) step.save = ++held;
    data.slots = std::max<std::size_t>(data.slots, held + 1);
    data.depth_steps.push_back(step);
  }
}

void store_rest_pose(SkeletonData& data) {
  data.rest = Pose(data.joints.size());
  for (std::size_t i = 0; i < data.joints.size(); ++i) {
    Joint& joint = data.joints[i];
    joint.rest.rotation = cast<float>(normalize(cast<double>(joint.rest.rotation)));
    data.rest.set(i, joint.rest);
    if (joint.parent != no_parent && joint.rule != ScaleRule::classic) data.all_classic = false;
    if (joint.shear != Mat3f{}) {
      data.shears.resize(detail::blocks_for(data.joints.size()));
      data.shears[i / detail::block_size].set(i % detail::block_size, joint.shear);
    }
  }
}

}  // namespace

Skeleton::Skeleton() : data_(std::make_shared<SkeletonData>()) {}

Result<Skeleton> Skeleton::build(std::vector<Joint> joints) {
  if (joints.size() >= most_joints) return Error{"a skeleton holds fewer than 2^28 joints"};
  for (std::size_t i = 0; i < joints.size(); ++i) {
    if (const auto fault = joint_fault(joints[i], joints.size()))
      return joint_error(joints, i, *fault);
  }
  Children children(joints);
  auto data = std::make_shared<SkeletonData>();
  data->depth_first = children.depth_first();
  if (data->depth_first.size() < joints.size()) {
    return joint_error(joints, joint_on_cycle(joints, data->depth_first),
                       "it is its own ancestor, so the hierarchy has a cycle");
  }
  data->joints = std::move(joints);
  data->roots.assign(children.of(children.top()).begin(), children.of(children.top()).end());
  store_rest_pose(*data);
  plan_level_steps(*data, children);
  plan_depth_steps(*data, children);
  return Skeleton(std::move(data));
}

std::span<const Joint> Skeleton::joints() const { return data_->joints; }

const Pose& Skeleton::rest_pose() const { return data_->rest; }

std::span<const std::uint32_t> Skeleton::depth_first() const { return data_->depth_first; }

std::optional<std::size_t> Skeleton::find(std::string_view name) const {
  for (std::size_t i = 0; i < size(); ++i) {
    if (data_->joints[i].name == name) return i;
  }
  return std::nullopt;
}

Skeleton Skeleton::with_rule(ScaleRule rule) const {
  auto data = std::make_shared<SkeletonData>(*data_);
  for (Joint& joint : data->joints) joint.rule = rule;
  for (detail::LevelStep& step : data->level_steps) step.rule = rule;
  for (DepthStep& step : data->depth_steps) step.rule = rule;
  data->all_classic = rule == ScaleRule::classic;
  return Skeleton(std::move(data));
}

}  // namespace rigor
