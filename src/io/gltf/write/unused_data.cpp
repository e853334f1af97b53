/// Drops data from the top down: accessors, then views, then the bytes of buffers.
#include "gltf/extensions.hpp"
#include "gltf/write/writing.hpp"

namespace rigor::gltf {
namespace {

void add_member_values(const Field& object, std::vector<Field>& values) {
  for (auto& [name, value] : object.members()) values.push_back(std::move(value));
}

std::vector<Field> primitives_of(const Field& root) {
  std::vector<Field> all;
  for (const Field& mesh : root["meshes"].elements()) {
    for (Field& primitive : mesh["primitives"].elements()) all.push_back(std::move(primitive));
  }
  return all;
}

/// Leaves out what is no index into `list`.
std::vector<Field> valid_only(std::vector<Field> references, const Field& list) {
  const std::size_t size = list.size();
  std::erase_if(references,
                [&](const Field& index) { return !index.is_count() || index.count() >= size; });
  return references;
}

std::vector<Field> accessor_references(const Field& root) {
  std::vector<Field> all;
  for (const Field& primitive : primitives_of(root)) {
    add_member_values(primitive["attributes"], all);
    all.push_back(primitive["indices"]);
    for (const Field& target : primitive["targets"].elements()) add_member_values(target, all);
  }
  for (const Field& skin : root["skins"].elements()) all.push_back(skin["inverseBindMatrices"]);
  for (const Field& animation : root["animations"].elements()) {
    for (const Field& sampler : animation["samplers"].elements()) {
      all.insert(all.end(), {sampler["input"], sampler["output"]});
    }
  }
  for (const Field& node : root["nodes"].elements()) {
    add_member_values(node.extension(instancing_name).find("attributes"), all);
  }
  return valid_only(std::move(all), root["accessors"]);
}

/// Every extension calls its reference to a view by this name, so this finds those of unknown ones.
std::vector<Field> view_references(const Field& root) {
  return valid_only(root.find_everywhere("bufferView"), root["bufferViews"]);
}

std::vector<std::size_t> count_uses(std::span<const Field> references, std::size_t size) {
  std::vector<std::size_t> uses(size);
  for (const Field& reference : references) ++uses[reference.count()];
  return uses;
}

/// Keeps the records of a list that `references` name, and renumbers those.
class ListCompactor {
 public:
  using FindReferences = std::vector<Field> (*)(const Field& root);

  ListCompactor(Writing& writing, std::string_view name, FindReferences find_references)
      : json_(writing.file.json),
        name_(name),
        references_(find_references(json_.root())),
        uses_(count_uses(references_, json_.root()[name].size())),
        source_uses_(
            count_uses(find_references(writing.source_root), writing.source_root[name].size())) {}

  /// A record that is no longer used gives its place, name, extras and extensions to its successor.
  /// With a `stub`, the source's records all keep their indices.
  void compact(const std::map<std::size_t, std::size_t>& successors, const Json* stub) {
    const std::vector<Field> records = json_.root()[name_].elements();
    std::vector<std::optional<std::size_t>> new_index(records.size());
    Json kept = Json::array();
    std::size_t count = 0;
    const auto keep = [&](std::size_t index, Json record) {
      new_index[index] = count++;
      kept.push_back(std::move(record));
    };
    for (std::size_t i = 0; i < records.size(); ++i) {
      const bool is_frozen = stub != nullptr && i < source_uses_.size();
      const auto successor = successors.find(i);
      if (new_index[i]) continue;
      if (uses_[i] > 0 || (is_frozen && source_uses_[i] == 0)) {
        keep(i, records[i]);
      } else if (successor != successors.end() && successor->second < records.size() &&
                 uses_[successor->second] > 0 && !new_index[successor->second]) {
        keep(successor->second, with_labels_of(records[i], records[successor->second]));
      } else if (is_frozen) {
        keep(i, stub->root());
      }
    }
    for (const Field& reference : references_)
      json_.replace(reference, *new_index[reference.count()]);
    if (!records.empty()) json_[name_].set_or_erase(count > 0, std::move(kept));
  }

 private:
  static Json with_labels_of(const Field& old, Json record) {
    for (const char* key : {"name", "extras", "extensions"}) {
      if (const Field label = old.find(key)) record[key].set(label);
    }
    return record;
  }

