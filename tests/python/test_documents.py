import base64
import copy
import json
import struct
import subprocess
import sys

import numpy as np
import pytest
from reference import about_z, assert_close

import rigor


def saved(document, folder):
    document.save(folder / "saved.glb")
    return rigor.load(folder / "saved.glb")


def json_of(glb):
    return json.loads(glb[20:20 + struct.unpack_from("<I", glb, 12)[0]])


def test_a_document_that_is_not_edited_saves_as_it_was(arm):
    assert rigor.read_document(arm).to_glb() == arm.read_bytes()


def test_arrays_edited_in_place_reach_the_file(arm, tmp_path):
    rig = rigor.read_document(arm)
    elbow = rig.node("elbow")
    rig.rest.translation[elbow] = [2, 0, 0]
    rig.rules[elbow] = "compensate"
    rig.clip("wave").track(elbow, "rotation").values[:, 1] = about_z(90).as_quat()
    rig.meshes[0].primitives[0].positions[7] = [1, 2, 3]
    rig.skins[0].inverse_binds.origin[1] = [4, 5, 6]

    result = saved(rig, tmp_path)
    assert result.skeleton.rules[elbow] == "compensate"
    assert_close(result.pose(0.7, "wave").origin[rig.node("wrist")], [2, 0.26, 0])
    again = result.to_document()
    assert again.meshes[0].primitives[0].positions[7].tolist() == [1, 2, 3]
    assert again.skins[0].inverse_binds.origin[1].tolist() == [4, 5, 6]
    assert json_of(rig.to_glb())["materials"] == json_of(arm.read_bytes())["materials"]


def test_clips_are_added_renamed_and_removed(arm, tmp_path):
    rig = rigor.read_document(arm)
    rig.clip("wave").name = "greet"
    rig.clips.remove(rig.clip("stretch"))
    rise = rigor.Track(0, "translation", [0, 2], [[0, 0, 0], [0, 4, 0]])
    rig.clips.append(rigor.Animation("rise", [rise], events=[(1, "halfway")]))
    result = saved(rig, tmp_path)
    assert [clip.name for clip in result.clips] == ["greet", "rise"]
    assert_close(result.pose(0.5, "rise").origin[0], [0, 1, 0])
    assert result.to_document().clip("rise").events == [(1, "halfway")]


def test_a_rig_is_built_from_arrays(tmp_path):
    rig = rigor.Document([-1, 0], names=["hip", "knee"], rest=rigor.VQ(translation=[0, 0, 50]))
    rig.metres_per_unit = 0.01
    rig.axes = [[1, 0, 0], [0, 0, 1], [0, -1, 0]]
    triangle = rigor.Primitive(np.eye(3) * 100, [[0, 1, 2]], joints=[[0, 1]] * 3,
                               weights=[[0.25, 0.75]] * 3,
                               morph_targets=[rigor.MorphTarget([2], [[0, 0, 10]])])
    leg = rig.add_node("leg", mesh=rigor.Mesh([triangle], morphs=[("bulge", 0.5)]),
                       skin=rigor.Skin([0, 1]))
    rig.clips.append(rigor.Animation("flex", channels=[
        rigor.Channel(leg, "morph_weight", [0, 1], [[0], [1]])]))

    result = saved(rig, tmp_path)
    assert_close(result.pose().origin[1], [0, 1, 0])
    again = result.to_document()
    [primitive] = again.meshes[0].primitives
    assert_close(primitive.positions, np.eye(3))
    assert primitive.weights.tolist() == [[0.25, 0.75, 0, 0]] * 3
    assert_close(primitive.morph_targets[0].positions, [[0, 0, 0.1]])
    assert again.meshes[0].morphs == [("bulge", 0.5)]
    assert again.clips[0].channels[0].values.tolist() == [[0], [1]]


def painted_triangle(folder, paint):
    """A document whose one material and one image are both called `paint`."""
    def uri(content):
        return "data:application/octet-stream;base64," + base64.b64encode(content).decode()

    (folder / f"{paint}.gltf").write_text(json.dumps({
        "asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "materials": [{"name": paint, "emissiveTexture": {"index": 0}}],
        "textures": [{"source": 0}],
        "images": [{"name": paint, "uri": uri(b"\x89PNG " + paint.encode())}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"byteLength": 36, "uri": uri(np.eye(3, dtype=np.float32).tobytes())}]}))
    return rigor.read_document(folder / f"{paint}.gltf")


