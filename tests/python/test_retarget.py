import numpy as np
import pytest

import rigor
from rigor import edit


def chain(names, bone):
    document = rigor.Document([-1, 0, 1], names=names)
    document.rest.array[:, 5] = bone
    return document


def nod():
    """A chain of other names and twice the size, whose middle joint turns a quarter about z."""
    source = chain(["a", "b", "c"], 1.0)
    turns = np.array([[0, 0, 0, 1], [0, 0, 0.5 ** 0.5, 0.5 ** 0.5]])
    source.clips.append(rigor.Animation(
        "nod", [rigor.Track(1, "rotation", np.array([0.0, 1.0]), turns)]))
    return source


def test_a_map_is_plain_data():
    model = chain(["Hips", "Spine", "Head"], 0.5)
    with pytest.raises(rigor.Error, match="does not fit"):
        edit.merge_clips(model, nod())
    pairs = [edit.MappedJoint(joint, joint) for joint in range(3)]
    assert edit.read_joint_map(edit.write_joint_map(pairs, model, nod()), model, nod()) == pairs

    result, cost = edit.retarget(model, nod(), pairs)
    assert (cost.retargeted, cost.scale, cost.map) == (True, 0.5, pairs)
    [track] = result.clips[0].tracks
    assert track.values[-1] == pytest.approx([0, 0, 0.5 ** 0.5, 0.5 ** 0.5], abs=1e-6)
    [measure] = edit.measure_retargeting(nod(), result, pairs)
    assert (measure.aspect, measure.holds) == ("bone_length", True)


def test_an_export_takes_a_map_and_gives_the_measures(tmp_path):
    (tmp_path / "hero.map").write_text("- Hips a\n- Spine b\n- Head c\n")
    model = chain(["Hips", "Spine", "Head"], 0.5)
    [merged] = rigor.export(model, nod(), map=tmp_path / "hero.map").merged
    assert [measure.aspect for measure in merged.measures] == ["bone_length"]
