"""A whole rig that can be edited and saved."""

from __future__ import annotations

import operator
import os
from pathlib import Path
from typing import Iterable, Sequence, Union

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import choice
from ._elements import (Animation, Array, MaterialHome, Mesh, Skin, checked_text, pack_each, packed,
                        unpacked)
from ._transforms import RULES, Rule
from ._types import VQV, Transforms

FilePath = Union[str, "os.PathLike[str]"]


def write_output(path: FilePath, content: bytes, sources: Iterable[Path | None]) -> None:
    """Writes a file, whole or not at all, unless it is one of `sources`."""
    file = Path(path)
    for source in sources:
        if source and file.exists() and source.exists() and file.samefile(source):
            raise _native.Error(f"{file}: that is the source, which is never changed")
    _native.write_file(file, content)


class Document:
    """A rig as plain data. Edit its arrays and lists in place, or replace them; then `save` it.

    `rigor.read_document` reads one from a file. The constructor starts one from its nodes, with
    the arguments of `Skeleton`, in metres with Y up. Materials, cameras and all else that a file
    had come through unchanged. Whatever is wrong raises `rigor.Error` when the document is used.
    """

    __slots__ = ("names", "parents", "rules", "rest", "node_meshes", "node_skins", "clips", "skins",
                 "meshes", "metres_per_unit", "axes", "_base", "_source")

    # These six have an entry for each node.
    names: list[str]
    parents: Array  #: -1 for a root.
    rules: Array  #: Of strings.
    rest: VQV  #: Local transforms, in float64.
    node_meshes: Array  #: An index into `meshes`, or -1.
    node_skins: Array  #: An index into `skins`, or -1.

    clips: list[Animation]
    skins: list[Skin]
    meshes: list[Mesh]
    metres_per_unit: float
    axes: Array  #: (3, 3): right, up and front, in the document's coordinates.

    def __init__(self, parents: ArrayLike = (), rules: Rule | Sequence[Rule] = "classic", *,
                 names: Sequence[str] | None = None, rest: Transforms | None = None) -> None:
        self._adopt(_native.Document(), None)
        self.parents = np.frombuffer(packed(parents, "parents", (-1,), np.int32), np.int32).copy()
        count = len(self.parents)
        self.names = [""] * count if names is None else list(names)
        self.rules = np.array([rules] * count if isinstance(rules, str) else rules, object)
        self.rest = VQV.identity(count)
        if rest is not None:
            self.rest[:] = Transforms._require(rest, "rest").to_vqv()
        self.node_meshes = np.full(count, -1, np.int32)
        self.node_skins = np.full(count, -1, np.int32)
        self.validate()

    def __repr__(self) -> str:
        return (f"<Document of {len(self.names)} nodes, {len(self.clips)} clips, "
                f"{len(self.meshes)} meshes>")

    @property
    def format(self) -> str:
        """The format of the file that it came from, or ""."""
        return self._base.format()

    @property
    def warnings(self) -> tuple[str, ...]:
        """What reading mended, approximated or left out."""
        return tuple(self._base.warnings())

    def node(self, name: str) -> int:
        """The index of the first node of that name."""
        if name not in self.names:
            raise _native.Error(f"there is no node {name!r}")
        return list(self.names).index(name)

    def clip(self, name: str) -> Animation:
        """The first clip of that name."""
        names = [clip.name for clip in self.clips]
        if name not in names:
            raise _native.Error(f"there is no clip {name!r}; the clips are {names}")
        return self.clips[names.index(name)]

    def add_node(self, name: str, parent: int = -1, rest: Transforms | None = None, *,
                 rule: Rule = "classic", mesh: Mesh | None = None, skin: Skin | None = None) -> int:
        """Appends a node, and its mesh and skin if they are new. Returns the node's index.

        The arrays of the nodes are replaced by longer ones, so take views of them afterwards.
        """
        local = VQV() if rest is None else Transforms._require(rest, "rest").to_vqv()
        if local.shape:
            raise ValueError(f"rest must be a single transform, not of shape {local.shape}")
        parents = np.append(self.parents, operator.index(parent))
        self.rules = np.array([*self.rules, choice(rule, "rule", RULES)], object)
        self.parents = parents
        self.names.append(name)
        self.rest = VQV.from_array(np.vstack([self.rest.array, local.array]))
        if mesh is not None and mesh not in self.meshes:
            self.meshes.append(mesh)
        if skin is not None and skin not in self.skins:
            self.skins.append(skin)
        self.node_meshes = np.append(self.node_meshes, self.meshes.index(mesh) if mesh else -1)
        self.node_skins = np.append(self.node_skins, self.skins.index(skin) if skin else -1)
        return len(self.names) - 1

    def with_nodes(self, order: Sequence[int]) -> Document:
        """A copy with only these nodes, in this order, and all that refers to them renumbered.

        The others' tracks go, and their children move up with their local transforms unchanged.
        """
        indices = np.frombuffer(packed(order, "order", (-1,), np.uint32), np.uint32).tolist()
        return self._wrap(self._pack().with_nodes(indices), self._source)

    def without_unused(self) -> Document:
        """A copy without the meshes, skins, materials and images that no node uses."""
        return self._wrap(self._pack().without_unused(), self._source)

    def validate(self) -> None:
        """Raises `rigor.Error`, with the place and the cause, if anything is wrong."""
        self._pack()

    def to_glb(self) -> bytes:
        """One self-contained GLB file, in metres with Y up.

        Only rigor reads a rule other than "classic" from it, so `rigor.bake` one for an engine.
        """
        return self._pack().to_glb()[0]

    def save(self, path: FilePath) -> list[str]:
        """Writes `to_glb`, but never over the source. Returns what it changed or left out."""
        if Path(path).suffix.lower() not in (".glb", ".vrm"):
            raise _native.Error(f"{path}: a document is saved as GLB, so its name ends in .glb")
        glb, warnings = self._pack().to_glb()
        write_output(path, glb, [self._source])
        return warnings

    @classmethod
    def _wrap(cls, native: _native.Document, source: Path | None) -> Document:
        document = object.__new__(cls)
        document._adopt(native, source)
        return document

    def _adopt(self, native: _native.Document, source: Path | None) -> None:
        nodes, rest, clips, skins, meshes, self.metres_per_unit, axes = native.unpack()
        self._base = native
        self._source = source
        self.names = [node[0] for node in nodes]
        self.parents = np.array([node[1] for node in nodes], np.int32)
        self.rules = np.array([RULES[node[2]] for node in nodes], object)
        self.node_meshes, self.node_skins = (
            np.array([-1 if node[i] is None else node[i] for node in nodes], np.int32)
            for i in (3, 4))
        self.rest = VQV.from_array(unpacked(rest, (10,), np.float64))
        self.clips = [Animation._unpack(clip) for clip in clips]
        self.skins = [Skin._unpack(skin) for skin in skins]
        self.meshes = [Mesh._unpack(mesh) for mesh in meshes]
        for primitive in (one for mesh in self.meshes for one in mesh.primitives):
            primitive._home = MaterialHome(native, primitive.material)
        self.axes = unpacked(axes, (3,), np.float64)

    def _pack(self) -> _native.Document:
        try:
            nodes = self._pack_nodes()
            rest = Transforms._require(self.rest, "rest").to_vqv().array
            fields = (nodes, packed(rest, "rest.array", (len(nodes), 10), np.float64),
                      pack_each(self.clips, "clips", Animation, Animation._pack),
                      pack_each(self.skins, "skins", Skin, Skin._pack),
                      pack_each(self.meshes, "meshes", Mesh, Mesh._pack),
                      float(self.metres_per_unit), packed(self.axes, "axes", (3, 3), np.float64))
        except (TypeError, ValueError) as fault:
            raise _native.Error(str(fault)) from None
        return self._base.pack(fields, self._foreign_materials())

    def _foreign_materials(self) -> list[tuple[int, int, _native.Document]]:
        """The mesh and the primitive of each material that is another document's, and that one."""
        return [(i, k, one._home.document)
                for i, mesh in enumerate(self.meshes) for k, one in enumerate(mesh.primitives)
                if one._home.document is not None and one._home.document is not self._base
                and one.material is not None and one.material == one._home.index]

    def _pack_nodes(self) -> list[tuple[str, int, int, int | None, int | None]]:
        count = len(self.names)
        if count < self._base.node_count():
            raise ValueError("there are fewer names than nodes; remove nodes by with_nodes")
        if np.shape(self.rules) != (count,):
            raise ValueError(f"rules must have shape ({count}), not {np.shape(self.rules)}")
        parents, meshes, skins = (
            np.frombuffer(packed(getattr(self, name), name, (count,), np.int32), np.int32).tolist()
            for name in ("parents", "node_meshes", "node_skins"))
        return [(checked_text(name, "each name"), parent,
                 RULES.index(choice(rule, "each rule", RULES)),
                 None if mesh < 0 else mesh, None if skin < 0 else skin)
                for name, parent, rule, mesh, skin
                in zip(self.names, parents, self.rules, meshes, skins)]
