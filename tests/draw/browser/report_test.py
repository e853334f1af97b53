"""Each control of the report."""
import re

from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select

import rigs
from viewer import Viewer, is_blue, is_red, is_solid, is_top_of_scale


class Report(Viewer):
    def test_it_opens_upright_on_a_floor_at_the_worst_moment(self):
        self.open_report(rigs.mast())
        self.assertEqual(self.reading(), ("1 s", "The furthest vertex is off by 100 cm"))
        self.assertEqual(self.one(".captions").text.split("\n"), ["As authored", "In Unreal"])
        self.assertEqual(self.one(".top").text, "100 cm")
        self.assert_taller(2)
        left, right = self.boxes(is_solid)
        self.assertAlmostEqual(left[3], right[3], delta=3)
        # Only the top of the wrong rod has the colour of the top of the scale.
        hot = self.boxes(is_top_of_scale)[1]
        self.assertAlmostEqual(hot[1], right[1], delta=3)
        self.assertLess(hot[3], (right[1] + right[3]) / 2)
        floor = self.boxes(is_solid, alpha=20)[0]
        self.assertGreater(floor[2] - floor[0], 4 * (left[2] - left[0]))

    def test_the_views_and_what_is_drawn_over_them(self):
        self.open_report(rigs.mast())
        self.click("error")
        self.assertFalse(self.one(".scale").is_displayed())
        self.assert_taller(2, is_red)
        self.choose("layout", "As authored, alone")
        (authored,) = self.boxes(is_red, 1)
        self.choose("layout", "In Unreal, alone")
        (played,) = self.boxes(is_red, 1)
        self.assertAlmostEqual((played[3] - played[1]) / (authored[3] - authored[1]), 2, delta=0.12)
        self.choose("layout", "Overlaid")
        self.assertAlmostEqual(self.boxes(is_solid, 1)[0][1], played[1], delta=2)
        self.assertAlmostEqual(self.boxes(is_blue, 1, alpha=100)[0][1], authored[1], delta=3)

        for name, mark in ("skeleton", ".skeleton"), ("cause", ".cause"):
            self.assertEqual(self.all(f".stage {mark}"), [])
            self.click(name)
            self.assertEqual(len(self.all(f".stage {mark}")), 2)
        self.assertEqual([label.text for label in self.all(".stage text")],
                         ["100 cm", "base is scaled", "mast turns"])

    def test_scrubbing_playing_and_choosing_leave_the_camera_where_it_is(self):
        self.open_report(rigs.mast())
        top = self.boxes(is_solid)[0][1]
        slider = self.one("[type=range]")
        self.assertEqual(slider.accessible_name, "Time")
        slider.send_keys(Keys.HOME)
        self.assertEqual(self.reading(), ("0 s", "No difference in this frame"))
        self.assert_taller(1)
        slider.send_keys(Keys.RIGHT * 3)
        self.assertEqual(self.reading(), ("0.1 s", "The furthest vertex is off by 10 cm"))
        slider.click()
        self.assertEqual(self.reading()[0], "0.5 s")
        self.assert_taller(1.5)

        play = self.one(".timeline button")
        play.click()
        self.wait_for(lambda: self.reading()[0] != "0.5 s")
        play.click()
        self.assertEqual(play.text, "Play")
        self.assert_taller(1 + float(self.reading()[0].split()[0]))

        self.assertEqual([one.text for one in self.all("[name=clip] option")], ["grow", "shrink"])
        self.choose("clip", "shrink")
        self.assertEqual(self.reading()[0], "0 s")
        self.assert_taller(1.5)
        self.choose("engine", "three.js")
        self.assert_taller(1)
        self.assertAlmostEqual(self.boxes(is_solid)[0][1], top, delta=2)

    def test_each_move_of_the_camera_shows_and_reset_undoes_it(self):
        self.open_report(rigs.mast())
        opening = self.canvas().tobytes()
        canvas = self.one("canvas")

        def thickness():
            left, _, right, _ = self.boxes(is_solid)[1]
            return right - left

        thin = thickness()
        self.click("closer")
        self.assertAlmostEqual(thickness() / thin, 1.6, delta=0.25)
        self.click("further")
        self.assertAlmostEqual(thickness(), thin, delta=1)

        def mouse():
            return ActionChains(self.browser, duration=0)

        for name, move in {
            "drag": mouse().drag_and_drop_by_offset(canvas, 40, 20).perform,
            "pan": mouse().key_down(Keys.SHIFT).drag_and_drop_by_offset(canvas, 40, 0)
                          .key_up(Keys.SHIFT).perform,
            "wheel": canvas.click,
            "arrow": lambda: canvas.send_keys(Keys.DOWN),
            "plus": lambda: canvas.send_keys("+"),
        }.items():
            with self.subTest(name):
                self.click("home")
                self.assertEqual(self.canvas().tobytes(), opening)
                move()
                if name == "wheel":
                    box = self.box(canvas)
                    self.browser.execute_cdp_cmd("Input.dispatchMouseEvent", {
                        "type": "mouseWheel", "x": box["x"] + 50, "y": box["y"] + 50,
                        "deltaX": 0, "deltaY": -100})
                self.wait_for(lambda: self.canvas().tobytes() != opening)

    def test_an_engines_limit_on_weights_is_shown(self):
        self.open_report(rigs.five_weights(), "--for", "three,blender")
        self.assertEqual(self.reading(), ("1 s", "The furthest vertex is off by 100 cm"))
        self.assert_taller(0.5)
        self.choose("engine", "Blender")
        self.assert_taller(1)

    def test_a_comparison_morphs_each_file(self):
        rigs.morphing(1).save(self.folder / "source.gltf")
        rigs.morphing(0.5).save(self.folder / "other.gltf")
        self.rigor("compare", "source.gltf", "other.gltf", "--html", "report.html", status=1)
        self.visit("report.html")
        self.settle()
        self.assertEqual(self.one(".captions").text.split("\n"), ["The source", "other.gltf"])
        self.assertEqual(self.reading(), ("1 s", "The furthest vertex is off by 50 cm"))
        self.assert_taller(1.5 / 2)

    def test_an_export_plays_beside_its_source(self):
        rigs.five_weights().save(self.folder / "rig.gltf")
        self.rigor("export", "rig.gltf", "-o", "out.glb", "--for", "three", "--html", "report.html")
        self.visit("report.html")
        self.settle()
        self.assertEqual(self.one(".captions").text.split("\n"),
                         ["The source", "out.glb in three.js"])
        self.choose("clip", "lift")
        self.one("[type=range]").send_keys(Keys.END)
        self.assert_taller(1)

    def test_an_exports_summary_has_the_terminals_words_in_one_unit(self):
        rigs.travelling(3).save(self.folder / "rig.gltf")
        terminal = self.rigor("export", "rig.gltf", "-o", "out.glb", "--for", "three,unreal",
                              "--html", "report.html").stdout.splitlines()
        self.visit("report.html")
        self.settle()

        def without_lengths(text):
            return " ".join(re.sub(r"[-+\d.e]+ [cm]?m\b", "LENGTH", text).split())

        text = self.one("section").text
        self.assertEqual(text.split("\n")[:2], ["out.glb", f"It {terminal[0].split(': ', 1)[1]}."])
        self.assertRegex("\n".join(terminal), r"\d m?m\b")
        self.assertNotRegex(text, r"\d m?m\b")
        rows = terminal[terminal.index("") + 1:]
        for row in [row for row in rows if row[2:6] in ("clip", "erro", "allo")]:
            self.assertIn(without_lengths(row[12:]), without_lengths(self.one(".account").text))
        self.assertEqual([label.text.lower() for label in self.all(".account dt")][:3],
                         ["error", "allowed", "clips"])

    def test_the_plot_has_a_line_at_the_tolerance(self):
        self.open_report(rigs.mast(), "--tolerance", "0.25")
        # The rod's box is 1 by 0.12 by 0.12, and the top of the plot is its gap of 100 cm.
        self.assertEqual(self.one(".key").text, "Tolerance 25.4 cm")
        plot, line = self.box(self.one(".track svg")), self.box(self.one(".limit"))
        self.assertAlmostEqual((plot["bottom"] - line["y"]) / plot["height"], 0.254, delta=0.02)

    def test_a_lesser_finding_shows_its_own_distance(self):
        self.open_report(rigs.two_causes(), "--for", "unreal")
        lesser = self.all(".findings button")[1]
        self.assertTrue(lesser.text.startswith("10 cm"), lesser.text)
        lesser.click()
        self.wait_for(lambda: self.reading()[1] == "This finding's vertex is off by 10 cm")

    def test_weights_that_fall_short_pull_towards_the_worlds_origin(self):
        self.open_report(rigs.half_weights(), "--for", "bevy")
        self.assertEqual(self.reading()[1], "The furthest vertex is off by 150 cm")

    def test_what_an_importer_loses_between_its_frames_is_shown(self):
        self.open_report(rigs.blip(), "--for", "godot")
        self.assertRegex(self.reading()[1], "off by 50 cm$")

    def test_a_rig_without_a_mesh_has_solid_bones_and_its_names_stay_text(self):
        self.open_report(rigs.two_forearms())
        self.assertEqual(self.one(".reading").text, "The joint long is off by 200 cm")
        self.assertFalse(self.one(".timeline").is_displayed())
        self.assert_taller(2)
        self.all(".findings button")[1].click()
        self.wait_for(lambda: "100 cm" in self.one(".reading").text)
        self.assertEqual(self.one(".reading").text, "The joint </script><img> is off by 100 cm")
        self.assertEqual([facts.is_displayed() for facts in self.all(".findings dl")],
                         [False, True])
        self.assertEqual(self.all("img"), [])

    def test_a_dense_mesh_is_simplified_and_keeps_its_distance(self):
        self.open_report(rigs.mast(rings=300, sides=80))
        self.assertIn("of its 47840 triangles", self.one(".omissions").text)
        self.assertEqual(self.reading()[1], "The furthest vertex is off by 100 cm")
        self.assert_taller(2)

    def test_the_command_is_copied(self):
        self.open_report(rigs.mast())
        self.one(".copy").click()
        self.wait_for(lambda: self.one(".copy").text == "Copied")
        field = self.run_script("return document.body.appendChild(document.createElement('input'))")
        field.send_keys(Keys.CONTROL, "v")
        self.assertEqual(field.get_property("value"), "rigor bake rig.gltf -o rig.baked.glb")

    def test_a_hundred_files_are_sorted_filtered_and_drawn_on_one_canvas(self):
        for i in range(1, 100):
            rigs.mast(2 + i / 100).save(self.folder / f"mast{i}.gltf")
        (self.folder / "arm.glb").write_text("broken")
        self.rigor("check", ".", "--html", "report.html", status=2)
        self.visit("report.html")
        self.settle()
        self.assertLess(self.run_script("return document.body.scrollHeight"), 1500)
        self.assert_taller(2.99)
        self.run_script("document.querySelector('canvas').id = 'first'")

        def names():
            return self.run_script("""return [...document.querySelectorAll('tr:not([hidden]) a')]
                                        .map((link) => link.textContent)""")

        self.assertEqual(names()[:2], ["mast99.gltf", "mast98.gltf"])
        by_name, _, by_distance, *_ = self.all("th button")
        by_name.click()
        self.assertEqual(names()[:3], ["arm.glb", "mast1.gltf", "mast2.gltf"])
        by_distance.click()
        self.assertEqual(names()[0], "mast99.gltf")
        by_distance.click()
        self.assertEqual(names()[:2], ["arm.glb", "mast1.gltf"])
        show = Select(self.one(".files select"))
        show.select_by_visible_text("Not read")
        self.assertEqual(names(), ["arm.glb"])
        show.select_by_visible_text("All")
        self.one("[type=search]").send_keys("MAST50")
        self.assertEqual(names(), ["mast50.gltf"])
        self.one("tr:not([hidden]) a").click()
        self.wait_for(lambda: self.one(".reading").text.endswith(" 150 cm"))
        self.assert_taller(2.5)
        self.assertEqual([canvas.get_attribute("id") for canvas in self.all("canvas")], ["first"])

    def test_an_engines_name_finds_a_file_that_differs_in_every_engine(self):
        rigs.mast().save(self.folder / "mast.gltf")
        self.rigor("check", "mast.gltf", "arm.glb", "--rule", "compensate", "--html", "report.html",
                   status=1)
        self.visit("report.html")
        self.one("[type=search]").send_keys("unity")
        self.assertEqual(self.one("[role=status]").text, "2 of 2")

    def test_one_key_leads_from_a_file_to_its_row_or_to_find(self):
        for i in range(6):
            rigs.mast(3 - i / 10).save(self.folder / f"mast{i}.gltf")
        self.rigor("check", *(f"mast{i}.gltf" for i in range(6)), "--html", "report.html", status=1)
        self.visit("report.html")

        def press(*keys):
            ActionChains(self.browser, duration=0).send_keys(*keys).perform()
            return self.browser.switch_to.active_element

        self.assertEqual(press("/"), self.one("[type=search]"))
        self.assertEqual(press(Keys.DOWN * 3).text, "mast2.gltf")
        press(Keys.ENTER)
        self.wait_for(lambda: self.browser.switch_to.active_element.tag_name == "h2")
        self.settle()
        self.assertEqual(press(Keys.TAB), self.one("[name=engine]"))
        self.assertEqual(press(Keys.ESCAPE), self.all(".files a")[2])
        self.assertEqual(press(Keys.TAB), self.one(".back"))
        self.assertEqual(press(Keys.ENTER), self.all(".files a")[2])
        self.assertEqual(press("/", "mast4", Keys.ENTER).text, "mast4.gltf")

    def test_on_a_phone_the_controls_keep_still_however_the_reading_wraps(self):
        file = rigs.mast()
        del file["nodes"][1]["mesh"]
        file["nodes"][1]["children"] = [file.add("nodes", {
            "name": "rig:a_joint_whose_name_takes_more_than_a_line", "translation": [1, 0, 0]})]
        self.open_report(file, width=320, height=900)
        slider = self.one("[type=range]")
        place, lines = self.box(slider), self.run_script(
            "const range = new Range(); range.selectNodeContents(arguments[0]);"
            "return range.getClientRects().length", self.one(".reading span"))
        self.assertGreater(lines, 1)
        for key in Keys.HOME, Keys.RIGHT:
            slider.send_keys(key)
            self.assertEqual(self.box(slider), place, self.reading())

    def test_on_a_phone_a_swipe_scrolls_or_orbits_by_its_direction(self):
        self.open_report(rigs.mast(), width=320, height=568, dark=True)
        self.assertEqual(self.page_width(), 320)
        self.assertIn("mast's vertices move", self.one(".chosen").text)
        opening = self.canvas().tobytes()

        def swipe(x, y):
            box = self.box(self.one("canvas"))
            for kind, share in ("Start", 0), ("Move", 0.5), ("Move", 1), ("End", None):
                points = [] if share is None else [
                    {"x": 160 + x * share, "y": box["y"] + 150 + y * share}]
                self.browser.execute_cdp_cmd(
                    "Input.dispatchTouchEvent", {"type": "touch" + kind, "touchPoints": points})

        swipe(80, 0)
        self.wait_for(lambda: self.canvas().tobytes() != opening)
        self.assertEqual(self.run_script("return scrollY"), 0)
        swipe(0, -120)
        self.wait_for(lambda: self.run_script("return scrollY") > 50)
