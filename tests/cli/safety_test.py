"""No command overwrites an input or gives away a folder, and advice can be followed."""
import json
import os
import shlex
import unittest

from export_test import EIGHTH_TURN, ExportTest, fbx_text, walk


class Inputs(ExportTest):
    def test_a_clip_in_a_folder_is_not_replaced_by_the_output(self):
        self.rigor("export", self.write_fbx("walk.fbx", walk("walk")), "-o", "clips/walk.glb")
        before = (self.folder / "clips/walk.glb").read_bytes()
        self.assertIn("never changed", self.refusal("export", self.write_fbx("hero.fbx"), "clips",
                                                    "-o", "clips/walk.glb"))
        self.assertEqual((self.folder / "clips/walk.glb").read_bytes(), before)

    @unittest.skipUnless(os.name == "posix", "needs links")
    def test_nor_is_a_file_that_an_input_refers_to(self):
        for buffer in ("data.bin", "data.glb"):
            (self.folder / buffer).write_bytes(b"1234")
            self.write("a.gltf", [{}], buffers=[{"uri": buffer, "byteLength": 4}])
            for command, flag, name in [("export", "-o", "x.glb"), ("export", "-o", "x.rig"),
                                        ("bake", "-o", "x.glb"), ("check", "--html", "x.html")]:
                (self.folder / name).symlink_to(buffer)
                self.rigor(command, "a.gltf", flag, name, status=2)
                (self.folder / name).unlink()
                self.assertEqual((self.folder / buffer).read_bytes(), b"1234")


class Pages(ExportTest):
    def test_no_page_or_model_holds_a_folder(self):
        elbow = str(self.folder / self.write_elbow("secret/a.gltf"))
        hero = str(self.folder / self.write_fbx("secret/hero.fbx", walk("walk")))
        broken = str(self.folder / self.write("secret/broken.gltf", 7))
        for status, arguments in [(2, ["check", elbow, broken, "--rule", "softimage"]),
                                  (0, ["compare", hero, hero]),
                                  (0, ["export", hero, elbow[:-6] + "hero.fbx", "-o", "a.glb"]),
                                  (0, ["export", hero, "-o", str(self.folder / "a.rig")])]:
            self.rigor(*arguments, "--html", "a.html", status=status)
            for file in self.folder.glob("a.*"):
                for folder in ("secret", self.folder.name):
                    self.assertNotIn(folder.encode(), file.read_bytes(), arguments)


class Advice(ExportTest):
    def test_each_flag_that_an_export_offers_gives_exit_0(self):
        self.write_triangle("a.gltf", [{"scale": [1.2, 1, 1], "children": [1]},
                                       {"rotation": EIGHTH_TURN, "mesh": 0}])
        text = self.rigor("export", "a.gltf", "-o", "out.glb", status=1).stdout
        self.assertRegex(text.splitlines()[0], "differs .* in Unreal, and is right in three")
        for flag in ("--for", "--tolerance"):
            self.export("a.gltf", flag, text.split(flag + " ")[1].split()[0])

    def test_a_fix_keeps_a_model_and_its_clips_fitting_whatever_their_prefixes(self):
        for name, prefix, scale in [("model", "a:", 1), ("clip", "b:", 2)]:
            nodes = json.loads((self.folder / self.write_elbow("x.gltf", scale)).read_text())
            self.write(f"in/{name}.gltf",
                       [{**node, "name": prefix + node["name"]} for node in nodes["nodes"]])
        files = self.json("bake", "in", "--rule", "softimage", "-o", "out")["files"]
        self.assertEqual([len(file["splits"]) for file in files], [1, 1])

    def test_a_fix_leaves_out_files_that_only_share_their_joints_names(self):
        late = fbx_text([walk("walk", 1)])
        (self.folder / "late.fbx").write_text(late)
        (self.folder / "giant.fbx").write_text(late.replace(",30,", ",90,").replace(",40,", ",70,"))
        (self.folder / "twin.fbx").write_text(late)
        fix = self.json("check", "late.fbx", "giant.fbx", "twin.fbx", status=1)["files"][0]["fix"]
        self.assertEqual(shlex.split(fix)[2:5], ["late.fbx", "twin.fbx", "-o"])
        self.rigor(*shlex.split(fix)[1:])

    def test_a_baseline_names_its_faulty_member_and_holds_for_scale_rules_too(self):
        self.rigor("check", self.write_elbow("a.gltf"), "--write-baseline", "known.json")
        self.rigor("check", "a.gltf", "--baseline", "known.json", "--for", "classic,softimage")
        text = (self.folder / "known.json").read_text()
        (self.folder / "known.json").write_text(text.replace('"share": 1.0', '"share": "1"'))
        self.assertIn('"share" must be a number',
                      self.refusal("check", "a.gltf", "--baseline", "known.json"))

    @unittest.skipUnless(hasattr(os, "openpty"), "needs a terminal")
    def test_a_terminal_sees_an_export_work(self):
        screen, terminal = os.openpty()
        self.rigor("export", "arm.glb", "--rule", "softimage", "-o", "a.rig", stderr=terminal)
        os.close(terminal)
        self.assertIn(b"exporting, 0 s", os.read(screen, 9999))
        os.close(screen)


if __name__ == "__main__":
    unittest.main()
