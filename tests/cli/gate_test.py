"""`rigor check` for named engines and against a baseline, and `rigor compare`."""
import json
import os
import shlex
import shutil
import subprocess
import unittest

from command import BIN, CommandTest

TURN = [0, 0, 0.5 ** 0.5, 0.5 ** 0.5]


class Engines(CommandTest):
    def test_only_the_engines_asked_for_set_the_status_and_the_fix(self):
        self.write_elbow("a.gltf")
        self.rigor("check", "a.gltf", "--for", "three,godot")
        report = self.json("check", "a.gltf", "--for", "three", "--for", "unreal", status=1)
        [file] = report["files"]
        self.assertEqual([(one["engine"], one["passed"]) for one in file["engines"]],
                         [("three", True), ("unreal", False)])
        self.assertEqual([(one["kind"], one["engines"]) for one in file["findings"]],
                         [("scale_rule", ["unreal"])])
        self.assertIn("--for three,unreal", file["fix"])
        self.assertIn("'cry' is not one of", self.refusal("check", "a.gltf", "--for", "cry"))

    def test_a_pattern_sets_the_rule_of_single_nodes(self):
        self.write_elbow("a.gltf")
        nodes = self.json("info", "a.gltf", "--rule", "f*=compensate", "--rule", "aligned")["nodes"]
        self.assertEqual([node["rule"] for node in nodes], ["aligned", "compensate", "aligned"])
        file = self.json("check", "a.gltf", "--rule", "f*=softimage", status=1)["files"][0]
        self.assertIn("--rule 'f*=softimage'", file["fix"])
        self.assertIn("'soft' is not", self.refusal("info", "a.gltf", "--rule", "f*=soft"))

    def test_a_note_gives_its_cause_and_its_fix(self):
        self.write("a.gltf", [{"name": "Armature", "scale": [0.01] * 3, "children": [1]}, {}],
                   skins=[{"joints": [1]}])
        text = self.rigor("check", "a.gltf").stdout
        self.assertRegex(text, r"Armature is .* 0.01\n +cause .*\n +fix +rigor export")
        self.assertNotIn("9900", text)


class Fix(CommandTest):
    def test_it_bakes_a_model_together_with_its_clips(self):
        arm = (self.folder / "arm.glb").read_bytes()
        nodes = json.loads(arm[20:20 + int.from_bytes(arm[12:16], "little")])["nodes"]
        nodes = [{key: node[key] for key in node.keys() - {"mesh", "skin"}} for node in nodes]
        self.write("model.gltf", nodes)
        self.write_elbow("unrelated.gltf")
        files = self.json("check", ".", "--rule", "softimage", status=1)["files"]
        fix = shlex.split(files[0]["fix"])
        self.assertEqual([os.path.normpath(word) for word in fix[2:5]],
                         ["arm.glb", "model.gltf", "-o"])
        self.rigor(*fix[1:])
        parents = [[node["parent"] for node in self.json("info", f"{fix[5]}/{name}.glb")["nodes"]]
                   for name in ("arm", "model")]
        self.assertEqual(parents[0], parents[1])

    def test_it_reads_the_files_in_the_unit_that_they_were_checked_in(self):
        [file] = self.json("check", self.write_elbow("a.gltf"), "--unit", "inch", status=1)["files"]
        self.assertIn("--unit 0.0254", file["fix"])

    @unittest.skipUnless(shutil.which("bash") and os.name == "posix", "needs bash")
    def test_it_works_for_any_file_name(self):
        for name in ["-a $HOME `b` \"é\".gltf", "two\nlines'.gltf", "check", "x" * 250 + ".gltf"]:
            self.write_elbow(name)
            text = self.rigor("check", f"./{name}", status=1).stdout
            before = len(os.listdir(self.folder))
            subprocess.run(["bash", "-c", text.splitlines()[1].split(": ", 1)[1]], cwd=self.folder,
                           env={**os.environ, "PATH": f"{BIN}:{os.environ['PATH']}"},
                           capture_output=True, check=True)
            self.assertEqual(len(os.listdir(self.folder)), before + 1)


@unittest.skipUnless(os.name == "posix", "needs links")
class Links(CommandTest):
    def test_a_linked_folder_is_named_as_skipped(self):
        self.write("assets/a.gltf", [{}])
        self.write_elbow("elsewhere/b.gltf")
        (self.folder / "assets/linked").symlink_to("../elsewhere")
        self.assertRegex(self.rigor("check", "assets").stderr, "linked: skipped")
        self.rigor("check", "assets/linked", status=1)

    def test_no_output_replaces_an_input_through_a_link(self):
        before = (self.folder / "arm.glb").read_bytes()
        for flag, name in [("--html", "out.html"), ("--write-baseline", "out.json")]:
            (self.folder / name).symlink_to("arm.glb")
            self.assertIn("never changed", self.refusal("check", "arm.glb", flag, name))
        self.assertEqual((self.folder / "arm.glb").read_bytes(), before)


class Page(CommandTest):
    def test_it_shows_whole_names(self):
        names = [f"Hero_Rig_v02:bind_{side}_upperarm_twist_jnt" for side in ("Left", "Right")]
        self.write("a.gltf", [{"scale": [1, 2, 1], "children": [1, 2]},
                              *({"name": name, "rotation": TURN} for name in names)])
        self.rigor("check", "a.gltf", "--html", "a.html", status=1)
        for name in names:
            self.assertIn(name, (self.folder / "a.html").read_text(encoding="utf-8"))


