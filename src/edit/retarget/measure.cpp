/// How well retargeted clips follow their sources. It takes the legs, the grounds and the T poses
/// from the two skeletons, and all motion of the model from the clips as they are played.
#include <algorithm>

#include "retarget/match.hpp"
#include "retarget/planting.hpp"

namespace rigor::edit {
namespace retargeting {
namespace {

/// From the lowest to the highest of the paired joints and of the vertices that they move.
double height_of(const Pairing& pairing) {
  double low = std::numeric_limits<double>::max();
  double high = std::numeric_limits<double>::lowest();
  const auto take = [&](std::uint32_t node, const Vec3d& place) {
    const double level = transform_point(place, pairing.model.reference()[node]).y;
    low = std::min(low, level);
    high = std::max(high, level);
  };
  for (std::uint32_t node = 0; node < pairing.model.size(); ++node) {
    if (pairing.sources[node]) take(node, {});
  }
  for_each_vertex(pairing.model, [&](std::uint32_t node, const Vec3d& place) {
    if (pairing.sources[node] || pairing.uppers[node]) take(node, place);
  });
  return high - low;
}

/// The posed times and those halfway between, without those at a jump, where a rounded time could
/// fall on either side.
std::vector<double> times_to_measure(const doc::Clip& clip, const PlayedClip& played) {
  const std::vector<double> posed = times_to_pose(clip);
  constexpr double jump = 1e-3;
  std::vector<double> times;
  for (std::size_t i = 0; i < posed.size(); ++i) {
    const double before = i > 0 ? posed[i] - posed[i - 1] : 1;
    const double after = i + 1 < posed.size() ? posed[i + 1] - posed[i] : 1;
    if (before > jump && after > jump) times.push_back(posed[i]);
    if (i + 1 < posed.size() && after > 0.01) times.push_back(posed[i] + after / 2);
  }
  std::erase_if(times, [&](double t) { return t < played.start - 1e-6 || t > played.end + 1e-6; });
  return times;
}

class RetargetMeter {
 public:
  explicit RetargetMeter(const Pairing& pairing)
      : plan_(pairing),
        model_(pairing.model),
        source_(pairing.source),
        contacts_(source_, plan_.legs),
        foot_limit_(0.01 * height_of(pairing) / 1.8),
        world_(model_.size()) {}

