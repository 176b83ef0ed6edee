"""Turns `size`, `out` and `modulus` into the extension's output, and makes the calls over Z."""

from typing import Any

import numpy as np

from . import _core
from ._errors import InvalidArgument
from ._rng import Rng, locked
from ._values import Array, Modulus, Size, as_array, exact, index, is_array, items, packed, wholes

Shape = tuple[int, ...]


def counts(size: Size | None, out: Array | None, modulus: Modulus | None, given: Shape = (), tail: int = 0) -> Shape:
    """How many draws there are along each axis. `given` is what the centers say, and a draw has `tail` axes."""
    if size is None:
        return out.shape[is_array(modulus) : out.ndim - tail] if isinstance(out, np.ndarray) else given
    lengths: Any = items(size, "size") if is_array(size) else [size]
    shape = tuple(map(index, lengths))
    if any(length < 0 for length in shape):
        raise InvalidArgument(f"size may not be negative, got {size}")
    return shape


def output(shape: Shape, out: Array | None = None, modulus: Modulus | None = None) -> _core.Output:
    moduli = None
    if modulus is not None:
        several: Any = modulus if is_array(modulus) else [modulus]
        moduli = wholes(several)
        shape = (len(moduli), *shape) if several is modulus else shape
    if out is None:
        return _core.Output(np.empty(shape, np.int64), False, moduli)
    if not isinstance(out, np.ndarray) or out.dtype != np.int64:
        raise TypeError("out must be a NumPy array of int64")
    if out.shape != shape or not (out.flags.c_contiguous and out.flags.aligned and out.flags.writeable):
        raise InvalidArgument(f"out must be writable, aligned and C-contiguous, with the shape {shape}")
    return _core.Output(out, True, moduli)


def draw(
    sampler: _core.IntegerSampler,
    center: Any,
    size: Size | None,
    rng: Rng | None,
    out: Array | None,
    modulus: Modulus | None,
) -> Any:
    if is_array(center):
        centers = as_array(center)
        shape = counts(size, out, modulus, centers.shape)
        result = output(shape, out, modulus)
        locked(rng, sampler.each, packed(centers, shape, out), result)
        return result.finish()
    center = exact(center)
    single = size is None and out is None
    if single and modulus is None:
        return locked(rng, sampler.one, center)
    result = output(counts(size, out, modulus), out, modulus)
    locked(rng, sampler.around, center, result)
    return result.finish().item() if single and not is_array(modulus) else result.finish()
