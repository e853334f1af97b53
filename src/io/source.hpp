#pragma once

#include "rigor/io/asset.hpp"

namespace rigor::detail {

/// How much of a file to read into a document.
enum class Scope : std::uint8_t {
  /// What an asset holds: nodes, clips, skins, and the positions, weights and morph offsets of the
  /// meshes. The document's indices into its other lists need not be valid.
  motion,
  /// Only the meshes count, which are numbered as for `motion` and have their faces too.
  faces,
  everything
};

/// What a reader keeps of a file so that the rest of it can be read when it is wanted.
struct Source {
  virtual ~Source() = default;

  /// Throws a `Refusal`. A wider scope keeps the order of the nodes, clips and skins, and may add
  /// nodes at the end.
  [[nodiscard]] virtual Document read(Scope scope) const = 0;
};

/// Throws what `validate` finds as a `Refusal`.
void require_valid(const Document& document);

/// The asset of a document of either scope, without its path or its source. Throws a `Refusal`.
[[nodiscard]] Asset build_asset(std::shared_ptr<const Document> shared);

/// `apply_time_offset` for clip `index`, with a warning if the rounding could be seen.
void move_to_file_clock(Document& document, std::size_t index);

}  // namespace rigor::detail
