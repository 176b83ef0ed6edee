"""The shared library and the cores of an install. tests/c/run runs this, with the installed command."""

import ctypes
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from command import PATH, run

PREFIX = Path(PATH).parents[1]
LIBRARY = PREFIX / "lib/liboffcenter_c.so.2"
ROOT = Path(__file__).resolve().parents[2]


class Number(ctypes.Structure):
    _fields_ = (("kind", ctypes.c_int), ("value", ctypes.c_double), ("pointer", ctypes.c_void_p))


class Width(ctypes.Structure):
    _fields_ = (("is_s", ctypes.c_int), ("number", Number))


def output(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True)


class InstalledTest(unittest.TestCase):
    def test_it_exports_the_headers_functions_alone(self) -> None:
        paths = (PREFIX / "include/offcenter/c").glob("*.h")
        headers = "".join(path.read_text() for path in paths if not path.name.startswith(("reentrant", "flint_access")))
        without_macros = re.sub(r"#define .*", "", headers.replace("\\\n", ""))
        declared = set(re.findall(r"\b(offcenter_\w+)\(", re.sub(r"/\*.*?\*/", "", without_macros, flags=re.DOTALL)))
        exported = {line.split()[-1] for line in output("nm", "-D", "--defined-only", LIBRARY).splitlines()}
        self.assertIn("offcenter_ntru_sample", declared)
        self.assertEqual(exported, declared)

    def test_each_status_call_has_a_reentrant_form(self) -> None:
        folder = PREFIX / "include/offcenter/c"
        headers = "".join(path.read_text() for path in folder.glob("*.h"))
        calls = set(re.findall(r"^OFFCENTER_CHECKED\s+(\w+)\(", headers, flags=re.MULTILINE))
        self.assertIn("offcenter_gadget_key_generate", calls)
        self.assertEqual(set(re.findall(r"(\w+)_r\(", (folder / "reentrant_calls.h").read_text())), calls)

    def test_without_its_core_it_says_so(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            c = ctypes.CDLL(shutil.copy(LIBRARY, folder))
        c.offcenter_message.restype = ctypes.c_char_p
        rng = ctypes.c_void_p()
        self.assertEqual(c.offcenter_rng_from_system(ctypes.byref(rng)), 5)
        self.assertIn(b"liboffcenter_c_core.so.2", c.offcenter_message())

    def test_its_names(self) -> None:
        self.assertRegex(output("readelf", "-d", LIBRARY), r"\(SONAME\).*\[liboffcenter_c\.so\.2\]")
        self.assertEqual((PREFIX / "lib/liboffcenter_c.so").readlink(), Path(LIBRARY.name))
        self.assertEqual(output("pkg-config", "--modversion", "offcenter_c").strip(), run("--version").split()[1])

    def test_ctypes_draws_the_commands_samples(self) -> None:
        c = ctypes.CDLL(str(LIBRARY))
        c.offcenter_text.restype = Number
        c.offcenter_sigma.restype = Width
        c.offcenter_message.restype = ctypes.c_char_p
        rng, sampler, draws = ctypes.c_void_p(), ctypes.c_void_p(), (ctypes.c_int64 * 100)()

        def new_sampler(sigma: bytes) -> int:
            width = c.offcenter_sigma(c.offcenter_text(sigma))
            return int(c.offcenter_sampler_new(ctypes.byref(sampler), b"lazy", width, None))

        self.assertEqual(new_sampler(b"5000"), 2)
        self.assertIn(b"1024", c.offcenter_message())
        self.assertEqual(new_sampler(b"3.19"), 0)
        self.assertEqual(c.offcenter_rng_from_hex(ctypes.byref(rng), b"1f"), 0)
        center = c.offcenter_text(b"1/3")
        self.assertEqual(c.offcenter_sample_around(sampler, center, rng, draws, ctypes.c_size_t(100)), 0)
        c.offcenter_sampler_free(sampler)
        c.offcenter_rng_free(rng)
        expected = run(*"sample --algorithm lazy --sigma 3.19 --center 1/3 --count 100 --seed 1f".split())
        self.assertEqual(list(draws), [int(word) for word in expected.split()])

    def test_the_cores_are_installed(self) -> None:
        def cores(folder: Path) -> dict[str, str]:
            return {path.name: path.read_text() for path in folder.glob("*.sv")}

        self.assertIn("offcenter_cdt.sv", cores(ROOT / "hardware"))
        self.assertEqual(cores(PREFIX / "share/offcenter/hardware"), cores(ROOT / "hardware"))
