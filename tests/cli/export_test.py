"""`rigor export`, and the bakes that must ship. Each test writes its own files."""
import base64
import json
import math
import struct
import unittest

from command import CommandTest

TICKS = 46186158000
EIGHTH_TURN = [0, 0, math.sin(math.pi / 8), math.cos(math.pi / 8)]


def fbx_text(takes, prefix="", z_up=False):
    """Hips, a spine and a head, in centimetres. A take is a name, its keys' times, and the hips'
    place at each of them."""
    settings = {"UpAxis": 2, "FrontAxis": 1, "FrontAxisSign": -1} if z_up else {}
    objects, links = [], []
    for i, (name, height) in enumerate([("Hips", 100), ("Spine", 30), ("Head", 40)]):
        place = f"0,0,{height}" if z_up else f"0,{height},0"
        objects.append(f'Model: {i + 1}, "Model::{prefix}{name}", "LimbNode" {{\nProperties70: {{\n'
                       f'P: "Lcl Translation", "Lcl Translation", "", "A",{place}\n}}\n}}')
        links.append(f'C: "OO",{i + 1},{i}')
    for number, (name, times, places) in enumerate(takes):
        stack, ticks = 10 * number + 10, [round(time * TICKS) for time in times]
        objects.append(f'AnimationStack: {stack}, "AnimStack::{name}", "" {{\n}}')
        if not times:
            continue
        objects += [f'AnimationLayer: {stack + 1}, "AnimLayer::base", "" {{\n}}',
                    f'AnimationCurveNode: {stack + 2}, "AnimCurveNode::T", "" {{\n}}']
        links += [f'C: "OO",{stack + 1},{stack}', f'C: "OO",{stack + 2},{stack + 1}',
                  f'C: "OP",{stack + 2},1, "Lcl Translation"']
        for axis, values in enumerate(zip(*places)):
            arrays = {"KeyTime": ticks, "KeyValueFloat": values, "KeyAttrFlags": [4],
                      "KeyAttrDataFloat": [0] * 4, "KeyAttrRefCount": [len(ticks)]}
            objects.append(f'AnimationCurve: {stack + 3 + axis}, "AnimCurve::", "" {{\n' + "".join(
                f"{key}: *{len(array)} {{\na: {','.join(map(str, array))}\n}}\n"
                for key, array in arrays.items()) + "}")
            links.append(f'C: "OP",{stack + 3 + axis},{stack + 2}, "d|{"XYZ"[axis]}"')
    return "\n".join(["; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}",
                      "GlobalSettings: {\nProperties70: {",
                      *(f'P: "{key}", "int", "", "A",{value}' for key, value in settings.items()),
                      "}\n}\nObjects: {", *objects, "}\nConnections: {", *links, "}\n"])


def walk(name, start=0):
    """1.6 m forwards in a second, with a bob of 4 cm."""
    return name, [start, start + 0.5, start + 1], [(0, 100, 0), (0, 104, 80), (0, 100, 160)]


class ExportTest(CommandTest):
    def write_fbx(self, name, *takes, **options):
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text(fbx_text(takes, **options))
        return name

    def write_triangle(self, name, nodes, weights=None, **members):
        """Mesh 0 is a triangle that faces +z. With `weights`, each corner has those on joints 0
        and 1."""
        data = struct.pack("<9f", 0, 0, 0, 1, 0, 0, 0, 1, 0)
        accessors = [{"componentType": 5126, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]}]
        attributes = {"POSITION": 0}
        if weights:
            data += bytes([0, 1, 0, 0] * 3) + struct.pack("<12f", *[*weights, 0, 0] * 3)
            accessors += [{"componentType": 5121, "type": "VEC4", "byteOffset": 36},
                          {"componentType": 5126, "type": "VEC4", "byteOffset": 48}]
            attributes.update(JOINTS_0=1, WEIGHTS_0=2)
        uri = "data:;base64," + base64.b64encode(data).decode()
        return self.write(name, nodes, meshes=[{"primitives": [{"attributes": attributes}]}],
                          accessors=[{"bufferView": 0, "count": 3, **one} for one in accessors],
                          bufferViews=[{"buffer": 0, "byteLength": len(data)}],
                          buffers=[{"uri": uri, "byteLength": len(data)}], **members)

    def read(self, name="out.glb"):
        """The file's JSON, and a function that gives the rows of an accessor."""
        data = (self.folder / name).read_bytes()
        end = 20 + struct.unpack_from("<I", data, 12)[0]
        gltf = json.loads(data[20:end])

        def rows(index):
            accessor = gltf["accessors"][index]
            view = gltf["bufferViews"][accessor["bufferView"]]
            layout = "<" + ({5121: "B", 5123: "H", 5125: "I", 5126: "f"}[accessor["componentType"]]
                            * {"SCALAR": 1, "VEC3": 3, "VEC4": 4}[accessor["type"]])
            start = end + 8 + view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
            stride = view.get("byteStride", struct.calcsize(layout))
            return [struct.unpack_from(layout, data, start + i * stride)
                    for i in range(accessor["count"])]
        return gltf, rows

    def export(self, *arguments, status=0):
        return self.json("export", *arguments, "-o", "out.glb", status=status)

    def spans(self):
        return [(clip["name"], clip["start"], clip["end"])
                for clip in self.json("info", "out.glb")["clips"]]

    def place(self, node, time, clip="0"):
        pose = self.json("pose", "out.glb", "--clip", clip, "--time", str(time))
        return pose["poses"][0]["world"][node][9:]


