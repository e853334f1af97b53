#include "rigor/analysis/export.hpp"

#include <algorithm>

#include "convert/clips_only.hpp"
#include "convert/driver.hpp"

namespace rigor {
namespace detail {
namespace {

std::uint32_t lowest_weight_limit(std::span<const Engine> engines) {
  std::uint32_t lowest = 0;
  for (const Engine engine : engines) {
    const std::uint32_t limit = profile_of(engine).weights.per_vertex;
    if (limit > 0 && (lowest == 0 || limit < lowest)) lowest = limit;
  }
  return lowest;
}

/// `refit_to` is the engines whose scale rules the file has to follow.
Recipe<Exported> glb_recipe(const Judge& judge, const ExportOptions& options,
                            std::uint32_t weight_limit, const std::vector<Engine>& refit_to) {
  const Goal& goal = judge.goal();
  const Edit refit = [&goal, refit_to](Converted& output, double budget) {
    const double share = budget * goal.tolerance;
    refit_if_needed(output, refit_to, refit_for(refit_to, share / 8), share / 2);
  };
  const Edit choose_keys = [&goal, size = smallest_moving_size(*judge.source())](Converted& output,
                                                                                 double budget) {
    if (goal.compress) budget *= share_before_rounding;
    output.keys =
        goal.fps ? run_edit(output.document, edit::resample_keys, *goal.fps)
                 : run_edit(output.document, edit::reduce_keys, budget * goal.tolerance * size);
  };
  // Meshes go last, so that the skeleton and the keys are those of an export that has them.
  const Edit drop_meshes = [&goal](Converted& output, double /*budget*/) {
    if (goal.joints_only) keep_only_clips(output.document);
  };
  const bool names_babylon = std::ranges::count(options.engines, Engine::babylon) > 0;
  return {
      .edits = {conform, edit_by(edit::skin_skeletons), edit_by(edit::separate_unskinned_meshes),
                edit_into(&Converted::applied, edit::apply_root_transforms),
                only_for({Engine::blender}, goal.engines, edit_by(edit::rescale_skinned_meshes)),
                edit_into(&Converted::weights, edit::limit_weights, weight_limit)},
      .fits = {refit, edit_into(&Converted::unmirrored, edit::unmirror_meshes), choose_keys,
               only_for({Engine::three, Engine::babylon}, goal.engines,
                        edit_by(edit::lift_skinned_mesh_tracks)),
               edit_by(edit::complete_clips,
                       names_babylon ? edit::PartialClips::complete : edit::PartialClips::keep),
               only_for({Engine::three, Engine::bevy}, goal.engines,
                        edit_by(edit::rename_siblings)),
               edit_into(&Converted::connected, edit::connect_skins), drop_meshes},
      .write = glb_writer<Exported>(judge)};
}

Exported export_assembly(Assembly assembly, const ExportOptions& options) {
  require_nodes(assembly);
  std::vector<Engine> engines =
      options.compress ? engines_for_compression(options.engines) : or_all_engines(options.engines);
  const Judge judge({engines, options.tolerance, options.fps, options.accept, options.clips_only,
                     options.compress, options.progress},
                    assembly.document, assembly.inputs);
  Exported start;
  start.document = std::move(assembly.document);
  start.assembly = std::move(assembly.report);
  start.weight_limit = options.weights.value_or(lowest_weight_limit(engines));
  Exported exported =
      convert(start, glb_recipe(judge, options, start.weight_limit, engines), judge);
  if (!options.engines.empty() || std::ranges::count(exported.limits, ExportLimit::shear) == 0)
    return exported;

  // Nobody asked for an engine that cannot shear, so the others do not lose the shear for its sake.
  std::erase_if(
      engines, [](Engine engine) { return profile_of(engine).product != EngineProduct::matrices; });
  start.needed_tolerance = exported.needed_tolerance;
  return convert(start, glb_recipe(judge, options, start.weight_limit, engines), judge);
}

}  // namespace
}  // namespace detail

Result<Exported> export_glb(Assembly assembly, const ExportOptions& options) {
  return detail::catch_refusal(
      {}, [&] { return detail::export_assembly(std::move(assembly), options); });
}

}  // namespace rigor
