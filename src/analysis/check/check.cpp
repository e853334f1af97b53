/// Each way in which an engine departs from the file is played alone, so that a finding has one
/// cause. Engines that agree on a way share its measurement.
#include "rigor/analysis/check.hpp"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "check/notes.hpp"
#include "check/scale_findings.hpp"
#include "check/weights.hpp"
#include "measure/asset_facts.hpp"
#include "measure/times.hpp"
#include "rigor/io/detail/refusal.hpp"

namespace rigor {
namespace detail {
namespace {

/// The asset as one simulation plays it, beside the asset as it was authored.
struct Trial {
  Simulation simulation{};
  Difference difference{};
  std::vector<Finding> findings{};  ///< Empty unless the simulation changes only the product.
};

/// The ways in which one engine departs from the file. A default `Simulation` is none.
struct Departures {
  Engine engine = Engine::classic;
  Simulation product{};
  Simulation weight_count{};
  Simulation weight_sum{};
  Simulation all{};  ///< Only for an engine that was asked for.
};

/// What a finding tells of a limit on weights, beyond what its note does.
struct Measured {
  std::optional<Engine> worst_engine{};
  Peak worst{};
  bool at_rest = false;
};

void raise_curve(std::vector<float>& curve, std::span<const float> shares) {
  for (std::size_t i = 0; i < curve.size(); ++i) curve[i] = std::max(curve[i], shares[i]);
}

template <class Item>
void merge_sorted(std::vector<Item>& into, const std::vector<Item>& more) {
  into.insert(into.end(), more.begin(), more.end());
  std::ranges::sort(into);
  into.erase(std::unique(into.begin(), into.end()), into.end());
}

class Checker {
 public:
  Checker(const Asset& asset, const CheckOptions& options)
      : asset_(asset),
        options_(options),
        engines_are_named_(!options.engines.empty()),
        engines_(options.engines),
        itself_(match_itself(asset)),
        objects_(find_objects(asset)),
        report_{.size = objects_.size, .tolerance = options.tolerance, .poses = 1} {
    if (!engines_are_named_) engines_.assign(named_engines.begin(), named_engines.end());
    for (const Mesh& mesh : asset.meshes) report_.vertices += mesh.positions->size();
  }

  CheckReport run() && {
    plan_trials();
    start_curves();
    for (Trial& trial : trials_) play(trial);

    add_scale_findings();
    note_transforms(input(), report_);
    add_weight_note(note_weight_count(asset_), &Departures::weight_count);
    add_weight_note(note_weight_sum(asset_), &Departures::weight_sum);
    note_structure(input(), report_.notes);
    if (report_.findings.empty()) add_layering_note();
    if (engines_are_named_) {
      promote_notes();
      for (const Departures& departures : departures_) add_result(departures);
    }
    list_unchecked();

    std::ranges::stable_sort(report_.notes, {}, &Note::kind);
    std::ranges::stable_sort(report_.findings, std::greater{}, [&](const Finding& finding) {
      return severity_of(finding, options_.tolerance);
    });
    if (options_.progress) options_.progress(1);
    return std::move(report_);
  }

 private:
  [[nodiscard]] CheckInput input() const {
    return {asset_, itself_, objects_, options_.tolerance, engines_};
  }

  void plan_trials() {
    std::vector<Engine> played = engines_;
    if (!engines_are_named_) played.insert(played.begin(), {Engine::classic, Engine::softimage});
    std::map<EngineProduct, std::optional<EngineProduct>> products;
    std::map<std::tuple<std::uint32_t, bool, bool>, WeightLimit> limits;
    const auto simplest = [&](const WeightLimit& limit) {
      const auto [known, is_new] =
          limits.try_emplace({limit.per_vertex, limit.keeps_heaviest, limit.normalizes});
      return is_new ? known->second = simplest_limit(asset_, limit) : known->second;
    };

    for (const Engine engine : played) {
      const EngineProfile& profile = profile_of(engine);
      const auto [product, is_new] = products.try_emplace(profile.product);
      if (is_new) product->second = simplest_product(asset_, profile.product);
      Departures departures{engine, {product->second}};

      // For a note, one figure for all the engines that drop the same weights is enough.
      WeightLimit limit = profile.weights;
      limit.normalizes |= !engines_are_named_;
      limit = simplest(limit);
      if (limit.per_vertex > 0) departures.weight_count.weights = limit;
      departures.weight_sum.weights = simplest({.normalizes = profile.weights.normalizes});
      if (engines_are_named_) departures.all = {product->second, limit};

      for (const Simulation& simulation :
           {departures.product, departures.weight_count, departures.weight_sum, departures.all}) {
        if (simulation != Simulation{} && !trial_of(simulation)) trials_.push_back({simulation});
      }
      departures_.push_back(departures);
    }
  }

