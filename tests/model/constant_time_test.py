"""With --constant-time, `peikert` and `preimage` print what the model of the stream says."""

import json
import random
import unittest
from fractions import Fraction

import command
import ntru
from constant_time import ConstantTimeLattice
from source import seed_key
from with_files import WithFiles

KEY = seed_key(0xABC)


def rows(*args):
    lines = command.run(*args, "--constant-time", "--seed", "abc").splitlines()
    return [[int(number) for number in line.split()] for line in lines]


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
        ):
            basis = [[[rng.randint(-9, 9) for _ in range(n)] for _ in range(m)] for _ in range(k)]
            model = ConstantTimeLattice(algorithm, basis, Fraction(sigma), security=64)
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
            (4, 2**40, 3 * 10**6, "hybrid"),
        ):
            key = ntru.keygen(seed_key(1), n, q)
            basis = [[key[g], [-c for c in key[f]]] for f, g in ("fg", "FG")]
            model = ConstantTimeLattice(algorithm, basis, Fraction(sigma), smoothing=Fraction(1, 2**40))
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


if __name__ == "__main__":
    unittest.main()
