#include "rigor/analysis/bake.hpp"

#include <algorithm>

#include "convert/driver.hpp"
#include "convert/shared_frames.hpp"
#include "rigor/document/detail/hidden_meshes.hpp"
#include "rigor/edit/detail/find_splits.hpp"
#include "rigor/edit/engines.hpp"
#include "rigor/io.hpp"

namespace rigor {
namespace detail {
namespace {

/// The share of its budget that one node or one track gets.
constexpr double share_of_a_track = 0.25;

std::vector<Engine> engines_of(const BakeOptions& options) {
  if (!options.engines.empty())
    return options.compress ? engines_for_compression(options.engines) : options.engines;
  return {Engine::classic, Engine::softimage, Engine::aligned};
}

/// `shared_splits` is what all the files of its skeleton have, if it is baked with others.
Baked bake_asset(const Asset& asset, const BakeOptions& options,
                 const std::optional<std::vector<std::uint32_t>>& shared_splits) {
  if (!asset.source) throw Refusal("only an asset that was loaded from a file can be baked");
  Baked start;
  start.document = value_or_refuse(to_document(asset));
  if (!start.document.gltf_source) detach_hidden_meshes(start.document);
  // A bake keeps the times that glTF can hold, so the reference has them too.
  conform(start, 0);
  const std::vector<Engine> engines = engines_of(options);
  const Judge judge({engines, options.tolerance, {}, options.accept, false, options.compress},
                    start.document);

  const Edit refit = [&](Converted& output, double budget) {
    edit::RefitOptions how = refit_for(engines, share_of_a_track * budget * options.tolerance);
    if (shared_splits) {
      how.also_split = *shared_splits;
      how.split_tolerance = share_of_a_track * options.tolerance;
    }
    refit_if_needed(output, engines, how, options.tolerance);
  };
  // three.js and Babylon.js move a mesh twice if it is a joint of its own skin.
  const Edit free_meshes = [](Converted& output, double /*budget*/) {
    const Document& document = output.document;
    const auto has_mesh = [&](const doc::Skin& skin) {
      return std::ranges::any_of(
          skin.joints, [&](std::uint32_t joint) { return document.nodes[joint].skin.has_value(); });
    };
    if (std::ranges::any_of(document.skins, has_mesh))
      run_edit(output.document, edit::lift_skinned_mesh_tracks);
  };
  Baked baked =
      convert(std::move(start),
              {.edits = {edit_by(edit::separate_unskinned_meshes)},
               .fits = {refit, free_meshes,
                        only_for({Engine::babylon}, engines,
                                 edit_by(edit::complete_clips, edit::PartialClips::complete)),
                        edit_into(&Converted::connected, edit::connect_skins)},
               .write = glb_writer<Baked>(judge)},
              judge);
  baked.nodes_added = baked.result->skeleton.size() - asset.skeleton.size();
  return baked;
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
      value_or_refuse(find_splits(rig, refit_for(engines, share_of_a_track * options.tolerance)));
  if (!splits.empty() && plays_as_authored(asset, engines, options.tolerance)) splits.clear();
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
    if (splits) skeletons[i] = shared.add(asset->skeleton, *splits);
  }

  for (std::size_t i = 0; i < count; ++i) {
    const Result<Asset> asset = load(i);
    const auto bake_one = [&] {
      const bool is_shared = skeletons[i] && std::ranges::count(skeletons, skeletons[i]) > 1;
      return detail::bake_asset(
          *asset, options,
          is_shared ? std::optional(shared.splits_for(asset->skeleton, *skeletons[i]))
                    : std::nullopt);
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
  return detail::catch_refusal(asset.path,
                               [&] { return detail::bake_asset(asset, options, std::nullopt); });
}

}  // namespace rigor
