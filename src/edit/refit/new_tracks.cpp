#include "refit/new_tracks.hpp"

#include <algorithm>
#include <unordered_map>

#include "refit/lines.hpp"
#include "rigor/document/detail/places.hpp"
#include "support/motion.hpp"

namespace rigor::edit {
namespace {

constexpr std::size_t max_sampled_transforms = std::size_t{1} << 24;

/// An error in a scale is relative to its size, but never to less than this share of its greatest.
/// Otherwise no number of keys would do as it shrinks to nothing.
constexpr double collapsed_share = 0.01;

/// Lines take many samples to fit, and each sample is a pose of the whole limb. So a spline, which
/// takes few, is fitted first with this share of the tolerance, and the lines follow that.
constexpr double spline_share = 0.125;

/// The new local transforms of a limb. Its tracks are fitted one by one but ask for much the same
/// times, so each pose is worked out once.
class LimbPlayer {
 public:
  LimbPlayer(const Branches& branches, const SplitPlan& plan, const Limb& limb)
      : branches_(branches), plan_(plan), limb_(limb) {}

  const std::vector<VQVd>& at(double time) {
    if (is_past_limit()) return poses_.begin()->second;  // Any will do: the result is refused.
    const auto [entry, is_new] = poses_.try_emplace(time);
    if (is_new) {
      branches_.play(limb_, time, unfolded_);
      plan_.fold(limb_, unfolded_, entry->second);
    }
    return entry->second;
  }

  /// The last pose that was worked out, before it was folded.
  [[nodiscard]] std::span<const Unfolded> unfolded() const { return unfolded_; }

  [[nodiscard]] bool is_past_limit() const {
    return poses_.size() * limb_.nodes.size() > max_sampled_transforms;
  }

 private:
  const Branches& branches_;
  const SplitPlan& plan_;
  const Limb& limb_;
  std::vector<Unfolded> unfolded_;
  std::unordered_map<double, std::vector<VQVd>> poses_;
};

/// How far one part is from what it would be without a new track.
struct Change {
  double most = 0;
  double most_of_size = 0;
  double peak_size = 0;

  void add(Part part, const VQVd& kept, const VQVd& wanted) {
    const double difference = difference_in(part, kept, wanted);
    const double size = size_in(part, wanted);
    most = std::max(most, difference);
    peak_size = std::max(peak_size, size);
    if (difference > 0)
      most_of_size =
          std::max(most_of_size, difference / std::max(size, collapsed_share * peak_size));
  }

  [[nodiscard]] bool exceeds(Part part, double tolerance) const {
    return part == Part::scale ? most_of_size > tolerance : most > tolerance * peak_size;
  }
};

Tolerance tolerance_for(Part part, double share) {
  if (part == Part::scale) return {.of_value = share, .of_peak = collapsed_share * share};
  return {.of_peak = share};
}

}  // namespace

Result<NewTracks> make_new_tracks(const Branches& branches, const SplitPlan& plan, const Limb& limb,
                                  std::span<const VQVd> rests, double tolerance) {
  NewTracks result;
  LimbPlayer player(branches, plan, limb);
  std::vector<std::array<Change, 3>> changes(limb.nodes.size());
  const std::vector<double> times = with_times_between(limb.knots);
  for (const double time : times) {
    const std::vector<VQVd>& wanted = player.at(time);
    for (std::size_t i = 0; i < changes.size(); ++i) {
      const Unfolded& source = player.unfolded()[i];
      result.lost_shear = std::max(result.lost_shear, source.shear);
      for (const Part part : all_parts) {
        const auto p = static_cast<std::size_t>(part);
        const bool is_driven = limb.tracks[i][p] != nullptr;
        changes[i][p].add(part, is_driven ? source.authored : rests[limb.nodes[i]], wanted[i]);
      }
    }
  }

  // Where keys are far apart, the product of several tracks can do much between them.
  std::vector<double> knots;
  for (const double time : times) {
    const bool is_key = std::ranges::binary_search(limb.knots, time, std::less<double>());
    if (is_key || time - knots.back() > (times.back() - times.front()) / 20) knots.push_back(time);
  }
  for (std::size_t i = 0; i < changes.size(); ++i) {
    for (const Part part : all_parts) {
      const bool changes_much = changes[i][static_cast<std::size_t>(part)].exceeds(part, tolerance);
      if (!changes_much && !player.is_past_limit()) continue;
      const std::uint32_t node = limb.nodes[i];
      const std::optional<Track> spline = fit_part(
          node, part, [&](double time) { return player.at(time)[i]; }, knots,
          tolerance_for(part, spline_share * tolerance));
      if (!spline || player.is_past_limit()) {
        return error_at(detail::place_of("nodes", node, branches.document().nodes[node].name),
                        "following its motion passes the limit of 2^24 sampled transforms in a "
                        "clip; raise the tolerance",
                        ErrorKind::limit);
      }
      result.tracks.push_back(
          lines_by_halving(*spline, tolerance_for(part, (1 - spline_share) * tolerance)));
    }
  }
  return result;
}

}  // namespace rigor::edit
