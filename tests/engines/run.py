"""Plays rigor's exports in real engines, and compares their joints and vertices with the source's.
Each must be within the error that rigor printed, whichever clip played before, and have no error
of the Khronos validator that its source lacks. Exits with 1 if one does not."""
import argparse
import concurrent.futures
import dataclasses
import json
import os
import pathlib
import random
import re
import shutil
import subprocess
import sys
import tempfile

import numpy as np
from scipy.spatial import KDTree

from gltf import Gltf
from rigs import RIGS

HERE = pathlib.Path(__file__).resolve().parent
SHARED = HERE.parents[2] / "shared"
BLENDER = ["blender", "--background", "--factory-startup", "--python-exit-code", "1"]
PLAYERS = {
    "three": ["node", HERE / "play_three.mjs"],
    "babylon": ["node", HERE / "play_babylon.mjs"],
    "blender": [*BLENDER, "--python", HERE / "play_blender.py", "--"],
    "godot": ["godot3-server", "--editor", "--path", "godot", "--"],
}
DECODERS = "three", "babylon"  #: The players that read a compressed export.
# What an engine's own arithmetic adds, as a share of the size. Godot keeps weights in 16 bits.
OWN_ERRORS = {"three": 2e-5, "babylon": 2e-5, "blender": 5e-5, "godot": 2e-4}
# Engines do not normalise a rotation of 16 bits, whose squared length is off by up to 2 / 32767.
SHORT_ROTATIONS = 6e-5
# Blender is slow to import, so it gets one model in this many. Godot 3 gets only generated rigs.
BLENDER_SAMPLE = 8
MOST_CLIPS = 4


@dataclasses.dataclass
class Source:
    name: str
    file: pathlib.Path
    plain: pathlib.Path  #: The same as a GLB without compression, which `Gltf` can play.
    is_generated: bool = False


@dataclasses.dataclass
class Case:
    source: Source
    file: pathlib.Path
    report: dict  #: What rigor said when it wrote the file.
    moments: list
    wanted: list  #: The source's pose at each moment.


def in_parallel(work, items):
    with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(work, items))


def shows_something(path):
    """gltfpack leaves the default scene empty if that was not the first."""
    file = Gltf.read(path).json
    return "nodes" not in file or file["scenes"][file.get("scene", 0)].get("nodes")


