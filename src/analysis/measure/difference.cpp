#include "measure/difference.hpp"

#include <algorithm>
#include <map>
#include <mutex>

#include "measure/asset_facts.hpp"
#include "measure/pose_meter.hpp"
#include "measure/times.hpp"
#include "rigor/edit/detail/parallel.hpp"
#include "rigor/io/detail/refusal.hpp"

namespace rigor::detail {
namespace {

constexpr double most_poses_times_nodes = 0x1p30;
constexpr double most_poses_times_vertices = 0x1p36;

/// Up to this many poses times vertices, every vertex is skinned in every pose.
constexpr double most_work_to_skin_all = 0x1p24;
/// The same where only the worst is wanted. Above it, bounding them is faster.
constexpr double most_work_for_the_worst = 0x1p19;

/// A long clip is cut into stretches of this many poses, for threads to share. They do not depend
/// on each other, so the result does not depend on the number of threads.
constexpr std::size_t poses_in_a_stretch = 512;

constexpr std::size_t glances = 48;
constexpr std::size_t maxima_to_refine = 3;
constexpr int golden_section_steps = 14;

/// Some of the times of one pair of clips, and what was found there.
struct Stretch {
  std::size_t clip = 0;
  std::size_t first = 0;
  std::size_t count = 0;
  Search search = Search::every_vertex;
  bool collapses = false;          ///< Some scale in its clip comes near zero.
  std::vector<Deviation> nodes{};  ///< Those over the tolerance.
  Deviation worst{};
};

/// Where `height` is greatest between `low` and `high`, if it has one maximum there.
template <class Height>
float golden_section_search(double low, double high, Height height) {
  constexpr double golden = 0.3819660112501051;
  double best = std::lerp(low, high, golden);
  float best_height = height(static_cast<float>(best));
  for (int step = 1; step < golden_section_steps; ++step) {
    const double next = low + high - best;
    const float next_height = height(static_cast<float>(next));
    const double loser = next_height > best_height ? best : next;
    if (next_height > best_height) best = next;
    best_height = std::max(best_height, next_height);
    (loser < best ? low : high) = loser;
  }
  return static_cast<float>(best);
}

/// The samples that stand above their neighbours and near which the greatest value may lie, in
/// order. Values below `least` are not worth a closer look.
std::vector<std::size_t> find_local_maxima(std::span<const float> heights, float least) {
  std::vector<std::pair<float, std::size_t>> maxima;
  const float highest = *std::ranges::max_element(heights);
  for (std::size_t i = 0; i < heights.size(); ++i) {
    const float before = heights[i > 0 ? i - 1 : i];
    const float after = heights[i + 1 < heights.size() ? i + 1 : i];
    const float drop = heights[i] - std::min(before, after);
    if (heights[i] < std::max(before, after) || drop <= 1e-5F * heights[i]) continue;
    const float estimate = heights[i] + drop / 2;
    if (estimate >= std::max(highest, least)) maxima.emplace_back(-estimate, i);
  }
  std::ranges::sort(maxima);
  std::vector<std::size_t> best;
  for (std::size_t i = 0; i < std::min(maxima.size(), maxima_to_refine); ++i) {
    best.push_back(maxima[i].second);
  }
  std::ranges::sort(best);
  return best;
}

class DifferenceMeter {
 public:
  explicit DifferenceMeter(const Comparison& comparison)
      : with_(comparison),
        pairs_(comparison.correspondence.clips),
        tolerance_(static_cast<float>(comparison.options.tolerance)) {
    result_.clips.resize(pairs_.size());
  }

  Difference run() && {
    measure_rest();
    plan_stretches();
    parallel_for(stretches_.size(), [&](std::size_t i) {
      measure(stretches_[i], meters_.get(with_));
      report_progress();
    });
    gather();
    return std::move(result_);
  }

 private:
  void take_peaks(const PoseMeter& meter, Stretch& stretch) const {
    for (const Deviation& peaks : meter.peaks()) {
      stretch.worst.raise_to(peaks);
      if (peaks.share() > tolerance_) stretch.nodes.push_back(peaks);
    }
  }

