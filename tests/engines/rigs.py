"""Skinned limbs, each with one of the troubles that an export has to mend."""
import numpy as np

from gltf import Gltf

BONES = 6
LENGTH = 0.3


def turn(axis, angle):
    return [*(np.sin(angle / 2) * np.array(axis) / np.linalg.norm(axis)), np.cos(angle / 2)]


def add_tube(file, unit, weights):
    """Rings of three vertices along the limb, each weighted to its nearest bones."""
    heights = np.repeat(np.linspace(0, BONES * LENGTH, 19), 3)
    angles = np.arange(len(heights)) * 2 * np.pi / 3
    positions = np.stack([0.1 * np.cos(angles), 1 + heights, 0.1 * np.sin(angles)], 1) * unit
    gaps = abs(heights[:, None] / LENGTH - 0.5 - np.arange(BONES))
    joints = np.argsort(gaps, kind="stable")[:, :weights]
    shares = np.exp(-np.take_along_axis(gaps, joints, 1))
    shares /= shares.sum(1, keepdims=True)
    joints, shares = (np.pad(rows, ((0, 0), (0, -weights % 4))) for rows in (joints, shares))
    attributes = {"POSITION": file.add_accessor(positions)}
    for i in range(0, weights, 4):
        attributes[f"JOINTS_{i // 4}"] = file.add_accessor(joints[:, i:i + 4], 5121)
        attributes[f"WEIGHTS_{i // 4}"] = file.add_accessor(shares[:, i:i + 4])
    indices = file.add_accessor([i + k for i in range(len(heights) - 3) for k in (0, 1, 3)], 5123)
    return file.add("meshes", {"primitives": [{"attributes": attributes, "indices": indices}]})


def add_clip(file, name, start, stretch, cubic, random):
    """Bends every bone, and stretches the first and the fourth. Unless the keys are cubic, they are
    the same curves at 24 a second."""
    clip = {"name": name, "channels": [], "samplers": []}
    times = start + np.linspace(0, 1, 25)
    for bone in range(BONES):
        paths = {"rotation": [turn(random.normal(size=3), 0.5) for _ in range(4)]}
        if bone % 3 == 0:
            paths["scale"] = 1 + np.outer(random.uniform(0, 1, 4), stretch)
        for path, keys in paths.items():
            sampler = {"input": file.add_accessor(times[::8]), "interpolation": "CUBICSPLINE",
                       "output": file.add_accessor([row for key in np.array(keys)
                                                    for row in (0 * key, key, 0 * key)])}
            if not cubic:
                rows = np.array([file.value_at(sampler, time, False) for time in times])
                rows /= np.linalg.norm(rows, axis=1)[:, None] if path == "rotation" else 1
                sampler = {"input": file.add_accessor(times), "output": file.add_accessor(rows)}
            clip["channels"].append({"sampler": len(clip["samplers"]),
                                     "target": {"node": bone, "path": path}})
            clip["samplers"].append(sampler)
    file.add("animations", clip)


def limb(rule="classic", stretch=(0, 0, 0), weights=2, unit=1, start=0, cubic=True):
    """With a `unit` other than 1, its armature undoes that and has a quarter turn."""
    nodes = [{"name": f"bone{i}", "translation": [0, unit * (LENGTH if i else 1), 0],
              "children": [i + 1], "extras": {"rigor_rule": rule if i else "classic"}}
             for i in range(BONES)]
    del nodes[-1]["children"]
    file = Gltf({"nodes": nodes, "scene": 0, "scenes": [{"nodes": [BONES + 1]}]})
    binds = [np.linalg.inv(matrix).T.ravel()
             for matrix in Gltf({"nodes": nodes}).world()]
    skin = file.add("skins", {"joints": list(range(BONES)),
                              "inverseBindMatrices": file.add_accessor(binds)})
    nodes.append({"name": "Body", "mesh": add_tube(file, unit, weights), "skin": skin})
    nodes.append({"name": "Armature", "children": [0, BONES], "scale": [1 / unit] * 3,
                  "rotation": turn([1, 0, 0], 0 if unit == 1 else np.pi / 2)})
    random = np.random.default_rng(1)
    for name in ("bend", "wave"):
        add_clip(file, name, start, stretch, cubic, random)
    return file


def keep_channels(file, clip, wanted):
    """Leaves a clip only the channels whose node `wanted` accepts."""
    channels = file.json["animations"][clip]["channels"]
    channels[:] = [channel for channel in channels if wanted(channel["target"]["node"])]
    return file


def with_channel(file, node, path, rows, seconds=1):
    clip = file.json["animations"][0]
    clip["channels"].append({"sampler": len(clip["samplers"]),
                             "target": {"node": node, "path": path}})
    clip["samplers"].append({"input": file.add_accessor(np.linspace(0, seconds, len(rows))),
                             "output": file.add_accessor(rows)})
    return file


def steady_turn():
    """Slerp follows it with four keys, and normalised lerp does not."""
    file = keep_channels(limb(cubic=False), 0, lambda node: node != 1)
    return with_channel(file, 1, "rotation",
                        [turn([0, 0, 1], angle) for angle in np.linspace(0, 6, 61)])


def mirrored():
    file = limb(cubic=False)
    file.json["nodes"][2]["scale"] = [-1, 1, 1]
    return file


def own_joint():
    """As an FBX mesh is read if some of its vertices have no weight."""
    file = limb(cubic=False)
    file.json["nodes"][BONES]["translation"] = [0.3, 2.5, 0]
    file.json["skins"][0]["joints"][-1] = BONES
    return file


def with_statue():
    """A second node draws the skinned mesh without its skin."""
    file = limb(cubic=False)
    file.json["scenes"][0]["nodes"].append(
        file.add("nodes", {"name": "Statue", "mesh": 0, "translation": [1, 0, 0]}))
    return file


def in_two_scenes():
    file = limb(cubic=False)
    file.json["nodes"].pop()
    file.json.update(scene=1, scenes=[{"nodes": [0, BONES]}] * 2)
    return file


# The first two are baked as well. A bake keeps cubic keys, which Blender and Godot 3 misread.
RIGS = {
    "softimage": limb("softimage", stretch=(-0.3, 0.6, 0.1), cubic=False),
    "compensate": limb("compensate", stretch=(-0.3, 0.6, 0.1), cubic=False),
    "growing": limb("compensate", stretch=(0.5, 0.5, 0.5)),
    "centimetres": limb(unit=100, start=2),
    "six-weights": limb(weights=6),
    "steady-turn": steady_turn(),
    "mirrored": mirrored(),
    "own-joint": own_joint(),
    "statue": with_statue(),
    "two-scenes": in_two_scenes(),
    "unkeyed-joints": keep_channels(limb(), 1, lambda node: node > 3),
    "moving-skinned-node": with_channel(limb(), BONES, "translation", [[0, 0, 0], [0.5, 0, 0]]),
}
