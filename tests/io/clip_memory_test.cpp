#include <set>

#include "rigor/io.hpp"
#include "support/shared.hpp"

namespace rigor::test {
namespace {

/// Times that several tracks share count once, as they do in a file.
std::size_t key_bytes(const doc::Clip& info) {
  std::set<std::vector<float>> timelines;
  std::size_t floats = 0;
  for (const Track& track : info.tracks) {
    floats += track.values.size() + (timelines.insert(track.times).second ? track.times.size() : 0);
  }
  return floats * sizeof(float);
}

TEST(ClipMemory, RealClipsTakeAtMostTwiceTheirKeysPlus256BytesAJoint) {
  SKIP_WITHOUT_SHARED();
  double worst = 0;
  std::string worst_case;
  for (const auto& file :
       std::filesystem::recursive_directory_iterator(shared_folder() / "models/gltf")) {
    if (file.path().extension() != ".glb" && file.path().extension() != ".gltf") continue;
    const Result<Asset> asset = load(file);
    ASSERT_TRUE(asset) << asset.error().message;
    for (std::size_t i = 0; i < asset->clips.size(); ++i) {
      const std::size_t bytes = asset->clips[i].size_in_bytes();
      const std::size_t bound = 2 * key_bytes(asset->clip_info[i]) + 256 * asset->skeleton.size();
      const double share = static_cast<double>(bytes) / static_cast<double>(bound);
      if (share <= worst) continue;
      worst = share;
      worst_case = file.path().filename().string() + ": " + std::to_string(bytes) + " bytes of " +
                   std::to_string(bound);
    }
  }
  std::printf("The worst is %s\n", worst_case.c_str());
  EXPECT_GT(worst, 0);
  EXPECT_LE(worst, 1) << worst_case;
}

}  // namespace
}  // namespace rigor::test
