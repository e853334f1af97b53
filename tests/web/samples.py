"""Writes the files that the web's tests drop and export, into the folder that is given."""
import pathlib
import struct
import sys

sys.path.append(str(pathlib.Path(__file__).parent.parent / "cli"))
from biped import png, walk, write_biped  # noqa: E402
from retarget_test import MIXAMO, UNREAL, bvh_text  # noqa: E402

folder = pathlib.Path(sys.argv[1])
(folder / "hero/skins").mkdir(parents=True)
write_biped(folder / "hero/hero.gltf", texture="skins/dark skin.png")
(folder / "hero/skins/dark skin.png").write_bytes(png(0))
text = (folder / "hero/hero.gltf").read_bytes()
text += b" " * (-len(text) % 4)
(folder / "hero.glb").write_bytes(
    struct.pack("<4sIII4s", b"glTF", 2, 20 + len(text), len(text), b"JSON") + text)
write_biped(folder / "hero/moves.gltf", {"Walk": walk(frames=60), "Bow": walk(lean=0.3)})
write_biped(folder / "<img src=x onerror=alert(1)>'$(id).gltf",
            {"<script>alert(2)</script>": walk(), 'say "a=b" @1:2, `id`*': walk()})
(folder / "stick.bvh").write_text(bvh_text(UNREAL, [], leg=30))
(folder / "wave.bvh").write_text(
    bvh_text(MIXAMO, [{"LeftArm": (45 * i, 0, 0), "Head": (0, 0, 10 * i)} for i in range(3)]))
(folder / "long.bvh").write_text(
    bvh_text(MIXAMO, [{"LeftArm": (i * 37 % 90, 0, 0)} for i in range(20000)]))
(folder / "broken.fbx").write_bytes(b"Kaydara FBX Binary  \0\x1a\0\xe8\x1c\0\0" + b"\xff" * 40)