def test_a_prop_from_another_document_keeps_its_material(tmp_path):
    hero, sword = painted_triangle(tmp_path, "skin"), painted_triangle(tmp_path, "steel")
    hero.add_node("sword", mesh=sword.meshes[0])
    hero.add_node("spare", mesh=copy.deepcopy(sword.meshes[0]))
    glb = hero.to_glb()
    file = json_of(glb)
    assert [mesh["primitives"][0]["material"] for mesh in file["meshes"]] == [0, 1, 1]
    assert [material["name"] for material in file["materials"]] == ["skin", "steel"]
    texture = file["textures"][file["materials"][1]["emissiveTexture"]["index"]]
    assert file["images"][texture["source"]]["name"] == "steel" and b"PNG steel" in glb


def test_removing_nodes_renumbers_what_refers_to_them(arm):
    rig = rigor.read_document(arm)
    with pytest.raises(rigor.Error, match="fingertip.*joint of a skin"):
        rig.with_nodes([0, 1, 2, 4])
    bare = rig.with_nodes([3, 2, 1, 0]).without_unused()
    assert bare.parents.tolist() == [1, 2, 3, -1] and not bare.meshes and not bare.skins
    assert_close(rigor.Asset.from_document(bare).pose(1.0).origin[::-1],
                 rigor.load(arm).pose(1.0).origin[:4])


@pytest.mark.parametrize("statement, message", [
    ("rig.rules[1] = 'compensated'", "each rule must be one of"),
    ("rig.rules = 'aligned'", r"rules must have shape \(5\)"),
    ("rig.parents[0] = 2", "cycle"),
    ("rig.names.pop()", "with_nodes"),
    ("rig.rest.scale[2, 0] = float('nan')", "wrist.*not finite"),
    ("rig.clips[1].tracks[0].times = [0, 1]", r"clips\[1\].*tracks\[0\]: it has 60 values"),
    ("rig.clips[0].tracks[1].interpolation = 'linear'", r"tracks\[1\]: values must have shape"),
    ("rig.clips.append('walk')", r"clips\[2\]: must be a rigor.Animation"),
    ("rig.skins[0].joints = [0, 1, 2, -1]", "whole numbers that fit"),
    ("rig.meshes[0].primitives[1].indices[0] = 9999", r"primitives\[1\]: its highest vertex")])
def test_a_bad_edit_is_refused_with_its_place(arm, tmp_path, statement, message):
    rig = rigor.read_document(arm)
    exec(statement)
    with pytest.raises(rigor.Error, match=message):
        rig.save(tmp_path / "saved.glb")
    assert not (tmp_path / "saved.glb").exists()


def test_no_assignment_is_ignored(arm):
    asset = rigor.load(arm)
    rig = asset.to_document()
    for owner, name in [(asset, "clips"), (asset, "warnings"), (rig, "rule"), (rig, "format"),
                        (rig.clips[0], "start"), (rig.clips[0].tracks[0], "value")]:
        with pytest.raises(AttributeError):
            setattr(owner, name, [])
    with pytest.raises(rigor.Error, match="keep its parents"):
        asset.skeleton = rigor.Skeleton([-1] * 5)
    with pytest.raises(rigor.Error, match="never changed"):
        rig.save(arm)


def test_an_assigned_skeleton_is_played_and_baked(arm, tmp_path):
    asset = rigor.load(arm)
    rest = asset.skeleton.rest
    rest.translation[3] = [1, 0, 0]
    asset.skeleton = rigor.Skeleton(asset.skeleton.parents, "softimage", rest=rest)
    assert_close(np.linalg.norm(np.diff(asset.pose(0.5, "wave").origin[2:4], axis=0)), 1)

    rigor.bake(asset).save(tmp_path / "baked.glb")
    baked = rigor.load(tmp_path / "baked.glb").pose(1.0).origin
    np.testing.assert_allclose(baked[:4], asset.pose(1.0).origin[:4], atol=0.002)
    wrist = rigor.load(arm, rule="softimage").pose(1.0).origin[2]
    np.testing.assert_allclose(baked[2], wrist, atol=0.002)


def test_the_example_edits_a_track_and_adds_a_clip(root, arm, tmp_path):
    script = root / "examples/edit_clips.py"
    subprocess.run([sys.executable, script, arm, "elbow", tmp_path / "out.glb"], check=True)
    result = rigor.load(tmp_path / "out.glb")
    assert_close(result.local_pose(0.9).rotation[1], rigor.load(arm).local_pose(0.8).rotation[1])
    assert_close(result.local_pose(0.3, "nod").rotation[1, 0], np.sin(np.radians(10)))
