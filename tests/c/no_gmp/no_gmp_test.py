"""A C program without GMP's types draws the command's wide integers."""

import subprocess
import unittest

import command


class WithoutGmpTest(unittest.TestCase):
    def test_agrees_with_the_command(self) -> None:
        printed = subprocess.run(["tests/c/no_gmp/user"], stdout=subprocess.PIPE, text=True, check=True).stdout
        line = "sample --algorithm dynamic --sigma 2^100 --center 1/3 --count 3 --seed 1f"
        self.assertEqual(printed.split(), command.run(*line.split()).split())
