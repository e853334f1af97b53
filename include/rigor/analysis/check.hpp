#pragma once

#include "rigor/analysis/playback.hpp"

namespace rigor {

struct CheckOptions {
  /// From 1e-5 to 1. It bounds each joint and vertex, and what would hang on each node, as a share
  /// of the size of its own object.
  double tolerance = 0.001;
  /// Whatever goes wrong in one of these is a finding. Empty stands for all of `named_engines`.
  std::vector<Engine> engines{};
  Progress progress{};
  std::vector<WarningKind> accept{};  ///< Losses of these kinds do not fail the file.
};

enum class NoteKind : std::uint8_t {
  shear,                  ///< `amount` is the cosine between two world axes.
  mirror,                 ///< A negative scale mirrors the node.
  determinant_sign,       ///< The node turns inside out between two keys.
  zero_scale,             ///< The node collapses, so its matrix has no inverse.
  unnormalised_rotation,  ///< `amount` is how far the quaternion's length is from 1.
  weight_count,           ///< Vertices of the node's mesh have up to `amount` weights.
  weight_sum,             ///< The weights of a vertex of the node's mesh sum to `amount`.
  joint_count,            ///< The skin of the node's mesh has `amount` joints.
  broken_skeleton,        ///< The node lies between two joints of a skin, and is not one.
  several_roots,          ///< The node is one of `amount` joints of a skin with none above them.
  late_clip,              ///< The clip starts at `amount` seconds. It is about no node.
  empty_clip,             ///< The clip changes nothing. It is about no node.
  armature_scale,         ///< The node scales a whole skeleton by `amount`.
  bind_pose,              ///< From this joint down, the rest pose is not the skin's bind pose.
  duplicate_names,        ///< `amount` nodes have this node's name.
  duplicate_clip_names,   ///< Each of `clips` shares its name with another. It is about no node.
  layered_clips,          ///< The first of `clips` scales what the second turns.
  long_turn,              ///< Keys are so far apart that nlerp strays between them.
  resampling,             ///< Keys fall between the frames of any rate that an importer takes.
  missing_extension,      ///< The file needs a glTF extension that an engine lacks. It is about no
                          ///< node.
  morph_count,            ///< The node's mesh has `amount` morph targets.
  twin_siblings,  ///< The node has the name of a sibling, and a clip moves something under them.
  skinned_mesh_track,  ///< A clip moves the node, which draws a skinned mesh.
  hiding,              ///< A clip shows or hides the node.
  dual_quaternion,     ///< The node's mesh has a dual quaternion skin, and engines blend matrices.
  unkeyed_parts,       ///< Each of `clips` lacks a part that another moves. It is about no node.
  partial_clips,       ///< The same, for clips that are plainly meant to play over another.
  unskinned_mesh,      ///< The node draws, without a skin, a mesh or a part of one that has a skin.
  rig_across_scenes,  ///< The node's tree is in two scenes, or not in that of a mesh that it skins.
};

/// Something that engines may trip over, though it is no difference between the rules. A report has
/// at most one of each kind, which gives the worst case or the first.
struct Note {
  NoteKind kind = NoteKind::shear;
  std::uint32_t node = 0;
  Moment moment{};
  double amount = 0;
  std::size_t nodes = 1;  ///< How many nodes it applies to. If none, `node` means nothing.

  std::size_t vertices = 0;  ///< How many vertices it applies to.
  double distance = 0;       ///< The furthest that it displaces anything, in the file's units.
  double share = 0;          ///< That distance, as a share of the size of its object.
  std::vector<std::size_t> clips{};  ///< The clips that it applies to, for the kinds that have any.
  std::vector<Engine> engines{};     ///< Those that are known to get it wrong.
};

/// One cause of a difference between the authored motion and an engine's, at its worst.
struct Finding {
  std::uint32_t scaled = 0;  ///< The ancestor whose scale the rules pass on differently.
  std::uint32_t turned = 0;  ///< The node under it where they part.

