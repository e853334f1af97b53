"""From a model and its clips to one file that is ready for engines."""

from __future__ import annotations

from dataclasses import astuple, dataclass, field
from pathlib import Path
from typing import Any, Iterable

from . import _native, edit
from ._asset import read_document
from ._check import with_commas
from ._converted import Converted, converted_fields
from ._document import Document, FilePath


@dataclass(frozen=True)
class ClipChoice:
    """Takes the clips whose names fit `pattern`, in which * is any text and ? any character."""

    pattern: str
    name: str = ""  #: A new name, unless it is empty.
    start: float | None = None  #: In the seconds of the clip's own file.
    end: float | None = None


@dataclass(frozen=True)
class ClipOrigin:
    """Where a clip came from."""

    path: Path
    take: str  #: The clip's name there.
    start: float  #: The time there that is now zero.
    keys: int  #: How many the whole take has there.


@dataclass(frozen=True)
class Exported(Converted):
    """An exported file, what was done to make it, and how engines play it."""

    glb: bytes = field(repr=False)
    document: Document  #: What was written.
    clips: list[ClipOrigin]
    empty_takes: list[ClipOrigin]
    merged: list[edit.MergeCost]  #: One for each file of clips.
    pruned: edit.PruneCost
    root_motion: edit.RootMotionCost
    applied: edit.ApplyCost
    weights: edit.WeightsCost
    refit: edit.RefitCost
    keys: edit.KeysCost  #: It starts from the refitted keys. `clips` counts the sources'.
    seams: list[edit.Seam]  #: One for each clip.

    def save(self, path: FilePath) -> None:
        """Writes the GLB file, whole or not at all. It refuses to replace a source."""
        self._save(path, self.glb)


def pack_sources(files: Iterable[Document | FilePath], clips: Iterable[str | ClipChoice]) -> tuple[
        list[Path | None], list[tuple[_native.Document, Path | str]], list[tuple[Any, ...]]]:
    """Each file's path, and then the files and the choices as the extension takes them."""
    documents = [file if isinstance(file, Document) else read_document(file) for file in files]
    choices = [ClipChoice(clip) if isinstance(clip, str) else clip
               for clip in ([clips] if isinstance(clips, str) else clips)]
    return ([document._source for document in documents],
            [(document._pack(), document._source or "") for document in documents],
            [astuple(choice) for choice in choices])


def pack_clip_edits(loop: str | Iterable[str], pin_feet: str | Iterable[str], mirror: edit.Mirrors,
                    keep_travel: str | Iterable[str], clips_only: bool,
                    map: FilePath | None) -> tuple[Any, ...]:
    return (edit._listed(loop), edit._listed(pin_feet), edit._mirrors(mirror),
            edit._listed(keep_travel), clips_only,
            "" if map is None else Path(map).read_text(encoding="utf-8"))


def export(model: Document | FilePath, *clip_files: Document | FilePath,
           engines: str | Iterable[str] = (), clips: Iterable[str | ClipChoice] = (),
           in_place: bool = False, root_motion: bool = False, keep: str | Iterable[str] = (),
           fps: float | None = None, weights: int | None = None,
           tolerance: float = 0.001, accept: str | Iterable[str] = (),
           loop: str | Iterable[str] = (), pin_feet: str | Iterable[str] = (),
           mirror: edit.Mirrors = (), keep_travel: str | Iterable[str] = (),
           clips_only: bool = False, map: FilePath | None = None,
           compress: bool = False) -> Exported:
    """One GLB file with the model and the clips of all the files, as `rigor export` makes it.

    No `engines` stands for all of them, and no `clips` for all of those. `in_place` takes travel
    over the ground out of the clips, and `root_motion` moves it, with its turn, to a root joint.
    `loop`, `pin_feet`, `mirror` and `keep_travel` name clips, as in `rigor.edit`. `map` is a file
    that pairs the joints, as for `--map`. `compress` rounds and encodes meshes and keys inside the
    same tolerance, for the engines that can read that.
    """
    paths, sources, choices = pack_sources((model, *clip_files), clips)
    fields = _native.export(sources, choices, edit._listed(keep), in_place, root_motion,
                            with_commas(engines), tolerance, fps, weights, with_commas(accept),
                            pack_clip_edits(loop, pin_feet, mirror, keep_travel, clips_only, map),
                            compress)
    fields.update(document=Document._wrap(fields["document"], paths[0]),
                  clips=[ClipOrigin(*origin) for origin in fields["clips"]],
                  empty_takes=[ClipOrigin(*take) for take in fields["empty_takes"]],
                  merged=[edit.MergeCost._unpack(*cost) for cost in fields["merged"]],
                  pruned=edit.PruneCost(*fields["pruned"]),
                  root_motion=edit.RootMotionCost._unpack(*fields["root_motion"]),
                  applied=edit.ApplyCost(*fields["applied"]),
                  weights=edit.WeightsCost(*fields["weights"]),
                  refit=edit.RefitCost._unpack(*fields["refit"]),
                  seams=[edit.Seam(*seam) for seam in fields["seams"]],
                  keys=edit.KeysCost(*fields["keys"]))
    return Exported(**converted_fields(fields, paths))
