/// Moves transforms into a crowd and out of it: from clips, and between it and ordinary arrays.
#include <tuple>

#include "clips/characters.hpp"
#include "crowds/blocks.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "crowds/transfer.cpp"
#include <hwy/foreach_target.h>

#include "simd/rules-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rigor::detail::HWY_NAMESPACE {
namespace {

/// Whether `Local` holds every scale of the pose.
template <class Local>
HWY_INLINE bool fits_scales(const Pose& pose) {
  for (std::size_t joint = 0; joint < pose.size() && !std::same_as<Local, VQVf>; joint += lanes) {
    const V3 scale = load_joints(pose, joint).scale;
    if (!is_near(scale, std::same_as<Local, VQf> ? all(1) : scale.x)) return false;
  }
  return true;
}

/// Puts four poses into four lanes of a block of characters, from `lane` on. A VQ and a VQS are the
/// first components of a VQV.
template <class Local>
HWY_FLATTEN void place_poses(const std::array<Pose, 4>& poses, std::size_t count, Block<Local>* to,
                             std::size_t lane) {
  for (std::size_t i = 0; i < count; ++i)
    RIGOR_REQUIRE(fits_scales<Local>(poses[i]) && "Skeleton::world_type must allow this type");

  const std::size_t joints = poses[0].size();
  // Lanes past the last character repeat it, so that the walk finds valid transforms there.
  const auto rows = [&](std::size_t i) {
    return reinterpret_cast<const float*>(Access::blocks(poses[std::min(i, count - 1)]));
  };
  const std::array from{rows(0), rows(1), rows(2), rows(3)};
  const auto place = [&](std::size_t joint, auto block_of_lane) HWY_ATTR {
    std::size_t at = joint / block_size * block_size * float_count<VQVf> + joint % block_size;
    for (std::size_t component = 0; component < float_count<Local>; ++component, at += block_size) {
      const V4 quads{hn::Load(d, from[0] + at), hn::Load(d, from[1] + at),
                     hn::Load(d, from[2] + at), hn::Load(d, from[3] + at)};
      store_quads(quads, [&](std::size_t i) {
        return &block_of_lane(i)->values[component * block_size + lane];
      });
    }
  };
  std::size_t joint = 0;
  for (; joint + lanes <= joints; joint += lanes)
    place(joint, [first = to + joint](std::size_t i) { return first + i; });
  if (joint == joints) return;
  alignas(Block<Local>) std::byte spare[sizeof(Block<Local>)];  // Takes the lanes past the joints.
  place(joint, [&](std::size_t i) {
    return joint + i < joints ? to + joint + i : reinterpret_cast<Block<Local>*>(spare);
  });
}

/// `count` characters of `joints` joints, out of one block of them and into an array.
template <class Transform>
HWY_FLATTEN void read_block(const Block<Transform>* from, std::size_t joints, std::size_t count,
                            Transform* to) {
  for (std::size_t lane = 0; lane < count; lane += lanes) {
    Transform spare;  // Takes the lanes past the characters.
    for (std::size_t joint = 0; joint < joints; ++joint) {
      Transform* const first = to + lane * joints + joint;
      const LanesOf<Transform> value = load(from[joint], lane);
      if (HWY_LIKELY(lane + lanes <= count)) {
        scatter<Transform>(value, [=](std::size_t i) { return first + i * joints; });
      } else {
        scatter<Transform>(
            value, [&](std::size_t i) { return lane + i < count ? first + i * joints : &spare; });
      }
    }
  }
}

template <class Transform>
HWY_FLATTEN void write_block(const Transform* from, std::size_t joints, std::size_t count,
                             Block<Transform>* to) {
  for (std::size_t lane = 0; lane < count; lane += lanes) {
    std::size_t starts[lanes];
    for (std::size_t i = 0; i < lanes; ++i) starts[i] = std::min(lane + i, count - 1) * joints;
    for (std::size_t joint = 0; joint < joints; ++joint) {
      store(gather<Transform>([&](std::size_t i) { return from + starts[i] + joint; }), to[joint],
            lane);
    }
  }
}

/// Highway dispatches on functions, not on templates, so this one hands out a template's instances.
auto transfer_kernels() {
  return std::make_tuple(place_poses<VQf>, place_poses<VQSf>, place_poses<VQVf>, read_block<VQf>,
                         read_block<VQSf>, read_block<VQVf>, read_block<Affinef>, write_block<VQf>,
                         write_block<VQSf>, write_block<VQVf>, write_block<Affinef>);
}

}  // namespace
}  // namespace rigor::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE

