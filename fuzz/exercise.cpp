/// What every fuzzer does with an input: load it, play it, save it, check it and bake it.
#include <cstdio>
#include <cstdlib>

#include "rigor/analysis.hpp"
#include "rigor/io.hpp"

namespace rigor::fuzz {
namespace {

void require(bool promise, const std::string& otherwise) {
  if (promise) return;
  std::fprintf(stderr, "broken promise: %s\n", otherwise.c_str());
  std::abort();
}

void use_mesh(const Asset& asset, const Mesh& mesh) {
  require(mesh.node < asset.skeleton.size(), "a mesh's node is out of range");
  for (const Vec3f& position : *mesh.positions) require(is_finite(position), "a bad position");
  for (std::size_t i = 0; i < mesh.morph_weights.size(); ++i) {
    for (const std::uint32_t vertex : mesh.morph_targets->at(i).vertices) {
      require(vertex < mesh.positions->size(), "a morph target's vertex is out of range");
    }
  }
  if (!mesh.skin) return;
  const std::size_t joints = asset.skins.at(*mesh.skin).size();
  for (const std::vector<Influences>& set : *mesh.influences) {
    require(set.size() == mesh.positions->size(), "a vertex has no weights");
    for (const Influences& four : set) {
      for (const std::uint16_t entry : four.entries) require(entry < joints, "a bad joint");
      for (const float weight : four.weights) require(weight >= 0 && weight <= 1, "a bad weight");
    }
  }
}

/// Uses an asset as its callers do, trusting what `Asset` promises.
void use(const Asset& asset) {
  require(
      asset.clips.size() == asset.clip_info.size() && asset.skins.size() == asset.skin_names.size(),
      "the asset's lists differ in length");
  Workspace workspace(asset.skeleton);
  Pose pose = asset.skeleton.rest_pose();
  for (const Clip& clip : asset.clips) sample(clip, clip.start() / 2 + clip.end() / 2, pose);
  std::vector<Affinef> world(asset.skeleton.size());
  local_to_world(asset.skeleton, pose, world, workspace);
  for (const Mesh& mesh : asset.meshes) use_mesh(asset, mesh);
}

/// Writing may refuse, but what was written must load, with the same nodes and clips.
void save_and_load(const Document& document) {
  const Result<Document> conformed = conform_to_gltf(document);
  if (!conformed) return;
  const Result<Glb> glb = to_glb(*conformed);
  if (!glb) return;
  const Result<Asset> again = load_from_memory(glb->bytes);
  require(again.has_value(), again.error().message);
  require(again->skeleton.size() == conformed->nodes.size() &&
              again->clips.size() == conformed->clips.size(),
          "the saved file has other nodes or clips");
}

/// Reorders the nodes and changes keys and vertices, so that the writer has more to do than copy.
Document edited(Document document) {
  std::vector<std::uint32_t> reversed;
  for (auto node = static_cast<std::uint32_t>(document.nodes.size()); node-- > 0;)
    reversed.push_back(node);
  require(!keep_nodes(document, reversed), "the nodes cannot be reordered");
  for (doc::Clip& clip : document.clips) clip.time_offset += 1;
  for (doc::Mesh& mesh : document.meshes) {
    for (doc::Primitive& primitive : mesh.primitives) reverse_winding(primitive);
  }
  document.space.metres_per_unit /= 2;
  remove_unused(document);
  return document;
}

/// Measuring takes time in step with a clip's length, which one changed byte can make hours.
bool is_brief(const Asset& asset) {
  double seconds = 0;
  for (const doc::Clip& clip : asset.clip_info) seconds += double{clip.end} - clip.start;
  for (const Clip& clip : asset.clips) seconds += double{clip.end()} - clip.start();
  std::size_t vertices = 0;
  for (const Mesh& mesh : asset.meshes) vertices += mesh.positions->size();
  return seconds < 20 && vertices < 1000;
}

}  // namespace
}  // namespace rigor::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace rigor;
  const Result<Asset> asset = load_from_memory({reinterpret_cast<const char*>(data), size});
  if (!asset) return 0;
  fuzz::use(*asset);
  if (const Result<Document> document = to_document(*asset)) {
    fuzz::save_and_load(*document);
    fuzz::save_and_load(fuzz::edited(*document));
  }

  // These cost far more than reading, so they get a quarter of the inputs.
  if (size % 4 != 0 || !fuzz::is_brief(*asset)) return 0;
  (void)check(*asset, {.tolerance = 0.01});
  if (const Result<Baked> baked = bake(*asset, {.tolerance = 0.01})) {
    const Result<Asset> again = load_from_memory(baked->glb);
    fuzz::require(again.has_value(), again.error().message);
  }
  return 0;
}
