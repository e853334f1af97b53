"""What real importers trip over: check finds it, and export mends it or says that it cannot.
tests/engines plays such files in the engines themselves."""
import math
import unittest

from arm import ARM, BODY, ROOT, TIP, Arm, EngineTest, about_z


class Clips(EngineTest):
    def test_clips_key_the_same_parts(self):
        source = self.save(Arm().swing("idle", TIP).swing("raise", ARM))
        self.assertEqual(self.findings(source, "babylon"), ["unkeyed_parts"])
        self.rigor("bake", source, "-o", "baked.glb", "--for", "babylon")
        self.rigor("check", "baked.glb")
        file = self.export(source)
        for clip in (0, 1):
            self.assertEqual(self.keyed(file, clip), {("arm", "rotation"), ("tip", "rotation")})

    def test_a_partial_clip_stays_so_unless_babylon_is_named(self):
        arm = Arm()
        arm.nodes.append({"name": "leg", "translation": [0, -1, 0]})
        arm.nodes[ROOT]["children"].append(4)
        source = self.save(arm.swing("walk", 4).swing("walk", ARM).swing("wave", ARM))
        self.assertEqual(self.keyed(self.export(source), 1), {("arm", "rotation")})
        self.assertEqual(self.report["partial_clips"], ["wave"])
        self.assertRegex(self.rigor("export", source, "-o", "out.glb").stdout,
                         r'Babylon.js, 1 partial clip .*\n.*"wave" does not key.*--for .*babylon')
        self.assertIn('"wave" keys only part', self.rigor("check", source).stdout)
        self.assertEqual(self.findings(source, "babylon"), ["partial_clips"])
        self.assertIn(("leg", "rotation"), self.keyed(self.export(source, "--for", "babylon"), 1))
        self.assertEqual(self.report["partial_clips"], [])

    def test_a_mirrored_joint_keeps_its_scale_track(self):
        arm = Arm().swing("wave", ARM).key("wave", ARM, "scale", [(-1, 1, 1)] * 2)
        arm.nodes[ARM]["scale"] = [-1, 1, 1]
        self.assertIn(("arm", "scale"), self.keyed(self.export(self.save(arm)), 0))

    def test_no_track_is_left_on_a_skinned_meshs_node(self):
        source = self.save(Arm().key("slide", BODY, "translation", [(0, 0, 0), (0.5, 0, 0)]))
        self.assertEqual(self.findings(source, "babylon"), ["skinned_mesh_track"])
        self.assertEqual(self.keyed(self.export(source), 0), {("body.motion", "translation")})

    def test_a_mesh_is_no_joint_of_its_own_skin_in_an_export_or_a_bake(self):
        arm = Arm().swing("wave", ARM)
        skin = arm.json["skins"][0]
        skin["joints"].append(BODY)
        skin.pop("inverseBindMatrices", None)
        source = self.save(arm)
        for command in "export", "bake":
            self.rigor(command, source, "-o", "out.glb", "--for", "three")
            file = self.written()
            self.assertFalse([j for j in file["skins"][0]["joints"] if "mesh" in file["nodes"][j]])

    def test_a_file_of_bare_names_and_tracks_plays_on_the_models_own_nodes(self):
        whole = Arm().swing("wave", ARM)
        self.export(self.save(whole))
        (self.folder / "out.glb").rename(self.folder / "whole.glb")
        (self.folder / self.save(Arm())).rename(self.folder / "model.gltf")
        whole.nodes = [{key: node[key] for key in ("name", "children") if key in node}
                       for node in whole.nodes]
        del whole.json["skins"], whole.json["meshes"]
        self.export("model.gltf", self.save(whole))
        self.rigor("compare", "whole.glb", "out.glb")

    def test_a_clip_of_morph_targets_that_the_model_lacks_is_lost_and_not_called_empty(self):
        def face(shape):
            arm = Arm()
            arm.primitive["targets"] = [{"POSITION": arm.accessor([(0, 0.1, 0)] * 3)}]
            arm.json["meshes"][0]["extras"] = {"targetNames": [shape]}
            return arm

        files = (self.save(face("smile")),
                 self.save(face("frown").key("sulk", BODY, "weights", [[0], [1]]), "clip.gltf"))
        self.export(*files, status=1)
        self.assertEqual(self.report["left_out"]["takes"], [])
        self.assertRegex(self.report["warnings"][-1], '"sulk": .* none of the morph targets')
        self.assertIn("none of the morph targets",
                      self.refusal("export", *files, "-o", "out.glb", "--clip", "sulk"))

    def test_a_morph_weight_past_blenders_range_names_the_setting(self):
        for weight in 1, 2:
            arm = Arm().key("grin", BODY, "weights", [[0], [weight]])
            arm.primitive["targets"] = [{"POSITION": arm.accessor([(0, 0.1, 0)] * 3)}]
            text = self.rigor("export", self.save(arm), "-o", "out.glb").stdout
            self.assertEqual("widen the Range" in text, weight > 1)

    def test_a_hit_at_24_frames_a_second_names_the_rate_to_import_at(self):
        angles = [0.6 if frame == 10 else 0 for frame in range(25)]
        source = self.save(Arm().key("hit", ARM, "rotation", [about_z(a) for a in angles], 24))
        self.export(source, "--for", "godot")
        self.assertEqual(self.report["engines"][0]["import_fps"] % 24, 0)
        text = self.rigor("export", source, "-o", "out.glb", "--for", "godot").stdout
        self.assertRegex(text, r"default of 30, .* cm off .*0\.417 s")

    def test_hiding_is_lost_only_in_an_engine_that_ignores_it(self):
        arm = Arm().key("blink", BODY, "extensions/KHR_node_visibility/visible", [[1], [0]],
                        interpolation="STEP")
        arm.nodes[BODY]["extensions"] = {"KHR_node_visibility": {"visible": True}}
        source = self.save(arm.swing("blink", ARM))
        self.assertEqual(self.findings(source, "three"), ["hiding"])
        self.export(source, "--for", "babylon")
        for engine in ("three", "bevy"):
            self.export(source, "--for", engine, status=1)
            self.export(source, "--for", engine, "--accept", "visibility")


