#include "mannequin.hpp"
#include "rigor/runtime/detail/unpack.hpp"

namespace rigor::test {
namespace {

using testing::HasSubstr;

/// A skeleton in a pose, whose joints are found by how their names end.
class Figure {
 public:
  Figure(Skeleton skeleton, const Pose& pose)
      : skeleton_(std::move(skeleton)),
        world_(expected_world(skeleton_.joints(), locals_of(pose))) {}
  explicit Figure(const Skeleton& skeleton) : Figure(skeleton, skeleton.rest_pose()) {}

  static Figure playing(const Skeleton& skeleton, const Clip& clip, float time) {
    Pose pose(skeleton.size());
    sample(clip, time, pose);
    return {skeleton, pose};
  }

  [[nodiscard]] const Affined& operator[](std::string_view name) const {
    const std::span<const Joint> joints = skeleton_.joints();
    return world_.at(static_cast<std::size_t>(
        std::ranges::find_if(joints, [&](const Joint& j) { return j.name.ends_with(name); }) -
        joints.begin()));
  }

  [[nodiscard]] Vec3d bone(std::string_view head, std::string_view tail) const {
    return (*this)[tail].origin - (*this)[head].origin;
  }

 private:
  Skeleton skeleton_;
  std::vector<Affined> world_;
};

constexpr std::array<std::array<std::string_view, 2>, 7> limb_bones{{{"Hips", "LeftThigh"},
                                                                     {"LeftThigh", "LeftShin"},
                                                                     {"RightShin", "RightFoot"},
                                                                     {"RightFoot", "RightToe"},
                                                                     {"LeftArm", "LeftForearm"},
                                                                     {"RightForearm", "RightHand"},
                                                                     {"Neck", "Head"}}};

/// The target's bones point as the source's do, at their own lengths, and its hips go `scale` times
/// as far from the origin.
void expect_follows(const Skeleton& source, const Clip& clip, const Skeleton& target, double scale,
                    const RetargetOptions& options = {}) {
  const Retargeter retargeter = built(Retargeter::build(source, target, options));
  EXPECT_NEAR(retargeter.travel_scale(), scale, 1e-5);
  const Clip bound = built(retargeter.bind(clip));
  const Figure rest(target);
  for (const float time : {0.0F, 0.37F, 0.9F}) {
    const Figure wanted = Figure::playing(source, clip, time);
    const Figure got = Figure::playing(target, bound, time);
    for (const auto& [head, tail] : limb_bones) {
      ASSERT_LE(length(got.bone(head, tail) -
                       normalize(wanted.bone(head, tail)) * length(rest.bone(head, tail))),
                2e-5)
          << tail;
    }
    ASSERT_LE(length(got["Hips"].origin - wanted["Hips"].origin * scale), 2e-5);
  }
}

SUITE_ON_EVERY_TARGET(Retargeting);

TEST_P(Retargeting, AnyProportionsAxesRestPoseUnitsAndOrderFollowTheSource) {
  Random random(1);
  for (std::uint64_t i = 0; i < 12; ++i) {
    SCOPED_TRACE(i);
    const auto any_build = [&](bool has_own_axes, const char* prefix) {
      return MannequinBuild{random.between(0.7, 1.3),
                            random.between(0.9, 1.2),
                            random.index(2) == 0 ? 0 : random.between(0.3, 1.2),
                            has_own_axes ? 1 + random.index(1000) : 0,
                            random.index(2) == 0 ? 1.0 : 100.0,
                            prefix};
    };
    const MannequinBuild theirs = any_build(i % 2 == 0, "mixamorig:");
    const MannequinBuild own = any_build(i % 3 == 0, "");
    const Skeleton source = mannequin(theirs);
    expect_follows(source, built(Clip::build(source, flailing(source, random))), mannequin(own),
                   own.legs / theirs.legs);
  }
}

TEST_P(Retargeting, JointsThatTheTargetLacksStillMoveThoseBelowThem) {
  Random random(2);
  const Skeleton source = mannequin({.axes = 5, .units_per_metre = 100, .armature = "Rig"});
  std::vector<Track> tracks = flailing(source, random);
  for (const Part part : {Part::rotation, Part::translation})
    tracks.push_back(random_track(random, *source.find("Rig"), part, Interpolation::linear, 2));
  expect_follows(source, built(Clip::build(source, tracks)),
                 mannequin({.legs = 1.2, .axes = 6, .without = "Spine"}), 1.2,
                 {.skip_missing = true});
}

TEST_P(Retargeting, ALimbMayHangFromAnotherParent) {
  Random random(9);
  // As in a 3ds Max biped.
  const Skeleton biped = mannequin({.legs = 1.1, .axes = 3, .arms_hang_from = "Neck"});
  const Skeleton plain = mannequin({.arms_down = 0.6, .axes = 4});
  expect_follows(plain, built(Clip::build(plain, flailing(plain, random))), biped, 1.1);
  expect_follows(biped, built(Clip::build(biped, flailing(biped, random))), plain, 1 / 1.1);
}

TEST_P(Retargeting, ABoundClipIsAClipLikeAnyOther) {
  Random random(3);
  const Skeleton source = mannequin({.axes = 1});
  const Skeleton target = mannequin({.legs = 0.8, .axes = 2});
  std::vector<Track> tracks = flailing(source, random, Interpolation::cubic);
  tracks.push_back(random_track(random, *source.find("Head"), Part::scale, Interpolation::step, 3));
  const Clip clip = built(Clip::build(source, tracks));
  const Retargeter retargeter = built(Retargeter::build(source, target));
  const Clip bound = built(built(retargeter.bind(clip)).with({.name = "renamed"}));

  Workspace workspace(target);
  Pose theirs(source.size());
  Pose carried(target.size());
  Pose pose(target.size());
  sample(clip, 0.4F, theirs);
  retargeter.carry(theirs, carried);
  const std::array layers{Layer{&bound, 0.4F}};
  sample(target, {.layers = layers}, pose, workspace);
  EXPECT_LE(worst_gap(locals_of(pose), locals_of(carried)), whole_rig);
  EXPECT_LE(worst_gap(expected_locals(target, detail::tracks_of(bound), 0.4F), locals_of(carried)),
            whole_rig);
  EXPECT_EQ(target.world_type({&bound, 1}), TransformType::vqv);

  const Clip twice = built(built(Retargeter::build(target, source)).bind(bound));
  EXPECT_LE(length(Figure::playing(source, twice, 0.4F)["LeftHand"].origin -
                   Figure(source, theirs)["LeftHand"].origin),
            1e-4);
  EXPECT_THAT(write_rig({target, {&bound, 1}}).error().message, HasSubstr("Pack it first"));
}

TEST_P(Retargeting, ALargeSkeletonInAnotherOrderKeepsEveryPartOfEveryJoint) {
  Random random(4);
  std::vector<Joint> joints = random_joints(random, 530, ScaleRule::classic, Scales::one);
  for (std::size_t i = 0; i < joints.size(); ++i) joints[i].name = std::to_string(i);
  const Skeleton source = built(Skeleton::build(joints));
  std::ranges::reverse(joints);
  for (Joint& joint : joints)
    joint.parent = joint.parent == no_parent ? no_parent : 529 - joint.parent;
  const std::vector<Track> tracks = dense_tracks(random, 530, Scales::mirrored);
  const Clip bound = built(built(Retargeter::build(source, built(Skeleton::build(joints))))
                               .bind(built(Clip::build(source, tracks))));
  Pose pose(530);
  sample(bound, 0.3F, pose);
  std::vector<VQVd> wanted = expected_locals(source, tracks, 0.3F);
  std::ranges::reverse(wanted);
  EXPECT_LE(worst_gap(locals_of(pose), wanted), 1e-4);
}

TEST_P(Retargeting, ACrowdMayMixBoundClipsWithItsOwn) {
  Random random(10);
  const Skeleton target = mannequin({.axes = 1});
  std::vector<Clip> clips{built(Clip::build(target, flailing(target, random)))};
  for (const Skeleton& source : {target, mannequin({.legs = 2}), mannequin({.without = "Head"})}) {
    clips.push_back(built(built(Retargeter::build(source, target))
                              .bind(built(Clip::build(source, flailing(source, random))))));
  }
  // These move only the hips and one arm. The other arm is as the source rests, not as the target.
  for (const Skeleton& source :
       {mannequin({.legs = 2, .axes = 1}), mannequin({.arms_down = 0.7})}) {
    std::vector<Track> tracks = flailing(source, random);
    std::erase_if(tracks, [&](const Track& track) {
      const std::string& name = source.joints()[track.joint].name;
      return name != "Hips" && name != "LeftForearm";
    });
    clips.push_back(
        built(built(Retargeter::build(source, target)).bind(built(Clip::build(source, tracks)))));
  }
  std::vector<Character> characters;
  for (const std::size_t clip : {4, 4, 4, 4, 5, 5, 5, 5, 1, 2, 3, 2, 0, 3, 2, 0, 4, 5, 5, 4, 1})
    characters.push_back({&clips[clip], static_cast<float>(random.between(0, 1))});
  const Skin skin = built(Skin::build(target, target.depth_first()));
  std::vector<Float3x4> palettes(characters.size() * skin.size());
  Workspace workspace(target);
  animate(target, skin, characters, palettes, workspace);
  Pose pose(target.size());
  for (std::size_t i = 0; i < characters.size(); ++i) {
    sample(*characters[i].clip, characters[i].time, pose);
    const std::vector<Affined> world = expected_world(target.joints(), locals_of(pose));
    for (std::size_t entry = 0; entry < skin.size(); ++entry) {
      ASSERT_LE(gap(cast<double>(to_affine(palettes[i * skin.size() + entry])),
                    world[skin.joints()[entry]]),
                whole_rig);
    }
  }
}

TEST(Retargeter, AClipFileWhoseRestPoseIsItsFirstFramePlaysExactly) {
  Random random(5);
  const Skeleton target = mannequin({.axes = 3});
  std::vector<Joint> joints(target.joints().begin(), target.joints().end());
  for (Joint& joint : joints) {
    if (joint.parent == no_parent) continue;
    const Quatd bend = from_axis_angle(random.direction(), joint.name == "Hips" ? 2.5 : 0.7);
    joint.rest.rotation = mul(cast<float>(bend), joint.rest.rotation);
    if (joint.name == "Hips") joint.rest.translation = {1, 0.3F, 2};
  }
  const Skeleton source = built(Skeleton::build(joints));
  std::vector<Track> tracks = flailing(source, random);
  tracks.pop_back();  // That joint holds the source's rest pose.
  const Clip bound =
      built(built(Retargeter::build(source, target)).bind(built(Clip::build(source, tracks))));
  Pose pose(target.size());
  sample(bound, 0.6F, pose);
  EXPECT_LE(worst_gap(locals_of(pose), expected_locals(source, tracks, 0.6F)), whole_rig);
}

TEST(Retargeter, BonesThatAreOnlyRolledAreNotTwisted) {
  const Skeleton source = mannequin();
  for (const float roll : {0.3F, 3.14159F}) {
    std::vector<Joint> joints(source.joints().begin(), source.joints().end());
    joints[*source.find("LeftArm")].rest.rotation = from_axis_angle(Vec3f{1, 0, 0}, roll);
    const Skeleton target = built(Skeleton::build(joints));
    Pose pose(target.size());
    built(Retargeter::build(source, target)).carry(source.rest_pose(), pose);
    EXPECT_LE(worst_gap(locals_of(pose), locals_of(target.rest_pose())), whole_rig) << roll;
  }
}

TEST(Retargeter, PosesThatAreGivenAsAlikeAreCarriedToEachOther) {
  Random random(6);
  const Skeleton source = mannequin();
  const Skeleton target = mannequin({.legs = 1.1});
  Pose theirs = source.rest_pose();
  Pose own = target.rest_pose();
  for (Pose* pose : {&theirs, &own}) {
    const std::uint32_t arm = *source.find("LeftArm");
    pose->set(arm, {cast<float>(random.rotation()), pose->get(arm).translation});
  }
  Pose carried(target.size());
  built(Retargeter::build(source, target, {.source_pose = &theirs, .target_pose = &own}))
      .carry(theirs, carried);
  EXPECT_LE(worst_gap(locals_of(carried), locals_of(own)), whole_rig);
}

TEST(Retargeter, AStretchStaysAStretchAndAJointWithoutAPartnerRests) {
  const Skeleton source = mannequin({.without = "Head"});
  const Skeleton target = mannequin({.arms = 2, .axes = 9, .units_per_metre = 100});
  const std::array tracks{
      Track{
          *source.find("LeftForearm"), Part::translation, Interpolation::step, {0}, {0.45F, 0, 0}},
      Track{*source.find("RightHand"), Part::scale, Interpolation::step, {0}, {3, 3, 3}}};
  const Retargeter retargeter = built(Retargeter::build(source, target));
  const Figure got =
      Figure::playing(target, built(retargeter.bind(built(Clip::build(source, tracks)))), 0);
  EXPECT_NEAR(got.bone("LeftArm", "LeftForearm").x, 0.6 * 1.5, 1e-5);
  EXPECT_NEAR(length(got["RightHand"].y), 0.03, 1e-6);
  EXPECT_EQ(retargeter.source_of(*target.find("Head")), std::nullopt);
  EXPECT_LE(gap(got["Head"], Figure(target)["Head"]), whole_rig);
}

TEST(Retargeter, ListedPairsJoinSkeletonsWithOtherNames) {
  Random random(7);
  const Skeleton source = mannequin({.arms_down = 0.8, .axes = 4, .prefix = "a_"});
  const Skeleton target = mannequin({.legs = 0.75, .axes = 8});
  std::vector<JointPair> pairs;
  for (const Joint& joint : source.joints()) {
    if (joint.parent != no_parent)
      pairs.push_back({joint.name, std::string_view(joint.name).substr(2)});
  }
  expect_follows(source, built(Clip::build(source, flailing(source, random))), target, 0.75,
                 {pairs});

  const auto refusal = [&](std::vector<JointPair> listed) {
    return Retargeter::build(source, target, {listed}).error().message;
  };
  EXPECT_EQ(refusal({{"a_Hip", "Hips"}}), "joint 'a_Hip': the clips' skeleton has no such joint");
  EXPECT_EQ(refusal({{"a_Hips", "Hip"}}), "joint 'Hip': the character has no such joint");
  EXPECT_THAT(refusal({{"a_Hips", "Hips"}, {"a_Neck", "Hips"}}), HasSubstr("target of two"));
}

TEST(Retargeter, AMisfitNamesTheJoint) {
  Random random(8);
  const Skeleton source = mannequin();
  const Clip clip = built(built(Clip::build(source, flailing(source, random))).with({"flail"}));
  const Retargeter to_toeless = built(Retargeter::build(source, mannequin({.without = "LeftToe"})));
  EXPECT_EQ(to_toeless.bind(clip).error().message,
            "joint 'LeftToe': clip 'flail' moves it, but the character has no such joint");
  EXPECT_TRUE(to_toeless.bind(built(Clip::build(source, {})))) << "nothing moves the toe";
  EXPECT_THAT(Retargeter::build(source, built(Skeleton::build({{"door"}}))).error().message,
              HasSubstr("nor any other"));

  std::vector<Joint> joints(source.joints().begin(), source.joints().end());
  joints[*source.find("Head")].parent = static_cast<std::int32_t>(*source.find("LeftHand"));
  EXPECT_THAT(
      built(Retargeter::build(source, built(Skeleton::build(joints)))).bind(clip).error().message,
      HasSubstr("joint 'Head': clip 'flail' moves it, but it is below joint 'LeftHand'"));
}

}  // namespace
}  // namespace rigor::test