  /// The rule of the engine that is furthest off: `classic` multiplies matrices, `softimage` VQVs.
  ScaleRule engine = ScaleRule::classic;
  bool both_engines = false;  ///< The other one is over the tolerance too.

  Moment moment{};
  /// The joint that moves furthest; or else the node whose vertices or axes are furthest off.
  std::uint32_t node = 0;
  double joint_distance = 0;   ///< In the file's units, at `moment`.
  double vertex_distance = 0;  ///< The same, for skinned and attached vertices.
  double share = 0;            ///< The greater distance, as a share of `size`.

  bool at_rest = false;              ///< The rest pose is over the tolerance.
  std::vector<std::size_t> clips{};  ///< Every clip that is, in order.

  double size = 1;        ///< Of the object that it distorts.
  double axis_error = 0;  ///< The furthest tip of an axis at `moment`, as a share of the longest.
  /// How many nodes the rules part at. Joints that compensate one after another are one finding.
  std::size_t nodes = 1;
  std::vector<Engine> engines{};          ///< Those that it affects, of the ones that were judged.
  Engine worst_engine = Engine::classic;  ///< One that is furthest off, for `Playback`.
  /// Empty for a difference between scale rules. Otherwise the limit of an engine that the file
  /// runs into; `scaled` and `turned` are then the same as `node`.
  std::optional<Note> trouble{};
  /// The vertex that moves furthest, if `vertex_distance` is not 0, and its place in
  /// `Asset::meshes`.
  std::size_t vertex = 0;
  std::size_t mesh = 0;
  bool accepted = false;  ///< A baseline has it, and it is no worse now.
};

/// How far each kind of engine is from the authored motion through one clip: the furthest joint or
/// vertex, as a share of the size of its object. The vectors are equally long, and never empty.
/// A kind that none of the engines is has zeros.
struct ErrorCurve {
  std::vector<float> times{};
  std::vector<float> classic{};
  std::vector<float> softimage{};
  std::vector<float> weights{};  ///< From the limits on skin weights alone.
};

struct CheckReport {
  /// The diagonal of the box around the rest pose of the main object: the largest skin, or else the
  /// largest thing that moves, or else the whole scene without its cameras and lights. Never zero.
  double size = 1;
  double tolerance = 0;
  std::size_t vertices = 0;  ///< How many were measured.
  std::size_t poses = 0;     ///< How many were compared.

  std::vector<Finding> findings{};  ///< Worst first. The asset passes if there are none.
  std::vector<Note> notes{};
  std::vector<ErrorCurve> curves{};  ///< One for each clip.

  /// The narrowest type that holds every sampled world transform. `affine` means that the source
  /// really shears, which no VQV engine can show.
  TransformType narrowest_type = TransformType::vq;
  /// What the next narrower type would lose: the furthest that the tip of a node's axis would move,
  /// as a share of its longest. Zero for `vq`.
  double narrower_error = 0;
  /// How far shear would leave a vertex from its place after a bake for any engine, in the file's
  /// units.
  double bake_residual = 0;

  std::vector<EngineResult> engines{};  ///< One for each that was judged, in the file's units.
  /// What could not be played or measured, for people. If there is any, a pass is only partial.
  std::vector<std::string> unchecked{};
  std::vector<WarningKind> lost{};  ///< The kinds of the file's losses that were not accepted.
  /// How many findings and losses pass only because a baseline is older than their kinds.
  std::size_t newer_than_baseline = 0;

  /// Whether nothing is lost, and there is no finding that a baseline has not accepted.
  [[nodiscard]] bool passed() const;
};

/// The enumerator's own name, which JSON and Python use too.
[[nodiscard]] std::string_view to_string(NoteKind kind);

/// "scale_rule", or the name of the kind of its `trouble`.
[[nodiscard]] std::string_view kind_of(const Finding& finding);

/// Plays the rest pose and every clip under the asset's own rules, and as each engine would, at the
/// keys and between them, on every core. Refuses an asset whose poses overflow.
Result<CheckReport> check(const Asset& asset, const CheckOptions& options = {});

}  // namespace rigor