class Scenes(EngineTest):
    def scenes_after(self, arm, **members):
        """They are the same in a bake."""
        arm.json.update(members)
        self.rigor("bake", self.save(arm), "-o", "out.glb")
        files = self.written(), self.export("arm.gltf")
        baked, exported = ((file["scene"], [sorted(scene.get("nodes", []))
                                            for scene in file["scenes"]]) for file in files)
        self.assertEqual(baked, exported)
        return exported

    def test_a_file_without_one_gets_one(self):
        self.assertEqual(self.scenes_after(Arm(), scene=0), (0, [[ROOT, BODY]]))

    def test_a_rig_that_two_share_stays_in_the_one_that_opens(self):
        arm = Arm()
        arm.nodes.append({"name": "lamp", "camera": 0})
        arm.json["cameras"] = [{"type": "perspective", "perspective": {"yfov": 1, "znear": 1}}]
        self.assertEqual(self.scenes_after(arm, scene=1, scenes=[{"nodes": [ROOT, BODY, 4]}] * 2),
                         (1, [[4], [ROOT, BODY, 4]]))
        self.assertEqual(self.findings("arm.gltf", "three"), ["rig_across_scenes"])

    def test_a_skinned_mesh_brings_its_joints_into_its_scene(self):
        self.assertEqual(self.scenes_after(Arm(), scenes=[{"nodes": [BODY]}]), (0, [[ROOT, BODY]]))

    def test_a_file_of_which_nothing_is_left_is_refused(self):
        arm = Arm()
        del arm.json["skins"]
        arm.nodes = [{"name": "box", "mesh": 0,
                      "extensions": {"KHR_node_visibility": {"visible": False}}}]
        for output in "out.glb", "out.rig":
            self.assertRegex(self.refusal("export", self.save(arm), "-o", output),
                             'error: arm.gltf: all its meshes are hidden.*--keep "box"')
        self.assertEqual(self.export("arm.gltf", "--keep", "box")["nodes"][0]["mesh"], 0)
        self.write("a.gltf", [])
        self.assertIn("no mesh, joint", self.refusal("export", "a.gltf", "-o", "a.glb"))


