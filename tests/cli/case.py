"""What the tests of the command share."""

import ast
import resource
import struct
import subprocess
from collections.abc import Sequence

import command
from with_files import WithFiles

SEED = ("--seed", "5eed" * 8)
# The output is the same with any tables, and these take no time to build.
SMALL_TABLES = ("--tables", "1", "--lookup-bytes", "0")
KEY = {"q": 17, "f": [1, 1, 0, 0], "g": [0, 0, 0, 1], "F": [0, 17, 0, 0], "G": [0, 0, 0, 0]}


def npy(values: Sequence[float], shape: tuple[int, ...], kind: str = "<i8", fortran: bool = False) -> bytes:
    codes = {"i1": "b", "i2": "h", "i4": "i", "i8": "q", "u1": "B", "u2": "H", "u8": "Q", "f4": "f", "f8": "d"}
    header = repr({"descr": kind, "fortran_order": fortran, "shape": shape}).ljust(117) + "\n"
    data = struct.pack(f"{'>' if kind[0] == '>' else '<'}{len(values)}{codes[kind[1:]]}", *values)
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header.encode() + data


def from_npy(data: bytes) -> tuple[tuple[int, ...], list[int]]:
    """The shape and the values of an array of int64."""
    start = 10 + int.from_bytes(data[8:10], "little")
    header = ast.literal_eval(data[10:start].decode())
    assert data.startswith(b"\x93NUMPY\1\0") and start % 64 == 0 and data[start - 1 : start] == b"\n"
    assert header["descr"] == "<i8" and not header["fortran_order"]
    return header["shape"], [value for (value,) in struct.iter_unpack("<q", data[start:])]


def integers(text: str | bytes) -> list[int]:
    return [int(word) for word in text.split()]


def product(a: Sequence[int], b: Sequence[int]) -> list[int]:
    """In Z[x]/(x^N+1)."""
    n = len(a)
    return [sum(a[i] * b[k - i] * (1 if i <= k else -1) for i in range(n)) for k in range(n)]


class Case(WithFiles):
    def binary(self, *args: str) -> bytes:
        return subprocess.run([command.PATH, *args], stdout=subprocess.PIPE, check=True).stdout

    def limited(self, size: int, *args: str) -> subprocess.CompletedProcess[str]:
        """Runs the command as on a disk that is full after `size` bytes of a file."""
        return subprocess.run(
            [command.PATH, *args],
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
            capture_output=True,
            text=True,
        )

    def assert_refused(self, args: Sequence[str], cause: str, stdin: str = "", status: int = 2) -> None:
        done = command.attempt(*args, stdin=stdin)
        self.assertEqual((done.returncode, done.stdout), (status, ""), done.stderr)
        self.assertRegex(done.stderr, r"\Aoffcenter: [^\n]*\n\Z")
        self.assertIn(cause, done.stderr)
