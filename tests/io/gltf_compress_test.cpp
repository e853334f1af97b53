/// What `GlbOptions::compress` writes, as the reader gets it back.
#include <algorithm>
#include <set>

#include "rigor/tracks.hpp"
#include "support/gltf_file.hpp"
#include "support/near.hpp"
#include "support/random.hpp"
#include "support/small_document.hpp"

namespace rigor::test {
namespace {

constexpr double coarse_step = 1.0 / 1024;

const doc::Precision coarse{.meshes = {{coarse_step, 8}},
                            .nodes = {{0.002, coarse_step, 0.002}},
                            .morph_weight = coarse_step,
                            .uv = coarse_step,
                            .direction = 0.02};

std::string compressed(const Document& document, const doc::Precision& precision = coarse) {
  return must(to_glb(document, {.compress = precision})).bytes;
}

Document through_compression(const Document& document, const doc::Precision& precision = coarse) {
  return must(read_document_from_memory(compressed(document, precision)));
}

/// A bumpy sheet of 8 by 8 squares, whose triangles share no vertices. A corner's UV tells it
/// apart.
Document loose_sheet() {
  doc::Primitive sheet{
      .uv_sets = {{}}, .color_sets = {{}}, .weights_per_vertex = 8, .morph_targets = {{}}};
  for (int square = 0; square < 64; ++square) {
    for (const int corner : {0, 1, 9, 1, 10, 9}) {
      const int point = square / 8 * 9 + square % 8 + corner;
      const int row = point / 9;
      Random random(static_cast<std::uint64_t>(point));
      const auto any = [&] { return static_cast<float>(random.between(0, 1)); };
      const std::array uv{static_cast<float>(point % 9) / 9, static_cast<float>(row) / 9};
      sheet.morph_targets[0].vertices.push_back(static_cast<std::uint32_t>(sheet.positions.size()));
      sheet.morph_targets[0].positions.push_back({any(), 1, any()});
      sheet.positions.push_back({uv[0], uv[1], any() - 0.5F});
      sheet.normals.push_back(normalize(Vec3f{any() - 0.5F, any() - 0.5F, any() - 0.5F}));
      sheet.tangents.push_back({0, 1, 0, point % 2 == 0 ? 1.0F : -1.0F});
      sheet.uv_sets[0].push_back(uv);
      sheet.color_sets[0].push_back({any() / 100, any(), 1, 1});
      const float lost = any() / 5;
      sheet.joints.insert(sheet.joints.end(), {0, 1, 2, 3, 4, 0, 0, 0});
      sheet.weights.insert(sheet.weights.end(), {0.4F - lost, 0.3F, 0.2F, lost, 0.1F, 0, 0, 0});
    }
  }
  return {
      .nodes =
          {{}, {.parent = 0}, {.parent = 0}, {.parent = 0}, {.parent = 0}, {.mesh = 0, .skin = 0}},
      .skins = {{.joints = {0, 1, 2, 3, 4}}},
      .meshes = {{.primitives = {sheet}, .morphs = {{"wave"}}}}};
}

int point_of(const doc::Primitive& sheet, std::size_t vertex) {
  const auto [u, v] = sheet.uv_sets[0][vertex];
  return static_cast<int>(std::lround(9 * u) + 9 * std::lround(9 * v));
}

/// In their order, each from its lowest point on.
std::vector<std::array<int, 3>> triangles_of(const doc::Primitive& sheet) {
  const bool is_indexed = !sheet.indices.empty();
  std::vector<std::array<int, 3>> all((is_indexed ? sheet.indices.size() : sheet.positions.size()) /
                                      3);
  for (std::size_t i = 0; i < 3 * all.size(); ++i)
    all[i / 3][i % 3] = point_of(sheet, is_indexed ? sheet.indices[i] : i);
  for (auto& corners : all)
    std::rotate(corners.begin(), std::ranges::min_element(corners), corners.end());
  return all;
}

TEST(GltfCompress, WeldsVerticesAndKeepsEachWithinItsPrecision) {
  const doc::Primitive source = loose_sheet().meshes[0].primitives[0];
  const doc::Primitive read = through_compression(loose_sheet()).meshes[0].primitives[0];
  ASSERT_EQ(read.positions.size(), 81);
  EXPECT_THAT(triangles_of(read), testing::UnorderedElementsAreArray(triangles_of(source)));
  for (std::size_t to = 0; to < 81; ++to) {
    std::size_t from = 0;
    while (point_of(source, from) != point_of(read, to)) ++from;
    EXPECT_LE(length(read.positions[to] - source.positions[from]), 0.87 * coarse_step);
    EXPECT_LE(length(read.morph_targets[0].positions[to] - source.morph_targets[0].positions[from]),
              0.44 * coarse_step);
    EXPECT_LE(length(normalize(read.normals[to]) - source.normals[from]), 0.02);
    EXPECT_EQ(read.tangents[to][3], source.tangents[from][3]);
    EXPECT_NEAR(read.uv_sets[0][to][0], source.uv_sets[0][from][0], coarse_step / 2);
    EXPECT_NEAR(read.color_sets[0][to][0], source.color_sets[0][from][0], 1e-5) << "It is dark.";
    double sum = 0;
    for (std::size_t k = 0; k < 8; ++k) {
      EXPECT_NEAR(read.weights[8 * to + k], source.weights[8 * from + k], 1.0 / 255);
      sum += read.weights[8 * to + k];
    }
    EXPECT_NEAR(sum, 1, 1e-6);
  }
}

TEST(GltfCompress, TransparentTrianglesKeepTheirOrder) {
  Document source = loose_sheet();
  source.materials = {{.alpha_mode = doc::AlphaMode::blend}};
  source.meshes[0].primitives[0].material = 0;
  EXPECT_EQ(triangles_of(through_compression(source).meshes[0].primitives[0]),
            triangles_of(source.meshes[0].primitives[0]));
}

TEST(GltfCompress, ATextureThatRepeatsGetsFinerUvs) {
  Document source = small_document();
  source.materials[0].normal_texture.transform.scale = {1, 64};
  for (auto& uv : source.meshes[0].primitives[0].uv_sets[1]) uv = {0.3F, 0.3F};
  EXPECT_NEAR(through_compression(source).meshes[0].primitives[0].uv_sets[1][0][1], 0.3,
              coarse_step / 128);
}

TEST(GltfCompress, LinesAndCustomAttributesKeepTheirOrderAndTheirValues) {
  GltfFile file(R"("nodes": [{}])");
  Json& attributes = file.add_mesh(0, {0, 0, 0, 0, 0, 0, 2, 0, 0});
  attributes["_ID"] = 1;
  file.add_accessor(std::vector<std::uint8_t>{7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18}, 4);
  file.json["meshes"][0]["primitives"][0]["mode"] = 3;
  file.json["meshes"][0]["primitives"][0]["indices"] =
      file.add_accessor(std::vector<std::uint16_t>{2, 0, 1}, 1);
  const Document read = through_compression(must(read_document_from_memory(file.glb())));
  EXPECT_THAT(read.meshes[0].primitives[0].indices, testing::ElementsAre(2, 0, 1));
  const GltfFile plain =
      GltfFile::from_glb(must(to_glb(read, {{"EXT_meshopt_compression"}})).bytes);
  EXPECT_THAT(plain.buffer, testing::HasSubstr("\7\10\11\12\13\14\15\16\17\20\21\22"));
}

TEST(GltfCompress, KeysHoldTheirPrecisionAndShareTimesWhereThatIsSmaller) {
  Random random;
  Document source{.nodes = {{}}, .clips = {{.end = 1}}};
  std::vector<Track>& tracks = source.clips[0].tracks;
  tracks = {{0, Part::rotation}, {0, Part::translation}, {0, Part::scale, Interpolation::step}};
  for (int frame = 0; frame <= 12; ++frame) {
    const float time = static_cast<float>(frame) / 12;
    if (frame != 3) {
      tracks[0].times.push_back(time);
      append_value(tracks[0].values, from_axis_angle(Vec3d{0.6, 0.8, 0}, frame / 3.0));
    }
    if (frame != 5) {
      tracks[1].times.push_back(time);
      append_value(tracks[1].values, Vec3d{random.between(-1, 1), 1, 0});
    }
  }
  tracks[2].times = {0, 0.5F, 1};
  tracks[2].values = {1, 1, 1, 1e-4F, 1e-4F, 1e-4F, 0, 0, 0};
  const std::vector<Track> read = through_compression(source).clips[0].tracks;
  EXPECT_EQ(read[0].times.size(), 13);
  EXPECT_EQ(read[0].times, read[1].times);
  EXPECT_EQ(read[2].times, tracks[2].times);
  for (int i = 0; i <= 50; ++i) {
    std::array<VQVd, 2> poses{};
    for (std::size_t k = 0; k < 3; ++k) {
      evaluate(tracks[k], i / 50.0, poses[0]);
      evaluate(read[k], i / 50.0, poses[1]);
    }
    EXPECT_GT(std::abs(dot(poses[0].rotation, poses[1].rotation)), std::cos(0.002 / 2));
    EXPECT_LE(length(poses[0].translation - poses[1].translation), 0.87 * coarse_step);
    EXPECT_NEAR(poses[0].scale.x, poses[1].scale.x, 0.002 * poses[0].scale.x);
  }
}

TEST(GltfCompress, WithNoStepsItKeepsKeysAndAllThatItDoesNotCompress) {
  const Document plain = must(read_document_from_memory(must(to_glb(small_document())).bytes));
  const Document read = through_compression(small_document(), {});
  EXPECT_EQ(read.clips[0].tracks, plain.clips[0].tracks);
  EXPECT_EQ(read.clips[0].channels, plain.clips[0].channels);
  EXPECT_EQ(read.skins[0].inverse_binds, plain.skins[0].inverse_binds);
  EXPECT_EQ(read.images[0].bytes, plain.images[0].bytes);
  EXPECT_THAT(read.meshes[0].primitives[0].positions,
              testing::UnorderedElementsAreArray(plain.meshes[0].primitives[0].positions));
}

TEST(GltfCompress, AMeshFarFromItsOriginKeepsItsDigits) {
  Document source = small_document();
  for (Vec3f& position : source.meshes[0].primitives[0].positions) position.x += 1e5F;
  EXPECT_THAT(through_compression(source).meshes[0].primitives[0].positions,
              testing::UnorderedElementsAreArray(source.meshes[0].primitives[0].positions));
}

TEST(GltfCompress, RequiresItsExtensionsAndWritesTheVersionsThatTheySpecify) {
  // The second time, its source is compressed already.
  for (const Document& source : {small_document(), through_compression(small_document())}) {
    const GltfFile file = GltfFile::from_glb(compressed(source));
    EXPECT_THAT(file.json["extensionsRequired"].get<std::vector<std::string>>(),
                testing::UnorderedElementsAre("EXT_meshopt_compression", "KHR_mesh_quantization"));
    EXPECT_EQ(file.json["buffers"].size(), 2);
    std::set<std::string> starts;
    for (const Json& view : file.json["bufferViews"]) {
      if (!view.contains("extensions")) continue;
      const Json& packed = view["extensions"]["EXT_meshopt_compression"];
      starts.insert(packed["mode"].get<std::string>() +
                    file.buffer[packed["byteOffset"].get<std::size_t>()]);
    }
    EXPECT_THAT(starts, testing::ElementsAre("ATTRIBUTES\xA0", "TRIANGLES\xE1"));
  }
  EXPECT_FALSE(to_glb(small_document(),
                      {.lacked_extensions = {"EXT_meshopt_compression"}, .compress = coarse}));
}

}  // namespace
}  // namespace rigor::test
