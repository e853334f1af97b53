#include "io/fbx/fixture.hpp"

namespace rigor::test {
namespace {

Document with_attribute(const std::string& kind, const FbxProperties& properties) {
  FbxWriter file;
  file.connect(file.object("NodeAttribute", "", kind, properties), file.model("rig"));
  return document_of(file);
}

Vec3d aim_of(const doc::Node& node, const Vec3d& direction = {0, 0, -1}) {
  return transform_vector(direction, node.rest.rotation);
}

TEST(FbxCamera, AChildTurnsItToLookAlongTheNodesX) {
  const Document document =
      with_attribute("Camera", {{"FieldOfView", 30}, {"NearPlane", 2}, {"FarPlane", 500}});
  EXPECT_EQ(document.nodes.at(0).rest, VQVd{});
  EXPECT_FALSE(document.nodes[0].camera);
  const doc::Node& child = document.nodes.at(1);
  EXPECT_EQ(std::tuple(child.name, child.parent, child.camera), std::tuple("rig.camera", 0, 0U));
  EXPECT_THAT(aim_of(child), IsNear(Vec3d{1, 0, 0}, 1e-12));
  EXPECT_THAT(aim_of(child, {0, 1, 0}), IsNear(Vec3d{0, 1, 0}, 1e-12));
  const doc::Camera& camera = document.cameras.at(0);
  EXPECT_DOUBLE_EQ(degrees(camera.vertical_fov), 30);
  EXPECT_EQ(std::tuple(camera.name, camera.near_plane, camera.far_plane),
            std::tuple("rig", 2., 500.));
}

TEST(FbxCamera, TheFieldOfViewFollowsFromWhatTheFileFixes) {
  const auto half_tangent = [](FbxProperties properties) {
    properties.insert(
        properties.end(),
        {{"AspectWidth", 200}, {"AspectHeight", 100}, {"FilmWidth", 1}, {"FilmHeight", 1}});
    return std::tan(with_attribute("Camera", properties).cameras.at(0).vertical_fov / 2);
  };
  EXPECT_NEAR(half_tangent({{"ApertureMode", 0}, {"FieldOfViewY", 90}}), 1, 1e-12);
  EXPECT_NEAR(half_tangent({{"ApertureMode", 1}, {"FieldOfView", 90}}), 0.5, 1e-12);
  EXPECT_NEAR(half_tangent({{"ApertureMode", 3}, {"FocalLength", 25.4}}), 0.5, 1e-12);
  EXPECT_NEAR(half_tangent({{"ApertureMode", 3}, {"FocalLength", 25.4}, {"GateFit", 3}}), 0.25,
              1e-12);
}

TEST(FbxCamera, AnOrthographicOneKeepsItsSize) {
  const doc::Camera camera =
      with_attribute("Camera", {{"CameraProjectionType", 1}, {"OrthoZoom", 2}}).cameras.at(0);
  EXPECT_EQ(camera.projection, doc::Projection::orthographic);
  EXPECT_EQ(camera.half_height, 30);
}

TEST(FbxLight, ASpotShinesDownWithHalfTheFilesAngles) {
  const Document document = with_attribute("Light", {{"LightType", 2},
                                                     {"DecayType", 2},
                                                     {"Color", {2, 1, 0}},
                                                     {"Intensity", 300},
                                                     {"InnerAngle", 20},
                                                     {"OuterAngle", 60}});
  EXPECT_THAT(aim_of(document.nodes.at(1)), IsNear(Vec3d{0, -1, 0}, 1e-12));
  const doc::Light& light = document.lights.at(0);
  EXPECT_EQ(light.type, doc::LightType::spot);
  EXPECT_EQ(std::pair(light.color, light.intensity), std::pair(Vec3f{1, 0.5, 0}, 6.0));
  EXPECT_DOUBLE_EQ(degrees(light.inner_cone_angle), 10);
  EXPECT_DOUBLE_EQ(degrees(light.outer_cone_angle), 30);
  EXPECT_THAT(document.warnings, IsEmpty());
  EXPECT_THAT(with_attribute("Light", {{"LightType", 3}, {"DecayType", 2}}).warnings,
              ElementsAre(IsWarning(Severity::warning, "becomes a point light")));
}

TEST(FbxVisibility, ItsAnimationIsStepsAndAConstantOneIsDropped) {
  OneNodeFbx blinking;
  blinking.animate("Visibility", "Visibility",
                   {{0, 1, key::hold}, {0.25, 0, key::hold}, {0.5, 0, key::hold}, {1, 1}});
  const doc::Channel channel = document_of(blinking.file).clips.at(0).channels.at(0);
  EXPECT_EQ(channel, (doc::Channel{.kind = doc::ChannelKind::visibility,
                                   .node = 0,
                                   .interpolation = Interpolation::step,
                                   .times = {0, 0.25, 1},
                                   .values = {1, 0, 1}}));

  OneNodeFbx steady;
  steady.animate("Visibility", "Visibility", {{0, 1}, {1, 1}});
  EXPECT_THAT(document_of(steady.file).clips[0].channels, IsEmpty());
}

TEST(FbxVisibility, ANodeThatDoesNotInheritItIsShownUnderAHiddenParent) {
  SquareFbx hidden({{"Visibility", 0}});
  hidden.file.model("follows", {}, hidden.node);
  EXPECT_FALSE(document_of(hidden.file).nodes[0].visible);

  hidden.file.model("exempt", {{"Visibility Inheritance", 0}}, hidden.node);
  const std::vector<doc::Node> nodes = document_of(hidden.file).nodes;
  EXPECT_EQ(std::tuple(nodes[0].visible, nodes[1].visible, nodes[2].visible),
            std::tuple(true, false, true));
  EXPECT_FALSE(nodes[0].mesh);
}

TEST(FbxUserProperty, EveryTypeIsKeptAndAnimatedOnesBecomeChannels) {
  OneNodeFbx one({user_property("armed", "Bool", {1}),
                  user_property("grip", "Number", {0.5, 0., 1.}),
                  user_property("note", "KString", {"say \"hi\""}),
                  user_property("tint", "Color", {1., 0., 0.}),
                  user_property("currentUVSet", "KString", {"map1"})});
  one.animate("grip", "grip", {{0, 0, key::user}, {1, 8}});
  one.animate("tint", "Y", {{0, 0}, {1, 1}});
  for (const bool ascii : {false, true}) {
    const Document document = document_of(one.file, {.ascii = ascii});
    EXPECT_THAT(document.nodes[0].properties,
                ElementsAre(doc::Property{"armed", true}, doc::Property{"grip", 0.5},
                            doc::Property{"note", std::string("say \"hi\"")},
                            doc::Property{"tint", std::vector<double>{1, 0, 0}}));
    const std::vector<doc::Channel>& channels = document.clips[0].channels;
    EXPECT_EQ(channels.at(0).name, "grip");
    EXPECT_NEAR(value_at(channels[0], 0.25), 1.25, 1e-3);
    EXPECT_EQ(channels.at(1).width, 3);
    EXPECT_THAT(channels[1].values, ElementsAre(0, 0, 0, 0, 1, 0));
    EXPECT_THAT(document.warnings, IsEmpty());
  }
}

TEST(FbxUserProperty, OneMayNameTheNodesRule) {
  OneNodeFbx one({user_property("rigor_rule", "KString", {"aligned"})});
  EXPECT_EQ(document_of(one.file).nodes[0].rule, ScaleRule::aligned);
  EXPECT_THAT(document_of(one.file).nodes[0].properties, IsEmpty());
}

TEST(FbxClip, ALateTakeHasTheKeysThatItWouldHaveFromZero) {
  const auto clip_from = [](double start) {
    OneNodeFbx one({}, start, start + 0.5);
    FbxKeys keys;
    for (int frame = 0; frame <= 60; ++frame)
      keys.push_back({start + frame / 120.0, frame % 2 * 3.0});
    one.animate("Lcl Translation", "X", keys);
    return one.file;
  };
  FbxWriter early = clip_from(0);
  FbxWriter late = clip_from(14 * 3600);
  const doc::Clip clip = document_of(late).clips.at(0);
  EXPECT_EQ(clip.time_offset, 14 * 3600);
  EXPECT_EQ(clip.tracks, document_of(early).clips[0].tracks);
  EXPECT_THAT(messages(read_fbx(late).diagnostics), ElementsAre(HasSubstr("rounding")));
}

TEST(FbxWarning, LostMotionStandsOutAndBookkeepingDoesNot) {
  OneNodeFbx one;
  one.file.object("BindingTable", "root 1");
  one.file.object("Constraint", "aim", "Aim");
  one.file.object("Constraint", "off", "Aim", {{"Active", 0}});
  one.animate("IK Reach", "IK Reach", {{0, 1}, {1, 2}});
  one.animate("Size", "Size", {{0, 1}, {1, 1}});
  const std::vector<Warning> warnings = document_of(one.file).warnings;
  EXPECT_THAT(warnings, ElementsAre(IsWarning(Severity::loss, "constraints and IK"),
                                    IsWarning(Severity::note, "animation of IK Reach"),
                                    IsWarning(Severity::note, "BindingTable")));
  EXPECT_EQ(warnings.at(0).kind, WarningKind::constraint);
  EXPECT_EQ(warnings[0].place, "Constraint \"aim\"");
  EXPECT_EQ(read_fbx(one.file).diagnostics.size(), 2) << "loading names only what affects motion";
}

TEST(FbxWarning, OnlyWhatSomeoneWouldSeeIsALoss) {
  const auto warning_of = [](const auto& add) {
    SquareFbx rig;
    const FbxWriter::Id joint = rig.file.model("joint");
    rig.file.cluster(rig.file.skin(rig.mesh), joint, {0, 1, 2, 3}, {1, 1, 1, 1});
    add(rig.file, joint, rig.file.object("Model", "control", "Null"));
    const std::vector<Warning> warnings = document_of(rig.file).warnings;
    EXPECT_EQ(warnings.size(), 1);
    return std::pair(warnings.at(0).kind, warnings.at(0).severity);
  };
  using Id = FbxWriter::Id;
  const auto constrain = [](FbxWriter& file, Id node) {
    file.connect(node, file.object("Constraint", "aim", "Aim"), "Constrained Object");
  };
  const auto attach = [](const char* type, const char* kind) {
    return [=](FbxWriter& file, Id, Id control) {
      file.connect(file.object(type, "", kind), control);
    };
  };
  EXPECT_EQ(warning_of([&](FbxWriter& file, Id joint, Id) { constrain(file, joint); }),
            std::pair(WarningKind::constraint, Severity::loss));
  EXPECT_EQ(warning_of([&](FbxWriter& file, Id, Id control) { constrain(file, control); }),
            std::pair(WarningKind::constraint, Severity::note));
  EXPECT_EQ(warning_of(attach("Geometry", "NurbsCurve")),
            std::pair(WarningKind::geometry, Severity::note));
  EXPECT_EQ(warning_of(attach("Geometry", "NurbsSurface")),
            std::pair(WarningKind::mesh, Severity::loss));
  EXPECT_EQ(warning_of(attach("Deformer", "VertexCacheDeformer")),
            std::pair(WarningKind::deformer, Severity::loss));
}

TEST(FbxWarning, AnAimedCameraIsALossUnlessItIsOneOfAMotionCaptureStudios) {
  OneNodeFbx take;
  for (const Severity severity : {Severity::loss, Severity::loss, Severity::note}) {
    const FbxWriter::Id camera = take.file.object("Model", "eye", "Camera");
    take.file.connect(take.file.object("NodeAttribute", "", "Camera"), camera);
    take.file.connect(take.node, camera, "LookAtProperty");
    EXPECT_THAT(document_of(take.file).warnings, ElementsAre(IsWarning(severity, "camera")));
  }
}

TEST(FbxNames, KeepNoFolderOfTheArtists) {
  OneNodeFbx one({user_property("source", "KString", {"from C:\\Users\\Ann Lee\\hero.ma"}),
                  user_property("asset", "KString", {"/Game/Heroes/Hero"})});
  one.file.stack("rig|/home/ann/takes/walk.bvh|Base Layer", 0, 1);
  const Document document = document_of(one.file);
  EXPECT_EQ(document.clips.at(1).name, "rig|walk.bvh|Base Layer");
  EXPECT_THAT(document.nodes[0].properties,
              ElementsAre(doc::Property{"asset", std::string("/Game/Heroes/Hero")},
                          doc::Property{"source", std::string("from hero.ma")}));
}

TEST(FbxClip, HasTheFilesFrameRateUnlessItsKeysAreEvenlyCloser) {
  const auto rate_of = [](double keys_a_second) {
    OneNodeFbx one;
    one.file.settings({{"TimeMode", 11}});
    FbxKeys keys;
    for (int key = 0; key <= keys_a_second; ++key)
      keys.push_back({key / keys_a_second, key % 2 * 3.0});
    one.animate("Lcl Translation", "X", keys);
    return frame_rate(document_of(one.file).clips.at(0));
  };
  EXPECT_EQ(rate_of(2), 24);
  EXPECT_EQ(rate_of(120), 120);
}

}  // namespace
}  // namespace rigor::test
