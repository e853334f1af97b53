import json
import re
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from reference import about_z, assert_close

import rigor


def command_json(command, *arguments):
    run = subprocess.run([command, *arguments, "--json"], capture_output=True, check=False)
    return json.loads(run.stdout)


@pytest.fixture
def bent(tmp_path):
    """A child turned by 30° under a parent that is stretched along x, with a tip 1 further on."""
    nodes = [{"name": "<b>parent", "scale": [2, 1, 1], "children": [1]},
             {"name": "child", "rotation": about_z(30).as_quat().tolist(), "children": [2]},
             {"name": "tip", "translation": [1, 0, 0]}]
    path = tmp_path / "bent ü.gltf"
    path.write_text(json.dumps({"asset": {"version": "2.0"}, "nodes": nodes}))
    return path


def test_a_file_gives_its_rest_pose_under_any_rule(bent):
    assert rigor.load(bent).skeleton.names == ["<b>parent", "child", "tip"]
    assert_close(rigor.load(str(bent)).pose().origin[2], [3**0.5, 0.5, 0])
    assert_close(rigor.load(bent, rule="softimage").pose().origin[2], [3**0.5, 1, 0])


def test_poses_at_many_times_are_one_array_and_match_the_command(arm, command):
    asset = rigor.load(arm)
    times = np.array([[0.25, 0.5], [0.75, 9]])
    poses = asset.pose(times, asset.clips[1].name)
    assert poses.shape == (2, 2, len(asset.skeleton))
    printed = command_json(command, "pose", arm, "--clip=1", *(f"--time={t}" for t in times.flat))
    assert_close(poses.reshape(4, -1).array, [pose["world"] for pose in printed["poses"]])
    assert_close(asset.skeleton.local_to_world(asset.local_pose(times, 1)), poses)
    assert_close(asset.pose(0.5, -1), poses[0, 1])


def test_refusals_name_the_file_and_the_cause(arm, tmp_path):
    with pytest.raises(rigor.Error, match="absent.glb"):
        rigor.load(tmp_path / "absent.glb")
    for clip in ("absent", 99):
        with pytest.raises(rigor.Error, match="its clips are.*'wave'"):
            rigor.load(arm).pose(0, clip)
    with pytest.raises(ValueError, match="NaN"):
        rigor.load(arm).pose([np.nan])
    with pytest.raises(ValueError, match="needs times"):
        rigor.load(arm).pose(clip="wave")
    with pytest.raises(rigor.Error, match="tolerance"):
        rigor.check(arm, tolerance=-1)


def test_check_finds_the_cause_and_the_distance(bent):
    report = rigor.check(bent)
    [finding] = report.findings
    assert not report.passed
    assert (finding.scaled, finding.turned, finding.node, finding.clip) == (0, 1, 2, None)
    assert finding.joint_distance == pytest.approx(0.5, abs=1e-6)
    assert [note.kind for note in report.notes] == ["shear"]
    assert report.narrowest_type == "affine"
    assert rigor.check(rigor.load(bent, rule="softimage")).narrowest_type == "VQV"
    assert rigor.check(bent, tolerance=0.5).passed


def test_a_report_is_shown_in_a_frame_where_names_stay_text(bent):
    report = rigor.check(bent)
    shown = ElementTree.fromstring(report._repr_html_())
    assert shown.tag == "iframe" and not list(shown)
    assert shown.get("srcdoc").split() == report.html().split()
    assert "&lt;b&gt;parent" in report.html()


def test_every_picture_is_an_svg_of_its_subject(arm, tmp_path):
    turn = rigor.VQV(about_z(30), [6, 2, 0], [1.6, 1, 1])
    assert rigor.draw.transform(turn) == rigor.draw.transform("scale 1.6,1 rotate 30 translate 6,2")
    for picture, word in [(rigor.draw.transform(turn.to_affine()), "30°"),
                          (rigor.draw.product(turn, "scale 2,1"), "compensate"),
                          (rigor.draw.inverse(turn), "0.625"),
                          (rigor.draw.interpolation(rigor.VQ(), turn), "ScLERP"),
                          (rigor.draw.pose(arm, 1.0, rules=(None, "aligned")), "aligned")]:
        picture.save(tmp_path / "picture.svg")
        assert picture._repr_svg_() == picture.svg
        assert word in "".join(ElementTree.parse(tmp_path / "picture.svg").getroot().itertext())
    with pytest.raises(ValueError, match="single transform"):
        rigor.draw.transform(rigor.VQ.identity(2))
    with pytest.raises(rigor.Error, match="twist"):
        rigor.draw.transform("twist 3")


def test_the_example_gates_a_folder(root, bent):
    def gate(*options):
        script = root / "examples/gate_assets.py"
        return subprocess.run([sys.executable, script, bent.parent, *options], text=True,
                              capture_output=True, check=False)

    assert gate("--tolerance", "0.5").returncode == 0
    differs = gate()
    assert differs.returncode == 1 and "'child' turns under" in differs.stdout
    (bent.parent / "broken.GLB").write_bytes(b"glTF")
    broken = gate()
    assert broken.returncode == 2 and len(broken.stdout.splitlines()) == 2


def test_the_examples_in_the_docs_run(root, arm, monkeypatch):
    """A page's ```python blocks run in order as one script, beside the sample."""
    monkeypatch.chdir(arm.parent)
    ran = 0
    for page in [root / "README.md", *root.glob("docs/*.md")]:
        text = page.read_text(encoding="utf-8") if page.exists() else ""
        names = {}
        for block in re.finditer(r"^```python\n(.*?)^```", text, re.M | re.S):
            lines_before = "\n" * text.count("\n", 0, block.start(1))
            exec(compile(lines_before + block[1], page, "exec"), names)
            ran += 1
    assert ran > 0


def test_a_baked_file_plays_as_its_source_did_in_any_engine(arm):
    source = rigor.load(arm, rule="softimage")
    baked = rigor.bake(source)
    baked.save(arm.with_name("baked.glb"))
    assert baked.within_tolerance and not rigor.check(source).passed
    assert rigor.check(arm.with_name("baked.glb")).passed

    result = rigor.load(arm.with_name("baked.glb"))
    assert result.skeleton.names[baked.splits[0].frame] == "shoulder.frame"
    times = np.linspace(0, 2, 9)
    np.testing.assert_allclose(result.pose(times).origin[:, :len(source.skeleton)],
                               source.pose(times).origin, atol=0.001 * baked.size)


def test_only_a_bake_for_classic_keeps_shear(bent):
    assert rigor.bake(bent).limits == ["shear"]
    assert [one.limits for one in rigor.bake([bent, bent], engines="classic")] == [[], []]


def test_saving_a_bake_never_harms_its_source(arm):
    before = arm.read_bytes()
    baked = rigor.bake(arm)
    with pytest.raises(rigor.Error, match="never changed"):
        baked.save(arm)
    with pytest.raises(rigor.Error, match="out.glb"):
        baked.save(arm.parent / "absent" / "out.glb")
    assert arm.read_bytes() == before
