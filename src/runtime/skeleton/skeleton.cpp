#include <algorithm>
#include <atomic>

#include "skeleton/skeleton_data.hpp"

namespace rigor {
namespace {

using detail::SkeletonData;

/// Offsets into a workspace are 32 bits wide.
constexpr std::size_t most_joints = std::size_t{1} << 28;

std::atomic<std::uint64_t> last_serial;

Error joint_error(std::span<const Joint> joints, std::size_t index, const std::string& cause) {
  const std::string& name = joints[index].name;
  return {"joint " + std::to_string(index) + (name.empty() ? "" : " '" + name + "'") + ": " +
          cause};
}

/// By its bits, which is quick, so a negative zero counts.
bool may_have_shear(const Joint& joint) {
  using Bits = std::array<std::uint32_t, 9>;
  return std::bit_cast<Bits>(joint.shear) != std::bit_cast<Bits>(Mat3f{});
}

std::optional<std::string> joint_fault(const Joint& joint, std::size_t count) {
  if (joint.parent < no_parent || joint.parent >= static_cast<std::int64_t>(count)) {
    return "its parent is " + std::to_string(joint.parent) + ", but there are " +
           std::to_string(count) + " joints";
  }
  if (joint.rule > ScaleRule::compensate) return "its scale rule is unknown";
  if (!is_finite(joint.rest) || (may_have_shear(joint) && !is_finite(joint.shear)))
    return "its transform is not finite";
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

void store_rest_pose(SkeletonData& data) {
  for (std::size_t i = 0; i < data.joints.size(); ++i) {
    Joint& joint = data.joints[i];
    // One that is of unit length but for rounding stays, so that building again changes nothing.
    const Quatd rotation = cast<double>(joint.rest.rotation);
    if (std::abs(dot(rotation, rotation) - 1) > 1.01 * detail::epsilon<float>)
      joint.rest.rotation = cast<float>(normalize(rotation));
    data.rest.set(i, joint.rest);
    if (joint.parent != no_parent && joint.rule != ScaleRule::classic) data.all_classic = false;
    if (may_have_shear(joint) && joint.shear != Mat3f{}) {
      data.shears.resize(detail::blocks_for(data.joints.size()));
      data.shears[i / detail::block_size].set(i % detail::block_size, joint.shear);
    }
  }
}

/// FNV-1a over whole numbers, started from 0 so that no joints give 0.
std::uint64_t hash_parents(std::span<const Joint> joints) {
  std::uint64_t hash = 0;
  for (const Joint& joint : joints)
    hash = (hash ^ static_cast<std::uint64_t>(joint.parent + 2)) * 0x100000001B3;
  return hash;
}

}  // namespace

detail::SkeletonData::SkeletonData(std::pmr::vector<Joint> described, Memory memory)
    : joints(std::move(described)),
      names_in_file(memory),
      rest(joints.size(), memory),
      shears(memory),
      roots(memory),
      depth_first(memory),
      deep(memory),
      step_of_joint(memory),
      interleaved(memory),
      serial(++last_serial) {}

Result<Skeleton> detail::build_skeleton(std::pmr::vector<Joint> joints,
                                        std::pmr::vector<std::string_view> names_in_file) {
  if (joints.size() >= most_joints)
    return Error{"a skeleton holds fewer than 2^28 joints", ErrorKind::limit};
  for (std::size_t i = 0; i < joints.size(); ++i) {
    if (const auto fault = joint_fault(joints[i], joints.size()))
      return joint_error(joints, i, *fault);
  }
  const std::pmr::polymorphic_allocator<> allocator = joints.get_allocator();
  // What is only needed here seldom takes an allocation.
  std::array<std::byte, 4096> room;
  std::pmr::monotonic_buffer_resource scratch(room.data(), room.size(), allocator.resource());
  const Children children(joints, &scratch);
  auto data =
      std::allocate_shared<SkeletonData>(allocator, std::move(joints), allocator.resource());
  children.depth_first(data->depth_first);
  if (data->depth_first.size() < data->joints.size()) {
    return joint_error(data->joints, joint_on_cycle(data->joints, data->depth_first),
                       "it is its own ancestor, so the hierarchy has a cycle");
  }
  data->names_in_file = std::move(names_in_file);
  data->roots.assign(children.of(children.top()).begin(), children.of(children.top()).end());
  data->hierarchy = hash_parents(data->joints);
  store_rest_pose(*data);
  plan_walks(*data, children);

  std::pmr::vector<TransformType> types(data->joints.size(), &scratch);
  for (std::size_t i = 0; i < types.size(); ++i)
    types[i] = type_for_scale(data->joints[i].rest.scale);
  data->rest_type = world_type_of(*data, types, &scratch);
  return Access::handle<Skeleton>(std::move(data));
}

Skeleton::Skeleton()
    : data_(std::make_shared<SkeletonData>(std::pmr::vector<Joint>(),
                                           std::pmr::get_default_resource())) {}

Result<Skeleton> Skeleton::build(std::vector<Joint> joints) {
  return detail::build_skeleton(
      {std::move_iterator(joints.begin()), std::move_iterator(joints.end())});
}

std::size_t Skeleton::size() const { return data_->rest.size(); }

std::span<const Joint> Skeleton::joints() const {
  if (!data_->names_in_file.empty()) {
    std::call_once(data_->names_copied, [&data = *data_] {
      for (std::size_t i = 0; i < data.joints.size(); ++i)
        data.joints[i].name = data.names_in_file[i];
    });
  }
  return data_->joints;
}

std::string_view Skeleton::name(std::uint32_t joint) const {
  RIGOR_REQUIRE(joint < size());
  return data_->names_in_file.empty() ? data_->joints[joint].name : data_->names_in_file[joint];
}

std::int32_t Skeleton::parent(std::uint32_t joint) const {
  RIGOR_REQUIRE(joint < size());
  return data_->joints[joint].parent;
}

const Pose& Skeleton::rest_pose() const { return data_->rest; }

std::span<const std::uint32_t> Skeleton::depth_first() const { return data_->depth_first; }

std::optional<std::uint32_t> Skeleton::find(std::string_view name) const {
  for (std::uint32_t i = 0; i < size(); ++i) {
    if (this->name(i) == name) return i;
  }
  return std::nullopt;
}

Skeleton Skeleton::with_rule(ScaleRule rule) const {
  std::pmr::vector<Joint> ruled(joints().begin(), joints().end());
  for (Joint& joint : ruled) joint.rule = rule;
  return *detail::build_skeleton(std::move(ruled));
}

}  // namespace rigor
