#include "io/fbx/fixture.hpp"

namespace rigor::test {
namespace {

std::string replace_all(std::string text, const std::string& old_part,
                        const std::string& new_part) {
  for (auto at = text.find(old_part); at != std::string::npos;
       at = text.find(old_part, at + new_part.size())) {
    text.replace(at, old_part.size(), new_part);
  }
  return text;
}

void expect_the_sample(const std::string& bytes) {
  FbxWriter sample = sample_fbx();
  static const Asset wanted = read_fbx(sample);
  const Asset got = read_fbx(bytes);
  EXPECT_EQ(got.skeleton.find("mirrored prop"), 5);
  EXPECT_EQ(got.diagnostics, wanted.diagnostics);
  const std::vector<Vec3f> vertices = vertices_of(wanted, 0, 0.7F);
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    EXPECT_THAT(vertices_of(got, 0, 0.7F).at(i), IsNear(vertices[i], 1e-5));
  }
}

TEST(FbxContainer, EveryVersionReadsAlikeInBothForms) {
  FbxWriter file = sample_fbx();
  for (std::int64_t version = 7000; version <= 7700; version += 100) {
    for (const bool ascii : {false, true}) {
      SCOPED_TRACE(std::to_string(version) + (ascii ? " ASCII" : " binary"));
      expect_the_sample(file.bytes({.ascii = ascii, .version = version}));
    }
  }
}

TEST(FbxContainer, ArraysMayBePlainOrBigEndian) {
  expect_the_sample(sample_fbx().bytes({.deflate = false}));
  expect_the_sample(sample_fbx().bytes({.big_endian = true}));
}

TEST(FbxContainer, TextReadsAsEditorsSaveIt) {
  const std::string text = sample_fbx().bytes({.ascii = true});
  expect_the_sample("\xEF\xBB\xBF" + text);
  expect_the_sample(replace_all(text, "\n", "\r\n"));
  expect_the_sample(replace_all(text, "\n", "\r"));
  expect_the_sample(replace_all(text, "\n", " ; a comment with } and \"\n\n"));
  expect_the_sample(text.substr(text.find("FBXHeaderExtension")));
}

TEST(FbxContainer, ARecordWithoutChildrenMayGiveNoEnd) {
  std::string bytes = sample_fbx().bytes();
  bytes.replace(bytes.find("FBXVersion") - 25, 8, 8, '\0');
  expect_the_sample(bytes);
}

TEST(FbxContainer, LoadGoesByContentAndNotByName) {
  const ScratchFolder folder;
  EXPECT_EQ(load(folder.write("a.glb", sample_fbx().bytes({.version = 7400})))->format,
            "FBX 7400, binary");
  EXPECT_EQ(load(folder.write("b", sample_fbx().bytes({.ascii = true})))->format,
            "FBX 7500, ASCII");
}

TEST(FbxContainer, NamesKeepTheirColonsQuotesAndUnicode) {
  FbxWriter file;
  const std::string name = "rig::\"hüfte\" & 骨;{";
  file.model(name);
  file.model("");
  for (const bool ascii : {false, true}) {
    const Asset asset = read_fbx(file, {.ascii = ascii});
    EXPECT_EQ(asset.skeleton.joints()[0].name, name);
    EXPECT_EQ(asset.skeleton.joints()[1].name, "");
  }
}

TEST(FbxContainer, AFileWithNoObjectsIsEmpty) {
  FbxWriter file;
  EXPECT_EQ(as_gltf(read_fbx(file)).skeleton.size(), 0);
}

}  // namespace
}  // namespace rigor::test