class Clips(ExportTest):
    def test_takes_get_their_files_names_whatever_their_prefixes_and_axes(self):
        self.write_fbx("hero.fbx", ("Take 001", [], []), prefix="mixamorig1:")
        self.write_fbx("clips/walk.fbx", walk("mixamo.com"), prefix="mixamorig:")
        self.write_fbx("clips/run.fbx", ("Take 001", [0, 0.5], [(0, 0, 100), (0, -200, 100)]),
                       z_up=True)
        report = self.export("hero.fbx", "clips")
        self.assertEqual(self.spans(), [("run", 0, 0.5), ("walk", 0, 1)])
        self.assertEqual(report["left_out"]["takes"], [{"file": "hero.fbx", "take": "Take 001"}])
        self.assert_near(self.place(2, 0.5, "run"), [0, 1.7, 2])
        self.assert_near(self.place(2, 0.5, "walk"), [0, 1.74, 0.8])

    def test_each_clip_starts_at_zero_and_loses_no_precision(self):
        self.export(self.write_fbx("late.fbx", walk("a"), walk("b", 2), walk("c", 14 * 3600)))
        self.assertEqual(self.spans(), [("a", 0, 1), ("b", 0, 1), ("c", 0, 1)])
        self.assert_near(self.place(0, 0.001, "c"), [0, 1.00008, 0.0016], 1e-6)

    def test_clips_can_be_chosen_renamed_and_cut(self):
        self.write_fbx("late.fbx", walk("a"), walk("hero@b", 2))
        self.export("late.fbx", "--clip", "down=hero@b@2.5:", "--clip", "*b")
        self.assertEqual(self.spans(), [("down", 0, 0.5), ("hero@b", 0, 1)])
        self.assert_near(self.place(0, 0), [0, 1.04, 0.8])
        for choice, cause in [("c", '"a", "hero@b"'), ("a@3:4", "runs from 0.000 s to 1.000 s"),
                              ("a@x:1", "not a span")]:
            self.assertIn(cause, self.refusal("export", "late.fbx", "-ox.glb", "--clip", choice))

    def test_in_place_keeps_the_bob_and_reports_the_travel(self):
        report = self.export(self.write_fbx("walk.fbx", walk("walk")), "--in-place")
        self.assertAlmostEqual(report["clips"][0]["travel"], 1.6, places=5)
        self.assert_near(self.place(0, 0.5), [0, 1.04, 0])
        self.assert_near(self.place(0, 1), [0, 1, 0])

    def test_root_motion_goes_to_a_root(self):
        self.export(self.write_fbx("walk.fbx", walk("walk")), "--root-motion")
        self.assertEqual(self.read()[0]["nodes"][3]["name"], "root")
        self.assert_near(self.place(3, 0.5), [0, 0, 0.8])
        self.assert_near(self.place(0, 0.5), [0, 1.04, 0.8])

    def test_even_keys_that_miss_the_motion_exit_with_1_and_name_the_flag(self):
        report = self.export(self.write_fbx("walk.fbx", walk("walk")), "--fps", "1", status=1)
        self.assertAlmostEqual(report["joint_distance"], 0.04, places=5)
        self.assertEqual([limit["kind"] for limit in report["limits"]], ["fps"])
        self.assertTrue(self.export("walk.fbx", "--fps", "2")["passed"])

    def write_nod(self, nodes):
        """The first node turns by a right angle and back, in three keys over a second."""
        data = struct.pack("<15f", 0, 0.5, 1, 0, 0, 0, 1, 0, 0, 0.5**0.5, 0.5**0.5, 0, 0, 0, 1)
        return self.write(
            "nod.gltf", nodes,
            buffers=[{"uri": "data:;base64," + base64.b64encode(data).decode(), "byteLength": 60}],
            bufferViews=[{"buffer": 0, "byteLength": 60}],
            accessors=[{"bufferView": 0, "componentType": 5126, "count": 3, **part} for part in (
                {"type": "SCALAR", "min": [0], "max": [1]}, {"type": "VEC4", "byteOffset": 12})],
            animations=[{"samplers": [{"input": 0, "output": 1}],
                         "channels": [{"sampler": 0, "target": {"node": 0, "path": "rotation"}}]}])

    def test_a_turn_that_moves_no_joint_is_reported_at_the_axes(self):
        nod = self.write_nod([{"name": "head"}])
        self.assertAlmostEqual(self.export(nod, "--fps", "1", status=1)["axis_error"], 2**0.5,
                               places=4)
        self.assertLess(self.export(nod, "--fps", "2", "--for", "three")["axis_error"], 1e-5)

    def test_the_report_counts_the_keys_that_the_source_has_and_not_the_refitted_ones(self):
        nod = self.write_nod([{"name": "head", "children": [1]},
                              {"name": "nose", "translation": [1, 0, 0]},
                              {"name": "neck", "scale": [2, 1, 1], "children": [0]}])
        text = self.rigor("export", nod, "-o", "out.glb", "--for", "unreal", status=1).stdout
        self.assertIn("refitted", text)
        self.assertRegex(text, r"keys +\d+, from 3\n")

    def test_an_aimed_camera_in_a_file_of_clips_is_lost_only_if_the_model_has_a_camera(self):
        objects = 'Model: 8, "Model::eye", "Camera" {\n}\nModel: 9, "Model::spot", "Null" {\n}\n'
        objects += 'NodeAttribute: 7, "NodeAttribute::", "Camera" {\n}\n'
        links = 'C: "OO",7,8\nC: "OO",8,0\nC: "OO",9,0\n'

        def write_with_camera(name, takes, more_links=""):
            text = fbx_text(takes).replace("Objects: {\n", "Objects: {\n" + objects)
            text = text.replace("Connections: {\n", "Connections: {\n" + links + more_links)
            (self.folder / name).write_text(text)
            return name

        clips = write_with_camera("walk.fbx", [walk("walk")], 'C: "OP",9,8, "LookAtProperty"\n')
        report = self.export(self.write_fbx("hero.fbx"), clips)
        self.assertEqual((report["warnings"], report["partly_measured"]), ([], False))
        arguments = "export", write_with_camera("stage.fbx", []), clips, "-o", "out.glb"
        run = self.rigor(*arguments, status=1)
        self.assertIn('LOST (camera): walk.fbx: Model "eye": aiming', run.stderr)
        self.assertIn("--accept camera", run.stdout)
        self.rigor(*arguments, "--accept", "camera")

    def test_what_does_not_fit_is_refused_and_nothing_is_written(self):
        self.write_fbx("walk.fbx", walk("walk"))
        self.write_fbx("still.fbx")
        for arguments, cause in [(["arm.glb", "walk.fbx", "-o", "out.glb"], "does not fit"),
                                 (["walk.fbx", "still.fbx", "-o", "out.glb"], "no animation"),
                                 (["arm.glb", "-o", "./arm.glb"], "never changed"),
                                 (["arm.glb", "-o", "out.gltf"], "does not end in")]:
            self.assertIn(cause, self.refusal("export", *arguments))
        self.assertFalse((self.folder / "out.glb").exists())


