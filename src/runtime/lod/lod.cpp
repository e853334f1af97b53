#include "rigor/runtime/lod.hpp"

#include <algorithm>

#include "clips/clip_data.hpp"
#include "lod/still_branches.hpp"
#include "skinning/skin_data.hpp"

namespace rigor {
namespace {

/// The share of the tolerance for the branches that stand still. Packing takes what they leave.
constexpr double still_share = 0.9;

/// Whether two inverse bind matrices differ only by rounding.
bool bind_alike(const Affinef& a, const Affinef& b) {
  const Mat3f gap{a.x - b.x, a.y - b.y, a.z - b.z};
  const float size = detail::max_abs(detail::row_lengths(axes(a)));
  return detail::max_abs(detail::row_lengths(gap)) <= 1e-5F * size &&
         length(a.origin - b.origin) <= 1e-5F * std::max(length(a.origin), size);
}

void mark_joints(const Skin& skin, const Skeleton& skeleton, std::vector<bool>& marks) {
  RIGOR_REQUIRE(detail::fits(skin, skeleton));
  for (const std::uint32_t joint : skin.joints()) marks[joint] = true;
}

/// Renumbers skins and clips for the joints that are left.
class LodBuilder {
 public:
  LodBuilder(const Skeleton& whole, detail::StillBranches branches)
      : whole_(whole), fates_(std::move(branches.fates)), numbers_(whole.size()) {
    lod_.error = branches.error;
    for (std::uint32_t joint = 0; joint < whole.size(); ++joint) {
      if (!is_left(joint)) continue;
      numbers_[joint] = static_cast<std::uint32_t>(lod_.joints.size());
      lod_.joints.push_back(joint);
    }
    std::vector<Joint> joints;
    for (const std::uint32_t index : lod_.joints) {
      Joint& joint = joints.emplace_back(whole.joints()[index]);
      if (joint.parent != no_parent)
        joint.parent = static_cast<std::int32_t>(numbers_[joint.parent]);
    }
    lod_.skeleton = *Skeleton::build(std::move(joints));
  }

  Result<Lod> build(std::span<const Skin> skins, std::span<const Clip> clips,
                    const std::vector<bool>& skinned, const LodOptions& options) && {
    // Packing must hold the points of the joints that are gone too.
    std::vector<Skin> mesh_skins;
    mesh_skins.reserve(options.meshes.size() + 1);
    std::vector<SkinnedVertices> meshes;
    for (const auto& [skin, vertices] : options.meshes) {
      const Result<Skin> reduced = reduce(*skin);
      if (!reduced) return reduced.error();
      meshes.push_back({&mesh_skins.emplace_back(*reduced), vertices});
    }
    const StandIns points = stand_ins(skinned);
    if (points.anchors.size() > UINT16_MAX)
      return Error{"more than 65,535 joints would have others follow them", ErrorKind::limit};
    meshes.push_back({&mesh_skins.emplace_back(*Skin::build(lod_.skeleton, points.anchors)),
                      {.positions = points.positions, .influences = points.influences}});

    for (const Skin& skin : skins) {
      const Result<Skin> reduced = reduce(skin);
      if (!reduced) return reduced.error();
      lod_.skins.push_back(*reduced);
    }
    const double still_error = lod_.error;
    const double left = options.tolerance - still_error;
    for (const Clip& clip : clips) {
      const Result<Clip> reduced = reduce(clip);
      if (!reduced) return reduced.error();
      const Result<Packed> packed =
          pack(*reduced, {.precision = left / 2,
                          .reach = options.reach,
                          .fps = detail::Access::data(clip).header.grid.fps,
                          .meshes = meshes,
                          .tolerance = left});
      if (!packed) return packed.error();
      lod_.clips.push_back(packed->clip);
      lod_.error = std::max(lod_.error, still_error + packed->error_between_samples);
    }
    return std::move(lod_);
  }

 private:
  /// The corners of a box around each joint that is gone, as a mesh on the joints that they follow.
  struct StandIns {
    std::vector<std::uint32_t> anchors;
    std::vector<Vec3f> positions;
    std::vector<Influences> influences;
  };

  [[nodiscard]] bool is_left(std::uint32_t joint) const { return fates_[joint].anchor == joint; }

  /// The number in the level of the nearest joint that is left, at `joint` or above.
  [[nodiscard]] std::uint32_t number_of(std::uint32_t joint) const {
    return numbers_[fates_[joint].anchor.value_or(joint)];
  }

