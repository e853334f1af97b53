"""`--compress`, judged by the poses of the written file and by `compare`."""
import math
import unittest

from biped import NAMES, walk, write_biped
from clips_test import glb_json
from command import CommandTest

SIZE = math.hypot(0.3, 1.75, 0.15)  # The diagonal of the box around the biped.


class CompressTest(CommandTest):
    def setUp(self):
        super().setUp()
        write_biped(self.folder / "hero.gltf", {"walk": walk(frames=120, lean=0.1)}, blinks=True)

    def places(self, file):
        found = self.json("pose", file, *(f"--time={i * 0.173}" for i in range(23)))
        return [pose["world"][i][9:] for pose in found["poses"]
                for i, node in enumerate(found["nodes"]) if node["name"] in NAMES]

    def test_it_is_smaller_and_within_the_printed_error_and_the_tolerance(self):
        plain = self.json("export", "hero.gltf", "-o", "plain.glb")
        self.assertFalse(plain["compressed"])
        sizes = []
        for tolerance in (0.001, 0.00005):
            report = self.json("export", "hero.gltf", "-o", "out.glb", "--compress",
                               f"--tolerance={tolerance}")
            self.assertTrue(report["compressed"])
            off = max(map(math.dist, self.places("hero.gltf"), self.places("out.glb")))
            self.assertLess(off, min(report["joint_distance"] + 1e-6, tolerance * SIZE * 1.1))
            self.rigor("compare", "hero.gltf", "out.glb", f"--tolerance={tolerance}")
            sizes.append(glb_json(self.folder / "out.glb")["buffers"][0]["byteLength"])
        self.assertLess(sizes[0], sizes[1])
        self.assertLess(sizes[0],
                        glb_json(self.folder / "plain.glb")["buffers"][0]["byteLength"] / 2)

    def test_with_no_engine_named_it_is_for_those_that_read_it_and_says_so(self):
        report = self.json("export", "hero.gltf", "-o", "out.glb", "--compress")
        self.assertEqual([row["engine"] for row in report["engines"]], ["three", "babylon"])
        for command in ("export", "bake"):
            text = self.rigor(command, "hero.gltf", "-o", "out.glb", "--compress").stdout
            self.assertIn("only for three.js and Babylon.js", text)
            self.assertIn("EXT_meshopt_compression",
                          glb_json(self.folder / "out.glb")["extensionsRequired"])

    def test_it_is_refused_for_an_engine_that_cannot_read_it_and_for_a_rig(self):
        for command in ("export", "bake"):
            run = self.rigor(command, "hero.gltf", "-o", "out.glb", "--compress",
                             "--for=three,godot", status=2)
            self.assertIn("Godot cannot read", run.stderr)
        self.assertIn("packed", self.refusal("export", "hero.gltf", "-o", "out.rig", "--compress"))
        self.assertFalse(list(self.folder.glob("out.*")))

    def test_a_config_file_gives_the_same_bytes_as_the_flag(self):
        (self.folder / "export.toml").write_text('model = "hero.gltf"\ncompress = true')
        self.rigor("export", "--config", "export.toml", "-o", "a.glb")
        self.rigor("export", "hero.gltf", "--compress", "-o", "b.glb")
        self.assertEqual((self.folder / "a.glb").read_bytes(), (self.folder / "b.glb").read_bytes())

    def test_a_compressed_file_exports_again_for_any_engine(self):
        self.rigor("export", "hero.gltf", "-o", "small.glb", "--compress", "--root-motion")
        self.rigor("export", "small.glb", "-o", "again.glb", "--for=godot")
        self.assertNotIn("extensionsRequired", glb_json(self.folder / "again.glb"))


if __name__ == "__main__":
    unittest.main()
