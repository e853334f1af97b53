"""Rotations as plain arrays of quaternions, (..., 4), in the order x, y, z, w."""

from __future__ import annotations

from typing import Any, Literal, get_args

from numpy.typing import ArrayLike

from ._arrays import Floats, call, choice, float_dtype, numbers, quaternions, vectors

EulerOrder = Literal["xyz", "xzy", "yzx", "yxz", "zxy", "zyx"]


def from_axis_angle(axis: ArrayLike, angle: ArrayLike) -> Floats:
    """Turns of `angle` radians about `axis`, (..., 3), which may have any length."""
    dtype = float_dtype(axis, angle)
    operands = vectors(axis, "axis", dtype), numbers(angle, "angle", dtype)
    return call("from_axis_angle", *operands)[0].array


def from_euler(angles: ArrayLike, order: EulerOrder = "xyz") -> Floats:
    """Turns in radians about the fixed axes, first letter first, as in FBX, Maya and Blender.

    Whatever the order, `angles[..., 0]` is the turn about x. In SciPy it is the first turn.
    """
    operation = "from_euler/" + choice(order, "order", get_args(EulerOrder))
    return call(operation, vectors(angles, "angles", float_dtype(angles)))[0].array


def to_euler(rotation: Any, order: EulerOrder = "xyz", hint: ArrayLike | None = None) -> Floats:
    """Undoes `from_euler`. With a `hint`, such as the last frame's angles, the nearest to it."""
    dtype = float_dtype(rotation)
    operation = "to_euler/" + choice(order, "order", get_args(EulerOrder))
    hints = [] if hint is None else [vectors(hint, "hint", dtype)]
    return call(operation, quaternions(rotation, "rotation", dtype), *hints)[0].array
