"""glTF, FBX, BVH and .rig files, and their poses."""

from __future__ import annotations

import operator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Mapping

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import Floats, choice, shaped
from ._document import Document, FilePath as FilePath
from ._skeleton import Skeleton, native_rule, optional_rule
from ._transforms import Rule
from ._types import VQV, Affine


@dataclass(frozen=True)
class Clip:
    """An animation's name, and the span that its file says to play, in the file's own seconds."""

    name: str
    start: float
    end: float


def _moments(times: ArrayLike) -> Floats:
    moments = shaped(times, "times", (), np.float32)
    if np.isnan(moments).any():
        raise ValueError("times must not be NaN")
    return moments


def play_worlds(skeleton: Skeleton, clip: _native.Clip, times: ArrayLike) -> Affine:
    moments = _moments(times)
    worlds = skeleton._native.sample_worlds(clip, moments.ravel())
    return Affine.from_array(worlds).reshape(*moments.shape, len(skeleton))


def play_locals(skeleton: Skeleton, clip: _native.Clip, times: ArrayLike) -> VQV:
    moments = _moments(times)
    local = skeleton._native.sample_locals(clip, moments.ravel())
    return VQV.from_array(local).reshape(*moments.shape, len(skeleton))


class Asset:
    """The transforms of one file, in its own axes, units and order. `rigor.load` makes one.

    It is built for playing. To change more than its skeleton, edit `to_document()`.
    """

    def __init__(self, path: Path, native: _native.Asset) -> None:
        self._native = native
        self.path = path
        self._skeleton = Skeleton._wrap(native.skeleton())
        self._clips = tuple(Clip(*clip) for clip in native.clips())

    @classmethod
    def from_document(cls, document: Document) -> Asset:
        """Builds a document, as it is now, for playing."""
        return cls(document._source or Path(), document._pack().to_asset())

    def to_document(self) -> Document:
        """All of the file, with this skeleton, as a copy to edit and save."""
        return Document._wrap(_native.to_document(self._native), self.path.absolute())

    @property
    def skeleton(self) -> Skeleton:
        """Every node. Assign one with the same parents to change rules, names or the rest pose."""
        return self._skeleton

    @skeleton.setter
    def skeleton(self, skeleton: Skeleton) -> None:
        if not isinstance(skeleton, Skeleton):
            raise TypeError(f"skeleton must be a rigor.Skeleton, not {type(skeleton).__name__}")
        self._native = _native.with_skeleton(self._native, skeleton._native)
        self._skeleton = skeleton

    @property
    def format(self) -> str:
        """For people, such as "glTF 2.0"."""
        return self._native.format

    @property
    def clips(self) -> tuple[Clip, ...]:
        """The animations, in the file's order."""
        return self._clips

    @property
    def warnings(self) -> tuple[str, ...]:
        """What was mended, approximated or left out."""
        return tuple(self._native.warnings())

    def __repr__(self) -> str:
        return f"<Asset {str(self.path)!r}: {len(self.skeleton)} nodes, {len(self.clips)} clips>"

    def pose(self, times: ArrayLike | None = None, clip: int | str = 0) -> Affine:
        """World matrices of shape (*times.shape, nodes), in float32. Without times, the rest pose.

        `clip` is an index or a name. It holds its first and last keys outside its own times.
        """
        if times is None:
            return self.skeleton.local_to_world(self._rest(clip))
        return play_worlds(self.skeleton, self._native.clip(self._clip_index(clip)), times)

    def local_pose(self, times: ArrayLike | None = None, clip: int | str = 0) -> VQV:
        """As `pose`, but each node's local transform."""
        if times is None:
            return self._rest(clip)
        return play_locals(self.skeleton, self._native.clip(self._clip_index(clip)), times)

    def _rest(self, clip: int | str) -> VQV:
        if clip != 0:
            raise ValueError("a clip needs times; without them the pose is the rest pose")
        return self.skeleton.rest

    def _clip_index(self, clip: int | str) -> int:
        names = [one.name for one in self.clips]
        try:
            if isinstance(clip, str):
                return names.index(clip)
            return range(len(names))[operator.index(clip)]
        except (ValueError, IndexError):
            raise _native.Error(f"{self.path}: no clip {clip!r}; its clips are {names}") from None


def load(path: FilePath, *, rule: Rule | None = None, allow_outside_files: bool = False,
         metres_per_unit: float | None = None, up: Literal["y", "z"] | None = None,
         node_rules: Mapping[str, Rule] | None = None) -> Asset:
    """Reads a glTF, GLB, FBX, BVH or .rig file. `rigor.Error` names the file, place and cause.

    `rule` reads every node under that rule instead of the file's own. A file may refer only to
    files in or below its own folder, unless `allow_outside_files` is set. `metres_per_unit` and
    `up` are for a BVH file, which is otherwise in centimetres with Y up. `node_rules` gives a rule
    to the nodes whose names fit each pattern, such as "*arm*", after `rule` and in order.
    """
    file = Path(path)
    patterns = [(pattern, native_rule(one)) for pattern, one in (node_rules or {}).items()]
    z_is_up = None if up is None else choice(up, "up", ("y", "z")) == "z"
    return Asset(file, _native.load(file, optional_rule(rule), allow_outside_files,
                                    metres_per_unit, z_is_up, patterns))


def read_document(path: FilePath, *, rule: Rule | None = None, allow_outside_files: bool = False,
                  metres_per_unit: float | None = None, up: Literal["y", "z"] | None = None,
                  node_rules: Mapping[str, Rule] | None = None) -> Document:
    """As `load`, but gives all of the file as a document, to edit and save."""
    return load(path, rule=rule, allow_outside_files=allow_outside_files,
                metres_per_unit=metres_per_unit, up=up, node_rules=node_rules).to_document()


def loaded(asset: Asset | Document | FilePath) -> Asset:
    if isinstance(asset, Document):
        return Asset.from_document(asset)
    return asset if isinstance(asset, Asset) else load(asset)
