/// A crowd on oneTBB. Threads share the skeleton, the clip and the skin, which are immutable. Each
/// has its own workspace, and writes its own range of the results.
#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <cstdio>
#include <rigor/runtime.hpp>

using namespace rigor;

int main() {
  // A tentacle of unit bones along x, whose base turns a quarter about z in a second.
  constexpr std::size_t bones = 20;
  std::vector<Joint> joints{{}};
  for (std::int32_t i = 1; i < std::int32_t{bones}; ++i) {
    joints.push_back({.parent = i - 1, .rest = {.translation = {1, 0, 0}}});
  }
  const Skeleton skeleton = *Skeleton::build(joints);
  const Track sweep{.joint = 0, .times = {0, 1}, .values = {0, 0, 0, 1, 0, 0, 1, 1}};
  const Clip clip = *Clip::build(skeleton, {&sweep, 1});
  const Skin skin = *Skin::build(skeleton, skeleton.depth_first());

  constexpr std::size_t count = 5000;
  std::vector<Character> characters;
  std::vector<Affinef> roots;
  for (std::size_t i = 0; i < count; ++i) {
    characters.push_back({.clip = &clip, .time = static_cast<float>(i) / count});
    roots.push_back({.origin = {0, 0, static_cast<float>(i)}});
  }

  Crowd<VQVf> local(skeleton, count);
  Crowd<Affinef> world(skeleton, count);
  std::vector<Float3x4> palettes(count * bones);
  tbb::enumerable_thread_specific<Workspace> workspaces([&] { return Workspace(skeleton); });

  constexpr std::size_t job_size = 4 * crowd_grain;
  tbb::parallel_for(std::size_t{0}, count, job_size, [&](std::size_t begin) {
    const std::size_t size = std::min(job_size, count - begin);
    Workspace& workspace = workspaces.local();
    // World matrices, for the game's logic.
    sample(skeleton, characters, local, workspace, {begin, begin + size});
    local_to_world(skeleton, local, roots, world, workspace, {begin, begin + size});
    // Palettes, for the renderer.
    animate(skeleton, skin, std::span(characters).subspan(begin, size),
            std::span(palettes).subspan(begin * bones, size * bones), workspace);
  });

  // Every tip is on a quarter circle.
  float worst = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const float angle = radians(90 * characters[i].time);
    const Vec3f tip = Vec3f{std::cos(angle), std::sin(angle), 0} * (bones - 1);
    worst = std::max({worst, length(world.get(i, bones - 1).origin - roots[i].origin - tip),
                      length(to_affine(palettes[i * bones + bones - 1]).origin - tip)});
  }
  std::printf("%zu tentacles, with tips within %g of where they belong\n", count, worst);
  return worst < 1e-4F ? 0 : 1;
}
