/// From a file to a palette that is ready for a GPU. Usage: palette FILE
#include <cstdio>
#include <rigor/io.hpp>

int main(int argc, char** argv) {
  const rigor::Result<rigor::Asset> asset = rigor::load(argc > 1 ? argv[1] : "arm.glb");
  if (!asset || asset->skins.empty() || asset->clips.empty()) {
    std::fprintf(stderr, "%s\n", asset ? "needs a skin and a clip" : asset.error().message.c_str());
    return 1;
  }
  const rigor::Skin& skin = asset->skins[0];

  // Allocate once.
  rigor::Workspace workspace(asset->skeleton);
  std::vector<rigor::Float3x4> palette(skin.size());

  // Every frame. Upload `palette.data()` as three vec4 for each joint.
  const std::array characters{rigor::Character{.clip = asset->clips.data(), .time = 1.0F}};
  rigor::animate(asset->skeleton, skin, characters, palette, workspace);

  for (std::size_t entry = 0; entry < palette.size(); ++entry) {
    std::printf("%s\n", asset->skeleton.joints()[skin.joints()[entry]].name.c_str());
    for (const auto& row : palette[entry].rows) {
      std::printf("  %7.3f %7.3f %7.3f %7.3f\n", row[0], row[1], row[2], row[3]);
    }
  }
}
