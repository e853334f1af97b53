/// glTF files that tests write. Nothing here uses the library's own writer.
#pragma once

#include <gmock/gmock.h>

#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>

#include "rigor/io.hpp"
#include "support/scratch_folder.hpp"

namespace rigor::test {

using Json = nlohmann::json;

inline Result<Asset> load_bytes(std::string_view bytes, const LoadOptions& options = {}) {
  return load(ScratchFolder().write("model.glb", bytes), options);
}

/// The value, or a failure of the test that gives the error.
template <class T>
T must(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  return *std::move(result);
}

template <class T>
std::string bytes_of(const std::vector<T>& numbers) {
  return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(T)};
}

struct GltfFile {
  /// `members` is the file's JSON without `asset` and the outer braces.
  explicit GltfFile(const std::string& members) : json(Json::parse('{' + members + '}')) {
    json["asset"]["version"] = "2.0";
  }

  /// The JSON and the binary chunk of a GLB.
  static GltfFile from_glb(const std::string& glb) {
    std::uint32_t length = 0;
    std::memcpy(&length, &glb[12], 4);
    GltfFile file("");
    file.json = Json::parse(glb.substr(20, length));
    if (glb.size() > 28 + length) file.buffer = glb.substr(28 + length);
    return file;
  }

  std::size_t add_view(const std::string& bytes) {
    json["bufferViews"].push_back(
        {{"buffer", 0}, {"byteOffset", buffer.size()}, {"byteLength", bytes.size()}});
    buffer += bytes + std::string(-bytes.size() % 4, '\0');
    json["buffers"][0]["byteLength"] = buffer.size();
    return json["bufferViews"].size() - 1;
  }

  /// `width` is 1, 3, 4 or 16.
  template <class T = float>
  std::size_t add_accessor(const std::vector<T>& numbers, std::size_t width,
                           bool normalized = false) {
    const int integer_type = 5120 + (sizeof(T) == 2 ? 2 : 0) + (std::is_unsigned_v<T> ? 1 : 0);
    const std::size_t view = add_view(bytes_of(numbers));
    json["accessors"].push_back({{"bufferView", view},
                                 {"componentType", std::is_same_v<T, float> ? 5126 : integer_type},
                                 {"normalized", normalized},
                                 {"count", numbers.size() / width},
                                 {"type", width == 1    ? "SCALAR"
                                          : width == 16 ? "MAT4"
                                                        : "VEC" + std::to_string(width)}});
    return json["accessors"].size() - 1;
  }

  /// Adds its times and then its values as accessors.
  template <class T = float>
  void add_channel(std::size_t node, const std::string& path, const std::vector<float>& times,
                   const std::vector<T>& values, const char* interpolation = "LINEAR",
                   std::size_t clip = 0) {
    const std::size_t input = add_accessor(times, 1);
    const std::size_t output = add_accessor(values,
                                            path == "rotation"  ? 4
                                            : path == "weights" ? 1
                                                                : 3,
                                            std::is_integral_v<T>);
    Json& animation = json["animations"][clip];
    const std::size_t sampler = animation["samplers"].size();
    animation["samplers"].push_back(
        {{"input", input}, {"output", output}, {"interpolation", interpolation}});
    animation["channels"].push_back(
        {{"sampler", sampler}, {"target", {{"node", node}, {"path", path}}}});
  }

  /// Makes a channel of the first clip a `KHR_animation_pointer` one.
  void aim_pointer(std::size_t channel, const std::string& pointer) {
    json["animations"][0]["channels"][channel]["target"] = {
        {"path", "pointer"}, {"extensions", {{"KHR_animation_pointer", {{"pointer", pointer}}}}}};
  }

  /// Returns the attributes of the mesh's one primitive.
  Json& add_mesh(std::size_t node, const std::vector<float>& positions) {
    const std::size_t accessor = add_accessor(positions, 3);
    json["nodes"][node]["mesh"] = json["meshes"].size();
    return json["meshes"].emplace_back()["primitives"][0]["attributes"] = {{"POSITION", accessor}};
  }

  [[nodiscard]] std::string glb() const {
    const auto word = [](std::size_t n) {
      return bytes_of(std::vector{static_cast<std::uint32_t>(n)});
    };
    std::string text = json.dump();
    text.append(-text.size() % 4, ' ');
    std::string chunks = word(text.size()) + "JSON" + text;
    if (!buffer.empty()) chunks += word(buffer.size()) + "BIN" + '\0' + buffer;
    return "glTF" + word(2) + word(12 + chunks.size()) + chunks;
  }

  [[nodiscard]] Asset load(std::optional<ScaleRule> rule = {}) const {
    return must(load_bytes(glb(), {rule}));
  }

  Json json;
  std::string buffer;
};

/// The world matrices of the rest pose, or of clip 0 at `time`.
inline std::vector<Affinef> world_pose(const Asset& asset, std::optional<float> time = {}) {
  Pose pose = asset.skeleton.rest_pose();
  if (time) sample(asset.clips.at(0), *time, pose);
  std::vector<Affinef> world(pose.size());
  Workspace workspace(asset.skeleton);
  local_to_world(asset.skeleton, pose, world, workspace);
  return world;
}

}  // namespace rigor::test
