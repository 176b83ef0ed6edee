"""Times offcenter.sage against Sage's own samplers, one draw a call. Run it with Sage's Python."""

import contextlib
import importlib
import time
from collections.abc import Callable
from typing import Any

# The distributions of Sage on PyPI start with these.
for _name in ("passagemath_modules", "passagemath_flint", "passagemath_symbolics"):
    with contextlib.suppress(ImportError):
        importlib.import_module(_name)


def microseconds(call: Callable[[], object]) -> float:
    calls = 1
    while True:
        start = time.thread_time()
        for _ in range(calls):
            call()
        if (spent := time.thread_time() - start) > 0.2:
            return spent / calls * 1e6
        calls *= 4


def main() -> None:
    import offcenter.sage
    from sage.matrix.constructor import matrix
    from sage.rings.integer_ring import ZZ

    basis = matrix(ZZ, 32, 32, lambda i, j: 40 * (i == j) + (i * i + 3 * j) % 5)
    cases: list[tuple[str, str, tuple[Any, ...]]] = [
        ("sigma = 3.19", "Integer", (3.19,)),
        ("sigma = 3.19, c = 0.3", "Integer", (3.19, 0.3)),
        ("sigma = 2^30", "Integer", (2**30,)),
        ("1024 coefficients", "Polynomial", (ZZ["x"], 1024, 3.19)),
        ("a basis of rank 32", "Lattice", (basis, 400.0)),
    ]
    print(f"{'microseconds a call':36} {'Sage':>10} {'offcenter':>10}")
    for label, kind, arguments in cases:
        modules = [
            importlib.import_module(f"sage.stats.distributions.discrete_gaussian_{kind.lower()}"),
            offcenter.sage,
        ]
        times = [
            microseconds(getattr(one, f"DiscreteGaussianDistribution{kind}Sampler")(*arguments)) for one in modules
        ]
        print(f"{f'{kind}, {label}':36} {times[0]:10.2f} {times[1]:10.2f}")


if __name__ == "__main__":
    main()
