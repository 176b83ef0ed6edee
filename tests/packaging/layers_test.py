"""Holds the layers of docs/internals/architecture.md, by the includes of the sources. tests/packaging/run runs it."""

import re
import subprocess
import tempfile
import unittest
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FRONTS = {"cli", "c", "python"}
USERS = {"tests", "bench", "examples", "packaging"}
# Lines that declare no name of their own.
SHARED = re.compile(r"template |static_assert|using (?!\w+ =)")


def sources() -> dict[str, str]:
    names = subprocess.check_output(["git", "ls-files", "*.cc", "*.h"], cwd=ROOT, text=True).split()
    return {name: (ROOT / name).read_text() for name in names if (ROOT / name).exists()}


def includes(text: str) -> list[str]:
    return re.findall(r'^\s*#\s*include ["<]offcenter/([^">]+/[^">]+)[">]', text, re.MULTILINE)


def top(name: str) -> str:
    return name.split("/")[0]


def folder(name: str) -> str:
    return name.rpartition("/")[0]


def layers() -> list[str]:
    """The folders in the first column of the page's table, from the top."""
    section = (ROOT / "docs/internals/architecture.md").read_text().partition("## Layers")[2].partition("\n## ")[0]
    cells = [line.split("|")[1] for line in section.splitlines() if line.startswith("| `")]
    return [name for cell in cells for name in re.findall(r"`([^`]+)/`", cell)]


def private_names(text: str) -> set[str]:
    """What a source declares at the top level of its unnamed namespaces."""
    blocks = re.findall(r"^namespace \{$(.*?)^\}  // namespace$", text, re.MULTILINE | re.DOTALL)
    lines = [line for block in blocks for line in block.splitlines() if re.match(r"[A-Za-z_\[]", line)]
    found = (re.search(r"(\w+)(?:\(| =| \{|\{|\[| final| : |;)", line) for line in lines if not SHARED.match(line))
    return {match[1] for match in found if match}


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

    def test_each_folder_uses_only_those_above_it(self) -> None:
        order = layers()
        self.assertEqual({folder(name) for name in self.sources if top(name) != "proofs"} - set(order), set())
        upward = [
            f"{name} includes {header}"
            for name, text in self.sources.items()
            for header in includes(text)
            if top(name) != "proofs" and folder(header) not in order[: order.index(folder(name)) + 1]
        ]
        self.assertEqual(upward, [])

    def test_the_sources_of_a_unit_share_no_private_name(self) -> None:
        """Two overloads would compile, and one source might then call the other's."""
        owners = defaultdict(list)
        for name, text in self.sources.items():
            if name.endswith(".cc") and top(name) != "proofs" and "HWY_TARGET_INCLUDE" not in text:
                for private in private_names(text):
                    owners[folder(name), private].append(name)
        self.assertIn(("peikert", "CheckWidth"), owners)
        self.assertEqual({key: names for key, names in owners.items() if len(names) > 1}, {})

    def test_fronts_include_public_headers_alone(self) -> None:
        private = [
            f"{name} includes {header}"
            for name, text in self.sources.items()
            for header in includes(text)
            if top(name) in FRONTS and top(header) not in (top(name), "baselines")
            if header not in self.public or top(header) in FRONTS
        ]
        self.assertEqual(private, [])

    def test_the_baselines_are_for_timing_alone(self) -> None:
        users = {folder(name) for name, text in self.sources.items() if "baselines" in map(top, includes(text))}
        self.assertEqual(users, {"baselines", "cli/bench/kinds"})

    def test_installed_headers_show_no_internals(self) -> None:
        def is_internal(name: str, text: str) -> bool:
            only_internal = "namespace offcenter::internal" in text and not re.search(
                r"^namespace offcenter(?!::internal)", text, re.MULTILINE
            )
            return only_internal or name.endswith("-inl.h") or "Internal." in text.split("#")[0]

        self.assertEqual([name for name, text in self.public.items() if is_internal(name, text)], [])


if __name__ == "__main__":
    unittest.main()
