"""`rigor draw` and `rigor check --html`, as a user types them."""
import json
import unittest
from xml.etree import ElementTree

from workshop import Workshop


class Command(Workshop):
    def words(self, *arguments):
        self.rigor("draw", *arguments, "-o", "out.svg")
        texts = ElementTree.fromstring(self.read("out.svg")).iterfind(".//{*}text")
        return [text.text for text in texts]

    def test_each_subject_draws_what_it_was_asked(self):
        pair = "rotate 90 translate 4,0", "scale 2,1"
        for arguments, word in [
            (["transform", "scale", "2", "rotate", "30"], "1.73, 1"),
            (["product", *pair], "compensate"),
            (["product", *pair, "--rule", "aligned"], "Result, by aligned"),
            (["product", *pair, "--back"], "Solving for the parent"),
            (["table"], "Non-uniform SRT"),
            (["inverse"], "Sheared"),
            (["inverse", "scale 4"], "0.25"),
            (["interpolate"], "ScLERP"),
            (["interpolate", "identity", "translate 0,9"], "0, 4.5"),
            (["pose", "arm.glb"], "The two rules agree in this pose"),
            (["pose", "--rules", "compensate,authored", "arm.glb", "--time", "1"], "compensate"),
        ]:
            with self.subTest(arguments):
                self.assertIn(word, self.words(*arguments))

    def test_a_mistyped_word_is_pointed_at_and_nothing_is_written(self):
        result = self.rigor("draw", "transform", "scale 2 rotat 30", "-o", "out.svg", status=2)
        self.assertEqual(result.stderr.splitlines()[1:], ["  scale 2 rotat 30", "          ^^^^^"])
        self.assertFalse((self.folder / "out.svg").exists())

    def test_bad_usage_names_the_cause(self):
        for arguments, cause in [
            (["product", "scale 2"], "two transforms"),
            (["transform"], "empty"),
            (["inverse", "scale 0"], "no inverse"),
            (["pose", "arm.glb", "--clip", "run"], "stretch"),
            (["pose", "arm.glb", "--rules", "classic"], "--rules"),
            (["pose", "missing.glb"], "missing.glb"),
            (["guide"], ".html"),
            (["spiral"], "spiral"),
        ]:
            with self.subTest(arguments):
                self.assertIn(cause, self.rigor("draw", *arguments, "-o", "o.svg", status=2).stderr)

    def test_an_output_cannot_replace_a_model(self):
        before = (self.folder / "arm.glb").read_bytes()
        self.rigor("draw", "pose", "arm.glb", "-o", "arm.glb", status=2)
        self.rigor("check", "--html", "arm.glb", "arm.glb", status=2)
        self.assertEqual((self.folder / "arm.glb").read_bytes(), before)

    def test_the_report_covers_failed_files_and_leaves_json_alone(self):
        result = self.rigor("check", "arm.glb", "gone.glb", "--rule", "softimage", "--json",
                            "--html", "r.html", status=2)
        json.loads(result.stdout)
        for text in "1 file will differ", "gone.glb", "rigor bake arm.glb":
            self.assertIn(text, self.read("r.html"))

    def test_compare_writes_a_page_and_never_over_an_input(self):
        self.rigor("bake", "arm.glb", "--rule", "softimage", "-o", "other.glb")
        result = self.rigor("compare", "arm.glb", "other.glb", "--json", "--html", "r.html",
                            status=1)
        centimetres = 100 * json.loads(result.stdout)["joint_distance"]
        for text in "rigor compare", "1 file did not match", f"{centimetres:.3g} cm":
            self.assertIn(text, self.read("r.html"))
        (self.folder / "link.html").hardlink_to(self.folder / "other.glb")
        self.rigor("compare", "arm.glb", "other.glb", "--html", "link.html", status=2)

    def test_the_page_gives_the_terminals_advice(self):
        lines = self.rigor("check", "arm.glb", "--rule", "softimage", "--html", "r.html",
                           status=1).stdout.splitlines()
        advice = [line.strip().removeprefix("To fix it: ") for line in lines
                  if "To fix it" in line]
        advice += [line.strip().split(".")[0] for line in lines if "on import" in line]
        self.assertEqual(len(advice), 2)
        for text in advice:
            self.assertIn(text, self.read("r.html"))


if __name__ == "__main__":
    unittest.main()
