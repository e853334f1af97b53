/// How far a dual quaternion skin is from the linear one that engines play in its place.
#include <algorithm>

#include "check/notes.hpp"
#include "measure/asset_facts.hpp"
#include "measure/times.hpp"
#include "rigor/analysis/detail/pose_player.hpp"
#include "rigor/analysis/detail/skinning.hpp"

namespace rigor::detail {
namespace {

/// A large mesh in a long clip is looked at in fewer poses, evenly spread.
constexpr std::size_t most_vertices_posed_a_clip = 4'000'000;

/// A dual quaternion holds no scale, so a joint's matrix is a stretch and then one of them.
struct SplitPalette {
  std::vector<Mat3f> stretches;
  std::vector<DualQuatf> screws;
};

SplitPalette split_palette(const Asset& asset, const Mesh& mesh, std::span<const Affinef> world) {
  SplitPalette palette;
  for (const std::uint32_t node : palette_nodes(asset, mesh)) {
    const Affinef matrix = mul(inverse_bind(asset, mesh, palette.screws.size()), world[node]);
    const Quatf turn = nearest_vqv(matrix).value.rotation;
    palette.stretches.push_back(mul(axes(matrix), to_mat3(inverse(turn))));
    palette.screws.push_back(to_dual_quat(VQf{turn, matrix.origin}));
  }
  return palette;
}

/// Raises `worst` to the furthest that a vertex of the mesh is from its linear place.
void compare_skinnings(const CheckInput& input, std::size_t index, const PosePlayer& player,
                       Note& worst) {
  const Asset& asset = input.asset;
  const Mesh& mesh = asset.meshes[index];
  const Positions positions = morphed_positions(asset, mesh, player.moment());
  const std::vector<Vec3f> linear =
      posed_vertices(asset, mesh, *positions, weights_of(mesh), player.world());
  const SplitPalette palette = split_palette(asset, mesh, player.world());
  std::vector<DualQuatf> screws;
  std::vector<float> weights;
  for (std::size_t vertex = 0; vertex < linear.size(); ++vertex) {
    screws.clear();
    weights.clear();
    Vec3f stretched;
    for_each_influence(*mesh.influences, vertex, [&](std::size_t entry, float weight) {
      stretched += transform_vector((*positions)[vertex], palette.stretches[entry]) * weight;
      screws.push_back(palette.screws[entry]);
      weights.push_back(weight);
    });
    if (screws.size() < 2) continue;
    const Vec3f screwed = transform_point(
        stretched, blend(screws, std::span<const float>(weights)).value_or(screws[0]));
    const double distance = length(screwed - linear[vertex]) * mesh.dual_quaternion;
    const double share = distance / input.objects.mesh_sizes[index];
    if (share > worst.share)
      worst = {.kind = worst.kind,
               .node = mesh.node,
               .moment = player.moment(),
               .distance = distance,
               .share = share};
  }
}

}  // namespace

std::optional<Note> note_dual_quaternions(const CheckInput& input) {
  const Asset& asset = input.asset;
  Note worst{NoteKind::dual_quaternion};
  for (std::size_t index = 0; index < asset.meshes.size(); ++index) {
    const Mesh& mesh = asset.meshes[index];
    if (mesh.dual_quaternion == 0) continue;
    PosePlayer player(asset, {}, find_anchor(asset));
    compare_skinnings(input, index, player, worst);
    for (std::size_t clip = 0; clip < asset.clip_info.size(); ++clip) {
      const doc::Clip& info = asset.clip_info[clip];
      const std::vector<float> times =
          times_to_sample(info, info, input.itself.clips[clip], true, input.tolerance);
      const std::size_t step =
          1 + times.size() * mesh.positions->size() / most_vertices_posed_a_clip;
      player.select(clip);
      for (std::size_t left = times.size(); left > 0; left -= std::min(left, step)) {
        player.seek({clip, times[left - 1]});
        compare_skinnings(input, index, player, worst);
      }
    }
  }
  if (worst.share <= input.tolerance) return std::nullopt;
  worst.engines = engines_where(input, [](const EngineProfile& engine) {
    return std::ranges::count(named_engines, engine.engine) > 0;
  });
  return worst;
}

Warning dual_quaternion_loss(const Asset& asset, const Note& note) {
  const double millimetres = 1000 * note.distance * asset.space.metres_per_unit;
  return {WarningKind::skin, Severity::loss, describe_node(asset.skeleton, note.node),
          "a linear skin in place of its dual quaternion one puts a vertex up to " +
              std::to_string(std::lround(std::ceil(millimetres))) + " mm off"};
}

}  // namespace rigor::detail
