"""A C program's challenge is the command's."""

import subprocess
import unittest

import command


class RingInCTest(unittest.TestCase):
    def test_agrees_with_the_command(self) -> None:
        printed = subprocess.run(["tests/c/ring/user"], stdout=subprocess.PIPE, text=True, check=True).stdout
        line = "uniform --n 8 --weight 3 --purpose challenge --message abc"
        self.assertEqual(printed.split(), command.run(*line.split()).split())
