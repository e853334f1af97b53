"""--config, --depfile, and examples/pipeline under CMake and Ninja."""
import os
import pathlib
import re
import shutil
import subprocess
import unittest

from biped import walk, write_biped
from command import BIN, CommandTest

EXAMPLE = pathlib.Path(__file__).resolve().parents[2] / "examples" / "pipeline"


class PipelineTest(CommandTest):
    def config(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)
        return name

    def test_a_config_gives_the_inputs_and_flags_from_its_own_folder(self):
        write_biped(self.folder / "hero/hero.gltf")
        write_biped(self.folder / "hero/takes/all.gltf", {"walk": walk(), "run": walk(1.3)})
        config = self.config("hero/export.toml", """
            # The hero.
            model = "hero.gltf"
            clips = ["takes"]
            output = "out/hero.glb"
            for = ["three", "bevy"]
            rule = ["classic", "Head=aligned"]
            mirror = ["walk",
                      "limp=run"]
            in-place = true
            root-motion = false
            tolerance = 0.002
            """)
        report = self.json("export", "--config", config)
        self.rigor("export", "hero/hero.gltf", "hero/takes", "-o", "typed.glb", "--in-place",
                   "--for", "three,bevy", "--rule", "classic", "--rule", "Head=aligned",
                   "--mirror", "walk", "--mirror", "limp=run", "--tolerance", "0.002")
        self.assertEqual(len(report["clips"]), 4)
        self.assertEqual((self.folder / "hero/out/hero.glb").read_bytes(),
                         (self.folder / "typed.glb").read_bytes())

        report = self.json("export", "--tolerance", "0.004", "--config", config, "-o", "own.glb")
        self.assertEqual((report["output"], report["tolerance"]), ("own.glb", 0.004))

    def test_a_bad_config_is_refused_with_its_name_and_its_key(self):
        for text, words in (("in_place = true", '"in_place" is not a key'),
                            ("[bake]\nfps = 30", '"bake.fps" is not a key'),
                            ('config = "other.toml"', '"config" is not a key'),
                            ("fps = 30\njson = true\nfps = 60", 'the key "fps" is given twice')):
            config = self.config("export.toml", text)
            self.assertIn("export.toml: " + words,
                          self.refusal("export", "arm.glb", "-o", "out.glb", "--config", config))
        self.assertIn("none.toml", self.refusal("export", "--config", "none.toml"))

    def test_a_config_is_read_as_people_and_their_editors_write_it(self):
        write_biped(self.folder / "hero #1.gltf",
                    {"a #1, b": walk(), 'say "\\"': walk(), "c": walk()})
        text = ('\ufeffmodel = \'hero #1.gltf\'  # Ours.\r\n[export]\r\nclip = [ # Not all.\r\n'
                '  "a #1, b", # One\r\n  "say \\"\\\\\\"",\r\n] # Two.')
        (self.folder / "export.toml").write_bytes(text.encode())
        report = self.json("export", "--config", "export.toml", "-o", "out.rig")
        self.assertEqual([clip["name"] for clip in report["clips"]], ["a #1, b", 'say "\\"'])

    def test_a_config_that_is_not_toml_is_refused_with_its_line(self):
        for line, cause in (('clip = ["walk"', "a comma or a ]"), ("fps: 30", "then ="),
                            ("tolerance = 0,002", "end of the line"), ("fps =", "a number"),
                            ('map = "maps\\new"', "backslash"), ('clip = "walk', "closing quote"),
                            ('clip =\xa0"walk"', "no-break space")):
            (self.folder / "export.toml").write_bytes(f"# Ours.\n{line}".encode())
            message = self.refusal("export", "arm.glb", "-o", "out.glb", "--config", "export.toml")
            self.assertIn("export.toml: line 2: ", message)
            self.assertIn(cause, message)

    def test_a_depfile_lists_what_was_read_and_replaces_none_of_it(self):
        write_biped(self.folder / "my hero/hero.gltf", texture="skin #1.png")
        write_biped(self.folder / "takes/$5.gltf", {"walk": walk()})
        config = self.config("export.toml", 'model = "my hero/hero.gltf"\nclips = "takes"')
        self.rigor("export", "--config", config, "-o", "out.rig", "--depfile", "out.d")
        rule = (self.folder / "out.d").read_text().replace(" \\\n", "").splitlines()[0]
        self.assertCountEqual(rule.replace(f"{self.folder.resolve()}/", "").split("  "), [
            "out.rig:", "export.toml", r"my\ hero/hero.gltf", r"my\ hero/skin\ \#1.png", "takes",
            "takes/$$5.gltf"])
        for taken in ("export.toml", "my hero/skin #1.png", "out.rig", "./new.rig"):
            self.refusal("export", "--config", config, "--depfile", taken, "-o",
                         "new.rig" if "new" in taken else "out.rig")

    @unittest.skipUnless(hasattr(os, "sched_setaffinity"), "needs a way to limit the threads")
    def test_one_thread_and_another_folder_give_the_same_bytes(self):
        clips = {f"walk{i}": walk(1 + i / 20, skate=0.05, lean=0.1) for i in range(6)}
        for folder in ("a", "elsewhere"):
            write_biped(self.folder / folder / "hero.gltf", clips, texture="skin.png")
        one_core = {min(os.sched_getaffinity(0))}
        for kind in (".glb", ".rig"):
            flags = ["--loop", "*", "--pin-feet", "*", "--mirror", "walk1"]
            flags += ["--for", "three", "--root-motion"] if kind == ".glb" else []
            self.rigor("export", "a/hero.gltf", "-o", "many" + kind, *flags)
            self.rigor("export", "elsewhere/hero.gltf", "-o", "one" + kind, *flags,
                       preexec_fn=lambda: os.sched_setaffinity(0, one_core))
            self.assertEqual((self.folder / ("one" + kind)).read_bytes(),
                             (self.folder / ("many" + kind)).read_bytes())

    @unittest.skipUnless(shutil.which("ninja") and shutil.which("cmake"), "needs CMake and Ninja")
    def test_thirty_characters_share_two_hundred_clips_and_only_changes_are_exported(self):
        assets, build = self.folder / "game assets", self.folder / "build"
        for i in range(30):
            write_biped(assets / f"hero{i}/body.gltf", size=1 + i / 50, texture="skin.png")
            (assets / f"hero{i}/export.toml").write_text('model = "body.gltf"')
        write_biped(assets / "moves/actor.gltf",
                    {f"walk{i}": walk(1.2 - i / 400, frames=6 if i else 30) for i in range(199)})
        write_biped(assets / "moves/takes/run.gltf", {"run": walk(1.3)})
        (assets / "moves/export.toml").write_text(
            'model = "actor.gltf"\nclips = "takes"\nclips-only = true')

        def run(*command):
            done = subprocess.run(command, capture_output=True, text=True)
            self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
            return done.stdout

        def exported():
            return re.findall(r"Exporting (\w+)", run("ninja", "-C", build))

        run("cmake", "-S", EXAMPLE, "-B", build, "-G", "Ninja", f"-DASSETS={assets}",
            f"-DRIGOR={BIN / 'rigor'}")
        self.assertEqual(len(exported()), 31)
        self.assertEqual(exported(), [])

        heroes = [build / f"hero{i}.rig" for i in range(30)]
        self.assertFalse(any(b"walk0" in hero.read_bytes() for hero in heroes))
        cast = re.findall(r"has (\d+) clips, and goes (\S+) m in walk0",
                          run(BIN / "cast", build / "moves.rig", *heroes))
        self.assertEqual([clips for clips, _ in cast], ["200"] * 30)
        self.assert_near([float(metres) for _, metres in cast],
                         [1.2 * (1 + i / 50) for i in range(30)], 0.002)

        (assets / "hero7/skin.png").touch()
        self.assertEqual(exported(), ["hero7"])
        write_biped(assets / "moves/takes/jog.gltf", {"jog": walk(1.25)})
        self.assertEqual(exported(), ["moves"])
        self.assertEqual(exported(), [])


if __name__ == "__main__":
    unittest.main()
