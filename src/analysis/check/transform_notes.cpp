/// What kinds of transform a rig uses. Fitting a narrower type to a matrix is slow, so a cheap
/// estimate picks each node's worst moment in each clip, and only that one is fitted.

#include <algorithm>
#include <utility>

#include "check/notes.hpp"
#include "measure/asset_facts.hpp"
#include "measure/pose_meter.hpp"
#include "rigor/edit/detail/parallel.hpp"
#include "rigor/tracks/keys.hpp"

namespace rigor::detail {
namespace {

/// Four decimals, as many exporters write, leave a quaternion's length nearer to 1 than this.
constexpr double length_noise = 1e-4;

/// An estimate is within this factor of the residual that it stands for.
constexpr double estimate_slack = 3;
constexpr std::size_t nodes_to_fit = 16;

/// Past this many poses times nodes, the bake's residual is measured at the worst moments only.
constexpr double most_fits = 0x1p18;
constexpr std::size_t most_sheared_moments = 32;

/// What each type cannot hold of a matrix. That of a VQV is its shear.
using Residuals = std::array<double, 3>;
constexpr std::size_t of_vq = 0;
constexpr std::size_t of_vqs = 1;
constexpr std::size_t of_vqv = 2;

Residuals estimate_residuals(const Affinef& world) {
  const Mat3d m = cast<double>(axes(world));
  const Vec3d squares{dot(m.x, m.x), dot(m.y, m.y), dot(m.z, m.z)};
  const double longest = max_abs(squares);
  if (longest == 0) return {1, 0, 0};
  const auto lean = [&](std::size_t i, std::size_t j) {
    const double overlap = dot(m[i], m[j]);
    const double total = squares[i] + squares[j];
    return total > 0 ? overlap * overlap * std::max(squares[i], squares[j]) / (total * total) : 0;
  };
  const double shear = std::sqrt(std::max(std::max(lean(0, 1), lean(1, 2)), lean(2, 0)) / longest);
  const double most = std::sqrt(longest);
  const double least = std::sqrt(min_abs(squares));
  const double mirror = determinant(m) < 0 ? (least + 1) / most : 0;
  return {std::max(std::max(abs(most - 1), abs(least - 1)) / most, mirror) + shear,
          (1 - least / most) / 2 + shear, shear};
}

double fit_residual(std::size_t type, const Affinef& world) {
  if (type == of_vq) return nearest_vq(cast<double>(world)).residual;
  return type == of_vqs ? nearest_vqs(cast<double>(world)).residual
                        : nearest_vqv(cast<double>(world)).residual;
}

/// What one clip, or the rest pose, holds.
struct ClipSurvey {
  NoteTally notes;
  Residuals residuals{};
  Moment most_sheared{};
};

/// One node through one clip.
struct NodeSurvey {
  Residuals estimates{};
  std::array<Affinef, 3> worlds{};  ///< Where each estimate was greatest.
  float shear_time = 0;
  float handedness = 0;  ///< The last sign of its determinant, or 0.
  // Each kind of note is added once.
  bool was_zero = false;
  bool was_mirrored = false;
  bool has_flipped = false;
};

void watch_scale(std::uint32_t node, const Moment& moment, const Vec3f& scale, NodeSurvey& survey,
                 NoteTally& notes) {
  const auto note_once = [&](bool& is_noted, NoteKind kind) {
    if (!std::exchange(is_noted, true)) notes.add(kind, node, moment);
  };
  if (min_abs(scale) == 0) return note_once(survey.was_zero, NoteKind::zero_scale);
  const float handedness = sign(scale.x) * sign(scale.y) * sign(scale.z);
  if (handedness < 0) note_once(survey.was_mirrored, NoteKind::mirror);
  if (handedness == -survey.handedness) note_once(survey.has_flipped, NoteKind::determinant_sign);
  survey.handedness = handedness;
}

/// Among the few nodes whose estimates for `type` are greatest.
double greatest_residual(std::size_t type, std::span<const NodeSurvey> nodes) {
  std::vector<std::pair<double, std::size_t>> ranked;
  ranked.reserve(nodes.size());
  for (std::size_t i = 0; i < nodes.size(); ++i) ranked.emplace_back(nodes[i].estimates[type], i);
  std::vector<std::pair<double, std::size_t>> best(std::min(ranked.size(), nodes_to_fit));
  std::partial_sort_copy(ranked.begin(), ranked.end(), best.begin(), best.end(), std::greater{});
  double greatest = 0;
  for (const auto& [estimate, i] : best) {
    if (estimate > 0) greatest = std::max(greatest, fit_residual(type, nodes[i].worlds[type]));
  }
  return greatest;
}

ClipSurvey survey_clip(PosePlayer& player, std::optional<std::size_t> clip,
                       std::span<const float> times, double tolerance) {
  ClipSurvey found;
  player.select(clip);
  const std::span<const std::uint32_t> moving = player.moving();
  std::vector<NodeSurvey> nodes(moving.size());
  for (const float time : times) {
    player.seek({clip, time});
    for (std::size_t i = 0; i < moving.size(); ++i) {
      watch_scale(moving[i], {clip, time}, player.local(moving[i]).scale, nodes[i], found.notes);
      const Affinef& world = player.world()[moving[i]];
      const Residuals estimates = estimate_residuals(world);
      for (std::size_t type = 0; type < 3; ++type) {
        if (estimates[type] <= nodes[i].estimates[type] * (1 + 1e-5)) continue;
        nodes[i].estimates[type] = estimates[type];
        nodes[i].worlds[type] = world;
        if (type == of_vqv) nodes[i].shear_time = time;
      }
    }
  }

  for (const std::size_t type : {of_vq, of_vqs})
    found.residuals[type] = greatest_residual(type, nodes);
  for (std::size_t i = 0; i < moving.size(); ++i) {
    const double floor = std::max(std::min(found.residuals[of_vqv], tolerance), 1e-5);
    if (nodes[i].estimates[of_vqv] * estimate_slack <= floor) continue;
    const double residual = fit_residual(of_vqv, nodes[i].worlds[of_vqv]);
    const Moment moment{clip, nodes[i].shear_time};
    if (residual > tolerance) {
      const float cosine = shear_amount(axes(nodes[i].worlds[of_vqv]));
      found.notes.add(NoteKind::shear, moving[i], moment, std::min(cosine, 1.0F));
    }
    if (residual > found.residuals[of_vqv]) found.most_sheared = moment;
    found.residuals[of_vqv] = std::max(found.residuals[of_vqv], residual);
  }
  return found;
}

void note_rotation(const Quatd& q, std::uint32_t node, const Moment& moment, NoteTally& notes) {
  if (abs(dot(q, q) - 1) <= length_noise) return;
  const double error = abs(std::sqrt(dot(q, q)) - 1);
  if (error > length_noise) notes.add(NoteKind::unnormalised_rotation, node, moment, error);
}

void note_rotations(const Asset& asset, std::optional<std::size_t> clip, NoteTally& notes) {
  if (!clip) {
    for (std::uint32_t node = 0; node < std::min(asset.nodes.size(), asset.skeleton.size());
         ++node) {
      note_rotation(asset.nodes[node].rest.rotation, node, {}, notes);
    }
    return;
  }
  for (const Track& track : asset.clip_info[*clip].tracks) {
    if (track.part != Part::rotation) continue;
    const Keys<Quatd> keys(track);
    for (std::size_t key = 0; key < keys.size(); ++key) {
      note_rotation(keys.value(key), track.joint, {clip, track.times[key]}, notes);
    }
  }
}

double measure_bake_residual(const CheckInput& input, const CheckReport& report,
                             std::vector<ClipSurvey>& surveys) {
  const Comparison comparison(input.asset, input.asset, input.itself, input.objects,
                              {input.tolerance, {.without_shear = true}});
  const double fits =
      static_cast<double>(report.poses) * static_cast<double>(input.asset.skeleton.size());
  if (report.narrowest_type == TransformType::affine && fits <= most_fits) {
    return measure_difference(comparison).worst.vertex_distance;
  }
  std::ranges::stable_sort(surveys, std::greater{},
                           [](const ClipSurvey& survey) { return survey.residuals[of_vqv]; });
  PoseMeter meter(comparison);
  double furthest = 0;
  for (std::size_t i = 0; i < std::min(surveys.size(), most_sheared_moments); ++i) {
    const Moment& moment = surveys[i].most_sheared;
    if (surveys[i].residuals[of_vqv] == 0) break;
    meter.select(moment.clip ? &input.itself.clips[*moment.clip] : nullptr);
    meter.seek(moment.time);
    (void)meter.measure(Search::worst_only);
    furthest = std::max(furthest, meter.worst().vertex_distance);
  }
  return furthest;
}

}  // namespace

void note_transforms(const CheckInput& input, CheckReport& report) {
  const Asset& asset = input.asset;
  const bool has_scale = scales_used(asset).any;
  const Vec3d anchor = find_anchor(asset);
  PerThread<PosePlayer> players;
  std::vector<ClipSurvey> surveys(asset.clips.size() + 1);
  parallel_for(surveys.size(), [&](std::size_t i) {
    const std::optional<std::size_t> clip = i == 0 ? std::nullopt : std::optional(i - 1);
    const std::vector<float> at_rest{0};
    if (has_scale) {
      surveys[i] = survey_clip(players.get(asset, Simulation{}, anchor), clip,
                               clip ? report.curves[*clip].times : at_rest, input.tolerance);
    }
    note_rotations(asset, clip, surveys[i].notes);
  });

  NoteTally notes;
  Residuals residuals{};
  for (const ClipSurvey& survey : surveys) {
    notes.add(survey.notes);
    for (std::size_t type = 0; type < 3; ++type) {
      residuals[type] = std::max(residuals[type], survey.residuals[type]);
    }
  }
  notes.append_to(report.notes);
  for (std::size_t type = 0; type < 3 && residuals[type] > input.tolerance; ++type) {
    report.narrowest_type = static_cast<TransformType>(type + 1);
    report.narrower_error = residuals[type];
  }
  if (residuals[of_vqv] > default_tolerance<float> && report.vertices > 0) {
    report.bake_residual = measure_bake_residual(input, report, surveys);
  }
}

}  // namespace rigor::detail
