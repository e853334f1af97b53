"""Writes and plays plain GLB files, in doubles and with none of rigor's code. It follows the glTF
specification, and docs/scale-rules.md for a node whose extras name a rule."""
import collections
import json
import struct

import numpy as np

WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
TYPES = {5120: np.int8, 5121: np.uint8, 5122: np.int16, 5123: np.uint16,
         5125: np.uint32, 5126: np.float32}
RESTS = {"translation": [0, 0, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1]}


def rotation_matrix(q):
    x, y, z, w = q / np.linalg.norm(q)
    return np.array([[1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)],
                     [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)],
                     [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)]])


class Gltf:
    def __init__(self, members=None, buffer=b""):
        self.json = {"asset": {"version": "2.0"}, **(members or {})}
        self.buffer = buffer

    @staticmethod
    def read(path):
        data = path.read_bytes()
        end = 20 + struct.unpack_from("<I", data, 12)[0]
        return Gltf(json.loads(data[20:end]), data[end + 8:])

    def write(self, path):
        text = json.dumps({**self.json, "buffers": [{"byteLength": len(self.buffer)}]}).encode()
        text += b" " * (-len(text) % 4)
        path.write_bytes(struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(self.buffer),
                                     len(text), b"JSON") + text
                         + struct.pack("<I4s", len(self.buffer), b"BIN") + self.buffer)
        return path

    def add(self, kind, element):
        self.json.setdefault(kind, []).append(element)
        return len(self.json[kind]) - 1

    def add_accessor(self, rows, component=5126):
        rows = np.array(rows, TYPES[component]).reshape(len(rows), -1)
        view = self.add("bufferViews", {"buffer": 0, "byteOffset": len(self.buffer),
                                        "byteLength": rows.nbytes})
        self.buffer += rows.tobytes() + bytes(-rows.nbytes % 4)
        kind = next(name for name, width in WIDTHS.items() if width == rows.shape[1])
        return self.add("accessors", {"bufferView": view, "componentType": component, "type": kind,
                                      "count": len(rows), "min": rows.min(0).tolist(),
                                      "max": rows.max(0).tolist()})

    def rows(self, owner, component, count, width):
        """`owner` has the view and the offset. Without a view they are zeros."""
        if "bufferView" not in owner:
            return np.zeros((count, width))
        view, kind = self.json["bufferViews"][owner["bufferView"]], np.dtype(TYPES[component])
        return np.ndarray((count, width), kind, self.buffer,
                          view.get("byteOffset", 0) + owner.get("byteOffset", 0),
                          (view.get("byteStride", width * kind.itemsize), kind.itemsize)
                          ).astype(float)

    def accessor(self, index):
        accessor = self.json["accessors"][index]
        component, width = accessor["componentType"], WIDTHS[accessor["type"]]
        rows = self.rows(accessor, component, accessor["count"], width)
        if sparse := accessor.get("sparse"):
            at = self.rows(sparse["indices"], sparse["indices"]["componentType"],
                           sparse["count"], 1)
            rows[at[:, 0].astype(int)] = self.rows(sparse["values"], component, len(at), width)
        if accessor.get("normalized"):
            return np.maximum(rows / np.iinfo(TYPES[component]).max, -1)
        return rows

    def start(self, clip):
        """The time of a clip's first key."""
        return min(self.accessor(sampler["input"])[0, 0]
                   for sampler in self.json["animations"][clip]["samplers"])

    def value_at(self, sampler, time, is_rotation):
        times, values = self.accessor(sampler["input"])[:, 0], self.accessor(sampler["output"])
        kind = sampler.get("interpolation", "LINEAR")
        values = values.reshape(len(times) * (3 if kind == "CUBICSPLINE" else 1), -1)
        keys = values[1::3] if kind == "CUBICSPLINE" else values
        i = max(np.searchsorted(times, time, "right") - 1, 0)
        if kind == "STEP" or i + 1 == len(times) or time <= times[0]:
            return keys[i]
        gap, a, b = times[i + 1] - times[i], keys[i], keys[i + 1]
        t = (time - times[i]) / gap
        if kind == "CUBICSPLINE":
            return (a + (b - a) * t * t * (3 - 2 * t)
                    + gap * t * (1 - t) * (values[3 * i + 2] * (1 - t) - values[3 * i + 3] * t))
        if not is_rotation:
            return a + (b - a) * t
        a, b = a / np.linalg.norm(a), b / np.linalg.norm(b) * (1 if a @ b >= 0 else -1)
        angle = max(2 * np.arcsin(np.linalg.norm(b - a) / 2), 1e-9)
        return a * np.sin((1 - t) * angle) + b * np.sin(t * angle)

    def parts(self, clip, time):
        """For each node, its value of each path. `clip` is an index, or None for the rest pose."""
        parts = [{path: np.array(node.get(path, rest), float) for path, rest in RESTS.items()}
                 for node in self.json["nodes"]]
        animation = self.json["animations"][clip] if clip is not None else {"channels": []}
        for channel in animation["channels"]:
            node, path = channel["target"].get("node"), channel["target"]["path"]
            if node is not None:
                parts[node][path] = self.value_at(animation["samplers"][channel["sampler"]], time,
                                                  path == "rotation")
        return parts

    def world(self, parts=None):
        """A 4x4 matrix for each node."""
        nodes, parts = self.json["nodes"], parts or self.parts(None, 0)
        world = [None] * len(nodes)

        def visit(i, above, axes, carried, own):
            rule, scale = nodes[i].get("extras", {}).get("rigor_rule", "classic"), carried * own
            axes, carried = {"classic": (axes * scale, np.ones(3)), "softimage": (axes, scale),
                             "aligned": (axes * np.sign(scale), abs(scale)),
                             "compensate": (axes, carried)}[rule]
            axes = axes @ rotation_matrix(parts[i]["rotation"])
            if "matrix" in nodes[i]:
                matrix = np.reshape(nodes[i]["matrix"], (4, 4)).T
                axes, parts[i]["translation"] = axes @ matrix[:3, :3], matrix[:3, 3]
            world[i] = np.eye(4)
            world[i][:3, :3] = axes * carried * parts[i]["scale"]
            world[i][:, 3] = above @ [*parts[i]["translation"], 1]
            for child in nodes[i].get("children", []):
                visit(child, world[i], axes, carried, parts[i]["scale"])

        children = {child for node in nodes for child in node.get("children", [])}
        for root in set(range(len(nodes))) - children:
            visit(root, np.eye(4), np.eye(3), np.ones(3), np.ones(3))
        return np.array(world)

    def vertices(self, index, weights, world):
        """Of the mesh that one node draws. `weights` are those of its morph targets."""
        node = self.json["nodes"][index]
        for part in self.json["meshes"][node["mesh"]]["primitives"]:
            attributes = part["attributes"]
            points = self.accessor(attributes["POSITION"])
            for weight, target in zip(weights, part.get("targets", [])):
                if weight and "POSITION" in target:
                    points = points + weight * self.accessor(target["POSITION"])
            points = np.insert(points, 3, 1, axis=1)
            if "skin" not in node or "JOINTS_0" not in attributes:
                yield (points @ world[index].T)[:, :3]
                continue
            skin = self.json["skins"][node["skin"]]
            palette = world[skin["joints"]]
            if "inverseBindMatrices" in skin:
                binds = self.accessor(skin["inverseBindMatrices"]).reshape(-1, 4, 4)
                palette = palette @ binds[:len(palette)].transpose(0, 2, 1)
            joints, shares = (np.hstack([self.accessor(attributes[name])
                                         for name in sorted(attributes) if name.startswith(word)])
                              for word in ("JOINTS", "WEIGHTS"))
            moved = np.einsum("vk,vkab,vb->va", shares, palette[joints.astype(int)], points)
            yield moved[:, :3] / moved[:, 3:]

    def pose(self, clip, time):
        """As a player answers, with every vertex. The joints are those of skins, or else all the
        nodes, that have a name of their own."""
        parts, nodes, vertices = self.parts(clip, time), self.json["nodes"], [np.zeros((0, 3))]
        world = self.world(parts)
        for i, node in enumerate(nodes):
            if "mesh" in node:
                rest = node.get("weights", self.json["meshes"][node["mesh"]].get("weights", []))
                vertices += self.vertices(i, parts[i].get("weights", rest), world)
        names = collections.Counter(node.get("name") for node in nodes)
        joints = [i for skin in self.json.get("skins", []) for i in skin["joints"]]
        return {"joints": {nodes[i]["name"]: world[i][:3, 3] for i in joints or range(len(nodes))
                           if nodes[i].get("name") and names[nodes[i]["name"]] == 1
                           and "skin" not in nodes[i]},
                "vertices": np.vstack(vertices)}