class Loading(EngineTest):
    def test_a_skinned_mesh_that_is_also_drawn_without_its_skin_is_copied(self):
        arm = Arm().swing("wave", ARM)
        arm.nodes.append({"name": "statue", "mesh": 0, "translation": [0, 0, 2]})
        source = self.save(arm)
        self.assertEqual(self.findings(source, "three"), ["unskinned_mesh"])
        for command in "export", "bake":
            self.rigor(command, source, "-o", "out.glb", "--for", "three")
            file = self.written()
            body, statue = (file["meshes"][node["mesh"]]["primitives"][0]["attributes"]
                            for node in file["nodes"][BODY:])
            self.assertIn("JOINTS_0", body)
            self.assertEqual(list(statue), ["POSITION"])

    def test_an_unknown_extension_is_lost_and_no_longer_required_and_its_textures_stay(self):
        arm = Arm()
        arm.primitive["material"] = 0
        arm.json.update(materials=[{"values": {"diffuse": [0]}}], textures=[{"source": 0}],
                        images=[{"uri": "data:image/png;base64,/wAA", "mimeType": "image/png"}],
                        extensionsUsed=["ACME_shaders"], extensionsRequired=["ACME_shaders"])
        source = self.save(arm)
        self.assertEqual(self.findings(source, "babylon"), ["missing_extension"])
        self.export(source, status=1)
        self.assertEqual(self.report["lost"], ["extension"])
        file = self.export(source, "--accept", "extension")
        self.assertNotIn("extensionsRequired", file)
        self.assertEqual((len(file["textures"]), len(file["images"])), (1, 1))

    def test_instancing_fails_the_engines_that_lack_it_though_it_is_optional(self):
        arm = Arm()
        places = {"TRANSLATION": arm.accessor([(0, 0, 0), (2, 0, 0)])}
        del arm.json["skins"]
        arm.nodes = [{"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": places}}}]
        arm.json["extensionsUsed"] = ["EXT_mesh_gpu_instancing"]
        self.export(self.save(arm), status=1)
        self.assertEqual([one["engine"] for one in self.report["engines"] if not one["passed"]],
                         ["godot", "bevy", "blender"])
        verdict = self.rigor("export", "arm.gltf", "-o", "out.glb", "--for", "three").stdout
        self.assertIn("as far as it could be measured", verdict)

    def test_the_verdict_is_not_exact_where_only_axes_are_off(self):
        arm = Arm().key("spin", 0, "rotation", [about_z(i * i / 900) for i in range(31)], 30)
        del arm.json["skins"], arm.json["meshes"]
        arm.nodes = [{"name": "pivot"}]
        self.assertRegex(self.rigor("export", self.save(arm), "-o", "out.glb").stdout,
                         r"every engine, with its axes within [\d.]+%\n")

    def test_no_component_of_a_rotation_passes_one(self):
        arm, half = Arm(), 0.7071068286895752
        arm.nodes[ROOT]["rotation"] = [half, 0, 0, half]
        arm.nodes.append({"name": "Armature", "children": [ROOT, BODY], "scale": [0.01] * 3,
                          "rotation": [half, 0, 0, half]})
        for node in self.export(self.save(arm))["nodes"]:
            self.assertLessEqual(max(map(abs, node.get("rotation", [0]))), 1)

    def test_an_armature_keeps_its_scale_where_a_materials_thickness_depends_on_it(self):
        arm = Arm()
        arm.nodes.append({"name": "Armature", "children": [ROOT, BODY], "scale": [0.01] * 3})
        self.assertNotIn("scale", self.export(self.save(arm))["nodes"][4])
        arm.primitive["material"] = 0
        arm.json["materials"] = [{"extensions": {"KHR_materials_volume": {"thicknessFactor": 1}}}]
        self.assertEqual(self.export(self.save(arm))["nodes"][4]["scale"], [0.01] * 3)

    def test_quantised_vertices_become_floats_only_for_an_engine_that_needs_that(self):
        arm = Arm()
        arm.primitive["attributes"]["POSITION"] = arm.accessor([(0, 0, 0), (0, 1, 0), (1, 1, 0)],
                                                               "H")
        arm.json["extensionsUsed"] = arm.json["extensionsRequired"] = ["KHR_mesh_quantization"]
        source = self.save(arm)
        self.assertEqual(self.findings(source, "godot"), ["missing_extension"])
        self.assertIn("extensionsRequired", self.export(source, "--for", "three"))
        self.assertNotIn("extensionsRequired", self.export(source))

    def test_an_image_format_that_an_engine_lacks_fails_it(self):
        arm = Arm()
        arm.json["textures"] = [{"extensions": {"EXT_texture_webp": {}}}]
        arm.json["extensionsUsed"] = arm.json["extensionsRequired"] = ["EXT_texture_webp"]
        self.export(self.save(arm), "--for", "three,bevy", status=1)
        self.assertEqual([one["passed"] for one in self.report["engines"]], [True, False])

    def test_bevy_gets_no_pointer_channel_and_rigor_still_reads_the_property(self):
        arm = Arm().swing("wave", ARM).key("wave", ARM, "extras/glow", [[0], [1]])
        arm.nodes[ARM]["extras"] = {"glow": 0}
        source = self.save(arm)
        self.assertEqual(self.findings(source, "bevy"), ["missing_extension"])
        self.assertEqual(self.keyed(self.export(source, "--for", "bevy"), 0), {("arm", "rotation")})
        self.assertEqual(self.json("export", "out.glb", "-o", "out.rig")["channels"], ["glow"])

    def test_bevy_gets_siblings_of_distinct_names(self):
        arm = Arm().swing("kick", ARM)
        arm.nodes.append({"name": "arm", "translation": [0, -1, 0]})
        arm.nodes[ROOT]["children"].append(4)
        source = self.save(arm)
        self.assertEqual(self.findings(source, "bevy"), ["twin_siblings"])
        self.assertEqual(self.export(source, "--for", "bevy")["nodes"][4]["name"], "arm-2")

    def test_bevy_takes_256_morph_targets_and_no_more(self):
        arm = Arm()
        target = {"POSITION": arm.accessor([(0, 0.1, 0)] * 3)}
        for count, status in ((256, 0), (257, 1)):
            arm.primitive["targets"] = [target] * count
            self.export(self.save(arm), "--for", "bevy", status=status)
        self.assertEqual(self.findings("arm.gltf", "bevy"), ["morph_count"])

    def test_unity_reads_the_first_four_weights_and_not_the_heaviest(self):
        arm = Arm().swing("wave", ARM)
        arm.primitive["attributes"].update(
            JOINTS_0=arm.accessor([(ROOT, 0, 0, 0)] * 3, "H"),
            WEIGHTS_0=arm.accessor([(0.2, 0, 0, 0)] * 3),
            JOINTS_1=arm.accessor([(ARM, 0, 0, 0)] * 3, "H"),
            WEIGHTS_1=arm.accessor([(0.8, 0, 0, 0)] * 3))
        source = self.save(arm)
        self.assertEqual(self.findings(source, "unity"), self.findings(source, "three"))


