import itertools

import numpy as np
import pytest
from reference import TYPES, about_z, assert_close, random
from scipy.spatial.transform import Rotation, Slerp

import rigor

# 37 elements take the SIMD kernels and end inside a vector; 3 take the scalar loops.
SIZES = [(), (3,), (37,)]


@pytest.mark.parametrize("shape", SIZES)
def test_a_product_of_any_two_types_is_the_product_of_their_matrices(shape, dtype):
    for first, second in itertools.product(TYPES, TYPES):
        child, child_matrix = random(first, shape, dtype, seed=1)
        parent, parent_matrix = random(second, shape, dtype, seed=2)
        rule = "classic" if first is second is rigor.VQV else None
        world = rigor.mul(child, parent, rule)
        assert world.dtype == dtype
        assert_close(world, child_matrix @ parent_matrix)


def test_a_product_has_the_narrowest_type_that_holds_it():
    assert type(rigor.VQ() @ rigor.VQS()) is rigor.VQS
    assert type(rigor.VQV() @ rigor.VQS()) is rigor.VQV
    assert type(rigor.VQS() @ rigor.VQV()) is rigor.VQM


@pytest.mark.parametrize("rule, tip", [("classic", [2 + 3**0.5, 0.5, 0]),
                                       ("softimage", [2 + 3**0.5, 1, 0]),
                                       ("aligned", [2 + 3**0.5, 1, 0]),
                                       ("compensate", [2 + 3**0.5 / 2, 0.5, 0])])
def test_each_rule_has_its_own_product(rule, tip, dtype):
    child = rigor.VQV(about_z(30), np.tile([1, 0, 0], (37, 1)), dtype=dtype)
    parent = rigor.VQV(scale=np.tile([2, 1, 1], (37, 1)), dtype=dtype)
    assert_close([1, 0, 0] @ rigor.mul(child, parent, rule), np.tile(tip, (37, 1)))


def test_a_product_that_could_be_misread_is_refused():
    with pytest.raises(TypeError, match="four products"):
        rigor.VQV() @ rigor.VQV()
    with pytest.raises(TypeError, match="child @ parent"):
        rigor.VQ() * rigor.VQ()
    with pytest.raises(TypeError, match="points @ transforms"):
        rigor.VQ() @ np.zeros(3)
    with pytest.raises(ValueError, match="'classic', 'softimage'"):
        rigor.mul(rigor.VQV(), rigor.VQV(), "maya")


@pytest.mark.parametrize("shape", SIZES)
@pytest.mark.parametrize("kind", TYPES)
def test_inverses_points_vectors_and_normals_agree_with_numpy(kind, shape, dtype):
    transforms, matrix = random(kind, shape, dtype)
    assert_close(transforms.inverse(), np.linalg.inv(matrix))
    assert_close(transforms.to_affine(), matrix)

    units = Rotation.random(37, 1).apply([1, 0, 0])[:shape[0] if shape else None].astype(dtype)
    axes = matrix[..., :3, :3]
    turned = (units[:, None] @ axes)[:, 0]
    normals = (units[:, None] @ np.linalg.inv(axes).swapaxes(-1, -2))[:, 0]
    assert_close(units @ transforms, turned + matrix[..., 3, :3])
    assert_close(transforms.transform_vectors(units), turned)
    got = transforms.transform_normals(units)
    assert_close(got.astype(np.float32), normals / np.linalg.norm(normals, axis=-1, keepdims=True))


@pytest.mark.parametrize("kind", [rigor.VQS, rigor.VQV, rigor.Affine])
def test_a_missing_inverse_is_named_by_its_index(kind, dtype):
    scale = np.ones((2, 20), dtype)
    scale[1, 7] = 0
    flat = getattr(rigor.VQS(scale=scale), "to_" + kind.__name__.lower())()
    with pytest.raises(rigor.Error, match=r"index \[1, 7\].*no inverse"):
        flat.inverse()


def test_scipy_rotations_go_in_and_come_out_and_compose_the_other_way():
    first, second = Rotation.random(5, 1), Rotation.random(5, 2)
    product = rigor.VQ(first) @ rigor.VQ(second)
    assert_close(product.scipy_rotation().as_matrix(), (second * first).as_matrix())
    assert_close([1, 2, 3] @ product, second.apply(first.apply([1, 2, 3])))


