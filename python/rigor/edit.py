"""Functions from a document to a document.

Each leaves its argument alone, and returns the new document and what the edit cost. Distances are
in the document's units.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Callable, Iterable, Mapping, TypeVar, Union

import numpy as np

from . import _native
from ._bake import Split
from ._document import Document
from ._elements import Part, Track
from ._retarget import (MappedJoint, MergeCost, RetargetMeasure, map_joints, measure_retargeting,
                        merge_clips, pack_document, read_joint_map, retarget, write_joint_map)
from ._skeleton import native_rule
from ._transforms import Rule

__all__ = ["MappedJoint", "MergeCost", "RetargetMeasure", "apply_root_transforms", "connect_skins",
           "extract_root_motion", "find_contacts", "limit_weights", "loop_clips", "map_joints",
           "mark_footsteps", "measure_retargeting", "measure_seams", "merge_clips", "mirror_clips",
           "pin_feet", "prune_nodes", "read_joint_map", "reduce_keys", "refit", "resample_keys",
           "retarget", "trim_clips", "unmirror_meshes", "write_joint_map"]

Cost = TypeVar("Cost")


@dataclass(frozen=True)
class RefitCost:
    splits: list[Split]
    refitted: list[int]  #: Nodes with a new rest transform or a new track.
    tracks_written: int
    keys_written: int
    lost_shear: float  #: The most that any node lost, as a share of its longest axis.

    @staticmethod
    def _unpack(splits: Any, *others: Any) -> RefitCost:
        return RefitCost([Split(*split) for split in splits], *others)


@dataclass(frozen=True)
class ConnectCost:
    joined: list[int]  #: Nodes that became joints of some skin.


@dataclass(frozen=True)
class WeightsCost:
    most_before: int  #: The most weights that any vertex had.
    refitted: int  #: Vertices that had too many.
    normalized: int  #: Vertices whose weights did not sum to 1.
    distance: float  #: The furthest that a vertex moved, over the poses that it was fitted to.
    distance_if_dropped: float  #: The same if the lightest weights had simply been dropped.


@dataclass(frozen=True)
class TrimCost:
    dropped: list[int]  #: The old indices of the clips that animated nothing.
    starts: list[float]  #: When each clip used to start, by its old index.


@dataclass(frozen=True)
class KeysCost:
    keys_before: int
    keys_after: int
    distance: float  #: The furthest that a node or one of its outermost vertices moved.


@dataclass(frozen=True)
class ApplyCost:
    applied: list[tuple[str, float, bool]]  #: A node's name, its scale, and whether it was turned.


@dataclass(frozen=True)
class UnmirrorCost:
    nodes: list[str]


@dataclass(frozen=True)
class PruneCost:
    cameras: list[str]
    control_nodes: list[str]
    hidden_meshes: list[str]


@dataclass(frozen=True)
class FootstepCost:
    footsteps: list[int]  #: How many were marked in each clip.


@dataclass(frozen=True)
class RootMotion:
    """What was taken out of one clip, in world space. The tracks' `node` means nothing."""

    translation: Track
    rotation: Track
    origin: tuple[float, float, float]  #: Where the clip began, if far from the rest pose.
    distance: float
    turn: float  #: Radians, anticlockwise from above.
    carried: list[int]  #: The nodes that lost it. None did, if a root joint has it.


@dataclass(frozen=True)
class RootMotionCost:
    root_joint: int | None
    clips: list[RootMotion]

    @staticmethod
    def _unpack(root_joint: int | None, clips: Any) -> RootMotionCost:
        def track(part: Part, times: Any, values: Any, steps: bool) -> Track:
            return Track(0, part, np.array(times, np.float32),
                         np.array(values, np.float32).reshape(len(times), -1),
                         "step" if steps else "linear")

        return RootMotionCost(root_joint, [
            RootMotion(track("translation", *path), track("rotation", *turn), *others)
            for path, turn, *others in clips])


@dataclass(frozen=True)
class Contact:
    """A span of time in which a foot is planted."""

    foot: int  #: A node: the ankle.
    start: float
    end: float
    place: tuple[float, float, float]  #: Of the ankle in the world, halfway through.
    slide: float  #: How far the foot strays over the ground.


@dataclass(frozen=True)
class ClipContacts:
    contacts: list[Contact]  #: By foot, and then by time.
    ground_velocity: tuple[float, float, float]  #: Zero, unless the clip walks on the spot.


@dataclass(frozen=True)
class ContactsCost:
    feet: list[int]
    clips: list[ClipContacts]

    @staticmethod
    def _unpack(feet: list[int], clips: Any) -> ContactsCost:
        return ContactsCost(feet, [ClipContacts([Contact(*one) for one in contacts], ground)
                                   for contacts, ground in clips])


@dataclass(frozen=True)
class Seam:
    """What happens when a clip goes from its end back to its start, travel aside."""

    is_cycle: bool  #: The body is posed about alike at both ends.
    lacks_closing_frame: bool
    distance: float  #: The furthest that a joint jumps.
    node: int  #: That joint.
    speed: float  #: The most that a joint's velocity jumps.
    turn: float  #: Radians of the travel's turn, which is no part of the jump.


@dataclass(frozen=True)
class LoopedClip:
    clip: int
    before: Seam
    after: Seam
    jolt: float  #: How much more a velocity still jumps at the seam than anywhere else.


@dataclass(frozen=True)
class LoopCost:
    clips: list[LoopedClip]

    @staticmethod
    def _unpack(clips: Any) -> LoopCost:
        return LoopCost([LoopedClip(clip, Seam(*before), Seam(*after), jolt)
                         for clip, before, after, jolt in clips])


@dataclass(frozen=True)
class PinnedClip:
    clip: int
    slide_before: float  #: The longest of any contact.
    slide_after: float


