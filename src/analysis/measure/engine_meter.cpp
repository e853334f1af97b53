#include "measure/engine_meter.hpp"

#include <mutex>
#include <numeric>
#include <set>

#include "measure/pose_meter.hpp"
#include "rigor/edit/detail/parallel.hpp"

namespace rigor::detail {
namespace {

/// The same deviation, with the other file's nodes, meshes and moments. `clips` is null at rest.
Deviation in_others_terms(Deviation found, const Correspondence& matches, const ClipPair* clips) {
  for (WorstCase* worst : {&found.joint, &found.axes, &found.vertex}) {
    if (worst->share == 0) continue;
    worst->node = matches.nodes[worst->node].value_or(0);
    std::swap(worst->mesh, worst->other_mesh);
    std::swap(worst->vertex, worst->other_vertex);
    if (clips)
      worst->moment = {clips->other, static_cast<float>(worst->moment.time + clips->offset)};
  }
  return found;
}

void add_to(Deviation& total, const Deviation& more) {
  for (const auto part : {&Deviation::joint, &Deviation::axes, &Deviation::vertex}) {
    WorstCase sum = (total.*part).share > (more.*part).share ? total.*part : more.*part;
    sum.share = (total.*part).share + (more.*part).share;
    sum.distance = (total.*part).distance + (more.*part).distance;
    total.*part = sum;
  }
  total.joint_distance += more.joint_distance;
  total.vertex_distance += more.vertex_distance;
  total.axis_error += more.axis_error;
}

}  // namespace

EngineMeter::EngineMeter(const Asset& played, std::vector<Pairing> pairings, double tolerance,
                         const Deviation& carried, Progress progress)
    : played_(played),
      pairings_(std::move(pairings)),
      tolerance_(tolerance),
      carried_(carried),
      progress_(std::move(progress)) {}

Difference EngineMeter::measure(const Pairing& pairing, const MeasureOptions& options,
                                Extent extent) const {
  Correspondence matches = pairing.matches;
  if (extent == Extent::joints) matches.meshes.clear();
  const Asset& source = *pairing.source;
  Difference found =
      measure_difference(Comparison(source, played_, matches, pairing.objects, options));
  if (pairing.poses.empty()) return found;
  const MeasureOptions posed{
      tolerance_, {EngineProduct::matrices, options.other.weights}, {EngineProduct::matrices}};
  found.rest.worst.raise_to(
      measure_poses(Comparison(source, played_, matches, pairing.objects, posed), pairing.poses));
  return found;
}

const std::vector<Difference>& EngineMeter::differences(Simulation how, Extent extent) {
  if (how.fps > 0 && !is_changed_by_resampling(played_, how.fps)) how.fps = 0;
  if (played_.meshes.empty() && extent == Extent::joints) extent = Extent::everything;
  if (extent == Extent::joints) how.weights = {};
  for (const Measured& known : measured_) {
    if (known.how == how && known.extent == extent) return known.differences;
  }
  const MeasureOptions options{.tolerance = tolerance_,
                               .other = how,
                               .at_frames_only = extent == Extent::frames,
                               .worst_only = pairings_[0].source != &played_};
  std::vector<Difference> found(pairings_.size());
  std::vector<double> shares(found.size());
  std::mutex turn;
  const auto report = [&](std::size_t pairing, double share) {
    const std::lock_guard lock(turn);
    shares[pairing] = share / static_cast<double>(shares.size());
    // How many simulations it will take is not known, so each gets less of what is left.
    const double done =
        std::accumulate(shares.begin(), shares.end(), static_cast<double>(measured_.size()));
    progress_(done / (done + 2));
  };
  parallel_for(found.size(), [&](std::size_t i) {
    MeasureOptions own = options;
    if (progress_) own.progress = [&report, i](double share) { report(i, share); };
    found[i] = measure(pairings_[i], own, extent);
  });
  return measured_.emplace_back(Measured{how, extent, std::move(found)}).differences;
}

std::vector<Deviation> EngineMeter::by_clip(const Simulation& how, Extent extent) {
  std::vector<Deviation> clips(played_.clips.size() + 1);
  if (pairings_[0].source == &played_ && how == Simulation{}) return clips;
  const std::vector<Difference>& all = differences(how, extent);
  for (std::size_t i = 0; i < all.size(); ++i) {
    const Correspondence& matches = pairings_[i].matches;
    if (matches.judges_rest)
      clips.back().raise_to(in_others_terms(all[i].rest.worst, matches, nullptr));
    for (std::size_t k = 0; k < matches.clips.size(); ++k) {
      const ClipPair& pair = matches.clips[k];
      clips.at(pair.other).raise_to(in_others_terms(all[i].clips[k].worst, matches, &pair));
    }
  }
  return clips;
}

Deviation EngineMeter::deviation(const Simulation& how, Extent extent) {
  const std::vector<Deviation> clips = by_clip(how, extent);
  Deviation worst = clips.back();
  for (const Deviation& clip : clips) worst.raise_to(clip);
  add_to(worst, carried_);
  return worst;
}

/// The rates worth trying, lowest first: multiples of the default, and of each clip's own.
std::vector<double> EngineMeter::import_rates() const {
  std::set<double> own{default_import_fps};
  for (const Pairing& pairing : pairings_) {
    for (const ClipPair& pair : pairing.matches.clips)
      own.insert(std::round(frame_rate(pairing.source->clip_info[pair.source])));
  }
  std::set<double> rates;
  for (const double rate : own) {
    for (int times = 1; rate >= 10 && times * rate <= most_import_fps; ++times) {
      if (times * rate >= default_import_fps) rates.insert(times * rate);
    }
  }
  return {rates.begin(), rates.end()};
}

std::pair<double, bool> EngineMeter::best_import_rate(Simulation how) {
  // What is wrong for another reason is no reason for a higher rate.
  if (deviation(how).share() > tolerance_) how = {};
  const auto holds = [&](double rate, Extent extent) {
    const double without = deviation(how, extent).share();
    return deviation(how.at(rate), extent).share() <=
           (without > tolerance_ ? without : 0) + tolerance_;
  };
  const std::vector<double> rates = import_rates();
  for (const double rate : rates) {
    if (holds(rate, Extent::joints) && holds(rate, Extent::everything)) return {rate, true};
  }
  return {
      std::ranges::min(
          rates, {}, [&](double rate) { return deviation(how.at(rate), Extent::joints).share(); }),
      false};
}

EngineResult EngineMeter::play_in(Engine engine, std::optional<double> fps) {
  const Simulation how = simulation_of(played_, engine);
  EngineResult result{deviation(how), engine};
  if (profile_of(engine).resamples) {
    const auto [rate, holds] = fps ? std::pair(*fps, true) : best_import_rate(how);
    result = {deviation(how.at(rate)), engine, true, rate};
    if (!holds) result.at_frames = deviation(how.at(rate), Extent::frames);
    result.at_default_fps = deviation({.fps = default_import_fps}, Extent::joints);
    if (result.at_default_fps.share() <= tolerance_ && rate != default_import_fps)
      result.at_default_fps = deviation({.fps = default_import_fps});
  }
  result.passed = result.judged().share() <= tolerance_;
  return result;
}

}  // namespace rigor::detail
