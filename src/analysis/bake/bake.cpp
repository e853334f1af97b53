#include "rigor/analysis/bake.hpp"

#include <algorithm>

#include "bake/rewrite.hpp"
#include "bake/shared_frames.hpp"
#include "rigor/document/detail/hidden_meshes.hpp"
#include "rigor/edit/detail/find_splits.hpp"
#include "rigor/io.hpp"

namespace rigor {
namespace detail {
namespace {

/// The share of the tolerance that one node or one track starts with.
constexpr double first_closeness = 0.25;

std::vector<Engine> engines_of(const BakeOptions& options) {
  if (!options.engines.empty()) return options.engines;
  if (options.target == BakeTarget::classic) return {Engine::classic};
  return {Engine::classic, Engine::softimage, Engine::aligned};
}

/// The asset as glTF can hold it, still under its own rules.
Document bake_input(const Asset& asset) {
  if (!asset.source) throw Refusal("only an asset that was loaded from a file can be baked");
  Document document = value_or_refuse(to_document(asset));
  if (!document.gltf_source) detach_hidden_meshes(document);
  return value_or_refuse(conform_to_gltf(std::move(document)));
}

/// Fills in the errors. Returns the share that a closer refit could still take away.
double measure_bake(Versions& versions, const BakeOptions& options, double lost_shear,
                    Baked& baked) {
  const std::vector<Engine> engines = engines_of(options);
  double by_products = 0;
  double in_all = 0;
  for (const Engine engine : engines) {
    by_products = std::max(by_products, double{versions.in(engine, false).worst.share()});
    const Difference& difference = versions.in(engine, true);
    in_all = std::max(in_all, double{difference.worst.share()});
    baked.size = difference.size;
    baked.vertices = difference.vertices;
    baked.joint_distance = std::max(baked.joint_distance, difference.joint_distance);
    baked.vertex_distance = std::max(baked.vertex_distance, difference.vertex_distance);
    baked.axis_error = std::max(baked.axis_error, double{difference.worst.axes.share});
  }
  baked.within_tolerance = in_all <= options.tolerance;
  baked.lost_shear = lost_shear > options.tolerance && by_products > options.tolerance;
  baked.lost_weights = in_all > std::max(by_products, options.tolerance);
  if (by_products <= options.tolerance || lost_shear < options.tolerance / 10) return by_products;
  // Where shear is lost, axes and vertices are off whatever the keys. Joints are not.
  double joints = 0;
  for (const Engine engine : engines)
    joints = std::max(joints, double{versions.in(engine, false).worst.joint.share});
  return std::max(joints, versions.axis_error_beyond_shear(engines[0]));
}

/// A track's error grows on its way down the hierarchy, by as much as the rig's depth and levers
/// make of it. So the file is measured, and written again with closer tracks while that helps.
/// `input` is `bake_input(asset)`. `shared_splits` is what all the files of its skeleton have, if
/// it is baked with others.
Baked bake_document(const Asset& asset, const Document& input, const BakeOptions& options,
                    const std::optional<std::vector<std::uint32_t>>& shared_splits) {
  constexpr double float_noise = 2e-6;
  const Asset source = value_or_refuse(to_asset(input));
  const std::vector<Engine> engines = engines_of(options);
  edit::RefitOptions refit = refit_for(engines, first_closeness * options.tolerance);
  if (shared_splits) refit.also_split = *shared_splits;

  for (double last_error = std::numeric_limits<double>::infinity();;) {
    Document document = input;
    edit::RefitCost cost =
        refit_if_needed(document, source, engines, refit, options.tolerance, true);
    const edit::ConnectCost connected =
        take_edit(document, edit::connect_skins(std::move(document)));
    Written written = write_and_read(document);

    Baked baked{.glb = std::move(written.glb),
                .splits = std::move(cost.splits),
                .tracks_written = cost.tracks_written,
                .keys_written = cost.keys_written,
                .diagnostics = std::move(written.warnings),
                .nodes_refitted = cost.refitted.size(),
                .joints_added = connected.joined.size(),
                .nodes_added = written.asset.skeleton.size() - asset.skeleton.size()};
    Versions versions(source, written.asset, options.tolerance);
    const double error = measure_bake(versions, options, cost.lost_shear, baked);

    // The margin is for the times that were not measured.
    const double wanted = baked.tracks_written > 0 ? 0.8 * options.tolerance : options.tolerance;
    if (error > wanted && error <= 0.8 * last_error && refit.track_tolerance > float_noise) {
      last_error = error;
      refit.track_tolerance =
          max(refit.track_tolerance * max(0.5 * wanted / error, 0.05), float_noise);
      if (!shared_splits) refit.split_tolerance = refit.track_tolerance;
      continue;
    }
    const bool has_changed = baked.nodes_refitted > 0 || !baked.splits.empty();
    if (source.clips.size() > 1)
      baked.cross_fade_distance = has_changed ? versions.cross_fade_distance(engines) : 0;
    baked.partly_measured = hides_motion(baked.diagnostics) || !versions.has_all_vertices();
    for (const Warning& warning : baked.diagnostics) baked.warnings.push_back(warning.message());
    return baked;
  }
}

/// What the asset needs on its own. It reads no more of the file than `load` did.
std::vector<std::uint32_t> needed_splits(const Asset& asset, const BakeOptions& options) {
  Document rig{.nodes = std::vector<doc::Node>(asset.skeleton.size())};
  for (std::size_t i = 0; i < rig.nodes.size(); ++i) {
    const Joint& joint = asset.skeleton.joints()[i];
    rig.nodes[i] = {joint.name, joint.parent, joint.rule, cast<double>(joint.rest), joint.shear};
  }
  for (const doc::Clip& clip : asset.clip_info)
    rig.clips.push_back({.start = clip.start, .end = clip.end, .tracks = clip.tracks});

  const std::vector<Engine> engines = engines_of(options);
  std::vector<std::uint32_t> splits =
      value_or_refuse(find_splits(rig, refit_for(engines, first_closeness * options.tolerance)));
  if (!splits.empty() && Versions(asset, asset, options.tolerance).agree_in(engines, true))
    splits.clear();
  return splits;
}

}  // namespace
}  // namespace detail

void bake_each(std::size_t count, const std::function<Result<Asset>(std::size_t)>& load,
               const std::function<void(std::size_t, Result<Baked>)>& done,
               const BakeOptions& options) {
  detail::SharedFrames shared;
  std::vector<std::optional<std::size_t>> skeletons(count);
  for (std::size_t i = 0; i < count && count > 1; ++i) {
    // A file that is refused here is refused again below, and reported then.
    const Result<Asset> asset = load(i);
    if (!asset || !asset->source) continue;
    const auto splits = detail::catch_refusal({}, [&] {
      detail::require_tolerance(options.tolerance);
      return detail::needed_splits(*asset, options);
    });
    if (splits) skeletons[i] = shared.add(asset->nodes, *splits);
  }

  for (std::size_t i = 0; i < count; ++i) {
    const Result<Asset> asset = load(i);
    const auto bake_one = [&] {
      detail::require_tolerance(options.tolerance);
      const Document input = detail::bake_input(*asset);
      const bool is_shared = skeletons[i] && std::ranges::count(skeletons, skeletons[i]) > 1;
      return detail::bake_document(
          *asset, input, options,
          is_shared ? std::optional(shared.splits_for(input.nodes, *skeletons[i])) : std::nullopt);
    };
    done(i, asset ? detail::catch_refusal(asset->path, bake_one) : asset.error());
  }
}

std::vector<Result<Baked>> bake(std::span<const Asset> assets, const BakeOptions& options) {
  std::vector<Result<Baked>> results;
  bake_each(
      assets.size(), [&](std::size_t i) { return Result<Asset>(assets[i]); },
      [&](std::size_t /*i*/, Result<Baked> baked) { results.push_back(std::move(baked)); },
      options);
  return results;
}

Result<Baked> bake(const Asset& asset, const BakeOptions& options) {
  return detail::catch_refusal(asset.path, [&] {
    detail::require_tolerance(options.tolerance);
    return detail::bake_document(asset, detail::bake_input(asset), options, std::nullopt);
  });
}

}  // namespace rigor
