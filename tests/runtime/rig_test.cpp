#include <cstring>
#include <fstream>

#include "fixture.hpp"
#include "sample_rig.hpp"

namespace rigor::test {
namespace {

using testing::HasSubstr;

void expect_is_the_sample(const Rig& rig) {
  const Skeleton& skeleton = rig.skeleton();
  EXPECT_EQ(skeleton.find("elbow"), 1);
  EXPECT_EQ(skeleton.joints()[0].name, "a shoulder with a long name");
  EXPECT_EQ(skeleton.joints()[1].rule, ScaleRule::compensate);
  EXPECT_EQ(skeleton.joints()[2].shear.x.y, 0.5F);
  EXPECT_EQ(rig.find_clip("dance"), nullptr);

  const Clip& swing = *rig.find_clip("swing");
  Pose pose(3);
  for (int frame = 0; frame <= 60; ++frame) {
    const auto time = static_cast<float>(frame / 30.0);
    sample(swing, time, pose);
    const Vec3d elbow =
        transform_vector(Vec3d{2, double{time} * time, 0}, from_axis_angle(Vec3d{0, 0, 1}, time));
    ASSERT_LE(length(cast<double>(world_of(skeleton, pose)[1].origin) - elbow), 1e-4);
    sample(*rig.find_clip("steps"), time / 2, pose);
    ASSERT_LE(worst_gap(locals_of(pose), expected_locals(skeleton, sample_rig_steps(), time / 2)),
              one_step);
  }
  EXPECT_EQ(root_motion(swing, 1, 3).translation, (Vec3f{0, 0, 3}));
  EXPECT_EQ(*events_between(swing, 0, 1).begin(), (Event{0.5F, "step"}));

  const RigMesh& mesh = rig.meshes()[0];
  EXPECT_EQ(mesh.name, "sleeve");
  EXPECT_EQ(mesh.material, "cloth");
  EXPECT_EQ(mesh.uvs[2][1], 1);
  EXPECT_THAT(mesh.indices, testing::ElementsAre(0, 1, 2));
  EXPECT_EQ(rig.channels()[0].name, "bulge");
  std::array<float, 1> channels{};
  sample(rig.channels(), {&swing, 1}, channels);
  Workspace workspace(skeleton);
  std::vector<Float3x4> palette(2);
  make_palette(skeleton, rig.skins()[*mesh.skin], skeleton.rest_pose(), palette, workspace);
  std::vector<Vec3f> positions(3);
  deform(mesh.vertices, palette, positions, {}, channels);
  EXPECT_EQ(positions[2], (Vec3f{2, 1, 0.5F}));
  // The morph target lifts a corner by 1.
  EXPECT_NEAR(bounds_of(mesh, palette).max.z, 1, 1e-4);
  EXPECT_NEAR(bounds_of(mesh, palette).max.x, 3, 1e-4);
}

SUITE_ON_EVERY_TARGET(RigFile);

TEST_P(RigFile, GivesBackWhatWasWritten) {
  const std::vector<std::byte> bytes = write_sample_rig();
  const Rig rig = built(Rig::open(bytes));
  expect_is_the_sample(rig);
  const auto* const vertices =
      reinterpret_cast<const std::byte*>(rig.meshes()[0].vertices.positions.data());
  EXPECT_TRUE(vertices > bytes.data() && vertices < &bytes.back()) << "they were copied";
  const std::vector<std::vector<std::uint32_t>> carried{{1}, {}};
  EXPECT_THAT(rig.carried_joints(0), testing::ElementsAreArray(carried[0]));
  EXPECT_EQ(built(write_rig({rig.skeleton(), rig.clips(), rig.skins(), rig.channels(), rig.meshes(),
                             rig.materials(), rig.images(), carried})),
            bytes);

  EXPECT_EQ(rig.meshes()[0].material_index, 0);
  EXPECT_EQ(rig.meshes()[0].second_uvs[1][0], 1);
  EXPECT_THAT(rig.materials(), testing::ElementsAre(sample_rig_material()));
  ASSERT_EQ(rig.images().size(), 2);
  EXPECT_TRUE(
      std::ranges::equal(rig.images()[0].bytes, std::as_bytes(std::span("pixels").first(6))));
  EXPECT_EQ(rig.images()[1].name, "found by name.png");
  EXPECT_TRUE(rig.images()[1].bytes.empty());
}

template <class Bytes>
concept OpensAsARig = requires {
  Rig::open(std::declval<Bytes>());
};
static_assert(OpensAsARig<std::vector<std::byte>> && OpensAsARig<const std::vector<std::byte>&> &&
              OpensAsARig<std::span<std::byte>> && OpensAsARig<std::array<std::byte, 4>&>);
static_assert(!OpensAsARig<const std::vector<std::byte>> &&
              !OpensAsARig<std::array<std::byte, 4>> && !OpensAsARig<std::pmr::vector<std::byte>>);

TEST(RigBytes, ATemporaryLivesAsLongAsTheRigOrAnyOfItsClips) {
  std::optional<Rig> rig = built(Rig::open(write_sample_rig()));
  const std::size_t size = write_sample_rig().size();
  const std::vector<std::vector<std::byte>> over_freed_memory(8, std::vector<std::byte>(size));
  expect_is_the_sample(*rig);
  const Clip swing = *rig->find_clip("swing");
  rig.reset();
  const std::vector<std::vector<std::byte>> again(8, std::vector<std::byte>(size));
  EXPECT_EQ(swing.name(), "swing");
}

TEST_P(RigFile, AFileOfVersion1OpensForGood) {
  std::ifstream file(RIGOR_SOURCE_DIR "/tests/runtime/data/version-1.rig", std::ios::binary);
  const std::vector<char> bytes{std::istreambuf_iterator(file), {}};
  const Rig rig = built(Rig::open(std::as_bytes(std::span(bytes))));
  expect_is_the_sample(rig);
  EXPECT_TRUE(rig.materials().empty());
  expect_is_the_sample(built(Rig::open(
      built(write_rig({rig.skeleton(), rig.clips(), rig.skins(), rig.channels(), rig.meshes()})))));
}

/// The last release of version 1 made these files, of `rigor-sample`'s arm and of `rigor-walker`.
/// Beside each is what it played: a clip, a time, a joint, and the place of a point on that joint.
TEST_P(RigFile, TheSamplesOfVersion1PlayAsTheyDid) {
  for (const std::string name : {"arm", "walker"}) {
    const std::string stem = RIGOR_SOURCE_DIR "/tests/runtime/data/version-1-" + name;
    std::ifstream file(stem + ".rig", std::ios::binary);
    const std::vector<char> bytes{std::istreambuf_iterator(file), {}};
    const Rig rig = built(Rig::open(std::as_bytes(std::span(bytes))));
    Pose pose(rig.skeleton().size());
    std::ifstream played(stem + ".txt");
    std::size_t lines = 0;
    std::size_t clip = 0;
    std::size_t joint = 0;
    float time = 0;
    for (Vec3f was; played >> clip >> time >> joint >> was.x >> was.y >> was.z; ++lines) {
      sample(rig.clips()[clip], time, pose);
      const Affinef world = world_of(rig.skeleton(), pose).at(joint);
      EXPECT_LE(length(transform_point(Vec3f{0.1F, 0.1F, 0.1F}, world) - was), 5e-6)
          << name << ", line " << lines + 1;
    }
    EXPECT_GE(lines, 18);
  }
}

TEST(RigRefusal, EveryCutAndEveryChangedByteIsRefused) {
  std::vector<std::byte> bytes = write_sample_rig();
  for (std::size_t size = 0; size < bytes.size(); ++size)
    ASSERT_THAT(Rig::open(std::span(bytes).first(size)).error().message, HasSubstr("cut short"));
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    const auto bit = static_cast<std::byte>(1 << i % 8);
    bytes[i] ^= bit;
    const Result<Rig> rig = Rig::open(bytes);
    ASSERT_FALSE(rig) << i;
    ASSERT_THAT(rig.error().message, HasSubstr(i < 16 ? ".rig file" : "damaged"));
    bytes[i] ^= bit;
  }
}

TEST(RigRefusal, SaysThatAFileIsNewerOrOfAnotherKind) {
  std::vector<std::byte> bytes = write_sample_rig();
  bytes[8] = std::byte{3};
  EXPECT_THAT(Rig::open(bytes).error().message, HasSubstr("version 3, which is newer"));
  EXPECT_EQ(Rig::open(bytes).error().kind, ErrorKind::unsupported);
  bytes.erase(bytes.begin() + 4);  // As a change of line endings would.
  EXPECT_THAT(Rig::open(bytes).error().message, HasSubstr("not a .rig file"));
}

TEST(RigRefusal, WhatWouldNotOpenIsNotWritten) {
  const Skeleton skeleton = built(Skeleton::build({{}}));
  const std::array indices{0U, 0U, 1U};
  const std::array positions{Vec3f{}};
  const std::array meshes{RigMesh{.vertices = {positions}, .indices = indices}};
  EXPECT_EQ(write_rig({.skeleton = skeleton, .meshes = meshes}).error().place, "mesh 0");
  const std::array painted{RigMesh{.material_index = 0}};
  EXPECT_THAT(write_rig({.skeleton = skeleton, .meshes = painted}).error().message,
              HasSubstr("mesh 0: its material is not one of the rig's"));
  const std::array materials{sample_rig_material()};
  EXPECT_THAT(write_rig({.materials = materials}).error().message,
              HasSubstr("material 0: a texture's image is not one of the rig's"));
  const std::array clips{
      built(Clip::build(built(Skeleton::build({{.rest = {.scale = {2, 2, 2}}}})), {}))};
  EXPECT_THAT(write_rig({skeleton, clips}).error().message, HasSubstr("another rest pose"));
}

TEST_P(RigFile, AnEntryOrIndexOutOfRangeIsFoundAtAnyVertex) {
  const Skeleton skeleton = built(Skeleton::build({{}}));
  const std::array skins{built(Skin::build(skeleton, std::array{0U}))};
  const std::vector<Vec3f> positions(21);
  const auto refusal = [&](std::span<const Influences> sets,
                           std::span<const std::uint32_t> indices) {
    const std::array meshes{
        RigMesh{.skin = 0, .vertices = {positions, {}, sets}, .indices = indices}};
    return write_rig({skeleton, {}, skins, {}, meshes}).error().message;
  };
  for (std::size_t i = 0; i < 4 * positions.size(); ++i) {
    std::vector<Influences> sets(positions.size());
    std::vector<std::uint32_t> indices(4 * positions.size(), 20);
    ASSERT_EQ(refusal(sets, indices), "");
    indices[i] = 21;
    ASSERT_THAT(refusal(sets, indices), HasSubstr("its indices"));
    sets[i / 4].entries[i % 4] = 1;
    ASSERT_THAT(refusal(sets, {}), HasSubstr("its weights"));
  }
}

/// A file whose words can be changed. Their places are those of docs/rig-format.md.
class EditedRig {
 public:
  explicit EditedRig(const std::vector<std::byte>& bytes) : words_(bytes.size() / 4) {
    std::memcpy(words_.data(), bytes.data(), bytes.size());
  }

