import numpy as np
import pytest

import rigor
from rigor import edit


def walker(prefix=""):
    """Hips that travel 1.6 in a second with a bob of 0.04, and a spine above them."""
    document = rigor.Document([-1, 0], names=[prefix + "Hips", prefix + "Spine"])
    document.rest.array[:, 5] = 1, 0.3
    places = np.array([[0, 1, 0], [0, 1.02, 0.4], [0, 1.04, 0.8], [0, 1, 1.6]])
    document.clips.append(rigor.Animation(
        "walk", [rigor.Track(0, "translation", np.array([2, 2.25, 2.5, 3]), places)]))
    return document


def test_edits_chain_and_leave_their_argument_alone():
    model = walker()
    model.clips.clear()
    merged, merge = edit.merge_clips(model, walker("mixamorig:"))
    trimmed, trim = edit.trim_clips(merged)
    still, travel = edit.extract_root_motion(trimmed)
    fewer, keys = edit.reduce_keys(still, 0.001)
    assert (model.clips, merge.unmatched_joints, trim.starts) == ([], [], [2])
    assert travel.clips[0].translation.values[-1] == pytest.approx([0, 0, 1.6])
    assert fewer.clips[0].tracks[0].values == pytest.approx(
        np.array([[0, 1, 0], [0, 1.04, 0], [0, 1, 0]]), abs=1e-5)
    assert keys.keys_after == 3
    assert edit.resample_keys(fewer, 10)[1].keys_after == 11


def test_a_span_that_runs_backwards_is_refused():
    document = walker()
    document.clips[0].span = (3, 2)
    with pytest.raises(rigor.Error, match="ends before it starts"):
        edit.trim_clips(document)


def test_a_refit_and_its_skin(arm):
    document = rigor.read_document(arm, rule="softimage")
    assert edit.refit(document, "softimage")[1].splits == []
    refitted, cost = edit.refit(document, "classic")
    frames = [split.frame for split in cost.splits]
    assert refitted.names[frames[0]] == "shoulder.frame"
    assert edit.connect_skins(refitted)[1].joined == frames
    single, weights = edit.limit_weights(document, 1)
    assert single.meshes[0].primitives[0].weights.shape[1] == 1
    assert 0 < weights.distance <= weights.distance_if_dropped


def test_edits_of_nodes(arm):
    document = rigor.read_document(arm)
    document.add_node("Producer Top")
    document.rest.array[document.node("shoulder"), 7:] = 100
    document.clips.clear()
    assert edit.prune_nodes(document)[1].cameras == ["Producer Top"]
    assert edit.prune_nodes(document, keep="Producer*")[1].cameras == []
    assert edit.apply_root_transforms(document)[1].applied == [("shoulder", 100, False)]
    assert edit.unmirror_meshes(document)[1].nodes == []
    with pytest.raises(rigor.Error, match="positive"):
        edit.reduce_keys(document, 0)


def test_export_says_what_it_did(arm, tmp_path):
    exported = rigor.export(walker(), in_place=True, engines=["three", "unreal"],
                            clips=[rigor.ClipChoice("walk", "up", end=2.5)])
    assert exported.within_tolerance
    assert [error.engine for error in exported.engines] == ["three", "unreal"]
    assert exported.root_motion.clips[0].distance == pytest.approx(0.8)
    exported.save(tmp_path / "out.glb")
    clip = rigor.load(tmp_path / "out.glb").clips[0]
    assert (clip.name, clip.start, clip.end) == ("up", 0, 0.5)
    with pytest.raises(rigor.Error, match="never changed"):
        rigor.export(arm, engines="three").save(arm)


def test_an_export_or_a_bake_is_compressed_for_the_engines_that_read_that(arm):
    for make in (rigor.export, rigor.bake):
        made = make(arm, compress=True, engines="three")
        assert made.passed and b"EXT_meshopt_compression" in made.glb
        with pytest.raises(rigor.Error, match="Unity cannot read"):
            make(arm, compress=True, engines="unity")


def test_an_exports_page_names_its_model_and_its_tolerance(arm):
    page = rigor.export(arm, engines="three", tolerance=0.0025).html()
    assert f"{arm.stem} (exported).glb" in page and "0.25% of its size" in page


def stepper(skate=0.0):
    """Hips that go 2 in a second, over feet that come down at 0.1 s and 0.6 s for 0.6 s each."""
    document = rigor.Document([-1, 0, 0], names=["Hips", "Foot.L", "Foot.R"])
    document.rest.array[:, 4:6] = [0, 1], [0.1, -1], [-0.1, -1]
    times = np.arange(31) / 30
    tracks = [rigor.Track(0, "translation", times, np.outer(times, [0, 0, 2 + skate]) + [0, 1, 0])]
    for foot, side, phase in ((1, 0.1, 0.3), (2, -0.1, 0.8)):
        lifted_for = (times + phase) % 1
        swing = np.minimum(lifted_for / 0.4, 1)
        places = [times * 0 + side, 0.2 * np.sin(np.pi * swing) - 1, 2 * (swing - lifted_for) - 0.6]
        tracks.append(rigor.Track(foot, "translation", times, np.stack(places, 1)))
    document.clips.append(rigor.Animation("walk", tracks))
    return document


def test_contacts_and_footsteps_start_when_a_foot_stops():
    _, cost = edit.find_contacts(stepper())
    left, = (contact for contact in cost.clips[0].contacts if contact.foot == 1)
    assert cost.feet == [1, 2]
    assert (left.start, left.end) == pytest.approx((0.1, 0.7), abs=0.02)
    marked, cost = edit.mark_footsteps(stepper(), "Foot.?")
    assert cost.footsteps == [2]
    assert [name for _, name in marked.clips[0].events] == ["Foot.L", "Foot.R"]


def test_a_clip_is_looped_pinned_and_mirrored():
    def foot(document, clip, node, time):
        return rigor.Asset.from_document(document).pose(time, clip).array[node, 9:]

    short = stepper(skate=0.1)
    short.clips[0].span = (0, 29 / 30)
    assert edit.measure_seams(short)[0].lacks_closing_frame
    looped, loop = edit.loop_clips(short, "walk")
    assert loop.clips[0].before.distance > 0.05 > 1e-4 > loop.clips[0].after.distance
    pinned, pin = edit.pin_feet(looped, "*")
    assert pin.clips[0].slide_before == pytest.approx(0.06, abs=0.005)
    assert foot(pinned, 0, 1, 0.6) == pytest.approx(foot(pinned, 0, 1, 0.2), abs=1e-4)
    both, mirror = edit.mirror_clips(pinned, {"other": "walk"})
    assert (both.clips[1].name, mirror.clips, mirror.twins) == ("other", [(1, 0)], [0, 2, 1])
    assert foot(both, 1, 2, 0.9) == pytest.approx(foot(both, 0, 1, 0.9) * [-1, 1, 1], abs=1e-5)


def test_export_prepares_clips():
    rig = rigor.export_rig(stepper(), loop="walk", pin_feet="walk", mirror="walk",
                           keep_travel="*_mirrored", clips_only=True)
    assert rig.passed and rig.seams[1].is_cycle
    assert [clip.travel for clip in rig.clips] == pytest.approx([2, 0])


def test_a_bake_for_named_engines(arm):
    baked = rigor.bake(rigor.load(arm, rule="compensate"), engines="unreal")
    assert baked.splits == [] and baked.within_tolerance
    assert baked.cross_fade_distance > 0
