"""What each command computes. The tests in tests/model compare the samplers' streams with the model."""

import json
import os
import re
import shlex
import subprocess
from fractions import Fraction
from pathlib import Path

import command
from case import KEY, SEED, SMALL_TABLES, Case, integers, npy, product

VECTORS = Path("tests/vectors").absolute()
ALGORITHMS = ["twin", "lazy", "taylor", "ziggurat", "ziggurat-hardened", "isochronous", "dynamic"]


def sample(*args: str, stdin: str = "") -> list[int]:
    return integers(command.run("sample", *SEED, *args, stdin=stdin))


class SampleTest(Case):
    def test_default_algorithm(self) -> None:
        for args, algorithm in {
            "--sigma 32": "lazy",
            "--sigma 32.000000000000000001 --center 7": "ziggurat",
            "--s 80": "lazy",
            "--s 81": "ziggurat",
            "--sigma 32 --center 0.5": "lazy",
            "--sigma 32.000000000000000001 --center 0.5": "dynamic",
            "--sigma 256 --centers -": "lazy",
            "--sigma 256.000000000000000001 --centers -": "dynamic",
        }.items():
            words = args.split() + ([] if "--centers" in args else ["--count", "20"])
            with self.subTest(args):
                chosen = sample(*words, "--algorithm", algorithm, stdin="1\n" * 20)
                self.assertEqual(sample(*words, stdin="1\n" * 20), chosen)

    def test_every_route_draws_the_same(self) -> None:
        """Bulk and single draws, exact and inexact centers, and any number of threads, over several pieces."""
        count = 9000
        for algorithm in ALGORITHMS:
            args = ["--sigma", "3", "--algorithm", algorithm, "--security", "64", "--threads", "3"]
            for center in [Fraction(-7)] + ([] if "ziggurat" in algorithm else [Fraction(3, 10)]):
                with self.subTest(algorithm=algorithm, center=center):
                    around = sample(*args, "--center", str(center), "--count", str(count))
                    self.assertTrue(sample(*args, "--centers", "-", stdin=f"{float(center)}\n" * count) == around)
                    far = sample(*args, "--center", str(center + 2**70), "--count", "1100")
                    self.assertTrue([value - 2**70 for value in far] == around[:1100])

    def test_a_decimal_center_is_not_rounded_to_a_double(self) -> None:
        def draw(digits: int) -> list[int]:
            return sample("--sigma", "3", *SMALL_TABLES, "--center", f"{digits}e-19")

        low, high = 0, 10**19
        below = draw(low)
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if draw(middle) == below else (low, middle)
        self.assertEqual(low / 10**19, high / 10**19)
        self.assertEqual(sample("--sigma", "3", "--centers", "-", stdin=f"{low}e-19"), below)
        self.assertEqual(sample("--sigma", "3", "--centers", "-", stdin=f"{high}e-19"), [below[0] + 1])

    def test_threads_and_shards_change_nothing(self) -> None:
        args = ["sample", *SEED, "--sigma", "1000", "--count", "200001"]
        whole = command.run(*args, "--threads", "1")
        self.assertTrue(command.run(*args, "--threads", "4") == whole)
        self.assertTrue("".join(command.run(*args, "--shard", f"{i}/3") for i in range(3)) == whole)

    def test_every_length_of_integer_is_printed_exactly(self) -> None:
        sizes = [0, 2**63 - 9, 2**63, 2**64] + [10**k + d for k in range(22) for d in (-1, 0, 1)]
        values = sizes + [-size for size in sizes]
        text = "".join(f"{value}\n" for value in values)
        self.assertEqual(command.run("sample", *SEED, "--sigma", "0.1", "--centers", "-", stdin=text), text)
        self.write("centers", npy([-(2**63), 2**63 - 1], (2,)))
        self.assertEqual(sample("--sigma", "0.1", "--centers", "centers"), [-(2**63), 2**63 - 1])

    def test_knobs(self) -> None:
        def draws(words: str) -> list[int]:
            return sample("--sigma", "20", "--count", "50", "--algorithm", *words.split())

        self.assertEqual(draws("taylor --tables 7 --lookup-bytes 1 --taylor-degree 2"), draws("twin"))
        self.assertEqual(draws("ziggurat --straight-line --precompute-rho"), draws("ziggurat"))
        for knob in ["--rectangles 8", "--memory 2000"]:
            self.assertNotEqual(draws(f"ziggurat {knob}"), draws("ziggurat"))
        for knob in ["--rectangles 8", "--two-path"]:
            self.assertNotEqual(draws(f"ziggurat-hardened {knob}"), draws("ziggurat-hardened"))
        self.assertEqual(draws("ziggurat-hardened --strict"), draws("ziggurat-hardened"))

    def test_unseeded_runs_differ(self) -> None:
        self.assertNotEqual(*(command.run("sample", "--sigma", "2^100") for _ in range(2)))


