"""The command that pip installed beside this interpreter, and a few samplers."""

import subprocess
import sys
from pathlib import Path
from typing import Any

import offcenter as oc

ROWS = [[[7, 1], [-2, 3]], [[1, -4], [9, 2]]]
SECRET = "5a" * 32

# Each class, with a center that it takes.
INTEGER_SAMPLERS: list[tuple[Any, str]] = [
    (oc.TwinCdt, "-13/4"),
    (oc.LazyCdt, "-13/4"),
    (oc.TaylorCdt, "-13/4"),
    (oc.Ziggurat, "-3"),
    (oc.HardenedZiggurat, "-3"),
    (oc.Isochronous, "-13/4"),
    (oc.Dynamic, "-13/4"),
]

LATTICE_SAMPLERS: list[Any] = [oc.PeikertSampler, oc.HybridSampler, oc.KleinSampler]


def command(words: str, *more: object, stdin: str = "") -> str:
    line = [str(Path(sys.executable).with_name("offcenter")), *words.split(), *map(str, more)]
    return subprocess.run(line, input=stdin, stdout=subprocess.PIPE, text=True, check=True).stdout


def numbers(words: str, *more: object, stdin: str = "") -> list[int]:
    return [int(word) for word in command(words, *more, stdin=stdin).split()]
