"""Fails a build when a rig under a folder would play differently in some engine.

    python gate_assets.py FOLDER [--rule RULE] [--tolerance SHARE]

The exit status is 0 if every file passes, 1 if one differs, and 2 if one cannot be read.
"""

import argparse
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import rigor

PASSED, DIFFERS, UNREADABLE = 0, 1, 2


def judge(path: Path, rule: rigor.Rule | None, tolerance: float) -> tuple[int, str]:
    try:
        report = rigor.check(rigor.load(path, rule=rule), tolerance=tolerance)
    except rigor.Error as error:
        return UNREADABLE, str(error)
    if report.passed:
        return PASSED, f"{path}: passes"
    worst = report.findings[0]
    names = report.asset.skeleton.names
    return DIFFERS, (f"{path}: off by {worst.share:.1%} of its size in a {worst.engine} engine, "
                     f"because {names[worst.turned]!r} turns under {names[worst.scaled]!r}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rule", choices=rigor.RULES, help="instead of each file's own")
    parser.add_argument("--tolerance", type=float, default=0.001, help="a share of a model's size")
    options = parser.parse_args()

    paths = sorted(path for path in options.folder.rglob("*")
                   if path.suffix.lower() in (".gltf", ".glb", ".fbx"))
    if not paths:
        parser.error(f"no glTF or FBX files under {options.folder}")

    status = PASSED
    with ThreadPoolExecutor() as pool:  # rigor releases the GIL, so threads use every core.
        for verdict, line in pool.map(lambda p: judge(p, options.rule, options.tolerance), paths):
            print(line)
            status = max(status, verdict)
    return status


if __name__ == "__main__":
    sys.exit(main())
