"""The six types: how each is made from its parts, and views of those parts."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, Literal, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from ._arrays import Floats, Operand, call, common_shape, float_dtype, numbers, quaternions
from ._arrays import shaped, vectors
from ._transforms import Transforms, in_convention, operand

if TYPE_CHECKING:
    from scipy.spatial.transform import Rotation

P = TypeVar("P", bound="_Rotating")

_NO_TURN = (0, 0, 0, 1)
_ZERO = (0, 0, 0)
_IDENTITY = ((1, 0, 0), (0, 1, 0), (0, 0, 1))


def _join(*parts: Floats) -> Floats:
    """Broadcasts the parts and lays them side by side."""
    shape = common_shape(*(part.shape[:-1] for part in parts))
    widths = [part.shape[-1] for part in parts]
    joined = np.empty((*shape, sum(widths)), parts[0].dtype)
    for part, end, width in zip(parts, np.cumsum(widths), widths):
        joined[..., end - width:end] = part
    return joined


def _nine(matrices: ArrayLike, name: str, dtype: DTypeLike) -> Floats:
    array = shaped(matrices, name, (3, 3), dtype)
    return array.reshape(*array.shape[:-2], 9)


class _Part:
    """One part of each transform: a writable view of its numbers from `start` on."""

    def __init__(self, start: int, tail: tuple[int, ...]) -> None:
        self._columns = slice(start, start + math.prod(tail))
        self._tail = tail

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, transforms: Transforms | None, owner: type | None = None) -> Floats:
        if transforms is None:
            return cast(Floats, self)
        return transforms.array[..., self._columns].reshape(transforms.shape + self._tail)

    def __set__(self, transforms: Transforms, value: Any) -> None:
        self.__get__(transforms)[...] = shaped(value, self._name, self._tail, transforms.dtype)


class _Rotations(_Part):
    def __set__(self, transforms: Transforms, value: Any) -> None:
        super().__set__(transforms, quaternions(value, self._name, transforms.dtype).array)


class _Rotating(Transforms):
    """A type that keeps its rotation and its translation apart."""

    __slots__ = ()

    def _build(self, rotation: Any, translation: ArrayLike, last: Floats) -> None:
        self._array = _join(quaternions(rotation, "rotation", last.dtype).array,
                            vectors(translation, "translation", last.dtype).array, last)

    rotation = _Rotations(0, (4,))
    """A view of the unit quaternions, (..., 4), as x, y, z, w."""

    translation = _Part(4, (3,))
    """A view of the translations, (..., 3)."""

    def scipy_rotation(self) -> Rotation:
        """The rotations alone, as a `scipy.spatial.transform.Rotation`."""
        from scipy.spatial.transform import Rotation
        return Rotation.from_quat(self.rotation)

    def normalize(self: P) -> P:
        """Restores the rotations' unit length, which long chains of products wear away."""
        return self.from_array(call("normalize", operand(self))[0].array)


class VQ(_Rotating):
    """Rigid transforms: a rotation, then a translation.

    `rotation` is a SciPy Rotation, or quaternions (..., 4) as x, y, z, w, which are normalised.
    `translation` is (..., 3). The parts broadcast together.
    """

    __slots__ = ()
    _parts = ("rotation", "translation")
    _width = 8  # The last is padding.

    def __init__(self, rotation: Any = _NO_TURN, translation: ArrayLike = _ZERO, *,
                 dtype: DTypeLike | None = None) -> None:
        dtype = float_dtype(rotation, translation, dtype=dtype)
        self._build(rotation, translation, np.zeros(1, dtype))


class VQS(_Rotating):
    """As VQ, after one `scale` of shape (...), which may be negative."""

    __slots__ = ()
    _parts = ("rotation", "translation", "scale")
    _width = 8

    def __init__(self, rotation: Any = _NO_TURN, translation: ArrayLike = _ZERO,
                 scale: ArrayLike = 1, *, dtype: DTypeLike | None = None) -> None:
        dtype = float_dtype(rotation, translation, scale, dtype=dtype)
        self._build(rotation, translation, numbers(scale, "scale", dtype).array)

    scale = _Part(7, ())
    """A view of the scales, (...)."""


