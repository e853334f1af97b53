/// Each way in which an engine departs from the file is played alone, so that a finding has one
/// cause. Engines that agree on a way share its measurement.
#include "rigor/analysis/check.hpp"

#include <algorithm>
#include <map>

#include "check/notes.hpp"
#include "check/scale_findings.hpp"
#include "check/weights.hpp"
#include "measure/asset_facts.hpp"
#include "measure/engine_meter.hpp"
#include "measure/times.hpp"
#include "rigor/edit/detail/parallel.hpp"
#include "rigor/io/detail/refusal.hpp"

namespace rigor {
namespace detail {
namespace {

/// One way, other than its product of transforms, in which an engine departs from the file.
struct Departure {
  NoteKind kind = NoteKind::weight_count;
  Simulation how{};
  Extent extent = Extent::everything;
};

/// What a finding tells of a departure, beyond what its note does.
struct Measured {
  std::optional<Engine> worst_engine{};
  Deviation worst{};
  bool at_rest = false;
};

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
        tolerance_(options.tolerance),
        accepted_(options.accept),
        engines_(or_all_engines(options.engines)),
        meter_(asset, {{&asset, match_itself(asset), find_objects(asset)}}, tolerance_, {},
               options.progress),
        input_{asset, meter_.pairings()[0].matches, meter_.pairings()[0].objects, tolerance_,
               engines_},
        report_{.size = input_.objects.size,
                .tolerance = tolerance_,
                .vertices = count_vertices(asset),
                .poses = 1,
                .unchecked = unmeasured_parts(asset.diagnostics),
                .lost = lost_kinds(asset.diagnostics, options.accept)} {}

  CheckReport run() && {
    start_curves();
    add_scale_findings();
    note_transforms(input_, report_);
    for (const std::optional<Note>& note : {note_weight_count(asset_), note_weight_sum(asset_)}) {
      if (note) report_.notes.push_back(*note);
    }
    note_structure(input_, report_.notes);
    note_unkeyed_parts(input_, report_.notes);
    add_unless_accepted(note_hiding(input_), WarningKind::visibility);
    add_unless_accepted(note_dual_quaternions(input_), WarningKind::skin);
    if (report_.findings.empty()) add_layering_note();
    for (const Engine engine : engines_) judge(engine);
    promote_notes();
    for (EngineResult& result : report_.engines) result.passed = !has_finding(result.engine);

    std::ranges::stable_sort(report_.notes, {}, &Note::kind);
    std::ranges::stable_sort(report_.findings, std::greater{}, [&](const Finding& finding) {
      return severity_of(finding, tolerance_);
    });
    return std::move(report_);
  }

 private:
  /// An accepted one stays a note, and is no finding.
  void add_unless_accepted(std::optional<Note> note, WarningKind kind) {
    if (!note) return;
    if (std::ranges::count(accepted_, kind) > 0) note->engines.clear();
    if (note->distance > 0)
      measured_[note->kind].worst.vertex.distance = static_cast<float>(note->distance);
    report_.notes.push_back(*std::move(note));
  }

  void start_curves() {
    report_.curves.resize(asset_.clips.size());
    parallel_for(report_.curves.size(), [&](std::size_t clip) {
      const doc::Clip& info = asset_.clip_info[clip];
      std::vector<float> times = times_to_sample(info, info, input_.itself.clips[clip], true,
                                                 static_cast<float>(tolerance_));
      const std::vector<float> zeros(times.size());
      report_.curves[clip] = {std::move(times), zeros, zeros, zeros};
    });
    for (const ErrorCurve& curve : report_.curves) report_.poses += curve.times.size();
  }

  void raise_curves(std::vector<float> ErrorCurve::*which, const Difference& difference) {
    for (std::size_t clip = 0; clip < report_.curves.size(); ++clip) {
      std::vector<float>& curve = report_.curves[clip].*which;
      std::ranges::transform(curve, difference.clips[clip].shares, curve.begin(),
                             [](float a, float b) { return std::max(a, b); });
    }
  }

