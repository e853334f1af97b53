#include "check/scale_findings.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "check/causes.hpp"
#include "rigor/analysis/detail/compensation.hpp"
#include "rigor/edit/detail/parallel.hpp"

namespace rigor::detail {
namespace {

/// Findings at more distinct moments than this keep the one figure that put them over the
/// tolerance, and are not played again for the others.
constexpr std::size_t most_moments_to_replay = 256;

enum class Measure : std::uint8_t { joint, vertex, axes };

/// One node's worst case of one measure in one clip, and what it is put down to.
struct Blame {
  Measure measure = Measure::joint;
  WorstCase peak{};
  std::uint32_t index = 0;  ///< Into `ClipDifference::nodes`.
  Cause cause{};
};

std::array<std::pair<Measure, const WorstCase*>, 3> each_measure(const Deviation& peaks) {
  return {{{Measure::joint, &peaks.joint},
           {Measure::vertex, &peaks.vertex},
           {Measure::axes, &peaks.axes}}};
}

/// A meter and the causes of its pose, for one thread.
class Tracer {
 public:
  explicit Tracer(const Comparison& comparison)
      : with_(comparison), meter_(comparison), causes_(comparison.source, meter_) {}

  std::vector<Blame> blame(const ClipDifference& difference, std::optional<std::size_t> clip) {
    std::vector<Blame> blames;
    for (std::uint32_t index = 0; index < difference.nodes.size(); ++index) {
      for (const auto& [measure, peak] : each_measure(difference.nodes[index])) {
        if (peak->share > with_.options.tolerance) blames.push_back({measure, *peak, index});
      }
    }
    if (blames.empty()) return blames;
    std::ranges::stable_sort(blames, {}, [](const Blame& one) { return one.peak.moment.time; });
    select(clip);
    for (std::size_t i = 0; i < blames.size(); ++i) {
      const float time = blames[i].peak.moment.time;
      if (i == 0 || time != blames[i - 1].peak.moment.time) seek(time);
      blames[i].cause = cause_of(blames[i].measure, blames[i].peak);
    }
    return blames;
  }

  /// Every error at `moment`, however small.
  std::vector<Blame> blame_all(const Moment& moment) {
    select(moment.clip);
    seek(moment.time);
    const bool is_small = meter_.moving_vertices() <= std::size_t{1} << 21;
    (void)meter_.measure(is_small ? Search::every_vertex : Search::worst_only);
    std::vector<Blame> blames;
    for (const Deviation& peaks : meter_.peaks()) {
      for (const auto& [measure, peak] : each_measure(peaks)) {
        if (peak->share > 0) blames.push_back({measure, *peak, 0, cause_of(measure, *peak)});
      }
    }
    return blames;
  }

 private:
  void select(std::optional<std::size_t> clip) {
    meter_.select(clip ? &with_.correspondence.clips[*clip] : nullptr);
  }

  void seek(float time) {
    meter_.seek(time);
    causes_.forget();
  }

  Cause cause_of(Measure measure, const WorstCase& peak) {
    if (measure == Measure::joint) return causes_.of_joint(peak.node);
    if (measure == Measure::axes) return causes_.of_axes(peak.node);
    return causes_.of_vertex(with_.source.meshes[peak.mesh], peak.vertex);
  }

  const Comparison& with_;
  PoseMeter meter_;
  CauseFinder causes_;
};

/// A finding while it is gathered.
struct Gathered {
  Finding finding{};
  std::array<WorstCase, 3> peaks{};  ///< At the finding's moment, by `Measure`.
  double severity = 0;
  std::set<std::uint32_t> turned{};
  std::set<std::size_t> clips{};
  std::vector<std::uint32_t> at_rest{};  ///< Indices into the rest pose's nodes.
};

class CauseGatherer {
 public:
  CauseGatherer(const Comparison& comparison, const Difference& difference)
      : with_(comparison), difference_(difference) {}

  std::vector<Finding> run() {
    std::vector<std::vector<Blame>> blames(difference_.clips.size() + 1);
    parallel_for(blames.size(), [&](std::size_t i) {
      blames[i] = i == 0 ? tracers_.get(with_).blame(difference_.rest, std::nullopt)
                         : tracers_.get(with_).blame(difference_.clips[i - 1], i - 1);
    });
    for (const std::vector<Blame>& of_clip : blames) {
      for (const Blame& blame : of_clip) add(blame);
    }
    replay_worst_moments();
    std::vector<Finding> findings;
    findings.reserve(all_.size());
    for (auto& [key, gathered] : all_) findings.push_back(finish(gathered));
    return findings;
  }

