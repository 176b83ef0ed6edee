"""precompute, --from and info."""

import hashlib
import os
import re
import shutil
import struct
import subprocess
from fractions import Fraction
from pathlib import Path

import command
import mpmath
from case import SEED, SMALL_TABLES, Case, integers
from source import Stream, seed_key

FIXTURES = Path("tests/store/fixtures").resolve()
CORE = Path("sampler/hardened/ziggurat_core.h").absolute()

SMALL = "--tables 2 --lookup-bytes 1"
G = "[-120, 3, -5, 0, 7, 1, -2, 9]"
BASIS = "[[[90, 4], [-3, 8]], [[61, -7], [130, 2]]]"

# What wrote each fixture, and its draws under the seed 1. Neither they nor the files may ever change. If a
# table here stops verifying, what it means has changed: raise the version in its TableId.
PINNED = {
    "twin": (f"sample --algorithm twin --sigma 1.5 {SMALL}", "1 -1 0 1 0 0 -4 1"),
    "lazy": (f"sample --algorithm lazy --s 8 {SMALL}", "3 -1 -1 1 1 0 -9 1"),
    "taylor": (f"sample --algorithm taylor --sigma 1.3 --taylor-degree 3 --security 64 {SMALL}", "1 -1 0 0 0 0 -4 1"),
    "ziggurat": (
        "sample --algorithm ziggurat --sigma 215 --rectangles 13 --straight-line",
        "-274 99 -279 146 -60 -45 71 -31",
    ),
    "ziggurat-hardened": (
        "sample --algorithm ziggurat-hardened --sigma 19 --rectangles 4 --strict",
        "-16 14 -9 -15 -32 8 4 -11",
    ),
    "isochronous": ("sample --algorithm isochronous --sigma 1.5 --security 40", "1 1 -1 1 0 -1 2 -1"),
    "peikert": (f"peikert --g g --sigma 1e4 {SMALL}", "-105 4986 2534 8517 2463 20555 3905 -2366"),
    "hybrid": (
        f"peikert --basis basis --s 9000 --sampler hybrid --rounding taylor --r 3 {SMALL}",
        "-3432 5892 -5646 -3879 4958 -654 -491 84",
    ),
    "peikert.wide": (
        f"peikert --g g --sigma 2^120 --smoothing 2^-40 {SMALL}",
        "-2805473049947578432021761795766499639 -1886694298543453669304372761395729505",
    ),
    "peikert.covariance": (f"peikert --covariance covariance {SMALL}", "-21 -14 -5 -36 -10 9 16 -15"),
    "hybrid.constant-time": (
        "peikert --basis basis --s 9000 --sampler hybrid --constant-time --center-bits 20",
        "2239 3227 -347 5095 -1916 1556 10687 -4592",
    ),
    "klein": ("peikert --g g --sigma 300 --sampler klein --smoothing 2^-35.5", "217 28 360 -371 -104 122 224 119"),
    "klein.constant-time": (
        "peikert --basis basis --sigma 900 --sampler klein --constant-time",
        "-217 -369 -339 527 -2024 -1368 -499 -1042",
    ),
    "klein.plain": ("peikert --basis plain --s 900 --sampler klein", "884 292 77 -280 520 -250 -6 -150"),
}


def sealed(body: bytes) -> bytes:
    """A file with this content, and the right length and checksum."""
    body = body[:16] + struct.pack("<Q", len(body) + 32) + body[24:]
    return body + hashlib.blake2b(body, digest_size=32).digest()


def sections(file: bytes) -> dict[str, bytes]:
    """Reads the frame as docs/reference/saved-samplers.md gives it."""
    magic, version, count, size = struct.unpack_from("<8sIIQ", file)
    assert (magic, version, size) == (b"\x89OFC\r\n\x1a\n", 1, len(file)) and sealed(file[:-32]) == file
    found, start = {}, 24
    for _ in range(count):
        name, _, _, length = struct.unpack_from("<32sIIQ", file, start)
        start += 48 + length
        found[name.rstrip(b"\0").decode()] = file[start - length : start]
    assert start == size - 32
    return found


def facts(text: str) -> dict[str, str]:
    return dict(line.split(": ") for line in text.splitlines())


