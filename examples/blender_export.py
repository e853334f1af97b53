"""Exports a .blend file as glTF with each bone's Inherit Scale mode, which Blender's own exporters
lose. It changes the scene as it goes, so run it from a shell, where nothing is saved:

    blender hero.blend --background --python blender_export.py -- hero.rules.glb
    rigor export hero.rules.glb -o hero.glb

It samples Blender's own pose at every frame. A bone gets the scale rule that gives those poses with
plain keys. Where none does, as under a parent that shears, it gets a parent called NAME.stretch,
and the two together hold any matrix.
"""

import sys
from math import atan, ceil, floor, pi
from typing import Any, NamedTuple

import bpy  # type: ignore[import]
from mathutils import Matrix, Vector  # type: ignore[import]

#: For each Inherit Scale mode, the rules to try, the nearest first.
RULES = {
    "FULL": ("classic",),
    "FIX_SHEAR": ("classic", "aligned", "compensate"),
    "ALIGNED": ("aligned", "compensate", "classic"),
    "AVERAGE": ("compensate", "classic"),
    "NONE": ("compensate", "classic"),
    "NONE_LEGACY": ("compensate", "classic"),
}
#: How far an axis or an origin may be from Blender's, as a share of its length.
FITS, IS_WRONG = 2e-5, 1e-3
ONE = Vector((1, 1, 1))


class State(NamedTuple):
    """What rigor's rules pass from a node to its children; see docs/scale-rules.md."""

    world: Any = Matrix()
    axes: Any = Matrix.Identity(3)
    carried: Any = ONE
    scale: Any = ONE

    def inherited(self, rule: str) -> tuple[Any, Any]:
        """The axes in which a child turns, and the scale that then multiplies its own."""
        total = self.carried * self.scale
        if rule == "classic":
            return self.axes @ Matrix.Diagonal(total), ONE
        if rule == "aligned":
            signs = [-1 if part < 0 else 1 for part in total]
            return self.axes @ Matrix.Diagonal(signs), Vector(map(abs, total))
        return self.axes, self.carried

    def child(self, rule: str, local: Any) -> "State":
        translation, rotation, scale = local.decompose()
        axes, carried = self.inherited(rule)
        axes = axes @ rotation.to_matrix()
        world = (axes @ Matrix.Diagonal(carried * scale)).to_4x4()
        world.translation = self.world @ translation
        return State(world, axes, carried, scale)

    def local_for(self, rule: str, world: Any) -> Any:
        """The local matrix that puts a child at `world`. It may shear, which keys cannot."""
        axes, carried = self.inherited(rule)
        local = (axes.inverted_safe() @ world.to_3x3()
                 @ Matrix.Diagonal(carried).inverted_safe()).to_4x4()
        local.translation = self.world.inverted_safe() @ world.translation
        return local


def miss(states: list[State], wanted: list[Any]) -> float:
    return max((float((got - column).length / max(column.xyz.length, 1))
                for state, world in zip(states, wanted)
                for got, column in zip(state.world.col, world.col)), default=0)


def principal_axes(matrix: Any, near: Any) -> Any:
    """The axes along which `matrix` only stretches, by the least turns from `near`. This is
    Jacobi's method, and its least turns are what keeps the keys of neighbouring frames close."""
    for i, j in ((0, 1), (1, 2), (2, 0)) * 6:
        rows = near.transposed() @ matrix
        skew, gap = rows[i].dot(rows[j]), rows[i].length_squared - rows[j].length_squared
        if abs(skew) > 1e-6 * rows[i].length * rows[j].length:
            angle = atan(2 * skew / gap) / 2 if gap else pi / 4
            near = near @ Matrix.Rotation(angle, 3, "XYZ"[3 - i - j])
    return near.to_quaternion().normalized().to_matrix()


def split(locals_: list[Any]) -> tuple[list[Any], list[Any]]:
    """Each matrix as a stretch and then a turn, neither of which shears."""
    axes = [Matrix.Identity(3)] * len(locals_)
    near = axes[0]
    # On the way back, a frame that does not stretch takes the axes of the next one that does.
    for frame in [*range(len(axes)), *reversed(range(len(axes)))]:
        near = axes[frame] = principal_axes(locals_[frame].to_3x3(), near)
    stretches = []
    for local, turn in zip(locals_, axes):
        scale = Vector([row.length for row in turn.transposed() @ local.to_3x3()])
        stretches.append(Matrix.LocRotScale(local.translation, turn,
                                            -scale if local.is_negative else scale))
    return stretches, [stretch.inverted_safe() @ local
                       for stretch, local in zip(stretches, locals_)]


