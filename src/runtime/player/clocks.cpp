#include "player/clocks.hpp"

#include <hwy/base.h>

namespace rigor::detail {
namespace {

/// Under this weight in a blend space, the gaits' steps are too small to sound.
constexpr float least_audible_steps = 0.05F;

bool loops(const LayerState& layer) { return static_cast<Ending>(layer.ending) == Ending::loop; }

/// How one clip of a blend space turns the layer's clocks into a time of its own.
class ClipClock {
 public:
  ClipClock(const MotionClip& clip, const Space& space, const LayerState& layer)
      : clip_(clip),
        by_landings_(loops(layer) && clip.is_gait()),
        // An idle among gaits breathes at its own pace.
        keeps_step_(clip.duration > 0 && (!loops(layer) || clip.is_gait() || !space.has_gait ||
                                          clip.velocity != Vec3f{})) {}

  [[nodiscard]] bool keeps_step() const { return keeps_step_; }

  /// How long it takes over one unit of phase.
  [[nodiscard]] double seconds() const {
    return by_landings_ ? clip_.stride_seconds : clip_.duration;
  }

  [[nodiscard]] double time_at(double phase, double time) const {
    if (!keeps_step_) return clip_.start + time;
    return by_landings_ ? markers().time_at(phase) : clip_.start + phase * clip_.duration;
  }

 private:
  [[nodiscard]] Markers markers() const { return {clip_.landings, clip_.landings_per_stride}; }

