/// Workspaces and poses: reading and editing a pose, IK, palettes and skinning.
#include "runtime_handles.hpp"

using namespace rigor;
using namespace rigor::c;

namespace {

void require_joints(const Pose& pose, uint32_t first, size_t count) {
  if (count > pose.size() || first > pose.size() - count)
    refuse("first and count go past the pose's " + std::to_string(pose.size()) + " joints");
}

/// Whether `joint` is `top`, or is below it.
bool is_at_or_below(const Skeleton& skeleton, uint32_t joint, uint32_t top) {
  auto above = static_cast<std::int32_t>(index_below(joint, skeleton.size(), "a joint"));
  while (above != no_parent && static_cast<uint32_t>(above) != top) above = skeleton.parent(above);
  return above != no_parent;
}

void write_distance(const IkFit& fit, float* distance) {
  if (distance != nullptr) *distance = fit.distance;
}

}  // namespace

rigor_status rigor_workspace_create(const rigor_rig* rig, rigor_workspace** workspace) {
  return guarded(__func__, [&] {
    cleared(workspace, "workspace");
    const Rig& source = rig_of(rig);
    create_from(*rig, source, workspace, [&](rigor_workspace& own) {
      own.workspace.emplace(source.skeleton(), &own.memory);
      own.world.resize(source.skeleton().size());
      own.layers.resize(batch_size * most_layers);
      std::size_t entries = 0;
      for (const Skin& skin : source.skins()) entries = std::max(entries, skin.size());
      own.palettes.resize(batch_size * entries);
    });
  });
}

void rigor_workspace_destroy(rigor_workspace* workspace) { destroy(workspace); }

rigor_status rigor_pose_create(const rigor_rig* rig, rigor_pose** pose) {
  return guarded(__func__, [&] {
    cleared(pose, "pose");
    const Rig& source = rig_of(rig);
    create_from(*rig, source, pose,
                [&](rigor_pose& own) { own.pose = source.skeleton().rest_pose(); });
  });
}

void rigor_pose_destroy(rigor_pose* pose) { destroy(pose); }

rigor_status rigor_pose_get(const rigor_pose* pose, uint32_t first, rigor_transform* locals,
                            size_t count) {
  return guarded(__func__, [&] {
    const Pose& own = checked(pose, "pose").pose;
    require_joints(own, first, count);
    for (rigor_transform& local : array_at(locals, count, "locals"))
      local = std::bit_cast<rigor_transform>(own.get(first++));
  });
}

rigor_status rigor_pose_set(rigor_pose* pose, uint32_t first, const rigor_transform* locals,
                            size_t count) {
  return guarded(__func__, [&] {
    Pose& own = checked(pose, "pose").pose;
    require_joints(own, first, count);
    for (const rigor_transform& local : array_at(locals, count, "locals")) {
      own.set(first++,
              {to_rotation(local.rotation, "a rotation"),
               to_vec3(local.translation, "a translation"), to_vec3(local.scale, "a scale")});
    }
  });
}

rigor_status rigor_pose_world(const rigor_pose* pose, rigor_workspace* workspace,
                              rigor_matrix* world, size_t capacity) {
  return guarded(__func__, [&] {
    const Pose& own = checked_with(pose, "pose", workspace).pose;
    const std::span<rigor_matrix> matrices = buffer_at(world, capacity, own.size(), "world");
    local_to_world(workspace->rig->skeleton(), own, workspace->world, *workspace->workspace);
    std::ranges::transform(workspace->world, matrices.begin(), [](const Affinef& matrix) {
      return std::bit_cast<rigor_matrix>(matrix);
    });
  });
}

rigor_status rigor_pose_joint_world(const rigor_pose* pose, rigor_workspace* workspace,
                                    uint32_t joint, rigor_matrix* world) {
  return guarded(__func__, [&] {
    const Pose& own = checked_with(pose, "pose", workspace).pose;
    pointee(world, "world") = std::bit_cast<rigor_matrix>(
        to_affine(world_state(workspace->rig->skeleton(), own,
                              index_below(joint, own.size(), "joint"), *workspace->workspace)));
  });
}

rigor_status rigor_pose_bounds(const rigor_pose* pose, rigor_workspace* workspace,
                               rigor_bounds* bounds) {
  return guarded(__func__, [&] {
    const Pose& own = checked_with(pose, "pose", workspace).pose;
    local_to_world(workspace->rig->skeleton(), own, workspace->world, *workspace->workspace);
    pointee(bounds, "bounds") =
        std::bit_cast<rigor_bounds>(workspace->rig->bounds(workspace->world));
  });
}

