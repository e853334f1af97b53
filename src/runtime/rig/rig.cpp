#include <algorithm>

#include "clips/clip_data.hpp"
#include "rig/bounds.hpp"

namespace rigor {

std::optional<std::uint32_t> detail::ChannelList::find(const Channel& channel,
                                                       std::uint32_t index) const {
  const auto is_it = [&](const Channel& own) {
    return own.joint == channel.joint && own.name == channel.name;
  };
  if (index < all.size() && is_it(all[index])) return index;
  const auto found = std::ranges::find_if(all, is_it);
  if (found != all.end()) return static_cast<std::uint32_t>(found - all.begin());
  // A number past the list is one that `Clip::with` may have given a curve.
  return index < all.size() ? std::nullopt : std::optional(index);
}

const Skeleton& Rig::skeleton() const { return data_->skeleton; }
std::span<const Clip> Rig::clips() const { return data_->clips; }
std::span<const Skin> Rig::skins() const { return data_->skins; }
std::span<const Channel> Rig::channels() const { return data_->channels->all; }
std::span<const RigMesh> Rig::meshes() const { return data_->meshes; }
std::span<const RigMaterial> Rig::materials() const { return data_->materials; }
std::span<const RigImage> Rig::images() const { return data_->images; }

const Clip* Rig::find_clip(std::string_view name) const {
  const auto find_in = [&](std::span<const Clip> clips) {
    const auto clip = std::ranges::find(clips, name, &Clip::name);
    return clip == clips.end() ? nullptr : &*clip;
  };
  // These lists, unlike `clips`, are shared by every rig that has their clips.
  const Clip* found = find_in((data_->file ? data_->file : data_)->clips);
  for (const auto& library : data_->libraries) {
    if (found == nullptr) found = find_in(library->clips);
  }
  return found;
}

std::span<const std::uint32_t> Rig::carried_joints(std::size_t clip) const {
  RIGOR_REQUIRE(clip < data_->clips.size());
  if (clip >= data_->reaches.size()) return {};
  return data_->reaches[clip].carried_joints.in(data_->words);
}

Bounds Rig::bounds(const Clip& clip) const {
  using detail::Access;
  for (std::size_t i = 0; i < data_->reaches.size(); ++i) {
    if (&Access::data(data_->clips[i]) == &Access::data(clip)) return data_->reaches[i].bounds;
  }
  return detail::measure_clip_bounds(*data_, clip);
}

Bounds Rig::bounds(std::span<const Affinef> world) const {
  RIGOR_REQUIRE(world.size() == skeleton().size());
  return detail::pose_bounds(*data_, world);
}

}  // namespace rigor
