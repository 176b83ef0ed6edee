"""The command prints what the model of Klein's sampler says."""

import json
import random
import unittest
from fractions import Fraction

import command
from klein import Klein
from source import seed_key
from with_files import WithFiles

KEY = seed_key(0xABC)


def numbers(text):
    return [[int(number) for number in line.split()] for line in text.splitlines()]


class KleinModelTest(WithFiles):
    def test_each_shape_at_the_least_sigma_with_each_kind_of_center(self):
        for n, k, m, smoothing in ((8, 2, 2, Fraction(1, 2**36)), (2, 2, 3, None), (1, 3, 4, Fraction(1, 16))):
            rng = random.Random(n)
            basis = [[[rng.randint(-9, 9) for _ in range(n)] for _ in range(m)] for _ in range(k)]
            flags = ["peikert", "--sampler", "klein", "--basis", self.write("basis", json.dumps(basis))]
            flags += ["--smoothing", str(smoothing)] if smoothing else []
            sigma = Klein(basis, Fraction(1), smoothing=smoothing).least_sigma
            self.assertEqual(Fraction(command.run(*flags, "--least-sigma")), sigma)
            model = Klein(basis, sigma, smoothing=smoothing)
            flags += ["--sigma", str(sigma), "--seed", "abc", "--count", "2"]
            for step in (Fraction(7), Fraction(2**70, 3)):
                center = [step * i for i in range(1 - n * m, 1)]
                with self.subTest(n=n, step=step):
                    printed = command.run(*flags, "--center", self.write("center", " ".join(map(str, center))))
                    self.assertEqual(numbers(printed), [model.draw(KEY, center, i) for i in range(2)])

    def test_a_coset_with_a_wide_sigma(self):
        g, coset = [3, -1, 0, 2], [5, 0, -70000, 1]
        model = Klein([[g]], Fraction(2**90), security=64)
        flags = ["--g", self.write("g", str(g)), "--coset", self.write("coset", str(coset)), "--sampler", "klein"]
        printed = command.run("peikert", *flags, "--sigma", "2^90", "--security", "64", "--seed", "abc")
        around = model.draw(KEY, [Fraction(-c) for c in coset], 0)
        self.assertEqual(numbers(printed), [[v + c for v, c in zip(around, coset, strict=True)]])

    def test_a_preimage(self):
        key_text = command.run("keygen", "--n", "4", "--q", "257", "--seed", "1")
        key = json.loads(key_text)
        model = Klein([[key[a], [-c for c in key[b]]] for a, b in ("gf", "GF")], Fraction(50))
        flags = ["--key", self.write("key", key_text), "--targets", self.write("targets", "1 200 -1 0")]
        printed = command.run("preimage", *flags, "--sampler", "klein", "--sigma", "50", "--seed", "abc")
        coset = [1, 200, 256, 0, 0, 0, 0, 0]
        around = model.draw(KEY, [Fraction(-c) for c in coset], 0, "derandomized")
        self.assertEqual(numbers(printed), [[v + c for v, c in zip(around, coset, strict=True)]])

    def test_a_draw_in_two_halves(self):
        """The command has no such draw, so tests/peikert/methods/klein/routes_test.cc holds the library to it."""
        model = Klein([[[3, -1], [0, 2]], [[1, 1], [-4, 5]]], Fraction(400))
        center = [Fraction(c) for c in (0.5, -3, 100.25, 0)]
        self.assertEqual(model.draw_in_two_halves(seed_key(1), center, 5), [-263, 115, 672, 66])


if __name__ == "__main__":
    unittest.main()