class Bench:
    def __init__(self, rigor, folder):
        self.program, self.folder = rigor, folder

    def call(self, command, statuses=(0,)):
        run = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, timeout=1800)
        if run.returncode not in statuses:
            sys.exit(f"{command} ended with {run.returncode}:\n{run.stdout}{run.stderr}")
        return run.stdout

    def rigor(self, verb, source, name, *flags, statuses=(0, 1)):
        file = self.folder / f"{name}.{verb}.glb"
        report = json.loads(self.call([self.program, verb, source, "-o", file, "--json", *flags],
                                      statuses))
        return file, report["files"][0] if verb == "bake" else report

    def ask(self, script, jobs):
        asked, answers = self.folder / "jobs.json", self.folder / "answers.json"
        asked.write_text(json.dumps(jobs, default=str))
        answers.unlink(missing_ok=True)
        self.call([*script, asked, answers])
        return json.loads(answers.read_text())

    def through(self, tool, files):
        """Each file as a tool of the field rewrites it, or None if the tool cannot."""
        jobs = [{"tool": tool, "file": file, "output": self.folder / f"{file.name}.{tool}.glb"}
                for file in files]
        answers = self.ask(["node", HERE / "convert.mjs"], jobs)
        for job, answer in zip(jobs, answers):
            if "error" in answer:
                print(f"skip {tool} cannot read {job['file'].name}: {answer['error'].strip()}")
        return [None if "error" in answer else job["output"] for job, answer in zip(jobs, answers)]

    def model_sources(self, models):
        """The motion of an FBX or BVH file is taken from a bake that changes nothing else."""
        def as_gltf(model):
            if model.suffix.lower() not in (".fbx", ".bvh"):
                return model
            return self.rigor("bake", model, model.name, "--for=classic", "--tolerance=1e-5")[0]

        plains = self.through("transform", in_parallel(as_gltf, models))
        return [Source(model.name, model, plain) for model, plain in zip(models, plains) if plain]

    def with_converted(self, sources):
        """Each source as it is, after glTF-Transform, and after gltfpack."""
        transformed = self.through("transform", [source.plain for source in sources])
        packed = [(source, file) for source, file
                  in zip(sources, self.through("gltfpack", transformed)) if file]
        unpacked = self.through("transform", [file for _, file in packed])
        return [*sources,
                *(Source(f"{source.name}+transform", file, file)
                  for source, file in zip(sources, transformed)),
                *(Source(f"{source.name}+gltfpack", file, plain)
                  for (source, file), plain in zip(packed, unpacked) if shows_something(plain))]

    def exported(self, source, compress=False):
        engines = DECODERS if compress else PLAYERS
        file, report = self.rigor("export", source.file, source.name + "+compress" * compress,
                                  f"--for={','.join(engines)}", *["--compress"] * compress)
        if source.is_generated and not report["passed"] and source.name != "six-weights":
            sys.exit(f"{source.name} is over the tolerance: {report}")
        reference = Gltf.read(source.plain)
        takes = list(enumerate(reference.json.get("animations", [])))
        clips = []
        for clip in report["clips"]:  # In the source's order, without its empty takes.
            while takes[0][1].get("name", "") not in (clip["take"], ""):
                takes.pop(0)
            clips.append((clip, takes.pop(0)[0]))

        chance = random.Random(source.name)
        times = [(clip, take, chance.random() * clip["duration"])
                 for clip, take in chance.sample(clips, min(len(clips), MOST_CLIPS))
                 for _ in range(4 if source.is_generated else 2)]
        chance.shuffle(times)
        moments = [{"clip": clip["name"], "time": time} for clip, _, time in times]
        wanted = [reference.pose(take, reference.start(take) + time) for _, take, time in times]
        return Case(source, file, report, moments or [{"clip": None, "time": 0}],
                    wanted or [reference.pose(None, 0)])

    def baked(self, case):
        file, report = self.rigor("bake", case.source.file, case.source.name, statuses=(0,))
        return dataclasses.replace(case, file=file, report=report)

    def blender_script_cases(self, count):
        """Blender's own poses of random rigs, beside what the example script makes of them."""
        self.call([*BLENDER, "--python", HERE / "blender_rigs.py", "--", str(count)])
        for name in (f"modes-{seed}" for seed in range(count)):
            glb = self.folder / f"{name}.glb"
            file, report = self.rigor("export", glb, name, "--for=three,babylon,blender",
                                      statuses=(0,))
            played = json.loads((self.folder / f"{name}.json").read_text())
            moments = [{"clip": report["clips"][0]["name"], "time": time}
                       for time in played["times"]]
            yield Case(Source(name, glb, glb), file, report, moments, played["poses"])


def furthest_from_nearest(points, others):
    """Engines reorder and split vertices, so each is compared with the nearest of the others."""
    if len(points) == 0 or len(others) == 0:
        return 0 if len(points) == len(others) else np.inf
    return KDTree(others).query(points)[0].max()


def distances(wanted, got, has_every_vertex):
    def plain(joints):  # Godot rewrites the case, the punctuation and the leading zeros of names.
        return {re.sub(r"(?<!\d)0+(?=\d)|[^a-z0-9]", "", name.lower()) or name: place
                for name, place in joints.items()}

    joints, theirs = wanted["joints"], got["joints"]
    if 2 * len(joints.keys() & theirs.keys()) <= len(joints):
        joints, theirs = plain(joints), plain(theirs)
    shared = joints.keys() & theirs.keys()
    if joints and not shared:
        return np.inf, np.inf
    a, b = wanted["vertices"], got["vertices"]
    return (max((np.linalg.norm(np.subtract(joints[name], theirs[name])) for name in shared),
                default=0),
            max(furthest_from_nearest(b, a),
                furthest_from_nearest(a, b) if has_every_vertex else 0))


def verdict(passed, tool, case, text):
    print(f"{'ok  ' if passed else 'FAIL'} {tool:8} {case.file.stem:44} {text}", flush=True)
    return passed


