import os
import shlex
import unittest

from command import CommandTest


class Check(CommandTest):
    def test_a_clean_file_gets_two_lines(self):
        self.write("clean.gltf", [{"scale": [-1, 1, 1]}, {"scale": [0, 0, 0]}])
        lines = self.rigor("check", "clean.gltf").stdout.splitlines()
        self.assertEqual(len(lines), 2)
        self.assertIn("no difference", lines[0])
        self.assertIn("is mirrored", lines[1])

    def test_a_report_gives_the_cause_and_a_command_that_fixes_it(self):
        self.write_elbow("Jo's arm.gltf")
        text = self.rigor("check", "Jo's arm.gltf", "--rule", "softimage", status=1).stdout
        self.assertIn("tip moves in the rest pose", text)
        self.assertIn("1 m (50%)", text)
        self.assertIn("fore turns under the scale of upper", text)
        self.rigor(*shlex.split(text.splitlines()[1].split("rigor", 1)[1]))
        self.rigor("check", "Jo's arm.baked.glb")
        world = self.json("pose", "Jo's arm.baked.glb")["poses"][0]["world"]
        self.assert_near(world[2][9:], [0, 2, 0])

    def test_a_joint_is_said_to_compensate_only_for_its_own_parent(self):
        knee = {"name": "knee", "rotation": [0, 0, 1, 1], "extras": {"rigor_rule": "compensate"}}
        for scaled, cause in [(0, "knee turns under the scale of group"),
                              (1, "knee compensates for the scale of hip")]:
            nodes = [{"name": "group", "children": [1]}, {"name": "hip", "children": [2]},
                     {**knee, "children": [3]}, {"translation": [1, 0, 0]}]
            nodes[scaled]["scale"] = [2, 1, 1]
            self.assertIn(cause, self.rigor("check", self.write("a.gltf", nodes), status=1).stdout)

    def test_shear_is_said_to_outlast_a_bake(self):
        self.assertIn("really shears", self.rigor("check", "arm.glb", status=1).stdout)

    def test_the_tolerance_sets_the_exit_status(self):
        self.write_elbow("a.gltf", scale=1.01)
        self.rigor("check", "a.gltf", status=1)
        self.rigor("check", "a.gltf", "--tolerance", "0.02")

    def test_a_folder_is_searched_and_a_bad_file_does_not_stop_the_rest(self):
        self.write("assets/a.gltf", [{"children": [5]}])
        self.write_elbow("assets/deep/B.GLTF")
        self.write("assets/z.gltf", [{}])
        for ignored in ["notes.txt", "._z.gltf"]:
            (self.folder / "assets" / ignored).write_text("not a model")
        answer = self.json("check", "assets", status=2)
        bad, differing, clean = answer["files"]
        self.assertFalse(answer["passed"])
        self.assertIn("5 is out of range", bad["error"])
        self.assertEqual(differing["findings"][0]["node"], {"index": 2, "name": "tip"})
        self.assertEqual((clean["passed"], clean["findings"], clean["fix"]), (True, [], None))
        self.assertIn("3 files: 1 fine, 1 wrong, 1 refused",
                      self.rigor("check", "assets", status=2).stdout)

    def test_a_folder_without_models_is_refused_and_does_not_stop_the_rest(self):
        (self.folder / "empty").mkdir()
        empty, clean = self.json("check", "empty", self.write("a.gltf", [{}]), status=2)["files"]
        self.assertIn("empty: has no", empty["error"])
        self.assertTrue(clean["passed"])

    def test_a_rig_far_from_the_origin_is_measured_as_finely(self):
        self.write("far.gltf", [{"translation": [4e6, 0, 0], "scale": [2, 1, 1], "children": [1]},
                                {"rotation": [0, 0, 0.5 ** 0.5, 0.5 ** 0.5], "children": [2]},
                                {"translation": [0.01, 0, 0], "children": [3]},
                                {"translation": [0, 0.01, 0]}])
        finding = self.json("check", "far.gltf", status=1)["files"][0]["findings"][0]
        self.assertAlmostEqual(finding["joint_distance"], 0.01 * 2 ** 0.5, places=6)

    @unittest.skipUnless(hasattr(os, "openpty"), "needs a terminal")
    def test_only_a_terminal_sees_progress(self):
        files = [self.write(name, []) for name in ["a.gltf", "b.gltf"]]
        self.assertEqual(self.rigor("check", *files).stderr, "")
        screen, terminal = os.openpty()
        self.rigor("check", *files, stderr=terminal)
        self.assertIn(b"checking, 0 s", os.read(screen, 999))
        os.close(screen)
        os.close(terminal)