 private:
  [[nodiscard]] std::array<std::uint32_t, 2> key_of(const Cause& cause) const {
    return cause_key(with_.source.skeleton, cause.scaled, cause.turned);
  }

  void add(const Blame& blame) {
    Gathered& gathered = all_[key_of(blame.cause)];
    const Moment& moment = blame.peak.moment;
    gathered.turned.insert(blame.cause.last_turned);
    if (moment.clip) gathered.clips.insert(*moment.clip);
    if (!moment.clip) gathered.at_rest.push_back(blame.index);

    // Of moments that are equal but for rounding, the first is the simplest to look at.
    const double share = blame.peak.share;
    const Finding alone = blame.measure == Measure::axes
                              ? Finding{.axis_error = share / attachment_reach}
                              : Finding{.share = share};
    const double severity = severity_of(alone, with_.options.tolerance);
    if (severity <= gathered.severity * (1 + 1e-5)) return;
    gathered.severity = severity;
    gathered.finding = {blame.cause.scaled, blame.cause.turned};
    gathered.finding.moment = moment;
    gathered.peaks = {};
    gathered.peaks[static_cast<std::size_t>(blame.measure)] = blame.peak;
  }

  /// Fills in the other measures of each finding at its worst moment.
  void replay_worst_moments() {
    std::vector<Gathered*> sorted;
    sorted.reserve(all_.size());
    for (auto& [key, gathered] : all_) sorted.push_back(&gathered);
    std::ranges::stable_sort(sorted, std::greater{}, &Gathered::severity);
    std::vector<Moment> moments;
    for (const Gathered* gathered : sorted) {
      if (moments.size() == most_moments_to_replay) break;
      const Moment& moment = gathered->finding.moment;
      if (std::ranges::count(moments, moment) == 0) moments.push_back(moment);
    }
    // Each finding has one moment, so no two threads write to the same one.
    parallel_for(moments.size(), [&](std::size_t i) {
      for (const Blame& blame : tracers_.get(with_).blame_all(moments[i])) {
        const auto found = all_.find(key_of(blame.cause));
        if (found == all_.end() || found->second.finding.moment != moments[i]) continue;
        found->second.peaks[static_cast<std::size_t>(blame.measure)].raise_to(blame.peak);
      }
    });
  }

  Finding finish(Gathered& gathered) const {
    Finding finding = gathered.finding;
    const auto& [joint, vertex, axes] = gathered.peaks;
    const double tolerance = with_.options.tolerance;
    finding.node = joint.share > tolerance    ? joint.node
                   : vertex.share > tolerance ? vertex.node
                                              : axes.node;
    finding.joint_distance = joint.distance;
    finding.vertex_distance = vertex.distance;
    finding.vertex = vertex.vertex;
    finding.mesh = vertex.mesh;
    finding.axis_error = axes.share / attachment_reach;
    finding.share = std::max(joint.share, vertex.share);
    finding.size = vertex.share > joint.share ? with_.objects.mesh_sizes[vertex.mesh]
                   : joint.share > 0          ? with_.objects.node_sizes[joint.node]
                                              : with_.objects.node_sizes[finding.node];
    finding.nodes = gathered.turned.size();

    // What is wrong at rest stays wrong in a clip that leaves it alone.
    finding.at_rest = !gathered.at_rest.empty();
    for (std::size_t clip = 0; finding.at_rest && clip < difference_.clips.size(); ++clip) {
      const auto stays = [&](std::uint32_t index) {
        return !std::ranges::binary_search(difference_.clips[clip].moved_from_rest, index);
      };
      if (std::ranges::any_of(gathered.at_rest, stays)) gathered.clips.insert(clip);
    }
    finding.clips.assign(gathered.clips.begin(), gathered.clips.end());
    return finding;
  }

  const Comparison& with_;
  const Difference& difference_;
  PerThread<Tracer> tracers_;
  std::map<std::array<std::uint32_t, 2>, Gathered> all_;
};

}  // namespace

double severity_of(const Finding& finding, double tolerance) {
  if (finding.share > tolerance) return finding.share;
  return tolerance * finding.axis_error / (1 + finding.axis_error);
}

std::array<std::uint32_t, 2> cause_key(const Skeleton& skeleton, std::uint32_t scaled,
                                       std::uint32_t turned) {
  return {scaled, compensates_for(skeleton, turned, scaled) ? scaled : turned};
}

std::vector<Finding> find_scale_causes(const Comparison& comparison, const Difference& difference) {
  if (difference.worst.share() <= static_cast<float>(comparison.options.tolerance)) return {};
  return CauseGatherer(comparison, difference).run();
}

}  // namespace rigor::detail
