"""Packed clips, and the .rig files that hold them."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Iterable

from numpy.typing import ArrayLike

from . import _native, edit
from ._asset import Asset, loaded, play_locals, play_worlds
from ._check import with_commas
from ._converted import Converted, converted_fields
from ._document import Document, FilePath
from ._export import ClipChoice, pack_clip_edits, pack_sources
from ._skeleton import Skeleton
from ._types import VQV, Affine


@dataclass(frozen=True)
class PackedClip:
    """A clip as the runtime packs it. Errors are in metres, and poses in the file's units."""

    skeleton: Skeleton
    _clip: _native.Clip = field(repr=False)
    size_in_bytes: int
    source_size_in_bytes: int  #: Of the same clip with all its keys.
    error: float  #: The furthest that a vertex, or a point near a joint, is off at a sample.
    error_between_samples: float  #: A higher `fps` brings it down.
    fps: float

    def pose(self, times: ArrayLike) -> Affine:
        """World matrices, as `Asset.pose` gives them."""
        return play_worlds(self.skeleton, self._clip, times)

    def local_pose(self, times: ArrayLike) -> VQV:
        """As `pose`, but each node's local transform."""
        return play_locals(self.skeleton, self._clip, times)


def pack(asset: Asset | Document | FilePath, clip: int | str = 0, *, precision: float = 0.0001,
         reach: float = 0.03, fps: float | None = None,
         tolerance: float | None = None) -> PackedClip:
    """Packs one clip, by its index or its name, into as few bits as hold `precision`.

    That holds at the asset's vertices, and at all points within `reach` of a joint. Both are in
    metres. Without `fps` the clip is sampled at its own rate. `precision` holds at its frames,
    and `tolerance`, also in metres, at all times.
    """
    source = loaded(asset)
    return PackedClip(source.skeleton, *_native.pack(source._native, source._clip_index(clip),
                                                     precision, reach, fps or 0, tolerance or 0))


@dataclass(frozen=True)
class ExportedClip:
    """One clip of a .rig file. Distances are in metres."""

    name: str
    duration: float
    size_in_bytes: int  #: This and the next three are as in `PackedClip`.
    fps: float
    error: float
    error_between_samples: float
    travel: float  #: Of its root motion, from its start to its end.
    turn: float  #: Radians, anticlockwise from above.
    events: list[tuple[float, str]]  #: A time and a name each, as in `Animation`.
    start: tuple[float, float, float]  #: Not zero if the clip was brought across a stage.


@dataclass(frozen=True)
class ExportedRig(Converted):
    """A .rig file, and what it holds."""

    rig: bytes = field(repr=False)
    within_precision: bool
    channels: list[str]
    clips: list[ExportedClip]
    merged: list[edit.MergeCost]  #: One for each file of clips.
    seams: list[edit.Seam]  #: One for each clip.

    def save(self, path: FilePath) -> None:
        """Writes the file, whole or not at all. It refuses to replace a source."""
        self._save(path, self.rig)


def export_rig(model: Document | FilePath, *clip_files: Document | FilePath,
               clips: Iterable[str | ClipChoice] = (), in_place: bool = False,
               keep: str | Iterable[str] = (), precision: float = 0.0001, fps: float | None = None,
               weights: int = 0, events: Iterable[tuple[str, str, float]] = (),
               footsteps: str | Iterable[str] = (), tolerance: float = 0.001,
               accept: str | Iterable[str] = (),
               loop: str | Iterable[str] = (), pin_feet: str | Iterable[str] = (),
               mirror: edit.Mirrors = (), keep_travel: str | Iterable[str] = (),
               clips_only: bool = False, map: FilePath | None = None) -> ExportedRig:
    """One .rig file with the model and the clips of all the files, as `rigor export` makes it.

    Each of `events` is a clip, a name and a time. `footsteps` names the joints whose landings
    become events. `in_place` drops the travel that would be stored as root motion.
    """
    paths, sources, choices = pack_sources((model, *clip_files), clips)
    fields = _native.export_rig(sources, choices, edit._listed(keep), in_place, precision, fps,
                                weights, list(events), edit._listed(footsteps), tolerance,
                                with_commas(accept),
                                pack_clip_edits(loop, pin_feet, mirror, keep_travel, clips_only,
                                                map))
    fields["merged"] = [edit.MergeCost._unpack(*cost) for cost in fields["merged"]]
    fields["seams"] = [edit.Seam(*seam) for seam in fields["seams"]]
    fields["clips"] = [ExportedClip(*clip) for clip in fields["clips"]]
    return ExportedRig(**converted_fields(fields, paths))