Z_UP_BVH = """HIERARCHY
ROOT Hips { OFFSET 0 0 1 CHANNELS 3 Xposition Yposition Zposition
JOINT Spine { OFFSET 0 0 0.2 CHANNELS 1 Xrotation End Site { OFFSET 0 0 0.5 } } }
MOTION
Frames: 25
Frame Time: 0.041667
""" + "".join(f"0 {-frame / 24} 1 0\n" for frame in range(25))

#: A point 1 m from an axis follows a still joint and one that twists by 120° about it, half each.
TWIST_FBX = """; FBX 7.4.0 project file
FBXHeaderExtension: { FBXVersion: 7400 }
Objects: {
Model: 1, "Model::upper", "LimbNode" { }
Model: 2, "Model::fore", "LimbNode" {
Properties70: { P: "Lcl Rotation", "Lcl Rotation", "", "A",120,0,0 } }
Model: 3, "Model::skin", "Mesh" { }
Geometry: 4, "Geometry::", "Mesh" {
Vertices: *9 { a: 0,100,0,0,0,0,100,0,0 }
PolygonVertexIndex: *3 { a: 0,1,-3 } }
Deformer: 5, "Deformer::", "Skin" { SkinningType: "%s" }
""" + "".join(f"""Deformer: {i}, "SubDeformer::", "Cluster" {{
Indexes: *3 {{ a: 0,1,2 }}
Weights: *3 {{ a: 1,1,1 }}
Transform: *16 {{ a: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1 }} }}
""" for i in (6, 7)) + "}\nConnections: {\n" + "".join(
    f'C: "OO",{a},{b}\n' for a, b in ((1, 0), (2, 1), (3, 0), (4, 3), (5, 4), (6, 5), (7, 5),
                                      (1, 6), (2, 7))) + "}\n"


