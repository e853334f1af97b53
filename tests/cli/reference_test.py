"""Compares `rigor pose` on real glTF files with the poses that three.js computed."""
import pathlib
import subprocess
import sys

from command import BIN

SKIPPED = 77
COMPARE = pathlib.Path(__file__).resolve().parents[3] / "shared/reference/compare.py"

if not COMPARE.exists():
    print("needs the reference data in ../shared")
    sys.exit(SKIPPED)
sys.exit(subprocess.run([sys.executable, "-B", COMPARE, BIN / "rigor", "gltf"]).returncode)
