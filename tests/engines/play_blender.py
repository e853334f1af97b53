"""Answers jobs in Blender; see jobs.mjs."""
import json
import math
import sys

import bpy


def y_up(point):
    return [point.x, point.z, -point.y]


def choose_clip(name):
    name = name[:63]  # Blender cuts names there.
    for thing in [*bpy.data.objects, *bpy.data.shape_keys]:
        data = thing.animation_data
        if data:
            strips = {track.name: track.strips[0] for track in data.nla_tracks}
            data.use_nla = False
            data.action = strips[name].action if name in strips else bpy.data.actions.get(name)


def look_at(time):
    subframe, frame = math.modf(time * bpy.context.scene.render.fps)
    bpy.context.scene.frame_set(int(frame), subframe=subframe)
    pose = {"joints": {}, "vertices": []}
    graph = bpy.context.evaluated_depsgraph_get()
    for thing in (thing.evaluated_get(graph) for thing in bpy.context.scene.objects):
        world = thing.matrix_world
        pose["joints"][thing.name] = y_up(world.translation)
        if thing.type == "ARMATURE":
            pose["joints"].update({bone.name: y_up(world @ bone.head) for bone in thing.pose.bones})
        if thing.type == "MESH":
            vertices = thing.data.vertices[:]
            pose["vertices"] += [y_up(world @ vertex.co)
                                 for vertex in vertices[::len(vertices) // 300 + 1]]
    return pose


def answer(job):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    # Shading moves nothing, and Blender 3.4's default kind fails with NumPy 1.24.
    bpy.ops.import_scene.gltf(filepath=job["file"], import_shading="FLAT")
    poses = []
    for moment in job["moments"]:
        if moment["clip"] is not None:
            choose_clip(moment["clip"])
        poses.append(look_at(moment["time"]))
    return poses


if __name__ == "__main__":
    with open(sys.argv[-2]) as jobs, open(sys.argv[-1], "w") as answers:
        json.dump([answer(job) for job in json.load(jobs)], answers)
