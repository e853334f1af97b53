"""How arrays of transforms behave as arrays: shapes, dtypes, views, memory and threads."""

import pickle
import sys
import threading
import tracemalloc

import numpy as np
import pytest
from reference import TYPES, assert_close, random

import rigor


@pytest.mark.parametrize("first, second", [((5, 1), (20,)), ((), (2, 20)), ((2, 1, 3), (4, 1)),
                                           ((2, 3, 20), (2, 3, 20)), ((2, 1, 20), (3, 20))])
def test_shapes_broadcast_as_numpys_do(first, second, dtype):
    a, a_matrix = random(rigor.VQS, first, dtype, seed=1)
    b, b_matrix = random(rigor.VQS, second, dtype, seed=2)
    assert_close(a @ b, a_matrix @ b_matrix)


@pytest.mark.parametrize("index", [np.s_[::-1], np.s_[:, ::2], np.s_[..., 3], np.s_[None, 1],
                                   np.s_[[2, 0]], np.s_[:0], np.arange(120).reshape(3, 40) > 70])
def test_indexing_picks_whole_transforms(index, dtype):
    a, matrix = random(rigor.Affine, (3, 40), dtype)
    picked = matrix.reshape(-1, 4, 4)[np.arange(120).reshape(3, 40)[index]]
    assert_close(a[index] @ a[index], picked @ picked)


def test_any_memory_layout_gives_the_same_numbers(dtype):
    a, matrix = random(rigor.VQS, (40,), dtype)
    shifted = np.empty(a.array.size + 1, dtype)[1:].reshape(40, 8)
    unaligned = np.empty(a.array.nbytes + 1, np.uint8)[1:].view(dtype).reshape(40, 8)
    shifted[:] = unaligned[:] = a.array
    swapped = a.array.astype(a.dtype.newbyteorder())
    for numbers in (shifted, unaligned, swapped, np.asfortranarray(a.array)):
        assert_close(rigor.VQS.from_array(numbers) @ a, matrix @ matrix)

    vertices = np.random.default_rng(0).normal(size=(40, 8)).astype(dtype)
    for points in (vertices[:, 2:5], vertices[::-1, :3], vertices[:, :6:2]):
        assert_close(points @ a[0], points @ matrix[0, :3, :3] + matrix[0, 3, :3])


def test_float32_stays_float32_unless_a_float64_array_joins_it():
    single = rigor.VQS(translation=np.zeros(3, np.float32), scale=2)
    assert single.dtype == ([1.0, 2.0, 3.0] @ single).dtype == np.float32
    assert rigor.slerp(single, single, np.linspace(0, 1, 3)).dtype == np.float32
    assert (np.zeros(3) @ single).dtype == (single @ rigor.VQS()).dtype == np.float64
    with pytest.raises(TypeError, match="float32 or float64"):
        rigor.VQ(dtype=int)
    with pytest.raises(TypeError, match="real numbers"):
        rigor.VQ(translation=[1j, 0, 0])


@pytest.mark.parametrize("mistake, message", [
    (lambda: rigor.VQ([0, 0, 1]), r"rotation must have shape \(\.\.\., 4\), not \(3,\)"),
    (lambda: rigor.VQV(scale=2), r"scale must have shape \(\.\.\., 3\), not \(\)"),
    (lambda: np.zeros((3, 5)) @ rigor.VQ(), r"points must have shape \(\.\.\., 3\), not \(3, 5\)"),
    (lambda: rigor.Affine.from_matrix(np.eye(3), vectors="row"), r"shape \(\.\.\., 4, 4\)"),
    (lambda: rigor.VQV.from_array(np.zeros(8)), r"shape \(\.\.\., 10\)"),
    (lambda: rigor.VQ.identity(2) @ rigor.VQ.identity(3), r"\(2,\) and \(3,\) do not broadcast"),
    (lambda: rigor.VQ([[0, 0, 0, 1], [0, 0, 0, 0]]), r"index \[1\]: rotation is zero"),
    (lambda: rigor.VQ([0, 0, np.nan, 1]), "rotation is zero or not finite"),
])
def test_a_wrong_shape_or_value_names_what_was_expected(mistake, message):
    with pytest.raises(ValueError, match=message):
        mistake()


def test_parts_and_slices_are_views():
    numbers = rigor.VQM.identity(4).array
    stretched = rigor.VQM.from_array(numbers)
    stretched[1:].stretch[0, 2, 2] = 5
    stretched.translation[2] = 7
    stretched[3] = stretched[1]
    assert numbers[:, 15].tolist() == [1, 5, 1, 5]
    assert numbers[:, 4].tolist() == [0, 0, 7, 0]


def test_parts_can_be_assigned():
    transforms = rigor.VQS.identity(2)
    transforms.translation += [1, 2, 3]
    transforms.rotation = [0, 0, 3, 4]
    transforms.scale = [5, 6]
    assert_close(transforms.array, [[0, 0, 0.6, 0.8, 1, 2, 3, scale] for scale in (5, 6)])


def test_numpy_is_not_left_to_guess_a_layout():
    with pytest.raises(TypeError, match="to_matrix"):
        np.asarray(rigor.Affine.identity(2))


@pytest.mark.parametrize("kind", TYPES)
def test_arrays_reshape_stack_pickle_and_print(kind, dtype):
    a, matrix = random(kind, (6,), dtype)
    assert_close(a.reshape(-1, 2), matrix.reshape(3, 2, 4, 4))
    assert_close(kind.stack(list(a)), matrix)
    assert_close(pickle.loads(pickle.dumps(a)), matrix)
    assert_close(kind.identity((2, 1), dtype), np.broadcast_to(np.eye(4), (2, 1, 4, 4)))
    again = eval(repr(a), {kind.__name__: kind, "float32": np.float32})
    assert again.dtype == dtype
    assert_close(again.astype(np.float32), matrix)


def test_normalize_restores_unit_rotations():
    worn = rigor.VQS.from_array([0, 0, 3, 4, 1, 2, 3, 5])
    assert_close(worn.normalize().array, [0, 0, 0.6, 0.8, 1, 2, 3, 5])


def test_contiguous_arrays_are_not_copied(dtype):
    poses, _ = random(rigor.VQV, (2000, 10), dtype)
    points = np.ones((2000, 10, 3), dtype)
    skeleton = rigor.Skeleton(np.arange(10) - 1)
    for work in (lambda: points @ poses, lambda: rigor.mul(poses, poses, "aligned").array,
                 lambda: skeleton.local_to_world(poses).array):
        tracemalloc.start()
        result = work()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert result.nbytes <= peak < result.nbytes + points.nbytes / 2


def test_other_threads_run_during_long_calls(arm):
    poses, _ = random(rigor.VQV, (2000, 10))
    skeleton = rigor.Skeleton(np.arange(10) - 1)
    asset = rigor.load(arm)
    times = np.zeros(400, np.float32)
    works = [lambda: rigor.mul(poses, poses, "classic"), lambda: skeleton.local_to_world(poses),
             lambda: asset.pose(times), lambda: rigor.check(asset), lambda: rigor.load(arm)]
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # Now a thread runs only when this one gives way.
    try:
        for work in works:
            go, ran = threading.Event(), threading.Event()
            other = threading.Thread(target=lambda: (go.wait(), ran.set()))
            other.start()
            go.set()
            assert any((work(), ran.is_set())[1] for _ in range(20_000))
            other.join()
    finally:
        sys.setswitchinterval(interval)
