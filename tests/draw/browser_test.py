"""Uses the pages in headless Chromium. The steps are in browser/*.js, added to a page's end."""
import html
import json
import os
import re
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

from workshop import Workshop

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--dump-dom"]
if hasattr(os, "geteuid") and os.geteuid() == 0:
    FLAGS.append("--no-sandbox")


class Browser(Workshop):
    def use(self, page, steps):
        """Returns what the function `use` of the steps does."""
        scripts = Path(__file__).parent / "browser"
        added = "".join((scripts / name).read_text("utf-8") for name in ("common.js", steps))
        path = self.folder / "used.html"
        path.write_text(f"{self.read(page)}<script>{added}\nanswer(use);</script>", "utf-8")
        dom = subprocess.run(
            [CHROMIUM, *FLAGS, f"--user-data-dir={self.folder / 'profile'}", path.as_uri()],
            capture_output=True, encoding="utf-8", check=True, timeout=200).stdout
        seen = json.loads(html.unescape(re.search('<pre id="answer">(.*?)</pre>', dom, re.S)[1]))
        self.assertNotIn("error", seen)
        return seen

    def test_the_guides_sliders_show_the_librarys_frames(self):
        self.rigor("draw", "guide", "-o", "guide.html")
        seen = self.use("guide.html", "guide.js")
        self.assertEqual(seen["unsheared"], {"reading": "1", "grid": "square"})
        # At 35° under a stretch of 1.6, the axes are at atan(tan 35° / 1.6) = 23.64° and at
        # 90° + atan(1.6 tan 35°) = 138.25°.
        self.assertEqual(seen["sheared"], {"reading": "1.6", "grid": "sheared to 114.6°"})
        self.assertAlmostEqual(seen["drawnAngle"], 114.61, delta=0.3)
        self.assertEqual(seen["cell"], "row 2, column 4")
        self.assertEqual(seen["stuck"], [])
        self.assertEqual(seen["untidy"], [])
        self.assertEqual(seen["overflow"], 0)

    def test_the_report_orbits_scrubs_and_jumps_to_a_finding(self):
        # Two forearms, 2 and 1 long, at right angles under a shoulder that stretches by 2.
        turn = [0, 0, 0.5 ** 0.5, 0.5 ** 0.5]
        nodes = [{"name": "shoulder", "scale": [2, 1, 1], "children": [1, 3]},
                 {"name": "left", "rotation": turn, "translation": [1, 0, 0], "children": [2]},
                 {"name": "long", "translation": [2, 0, 0]},
                 {"name": "right", "rotation": turn, "translation": [-1, 0, 0], "children": [4]},
                 {"name": "</script><img>", "translation": [1, 0, 0]}]
        (self.folder / "two.gltf").write_text(
            json.dumps({"asset": {"version": "2.0"}, "nodes": nodes}))
        self.rigor("check", "arm.glb", "two.gltf", "--html", "report.html", status=1)
        seen = self.use("report.html", "report.js")

        self.assertEqual(seen["opened"]["time"], "1 s")
        self.assertGreater(seen["opened"]["gap"], 50)
        self.assertEqual(seen["scrubbed"]["time"], "0 s")
        self.assertEqual(seen["scrubbed"]["gap"], 0)
        self.assertEqual(seen["plotted"]["time"], "2 s")
        self.assertEqual(seen["returned"], seen["opened"])
        self.assertEqual(len({seen[step]["bones"] for step in ("opened", "dragged", "keyed")}), 3)
        self.assertEqual(seen["first"]["apart"], "In all, the joint is off by 2")
        self.assertEqual(seen["second"]["apart"], "In all, the joint is off by 1")
        self.assertIn("</script><img>", seen["second"]["labels"])
        self.assertEqual(seen["images"], 0)
        self.assertEqual(seen["overflow"], 0)


if __name__ == "__main__":
    if CHROMIUM is None:
        print("Skipped: chromium is not on PATH.")
        sys.exit(77)
    unittest.main()
