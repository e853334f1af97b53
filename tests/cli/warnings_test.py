import unittest

from command import CommandTest

BVH = """HIERARCHY
ROOT hip {
  OFFSET 0 100 0
  End Site { OFFSET 0 10 0 }
}
"""

# A constraint loses motion, and a binding table is bookkeeping.
FBX = """; FBX 7.5.0 project file
FBXHeaderExtension: { FBXVersion: 7500 }
Objects: {
  Model: 1, "Model::hip", "Null" { }
  BindingTable: 2, "BindingTable::table", "" { }
  Constraint: 3, "Constraint::aim", "Aim" { }
}
Connections: { C: "OO", 1, 0 }
"""


class Units(CommandTest):
    def setUp(self):
        super().setUp()
        (self.folder / "walk.bvh").write_text(BVH)

    def test_a_bvh_file_is_said_to_be_in_centimetres(self):
        self.assertIn("centimetres are assumed", self.rigor("info", "walk.bvh").stderr)
        [warning] = self.json("info", "walk.bvh")["diagnostics"]
        self.assertEqual((warning["kind"], warning["severity"]), ("space", "warning"))

    def test_the_flag_gives_another_unit(self):
        for unit, metres in [("inch", 2.54), ("0.5", 50)]:
            self.assertFalse(self.rigor("bake", "walk.bvh", "--unit", unit, "-o", "a.glb").stderr)
            self.assert_near(self.json("pose", "a.glb")["poses"][0]["world"][0][9:], [0, metres, 0])
        for unit in ("furlong", "0", "nan"):
            self.assertIn(f"--unit: '{unit}'", self.refusal("info", "walk.bvh", "--unit", unit))


class Severities(CommandTest):
    def test_losses_stand_out_and_bookkeeping_is_one_line_unless_verbose(self):
        (self.folder / "rig.fbx").write_text(FBX)
        loss, note = self.rigor("bake", "rig.fbx", "-o", "a.glb", status=1).stderr.splitlines()
        self.assertRegex(loss, r"^rigor: LOST \(constraint\): rig.fbx: .*aim")
        self.assertRegex(note, "^rigor: note: rig.fbx: 1 note .*--verbose")
        self.assertNotIn("BindingTable", note)
        verbose = self.rigor("bake", "rig.fbx", "-o", "a.glb", "--verbose", status=1)
        self.assertIn("BindingTable", verbose.stderr)

    def test_a_loss_fails_each_command_until_its_kind_is_accepted(self):
        (self.folder / "rig.fbx").write_text(FBX)
        for command in (["check"], ["bake", "-oa.glb"], ["export", "-oa.glb"],
                        ["export", "-oa.rig"]):
            run = self.rigor(*command, "rig.fbx", "--accept", "texture", status=1)
            self.assertRegex(run.stderr, r"^rigor: LOST \(constraint\): rig.fbx: .*aim")
            self.assertIn("--accept constraint", run.stdout)
            self.rigor(*command, "rig.fbx", "--accept", "texture,constraint")
        self.assertIn("'ik' is not one of", self.refusal("check", "rig.fbx", "--accept", "ik"))
        self.rigor("check", "rig.fbx", "--write-baseline", "known.json")
        self.rigor("check", "rig.fbx", "--baseline", "known.json")


if __name__ == "__main__":
    unittest.main()
