"""Arrays of transforms, and what any of them can do."""

from __future__ import annotations

from dataclasses import dataclass
from typing import (TYPE_CHECKING, Any, ClassVar, Generic, Iterator, Literal, NoReturn, Sequence,
                    TypeVar, cast)

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from ._arrays import Floats, Operand, call, choice, float_dtype, quaternions, shaped, vectors

if TYPE_CHECKING:
    from ._types import VQ, VQM, VQS, VQV, Affine, DualQuat

Rule = Literal["classic", "softimage", "aligned", "compensate"]
RULES: tuple[Rule, ...] = ("classic", "softimage", "aligned", "compensate")

T = TypeVar("T", bound="Transforms")


@dataclass(frozen=True)
class Fit(Generic[T]):
    """The nearest transforms of a narrower type, and what each loses.

    `residual` is the furthest that the tip of an axis moved, as a share of the longest axis.
    """

    value: T
    residual: Floats


class Transforms:
    """An array of transforms of one type, which indexes and broadcasts as NumPy's arrays do.

    Points are row vectors, so products read from left to right: `points @ local @ parent`.
    That is the opposite of SciPy's order.
    """

    __slots__ = ("_array",)
    _array: Floats
    _parts: ClassVar[tuple[str, ...]]  # The constructor's arguments.
    _width: ClassVar[int]
    _kind: ClassVar[str]
    _by_kind: ClassVar[dict[str, type[Transforms]]] = {}

    # Makes `points @ transforms` come to __rmatmul__.
    __array_ufunc__ = None

    def __init_subclass__(cls) -> None:
        if "_width" in vars(cls):
            cls._kind = cls.__name__
            Transforms._by_kind[cls._kind] = cls

    @classmethod
    def from_array(cls: type[T], array: ArrayLike) -> T:
        """Wraps numbers in the layout of `array`, without copying or normalising them."""
        result = object.__new__(cls)
        result._array = shaped(array, "array", (cls._width,), float_dtype(array))
        return result

    @classmethod
    def identity(cls: type[T], shape: int | tuple[int, ...] = (), dtype: DTypeLike = float) -> T:
        """An array of transforms that do nothing."""
        one = cls().astype(dtype).array
        return cls.from_array(np.broadcast_to(one, (*np.broadcast_shapes(shape), one.size)).copy())

    @classmethod
    def stack(cls: type[T], items: Sequence[T]) -> T:
        """Joins arrays of this type and of one shape along a new first axis."""
        return cls.from_array(np.stack([cls._require(item, "each item").array for item in items]))

    @classmethod
    def _require(cls: type[T], value: object, name: str) -> T:
        if not isinstance(value, cls):
            raise TypeError(f"{name} must be a rigor.{cls.__name__}, not {type(value).__name__}")
        return value

    @property
    def array(self) -> Floats:
        """The numbers themselves, of shape (*shape, n), laid out as the C++ type is."""
        return self._array

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of the array of transforms: () for a single one."""
        return self._array.shape[:-1]

    @property
    def dtype(self) -> np.dtype[Any]:
        """float32 or float64."""
        return self._array.dtype

    def astype(self: T, dtype: DTypeLike) -> T:
        """A copy in float32 or float64."""
        return self.from_array(self._array.astype(float_dtype(dtype=dtype), order="C"))

    def copy(self: T) -> T:
        """A contiguous copy."""
        return self.from_array(self._array.copy())

    def reshape(self: T, *shape: Any) -> T:
        """The same transforms in another shape, as `numpy.ndarray.reshape` would give them."""
        sizes = np.broadcast_to(0, self.shape).reshape(*shape).shape
        return self.from_array(self._array.reshape(*sizes, self._width))

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("a single transform has no length")
        return self.shape[0]

    def __bool__(self) -> bool:
        return True

    def __iter__(self: T) -> Iterator[T]:
        return (self[i] for i in range(len(self)))

    def __getitem__(self: T, index: Any) -> T:
        return self.from_array(self._array[_element_index(index)])

    def __setitem__(self: T, index: Any, value: T) -> None:
        self._array[_element_index(index)] = self._require(value, "the value")._array

    def __array__(self, dtype: object = None, copy: object = None) -> NoReturn:
        raise TypeError("transforms are not an ndarray: use `.array` or `.to_matrix(vectors=...)`")

    def __reduce__(self) -> tuple[Any, ...]:
        return self.from_array, (self._array,)

    def __repr__(self) -> str:
        opening = f"{type(self).__name__}("
        lines = []
        for name in self._parts:
            prefix = f"{' ' * len(opening)}{name}="
            numbers = np.array2string(getattr(self, name), separator=", ", prefix=prefix,
                                      precision=6, suppress_small=True)
            lines.append(prefix + numbers)
        dtype = ", dtype=float32" if self.dtype == np.float32 else ""
        return opening + ",\n".join(lines).lstrip() + dtype + ")"

    def __matmul__(self, parent: Transforms) -> Transforms:
        """`child @ parent` applies `child`, then `parent`. See `rigor.mul`."""
        if not isinstance(parent, Transforms):
            raise TypeError("points are row vectors: write `points @ transforms`")
        return mul(self, parent)

    def __rmatmul__(self, points: ArrayLike) -> Floats:
        return self.transform_points(points)

    def __mul__(self, other: object) -> Transforms:
        raise TypeError("write `child @ parent`, which applies `child` first; "
                        "in SciPy that would be `parent * child`")

    def transform_points(self, points: ArrayLike) -> Floats:
        """Scales, rotates and translates points of shape (..., 3). Also written `points @ self`."""
        return self._apply("transform_points", points, "points")

    def transform_vectors(self, vectors: ArrayLike) -> Floats:
        """As `transform_points`, without the translation."""
        return self._apply("transform_vectors", vectors, "vectors")

    def transform_normals(self, normals: ArrayLike) -> Floats:
        """Keeps unit normals at a right angle to their surface, and on the same side of it."""
        return self._apply("transform_normals", normals, "normals")

    def inverse(self) -> Transforms:
        """The inverses, which for a VQV are VQMs. Raises `rigor.Error` if one has none."""
        return wrap(call("inverse", operand(self), failure="the transform has no inverse")[0])

    def to_matrix(self, *, vectors: Literal["row", "column"]) -> Floats:
        """Matrices of shape (..., 4, 4). You must say which convention you want.

        vectors="row": `[x, y, z, 1] @ m`, with the origin in the last row (rigor, Maya, USD).
        vectors="column": `m @ [x, y, z, 1]`, with it in the last column (SciPy, Blender).
        """
        rows = call("to_matrix", operand(self))[0].array.reshape(*self.shape, 4, 4)
        return in_convention(rows, vectors)

    def to_vq(self) -> VQ:
        """Exact, from a VQ or a DualQuat. For wider types see `nearest_vq`."""
        return cast("VQ", self._widen("vq"))

    def to_dual_quat(self) -> DualQuat:
        """Exact, from a VQ."""
        return cast("DualQuat", self._widen("dual_quat"))

    def to_vqs(self) -> VQS:
        """Exact, from a narrower type. For wider types see `nearest_vqs`."""
        return cast("VQS", self._widen("vqs"))

    def to_vqv(self) -> VQV:
        """Exact, from a narrower type. For wider types see `nearest_vqv`."""
        return cast("VQV", self._widen("vqv"))

    def to_vqm(self) -> VQM:
        """Exact, from a narrower type. For an Affine see `polar`."""
        return cast("VQM", self._widen("vqm"))

    def to_affine(self) -> Affine:
        """Exact, from any type. Like the others, it returns `self` if that has the type already."""
        return cast("Affine", self._widen("affine"))

    def polar(self) -> VQM:
        """A symmetric stretch, then a rotation. Always exact. A mirror negates the stretch."""
        return cast("VQM", wrap(call("polar", operand(self.to_affine()))[0]))

    def nearest_vq(self) -> Fit[VQ]:
        """The nearest rigid transforms, and their residuals."""
        return self._nearest("nearest_vq")

    def nearest_vqs(self) -> Fit[VQS]:
        """The nearest transforms with one scale, which is negative for a mirror."""
        return self._nearest("nearest_vqs")

    def nearest_vqv(self, signs: ArrayLike | None = None, rotation: Any = None) -> Fit[VQV]:
        """Decomposes into scale, rotation and translation. The residual is rounding or shear.

        A matrix does not record which axes were mirrored, nor the rotation about a collapsed one.
        Give the authored scale as `signs`, or a `rotation` near the answer, such as the last
        frame's. Without hints a mirror goes on x.
        """
        hints = [] if signs is None else [vectors(signs, "signs", self.dtype)]
        if rotation is not None:
            hints.append(quaternions(rotation, "rotation", self.dtype))
        return self._nearest("nearest_vqv", *hints)

    def _apply(self, operation: str, values: ArrayLike, name: str) -> Floats:
        given = vectors(values, name, float_dtype(self._array, values))
        return call(operation, given, operand(self))[0].array

    def _widen(self, name: str) -> Transforms:
        if name.replace("_", "") == self._kind.lower():
            return self
        try:
            return wrap(call(f"to_{name}", operand(self))[0])
        except TypeError:
            instead = {"vqm": "polar", "dual_quat": "nearest_vq"}.get(name, f"nearest_{name}")
            raise TypeError(f"to_{name} could lose part of this {type(self).__name__}: "
                            f"use {instead}") from None

    def _nearest(self, operation: str, *hints: Operand) -> Fit[Any]:
        value, residual = call(operation, operand(self.to_affine()), *hints)
        return Fit(wrap(value), residual.array[..., 0])


def _element_index(index: Any) -> tuple[Any, ...]:
    """An index that leaves the last axis whole."""
    return (*(index if isinstance(index, tuple) else (index,)), slice(None))


def operand(transforms: Transforms) -> Operand:
    return Operand(Transforms._require(transforms, "the operand")._kind, transforms.array)


def wrap(result: Operand) -> Transforms:
    return Transforms._by_kind[result.kind].from_array(result.array)


def in_convention(matrices: Floats, vectors: str) -> Floats:
    """Converts between row matrices and the named convention, in either direction."""
    is_row = choice(vectors, "vectors", ("row", "column")) == "row"
    return matrices if is_row else matrices.swapaxes(-1, -2)


def mul(child: Transforms, parent: Transforms, rule: Rule | None = None) -> Transforms:
    """Applies `child`, then `parent`, in the narrowest type that holds the result exactly.

    Two VQVs have four products, so they need a `rule`. Under "classic" the result is a VQM.
    """
    operands = operand(child), operand(parent)
    if rule is not None:
        return wrap(call("mul/" + choice(rule, "rule", RULES), operand(child.to_vqv()),
                         operand(parent.to_vqv()))[0])
    if operands[0].kind == operands[1].kind == "VQV":
        raise TypeError("two VQVs have four products: name one, as in "
                        "rigor.mul(child, parent, rule='classic')")
    return wrap(call("mul", *operands)[0])
