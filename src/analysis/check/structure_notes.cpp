#include <algorithm>
#include <unordered_map>

#include "check/notes.hpp"
#include "measure/asset_facts.hpp"
#include "measure/geometry.hpp"
#include "rigor/analysis/detail/pose_player.hpp"
#include "rigor/analysis/detail/skinning.hpp"
#include "rigor/tracks/keys.hpp"

namespace rigor::detail {
namespace {

/// A clip that starts later than this many seconds is late. A frame at 240 a second is 0.004.
constexpr float least_delay = 1e-3F;

bool is_stray_scale(const Vec3f& scale, float least_ratio) {
  const float size = abs(scale.x);
  return unevenness(abs(scale)) < 1e-3F && size > 0 && std::max(size, 1 / size) >= least_ratio;
}

/// Finds the gaps and the roots of each skin, and the scales above them.
class SkeletonInspector {
 public:
  explicit SkeletonInspector(const Asset& asset) : asset_(asset), marks_(asset.skeleton.size()) {}

  void inspect(std::uint32_t skin, NoteTally& notes) {
    const std::span<const std::uint32_t> joints = asset_.skins[skin].joints();
    for (const std::uint32_t joint : joints) marks_[joint] = {skin + 1, true};
    std::vector<std::uint32_t> roots;
    for (const std::uint32_t joint : joints) {
      // Climb to a node that is already known to be at or below a joint, or not to be.
      std::vector<std::uint32_t> between;
      std::optional<std::uint32_t> above = parent_of(asset_.skeleton, joint);
      for (; above && marks_[*above].skin != skin + 1; above = parent_of(asset_.skeleton, *above)) {
        between.push_back(*above);
      }
      const bool is_under_a_joint = above && marks_[*above].is_in_skeleton;
      for (const std::uint32_t node : between) {
        marks_[node] = {skin + 1, is_under_a_joint};
        if (!is_under_a_joint) note_scale(node);
        if (is_under_a_joint && asset_.skins_list_every_bone) {
          notes.add(NoteKind::broken_skeleton, node);
        }
      }
      if (!is_under_a_joint) roots.push_back(joint);
    }
    for (const std::uint32_t root : roots) {
      // A scaled joint is part of the motion, unless a change of units left the scale there.
      note_scale(root, 10);
      if (roots.size() > 1 && asset_.skins_list_every_bone) {
        notes.add(NoteKind::several_roots, root, {}, static_cast<double>(roots.size()));
      }
    }
  }

  /// A file of clips has no skin to say what is a skeleton, so only a change of units counts.
  void inspect_roots() {
    const std::span<const Joint> joints = asset_.skeleton.joints();
    for (std::size_t node = 0; node < joints.size() && !asset_.clips.empty(); ++node) {
      const std::optional<std::uint32_t> parent = parent_of(asset_.skeleton, node);
      if (parent && joints[*parent].parent == no_parent) note_scale(*parent, 10);
    }
  }

  [[nodiscard]] std::optional<Note> scale_note() {
    if (scaled_.empty()) return std::nullopt;
    const std::uint32_t first = scaled_[0];
    std::ranges::sort(scaled_);
    const auto count = std::unique(scaled_.begin(), scaled_.end()) - scaled_.begin();
    return Note{NoteKind::armature_scale,
                first,
                {},
                abs(asset_.skeleton.joints()[first].rest.scale.x),
                static_cast<std::size_t>(count)};
  }

 private:
  struct Mark {
    std::uint32_t skin = 0;  ///< The last one that reached this node, plus 1.
    bool is_in_skeleton = false;
  };

  void note_scale(std::uint32_t node, float least_ratio = 1.01F) {
    if (is_stray_scale(asset_.skeleton.joints()[node].rest.scale, least_ratio)) {
      scaled_.push_back(node);
    }
  }

