"""Run by Blender as `blender_rigs.py -- COUNT`. For each seed it makes a skinned tree of bones with
random Inherit Scale modes, and writes Blender's own poses of it to modes-SEED.json, and what
examples/blender_export.py makes of it to modes-SEED.glb."""
import json
import pathlib
import random
import sys

import bpy
from mathutils import Vector

HERE = pathlib.Path(__file__).resolve().parent
sys.dont_write_bytecode = True
sys.path += [str(HERE), str(HERE.parents[1] / "examples")]
import blender_export  # noqa: E402
import play_blender  # noqa: E402

MODES = ["FULL", "FIX_SHEAR", "ALIGNED", "AVERAGE", "NONE", "NONE_LEGACY"]
LAST_FRAME = 12


def vector(chance, least, most):
    return Vector([chance.uniform(least, most) for _ in range(3)])


def add_bones(armature, chance):
    """A root, and then every mode once, in a random order."""
    bpy.context.view_layer.objects.active = armature
    bpy.ops.object.mode_set(mode="EDIT")
    bones = []
    for i, mode in enumerate([chance.choice(MODES), *chance.sample(MODES, len(MODES))]):
        bone = armature.data.edit_bones.new(f"bone{i}")
        bone.inherit_scale, bone.roll = mode, chance.uniform(-3, 3)
        if bones:
            bone.parent = chance.choice(bones[-2:])
            bone.head = bone.parent.tail
        bone.tail = bone.head + Vector((0, 0, 0.3)) + vector(chance, -0.15, 0.15)
        bone.use_connect = bool(bones) and chance.random() < 0.5
        bones.append(bone)
    bpy.ops.object.mode_set(mode="OBJECT")


def make_rig(chance):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    armature = bpy.data.objects.new("Armature", bpy.data.armatures.new("Armature"))
    body = bpy.data.objects.new("Body", bpy.data.meshes.new("Body"))
    for thing in (armature, body):
        bpy.context.scene.collection.objects.link(thing)
    add_bones(armature, chance)
    armature.scale = [chance.choice([1, 0.5])] * 3

    bones = armature.pose.bones
    corners = [bone.bone.tail_local + vector(chance, -0.1, 0.1) for bone in bones for _ in range(3)]
    body.data.from_pydata(corners, [], [range(i, i + 3) for i in range(0, len(corners), 3)])
    body.parent = armature
    body.modifiers.new("Armature", "ARMATURE").object = armature
    for i, bone in enumerate(bones):
        body.vertex_groups.new(name=bone.name).add(range(3 * i, 3 * i + 3), 1, "REPLACE")
        bone.rotation_mode = "XYZ"
        for frame in (0, LAST_FRAME):
            bone.keyframe_insert("rotation_euler", frame=frame)
            bone.keyframe_insert("scale", frame=frame)
            bone.rotation_euler, bone.scale = vector(chance, -0.7, 0.7), vector(chance, 0.6, 1.6)
    armature.animation_data.action.name = "stretch"


for seed in range(int(sys.argv[-1])):
    make_rig(random.Random(seed))
    times = [frame / bpy.context.scene.render.fps for frame in (1, 5, 8, LAST_FRAME)]
    poses = [play_blender.look_at(time) for time in times]
    pathlib.Path(f"modes-{seed}.json").write_text(json.dumps({"times": times, "poses": poses}))
    blender_export.export(str(pathlib.Path(f"modes-{seed}.glb").resolve()))
