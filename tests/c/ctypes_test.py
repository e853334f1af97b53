"""The C API from ctypes, and the examples of its page. It runs beside hero.rig."""
import ctypes
import json
import os
import re
import subprocess
import sys
import unittest
from pathlib import Path

ROOT = Path(__file__).parents[2]
LIBRARIES = Path(os.environ["RIGOR_BUILD"]) / "lib"
HEADER = re.sub(r"/\*.*?\*/", "", (ROOT / "include/rigor/rigor.h").read_text(), flags=re.S)
PAGE = (ROOT / "docs/c-api.md").read_text()
BAD_ARGUMENT = 1

# What each function returns, and its parameters, each as its type and its name.
FUNCTIONS = {
    name: (result, [re.fullmatch(r"(.*?) ?(\w+)", " ".join(parameter.split())).groups()
                    for parameter in parameters.split(",") if parameter != "void"])
    for result, name, parameters in re.findall(r"^RIGOR_API ([\w *]+?)\s+(\w+)\((.*?)\);",
                                               HEADER, flags=re.S | re.M)}
NUMBERS = {"float": ctypes.c_float, "double": ctypes.c_double, "size_t": ctypes.c_size_t,
           "int32_t": ctypes.c_int32}
RUNTIME = {name for name in FUNCTIONS if not re.match("rigor_(check|export|report)", name)}


def load(file, names):
    library = ctypes.CDLL(str(LIBRARIES / file))
    for name in names:
        getattr(library, name).argtypes = [
            ctypes.c_void_p if "*" in kind else NUMBERS.get(kind, ctypes.c_uint32)
            for kind, _ in FUNCTIONS[name][1]]
    library.rigor_error_message.restype = ctypes.c_char_p
    return library