class Models(ExportTest):
    def test_the_armature_loses_its_scale_and_turn_and_no_vertex_moves(self):
        nodes = [{"name": "Armature", "scale": [0.01] * 3, "rotation": [-1, 0, 0, 1],
                  "children": [1, 3]}, {"children": [2]}, {"translation": [0, 0, 200]},
                 {"mesh": 0, "skin": 0}]
        self.export(self.write_triangle("a.gltf", nodes, [0, 1], skins=[{"joints": [1, 2]}]))
        gltf, rows = self.read()
        self.assertEqual(gltf["nodes"][0], {"name": "Armature", "children": [1, 3]})
        self.assert_near(self.json("pose", "out.glb")["poses"][0]["world"][2][9:], [0, 2, 0])
        self.assertLess(self.json("compare", "a.gltf", "out.glb")["vertex_distance"], 1e-6)

    def test_a_z_up_prop_is_turned_in_its_vertices(self):
        self.export(self.write_triangle("a.gltf", [{"rotation": [-1, 0, 0, 1], "mesh": 0}]))
        gltf, rows = self.read()
        self.assertEqual(gltf["nodes"], [{"mesh": 0}])
        self.assert_near(rows(gltf["meshes"][0]["primitives"][0]["attributes"]["POSITION"])[2],
                         [0, 0, -1])

    def test_a_mirrored_mesh_faces_outwards_without_its_determinant(self):
        self.export(self.write_triangle("a.gltf", [{"mesh": 0}, {"mesh": 0, "scale": [-1, 1, 1]}]))
        gltf, rows = self.read()
        self.assertNotIn("scale", gltf["nodes"][1])
        triangle = gltf["meshes"][gltf["nodes"][1]["mesh"]]["primitives"][0]
        corners = rows(triangle["attributes"]["POSITION"])
        a, b, c = (corners[i] for i, in rows(triangle["indices"]))
        self.assertIn((-1, 0, 0), corners)
        self.assertEqual((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]), 1)

    def test_weights_sum_to_one(self):
        nodes = [{"children": [1]}, {}, {"mesh": 0, "skin": 0}]
        self.export(self.write_triangle("a.gltf", nodes, [0.1, 0.3], skins=[{"joints": [0, 1]}]))
        gltf, rows = self.read()
        weights = rows(gltf["meshes"][0]["primitives"][0]["attributes"]["WEIGHTS_0"])
        self.assert_near(weights[0], [0.75, 0.25, 0, 0])

    def test_shear_exits_with_1_and_names_engines_that_keep_it(self):
        self.write_triangle("a.gltf", [{"scale": [2, 1, 1], "children": [1]},
                                       {"rotation": EIGHTH_TURN, "mesh": 0}])
        text = self.rigor("export", "a.gltf", "-o", "out.glb", status=1).stdout
        self.export("a.gltf", "--for", text.split("--for ")[1].split()[0])


