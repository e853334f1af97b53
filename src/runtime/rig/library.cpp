/// Adds the clips of other files to a rig, and drops them again.
#include <algorithm>

#include "retarget/retargeter_data.hpp"
#include "rig/rig_data.hpp"

namespace rigor {
namespace detail {
namespace {

/// The joint of the character that stands for `joint` of the clips' skeleton, or for one above it.
std::uint32_t nearest_follower(const RetargeterData& retargeter, std::uint32_t joint) {
  for (JointIndex above = joint; above; above = parent_of(retargeter.source, *above)) {
    if (const JointIndex follower = retargeter.pairing.target_of[*above]) return *follower;
  }
  return 0;
}

struct BoundChannels {
  std::shared_ptr<const ChannelList> list;
  std::vector<std::optional<std::uint32_t>> sources;  ///< For each: the library's that it plays.
};

/// The rig's channels under the numbers that they have, and then those that only the library has.
BoundChannels bind_channels(const RetargeterData& retargeter, const ChannelList& own,
                            std::span<const Channel> theirs) {
  const auto list = std::make_shared<ChannelList>(std::pmr::get_default_resource());
  list->all = own.all;
  list->added_names = own.added_names;
  BoundChannels bound{list};
  std::vector<bool> is_played(theirs.size());
  for (const Channel& channel : own.all) {
    const auto source = source_channel(retargeter.pairing, theirs, channel);
    bound.sources.push_back(source);
    if (source) is_played[*source] = true;
  }
  for (std::uint32_t i = 0; i < theirs.size(); ++i) {
    Channel channel = theirs[i];
    channel.joint = nearest_follower(retargeter, channel.joint);
    if (is_played[i] || source_channel(retargeter.pairing, theirs, channel) != i) continue;
    // A joint that had no such channel was never hidden.
    if (channel.name == visibility_channel) channel.rest = 1;
    channel.name = *list->added_names.emplace_back(std::make_shared<std::string>(channel.name));
    list->all.push_back(channel);
    bound.sources.emplace_back(i);
  }
  return bound;
}

/// A rig like `rig`, with the clips of its file and of every library but `dropped`.
std::shared_ptr<RigData> copy_without(const std::shared_ptr<const RigData>& rig,
                                      const RigData& dropped) {
  auto copy = std::make_shared<RigData>(*rig);
  if (!copy->file) copy->file = rig;
  std::erase_if(copy->libraries,
                [&](const auto& bound) { return bound->library.get() == &dropped; });
  copy->clips = copy->file->clips;
  for (const auto& bound : copy->libraries)
    copy->clips.insert(copy->clips.end(), bound->clips.begin(), bound->clips.end());
  return copy;
}

}  // namespace
}  // namespace detail

Result<Rig> Rig::with_clips_of(const Rig& library, const RetargetOptions& options) const {
  using namespace detail;
  const Result<Retargeter> retargeter = Retargeter::build(library.skeleton(), skeleton(), options);
  if (!retargeter) return retargeter.error();
  const BoundChannels channels =
      bind_channels(*retargeter->data_, *data_->channels, library.channels());
  const auto bound = std::make_shared<BoundLibrary>(BoundLibrary{library.data_});
  bound->clips.reserve(library.clips().size());
  for (const Clip& clip : library.clips()) {
    Result<Clip> own = bind_clip(retargeter->data_, clip, channels.sources, channels.list);
    if (!own) return own.error();
    bound->clips.push_back(*std::move(own));
  }
  const std::shared_ptr<RigData> rig = copy_without(data_, *library.data_);
  rig->channels = channels.list;
  rig->libraries.push_back(bound);
  rig->clips.insert(rig->clips.end(), bound->clips.begin(), bound->clips.end());
  return Rig(rig);
}

Rig Rig::without_clips_of(const Rig& library) const {
  return Rig(detail::copy_without(data_, *library.data_));
}

}  // namespace rigor
