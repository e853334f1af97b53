"""Writes a skinned character with legs as glTF, with clips worked out from where its feet are."""
import base64
import json
import math
import struct
import zlib

BONE = 0.46
ANKLE = 0.08
FPS = 30
JOINTS = [("Hips", None, (0, 1, 0)), ("Spine", "Hips", (0, 0.3, 0)), ("Head", "Spine", (0, 0.4, 0))]
for side, x in (("Left", 0.1), ("Right", -0.1)):
    JOINTS += [(side + "UpLeg", "Hips", (x, 0, 0)), (side + "Leg", side + "UpLeg", (0, -BONE, 0)),
               (side + "Foot", side + "Leg", (0, -BONE, 0)),
               (side + "Toe", side + "Foot", (0, -ANKLE, 0.15))]
NAMES = [name for name, _, _ in JOINTS]


def about_x(angle):
    return [math.sin(angle / 2), 0, 0, math.cos(angle / 2)]


def walk(speed=1.2, frames=FPS, skate=0.0, lean=0.0):
    """The values of each (joint, path) at each frame of a walk along +z.

    In each second the left foot is down from 0.1 to 0.7, and the right from 0.6 to 1.2. The body
    goes `skate` further in a second than its steps take it, and bends forward by `lean` radians.
    """
    tracks = {}
    for time in (frame / FPS for frame in range(frames + 1)):
        pose = {("Hips", "translation"): [0, 0.82, (speed + skate) * time],
                ("Spine", "rotation"): about_x(lean * time)}
        for side, lands in (("Left", 0.1), ("Right", 0.6)):
            stride, phase = divmod(time - lands, 1)
            swing = max(phase - 0.6, 0) / 0.4
            ahead = speed * (stride + lands + 0.3 + swing - time)
            down = 0.82 - ANKLE - 0.15 * math.sin(math.pi * swing)
            half = math.acos(math.hypot(ahead, down) / (2 * BONE))
            thigh = -math.atan2(ahead, down) - half
            pose.update({(side + "UpLeg", "rotation"): about_x(thigh),
                         (side + "Leg", "rotation"): about_x(2 * half),
                         (side + "Foot", "rotation"): about_x(-thigh - 2 * half)})
        for target, value in pose.items():
            tracks.setdefault(target, []).append(value)
    return tracks


def png(grey):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(
            ">I", zlib.crc32(kind + data))

    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", 1, 1, 8, 0, 0, 0, 0))
            + chunk(b"IDAT", zlib.compress(bytes([0, grey]))) + chunk(b"IEND", b""))


def write_biped(path, clips=None, size=1.0, texture=None, blinks=False):
    """`clips` maps names to tracks. `texture` is the name of an image, which is written too."""
    data = bytearray()
    gltf = {"asset": {"version": "2.0"}, "bufferViews": [], "accessors": []}

    def accessor(rows, kind, code="f"):
        packed = b"".join(struct.pack(f"<{len(row)}{code}", *row) for row in rows)
        gltf["bufferViews"].append({"buffer": 0, "byteOffset": len(data),
                                    "byteLength": len(packed)})
        data.extend(packed)
        gltf["accessors"].append({
            "bufferView": len(gltf["accessors"]), "componentType": {"f": 5126, "H": 5123}[code],
            "count": len(rows), "type": kind, "min": [min(c) for c in zip(*rows)],
            "max": [max(c) for c in zip(*rows)]})
        return len(gltf["accessors"]) - 1

    nodes, places = [], []
    for name, parent, offset in JOINTS:
        nodes.append({"name": name, "translation": [size * x for x in offset]})
        above = places[NAMES.index(parent)] if parent else (0, 0, 0)
        places.append([a + size * x for a, x in zip(above, offset)])
        if parent:
            nodes[NAMES.index(parent)].setdefault("children", []).append(len(nodes) - 1)
    corners = [(joint, [x + dx, y + dy, z]) for joint, (x, y, z) in enumerate(places)
               for dx, dy in ((-0.05, 0), (0.05, 0), (0, 0.05))]
    primitive = {"attributes": {
        "POSITION": accessor([place for _, place in corners], "VEC3"),
        "TEXCOORD_0": accessor([[0, 0]] * len(corners), "VEC2"),
        "JOINTS_0": accessor([[joint, 0, 0, 0] for joint, _ in corners], "VEC4", "H"),
        "WEIGHTS_0": accessor([[1, 0, 0, 0]] * len(corners), "VEC4")}}
    binds = [[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, -y, -z, 1] for x, y, z in places]
    gltf.update(nodes=nodes + [{"name": "Body", "mesh": 0, "skin": 0}],
                meshes=[{"primitives": [primitive]}], scenes=[{"nodes": [0, len(nodes)]}],
                skins=[{"joints": list(range(len(nodes))),
                        "inverseBindMatrices": accessor(binds, "MAT4")}])
    path.parent.mkdir(parents=True, exist_ok=True)
    if texture:
        (path.parent / texture).write_bytes(png(128))
        primitive["material"] = 0
        gltf.update(images=[{"uri": texture.replace(" ", "%20").replace("#", "%23")}],
                    textures=[{"source": 0}],
                    materials=[{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}])
    if blinks:
        primitive["targets"] = [{"POSITION": accessor([[0, 0.1, 0]] * len(corners), "VEC3")}]
        gltf["meshes"][0]["extras"] = {"targetNames": ["blink"]}

    for name, tracks in (clips or {}).items():
        frames = len(next(iter(tracks.values())))
        times = accessor([[frame / FPS] for frame in range(frames)], "SCALAR")
        if blinks:
            tracks = {**tracks, ("Body", "weights"): [[frame / frames] for frame in range(frames)]}
        kinds = {"translation": "VEC3", "rotation": "VEC4", "weights": "SCALAR"}
        gltf.setdefault("animations", []).append({
            "name": name,
            "samplers": [{"input": times, "output": accessor(values, kinds[part])}
                         for (_, part), values in tracks.items()],
            "channels": [{"sampler": i,
                          "target": {"node": [*NAMES, "Body"].index(joint), "path": part}}
                         for i, (joint, part) in enumerate(tracks)]})
    gltf["buffers"] = [{"byteLength": len(data), "uri": "data:application/octet-stream;base64,"
                        + base64.b64encode(data).decode()}]
    path.write_text(json.dumps(gltf))
