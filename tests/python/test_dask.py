"""A lazy array holds what one process draws."""

from typing import Any

import dask.array
import numpy as np
import offcenter as oc
import offcenter.dask
import pytest
from support import INTEGER_SAMPLERS, LATTICE_SAMPLERS, ROWS

LAZY, LATTICE = oc.LazyCdt(sigma=3), oc.PeikertSampler(ROWS, sigma=100)
TRAPDOOR = oc.PreimageSampler(oc.NtruKey.generate(4, 257, rng=oc.Rng(1)), sigma=1e4)
NUMBERS = np.arange(1, 121).reshape(10, 3, 4)

RUNS: list[tuple[Any, dict[str, Any]]] = [
    *((cls(sigma=3), dict(size=(10, 7), center=center)) for cls, center in INTEGER_SAMPLERS),
    *((cls(ROWS, sigma=100), dict(size=10, center=[0.5, 0, 1, 2])) for cls in LATTICE_SAMPLERS),
    (LAZY, dict(center=NUMBERS / 7)),
    (LAZY, dict(center=[0.5, "1/3"], size=(10, 2))),
    (LAZY, dict(size=0)),
    (oc.Dynamic(), dict(center=NUMBERS[0], sigma=NUMBERS)),
    (oc.Ziggurat(sigma=2**100), dict(size=10)),
    (oc.Ziggurat(sigma=2**100), dict(size=10, modulus=[7, 2**61])),
    (LATTICE, dict(cosets=NUMBERS, coordinates=True)),
    (TRAPDOOR, dict(targets=NUMBERS)),
]


@pytest.mark.parametrize(("sampler", "arguments"), RUNS)
def test_any_cut_gives_the_run_of_one_process(sampler: Any, arguments: dict[str, Any]) -> None:
    expected = sampler.sample(rng=oc.Rng(5), **arguments)
    lazy_inputs = {
        name: dask.array.from_array(value, 4) for name, value in arguments.items() if type(value) is np.ndarray
    }
    for chunks, given in [(None, arguments), (3, arguments), (7, arguments | lazy_inputs)]:
        lazy = offcenter.dask.sample(sampler, seed=5, chunks=chunks, **given)
        assert (lazy.shape, lazy.dtype) == (expected.shape, expected.dtype)
        assert np.array_equal(lazy.compute(), expected)


def test_only_the_chunks_that_are_asked_for_are_drawn() -> None:
    lazy = offcenter.dask.sample(LAZY, 10**9, seed=5)
    assert (lazy[-5:].compute() == LAZY.sample(size=5, rng=oc.Rng(5, position=(10**9 - 5) * 2))).all()


def test_a_later_draw_that_leaves_int64_is_not_cut_short() -> None:
    centers = np.array([0, 0, 2.0**70])
    with pytest.raises(oc.OutOfRange, match="dtype=object"):
        offcenter.dask.sample(LAZY, center=centers, seed=5, chunks=2).compute()
    wide = offcenter.dask.sample(LAZY, center=centers, seed=5, chunks=2, dtype=object)
    assert wide.compute().tolist() == LAZY.sample(centers, rng=oc.Rng(5)).tolist()
