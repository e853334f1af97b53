#include "gltf/write/accessor_writer.hpp"

#include <cstring>

#include "gltf/extensions.hpp"

namespace rigor::gltf {

void state_bounds(Json& accessor, std::string_view floats, std::size_t width, bool with_zero) {
  std::vector<double> low(width, with_zero ? 0 : std::numeric_limits<double>::max());
  std::vector<double> high(width, -low[0]);
  for (std::size_t i = 0; i < floats.size() / sizeof(float); ++i) {
    float number = 0;
    std::memcpy(&number, &floats[i * sizeof(float)], sizeof(float));
    low[i % width] = std::min<double>(low[i % width], number);
    high[i % width] = std::max<double>(high[i % width], number);
  }
  const auto as_floats = [](const std::vector<double>& bound) {
    return Json::array(std::vector<float>(bound.begin(), bound.end()));
  };
  accessor["min"].set(as_floats(low));
  accessor["max"].set(as_floats(high));
}

void state_target(const Slot& view, Use use) {
  constexpr int vertex_buffer = 34962;
  constexpr int index_buffer = 34963;
  if (use == Use::attribute || use == Use::positions) view["target"].set(vertex_buffer);
  if (use == Use::indices) view["target"].set(index_buffer);
}

Json accessor_record(ComponentType type, std::size_t count, std::size_t width) {
  Json accessor;
  accessor["componentType"].set(static_cast<int>(type));
  accessor["count"].set(count);
  accessor["type"].set(accessor_type(width));
  return accessor;
}

std::size_t AccessorWriter::add(std::string_view bytes, const Format& format) {
  RIGOR_REQUIRE(format.count > 0);
  const bool is_packed = format.use == Use::data || format.use == Use::times;
  const std::size_t hash = std::hash<std::string_view>()(bytes);
  for (auto [entry, end] = by_hash_.equal_range(hash); entry != end; ++entry) {
    const Written& earlier = entry->second;
    if (earlier.format != format) continue;
    const std::string& store = is_packed ? packed_ : file_.buffers[*buffer_];
    if (store.compare(earlier.offset, bytes.size(), bytes) == 0) return earlier.index;
  }

  Json accessor = accessor_record(format.type, format.count, format.width);
  if (format.use == Use::times || format.use == Use::positions) {
    state_bounds(accessor, bytes, format.width, false);
  }
  const std::size_t index = file_.json["accessors"].append(std::move(accessor));
  const Slot record = file_.json["accessors"].at(index);
  if (is_packed) {
    pack(record, bytes);
  } else {
    const std::size_t view = add_view(bytes);
    state_target(file_.json["bufferViews"].at(view), format.use);
    record["bufferView"].set(view);
  }
  const std::size_t end = (is_packed ? packed_ : file_.buffers[*buffer_]).size();
  by_hash_.emplace(hash, Written{format, end - bytes.size(), index});
  return index;
}

void AccessorWriter::write_offsets(const Slot& reference, std::size_t count,
                                   std::vector<std::uint32_t> vertices, std::vector<Vec3f> offsets,
                                   Use use) {
  if (offsets.empty()) {
    // A sparse accessor needs an entry, and not every engine reads an accessor with no data.
    vertices = {0};
    offsets = {Vec3f{}};
  }
  const bool is_short = count <= UINT16_MAX;
  constexpr std::size_t extra_json = 100;
  if (offsets.size() * (sizeof(Vec3f) + (is_short ? 2 : 4)) + extra_json >= count * sizeof(Vec3f)) {
    std::vector<Vec3f> dense(count);
    for (std::size_t i = 0; i < offsets.size(); ++i) dense[vertices[i]] = offsets[i];
    return write(reference, dense, 3, use);
  }

  Json accessor = accessor_record(single_float, count, 3);
  if (use == Use::positions) state_bounds(accessor, bytes_of(offsets), 3, true);
  const Slot sparse = accessor["sparse"];
  sparse["count"].set(offsets.size());
  sparse["indices"]["componentType"].set(
      static_cast<int>(is_short ? unsigned_short : unsigned_int));
  const std::vector<std::uint16_t> short_vertices(vertices.begin(), vertices.end());
  pack(sparse["indices"], is_short ? bytes_of(short_vertices) : bytes_of(vertices));
  pack(sparse["values"], bytes_of(offsets));
  point(reference, file_.json["accessors"].append(std::move(accessor)));
}

void AccessorWriter::point(const Slot& reference, std::size_t accessor) {
  if (const Field old = reference.field(); old.is_count())
    successors_.emplace(old.count(), accessor);
  reference.set(accessor);
}

void AccessorWriter::pack(const Slot& owner, std::string_view bytes) {
  if (!packed_view_) packed_view_ = file_.json["bufferViews"].append(Json());
  packed_.resize(aligned(packed_.size()));
  refuse_large_output(packed_.size() + bytes.size());
  owner["bufferView"].set(*packed_view_);
  if (!packed_.empty()) owner["byteOffset"].set(packed_.size());
  packed_.append(bytes);
}

std::size_t AccessorWriter::add_view(std::string_view bytes) {
  const std::size_t index = file_.json["bufferViews"].append(Json());
  fill_view(file_.json["bufferViews"].at(index), bytes);
  return index;
}

void AccessorWriter::fill_view(const Slot& view, std::string_view bytes) {
  const Slot buffers = file_.json["buffers"];
  // The first buffer that has data of its own, which a meshopt fallback does not.
  for (std::size_t i = 0; !buffer_ && i < file_.buffers.size(); ++i) {
    if (!file_.buffers[i].empty() && !meshopt_extension(buffers.at(i).field())) buffer_ = i;
  }
  if (!buffer_) {
    buffer_ = buffers.append(Json());
    file_.buffers.emplace_back();
  }

  std::string& buffer = file_.buffers[*buffer_];
  const std::size_t offset = aligned(buffer.size());
  refuse_large_output(offset + bytes.size());
  buffer.resize(offset);
  buffer.append(bytes);
  buffers.at(*buffer_)["byteLength"].set(buffer.size());
  view["buffer"].set(*buffer_);
  view["byteOffset"].set(offset);
  view["byteLength"].set(bytes.size());
}

void AccessorWriter::finish() {
  if (packed_view_) fill_view(file_.json["bufferViews"].at(*packed_view_), packed_);
}

}  // namespace rigor::gltf
