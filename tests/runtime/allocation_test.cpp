/// Counts every `operator new` of this program, to prove that the per-frame calls make none.
#include <cstdlib>
#include <new>

#include "mannequin.hpp"
#include "sample_rig.hpp"
#include "walker.hpp"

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

TEST(Allocation, NorDoesRetargeting) {
  Random random(21);
  const Skeleton source = mannequin({.axes = 1});
  const Skeleton target = mannequin({.legs = 2, .axes = 2, .without = "Spine"});
  const Retargeter retargeter = built(Retargeter::build(source, target, {.skip_missing = true}));
  const Clip bound = built(retargeter.bind(built(Clip::build(source, flailing(source, random)))));
  const Skin skin = built(Skin::build(target, target.depth_first()));
  const std::array characters{Character{&bound, 0.2F}, Character{&bound, 0.6F}};
  std::vector<Float3x4> palettes(2 * skin.size());
  Workspace workspace(target);
  Pose pose(target.size());

  const std::size_t before = allocations;
  sample(bound, 0.5F, pose);
  retargeter.carry(source.rest_pose(), pose);
  animate(target, skin, characters, palettes, workspace);
  EXPECT_EQ(allocations, before);
}

TEST(Allocation, ARigOpensAndPlaysInTheCallersMemoryAlone) {
  const std::vector<std::byte> bytes = write_sample_rig();
  const Cycle cycle(built(Clip::build(Skeleton(), {})));
  std::vector<std::byte> arena(1 << 16);
  std::pmr::monotonic_buffer_resource memory(arena.data(), arena.size(),
                                             std::pmr::null_memory_resource());

  const std::size_t before = allocations;
  const Rig rig = built(Rig::open(bytes, &memory));
  const Skeleton& skeleton = rig.skeleton();
  Workspace workspace(skeleton, &memory);
  Pose pose(skeleton.size(), &memory);
  std::array<Affinef, 3> world;
  std::array<Float3x4, 2> palette;
  std::array<float, 1> channels{};
  std::array<Vec3f, 3> positions;

  const Clip* const swing = rig.find_clip("swing");
  const std::array layers{Layer{.clip = rig.find_clip("steps"), .weight = 0.5F, .overrides = true}};
  const Character character{.clip = swing,
                            .time = wrap(*swing, 2.4),
                            .layers = layers,
                            .elapsed = cycle.play(0, 1).time + 1};
  sample(skeleton, character, pose, workspace);
  sample(rig.channels(), character, channels);
  EXPECT_GT(root_motion(character).translation.z, 0);
  EXPECT_EQ(std::ranges::distance(events_between(*swing, 0, 4)), 2);
  reach(skeleton, {0, *skeleton.find("elbow"), 2}, {{1, 1, 0}}, pose, workspace);
  aim(skeleton, {2}, {{0, 5, 0}}, pose, workspace);
  update_subtree(skeleton, pose, 0, world, workspace);
  make_palette(rig.skins()[0], world, palette);
  EXPECT_FALSE(
      merge(merge(rig.bounds(*swing), rig.bounds(world)), bounds_of(rig.meshes()[0], palette))
          .empty());
  deform(rig.meshes()[0].vertices, palette, positions, {}, channels);
  EXPECT_EQ(allocations, before);
}

TEST(Allocation, APlayerLivesInTheCallersMemoryAndAllocatesNothingAsItPlays) {
  const Rig rig = built(Rig::open(tools::write_walker()));
  const std::vector<float> mask = subtree_mask(rig.skeleton(), 3);
  const MotionSetOptions options{.blend_spaces = {{"move", {"idle", "walk", "run"}}},
                                 .layers = {mask}};
  const Ground ground = [](const Vec3d& point) { return GroundHit{point.x}; };
  std::vector<Float3x4> palettes(2 * rig.skins()[0].size());
  std::vector<std::byte> arena(1 << 20);
  std::pmr::monotonic_buffer_resource memory(arena.data(), arena.size(),
                                             std::pmr::null_memory_resource());

  const std::size_t before = allocations;
  const MotionSet motions = built(MotionSet::build(rig, options, &memory));
  std::array players{Player(motions, &memory), Player(motions, &memory)};
  Workspace workspace(rig.skeleton(), &memory);
  const void* const used = memory.allocate(1, 1);
  std::array<float, 2> channels{};
  std::size_t events = 0;
  for (int frame = 0; frame < 20; ++frame) {
    players[0].play(frame < 10 ? "move" : "jog");
    players[0].play("move", {.layer = 1});
    players[0].set_blend({3});
    advance(players, 0.1F, workspace);
    animate(rig.skins()[0], players, palettes, workspace, ground);
    sample(players[0], channels);
    events += players[0].events().size();
    players[1] = players[0];
  }
  EXPECT_GT(events, 2U);
  EXPECT_EQ(allocations, before);
  EXPECT_EQ(memory.allocate(1, 1), static_cast<const std::byte*>(used) + 1);
}

}  // namespace
}  // namespace rigor::test
