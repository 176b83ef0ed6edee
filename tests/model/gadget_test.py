"""Gadget keys, their preimages and vectors with a covariance are what the model of the stream says."""

import json
import unittest
from fractions import Fraction

import command
import gadget
from source import seed_key
from with_files import WithFiles


class GadgetModelTest(WithFiles):
    def write_json(self, name, content):
        text = json.dumps(content)
        return self.write(name, text if name == "key" else text.replace('"', ""))

    def keygen(self, n, q, d, base, seed=1):
        flags = f"keygen --gadget --n {n} --q {q} --rank {d} --base {base} --seed {seed:x}"
        return json.loads(command.run(*flags.split()))

    def preimage(self, key, target, flags):
        words = ["preimage", "--key", self.write_json("key", key), "--targets", "-", "--seed", "abc", *flags]
        words.append("--chosen-targets")
        return [int(word) for word in command.run(*words, stdin=" ".join(map(str, target))).split()]

    def test_keygen(self) -> None:
        # The first takes a second attempt.
        for n, q, d, base, seed in ((1, 200, 1, 15, 1092), (8, 2**62, 2, 2**21, 1)):
            with self.subTest(n=n):
                self.assertEqual(self.keygen(n, q, d, base, seed), gadget.keygen(seed_key(seed), n, q, d, base))

    def test_preimage(self) -> None:
        key, target = self.keygen(4, 17, 1, 2), [1, -2, 3, 10**30]
        expected = gadget.Preimages(key, Fraction(601, 2), Fraction(601, 2)).draw(seed_key(0xABC), target)
        self.assertEqual(self.preimage(key, target, ["--sigma", "300.5"]), expected)

    def test_preimage_with_every_option(self) -> None:
        q = 2**40
        key, target = self.keygen(2, q, 2, 2**14), [5, 6, 7, 8]
        one, x, zero = [1, 0], [0, 1], [0, 0]
        tag, inverse = [[one, x], [zero, [-1, 0]]], [[one, x], [zero, [-1, 0]]]
        extension = [[[1, 2]], [[3, -4]]]
        flags = ["--sigma", "1e7", "--bottom-sigma", "40000", "--smoothing", "2^-40", "--security", "100"]
        flags += ["--tag-matrix", self.write_json("tag", tag), "--extension", self.write_json("b", extension)]
        model = gadget.Preimages(key, Fraction(10**7), Fraction(40000), 100, Fraction(1, 2**40))
        self.assertEqual(
            self.preimage(key, target, flags), model.draw(seed_key(0xABC), target, tag, inverse, extension)
        )

    def test_covariance(self) -> None:
        basis = [[[1, 1], [0, 2]], [[0, -1], [2, 0]]]
        covariance = [[[900, 0], ["200/3", -150]], [["200/3", 150], [1200, 0]]]
        center = [Fraction(1, 3), Fraction(5), Fraction(-7, 2), Fraction(0)]
        flags = [
            "--basis",
            self.write_json("b", basis),
            "--covariance",
            self.write_json("s", covariance),
            "--count",
            "2",
        ]
        printed = command.run(
            "peikert", *flags, "--center", self.write_json("c", list(map(str, center))), "--seed", "1"
        )
        self.assertEqual(
            [[int(word) for word in line.split()] for line in printed.splitlines()],
            [gadget.covariance_vector(seed_key(1), basis, covariance, center, index) for index in range(2)],
        )


if __name__ == "__main__":
    unittest.main()
