"""The command's discrete Ziggurat against the model."""

import unittest

import command
from mpmath import mp, mpf, pi, sqrt
from source import Stream, seed_key
from ziggurat import Ziggurat

COUNT = 600


class ZigguratTest(unittest.TestCase):
    def setUp(self) -> None:
        self.addCleanup(setattr, mp, "prec", mp.prec)
        mp.prec = 600

    def check(self, model: Ziggurat, *arguments: str, center: int = 0) -> None:
        stream = Stream(seed_key(0xABC))
        expected = [str(center + model.draw(stream)) for _ in range(COUNT)]
        common = ("sample", "--algorithm", "ziggurat", "--seed", "abc", "--count", str(COUNT), f"--center={center}")
        self.assertEqual(command.run(*common, *arguments).split(), expected, arguments)

    def test_default_rectangles(self) -> None:
        self.check(Ziggurat(mpf("3.33"), 128), "--sigma", "3.33")
        self.check(Ziggurat(mpf(2**43), 128), "--sigma", "2^43")

    def test_few_rectangles_force_wedges_and_retries(self) -> None:
        for sigma, rectangles in (("0.3", 2), ("1.61", 8), ("10", 63), ("160000", 5), (str(2**49), 16)):
            self.check(Ziggurat(mpf(sigma), 128, rectangles), "--sigma", sigma, "--rectangles", str(rectangles))

    def test_security_and_the_other_width(self) -> None:
        self.check(Ziggurat(8 / sqrt(2 * pi), 40, 4), "--s", "8", "--security", "40", "--rectangles", "4")

    def test_a_memory_budget_chooses_the_rectangles(self) -> None:
        table = 4 * (64 + 1) + 8 * 64 // 8
        rho = 8 * (int(10 * sqrt(2 * 129 * mp.ln2)) + 1)
        for short, rectangles in ((0, 64), (1, 32)):
            model = Ziggurat(mpf(10), 128, rectangles)
            self.check(model, "--sigma", "10", "--memory", str(table - short))
            self.check(model, "--sigma", "10", "--memory", str(table + rho - short), "--precompute-rho")

    def test_beyond_64_bits(self) -> None:
        self.check(Ziggurat(mpf(2**512), 128, 8), "--sigma", "2^512", "--rectangles", "8", center=-(3**400))
        self.check(Ziggurat(mpf(2**59), 128, 8), "--sigma", "2^59", "--rectangles", "8")


if __name__ == "__main__":
    unittest.main()