def solve(bones: list[Any], poses: dict[str, list[Any]]) -> tuple[dict[str, Any], dict[str, Any]]:
    """For each bone, its local matrix in each of `poses`, and then the same for the parents that
    some need. Parents come first in `bones`."""
    states: dict[str, list[State]] = {}
    keys, stretch_keys = {}, {}
    for bone in bones:
        wanted = poses[bone.name]
        above = states[bone.parent.name] if bone.parent else [State()] * len(wanted)
        # A root takes all of its armature's scale, whatever its mode.
        for rule in RULES[bone.bone.inherit_scale if bone.parent else "FULL"]:
            locals_ = [state.local_for(rule, world) for state, world in zip(above, wanted)]
            own = [state.child(rule, local) for state, local in zip(above, locals_)]
            if miss(own, wanted) <= FITS:
                break
        else:
            rule = "classic"
            stretches, locals_ = split([state.local_for(rule, world)
                                        for state, world in zip(above, wanted)])
            own = [state.child(rule, stretch).child(rule, local)
                   for state, stretch, local in zip(above, stretches, locals_)]
            if miss(own, wanted) > IS_WRONG:
                sys.exit(f"error: {bone.name} cannot be placed, because a bone above it is scaled "
                         "to zero. Scale that bone to 0.001 instead.")
            print(f"note: no rule fits {bone.name}, so it gets the parent {bone.name}.stretch")
            stretch_keys[bone.name] = stretches
        bone.bone["rigor_rule"] = rule
        states[bone.name], keys[bone.name] = own, locals_
    return keys, stretch_keys


def sample(armature: Any, actions: dict[Any, range]) -> dict[str, list[Any]]:
    """Each bone's matrix at each frame of each action in turn, with constraints and IK in it."""
    bones, animation = armature.pose.bones, armature.animation_data_create()
    start = [bone.matrix_basis.copy() for bone in bones]
    poses: dict[str, list[Any]] = {bone.name: [] for bone in bones}
    used_nla, animation.use_nla = animation.use_nla, False
    for action, frames in actions.items():
        for bone, basis in zip(bones, start):  # An action leaves unkeyed bones as they were.
            bone.matrix_basis = basis
        animation.action = action
        for frame in frames:
            bpy.context.scene.frame_set(frame)
            for bone in bones:
                poses[bone.name].append(bone.matrix.copy())
    animation.use_nla = used_nla
    return poses


def add_stretch_parent(armature: Any, name: str) -> str:
    armature.hide_viewport = False
    armature.hide_set(False)
    bpy.context.view_layer.objects.active = armature
    bpy.ops.object.mode_set(mode="EDIT")
    bone = armature.data.edit_bones[name]
    parent = armature.data.edit_bones.new(f"{name}.stretch")
    parent.head, parent.tail, parent.roll = bone.head, bone.tail, bone.roll
    bone.use_connect = False
    parent.parent, bone.parent = bone.parent, parent
    parent_name = str(parent.name)
    bpy.ops.object.mode_set(mode="OBJECT")
    return parent_name


def make_plain(armature: Any, actions: dict[Any, range]) -> None:
    """The exporter writes a bone's matrix relative to its parent's. That is its keys once it
    inherits in full and nothing else moves it."""
    for bone in armature.pose.bones:
        bone.bone.inherit_scale, bone.rotation_mode = "FULL", "QUATERNION"
        bone.bone.use_inherit_rotation = bone.bone.use_local_location = True
        for constraint in bone.constraints:
            constraint.mute = True
    parts = ("location", "rotation_euler", "rotation_quaternion", "rotation_axis_angle", "scale")
    paths = {bone.path_from_id(part) for bone in armature.pose.bones for part in parts}
    for curves in (armature.animation_data.drivers, *(action.fcurves for action in actions)):
        for curve in [curve for curve in curves if curve.data_path in paths]:
            curves.remove(curve)


def rekey(armature: Any, actions: dict[Any, range], bone: Any, locals_: list[Any]) -> None:
    rest = bone.bone.matrix_local
    if bone.parent:
        rest = bone.parent.bone.matrix_local.inverted() @ rest
    keys = iter(locals_)
    for action, frames in actions.items():
        armature.animation_data.action = action
        for frame in frames:
            bone.matrix_basis = rest.inverted() @ next(keys)
            for path in ("location", "rotation_quaternion", "scale"):
                bone.keyframe_insert(path, frame=frame)


def record_rules(armature: Any) -> None:
    bones = sorted(armature.pose.bones, key=lambda bone: len(bone.parent_recursive))
    paths = tuple(bone.path_from_id() for bone in bones)
    actions = {action: range(floor(action.frame_range[0]), ceil(action.frame_range[1]) + 1)
               for action in bpy.data.actions
               if any(curve.data_path.startswith(paths) for curve in action.fcurves)}
    keys, stretch_keys = solve(bones, sample(armature, actions))
    for name, stretches in stretch_keys.items():
        keys[add_stretch_parent(armature, name)] = stretches
    make_plain(armature, actions)
    for name, locals_ in keys.items():
        rekey(armature, actions, armature.pose.bones[name], locals_)


def export(path: str) -> None:
    for thing in bpy.context.scene.objects:
        if thing.type == "ARMATURE":
            record_rules(thing)
    bpy.ops.export_scene.gltf(filepath=path, export_extras=True, export_force_sampling=True,
                              export_all_influences=True)


if __name__ == "__main__":
    export(sys.argv[-1])
