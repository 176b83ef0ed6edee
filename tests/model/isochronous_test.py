"""The command's isochronous sampler against the model."""

import unittest
from fractions import Fraction

import command
import isochronous
from source import Stream, seed_key

CENTERS = ["0", "0.5", "-1/3", "0.999", "-41.25", "1e-30", f"{3 * 2**70 + 1}/3"] * 6


class IsochronousTest(unittest.TestCase):
    def check(self, flag: str, width: str, security: int) -> None:
        def expected(centers: list[str]) -> list[str]:
            stream = Stream(seed_key(0x2A))
            return [
                str(isochronous.sample(stream, Fraction(width), Fraction(center), security, is_s=flag == "--s"))
                for center in centers
            ]

        arguments = f"sample --algorithm isochronous {flag} {width} --security {security} --seed 2a".split()
        output = command.run(*arguments, "--centers", "-", stdin="\n".join(CENTERS))
        self.assertEqual(output.split(), expected(CENTERS))
        for center in ("2/7", "3"):
            output = command.run(*arguments, "--center", center, "--count", "20")
            self.assertEqual(output.split(), expected([center] * 20))

    def test_the_least_width_and_security(self) -> None:
        self.check("--sigma", "1.2", 40)

    def test_the_greatest_security(self) -> None:
        self.check("--sigma", "1.5", 256)

    def test_a_security_that_is_no_multiple_of_eight(self) -> None:
        self.check("--sigma", "8", 65)

    def test_a_width_given_as_s(self) -> None:
        self.check("--s", "4", 128)

    def test_convolutions(self) -> None:
        self.check("--sigma", "215", 64)
        self.check("--s", "160.5", 40)
        self.check("--sigma", str(2**49), 128)


if __name__ == "__main__":
    unittest.main()
