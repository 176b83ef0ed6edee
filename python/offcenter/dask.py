"""A run of any sampler as a lazy Dask array, equal to what one process draws.

import offcenter.dask
z = offcenter.dask.sample(oc.LazyCdt(sigma=3), 10**10, center="1/3")
"""

import math
import os
from typing import Any

import dask.array
import numpy as np
from dask.delayed import delayed

from ._draws import counts
from ._dynamic import Dynamic
from ._errors import InvalidArgument, OutOfRange
from ._gadget import GadgetCosetSampler
from ._integers import IntegerSampler
from ._lattices import LatticeSampler
from ._points import as_rows
from ._preimages import TrapdoorSampler
from ._rng import Rng, Seed, key_of
from ._values import Array, Size, as_array, as_integers, index, is_array, items

__all__ = ["sample"]

_INTEGERS_IN_CHUNK = 2**22


def sample(
    sampler: Any,
    size: Size | None = None,
    *,
    seed: Seed | None = None,
    chunks: int | None = None,
    dtype: Any = None,
    **arguments: Any,
) -> dask.array.Array:
    """What `sampler.sample(size=size, rng=Rng(seed), **arguments)` gives, however it is cut up and wherever it runs.

    Without a seed each call takes a new one from the operating system, and its array computes the same every time.
    Give one only to replay a run: two arrays under one seed share their noise. The workers see the seed and the
    sampler, so it must be no secret that serves anything else.

    An argument with an entry for each draw (`center`, `sigma` or `s` over Z; `centers`, `cosets`, `targets`, `tags`
    or `values`) may be a Dask array too. `chunks` is the length of a chunk along the first axis of the draws. The
    array has the first draw's type, so give `dtype=object` if only later ones leave int64.

    The chunks of a HardenedZiggurat are drawn one after another, since each starts where the last one ended.
    """
    if {"rng", "out"} & set(arguments) or arguments.get("coordinates") == "both":
        raise TypeError('a lazy array takes no rng, no out and no coordinates="both"')
    if arguments.get("words") is True:
        raise TypeError("a lazy array's shape is fixed beforehand, so give words= a number")
    key = os.urandom(32) if seed is None else key_of(seed)
    each, inner = _take_arrays(sampler, arguments)
    batch = np.broadcast_shapes(*(array.shape[: array.ndim - inner] for array in each.values()))
    shape = counts(size, None, None, batch)
    if not shape:
        raise InvalidArgument("give a size, or an array with an entry for each draw")
    if "targets" in each and shape != batch:
        raise InvalidArgument(f"each target gets one preimage, so the size must be {batch} or left out, got {shape}")
    each = {name: np.broadcast_to(array, shape + array.shape[array.ndim - inner :]) for name, array in each.items()}
    tags = _take_tags(arguments, math.prod(shape)) if isinstance(sampler, TrapdoorSampler) else None

    # One draw shows the type and the shape of a result, and what a draw takes from the source.
    probe, first = Rng(0), {name: _first(array, len(shape)) for name, array in each.items()}
    one = sampler.sample(rng=probe, **(first or {"size": 1}), **arguments)
    head = one.shape[: is_array(arguments.get("modulus"))]
    tail, dtype = one.shape[len(head) + 1 :], np.dtype(one.dtype if dtype is None else dtype)
    if dtype not in ((np.uint64,) if one.dtype == np.uint64 else (np.int64, object)):
        raise TypeError(f"dtype must be int64 or object, or uint64 for words, got {dtype}")
    in_row = math.prod(shape[1:])
    rows = max(1, _INTEGERS_IN_CHUNK // max(1, in_row * one.size)) if chunks is None else index(chunks)
    if rows < 1:
        raise InvalidArgument(f"chunks must be positive, got {rows}")

    in_order = isinstance(sampler, IntegerSampler) and not hasattr(sampler, "bytes_per_draw")
    shared = delayed((sampler, key, dtype, arguments), traverse=False)
    parts, position = [], 0
    for start in range(0, max(1, shape[0]), rows):
        some = (min(rows, shape[0] - start), *shape[1:])
        given: dict[str, Any] = {name: array[start : start + rows] for name, array in each.items()}
        given = given or {"size": some}
        if tags is not None:
            part = tags[start * in_row : (start + rows) * in_row]
            given["tags"] = delayed(part, traverse=False) if isinstance(part, list) else part
        position = position if in_order else start * in_row * probe.position
        draws, position = delayed(_draw, nout=2)(shared, position, start * in_row * probe.vector_index, **given)
        parts.append(dask.array.from_delayed(draws, head + some + tail, dtype))
    whole: dask.array.Array = dask.array.concatenate(parts, axis=len(head))
    return whole


def _take_arrays(sampler: Any, arguments: dict[str, Any]) -> tuple[dict[str, Any], int]:
    """Removes the arguments that have an entry for each draw. Gives them as arrays, and the axes of an entry."""
    if isinstance(sampler, (IntegerSampler, Dynamic)):
        names = [name for name in ("center", "sigma", "s") if is_array(arguments.get(name))]
        return {name: _array(name, arguments.pop(name)) for name in names}, 0
    if isinstance(sampler, GadgetCosetSampler):
        return {"values": _array("values", _take(arguments, "values"))}, 0
    if isinstance(sampler, LatticeSampler):
        given = {name: arguments.pop(name) for name in ("centers", "cosets") if arguments.get(name) is not None}
        columns, degree = sampler.basis.columns, sampler.basis.degree
    elif isinstance(sampler, TrapdoorSampler):
        given, degree = {"targets": _take(arguments, "targets")}, sampler.key.n
        columns = sampler.key._native.target_size() // degree
    else:
        raise TypeError(f"expected one of offcenter's samplers, got {type(sampler).__name__}")
    each = {}
    for name, values in given.items():
        array = _array(name, values, degree)
        each[name] = as_rows(array, columns, degree)
        if each[name] is None:
            raise InvalidArgument(f"each of the {name} has {columns * degree} numbers, got the shape {array.shape}")
    return each, 1


def _take(arguments: dict[str, Any], name: str) -> Any:
    if name not in arguments:
        raise TypeError(f"this sampler needs {name}=")
    return arguments.pop(name)


def _take_tags(arguments: dict[str, Any], count: int) -> Any:
    tags = arguments.pop("tags", None)
    if tags is None:
        return None
    if arguments.get("tag") is not None:
        raise TypeError("give tag= for all targets or tags= for each, not both")
    tags = tags if isinstance(tags, dask.array.Array) else items(tags, "tags")
    if len(tags) != count:
        raise InvalidArgument(f"there are {count} targets, but {len(tags)} tags")
    return tags


def _array(name: str, values: Any, degree: int | None = None) -> Any:
    if isinstance(values, dask.array.Array):
        return values
    return (as_integers if name in ("cosets", "targets", "values") else as_array)(values, degree)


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
