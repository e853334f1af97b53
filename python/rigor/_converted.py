"""What a bake and both kinds of export give."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from . import _native
from ._check import EngineResult, framed
from ._document import FilePath, write_output


@dataclass(frozen=True)
class Converted:
    """A file that was read back and played beside its sources. Distances are in metres.

    `print` shows it as the command does, and a notebook as a page.
    """

    passed: bool  #: What sets the command's exit status: there are no `limits`, and nothing `lost`.
    within_tolerance: bool
    limits: list[str]  #: Why it is wrong, such as "weights" or "shear".
    lost: list[str]  #: The kinds of the losses that were not accepted; see `warnings`.
    partly_measured: bool  #: Some motion was lost or not measured.
    size: float  #: The diagonal of the box around the rest pose.
    vertices: int  #: How many were measured.
    joint_distance: float  #: The furthest from the source, at any time and in any engine.
    vertex_distance: float
    axis_error: float  #: The furthest tip of a node's axis, as a share of its longest.
    cross_fade_distance: float | None  #: Halfway between two clips, if there are two.
    engines: list[EngineResult]
    warnings: list[str]
    sources: list[Path]
    _text: str = field(repr=False, compare=False)
    _native: _native.Converted = field(repr=False, compare=False)

    def __str__(self) -> str:
        return self._text

    def html(self) -> str:
        """A self-contained page that plays the file beside its source, in each engine."""
        name = f"{self.sources[0].stem} (exported)" if self.sources else "exported"
        suffix = ".rig" if hasattr(self, "rig") else ".glb"
        return _native.draw_export(Path(name + suffix), self._native)

    def _repr_html_(self) -> str:
        return framed("rigor export", self.html())

    def _save(self, path: FilePath, content: bytes) -> None:
        write_output(path, content, [*self.sources, *self._native.files()])


def converted_fields(fields: dict[str, Any], sources: list[Path | None]) -> dict[str, Any]:
    """The extension's description of a result, as `Converted` takes it."""
    return {**fields, "engines": [EngineResult(*result) for result in fields["engines"]],
            "sources": [source.absolute() for source in sources if source and source.name]}
