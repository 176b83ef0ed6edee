"""A C program's gadget key and preimage are the command's."""

import subprocess
from pathlib import Path

import command
from with_files import WithFiles

PROGRAM = Path("tests/c/gadget/user").absolute()


class GadgetInCTest(WithFiles):
    def test_agrees_with_the_command(self):
        key = Path("key")
        printed = subprocess.run([PROGRAM, key], stdout=subprocess.PIPE, text=True, check=True).stdout
        self.assertEqual(key.stat().st_mode & 0o077, 0)
        self.assertEqual(key.read_text(), command.run(*"keygen --gadget --n 4 --q 12289 --base 8 --seed 1".split()))
        self.write("tag", "3 1 4 1")
        line = "preimage --key key --tag tag --targets - --seed 7 --sigma 3000 --smoothing 2^-40"
        self.assertEqual(printed.split(), command.run(*line.split(), stdin="1 2 3 4\n5 6 7 8").split())
