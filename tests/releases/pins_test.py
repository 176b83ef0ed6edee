"""The command prints what each release printed, for each seed and from each file that the release stored."""

import unittest
from pathlib import Path

import pins


class PinsTest(unittest.TestCase):
    def test_each_release(self):
        releases = sorted(Path("tests/releases").glob("[0-9]*"))
        self.assertTrue(releases)
        for release in releases:
            self.hold_to(release)

    def hold_to(self, release: Path):
        lines = list(filter(pins.is_pin, (release / "pins.txt").read_text(encoding="utf-8").splitlines()))
        self.assertTrue(lines)
        with pins.workplace(release) as folder:
            for line in lines:
                pinned, script = line.split(maxsplit=1)
                with self.subTest(script, release=release.name):
                    self.assertEqual(pins.digest(script, folder), pinned)
