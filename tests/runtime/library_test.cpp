/// Files of clips alone, bound to characters while a game runs.
#include "mannequin.hpp"

namespace rigor::test {
namespace {

using testing::ElementsAre;

struct ChannelSpec {
  std::string_view name;
  std::string_view joint;
  float value;  ///< That the clip gives it.
};

/// A file with one clip, which lifts the hips to 1 m, travels 2 m and holds each channel.
Rig file_of(const Skeleton& skeleton, std::string_view clip_name,
            const std::vector<ChannelSpec>& specs = {}) {
  std::vector<Channel> channels;
  std::vector<ChannelTrack> curves;
  for (const ChannelSpec& spec : specs) {
    curves.push_back(
        {static_cast<std::uint32_t>(channels.size()), Interpolation::step, {0}, {spec.value}});
    channels.push_back({spec.name, *skeleton.find(spec.joint)});
  }
  const std::uint32_t hips = *skeleton.find("Hips");
  const std::array lift{
      Track{hips, Part::translation, Interpolation::linear, {0, 1}, {0, 0.9F, 0, 0, 1, 0}}};
  const std::array travel{
      Track{hips, Part::translation, Interpolation::linear, {0, 1}, {0, 0, 0, 0, 0, 2}}};
  const std::array events{Event{0.5F, "step"}};
  const Clip clip =
      built(built(Clip::build(skeleton, lift)).with({clip_name, travel, curves, events}));
  return built(Rig::open(built(write_rig({skeleton, {&clip, 1}, {}, channels}))));
}

std::vector<float> channel_values(const Rig& rig, const Clip& clip) {
  std::vector<float> values(rig.channels().size());
  sample(rig.channels(), {&clip}, values);
  return values;
}

std::vector<std::string_view> clip_names(const Rig& rig) {
  std::vector<std::string_view> names;
  for (const Clip& clip : rig.clips()) names.push_back(clip.name());
  return names;
}

TEST(Library, EachCharacterPlaysItsClipsAtItsOwnSize) {
  const Rig library = file_of(mannequin(), "walk");
  for (const double legs : {0.5, 1.0, 1.5}) {
    const Rig own = file_of(mannequin({.legs = legs, .axes = legs > 1 ? 7U : 0U}), "idle");
    const Rig rig = built(own.with_clips_of(library));
    ASSERT_THAT(clip_names(rig), ElementsAre("idle", "walk"));
    const Clip& walk = *rig.find_clip("walk");
    Pose pose(rig.skeleton().size());
    sample(walk, 1, pose);
    EXPECT_NEAR(world_of(rig.skeleton(), pose)[*rig.skeleton().find("Hips")].origin.y, legs, 1e-5);
    EXPECT_NEAR(root_motion({.clip = &walk, .time = 0.75F, .elapsed = 0.5F}).translation.z, legs,
                1e-5);
    EXPECT_EQ(*events_between(walk, 0, 1).begin(), (Event{0.5F, "step"}));
  }
}

TEST(Library, AChannelKeepsItsName) {
  const Rig reaching = file_of(mannequin(), "reach", {{"ik_weight", "LeftHand", 0.25F}});
  const Rig glowing = file_of(mannequin(), "shine", {{"glow", "LeftHand", 7}});
  EXPECT_THAT(channel_values(reaching, glowing.clips()[0]), ElementsAre(0)) << "even unbound";

  const Rig both = built(reaching.with_clips_of(glowing));
  ASSERT_EQ(both.channels().size(), 2);
  EXPECT_EQ(both.channels()[1].name, "glow");
  EXPECT_THAT(channel_values(both, *both.find_clip("reach")), ElementsAre(0.25F, 0));
  EXPECT_THAT(channel_values(both, *both.find_clip("shine")), ElementsAre(0, 7));
  EXPECT_THAT(channel_values(both, glowing.clips()[0]), ElementsAre(0, 7));
}

TEST(Library, AContactStaysOnItsFootAndAMorphFindsItsMesh) {
  const Rig library = file_of(mannequin({.armature = "Face"}), "walk",
                              {{contact_channel, "LeftFoot", 1},
                               {"smile", "Face", 0.5F},
                               {visibility_channel, "Face", 1},
                               {"grip", "LeftHand", 3}});
  const Rig own = file_of(mannequin({.axes = 2, .armature = "Mask"}), "idle",
                          {{"grip", "RightHand", 0},
                           {contact_channel, "RightFoot", 0},
                           {visibility_channel, "Mask", 0},
                           {"smile", "Mask", 0}});
  const Rig rig = built(own.with_clips_of(library));
  EXPECT_THAT(channel_values(rig, *rig.find_clip("walk")), ElementsAre(0, 0, 0, 0.5F, 1, 3));
  EXPECT_EQ(rig.channels()[4].joint, rig.skeleton().find("LeftFoot"));
  EXPECT_EQ(rig.channels()[5].joint, rig.skeleton().find("LeftHand"));
}

TEST(Library, AFileThatDoesNotFitNamesTheJoint) {
  const Skeleton hipless = mannequin({.without = "Hips"});
  const Rig rig = built(Rig::open(built(write_rig({hipless}))));
  EXPECT_EQ(rig.with_clips_of(file_of(mannequin(), "walk")).error().place, "joint 'Hips'");
}

/// Counts the bytes that are out.
class Ledger : public std::pmr::memory_resource {
 public:
  std::size_t bytes = 0;

 private:
  void* do_allocate(std::size_t size, std::size_t alignment) override {
    bytes += size;
    return std::pmr::new_delete_resource()->allocate(size, alignment);
  }
  void do_deallocate(void* block, std::size_t size, std::size_t alignment) override {
    bytes -= size;
    std::pmr::new_delete_resource()->deallocate(block, size, alignment);
  }
  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
    return this == &other;
  }
};

TEST(Library, DroppingOneFreesItAndLeavesTheOthersWhereTheyAre) {
  Ledger ledger;
  Rig hero = file_of(mannequin({.legs = 2}), "idle");
  const Clip* const idle = hero.find_clip("idle");
  std::optional<Clip> still_playing;
  const Clip* swim = nullptr;
  {
    const Rig made = file_of(mannequin(), "climb", {{"a name that is long enough", "Hips", 4}});
    const Rig cliff = built(
        Rig::open(built(write_rig({made.skeleton(), made.clips(), {}, made.channels()})), &ledger));
    hero = built(built(hero.with_clips_of(cliff)).with_clips_of(cliff));
    hero = built(hero.with_clips_of(file_of(mannequin(), "swim", {{"breath", "Hips", 5}})));
    EXPECT_THAT(clip_names(hero), ElementsAre("idle", "climb", "swim"));
    swim = hero.find_clip("swim");
    still_playing = *hero.find_clip("climb");
    hero = hero.without_clips_of(cliff);
  }
  EXPECT_THAT(clip_names(hero), ElementsAre("idle", "swim"));
  EXPECT_EQ(hero.find_clip("idle"), idle);
  EXPECT_EQ(hero.find_clip("swim"), swim);

  Pose pose(hero.skeleton().size());
  sample(*still_playing, 1, pose);
  EXPECT_NEAR(pose.get(1).translation.y, 2, 1e-5);
  EXPECT_GT(ledger.bytes, 0);
  still_playing.reset();
  EXPECT_EQ(ledger.bytes, 0);
  EXPECT_EQ(hero.channels()[0].name, "a name that is long enough");
  EXPECT_THAT(channel_values(hero, *swim), ElementsAre(0, 5));
}

}  // namespace
}  // namespace rigor::test
