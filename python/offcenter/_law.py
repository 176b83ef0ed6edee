"""The exact law that the integer samplers draw from."""

from typing import Any

import numpy as np

from . import _core
from ._values import Number, Numbers, as_integers, is_array, width


def _evaluate(name: str, v: Any, center: Number, sigma: Number | None, s: Number | None, bits: int | None) -> Any:
    law = _core.Law.build(width(sigma, s), center)

    def at(value: Any) -> Any:
        return law.rounded(name, value) if bits is None else law.precise(name, value, bits)

    if not is_array(v):
        return at(v)
    values = as_integers(v)
    return np.fromiter(map(at, values.flat), np.float64 if bits is None else object, values.size).reshape(values.shape)


def pmf(
    v: Number | Numbers,
    center: Number = 0,
    *,
    sigma: Number | None = None,
    s: Number | None = None,
    bits: int | None = None,
) -> Any:
    """P(X = v), for an integer v or an array of them, with σ from 0.1 to 2**4096.

    A float within one unit in its last place; or with `bits`, a Fraction with a relative error below 2**-bits.
    """
    return _evaluate("pmf", v, center, sigma, s, bits)


def cdf(
    v: Number | Numbers,
    center: Number = 0,
    *,
    sigma: Number | None = None,
    s: Number | None = None,
    bits: int | None = None,
) -> Any:
    """P(X ≤ v), as exact as `pmf`."""
    return _evaluate("cdf", v, center, sigma, s, bits)


def tail(
    v: Number | Numbers,
    center: Number = 0,
    *,
    sigma: Number | None = None,
    s: Number | None = None,
    bits: int | None = None,
) -> Any:
    """P(X > v), as exact as `pmf` even where 1 - cdf would round to 0."""
    return _evaluate("tail", v, center, sigma, s, bits)
