#include "io/fbx/fixture.hpp"

namespace rigor::test {
namespace {

const std::vector<FbxField> quarter_turn{0, 0., 'L', 2 * fbx_second, 90., 'L'};

/// The parameter says whether the file is ASCII.
struct FbxVersion6 : testing::TestWithParam<bool> {
  static std::string bytes_of(const FbxRecord& root) {
    return encode(root, {.ascii = GetParam(), .version = 6100});
  }
  static Asset read(const FbxRecord& root) { return read_fbx(bytes_of(root)); }

  static double knee_degrees(const std::vector<FbxField>& keys, float time) {
    const Quatf q = local_at(read(sample_fbx6(keys)), time, 1).rotation;
    return degrees(2 * std::atan2(double{q.z}, double{q.w}));
  }
};

INSTANTIATE_TEST_SUITE_P(BothForms, FbxVersion6, testing::Bool());

TEST_P(FbxVersion6, NodesSkinsAndTakesAreRead) {
  const Asset asset = read(sample_fbx6(quarter_turn));
  EXPECT_THAT(asset.format, testing::StartsWith("FBX 6100"));
  EXPECT_FALSE(asset.skins_list_every_bone);
  ASSERT_EQ(asset.skeleton.size(), 3) << "the viewport's camera is not a node";
  EXPECT_EQ(asset.skeleton.joints()[1].name, "knee");
  EXPECT_EQ(asset.skeleton.joints()[1].parent, 0);
  EXPECT_EQ(asset.skeleton.joints()[1].rule, ScaleRule::compensate);
  EXPECT_EQ(asset.space.metres_per_unit, 1);
  EXPECT_EQ(asset.clip_info[0].name, "walk");
  EXPECT_EQ(asset.clip_info[0].end, 2);
  EXPECT_THAT(vertices_of(asset, 0, 2.F)[2], IsNear(Vec3d{0, 0, 0}, 1e-6));
  EXPECT_THAT(messages(asset.diagnostics), ElementsAre(HasSubstr("have no weight")));
}

TEST_P(FbxVersion6, ShapesTexturesAndUserPropertiesAreRead) {
  const Document document = document_of(read(sample_fbx6(quarter_turn)));
  EXPECT_THAT(document.meshes.at(0).morphs, ElementsAre(doc::Morph{"bulge", 0.5F}));
  EXPECT_THAT(document.meshes[0].primitives.at(0).morph_targets.at(0).positions,
              ElementsAre(Vec3f{0, 0, 2}));
  EXPECT_NEAR(value_at(document.clips.at(0).channels.at(0), 0.5), 0.25, 1e-6);
  EXPECT_EQ(image_of(document, document.materials.at(0).base_color_texture), one_pixel_png());
  EXPECT_THAT(document.nodes[2].properties, ElementsAre(doc::Property{"mass", 7.5}));
  EXPECT_THAT(document.warnings, ElementsAre(IsWarning(Severity::warning, "have no weight")));
}

TEST_P(FbxVersion6, EveryKindOfKeyIsEvaluated) {
  const auto middle = [](std::vector<FbxField> kind, float time = 1) {
    kind.insert(kind.begin(), {0, 0.});
    kind.insert(kind.end(), {2 * fbx_second, 80., 'L'});
    return knee_degrees(kind, time);
  };
  EXPECT_NEAR(middle({'L'}), 40, 1e-2);
  EXPECT_NEAR(middle({'C', 's'}), 0, 1e-2);
  EXPECT_NEAR(middle({'C', 'n'}), 80, 1e-2);
  // A Hermite curve's middle is above its chord's by the difference of its slopes times 2 s / 8.
  EXPECT_NEAR(middle({'U', 's', 60., 20., 'n'}), 50, 1e-2);
  EXPECT_NEAR(middle({'U', 'b', 0., 40., 'n'}), 30, 1e-2);
  EXPECT_NEAR(middle({'U', 'a', 'n'}, 0.5), 12.5, 1e-2);
  EXPECT_NEAR(middle({'U', 'p', 0., 0., 'n', 'n'}, 0.5), 12.5, 1e-2);
  EXPECT_NEAR(middle({'U', 't', 0., 0., 0.}), 50, 1e-2);
  // With flat handles of 0.8 and 0.2, the curve is half way up at (3 * 0.8 + 3 * 0.8 + 1) / 8.
  EXPECT_NEAR(middle({'U', 's', 0., 0., 'a', 0.8, 0.2}, 2 * 0.725F), 40, 1e-2);
}

TEST_P(FbxVersion6, InstancesShareTheSkinOfTheFirst) {
  FbxRecord root = sample_fbx6(quarter_turn);
  std::vector<FbxRecord>& objects = root["Objects"].children;
  objects[2].add("NodeAttributeName", {FbxName{"Geometry", "limb"}});
  FbxRecord copy = objects[2];
  copy.fields[0] = FbxName{"Model", "copy"};
  objects.push_back(copy);
  const Asset asset = read(root);
  EXPECT_TRUE(asset.meshes.at(1).skin);
  EXPECT_EQ(asset.meshes[1].positions, asset.meshes[0].positions);
}

TEST_P(FbxVersion6, DamagedKeysAreRefused) {
  const auto refusal = [](const std::vector<FbxField>& keys) {
    return refusal_of(bytes_of(sample_fbx6(keys)));
  };
  EXPECT_THAT(refusal({0, 0., 'X'}), HasSubstr("Key: a key is of an unknown kind"));
  EXPECT_THAT(refusal({0, 0., 'U', 'z'}), HasSubstr("unknown kind of tangent"));
  EXPECT_THAT(refusal({0, 0., 'U', 'a', 'z'}), HasSubstr("unknown kind of weight"));
  EXPECT_THAT(refusal({0, 0., 'U', 's', 1.}), HasSubstr("a number is missing"));
  EXPECT_THAT(refusal({5, 0., 'L', 4, 0., 'L'}), HasSubstr("out of order"));
}

TEST_P(FbxVersion6, AFileThatIsCutIsRefused) {
  const std::string bytes = bytes_of(sample_fbx6(quarter_turn));
  for (std::size_t size = 1; size + 1 < bytes.size(); size += 7)
    EXPECT_NE(refusal_of(bytes.substr(0, size)), "") << size;
}

}  // namespace
}  // namespace rigor::test
