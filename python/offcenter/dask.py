"""A seeded run of any sampler as a lazy Dask array, equal to what one process draws.

import offcenter.dask
z = offcenter.dask.sample(oc.LazyCdt(sigma=3), 10**10, center="1/3", seed=secret)
"""

import math
from typing import Any

import dask.array
import numpy as np
from dask.delayed import delayed

from ._draws import counts
from ._dynamic import Dynamic
from ._errors import InvalidArgument, OutOfRange
from ._integers import IntegerSampler
from ._rng import Rng, Seed, key_of
from ._values import Array, Size, as_array, index, is_array

__all__ = ["sample"]

_INTEGERS_IN_CHUNK = 2**22


def sample(
    sampler: Any,
    size: Size | None = None,
    *,
    seed: Seed,
    chunks: int | None = None,
    dtype: Any = None,
    **arguments: Any,
) -> dask.array.Array:
    """What `sampler.sample(size=size, rng=Rng(seed), **arguments)` gives, however it is cut up and wherever it runs.

    An argument with an entry for each draw (`center`, `sigma` or `s` over Z; `centers`, `cosets` or `targets`) may be
    a Dask array too. `chunks` is the length of a chunk along the first axis of the draws. The array has the first
    draw's type, so give `dtype=object` if only later ones leave int64. The workers see the seed and the sampler.

    The chunks of a HardenedZiggurat are drawn one after another, since each starts where the last one ended.
    """
    if {"rng", "out"} & set(arguments) or arguments.get("coordinates") == "both":
        raise TypeError('a lazy array takes no rng, no out and no coordinates="both"')
    key, over_z = key_of(seed), isinstance(sampler, (IntegerSampler, Dynamic))
    names = ("center", "sigma", "s") if over_z else ("centers", "cosets", "targets")
    each = {name: _array(arguments.pop(name)) for name in names if is_array(arguments.get(name))}
    axes = {name: array.ndim - (not over_z) for name, array in each.items()}
    shape = counts(size, None, None, np.broadcast_shapes(*(each[name].shape[: axes[name]] for name in each)))
    if not shape:
        raise InvalidArgument("give a size, or an array with an entry for each draw")
    each = {name: np.broadcast_to(array, shape + array.shape[axes[name] :]) for name, array in each.items()}

    # One draw shows the type and the shape of a result, and what a draw takes from the source.
    probe, first = Rng(0), {name: _first(array, len(shape)) for name, array in each.items()}
    one = sampler.sample(rng=probe, **(first or {"size": 1}), **arguments)
    head = one.shape[: is_array(arguments.get("modulus"))]
    tail, dtype = one.shape[len(head) + 1 :], np.dtype(one.dtype if dtype is None else dtype)
    if dtype not in (np.int64, object):
        raise TypeError(f"dtype must be int64 or object, got {dtype}")
    in_row = math.prod(shape[1:])
    rows = max(1, _INTEGERS_IN_CHUNK // max(1, in_row * one.size)) if chunks is None else index(chunks)
    if rows < 1:
        raise InvalidArgument(f"chunks must be positive, got {rows}")

    in_order = over_z and not hasattr(sampler, "bytes_per_draw")
    shared = delayed((sampler, key, dtype, arguments), traverse=False)
    parts, position = [], 0
    for start in range(0, max(1, shape[0]), rows):
        some = (min(rows, shape[0] - start), *shape[1:])
        given = {name: array[start : start + rows] for name, array in each.items()} or {"size": some}
        position = position if in_order else start * in_row * probe.position
        draws, position = delayed(_draw, nout=2)(shared, position, start * in_row * probe.vector_index, **given)
        parts.append(dask.array.from_delayed(draws, head + some + tail, dtype))
    whole: dask.array.Array = dask.array.concatenate(parts, axis=len(head))
    return whole


def _array(values: Any) -> Any:
    return values if isinstance(values, dask.array.Array) else as_array(values)


def _first(array: Any, axes: int) -> Any:
    """Its first entry as a batch of one, or a stand-in where that would take a computation."""
    if isinstance(array, dask.array.Array) or array.size == 0:
        return np.ones((1, *array.shape[axes:]), array.dtype)
    return array[(0,) * (axes - 1)][:1]


def _draw(shared: tuple[Any, ...], position: int, vector_index: int, **given: Any) -> tuple[Array, int]:
    sampler, key, dtype, arguments = shared
    rng = Rng(key, position=position, vector_index=vector_index)
    draws = sampler.sample(rng=rng, **given, **arguments)
    try:
        return draws.astype(dtype, copy=False), rng.position
    except OverflowError:
        raise OutOfRange("a draw does not fit int64; give dtype=object") from None