@dataclass(frozen=True)
class PinCost:
    clips: list[PinnedClip]

    @staticmethod
    def _unpack(clips: Any) -> PinCost:
        return PinCost([PinnedClip(*clip) for clip in clips])


@dataclass(frozen=True)
class MirrorCost:
    clips: list[tuple[int, int]]  #: Each new clip, and the one that it is the image of.
    twins: list[int]  #: For each node, its twin on the other side, or else itself.
    asymmetry: float  #: The furthest that a joint is from its twin's image, at rest.


#: Patterns of the clips to mirror, or the new clips' names with the pattern of each.
Mirrors = Union[str, Iterable[str], Mapping[str, str]]


def _mirrors(clips: Mirrors) -> list[tuple[str, str]]:
    if isinstance(clips, Mapping):
        return list(clips.items())
    return [("", pattern) for pattern in _listed(clips)]


def _run(edit: Callable[..., Any], cost: Callable[..., Cost], document: Document,
         *arguments: Any) -> tuple[Document, Cost]:
    edited, fields = edit(pack_document(document), *arguments)
    return Document._wrap(edited, document._source), cost(*fields)


def _listed(texts: str | Iterable[str]) -> list[str]:
    return [texts] if isinstance(texts, str) else list(texts)


def refit(document: Document, rules: Rule | Iterable[Rule] = ("classic", "softimage", "aligned"),
          *, tolerance: float = 2.5e-4) -> tuple[Document, RefitCost]:
    """The same motion under each of `rules`. A node is split only where no local transform does.

    `tolerance` bounds each track, in radians or as a share of its translation or scale.
    """
    codes = [native_rule(rule) for rule in _listed(rules)]
    return _run(_native.refit, RefitCost._unpack, document, codes, tolerance)


def connect_skins(document: Document) -> tuple[Document, ConnectCost]:
    """Makes each skin's joints one connected tree, by adding the nodes between them."""
    return _run(_native.connect_skins, ConnectCost, document)


def limit_weights(document: Document, limit: int = 4) -> tuple[Document, WeightsCost]:
    """At most `limit` weights a vertex, by least squares over the clips. 0 only normalises."""
    return _run(_native.limit_weights, WeightsCost, document, limit)


def trim_clips(document: Document) -> tuple[Document, TrimCost]:
    """Removes empty clips and the keys outside each clip's span, and starts each at zero."""
    return _run(_native.trim_clips, TrimCost, document)


def reduce_keys(document: Document, distance: float) -> tuple[Document, KeysCost]:
    """Linear keys, as few as keep nodes and their outermost vertices within `distance`."""
    return _run(_native.reduce_keys, KeysCost, document, distance)


def resample_keys(document: Document, fps: float) -> tuple[Document, KeysCost]:
    """Linear keys at `fps` a second."""
    return _run(_native.resample_keys, KeysCost, document, fps)


def apply_root_transforms(document: Document) -> tuple[Document, ApplyCost]:
    """Takes the scale and the quarter turn off each armature. No vertex moves."""
    return _run(_native.apply_root_transforms, ApplyCost, document)


def unmirror_meshes(document: Document) -> tuple[Document, UnmirrorCost]:
    """Gives each unskinned mesh under a mirror a mirrored copy of its vertices instead."""
    return _run(_native.unmirror_meshes, UnmirrorCost, document)


def prune_nodes(document: Document, keep: str | Iterable[str] = ()) -> tuple[Document, PruneCost]:
    """Removes default cameras, control nodes and hidden meshes, unless they fit `keep`."""
    return _run(_native.prune_nodes, PruneCost, document, _listed(keep))


def find_contacts(document: Document,
                  feet: str | Iterable[str] = ()) -> tuple[Document, ContactsCost]:
    """Gives every clip a channel "contact" on each foot, which is 1 while the foot is planted.

    Without `feet`, they are the ends of the limbs that the skeleton stands on.
    """
    return _run(_native.find_contacts, ContactsCost._unpack, document, _listed(feet))


def mark_footsteps(document: Document, feet: str | Iterable[str]) -> tuple[Document, FootstepCost]:
    """Gives every clip an event as each contact of one of `feet` starts, named after that joint."""
    return _run(_native.mark_footsteps, FootstepCost, document, _listed(feet))


def extract_root_motion(document: Document, *, turn: bool = False, to_root_joint: bool = False,
                        keep_travel: str | Iterable[str] = ()) -> tuple[Document, RootMotionCost]:
    """Takes the travel out of every clip but those of `keep_travel`, or moves it to a root."""
    return _run(_native.extract_root_motion, RootMotionCost._unpack, document, turn, to_root_joint,
                _listed(keep_travel))


def measure_seams(document: Document) -> list[Seam]:
    """How far each clip jumps from its end back to its start."""
    return [Seam(*seam) for seam in _native.measure_seams(pack_document(document))]


def loop_clips(document: Document, clips: str | Iterable[str]) -> tuple[Document, LoopCost]:
    """Makes the clips whose names fit `clips` end as they start, in pose and in speed."""
    return _run(_native.loop_clips, LoopCost._unpack, document, _listed(clips))


def pin_feet(document: Document, clips: str | Iterable[str], *,
             feet: str | Iterable[str] = ()) -> tuple[Document, PinCost]:
    """Bends the legs so that planted feet do not slide, in the clips whose names fit `clips`."""
    return _run(_native.pin_feet, PinCost._unpack, document, _listed(clips), _listed(feet))


def mirror_clips(document: Document, clips: Mirrors) -> tuple[Document, MirrorCost]:
    """Appends mirror images: "walk" adds "walk_mirrored", and {"right": "left"} adds "right"."""
    return _run(_native.mirror_clips, MirrorCost, document, _mirrors(clips))
