"""A C program's gadget key and preimage are the command's."""

import subprocess
import tempfile
import unittest
from pathlib import Path

import command


class GadgetInCTest(unittest.TestCase):
    def test_agrees_with_the_command(self):
        with tempfile.TemporaryDirectory() as folder:
            key, tag = Path(folder, "key"), Path(folder, "tag")
            printed = subprocess.run(["tests/c/gadget/user", key], stdout=subprocess.PIPE, text=True, check=True).stdout
            self.assertEqual(key.stat().st_mode & 0o077, 0)
            self.assertEqual(key.read_text(), command.run(*"keygen --gadget --n 4 --q 12289 --base 8 --seed 1".split()))
            tag.write_text("3 1 4 1")
            flags = [
                "--key",
                str(key),
                "--tag",
                str(tag),
                *"--targets - --seed 7 --sigma 3000 --smoothing 2^-40".split(),
            ]
            self.assertEqual(printed.split(), command.run("preimage", *flags, stdin="1 2 3 4\n5 6 7 8").split())
