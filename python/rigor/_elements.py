"""The parts of a document: plain data, whose arrays you can edit in place or replace.

Nothing is checked until the document is saved or played. A field that does not exist cannot be
assigned. `_pack` and `_unpack` follow the order of `native/documents.cpp`.
"""

from __future__ import annotations

import operator
from dataclasses import dataclass, field
from typing import Any, Callable, Iterable, Literal, TypeVar, get_args

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native
from ._arrays import choice
from ._types import Affine, Transforms

Array = NDArray[Any]
Fields = tuple[Any, ...]
Part = Literal["rotation", "translation", "scale"]
Interpolation = Literal["step", "linear", "cubic"]
ChannelKind = Literal["morph_weight", "visibility", "property", "other"]
Topology = Literal["points", "lines", "line_loop", "line_strip", "triangles", "triangle_strip",
                   "triangle_fan"]

Element = TypeVar("Element")
_NEW = (0, 0)  # The provenance of an element that came from no file.


def packed(value: ArrayLike | None, name: str, shape: tuple[int, ...], dtype: DTypeLike) -> bytes:
    """The bytes of an array of this shape, in which -1 is any length. None is an empty one."""
    if value is None:
        return b""
    array = np.asarray(value)
    if array.ndim != len(shape) or any(n not in (-1, m) for n, m in zip(shape, array.shape)):
        wanted = ", ".join("n" if n == -1 else str(n) for n in shape)
        raise ValueError(f"{name} must have shape ({wanted}), not {array.shape}")
    if array.dtype.kind not in "fiub":
        raise TypeError(f"{name} must hold real numbers, not {array.dtype}")
    converted = array.astype(dtype)
    if converted.dtype.kind != "f" and np.any(converted != array):
        raise ValueError(f"{name} must hold whole numbers that fit in {converted.dtype}")
    return converted.tobytes()


def unpacked(data: bytearray, tail: tuple[int, ...], dtype: DTypeLike = np.float32) -> Array:
    return np.frombuffer(data, dtype).reshape(-1, *tail)


def _optional(data: bytearray, tail: tuple[int, ...],
              dtype: DTypeLike = np.float32) -> Array | None:
    return unpacked(data, tail, dtype) if data else None


def index_or_none(value: Any, name: str) -> int | None:
    if value is not None and not 0 <= operator.index(value) < 2**31:
        raise ValueError(f"{name} must be an index, not {value}")
    return None if value is None else operator.index(value)


def checked_text(value: object, name: str) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a str, not {type(value).__name__}")
    return value


def _code(value: str, name: str, names: Any) -> int:
    return get_args(names).index(choice(value, name, get_args(names)))


def pack_each(elements: Iterable[Element], name: str, kind: type[Element],
              pack: Callable[[Element], Fields]) -> list[Fields]:
    """Packs a list, and puts an element's place in front of whatever is wrong with it."""
    result = []
    for i, element in enumerate(elements):
        try:
            if not isinstance(element, kind):
                raise TypeError(f"must be a rigor.{kind.__name__}, not {type(element).__name__}")
            result.append(pack(element))
        except (TypeError, ValueError) as fault:
            raise _native.Error(f"{name}[{i}]: {fault}") from None
    return result


def _value_shape(interpolation: str, width: int) -> tuple[int, ...]:
    return (3, width) if interpolation == "cubic" else (width,)


def _pack_keys(keys: Track | Channel, width: int) -> Fields:
    return (_code(keys.interpolation, "interpolation", Interpolation),
            packed(keys.times, "times", (-1,), np.float32),
            packed(keys.values, "values", (-1, *_value_shape(keys.interpolation, width)),
                   np.float32))


def _unpack_keys(code: int, times: bytearray, values: bytearray,
                 width: int) -> tuple[Array, Array, Interpolation]:
    interpolation = get_args(Interpolation)[code]
    return unpacked(times, ()), unpacked(values, _value_shape(interpolation, width)), interpolation


@dataclass(slots=True, eq=False)
class Track:
    """The keys of one part of a node's local transform.

    `times` is (keys,), in seconds. `values` is (keys, 4) for a rotation, as x, y, z, w, and
    otherwise (keys, 3). A cubic key is (3, n): its in-tangent, its value and its out-tangent.
    """

    node: int
    part: Part
    times: Array
    values: Array
    interpolation: Interpolation = "linear"

    def _pack(self) -> Fields:
        return (index_or_none(operator.index(self.node), "node"), _code(self.part, "part", Part),
                *_pack_keys(self, 4 if self.part == "rotation" else 3))

    @staticmethod
    def _unpack(fields: Fields) -> Track:
        node, part, code, times, values = fields
        return Track(node, get_args(Part)[part],
                     *_unpack_keys(code, times, values, 4 if part == 0 else 3))


