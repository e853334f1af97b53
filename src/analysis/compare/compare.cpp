#include "rigor/analysis/compare.hpp"

#include <algorithm>
#include <iomanip>
#include <sstream>

#include "compare/diagnosis.hpp"
#include "match/parts.hpp"
#include "measure/asset_facts.hpp"
#include "rigor/document/detail/places.hpp"
#include "rigor/io/detail/refusal.hpp"

namespace rigor {
namespace detail {
namespace {

/// The indices below `count` that are not in `used`.
template <class Index>
std::vector<Index> all_but(std::size_t count, const std::vector<std::size_t>& used) {
  std::vector<bool> is_used(count);
  for (const std::size_t index : used) is_used[index] = true;
  std::vector<Index> rest;
  for (std::size_t index = 0; index < count; ++index) {
    if (!is_used[index]) rest.push_back(static_cast<Index>(index));
  }
  return rest;
}

void list_unmatched(const Asset& source, const Asset& other, const Correspondence& matches,
                    CompareReport& report) {
  std::array<std::vector<std::size_t>, 2> nodes;
  std::array<std::vector<std::size_t>, 2> clips;
  for (std::size_t node = 0; node < matches.nodes.size(); ++node) {
    if (!matches.nodes[node]) continue;
    nodes[0].push_back(node);
    nodes[1].push_back(*matches.nodes[node]);
  }
  for (const ClipPair& pair : matches.clips) {
    clips[0].push_back(pair.source);
    clips[1].push_back(pair.other);
  }
  if (nodes[0].empty() && source.skeleton.size() > 0) {
    throw Refusal("none of its nodes has a namesake in " + to_utf8(other.path) +
                  ", so there is nothing to compare");
  }
  report.unmatched_nodes = all_but<std::uint32_t>(source.skeleton.size(), nodes[0]);
  report.added_nodes = all_but<std::uint32_t>(other.skeleton.size(), nodes[1]);
  report.unmatched_clips = all_but<std::size_t>(source.clips.size(), clips[0]);
  report.added_clips = all_but<std::size_t>(other.clips.size(), clips[1]);
}

void list_uncompared(const Asset& source, const Asset& other, CompareReport& report) {
  for (const Asset* asset : {&source, &other}) {
    for (const std::string& part : unmeasured_parts(asset->diagnostics)) {
      report.unchecked.push_back(to_utf8(asset->path.filename()) + ": " + part);
    }
  }
}

Deviation in_metres(Deviation deviation, double metres) {
  for (WorstCase* worst : {&deviation.joint, &deviation.axes, &deviation.vertex})
    worst->distance *= static_cast<float>(metres);
  deviation.joint_distance *= metres;
  deviation.vertex_distance *= metres;
  return deviation;
}

/// "100", "2.54".
std::string short_number(double value) {
  std::ostringstream text;
  text << std::setprecision(4) << value;
  return text.str();
}

void describe_space(const Asset& source, const Asset& other, const Mat3d& space,
                    CompareReport& report) {
  const Mat3d extra = mul(inverse(stated_space(source, other)), space);
  report.unit_factor = abs(unit_ratio(extra) - 1) < 1e-6 ? 1 : 1 / unit_ratio(extra);
  report.axes_differ = std::min(extra.x.x, extra.y.y) < unit_ratio(extra) / 2;
  // A BVH file states neither, so it cannot get them wrong.
  if (source.format.starts_with("BVH") || other.format.starts_with("BVH")) return;
  const auto lose = [&](const std::string& cause) {
    report.losses.push_back({WarningKind::space, Severity::loss, "", cause});
  };
  if (report.unit_factor > 1)
    lose("it is " + short_number(report.unit_factor) + " times as large as its source");
  if (report.unit_factor < 1)
    lose("it is " + short_number(1 / report.unit_factor) + " times as small as its source");
  if (report.axes_differ)
    lose("it is turned as a whole: it has another way up, or faces another way");
}

CompareReport compare_assets(const Asset& source, const Asset& other,
                             const CompareOptions& options) {
  require_tolerance(options.tolerance);
  Correspondence matches = match(source, other, options.tolerance);
  const Objects objects = find_objects(source);
  const double metres = source.space.metres_per_unit;
  CompareReport report;
  report.tolerance = options.tolerance;
  report.size = objects.size * metres;
  report.partners = matches.nodes;
  report.engine = options.engine;
  list_unmatched(source, other, matches, report);
  list_uncompared(source, other, report);
  if (options.joints_only) {
    matches.meshes.clear();
  } else {
    report.vertices = count_vertices(source) - matches.unmatched_vertices;
    report.losses = find_losses(source, other, matches, objects, options.tolerance);
  }
  describe_space(source, other, matches.space, report);
  for (const std::size_t clip : report.unmatched_clips) {
    if (!has_motion(source, clip)) continue;
    report.losses.push_back({WarningKind::motion, Severity::loss,
                             place_of("clips", clip, source.clip_info[clip].name),
                             "the clip is missing"});
  }

  const Comparison comparison(
      source, other, matches, objects,
      {.tolerance = options.tolerance,
       .other = options.engine ? simulation_of(other, *options.engine) : Simulation{},
       .progress = options.progress});
  Difference difference = measure_difference(comparison);
  for (std::size_t i = 0; i < matches.clips.size(); ++i) {
    ClipDifference& clip = difference.clips[i];
    const ClipPair& pair = matches.clips[i];
    report.clips.push_back({in_metres(clip.worst, metres), pair.source, pair.other, pair.offset,
                            clip.worst.share() <= options.tolerance, std::move(clip.times),
                            std::move(clip.shares)});
  }
  report.raise_to(in_metres(difference.worst, metres));
  report.rest_differs = difference.rest.worst.share() > options.tolerance;
  if (report.share() > options.tolerance) report.diagnosis = diagnose(comparison, difference.worst);
  // Whatever else differs would change the faces too.
  if (!options.joints_only && !report.diagnosis && !report.rest_differs && report.losses.empty()) {
    if (const auto loss = find_face_loss(source, other, matches.space)) report.losses = {*loss};
  }
  report.passed = !report.diagnosis && report.losses.empty();
  report.correspondence = std::make_shared<const Correspondence>(std::move(matches));
  return report;
}

}  // namespace
}  // namespace detail

std::string_view to_string(LikelyCause cause) {
  constexpr std::array names{"scale_rule",  "lost_shear",    "engine_product", "engine_weights",
                             "lost_motion", "clip_length",   "sparse_keys",    "translation",
                             "rotation",    "scale",         "weights",        "morph",
                             "geometry",    "quantised_keys"};
  return names.at(static_cast<std::size_t>(cause));
}

Result<CompareReport> compare(const Asset& source, const Asset& other,
                              const CompareOptions& options) {
  return detail::catch_refusal(source.path,
                               [&] { return detail::compare_assets(source, other, options); });
}

}  // namespace rigor