class Bake(CommandTest):
    def test_a_folder_can_be_baked_into_itself_twice(self):
        self.write("models/a.gltf", [{}])
        for _ in range(2):
            self.assertEqual(len(self.json("bake", "models", "-o", "models/baked")["files"]), 1)

    def test_the_baked_sample_passes_and_moves_as_its_source(self):
        text = self.rigor("bake", "arm.glb", "--rule", "softimage", "-o", "out.glb").stdout
        self.assertIn("2 added: shoulder.frame", text)
        self.assertIn("retargeting and IK", text)
        self.rigor("check", "out.glb")
        source = self.json("pose", "arm.glb", "--time", "0.83", "--rule", "softimage")
        baked = self.json("pose", "out.glb", "--time", "0.83")
        for got, wanted in zip(baked["poses"][0]["world"], source["poses"][0]["world"]):
            self.assert_near(got, wanted, 1e-3)

    def test_lost_shear_exits_with_1_and_still_writes(self):
        self.write("shear.gltf", [{"scale": [2, 1, 1], "children": [1]},
                                  {"rotation": [0, 0, 1, 2]}])
        result = self.json("bake", "shear.gltf", "-o", "out.glb", status=1)["files"][0]
        self.assertTrue(result["lost_shear"])
        self.assertEqual(result["splits"], [{"node": 0, "frame": 2, "frame_name": "node0.frame"}])
        self.rigor("check", "out.glb")
        self.rigor("bake", "shear.gltf", "-o", "out.glb", "--for", "classic")

    def test_a_folder_keeps_its_layout_and_one_skeleton_gets_one_set_of_frames(self):
        self.write_elbow("in/model.gltf", scale=1)
        self.write("in/oops.gltf", 7)
        self.write_elbow("in/clips/stretch.gltf")
        stretch, model, bad = self.json("bake", "in", "-o", "out", status=2)["files"]
        self.assertEqual(model["splits"], stretch["splits"])
        self.assertEqual(len(model["splits"]), 1)
        self.assertIn("expected an array", bad["error"])
        self.rigor("check", "out/model.glb", "out/clips/stretch.glb")

    def test_nothing_is_overwritten_by_mistake(self):
        self.write("a/arm.gltf", [])
        before = sorted(self.folder.rglob("*")), (self.folder / "arm.glb").read_bytes()
        for arguments, cause in [(["arm.glb", "-o", "./arm.glb"], "never changed"),
                                 (["arm.glb", "-o", "."], "never changed"),
                                 (["arm.glb", "a/arm.gltf", "-o", "out"], "the bake of arm.glb"),
                                 (["arm.glb", "a/arm.gltf", "-o", "out.glb"], "need a folder"),
                                 (["arm.glb", "-o", "out.gltf"], "ends in .glb")]:
            self.assertIn(cause, self.refusal("bake", *arguments))
        self.assertEqual((sorted(self.folder.rglob("*")), (self.folder / "arm.glb").read_bytes()),
                         before)

    @unittest.skipUnless(os.name == "posix", "needs a limit on file size")
    def test_a_write_that_fails_leaves_the_old_file_and_no_other(self):
        import resource
        (self.folder / "out.glb").write_text("old")
        message = self.refusal(
            "bake", "arm.glb", "--for", "classic", "-o", "out.glb",
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000)))
        self.assertIn("out.glb: cannot be written", message)
        self.assertEqual((self.folder / "out.glb").read_text(), "old")
        self.assertEqual(sorted(os.listdir(self.folder)), ["arm.glb", "out.glb"])


class AddedNodes(CommandTest):
    def test_the_node_that_turns_an_fbx_camera_is_counted(self):
        (self.folder / "a.fbx").write_text("""; FBX 7.5.0 project file
            FBXHeaderExtension: { FBXVersion: 7500 }
            Objects: {
                Model: 1, "Model::eye", "Camera" { }
                NodeAttribute: 2, "NodeAttribute::", "Camera" { }
            }
            Connections: { C: "OO", 2, 1 }
            """)
        self.assertRegex(self.rigor("bake", "a.fbx", "-o", "out.glb").stdout, "nodes +1 added")
        self.assertEqual([node["name"] for node in self.json("info", "out.glb")["nodes"]],
                         ["eye", "eye.camera"])
        [file] = self.json("bake", "a.fbx", "-o", "out.glb")["files"]
        self.assertEqual((file["nodes_added"], file["splits"]), (1, []))


if __name__ == "__main__":
    unittest.main()
