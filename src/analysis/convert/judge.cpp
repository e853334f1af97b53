#include "convert/judge.hpp"

#include <algorithm>

#include "check/notes.hpp"
#include "convert/edits.hpp"
#include "convert/trial_poses.hpp"
#include "match/parts.hpp"
#include "measure/asset_facts.hpp"
#include "rigor/analysis/detail/pose_player.hpp"
#include "rigor/analysis/detail/skinning.hpp"
#include "rigor/document/detail/copied_joints.hpp"
#include "rigor/io/detail/needed_extensions.hpp"
#include "rigor/io/load.hpp"

namespace rigor {
namespace detail {
namespace {

/// The measure looks at many times, and not at all of them. This leaves room for the rest.
constexpr double safe_share = 0.97;

/// Keys never cost this many tolerances, so such an error has another cause.
constexpr double beyond_keys = 3;

bool has_same_motion(const Document& a, const Document& b) {
  return a.nodes == b.nodes && a.clips == b.clips && a.skins == b.skins && a.meshes == b.meshes &&
         a.space == b.space;
}

/// The sizes that `assembled` has, for a graft's nodes and meshes. Its own rest pose is not the
/// model's.
Objects objects_of_graft(const Reference& graft, const Objects& assembled) {
  Objects objects{.size = assembled.size};
  for (std::size_t node = 0; node < graft.asset->skeleton.size(); ++node) {
    const bool is_kept = node < graft.nodes.size() && graft.nodes[node];
    objects.node_sizes.push_back(is_kept ? assembled.node_sizes[*graft.nodes[node]]
                                         : static_cast<float>(assembled.size));
  }
  for (const Mesh& mesh : graft.asset->meshes)
    objects.mesh_sizes.push_back(objects.node_sizes[palette_nodes(*graft.asset, mesh)[0]]);
  return objects;
}

/// What `source` asks for and the engines cannot play, whatever the file.
void add_unplayed_losses(const Asset& source, const Goal& goal, Converted& output) {
  const Asset& result = *output.result;
  if (const std::optional<Note> note =
          note_hiding({result, {}, {}, goal.tolerance, goal.engines})) {
    output.diagnostics.push_back(
        {WarningKind::visibility, Severity::loss, describe_node(result.skeleton, note->node),
         "a clip hides it, which " + std::string(profile_of(note->engines[0]).title) + " ignores"});
  }
  // A bake for no real engine keeps what its source requires.
  for (const std::string& name : needed_extensions(*source.storage)) {
    const auto lacks_it = [&](Engine engine) { return lacks_extension(engine, name); };
    if (is_common_extension(name) ||
        (!goal.engines.empty() && std::ranges::none_of(goal.engines, lacks_it)))
      continue;
    output.diagnostics.push_back({WarningKind::extension, Severity::loss, "extensionsRequired",
                                  "engines do not read " + name.substr(0, 100) +
                                      ", so they show the file without what it adds"});
  }
  for (std::size_t i = 0; !output.assembly.merged.empty() && i < source.nodes.size(); ++i) {
    if (std::ranges::count(source.nodes[i].properties, copy_of_property, &doc::Property::name) == 0)
      continue;
    output.diagnostics.push_back(
        {WarningKind::unmatched, Severity::loss, describe_node(source.skeleton, i),
         "clips from other files do not move this copy of a joint; in Maya, put its mesh back "
         "where it was bound"});
    break;
  }
  if (goal.joints_only || !has_dual_quaternions(source)) return;
  const std::optional<Note> note = note_dual_quaternions(
      {source, match_itself(source), find_objects(source), goal.tolerance, {}});
  if (!note) return;
  output.raise_to({.vertex = {static_cast<float>(note->share), static_cast<float>(note->distance),
                              note->moment, note->node},
                   .vertex_distance = note->distance});
  output.diagnostics.push_back(dual_quaternion_loss(source, *note));
}

bool is_stopped(const Converted& output, Engine engine) {
  return std::ranges::any_of(output.obstacles, [&](const Note& note) {
    return std::ranges::count(note.engines, engine) > 0;
  });
}

}  // namespace

Judge::Judge(Goal goal, const Document& source, std::shared_ptr<const Inputs> inputs)
    : goal_(std::move(goal)), inputs_(std::move(inputs)) {
  require_tolerance(goal_.tolerance);
  if (inputs_ && has_same_motion(source, *inputs_->assembled->storage)) {
    source_ = inputs_->assembled;
    references_ = inputs_->references;
    return;
  }
  if (inputs_) {
    source_ = inputs_->assembled;
    carried_ = EngineMeter(*source_, pair_with(*source_, inputs_->references), goal_.tolerance)
                   .deviation({});
    inputs_ = nullptr;
  }
  Document upright = source;
  if (const std::optional<Error> error = validate(upright)) throw Refusal(*error);
  convert_to_gltf_space(upright);
  source_ = std::make_shared<const Asset>(value_or_refuse(to_asset(std::move(upright))));
  references_ = {own_reference(source_)};
}

std::vector<Pairing> Judge::pair_with(const Asset& played,
                                      std::span<const Reference> references) const {
  std::vector<Pairing> pairings;
  const Objects assembled = references.size() > 1 ? find_objects(*source_) : Objects{};
  for (const Reference& reference : references) {
    const Asset& asset = *reference.asset;
    Correspondence matches = reference.is_graft
                                 ? pairings[0].matches
                                 : match_output(asset, played, {reference.nodes}, goal_.tolerance);
    matches.nodes.resize(asset.skeleton.size());
    if (!matches.turns.empty()) matches.turns.resize(asset.skeleton.size());
    if (goal_.joints_only) matches.meshes.clear();
    matches.clips = reference.clips;
    matches.shares_times =
        std::ranges::all_of(matches.clips, [](const ClipPair& pair) { return pair.offset == 0; });
    matches.judges_rest = pairings.empty();
    pairings.push_back(
        {&asset, std::move(matches),
         reference.is_graft ? objects_of_graft(reference, assembled) : find_objects(asset)});
  }
  return pairings;
}

EngineMeter Judge::measure(std::string_view bytes, Converted& output) const {
  output.result =
      std::make_shared<const Asset>(or_refuse(load_from_memory(bytes), "its own output"));
  std::vector<Pairing> pairings = pair_with(*output.result, references_);
  // Without a clip, only bending the joints shows what fewer or coarser weights do.
  if ((output.weights.refitted > 0 || output.compressed) && output.refit.refitted.empty() &&
      !has_any_motion(*source_))
    pairings[0].poses = bent_poses(*pairings[0].source, *output.result, pairings[0].matches.nodes);

  EngineMeter meter(*output.result, std::move(pairings), goal_.tolerance, carried_, goal_.progress);
  for (const Engine engine : goal_.engines)
    output.raise_to(output.engines.emplace_back(meter.play_in(engine, goal_.fps)));
  if (goal_.engines.empty()) output.raise_to(meter.deviation({}));
  return meter;
}

double Judge::excess(const Converted& output, EngineMeter& meter) const {
  const double tolerance = goal_.tolerance;
  const bool lacks_weights = output.weights.distance > tolerance * meter.pairings()[0].objects.size;
  // Fewer weights move vertices whatever the keys, and a lost shear moves axes too. Neither moves a
  // joint.
  const auto mendable = [&](const Deviation& found) {
    const bool is_far = found.share() > beyond_keys * tolerance;
    if (is_far && output.refit.lost_shear > 0) return found.joint.share;
    const bool is_of_weights = lacks_weights || (is_far && output.weights.refitted > 0);
    return is_of_weights ? std::max(found.joint.share, found.axes.share) : found.share();
  };
  double worst = goal_.engines.empty() ? mendable(output) : 0;
  for (const EngineResult& engine : output.engines) {
    // Nor do keys help with what one engine alone does to the file.
    const Simulation how = simulation_of(*output.result, engine.engine);
    const bool is_its_own_doing =
        how.weights != WeightLimit{} || (how.product && output.needed_tolerance > 0) ||
        (engine.import_fps && engine.judged().share() > beyond_keys * tolerance);
    // An engine's rate was chosen with room for the error that any engine has.
    const bool is_resampled =
        engine.import_fps && engine.share() > tolerance && meter.deviation(how).share() > tolerance;
    worst = std::max<double>(
        worst, mendable(is_its_own_doing || is_resampled
                            ? meter.deviation({.product = output.needed_tolerance > 0 ? std::nullopt
                                                                                      : how.product,
                                               .nlerp = how.nlerp})
                            : engine.judged()));
  }
  return worst / (safe_share * tolerance);
}

void Judge::find_limits(Converted& output, EngineMeter& meter) const {
  const double tolerance = goal_.tolerance;
  const auto add_if = [&](ExportLimit limit, bool applies) {
    if (applies && std::ranges::count(output.limits, limit) == 0) output.limits.push_back(limit);
  };
  const bool is_off = !output.within_tolerance || !output.limits.empty();
  output.limits.clear();
  Deviation worst = output.engines.empty() ? Deviation(output) : Deviation{};
  for (const EngineResult& engine : output.engines) {
    if (engine.passed) continue;
    const Simulation how = simulation_of(*output.result, engine.engine);
    add_if(ExportLimit::weights, how.weights != WeightLimit{});
    // Axes tell a shear from what else is wrong, since weights do not move them.
    const auto adds_error = [&](const WorstCase Deviation::*part) {
      const double share = (meter.deviation({how.product}).*part).share;
      return share > std::max(tolerance, 1.125 * (meter.deviation({}).*part).share);
    };
    add_if(ExportLimit::shear,
           how.product && (adds_error(&Deviation::axes) || adds_error(&Deviation::joint) ||
                           adds_error(&Deviation::vertex)));
    add_if(ExportLimit::resampling,
           engine.at_frames &&
               engine.at_frames->share() > meter.deviation(how).share() + tolerance / 2);
    worst.raise_to(engine.judged());
  }
  if (is_off) {
    const double much = std::min<double>(tolerance * output.size, worst.worst().distance) / 2;
    const bool is_in_the_mesh =
        worst.vertex.share > 2 * std::max(worst.joint.share, worst.axes.share) &&
        output.refit.lost_shear <= tolerance;
    add_if(ExportLimit::weights,
           output.weights.refitted > 0 && (output.weights.distance > much / 4 || is_in_the_mesh));
    add_if(ExportLimit::shear, output.refit.lost_shear > tolerance);
    add_if(ExportLimit::fps, goal_.fps && (output.limits.empty() || output.keys.distance > much));
    add_if(ExportLimit::merge,
           std::ranges::any_of(output.assembly.merged,
                               [&](const MergedFile& file) { return file.cost.distance > much; }));
    add_if(ExportLimit::keys, output.limits.empty());
    if (output.needed_tolerance == 0) output.needed_tolerance = worst.share();
  }
  for (const Note& note : output.obstacles)
    add_if(note.kind == NoteKind::joint_count ? ExportLimit::joints : ExportLimit::engine, true);
}

void Judge::conclude(Converted& output, EngineMeter& meter) const {
  const Asset& result = *output.result;
  const Pairing& model = meter.pairings()[0];
  output.size = model.objects.size;
  if (!goal_.joints_only)
    output.vertices = count_vertices(*model.source) - model.matches.unmatched_vertices;
  output.correspondence = std::make_shared<const Correspondence>(
      match_output(*source_, result, match_itself(*source_), goal_.tolerance));
  if (!goal_.engines.empty())
    output.cross_fade =
        worst_cross_fade(*source_, result, *output.correspondence, goal_.engines, goal_.tolerance);

  note_structure(
      {result, match_itself(result), find_objects(result), goal_.tolerance, goal_.engines},
      output.obstacles);
  std::erase_if(output.obstacles, [](const Note& note) { return note.engines.empty(); });
  output.within_tolerance = goal_.engines.empty()
                                ? output.share() <= goal_.tolerance
                                : std::ranges::all_of(output.engines, &EngineResult::passed);
  find_limits(output, meter);
  for (EngineResult& engine : output.engines) engine.passed &= !is_stopped(output, engine.engine);
  output.within_tolerance &= output.obstacles.empty();

  std::vector<std::shared_ptr<const edit::RootMotion>> travel(result.clips.size());
  for (const Reference& reference : references_) {
    for (const ClipPair& pair : reference.clips) travel[pair.other] = pair.travel;
  }
  for (std::size_t i = 0; inputs_ && i < inputs_->tests.size(); ++i)
    inputs_->tests[i](output, travel);
  if (std::ranges::count(goal_.accept, WarningKind::motion) > 0)
    std::erase(output.limits, ExportLimit::retarget);

  std::vector<Warning>& diagnostics = output.diagnostics = output.document.warnings;
  if (!goal_.joints_only) {
    std::ranges::move(
        find_losses(*model.source, result, model.matches, model.objects, goal_.tolerance),
        std::back_inserter(diagnostics));
  }
  add_unplayed_losses(*source_, goal_, output);
  output.partly_measured = std::ranges::any_of(diagnostics, hides_motion);
  output.lost = lost_kinds(diagnostics, goal_.accept);
}

}  // namespace detail

std::string_view to_string(ExportLimit limit) {
  constexpr std::array names{"weights", "shear", "fps", "joints", "merge", "resampling",
                             "engine",  "loop",  "pin", "mirror", "keys",  "retarget"};
  return names.at(static_cast<std::size_t>(limit));
}

}  // namespace rigor