  const Asset& asset_;
  std::vector<Mark> marks_;
  std::vector<std::uint32_t> scaled_;
};

/// How far the rest pose deforms one skinned mesh, with its topmost joint held still.
Note bind_pose_note(const Asset& asset, const Mesh& mesh, std::span<const Affinef> world,
                    std::span<const std::uint32_t> depths) {
  const std::span<const std::uint32_t> joints = palette_nodes(asset, mesh);
  const auto palette = [&](std::size_t entry) {
    return mul(inverse_bind(asset, mesh, entry), world[joints[entry]]);
  };
  std::optional<std::size_t> top;
  for (std::size_t vertex = 0; vertex < mesh.positions->size(); ++vertex) {
    for_each_influence(*mesh.influences, vertex, [&](std::size_t entry, float) {
      if (!top || depths[joints[entry]] < depths[joints[*top]]) top = entry;
    });
  }
  Note note{NoteKind::bind_pose};
  if (!top) return note;

  const Affinef rigid = palette(*top);
  const std::vector<Vec3f> posed =
      posed_vertices(asset, mesh, *mesh.positions, weights_of(mesh), world);
  std::size_t worst = 0;
  for (std::size_t vertex = 0; vertex < posed.size(); ++vertex) {
    const double distance =
        length(posed[vertex] - transform_point((*mesh.positions)[vertex], rigid));
    if (distance > note.distance) worst = vertex;
    note.distance = std::max(note.distance, distance);
  }

  // The highest joint above that vertex which moves it by a good part of that distance.
  std::unordered_map<std::uint32_t, std::size_t> entries;
  for (std::size_t entry = 0; entry < joints.size(); ++entry) entries[joints[entry]] = entry;
  note.node = joints[heaviest_entry(weights_of(mesh), worst)];
  for (std::optional node = note.node; node && depths[*node] >= depths[joints[*top]];
       node = parent_of(asset.skeleton, *node)) {
    const auto entry = entries.find(*node);
    if (entry == entries.end()) continue;
    const Affinef miss = difference(palette(entry->second), rigid);
    if (length(transform_point((*mesh.positions)[worst], miss)) > note.distance / 10)
      note.node = *node;
  }
  return note;
}

void note_bind_pose(const CheckInput& input, std::vector<Note>& notes) {
  const Asset& asset = input.asset;
  if (asset.skins.empty()) return;
  const PosePlayer rest(asset, {}, find_anchor(asset));
  const std::vector<std::uint32_t> depths = depths_of(asset.skeleton);
  Note worst;
  for (std::size_t mesh = 0; mesh < asset.meshes.size(); ++mesh) {
    if (!asset.meshes[mesh].skin) continue;
    Note note = bind_pose_note(asset, asset.meshes[mesh], rest.world(), depths);
    note.share = note.distance / input.objects.mesh_sizes[mesh];
    if (note.share > worst.share) worst = std::move(note);
  }
  if (worst.share > input.tolerance) notes.push_back(std::move(worst));
}

void note_joint_counts(const Asset& asset, NoteTally& notes) {
  for (const Mesh& mesh : asset.meshes) {
    const std::size_t count = palette_nodes(asset, mesh).size();
    const auto is_too_many = [&](Engine engine) {
      const std::size_t limit = profile_of(engine).joints_per_skin;
      return limit > 0 && count > limit;
    };
    if (std::ranges::any_of(named_engines, is_too_many)) {
      notes.add(NoteKind::joint_count, mesh.node, {}, static_cast<double>(count));
    }
  }
}

void note_equal_names(const Asset& asset, NoteTally& notes) {
  std::unordered_map<std::string_view, std::size_t> counts;
  counts.reserve(asset.skeleton.size());
  for (const Joint& joint : asset.skeleton.joints()) ++counts[joint.name];
  for (std::uint32_t node = 0;
       counts.size() < asset.skeleton.size() && node < asset.skeleton.size(); ++node) {
    const std::string& name = asset.skeleton.joints()[node].name;
    if (name.empty() || counts[name] == 1) continue;
    notes.add(NoteKind::duplicate_names, node, {}, static_cast<double>(counts[name]));
  }
}

/// A clip that holds one pose is not empty, unless that pose is the rest pose.
bool is_empty_clip(const Asset& asset, std::size_t clip) {
  if (has_motion(asset, clip) || !asset.clip_info[clip].channels.empty()) return false;
  return std::ranges::all_of(asset.clip_info[clip].tracks, [&](const Track& track) {
    const VQVd rest = cast<double>(asset.skeleton.joints()[track.joint].rest);
    VQVd keyed = rest;
    evaluate(track, track.times[0], keyed);
    return angle_between(keyed.rotation, rest.rotation) <= 1e-4 &&
           length(keyed.translation - rest.translation) <= 1e-4 * length(rest.translation) &&
           length(keyed.scale - rest.scale) <= 1e-4 * length(rest.scale);
  });
}

void note_clips(const Asset& asset, std::vector<Note>& notes) {
  std::unordered_map<std::string_view, std::size_t> counts;
  for (const doc::Clip& clip : asset.clip_info) ++counts[clip.name];
  Note late{.kind = NoteKind::late_clip, .nodes = 0};
  Note empty{.kind = NoteKind::empty_clip, .nodes = 0};
  Note equal{.kind = NoteKind::duplicate_clip_names, .nodes = 0};
  for (std::size_t clip = 0; clip < asset.clip_info.size(); ++clip) {
    const doc::Clip& info = asset.clip_info[clip];
    if (!info.name.empty() && counts[info.name] > 1) equal.clips.push_back(clip);
    if (is_empty_clip(asset, clip)) empty.clips.push_back(clip);
    if (info.start <= least_delay || !has_motion(asset, clip)) continue;
    late.clips.push_back(clip);
    if (info.start > late.amount) late.moment = {clip, info.start};
    late.amount = std::max<double>(late.amount, info.start);
  }
  for (Note* note : {&late, &empty, &equal}) {
    if (note->clips.empty()) continue;
    if (!note->moment.clip) note->moment = {note->clips[0], asset.clip_info[note->clips[0]].start};
    notes.push_back(std::move(*note));
  }
}

bool trips(const EngineProfile& engine, const Note& note) {
  switch (note.kind) {
    case NoteKind::joint_count:
      return engine.joints_per_skin > 0 && note.amount > engine.joints_per_skin;
    case NoteKind::broken_skeleton: return engine.needs_connected_joints;
    case NoteKind::several_roots: return engine.needs_one_root;
    case NoteKind::late_clip: return engine.plays_from_zero;
    default: return false;
  }
}

}  // namespace

void note_structure(const CheckInput& input, std::vector<Note>& notes) {
  const Asset& asset = input.asset;
  const std::size_t first = notes.size();
  NoteTally tally;
  SkeletonInspector inspector(asset);
  for (std::uint32_t skin = 0; skin < asset.skins.size(); ++skin) inspector.inspect(skin, tally);
  if (asset.skins.empty()) inspector.inspect_roots();
  note_joint_counts(asset, tally);
  note_equal_names(asset, tally);
  tally.append_to(notes);
  if (std::optional<Note> note = inspector.scale_note()) notes.push_back(std::move(*note));
  note_bind_pose(input, notes);
  note_clips(asset, notes);
  for (Note& note : std::span(notes).subspan(first)) {
    note.engines =
        engines_where(input, [&](const EngineProfile& engine) { return trips(engine, note); });
  }
  note_importers(input, notes);
}

}  // namespace rigor::detail
