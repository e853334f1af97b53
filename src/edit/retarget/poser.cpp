#include "retarget/poser.hpp"

#include <algorithm>
#include <numbers>

#include "retarget/foot_roll.hpp"

namespace rigor::edit::retargeting {
namespace {

double size_of(const WorldStated& state) { return longest_row(axes(to_affine(state))); }

/// How many times its size at rest the source has a node.
double growth_of(const Figure& figure, const Posture& posture, doc::Index node) {
  const double at_rest = node ? size_of(figure.rest.states[*node]) : 0;
  return at_rest > 0 ? size_of(posture.states[*node]) / at_rest : 1;
}

}  // namespace

Poser::Poser(const Plan& plan, const doc::Clip& clip)
    : plan_(plan),
      clip_(clip),
      source_(plan.pairing.source.nodes),
      model_(plan.nodes),
      wanted_(plan.nodes.size()),
      added_(plan.nodes.size()),
      twists_(plan.forearms.size()) {}

void Poser::pose(double time, const Footing& footing) {
  source_.play(clip_, time, plan_.pairing.source.hierarchy);
  find_rotations();
  for (std::size_t i = 0; i < footing.turns.size(); ++i) {
    const Leg& leg = plan_.legs.all[i];
    added_[leg.thigh] = mul(added_[leg.thigh], footing.turns[i][0]);
    added_[leg.knee] = mul(added_[leg.knee], footing.turns[i][1]);
    added_[leg.model.ankle] = footing.turns[i][2];
  }
  if (plan_.hips) added_[*plan_.hips] = footing.tilt;
  for (const std::uint32_t node : plan_.hierarchy.order()) {
    const std::optional<Drive>& drive = plan_.drives[node];
    const doc::Index parent = parent_of(plan_.nodes[node]);
    if (parent && !(drive && drive->leads)) added_[node] = added_[*parent];
    if (drive) place(node, *drive, footing);
    model_.place(node);
    for (const Leg& leg : plan_.legs.all) {
      if (leg.toes && leg.toes->node == node) bend_toes(leg);
    }
  }
}

void Poser::level_foot(const Leg& leg) {
  const std::uint32_t ankle = leg.model.ankle;
  const Vec3d shin = line_in(source_.world, leg.source.ankle, plan_.drives[leg.knee]->first.node);
  const FootRoll roll(plan_, leg);
  const double share = roll.foot_share(wanted_[ankle], leg.source.in(source_.world), shin);
  if (share == 1) return;
  wanted_[ankle] = roll.flattened(ankle, wanted_[ankle], share);
  if (leg.toes)
    wanted_[leg.toes->node] = roll.flattened(leg.toes->node, wanted_[leg.toes->node], share);
}

void Poser::bend_toes(const Leg& leg) {
  const std::uint32_t toes = leg.toes->node;
  const FootRoll roll(plan_, leg);
  const double share = roll.toes_share(model_.world[toes]);
  if (share == 1) return;
  model_.locals[toes].rotation =
      model_.local_rotation(toes, roll.flattened(toes, model_.world[toes].rotation, share));
  model_.place(toes);
}

void Poser::find_rotations() {
  const Stance& source = source_.world;
  for (std::size_t node = 0; node < wanted_.size(); ++node) {
    const std::optional<Drive>& drive = plan_.drives[node];
    added_[node] = {};
    if (!drive) continue;
    wanted_[node] = drive->first.in(source);
    if (drive->share > 0)
      wanted_[node] = slerp(wanted_[node], drive->second.in(source), drive->share);
    if (!drive->aim) continue;
    const Vec3d line = line_in(source, drive->first.node, *drive->aim);
    // A bone that has shrunk to nothing has no direction.
    if (length(line) > 1e-3 * plan_.pairing.source.distance(drive->first.node, *drive->aim))
      added_[node] = rotation_between(transform_vector(drive->bone, wanted_[node]), line);
  }
  for (std::size_t i = 0; i < twists_.size(); ++i) twist(plan_.forearms[i], twists_[i]);
  for (const Leg& leg : plan_.legs.all) {
    if (plan_.pairing.roles && !leg.model.is_stump) level_foot(leg);
  }
}

void Poser::twist(const Forearm& forearm, double& angle) {
  const Limb& arm = forearm.arm;
  // Turns from the T pose. `hinged` is that of a forearm that only bends at the elbow.
  const auto posed = [&](std::uint32_t node) { return plan_.poses.model[node].rotation; };
  const auto turn_of = [&](std::uint32_t node) {
    return mul(inverse(posed(node)), mul(wanted_[node], added_[node]));
  };
  const Vec3d bone = transform_vector(plan_.drives[*arm.lower]->bone, posed(*arm.lower));
  const Vec3d axis = normalize(transform_vector(bone, turn_of(*arm.lower)));
  const Quatd upper = turn_of(*arm.upper);
  const Quatd hinged = mul(upper, rotation_between(transform_vector(bone, upper), axis));

  constexpr double pi = std::numbers::pi;
  const Quatd wrist = mul(inverse(hinged), turn_of(*arm.end));
  const double twist = 2 * std::atan2(dot(detail::vector_part(wrist), axis), wrist.w);
  angle += std::remainder(twist - angle, 2 * pi);
  if (std::abs(angle) > 1.6 * pi) angle = std::remainder(angle, 2 * pi);
  for (const auto& [node, share] : forearm.shares) {
    wanted_[node] = mul(mul(posed(node), hinged), from_axis_angle(axis, share * angle));
    added_[node] = {};
  }
}

Vec3d Poser::scale_of(std::uint32_t node, const Drive& drive) const {
  const Figure& figure = plan_.pairing.source;
  const std::uint32_t source = drive.first.node;
  Vec3d scale = plan_.nodes[node].rest.scale;
  if (!plan_.pairing.uppers[node] && !plan_.anchors.contains(node))
    scale = scale * growth_of(figure, source_, figure.parent(source));
  const Vec3d& at_rest = figure.rest.locals[source].scale;
  if (!figure.animated[source].scale || !(min_abs(at_rest) > 0)) return scale;
  // Each of the model's axes takes the scale of those of the source that it lies along.
  const Mat3d turn = to_mat3(drive.first.turn);
  for (std::size_t axis = 0; axis < 3; ++axis)
    scale[axis] *= dot(turn[axis] * turn[axis], source_.locals[source].scale / at_rest);
  return scale;
}

void Poser::place(std::uint32_t node, const Drive& drive, const Footing& footing) {
  const Figure& figure = plan_.pairing.source;
  const std::uint32_t source = drive.first.node;
  const Quatd rotation = mul(wanted_[node], added_[node]);
  VQVd& local = model_.locals[node];
  local.rotation = model_.local_rotation(node, rotation);
  if (drive.is_paired) local.scale = scale_of(node, drive);

  if (drive.shift == Shift::travel) {
    const double growth = growth_of(figure, source_, source);
    const Vec3d point = transform_point(drive.source_point * growth, source_.world[source]);
    const Vec3d origin =
        point * plan_.legs.scale + drive.offset - transform_vector(drive.point * growth, rotation);
    local.translation =
        model_.local_translation(node, node == plan_.hips ? origin + footing.hips : origin);
  } else if (drive.shift == Shift::stretch) {
    const std::uint32_t parent = *parent_of(plan_.nodes[node]);
    const Vec3d more = transform_vector(
        source_.locals[source].translation - figure.rest.locals[source].translation,
        to_affine(source_.states[*figure.parent(source)]));
    local.translation =
        plan_.nodes[node].rest.translation +
        model_.local_translation(node, model_.world[parent].translation +
                                           transform_vector(more, added_[parent]) * drive.stretch);
  }
}

VQVd Poser::local(std::uint32_t node) const {
  if (!plan_.anchors.contains(node)) return model_.locals[node];
  const Figure& model = plan_.pairing.model;
  const doc::Index parent = model.parent(node);
  const WorldStated above = parent ? model_.states[*parent] : WorldStated{};
  VQVd local = model.rest.locals[node];
  const std::optional<Affined> matrix =
      local_from_world(to_affine(model_.states[node]), above, model.nodes[node].rule);
  if (!matrix) return local;
  if (parent) local.rotation = inverse(model_.world[*parent].rotation);
  local.rotation =
      parent ? mul(model_.world[node].rotation, local.rotation) : model_.world[node].rotation;
  return nearest_vqv(*matrix, {local.scale, local.rotation}).value;
}

std::vector<double> times_to_pose(const doc::Clip& clip) {
  const double longest_step = std::max(1.0 / 60, (double{clip.end} - clip.start) / 100'000);
  constexpr double widest_step = radians(6.0);
  constexpr double shortest_step = 1.0 / 250;
  std::vector<float> knots = knots_of(clip.tracks);
  std::erase_if(knots, [&](float knot) { return knot <= clip.start || knot >= clip.end; });
  if (clip.end > clip.start) knots.push_back(clip.end);

  std::vector<VQVd> turns(clip.tracks.size());
  // How far any joint turns from the last time that this was asked about.
  const auto widest_turn = [&](double time) {
    double least_cosine = 1;
    for (std::size_t k = 0; k < turns.size(); ++k) {
      if (clip.tracks[k].part != Part::rotation) continue;
      const Quatd before = turns[k].rotation;
      evaluate(clip.tracks[k], time, turns[k]);
      least_cosine = std::min(least_cosine, std::abs(dot(before, turns[k].rotation)));
    }
    return 2 * std::acos(least_cosine);
  };
  widest_turn(clip.start);
  std::vector<double> times{clip.start};
  for (std::size_t i = 0; i < knots.size(); ++i) {
    const double last = times.back();
    const bool starts_jump = i + 1 == knots.size() || knots[i + 1] <= just_after(knots[i]);
    const bool ends_jump = knots[i] <= just_after(static_cast<float>(last));
    if (knots[i] - last < shortest_step && !starts_jump && !ends_jump) continue;
    const double gap = knots[i] - last;
    const double for_turns = std::min(widest_turn(knots[i]) / widest_step, gap / shortest_step);
    const int parts = static_cast<int>(std::ceil(std::max(gap / longest_step - 0.1, for_turns)));
    for (int part = 1; part < parts; ++part) {
      const auto time = static_cast<float>(std::lerp(last, double{knots[i]}, 1.0 * part / parts));
      if (time > times.back() && time < knots[i]) times.push_back(time);
    }
    times.push_back(knots[i]);
  }
  return times;
}

}  // namespace rigor::edit::retargeting