  Json& json_;
  std::string_view name_;
  std::vector<Field> references_;
  std::vector<std::size_t> uses_;
  std::vector<std::size_t> source_uses_;
};

/// Bytes that something uses, and the record whose `byteOffset` says where they start.
struct ByteRange {
  std::uint64_t offset;
  std::uint64_t length;
  Slot owner;
  std::uint64_t lead = 0;  ///< How many of them come before that.
};

/// Appends to `out` the parts of `bytes` that the ranges cover, in their order and with their
/// alignment, and updates the owners.
void copy_ranges(std::string_view bytes, std::vector<ByteRange>& ranges, std::string& out) {
  std::ranges::stable_sort(ranges, {}, &ByteRange::offset);
  std::uint64_t copied = 0;  // How far into `bytes` the copy has come.
  for (const auto& [offset, length, owner, lead] : ranges) {
    if (offset + length > bytes.size()) owner.field().refuse("runs past the end of its data");
    if (offset > copied || copied == 0) {
      out.resize(out.size() + (offset - out.size()) % 4);
      copied = offset;
    }
    const std::size_t moved = out.size() - (copied - offset);
    if (offset + length > copied) out.append(bytes.substr(copied, offset + length - copied));
    copied = std::max(copied, offset + length);
    refuse_large_output(out.size());
    if (moved != offset) owner["byteOffset"].set(moved + lead);
  }
}

std::uint64_t component_size(const Field& format) {
  const std::uint64_t type = format["componentType"].count();
  return type <= unsigned_byte ? 1 : type <= unsigned_short ? 2 : 4;
}

/// For each view, the ranges that accessors of the usual types read. In an interleaved view they
/// are whole strides, since three.js reads those, and throws if the last one is not all there.
std::vector<std::vector<ByteRange>> accessor_ranges(Json& json) {
  const Field views = json.root()["bufferViews"];
  std::vector<std::vector<ByteRange>> ranges(views.size());
  const auto add = [&](const Slot& owner, const Field& count, std::uint64_t size) {
    const Field record = owner.field();
    if (!record["bufferView"] || count.count() == 0) return;
    const std::uint32_t view = record["bufferView"].index_into(views);
    const std::uint64_t stride =
        std::min<std::uint64_t>(views.at(view)["byteStride"].count_or(size), 256);
    const std::uint64_t offset = record["byteOffset"].count_or(0);
    if (stride <= size) return ranges[view].push_back({offset, count.count() * size, owner});
    const std::uint64_t lead = offset % stride;
    const std::uint64_t strides = count.count() + (lead + size > stride ? 1 : 0);
    ranges[view].push_back({offset - lead, strides * stride, owner, lead});
  };
  for (std::size_t i = 0; i < json.root()["accessors"].size(); ++i) {
    const Slot slot = json["accessors"].at(i);
    const Field accessor = slot.field();
    const auto type =
        std::ranges::find(accessor_types, accessor["type"].text_or("")) - accessor_types.begin();
    if (type == std::ssize(accessor_types)) continue;
    const std::uint64_t size =
        accessor_widths[static_cast<std::size_t>(type)] * component_size(accessor);
    add(slot, accessor["count"], size);
    if (const Field sparse = accessor["sparse"]) {
      add(slot["sparse"]["indices"], sparse["count"], component_size(sparse["indices"]));
      add(slot["sparse"]["values"], sparse["count"], size);
    }
  }
  return ranges;
}

/// Views may overlap, so the new bytes go at the end of the buffer, and not in place.
void replace_bytes(File& file, const Slot& view, std::string_view bytes) {
  const std::uint64_t index = view["buffer"].field().count();
  std::string& buffer = file.buffers[index];
  buffer.resize(aligned(buffer.size()));
  refuse_large_output(buffer.size() + bytes.size());
  view["byteOffset"].set(buffer.size());
  view["byteLength"].set(bytes.size());
  buffer += bytes;
  file.json["buffers"].at(index)["byteLength"].set(buffer.size());
}

/// glTF lets an interleaved view end with its last element, in the middle of a stride.
void complete_last_strides(File& file) {
  const std::vector<Field> views = file.json.root()["bufferViews"].elements();
  if (std::ranges::none_of(views, [](const Field& view) { return !!view.find("byteStride"); }))
    return;
  const std::vector<std::vector<ByteRange>> ranges = accessor_ranges(file.json);
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    const Slot view = file.json["bufferViews"].at(i);
    if (!view["byteStride"].field() || view["extensions"].field()) continue;
    std::uint64_t end = 0;
    for (const ByteRange& range : ranges[i]) end = std::max(end, range.offset + range.length);
    const std::uint64_t length = view["byteLength"].field().count();
    // An accessor that runs further past its view is at fault, and was not read.
    if (end <= length || end - length > view["byteStride"].field().count()) continue;
    std::string bytes(slice(file, view.field()));
    bytes.resize(end);
    replace_bytes(file, view, bytes);
  }
}

/// Exporters often put all their keys in one view. This cuts out of such a view what the accessors
/// that are left do not read. `old_uses` counts the references to each view before any were
/// dropped.
void trim_views(File& file, std::span<const std::size_t> old_uses) {
  const std::vector<std::size_t> uses =
      count_uses(view_references(file.json.root()), old_uses.size());
  if (std::ranges::equal(uses, old_uses)) return;
  std::vector<std::vector<ByteRange>> ranges = accessor_ranges(file.json);
  for (std::size_t i = 0; i < uses.size(); ++i) {
    const Slot view = file.json["bufferViews"].at(i);
    const bool can_trim = uses[i] > 0 && uses[i] == ranges[i].size() && !view["extensions"].field();
    if (!can_trim || uses[i] == old_uses[i]) continue;
    std::string trimmed;
    copy_ranges(slice(file, view.field()), ranges[i], trimmed);
    replace_bytes(file, view, trimmed);
  }
}

/// For each buffer, the ranges that views use, or nothing if something else names a buffer too.
std::optional<std::vector<std::vector<ByteRange>>> view_ranges(File& file) {
  const Field root = file.json.root();
  std::vector<std::vector<ByteRange>> ranges(file.buffers.size());
  std::size_t count = 0;
  const auto add = [&](const Slot& owner) {
    const Field range = owner.field();
    if (!range) return;
    ranges[range["buffer"].index_into(root["buffers"])].push_back(
        {range["byteOffset"].count_or(0), range["byteLength"].count(), owner});
    ++count;
  };
  for (std::size_t i = 0; i < root["bufferViews"].size(); ++i) {
    const Slot view = file.json["bufferViews"].at(i);
    add(view);
    add(view.extension(meshopt_name));
    add(view.extension("KHR_meshopt_compression"));
  }
  if (root.find_everywhere("buffer").size() != count) return std::nullopt;
  return ranges;
}

/// The bytes that views use go into one buffer, which comes first. A buffer stays apart if it has
/// no data, as a meshopt fallback may not, or if it has extras or extensions that the first does
/// not.
void merge_buffers(File& file) {
  std::optional<std::vector<std::vector<ByteRange>>> ranges = view_ranges(file);
  if (!ranges || file.buffers.empty()) return;
  const Json records(file.json.root()["buffers"]);
  std::string merged;
  std::optional<std::size_t> first;
  std::vector<std::size_t> apart;
  for (std::size_t i = 0; i < file.buffers.size(); ++i) {
    const Field record = records.root().at(i);
    if ((*ranges)[i].empty()) continue;
    const bool is_labelled = record["extras"] || record["extensions"];
    if (file.buffers[i].empty() || meshopt_extension(record) || (first && is_labelled)) {
      apart.push_back(i);
      continue;
    }
    if (!first) first = i;
    copy_ranges(file.buffers[i], (*ranges)[i], merged);
    for (const ByteRange& range : (*ranges)[i]) range.owner["buffer"].set(0);
  }

  const Slot list = file.json["buffers"];
  std::vector<std::string> buffers;
  list.set_or_erase(first || !apart.empty(), Json::array());
  if (first) {
    list.at(list.append(records.root().at(*first)))["byteLength"].set(merged.size());
    buffers.push_back(std::move(merged));
  }
  for (const std::size_t i : apart) {
    const std::size_t index = list.append(records.root().at(i));
    for (const ByteRange& range : (*ranges)[i]) range.owner["buffer"].set(index);
    buffers.push_back(std::move(file.buffers[i]));
  }
  file.buffers = std::move(buffers);
}

}  // namespace

void drop_unused_data(Writing& writing, bool keep_indices) {
  Json& json = writing.file.json;
  const std::vector<std::size_t> view_uses =
      count_uses(view_references(json.root()), json.root()["bufferViews"].size());
  const Json zero = Json::parse(R"({"componentType": 5126, "count": 1, "type": "SCALAR"})");
  ListCompactor(writing, "accessors", accessor_references)
      .compact(writing.accessors.successors(), keep_indices ? &zero : nullptr);

  complete_last_strides(writing.file);
  if (!keep_indices) trim_views(writing.file, view_uses);
  const Json one_byte = Json::parse(R"({"buffer": 0, "byteLength": 1})");
  ListCompactor(writing, "bufferViews", view_references)
      .compact({}, keep_indices ? &one_byte : nullptr);
  merge_buffers(writing.file);
}

}  // namespace rigor::gltf
