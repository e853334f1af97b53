/// Counts every `operator new` of this program, to prove that the per-frame calls make none.
#include <cstdlib>
#include <new>

#include "fixture.hpp"

namespace {

std::size_t allocations = 0;

/// Keeps what `malloc` returned just before the aligned block.
void* counted_new(std::size_t size, std::size_t alignment) {
  ++allocations;
  std::size_t room = size + alignment;
  void* const base = std::malloc(room + sizeof(void*));
  if (base == nullptr) throw std::bad_alloc();
  void* block = static_cast<std::byte*>(base) + sizeof(void*);
  static_cast<void**>(std::align(alignment, size, block, room))[-1] = base;
  return block;
}

void counted_delete(void* block) {
  if (block != nullptr) std::free(static_cast<void**>(block)[-1]);
}

}  // namespace

void* operator new(std::size_t size) { return counted_new(size, alignof(std::max_align_t)); }
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  return operator new(size);
}
void* operator new(std::size_t size, std::align_val_t alignment) {
  return counted_new(size, static_cast<std::size_t>(alignment));
}
void operator delete(void* block) noexcept { counted_delete(block); }
void operator delete(void* block, std::size_t /*size*/) noexcept { counted_delete(block); }
void operator delete(void* block, std::align_val_t /*alignment*/) noexcept {
  counted_delete(block);
}
void operator delete(void* block, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
  counted_delete(block);
}

namespace rigor::test {
namespace {

TEST(Allocation, NoPerFrameCallAllocates) {
  Random random(20);
  constexpr std::size_t size = 21;
  const std::size_t at_start = allocations;
  const Skeleton skeleton =
      built(Skeleton::build(random_joints(random, size, {}, Scales::positive)));
  const Clip clip = built(Clip::build(skeleton, dense_tracks(random, size, Scales::positive)));
  const Skin skin = built(Skin::build(skeleton, skeleton.depth_first()));
  const std::vector<float> mask(size, 0.5F);
  const std::array layers{Layer{&clip, 0.3F, 1, mask},
                          Layer{.clip = &clip, .difference_from = &skeleton.rest_pose()}};
  const std::array characters{Character{&clip, 0.6F, layers}};
  Workspace workspace(skeleton);
  Pose pose(size);
  Crowd<VQVf> crowd_local(skeleton, 1);
  Crowd<Affinef> crowd_world(skeleton, 1);
  std::vector<Affinef> world(size);
  std::vector<Float3x4> rows(size);
  std::vector<Float4x4> squares(size);
  std::vector<DualQuatf> duals(size);
  std::vector<Vec3f> points(size);
  const std::vector<Influences> influences(size);
  Scene scene;
  std::vector<SceneNode> nodes{*scene.add()};
  for (std::size_t i = 0; i < 200; ++i) nodes.push_back(*scene.add({}, nodes[i / 2]));
  ASSERT_GT(allocations, at_start) << "the counter is not counting";

  const std::size_t before = allocations;
  sample(clip, 0.5F, pose);
  sample(skeleton, characters[0], pose, workspace);
  local_to_world(skeleton, pose, world, workspace);
  static_cast<void>(world_to_local(skeleton, world, pose, workspace));
  make_palette(skeleton, skin, pose, rows, workspace);
  animate(skeleton, skin, characters, squares, workspace);
  static_cast<void>(animate(skeleton, skin, characters, duals, workspace));
  sample(skeleton, characters, crowd_local, workspace);
  local_to_world(skeleton, crowd_local, {}, crowd_world, workspace);
  mul(world, world, world);
  transform_points(points, world[0], points);
  deform({points, {}, influences}, rows, points);
  deform({points, {}, influences}, duals, points);
  for (const std::size_t moved : {0, 200, 1}) {
    static_cast<void>(scene.set_local(nodes[moved], {}));
    scene.update();
  }
  EXPECT_EQ(allocations, before);
}

}  // namespace
}  // namespace rigor::test