rigor_status rigor_pose_palette(const rigor_pose* pose, rigor_workspace* workspace, uint32_t skin,
                                rigor_palette_format format, float* palette, size_t capacity) {
  return guarded(__func__, [&] {
    const Pose& own = checked_with(pose, "pose", workspace).pose;
    PaletteRequest{*workspace, skin, format, palette, capacity}.write(
        1, [&](const Skin& chosen, size_t /*first*/, size_t /*count*/, auto entries) {
          static_cast<void>(make_palette(workspace->rig->skeleton(), chosen, own, entries,
                                         *workspace->workspace));
        });
  });
}

rigor_status rigor_deform(rigor_workspace* workspace, uint32_t mesh, const float* palette,
                          size_t palette_size, const float* channels, size_t channel_count,
                          float* positions, float* normals, size_t capacity) {
  return guarded(__func__, [&] {
    const Rig& rig = *checked(workspace, "workspace").rig;
    const RigMesh& own = element(rig.meshes(), mesh, "mesh");
    if (!own.skin) refuse("the mesh has no skin: it moves with its joint");
    const std::size_t entries = rig.skins()[*own.skin].size();
    const std::span<const float> given =
        buffer_at(palette, palette_size, entries * RIGOR_PALETTE_3X4, "palette");
    auto* const aligned = reinterpret_cast<Float3x4*>(workspace->palettes.data());
    std::ranges::copy(given, reinterpret_cast<float*>(aligned));
    const auto vectors_at = [&](float* first, std::size_t count, const char* name) {
      return std::span(reinterpret_cast<Vec3f*>(buffer_at(first, capacity, 3 * count, name).data()),
                       count);
    };
    deform(own.vertices, {aligned, entries},
           vectors_at(positions, own.vertices.positions.size(), "positions"),
           vectors_at(normals, normals != nullptr ? own.vertices.normals.size() : 0, "normals"),
           buffer_at(channels, channel_count, channels != nullptr ? rig.channels().size() : 0,
                     "channels"));
  });
}

rigor_status rigor_pose_reach(rigor_pose* pose, rigor_workspace* workspace,
                              const rigor_reach* reach, float* distance) {
  return guarded(__func__, [&] {
    Pose& own = checked_with(pose, "pose", workspace).pose;
    const Skeleton& skeleton = workspace->rig->skeleton();
    const rigor_reach& given = pointee(reach, "reach");
    if (given.root == given.middle || given.middle == given.end ||
        !is_at_or_below(skeleton, given.end, given.middle) ||
        !is_at_or_below(skeleton, given.middle, given.root))
      refuse("each joint of a limb must be below the one before");
    ReachGoal goal{.target = to_vec3(given.target, "target"),
                   .softness = share(given.softness, "softness"),
                   .weight = share(given.weight, "weight")};
    if (given.pole != nullptr) goal.pole = to_vec3(given.pole, "pole");
    if (given.rotation != nullptr) goal.rotation = to_rotation(given.rotation, "rotation");
    const TwoBone limb{given.root, given.middle, given.end, to_vec3(given.hinge, "hinge")};
    write_distance(rigor::reach(skeleton, limb, goal, own, *workspace->workspace), distance);
  });
}

rigor_status rigor_pose_aim(rigor_pose* pose, rigor_workspace* workspace, const rigor_aim* aim,
                            float* distance) {
  return guarded(__func__, [&] {
    Pose& own = checked_with(pose, "pose", workspace).pose;
    const Skeleton& skeleton = workspace->rig->skeleton();
    const rigor_aim& given = pointee(aim, "aim");
    const Sight sight{index_below(given.joint, own.size(), "joint"),
                      to_vec3(given.forward, "forward"), to_vec3(given.origin, "origin")};
    std::array<AimJoint, 16> chain{AimJoint{sight.joint}};
    if (given.chain_size > chain.size()) refuse("a chain has at most 16 joints", RIGOR_LIMIT);
    std::size_t size = 0;
    for (const auto& [joint, own_share, limit] : array_at(given.chain, given.chain_size, "chain")) {
      if (!is_at_or_below(skeleton, sight.joint, joint))
        refuse(
            "each joint of the chain must carry the line of sight, or be above the one that does");
      chain[size++] = {joint, share(own_share, "share"), not_negative(limit, "limit")};
    }
    const AimGoal goal{.target = to_vec3(given.target, "target"),
                       .weight = share(given.weight, "weight")};
    write_distance(rigor::aim(skeleton, sight, std::span(chain).first(std::max<size_t>(size, 1)),
                              goal, own, *workspace->workspace),
                   distance);
  });
}
