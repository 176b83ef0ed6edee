"""The two series of sampler/quantile/, in exact arithmetic: normal_table.h and series_bound.h."""

import math
from fractions import Fraction

from proofs.expression import Expr, total, two_to
from proofs.polynomial import expand
from proofs.recording import Recording
from proofs.relative import U

# The ranges of the table: of a, its slope g, u = (node - n)·g, and a·u.
GREATEST_A = Fraction(491, 100)
GREATEST_SLOPE = two_to(-13)
GREATEST_U = Fraction(126, 6500)
GREATEST_A_U = Fraction(1, 65)
# What the table's pairs are off by: a absolutely, and the slope relatively.
A_ERROR = two_to(-72)
SLOPE_ERROR = two_to(-68)

GREATEST_W = 5
# The remainder is computed from a w that is off by less than W_ERROR, and may be too small by this factor.
W_ERROR = Fraction(1, 10000)
REMAINDER_PADDING = Fraction(1005, 1000)


def deviation_terms(degree: int) -> dict[tuple[int, int], Fraction]:
    """The coefficient of a^i·u^k at [i, k], for k from 1 on: P_k/k!, with P_{k+1} = P_k' + k·a·P_k."""
    terms: dict[tuple[int, int], Fraction] = {}
    p = {0: 1}
    for k in range(1, degree + 1):
        terms |= {(i, k): Fraction(c, math.factorial(k)) for i, c in p.items() if c != 0}
        p = {i: (i + 1) * p.get(i + 1, 0) + k * p.get(i - 1, 0) for i in range(k + 1)}
    return terms


def deviation(a: Expr, u: Expr, degree: int) -> Expr:
    return a + total(c * a**i * u**k for (i, k), c in deviation_terms(degree).items())


def correction(sigma: Expr, w: Expr) -> Expr:
    """y = w·(σ + this), but for the remainder."""
    return -1 / (24 * sigma) + (2 * w**2 - 11) / (5760 * sigma**3)


def padded_remainder(code: Recording, sigma: Expr, w: Expr) -> Expr:
    constants = code.constants("series")
    return (constants["remainder_offset"] + w**4) * (constants["remainder_scale"] * REMAINDER_PADDING) / sigma**5


def has_coefficients_of(x: Expr, exact: Expr) -> bool:
    """But for one rounding of each."""
    found, wanted = expand(x), expand(exact)
    return found.keys() == wanted.keys() and all(abs(found[key] - c) <= U * abs(c) for key, c in wanted.items())