  [[nodiscard]] const Trial* trial_of(const Simulation& simulation) const {
    const auto found = std::ranges::find(trials_, simulation, &Trial::simulation);
    return found == trials_.end() ? nullptr : &*found;
  }

  void start_curves() {
    report_.curves.resize(asset_.clips.size());
    tbb::parallel_for(std::size_t{0}, report_.curves.size(), [&](std::size_t clip) {
      const doc::Clip& info = asset_.clip_info[clip];
      std::vector<float> times = times_to_sample(info, info, itself_.clips[clip], true,
                                                 static_cast<float>(options_.tolerance));
      const std::vector<float> zeros(times.size());
      report_.curves[clip] = {std::move(times), zeros, zeros, zeros};
    });
    for (const ErrorCurve& curve : report_.curves) report_.poses += curve.times.size();
  }

  void play(Trial& trial) {
    MeasureOptions options{options_.tolerance, trial.simulation};
    if (options_.progress) {
      options.progress = [&](double share) {
        options_.progress((trials_done_ + share) / static_cast<double>(trials_.size() + 1));
      };
    }
    const Comparison comparison(asset_, asset_, itself_, objects_, options);
    trial.difference = measure_difference(comparison);
    ++trials_done_;

    const std::optional<EngineProduct> product = trial.simulation.product;
    if (product && trial.simulation.weights != WeightLimit{}) return;
    if (product) trial.findings = find_scale_causes(comparison, trial.difference);
    if (product == EngineProduct::unreal && !engines_are_named_) return;
    const auto curve = !product                             ? &ErrorCurve::weights
                       : product == EngineProduct::matrices ? &ErrorCurve::classic
                                                            : &ErrorCurve::softimage;
    for (std::size_t clip = 0; clip < report_.curves.size(); ++clip) {
      raise_curve(report_.curves[clip].*curve, trial.difference.clips[clip].shares);
    }
  }

  void add_scale_findings() {
    std::map<std::array<std::uint32_t, 2>, Finding> by_cause;
    for (const Departures& departures : departures_) {
      const Trial* trial = trial_of(departures.product);
      if (!trial) continue;
      for (Finding finding : trial->findings) {
        finding.engine = rule_of(*departures.product.product);
        finding.worst_engine = departures.engine;
        if (std::ranges::count(engines_, departures.engine) > 0)
          finding.engines = {departures.engine};
        const auto cause = cause_key(asset_.skeleton, finding.scaled, finding.turned);
        // Unless it is asked for, Unreal only adds its name to a difference between the rules.
        if (!engines_are_named_ && departures.product.product == EngineProduct::unreal &&
            !by_cause.contains(cause))
          continue;
        const auto [place, is_new] = by_cause.try_emplace(cause, finding);
        if (!is_new) merge(place->second, std::move(finding));
      }
    }
    for (auto& [cause, finding] : by_cause) report_.findings.push_back(std::move(finding));
  }

  /// Leaves in `kept` the worse of the two, with the engines and the clips of both.
  void merge(Finding& kept, Finding other) const {
    if (severity_of(other, options_.tolerance) >
        severity_of(kept, options_.tolerance) * (1 + 1e-5)) {
      std::swap(kept, other);
    }
    kept.both_engines |= other.both_engines || (other.engine == ScaleRule::classic) !=
                                                   (kept.engine == ScaleRule::classic);
    kept.at_rest |= other.at_rest;
    kept.nodes = std::max(kept.nodes, other.nodes);
    merge_sorted(kept.clips, other.clips);
    merge_sorted(kept.engines, other.engines);
  }

  /// Adds to `note` what `difference` did to the vertices in `engine`.
  void add_distances(const Difference& difference, Engine engine, Note& note) {
    Measured& measured = measured_[note.kind];
    measured.at_rest |= difference.rest.worst.share() > options_.tolerance;
    for (std::size_t clip = 0; clip < difference.clips.size(); ++clip) {
      if (difference.clips[clip].worst.share() > options_.tolerance)
        merge_sorted(note.clips, {clip});
    }
    const Peak& worst = difference.worst.vertex;
    if (worst.share <= note.share) return;
    measured.worst_engine = engine;
    measured.worst = worst;
    note.node = asset_.meshes[worst.mesh_pair].node;
    note.moment = worst.moment;
    note.distance = worst.distance;
    note.share = worst.share;
  }

  void add_weight_note(std::optional<Note> note, Simulation Departures::*way) {
    if (!note) return;
    for (const Departures& departures : departures_) {
      const Trial* trial = trial_of(departures.*way);
      if (!trial) continue;
      add_distances(trial->difference, departures.engine, *note);
      if (trial->difference.worst.share() > options_.tolerance)
        note->engines.push_back(departures.engine);
    }
    report_.notes.push_back(std::move(*note));
  }

