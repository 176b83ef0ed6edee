"""Runs the C program: its own checks, and its draws against the command's."""

import functools
import hashlib
import os
import resource
import subprocess
from pathlib import Path

from command import run
from with_files import WithFiles

PROGRAM = os.path.abspath(os.environ.get("OFFCENTER_C_PROGRAM", "tests/c/user"))


def draws(name: str) -> list[str]:
    return subprocess.run([PROGRAM, name], capture_output=True, text=True, check=True).stdout.split()


def reload(mode: str, source: Path, copy: Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run([PROGRAM, mode, source, copy], capture_output=True, text=True)


class CInterfaceTest(WithFiles):
    def test_the_programs_own_checks_pass(self) -> None:
        result = subprocess.run([PROGRAM], capture_output=True, text=True)
        self.assertEqual((result.returncode, result.stderr), (0, ""))

    def test_integer_samplers_give_the_commands_draws(self) -> None:
        for name in ["twin", "lazy", "taylor", "ziggurat", "ziggurat-hardened", "isochronous", "dynamic"]:
            center = "5" if name.startswith("ziggurat") else "1/3"
            flags = f"sample --s 8.1 --center {center} --count 100 --seed 1f --algorithm {name}"
            self.assertEqual(draws(name), run(*flags.split()).split(), name)

    def test_lattice_samplers_give_the_commands_vectors(self) -> None:
        coset = Path("coset")
        coset.write_text("1 0 -5 2\n")
        for name in ["peikert", "hybrid"]:
            flags = f"peikert --basis - --sigma 100 --r 4 --count 25 --seed 1f --sampler {name} --coset".split()
            expected = run(*flags, str(coset), stdin="[[[7, 1], [-2, 3]], [[1, -4], [9, 2]]]")
            self.assertEqual(draws(name), expected.split(), name)

    def test_a_covariance_gives_the_commands_vectors(self) -> None:
        expected = run(*"peikert --covariance - --count 50 --seed 1f".split(), stdin="[[900, -1/3], [-1/3, 400]]")
        self.assertEqual(draws("covariance"), expected.split())

    def test_exhausted_memory_is_a_status(self) -> None:
        if b"__asan_init" in Path(PROGRAM).read_bytes():
            self.skipTest("a sanitizer cannot start under a limit on memory")
        for megabytes in [60, 90, 130]:
            done = subprocess.run(
                [PROGRAM, "memory"],
                preexec_fn=functools.partial(resource.setrlimit, resource.RLIMIT_AS, (megabytes << 20,) * 2),
                capture_output=True,
                text=True,
            )
            self.assertEqual((done.returncode, done.stderr, done.stdout.split()), (0, "", draws("lazy")))

    def test_saved_samplers_are_the_commands(self) -> None:
        theirs, ours = Path("theirs"), Path("ours")
        for kind, flags, count in [("sample", "--sigma 3", "100"), ("peikert", "--g - --sigma 100", "25")]:
            run("precompute", kind, *flags.split(), "-o", str(theirs), stdin="3 -1 0 2")
            expected = run(kind, *flags.split(), "--count", count, "--seed", "1f", stdin="3 -1 0 2")
            self.assertEqual(reload("verify", theirs, ours).stdout.split(), expected.split(), kind)
            self.assertEqual(ours.read_bytes(), theirs.read_bytes(), kind)

    def test_bad_files_are_refused(self) -> None:
        file, copy = Path("file"), Path("copy")
        self.assertIn("cannot read", reload("load", file, copy).stderr)
        run("precompute", "sample", "--sigma", "3", "--algorithm", "lazy", "-o", str(file))
        body = bytearray(file.read_bytes()[:-32])
        file.write_bytes(body)
        self.assertIn("truncated", reload("load", file, copy).stderr)

        table = body.index(b"cdt.cdf\0") + 48  # past the section's header
        body[table + 40 * 8] ^= 8
        file.write_bytes(body + hashlib.blake2b(body, digest_size=32).digest())
        self.assertEqual(reload("load", file, copy).returncode, 0)
        self.assertIn("cdt.cdf differs at entry 40", reload("verify", file, copy).stderr)
