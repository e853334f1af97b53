"""Runs the built command in a scratch folder that holds the sample, arm.glb."""
import json
import os
import pathlib
import subprocess
import tempfile
import unittest

BIN = pathlib.Path(os.environ["RIGOR_BIN"]).resolve()


class CommandTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = pathlib.Path(scratch.name)
        subprocess.run([BIN / "rigor-sample", self.folder / "arm.glb"], check=True)

    def rigor(self, *arguments, status=0, **options):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        run = subprocess.run([BIN / "rigor", *arguments], cwd=self.folder, encoding="utf-8",
                             **{**streams, **options})
        self.assertEqual(run.returncode, status, run.stderr)
        return run

    def json(self, *arguments, status=0):
        return json.loads(self.rigor(*arguments, "--json", status=status).stdout)

    def refusal(self, *arguments, **options):
        run = self.rigor(*arguments, status=2, **options)
        self.assertFalse(run.stdout)
        return run.stderr

    def write(self, name, nodes, **members):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True, parents=True)
        path.write_text(json.dumps({"asset": {"version": "2.0"}, "nodes": nodes, **members}))
        return name

    def write_chain(self, depth):
        nodes = [{"children": [i + 1]} for i in range(depth - 1)] + [{"name": "x" * 9999}]
        nodes[0]["translation"] = [1, 2, 3]
        return self.write("chain.gltf", nodes)

    def write_elbow(self, name, scale=2):
        """The tip is at (0, 1, 0) under classic and at (0, scale, 0) under softimage."""
        return self.write(name, [{"name": "upper", "scale": [scale, 1, 1], "children": [1]},
                                 {"name": "fore", "rotation": [0, 0, 1, 1], "children": [2]},
                                 {"name": "tip", "translation": [1, 0, 0]}])

    def assert_near(self, got, wanted, tolerance=1e-5):
        self.assertEqual(len(got), len(wanted))
        for a, b in zip(got, wanted):
            self.assertAlmostEqual(a, b, delta=tolerance, msg=f"{got} is not {wanted}")