@dataclass(slots=True, eq=False)
class Channel:
    """Animated numbers that are no part of a transform, with keys as in `Track`.

    They are the weight of the node's morph target `index`, its visibility, or its property `name`.
    Those of kind "other" animate something else of a glTF file, such as a material.
    """

    node: int | None
    kind: ChannelKind
    times: Array
    values: Array
    interpolation: Interpolation = "linear"
    index: int = 0
    name: str = ""

    def _pack(self) -> Fields:
        width = np.shape(self.values)[-1] if np.ndim(self.values) > 1 else 1
        return (_code(self.kind, "kind", ChannelKind), index_or_none(self.node, "node"),
                index_or_none(operator.index(self.index), "index"),
                checked_text(self.name, "name"), width, *_pack_keys(self, width))

    @staticmethod
    def _unpack(fields: Fields) -> Channel:
        kind, node, index, name, width, code, times, values = fields
        return Channel(node, get_args(ChannelKind)[kind], *_unpack_keys(code, times, values, width),
                       index, name)


@dataclass(slots=True, eq=False)
class Animation:
    """A clip that can be edited. `events` holds (time, name).

    It plays from its first key to its last, unless `span` gives a start and an end. A saved clip
    covers both. Its times count from `time_offset` seconds on the file's clock.
    """

    name: str
    tracks: list[Track] = field(default_factory=list, repr=False)
    channels: list[Channel] = field(default_factory=list, repr=False)
    events: list[tuple[float, str]] = field(default_factory=list)
    span: tuple[float, float] | None = None
    time_offset: float = 0
    _provenance: tuple[int, int] = field(default=_NEW, repr=False)

    def track(self, node: int, part: Part) -> Track:
        """The track of that part of that node. Raises `rigor.Error` if there is none."""
        for track in self.tracks:
            if (track.node, track.part) == (node, part):
                return track
        raise _native.Error(f"the clip {self.name!r} has no {part} track for node {node}")

    def _key_span(self) -> tuple[float, float]:
        lists = [track.times for track in self.tracks] + [one.times for one in self.channels]
        ends = [float(np.float32(times[i])) for times in lists if len(times) for i in (0, -1)]
        return min(ends, default=0), max(ends, default=0)

    def _pack(self) -> Fields:
        tracks = pack_each(self.tracks, "tracks", Track, Track._pack)
        channels = pack_each(self.channels, "channels", Channel, Channel._pack)
        start, end = self._key_span() if self.span is None else map(float, self.span)
        return (checked_text(self.name, "name"), tracks, channels,
                [(float(time), checked_text(name, "an event's name"))
                 for time, name in self.events],
                start, end, float(self.time_offset), self._provenance)

    @staticmethod
    def _unpack(fields: Fields) -> Animation:
        name, tracks, channels, events, start, end, offset, provenance = fields
        clip = Animation(name, [Track._unpack(track) for track in tracks],
                         [Channel._unpack(one) for one in channels], events, None, offset,
                         provenance)
        clip.span = None if (start, end) == clip._key_span() else (start, end)
        return clip


@dataclass(slots=True, eq=False)
class Skin:
    """`joints` is (joints,), of nodes. `inverse_binds` has that shape too, or None for identities.

    `root` is a node at or above all the joints, if the file names one.
    """

    joints: Array
    inverse_binds: Affine | None = field(default=None, repr=False)
    name: str = ""
    root: int | None = None
    _provenance: tuple[int, int] = field(default=_NEW, repr=False)

    def _pack(self) -> Fields:
        binds = None if self.inverse_binds is None else Transforms._require(
            self.inverse_binds, "inverse_binds").to_affine().array
        return (checked_text(self.name, "name"), packed(self.joints, "joints", (-1,), np.uint32),
                packed(binds, "inverse_binds.array", (-1, 12), np.float32),
                index_or_none(self.root, "root"), self._provenance)

    @staticmethod
    def _unpack(fields: Fields) -> Skin:
        name, joints, binds, root, provenance = fields
        return Skin(unpacked(joints, (), np.uint32),
                    Affine.from_array(unpacked(binds, (12,))) if binds else None, name, root,
                    provenance)


