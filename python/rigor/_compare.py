"""Whether one file moves as another does."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal

from . import _native
from ._asset import Asset, FilePath, loaded
from ._check import Engine, framed
from ._document import Document

CauseKind = Literal["scale_rule", "lost_shear", "engine_product", "engine_weights", "lost_motion",
                    "clip_length", "sparse_keys", "translation", "rotation", "scale", "weights",
                    "morph", "geometry", "quantised_keys"]


@dataclass(frozen=True)
class WorstCase:
    """The worst case of one kind of error. Its node and its clip are indices into the source's."""

    node: int  #: For a vertex, the node that has most of its weight.
    clip: int | None  #: None for the rest pose.
    time: float
    distance: float  #: In metres. For axes, that of a point which hangs on the node.
    share: float  #: Of the size of its object, or for axes of the longest one.


@dataclass(frozen=True)
class Diagnosis:
    """Where a difference starts, and its likely cause."""

    kind: CauseKind
    node: int  #: The first joint down the chain that goes wrong.
    clip: int | None
    time: float
    message: str


@dataclass(frozen=True)
class ClipComparison:
    """One clip that both files have. A worst case is None where they agree exactly."""

    source: int  #: Its index in each file.
    other: int
    offset: float  #: The other's time is the source's plus this many seconds.
    passed: bool
    joint: WorstCase | None
    vertex: WorstCase | None
    axes: WorstCase | None


@dataclass(frozen=True)
class CompareReport:
    """What `compare` found. `print` shows it as the command does, and a notebook as a page."""

    source: Asset
    other: Asset
    passed: bool  #: Nothing is over the tolerance, and there are no `losses`.
    losses: list[str]  #: Missing clips, meshes and morph targets, and another size or way up.
    size: float  #: Of the source's main object, in metres.
    tolerance: float
    vertices: int  #: How many of the source's were measured.
    joint_distance: float  #: The furthest at any time, in metres.
    vertex_distance: float
    axis_error: float
    joint: WorstCase | None
    vertex: WorstCase | None
    axes: WorstCase | None
    cause: Diagnosis | None  #: None if nothing is over the tolerance.
    clips: list[ClipComparison]
    rest_differs: bool  #: It fails only where a clip shows it.
    unit_factor: float  #: The other file is this many times as large.
    axes_differ: bool  #: It is turned as a whole.
    partners: list[int | None]  #: The other's node for each of the source's.
    unmatched_nodes: list[int]  #: The source's, which the other file lacks.
    unmatched_clips: list[int]
    added_nodes: list[int]  #: The other file's, which the source lacks.
    added_clips: list[int]
    unchecked: list[str]  #: What could not be compared.
    _text: str = field(repr=False, compare=False)
    # `source` and `other` may be edited later.
    _compared: tuple[_native.Asset, _native.Asset] = field(repr=False, compare=False)
    _native: _native.CompareReport = field(repr=False, compare=False)

    def __str__(self) -> str:
        return self._text

    def html(self) -> str:
        """The self-contained page that `rigor compare --html` writes."""
        return _native.draw_comparison(*self._compared, self._native)

    def _repr_html_(self) -> str:
        return framed("rigor compare", self.html())


def _worst(fields: tuple[Any, ...] | None) -> WorstCase | None:
    return WorstCase(*fields) if fields else None


def compare(source: Asset | Document | FilePath, other: Asset | Document | FilePath, *,
            engine: Engine | None = None, tolerance: float = 0.001,
            joints_only: bool = False) -> CompareReport:
    """Plays `other` beside `source`, in any two formats, and reports where it first goes wrong.

    Nodes match by name, prefixes aside, and clips by name or order. Stated units and axes, clip
    starts, added nodes, bones turned by a constant and reordered vertices are allowed for. With
    `engine`, `other` is played as that engine would. `joints_only` is for a file of clips.
    """
    source, other = loaded(source), loaded(other)
    compared = source._native, other._native
    native = _native.compare(*compared, tolerance, engine or "", joints_only)
    fields = native.describe(*compared)
    for name in ("joint", "vertex", "axes"):
        fields[name] = _worst(fields[name])
    fields["cause"] = fields["cause"] and Diagnosis(*fields["cause"])
    fields["clips"] = [
        ClipComparison(first, second, offset, passed, _worst(joint), _worst(vertex), _worst(axes))
        for first, second, offset, passed, joint, vertex, axes in fields["clips"]]
    return CompareReport(source=source, other=other, _compared=compared, _native=native, **fields)