  void add_layering_note() {
    std::optional<Note> worst;
    for (const Trial& trial : trials_) {
      if (trial.simulation.weights != WeightLimit{}) continue;
      std::optional<Note> note = note_layering(input(), *trial.simulation.product);
      if (!note) continue;
      for (const Departures& departures : departures_) {
        if (departures.product != trial.simulation) continue;
        if (std::ranges::count(engines_, departures.engine) > 0)
          note->engines.push_back(departures.engine);
      }
      if (worst && worst->share > note->share) std::swap(worst, note);
      if (worst) merge_sorted(note->engines, worst->engines);
      worst = std::move(note);
    }
    if (worst) report_.notes.push_back(std::move(*worst));
  }

  /// A limit of an engine that was asked for is a finding.
  void promote_notes() {
    std::erase_if(report_.notes, [&](const Note& note) {
      if (note.engines.empty() || note.kind == NoteKind::layered_clips) return false;
      const Measured& measured = measured_[note.kind];
      const Engine engine = measured.worst_engine.value_or(note.engines[0]);
      report_.findings.push_back(
          {.scaled = note.node,
           .turned = note.node,
           .engine = rule_of(profile_of(engine).product),
           .moment = note.moment,
           .node = note.node,
           .vertex_distance = note.distance,
           .share = note.share,
           .at_rest = note.clips.empty() || measured.at_rest,
           .clips = note.clips,
           .size = note.share > 0 ? note.distance / note.share : report_.size,
           .nodes = note.nodes,
           .engines = note.engines,
           .worst_engine = engine,
           .trouble = note,
           .vertex = measured.worst.vertex,
           .mesh = measured.worst.mesh_pair});
      return true;
    });
  }

  [[nodiscard]] bool has_finding(Engine engine) const {
    return std::ranges::any_of(report_.findings, [&](const Finding& finding) {
      return std::ranges::count(finding.engines, engine) > 0;
    });
  }

  /// Errors that are each within the tolerance can add up to more. The weights get the blame then.
  void blame_sum_on_weights(const Departures& departures, const Difference& total) {
    const NoteKind kind =
        departures.weight_count == Simulation{} ? NoteKind::weight_sum : NoteKind::weight_count;
    for (Finding& finding : report_.findings) {
      if (!finding.trouble || finding.trouble->kind != kind) continue;
      finding.engines.push_back(departures.engine);
      finding.trouble->engines = finding.engines;
    }
    const auto note = std::ranges::find(report_.notes, kind, &Note::kind);
    if (note == report_.notes.end()) return;
    add_distances(total, departures.engine, *note);
    note->engines = {departures.engine};
    promote_notes();
  }

  void add_result(const Departures& departures) {
    EngineResult& result = report_.engines.emplace_back(EngineResult{departures.engine});
    if (const Trial* trial = trial_of(departures.all)) {
      const Difference& total = trial->difference;
      result.joint_distance = total.joint_distance;
      result.vertex_distance = total.vertex_distance;
      result.axis_error = total.worst.axes.share;
      if (total.worst.share() > options_.tolerance && !has_finding(departures.engine)) {
        blame_sum_on_weights(departures, total);
      }
    }
    result.passed = !has_finding(departures.engine);
  }

  void list_unchecked() {
    report_.unchecked = unmeasured_parts(asset_);
    const bool drops_weights = std::ranges::any_of(departures_, [](const Departures& departures) {
      return departures.weight_count != Simulation{};
    });
    bool moves = false;
    for (std::size_t clip = 0; clip < asset_.clips.size() && !moves; ++clip) {
      moves = has_motion(asset_, clip);
    }
    if (engines_are_named_ && drops_weights && !moves) {
      report_.unchecked.emplace_back(
          "it has no clip, so the weights that an engine drops were tried in the rest pose only");
    }
  }

  const Asset& asset_;
  const CheckOptions& options_;
  bool engines_are_named_;  ///< Otherwise all are judged, and only on their scale rules.
  std::vector<Engine> engines_;
  Correspondence itself_;
  Objects objects_;
  CheckReport report_;

  std::vector<Departures> departures_;
  std::vector<Trial> trials_;
  double trials_done_ = 0;
  std::map<NoteKind, Measured> measured_;
};

}  // namespace
}  // namespace detail

bool CheckReport::passed() const { return std::ranges::all_of(findings, &Finding::accepted); }

std::string_view kind_of(const Finding& finding) {
  return finding.trouble ? to_string(finding.trouble->kind) : "scale_rule";
}

Result<CheckReport> check(const Asset& asset, const CheckOptions& options) {
  return detail::catch_refusal(asset.path, [&] {
    detail::require_tolerance(options.tolerance);
    return detail::Checker(asset, options).run();
  });
}

}  // namespace rigor
