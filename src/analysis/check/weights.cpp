#include "check/weights.hpp"

#include <algorithm>
#include <set>

namespace rigor::detail {
namespace {

/// No engine reads fewer weights a vertex than this.
constexpr std::size_t fewest_weights_read = 4;

/// Sums nearer to 1 than this are not worth a note.
constexpr float weight_sum_noise = 1e-4F;

/// Calls `visit` once for each skinned mesh that has data of its own.
template <class Visit>
void for_each_skinned_mesh(const Asset& asset, Visit visit) {
  std::set<const InfluenceSets*> seen;
  for (const Mesh& mesh : asset.meshes) {
    if (mesh.skin && seen.insert(mesh.influences.get()).second) visit(mesh);
  }
}

}  // namespace

std::optional<Note> note_weight_count(const Asset& asset) {
  Note note{.kind = NoteKind::weight_count, .nodes = 0};
  for_each_skinned_mesh(asset, [&](const Mesh& mesh) {
    const InfluenceSets& sets = *mesh.influences;
    const std::size_t before = note.vertices;
    for (std::size_t vertex = 0; sets.size() > 1 && vertex < mesh.positions->size(); ++vertex) {
      // An engine that reads the first four also loses a weight that follows an unused one.
      std::size_t used = 0;
      for (std::size_t i = 0; i < 4 * sets.size(); ++i) {
        if (sets[i / 4][vertex].weights[i % 4] > 0) used = i + 1;
      }
      if (used <= fewest_weights_read) continue;
      ++note.vertices;
      if (static_cast<double>(used) > note.amount) note.node = mesh.node;
      note.amount = std::max(note.amount, static_cast<double>(used));
    }
    if (note.vertices > before) ++note.nodes;
  });
  return note.vertices > 0 ? std::optional(note) : std::nullopt;
}

std::optional<Note> note_weight_sum(const Asset& asset) {
  Note note{.kind = NoteKind::weight_sum, .amount = 1, .nodes = 0};
  for_each_skinned_mesh(asset, [&](const Mesh& mesh) {
    if (!mesh.weight_sums) return;
    const std::size_t before = note.vertices;
    for (const float sum : *mesh.weight_sums) {
      if (abs(sum - 1) <= weight_sum_noise) continue;
      ++note.vertices;
      if (abs(sum - 1) <= abs(note.amount - 1)) continue;
      note.amount = sum;
      note.node = mesh.node;
    }
    if (note.vertices > before) ++note.nodes;
  });
  return note.vertices > 0 ? std::optional(note) : std::nullopt;
}

}  // namespace rigor::detail
