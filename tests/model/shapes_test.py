"""Rational bases and Gram matrices draw what the models draw from the stretched lattice."""

import json
import unittest
from fractions import Fraction

import command
from klein import Klein
from lattice import Lattice, center_digest
from source import blake2b, derive, seed_key, text, word
from with_files import WithFiles

KEY = seed_key(0xABC)
ROWS = [[7, -2, 1, 3], [3, 9, -4, 0], [-5, 1, 8, 2]]
BASIS = [[[entry] for entry in row] for row in ROWS]


def lines(rows):
    return "\n".join(", ".join(map(str, row)) for row in rows)


def combined(z):
    return [sum(factor * row[j] for factor, row in zip(z, ROWS, strict=True)) for j in range(4)]


def model_of(algorithm, sigma, digest=None):
    if algorithm == "klein":
        return Klein(BASIS, sigma, basis_digest=digest)
    return Lattice(algorithm, BASIS, sigma, basis_digest=digest)


class ShapesModelTest(WithFiles):
    def draws(self, flags, center):
        flags = [*flags, "--center", self.write("center", json.dumps(list(map(str, center))).replace('"', ""))]
        printed = command.run("peikert", *flags, "--sigma", "20.5", "--seed", "abc", "--count", "2")
        return [list(map(Fraction, line.split())) for line in printed.splitlines()]

    def assert_least_sigma(self, flags, exact):
        least = Fraction(command.run("peikert", *flags, "--least-sigma"))
        self.assertTrue(exact <= least < exact * Fraction(100001, 100000))

    def test_a_rational_basis(self):
        path = self.write("basis", lines([Fraction(entry, 6) for entry in row] for row in ROWS))
        center = [Fraction(1, 7), Fraction(5, 2), Fraction(-40), Fraction(0)]
        for algorithm in ("peikert", "hybrid", "klein"):
            with self.subTest(algorithm):
                model, flags = model_of(algorithm, Fraction(123)), ["--sampler", algorithm, "--basis", path]
                stretched = [model.draw(KEY, [6 * c for c in center], i) for i in range(2)]
                self.assertEqual(self.draws(flags, center), [[Fraction(v, 6) for v in one] for one in stretched])
                self.assert_least_sigma(flags, model.least_sigma / 6)

    def test_a_gram_matrix(self):
        gram = [[sum(x * y for x, y in zip(a, b, strict=True)) for b in ROWS] for a in ROWS]
        digest = blake2b(word(0) + word(3) + b"".join(text(str(entry)) for row in gram for entry in row))
        path = self.write("gram", lines([Fraction(entry, 36) for entry in row] for row in gram))
        for algorithm in ("peikert", "hybrid", "klein"):
            model, flags = model_of(algorithm, Fraction(123), digest), ["--sampler", algorithm, "--gram", path]
            self.assert_least_sigma(flags, model.least_sigma / 6)
            for center in ([Fraction(0)] * 3, [Fraction(1, 7), Fraction(5, 2), Fraction(2**70, 3)]):
                with self.subTest(algorithm=algorithm, center=center):
                    for i, z in enumerate(self.draws(flags, center)):
                        key = derive(KEY, "vector", model.digest + center_digest(center), i)
                        keys = [key] if algorithm == "klein" else [key, key]
                        self.assertEqual(combined(z), model.vector(*keys, combined(center)))


if __name__ == "__main__":
    unittest.main()
