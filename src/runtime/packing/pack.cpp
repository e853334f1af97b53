#include "rigor/runtime/pack.hpp"

#include <algorithm>
#include <cmath>

#include "packing/add_samples.hpp"
#include "packing/bit_search.hpp"
#include "packing/sample_rate.hpp"
#include "skinning/skin_data.hpp"

namespace rigor {
namespace {

using detail::SampledPoses;
using detail::SampleGrid;

/// The search stops this far inside each bound, because the last bits of a decoded float differ
/// from one CPU to another.
constexpr double searched_share = 0.98;

/// What may be lost by taking one track as constant, as a share of the precision. Where such losses
/// add up to too much, the next is tried.
constexpr std::array negligible_shares{0.25, 0.06, 0.01};

/// Each try keeps the own keys of the tracks that the one before could not follow.
constexpr int most_tries = 6;

std::optional<Error> options_fault(const PackOptions& options, const Skeleton& skeleton) {
  if (!detail::is_finite(options.precision) || options.precision <= 0)
    return error_at("precision", "must be a finite length above 0");
  for (const auto& [name, length] : {std::pair("reach", options.reach),
                                     {"tolerance", options.tolerance},
                                     {"tolerance_reach", options.tolerance_reach}}) {
    if (!detail::is_finite(length) || length < 0)
      return error_at(name, "must be a finite length, and not negative");
  }
  if (!detail::is_finite(options.fps) || options.fps < 0 || (options.fps > 0 && options.fps < 1e-3))
    return error_at("fps", "must be finite and at least 0.001, or 0 for the clip's own rate");
  for (const auto& [skin, vertices] : options.meshes) {
    RIGOR_REQUIRE(skin != nullptr && detail::fits(*skin, skeleton));
    RIGOR_REQUIRE(detail::has_influences_for_each_vertex(vertices));
  }
  return std::nullopt;
}

Result<SampleGrid> grid_for(const Clip& clip, std::size_t joints, double rate) {
  // A last interval that is only rounding is not worth a sample.
  const double intervals =
      std::max(std::ceil((double{clip.end()} - clip.start()) * rate - 0.01), 1.0);
  if (!((intervals + 1) * static_cast<double>(joints) <= detail::most_joint_samples)) {
    return Error{"the clip has more than 2^25 samples of all its joints: lower the fps, or cut it",
                 ErrorKind::limit};
  }
  SampleGrid grid{1 / rate, rate, clip.start(), clip.end(),
                  static_cast<std::uint32_t>(intervals) + 1};
  if (!grid.has_distinct_times()) {
    return Error{
        "the clip's times are too far from 0 for a float to tell its samples apart: "
        "start it at 0, or lower the fps",
        ErrorKind::limit};
  }
  // Far from 0, the last sample but one may round to the end itself.
  if (grid.samples > 2 && grid.time_of(grid.samples - 2) >= grid.end) --grid.samples;
  return grid;
}

std::vector<float> sample_times(const SampleGrid& grid) {
  std::vector<float> times;
  times.reserve(grid.samples);
  for (std::uint32_t i = 0; i < grid.samples; ++i) times.push_back(grid.time_of(i));
  return times;
}

SampledPoses sample_at(const Clip& clip, std::span<const float> times, std::size_t joints) {
  SampledPoses poses{joints, std::vector<VQVf>(times.size() * joints)};
  Pose pose(joints);
  for (std::size_t i = 0; i < times.size(); ++i) {
    sample(clip, times[i], pose);
    pose.get_all(std::span(poses.locals).subspan(i * joints, joints));
  }
  return poses;
}

/// Plays both clips as a game would.
double worst_distance(const Clip& packed, const Clip& source, std::span<const float> times,
                      detail::ErrorMeter& meter) {
  const std::size_t joints = meter.skeleton().size();
  double worst = 0;
  for (const float& time : times) {
    const double distance = meter.distance(sample_at(packed, {&time, 1}, joints).locals,
                                           sample_at(source, {&time, 1}, joints).locals);
    if (!(distance <= worst)) worst = distance;
  }
  return worst;
}

class Packer {
 public:
  Packer(const Clip& clip, std::span<const Track> tracks, const SampleGrid& grid,
         const PackOptions& options)
      : clip_(clip),
        skeleton_(detail::Access::data(clip).skeleton),
        tracks_(tracks),
        grid_(grid),
        times_(sample_times(grid)),
        source_(sample_at(clip, times_, skeleton_.size())),
        tolerance_(options.tolerance > 0 ? options.tolerance
                                         : std::numeric_limits<double>::infinity()),
        // The frames leave at least half of the tolerance to the times between them. An error grows
        // no faster than the reach, so that sets the least reach for them too.
        precision_(std::min(options.precision, tolerance_ / 2)),
        meter_(skeleton_,
               {.reach =
                    std::max(options.reach, options.tolerance_reach * 2 * precision_ / tolerance_),
                .meshes = options.meshes},
               source_),
        wide_meter_(options.tolerance_reach > options.reach
                        ? detail::ErrorMeter(
                              skeleton_,
                              {.reach = options.tolerance_reach, .meshes = options.meshes}, source_)
                        : meter_) {}