  std::optional<Error> measure(const PlayedClip& played) {
    if (played.clip >= source_.clips.size()) return Error{"the source has no such clip"};
    const doc::Clip& clip = source_.clips[played.clip];
    const std::vector<double> times = times_to_measure(clip, played);
    const std::vector<std::vector<bool>> planted = contacts_.planted(clip, times);
    std::vector<std::optional<Contact>> contacts(planted.size());
    Posture posture(source_.nodes);
    clip_ = played.clip;
    is_scaled_.assign(source_.size(), false);
    for (const Track& track : clip.tracks) {
      // Rounding in an exporter's keys is no scaling.
      const VQVd& rest = source_.rest.locals[track.joint];
      const auto is_off = [&](float time) {
        return max_abs(Keys<Vec3d>(track).at(time) - rest.scale) > 1e-4 * max_abs(rest.scale);
      };
      if (track.part == Part::scale)
        is_scaled_[track.joint] = std::ranges::any_of(track.times, is_off);
    }
    mark_descendants(source_.nodes, source_.hierarchy, is_scaled_);
    for (std::size_t i = 0; i < times.size(); ++i) {
      time_ = times[i];
      posture.play(clip, time_, source_.hierarchy);
      std::vector<Affined> matrices = played.world(time_);
      if (matrices.size() < model_.own_size)
        return Error{"a played clip lacks some of the model's nodes"};
      take_pose(matrices);
      measure_bones();
      if (plan_.pairing.roles) measure_humanoid(posture, matrices);
      const std::vector<Feet> feet = plan_.legs.feet_in(world_, posture.world);
      for (std::size_t k = 0; k < contacts.size(); ++k) {
        const Leg& leg = plan_.legs.all[k];
        const bool counts = !is_resized(source_, posture, leg.source.ankle);
        Feet pair = feet[k];
        pair.sole = std::min(pair.sole, pair.toes);
        if (counts && planted[k][i] && pair.can_bear) {
          measure_foot(leg, pair, contacts[k]);
          continue;
        }
        contacts[k].reset();
        if (counts && pair.on_this_level == 1 && pair.dig() > most_scrape * foot_limit_)
          note(RetargetAspect::foot_height, pair.dig(), leg.model.ankle);
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] std::vector<RetargetMeasure> results() const {
    std::vector<RetargetMeasure> all;
    for (const std::optional<RetargetMeasure>& measure : worst_) {
      if (measure) all.push_back(*measure);
    }
    return all;
  }

 private:
  /// Of a foot that is not planted, in foot limits. An animator's own feet scrape by a few.
  static constexpr double most_scrape = 5;

  struct Contact {
    Feet last;
    Vec3d slid{};
  };

  void note(RetargetAspect aspect, double value, std::uint32_t joint) {
    const std::array limits{0.001, 5.0, 15.0, 10.0, foot_limit_, foot_limit_};
    const auto index = static_cast<std::size_t>(aspect);
    if (!std::isfinite(value)) value = std::numeric_limits<double>::max();
    if (!worst_[index] || value > worst_[index]->value)
      worst_[index] = {aspect, value, limits[index], clip_, time_, model_.in_file(joint)};
  }

  [[nodiscard]] Quatd rotation_in(std::span<const Affined> matrices, std::uint32_t node) const {
    const Mat3d unmirrored = scale_rows(model_.rest.mirrors[node], axes(matrices[node]));
    return nearest_vq(to_affine(unmirrored)).value.rotation;
  }

  /// Adds the matrices of the legs' ends, and fills `world_`. Only the feet need their rotations.
  void take_pose(std::vector<Affined>& matrices) {
    matrices.resize(model_.own_size);
    for (const doc::Node& end : model_.nodes.subspan(model_.own_size))
      matrices.push_back(mul(to_affine(end.rest), matrices[*parent_of(end)]));
    for (std::size_t node = 0; node < world_.size(); ++node)
      world_[node].translation = matrices[node].origin;
    const auto turn = [&](std::uint32_t node) {
      world_[node].rotation = rotation_in(matrices, node);
    };
    for (const Leg& leg : plan_.legs.all) {
      if (!leg.model.toe) turn(leg.model.ankle);
      if (leg.toes) turn(leg.toes->node);
      for (const Shoe& shoe : leg.shoes) turn(shoe.node);
    }
  }

  /// The source of the nearest node at or above `node` that has one.
  [[nodiscard]] doc::Index source_above(std::uint32_t node) const {
    const Pairing& pairing = plan_.pairing;
    const doc::Index upper = pairing.sources[node] ? node : pairing.uppers[node];
    return upper ? pairing.sources[*upper] : std::nullopt;
  }

  /// Every bone of the skeleton, but for those that the clip stretches or scales. A loose foot has
  /// keys of its own, which between the frames may leave its leg by a little.
  void measure_bones() {
    for (std::uint32_t node = 0; node < model_.size(); ++node) {
      const doc::Index parent = parent_of(plan_.nodes[node]);
      const std::optional<Drive>& drive = plan_.drives[node];
      if (!parent || !model_.is_joint[node] || (drive && drive->shift != Shift::none)) continue;
      const bool is_loose = plan_.anchors.contains(node);
      const doc::Index source = source_above(*parent);
      const double at_rest =
          length(line_in(is_loose ? model_.reference() : model_.rest.world, *parent, node));
      if (!source || !(at_rest > foot_limit_) || is_scaled_[*source]) continue;
      const double change = std::abs(length(line_in(world_, *parent, node)) - at_rest);
      note(RetargetAspect::bone_length,
           std::max(change - (is_loose ? foot_limit_ / 2 : 0), 0.0) / at_rest, node);
    }
  }

  void measure_limb(RetargetAspect aspect, const Limb& own, const Limb& other,
                    const Posture& posture) {
    const auto compare = [&](doc::Index from, doc::Index to, doc::Index source, doc::Index end) {
      if (!to || !end || plan_.pairing.sources[*from] != source ||
          is_resized(source_, posture, *source))
        return;
      note(aspect,
           degrees(angle_of(line_in(world_, *from, *to), line_in(posture.world, *source, *end))),
           *from);
    };
    compare(own.upper, own.lower, other.upper, other.lower);
    compare(own.lower, own.end, other.lower, other.end);
  }

  void measure_humanoid(const Posture& posture, std::span<const Affined> matrices) {
    const auto& [own, other] = *plan_.pairing.roles;
    for (std::size_t i = 0; i < 2; ++i) {
      measure_limb(RetargetAspect::arm_direction, own.sides[i].arm, other.sides[i].arm, posture);
      measure_limb(RetargetAspect::leg_direction, own.sides[i].leg, other.sides[i].leg, posture);
    }
    for (const doc::Index node : {own.hips, own.chest, own.head}) {
      const doc::Index source = node ? plan_.pairing.sources[*node] : std::nullopt;
      if (!source || is_resized(source_, posture, *source)) continue;
      const Quatd wanted = mul(plan_.poses.turn(*node, *source), posture.world[*source].rotation);
      note(RetargetAspect::trunk, degrees(angle_between(rotation_in(matrices, *node), wanted)),
           *node);
    }
  }

  void measure_foot(const Leg& leg, const Feet& feet, std::optional<Contact>& contact) {
    contact = {feet, contact ? contact->slid + plan_.legs.slip(contact->last, feet) : Vec3d{}};
    note(RetargetAspect::foot_slide, length(contact->slid), leg.model.ankle);
    note(RetargetAspect::foot_height, std::abs(feet.lift()), leg.model.ankle);
  }

  Plan plan_;
  const Figure& model_;
  const Figure& source_;
  ContactReader contacts_;
  double foot_limit_;
  Stance world_;  ///< The model's in the frame that is being measured.
  std::size_t clip_ = 0;
  std::vector<bool> is_scaled_;  ///< For each node of the source, whether that clip scales it.
  double time_ = 0;
  std::array<std::optional<RetargetMeasure>, 6> worst_;
};

/// The document itself if it is in glTF's space, and otherwise a copy that is.
Result<const Document*> in_gltf_space(const Document& document, std::optional<Document>& copy) {
  if (const std::optional<Error> error = validate(document)) return *error;
  if (document.space == doc::Space{}) return &document;
  convert_to_gltf_space(copy.emplace(document));
  return &*copy;
}

}  // namespace
}  // namespace retargeting

Result<std::vector<RetargetMeasure>> measure_retargeting(const Document& source,
                                                         const Document& model, const JointMap& map,
                                                         std::span<const PlayedClip> clips) {
  using namespace retargeting;
  std::optional<Document> copy;
  const Result<const Document*> own = in_gltf_space(model, copy);
  if (!own) return own.error();
  if (const std::optional<Error> error = validate(source)) return *error;
  Document other = source;
  convert_to_gltf_space(other);
  const Result<Match> match = Match::make(**own, std::move(other), &map);
  if (!match) return match.error();
  RetargetMeter meter(match->pairing());
  for (const PlayedClip& clip : clips) {
    if (const std::optional<Error> error = meter.measure(clip)) return *error;
  }
  return meter.results();
}

Result<std::vector<RetargetMeasure>> measure_retargeting(const Document& source,
                                                         const Document& result,
                                                         const JointMap& map) {
  std::optional<Document> copy;
  const Result<const Document*> converted = retargeting::in_gltf_space(result, copy);
  if (!converted) return converted.error();
  const Document& model = **converted;
  if (model.clips.size() < source.clips.size())
    return Error{"the result has fewer clips than the source"};
  std::vector<PlayedClip> clips;
  for (std::size_t i = 0; i < source.clips.size(); ++i) {
    const doc::Clip& clip = model.clips[model.clips.size() - source.clips.size() + i];
    const double delay = double{clip.start} - source.clips[i].start;
    const auto world = [&model, motion = Motion(model.nodes, clip.tracks), delay](double time) {
      std::vector<Affined> matrices;
      for (const WorldStated& state : detail::world_states(
               model.nodes, [&](std::uint32_t node) { return motion.local(node, time + delay); }))
        matrices.push_back(to_affine(state));
      return matrices;
    };
    clips.push_back({i, source.clips[i].start, source.clips[i].end, world});
  }
  return measure_retargeting(source, model, map, clips);
}

}  // namespace rigor::edit
