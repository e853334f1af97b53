#include "refit/plan.hpp"

#include <algorithm>

#include "rigor/edit/detail/parallel.hpp"
#include "support/motion.hpp"

namespace rigor::edit {

SplitPlan::SplitPlan(const Branches& branches, const Folding& folding, const RefitOptions& options)
    : branches_(branches), folding_(folding), is_split_(branches.document().nodes.size()) {
  for (const std::uint32_t node : options.also_split) is_split_[node] = true;

  // Most limbs need nothing that an earlier one has not, so a batch is first looked at in parallel.
  // A split changes what is inherited in the limbs already seen, so they are all seen again.
  constexpr std::size_t batch = 16;
  const std::span<const Limb> limbs = branches.limbs();
  std::size_t settled = 0;  // Limbs seen since the last split.
  for (std::size_t first = 0; settled < limbs.size();) {
    const std::size_t count = std::min(batch, limbs.size() - first);
    std::array<bool, batch> is_enough{};
    detail::parallel_for(count,
                         [&](std::size_t i) { is_enough[i] = is_enough_for(limbs[first + i]); });
    settled += count;
    for (std::size_t i = 0; i < count; ++i) {
      if (is_enough[i]) continue;
      split_for(limbs[first + i]);
      settled = 0;
    }
    first = (first + count) % limbs.size();
  }
}

doc::Index SplitPlan::unsplit_above(std::uint32_t node) const {
  doc::Index above = branches_.parent(node);
  while (above && is_split_[*above]) above = branches_.parent(*above);
  return above;
}

Inherited SplitPlan::passed_on(std::uint32_t node, const Unfolded& unfolded, const Folded& folded,
                               const Inherited& above) const {
  if (is_split_[node]) return {folded.unscaled, above.collapses};
  return {unfolded.local.scale, branches_.collapses(node)};
}

Inherited SplitPlan::above_limb(const Limb& limb) const {
  const doc::Index unsplit = unsplit_above(limb.nodes[0]);
  if (!unsplit) return {};
  std::vector<std::uint32_t> frames;
  for (doc::Index node = branches_.parent(limb.nodes[0]); node != unsplit;
       node = branches_.parent(*node))
    frames.push_back(*node);
  Inherited passed{branches_.at_rest(*unsplit).local.scale, branches_.collapses(*unsplit)};
  for (std::size_t i = frames.size(); i-- > 0;)
    passed.scale = folding_.fold(branches_.at_rest(frames[i]), passed).unscaled;
  return passed;
}

void SplitPlan::fold(const Limb& limb, std::span<const Unfolded> pose,
                     std::vector<VQVd>& locals) const {
  std::vector<Inherited> passed(pose.size());
  locals.resize(pose.size());
  for (std::size_t i = 0; i < pose.size(); ++i) {
    const Inherited above = i > 0 ? passed[limb.parents[i]] : above_limb(limb);
    const Folded folded = folding_.fold(pose[i], above);
    locals[i] = folded.local;
    passed[i] = passed_on(limb.nodes[i], pose[i], folded, above);
  }
}

std::set<std::uint32_t> SplitPlan::next_splits(const Limb& limb,
                                               std::span<const Unfolded> pose) const {
  std::vector<Inherited> passed(pose.size());
  std::set<std::uint32_t> needed;
  for (std::size_t i = 0; i < pose.size(); ++i) {
    const std::uint32_t node = limb.nodes[i];
    const Inherited above = i > 0 ? passed[limb.parents[i]] : above_limb(limb);
    const Folded folded = folding_.fold(pose[i], above);
    passed[i] = passed_on(node, pose[i], folded, above);
    if (folding_.holds(folded, pose[i], above, is_split_[node])) continue;
    if (const doc::Index unsplit = unsplit_above(node)) needed.insert(*unsplit);
  }
  return needed;
}

bool SplitPlan::can_split_more(const Limb& limb) const {
  const auto is_unsplit = [&](std::uint32_t parent) { return !is_split_[limb.nodes[parent]]; };
  return std::any_of(limb.parents.begin() + 1, limb.parents.end(), is_unsplit) ||
         unsplit_above(limb.nodes[0]);
}

bool SplitPlan::is_enough_for(const Limb& limb) const {
  if (!can_split_more(limb)) return true;
  std::vector<Unfolded> pose;
  return std::ranges::all_of(with_times_between(limb.knots), [&](double time) {
    branches_.play(limb, time, pose);
    return next_splits(limb, pose).empty();
  });
}

void SplitPlan::split_for(const Limb& limb) {
  std::vector<Unfolded> pose;
  for (const double time : with_times_between(limb.knots)) {
    if (!can_split_more(limb)) return;
    branches_.play(limb, time, pose);
    for (auto more = next_splits(limb, pose); !more.empty(); more = next_splits(limb, pose)) {
      for (const std::uint32_t node : more) is_split_[node] = true;
    }
  }
}

}  // namespace rigor::edit
