"""The guide's sliders, and its layout on a laptop and on a phone."""
from pathlib import Path

from reader import Reader


class Guide(Reader):
    def setUp(self):
        super().setUp()
        self.rigor("draw", "guide", "-o", "guide.html")

    def test_the_guides_sliders_show_the_librarys_frames(self):
        self.visit("guide.html")
        steps = Path(__file__).with_name("guide.js").read_text("utf-8")
        seen = self.run_script(steps + "return useGuide();")
        self.assertEqual(seen["unsheared"], {"reading": "1", "grid": "square"})
        # At 35° under a stretch of 1.6, the axes are at atan(tan 35° / 1.6) = 23.64° and at
        # 90° + atan(1.6 tan 35°) = 138.25°.
        self.assertEqual(seen["sheared"], {"reading": "1.6", "grid": "sheared to 114.6°"})
        self.assertAlmostEqual(seen["drawnAngle"], 114.61, delta=0.3)
        self.assertEqual(seen["cell"], "row 2, column 4")
        self.assertEqual(seen["stuck"], [])
        self.assertEqual(seen["untidy"], [])

    def test_each_lesson_has_a_named_slider_and_fits_a_laptop_with_it(self):
        # What a browser's own bars leave of 1280 by 800.
        self.visit("guide.html", 1280, 680)
        names = [slider.accessible_name for slider in self.all("input")]
        self.assertEqual(names[:2], ["Step", "Scale at the start"])
        self.assertNotIn("", names)
        for lesson in self.all(".lesson, .table-and-result"):
            self.assertLess(lesson.rect["height"], 680, lesson.text)

    def test_labels_are_at_least_12_pixels_high_on_a_desktop(self):
        for width in 800, 1024, 1280, 1920:
            self.visit("guide.html", width, 680)
            self.assertGreaterEqual(self.run_script("""
                return Math.min(...[...document.querySelectorAll('svg text')].map((label) =>
                  parseFloat(getComputedStyle(label).fontSize) * label.getScreenCTM().a))"""), 12)

    def test_nothing_overprints_or_sticks_out_on_a_small_phone(self):
        self.visit("guide.html", 320, 568)
        self.assertEqual(self.page_width(), 320)
        self.assertEqual(self.run_script("""
            return [...document.querySelectorAll('th')]
              .filter((header) => header.scrollWidth > header.clientWidth)
              .map((header) => header.textContent)"""), [])
