"""Where a rig will differ between engines."""

from __future__ import annotations

import html
from dataclasses import dataclass, field
from typing import Iterable, Literal

from . import _native
from ._asset import Asset, FilePath, loaded
from ._document import Document
from ._transforms import Rule

Engine = Literal["three", "babylon", "godot", "unity", "unreal", "bevy", "blender", "classic",
                 "softimage", "aligned"]
NoteKind = Literal["shear", "mirror", "determinant_sign", "zero_scale", "unnormalised_rotation",
                   "weight_count", "weight_sum", "joint_count", "broken_skeleton", "several_roots",
                   "late_clip", "empty_clip", "armature_scale", "bind_pose", "duplicate_names",
                   "duplicate_clip_names", "layered_clips", "long_turn", "resampling",
                   "missing_extension", "morph_count", "twin_siblings", "skinned_mesh_track",
                   "hiding", "dual_quaternion", "unkeyed_parts", "partial_clips", "unskinned_mesh",
                   "rig_across_scenes"]
TransformType = Literal["VQ", "VQS", "VQV", "affine"]


@dataclass(frozen=True)
class Finding:
    """One cause of a difference, at its worst. Nodes and clips are indices into the asset's."""

    scaled: int  #: The ancestor whose scale the rules pass on differently.
    turned: int  #: The node under it where they part.
    node: int  #: The node that moves furthest.
    clip: int | None  #: None for the rest pose.
    time: float
    joint_distance: float  #: In the file's units.
    vertex_distance: float
    share: float  #: The greater distance, as a share of `size`.
    engine: Rule  #: The kind of engine that is furthest off.
    both_engines: bool  #: The other kind is over the tolerance too.
    at_rest: bool  #: The rest pose is over the tolerance.
    clips: list[int]  #: Every clip that is.
    #: For any other kind than "scale_rule", `scaled` and `turned` are the same as `node`.
    kind: Literal["scale_rule"] | NoteKind = "scale_rule"
    engines: list[Engine] = field(default_factory=list)  #: Those that it affects.
    size: float = 1  #: Of the object that it distorts.
    axis_error: float = 0  #: The furthest tip of an axis, as a share of the longest.
    nodes: int = 1  #: How many nodes it arises at.
    amount: float = 0  #: As in a note of its kind.
    accepted: bool = False  #: A baseline has it, and it is no worse now.
    message: str = ""  #: For people, as are the next two, which may be empty.
    cause: str = ""
    advice: str = ""


@dataclass(frozen=True)
class Note:
    """Something that engines may trip over, though it is no difference between the rules."""

    kind: NoteKind
    node: int  #: The worst case, or the first.
    clip: int | None
    time: float
    amount: float
    nodes: int  #: How many nodes it applies to. If none, `node` means nothing.
    vertices: int = 0
    distance: float = 0  #: The furthest that it displaces anything, in the file's units.
    share: float = 0
    clips: list[int] = field(default_factory=list)
    engines: list[Engine] = field(default_factory=list)  #: Known to get it wrong.
    message: str = ""  #: For people, as are the next two, which may be empty.
    cause: str = ""
    advice: str = ""


@dataclass(frozen=True)
class EngineResult:
    """How one engine plays the file, with all its limits at once, in the file's units."""

    engine: Engine
    passed: bool
    joint_distance: float
    vertex_distance: float
    axis_error: float  #: The furthest tip of an axis, as a share of its node's longest.
    share: float  #: Of its object's size, in the worst case, which the next three locate.
    clip: int | None  #: None for the rest pose.
    time: float
    node: int
    import_fps: float | None  #: The rate to set in an engine that resamples.


@dataclass(frozen=True)
class CheckReport:
    """What `check` found. A notebook shows it as a page, with a rig to orbit and scrub."""

    asset: Asset
    size: float  #: The diagonal of the box around the main object's rest pose.
    tolerance: float
    vertices: int  #: How many were measured.
    findings: list[Finding]  #: Worst first.
    notes: list[Note]
    narrowest_type: TransformType  #: The narrowest that holds every sampled world transform.
    narrower_error: float  #: What the next narrower type would lose.
    bake_residual: float  #: How far shear would leave a vertex after a bake for any engine.
    _checked: _native.Asset = field(repr=False, compare=False)  # `asset` may be edited later.
    _native: _native.CheckReport = field(repr=False, compare=False)
    engines: list[EngineResult]  #: One for each that was judged.
    lost: list[str]  #: The kinds of the file's losses that were not accepted.
    passed: bool  #: Nothing is lost, and there is no finding that a baseline has not accepted.
    unchecked: list[str]  #: What could not be played. If there is any, a pass is only partial.
    _text: str = field(repr=False, compare=False)

    def __str__(self) -> str:
        return self._text

    def html(self) -> str:
        """The self-contained page that `rigor check --html` writes."""
        return _native.draw_report(self._checked, self._native)

    def _repr_html_(self) -> str:
        return framed("rigor check", self.html())


def framed(title: str, page: str) -> str:
    """A page for a notebook, in a frame that keeps the two's styles and scripts apart."""
    return (f'<iframe title="{title}" sandbox="allow-scripts" width="100%" height="720" '
            f'style="border: 0" srcdoc="{html.escape(page)}"></iframe>')


def with_commas(names: str | Iterable[str]) -> str:
    return names if isinstance(names, str) else ",".join(names)


def report_from(asset: Asset, checked: _native.Asset, native: _native.CheckReport) -> CheckReport:
    fields = native.describe(checked)
    fields["findings"] = [Finding(**finding) for finding in fields["findings"]]
    fields["notes"] = [Note(**note) for note in fields["notes"]]
    fields["engines"] = [EngineResult(*result) for result in fields["engines"]]
    return CheckReport(asset=asset, _native=native, _checked=checked, **fields)


def check(asset: Asset | Document | FilePath, *, tolerance: float = 0.001,
          engines: str | Iterable[Engine] = (), accept: str | Iterable[str] = ()) -> CheckReport:
    """Plays every clip as authored and as each engine would, and reports what differs.

    No `engines` stands for all of them. `tolerance` is a share of the size of each object, and
    `accept` names the kinds of losses that may pass. To check a file under other rules than its
    own, pass `rigor.load(path, rule=...)`.
    """
    asset = loaded(asset)
    checked = asset._native
    return report_from(asset, checked,
                       _native.check(checked, tolerance, with_commas(engines), with_commas(accept)))
