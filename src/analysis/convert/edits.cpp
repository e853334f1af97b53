#include "convert/edits.hpp"

#include <algorithm>
#include <set>

#include "measure/pose_meter.hpp"
#include "rigor/io/detail/needed_extensions.hpp"

namespace rigor::detail {

Edit only_for(std::initializer_list<Engine> wanting, std::span<const Engine> engines,
              const Edit& edit) {
  const bool is_wanted = std::ranges::find_first_of(engines, wanting) != engines.end();
  return is_wanted ? edit : [](Converted& /*output*/, double /*budget*/) {};
}

GlbOptions glb_options_for(std::span<const Engine> engines, const Document& document) {
  // A bare hierarchy that is baked for no real engine stays as it is.
  const bool is_for_real = std::ranges::find_first_of(engines, named_engines) != engines.end();
  GlbOptions options{.mend_scenes = is_for_real || !document.meshes.empty()};
  const std::vector<std::string> needed = needed_extensions(document);
  for (const Engine engine : engines) {
    for (const std::string_view name : profile_of(engine).lacked_extensions)
      options.lacked_extensions.emplace_back(name);
    std::ranges::copy_if(needed, std::back_inserter(options.lacked_extensions),
                         [&](const std::string& name) { return lacks_extension(engine, name); });
  }
  return options;
}

void require_nodes(const Assembly& assembly) {
  const Document& left = assembly.document;
  const std::vector<std::string>& hidden = assembly.report.pruned.hidden_meshes;
  const auto carries = [](const doc::Node& node) { return node.mesh || node.camera || node.light; };
  const bool is_bare = left.clips.empty() && std::ranges::none_of(left.nodes, carries);
  if (!left.nodes.empty() && (hidden.empty() || !is_bare)) return;
  throw Refusal(hidden.empty() ? "it has no mesh, joint or other node to export"
                               : "all its meshes are hidden, so there is nothing to export; pass "
                                 "--keep \"" +
                                     hidden[0] + "\" to show that one");
}

edit::RefitOptions refit_for(std::span<const Engine> engines, double closeness) {
  constexpr double float_noise = 2e-6;
  closeness = std::max(closeness, float_noise);
  edit::RefitOptions options{
      .rules = {}, .track_tolerance = closeness, .split_tolerance = closeness};
  for (const Engine engine : engines) {
    const EngineProduct product = profile_of(engine).product;
    // Under a mirror Unreal multiplies matrices, which is `aligned` wherever nothing shears.
    options.rules.push_back(product == EngineProduct::unreal ? ScaleRule::aligned
                                                             : rule_of(product));
    options.mirrors_as_matrices |= product == EngineProduct::unreal;
  }
  return options;
}

bool plays_as_authored(const Asset& asset, std::span<const Engine> engines, double tolerance) {
  std::set<std::optional<EngineProduct>> products;
  for (const Engine engine : engines)
    products.insert(simplest_product(asset, profile_of(engine).product));
  products.erase(std::nullopt);
  if (products.empty()) return true;

  const Objects objects = find_objects(asset);
  Correspondence part = match_itself(asset);
  const std::vector<ClipPair> clips = std::exchange(part.clips, {});
  // The rest pose first, and then ever more clips at once, so that it stops soon if it fails.
  for (std::size_t first = 0, count = 0; first < clips.size() || count == 0;
       first += count, count = 4 * count + 1) {
    const auto some = std::span(clips).subspan(first, std::min(count, clips.size() - first));
    part.clips.assign(some.begin(), some.end());
    for (const std::optional<EngineProduct>& product : products) {
      if (measure_difference(Comparison(asset, asset, part, objects, {tolerance, {product}}))
              .worst.share() > tolerance)
        return false;
    }
  }
  return true;
}

void refit_if_needed(Converted& output, std::span<const Engine> engines,
                     const edit::RefitOptions& options, double tolerance) {
  Document& document = output.document;
  // Every rule plays a sheared matrix alike, and no engine that multiplies VQVs can load one.
  const auto shears = [](const doc::Node& node) { return node.shear != Mat3f{}; };
  const bool must_lose_shear = std::ranges::max(options.rules) != ScaleRule::classic &&
                               std::ranges::any_of(document.nodes, shears);
  if (must_lose_shear || !options.also_split.empty() ||
      !plays_as_authored(*output.source, engines, tolerance)) {
    output.refit = run_edit(document, edit::refit, options);
  } else if (std::ranges::min(options.rules) == ScaleRule::classic) {
    for (doc::Node& node : document.nodes) node.rule = ScaleRule::classic;
  }
}

}  // namespace rigor::detail
