"""What the report's picture holds: the whole character, its axes and its textures."""
import base64
import json
import random

from PIL import Image
from selenium.webdriver import Keys

import rigs
from viewer import Viewer, is_blue, is_red, is_solid


def is_green(r, g, b):
    return g > 90 and r < g / 3 and b < g / 3


def flag(size=64):
    """Red on the left and blue on the right, with a clear green hole in the top left quarter."""
    image = Image.new("RGBA", (size, size), "red")
    image.paste("blue", (size // 2, 0, size, size))
    image.paste((0, 255, 0, 0), (size // 8, size // 8, 3 * size // 8, 3 * size // 8))
    return image


class Picture(Viewer):
    def test_a_character_that_travels_stays_in_the_picture(self):
        for distance in 0.5, 30:
            self.open_report(rigs.travelling(distance))
            self.choose("clip", "go")
            width, height = self.canvas().size
            places = set()
            for key in Keys.HOME, Keys.RIGHT * 15, Keys.END:
                self.one("[type=range]").send_keys(key)
                self.assert_taller(1.2)
                for left, top, right, bottom in self.boxes(is_solid):
                    self.assertTrue(0 < left < right < width // 2 and 0 < top < bottom < height)
                    self.assertGreater(bottom - top, height / 4)
                places.add(round(left / 8))
            # The camera holds a short move without moving itself.
            self.assertEqual(len(places), 3 if distance < 1 else 1)

    def test_axes_that_are_far_too_long_are_in_the_picture(self):
        self.open_report(rigs.stretched_socket())
        self.assertIn("The axes of socket", self.reading()[1])
        stage = self.box(self.one(".stage"))
        axes = [self.box(axis) for axis in self.all(".stage .axis")]
        self.assertEqual(len(axes), 6)
        for i, axis in enumerate(axes):
            left = stage["left"] + i // 3 * stage["width"] / 2
            self.assertTrue(left < axis["left"] and axis["right"] < left + stage["width"] / 2)
            self.assertTrue(stage["top"] < axis["top"] and axis["bottom"] < stage["bottom"])
        self.assertGreater(max(max(axis["width"], axis["height"]) for axis in axes), 30)

    def assert_flag(self):
        """Returns the pixel in the middle of the hole."""
        red, blue = self.boxes(is_red)[0], self.boxes(is_blue)[0]
        self.assertAlmostEqual(red[2], blue[0], delta=3)
        self.assertAlmostEqual((red[2] - red[0]) / (blue[2] - blue[0]), 1, delta=0.2)
        return self.canvas().getpixel(((red[0] + red[2]) // 2, (3 * red[1] + red[3]) // 4))

    def test_a_texture_has_its_sharp_edge_and_its_hole_within_one_triangle(self):
        self.open_report(rigs.sign(flag()), status=0)
        self.assertTrue(is_green(*self.assert_flag()[:3]))
        for mode in "MASK", "BLEND":
            self.open_report(rigs.sign(flag(), alphaMode=mode), status=0)
            self.assertLess(self.assert_flag()[3], 150, mode)

    def test_a_simplified_mesh_keeps_its_texture(self):
        self.open_report(rigs.sign(flag(), cells=150, alphaMode="MASK"), status=0)
        self.assertIn("of its 45000 triangles", self.one(".omissions").text)
        self.assertLess(self.assert_flag()[3], 150)

    def test_a_large_texture_is_shrunk_and_loses_its_comments(self):
        noise = Image.frombytes("RGB", (1100, 1100), random.Random(1).randbytes(3 * 1100 ** 2))
        for image in noise, flag():
            self.open_report(rigs.sign(image), status=0)
            self.assertLess(len(self.read("report.html")), 1_200_000)
            (file,) = json.loads(self.one("section script").get_property("text"))["images"]
            self.assertGreater(len(file), image.width)
            self.assertNotIn(b"artist", base64.b64decode(file))
