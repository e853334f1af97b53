import json

import numpy as np
import pytest
from reference import about_z, assert_close, random

import rigor


def test_classic_worlds_are_matrix_products_in_any_order_of_joints(dtype):
    local, matrix = random(rigor.VQV, (2, 3, 4), dtype)
    world = rigor.Skeleton([2, -1, 1, -1]).local_to_world(local)
    first, root, middle, lone = np.moveaxis(matrix, 2, 0)
    assert world.dtype == dtype
    assert_close(world, np.stack([first @ middle @ root, root, middle @ root, lone], axis=2))


def test_each_joint_follows_its_own_rule(dtype):
    skeleton = rigor.Skeleton([-1, 0, 0, 0], ["classic", "classic", "softimage", "compensate"])
    child = rigor.VQV(about_z(90))
    local = rigor.VQV.stack([rigor.VQV(scale=[2, 3, 1]), child, child, child]).astype(dtype)
    assert_close([1, 0, 0] @ skeleton.local_to_world(local)[1:], [[0, 3, 0], [0, 2, 0], [0, 1, 0]])
    assert skeleton.with_rule("aligned").rules == ["aligned"] * 4


def test_worlds_agree_with_blender_and_ufbx(root, dtype):
    path = root.parent / "shared/reference/rules.json"
    if not path.exists():
        pytest.skip("needs the reference data in ../shared")
    for tree in json.loads(path.read_text()):
        column = {key: [node[key] for node in tree["nodes"]] for key in tree["nodes"][0]}
        local = rigor.VQV(column["rotation"], column["translation"], column["scale"], dtype=dtype)
        world = rigor.Skeleton(column["parent"], column["rule"]).local_to_world(local)
        assert_close(world.array.astype(np.float32), tree["world"])


@pytest.mark.parametrize("rule", rigor.RULES)
def test_worlds_come_back_to_locals(rule):
    local, matrix = random(rigor.VQV, (5, 3), np.float32)
    skeleton = rigor.Skeleton([-1, 0, 1], rule)
    fit = skeleton.world_to_local(skeleton.local_to_world(local), hint=local)
    assert_close(fit.value, matrix)
    assert_close(fit.residual, np.zeros(5))


def test_what_cannot_be_solved_is_reported():
    world = rigor.VQV(about_z([[0], [45]]), scale=[[2, 1, 1], [1, 1, 1]])
    skeleton = rigor.Skeleton([-1, 0])
    # The nearest local misses by 0.25 along a diagonal, which the parent stretches by √2.5.
    assert skeleton.world_to_local(world).residual == pytest.approx(0.25 * 2.5**0.5, abs=1e-6)
    assert skeleton.world_to_local(rigor.VQS(scale=[0, 1])).undetermined == 1


def test_a_skeleton_gives_back_its_description():
    skeleton = rigor.Skeleton([1, -1], names=["手", "hip"], rest=rigor.VQS(scale=[2, 3]))
    assert (skeleton.names, skeleton.parents.tolist(), len(skeleton)) == (["手", "hip"], [1, -1], 2)
    assert skeleton.rest.scale.tolist() == [[2, 2, 2], [3, 3, 3]]


def test_no_joints_and_no_poses_are_ordinary(dtype):
    assert rigor.Skeleton([]).local_to_world(rigor.VQ.identity((3, 0), dtype)).shape == (3, 0)
    assert rigor.Skeleton([-1]).local_to_world(rigor.VQ.identity((0, 1), dtype)).shape == (0, 1)


@pytest.mark.parametrize("mistake, error, message", [
    (lambda: rigor.Skeleton([1, 0]), rigor.Error, "cycle|ancestor"),
    (lambda: rigor.Skeleton([-1, 5]), rigor.Error, "parent"),
    (lambda: rigor.Skeleton([-1, 2**32]), TypeError, "32 bits"),
    (lambda: rigor.Skeleton([-1, 0.5]), TypeError, "integers"),
    (lambda: rigor.Skeleton([[-1]]), ValueError, r"shape \(joints,\)"),
    (lambda: rigor.Skeleton([-1, 0], ["classic"]), ValueError, r"rules must have shape \(2,\)"),
    (lambda: rigor.Skeleton([-1]).local_to_world(rigor.VQV.identity(3)), ValueError, r"\.\., 1\)"),
    (lambda: rigor.Skeleton([-1]).local_to_world(np.eye(4)), TypeError, "local must be a rigor"),
])
def test_a_mistake_is_named(mistake, error, message):
    with pytest.raises(error, match=message):
        mistake()
