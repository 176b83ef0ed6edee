"""A release's pins.txt: shell lines, each after a digest of what it printed under that release.

As a program, it prints the file that it is given with the digests of the command that OFFCENTER_COMMAND names.
"""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

COMMAND = Path(os.environ["OFFCENTER_COMMAND"]).absolute()


def is_pin(line: str) -> bool:
    return bool(line) and not line.startswith("#")


@contextmanager
def workplace(release: Path) -> Iterator[Path]:
    """A folder with the release's input files, its stored files, and the command."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file in [*release.glob("inputs/*"), *release.glob("stored/*")]:
            shutil.copyfile(file, folder / file.name)
        (folder / "offcenter").symlink_to(COMMAND)
        yield folder


def digest(script: str, folder: Path) -> str:
    """The first 16 hex digits of the SHA-256 of what `script` prints. It must succeed, and print something."""
    environment = {**os.environ, "PATH": f"{folder}:{os.environ['PATH']}", "LC_ALL": "C"}
    shell = ["bash", "-o", "pipefail", "-ec", script]
    done = subprocess.run(shell, cwd=folder, env=environment, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode != 0 or not done.stdout:
        raise AssertionError(f"{script}: status {done.returncode}, {len(done.stdout)} bytes: {done.stderr.decode()}")
    return hashlib.sha256(done.stdout).hexdigest()[:16]


def record(pins: Path) -> None:
    with workplace(pins.parent) as folder:
        for line in pins.read_text(encoding="utf-8").splitlines():
            if is_pin(line):
                script = line.split(maxsplit=1)[1]
                line = f"{digest(script, folder)} {script}"
            print(line)


if __name__ == "__main__":
    record(Path(sys.argv[1]))