class Bakes(ExportTest):
    def test_every_node_between_two_joints_is_a_joint(self):
        self.rigor("bake", "arm.glb", "--rule", "softimage", "-o", "out.glb")
        gltf = self.read()[0]
        joints = set(gltf["skins"][0]["joints"])
        children = {child for joint in joints for child in gltf["nodes"][joint].get("children", [])}
        self.assertEqual([gltf["nodes"][top]["name"] for top in joints - children],
                         ["shoulder.frame"])

    def test_a_far_translation_keeps_its_digits(self):
        self.write("far.gltf", [{"translation": [0, 0, 5400000.24], "scale": [2, 1, 1],
                                 "children": [1]}, {"rotation": EIGHTH_TURN}])
        self.rigor("bake", "far.gltf", "--rule", "softimage", "-o", "out.glb")
        self.assertEqual(self.read()[0]["nodes"][2]["translation"], [0, 0, 5400000.24])

    def test_an_extension_that_relies_on_the_hierarchy_gets_a_refit_or_a_refusal(self):
        pointer = {"configuration": {"pointer": {"value": ["/nodes/0/translation"]}}}
        for name, on_file, on_node in [
                ("VRMC_vrm", {"humanoid": {"humanBones": {"hips": {"node": 0}}}}, None),
                ("KHR_physics_rigid_bodies", None, {"motion": {"mass": 1}}),
                ("KHR_interactivity", {"graphs": [{"nodes": [pointer]}]}, None)]:
            top = {"scale": [2, 1, 1], "children": [1],
                   **({"extensions": {name: on_node}} if on_node else {})}
            self.write("a.gltf", [top, {"rotation": EIGHTH_TURN}], extensionsUsed=[name],
                       **({"extensions": {name: on_file}} if on_file else {}))
            arguments = "bake", "a.gltf", "--rule", "compensate", "-o", "out.vrm"
            self.assertIn(name, self.refusal(*arguments))
            self.rigor(*arguments, "--for", "unreal")
            self.assertEqual(len(self.read("out.vrm")[0]["nodes"]), 2)


if __name__ == "__main__":
    unittest.main()