class Baseline(CommandTest):
    def setUp(self):
        super().setUp()
        self.write_elbow("rigs/a.gltf")
        self.rigor("check", "rigs", "--write-baseline", "base.json")

    def gate(self, status, *flags):
        return self.json("check", "rigs", "--baseline", "base.json", *flags, status=status)

    def test_it_is_readable_and_versioned(self):
        saved = json.loads((self.folder / "base.json").read_text())
        finding = {"kind": "scale_rule", "scaled": "upper", "turned": "fore",
                   "engines": ["unreal"], "share": 1, "axis_error": 0.5}
        self.assertEqual(saved, {"rigor_baseline": 1, "revision": 2,
                                 "files": [{"file": "rigs/a.gltf", "findings": [finding]}]})

    def test_it_survives_reordered_nodes_and_another_spelling_of_the_path(self):
        self.write("rigs/a.gltf", [{"name": "tip", "translation": [1, 0, 0]},
                                   {"name": "upper", "scale": [2, 1, 1], "children": [2]},
                                   {"name": "fore", "rotation": TURN, "children": [0]}])
        self.assertTrue(self.gate(0)["files"][0]["findings"][0]["accepted"])
        self.rigor("check", str(self.folder / "rigs/../rigs/a.gltf"), "--baseline", "base.json")

    def test_only_new_or_worse_findings_fail(self):
        self.gate(1, "--rule", "softimage")  # It affects other engines.
        self.write_elbow("rigs/a.gltf", scale=1.5)
        self.gate(0)
        self.write_elbow("rigs/a.gltf", scale=2.2)
        self.gate(1)
        self.write_elbow("rigs/a.gltf", scale=1)
        self.assertIn("no longer needs",
                      self.rigor("check", "rigs", "--baseline", "base.json").stdout)
        self.write_elbow("rigs/b.gltf")
        self.gate(1)

    def test_one_of_the_first_release_passes_what_that_did_not_look_for(self):
        """Without engines it judged scale rules alone, and it never looked at extensions."""
        self.write("rigs/b.gltf", [{}], extensionsUsed=["KHR_mesh_quantization"],
                   extensionsRequired=["KHR_mesh_quantization"])
        self.write("rigs/c.gltf", [{"children": [1]}, {"children": [2]}, {}],
                   skins=[{"joints": [0, 2]}])

        def failed(*flags):
            files = self.gate(1, *flags)["files"]
            return [file["file"][-6] for file in files if not file["passed"]]

        self.assertEqual(failed(), ["b", "c"])
        saved = json.loads((self.folder / "base.json").read_text())
        del saved["revision"]
        (self.folder / "base.json").write_text(json.dumps(saved))
        self.assertIn("did not look for 1 fault",
                      self.rigor("check", "rigs", "--baseline", "base.json").stdout)
        self.assertEqual(failed("--for", "unreal,godot"), ["c"])
        self.write_elbow("rigs/a.gltf", scale=2.2)
        self.assertEqual(failed(), ["a"])

    def test_a_bad_one_is_refused_and_a_good_one_is_not_lost(self):
        saved = (self.folder / "base.json").read_text()
        self.rigor("check", "gone.gltf", "--write-baseline", "base.json", status=2)
        self.assertEqual((self.folder / "base.json").read_text(), saved)
        for text, cause in [("{", "not a baseline"), ("[]", "not a baseline"),
                            ('{"rigor_baseline": 2}', "version 2"),
                            ('{"rigor_baseline": 1, "files": [3]}', "not a baseline")]:
            (self.folder / "base.json").write_text(text)
            self.assertIn(cause, self.refusal("check", "rigs", "--baseline", "base.json"))


class Compare(CommandTest):
    def test_a_bake_moves_as_its_source(self):
        self.rigor("bake", "arm.glb", "--rule", "softimage", "-o", "out.glb")
        report = self.json("compare", "arm.glb", "out.glb", "--rule", "softimage",
                           "--for", "unreal")
        self.assertTrue(report["passed"])
        self.assertEqual((report["unmatched_nodes"], report["unmatched_clips"]), ([], []))

    def test_a_difference_is_measured_and_explained(self):
        self.write_elbow("a.gltf")
        arguments = ["compare", "a.gltf", "a.gltf", "--rule", "softimage"]
        report = self.json(*arguments, status=1)
        self.assertAlmostEqual(report["joint_distance"], 1, places=5)
        self.assertEqual(report["cause"]["kind"], "scale_rule")
        self.assertRegex(self.rigor(*arguments, status=1).stdout,
                         r"an ignored scale rule(.|\n)*starts at fore\n.*1 m \(50%\) at tip")

    def test_it_says_when_names_did_not_pair_the_nodes(self):
        self.write("a.gltf", [{"name": "root", "children": [1, 2]}, {}, {}])
        self.assertRegex(self.rigor("compare", "a.gltf", "a.gltf").stdout,
                         "2 nodes with no name of their own .* by their order: #1 and #2")
        self.write_elbow("b.gltf")
        self.assertNotIn("order", self.rigor("compare", "b.gltf", "b.gltf").stdout)

    def test_bad_input_is_refused(self):
        self.assertIn("gone.glb", self.refusal("compare", "arm.glb", "gone.glb"))
        self.assertIn("one engine",
                      self.refusal("compare", "arm.glb", "arm.glb", "--for", "three,unity"))


if __name__ == "__main__":
    unittest.main()
