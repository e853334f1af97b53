#include <fstream>
#include <nlohmann/json.hpp>

#include "io/fbx/fixture.hpp"
#include "support/shared.hpp"

namespace rigor::test {
namespace {

/// The furthest origin as a share of the pose's reach, or axis as a share of its node's longest.
double error_of_pose(const Asset& asset, const nlohmann::json& pose) {
  const std::vector<Affinef> world = pose["clip"].is_null()
                                         ? world_of(asset)
                                         : world_of(asset, pose["time"].get<float>(), pose["clip"]);
  double reach = 1;
  for (const Affinef& matrix : world) reach = worse(reach, length(matrix.origin));
  double error = 0;
  for (const auto& node : pose["world"].items()) {
    const std::array<double, 12> m = node.value();
    const Affined wanted{
        {m[0], m[1], m[2]}, {m[3], m[4], m[5]}, {m[6], m[7], m[8]}, {m[9], m[10], m[11]}};
    const Affined got = cast<double>(world[asset.skeleton.find(node.key()).value()]);
    error = worse(worse(error, gap(axes(got), axes(wanted))),
                  length(got.origin - wanted.origin) / reach);
  }
  return error;
}

TEST(FbxReference, RealFilesPoseAsUfbxSays) {
  SKIP_WITHOUT_SHARED();
  std::ifstream lines(shared_folder() / "reference" / "fbx.jsonl");
  Result<Asset> asset = Error{};
  std::size_t poses = 0;
  for (std::string line; std::getline(lines, line); ++poses) {
    const nlohmann::json pose = nlohmann::json::parse(line);
    const std::filesystem::path path = shared_folder() / "models" / pose["file"].get<std::string>();
    if (!asset || asset->path != path) asset = load(path);
    ASSERT_TRUE(asset) << asset.error().message;
    EXPECT_LT(error_of_pose(*asset, pose), 1e-4) << path << " at " << pose["time"];
  }
  EXPECT_GT(poses, 40);
}

}  // namespace
}  // namespace rigor::test
