"""Runs every block of code in the README, the guide and the reference: pages.py PREFIX [PAGE...]

PREFIX is an install, and this Python has the package. A page runs from top to bottom in a folder of its own, which is
also its home. The folder has `run`, `docs` and `falcon.key`, and is otherwise empty.

    sh       A script, with the installed command on its PATH.
    python   Part of the page's one program.
    c        A whole program.
    cpp      Part of the page's one program. If that has no main, each block is a scope that has `rng`.
    text     What the block before it prints.

A block whose first line is a comment with a file's name is saved as that file, for a script to build.
"""

import contextlib
import io
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from links import parts

ROOT = Path(__file__).resolve().parents[2]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"(?://|#) (\w+\.\w+)\n")
# tests/rust/run and tests/packaging/run take these from their pages.
RUN_ELSEWHERE = {("rust.md", "rust"), ("rust.md", "toml"), ("building.md", "starlark")}
COMPILERS = {"c": "gcc -std=c99 -Wall -Wextra -Werror", "cpp": "g++ -std=c++20"}
AROUND_SCOPES = """#include <offcenter/offcenter.h>
#include <fstream>
#include <iostream>
#include <random>
#include <offcenter/peikert/convert.h>
int main() {
using namespace offcenter;
Rng rng = Rng::FromSystem();
%s}
"""


class BrokenPage(Exception):
    pass


@dataclass
class Block:
    line: int
    language: str
    code: str
    prints: str | None = None


def blocks_of(page: Path) -> list[Block]:
    text = page.read_text(encoding="utf-8")
    if stray := FENCED.sub("", parts(page)[1]).strip():
        raise BrokenPage(f"code outside a plain fence: {stray.splitlines()[0]}")
    blocks: list[Block] = []
    for found in FENCED.finditer(text):
        line = text.count("\n", 0, found.start()) + 2
        if found[1] != "text":
            blocks.append(Block(line, found[1], found[2]))
        elif blocks and blocks[-1].prints is None:
            blocks[-1].prints = found[2]
        else:
            raise BrokenPage(f"line {line}: output that no block prints")
    return blocks


def with_cpp_joined(page: Path, blocks: list[Block]) -> Iterator[Block]:
    """The C++ program stands where its last block does."""
    pieces = [block for block in blocks if block.language == "cpp" and not FILE_NAME.match(block.code)]
    for block in blocks:
        if block not in pieces:
            yield block
        elif block is pieces[-1]:
            codes = [f'#line {piece.line} "{page}"\n{piece.code}' for piece in pieces]
            whole = any("int main(" in code for code in codes)
            code = "".join(codes) if whole else AROUND_SCOPES % "".join(f"{{\n{code}}}\n" for code in codes)
            yield Block(block.line, "cpp", code, "".join(piece.prints or "" for piece in pieces) or None)


def shell(script: str) -> str:
    done = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", script],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode != 0:
        raise BrokenPage(f"status {done.returncode}\n{done.stdout[-2000:]}{done.stderr[-4000:]}")
    return done.stdout


def output_of(page: Path, block: Block, names: dict[str, object]) -> str:
    if name := FILE_NAME.match(block.code):
        Path(name[1]).write_text(block.code, encoding="utf-8")
        return ""
    if block.language == "sh":
        return shell(block.code)
    if block.language == "python":
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            exec(compile("\n" * (block.line - 1) + block.code, page, "exec"), names)
        return printed.getvalue()
    if block.language in COMPILERS:
        source = Path(f"block.{block.language}")
        source.write_text(block.code, encoding="utf-8")
        flags = "$(pkg-config --cflags --libs offcenter) -lm"
        return shell(f"{COMPILERS[block.language]} {source} {flags} -o block\n./block")
    raise BrokenPage(f"nothing runs a block of '{block.language}'")


def run_blocks(page: Path) -> int:
    """Runs them in the current folder, and counts them."""
    blocks = [block for block in blocks_of(page) if (page.name, block.language) not in RUN_ELSEWHERE]
    names: dict[str, object] = {"__name__": "page"}
    for block in with_cpp_joined(page, blocks):
        try:
            printed = output_of(page, block, names)
        except Exception as error:
            raise BrokenPage(f"line {block.line}: {type(error).__name__}: {error}") from error
        if block.prints is not None and printed != block.prints:
            raise BrokenPage(f"line {block.line} prints\n{printed}and not\n{block.prints}")
    return len(blocks)


def verdict_on(page: Path) -> str:
    home = os.environ["HOME"]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        # The checkout's own, with the caches of the real home.
        Path("run").write_text(f'#!/bin/sh\nHOME={shlex.quote(home)} exec {shlex.quote(str(ROOT / "run"))} "$@"\n')
        Path("run").chmod(0o755)
        Path("docs").symlink_to(ROOT / "docs")
        Path("falcon.key").write_bytes((ROOT / "tests/releases/2/inputs/falcon.key").read_bytes())
        os.environ["HOME"] = folder
        try:
            return f"ok: {run_blocks(page)} blocks of {page}"
        except BrokenPage as error:
            return f"FAILED: {page}: {error}"
        finally:
            os.environ["HOME"] = home
            os.chdir(ROOT)


def main(prefix: str, *named: str) -> int:
    os.environ["PATH"] = f"{Path(prefix).resolve()}/bin:{os.environ['PATH']}"
    os.environ["PKG_CONFIG_PATH"] = f"{Path(prefix).resolve()}/lib/pkgconfig"
    manual = [ROOT / "README.md", *sorted(ROOT.glob("docs/guide/*.md")), *sorted(ROOT.glob("docs/reference/*.md"))]
    with ProcessPoolExecutor() as workers:
        verdicts = list(workers.map(verdict_on, [Path(page).resolve() for page in named] or manual))
    print(*verdicts, sep="\n")
    return 0 if all(verdict.startswith("ok") for verdict in verdicts) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
