"""Rewriting a rig so that it plays the same in every engine."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Iterable, overload

from . import _native
from ._asset import Asset, FilePath, loaded
from ._check import with_commas
from ._converted import Converted, converted_fields
from ._document import Document


@dataclass(frozen=True)
class Split:
    """A node that became a leaf under a new, unscaled frame."""

    node: int
    frame: int  #: The new node's index.
    frame_name: str


@dataclass(frozen=True)
class Baked(Converted):
    """A baked file, and how it compares with its source when it is read back and played."""

    source: Path
    glb: bytes = field(repr=False)  #: A self-contained GLB file.
    splits: list[Split]
    tracks_written: int  #: Replaced or added. The others keep their data.
    keys_written: int
    nodes_refitted: int  #: Given a new rest transform or a new track.
    joints_added: int  #: Nodes that joined a skin to connect it, frames included.
    nodes_added: int  #: The frames, and those that glTF needs for cameras, lights and skins.

    def save(self, path: FilePath) -> None:
        """Writes the GLB file, whole or not at all. It refuses to replace its source."""
        self._save(path, self.glb)


@overload
def bake(assets: Asset | Document | FilePath, *, engines: str | Iterable[str] = ...,
         tolerance: float = ..., accept: str | Iterable[str] = ...,
         compress: bool = ...) -> Baked: ...


@overload
def bake(assets: list[Asset] | list[Document] | list[Path] | list[str], *,
         engines: str | Iterable[str] = ..., tolerance: float = ...,
         accept: str | Iterable[str] = ..., compress: bool = ...) -> list[Baked]: ...


def bake(assets: Asset | Document | FilePath | Iterable[Asset | Document | FilePath], *,
         engines: str | Iterable[str] = (), tolerance: float = 0.001,
         accept: str | Iterable[str] = (), compress: bool = False) -> Baked | list[Baked]:
    """A glTF file that moves as the asset does under its rules, in any engine.

    `engines` names some instead, as in "three,unreal". "classic" stands for those that multiply
    matrices, and keeps shear too. `tolerance` and `accept` are as in `check`, and `compress` as in
    `export`. Several assets give a list, in which those with one skeleton get the same frames, so
    that their clips still play on each other.
    """
    if isinstance(assets, (Asset, Document, str, os.PathLike)):
        return bake([loaded(assets)], engines=engines, tolerance=tolerance, accept=accept,
                    compress=compress)[0]
    sources = [loaded(asset) for asset in assets]
    results = _native.bake([source._native for source in sources], tolerance,
                           with_commas(engines), with_commas(accept), compress)
    for fields in results:
        fields["splits"] = [Split(*split) for split in fields["splits"]]
    return [Baked(source=source.path.absolute(), **converted_fields(fields, [source.path]))
            for source, fields in zip(sources, results)]
