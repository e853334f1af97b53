/// Rounds vertices, welds those that have become equal, and orders them as the codec likes.
#include <meshoptimizer.h>

#include <cmath>
#include <numeric>
#include <unordered_map>

#include "gltf/compress/streams.hpp"
#include "gltf/extensions.hpp"
#include "gltf/read/accessors.hpp"
#include "rigor/document/detail/round_weights.hpp"
#include "rigor/io/detail/refusal.hpp"

namespace rigor::gltf {
namespace {

/// One attribute of a primitive or of one of its morph targets.
struct VertexColumn {
  Slot reference;
  std::string kind;
  Column column;
  Use use = Use::attribute;
};

/// Colours are linear, so 8 bits are enough only where that leaves no band in the dark.
Column color_column(std::span<const float> numbers, std::size_t width) {
  if (std::ranges::any_of(numbers, [](float x) { return x < 0 || x > 1; }))
    return float_column(numbers, width);
  const bool is_short = std::ranges::all_of(numbers, [](float x) {
    return std::abs(std::sqrt(std::round(x * 255) / 255) - std::sqrt(x)) <= 1.5F / 255;
  });
  return integer_column(numbers, width, is_short ? unsigned_byte : unsigned_short, true);
}

/// How many times a texture of the material repeats in one unit of UV, if that is more than once.
double tiling_of(const Field& material) {
  double most = 1;
  for (const Field& transform : material.find_everywhere("KHR_texture_transform")) {
    for (const Field& scale : transform.find("scale").elements())
      most = std::max(most, std::abs(scale.number()));
  }
  return most;
}

class PrimitiveCompressor {
 public:
  /// Reads all of the primitive, and changes nothing. Throws a `Refusal` if it is damaged.
  PrimitiveCompressor(Accessors& accessors, Slot record, const Field& material,
                      const doc::Precision& precision, const doc::MeshPrecision& of_mesh)
      : accessors_(accessors), record_(std::move(record)), precision_(precision), mesh_(of_mesh) {
    const Field primitive = record_.field();
    uv_step_ = precision.uv / tiling_of(material);
    count_ = accessors.find(primitive["attributes"]["POSITION"])["count"].count();
    const std::size_t sets = read_weights();
    for (const auto& [name, reference] : primitive["attributes"].members()) {
      const bool is_read =
          sets > 0 && (name.starts_with("JOINTS_") || name.starts_with("WEIGHTS_"));
      if (!is_read) read_attribute(std::string(name), reference);
    }
    for (std::size_t i = 0; i < primitive["targets"].size(); ++i) {
      for (const auto& [name, reference] : primitive["targets"].at(i).members())
        read_offsets(record_["targets"].at(i), std::string(name), reference);
    }
    if (primitive["indices"]) indices_ = accessors.read_indices(primitive["indices"]);
    if (std::ranges::any_of(indices_, [&](std::uint32_t index) { return index >= count_; }))
      primitive["indices"].refuse("names a vertex that is out of range");

    is_triangles_ = primitive["mode"].count_or(4) == 4 &&
                    (indices_.empty() ? count_ : indices_.size()) % 3 == 0;
    // An extension may name vertices by their numbers, or rely on the order of corners.
    is_triangles_ &= std::ranges::all_of(primitive["extensions"].members(), [](const auto& one) {
      return one.first == "KHR_materials_variants";
    });
    is_blended_ = material.find("alphaMode").text_or("") == "BLEND";
  }

  void write(Streams& streams) {
    if (is_triangles_) {
      weld();
      reorder();
    }
    for (const auto& [reference, kind, column, use] : columns_)
      reference.set(streams.add(kind, column, use));
    if (indices_.empty()) return;
    const MeshoptMode mode = is_triangles_ ? MeshoptMode::triangles : MeshoptMode::indices;
    record_["indices"].set(streams.add("indices", index_column(indices_, mode), Use::indices));
  }

 private:
  std::vector<float> read(const Field& reference, std::size_t width) {
    std::vector<float> numbers = accessors_.read(reference, width);
    if (numbers.size() != count_ * width) reference.refuse("it and the positions differ in number");
    return numbers;
  }

  void read_attribute(const std::string& name, const Field& reference) {
    const std::size_t width = accessors_.width(reference);
    const std::vector<float> numbers = read(reference, width);
    VertexColumn& added =
        columns_.emplace_back(VertexColumn{record_["attributes"][name], name, {}});
    if (name == "POSITION") {
      added.column = float_column(numbers, width, mesh_.position);
      added.use = Use::positions;
    } else if ((name == "NORMAL" && width == 3) || (name == "TANGENT" && width == 4)) {
      added.column = direction_column(numbers, width, precision_.direction);
    } else if (name.starts_with("TEXCOORD_")) {
      added.column = float_column(numbers, width, uv_step_);
      added.kind = "TEXCOORD";
    } else if (name.starts_with("COLOR_")) {
      added.column = color_column(numbers, width);
    } else {
      const Field accessor = accessors_.find(reference);
      added.column = integer_column(numbers, width,
                                    static_cast<ComponentType>(accessor["componentType"].count()),
                                    accessor["normalized"].is_true());
    }
  }

  /// The errors of several targets add up, so each has finer steps than the mesh.
  void read_offsets(const Slot& target, const std::string& name, const Field& reference) {
    const std::size_t width = accessors_.width(reference);
    const bool is_position = name == "POSITION";
    const bool is_direction = name == "NORMAL" || name == "TANGENT";
    const double step = is_position ? mesh_.position : is_direction ? precision_.direction : 0;
    columns_.push_back({target[name], "offsets of " + name,
                        float_column(read(reference, width), width, step / 2),
                        is_position ? Use::positions : Use::attribute});
  }