class Sources(EngineTest):
    def test_a_bvh_with_z_up_stands_walks_forward_and_gets_a_skin(self):
        (self.folder / "walk.bvh").write_text(Z_UP_BVH)
        file = self.export("walk.bvh", "--unit", "m", "--up", "z")
        self.assertEqual(file["skins"][0]["joints"], [0, 1, 2])
        hips = self.json("pose", "out.glb", "--time", "2")["poses"][0]["world"][0]
        self.assert_near(hips[9:], [0, 1, 1])

    def test_a_dual_quaternion_skin_is_measured_beside_the_linear_one(self):
        # A linear blend pulls the point in to cos 60° of its radius, and a screw keeps it out.
        (self.folder / "twist.fbx").write_text(TWIST_FBX % "DualQuaternion")
        self.assertEqual(self.findings("twist.fbx", "three"), ["dual_quaternion"])
        self.rigor("check", "twist.fbx", "--accept", "skin")
        self.export("twist.fbx", status=1)
        self.assertAlmostEqual(self.report["vertex_distance"], 0.5, delta=1e-4)
        self.export("twist.fbx", "--accept", "skin")
        [loss] = self.json("compare", "twist.fbx", "out.glb", status=1)["losses"]
        self.assertRegex(loss["cause"], "dual quaternion .* 50[01] mm")
        self.rigor("compare", "twist.fbx", "twist.fbx")
        (self.folder / "twist.fbx").write_text(TWIST_FBX % "Linear")
        self.export("twist.fbx")
        self.rigor("compare", "twist.fbx", "out.glb")

    def test_vertices_without_a_weight_are_named(self):
        text = (TWIST_FBX % "Linear").replace("a: 1,1,1 }", "a: 1,1,0 }")
        (self.folder / "loose.fbx").write_text(text)
        self.assertIn("have no weight", self.rigor("export", "loose.fbx", "-o", "out.glb").stderr)


class Compare(EngineTest):
    def losses(self, source, other, *flags, status=1):
        report = self.json("compare", self.save(source), self.save(other, "other.gltf"), *flags,
                           status=status)
        return [loss["kind"] for loss in report["losses"]]

    def test_a_mesh_that_is_not_in_the_scene_that_opens_is_lost(self):
        source, other = Arm(), Arm()
        source.json["scenes"] = [{"nodes": [ROOT, BODY]}]
        self.assertEqual(self.losses(source, other), ["mesh"])
        other.json["scenes"] = [{"nodes": [ROOT]}, {"nodes": [BODY]}]
        self.assertEqual(self.losses(source, other), ["mesh"])
        self.assertEqual(self.losses(other, other, status=0), [])

    def test_a_file_of_clips_is_held_to_the_size_of_the_model_that_it_is_on(self):
        clips, model = Arm().swing("wave", ARM), Arm().swing("wave", ARM)
        del clips.json["meshes"], clips.json["skins"], clips.nodes[BODY]
        corners = [(0, 0, 0), (0, 0, 3), (1, 0, 0)]
        model.primitive["attributes"]["POSITION"] = model.accessor(corners)
        for offset, status in (0.002, 0), (0.004, 1):  # The bones span 1 m, and the body 3.2.
            model.nodes[TIP]["translation"] = [1 + offset, 0, 0]
            self.losses(clips, model, "--joints-only", status=status)

    def test_a_bone_may_be_rolled_by_a_constant_though_the_files_rest_in_other_poses(self):
        def about_x(angle):
            return [math.sin(angle / 2), 0, 0, math.cos(angle / 2)]

        source, other = (Arm().key("twist", ARM, "rotation", [about_x(roll), about_x(roll + 1)])
                         for roll in (0, 0.3))
        source.nodes[ARM]["rotation"] = about_z(3)
        self.losses(source, other, "--joints-only", status=0)

    def test_a_socket_that_is_gone_or_renamed_is_lost_but_the_end_of_a_bone_is_not(self):
        def with_child(name):
            arm = Arm()
            arm.nodes[TIP]["children"] = [4]
            arm.nodes.append({"name": name, "translation": [0.1, 0, 0]})
            return arm

        for other in Arm(), with_child("grip"):
            self.assertEqual(self.losses(with_child("sword_socket"), other), ["unmatched"])
        self.losses(with_child("sword_socket"), with_child("rig:SwordSocket"), status=0)
        self.losses(with_child("sword_socket"), Arm(), "--joints-only", status=0)
        self.losses(with_child("tip_end"), Arm(), status=0)


