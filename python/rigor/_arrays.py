"""Shapes, dtypes and broadcasting: all that stands between NumPy's arrays and a native kernel."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native

Floats = NDArray[np.floating[Any]]


class Operand(NamedTuple):
    """An array whose last axis holds one element of a kind such as "VQS" or "Vec3"."""

    kind: str
    array: Floats


def float_dtype(*values: object, dtype: DTypeLike | None = None) -> np.dtype[Any]:
    """`dtype` if given. Otherwise float32 if every float array among `values` is, else float64.

    Lists, Python numbers and integers have no say, much as in NumPy's own promotion.
    """
    if dtype is not None:
        if np.dtype(dtype) not in (np.float32, np.float64):
            raise TypeError(f"dtype must be float32 or float64, not {np.dtype(dtype)}")
        return np.dtype(dtype)
    sizes = [v.dtype.itemsize for v in values if isinstance(v, np.ndarray) and v.dtype.kind == "f"]
    return np.dtype(np.float32 if sizes and max(sizes) <= 4 else np.float64)


def shaped(value: ArrayLike, name: str, tail: tuple[int, ...], dtype: DTypeLike) -> Floats:
    """`value` as an array of shape (..., *tail). An array of that dtype is not copied."""
    array = np.asarray(value)
    if array.dtype.kind not in "fiub":
        raise TypeError(f"{name} must hold real numbers, not {array.dtype}")
    if tail and array.shape[-len(tail):] != tail:
        wanted = ", ".join(map(str, tail))
        raise ValueError(f"{name} must have shape (..., {wanted}), not {array.shape}")
    return array.astype(dtype, copy=False)


def vectors(value: ArrayLike, name: str, dtype: DTypeLike) -> Operand:
    return Operand("Vec3", shaped(value, name, (3,), dtype))


def numbers(value: ArrayLike, name: str, dtype: DTypeLike) -> Operand:
    return Operand("number", shaped(value, name, (), dtype)[..., None])


def quaternions(value: Any, name: str, dtype: DTypeLike) -> Operand:
    """Unit quaternions, from a SciPy Rotation or from x, y, z, w of any length."""
    array = shaped(value.as_quat() if hasattr(value, "as_quat") else value, name, (4,), dtype)
    return call("normalize", Operand("Quat", array), failure=f"{name} is zero or not finite")[0]


def choice(value: str, name: str, allowed: tuple[str, ...]) -> str:
    if value not in allowed:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, allowed))}, not {value!r}")
    return value


def common_shape(*shapes: tuple[int, ...]) -> tuple[int, ...]:
    try:
        return np.broadcast_shapes(*shapes)
    except ValueError:
        listed = " and ".join(map(str, shapes))
        raise ValueError(f"the shapes {listed} do not broadcast together") from None


def _stretched(array: Floats, dtype: DTypeLike, shape: tuple[int, ...]) -> Floats:
    array = array.astype(dtype, copy=False)
    return array if array.shape[:-1] == shape else np.broadcast_to(array, shape + array.shape[-1:])


def call(operation: str, *operands: Operand, failure: str = "") -> list[Operand]:
    """Runs a kernel over the broadcast operands. `failure` describes an element with no answer."""
    dtype = float_dtype(*(operand.array for operand in operands))
    kinds = [operand.kind for operand in operands]
    kernel = _native.kernels.get(" ".join([operation, *kinds, f"float{8 * dtype.itemsize}"]))
    if kernel is None:
        raise TypeError(f"{operation} does not take {', '.join(kinds)}")

    shape = common_shape(*(operand.array.shape[:-1] for operand in operands))
    inputs = [_stretched(operand.array, dtype, shape) for operand in operands]
    outputs = [Operand(kind, np.empty((*shape, width), dtype)) for kind, width in kernel.outputs]
    failed = kernel.run(inputs + [output.array for output in outputs])
    if failed is not None:
        index = [int(i) for i in np.unravel_index(failed, shape)]
        raise _native.Error(f"at index {index}: {failure}" if shape else failure)
    return outputs
