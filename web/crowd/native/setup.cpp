/// The exports that load a crowd, in the order that they are called.
#include <algorithm>

#include "native/describe.hpp"
#include "native/players.hpp"

namespace rigor::web {
namespace {

/// Whether the clips of one play on the other as they are.
bool are_one_skeleton(const Skeleton& a, const Skeleton& b) {
  if (a.size() != b.size()) return false;
  for (std::uint32_t joint = 0; joint < a.size(); ++joint) {
    if (a.name(joint) != b.name(joint) || a.parent(joint) != b.parent(joint) ||
        a.rest_pose().get(joint) != b.rest_pose().get(joint))
      return false;
  }
  return true;
}

/// Clips find their channels by joint and name, so each is listed once.
void take_clips_of(const Rig& rig) {
  for (const Clip& clip : rig.clips()) setup->clips.push_back(clip);
  const std::size_t known = setup->channels.size();
  for (const Channel& channel : rig.channels()) {
    const auto is_it = [&](const Channel& one) {
      return one.joint == channel.joint && one.name == channel.name;
    };
    if (std::ranges::none_of(std::span(setup->channels).first(known), is_it))
      setup->channels.push_back(channel);
  }
}

}  // namespace

RIGOR_EXPORT(start) void start() { setup = new Setup; }

RIGOR_EXPORT(input) std::byte* input(std::size_t size) {
  setup->input = std::vector<std::byte>(size);
  return setup->input.data();
}

RIGOR_EXPORT(open) void open_rig() {
  setup->rig = or_fail(Rig::open(std::move(setup->input)));
  setup->merged = or_fail(merge_skins(*setup->rig));
  setup->workspace.emplace(setup->rig->skeleton());
  take_clips_of(*setup->rig);
}

/// False if the file is of another skeleton.
RIGOR_EXPORT(addClips) bool add_clips() {
  const Rig library = or_fail(Rig::open(std::move(setup->input)));
  if (!are_one_skeleton(library.skeleton(), setup->rig->skeleton())) return false;
  take_clips_of(library);
  return true;
}

RIGOR_EXPORT(describe) void describe_rig() { describe(*setup); }

RIGOR_EXPORT(addSpace) void add_space(bool by_velocity) {
  const std::vector<std::byte>& name = setup->names.emplace_back(std::move(setup->input));
  setup->options.blend_spaces.push_back(
      {.name = {reinterpret_cast<const char*>(name.data()), name.size()},
       .by = by_velocity ? BlendBy::velocity : BlendBy::speed});
}

RIGOR_EXPORT(addClipToSpace) void add_clip_to_space(std::size_t clip) {
  setup->options.blend_spaces.back().clips.push_back(setup->clips[clip].name());
}

RIGOR_EXPORT(addPointToSpace) void add_point_to_space(float x, float y) {
  setup->options.blend_spaces.back().points.push_back({x, y});
}

RIGOR_EXPORT(addLayer) void add_layer() { setup->masks.emplace_back(); }

RIGOR_EXPORT(addJointToLayer) void add_joint_to_layer(std::uint32_t joint) {
  const std::vector<float> below = subtree_mask(setup->rig->skeleton(), joint);
  std::vector<float>& mask = setup->masks.back();
  mask.resize(below.size());
  for (std::size_t i = 0; i < mask.size(); ++i) mask[i] = std::max(mask[i], below[i]);
}

RIGOR_EXPORT(build) void build() {
  for (const std::vector<float>& mask : setup->masks) setup->options.layers.emplace_back(mask);
  players = new Players{or_fail(MotionSet::build(setup->rig->skeleton(), setup->clips,
                                                 setup->channels, setup->options)),
                        std::vector<std::optional<Skin>>(setup->rig->skeleton().size())};
}

}  // namespace rigor::web