def test_matrices_need_their_convention_named(dtype):
    transforms, rows = random(rigor.Affine, (4,), dtype)
    columns = rows.swapaxes(-1, -2)
    assert_close(transforms.to_matrix(vectors="column"), columns)
    assert_close(rigor.Affine.from_matrix(rows.astype(dtype), vectors="row"), rows)
    assert_close(rigor.Affine.from_matrix(columns.astype(dtype), vectors="column"), rows)
    with pytest.raises(TypeError, match="vectors"):
        transforms.to_matrix()
    with pytest.raises(rigor.Error, match="pass vectors='column'"):
        rigor.Affine.from_matrix(columns, vectors="row")


@pytest.mark.parametrize("t", [0.3, np.linspace(0, 1, 37)])
def test_slerp_agrees_with_scipy(t, dtype):
    a, b = (random(rigor.VQS, (37,), dtype, seed)[0] for seed in (1, 2))
    got = rigor.slerp(a, b, t)
    for i, share in enumerate(np.broadcast_to(t, 37)):
        turn = Slerp([0, 1], Rotation.from_quat([a.rotation[i], b.rotation[i]]))(share)
        translation, scale = np.split(a.array[i, 4:] * (1 - share) + b.array[i, 4:] * share, [3])
        assert_close(got[i].astype(np.float32), rigor.VQS(turn, translation, scale[0]))


def test_paths_take_their_worked_values(dtype):
    start = rigor.VQS(translation=np.tile([1, 0, 0], (37, 1)), dtype=dtype)
    end = rigor.VQS(about_z(90), np.tile([0, 1, 0], (37, 1)), 4, dtype=dtype)
    assert_close(rigor.lerp(start, end, 0.5)[36], rigor.VQS(about_z(45), [0.5, 0.5, 0], 2.5))
    assert_close(rigor.slerp(start[0], end[0], [0, 0.5, 1], scale="exponential").scale, [1, 2, 4])
    ends = (rigor.VQ(one.rotation[0], one.translation[0]).to_dual_quat() for one in (start, end))
    assert_close(rigor.sclerp(*ends, 0.5), rigor.VQ(about_z(45), [0.5**0.5, 0.5**0.5, 0]))
    with pytest.raises(TypeError, match="slerp does not take Affine"):
        rigor.slerp(rigor.Affine(), rigor.Affine(), 0.5)


def test_decomposition_brings_back_authored_parts_from_hints(dtype):
    authored, matrix = random(rigor.VQV, (50,), dtype)
    for hints in ({"signs": authored.scale}, {"rotation": authored.rotation},
                  {"signs": authored.scale, "rotation": authored.scipy_rotation()}):
        fit = authored.to_affine().nearest_vqv(**hints)
        assert_close(fit.value.scale, authored.scale)
        assert_close(fit.value, matrix)
        assert_close(fit.residual, np.zeros(50))


def test_narrowing_reports_what_it_loses():
    sheared = rigor.VQ(about_z(45)) @ rigor.VQV(scale=[2, 1, 1])
    assert sheared.nearest_vqv().residual == pytest.approx(0.1**0.5)
    assert_close(sheared.polar(), sheared)
    assert rigor.VQV(scale=[4, 1, 1]).nearest_vqs().value.scale == pytest.approx(2)
    assert rigor.VQS(scale=2).nearest_vq().residual == pytest.approx(0.5)
    with pytest.raises(TypeError, match="use nearest_vqs"):
        sheared.to_vqs()


@pytest.mark.parametrize("order", ["xyz", "xzy", "yzx", "yxz", "zxy", "zyx"])
def test_euler_angles_agree_with_scipy(order):
    angles = np.random.default_rng(0).uniform(-1.5, 1.5, (20, 3))
    wanted = Rotation.from_euler(order, angles[:, ["xyz".index(axis) for axis in order]])
    assert_close(rigor.VQ(rigor.from_euler(angles, order)), rigor.VQ(wanted))
    assert_close(rigor.to_euler(wanted, order), angles)
    assert_close(rigor.to_euler(wanted, order, hint=angles + 6), angles + 2 * np.pi)


def test_axis_and_angle_broadcast():
    turns = rigor.from_axis_angle([0, 0, 5], np.radians([0, 180]))
    assert_close(turns, [[0, 0, 0, 1], [0, 0, 1, 0]])
