/// Writes seeded random rigs into the current folder, each with the matrices that this build of the
/// runtime gives for it. tests/web/crowd.test.mjs plays the same in WebAssembly.
#include <fstream>
#include <numeric>

#include "runtime/fixture.hpp"

namespace rigor::test {
namespace {

void save(const std::string& name, std::span<const std::byte> bytes) {
  std::ofstream(name, std::ios::binary)
      .write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
}

/// Its clips are "dense", "packed" and "ragged", whose tracks each have their own times. Each joint
/// has a triangle, so that the palette is the world matrices.
std::vector<std::byte> random_rig(Random& random, std::size_t size, RuleChoice rule) {
  const Skeleton skeleton =
      built(Skeleton::build(random_joints(random, size, rule, Scales::mirrored)));
  const auto dense = [&] {
    return built(Clip::build(skeleton, dense_tracks(random, size, Scales::positive)));
  };
  std::vector<Track> ragged;
  std::vector<Influences> influences;
  for (std::uint32_t joint = 0; joint < size; ++joint) {
    for (const Part part : {Part::rotation, Part::translation, Part::scale}) {
      const auto interpolation = static_cast<Interpolation>(random.index(3));
      ragged.push_back(random_track(random, joint, part, interpolation, 2 + random.index(5)));
    }
    influences.insert(influences.end(), 3, {{static_cast<std::uint16_t>(joint)}});
  }
  const std::array clips{built(dense().with({"dense"})),
                         built(built(pack(dense(), {.precision = 0.01F})).clip.with({"packed"})),
                         built(built(Clip::build(skeleton, ragged)).with({"ragged"}))};

  std::vector<std::uint32_t> indices(influences.size());
  std::iota(indices.begin(), indices.end(), 0U);
  const std::vector<Vec3f> positions(indices.size());
  const std::array skins{built(Skin::build(skeleton, std::span(indices).first(size)))};
  const std::array meshes{
      RigMesh{.skin = 0, .vertices = {positions, {}, influences}, .indices = indices}};
  return built(write_rig({skeleton, clips, skins, {}, meshes}));
}

/// Five players in three frames: of one clip each, in a transition to a blend, and after it.
std::vector<Float3x4> play(const Rig& rig) {
  const BlendSpace all{"all", {"dense", "packed", "ragged"}, {}, {{0, 0}, {1, 0}, {0, 1}}};
  std::vector players(5, Player(built(MotionSet::build(rig, {.blend_spaces = {all}}))));
  Workspace workspace(rig.skeleton());
  std::vector<Float3x4> frames;
  const auto record = [&](float seconds) {
    const std::size_t count = players.size() * rig.skeleton().size();
    frames.resize(frames.size() + count);
    advance(players, seconds, workspace);
    animate(rig.skins()[0], players, std::span(frames).last(count), workspace);
  };
  for (std::size_t i = 0; i < players.size(); ++i)
    players[i].play(all.clips[i % 3], {.transition = 0, .start = static_cast<float>(i) / 8});
  record(0.125F);
  for (std::size_t i = 0; i < players.size(); ++i) {
    players[i].play("all");
    players[i].set_blend({static_cast<float>(i) / 8, 0.25F * static_cast<float>(i % 2)});
  }
  record(0.125F);
  record(0.5F);
  return frames;
}

}  // namespace
}  // namespace rigor::test

int main() try {
  using namespace rigor::test;
  Random random;
  int count = 0;
  for (const RuleChoice rule : rule_choices) {
    for (const std::size_t size : {1, 5, 16, 33}) {
      const std::vector<std::byte> bytes = random_rig(random, size, rule);
      const std::vector<rigor::Float3x4> frames = play(built(rigor::Rig::open(bytes)));
      const std::string name = std::to_string(count++);
      save(name + ".rig", bytes);
      save(name + ".matrices", std::as_bytes(std::span(frames)));
    }
  }
  return 0;
} catch (const std::exception&) {
  return 1;
}