class QuantileTest(Case):
    def check(self, name: str, algorithm: str, cut: bool) -> None:
        rows = [line.split() for line in (VECTORS / name).read_text().splitlines()]
        path = self.write("cut", "\n".join(" ".join(row[:3]) for row in rows)) if cut else str(VECTORS / name)
        self.assertTrue(command.run("quantile", "--algorithm", algorithm, path).split() == [row[3] for row in rows])

    def test_known_answers(self) -> None:
        self.check("quantile_narrow.tsv", "lazy", cut=False)
        self.check("quantile_wide.tsv", "dynamic", cut=True)

    def test_p_that_looks_like_a_decimal_number(self) -> None:
        lines = "sigma c p\n3 1/2 8\n3 1/2 7e9\n3 1/2 0080\n"
        for algorithm in ["twin", "taylor", "dynamic"]:
            self.assertEqual(command.run("quantile", "--algorithm", algorithm, "-", stdin=lines), "1\n0\n-8\n")


class PeikertTest(Case):
    def vectors(self, *args: str) -> list[list[int]]:
        return [integers(line) for line in command.run("peikert", *SEED, *args).splitlines()]

    def test_rows_span_the_lattice_and_cosets_shift_it(self) -> None:
        args = ["--basis", self.write("basis", "[[7, 0], [3, 1]]"), "--sigma", "50", "--count", "40"]
        for sampler in ["peikert", "hybrid"]:
            self.assertEqual({(a - 3 * b) % 7 for a, b in self.vectors(*args, "--sampler", sampler)}, {0})
        self.assertEqual({(a - 3 * b) % 7 for a, b in self.vectors(*args, "--coset", self.write("c", "2 0"))}, {2})
        for a, b in self.vectors(*args, "--center", self.write("c", "2^80 -1e6")):
            self.assertEqual((a - 3 * b) % 7, 0)
            self.assertLess(max(abs(a - 2**80), abs(b + 10**6)), 20 * 50)

    def test_the_constant_term_comes_first(self) -> None:
        # x = -2 is a root of both 2 + x and x^4 + 1 modulo 17, and of no other order of g's coefficients.
        for v in self.vectors("--g", self.write("g", "2 1 0 0"), "--sigma", "2^70", "--count", "10"):
            self.assertEqual(sum(c * (-2) ** i for i, c in enumerate(v)) % 17, 0)

    def test_threads_shards_and_rounding_change_nothing(self) -> None:
        args = ["--table1", "16", "--count", "1501"]
        whole = self.vectors(*args, "--threads", "1")
        self.assertEqual(len({tuple(v) for v in whole}), 1501)
        self.assertTrue(self.vectors(*args, "--threads", "4", "--rounding", "taylor") == whole)
        self.assertTrue([v for i in range(4) for v in self.vectors(*args, "--shard", f"{i}/4")] == whole)
        self.assertEqual(self.vectors("--table1", "16", "--count", "1", "--shard", "0/4"), [])

    def test_saved_g_and_description_replay_table1(self) -> None:
        text = command.run("peikert", *SEED, "--table1", "8", "--describe", "--save-g", "g", "--security", "100")
        facts = dict(line.split(": ") for line in text.splitlines())
        self.assertLessEqual(float(facts["distance_log2"]), -100)
        self.assertEqual(self.vectors("--g", "g", "--sigma", facts["exact_sigma"]), self.vectors("--table1", "8"))

    def test_least_sigma_is_accepted_and_little_less_is(self) -> None:
        for r in [[], ["--r", "6"]]:
            args = ["--g", self.write("g", "123456789 1 0 5"), *r]
            least = command.run("peikert", *args, "--least-sigma").strip()
            self.assertEqual(len(self.vectors(*args, "--sigma", least)), 1)
            self.assert_refused(["peikert", *args, "--sigma", str(float(least) * 0.9999)], least)
        self.assertAlmostEqual(float(least) / 123456789, 6, places=3)