  void measure_rest() {
    PoseMeter& meter = meters_.get(with_);
    meter.select(nullptr);
    meter.seek(0);
    const bool is_small = static_cast<double>(meter.moving_vertices()) <= most_work_to_skin_all;
    const PoseScore score = meter.measure(is_small ? Search::every_vertex : Search::worst_only);
    Stretch rest;
    take_peaks(meter, rest);
    if (with_.correspondence.judges_rest) result_.worst = rest.worst;
    result_.rest = {
        rest.worst, std::move(rest.nodes), {}, {0}, {std::max(score.joint, score.vertex)}};
    for (std::uint32_t i = 0; i < result_.rest.nodes.size(); ++i) {
      const Deviation& peaks = result_.rest.nodes[i];
      wrong_at_rest_[peaks.joint.node] = i;
      if (peaks.vertex.share > tolerance_) meshes_at_rest_.emplace(peaks.vertex.mesh, i);
    }
  }

  /// Finds a clip's times and what it moves. Returns how many nodes and vertices that is.
  std::array<double, 2> plan_clip(std::size_t clip) {
    const ClipPair& pair = pairs_[clip];
    ClipDifference& found = result_.clips[clip];
    found.times =
        times_to_sample(with_.source.clip_info[pair.source], with_.other.clip_info[pair.other],
                        pair, with_.correspondence.shares_times, tolerance_);
    if (with_.options.at_frames_only)
      found.times = frames_among(found.times, with_.source.clip_info[pair.source], pair);
    found.shares.resize(found.times.size());

    PoseMeter& meter = meters_.get(with_);
    meter.select(&pair);
    for (const std::uint32_t node : meter.moving_nodes()) {
      const auto wrong = wrong_at_rest_.find(node);
      if (wrong != wrong_at_rest_.end()) found.moved_from_rest.push_back(wrong->second);
    }
    for (const std::uint32_t mesh : meter.moving_meshes()) {
      const auto [first, end] =
          meshes_at_rest_.equal_range(with_.correspondence.meshes[mesh].source);
      for (auto wrong = first; wrong != end; ++wrong)
        found.moved_from_rest.push_back(wrong->second);
    }
    std::ranges::sort(found.moved_from_rest);
    return {static_cast<double>(meter.moving_nodes().size()),
            static_cast<double>(meter.moving_vertices())};
  }

  void plan_stretches() {
    std::vector<std::array<double, 2>> moving(pairs_.size());
    parallel_for(pairs_.size(), [&](std::size_t clip) { moving[clip] = plan_clip(clip); });
    double poses = 0;
    std::array<double, 2> work{};
    for (std::size_t clip = 0; clip < pairs_.size(); ++clip) {
      const auto count = static_cast<double>(result_.clips[clip].times.size());
      poses += count;
      for (std::size_t i = 0; i < 2; ++i) work[i] += count * moving[clip][i];
    }
    if (work[0] > most_poses_times_nodes || work[1] > most_poses_times_vertices) {
      throw Refusal(
          "playing its " + std::to_string(std::llround(poses)) +
              " poses would pass the limit of 2^30 moving nodes or 2^36 moving vertices in "
              "all; split its clips between files",
          ErrorKind::limit);
    }
    const double most = with_.options.worst_only ? most_work_for_the_worst : most_work_to_skin_all;
    const Search search = work[1] <= most ? Search::every_vertex : Search::worst_only;
    for (std::size_t clip = 0; clip < pairs_.size(); ++clip) {
      const std::size_t count = result_.clips[clip].times.size();
      const bool shrinks =
          !with_.has_same_poses && collapses(with_.source.clip_info[pairs_[clip].source]);
      for (std::size_t first = 0; first < count; first += poses_in_a_stretch) {
        stretches_.push_back(
            {clip, first, std::min(poses_in_a_stretch, count - first), search, shrinks});
      }
    }
  }