def exported(*args: str) -> dict[str, list[str]]:
    blocks = command.run("precompute", *args, "--format", "text").split("\n\n")[1:]
    return {block.split(":")[0]: block.splitlines()[1:] for block in blocks}


class SavedCase(Case):
    def setUp(self) -> None:
        super().setUp()
        self.write("g", G)
        self.write("basis", BASIS)
        self.write("plain", "[[30, -2, 7], [1, 25, -9]]")
        self.write("covariance", "[[[900, 0], [-1/3, 20]], [[-1/3, -20], [400.5, 0]]]")

    def save(self, parameters: str) -> bytes:
        command.run("precompute", *parameters.split(), "-o", "saved")
        return Path("saved").read_bytes()


class LoadingTest(SavedCase):
    def test_each_fixture_opens_and_gives_its_pinned_draws(self) -> None:
        self.assertEqual(sorted(path.stem for path in FIXTURES.iterdir()), sorted(PINNED))
        for name, (parameters, draws) in PINNED.items():
            with self.subTest(name):
                kind, path = parameters.split()[0], str(FIXTURES / f"{name}.sampler")
                run = (kind, "--from", path, "--seed", "1", "--count")
                self.assertEqual(command.run(*run, "8").split()[: len(draws.split())], draws.split())
                fresh = command.run(*parameters.split(), "--seed", "1", "--count", "2000")
                self.assertTrue(command.run(*run, "2000") == fresh)
                self.assertEqual(facts(command.run("info", path))["sampler"], name.split(".")[0])

    def test_a_loaded_sampler_draws_what_a_fresh_one_does(self) -> None:
        self.write("centers", "\n".join(f"{i}/997" for i in range(3000)))
        self.write("point", "1/3 -7.5 1e9 4")
        self.write("short", "5 6")
        for parameters, draws in [
            ("sample --sigma 3.19", "--center -1/3 --count 70000"),
            ("sample --sigma 100", "--center 7 --count 100 --shard 1/3"),
            ("sample --sigma 2^70 --memory 2000", "--count 10"),
            ("sample --sigma 50 --precompute-rho", "--count 1000"),
            ("sample --s 9 --algorithm taylor", "--centers centers --format npy"),
            ("sample --sigma 2 --algorithm isochronous", "--centers centers"),
            ("sample --sigma 215 --algorithm ziggurat-hardened", "--count 1000"),
            ("sample --sigma 215 --algorithm ziggurat-hardened --two-path", "--count 1000"),
            ("peikert --table1 64 --seed 7", "--count 5 --threads 2"),
            ("peikert --basis basis --sigma 2^38.2", "--center point --count 9 --shard 1/2"),
            ("peikert --g g --n 16 --sigma 1e4 --security 200", "--coset short --n 16"),
            (PINNED["hybrid"][0], "--least-sigma"),
            (PINNED["hybrid"][0], "--describe"),
        ]:
            with self.subTest(parameters):
                self.save(parameters)
                kind, *flags = parameters.replace(" --seed 7", "").replace(" --n 16", "").split()
                rest = ("--seed", "7", *draws.split())
                self.assertTrue(self.binary(kind, "--from", "saved", *rest) == self.binary(kind, *flags, *rest))

    def test_a_sampler_goes_through_a_pipe_to_another_instruction_set(self) -> None:
        flags = ("peikert", "--table1", "64", *SEED)
        done = subprocess.run(
            [command.PATH, "peikert", "--from", "-", *SEED],
            input=self.binary("precompute", *flags, "-o", "-"),
            env={**os.environ, "OFFCENTER_SIMD": "scalar"},
            capture_output=True,
        )
        self.assertEqual(done.stdout, self.binary(*flags))

    def test_info_gives_the_parameters_the_sizes_and_the_bound(self) -> None:
        file = self.save(PINNED["hybrid"][0])
        info = facts(command.run("info", "saved"))
        expected = {"n": "2", "rank": "2", "exact_s": "9000", "r": "3", "rounding": "taylor", "tables": "2"}
        expected |= {"file_bytes": str(len(file)), "checksum": file[-32:].hex(), "verified": "identical"}
        expected |= {f"section {name}": f"{len(content)} bytes" for name, content in sections(file).items()}
        self.assertEqual({name: info[name].split(", ")[-1] for name in expected}, expected)
        self.assertTrue(-131 < float(info["distance_log2"]) <= -128)
        self.assertEqual(struct.unpack("<8h", sections(file)["basis"]), (90, 4, -3, 8, 61, -7, 130, 2))


