#include "refit/lines.hpp"

#include <algorithm>
#include <array>

namespace rigor::edit {
namespace {

/// Where a line is compared with a piece of the spline, after the piece's start. Between them a
/// cubic strays a little further, which the share leaves room for.
constexpr std::array<double, 3> line_probes{0.2113, 0.5, 0.7887};
constexpr double probed_share = 0.92;

/// Far below the tolerance of a float, no number of keys would do.
constexpr unsigned most_line_halvings = 12;

template <class Value>
class LineFitter {
 public:
  LineFitter(const Keys<Value>& spline, const Tolerance& tolerance)
      : spline_(spline), of_value_(probed_share * tolerance.of_value) {
    double peak = 0;
    for (std::size_t key = 0; key < spline.size(); ++key)
      peak = std::max(peak, size_of(spline.value(key)));
    least_ = probed_share * std::max(tolerance.absolute, tolerance.of_peak * peak);
  }

  KeyData fit() {
    const std::span<const float> times = spline_.times();
    points_.reserve(2 * stride * times.size());
    add_point(times[0], 0);
    for (std::size_t key = 0; key + 1 < times.size(); ++key) add_pieces(times[key + 1], key, 0);

    KeyData lines;
    Value last = points_[0].value;
    for (std::size_t at = 0;; at = furthest_from(at)) {
      last = nearer_form(points_[at].value, last);
      lines.times.push_back(static_cast<float>(points_[at].time));
      append_value(lines.values, last);
      if (at + 1 == points_.size()) return lines;
    }
  }

 private:
  static constexpr bool is_rotation = std::same_as<Value, Quatd>;

  /// Every so many of `points_` may be a key. Those between are its probes.
  static constexpr std::size_t stride = line_probes.size() + 1;

  struct Point {
    double time;
    Value value;
    double allowed;
  };

  static double size_of(const Value& value) {
    if constexpr (is_rotation) {
      return 1;
    } else {
      return length(value);
    }
  }

  static Value nearer_form(const Value& value, const Value& other) {
    if constexpr (is_rotation) {
      return same_hemisphere(value, other);
    } else {
      return value;
    }
  }

  void add_point(double time, std::size_t key) {
    const Value value = spline_.at(time, key);
    points_.push_back(
        {time, value, of_value_ > 0 ? std::max(least_, of_value_ * size_of(value)) : least_});
  }

  /// Goes on from the last point to the time `end`, in the spline's piece after `key`.
  void add_pieces(float end, std::size_t key, unsigned halvings) {
    const std::size_t first = points_.size() - 1;
    const double start = points_[first].time;
    for (const double share : line_probes) add_point(start + (end - start) * share, key);
    add_point(end, end == spline_.times()[key + 1] ? key + 1 : key);
    const auto middle = static_cast<float>((start + end) / 2);
    if (reaches(first, first + stride) || halvings == most_line_halvings ||
        middle < just_after(static_cast<float>(start)) || middle > just_before(end))
      return;
    points_.resize(first + 1);
    add_pieces(middle, key, halvings + 1);
    add_pieces(end, key, halvings + 1);
  }

  /// Whether one line passes all the points between two.
  [[nodiscard]] bool reaches(std::size_t first, std::size_t last) const {
    if (last >= points_.size()) return false;
    const Point& from = points_[first];
    const Value step = nearer_form(points_[last].value, from.value) - from.value;
    // It must under slerp too, which is at most 0.0045 angle³ from a normalised lerp.
    const double turn = is_rotation ? 2 * std::sqrt(dot(step, step)) : 0;
    if (turn > 1) return false;
    const double spare = 0.0045 * turn * turn * turn;
    const double rate = 1 / (points_[last].time - from.time);
    for (std::size_t i = first + 1; i < last; ++i) {
      Value got = from.value + step * ((points_[i].time - from.time) * rate);
      if constexpr (is_rotation) got = same_hemisphere(normalize(got), points_[i].value);
      const Value miss = (got - points_[i].value) * (is_rotation ? 2.0 : 1.0);
      const double allowed = points_[i].allowed - spare;
      if (allowed < 0 || dot(miss, miss) > allowed * allowed) return false;
    }
    return true;
  }

  /// Strides that double and then halve keep a long straight run from taking quadratic time.
  [[nodiscard]] std::size_t furthest_from(std::size_t first) const {
    std::size_t last = first + stride;
    bool grows = true;
    for (std::size_t more = stride; more >= stride; more = grows ? 2 * more : more / 2) {
      const bool holds = reaches(first, last + more);
      if (holds) last += more;
      grows = grows && holds;
    }
    return last;
  }

  const Keys<Value>& spline_;
  double of_value_;
  double least_ = 0;
  std::vector<Point> points_;
};

}  // namespace

Track lines_by_halving(const Track& track, const Tolerance& tolerance) {
  // A track that jumps may turn out to be steps, which `reduce_keys` looks for.
  const auto jumps = [](float time, float next) { return next <= just_after(time); };
  if (track.interpolation != Interpolation::cubic ||
      std::ranges::adjacent_find(track.times, jumps) != track.times.end())
    return reduce_keys(track, tolerance);
  return to_track(
      visit_keys(track, [&](const auto& keys) { return LineFitter(keys, tolerance).fit(); }),
      track.joint, track.part);
}

}  // namespace rigor::edit
