"""Where a rig will differ between engines."""

from __future__ import annotations

import html
from dataclasses import dataclass, field
from typing import Literal, get_args

from . import _native
from ._asset import Asset, FilePath, loaded
from ._transforms import Rule

# In the order of the C++ enumerations.
NoteKind = Literal["shear", "mirror", "determinant_sign", "zero_scale", "unnormalised_rotation"]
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
    share: float  #: The greater distance, as a share of the model's size.
    engine: Rule  #: The kind of engine that is furthest off.
    both_engines: bool  #: The other kind is over the tolerance too.
    at_rest: bool  #: The rest pose is over the tolerance.
    clips: list[int]  #: Every clip that is.


@dataclass(frozen=True)
class Note:
    """Something that engines may trip over, though it is no difference between the rules."""

    kind: NoteKind
    node: int  #: The worst case, or the first.
    clip: int | None
    time: float
    amount: float
    nodes: int  #: How many nodes it applies to.


@dataclass(frozen=True)
class CheckReport:
    """What `check` found. A notebook shows it as a page, with a rig to orbit and scrub."""

    asset: Asset
    size: float  #: The diagonal of the box around the rest pose.
    tolerance: float
    vertices: int  #: How many were measured.
    findings: list[Finding]  #: Worst first.
    notes: list[Note]
    narrowest_type: TransformType  #: The narrowest that holds every sampled world transform.
    narrower_error: float  #: What the next narrower type would lose.
    bake_residual: float  #: How far shear would leave a vertex after a bake for any engine.
    _native: _native.CheckReport = field(repr=False, compare=False)

    @property
    def passed(self) -> bool:
        """Whether every kind of engine plays the asset as authored."""
        return not self.findings

    def html(self) -> str:
        """The self-contained page that `rigor check --html` writes."""
        return _native.draw_report(self.asset._native, self._native)

    def _repr_html_(self) -> str:
        # The frame keeps the page's styles and scripts apart from the notebook's.
        return (f'<iframe title="rigor check" sandbox="allow-scripts" width="100%" height="720" '
                f'style="border: 0" srcdoc="{html.escape(self.html())}"></iframe>')


def check(asset: Asset | FilePath, *, tolerance: float = 0.001) -> CheckReport:
    """Plays every clip as authored and as each kind of engine would, and reports what differs.

    `tolerance` is a share of the model's size. To check a file under another rule than its own,
    pass `rigor.load(path, rule=...)`.
    """
    asset = loaded(asset)
    native = _native.check(asset._native, tolerance)
    fields = native.describe()
    fields["findings"] = [Finding(**finding) for finding in fields["findings"]]
    fields["notes"] = [Note(**{**note, "kind": get_args(NoteKind)[note["kind"]]})
                       for note in fields["notes"]]
    fields["narrowest_type"] = get_args(TransformType)[fields["narrowest_type"]]
    return CheckReport(asset=asset, _native=native, **fields)
