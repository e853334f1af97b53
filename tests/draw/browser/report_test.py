"""Each control of the report, judged by the pixels that it leaves on the canvas."""
import base64
import io

from PIL import Image
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select

import rigs
from reader import Reader


def is_red(r, g, b):
    return r > 90 and g < r / 3 and b < r / 3


def is_blue(r, g, b):
    return b > 1.5 * r + 20


def is_top_of_scale(r, g, b):
    return r > 1.5 * b > 3 * g


def is_solid(r, g, b):
    return True


class Report(Reader):
    def open_report(self, file, *flags, **screen):
        file.save(self.folder / "rig.gltf")
        self.rigor("check", "rig.gltf", *flags, "--html", "report.html", status=1)
        self.visit("report.html", **screen)
        self.settle()

    def settle(self):
        self.wait_for(lambda: self.all("section:not([hidden]) .viewer[aria-busy=false]"))

    def choose(self, name, text):
        Select(self.one(f"[name={name}]")).select_by_visible_text(text)
        self.settle()

    def click(self, name):
        self.one(f"[name={name}]").click()
        self.settle()

    def canvas(self):
        url = self.run_script("return document.querySelector('canvas').toDataURL()")
        return Image.open(io.BytesIO(base64.b64decode(url.split(",")[1]))).convert("RGBA")

    def boxes(self, wanted, panes=2, alpha=255):
        """For each pane, (left, top, right, bottom) around the pixels of a colour, or None."""
        image = self.canvas()
        mask = Image.new("1", image.size)
        mask.putdata([a >= alpha and wanted(r, g, b) for r, g, b, a in image.getdata()])
        width = image.width // panes
        return [mask.crop((i * width, 0, (i + 1) * width, image.height)).getbbox()
                for i in range(panes)]

    def assert_taller(self, ratio, wanted=is_solid):
        """The right-hand rod, beside the left-hand one. Perspective accounts for the allowance."""
        left, right = (box[3] - box[1] for box in self.boxes(wanted))
        self.assertAlmostEqual(right / left, ratio, delta=0.06 * ratio)

    def reading(self):
        return self.one(".time").text, self.one(".reading").text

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
