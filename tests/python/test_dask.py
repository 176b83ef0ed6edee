"""A lazy array holds what one process draws."""

from typing import Any

import dask.array
import numpy as np
import offcenter as oc
import offcenter.dask
import pytest
from support import INTEGER_SAMPLERS, LATTICE_SAMPLERS, ROWS
from sympy.abc import x

LAZY, LATTICE = oc.LazyCdt(sigma=3), oc.PeikertSampler(ROWS, sigma=100)
TRAPDOOR = oc.PreimageSampler(oc.NtruKey.generate(4, 257, rng=oc.Rng(1)), sigma=1e4)
NUMBERS = np.arange(1, 121).reshape(10, 3, 4)
GADGET_KEY = oc.GadgetKey.generate(2, 257, rank=2, base=4, rng=oc.Rng(1))
GADGET = oc.GadgetPreimageSampler(GADGET_KEY, sigma=GADGET_KEY.public_key().published_sigma())
TAGS = np.arange(1, 31)[:, None] * [1, 0]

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
    (LATTICE, dict(centers=NUMBERS.reshape(10, 3, 2, 2) / 7)),
    (LATTICE, dict(centers=[[x + i, i] for i in range(10)])),
    (LATTICE, dict(center=[x + 1, 3], size=10)),
    (LATTICE, dict(cosets=[])),
    (TRAPDOOR, dict(targets=NUMBERS)),
    (TRAPDOOR, dict(targets=[x**2 + i for i in range(10)])),
    (GADGET, dict(targets=NUMBERS.reshape(10, 3, 2, 2), tag=[3, 0], extension=NUMBERS[0].reshape(2, 3, 2))),
    (GADGET, dict(targets=NUMBERS, tags=TAGS)),
    (GADGET, dict(targets=NUMBERS[:, 0], tags=[None, oc.GadgetTag(oc.ModularRing(2, 257), [2, 0]), *TAGS[:7], x])),
    (oc.GadgetCosetSampler(257, sigma=50), dict(values=NUMBERS)),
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


def test_each_array_has_noise_of_its_own_and_keeps_it() -> None:
    first, second = (offcenter.dask.sample(oc.Ziggurat(sigma=2**40), 6, chunks=2) for _ in range(2))
    both = np.concatenate(dask.compute(first, second))
    assert len(set(both)) == 12 and (first.compute() == both[:6]).all()


def test_blocks_that_are_given_a_source_or_a_sampler_are_not_merged() -> None:
    zeros, wide = dask.array.zeros(6, chunks=2), oc.Ziggurat(sigma=2**40)

    def noisy(block: np.ndarray, rng: oc.Rng) -> np.ndarray:
        return wide.sample(block, rng=rng)

    arrays = [zeros.map_blocks(noisy, rng=oc.Rng(), dtype=np.int64) for _ in range(2)]
    arrays += [zeros.map_blocks(wide.sample, dtype=np.int64) for _ in range(2)]
    assert len(set(np.concatenate(dask.compute(*arrays)))) == 24


def test_refusals() -> None:
    with pytest.raises(oc.InvalidArgument, match="one preimage"):
        offcenter.dask.sample(TRAPDOOR, 5, targets=NUMBERS[0, 0])
    with pytest.raises(oc.InvalidArgument, match="30 targets, but 29 tags"):
        offcenter.dask.sample(GADGET, targets=NUMBERS, tags=TAGS[1:])
    with pytest.raises(oc.InvalidArgument, match="has 4 numbers"):
        offcenter.dask.sample(LATTICE, centers=NUMBERS[..., :3])
    with pytest.raises(TypeError, match="values="):
        offcenter.dask.sample(oc.GadgetCosetSampler(257, sigma=50), 5)
