"""`rigor export` with the clips of another body. Each test writes its own files."""
import unittest

from command import CommandTest

MIXAMO = ["Hips", "Spine", "Head", "%Arm", "%ForeArm", "%Hand", "%UpLeg", "%Leg", "%Foot"]
UNREAL = ["pelvis", "spine_01", "head", "upperarm_%", "lowerarm_%", "hand_%", "thigh_%", "calf_%",
          "foot_%"]


def bvh_text(names, frames, leg=40, hip=9):
    """A body in a T pose, in centimetres. A frame gives some joints' angles about z, x and y, by
    their names, and may give the hips a shift."""
    order = []

    def joint(name, offset, *children):
        order.append(name)
        inside = "\n".join(child() for child in children)
        return (f"JOINT {name}\n{{ OFFSET {offset} CHANNELS 3 Zrotation Xrotation Yrotation\n"
                f"{inside} }}")

    def chain(side, first, offsets, tip):
        if not offsets:
            return lambda: f"End Site\n{{ OFFSET {tip} }}"
        name = names[first].replace("%", side if names is MIXAMO else side[:1].lower())
        return lambda: joint(name, offsets[0], chain(side, first + 1, offsets[1:], tip))

    sides = [("Left", 1), ("Right", -1)]
    arms = [chain(side, 3, [f"{18 * x} 5 0", f"{28 * x} 0 0", f"{25 * x} 0 0"], f"{9 * x} 0 0")
            for side, x in sides]
    parts = [joint(names[1], "0 45 0", chain("", 2, ["0 20 0"], "0 20 0"), *arms)]
    parts += [chain(side, 6, [f"{hip * x} 0 0", f"0 {-leg} 0", f"0 {-leg} 0"], "0 -8 14")()
              for side, x in sides]
    height = 2 * leg + 8
    rows = []
    for frame in frames:
        x, y, z = frame.get("shift", (0, 0, 0))
        angles = [angle for name in [names[0], *order] for angle in frame.get(name, (0, 0, 0))]
        rows.append(" ".join(map(str, [x, height + y, z, *angles])))
    return (f"HIERARCHY\nROOT {names[0]}\n{{ OFFSET 0 {height} 0 CHANNELS 6 Xposition Yposition "
            "Zposition Zrotation Xrotation Yrotation\n" + "\n".join(parts) +
            f" }}\nMOTION\nFrames: {len(rows)}\nFrame Time: 0.5\n" + "\n".join(rows) + "\n")


