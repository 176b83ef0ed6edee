"""Loads offcenter and another FLINT into one process, in each order and scope, and uses both.

loading.py PREFIX python, for the package, or loading.py PREFIX LIBRARY. The other FLINT is in PREFIX.
"""

import ctypes
import itertools
import os
import re
import subprocess
import sys
from collections.abc import Callable
from ctypes import byref, c_char_p, c_int64, c_long, c_size_t, c_void_p
from pathlib import Path

ROWS = [[9, 1, -3], [2, 7, 0], [4, 4, 11]]
SCOPES = {"local": os.RTLD_LOCAL, "global": os.RTLD_GLOBAL}


class Width(ctypes.Structure):
    _fields_ = (("words", c_int64 * 4),)


class Number(ctypes.Structure):
    _fields_ = (("words", c_int64 * 3),)


def load_package(scope: int) -> Callable[[], list[int]]:
    sys.setdlopenflags(os.RTLD_LAZY | scope)
    import offcenter as oc

    assert sys.getdlopenflags() == os.RTLD_LAZY | scope
    return lambda: list(map(int, oc.HybridSampler(oc.Basis(ROWS).reduce(), sigma=200).sample(rng=oc.Rng(seed=7))))


def load_library(path: str, scope: int) -> Callable[[], list[int]]:
    c = ctypes.CDLL(path, scope)
    c.offcenter_text.restype, c.offcenter_sigma.restype = Number, Width

    def draw() -> list[int]:
        rng, basis, lattice, out = c_void_p(), c_void_p(), c_void_p(), (c_int64 * 3)()
        assert c.offcenter_rng_from_hex(byref(rng), b"7") == 0
        entries = (c_int64 * 9)(*itertools.chain(*ROWS))
        assert c.offcenter_basis_new(byref(basis), c_size_t(3), c_size_t(1), entries) == 0
        width = c.offcenter_sigma(c.offcenter_text(b"200"))
        assert c.offcenter_lattice_new(byref(lattice), b"hybrid", basis, width, None) == 0
        assert c.offcenter_lattice_sample(lattice, None, rng, out, c_size_t(3)) == 0
        return list(out)

    return draw


def load_other(prefix: Path, scope: int) -> Callable[[], None]:
    flint = ctypes.CDLL(str(prefix / "lib/libflint.so"), scope)
    (version,) = re.findall(r'#define FLINT_VERSION "(.*)"', (prefix / "include/flint/flint.h").read_text())

    def use() -> None:
        assert ctypes.cast(flint.flint_version, c_char_p).value == version.encode()
        # The product passes a matrix between its functions, which all must be of its release.
        matrix, square, determinant = (c_long * 8)(), (c_long * 8)(), c_long()
        for one in (matrix, square):
            flint.fmpz_mat_init(one, c_long(6), c_long(6))
        flint.fmpz_mat_one(matrix)
        flint.fmpz_mat_scalar_mul_si(matrix, matrix, c_long(3))
        flint.fmpz_mat_mul(square, matrix, matrix)
        flint.fmpz_mat_det(byref(determinant), square)
        assert determinant.value == 9**6

    return use


def run_steps(prefix: Path, ours: str, steps: list[str]) -> None:
    """Uses all that is loaded after each step, such as other:global, and prints the last vector."""
    uses: dict[str, Callable[[], object]] = {}
    for step in steps:
        name, _, scope = step.partition(":")
        if name == "other":
            uses[name] = load_other(prefix, SCOPES[scope])
        else:
            uses[name] = load_package(SCOPES[scope]) if ours == "python" else load_library(ours, SCOPES[scope])
        results = {loaded: use() for loaded, use in uses.items()}
    print(results["ours"])


def main() -> None:
    prefix, ours, *steps = sys.argv[1:]
    if steps:
        return run_steps(Path(prefix), ours, steps)

    def drawn(*order: str) -> str:
        return subprocess.check_output([sys.executable, __file__, prefix, ours, *order], text=True)

    alone = drawn("ours:local")
    for our_scope, other_scope in itertools.product(SCOPES, SCOPES):
        for order in itertools.permutations([f"ours:{our_scope}", f"other:{other_scope}"]):
            assert drawn(*order) == alone, order
    print(f"ok: {Path(ours).name} draws {alone.strip()} beside another FLINT, in each order and scope")


if __name__ == "__main__":
    main()
