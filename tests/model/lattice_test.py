"""The `peikert` command prints what the model of the stream says."""

import json
import random
import unittest
from fractions import Fraction

import command
from lattice import Lattice, table1
from source import seed_key
from with_files import WithFiles

KEY = seed_key(0xABC)


def vectors(*args):
    lines = command.run("peikert", "--seed", "abc", "--count", "2", *args).splitlines()
    return [[int(number) for number in line.split()] for line in lines]


def random_basis(n, k):
    rng = random.Random(n + k)
    return [[[rng.randint(-9, 9) for _ in range(n)] for _ in range(k)] for _ in range(k)]


class LatticeModelTest(WithFiles):
    def test_table1(self):
        g, sigma = table1(KEY, 32)
        model = Lattice("peikert", [[g]], sigma)
        self.assertEqual(vectors("--table1", "32"), [model.draw(KEY, [Fraction(0)] * 32, i) for i in range(2)])

    def test_both_algorithms_with_each_kind_of_center(self):
        for algorithm, n, k in (("peikert", 4, 2), ("hybrid", 4, 2), ("peikert", 1, 3), ("hybrid", 1, 3)):
            basis = random_basis(n, k)
            model = Lattice(algorithm, basis, Fraction(1001, 10))
            flags = ["--sampler", algorithm, "--sigma", "100.1", "--basis", self.write("basis", json.dumps(basis))]
            self.assertEqual(Fraction(command.run("peikert", *flags, "--least-sigma")), model.least_sigma)
            for step in (Fraction(7), Fraction(5, 8), Fraction(2**70, 3)):
                center = [step * i for i in range(1 - n * k, 1)]
                with self.subTest(algorithm=algorithm, n=n, step=step):
                    printed = vectors(*flags, "--center", self.write("center", " ".join(map(str, center))))
                    self.assertEqual(printed, [model.draw(KEY, center, i) for i in range(2)])

    def test_coset_with_a_wide_sigma_and_chosen_r(self):
        g, coset = [3, -1, 0, 2], [5, 0, -70000, 1]
        model = Lattice("peikert", [[g]], Fraction(2**90), security=64, r=Fraction(4))
        flags = ["--g", self.write("g", str(g)), "--coset", self.write("coset", str(coset))]
        around = [model.draw(KEY, [Fraction(-c) for c in coset], i) for i in range(2)]
        self.assertEqual(
            vectors(*flags, "--sigma", "2^90", "--security", "64", "--r", "4"),
            [[v + c for v, c in zip(vector, coset, strict=True)] for vector in around],
        )

    def test_fewer_rows_than_columns_at_a_chosen_smoothing(self):
        cases = (
            ("peikert", 2, 2, Fraction(1, 2**35)),
            ("hybrid", 2, 2, Fraction(1, 1000)),
            ("peikert", 1, 1, Fraction(1, 16)),
        )
        for algorithm, n, k, epsilon in cases:
            with self.subTest(algorithm=algorithm, n=n):
                basis = random_basis(n, k + 1)[:k]
                flags = [
                    "--sampler",
                    algorithm,
                    "--smoothing",
                    str(epsilon),
                    "--basis",
                    self.write("basis", json.dumps(basis)),
                ]
                least = command.run("peikert", *flags, "--least-sigma").strip()
                model = Lattice(algorithm, basis, Fraction(least), smoothing=epsilon)
                self.assertEqual(Fraction(least), model.least_sigma)
                center = [Fraction(100 * i - 7, 3) for i in range(n * (k + 1))]
                printed = vectors(
                    *flags, "--sigma", least, "--center", self.write("center", " ".join(map(str, center)))
                )
                self.assertEqual(printed, [model.draw(KEY, center, i) for i in range(2)])

    def test_a_width_given_as_s(self):
        g = [3, -1]
        model = Lattice("peikert", [[g]], Fraction(100), is_s=True)
        printed = vectors("--g", self.write("g", str(g)), "--s", "100")
        self.assertEqual(printed, [model.draw(KEY, [Fraction(0)] * 2, i) for i in range(2)])

    def test_a_draw_in_two_halves(self):
        """The command has no such draw, so tests/peikert/lattice_sampler_test.cc holds the library to this answer."""
        model = Lattice("hybrid", [[[3, -1], [0, 2]], [[1, 1], [-4, 5]]], Fraction(400))
        center = [Fraction(c) for c in (0.5, -3, 100.25, 0)]
        self.assertEqual(model.draw_in_two_halves(seed_key(1), center, 5), [-445, -77, 74, -615])


if __name__ == "__main__":
    unittest.main()
