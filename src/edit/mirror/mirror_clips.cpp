#include <algorithm>

#include "mirror/sides.hpp"
#include "mirror/symmetry.hpp"
#include "rigor/edit/mirror.hpp"
#include "support/clip_names.hpp"
#include "support/motion.hpp"

namespace rigor::edit {
namespace {

/// The rotation of an orthogonal matrix, or of its negative if it is a reflection.
Quatd rotation_in(const Mat3d& m) {
  return from_rotation_matrix(is_mirrored(m) ? scale_rows(splat(-1.0), m) : m);
}

/// Turns the local transform of a node's twin into the node's own in the mirror. With K for
/// `Symmetry::axes`, the local matrix L becomes K(node) L K(parent)^-1. That is a linear map of
/// each part, so it is exact between keys.
class LocalMirror {
 public:
  LocalMirror(std::span<const doc::Node> nodes, const Symmetry& symmetry, std::uint32_t node)
      : own_(symmetry.axes[node]), offset_(symmetry.offsets[node]) {
    const doc::Index parent = parent_of(nodes[node]);
    to_parent_ = parent ? transpose(symmetry.axes[*parent]) : axes(symmetry.plane.reflection());
    // One side may be the other with a negative scale. Each keeps the signs that it has.
    signs_ = detail::sign(nodes[node].rest.scale) *
             detail::sign(scale(nodes[symmetry.twins[node]].rest.scale));
    before_ = rotation_in(scale_rows(signs_, own_));
    after_ = rotation_in(to_parent_);
  }

  [[nodiscard]] Track operator()(Track track) const {
    if (track.part == Part::rotation) {
      map_keys<Quatd>(track.interpolation, track.values,
                      [&](const Quatd& q) { return mul(mul(before_, q), after_); });
    } else if (track.part == Part::translation) {
      map_keys<Vec3d>(
          track.interpolation, track.values,
          [&](const Vec3d& t) { return transform_vector(t, to_parent_); }, offset_);
    } else {
      map_keys<Vec3d>(track.interpolation, track.values, [&](const Vec3d& s) { return scale(s); });
    }
    return track;
  }

 private:
  /// Each axis takes the scale of the twin's axis that lies most nearly along it.
  [[nodiscard]] Vec3d scale(const Vec3d& of_twin) const {
    Vec3d result;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const Vec3d along = detail::abs(own_[axis]);
      result[axis] = of_twin[along.x >= std::max(along.y, along.z) ? 0
                             : along.y >= along.z                  ? 1
                                                                   : 2];
    }
    return result * signs_;
  }

  Mat3d own_;
  Vec3d offset_;
  Mat3d to_parent_;
  Vec3d signs_{1, 1, 1};
  Quatd before_;
  Quatd after_;
};

class ClipMirror {
 public:
  ClipMirror(const Document& document, const Symmetry& symmetry)
      : document_(document), nodes_(document.nodes), symmetry_(symmetry) {}

  [[nodiscard]] doc::Clip image_of(doc::Clip clip) const {
    clip.tracks = mirrored_tracks(clip);
    for (doc::Channel& channel : clip.channels) change_sides(channel);
    for (doc::Event& event : clip.events) event.name = other_event(event.name);
    return clip;
  }

 private:
  [[nodiscard]] std::vector<Track> mirrored_tracks(const doc::Clip& clip) const {
    const Motion motion(nodes_, clip.tracks);
    std::vector<Track> tracks;
    for (std::uint32_t node = 0; node < nodes_.size(); ++node) {
      const std::uint32_t twin = symmetry_.twins[node];
      const std::span<const Track> keyed = motion.tracks_of(twin);
      if (symmetry_.is_lone[node]) {
        tracks.insert(tracks.end(), keyed.begin(), keyed.end());
        continue;
      }
      const LocalMirror mirror(nodes_, symmetry_, node);
      for (const Part part : all_parts) {
        const auto own = std::ranges::find(keyed, part, &Track::part);
        const bool is_keyed = own != keyed.end();
        // A part without keys holds its rest value, whose image may not be the other's.
        Track track =
            mirror(is_keyed ? *own : constant_track(twin, part, rest_of(nodes_[twin]), clip.start));
        track.joint = node;
        if (is_keyed || !stays_at(track, rest_of(nodes_[node]))) tracks.push_back(std::move(track));
      }
    }
    return tracks;
  }

