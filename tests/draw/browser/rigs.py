"""Small glTF files whose right pictures can be worked out by hand."""
import base64
import io
import json
import math
import struct

from PIL import PngImagePlugin

QUARTER_TURN = [0, 0, 0.5 ** 0.5, 0.5 ** 0.5]


class Gltf(dict):
    def __init__(self, nodes):
        super().__init__(asset={"version": "2.0"}, nodes=nodes)

    def add(self, kind, item):
        self.setdefault(kind, []).append(item)
        return len(self[kind]) - 1

    def accessor(self, rows, code="f"):
        data = b"".join(struct.pack(f"<{len(row)}{code}", *row) for row in rows)
        uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
        buffer = self.add("buffers", {"uri": uri, "byteLength": len(data)})
        return self.add("accessors", {
            "bufferView": self.add("bufferViews", {"buffer": buffer, "byteLength": len(data)}),
            "componentType": {"f": 5126, "H": 5123}[code], "count": len(rows),
            "type": {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4"}[len(rows[0])],
            "min": [min(column) for column in zip(*rows)],
            "max": [max(column) for column in zip(*rows)]})

    def clip(self, name, node, path, values, times=(0, 1)):
        self.add("animations", {
            "name": name, "channels": [{"sampler": 0, "target": {"node": node, "path": path}}],
            "samplers": [{"input": self.accessor([[time] for time in times]),
                          "output": self.accessor(values)}]})

    def rod(self, rings=2, sides=8):
        """Adds a red tube from 0 to 1 along x. Returns its primitive and its vertices."""
        points = [[ring / (rings - 1), 0.06 * math.cos(2 * math.pi * side / sides),
                   0.06 * math.sin(2 * math.pi * side / sides)]
                  for ring in range(rings) for side in range(sides)]
        corners = [[(ring + up) * sides + (side + around) % sides]
                   for ring in range(rings - 1) for side in range(sides)
                   for up, around in ((0, 0), (0, 1), (1, 0), (0, 1), (1, 1), (1, 0))]
        red = self.add("materials", {"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]}})
        primitive = {"attributes": {"POSITION": self.accessor(points)},
                     "indices": self.accessor(corners, "H"), "material": red}
        self.add("meshes", {"primitives": [primitive]})
        return primitive, points

    def save(self, path):
        path.write_text(json.dumps(self))


def mast(stretch=2, **fineness):
    """An upright rod on a base that stretches along x. Matrices leave it 1 m tall. Unreal gives it
    the stretch: `stretch` at the end of "grow", and 1.5 at the start of "shrink"."""
    file = Gltf([{"name": "base", "children": [1]},
                 {"name": "mast", "rotation": QUARTER_TURN, "mesh": 0}])
    file.rod(**fineness)
    file.clip("grow", 0, "scale", [[1, 1, 1], [stretch, 1, 1]])
    file.clip("still", 0, "translation", [[0, 0, 0], [0, 0, 0.1]])
    file.clip("shrink", 0, "scale", [[1.5, 1, 1], [1, 1, 1]])
    return file


def morphing(rise):
    """An upright rod 1 m tall, whose top a morph target lifts by `rise`."""
    file = Gltf([{"name": "mast", "rotation": QUARTER_TURN, "mesh": 0}])
    primitive, points = file.rod()
    primitive["targets"] = [{"POSITION": file.accessor([[rise * x, 0, 0] for x, _, _ in points])}]
    file.clip("rise", 0, "weights", [[0], [1]])
    return file


def five_weights():
    """A rod 1 m tall whose top follows five joints equally. The fifth rises by 5 m, so the top
    does by 1 m, except in an engine that reads the first four weights."""
    file = Gltf([{"name": "root", "children": [1, 2, 3, 4]}, *({"name": name} for name in "abcd"),
                 {"name": "rod", "mesh": 0, "skin": 0}])
    primitive, points = file.rod()
    tops = [x > 0 for x, _, _ in points]
    primitive["attributes"] = {
        "POSITION": file.accessor([[-y, x, z] for x, y, z in points]),
        "JOINTS_0": file.accessor([[0, 1, 2, 3]] * len(tops), "H"),
        "JOINTS_1": file.accessor([[4, 0, 0, 0]] * len(tops), "H"),
        "WEIGHTS_0": file.accessor([[0.2] * 4 if top else [1, 0, 0, 0] for top in tops]),
        "WEIGHTS_1": file.accessor([[0.2 * top, 0, 0, 0] for top in tops])}
    file.add("skins", {"joints": [0, 1, 2, 3, 4]})
    file.clip("lift", 4, "translation", [[0, 0, 0], [0, 5, 0]])
    return file


def two_forearms():
    """No mesh. Forearms 2 m and 1 m long, at right angles under a shoulder that stretches by 2."""
    return Gltf([
        {"name": "shoulder", "scale": [2, 1, 1], "children": [1, 3]},
        {"name": "left", "rotation": QUARTER_TURN, "translation": [1, 0, 0], "children": [2]},
        {"name": "long", "translation": [2, 0, 0]},
        {"name": "right", "rotation": QUARTER_TURN, "translation": [-1, 0, 0], "children": [4]},
        {"name": "</script><img>", "translation": [1, 0, 0]}])


def two_causes():
    """A mast that Unreal makes 10 cm too tall. On it is a flag, which a second stretch puts much
    further off. Each is a finding, and the mast's is the lesser."""
    file = Gltf([{"name": "base", "scale": [1.1, 1, 1], "children": [1]},
                 {"name": "mast", "rotation": QUARTER_TURN, "mesh": 0, "children": [2]},
                 {"name": "top", "translation": [0, 0, 0.2], "scale": [1, 1, 3], "children": [3]},
                 {"name": "flag", "rotation": [0, 0.5 ** 0.5, 0, 0.5 ** 0.5], "mesh": 0}])
    file.rod()
    return file


def travelling(distance):
    """The mast, whose base also goes `distance` along x and half as far up while it stretches."""
    file = mast()
    file["animations"] = []
    file.clip("go", 0, "translation", [[0, 0, 0], [distance, distance / 2, 0]])
    file["nodes"][0]["scale"] = [1.2, 1, 1]
    return file


def stretched_socket():
    """No mesh. Unreal puts every joint in its place, but stretches the wrong axis of the socket."""
    return Gltf([{"name": "root", "children": [1]},
                 {"name": "hand", "translation": [0, 1, 0], "children": [2]},
                 {"name": "grip", "scale": [9, 1, 1], "children": [3]},
                 {"name": "socket", "rotation": QUARTER_TURN, "scale": [9, 1, 1]}])


def sign(image, cells=1, **material):
    """A square that faces +z and shows `image`, in `cells` by `cells` quads."""
    file = Gltf([{"name": "sign", "mesh": 0}])
    encoded = io.BytesIO()
    comments = PngImagePlugin.PngInfo()
    comments.add_text("File", "/home/artist/secret.blend")
    image.save(encoded, "PNG", pnginfo=comments)
    file.add("images", {"uri": "data:image/png;base64,"
                        + base64.b64encode(encoded.getvalue()).decode()})
    file.add("textures", {"source": 0})
    file.add("materials", {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}, **material})
    uvs = [[x / cells, y / cells] for y in range(cells + 1) for x in range(cells + 1)]
    corners = [[(y + down) * (cells + 1) + x + right] for y in range(cells) for x in range(cells)
               for down, right in ((0, 0), (1, 0), (0, 1), (0, 1), (1, 0), (1, 1))]
    file.add("meshes", {"primitives": [{
        "attributes": {"POSITION": file.accessor([[u, 1 - v, 0] for u, v in uvs]),
                       "TEXCOORD_0": file.accessor(uvs)},
        "indices": file.accessor(corners, "H"), "material": 0}]})
    return file


def half_weights():
    """A rod from 2 to 3 m along x, whose weights sum to a half. Bevy draws it half as far out."""
    file = Gltf([{"name": "bone", "translation": [2, 0, 0]}, {"name": "rod", "mesh": 0, "skin": 0}])
    primitive, points = file.rod()
    primitive["attributes"] |= {"JOINTS_0": file.accessor([[0] * 4] * len(points), "H"),
                                "WEIGHTS_0": file.accessor([[0.5, 0, 0, 0]] * len(points))}
    file.add("skins", {"joints": [0]})
    return file


def blip():
    """A rod that jumps 50 cm and back within 2 ms, between the frames of any importer."""
    file = Gltf([{"name": "rod", "mesh": 0}])
    file.rod()
    file.clip("blip", 0, "translation", [[0, y, 0] for y in (0, 0, 0.5, 0, 0)],
              times=(0, 0.5031, 0.5041, 0.5051, 1))
    return file
