"""Holds the layers of docs/architecture.md, by the includes of the sources. tests/packaging/run runs it."""

import graphlib
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FRONTS = {"cli", "c", "python"}
USERS = {"tests", "bench", "examples", "packaging"}


def sources() -> dict[str, str]:
    names = subprocess.check_output(["git", "ls-files", "*.cc", "*.h"], cwd=ROOT, text=True).split()
    return {name: (ROOT / name).read_text() for name in names if (ROOT / name).exists()}


def includes(text: str) -> list[str]:
    return re.findall(r'^\s*#\s*include ["<]offcenter/([^">]+/[^">]+)[">]', text, re.MULTILINE)


def top(name: str) -> str:
    return name.split("/")[0]


def installed() -> dict[str, str]:
    """The headers that the real installer copies, given empty files for what a build makes."""
    with tempfile.TemporaryDirectory() as folder:
        for name in re.findall(r'"\$built/([^"]+)"', (ROOT / "packaging/install").read_text()):
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).touch()
        subprocess.run([ROOT / "packaging/install", folder, f"{folder}/prefix"], check=True)
        headers = Path(folder, "prefix/include/offcenter")
        return {str(path.relative_to(headers)): path.read_text() for path in headers.rglob("*.h")}


class LayersTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls) -> None:
        cls.sources = {name: text for name, text in sources().items() if top(name) not in USERS}
        cls.public = installed()
        assert "sampler/cdt/cdt.h" in cls.public and "cli/main.cc" in cls.sources

    def test_no_folders_include_each_other(self) -> None:
        graph: dict[str, set[str]] = {}
        for name, text in self.sources.items():
            graph.setdefault(top(name), set()).update({top(header) for header in includes(text)} - {top(name)})
        graphlib.TopologicalSorter(graph).prepare()
        self.assertEqual({folder: used & (FRONTS | USERS) for folder, used in graph.items()}, {f: set() for f in graph})

    def test_fronts_include_public_headers_alone(self) -> None:
        private = [
            f"{name} includes {header}"
            for name, text in self.sources.items()
            for header in includes(text)
            if top(name) in FRONTS and top(header) != top(name) and header not in self.public
        ]
        self.assertEqual(private, [])

    def test_installed_headers_show_no_internals(self) -> None:
        def is_internal(name: str, text: str) -> bool:
            only_internal = "namespace offcenter::internal" in text and not re.search(
                r"^namespace offcenter(?!::internal)", text, re.MULTILINE
            )
            return only_internal or name.endswith("-inl.h") or "Internal." in text.split("#")[0]

        self.assertEqual([name for name, text in self.public.items() if is_internal(name, text)], [])


if __name__ == "__main__":
    unittest.main()
