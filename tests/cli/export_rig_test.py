"""`rigor export` to a .rig file, and the other commands on the result."""
import functools
import os
import struct
import subprocess
import unittest

from command import BIN, CommandTest
from export_test import fbx_text, walk


def turning_chain(joints):
    """A BVH file in which each joint turns by 20 degrees in a tenth of a second."""
    joint = " j{} {{ OFFSET 0 10 0 CHANNELS 1 Zrotation\n"
    return ("HIERARCHY\nROOT" + "JOINT".join(map(joint.format, range(joints))) + "}\n" * joints
            + "MOTION\nFrames: 2\nFrame Time: 0.1\n" + "0 " * joints + "\n" + "20 " * joints)


def with_samples_of_no_bits(rig, samples):
    """The file with that many samples in its one packed clip, as docs/rig-format.md lays it out."""
    data = bytearray(rig)
    clip = 4 * struct.unpack_from("<I", data, 48)[0]
    period, _, start = struct.unpack_from("<ddf", data, clip)
    end = start + samples * period
    struct.pack_into("<fIIff", data, clip + 20, end, samples, samples, start, end)
    _, columns, segments, _, segment_bytes, _, _, _, _, _, first = struct.unpack_from(
        "<11I", data, clip + 104)
    struct.pack_into("<2I", data, clip + 136, 0, 0)  # No added samples.
    struct.pack_into("<I", data, 4 * (first + segments) + 4, 0)
    struct.pack_into(f"{1 + columns}x", data, 4 * (first + segment_bytes))

    struct.pack_into("<2I", data, 16, 0, 0)
    sums, sums_of_sums = [0] * 16, [0] * 16
    for i, (word,) in enumerate(struct.iter_unpack("<I", data)):
        sums[i % 16] += word
        sums_of_sums[i % 16] += sums[i % 16]
    struct.pack_into("<2I", data, 16, *(
        functools.reduce(lambda folded, lane: (folded ^ lane) * 16777619 % 2**32, lanes, 0)
        for lanes in (sums, sums_of_sums)))
    return data


class ExportRigTest(CommandTest):
    def setUp(self):
        super().setUp()
        (self.folder / "hero.fbx").write_text(fbx_text([walk("walk")]))

    def test_travel_becomes_root_motion_and_is_put_back_on_reading(self):
        report = self.json("export", "hero.fbx", "-o", "hero.rig", "--event", "w*:shout@0.25")
        clip, = report["clips"]
        self.assertEqual(report["bytes"], (self.folder / "hero.rig").stat().st_size)
        self.assertLessEqual(clip["error"], 1e-4)
        self.assertAlmostEqual(clip["travel"], 1.6, delta=1e-4)
        self.assertEqual(clip["events"], [{"name": "shout", "time": 0.25}])
        self.assertLess(self.json("compare", "hero.fbx", "hero.rig")["joint_distance"], 2e-4)

    def test_in_place_drops_the_travel(self):
        report = self.json("export", "hero.fbx", "-o", "hero.rig", "--in-place")
        self.assertEqual(report["clips"][0]["travel"], 0)
        self.assertFalse(self.json("compare", "hero.fbx", "hero.rig", status=1)["passed"])

    def test_a_folder_is_searched_for_rig_files(self):
        self.assertIn("walk", self.rigor("export", "hero.fbx", "-o", "out/hero.rig").stdout)
        report = self.json("export", "hero.fbx", "out", "-o", "both.rig")
        self.assertEqual([clip["file"][-3:] for clip in report["clips"]], ["fbx", "rig"])
        self.assertAlmostEqual(report["clips"][1]["travel"], 1.6, delta=1e-3)

    def test_a_cut_file_is_refused(self):
        self.rigor("export", "hero.fbx", "-o", "hero.rig")
        path = self.folder / "hero.rig"
        path.write_bytes(path.read_bytes()[:-64])
        self.assertIn("cut short", self.refusal("info", "hero.rig"))

    @unittest.skipUnless(hasattr(os, "wait4"), "needs the peak memory of a process")
    def test_a_tiny_clip_of_countless_samples_is_refused_before_it_is_unpacked(self):
        def peak_memory(file):
            with subprocess.Popen([BIN / "rigor", "info", self.folder / file],
                                  stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
                return os.wait4(run.pid, 0)[2].ru_maxrss

        (self.folder / "chain.bvh").write_text(turning_chain(32))
        self.rigor("export", "chain.bvh", "-o", "short.rig")
        rig = (self.folder / "short.rig").read_bytes()
        (self.folder / "long.rig").write_bytes(with_samples_of_no_bits(rig, 2**20))  # 670 MB.
        self.assertIn("unpacks to far more", self.refusal("info", "long.rig"))
        self.assertLess(peak_memory("long.rig"), 2 * peak_memory("short.rig"))

    def test_bad_flags_are_refused_and_nothing_is_written(self):
        for flags, message in [(["--event", "walk"], "CLIP:NAME@SECONDS"),
                               (["--event", "walk:late@2"], "outside the clip"),
                               (["--event", "jog:step@0"], "no clip is called"),
                               (["--footsteps", "Hips,Toe"], 'no joint is called "Toe"'),
                               (["--precision", "0"], "precision"),
                               (["--for", "three"], "for a .glb file"),
                               (["--root-motion"], "each clip's root motion")]:
            self.assertIn(message, self.refusal("export", "hero.fbx", "-o", "hero.rig", *flags))
        self.assertFalse((self.folder / "hero.rig").exists())
        for flag in ["--precision=1", "--precision=0.0001", "--event=*:a@0", "--footsteps=Head"]:
            self.assertIn("for a .rig file",
                          self.refusal("export", "hero.fbx", "-o", "hero.glb", flag))


if __name__ == "__main__":
    unittest.main()