class RefusalTest(SavedCase):
    def test_bad_files(self) -> None:
        for kind, name in [("sample", "lazy"), ("peikert", "peikert")]:
            file = self.save(PINNED[name][0])
            for content, cause in [
                (b"", "is empty"),
                (file[:20], "is truncated"),
                (file[:-1], f"is truncated: it has {len(file) - 1} of its {len(file)} bytes"),
                (file + b"\n", "is altered"),
                (file[:700] + bytes([file[700] ^ 1]) + file[701:], "is altered or damaged: its checksum"),
                (file.replace(b"\r\n", b"\n"), "is damaged, as by a transfer in text mode"),
                (G.encode(), "is not a saved sampler"),
                (sealed(file[:8] + b"\2" + file[9:-32]), "has format version 2, which is newer"),
                (sealed(file[:-32].replace(b"stream_version: 1", b"stream_version: 2")), "is for stream version 2"),
                (file[:16] + struct.pack("<Q", 2**62) + file[24:], "is damaged: it claims"),
                (sealed(file[:64] + struct.pack("<Q", 2**64 - 8) + file[72:-32]), "is malformed: the section"),
                (sealed(file[:12] + struct.pack("<I", 200) + file[16:-32]), "is malformed: it has fewer"),
                (sealed(file[:-32] + b"\0"), "is malformed: bytes follow"),
            ]:
                with self.subTest(kind=kind, cause=cause):
                    self.write("bad", content)
                    self.assert_refused([kind, "--from", "bad"], f"bad: the file {cause}")
                    self.assert_refused(["info", "bad"], f"bad: the file {cause}")
        self.assert_refused(["info", "/dev/zero"], "not a saved sampler")
        self.assert_refused(["info", "missing"], "cannot read missing")
        self.assert_refused(["sample", "--from", "."], "cannot read .")

    def test_a_covariance_is_never_dropped_or_misread(self) -> None:
        body = (FIXTURES / "peikert.covariance.sampler").read_bytes()[:-32]
        for old, new, cause in [
            (b"covariance\0", b"covariancf\0", "does not have its 8 coefficients"),
            (b"covariance_size: 2", b"covariance_size: 0", "has no coefficients"),
            (b"900\n0\n-1/3", b"900\n0\n--/3", "not a fraction"),
            (b"900\n0\n-1/3", b"900\n0\n-2/3", "no valid sampler"),
        ]:
            self.assert_refused(["info", self.write("bad", sealed(body.replace(old, new)))], cause)

    def test_info_finds_tables_that_belong_to_other_parameters(self) -> None:
        self.write("s", str([[[1000000] + [0] * 31]]))
        for flags, old, new in [
            ("--sigma 1e4", b"sigma: 10000", b"sigma: 10001"),
            ("--covariance s", b"1000000\n", b"1000001\n"),
        ]:
            command.run("precompute", "peikert", "--g", "g", "--n", "32", *flags.split(), *SMALL_TABLES, "-o", "good")
            self.write("bad", sealed(Path("good").read_bytes()[:-32].replace(old, new)))
            self.assert_refused(["info", "bad"], "bad: the table lattice.square_root differs at entry")

    def test_bad_flags(self) -> None:
        shutil.copyfile(FIXTURES / "ziggurat.sampler", "z")
        shutil.copyfile(FIXTURES / "peikert.sampler", "l")
        self.write("point", G)
        hardened = "precompute sample --sigma 3 --algorithm ziggurat-hardened"
        for line, cause in {
            "precompute": "precompute must be followed by one of peikert, sample",
            "precompute --sigma 3 -o out": "precompute must be followed by",
            "precompute sample --sigma 3": "-o FILE is required",
            "precompute sample -o out": "a width is required",
            "precompute sample --sigma 3 --center 1 -o out": "precompute sample does not take '--center'",
            "precompute sample --sigma 3 --algorithm dynamic -o out": "has no tables to save",
            "precompute sample --sigma 3 --format c -o out": "needs --algorithm ziggurat-hardened",
            f"{hardened} --format c --name a;b -o out": "--name: a table's name must be",
            f"{hardened} --strict --two-path -o out": "--two-path does not go with --strict",
            "precompute sample --sigma 3 --two-path -o out": "it needs --algorithm ziggurat-hardened",
            "sample --from z --two-path": "--two-path does not go with --from",
            f"{hardened} --name a -o out": "--name needs --format c",
            "precompute peikert --g g -o out": "the least sigma for this lattice is",
            "precompute peikert --g g --sigma 1e4 --format c": "must be sampler or text",
            "precompute peikert --g g --sigma 1e4 -o g": "would replace the input g",
            "sample --from l": "l: the file holds a lattice sampler; use peikert --from",
            "peikert --from z": "z: the file holds a sampler over the integers",
            "sample --from z --sigma 3": "--sigma does not go with --from",
            "sample --from z --security 99": "--security does not go with --from",
            "sample --from z --center 0.5": "ziggurat takes only integer centers",
            "sample --from z -o z": "would replace the input z",
            "peikert --from l --g g": "--g does not go with --from",
            "peikert --from l --r 5": "--r does not go with --from",
            "peikert --from l --n 4": "--n must be the saved sampler's N, which is 8",
            "peikert --from l --center point -o point": "would replace the input point",
            "info": "a FILE that precompute saved is required",
        }.items():
            with self.subTest(line):
                self.assert_refused(line.split(), cause)
        self.assertFalse(Path("out").exists())