def output_of(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def compile_c(name, library):
    output_of(os.environ["CC"], "-std=c99", "-pedantic-errors", f"{name}.c", f"-I{ROOT}/include",
              f"-L{LIBRARIES}", f"-l{library}", "-o", name)


def exported_by(file):
    lines = output_of("nm", "-D", "--defined-only", LIBRARIES / file).splitlines()
    return {line.split()[-1] for line in lines}


def blocks_of(language):
    return re.findall(f"^```{language}\n(.*?)^```", PAGE, flags=re.S | re.M)


class Runtime(unittest.TestCase):
    def setUp(self):
        self.rigor = load("librigor-runtime.so", RUNTIME)
        data = Path("hero.rig").read_bytes()
        rig = self.make("rig", "open", data, len(data), None)
        motions = self.make("motions", "create", rig, None)
        self.handles = {"rigor_rig*": rig, "rigor_motions*": motions,
                        "rigor_workspace*": self.make("workspace", "create", rig),
                        "rigor_pose*": self.make("pose", "create", rig),
                        "rigor_player*": self.make("player", "create", motions)}

    def make(self, kind, verb, *arguments):
        handle = ctypes.c_void_p()
        status = getattr(self.rigor, f"rigor_{kind}_{verb}")(*arguments, ctypes.byref(handle))
        self.assertEqual(status, 0, self.rigor.rigor_error_message())
        self.addCleanup(getattr(self.rigor, f"rigor_{kind}_destroy"), handle)
        return handle

    def calls(self):
        """Each function that can fail, with live handles and zeros for its other arguments."""
        for name in sorted(RUNTIME):
            result, parameters = FUNCTIONS[name]
            if result != "rigor_status":
                continue
            kinds = [kind.removeprefix("const ") for kind, _ in parameters]
            yield name, kinds, [
                self.handles.get(kind, ctypes.create_string_buffer(8192) if "*" in kind
                                 else 64 if parameter == "capacity" else 0)
                for kind, (_, parameter) in zip(kinds, parameters)]

    def test_it_exports_the_headers_names_alone_and_needs_none_of_the_tools(self):
        self.assertGreater(len(RUNTIME), 50)
        self.assertEqual(exported_by("librigor-runtime.so"), RUNTIME)
        needed = output_of("readelf", "-d", LIBRARIES / "librigor-runtime.so")
        self.assertNotRegex(needed, r"\[lib(tbb|fmt|draco|meshopt|z\.)")

    def test_a_null_or_mistaken_handle_is_an_error_in_every_function(self):
        tried = 0
        for name, kinds, arguments in self.calls():
            for i in (i for i, kind in enumerate(kinds) if kind in self.handles):
                other = "rigor_pose*" if kinds[i] != "rigor_pose*" else "rigor_rig*"
                for wrong in (None, self.handles[other]):
                    status = getattr(self.rigor, name)(*arguments[:i], wrong, *arguments[i + 1:])
                    self.assertEqual(status, BAD_ARGUMENT, (name, i))
                    self.assertTrue(self.rigor.rigor_error_message().startswith(name.encode()))
                    tried += 1
        self.assertGreater(tried, 100)

    def test_a_bad_index_or_number_is_an_error_in_every_function(self):
        wrong = {"uint32_t": 1 << 30, "float": float("nan"), "double": float("inf")}
        for name, kinds, arguments in self.calls():
            for i in (i for i, kind in enumerate(kinds) if kind in wrong):
                given = [*arguments[:i], wrong[kinds[i]], *arguments[i + 1:]]
                self.assertEqual(getattr(self.rigor, name)(*given), BAD_ARGUMENT, (name, i))

    def test_a_null_for_a_result_or_a_buffer_is_an_error_unless_it_is_optional(self):
        for name, kinds, arguments in self.calls():
            given = [None if "*" in kind and kind not in self.handles
                     else 4096 if kind == "size_t" else argument
                     for kind, argument in zip(kinds, arguments)]
            if None in given and name not in ("rigor_player_play", "rigor_player_sample"):
                self.assertNotEqual(getattr(self.rigor, name)(*given), 0, name)


class Tools(unittest.TestCase):
    """Each gives what the command gives. Programs in C pass the options."""

    def setUp(self):
        self.command = LIBRARIES.parent / "bin/rigor"
        output_of(self.command.with_name("rigor-sample"), "arm.glb")

    def from_c(self, call):
        Path("tool.c").write_text("""#include <rigor/rigor.h>
            #include <stdio.h>
            int main(void) {
              rigor_report* report;
              rigor_report_contents found;
              const char* every[] = {"*"};
              rigor_status status = %s;
              if (status) return printf("%%d %%s", status, rigor_error_message()), 2;
              rigor_report_read(report, &found);
              fputs(found.json, stdout);
              if (found.file) fwrite(found.file, 1, found.file_size, fopen("from_c.bin", "wb"));
              rigor_report_destroy(report);
              return !found.passed;
            }""" % call)
        compile_c("tool", "rigor")
        return subprocess.run("./tool", capture_output=True, text=True)

    def assert_as_command(self, call, *arguments):
        ours = self.from_c(call)
        theirs = subprocess.run([self.command, *arguments, "--json"],
                                capture_output=True, text=True)
        self.assertEqual(ours.returncode, theirs.returncode, ours.stdout)
        self.assertEqual(json.loads(ours.stdout), json.loads(theirs.stdout))
        return ours.stdout

    def test_it_exports_the_headers_names_alone(self):
        self.assertEqual(exported_by("librigor.so"), set(FUNCTIONS))

    def test_check(self):
        self.assert_as_command(
            'rigor_check("arm.glb", &(rigor_check_options){"three", .tolerance = 0.01}, &report)',
            "check", "arm.glb", "--for", "three", "--tolerance", "0.01")
        failed = self.assert_as_command(
            'rigor_check("arm.glb", &(rigor_check_options){"three", '
            '.rules = &(rigor_rule_choice){"*", "softimage"}, .rule_count = 1}, &report)',
            "check", "arm.glb", "--for", "three", "--rule", "*=softimage")
        self.assertRegex(failed, '"fix":"rigor ')

    def test_a_baseline_is_the_commands_and_lets_its_findings_pass(self):
        def check(more):
            return self.from_c(
                f'rigor_check("arm.glb", &(rigor_check_options){{"softimage", {more}}}, &report)')

        self.assertEqual(check("").returncode, 1)
        self.assertEqual(check(".write_baseline = 1").returncode, 0)
        output_of(self.command, "check", "arm.glb", "--for", "softimage",
                  "--write-baseline", "known.json")
        known = Path("known.json").read_text()
        self.assertEqual(Path("from_c.bin").read_text(), known)
        given = f".baseline = {json.dumps(known)}"
        self.assertEqual(check(given).returncode, 0)
        self.assertEqual(check(given + ', .baseline_name = "other.glb"').returncode, 1)

    def test_export(self):
        for output in ("out.glb", "out.rig"):
            self.assert_as_command(
                f'rigor_export("arm.glb", "{output}", '
                '&(rigor_export_options){.keep = {every, 1}, .fps = 60}, &report)',
                "export", "arm.glb", "-o", output, "--keep", "*", "--fps", "60")
            self.assertEqual(Path("from_c.bin").read_bytes(), Path(output).read_bytes())

    def test_compressed_export(self):
        self.assert_as_command(
            'rigor_export("arm.glb", "out.glb", &(rigor_export_options){.compress = 1}, &report)',
            "export", "arm.glb", "-o", "out.glb", "--compress")
        self.assertEqual(Path("from_c.bin").read_bytes(), Path("out.glb").read_bytes())

    def test_export_of_clips_alone(self):
        self.assert_as_command(
            'rigor_export("arm.glb", "out.rig", '
            '&(rigor_export_options){.keep_travel = {every, 1}, .clips_only = 1}, &report)',
            "export", "arm.glb", "-o", "out.rig", "--keep-travel", "*", "--clips-only")
        self.assertEqual(Path("from_c.bin").read_bytes(), Path("out.rig").read_bytes())

    def test_export_of_a_part_of_a_clip_with_an_event(self):
        self.assert_as_command(
            'rigor_export("arm.glb", "out.rig", &(rigor_export_options){'
            '.clips = &(rigor_clip_choice){"*", "part", 0.25, 0.75}, .clip_count = 1, '
            '.events = &(rigor_clip_event){"part", "hit", 0.125}, .event_count = 1}, &report)',
            "export", "arm.glb", "-o", "out.rig", "--clip", "part=*@0.25:0.75",
            "--event", "part:hit@0.125")
        self.assertEqual(Path("from_c.bin").read_bytes(), Path("out.rig").read_bytes())

    def test_a_map_is_the_commands_and_is_read_back(self):
        Path("clips.glb").write_bytes(Path("arm.glb").read_bytes())
        options = '&(rigor_export_options){.clip_files = {(const char*[]){"clips.glb"}, 1}, %s}'
        self.assertEqual(
            self.from_c(f'rigor_export_map("arm.glb", {options % ""}, &report)').returncode, 0)
        subprocess.run([self.command, "export", "arm.glb", "clips.glb", "-o", "out.rig",
                        "--write-map", "joints.txt"], capture_output=True)
        text = Path("joints.txt").read_text()
        self.assertEqual(Path("from_c.bin").read_text(), text)

        def export_with(map_text):
            given = options % f".map = {json.dumps(map_text, ensure_ascii=False)}"
            return f'rigor_export("arm.glb", "out.rig", {given}, &report)'

        self.assert_as_command(export_with(text), "export", "arm.glb", "clips.glb",
                               "-o", "out.rig", "--map", "joints.txt")
        self.assertRegex(self.from_c(export_with("nothing = nowhere")).stdout, "4 .*map")

    def test_a_refusal_is_a_status_and_a_message(self):
        for call, answer in (
                ('rigor_check("none.glb", NULL, &report)', r"7 rigor_check: none\.glb: "),
                ('rigor_check("arm.glb", &(rigor_check_options){"doom"}, &report)', "4 .*doom"),
                ('rigor_export("arm.glb", "a.fbx", NULL, &report)', r"1 .*\.glb or \.rig"),
                ('rigor_check("arm.glb", &(rigor_check_options){.baseline = "["}, &report)', "4 "),
                ('rigor_check("arm.glb", &(rigor_check_options){.rule_count = 1}, &report)',
                 "1 .*rules is null"),
                ('rigor_export("arm.glb", "a.glb", &(rigor_export_options){.event_count = 1}, '
                 '&report)', r"1 .*for a \.rig"),
                ('rigor_export(NULL, "a.glb", NULL, &report)', "1 .*model is null")):
            self.assertRegex(self.from_c(call).stdout, answer)


class Page(unittest.TestCase):
    def test_its_program_in_c(self):
        Path("page.c").write_text(blocks_of("c")[0])
        compile_c("page", "rigor-runtime")
        self.assertEqual(output_of("./page"), "1.40 m\n")

    def test_its_program_in_python(self):
        self.assertEqual(output_of(sys.executable, "-c", blocks_of("py")[0]),
                         "Head is joint 6\n")


if __name__ == "__main__":
    unittest.main()
