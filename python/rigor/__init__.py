"""Exact, fast 3D transforms and hierarchies, on NumPy arrays.

Points are row vectors, so products read from left to right:

    world = local @ parent
    moved = points @ world

Quaternions are x, y, z, w, and angles are radians.
"""

from . import draw, edit
from ._asset import Asset, Clip, load, read_document
from ._bake import Baked, Split, bake
from ._baseline import apply_baseline, write_baseline
from ._check import CheckReport, Engine, EngineResult, Finding, Note, check
from ._compare import ClipComparison, CompareReport, Diagnosis, WorstCase, compare
from ._document import Document
from ._elements import Animation, Channel, Mesh, MorphTarget, Primitive, Skin, Track
from ._export import ClipChoice, ClipOrigin, Exported, export
from ._native import Error, simd_target, version as _version
from ._paths import lerp, sclerp, slerp
from ._rig import ExportedClip, ExportedRig, PackedClip, export_rig, pack
from ._rotations import from_axis_angle, from_euler, to_euler
from ._skeleton import PoseFit, Skeleton
from ._transforms import RULES, Rule
from ._types import VQ, VQM, VQS, VQV, Affine, DualQuat, Fit, Transforms, mul

__version__ = _version

__all__ = [
    "RULES", "VQ", "VQM", "VQS", "VQV", "Affine", "Animation", "Asset", "Baked", "Channel",
    "CheckReport", "Clip", "ClipChoice", "ClipComparison", "ClipOrigin", "CompareReport",
    "Diagnosis", "Document", "DualQuat", "Engine", "EngineResult", "Error",
    "Exported", "ExportedClip", "ExportedRig", "Finding", "Fit", "Mesh", "MorphTarget", "Note",
    "PackedClip", "PoseFit", "Primitive", "Rule", "Skeleton", "Skin", "Split", "Track",
    "Transforms", "WorstCase", "apply_baseline", "bake", "check", "compare", "draw", "edit",
    "export", "export_rig", "from_axis_angle", "from_euler", "lerp", "load", "mul", "pack",
    "read_document", "sclerp", "simd_target", "slerp", "to_euler", "write_baseline",
]
