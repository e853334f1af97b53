"""Times rigor against SciPy and NumPy, and prints the table in docs/python.md.

Every contender starts from data that is already in its own form, and must give rigor's numbers.
A time is the least CPU time of 30 runs.
"""

import time
import timeit
from typing import Any, Callable

import numpy as np
import scipy
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

import rigor

Array = NDArray[Any]
Work = Callable[[], Any]

COUNT = 100_000
CHARACTERS = 1024
RNG = np.random.default_rng(0)


def best_times(works: dict[str, Work]) -> dict[str, float]:
    """Milliseconds. The contenders take turns, so that a busy moment favours none."""
    best = dict.fromkeys(works, np.inf)
    for _ in range(10):
        for name, work in works.items():
            runs = timeit.repeat(work, timer=time.process_time, number=1, repeat=3)
            best[name] = min(best[name], 1000 * min(runs))
    return best


def compare(title: str, ours: Work, peers: dict[str, Work]) -> None:
    for work in peers.values():
        np.testing.assert_allclose(work().reshape(ours().shape), ours(), rtol=1e-3, atol=1e-3)
    times = best_times({"rigor": ours, **peers})
    for name in peers:
        print(f"| {title} | {times['rigor']:.2f} | {name} | {times[name]:.1f} "
              f"| {times[name] / times['rigor']:.1f}× |")


def compose_and_apply(dtype: type) -> None:
    """Composes COUNT pairs of rigid transforms, and takes one point through each product."""
    turn, parent_turn = (Rotation.from_quat(RNG.normal(size=(COUNT, 4))) for _ in range(2))
    move, parent_move, points = RNG.normal(size=(3, COUNT, 3))
    child = rigor.VQ(turn, move, dtype=dtype)
    parent = rigor.VQ(parent_turn, parent_move, dtype=dtype)
    our_points: Array = points.astype(dtype)

    def with_rotations() -> Any:
        world_turn, world_move = parent_turn * turn, parent_turn.apply(move) + parent_move
        return world_turn.apply(points) + world_move

    peers = {"SciPy `Rotation`": with_rotations}
    if rigid := getattr(scipy.spatial.transform, "RigidTransform", None):  # From SciPy 1.16.
        first = rigid.from_components(move, turn)
        second = rigid.from_components(parent_move, parent_turn)
        peers["SciPy `RigidTransform`"] = lambda: (second * first).apply(points)
    compare(f"Compose and apply, {np.dtype(dtype)}", lambda: our_points @ (child @ parent), peers)


def humanoid() -> list[int]:
    """The parents of 64 joints: a spine, a head, two arms with fingers, and two legs."""
    parents: list[int] = []

    def chain(parent: int, length: int) -> int:
        for _ in range(length):
            parents.append(parent)
            parent = len(parents) - 1
        return parent

    chest = chain(-1, 4)
    chain(chest, 2)
    for _ in range(2):
        hand = chain(chest, 4)
        for _ in range(5):
            chain(hand, 4)
        chain(0, 5)
    return parents


def local_axes(q: Array, scale: Array) -> Array:
    """(3, 3, ...) from quaternions (4, ...) and scales (3, ...)."""
    x, y, z, w = q
    x2, y2, z2 = x + x, y + y, z + z
    xx, yy, zz, xy, xz, yz = x * x2, y * y2, z * z2, x * y2, x * z2, y * z2
    wx, wy, wz = w * x2, w * y2, w * z2
    axes = np.array([[1 - (yy + zz), xy + wz, xz - wy],
                     [xy - wz, 1 - (xx + zz), yz + wx],
                     [xz + wy, yz - wx, 1 - (xx + yy)]])
    axes *= scale[:, None]
    return axes


def hierarchy(dtype: type) -> None:
    """Takes CHARACTERS poses from rotations, translations and scales to world matrices."""
    parents = humanoid()
    shape = CHARACTERS, len(parents)
    local = rigor.VQV(RNG.normal(size=(*shape, 4)), RNG.normal(size=(*shape, 3)),
                      RNG.uniform(0.8, 1.2, (*shape, 3)), dtype=dtype)
    skeleton = rigor.Skeleton(parents)
    # NumPy is quickest with the characters side by side, so it is given (numbers, joints, them).
    q, translation, scale = np.split(np.ascontiguousarray(local.array.T), [4, 7])

    def with_matmul() -> Array:
        world: Array = np.zeros((*shape[::-1], 4, 4), dtype)
        world[..., :3, :3] = local_axes(q, scale).transpose(2, 3, 0, 1)
        world[..., 3, :3] = translation.transpose(1, 2, 0)
        world[..., 3, 3] = 1
        for joint, parent in enumerate(parents[1:], 1):
            world[joint] = world[joint] @ world[parent]
        return world[..., :3].swapaxes(0, 1)

    def with_einsum() -> Array:
        rows = np.concatenate([local_axes(q, scale), translation[None]])
        world = np.empty((len(parents), 4, 3, CHARACTERS), rows.dtype)
        world[0] = rows[:, :, 0]
        for joint, parent in enumerate(parents[1:], 1):
            np.einsum("ikc,kjc->ijc", rows[:, :, joint], world[parent, :3], out=world[joint])
            world[joint, 3] += world[parent, 3]
        return world.transpose(3, 0, 1, 2)

    compare(f"Hierarchy, {np.dtype(dtype)}", lambda: skeleton.local_to_world(local).array,
            {"NumPy `matmul`": with_matmul, "NumPy `einsum`": with_einsum})


if __name__ == "__main__":
    print(f"rigor on {rigor.simd_target()}, NumPy {np.__version__}, SciPy {scipy.__version__}\n")
    print("| Workload | rigor, ms | Peer | Peer, ms | Ratio |\n|---|---|---|---|---|")
    for workload in (compose_and_apply, hierarchy):
        workload(np.float32)
        workload(np.float64)
