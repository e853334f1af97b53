#include "rigor/analysis/export.hpp"

#include <algorithm>

#include "bake/rewrite.hpp"
#include "measure/objects.hpp"
#include "rigor/io.hpp"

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

double smallest_moving_size(const Asset& asset) {
  const Objects objects = find_objects(asset);
  double size = objects.size;
  for (const doc::Clip& clip : asset.clip_info) {
    for (const Track& track : clip.tracks)
      size = std::min(size, double{objects.node_sizes[track.joint]});
  }
  return size;
}

class Exporter {
 public:
  Exporter(Assembly assembly, const ExportOptions& options)
      : options_(options),
        engines_(options.engines.empty() ? std::vector(named_engines.begin(), named_engines.end())
                                         : options.engines),
        prepared_(value_or_refuse(conform_to_gltf(std::move(assembly.document)))),
        source_(std::make_shared<const Asset>(value_or_refuse(to_asset(prepared_)))),
        base_{.assembly = std::move(assembly.report), .source = source_} {
    base_.weight_limit = options.weights.value_or(lowest_weight_limit(engines_));
    base_.applied = take_edit(prepared_, edit::apply_root_transforms(std::move(prepared_)));
    base_.weights =
        take_edit(prepared_, edit::limit_weights(std::move(prepared_), base_.weight_limit));
    for (const MergedFile& file : base_.assembly.merged)
      merge_distance_ = std::max(merge_distance_, file.cost.distance);
  }

  /// Keys get most of the tolerance, and less of it while that brings the whole within.
  [[nodiscard]] Exported run() const {
    constexpr int most_attempts = 5;
    Exported best = attempt(0.9);
    if (best.within_tolerance || source_->clips.empty()) return best;
    // If the closest keys cannot bring it within, more than a few are not worth their size.
    const double least = worst_share(attempt(0.05));
    const double wanted =
        least <= options_.tolerance ? options_.tolerance : least + options_.tolerance / 2;
    double share = 0.9;
    for (int i = 1; worst_share(best) > wanted; ++i)
      best = attempt(i < most_attempts ? share *= 0.65 : 0.05);
    return best;
  }

 private:
  static double worst_share(const Exported& exported) {
    return std::ranges::max(exported.engines, {}, &EngineDeviation::share).share;
  }

  /// The edits that depend on how much of the tolerance the keys may take.
  [[nodiscard]] Exported attempt(double share) const {
    Exported result = base_;
    Document& document = result.document = prepared_;
    const double closeness = std::max(share * options_.tolerance / 8, 2e-6);
    result.refit = refit_if_needed(document, *source_, engines_, refit_for(engines_, closeness),
                                   share * options_.tolerance / 2, false);
    result.unmirrored = take_edit(document, edit::unmirror_meshes(std::move(document)));
    result.keys = take_edit(
        document, options_.fps
                      ? edit::resample_keys(std::move(document), *options_.fps)
                      : edit::reduce_keys(std::move(document), share * options_.tolerance *
                                                                   smallest_moving_size(*source_)));
    result.connected = take_edit(document, edit::connect_skins(std::move(document)));

    Written written = write_and_read(document);
    result.glb = std::move(written.glb);
    result.warnings = std::move(written.warnings);
    result.result = std::make_shared<const Asset>(std::move(written.asset));
    measure(*result.result, result);
    return result;
  }

  void measure(const Asset& written, Exported& result) const {
    Versions versions(*source_, written, options_.tolerance);
    bool engine_drops_weights = false;
    for (const Engine engine : engines_) {
      const Difference& difference = versions.in(engine, true);
      const Peaks& peaks = difference.worst;
      const Peak& worst = peaks.vertex.share >= peaks.joint.share ? peaks.vertex : peaks.joint;
      const std::uint32_t most_joints = profile_of(engine).joints_per_skin;
      const auto is_too_large = [&](const Skin& skin) {
        return most_joints > 0 && skin.size() > most_joints;
      };
      // The assembly is already that far from the files that its clips came from.
      EngineDeviation error{.engine = engine,
                            .joint_distance = difference.joint_distance + merge_distance_,
                            .vertex_distance = difference.vertices > 0
                                                   ? difference.vertex_distance + merge_distance_
                                                   : 0,
                            .share = worst.share + merge_distance_ / difference.size,
                            .clip = worst.moment.clip,
                            .time = worst.moment.time,
                            .node = worst.node,
                            .axis_error = peaks.axes.share,
                            .too_many_joints = std::ranges::any_of(written.skins, is_too_large)};
      error.passed = error.share <= options_.tolerance && !error.too_many_joints;
      result.within_tolerance &= error.passed;
      result.engines.push_back(error);
      result.size = difference.size;
      result.vertices = difference.vertices;
      engine_drops_weights |= !error.passed && &difference != &versions.in(engine, false);
    }
    if (source_->clips.size() > 1)
      result.cross_fade_distance = versions.cross_fade_distance(engines_);
    result.partly_measured = hides_motion(result.warnings) || !versions.has_all_vertices();
    if (!result.within_tolerance) find_limits(engine_drops_weights, result);
  }

  void find_limits(bool engine_drops_weights, Exported& result) const {
    const double much = options_.tolerance * result.size / 2;
    const auto add_if = [&](ExportLimit limit, bool applies) {
      if (applies) result.limits.push_back(limit);
    };
    add_if(ExportLimit::weights, engine_drops_weights || result.weights.distance > much);
    add_if(ExportLimit::shear, result.refit.lost_shear > options_.tolerance);
    add_if(ExportLimit::fps, options_.fps && result.keys.distance > much);
    add_if(ExportLimit::joints,
           std::ranges::any_of(result.engines, &EngineDeviation::too_many_joints));
    add_if(ExportLimit::merge, merge_distance_ > much);
  }

  const ExportOptions& options_;
  std::vector<Engine> engines_;
  Document prepared_;
  std::shared_ptr<const Asset> source_;
  Exported base_;
  double merge_distance_ = 0;
};

}  // namespace
}  // namespace detail

Result<Exported> export_glb(Assembly assembly, const ExportOptions& options) {
  return detail::catch_refusal({}, [&] {
    detail::require_tolerance(options.tolerance);
    return detail::Exporter(std::move(assembly), options).run();
  });
}

std::string_view to_string(ExportLimit limit) {
  constexpr std::array<std::string_view, 5> names{"weights", "shear", "fps", "joints", "merge"};
  return names.at(static_cast<std::size_t>(limit));
}

}  // namespace rigor
