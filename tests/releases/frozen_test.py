"""No file of a release is edited, added or removed by accident. README.md says when one may be."""

import hashlib
import unittest
from pathlib import Path

HERE = Path("tests/releases")


class FrozenTest(unittest.TestCase):
    def test_each_file_has_its_checksum(self):
        lines = (HERE / "SHA256SUMS").read_text().splitlines()
        recorded = {name: checksum for checksum, name in map(str.split, lines)}
        files = (file for file in HERE.glob("[0-9]*/**/*") if file.is_file())
        found = {str(file.relative_to(HERE)): hashlib.sha256(file.read_bytes()).hexdigest() for file in files}
        self.assertEqual([name for name in sorted(recorded | found) if recorded.get(name) != found.get(name)], [])