  void add_scale_findings() {
    for (const Engine engine : engines_) {
      const auto product = simplest_product(asset_, profile_of(engine).product);
      if (product) by_product_[*product].push_back(engine);
    }
    std::map<std::array<std::uint32_t, 2>, Finding> by_cause;
    for (const auto& [product, engines] : by_product_) {
      const Difference& difference = meter_.differences({product})[0];
      raise_curves(
          product == EngineProduct::matrices ? &ErrorCurve::classic : &ErrorCurve::softimage,
          difference);
      const Comparison comparison(asset_, asset_, input_.itself, input_.objects,
                                  {tolerance_, {product}});
      for (Finding& finding : find_scale_causes(comparison, difference)) {
        finding.engine = rule_of(product);
        finding.worst_engine = engines[0];
        merge_sorted(finding.engines, engines);
        const auto [known, is_new] = by_cause.try_emplace(
            cause_key(asset_.skeleton, finding.scaled, finding.turned), finding);
        if (!is_new) merge(known->second, std::move(finding));
      }
    }
    for (auto& [cause, finding] : by_cause) report_.findings.push_back(std::move(finding));
  }

  /// Leaves in `kept` the worse of the two, with the engines and the clips of both.
  void merge(Finding& kept, Finding other) const {
    if (severity_of(other, tolerance_) > severity_of(kept, tolerance_) * (1 + 1e-5))
      std::swap(kept, other);
    kept.both_engines |= other.both_engines || (other.engine == ScaleRule::classic) !=
                                                   (kept.engine == ScaleRule::classic);
    kept.at_rest |= other.at_rest;
    kept.nodes = std::max(kept.nodes, other.nodes);
    merge_sorted(kept.clips, other.clips);
    merge_sorted(kept.engines, other.engines);
  }

  void add_layering_note() {
    std::optional<Note> worst;
    for (const auto& [product, engines] : by_product_) {
      std::optional<Note> note = note_layering(input_, product);
      if (!note) continue;
      note->engines = engines;
      if (worst && worst->share > note->share) std::swap(worst, note);
      if (worst) merge_sorted(note->engines, worst->engines);
      worst = std::move(note);
    }
    if (worst) report_.notes.push_back(*std::move(worst));
  }

  [[nodiscard]] std::vector<Departure> departures_of(const EngineResult& total) const {
    const Simulation all = simulation_of(asset_, total.engine);
    std::vector<Departure> ways;
    if (all.weights.per_vertex > 0 &&
        std::ranges::count(report_.notes, NoteKind::weight_count, &Note::kind) > 0)
      ways.push_back({NoteKind::weight_count, {.weights = all.weights}});
    if (!all.weights.normalizes)
      ways.push_back({NoteKind::weight_sum, {.weights = {.normalizes = false}}});
    if (all.nlerp) ways.push_back({NoteKind::long_turn, {.nlerp = true}});
    if (total.import_fps && !total.passed) {
      ways.push_back({NoteKind::resampling,
                      {.fps = *total.import_fps},
                      total.at_frames ? Extent::frames : Extent::everything});
    }
    return ways;
  }

  /// Plays the engine with all its limits, and then with each alone.
  void judge(Engine engine) {
    const EngineResult& total = report_.engines.emplace_back(meter_.play_in(engine));
    std::optional<std::pair<float, NoteKind>> greatest;
    bool is_explained = total.passed || has_finding(engine);
    for (const Departure& way : departures_of(total)) {
      const Difference& difference = meter_.differences(way.how, way.extent)[0];
      if (way.how.poses_as({})) raise_curves(&ErrorCurve::weights, difference);
      const float share = difference.worst.share();
      if (share > tolerance_ || way.how.poses_as({})) add_distances(way.kind, engine, difference);
      is_explained |= share > tolerance_;
      greatest = std::max(greatest, std::optional(std::pair(share, way.kind)));
      if (way.kind == NoteKind::weight_count) note_untried_weights();
    }
    if (is_explained || !greatest) return;
    // Errors that are each within the tolerance can add up to more. The greatest gets the blame.
    const Simulation all = simulation_of(asset_, engine).at(total.import_fps.value_or(0));
    add_distances(greatest->second, engine, meter_.differences(all)[0]);
  }

