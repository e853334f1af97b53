import numpy as np
import pytest

import rigor


def test_a_packed_clip_poses_within_the_error_that_it_states(arm):
    asset = rigor.load(arm, rule="softimage")
    coarse, fine = (rigor.pack(asset, "wave", precision=p, fps=30) for p in (0.01, 0.0001))
    times = np.arange(31) / 30
    for packed, precision in ((coarse, 0.01), (fine, 0.0001)):
        off = np.linalg.norm(packed.pose(times).origin - asset.pose(times, "wave").origin, axis=-1)
        assert off.max() <= packed.error + 1e-6 and packed.error <= precision
    assert fine.fps == 30 and coarse.error > fine.error
    assert coarse.size_in_bytes <= fine.size_in_bytes
    assert fine.local_pose(0.5).shape == (len(asset.skeleton),)
    with pytest.raises(rigor.Error, match="precision"):
        rigor.pack(asset, precision=0)


def test_a_tolerance_holds_between_frames(arm):
    asset = rigor.load(arm, rule="softimage")
    times = np.linspace(0, 1, 241)

    def furthest(packed):
        gaps = packed.pose(times).origin - asset.pose(times, "wave").origin
        return np.linalg.norm(gaps, axis=-1).max()

    assert furthest(rigor.pack(asset, "wave", fps=6)) > 0.001
    assert furthest(rigor.pack(asset, "wave", fps=6, tolerance=0.001)) <= 0.001


def test_an_exported_rig_loads_with_its_rules(arm, tmp_path):
    document = rigor.read_document(arm, rule="softimage")
    exported = rigor.export_rig(document, clips="wave", fps=30, events=[("wave", "hello", 0.5)])
    assert exported.within_precision and exported.clips[0].events == [(0.5, "hello")]
    exported.save(tmp_path / "arm.rig")
    source, rig = rigor.load(arm, rule="softimage"), rigor.load(tmp_path / "arm.rig")
    here, there = (asset.skeleton.names.index("wrist") for asset in (source, rig))
    times = np.arange(31) / 30
    assert rig.skeleton.rules[there] == "softimage"
    assert rig.pose(times, "wave").origin[:, there] == pytest.approx(
        source.pose(times, "wave").origin[:, here], abs=1e-4)
    with pytest.raises(rigor.Error):
        exported.save(arm)