  void measure(Stretch& stretch, PoseMeter& meter) {
    const ClipPair& pair = pairs_[stretch.clip];
    ClipDifference& clip = result_.clips[stretch.clip];
    const auto times = std::span(clip.times).subspan(stretch.first, stretch.count);
    meter.select(&pair);
    if (stretch.collapses) meter.note_axis_lengths(times);
    const auto score_at = [&](float time, Search search) {
      meter.seek(time);
      return meter.measure(search);
    };

    // The higher the worst so far, the more vertices are passed over. So glance at the whole clip.
    if (stretch.search == Search::worst_only && with_.options.worst_only && !stretch.collapses) {
      for (std::size_t i = 0; i < clip.times.size(); i += clip.times.size() / glances + 8)
        score_at(clip.times[i], Search::probes);
    }

    const auto distances = std::span(clip.shares).subspan(stretch.first, stretch.count);
    std::vector<float> axes(times.size());
    for (std::size_t i = 0; i < times.size(); ++i) {
      const PoseScore score = score_at(times[i], stretch.search);
      distances[i] = std::max(score.joint, score.vertex);
      axes[i] = score.axes;
    }

    // The extremes lie between samples. The neighbours of a stretch's ends bound its search too.
    for (const bool of_axes : {false, true}) {
      if (with_.options.at_frames_only) break;
      for (const std::size_t maximum :
           find_local_maxima(of_axes ? axes : distances, tolerance_ / 10)) {
        const std::size_t at = stretch.first + maximum;
        const float low = clip.times[at > 0 ? at - 1 : at];
        const float high = clip.times[at + 1 < clip.times.size() ? at + 1 : at];
        if (!is_smooth_around(clip.times, at)) continue;
        const float top = golden_section_search(low, high, [&](float time) {
          const PoseScore score = score_at(
              time, stretch.search == Search::worst_only ? Search::probes : stretch.search);
          return of_axes ? score.axes : std::max(score.joint, score.vertex);
        });
        score_at(top, stretch.search);
      }
    }
    take_peaks(meter, stretch);
  }

  /// False beside a jump whose instant the two files may round differently, where a closer look
  /// would find only that.
  [[nodiscard]] bool is_smooth_around(std::span<const float> times, std::size_t at) const {
    const float least = 1e-5F * std::max(std::max(abs(times.front()), abs(times.back())), 1.0F);
    return with_.correspondence.shares_times ||
           ((at == 0 || times[at] - times[at - 1] > least) &&
            (at + 1 == times.size() || times[at + 1] - times[at] > least));
  }

  void report_progress() {
    if (!with_.options.progress) return;
    const std::lock_guard lock(progress_turn_);
    with_.options.progress(static_cast<double>(++stretches_done_) /
                           static_cast<double>(stretches_.size()));
  }

  /// What the clip does not move stays as wrong as it is at rest.
  void add_still_nodes(std::size_t index) {
    ClipDifference& clip = result_.clips[index];
    Deviation still;
    for (std::uint32_t i = 0; i < result_.rest.nodes.size(); ++i) {
      if (!std::ranges::binary_search(clip.moved_from_rest, i))
        still.raise_to(result_.rest.nodes[i]);
    }
    still.joint.moment = still.axes.moment =
        still.vertex.moment = {pairs_[index].source, clip.times[0]};
    clip.worst.raise_to(still);
    for (float& share : clip.shares)
      share = std::max({share, still.joint.share, still.vertex.share});
  }

  void gather() {
    std::map<std::uint32_t, Deviation> nodes;
    for (std::size_t i = 0; i < stretches_.size(); ++i) {
      const Stretch& stretch = stretches_[i];
      ClipDifference& clip = result_.clips[stretch.clip];
      clip.worst.raise_to(stretch.worst);
      for (const Deviation& peaks : stretch.nodes) {
        nodes.try_emplace(peaks.joint.node, peaks).first->second.raise_to(peaks);
      }
      if (i + 1 < stretches_.size() && stretches_[i + 1].clip == stretch.clip) continue;
      for (const auto& [node, peaks] : nodes) clip.nodes.push_back(peaks);
      nodes.clear();
      add_still_nodes(stretch.clip);
      result_.worst.raise_to(clip.worst);
    }
  }

  const Comparison& with_;
  std::span<const ClipPair> pairs_;
  float tolerance_;
  PerThread<PoseMeter> meters_;
  std::vector<Stretch> stretches_;
  /// From a node, and from a mesh, to indices into the rest pose's `nodes`.
  std::map<std::uint32_t, std::uint32_t> wrong_at_rest_;
  std::multimap<std::size_t, std::uint32_t> meshes_at_rest_;
  Difference result_;
  std::mutex progress_turn_;
  std::size_t stretches_done_ = 0;
};

}  // namespace

void require_tolerance(double tolerance) {
  if (!(tolerance >= 1e-5 && tolerance <= 1)) {
    throw Refusal("the tolerance is a share of the model's size, from 0.00001 to 1");
  }
}

Difference measure_difference(const Comparison& comparison) {
  return DifferenceMeter(comparison).run();
}

Deviation measure_poses(const Comparison& comparison, std::span<const std::array<Pose, 2>> poses) {
  PoseMeter meter(comparison);
  meter.select(nullptr);
  for (std::size_t i = 0; i < poses.size(); ++i) {
    meter.set(poses[i], static_cast<float>(i));
    (void)meter.measure(Search::worst_only);
  }
  return meter.worst();
}

}  // namespace rigor::detail
