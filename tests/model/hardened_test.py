"""The command's hardened Ziggurat against the model."""

import unittest
from fractions import Fraction

import command
from hardened import HardenedZiggurat
from source import Stream, seed_key

COUNT = 300


class HardenedZigguratTest(unittest.TestCase):
    def check(self, flag: str, width: str, security: int, rectangles: int) -> None:
        model = HardenedZiggurat(Fraction(width), security, rectangles, is_s=flag == "--s")
        arguments = f"sample --algorithm ziggurat-hardened {flag} {width} --security {security} --center -7"
        arguments += f" --rectangles {rectangles} --count {COUNT} --seed 2a"
        for form, strict in (("", True), ("--strict", True), ("--two-path", False)):
            stream = Stream(seed_key(0x2A))
            expected = [model.sample(stream, strict) - 7 for _ in range(COUNT)]
            output = command.run(*arguments.split(), *form.split())
            self.assertEqual([int(line) for line in output.split()], expected)

    def test_the_papers_parameters(self) -> None:
        self.check("--sigma", "19600", 128, 64)

    def test_the_narrowest_width(self) -> None:
        self.check("--sigma", "1", 256, 8)

    def test_the_widest_width(self) -> None:
        self.check("--sigma", "16777216", 40, 2)

    def test_a_width_given_as_s(self) -> None:
        self.check("--s", "8.35", 97, 16)


if __name__ == "__main__":
    unittest.main()