class Info(EngineTest):
    def test_its_height_is_that_of_the_default_morph_weights(self):
        arm = Arm()
        arm.primitive["targets"] = [{"POSITION": arm.accessor([(0, 0, 0), (0, 2, 0), (0, 0, 0)])}]
        arm.json["meshes"][0]["weights"] = [0.5]
        self.assertAlmostEqual(self.json("info", self.save(arm))["height"], 1.2, places=6)

    def test_the_height_of_a_file_without_meshes_is_its_skeletons(self):
        self.write("a.gltf", [{"name": "sky", "translation": [0, 14, 0]}, {"children": [2]},
                              {"translation": [0, 2, 0]}])
        self.assertEqual(self.json("info", "a.gltf")["height"], 2)

    def test_it_gives_a_clips_rate_and_travel_and_the_way_up(self):
        (self.folder / "walk.bvh").write_text(Z_UP_BVH)
        self.assertIn("Y up (assumed), in centimetres (assumed)",
                      self.rigor("info", "walk.bvh").stdout)
        flags = ["--unit", "m", "--up", "z"]
        text = self.rigor("info", "walk.bvh", *flags).stdout
        self.assertIn("70 cm tall, Z up, in metres\n", text)
        self.assertRegex(text, r"1\.000 s +24 +(1 m|100 cm)")
        [clip] = self.json("info", "walk.bvh", *flags)["clips"]
        self.assert_near([clip["duration"], clip["fps"], clip["travel"]], [1, 24, 1], 1e-3)

    def test_it_counts_what_is_drawn_and_names_the_missing_textures(self):
        arm = Arm()
        arm.primitive.update(material=0, targets=[{"POSITION": arm.accessor([(0, 1, 0)] * 3)}])
        arm.primitive["attributes"].update(JOINTS_0=arm.accessor([(0, 1, 2, 0)] * 3, "H"),
                                           WEIGHTS_0=arm.accessor([(0.5, 0.25, 0.25, 0)] * 3))
        arm.json["meshes"][0]["extras"] = {"targetNames": ["smile"]}
        arm.json.update(materials=[{"name": "skin"}],
                        images=[{"name": "eyes", "uri": "data:image/png;base64,/wAA"},
                                {"uri": "maps/ann%20face.png"}])
        info = self.json("info", self.save(arm))
        self.assertAlmostEqual(info["height"], 0.2)
        wanted = {"up": "Y", "meshes": 1, "triangles": 1, "most_weights": 3, "materials": ["skin"],
                  "morph_targets": ["smile"], "textures": ["eyes"],
                  "missing_textures": ["ann face.png"]}
        self.assertEqual({name: info[name] for name in wanted}, wanted)
        self.assertRegex(self.rigor("info", "arm.gltf").stdout, r"missing +1: ann face\.png")


if __name__ == "__main__":
    unittest.main()