class WritingTest(SavedCase):
    def test_only_a_basis_makes_a_file_private(self) -> None:
        self.addCleanup(os.umask, os.umask(0o022))
        for form in ["sampler", "text"]:
            for name, mode in [("lazy", 0o644), ("peikert", 0o600)]:
                command.run("precompute", *PINNED[name][0].split(), "--format", form, "-o", form)
                self.assertEqual(os.stat(form).st_mode & 0o777, mode)

    def test_a_full_disk_leaves_the_old_file(self) -> None:
        old = self.save(PINNED["twin"][0])
        before = sorted(os.listdir())
        for name in ["lazy", "peikert"]:
            done = self.limited(1000, "precompute", *PINNED[name][0].split(), "-o", "saved")
            self.assertEqual((done.returncode, done.stderr), (1, "offcenter: cannot write saved: File too large\n"))
            self.assertEqual((sorted(os.listdir()), Path("saved").read_bytes()), (before, old))


class ExportTest(SavedCase):
    def test_the_text_of_a_cdt_is_the_cdf(self) -> None:
        entries = exported("sample", "--sigma", "1.5", "--tables", "4")["cdt.cdf"]
        self.assertEqual(len(entries), 2 * 4 * (5 + 14))
        with mpmath.workprec(100):
            for i, entry in enumerate(entries):
                t = mpmath.mpf(i - len(entries) // 2) / 4
                weights = [mpmath.exp(-((t - j) ** 2) / 4.5) for j in range(-40, 41)]
                self.assertLessEqual(abs(int(entry) - 2**62 * sum(weights[40:]) / sum(weights)), 1)

    def test_the_text_of_an_ideal_has_its_square_root(self) -> None:
        tables = exported("peikert", "--g", "g", "--n", "32", "--sigma", "1e4", "--r", "3", *SMALL_TABLES)
        g = integers(tables["basis"][0])
        self.assertEqual((str(g[:8]), g[8:]), (G, [0] * 24))
        pairs = [sum(Fraction(float(part)) for part in line.split()) for line in tables["lattice.square_root"]]
        self.assertEqual(len(pairs), 33)
        with mpmath.workprec(200):
            scale = 1 / mpmath.sqrt(16) / 2 ** int(tables["lattice.log_w"][0])
            for j in range(16):
                slot = mpmath.polyval(g[::-1], mpmath.expjpi(mpmath.mpf(4 * j + 1) / 32))
                root = mpmath.sqrt(10**8 / abs(slot) ** 2 - 9) * scale
                real, imaginary = pairs[1 + 2 * j : 3 + 2 * j]
                self.assertLess(abs(root * real.denominator / real.numerator - 1), 2**-100)
                self.assertEqual(imaginary, 0)

    def test_the_c_header_compiles_and_draws_what_the_command_does(self) -> None:
        compiler = shutil.which("cc") or shutil.which("gcc") or shutil.which("clang")
        if compiler is None:
            self.skipTest("there is no C compiler on the tests' PATH")
        forms = {"offcenter_gaussian": "--sigma 215", "noise": "--s 8 --two-path --rectangles 8 --security 256"}
        expected = ""
        for name, flags in forms.items():
            args = ("sample", "--algorithm", "ziggurat-hardened", *flags.split())
            naming = ("--name", name) if name == "noise" else ()
            command.run("precompute", *args, "--format", "c", *naming, "-o", f"{name}.h")
            expected += command.run(*args, "--seed", "1", "--count", "500")
        self.assertIn("offcenter_hz_sample_strict(", Path("offcenter_gaussian.h").read_text())
        self.write(
            "main.c",
            r"""
            #include "offcenter_gaussian.h"
            #include "noise.h"
            #include <stdio.h>
            #include <stdlib.h>
            static const uint8_t* take(void* buffer, size_t count) {
              if (fread(buffer, 1, count, stdin) != count) exit(1);
              return buffer;
            }
            int main(void) {
              uint8_t buffer[46];
              for (int i = 0; i < 500; ++i) printf("%ld\n", (long)offcenter_gaussian_sample(take, buffer));
              rewind(stdin);
              for (int i = 0; i < 500; ++i) printf("%ld\n", (long)noise_sample(take, buffer));
            }
            """,
        )
        strict = ("-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror")
        subprocess.run([compiler, *strict, f"-I{CORE.parent}", "main.c", "-o", "main"], check=True)
        with open(self.write("random", Stream(seed_key(1)).read(60000)), "rb") as random:
            self.assertEqual(subprocess.check_output(["./main"], stdin=random, text=True), expected)

    def test_a_c_header_works_under_any_name(self) -> None:
        compiler = shutil.which("cc") or shutil.which("gcc") or shutil.which("clang")
        if compiler is None:
            self.skipTest("there is no C compiler on the tests' PATH")
        taken = "context source int class restrict linux main NULL uint32_t size_t INT32_MAX printf rand exp"
        own = set(re.findall(r"\boffcenter_\w+", CORE.read_text(), re.IGNORECASE))
        names = [*taken.split(), *sorted(own), "offcenter_hz", "table", "sample", "noise_t", "x_"]
        args = ("sample", "--algorithm", "ziggurat-hardened", "--sigma", "19", "--rectangles", "4", "--security", "40")
        text = "#include <math.h>\n#include <stdio.h>\n#include <stdlib.h>\n"
        for i, name in enumerate(names):
            command.run("precompute", *args, "--format", "c", "--name", name, "-o", f"{i}.h")
            text += f'#include "{i}.h"\n'
        text += """static uint8_t bytes[46];
            static const uint8_t* take(void* file, size_t n) { return fread(bytes, 1, n, (FILE*)file) ? bytes : 0; }
            int main(void) {"""
        for name in names:
            text += f'rewind(stdin); for (int i = 0; i < 9; ++i) printf("%d\\n", (int){name}_sample(take, stdin));\n'
        self.write("main.c", text + "return noise_t.rectangles != 4 || int_tables.rectangles != 4; }\n")
        flags = ("-Wall", "-Wextra", "-Werror", f"-I{CORE.parent}", "main.c")
        subprocess.run([compiler, "-xc++", "-fsyntax-only", *flags], check=True)
        subprocess.run([compiler, *flags, "-o", "main"], check=True)
        with open(self.write("random", Stream(seed_key(1)).read(4000)), "rb") as random:
            draws = subprocess.check_output(["./main"], stdin=random, text=True)
        self.assertEqual(draws, command.run(*args, "--seed", "1", "--count", "9") * len(names))