class NtruTest(Case):
    def test_preimages_under_a_new_key(self) -> None:
        self.write("key", "old")
        command.run("keygen", "--n", "16", "--q", "12289", "-o", "key", "--public-key", "public", *SEED)
        self.assertEqual(os.stat("key").st_mode & 0o777, 0o600)
        key, h = json.loads(Path("key").read_text()), json.loads(Path("public").read_text())["h"]
        fg, gf = product(key["f"], key["G"]), product(key["g"], key["F"])
        self.assertEqual([a - b for a, b in zip(fg, gf, strict=True)], [12289] + [0] * 15)

        targets = [[(i * 977 + j * j * 31) % 12289 for j in range(16)] for i in [*range(1500), 0]]
        targets[-1] = [c - 12289 * 2**70 for c in targets[-1]]
        args = ["preimage", "--key", "key", "--targets", self.write("targets", json.dumps(targets))]
        done = command.attempt(*args, "--threads", "3")
        lines = done.stdout.splitlines()
        norm = float(re.search(r"expected_norm: (\S+)", command.run(*args, "--describe"))[1])
        for target, s in zip(targets, map(integers, lines), strict=True):
            self.assertEqual(
                [(a + b) % 12289 for a, b in zip(s[:16], product(s[16:], h), strict=True)], [c % 12289 for c in target]
            )
            self.assertLess(sum(c * c for c in s), (2 * norm) ** 2)  # fails with a chance below 2^-37
        self.assertEqual(lines[0], lines[-1])
        self.assertTrue("".join(command.run(*args, "--shard", f"{i}/3") for i in range(3)) == done.stdout)

    def test_preimages_are_secret_and_need_no_warning(self) -> None:
        self.addCleanup(os.umask, os.umask(0o022))
        args = ["preimage", "--key", self.write("key", json.dumps(KEY)), "--targets", self.write("t", "1 2 3 4")]
        for seed in [(), SEED]:
            done = command.attempt(*args, "--sigma", "1e3", *seed, "-o", self.write("out", "old"))
            self.assertEqual((done.returncode, done.stderr, os.stat("out").st_mode & 0o777), (0, "", 0o600))

    def test_what_shows_the_least_sigma_is_secret(self) -> None:
        self.addCleanup(os.umask, os.umask(0o022))
        lattice = ["--g", self.write("g", "3 1 0 2")]
        command.run("precompute", "peikert", *lattice, "--sigma", "1e3", "-o", "saved")
        for args in (["peikert", *lattice, "--least-sigma"], ["info", "saved"]):
            command.run(*args, "-o", self.write("out", "old"))
            self.assertEqual(os.stat("out").st_mode & 0o777, 0o600, args)

    def test_the_default_width_serves_other_keys(self) -> None:
        args = ["preimage", "--key", "key", *SMALL_TABLES]
        least, taken = set(), set()
        for seed in "1234":
            command.run("keygen", "--n", "64", "--q", "12289", "--seed", seed, "-o", "key", "--force")
            least.add(float(command.run(*args, "--least-sigma")))
            taken.add(re.search(r"exact_sigma: (\d+)\n", command.run(*args, "--describe"))[1])
        self.assertEqual((len(least), len(taken)), (4, 1))
        self.assertTrue(max(least) <= int(taken.pop()) <= 1.1 * min(least))

    def test_a_short_seed_gets_a_warning(self) -> None:
        preimage = ["preimage", "--key", self.write("key", json.dumps(KEY)), "--targets", "-", "--sigma", "1e3"]
        for args in [["keygen", "--n", "4", "--q", "97"], preimage]:
            for seed, warned in [("1", True), ("1".zfill(64), True), ("0x" + "f" * 31, True), (SEED[1], False)]:
                self.assertEqual("too short" in command.attempt(*args, "--seed", seed, stdin="1 2 3 4").stderr, warned)

    def test_each_target_is_answered_before_the_next_is_sent(self) -> None:
        args = [command.PATH, "preimage", "--key", self.write("key", json.dumps(KEY)), "--targets", "-", "--s", "1e3"]
        with subprocess.Popen(args, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
            for target in [b"1 2 3 4\n", b"5, 6, 7, 8\r\n"]:
                process.stdin.write(target)
                self.assertEqual(len(process.stdout.readline().split()), 8)
        self.assertEqual(process.returncode, 0)


class HelpTest(Case):
    def test_each_example_runs(self) -> None:
        self.assertRegex(command.run("--version"), r"\Aoffcenter \d+\.\d+\.\d+ \(stream version 1\)\n\Z")
        self.write("identities.txt", "alice\nbob\n")
        names = [
            "sample",
            "quantile",
            "uniform",
            "peikert",
            "keygen",
            "preimage",
            "precompute",
            "precompute sample",
            "info",
        ]
        names.append("precompute preimage")
        for name in names:
            example = " ".join(command.run(*name.split(), "--help").split("Example:")[1].split())
            self.assertIn(f"offcenter {name} ", example)
            if " " not in name:
                self.assertIn(example, " ".join(command.run("--help").split()))
            line = example.replace("offcenter", shlex.quote(command.PATH))
            subprocess.run(line, shell=True, check=True, capture_output=True)
