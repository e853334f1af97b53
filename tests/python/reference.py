"""Seeded transforms, and their matrices as NumPy and SciPy compute them."""

import numpy as np
from scipy.spatial.transform import Rotation

import rigor

TYPES = [rigor.VQ, rigor.DualQuat, rigor.VQS, rigor.VQV, rigor.VQM, rigor.Affine]


def random(kind, shape, dtype=np.float64, seed=0):
    """Transforms, and their float64 matrices for row vectors."""
    rng = np.random.default_rng(seed)
    rotation = rng.normal(size=(*shape, 4))
    translation = rng.uniform(-2, 2, (*shape, 3))
    scale = rng.uniform(0.5, 2, (*shape, 3)) * rng.choice([-1, 1], (*shape, 3))
    stretch = np.eye(3) * np.ones((*shape, 1, 1))
    if kind is rigor.VQS:
        stretch = stretch * scale[..., :1, None]
    elif kind in (rigor.VQV, rigor.VQM, rigor.Affine):
        stretch = stretch * scale[..., None]
    if kind in (rigor.VQM, rigor.Affine):
        stretch = stretch + rng.uniform(-0.1, 0.1, stretch.shape)

    turn = Rotation.from_quat(rotation.reshape(-1, 4)).as_matrix().reshape(*shape, 3, 3)
    matrix = np.eye(4) * np.ones((*shape, 1, 1))
    matrix[..., :3, :3] = stretch @ turn.swapaxes(-1, -2)
    matrix[..., 3, :3] = translation

    if kind is rigor.Affine:
        return kind(matrix[..., :3, :3], translation, dtype=dtype), matrix
    if kind is rigor.DualQuat:
        return rigor.VQ(rotation, translation, dtype=dtype).to_dual_quat(), matrix
    last = {rigor.VQ: [], rigor.VQS: [scale[..., 0]], rigor.VQV: [scale], rigor.VQM: [stretch]}
    return kind(rotation, translation, *last[kind], dtype=dtype), matrix


def assert_close(got, wanted):
    """Compares transforms, by their row matrices, or arrays, to the precision of `got`."""
    got, wanted = (value.to_matrix(vectors="row") if isinstance(value, rigor.Transforms) else value
                   for value in (got, wanted))
    assert got.shape == np.shape(wanted)
    tolerance = 2e-5 if got.dtype == np.float32 else 1e-12
    np.testing.assert_allclose(got, wanted, rtol=tolerance, atol=tolerance, equal_nan=False)


def about_z(degrees):
    return Rotation.from_euler("z", degrees, degrees=True)