class VQV(_Rotating):
    """As VQ, after a `scale` for each axis, (..., 3): a transform as artists author it."""

    __slots__ = ()
    _parts = ("rotation", "translation", "scale")
    _width = 10

    def __init__(self, rotation: Any = _NO_TURN, translation: ArrayLike = _ZERO,
                 scale: ArrayLike = (1, 1, 1), *, dtype: DTypeLike | None = None) -> None:
        dtype = float_dtype(rotation, translation, scale, dtype=dtype)
        self._build(rotation, translation, vectors(scale, "scale", dtype).array)

    scale = _Part(7, (3,))
    """A view of the scales, (..., 3)."""


class VQM(_Rotating):
    """As VQ, after a `stretch` (..., 3, 3) for row vectors, which holds scale and shear."""

    __slots__ = ()
    _parts = ("rotation", "translation", "stretch")
    _width = 16

    def __init__(self, rotation: Any = _NO_TURN, translation: ArrayLike = _ZERO,
                 stretch: ArrayLike = _IDENTITY, *, dtype: DTypeLike | None = None) -> None:
        dtype = float_dtype(rotation, translation, stretch, dtype=dtype)
        self._build(rotation, translation, _nine(stretch, "stretch", dtype))

    stretch = _Part(7, (3, 3))
    """A view of the stretches, (..., 3, 3)."""


class Affine(Transforms):
    """Any affine maps: `point @ axes + origin`. The rows of `axes` are the x, y and z axes."""

    __slots__ = ()
    _parts = ("axes", "origin")
    _width = 12

    def __init__(self, axes: ArrayLike = _IDENTITY, origin: ArrayLike = _ZERO, *,
                 dtype: DTypeLike | None = None) -> None:
        dtype = float_dtype(axes, origin, dtype=dtype)
        self._array = _join(_nine(axes, "axes", dtype), vectors(origin, "origin", dtype).array)

    @classmethod
    def from_matrix(cls, matrix: ArrayLike, *, vectors: Literal["row", "column"]) -> Affine:
        """From matrices (..., 4, 4) in the convention that you name: see `to_matrix`.

        Raises `rigor.Error` for a projection, as a matrix in the other convention appears to be.
        """
        rows = in_convention(shaped(matrix, "matrix", (4, 4), float_dtype(matrix)), vectors)
        other = "column" if vectors == "row" else "row"
        failure = (f"the matrix's last {other} is not (0, 0, 0, 1); "
                   f"if it holds the translation, pass vectors={other!r}")
        flat = Operand("4x4", rows.reshape(*rows.shape[:-2], 16))
        return cls.from_array(call("from_matrix", flat, failure=failure)[0].array)

    axes = _Part(0, (3, 3))
    """A view of the axes, (..., 3, 3), one in each row."""

    origin = _Part(9, (3,))
    """A view of the origins, (..., 3)."""


class DualQuat(Transforms):
    """Rigid transforms that blend along screws. `VQ.to_dual_quat` is the usual way to make them.

    `real` and `dual` are (..., 4), as x, y, z, w, and are normalised together.
    """

    __slots__ = ()
    _parts = ("real", "dual")
    _width = 8

    def __init__(self, real: ArrayLike = _NO_TURN, dual: ArrayLike = (0, 0, 0, 0), *,
                 dtype: DTypeLike | None = None) -> None:
        dtype = float_dtype(real, dual, dtype=dtype)
        quaternions(real, "real", dtype)  # Refuses a zero.
        both = _join(shaped(real, "real", (4,), dtype), shaped(dual, "dual", (4,), dtype))
        self._array = call("normalize", Operand(self._kind, both))[0].array

    real = _Part(0, (4,))
    """A view of the rotations, (..., 4)."""

    dual = _Part(4, (4,))
    """A view of the dual parts, (..., 4)."""
