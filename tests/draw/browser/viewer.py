"""A test case that opens reports, and judges them by the pixels on their canvas."""
import base64
import io

from PIL import Image
from selenium.webdriver.support.select import Select

from reader import Reader


def is_red(r, g, b):
    return r > 90 and g < r / 3 and b < r / 3


def is_blue(r, g, b):
    return b > 1.5 * r + 20


def is_top_of_scale(r, g, b):
    return r > 1.5 * b > 3 * g


def is_solid(r, g, b):
    return True


class Viewer(Reader):
    def open_report(self, file, *flags, status=1, **screen):
        file.save(self.folder / "rig.gltf")
        self.rigor("check", "rig.gltf", *flags, "--html", "report.html", status=status)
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