  Result<Packed> run() {
    auto share = negligible_shares.begin();
    for (int tries = 0; tries < most_tries && share != negligible_shares.end(); ++tries) {
      const std::size_t kept_before = kept_.size();
      if (std::optional<Result<Packed>> packed = attempt(*share * precision_)) return *packed;
      if (kept_.size() == kept_before) ++share;
    }
    return Packed{.clip = clip_, .fps = grid_.fps};  // No number of bits holds the bounds.
  }

 private:
  /// Empty if a bound does not hold.
  std::optional<Result<Packed>> attempt(double negligible) {
    const detail::ChannelPlan plan =
        detail::plan_channels(tracks_, kept_, source_, meter_, precision_, negligible, grid_.fps);
    std::optional<detail::PackedTables> tables =
        detail::quantise_channels(plan, grid_, source_, meter_, searched_share * precision_);
    if (!tables) return std::nullopt;
    const detail::KeyTables keys = detail::group_keys(skeleton_, plan.exact, clip_.start());
    const auto assemble = [&] {
      return detail::assemble_clip(skeleton_, clip_.start(), clip_.end(), keys, *tables);
    };
    Result<Clip> packed = assemble();
    if (!packed) return packed.error();
    const double error = worst_distance(*packed, clip_, times_, meter_);
    if (!(error <= precision_)) return std::nullopt;

    detail::IntervalMeter intervals(*packed, clip_, tracks_, wide_meter_);
    detail::AddedSamples added = detail::add_samples(plan, grid_, intervals, wide_meter_,
                                                     searched_share * tolerance_, error);
    kept_.insert(added.too_sharp.begin(), added.too_sharp.end());
    if (!added.too_sharp.empty() ||
        (grid_.samples + added.count) * skeleton_.size() > detail::most_joint_samples)
      return std::nullopt;
    tables->added = std::move(added.table);
    if (added.count > 0) packed = assemble();
    if (packed) packed = detail::with_extras_of(clip_, *packed);
    if (!packed) return packed.error();
    return Packed{*packed, error, std::min(added.error / searched_share, tolerance_), grid_.fps,
                  added.count};
  }

  const Clip& clip_;
  const Skeleton& skeleton_;
  std::span<const Track> tracks_;
  SampleGrid grid_;
  std::vector<float> times_;
  SampledPoses source_;
  double tolerance_;
  double precision_;
  detail::ErrorMeter meter_;
  detail::ErrorMeter wide_meter_;  ///< For the tolerance.
  detail::TrackSet kept_;
};

}  // namespace

Result<Packed> pack(const Clip& clip, const PackOptions& options) {
  const Skeleton& skeleton = detail::Access::data(clip).skeleton;
  if (std::optional<Error> fault = options_fault(options, skeleton)) return *std::move(fault);
  const std::vector<Track> tracks = detail::tracks_of(clip);
  const double rate = options.fps > 0 ? options.fps
                                      : detail::own_sample_rate(tracks, clip.start(), clip.end(),
                                                                options.tolerance > 0);
  if (tracks.empty()) return Packed{.clip = clip, .fps = rate};
  const Result<SampleGrid> grid = grid_for(clip, skeleton.size(), rate);
  if (!grid) return grid.error();
  return Packer(clip, tracks, *grid, options).run();
}

}  // namespace rigor
