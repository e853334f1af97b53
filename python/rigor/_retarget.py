"""The clips of one file on the skeleton of another. `rigor.edit` has these names."""

from __future__ import annotations

from dataclasses import astuple, dataclass
from typing import Any, Iterable, Literal

from . import _native
from ._document import Document


@dataclass(frozen=True)
class MappedJoint:
    joint: int  #: A node of the model.
    source: int  #: The node of the clips' file that drives it.
    role: str = ""  #: As VRM names its bones, such as "leftUpperArm". It may have none.


@dataclass(frozen=True)
class RetargetMeasure:
    """The worst of one aspect, and where it is. Angles are in degrees, and lengths in metres."""

    aspect: Literal["bone_length", "arm_direction", "leg_direction", "trunk", "foot_slide",
                    "foot_height"]
    value: float
    limit: float
    clip: int
    time: float
    joint: int

    @property
    def holds(self) -> bool:
        return self.value <= self.limit


@dataclass(frozen=True)
class MergeCost:
    map: list[MappedJoint]
    measures: list[RetargetMeasure]  #: Only an export fills it, from the file that it wrote.
    unmatched_joints: list[str]  #: Joints of the model that nothing drives.
    unmatched_nodes: list[str]  #: Animated nodes of the clips' file that the model lacks.
    distance: float  #: The furthest that a joint is from where that file has it, unless retargeted.
    kinship: Literal["own_skeleton", "other_proportions", "other_humanoid"]
    scale: float  #: Of the travel.
    warnings: list[str]  #: The motion that had nowhere to go.

    @property
    def retargeted(self) -> bool:
        return self.kinship != "own_skeleton"

    @staticmethod
    def _unpack(joints: Any, measures: Any, *others: Any) -> MergeCost:
        return MergeCost([MappedJoint(*joint) for joint in joints],
                         [RetargetMeasure(*measure) for measure in measures], *others)


def pack_document(document: Document) -> _native.Document:
    if not isinstance(document, Document):
        raise TypeError(f"an edit takes a rigor.Document, not {type(document).__name__}")
    return document._pack()


def _pack_map(map: Iterable[MappedJoint]) -> list[tuple[Any, ...]]:
    return [astuple(joint) for joint in map]


def merge_clips(model: Document, source: Document) -> tuple[Document, MergeCost]:
    """Appends the clips of `source`, in metres with Y up. Those of another body are retargeted."""
    return retarget(model, source)


def retarget(model: Document, source: Document,
             map: Iterable[MappedJoint] | None = None) -> tuple[Document, MergeCost]:
    """As `merge_clips`, with a map of your own, which may pair any two skeletons."""
    merged, fields = _native.merge_clips(pack_document(model), pack_document(source),
                                         None if map is None else _pack_map(map))
    return Document._wrap(merged, model._source), MergeCost._unpack(*fields)


def map_joints(model: Document, source: Document) -> list[MappedJoint]:
    """The map that `merge_clips` uses."""
    return [MappedJoint(*joint)
            for joint in _native.map_joints(pack_document(model), pack_document(source))]


def write_joint_map(map: Iterable[MappedJoint], model: Document, source: Document) -> str:
    """The map as text, as `--write-map` writes it."""
    return _native.write_joint_map(_pack_map(map), pack_document(model), pack_document(source))


def read_joint_map(text: str, model: Document, source: Document) -> list[MappedJoint]:
    """Reads that text. An error names the line, and the nearest real name."""
    return [MappedJoint(*joint)
            for joint in _native.read_joint_map(text, pack_document(model), pack_document(source))]


def measure_retargeting(source: Document, result: Document,
                        map: Iterable[MappedJoint]) -> list[RetargetMeasure]:
    """How closely the last clips of `result` follow those of `source`."""
    return [RetargetMeasure(*measure) for measure in _native.measure_retargeting(
        pack_document(source), pack_document(result), _pack_map(map))]
