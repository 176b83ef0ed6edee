"""Turns a size and an `out` into the extension's output, and makes the calls over Z."""

from typing import Any

import numpy as np

from . import _core
from ._errors import InvalidArgument
from ._rng import Rng, locked
from ._values import Array, Size, as_array, index, is_array, packed

Shape = tuple[int, ...]


def counts(size: Size | None, out: Array | None, given: Shape = (), vector_axes: int = 0) -> Shape:
    """How many draws there are along each axis. `given` is what the centers say."""
    if size is None:
        return out.shape[: out.ndim - vector_axes] if isinstance(out, np.ndarray) else given
    lengths: Any = size if is_array(size) else [size]
    shape = tuple(map(index, lengths))
    if any(length < 0 for length in shape):
        raise InvalidArgument(f"size may not be negative, got {size}")
    return shape


def output(shape: Shape, out: Array | None = None) -> _core.Output:
    if out is None:
        return _core.Output(np.empty(shape, np.int64), False)
    if not isinstance(out, np.ndarray) or out.dtype != np.int64:
        raise TypeError("out must be a NumPy array of int64")
    if out.shape != shape or not (out.flags.c_contiguous and out.flags.aligned and out.flags.writeable):
        raise InvalidArgument(f"out must be writable, aligned and C-contiguous, with the shape {shape}")
    return _core.Output(out, True)


def draw(sampler: _core.IntegerSampler, center: Any, size: Size | None, rng: Rng | None, out: Array | None) -> Any:
    if is_array(center):
        centers = as_array(center)
        shape = counts(size, out, centers.shape)
        result = output(shape, out)
        locked(rng, sampler.each, packed(centers, shape, out), result)
    elif size is None and out is None:
        return locked(rng, sampler.one, center)
    else:
        result = output(counts(size, out), out)
        locked(rng, sampler.around, center, result)
    return result.finish()
