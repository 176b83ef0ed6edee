"""The command's dynamic sampler against the model."""

import unittest
from fractions import Fraction

import command
import dynamic
import source
from mpmath import mp, mpf

SEED = 0xD1CE


def real(text: str) -> mpf:
    value = Fraction(text)
    return mpf(value.numerator) / value.denominator


def model(flag: str, width: str, centers: list[str]) -> list[int]:
    stream = source.Stream(source.seed_key(SEED))
    with mp.workprec(dynamic.PRECISION):
        sigma = real(width) / (mp.sqrt(2 * mp.pi) if flag == "--s" else 1)
        return [dynamic.draw(stream, sigma, real(center)) for center in centers]


def sample(*args: str, stdin: str = "") -> list[int]:
    output = command.run("sample", "--algorithm", "dynamic", "--seed", f"{SEED:x}", *args, stdin=stdin)
    return [int(line) for line in output.split()]


class DynamicTest(unittest.TestCase):
    def test_one_center(self) -> None:
        for flag, width, center, count in (
            ("--sigma", "0.3", "-0.4", 20),
            ("--sigma", "1.3", "0.3", 20),
            ("--s", "8", "100000000000000000.2", 20),
            ("--sigma", "1000000", "-1/3", 8),
            ("--s", "1e15", "7.5", 8),
            ("--sigma", str(2**512), "1/7", 3),
            ("--sigma", str(2**100), "1/7", 8),
            ("--s", str(3**600), "-1/3", 2),
            ("--sigma", str(2**1543), "0", 1),
        ):
            with self.subTest(width=width):
                drawn = sample(flag, width, f"--center={center}", "--count", str(count))
                self.assertEqual(drawn, model(flag, width, [center] * count))

    def test_a_center_for_each_draw(self) -> None:
        centers = ["0.2", "-0.999", "1/2", f"{3 * 2**70 + 1}/3", "0", "-12345.678"]
        drawn = sample("--sigma", "3.2", "--security", "40", "--centers", "-", stdin="\n".join(centers) + "\n")
        self.assertEqual(drawn, model("--sigma", "3.2", centers))


if __name__ == "__main__":
    unittest.main()