  /// Returns how many sets of four there are.
  std::size_t read_weights() {
    const Slot attributes = record_["attributes"];
    const auto slot = [&](const char* prefix, std::size_t set) {
      return attributes[prefix + std::to_string(set)];
    };
    std::vector<std::vector<float>> joints;
    std::vector<std::vector<float>> weights;
    while (slot("JOINTS_", joints.size()).field()) {
      weights.push_back(read(slot("WEIGHTS_", joints.size()).field(), 4));
      joints.push_back(read(slot("JOINTS_", joints.size()).field(), 4));
    }
    const bool is_short = mesh_.weight_bits <= 8;
    std::vector<float> shares(4 * weights.size());
    for (std::size_t first = 0; first < 4 * count_; first += 4) {
      for (std::size_t k = 0; k < shares.size(); ++k)
        shares[k] = std::max(weights[k / 4][first + k % 4], 0.0F);
      detail::round_weights(shares, is_short ? UINT8_MAX : UINT16_MAX);
      for (std::size_t k = 0; k < shares.size(); ++k) {
        weights[k / 4][first + k % 4] = shares[k];
        if (shares[k] == 0) joints[k / 4][first + k % 4] = 0;
      }
    }
    for (std::size_t set = 0; set < joints.size(); ++set) {
      const bool is_few = std::ranges::max(joints[set]) <= UINT8_MAX;
      columns_.push_back(
          {slot("JOINTS_", set), "JOINTS",
           integer_column(joints[set], 4, is_few ? unsigned_byte : unsigned_short, false)});
      columns_.push_back(
          {slot("WEIGHTS_", set), "WEIGHTS",
           integer_column(weights[set], 4, is_short ? unsigned_byte : unsigned_short, false)});
      columns_.back().column.format.normalized = true;
    }
    return joints.size();
  }

  /// Points each corner at the first vertex that is the same in every attribute and morph target.
  void weld() {
    std::unordered_map<std::string, std::uint32_t> firsts;
    std::vector<std::uint32_t> first_of(count_);
    for (std::uint32_t vertex = 0; vertex < count_; ++vertex) {
      std::string all;
      for (const VertexColumn& one : columns_) all += one.column.element(vertex);
      first_of[vertex] = firsts.try_emplace(std::move(all), vertex).first->second;
    }
    for (std::uint32_t& index : indices_) index = first_of[index];
    if (indices_.empty()) indices_ = std::move(first_of);
  }

  /// Puts neighbours next to each other, and drops the vertices that no triangle uses. Transparent
  /// triangles keep their order, which decides what shows through what.
  void reorder() {
    if (!is_blended_)
      meshopt_optimizeVertexCacheStrip(indices_.data(), indices_.data(), indices_.size(), count_);
    std::vector<std::uint32_t> new_index(count_);
    const std::size_t used = meshopt_optimizeVertexFetchRemap(new_index.data(), indices_.data(),
                                                              indices_.size(), count_);
    meshopt_remapIndexBuffer(indices_.data(), indices_.data(), indices_.size(), new_index.data());
    for (VertexColumn& one : columns_) {
      std::string& bytes = one.column.bytes;
      const std::size_t stride = one.column.format.stride;
      meshopt_remapVertexBuffer(bytes.data(), bytes.data(), count_, stride, new_index.data());
      bytes.resize(used * stride);
    }
  }

  Accessors& accessors_;
  Slot record_;
  const doc::Precision& precision_;
  doc::MeshPrecision mesh_;
  double uv_step_ = 0;
  std::size_t count_ = 0;  ///< Of vertices, as they were read.
  std::vector<VertexColumn> columns_;
  std::vector<std::uint32_t> indices_;
  bool is_triangles_ = false;  ///< It is a list of them, and free to be reordered.
  bool is_blended_ = false;
};

}  // namespace

void compress_meshes(Writing& writing, Streams& streams) {
  Json& json = writing.file.json;
  const doc::Precision& precision = *writing.options.compress;
  Accessors accessors(writing.file);
  for (std::size_t i = 0; i < writing.document.meshes.size(); ++i) {
    const doc::MeshPrecision of_mesh =
        i < precision.meshes.size() ? precision.meshes[i] : doc::MeshPrecision{};
    const std::vector<doc::Primitive>& primitives = writing.document.meshes[i].primitives;
    for (std::size_t k = 0; k < primitives.size(); ++k) {
      // What could not be read stays as it is, and the reader has warned of it.
      if (primitives[k].positions.empty()) continue;
      const doc::Index material = primitives[k].material;
      auto read = detail::catch_refusal({}, [&] {
        return PrimitiveCompressor(accessors, json["meshes"].at(i)["primitives"].at(k),
                                   material ? json.root()["materials"].at(*material) : Field(),
                                   precision, of_mesh);
      });
      if (read) read->write(streams);
    }
  }
  for (std::size_t i = 0; i < writing.document.skins.size(); ++i) {
    const Slot matrices = json["skins"].at(i)["inverseBindMatrices"];
    if (!matrices.field()) continue;
    const Column column = float_column(accessors.read(matrices.field(), 16), 16);
    matrices.set(streams.add("matrices", column, Use::matrices));
  }
}

}  // namespace rigor::gltf
