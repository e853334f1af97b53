#include "retarget/carry.hpp"
#include "retarget/leftovers.hpp"
#include "rigor/edit/retarget.hpp"

namespace rigor::edit {
namespace {

Result<Edited<MergeCost>> merge_by(Document model, Document source, const JointMap* map) {
  using namespace retargeting;
  for (Document* const document : {&model, &source}) {
    if (const std::optional<Error> error = validate(*document)) return *error;
    convert_to_gltf_space(*document);
  }
  const Result<Match> match = Match::make(model, std::move(source), map);
  if (!match) return match.error();
  const Pairing& pairing = match->pairing();
  Result<Carried> carried =
      pairing.kinship == Kinship::own_skeleton ? carry_exactly(pairing) : carry_by_posing(pairing);
  if (!carried) return carried.error();

  MergeCost cost{.distance = carried->distance,
                 .kinship = pairing.kinship,
                 .map = match->map(),
                 .similarity = mul(match->change(), carried->similarity),
                 .sources = std::move(carried->sources),
                 .morphs = match_morphs(pairing)};
  // A change of units leaves the size of each node's axes as it was.
  for (NodeSource& node : cost.sources) node.axes.scale /= cost.similarity.scale;
  list_leftovers(pairing, cost);

  for (std::size_t i = 0; i < carried->tracks.size(); ++i) {
    const doc::Clip& clip = pairing.source.clips[i];
    model.clips.push_back({.name = clip.name,
                           .time_offset = clip.time_offset,
                           .start = clip.start,
                           .end = clip.end,
                           .tracks = std::move(carried->tracks[i]),
                           .channels = move_channels(pairing, cost.morphs, clip),
                           .events = clip.events});
    model.clips.back().fps = frame_rate(clip);
  }
  model.nodes.insert(model.nodes.end(), carried->new_nodes.begin(), carried->new_nodes.end());
  for (const auto& [node, parent] : carried->new_parents)
    model.nodes[node].parent = static_cast<std::int32_t>(parent);
  return Edited<MergeCost>{std::move(model), std::move(cost)};
}

}  // namespace

Result<Edited<MergeCost>> merge_clips(Document model, Document source) {
  return merge_by(std::move(model), std::move(source), nullptr);
}

Result<Edited<MergeCost>> retarget(Document model, Document source, const JointMap& map) {
  return merge_by(std::move(model), std::move(source), &map);
}

}  // namespace rigor::edit