  // Words of a clip's record.
  static constexpr std::size_t grid_end = 5;
  static constexpr std::size_t end = 9;
  static constexpr std::size_t drives_everything = 10;
  static constexpr std::size_t timelines = 16;
  static constexpr std::size_t shared_groups = 18;
  static constexpr std::size_t packed_groups = 24;
  static constexpr std::size_t added_samples = 34;

  std::uint32_t& text_size() { return words_[7]; }
  std::span<std::uint32_t> joint(std::size_t index) { return record(words_[8], index, 14); }
  std::span<std::uint32_t> clip(std::size_t index) { return record(words_[12], index, 37); }

  /// A record of `size` words in one of the first clip's tables.
  std::span<std::uint32_t> in_clip(std::size_t table, std::size_t index, std::size_t size) {
    return record(clip(0).back() + clip(0)[table], index, size);
  }

  std::string refusal() {
    const std::span<std::byte> bytes = std::as_writable_bytes(std::span(words_));
    set_rig_checksum(bytes);
    return Rig::open(bytes).error().message;
  }

 private:
  std::span<std::uint32_t> record(std::size_t first_word, std::size_t index, std::size_t size) {
    return std::span(words_).subspan(first_word + index * size, size);
  }

  std::vector<std::uint32_t> words_;
};

/// One joint whose translation and scale each have a shared group, and a timeline of their own.
EditedRig rig_with_two_groups() {
  const Skeleton skeleton = built(Skeleton::build({{}}));
  const std::array tracks{
      Track{0, Part::translation, Interpolation::linear, {0, 1, 2}, {1, 0, 0, 2, 0, 0, 4, 0, 0}},
      Track{0, Part::scale, Interpolation::linear, {0, 2}, {1, 1, 1, 2, 2, 2}}};
  const std::array clips{built(Clip::build(skeleton, tracks))};
  return EditedRig(built(write_rig({skeleton, clips})));
}

TEST(RigRefusal, AClipMustDriveEachPartOnceAndAllOfThemIfItSaysSo) {
  EditedRig twice = rig_with_two_groups();
  ASSERT_EQ(twice.refusal(), "");
  // The word with a group's joints, part and interpolation.
  twice.in_clip(EditedRig::shared_groups, 1, 5)[3] =
      twice.in_clip(EditedRig::shared_groups, 0, 5)[3];
  EXPECT_THAT(twice.refusal(), HasSubstr("has two tracks, or lacks one"));

  EditedRig no_rotation = rig_with_two_groups();
  no_rotation.clip(0)[EditedRig::drives_everything] = 1;
  EXPECT_THAT(no_rotation.refusal(), HasSubstr("has two tracks, or lacks one"));
}

TEST(RigRefusal, KeysAndSamplesMustLieWithinTheirClip) {
  EditedRig keys = rig_with_two_groups();
  keys.clip(0)[EditedRig::end] = std::bit_cast<std::uint32_t>(1.0F);
  EXPECT_THAT(keys.refusal(), HasSubstr("its keys do not hold together"));

  // The samples run to 2 s. The last may be neither after the clip's end nor before the others.
  for (const float last : {3.0F, 1.0F}) {
    EditedRig samples(write_sample_rig());
    samples.clip(0)[EditedRig::grid_end] = std::bit_cast<std::uint32_t>(last);
    EXPECT_THAT(samples.refusal(), HasSubstr("its samples do not hold together"));
  }
}

/// Two joints of different blocks, in one batch, that jerk between two frames.
EditedRig rig_with_added_samples() {
  const Skeleton skeleton = built(Skeleton::build(std::vector<Joint>(17)));
  std::array<Track, 2> tracks;
  tracks.fill(
      {0, Part::translation, Interpolation::linear, {0, 0.5F, 1}, {0, 0, 0, 3, 0, 0, 1, 0, 0}});
  tracks[1].joint = 16;
  const std::array clips{
      built(pack(built(Clip::build(skeleton, tracks)), {.fps = 1, .tolerance = 0.1})).clip};
  return EditedRig(built(write_rig({skeleton, clips})));
}

TEST(RigRefusal, ABatchAndAnAddedSampleMustHaveWhatTheyCount) {
  ASSERT_EQ(rig_with_added_samples().refusal(), "");
  EditedRig batch = rig_with_added_samples();
  batch.in_clip(EditedRig::packed_groups, 0, 3)[1] += 1U << 28;  // One more later member.
  EXPECT_THAT(batch.refusal(), HasSubstr("its samples do not hold together"));

  // The table is where the one interval's tree starts and ends, its counts, and its corrections.
  for (const auto& [word, wrong] : {std::pair(0, 0U), {1, 1000U}, {3, 8U}, {3, 0x7F800000U}}) {
    EditedRig added = rig_with_added_samples();
    added.in_clip(EditedRig::added_samples, word, 1)[0] = wrong;
    EXPECT_THAT(added.refusal(), HasSubstr("its samples do not hold together")) << word;
  }
}

TEST(RigRefusal, RunsMayNotAddUpToMoreThanTheirTable) {
  EditedRig times = rig_with_two_groups();
  std::ranges::copy(times.in_clip(EditedRig::timelines, 0, 3),
                    times.in_clip(EditedRig::timelines, 1, 3).begin());
  times.in_clip(EditedRig::shared_groups, 1, 5)[1] = 0;  // Its values are still within their table.
  EXPECT_THAT(times.refusal(), HasSubstr("its keys do not hold together"));

  EditedRig names(write_sample_rig());
  names.joint(0)[1] = names.text_size();
  EXPECT_THAT(names.refusal(), HasSubstr("damaged"));
}

/// A file may be wrong and still have the right checksum. Then it must be refused, or be safe to
/// play, which the sanitizers watch.
TEST(RigRefusal, AnyWordMayBeWrongUnderARightChecksum) {
  const std::vector<std::byte> sound = write_sample_rig();
  std::size_t refused = 0;
  std::size_t played = 0;
  for (std::size_t at = 24; at < sound.size(); at += 4) {
    std::uint32_t word = 0;
    std::memcpy(&word, &sound[at], 4);
    for (const std::uint32_t wrong : {word + 1, word * 2 + 0x10100, ~word}) {
      std::vector<std::byte> bytes = sound;
      std::memcpy(&bytes[at], &wrong, 4);
      set_rig_checksum(bytes);
      const Result<Rig> rig = Rig::open(bytes);
      ++(rig ? played : refused);
      if (rig) play_everything(*rig);
      if (rig && wrong == ~word) exchange_clips_with_the_sample(*rig);
      ASSERT_THAT(rig.error().message, testing::Not(HasSubstr("checksum")));
    }
  }
  EXPECT_GT(refused, 300);
  EXPECT_GT(played, 300);
}

}  // namespace
}  // namespace rigor::test
