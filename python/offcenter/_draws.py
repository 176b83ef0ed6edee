"""Turns `size`, `out`, `modulus` and `words` into the extension's output, and makes the calls over Z."""

from typing import Any

import numpy as np

from . import _core
from ._errors import InvalidArgument
from ._rng import Rng, locked
from ._values import Array, Modulus, Size, as_array, exact, index, is_array, items, packed, wholes

Shape = tuple[int, ...]

_MOST_WORDS = 2**16


def counts(
    size: Size | None, out: Array | None, modulus: Modulus | None, given: Shape = (), tail: int = 0, words: int = False
) -> Shape:
    """How many draws there are along each axis. `given` is what the centers say, and a draw has `tail` axes."""
    if size is None:
        tail += words is not False
        return out.shape[is_array(modulus) : out.ndim - tail] if isinstance(out, np.ndarray) else given
    lengths: Any = items(size, "size") if is_array(size) else [size]
    shape = tuple(map(index, lengths))
    if any(length < 0 for length in shape):
        raise InvalidArgument(f"size may not be negative, got {size}")
    return shape


def _word_count(words: int, out: Array | None) -> int:
    if words is True:
        words = out.shape[-1] if isinstance(out, np.ndarray) and out.ndim > 0 else 1
    if not 1 <= (count := index(words)) <= _MOST_WORDS:
        raise InvalidArgument(f"words must be True, False, or a number from 1 to {_MOST_WORDS}, got {words}")
    return count


def output(shape: Shape, out: Array | None = None, modulus: Modulus | None = None, words: int = False) -> _core.Output:
    moduli = None
    if modulus is not None:
        several: Any = modulus if is_array(modulus) else [modulus]
        moduli = wholes(several)
        shape = (len(moduli), *shape) if several is modulus else shape
    count, dtype = 0, "int64"
    if words is not False:
        count, dtype = _word_count(words, out), "uint64"
        shape = (*shape, count)
    if out is None:
        return _core.Output(np.empty(shape, dtype), False, moduli, count, words is True)
    if not isinstance(out, np.ndarray) or out.dtype != dtype:
        raise TypeError(f"out must be a NumPy array of {dtype}")
    if out.shape != shape or not (out.flags.c_contiguous and out.flags.aligned and out.flags.writeable):
        raise InvalidArgument(f"out must be writable, aligned and C-contiguous, with the shape {shape}")
    return _core.Output(out, True, moduli, count, False)


def draw(
    sampler: _core.IntegerSampler,
    center: Any,
    size: Size | None,
    rng: Rng | None,
    out: Array | None,
    modulus: Modulus | None,
    words: int,
) -> Any:
    single = size is None and out is None and words is False
    if single and modulus is None and type(center) in (float, int):
        return locked(rng, sampler.one, center)
    if is_array(center):
        centers = as_array(center)
        shape = counts(size, out, modulus, centers.shape, words=words)
        result = output(shape, out, modulus, words)
        locked(rng, sampler.each, packed(centers, shape, out), result)
        return result.finish()
    center = exact(center)
    if single and modulus is None:
        return locked(rng, sampler.one, center)
    result = output(counts(size, out, modulus, words=words), out, modulus, words)
    locked(rng, sampler.around, center, result)
    return result.finish().item() if single and not is_array(modulus) else result.finish()
