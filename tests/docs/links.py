"""Lists what the Markdown pages of the repository in the current folder refer to in vain, and fails if any.

It follows relative links with their anchors, and looks up the paths and source files that are named in code. A link
whose text is a `Name` must lead to a source file that has this name in it.
"""

import os
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from urllib.parse import unquote

SPAN = re.compile(r"`([^`]+)`")
LINK = re.compile(r"\[((?:[^\[\]]|\[[^\]]*\])*)\]\(([^)\s]+)[^)]*\)")
NAME = re.compile(r"`(\w+(?:::\w+)*)(?:\(.*\))?`")
PATH = re.compile(r"(?<![\w./*$-])(?:\./|//|offcenter/)?([\w.*-]+(?:/[\w.*-]*)*)")
SOURCE = re.compile(r"\w\.(cc|h|bzl|sv)$")
# As in tests/NAME/BUILD.
PLACEHOLDER = re.compile(r"\b(?!BUILD\b|README\b)[A-Z]+(?![A-Za-z0-9])")


def parts(page: Path) -> tuple[str, str]:
    """The prose and the code blocks. Each has the other's lines blank, so lines keep their numbers."""
    prose, code, fenced, indented, previous = [], [], False, False, ""
    for line in page.read_text(encoding="utf-8").splitlines():
        fence = line.lstrip().startswith("```")
        indented = not fenced and line.startswith("    ") and (indented or not previous)
        is_code = fence or fenced or indented
        prose.append("" if is_code else line)
        code.append(line if is_code else "")
        fenced, previous = fenced != fence, line
    return "\n".join(prose), "\n".join(code)


def anchors(page: Path) -> Iterator[str]:
    """As GitHub makes them from the headings."""
    seen: Counter[str] = Counter()
    for heading in re.findall(r"^#+ +(.*?) *$", parts(page)[0], re.MULTILINE):
        slug = re.sub(r"[^\w -]", "", LINK.sub(r"\1", heading).lower()).replace(" ", "-")
        yield f"{slug}-{seen[slug]}" if seen[slug] else slug
        seen[slug] += 1


class Repository:
    def __init__(self, files: Iterable[str]) -> None:
        self.paths = {str(path) for file in map(Path, files) for path in (file, *file.parents)}
        self.top_folders = {path.split("/")[0] for path in self.paths if "/" in path}

    def faults(self, page: Path) -> Iterator[str]:
        prose, code = parts(page)

        def at(text: str, offset: int, fault: str) -> str:
            line = text.count("\n", 0, offset) + 1
            return f"{page}:{line}: {fault}"

        spans = list(SPAN.finditer(prose))
        for link in LINK.finditer(prose):
            if any(span.start() < link.start(2) < span.end() for span in spans):
                continue
            if fault := self.link_fault(page, *link.groups()):
                yield at(prose, link.start(), fault)
        for span in spans:
            for word in PATH.finditer(span[1]):
                # Alone in its span, the name of a source file is ours. In a command it may be the reader's.
                if self.is_missing(word[1], by_ending=word[0] == span[1]):
                    yield at(prose, span.start(), f"no path {word[1]}")
        for word in PATH.finditer(code):
            if self.is_missing(word[1], by_ending=False):
                yield at(code, word.start(), f"no path {word[1]}")

    def link_fault(self, page: Path, text: str, address: str) -> str | None:
        if re.match(r"[a-z]+:", address):
            return None
        file, _, anchor = unquote(address).partition("#")
        target = Path(os.path.normpath(page.parent / file)) if file else page
        if str(target) not in self.paths:
            return f"no path {target}"
        if target.suffix == ".md":
            return f"no heading #{anchor} in {target}" if anchor and anchor not in anchors(target) else None
        if (name := NAME.fullmatch(text)) and target.is_file() and name[1] != target.name:
            words = set(re.findall(r"\w+", target.read_text(encoding="utf-8")))
            if not words.issuperset(name[1].split("::")):
                return f"no {name[1]} in {target}"
        return None

    def is_missing(self, word: str, by_ending: bool) -> bool:
        first, slash, _ = word.partition("/")
        pattern = word.rstrip("./")
        is_ours = (slash and first in self.top_folders) or (by_ending and SOURCE.search(pattern))
        if not is_ours or PLACEHOLDER.search(pattern):
            return False
        # A page may leave out the folders that it has just named.
        return not any(fnmatchcase(f"/{path}", f"*/{pattern}") for path in self.paths)


def main() -> int:
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    files = list(filter(os.path.isfile, subprocess.check_output(listing, text=True).split("\0")))
    repository = Repository(files)
    faults = [fault for file in files if file.endswith(".md") for fault in repository.faults(Path(file))]
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