namespace rigor {
namespace detail {
namespace {

HWY_EXPORT(transfer_kernels);

template <class Kernel>
Kernel* transfer_kernel() {
  return std::get<Kernel*>(HWY_DYNAMIC_DISPATCH(transfer_kernels)());
}

template <class Local>
void sample_crowd(const Skeleton& skeleton, std::span<const Character> characters,
                  Crowd<Local>& local, Workspace& workspace, CrowdRange range) {
  const std::size_t joints = skeleton.size();
  RIGOR_REQUIRE(local.joint_count() == joints && characters.size() == local.size());
  WorkspaceData& scratch = scratch_for(skeleton, workspace);
  const auto place_poses =
      transfer_kernel<void(const std::array<Pose, 4>&, std::size_t, Block<Local>*, std::size_t)>();
  const FlushSubnormals flush;
  for_each_block(range, local.size(), [&](std::size_t first, std::size_t count) {
    for (std::size_t lane = 0; lane < count; lane += scratch.poses.size()) {
      const std::size_t together = std::min(scratch.poses.size(), count - lane);
      sample_in_turn(Access::data(skeleton), characters, first + lane,
                     std::span(scratch.poses).first(together), scratch);
      place_poses(scratch.poses, together, Access::blocks(local) + first / block_size * joints,
                  lane);
    }
  });
}

}  // namespace
}  // namespace detail

void sample(const Skeleton& skeleton, std::span<const Character> characters, Crowd<VQVf>& local,
            Workspace& workspace, CrowdRange range) {
  detail::sample_crowd(skeleton, characters, local, workspace, range);
}

void sample(const Skeleton& skeleton, std::span<const Character> characters, Crowd<VQSf>& local,
            Workspace& workspace, CrowdRange range) {
  detail::sample_crowd(skeleton, characters, local, workspace, range);
}

void sample(const Skeleton& skeleton, std::span<const Character> characters, Crowd<VQf>& local,
            Workspace& workspace, CrowdRange range) {
  detail::sample_crowd(skeleton, characters, local, workspace, range);
}

template <class Transform>
void Crowd<Transform>::get_all(std::span<Transform> transforms, CrowdRange range) const {
  using namespace detail;
  RIGOR_REQUIRE(transforms.size() == count_in(range, size_) * joints_);
  const auto read_block =
      transfer_kernel<void(const Block<Transform>*, std::size_t, std::size_t, Transform*)>();
  for_each_block(range, size_, [&](std::size_t first, std::size_t count) {
    read_block(blocks_.data() + first / block_size * joints_, joints_, count,
               transforms.data() + (first - range.begin) * joints_);
  });
}

template <class Transform>
void Crowd<Transform>::set_all(std::span<const Transform> transforms, CrowdRange range) {
  using namespace detail;
  RIGOR_REQUIRE(transforms.size() == count_in(range, size_) * joints_);
  const auto write_block =
      transfer_kernel<void(const Transform*, std::size_t, std::size_t, Block<Transform>*)>();
  for_each_block(range, size_, [&](std::size_t first, std::size_t count) {
    write_block(transforms.data() + (first - range.begin) * joints_, joints_, count,
                blocks_.data() + first / block_size * joints_);
  });
}

template class Crowd<VQf>;
template class Crowd<VQSf>;
template class Crowd<VQVf>;
template class Crowd<Affinef>;

}  // namespace rigor
#endif