  /// The morph target of `node` that is called `name`.
  [[nodiscard]] doc::Index find_morph(std::uint32_t node, const std::string& name) const {
    if (!nodes_[node].mesh || name.empty()) return {};
    const std::vector<doc::Morph>& morphs = document_.meshes[*nodes_[node].mesh].morphs;
    if (std::ranges::count(morphs, name, &doc::Morph::name) != 1) return {};
    return static_cast<std::uint32_t>(std::ranges::find(morphs, name, &doc::Morph::name) -
                                      morphs.begin());
  }

  void change_sides(doc::Channel& channel) const {
    if (channel.kind == doc::ChannelKind::other) return;
    const std::uint32_t node = *channel.node;
    const std::uint32_t twin = symmetry_.twins[node];
    if (channel.kind == doc::ChannelKind::morph_weight) {
      const std::string& name = document_.meshes[*nodes_[node].mesh].morphs[channel.index].name;
      const doc::Index other = find_morph(twin, with_sides_swapped(name));
      if (!other || !find_morph(node, name)) return;
      channel.index = *other;
    } else if (channel.kind == doc::ChannelKind::property) {
      const std::string name = with_sides_swapped(channel.name);
      const auto has = [&](std::uint32_t n, const std::string& property) {
        return std::ranges::count(nodes_[n].properties, property, &doc::Property::name) > 0;
      };
      if (has(node, channel.name) == has(twin, name)) channel.name = name;
    }
    channel.node = twin;
  }

  /// A footstep is named after its joint.
  [[nodiscard]] std::string other_event(const std::string& name) const {
    const auto joint = std::ranges::find(nodes_, name, &doc::Node::name);
    return joint == nodes_.end() ? with_sides_swapped(name)
                                 : nodes_[symmetry_.twins[joint - nodes_.begin()]].name;
  }

  const Document& document_;
  std::span<const doc::Node> nodes_;
  const Symmetry& symmetry_;
};

}  // namespace

Result<Edited<MirrorCost>> mirror_clips(Document document, std::span<const MirrorChoice> choices) {
  if (const std::optional<Error> error = validate(document)) return *error;
  if (choices.empty()) return Edited<MirrorCost>{std::move(document)};
  const Result<Symmetry> symmetry = find_symmetry(document);
  if (!symmetry) return symmetry.error();
  MirrorCost cost{.twins = symmetry->twins,
                  .paired_joints = symmetry->paired_joints,
                  .point = symmetry->plane.point,
                  .normal = symmetry->plane.normal,
                  .asymmetry = symmetry->asymmetry};
  const ClipMirror mirror(document, *symmetry);
  std::vector<doc::Clip>& clips = document.clips;
  const std::size_t originals = clips.size();
  for (const MirrorChoice& choice : choices) {
    const Result<std::vector<bool>> chosen =
        choose_clips(std::span(clips).first(originals), {&choice.pattern, 1}, "mirror");
    if (!chosen) return chosen.error();
    for (std::size_t source = 0; source < originals; ++source) {
      if (!(*chosen)[source]) continue;
      const std::string name = choice.name.empty() ? clips[source].name + "_mirrored" : choice.name;
      if (std::ranges::count(clips, name, &doc::Clip::name) > 0)
        return error_at("mirror", "there would be two clips called \"" + name + '"');
      cost.clips.push_back({clips.size(), source});
      clips.push_back(mirror.image_of(clips[source]));
      clips.back().name = name;
    }
  }
  return Edited<MirrorCost>{std::move(document), std::move(cost)};
}

}  // namespace rigor::edit
