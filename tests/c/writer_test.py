"""Compares the files that writer.c leaves with the command's output, and with independent values."""

import hashlib
import os
import re
import subprocess
import unittest
from decimal import Decimal, localcontext
from fractions import Fraction
from pathlib import Path

from command import attempt, run
from with_files import enter_new_folder

PROGRAM = os.path.abspath(os.environ.get("OFFCENTER_C_WRITER", "tests/c/writer"))
G = "3 -1 0 2"
KLEIN = "preimage --key key --sampler klein --smoothing 2^-36"


def read(name: str) -> str:
    return Path(name).read_text()


class WriterTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls) -> None:
        enter_new_folder(cls.addClassCleanup)
        subprocess.run([PROGRAM], check=True)

    def same(self, name: str, arguments: str, stdin: str = "") -> None:
        self.assertEqual(read(name), run(*arguments.split(), stdin=stdin), name)

    def test_keys_are_the_commands(self) -> None:
        run(*"keygen --n 16 --q 257 --seed 1f -o key.theirs --public-key public.theirs".split())
        for kind in ["key", "public"]:
            self.assertEqual([read(kind), read(f"{kind}.rebuilt")], [read(f"{kind}.theirs")] * 2)
        self.assertEqual(os.stat("key").st_mode & 0o077, 0)

    def test_preimages_are_the_commands(self) -> None:
        self.same("hybrid", "preimage --key key --sigma 100 --targets targets --seed 1f")
        self.same("klein", f"{KLEIN} --sigma 100 --targets targets --seed 1f")

    def test_messages_get_the_commands_answers(self) -> None:
        self.assertEqual(read("extracted"), run(*"preimage --key key --messages -".split(), stdin="alice\nbob\n"))
        self.assertEqual(read("extracted"), run(*"preimage --from saved --messages -".split(), stdin="alice\nbob\n"))

    def test_widths_and_descriptions_are_the_commands(self) -> None:
        self.assertEqual(Fraction(read("least")), Fraction(run(*f"{KLEIN} --least-sigma".split())))
        described = run(*f"{KLEIN} --sigma 100 --describe".split())
        self.assertEqual(read("klein.described"), re.sub(r"(?s)\nq: .*forging_is_trivial: \w+", "", described))
        self.assertEqual(read("trapdoor.described"), described)
        self.assertIn(f"published_sigma: {read('published')}\n", described)
        run(*"precompute sample --sigma 3 --algorithm lazy -o lazy".split())
        self.assertIn("distance_log2", read("lazy.described"))
        self.assertIn(read("lazy.described"), run("info", "lazy"))

    def test_table_1_and_quantiles_are_the_commands(self) -> None:
        self.same("table1", "peikert --table1 16 --count 2 --seed 1f")
        self.assertEqual(read("quantile") + "\n", run(*"quantile --algorithm lazy -".split(), stdin="3 1/2 f8"))

    def test_exports_are_the_commands(self) -> None:
        self.same("lazy.text", "precompute sample --sigma 3 --algorithm lazy --format text")
        self.same("ideal.text", "precompute peikert --g - --sigma 100 --format text", G)
        self.same("hardened.c", "precompute sample --sigma 3 --algorithm ziggurat-hardened --format c --name noise")
        self.same("core", "precompute hardware --algorithm cdt --sigma 3 --fraction-bits 2 --security 64 --name noise")

    def test_reports_are_the_commands(self) -> None:
        self.same("integers.report", "check --sigma 3 --chart chart integers")
        self.assertEqual(read("integers.svg"), read("chart"))
        self.same("vectors.report", "check --g - --sigma 100 vectors", G)
        theirs = attempt(*"check --key gadget.key --targets gadget.targets --sigma 2000 gadget".split())
        self.assertEqual(read("gadget.report"), theirs.stdout)

    def test_a_completed_draw_is_its_coset_plus_its_coordinates_times_g(self) -> None:
        g, z = [[int(word) for word in text.split()] for text in [G, read("completed.coordinates")]]
        product = [sum(z[j] * g[i - j] * (1 if j <= i else -1) for j in range(4)) for i in range(4)]
        self.assertTrue(any(z))
        self.assertEqual([int(word) for word in read("completed").split()], [product[0] + 1, *product[1:]])

    def test_the_law_is_the_sum_of_its_weights(self) -> None:
        with localcontext() as context:
            context.prec = 80
            weights = {v: Fraction((-((v - Decimal("0.25")) ** 2) / 18).exp()) for v in range(-70, 70)}
        total = sum(weights.values())
        cdf = sum(weight for v, weight in weights.items() if v <= 2) / total
        expected = [weights[2] / total, cdf, 1 - cdf]
        for word, value, bits in zip(read("law").split(), expected * 2, [51] * 3 + [200] * 3, strict=True):
            self.assertLess(abs(Fraction(word) / value - 1), Fraction(1, 2**bits))

    def test_a_derived_key_is_as_the_stream_defines_it(self) -> None:
        def word(value: int) -> bytes:
            return value.to_bytes(8, "little")

        message = word(1) + word(6) + b"worker" + b"ab" + word(3)
        digest = hashlib.blake2b(message, key=(0x1F).to_bytes(32, "big"), digest_size=32)
        self.assertEqual(read("derived"), digest.hexdigest())
