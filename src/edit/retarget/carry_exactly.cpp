#include <algorithm>

#include "retarget/carry.hpp"

namespace rigor::edit::retargeting {
namespace {

/// A node of the model has its source's world transform, with its axes divided by `unit` and turned
/// by `turn` first.
struct Binding {
  std::uint32_t node = 0;
  std::uint32_t source = 0;
  /// The binding of its parent, if in both files that is the node directly above.
  std::optional<std::size_t> parent{};
  double unit = 1;
  Quatd turn{};

  [[nodiscard]] VQSd axes() const { return {.rotation = turn, .scale = 1 / unit}; }
};

class ExactCarrier {
 public:
  explicit ExactCarrier(const Pairing& pairing)
      : pairing_(pairing),
        model_(pairing.model),
        source_(pairing.source),
        nodes_(model_.nodes.begin(), model_.nodes.end()) {
    bind(match_poses(pairing));
  }

  Result<Carried> run() && {
    for (const doc::Clip& clip : source_.clips) {
      if (const std::optional<Error> error = carry(clip)) return *error;
    }
    carried_.sources.resize(nodes_.size());
    for (const Binding& binding : bindings_)
      carried_.sources[binding.node] = {binding.source, binding.axes()};
    carried_.new_nodes.assign(nodes_.begin() + std::ssize(model_.nodes), nodes_.end());
    return std::move(carried_);
  }

 private:
  void bind(const MatchedPoses& poses) {
    std::vector<std::size_t> binding_of(model_.size());
    for (const std::uint32_t node : model_.hierarchy.order()) {
      if (!pairing_.sources[node]) continue;
      Binding binding{.node = node, .source = *pairing_.sources[node]};
      // Rounding in bind matrices is no change of axes.
      const Quatd turn =
          detail::mirror(poses.turn(node, binding.source), model_.rest.mirrors[node]);
      const Quatd square = nearest_axis_rotation(turn);
      binding.turn = angle_between(turn, square) < 2e-4 ? square : turn;
      if (const doc::Index upper = pairing_.uppers[node]) {
        std::size_t above = binding_of[*upper];
        binding.unit = bindings_[above].unit;
        if (model_.parent(node) == upper) above = adopt_squashes(above, binding);
        if (parent_of(nodes_[node]) == bindings_[above].node &&
            source_.parent(binding.source) == bindings_[above].source)
          binding.parent = above;
      } else {
        binding.unit = unit_at_top(binding);
      }
      binding_of[node] = bindings_.size();
      bindings_.push_back(binding);
    }
  }

  /// A node that the model lacks may squash one that turns below it. That is a shear, which no keys
  /// of the lower node could hold, so the model gains the nodes between. They do nothing at rest.
  /// Gives the binding that is then above `lower`.
  std::size_t adopt_squashes(std::size_t above, const Binding& lower) {
    std::vector<std::uint32_t> between = source_.path(bindings_[above].source, lower.source);
    if (between.size() < 2 || nodes_[lower.node].rule != ScaleRule::classic) return above;
    between.pop_back();
    const auto is_free = [&](std::uint32_t node) {
      return std::ranges::count(pairing_.sources, node) == 0;
    };
    if (std::ranges::none_of(between, [&](std::uint32_t node) { return squashes(node); }) ||
        !std::ranges::all_of(between, is_free))
      return above;
    for (const std::uint32_t source : between) {
      const auto adopted = std::ranges::find(bindings_, source, &Binding::source);
      if (adopted != bindings_.end()) {
        above = static_cast<std::size_t>(adopted - bindings_.begin());
        continue;
      }
      nodes_.push_back({.name = source_.nodes[source].name,
                        .parent = static_cast<std::int32_t>(bindings_[above].node)});
      bindings_.push_back(
          {static_cast<std::uint32_t>(nodes_.size() - 1), source, above, lower.unit});
      above = bindings_.size() - 1;
    }
    nodes_[lower.node].parent = static_cast<std::int32_t>(bindings_[above].node);
    carried_.new_parents.emplace_back(lower.node, bindings_[above].node);
    return above;
  }

  [[nodiscard]] bool squashes(std::uint32_t node) const {
    const auto is_uneven = [](const Vec3d& scale) { return !is_uniform(scale, 1e-4); };
    return is_uneven(source_.nodes[node].rest.scale) ||
           std::ranges::any_of(source_.clips, [&](const doc::Clip& clip) {
             return std::ranges::any_of(clip.tracks, [&](const Track& track) {
               return track.joint == node && track.part == Part::scale &&
                      std::ranges::any_of(track.times, [&](float time) {
                        return is_uneven(Keys<Vec3d>(track).at(time));
                      });
             });
           });
  }