class Retarget(CommandTest):
    def setUp(self):
        super().setUp()
        self.put("hero.bvh", bvh_text(UNREAL, [], leg=30))
        self.put("wave.bvh", bvh_text(MIXAMO, [{}, {"LeftArm": (45, 0, 0)},
                                               {"LeftArm": (90, 0, 0)}]))

    def put(self, name, text):
        (self.folder / name).write_text(text)

    def place(self, file, joint, time):
        pose = self.json("pose", file, "--clip", "0", "--time", str(time))
        index = [node["name"] for node in pose["nodes"]].index(joint)
        return pose["poses"][0]["world"][index][-3:]

    def test_needs_no_flag_and_reports_the_measures(self):
        for output in ["out.glb", "out.rig"]:
            merged = self.json("export", "hero.bvh", "wave.bvh", "-o", output)["merged"][0]
            self.assertEqual((merged["retargeted"], merged["skeleton"], merged["scale"]),
                             (True, "other_humanoid", 0.75))
            self.assertEqual([measure["kind"] for measure in merged["measures"]],
                             ["bone_length", "arm_direction", "leg_direction", "trunk",
                              "foot_slide", "foot_height"])
            self.assert_near(self.place(output, "hand_l", 1), [0.18, 1.71, 0], 2e-3)
        text = self.rigor("export", "hero.bvh", "wave.bvh", "-o", "out.glb",
                          "--html", "out.html").stdout
        self.assertIn("wave.bvh was retargeted from another humanoid", text)
        self.assertIn("found by their names", text)
        self.assertIn("The source, wave.bvh", (self.folder / "out.html").read_text("utf-8"))

    def test_measures_the_file_that_was_written(self):
        self.put("flick.bvh", bvh_text(MIXAMO, [{}, {"LeftArm": (60, 0, 0)}, {}]))
        report = self.json("export", "hero.bvh", "flick.bvh", "-o", "out.glb", "--fps", "1",
                           status=1)
        arm = report["merged"][0]["measures"][1]
        self.assertAlmostEqual(arm["value"], 60, delta=0.1)
        self.assertEqual((arm["passed"], arm["clip"], arm["time"]), (False, "flick", 0.5))

    def test_past_a_limit_it_names_the_clip_the_time_and_the_joint(self):
        # The source rolls its narrow hips over straight legs. Wide hips cannot.
        rolled = {"Hips": (30, 0, 0), "LeftUpLeg": (-30, 0, 0), "RightUpLeg": (-30, 0, 0)}
        self.put("roll.bvh", bvh_text(MIXAMO, [{}, rolled, rolled], hip=1))
        self.put("wide.bvh", bvh_text(UNREAL, [], hip=30))
        arguments = ["export", "wide.bvh", "roll.bvh", "-o", "out.glb"]
        self.assertRegex(self.rigor(*arguments, status=1).stdout,
                         r"(thigh|calf)_[lr] points [\d.]+° away from the source's, at [\d.]+ s of "
                         r".?roll")
        self.rigor(*arguments, "--accept", "motion")

    def test_a_map_is_written_edited_and_read(self):
        self.rigor("export", "hero.bvh", "wave.bvh", "-o", "first.glb", "--write-map", "hero.map")
        arguments = ["export", "hero.bvh", "wave.bvh", "-o", "out.glb", "--map", "hero.map"]
        self.assertEqual(self.json(*arguments)["merged"][0]["found_by"]["model"], "map")
        self.assertEqual((self.folder / "out.glb").read_bytes(),
                         (self.folder / "first.glb").read_bytes())

        text = (self.folder / "hero.map").read_text()
        self.put("hero.map", text.replace(" LeftForeArm", " LeftForArm"))
        line = text[:text.index(" LeftForeArm")].count("\n") + 1
        self.assertIn(f'hero.map: line {line}: the clips\' file has no joint called "LeftForArm"; '
                      'the nearest is "LeftForeArm"', self.refusal(*arguments))
        self.assertIn("wave.bvh", self.refusal(*arguments[:5], "--write-map", "wave.bvh"))

    def test_skeletons_with_nothing_in_common_get_a_form_to_fill_in(self):
        arguments = ["export", "arm.glb", "wave.bvh", "-o", "out.glb", "--clip", "wave_2"]
        run = self.rigor(*arguments, "--write-map", "arm.map", status=2)
        self.assertIn("--write-map", run.stderr)
        form = (self.folder / "arm.map").read_text()
        self.assertRegex(form, r"(?s)#   shoulder.*#   LeftArm")
        self.put("arm.map", form + "- shoulder LeftArm\n- elbow LeftForeArm\n- wrist LeftHand\n")
        self.rigor(*arguments, "--map", "arm.map")
        shoulder, wrist = (self.place("out.glb", joint, 1) for joint in ["shoulder", "wrist"])
        self.assert_near([b - a for a, b in zip(shoulder, wrist)], [0, 0.56, 0], 2e-3)

    def test_a_vrm_file_gives_its_own_map(self):
        limbs = {"UpperArm": (2, [0.2, 0, 0]), "LowerArm": (-1, [0.3, 0, 0]),
                 "Hand": (-1, [0.3, 0, 0]), "UpperLeg": (0, [0.1, 0, 0]),
                 "LowerLeg": (-1, [0, -0.4, 0]), "Foot": (-1, [0, -0.4, 0])}
        # Version 0 faces -z, with its left at -x.
        bones = [("hips", None, [0, 0.9, 0]), ("spine", 0, [0, 0.2, 0]), ("chest", 1, [0, 0.3, 0])]
        for side, x in [("left", -1), ("right", 1)]:
            for name, (parent, offset) in limbs.items():
                bones.append((side + name, len(bones) - 1 if parent < 0 else parent,
                              [x * offset[0], *offset[1:]]))
        nodes = [{"name": f"j{i}", "translation": bone[2],
                  "children": [k for k, other in enumerate(bones) if other[1] == i]}
                 for i, bone in enumerate(bones)]
        listed = [{"bone": bone[0], "node": i} for i, bone in enumerate(bones)]
        for name, entries in [("VRM", listed), ("VRMC_vrm", {e["bone"]: e for e in listed})]:
            self.write("avatar.gltf", nodes, extensionsUsed=[name],
                       extensions={name: {"humanoid": {"humanBones": entries}}})
            merged = self.json("export", "avatar.gltf", "wave.bvh", "-o", "out.glb")["merged"][0]
            self.assertEqual(merged["found_by"], {"model": "vrm", "clips": "names"})
            self.assert_near(self.place("out.glb", "j5", 1), [-0.2, 2, 0], 2e-3)


if __name__ == "__main__":
    unittest.main()
