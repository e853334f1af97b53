#include "gltf/compress/streams.hpp"

#include <cmath>

#include "gltf/extensions.hpp"

namespace rigor::gltf {
namespace {

/// Many exporters print a float with the 17 digits of a double. Far from the origin those matter.
void shorten_rest_transforms(Json& json) {
  constexpr double furthest = 16;
  for (const Field& node : json.root()["nodes"].elements()) {
    for (const std::string_view part : part_names) {
      for (const Field& number : node[part].elements()) {
        if (std::abs(number.number()) < furthest)
          json.replace(number, static_cast<float>(number.number()));
      }
    }
  }
}

}  // namespace

std::size_t Streams::add(const std::string& kind, const Column& column, Use use) {
  Json& json = writing_.file.json;
  const ColumnFormat& format = column.format;
  const auto [entry, is_new] = streams_.try_emplace({kind, format, use}, Stream{{format}});
  Stream& stream = entry->second;
  if (is_new) stream.view = json["bufferViews"].append(Json());
  if (const auto known = stream.accessors.find(column.bytes); known != stream.accessors.end())
    return known->second;

  Json accessor = accessor_record(format.type, column.count(), format.width);
  accessor["bufferView"].set(stream.view);
  if (!stream.column.bytes.empty()) accessor["byteOffset"].set(stream.column.bytes.size());
  if (format.normalized) accessor["normalized"].set(true);
  if (use == Use::times || use == Use::positions)
    state_bounds(accessor, bytes_of(floats_of(column)), format.width, false);
  refuse_large_output(stream.column.bytes.size() + column.bytes.size());
  stream.column.bytes += column.bytes;
  return stream.accessors[column.bytes] = json["accessors"].append(std::move(accessor));
}

void Streams::finish() {
  if (streams_.empty()) return;
  Json& json = writing_.file.json;
  // The views lie in a buffer that has no data, and their extensions say what to fill it from.
  const std::size_t decoded = json["buffers"].append(Json());
  writing_.file.buffers.emplace_back();
  std::size_t size = 0;
  for (const auto& [key, stream] : streams_) {
    const auto& [kind, format, use] = key;
    const Slot view = json["bufferViews"].at(stream.view);
    view["buffer"].set(decoded);
    view["byteOffset"].set(size);
    view["byteLength"].set(stream.column.bytes.size());
    if (use == Use::attribute || use == Use::positions) view["byteStride"].set(format.stride);
    state_target(view, use);
    size += aligned(stream.column.bytes.size());
    refuse_large_output(size);

    const Slot packed = view.extension(meshopt_name);
    writing_.accessors.fill_view(packed, encode_meshopt(stream.column));
    packed["byteStride"].set(format.stride);
    packed["count"].set(stream.column.count());
    packed["mode"].set(meshopt_mode_names[static_cast<std::size_t>(format.mode)]);
    if (format.filter != MeshoptFilter::none)
      packed["filter"].set(meshopt_filter_names[static_cast<std::size_t>(format.filter)]);
    if (format.filter == MeshoptFilter::octahedral) writing_.required.emplace(quantization_name);
  }
  json["buffers"].at(decoded)["byteLength"].set(size);
  json["buffers"].at(decoded).extension(meshopt_name)["fallback"].set(true);
  writing_.required.emplace(meshopt_name);
}

void compress(Writing& writing) {
  Streams streams(writing);
  compress_meshes(writing, streams);
  compress_keys(writing, streams);
  streams.finish();
  shorten_rest_transforms(writing.file.json);
}

}  // namespace rigor::gltf
