#include "bake/rewrite.hpp"

#include <algorithm>

#include "rigor/io.hpp"

namespace rigor::detail {
namespace {

bool have_same_meshes(const Asset& a, const Asset& b) {
  return std::ranges::equal(a.meshes, b.meshes, [](const Mesh& x, const Mesh& y) {
    return x.node == y.node && x.positions->size() == y.positions->size();
  });
}

Pose halfway_between(const Asset& asset, const std::array<Moment, 2>& moments) {
  Pose pose(asset.skeleton.size());
  Pose other(asset.skeleton.size());
  sample(asset.clips[*moments[0].clip], moments[0].time, pose);
  sample(asset.clips[*moments[1].clip], moments[1].time, other);
  for (std::size_t i = 0; i < pose.size(); ++i) pose.set(i, lerp(pose.get(i), other.get(i), 0.5F));
  return pose;
}

}  // namespace

edit::RefitOptions refit_for(std::span<const Engine> engines, double closeness) {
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

void forget_rules(Document& document) {
  for (doc::Node& node : document.nodes) node.rule = ScaleRule::classic;
}

Written write_and_read(const Document& document) {
  Glb glb = value_or_refuse(to_glb(document));
  Asset asset = or_refuse(load_from_memory(glb.bytes), "its own output");
  glb.warnings.insert(glb.warnings.begin(), document.warnings.begin(), document.warnings.end());
  return {std::move(glb.bytes), std::move(asset), std::move(glb.warnings)};
}

bool hides_motion(std::span<const Warning> warnings) {
  return std::ranges::any_of(warnings, rigor::hides_motion);
}

Versions::Versions(const Asset& source, const Asset& result, double tolerance)
    : source_(source),
      result_(result),
      tolerance_(tolerance),
      matches_(have_same_meshes(source, result) ? match_itself(source)
                                                : match(source, result, {.by_index = true})) {}

Simulation Versions::simulation(Engine engine, bool with_weights) const {
  Simulation how{.product = simplest_product(result_, profile_of(engine).product)};
  const auto is_limited = [&](const Mesh& mesh) {
    return mesh.influences && limited_weights(mesh, profile_of(engine).weights) != mesh.influences;
  };
  if (with_weights && std::ranges::any_of(result_.meshes, is_limited))
    how.weights = profile_of(engine).weights;
  return how;
}

std::vector<Simulation> Versions::distinct_products(std::span<const Engine> engines) const {
  std::vector<Simulation> distinct;
  for (const Engine engine : engines) {
    const Simulation how = simulation(engine, false);
    if (std::ranges::count(distinct, how) == 0) distinct.push_back(how);
  }
  return distinct;
}

const Difference& Versions::in(Engine engine, bool with_weights) {
  const Simulation how = simulation(engine, with_weights);
  for (const auto& [known, difference] : measured_) {
    if (known == how) return difference;
  }
  return measured_
      .emplace_back(how, measure_difference(source_, result_, matches_, {tolerance_, how}))
      .second;
}

double Versions::axis_error_beyond_shear(Engine engine) const {
  Correspondence nodes_alone = matches_;
  nodes_alone.meshes.clear();
  const MeasureOptions options{tolerance_, simulation(engine, false), {.without_shear = true}};
  return measure_difference(source_, result_, nodes_alone, options).worst.axes.share;
}

bool Versions::agree_in(std::span<const Engine> engines, bool with_axes) const {
  const std::vector<Simulation> products = distinct_products(engines);
  Correspondence part = matches_;
  const std::span<const ClipPair> clips = matches_.clips;
  // The rest pose first, and then ever more clips at once.
  for (std::size_t first = 0, count = 0; first < clips.size() || count == 0;
       first += count, count = 4 * count + 1) {
    const std::span<const ClipPair> some =
        clips.subspan(first, std::min(count, clips.size() - first));
    part.clips.assign(some.begin(), some.end());
    for (const Simulation& how : products) {
      const Peaks worst = measure_difference(source_, result_, part, {tolerance_, how}).worst;
      if ((with_axes ? worst.share() : max(worst.joint.share, worst.vertex.share)) > tolerance_)
        return false;
    }
  }
  return true;
}

double Versions::cross_fade_distance(std::span<const Engine> engines) const {
  const std::size_t clips = source_.clips.size();
  const std::size_t most = std::clamp<std::size_t>((1U << 16) / source_.skeleton.size(), 2, 256);
  std::vector<std::array<Pose, 2>> poses;
  for (std::size_t i = 0; i < most; ++i) {
    // Every clip meets its neighbours first. Irrational steps spread the times over both.
    const auto moment = [&](std::size_t clip, double step) {
      const doc::Clip& info = source_.clip_info[clip % clips];
      const auto share = static_cast<float>(std::fmod(0.5 + step * static_cast<double>(i), 1));
      return Moment{clip % clips, std::lerp(info.start, info.end, share)};
    };
    const std::array moments{moment(i, 0.7548776662),
                             moment(i + 1 + i / clips % (clips - 1), 0.5698402910)};
    poses.push_back({halfway_between(source_, moments), halfway_between(result_, moments)});
  }
  double furthest = 0;
  for (const Simulation& how : distinct_products(engines)) {
    const Peaks worst = measure_poses(source_, result_, matches_, {tolerance_, how}, poses);
    furthest = std::max({furthest, double{worst.joint.distance}, double{worst.vertex.distance}});
  }
  return furthest;
}

edit::RefitCost refit_if_needed(Document& document, const Asset& source,
                                std::span<const Engine> engines, const edit::RefitOptions& options,
                                double tolerance, bool with_axes) {
  Result<edit::Edited<edit::RefitCost>> refitted = edit::refit(document, options);
  const bool is_unchanged =
      refitted && refitted->cost.splits.empty() && refitted->cost.refitted.empty();
  // Every rule plays a sheared matrix alike, and no engine that multiplies VQVs can load one.
  const auto shears = [](const doc::Node& node) { return node.shear != Mat3f{}; };
  const bool must_lose_shear = std::ranges::max(options.rules) != ScaleRule::classic &&
                               std::ranges::any_of(document.nodes, shears);
  const bool is_needed = is_unchanged || must_lose_shear || !options.also_split.empty() ||
                         !Versions(source, source, tolerance).agree_in(engines, with_axes);
  if (is_needed) return take_edit(document, std::move(refitted));
  const ScaleRule rule = std::ranges::min(options.rules);  // `classic`, if any engine follows it.
  if (rule == ScaleRule::classic) forget_rules(document);
  return {};
}

}  // namespace rigor::detail