  /// The ratio of the scales that two top joints have. Their own scales count only if they differ
  /// as units do, since a file's rest pose may be any frame of its clip.
  [[nodiscard]] double unit_at_top(const Binding& top) const {
    const auto ratio = [](double a, double b) { return a > 0 && b > 0 ? a / b : 1; };
    const double whole = ratio(longest_row(axes(to_affine(source_.rest.states[top.source]))),
                               longest_row(axes(to_affine(model_.rest.states[top.node]))));
    const double own = ratio(max_abs(source_.rest.locals[top.source].scale),
                             max_abs(model_.rest.locals[top.node].scale));
    return own > 0.4 && own < 2.5 ? whole / own : whole;
  }

  std::optional<Error> carry(const doc::Clip& clip) {
    const Motion from(source_.nodes, clip.tracks);
    Motion onto(nodes_, {});
    std::vector<bool> is_scaled(source_.size());
    for (const Binding& binding : bindings_)
      is_scaled[binding.source] = has_scale(from, binding.source) && binding.parent;
    mark_descendants(source_.nodes, source_.hierarchy, is_scaled);

    for (const Binding& binding : bindings_) {
      if (binding.parent && can_copy(binding, from, is_scaled)) {
        copy(binding, from, clip.start, onto);
        continue;
      }
      const Affined axes = to_affine(binding.axes());
      const auto world = [&](double time) {
        return mul(axes, to_affine(from.world(binding.source, time)));
      };
      std::vector<float> knots = from.knots(binding.source);
      knots.push_back(clip.start);
      if (!onto.place(binding.node, world, std::move(knots)))
        return Error{'"' + nodes_[binding.node].name + "\" moves too wildly to be followed"};
    }
    carried_.distance = std::max(carried_.distance, furthest_joint(clip, from, onto));
    carried_.tracks.push_back(std::move(onto).take_tracks());
    return std::nullopt;
  }

  [[nodiscard]] bool has_scale(const Motion& from, std::uint32_t node) const {
    const auto scales = [](const Track& track) {
      return track.part == Part::scale && !stays_at(track, {});
    };
    return max_abs(source_.nodes[node].rest.scale - splat(1.0)) > 1e-5 ||
           std::ranges::any_of(from.tracks_of(node), scales);
  }

  /// Local transforms carry over unless a scale meets another rule, or other axes.
  [[nodiscard]] bool can_copy(const Binding& binding, const Motion& from,
                              const std::vector<bool>& is_scaled) const {
    const bool is_alike =
        nodes_[binding.node].rule == source_.nodes[binding.source].rule && binding.turn == Quatd{};
    return is_alike ||
           (!is_scaled[binding.source] && !has_scale(from, bindings_[*binding.parent].source));
  }

  /// Exact, and keeps the keys as they are.
  void copy(const Binding& binding, const Motion& from, float start, Motion& onto) const {
    const ChangeOfSpace change{.unit = binding.unit,
                               .parent = {inverse(bindings_[*binding.parent].turn)}};
    const std::span<const Track> tracks = from.tracks_of(binding.source);
    for (const Part part : all_parts) {
      // What the clip leaves alone has the rest value of its own file.
      const auto found = std::ranges::find(tracks, part, &Track::part);
      Track track =
          change_space(found != tracks.end()
                           ? *found
                           : constant_track(0, part, rest_of(source_.nodes[binding.source]), start),
                       change);
      track.joint = binding.node;
      if (part == Part::rotation)
        map_keys<Quatd>(track.interpolation, track.values,
                        [&](const Quatd& q) { return mul(binding.turn, q); });
      if (found != tracks.end() || !stays_at(track, rest_of(nodes_[binding.node])))
        onto.set(std::move(track));
    }
  }

  [[nodiscard]] double furthest_joint(const doc::Clip& clip, const Motion& from,
                                      const Motion& onto) const {
    constexpr int intervals = 61;  // A prime, so that most times fall between keys.
    double furthest = 0;
    for (int i = 0; i <= intervals; ++i) {
      const double time =
          std::lerp(double{clip.start}, double{clip.end}, static_cast<double>(i) / intervals);
      const std::vector<WorldStated> wanted = detail::world_states(
          source_.nodes, [&](std::uint32_t node) { return from.local(node, time); });
      const std::vector<WorldStated> got =
          detail::world_states(nodes_, [&](std::uint32_t node) { return onto.local(node, time); });
      for (const Binding& binding : bindings_)
        furthest =
            std::max(furthest, length(got[binding.node].origin - wanted[binding.source].origin));
    }
    return furthest;
  }

  const Pairing& pairing_;
  const Figure& model_;
  const Figure& source_;
  std::vector<doc::Node> nodes_;   ///< The model's, and those that it gains.
  std::vector<Binding> bindings_;  ///< Parents first.
  Carried carried_;
};

}  // namespace

Result<Carried> carry_exactly(const Pairing& pairing) { return ExactCarrier(pairing).run(); }

}  // namespace rigor::edit::retargeting
