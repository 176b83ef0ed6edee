"""With --constant-time, `peikert` and `preimage` print what the model of the stream says."""

import json
import random
import re
import unittest
from fractions import Fraction
from pathlib import Path

import command
import messages
import ntru
from constant_klein import ConstantKlein, basis_digest, smoothing_and_rounding
from constant_time import ConstantTimeLattice
from lattice import real
from mpmath import mp
from source import seed_key
from with_files import WithFiles

KEY = seed_key(0xABC)


def rows(*args):
    lines = command.run(*args, "--constant-time", "--seed", "abc").splitlines()
    return [[int(number) for number in line.split()] for line in lines]


def model_of(algorithm, *args, **options):
    return ConstantKlein(*args, **options) if algorithm == "klein" else ConstantTimeLattice(algorithm, *args, **options)


class ConstantTimeModelTest(WithFiles):
    def test_each_kind_of_center_and_of_perturbation(self):
        rng = random.Random(1)
        widths = set()
        for algorithm, n, k, m, sigma in (
            ("hybrid", 1, 3, 3, 40),
            ("hybrid", 2, 1, 1, 30),
            ("peikert", 2, 2, 3, 80),
            ("peikert", 4, 2, 2, 90),
            ("hybrid", 2, 2, 2, 2**20),
            ("peikert", 4, 1, 1, 2**45),
            ("klein", 4, 2, 2, 60),
            ("klein", 2, 2, 3, 40),
            ("klein", 2, 2, 2, 2**20),
        ):
            basis = [[[rng.randint(-9, 9) for _ in range(n)] for _ in range(m)] for _ in range(k)]
            model = model_of(algorithm, basis, Fraction(sigma), security=64)
            widths.add(model.w)
            centers = [[Fraction(0)] * (m * n) for _ in range(5)]
            centers[1][0], centers[2][-1], centers[3][0], centers[4][1] = map(Fraction, (-5, 9, 2**15, "1/3"))
            flags = ["--sampler", algorithm, "--sigma", str(sigma), "--security", "64"]
            flags += ["--basis", self.write("basis", json.dumps(basis))]
            flags += ["--centers", self.write("centers", "".join(" ".join(map(str, c)) + "\n" for c in centers))]
            with self.subTest(algorithm=algorithm, n=n, k=k):
                self.assertEqual(rows("peikert", *flags), [model.draw(KEY, c, i) for i, c in enumerate(centers)])
        self.assertTrue(min(widths) <= 8 and any(8 < w <= 64 for w in widths) and max(widths) > 2**30, widths)

    def test_preimages(self):
        for n, q, sigma, algorithm in (
            (8, 12289, 200, "hybrid"),
            (8, 12289, 900, "peikert"),
            (8, 12289, 160, "klein"),
            (4, 2**40, 3 * 10**6, "hybrid"),
        ):
            key = ntru.keygen(seed_key(1), n, q)
            basis = [[key[g], [-c for c in key[f]]] for f, g in ("fg", "FG")]
            model = model_of(algorithm, basis, Fraction(sigma), smoothing=Fraction(1, 2**40))
            target = [(-300) ** i for i in range(n)]
            coset = [u % q for u in target] + [0] * n
            point = model.draw(KEY, [Fraction(-c) for c in coset], 0, "derandomized")
            flags = [
                "--key",
                self.write("key", json.dumps(key)),
                "--targets",
                self.write("u", " ".join(map(str, target))),
            ]
            flags += ["--sampler", algorithm, "--sigma", str(sigma), "--smoothing", "2^-40"]
            with self.subTest(q=q, algorithm=algorithm):
                self.assertEqual(rows("preimage", *flags), [[c + v for c, v in zip(coset, point, strict=True)]])

    def test_klein_answers_a_message_under_the_seed_of_its_own_digest(self):
        flags = "--n 4 --q 12289 --sampler klein --sigma 300 --constant-time"
        command.run("keygen", "--seed", "1", "-o", "key", "--public-key", "public", *flags.split())
        key, public = (json.loads(Path(name).read_text()) for name in ("key", "public"))
        basis = [[key[g], [-c for c in key[f]]] for f, g in ("fg", "FG")]
        coset = messages.target(public, "alice") + [0] * 4
        seed = messages.own_seed(basis_digest(basis))
        point = ConstantKlein(basis, Fraction(300)).draw(seed, [Fraction(-c) for c in coset], 0, "derandomized")
        printed = command.run("preimage", "--key", "key", "--messages", "-", stdin="alice")
        self.assertEqual([int(word) for word in printed.split()], [c + v for c, v in zip(coset, point, strict=True)])

    @mp.workprec(100)
    def test_the_law_of_a_leaf_of_klein_is_within_the_reported_ratio(self):
        """The second derivation of that bound: a sum over x, at the ends of the widths of Falcon-512."""
        sigma, epsilon = Fraction("165.736617183"), Fraction(2**-35.5)
        eta, r = smoothing_and_rounding(1024, epsilon)

        def weight(x, width):
            return mp.exp(-((x / width) ** 2) / 2)

        def ratio(width, center):
            """Of the chance of z = 0 to its weight, but for a constant."""
            moved = {x: center + mp.sqrt(width**2 - real(r) ** 2) * x / 2 for x in range(-24, 25)}
            normaliser = {x: sum(weight(c - int(c) - z, real(r)) for z in range(-15, 16)) for x, c in moved.items()}
            chance = sum(weight(mp.mpf(x), 2) * weight(c, real(r)) / normaliser[x] for x, c in moved.items())
            return chance / weight(center, width)

        spans = []
        for width in (eta, real(sigma) ** 2 / (eta * 12289)):
            ratios = [ratio(width, mp.mpf(c) / 4) for c in (0, 1, 2, 14)]
            spans.append(mp.log((max(ratios) / min(ratios)) ** 1024 - 1, 2))
        command.run("keygen", "--seed", "1", "--scheme", "falcon-512", "--constant-time", "-o", "falcon")
        described = command.run("preimage", "--key", "falcon", "--describe")
        reported = float(re.search(r"ratio_log2: (\S+)", described)[1])
        self.assertTrue(reported - 0.02 < max(spans) <= reported, (spans, reported))


if __name__ == "__main__":
    unittest.main()
