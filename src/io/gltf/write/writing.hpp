/// The steps that turn a document into a glTF file.
///
/// The output starts as a copy of the document's glTF source, or empty. Each element starts as a
/// copy of the record that it was read from, and only what differs from the source, read again, is
/// written over it. So whatever rigor does not model stays, and so does the encoding of data that
/// was not edited. A new element is written as its difference from a default one.
#pragma once

#include <set>

#include "gltf/gltf_source.hpp"
#include "gltf/write/accessor_writer.hpp"
#include "gltf/write/write.hpp"

namespace rigor::gltf {

/// Where the elements of one of the source's lists are in the output.
struct Renumbering {
  std::vector<doc::Index> new_index{};  ///< Empty for one that was removed.
  bool changed = false;                 ///< Whether any has moved or gone.
};

struct Writing {
  /// `edited` is valid, and conforms to glTF.
  Writing(const Document& edited, const GlbOptions& wanted);

  /// Whether the output must do without an extension.
  [[nodiscard]] bool avoids(std::string_view extension) const { return lacks(options, extension); }

  /// The index in `originals` that an element came from, unless it is new to this source.
  template <class Element>
  [[nodiscard]] doc::Index source_index(const Element& element,
                                        const std::vector<Element>& originals) const {
    const auto [from, index] = element.provenance;
    const bool is_ours = document.gltf_source && from == document.gltf_source->number;
    return is_ours && index < originals.size() ? doc::Index(index) : std::nullopt;
  }

  /// Replaces the array at `list`, calling `update(record, element, before, index)` for each
  /// element. `list` is known by the JSON pointer `name` in `renumberings`.
  template <class Element, class Update>
  void write_list(const Slot& list, std::string_view name, std::vector<Element> Document::*member,
                  Update update) {
    const std::vector<Element>& elements = document.*member;
    const std::vector<Element>& originals = original.*member;
    std::vector<doc::Index> sources;
    sources.reserve(elements.size());
    for (const Element& element : elements) sources.push_back(source_index(element, originals));
    arrange(list, name, sources, originals.size());

    const Element fresh{};
    for (std::uint32_t i = 0; i < elements.size(); ++i) {
      const Element& before = sources[i] ? originals[*sources[i]] : fresh;
      const Slot record = list.at(i);
      if (elements[i].name != before.name) {
        record["name"].set_or_erase(!elements[i].name.empty(), elements[i].name);
      }
      update(record, elements[i], before, i);
    }
  }

  void warn(WarningKind kind, Severity severity, const std::string& place,
            const std::string& cause) {
    warnings.push_back({kind, severity, place, cause});
  }

  const Document& document;
  const GlbOptions& options;
  Document
      original;  ///< The source as it reads, without its images' bytes. Empty if there is none.
  Field source_root;  ///< Absent if there is no source.
  File file;
  AccessorWriter accessors{file};
  std::map<std::string_view, Renumbering> renumberings;
  std::set<std::string> required;  ///< Extensions that the output needs on the writer's account.
  std::vector<Warning> warnings;

 private:
  /// Makes `list` a copy of the records that `sources` name, with an empty one for each new
  /// element.
  void arrange(const Slot& list, std::string_view name, std::span<const doc::Index> sources,
               std::size_t source_count);
};

/// Sets or erases a reference to another element.
void write_index(const Slot& reference, doc::Index index);

void write_properties(const Slot& record, std::span<const doc::Property> properties,
                      std::span<const doc::Property> before);

/// Clips come last, as they need to know where everything else went.
void write_nodes(Writing& writing);
void write_cameras_and_lights(Writing& writing);
void write_meshes(Writing& writing);
void write_skins(Writing& writing);
void write_materials(Writing& writing);
void write_clips(Writing& writing);

/// Decodes the views that meshoptimizer compressed, if the output must do without that.
void decode_compressed_views(Writing& writing);

/// Gives meshes, skins and animations new accessors that are rounded and compressed, as
/// `GlbOptions::compress` says. It reads the file as the steps above left it.
void compress(Writing& writing);

/// Drops the accessors, views and bytes that nothing uses, and merges the buffers. With
/// `keep_indices`, which an unknown extension needs, only what the edits left unused is dropped,
/// and stubs take its place.
void drop_unused_data(Writing& writing, bool keep_indices);

}  // namespace rigor::gltf