@dataclass(slots=True, eq=False)
class MorphTarget:
    """What a blend shape adds at weight 1: offsets, (n, 3), for `vertices` in rising order."""

    vertices: Array
    positions: Array | None = None
    normals: Array | None = None
    tangents: Array | None = None

    def _pack(self) -> Fields:
        return (packed(self.vertices, "vertices", (-1,), np.uint32),
                *(packed(getattr(self, name), name, (-1, 3), np.float32)
                  for name in ("positions", "normals", "tangents")))

    @staticmethod
    def _unpack(fields: Fields) -> MorphTarget:
        return MorphTarget(unpacked(fields[0], (), np.uint32),
                           *(_optional(offsets, (3,)) for offsets in fields[1:]))


@dataclass(frozen=True, eq=False)
class MaterialHome:
    """Where a primitive's material is, so that it can follow the primitive to another document."""

    document: _native.Document | None
    index: int | None

    def __deepcopy__(self, memo: object) -> MaterialHome:
        return self

    def __reduce__(self) -> tuple[type, tuple[None, None]]:
        return MaterialHome, (None, None)


@dataclass(slots=True, eq=False, repr=False)
class Primitive:
    """The vertices of one draw call, with a row for each in every array but `indices`."""

    positions: Array  #: (n, 3)
    indices: Array | None = None  #: (triangles, 3), or flat. None takes the vertices in order.
    normals: Array | None = None  #: (n, 3)
    tangents: Array | None = None  #: (n, 4)
    uv_sets: list[Array] = field(default_factory=list)  #: Each (n, 2), with v running down.
    color_sets: list[Array] = field(default_factory=list)  #: Each (n, 4), linear RGBA.
    joints: Array | None = None  #: (n, k) entries of the skin, for any k.
    weights: Array | None = None  #: (n, k)
    morph_targets: list[MorphTarget] = field(default_factory=list)
    topology: Topology = "triangles"
    #: One of the materials that its document's file had. In another document it brings that along.
    material: int | None = None
    _provenance: tuple[int, int] = _NEW
    _home: MaterialHome = MaterialHome(None, None)

    def __repr__(self) -> str:
        return f"<Primitive of {len(self.positions)} vertices>"

    def _pack(self) -> Fields:
        width = np.shape(self.weights)[-1] if np.ndim(self.weights) == 2 else 0  # type: ignore
        indices = None if self.indices is None else np.ravel(self.indices)
        return (packed(self.positions, "positions", (-1, 3), np.float32),
                packed(indices, "indices", (-1,), np.uint32),
                packed(self.normals, "normals", (-1, 3), np.float32),
                packed(self.tangents, "tangents", (-1, 4), np.float32),
                [packed(uvs, "each UV set", (-1, 2), np.float32) for uvs in self.uv_sets],
                [packed(one, "each colour set", (-1, 4), np.float32) for one in self.color_sets],
                width, packed(self.joints, "joints", (-1, width or -1), np.uint16),
                packed(self.weights, "weights", (-1, -1), np.float32),
                pack_each(self.morph_targets, "morph_targets", MorphTarget, MorphTarget._pack),
                _code(self.topology, "topology", Topology),
                index_or_none(self.material, "material"), self._provenance)

    @staticmethod
    def _unpack(fields: Fields) -> Primitive:
        (positions, indices, normals, tangents, uv_sets, color_sets, width, joints, weights,
         targets, code, material, provenance) = fields
        topology = get_args(Topology)[code]
        in_threes = topology == "triangles" and len(indices) % 12 == 0
        return Primitive(
            unpacked(positions, (3,)), _optional(indices, (3,) if in_threes else (), np.uint32),
            _optional(normals, (3,)), _optional(tangents, (4,)),
            [unpacked(uvs, (2,)) for uvs in uv_sets], [unpacked(one, (4,)) for one in color_sets],
            _optional(joints, (width,), np.uint16), _optional(weights, (width,)),
            [MorphTarget._unpack(target) for target in targets], topology, material, provenance)


@dataclass(slots=True, eq=False)
class Mesh:
    """`morphs` holds (name, default weight) for each morph target that the primitives have."""

    primitives: list[Primitive]
    name: str = ""
    morphs: list[tuple[str, float]] = field(default_factory=list)
    _provenance: tuple[int, int] = field(default=_NEW, repr=False)

    def _pack(self) -> Fields:
        return (checked_text(self.name, "name"),
                pack_each(self.primitives, "primitives", Primitive, Primitive._pack),
                [(checked_text(name, "a morph's name"), float(weight))
                 for name, weight in self.morphs], self._provenance)

    @staticmethod
    def _unpack(fields: Fields) -> Mesh:
        name, primitives, morphs, provenance = fields
        return Mesh([Primitive._unpack(one) for one in primitives], name, morphs, provenance)
