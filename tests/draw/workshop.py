"""A test case that runs the command in a folder of its own, beside the sample."""
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

BIN = Path(os.environ["RIGOR_BIN"])


class Workshop(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        subprocess.run([BIN / "rigor-sample", self.folder / "arm.glb"], check=True)

    def rigor(self, *arguments, status=0):
        result = subprocess.run([BIN / "rigor", *arguments], cwd=self.folder,
                                capture_output=True, encoding="utf-8")
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def read(self, name):
        return (self.folder / name).read_text(encoding="utf-8")