def judge(engine, case, poses):
    if "error" in poses:
        return verdict(False, engine, case, poses["error"])
    joints, vertices = np.max([distances(wanted, got, case.source.is_generated)
                               for wanted, got in zip(case.wanted, poses)], axis=0)
    rows = [row for row in case.report.get("engines", []) if row["engine"] == engine]
    row = rows[0] if rows and "joint_distance" in rows[0] else case.report
    printed = row["joint_distance"], row["vertex_distance"]
    slack = (OWN_ERRORS[engine] + SHORT_ROTATIONS * case.report["compressed"]) * case.report["size"]
    return verdict(joints <= printed[0] + slack and vertices <= printed[1] + slack, engine, case,
                   f"joints {1000 * joints:.3f} of {1000 * printed[0]:.3f} mm, "
                   f"vertices {1000 * vertices:.3f} of {1000 * printed[1]:.3f} mm")


def validate(bench, cases):
    def errors_of(files):
        return bench.ask(["node", HERE / "validate.mjs"], [{"file": file} for file in files])

    results = []
    for case, errors in zip(cases, errors_of(case.file for case in cases)):
        if errors and case.source.file.suffix.lower() not in (".fbx", ".bvh"):
            errors = set(errors) - set(errors_of([case.source.file])[0])
        results.append(verdict(not errors, "Khronos", case, set(errors) or ""))
    return results


def fits_sliders(case):
    """Blender holds a morph weight between 0 and 1 until a user widens its shape key's range."""
    file = Gltf.read(case.file)
    fits = all(abs(file.accessor(clip["samplers"][channel["sampler"]]["output"]) - 0.5).max() < 0.51
               for clip in file.json.get("animations", []) for channel in clip["channels"]
               if channel["target"]["path"] == "weights")
    if not fits:
        print(f"skip blender  {case.file.stem}, whose morph weights leave the range of 0 to 1")
    return fits


def cases_for(engine, cases):
    if engine in DECODERS:
        return cases
    cases = [case for case in cases if not case.report["compressed"]]
    generated = [case for case in cases if case.source.is_generated]
    others = [case for case in cases if not case.source.is_generated]
    if engine == "godot":
        return generated
    return generated + [case for case in others[::BLENDER_SAMPLE] if fits_sliders(case)]


def shared_models():
    if not SHARED.is_dir():
        print(f"skip the real models, as there is no folder {SHARED}")
    return sorted(path for part in ("models", "humanoids") for path in (SHARED / part).rglob("*")
                  if path.suffix in (".glb", ".gltf", ".vrma", ".fbx", ".bvh"))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rigor", type=pathlib.Path)
    parser.add_argument("models", type=pathlib.Path, nargs="*",
                        help="files to export, instead of those in ../shared")
    parser.add_argument("--engines", default=",".join(PLAYERS), type=lambda text: text.split(","))
    parser.add_argument("--quick", action="store_true", help="leave out the files in ../shared")
    arguments = parser.parse_intermixed_args()
    models = [model.resolve() for model in arguments.models]
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(arguments.rigor.resolve(), pathlib.Path(folder))
        shutil.copytree(HERE / "godot", bench.folder / "godot")
        files = {name: rig.write(bench.folder / f"{name}.glb") for name, rig in RIGS.items()}
        sources = [Source(name, file, file, True) for name, file in files.items()]
        sources += bench.model_sources(models or ([] if arguments.quick else shared_models()))
        cases = in_parallel(bench.exported, bench.with_converted(sources))
        cases += [bench.baked(case) for case in cases[:2]]
        cases += in_parallel(lambda source: bench.exported(source, compress=True), sources)
        if "blender" in arguments.engines:
            cases += bench.blender_script_cases(12)

        results = validate(bench, cases)
        for engine in arguments.engines:
            chosen = cases_for(engine, cases)
            jobs = [{"file": case.file, "moments": case.moments,
                     "compressed": case.report["compressed"]} for case in chosen]
            results += [judge(engine, case, poses)
                        for case, poses in zip(chosen, bench.ask(PLAYERS[engine], jobs))]
    print(f"{sum(results)} of {len(results)} passed")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