  const MotionClip& clip_;
  bool by_landings_;
  bool keeps_step_;
};

/// Moves a clock on by `step`. That of a one-shot stays between 0 and `end`.
void wind(double& clock, double step, double end, LayerState& layer) {
  clock += step;
  if (loops(layer)) return;
  if ((step > 0 && clock >= end) || (step < 0 && clock <= 0) || end == 0) layer.has_ended = 1;
  clock = std::clamp(clock, 0.0, end);
}

/// Takes whole loops off a clock that has gone round so often that its time would grow coarse.
double unwound(double clock, double loop) {
  constexpr double most_loops = 1U << 24;
  return loop > 0 && std::abs(clock) > most_loops * loop ? std::fmod(clock, loop) : clock;
}

float time_within(const MotionClip& clip, double time, const LayerState& layer) {
  return static_cast<float>(loops(layer) ? split_into_loops(time, clip.start, clip.duration).time
                                         : time);
}

void note_run(const EventRun& run, LayerState& layer) {
  if (layer.run_count < layer.runs.size()) layer.runs[layer.run_count++] = run;
}

VQf advance_clip(const MotionSetData& set, float seconds, LayerState& layer) {
  const std::uint32_t index = set.clip_of(layer.motion);
  const MotionClip& clip = set.clips[index];
  layer.time = unwound(layer.time, clip.duration);
  const double from = clip.start + layer.time;
  wind(layer.time, double{seconds} * layer.speed.value, clip.duration, layer);
  const double to = clip.start + layer.time;
  const bool is_held = seconds > 0 && from == to;
  layer.mix.count = 1;
  layer.mix.voices[0] = {index, time_within(clip, to, layer), is_held ? 0 : layer.speed.value, 1};
  if (clip.has_events && seconds > 0) note_run({.clip = index, .from = from, .to = to}, layer);
  return clip.travel(from, to, loops(layer));
}

/// The phase at which a blend space's slowest gait is nearest to standing.
double passing_phase(const MotionSetData& set, const Space& space) {
  const MotionClip* slowest = nullptr;
  for (const std::uint32_t index : space.clips) {
    const MotionClip& clip = set.clips[index];
    if (clip.is_gait() && (slowest == nullptr || length(clip.velocity) < length(slowest->velocity)))
      slowest = &clip;
  }
  return slowest != nullptr ? slowest->passing_phase : 0;
}

/// How much weight passes from some points to others, from 0 to 1.
float weight_moved(const Shares& from, const Shares& to) {
  float kept = 0;
  for (std::size_t i = 0; i < from.count; ++i) {
    for (std::size_t k = 0; k < to.count; ++k)
      kept += from.points[i] == to.points[k] ? std::min(from.weights[i], to.weights[k]) : 0;
  }
  return 1 - kept;
}

/// Moves the layer's point on. An idle and a walk lie close together beside a run, and a point that
/// flew past them would be a cut. So it is held back: the weights gather pace, and take half of its
/// time to pass a clip.
Shares ease_blend(const BlendMesh& mesh, float seconds, LayerState& layer) {
  Eased& x = layer.blend_x;
  Eased& y = layer.blend_y;
  const BlendPoint from{x.value, y.value};
  const Shares before = mesh.shares_at(from);
  if (seconds == 0) return before;
  const float pace = std::exchange(layer.blend_pace, 0);
  if (x.is_settled() && y.is_settled()) return before;
  x.advance(seconds);
  y.advance(seconds);
  const Shares after = mesh.shares_at({x.value, y.value});
  const float top_pace = 0.4F * x.rate;
  const float most = std::min(pace + top_pace * x.rate * seconds, top_pace) * seconds;
  const float moved = weight_moved(before, after);
  layer.blend_pace = std::min(moved, most) / seconds;
  if (moved <= most + 1e-5F) return after;
  x.hold_back(from.x, most / moved);
  y.hold_back(from.y, most / moved);
  return mesh.shares_at({x.value, y.value});
}

/// A blend of a long stride and a short one travels the blended stride in the blended time, which
/// is not the blend of their speeds. In a measured space, the weights are changed so that it is.
InStep keep_step(const MotionSetData& set, const Space& space, const LayerState& layer,
                 Shares& shares) {
  InStep all;
  std::array<double, 3> seconds{};  // 0 for a clip that keeps its own time.
  double rates = 0;
  double times = 0;
  float most = 0;
  for (std::size_t i = 0; i < shares.count; ++i) {
    const ClipClock clock(set.clips[space.clips[shares.points[i]]], space, layer);
    if (!clock.keeps_step()) continue;
    seconds[i] = clock.seconds();
    all.weight += shares.weights[i];
    rates += shares.weights[i] / seconds[i];
    times += shares.weights[i] * seconds[i];
    if (shares.weights[i] > most) all.heaviest = space.clips[shares.points[i]];
    most = std::max(most, shares.weights[i]);
  }
  if (all.weight == 0) return all;
  all.rate = space.is_measured ? rates / all.weight : all.weight / times;
  for (std::size_t i = 0; i < shares.count && space.is_measured; ++i) {
    if (seconds[i] > 0) shares.weights[i] /= static_cast<float>(seconds[i] * all.rate);
  }
  return all;
}

/// Moves the layer's point on, and gives its mix the clips and the weights for that.
HWY_NOINLINE void mix_space(const MotionSetData& set, const Space& space, float seconds,
                            LayerState& layer) {
  Shares shares = ease_blend(space.mesh, seconds, layer);
  layer.in_step = keep_step(set, space, layer, shares);
  layer.mixed_at = {layer.blend_x.value, layer.blend_y.value};
  layer.mix.count = static_cast<std::uint16_t>(shares.count);
  for (std::size_t i = 0; i < shares.count; ++i)
    layer.mix.voices[i] = {.clip = space.clips[shares.points[i]], .weight = shares.weights[i]};
  // While it stands, the next stride waits to start from where the feet pass.
  if (layer.in_step.weight == 0 && space.has_gait && loops(layer))
    layer.phase = passing_phase(set, space);
  if (layer.leader == nothing || layer.in_step.weight == 0) layer.leader = layer.in_step.heaviest;
}

bool is_mixed(const LayerState& layer) {
  return layer.blend_x.is_settled() && layer.blend_y.is_settled() && layer.blend_pace == 0 &&
         layer.blend_x.value == layer.mixed_at.x && layer.blend_y.value == layer.mixed_at.y;
}

HWY_NOINLINE HWY_FLATTEN VQf advance_space(const MotionSetData& set, const Space& space,
                                           float seconds, LayerState& layer) {
  if (seconds == 0 || !is_mixed(layer)) mix_space(set, space, seconds, layer);
  const InStep in_step = layer.in_step;
  const double step = double{seconds} * layer.speed.value;
  const double phase_before = layer.phase = unwound(layer.phase, 1);
  const double time_before = layer.time = unwound(layer.time, 1);
  wind(layer.phase, step * in_step.rate, in_step.weight > 0 || loops(layer) ? 1 : 0, layer);
  if (loops(layer)) layer.time += step;
  const bool is_held = seconds > 0 && !loops(layer) && layer.phase == phase_before;
  const auto run_of = [&](std::uint32_t clip) {
    const ClipClock clock(set.clips[clip], space, layer);
    return EventRun{.clip = clip,
                    .from = clock.time_at(phase_before, time_before),
                    .to = clock.time_at(layer.phase, layer.time)};
  };

  if (seconds > 0 && in_step.weight >= least_audible_steps && layer.leader != nothing &&
      set.clips[layer.leader].has_events)
    note_run(run_of(layer.leader), layer);
  VQf travel{.rotation = {0, 0, 0, 0}};
  for (Voice& voice : std::span(layer.mix.voices).first(layer.mix.count)) {
    const EventRun run = run_of(voice.clip);
    const MotionClip& clip = set.clips[voice.clip];
    const ClipClock clock(clip, space, layer);
    const double rate = clock.keeps_step() ? in_step.rate * clock.seconds() : 1;
    voice.time = time_within(clip, run.to, layer);
    voice.rate = is_held ? 0 : static_cast<float>(rate) * layer.speed.value;
    const VQf own = clip.travel(run.from, run.to, loops(layer));
    travel = {travel.rotation + same_hemisphere(own.rotation, {}) * voice.weight,
              travel.translation + own.translation * voice.weight};
    if (seconds > 0 && clip.has_events && !clock.keeps_step() && voice.weight > 0.5F)
      note_run(run, layer);
  }

  // Clips have their footsteps at slightly different phases. So the lead passes to another only
  // halfway between two landings, where it can neither repeat a step nor miss one.
  const auto steps_until = [](double phase) { return split_into_loops(phase, 0.25, 0.5).loop; };
  if (loops(layer) && steps_until(layer.phase) != steps_until(phase_before))
    layer.leader = in_step.heaviest;
  if (vector_part(travel.rotation) == Vec3f{}) return {.translation = travel.translation};
  return normalize(travel);
}

}  // namespace

std::optional<double> stride_phase(const MotionSetData& set, const LayerState& layer) {
  if (layer.motion == nothing || !loops(layer)) return std::nullopt;
  if (const Space* const space = set.space_of(layer.motion))
    return space->has_gait ? std::optional(layer.phase) : std::nullopt;
  const MotionClip& clip = set.clips[set.clip_of(layer.motion)];
  if (!clip.is_gait()) return std::nullopt;
  return Markers{clip.landings, clip.landings_per_stride}.phase_at(clip.start + layer.time);
}

void start_motion(const MotionSetData& set, std::uint32_t motion, const PlayOptions& options,
                  std::optional<double> stride, bool is_standing, LayerState& layer) {
  layer.motion = motion;
  layer.ending = static_cast<std::uint32_t>(options.ending);
  layer.has_ended = 0;
  layer.leader = nothing;
  layer.speed.aim_at(limited(options.speed), 0);
  layer.blend_x.settle();
  layer.blend_y.settle();
  layer.mix.loops = loops(layer) ? 1 : 0;
  layer.mix.weight = options.layer == 0 ? 1 : options.weight;

  const double skipped = options.start.value_or(0);
  const double share = options.speed < 0 ? 1 - skipped : skipped;
  const bool takes_up_stride = loops(layer) && !options.start && (stride || is_standing);
  if (const Space* const space = set.space_of(motion)) {
    layer.time = 0;
    layer.phase =
        takes_up_stride && space->has_gait ? stride.value_or(passing_phase(set, *space)) : share;
    return;
  }
  const MotionClip& clip = set.clips[set.clip_of(motion)];
  layer.time = share * clip.duration;
  if (takes_up_stride && clip.is_gait()) {
    const Markers markers{clip.landings, clip.landings_per_stride};
    layer.time = markers.time_at(stride.value_or(clip.passing_phase)) - clip.start;
  }
}

VQf advance_layer(const MotionSetData& set, float seconds, LayerState& layer) {
  layer.speed.advance(seconds);
  const Space* const space = set.space_of(layer.motion);
  return space != nullptr ? advance_space(set, *space, seconds, layer)
                          : advance_clip(set, seconds, layer);
}

}  // namespace rigor::detail
