"""A small skinned glTF file that a test changes, saves and exports."""
import base64
import json
import math
import struct

from command import CommandTest

ROOT, ARM, TIP, BODY = range(4)
TYPES = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


def about_z(angle):
    return [0, 0, math.sin(angle / 2), math.cos(angle / 2)]


class Arm:
    """A root, an arm and its tip, and a skinned triangle with a corner on each."""

    def __init__(self):
        self.buffer = b""
        self.nodes = [{"name": "root", "children": [ARM]},
                      {"name": "arm", "children": [TIP], "translation": [0, 0.2, 0]},
                      {"name": "tip", "translation": [1, 0, 0]},
                      {"name": "body", "mesh": 0, "skin": 0}]
        self.json = {"accessors": [], "bufferViews": []}
        origins = [(0, 0, 0), (0, 0.2, 0), (1, 0.2, 0)]
        self.primitive = {"attributes": {
            "POSITION": self.accessor([(x + 0.1, y, 0.1) for x, y, _ in origins]),
            "JOINTS_0": self.accessor([(i, 0, 0, 0) for i in range(3)], "H"),
            "WEIGHTS_0": self.accessor([(1, 0, 0, 0)] * 3)}}
        binds = [(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, -y, 0, 1) for x, y, _ in origins]
        self.json["meshes"] = [{"primitives": [self.primitive]}]
        self.json["skins"] = [{"joints": [0, 1, 2], "inverseBindMatrices": self.accessor(binds)}]

    def accessor(self, rows, code="f"):
        data = b"".join(struct.pack(f"<{len(row)}{code}", *row) for row in rows)
        views = self.json["bufferViews"]
        views.append({"buffer": 0, "byteOffset": len(self.buffer), "byteLength": len(data)})
        self.buffer += data + bytes(-len(data) % 4)
        self.json["accessors"].append({
            "bufferView": len(views) - 1, "count": len(rows), "type": TYPES[len(rows[0])],
            "componentType": {"f": 5126, "H": 5123, "B": 5121}[code]})
        return len(views) - 1

    def key(self, clip, node, path, rows, fps=1, **sampler):
        """`path` may be a pointer below the node."""
        clips = self.json.setdefault("animations", [])
        if not clips or clips[-1]["name"] != clip:
            clips.append({"name": clip, "channels": [], "samplers": []})
        target = {"node": node, "path": path}
        if "/" in path:
            pointer = {"KHR_animation_pointer": {"pointer": f"/nodes/{node}/{path}"}}
            target = {"path": "pointer", "extensions": pointer}
        clips[-1]["channels"].append({"sampler": len(clips[-1]["samplers"]), "target": target})
        clips[-1]["samplers"].append({"input": self.accessor([[i / fps] for i in range(len(rows))]),
                                      "output": self.accessor(rows), **sampler})
        return self

    def swing(self, clip, node):
        return self.key(clip, node, "rotation", [about_z(i / 30) for i in range(31)], 30)


class EngineTest(CommandTest):
    def save(self, arm, name="arm.gltf"):
        uri = "data:application/octet-stream;base64," + base64.b64encode(arm.buffer).decode()
        return self.write(name, arm.nodes, **arm.json,
                          buffers=[{"uri": uri, "byteLength": len(arm.buffer)}])

    def export(self, source, *flags, status=0):
        """The JSON of the file that it writes."""
        self.report = self.json("export", source, "-o", "out.glb", *flags, status=status)
        return self.written()

    def written(self):
        glb = (self.folder / "out.glb").read_bytes()
        return json.loads(glb[20:20 + struct.unpack_from("<I", glb, 12)[0]])

    def findings(self, source, engine):
        run = self.rigor("check", source, "--for", engine, "--json", status=1)
        return [finding["kind"] for finding in json.loads(run.stdout)["files"][0]["findings"]]

    def keyed(self, file, clip):
        targets = [channel["target"] for channel in file["animations"][clip]["channels"]]
        return {(file["nodes"][target["node"]]["name"], target["path"]) for target in targets}
