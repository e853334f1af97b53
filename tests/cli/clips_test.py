"""The flags of `rigor export` that prepare clips, judged by the poses of the written file."""
import json
import math
import struct
import unittest

from biped import FPS, NAMES, about_x, walk, write_biped
from command import CommandTest


def glb_json(path):
    data = path.read_bytes()
    return json.loads(data[20:20 + struct.unpack_from("<I", data, 12)[0]])


class ClipsTest(CommandTest):
    def hero(self, **clips):
        write_biped(self.folder / "hero.gltf", clips)

    def export(self, *flags, output="out.glb", status=0):
        engines = ["--for", "three"] if output.endswith(".glb") else []
        return self.json("export", "hero.gltf", "-o", output, *engines, *flags, status=status)

    def places(self, file, clip, *times):
        """At each time, where each joint is."""
        found = self.json("pose", file, "--clip", clip, *(f"--time={time}" for time in times))
        return [{node["name"]: pose["world"][i][9:] for i, node in enumerate(found["nodes"])
                 if node["name"] in NAMES} for pose in found["poses"]]

    def plant_left_foot(self):
        """Keys its contact as 1 all through the only clip."""
        gltf = json.loads((self.folder / "hero.gltf").read_text())
        clip, = gltf["animations"]
        gltf["accessors"].append({**gltf["accessors"][clip["samplers"][0]["input"]], "count": 1})
        gltf["accessors"].append({**gltf["accessors"][-1], "byteOffset": 4 * FPS})
        clip["samplers"].append({"input": len(gltf["accessors"]) - 2,
                                 "output": len(gltf["accessors"]) - 1})
        foot = NAMES.index("LeftFoot")
        gltf["nodes"][foot]["extras"] = {"contact": 1}
        gltf["extensionsUsed"] = ["KHR_animation_pointer"]
        clip["channels"].append({"sampler": len(clip["samplers"]) - 1, "target": {
            "path": "pointer",
            "extensions": {"KHR_animation_pointer": {"pointer": f"/nodes/{foot}/extras/contact"}}}})
        (self.folder / "hero.gltf").write_text(json.dumps(gltf))

    def test_a_missing_closing_frame_is_reported_and_is_no_turn(self):
        self.hero(walk=walk(frames=FPS - 1))
        clip, = self.export("--root-motion")["clips"]
        first, last = self.places("hero.gltf", "walk", 0, 29 / 30)
        jump = max(math.dist([x, y, z + 1.16], last[name]) for name, (x, y, z) in first.items())
        self.assertAlmostEqual(clip["seam"], jump, delta=1e-3)
        self.assertEqual((clip["is_cycle"], clip["turn"]), (True, 0))
        self.assertIn("--loop walk", self.rigor("export", "hero.gltf", "-o", "out.rig").stdout)

    def test_a_looped_clip_ends_as_it_starts(self):
        self.hero(short=walk(frames=FPS - 1), stooping=walk(lean=0.2))
        for output in ("out.glb", "out.rig"):
            for clip in self.export("--loop", "s*", "--in-place", output=output)["clips"]:
                self.assertAlmostEqual(clip["duration"], 1, delta=1e-5)
                self.assertLess(clip["seam"], 0.002)
                first, last = self.places(output, clip["name"], 0, 1)
                for name in NAMES:
                    self.assert_near(last[name], first[name], 0.002)

    def test_pinned_feet_stay_and_the_slide_is_printed(self):
        self.hero(walk=walk(skate=0.15))
        for output in ("out.glb", "out.rig"):
            clip, = self.export("--pin-feet", "walk", output=output)["clips"]
            self.assertAlmostEqual(clip["slide_before"], 0.15 * 0.6, delta=0.01)
            early, late = self.places(output, "walk", 0.15, 0.65)
            self.assert_near(late["LeftFoot"], early["LeftFoot"], 0.004)
        text = self.rigor("export", "hero.gltf", "-o", "out.rig", "--pin-feet", "*").stdout
        self.assertRegex(text, r"pinned +walk: .*[89][.\d]* cm")

    def test_feet_that_cannot_be_pinned_fail_the_export(self):
        # The animator says that a foot is planted all through a stride of 2.4 m.
        write_biped(self.folder / "hero.gltf", {"walk": walk(frames=2 * FPS)})
        self.plant_left_foot()
        limit, = self.export("--pin-feet", "walk", status=1)["limits"]
        self.assertEqual(limit["kind"], "pin")

    def test_a_mirror_image_is_added_under_its_name(self):
        self.hero(walk=walk())
        for output in ("out.glb", "out.rig"):
            report = self.export("--mirror", "walk", "--mirror", "other=w*", output=output)
            self.assertEqual([clip["name"] for clip in report["clips"]],
                             ["walk", "walk_mirrored", "other"])
            (source,), (image,) = self.places("hero.gltf", "walk", 0.8), self.places(
                output, "other", 0.8)
            x, y, z = source["LeftToe"]
            self.assert_near(image["RightToe"], [-x, y, z], 0.002)

    def test_clips_that_keep_their_travel(self):
        self.hero(walk=walk(), cutscene=walk())
        self.export("--in-place", "--keep-travel", "cut*")
        self.assertAlmostEqual(self.places("out.glb", "walk", 1)[0]["Hips"][2], 0, delta=0.002)
        self.assertAlmostEqual(self.places("out.glb", "cutscene", 1)[0]["Hips"][2], 1.2, 2)
        clips = self.export("--keep-travel", "cut*", output="out.rig")["clips"]
        self.assert_near([clip["travel"] for clip in clips], [1.2, 0])
        self.assertIn("--in-place", self.refusal("export", "hero.gltf", "-o", "out.glb",
                                                 "--keep-travel", "cut*"))

    def test_a_pattern_that_fits_no_clip_is_refused(self):
        self.hero(walk=walk())
        for flag in ("--loop", "--mirror", "--pin-feet", "--keep-travel"):
            self.assertIn('no clip is called "run"; there are "walk"',
                          self.refusal("export", "hero.gltf", "-o", "out.rig", flag, "run"))

    def test_a_rig_holds_contacts_and_footsteps_in_place_too(self):
        self.hero(walk=walk())
        for flags in ([], ["--in-place"]):
            report = self.export("--footsteps", "LeftFoot,RightFoot", *flags, output="out.rig")
            self.assertEqual(report["channels"], ["contact", "contact"])
            events = report["clips"][0]["events"]
            self.assertEqual([event["name"] for event in events], ["LeftFoot", "RightFoot"])
            self.assert_near([event["time"] for event in events], [0.1, 0.6], 0.04)
        self.export("--in-place")
        self.assertNotIn("contact", json.dumps(glb_json(self.folder / "out.glb")))

    def test_a_file_of_clips_has_no_meshes_or_images(self):
        write_biped(self.folder / "hero.gltf", {"walk": walk()}, texture="skin.png")
        for output in ("out.glb", "out.rig"):
            self.export("--clips-only", output=output)
            self.assertNotIn(b"PNG", (self.folder / output).read_bytes())
            self.rigor("compare", "hero.gltf", output, "--joints-only")
            self.rigor("compare", "hero.gltf", output, status=1)
        self.assertFalse({"meshes", "materials"} & set(glb_json(self.folder / "out.glb")))

    def test_a_file_of_clips_keeps_the_animation_of_morph_targets(self):
        write_biped(self.folder / "hero.gltf", {"walk": walk()}, blinks=True, texture="skin.png")
        self.assertIn("blink", self.export("--clips-only", output="out.rig")["channels"])
        self.export("--clips-only")
        gltf = glb_json(self.folder / "out.glb")
        mesh, = gltf["meshes"]
        self.assertEqual(mesh["extras"]["targetNames"], ["blink"])
        corners = gltf["accessors"][mesh["primitives"][0]["attributes"]["POSITION"]]
        self.assertEqual(corners["min"], corners["max"])
        self.assertNotIn("images", gltf)
        # On a model that has no clip of its own, it plays as the source does, blink and all.
        write_biped(self.folder / "bare.gltf", blinks=True)
        self.rigor("export", "bare.gltf", "out.glb", "-o", "joined.glb", "--for=three")
        self.rigor("compare", "hero.gltf", "joined.glb", "--tolerance=0.002")

    def test_a_cycle_that_turns_loops_in_place_as_the_report_advises(self):
        tracks = walk(speed=0)
        tracks["Hips", "rotation"] = [[0, math.sin(i / 60), 0, math.cos(i / 60)] for i in range(31)]
        tracks["Hips", "translation"] = [[1 - math.cos(i / 30), 0.82, math.sin(i / 30)]
                                         for i in range(31)]
        self.hero(bend=tracks)
        flags = "export", "hero.gltf", "-o", "out.glb", "--for=three", "--in-place"
        self.assertRegex(self.rigor(*flags).stdout, r"ends turned by 57°\s.*--loop bend")
        self.assertNotIn("--loop", self.rigor(*flags, "--loop", "bend").stdout)
        first, last = self.places("out.glb", "bend", 0, 1)
        for name in NAMES:
            self.assert_near(last[name], first[name], 0.002)

    def test_a_loop_that_still_jolts_fails_the_export(self):
        # The animator says that a foot is planted while it swings to and fro, so it keeps its
        # path, which bounces back at the seam.
        tracks = walk(speed=0)
        tracks["LeftUpLeg", "rotation"] = [about_x(-0.6 * math.sin(math.pi * i / 30) - 0.6)
                                           for i in range(31)]
        for joint in ("LeftLeg", "LeftFoot"):
            tracks[joint, "rotation"] = tracks[joint, "rotation"][10:11] * 31
        self.hero(walk=tracks)
        self.assertLess(self.export("--loop", "walk")["clips"][0]["jolt"], 0.15)
        self.plant_left_foot()
        limit, = self.export("--loop", "walk", status=1)["limits"]
        self.assertEqual(limit["kind"], "loop")
        self.assertIn("speed", limit["remedy"])

    def test_a_rig_says_which_clips_it_brought_across_the_stage(self):
        tracks = walk()
        for place in tracks["Hips", "translation"]:
            place[0] += 3
        self.hero(take=tracks, walk=walk())
        take, own = self.export(output="out.rig")["clips"]
        self.assert_near(take["brought_from"] + own["brought_from"], [3, 0, 0, 0, 0, 0])
        self.assertRegex(self.rigor("export", "hero.gltf", "-o", "out.rig").stdout,
                         r"centred +take: from 3")

    def test_the_page_draws_the_path_and_the_footprints(self):
        self.hero(**{"<walk>": walk()})
        self.export("--html", "page.html", output="out.rig")
        page = (self.folder / "page.html").read_text()
        picture = page[page.index("<div class='footprints'>"):]
        picture = picture[:picture.index("</div>")]
        self.assertIn("&lt;walk&gt;", picture)
        self.assertIn("root: 120 cm", picture)
        self.assertEqual(picture.count("class='wedge"), 3)


if __name__ == "__main__":
    unittest.main()