  [[nodiscard]] StandIns stand_ins(const std::vector<bool>& skinned) const {
    StandIns points;
    for (const std::uint32_t joint : whole_.depth_first()) {
      if (!skinned[joint] || is_left(joint)) continue;
      if (points.anchors.empty() || points.anchors.back() != number_of(joint))
        points.anchors.push_back(number_of(joint));
      for (unsigned corner = 0; corner < 8; ++corner) {
        const auto side = [&](unsigned axis) { return (corner >> axis & 1) != 0 ? 1.0 : -1.0; };
        const Vec3d point = Vec3d{side(0), side(1), side(2)} * fates_[joint].radii;
        points.positions.push_back(cast<float>(transform_point(point, fates_[joint].offset)));
        points.influences.push_back({{static_cast<std::uint16_t>(points.anchors.size() - 1)}});
      }
    }
    return points;
  }

  [[nodiscard]] Result<Skin> reduce(const Skin& skin) const {
    const std::span<const std::uint32_t> old_joints = skin.joints();
    std::vector<std::optional<Affinef>> own_binds(lod_.joints.size());
    for (std::size_t entry = 0; entry < skin.size(); ++entry) {
      if (is_left(old_joints[entry]))
        own_binds[numbers_[old_joints[entry]]] = skin.inverse_bind(entry);
    }
    std::vector<std::uint32_t> joints;
    std::vector<Affinef> binds;
    for (std::size_t entry = 0; entry < skin.size(); ++entry) {
      const std::uint32_t joint = joints.emplace_back(number_of(old_joints[entry]));
      const Affinef bind = cast<float>(
          mul(cast<double>(skin.inverse_bind(entry)), fates_[old_joints[entry]].offset));
      // Equal matrices on one joint cost one product between them.
      const std::optional<Affinef>& anchors = own_binds[joint];
      binds.push_back(anchors && bind_alike(*anchors, bind) ? *anchors : bind);
    }
    return Skin::build(lod_.skeleton, joints, binds);
  }

  [[nodiscard]] Result<Clip> reduce(const Clip& clip) const {
    std::vector<Track> tracks = detail::tracks_of(clip);
    std::erase_if(tracks, [&](const Track& track) { return !is_left(track.joint); });
    for (Track& track : tracks) track.joint = numbers_[track.joint];
    const Result<Clip> poses =
        detail::assemble_clip(lod_.skeleton, clip.start(), clip.end(),
                              detail::group_keys(lod_.skeleton, tracks, clip.start()));
    if (!poses) return poses.error();
    const std::uint32_t root = detail::Access::data(clip).extras().root_joint;
    return detail::with_extras_of(clip, *poses, root < numbers_.size() ? number_of(root) : 0);
  }

  const Skeleton& whole_;
  std::vector<detail::JointFate> fates_;
  std::vector<std::uint32_t> numbers_;  ///< In the level, of each joint that is left.
  Lod lod_;
};

}  // namespace

Result<Lod> make_lod(const Skeleton& skeleton, std::span<const Skin> skins,
                     std::span<const Clip> clips, const LodOptions& options) {
  if (!detail::is_finite(options.tolerance) || options.tolerance <= 0)
    return error_at("tolerance", "must be a finite length above 0");
  if (!detail::is_finite(options.reach) || options.reach < 0)
    return error_at("reach", "must be a finite length, and not negative");
  for (const std::uint32_t joint : options.keep) {
    if (joint < skeleton.size()) continue;
    return error_at("keep", "it has joint " + std::to_string(joint) + ", but there are " +
                                std::to_string(skeleton.size()) + " joints");
  }
  for (const Clip& clip : clips) detail::data_for(detail::Access::data(skeleton), clip);

  std::vector<bool> skinned(skeleton.size());
  for (const Skin& skin : skins) mark_joints(skin, skeleton, skinned);
  for (const auto& [skin, vertices] : options.meshes) {
    RIGOR_REQUIRE(skin != nullptr && detail::has_influences_for_each_vertex(vertices));
    mark_joints(*skin, skeleton, skinned);
  }
  if (options.keep.empty() && std::ranges::count(skinned, true) == 0)
    return error_at("skins", "no joint moves a skin or is to be kept, so none would be left");
  return LodBuilder(skeleton, detail::find_still_branches(skeleton, skinned, clips, options,
                                                          still_share * options.tolerance))
      .build(skins, clips, skinned, options);
}

}  // namespace rigor