  /// Adds what `difference` did in `engine` to the note of that kind.
  void add_distances(NoteKind kind, Engine engine, const Difference& difference) {
    auto note = std::ranges::find(report_.notes, kind, &Note::kind);
    if (note == report_.notes.end()) {
      if (difference.worst.share() <= tolerance_) return;
      note = report_.notes.insert(note, {.kind = kind});
    }
    if (difference.worst.share() > tolerance_) merge_sorted(note->engines, {engine});
    Measured& measured = measured_[kind];
    measured.at_rest |= difference.rest.worst.share() > tolerance_;
    for (std::size_t clip = 0; clip < difference.clips.size(); ++clip) {
      if (difference.clips[clip].worst.share() > tolerance_) merge_sorted(note->clips, {clip});
    }
    const WorstCase& worst = difference.worst.worst();
    if (worst.share <= note->share) return;
    measured.worst_engine = engine;
    measured.worst = difference.worst;
    const bool is_of_weights = kind == NoteKind::weight_count || kind == NoteKind::weight_sum;
    note->node =
        is_of_weights && !asset_.meshes.empty() ? asset_.meshes[worst.mesh].node : worst.node;
    note->moment = worst.moment;
    note->distance = worst.distance;
    note->share = worst.share;
  }

  void note_untried_weights() {
    const std::string part =
        "it has no clip, so the weights that an engine drops were tried in the rest pose only";
    if (!has_any_motion(asset_) && std::ranges::count(report_.unchecked, part) == 0)
      report_.unchecked.push_back(part);
  }

  /// A limit that an engine runs into is a finding.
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
           .joint_distance = measured.worst.joint.distance,
           .vertex_distance = measured.worst.vertex.distance,
           .share = note.share,
           .at_rest = note.clips.empty() || measured.at_rest,
           .clips = note.clips,
           .size = note.share > 0 ? note.distance / note.share : report_.size,
           .axis_error = measured.worst.axis_error,
           .nodes = note.nodes,
           .engines = note.engines,
           .worst_engine = engine,
           .trouble = note,
           .vertex = measured.worst.vertex.vertex,
           .mesh = measured.worst.vertex.mesh});
      return true;
    });
  }

  [[nodiscard]] bool has_finding(Engine engine) const {
    return std::ranges::any_of(report_.findings, [&](const Finding& finding) {
      return std::ranges::count(finding.engines, engine) > 0;
    });
  }

  const Asset& asset_;
  double tolerance_;
  std::vector<WarningKind> accepted_;
  std::vector<Engine> engines_;
  EngineMeter meter_;
  CheckInput input_;
  CheckReport report_;
  std::map<EngineProduct, std::vector<Engine>> by_product_;  ///< Those that change some pose.
  std::map<NoteKind, Measured> measured_;
};

}  // namespace
}  // namespace detail

bool CheckReport::passed() const {
  return lost.empty() && std::ranges::all_of(findings, &Finding::accepted);
}

std::string_view kind_of(const Finding& finding) {
  return finding.trouble ? to_string(finding.trouble->kind) : "scale_rule";
}

Result<CheckReport> check(const Asset& asset, const CheckOptions& options) {
  return detail::catch_refusal(asset.path, [&] {
    detail::require_tolerance(options.tolerance);
    CheckReport report = detail::Checker(asset, options).run();
    if (options.progress) options.progress(1);
    return report;
  });
}

}  // namespace rigor
