"""The base of tests that hand files to the command."""

import os
import tempfile
import unittest
from pathlib import Path


def enter_new_folder(add_cleanup) -> Path:
    folder = tempfile.TemporaryDirectory()
    add_cleanup(folder.cleanup)
    add_cleanup(os.chdir, os.getcwd())
    os.chdir(folder.name)
    return Path(folder.name)


class WithFiles(unittest.TestCase):
    """Runs each test in an empty folder of its own."""

    def setUp(self) -> None:
        self.folder = enter_new_folder(self.addCleanup)

    def write(self, name: str, content: str | bytes) -> str:
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name
