"""Exactly uniform draws. From `Rng.from_hash` they are challenges and tags. None runs in constant time."""

from typing import Any, SupportsIndex

from . import _core
from ._draws import counts, output
from ._errors import InvalidArgument
from ._rng import Rng, locked
from ._values import Array, Modulus, Number, Size, index, is_array, whole


def uniform(
    least: Number,
    greatest: Number,
    size: Size | None = None,
    *,
    rng: Rng | None = None,
    out: Array | None = None,
    modulus: Modulus | None = None,
) -> Any:
    """Integers from `least` to `greatest`, both included: one, or an array, of objects if the ends exceed int64."""
    result = output(counts(size, out, modulus), out, modulus)
    locked(rng, _core.uniform, whole(least), whole(greatest), result)
    return result.finish().item() if size is None and out is None and not is_array(modulus) else result.finish()


def ternary(
    size: Size | None = None, *, rng: Rng | None = None, out: Array | None = None, modulus: Modulus | None = None
) -> Any:
    """-1, 0 and 1, each with the probability 1/3."""
    return uniform(-1, 1, size, rng=rng, out=out, modulus=modulus)


def fixed_weight(
    n: SupportsIndex,
    weight: SupportsIndex,
    size: Size | None = None,
    *,
    signed: bool = True,
    rng: Rng | None = None,
    out: Array | None = None,
    modulus: Modulus | None = None,
) -> Array:
    """Vectors with exactly `weight` entries of ±1, or of 1 unless `signed`, in an array of the shape (*size, n)."""
    length, count = index(n), index(weight)
    if length < 1 or not 0 <= count <= length:
        raise InvalidArgument(f"n must be positive, and the weight from 0 to n; got n={length} and weight={count}")
    result = output((*counts(size, out, modulus, tail=1), length), out, modulus)
    locked(rng, _core.fixed_weight, length, count, bool(signed), result)
    return result.finish()
