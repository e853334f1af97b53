import math
import os
import unittest

from command import CommandTest


class Usage(CommandTest):
    def test_the_version_names_the_instruction_set(self):
        self.assertRegex(self.rigor("--version").stdout, r"^rigor \d+\.\d+\.\d+ \(\w+\)\n$")

    def test_mistakes_exit_with_2_and_name_the_word(self):
        self.assertIn("subcommands", self.refusal().lower())
        for arguments, word in [(["dance"], "dance"), (["pose"], "FILE"),
                                (["info", "absent.glb"], "absent.glb: cannot be read"),
                                (["pose", "arm.glb", "--rule", "maya"], "softimage"),
                                (["pose", "arm.glb", "--time", "nan"], "'nan'"),
                                (["pose", "arm.glb", "--time", "0,5"], "'0,5'"),
                                (["check", "arm.glb", "--tolerance", "0"], "--tolerance"),
                                (["bake", "arm.glb"], "--output"),
                                (["bake", "arm.glb", "-o", ""], "--output"),
                                (["bake", "arm.glb", "-o", "a.glb", "--for", "x"], "'x'")]:
            self.assertIn(word, self.refusal(*arguments))

    def test_a_reader_that_goes_away_is_no_signal(self):
        read_end, write_end = os.pipe()
        os.close(read_end)
        self.assertEqual(self.rigor("info", "arm.glb", stdout=write_end).stderr, "")
        os.close(write_end)


class Info(CommandTest):
    def test_lists_the_tree_the_clips_and_the_skins(self):
        text = self.rigor("info", "arm.glb", "--rule", "aligned").stdout
        self.assertRegex(text, r"0  shoulder +aligned\n +1    elbow +aligned\n")
        self.assertRegex(text, r"0  stretch +0.000 s +2.000 s")
        info = self.json("info", "arm.glb")
        self.assertEqual(info["nodes"][1], {"name": "elbow", "parent": 0, "rule": "classic"})
        self.assertEqual([clip["name"] for clip in info["clips"]], ["stretch", "wave"])
        self.assertEqual(info["skins"][0]["joints"], [0, 1, 2, 3])

    def test_names_stay_text(self):
        name = "a\x1b[2J\n\x9b\u202e\"é{}"
        self.write("names.gltf", [{"name": name, "matrix": [1, 0, 0, 0, 1, 1, 0, 0,
                                                            0, 0, 1, 0, 0, 0, 0, 1]}])
        for command in ["info", "pose", "check"]:
            run = self.rigor(command, "names.gltf", status=int(command == "check"))
            for stream in [run.stdout, run.stderr]:
                self.assertIn('a\\u001b[2J\\u000a\\u009b\\u202e"é{}', stream)
        self.assertEqual(self.json("info", "names.gltf")["nodes"][0]["name"], name)


class Pose(CommandTest):
    def test_each_rule_puts_the_samples_wrist_where_its_formula_does(self):
        # At 1 s the shoulder's scale is (1.6, 0.8, 0.8) and the elbow is bent by 70°.
        x, y = 0.26 * math.cos(math.radians(70)), 0.26 * math.sin(math.radians(70))
        for rule, reach in [("classic", (1.6 * x, 0.8 * y)), ("softimage", (1.6 * x, 1.6 * y)),
                            ("aligned", (1.6 * x, 1.6 * y)), ("compensate", (x, y))]:
            answer = self.json("pose", "arm.glb", "--time", "1", "--rule", rule)
            self.assert_near(answer["poses"][0]["world"][2][9:], [0.48 + reach[0], reach[1], 0])

    def test_without_a_clip_or_a_time_it_is_the_rest_pose(self):
        world = self.json("pose", "arm.glb")["poses"][0]["world"]
        self.assertEqual(world[1], [1, 0, 0, 0, 1, 0, 0, 0, 1, 0.3, 0, 0])

    def test_a_clip_goes_by_name_or_index_at_any_number_of_times(self):
        times = ["--time", "0.5", "--time", "-1"]
        by_name = self.json("pose", *times, "arm.glb", "--clip", "wave")
        self.assertEqual(by_name, self.json("pose", "arm.glb", "--clip", "1", *times))
        self.assertEqual([pose["time"] for pose in by_name["poses"]], [0.5, -1])
        self.assertRegex(self.rigor("pose", "arm.glb", "--clip", "wave").stdout,
                         r"elbow +0.30000 +0.00000 +0.00000 +0.0 +0.0 +60.0 +1.000 ")

    def test_an_unknown_clip_lists_the_clips(self):
        for clip in ["run", "2"]:
            self.assertIn('clip 0 "stretch", clip 1 "wave"',
                          self.refusal("pose", "arm.glb", "--clip", clip))
        self.assertIn("has no clips", self.refusal("pose", self.write("a.gltf", []), "--time", "0"))

    def test_overflow_is_refused(self):
        self.write("big.gltf", [{"scale": [1e30] * 3, "children": [1]},
                                {"name": "far", "translation": [1e30, 0, 0]}])
        self.assertIn("node 1 \"far\": its world transform is too large",
                      self.refusal("pose", "big.gltf", "--json"))

    def test_text_grows_neither_with_depth_nor_with_one_long_name(self):
        chain = self.write_chain(2000)
        self.assertIn("[1999] xxx", self.rigor("info", chain).stdout)
        for command in ["info", "pose"]:
            self.assertLess(len(self.rigor(command, chain).stdout), 200 * 2000)


if __name__ == "__main__":
    unittest.main()
