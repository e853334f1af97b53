#include "rigor/analysis/compare.hpp"

#include <algorithm>
#include <cctype>
#include <iomanip>
#include <sstream>

#include "check/notes.hpp"
#include "compare/diagnosis.hpp"
#include "match/parts.hpp"
#include "measure/asset_facts.hpp"
#include "rigor/document/detail/places.hpp"
#include "rigor/io/detail/refusal.hpp"
#include "rigor/io/detail/scenes.hpp"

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

/// Such as `Head_end`, `HeadTop_End` and 3ds Max's `Bip01 HeadNub`. They only mark where a bone
/// ends, and exporters leave them out.
bool is_end_marker(std::string name) {
  for (char& letter : name)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  name.erase(name.find_last_not_of("0123456789._ ") + 1);
  return name.ends_with("end") || name.ends_with("nub") || name.ends_with("site");
}

/// A socket is an empty end node that hangs on a joint or, in a file without skins, on a mesh. A
/// game finds it by its name, so one that is gone or renamed is lost though nothing moves.
void add_lost_sockets(const Asset& source, CompareReport& report) {
  const Skeleton& skeleton = source.skeleton;
  std::vector<bool> carries(skeleton.size());
  std::vector<bool> is_empty_end(skeleton.size(), true);
  for (const Skin& skin : source.skins) {
    for (const std::uint32_t joint : skin.joints()) carries[joint] = true;
  }
  for (const Mesh& mesh : source.meshes) {
    is_empty_end[mesh.node] = false;
    if (source.skins.empty() && mesh.is_shown) carries[mesh.node] = true;
  }
  for (const std::uint32_t node : skeleton.depth_first()) {
    const std::optional<std::uint32_t> parent = parent_of(skeleton, node);
    if (!parent) continue;
    is_empty_end[*parent] = false;
    if (carries[*parent]) carries[node] = true;
  }
  for (const std::uint32_t node : report.unmatched_nodes) {
    const std::string& name = skeleton.joints()[node].name;
    if (carries[node] && is_empty_end[node] && !is_camera_or_light(source, node) && !name.empty() &&
        !is_end_marker(name)) {
      report.losses.push_back({WarningKind::unmatched, Severity::loss,
                               place_of("nodes", node, name),
                               "the socket is missing, or was renamed"});
    }
  }
}

/// The measure blends every skin linearly, so this adds what only one file's dual quaternions do.
void add_lost_skinning(const Asset& source, const Asset& other, double tolerance,
                       CompareReport& report) {
  if (has_dual_quaternions(source) == has_dual_quaternions(other)) return;
  const Asset& asset = has_dual_quaternions(source) ? source : other;
  const std::optional<Note> note =
      note_dual_quaternions({asset, match_itself(asset), find_objects(asset), tolerance, {}});
  if (!note) return;
  report.losses.push_back(dual_quaternion_loss(asset, *note));
}

/// A file of clips has a bare skeleton, which is smaller than the body that it is made for. Beside
/// a model it is held to that model's size, as it was when it was exported onto it.
Objects objects_to_judge_by(const Asset& source, const Asset& other,
                            const Correspondence& matches) {
  Objects objects = find_objects(source);
  if (!source.meshes.empty() || other.meshes.empty()) return objects;
  const Objects bodies = find_objects(other);
  const auto own_size = static_cast<float>(objects.size);
  for (std::size_t node = 0; node < matches.nodes.size(); ++node) {
    if (!matches.nodes[node]) continue;
    const double body = bodies.node_sizes[*matches.nodes[node]] * unit_ratio(matches.space);
    float& size = objects.node_sizes[node];
    if (size == own_size) objects.size = std::max(objects.size, body);
    size = std::max(size, static_cast<float>(body));
  }
  return objects;
}

CompareReport compare_assets(const Asset& source, const Asset& other,
                             const CompareOptions& options) {
  require_tolerance(options.tolerance);
  Correspondence matches = match(source, other, options.tolerance);
  const Objects objects = objects_to_judge_by(source, other, matches);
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
    if (!source.meshes.empty() && has_scene(*source.storage) && !has_scene(*other.storage))
      report.losses.push_back({WarningKind::mesh, Severity::loss, "",
                               "the other file has no scene, so an engine shows nothing of it"});
    add_lost_sockets(source, report);
    add_lost_skinning(source, other, options.tolerance, report);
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
