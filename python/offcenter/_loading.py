"""Loads the extension beside any other FLINT and GMP, such as Sage's.

FLINT's releases share their names and not their layouts, and the dynamic linker gives a name to the first library in
the global scope that has it.
"""

import contextlib
import ctypes
import os
import sys
from collections.abc import Iterator


@contextlib.contextmanager
def own_libraries() -> Iterator[None]:
    """An extension imported within binds at once to its own libraries, and adds none to that scope."""
    program = ctypes.CDLL(None)
    # Looking in itself first also passes by what the program preloads, so it is only done where it is needed.
    has_others = any(hasattr(program, name) for name in ("flint_malloc", "mpfr_init2", "__gmpz_init"))
    before = sys.getdlopenflags()
    sys.setdlopenflags(os.RTLD_NOW | os.RTLD_LOCAL | (getattr(os, "RTLD_DEEPBIND", 0) if has_others else 0))
    try:
        yield
    finally:
        sys.setdlopenflags(before)
