"""No tool that copies, pickles or hashes an unseeded source makes it repeat its noise."""

import copy
import functools
import multiprocessing
import pickle
from pathlib import Path

import dask
import joblib
import offcenter as oc
import offcenter.dask
import pytest
from dask.distributed import Client
from dask.tokenize import tokenize

SAMPLER = oc.Ziggurat(sigma=2**40)


def noise(rng: oc.Rng) -> bytes:
    return SAMPLER.sample(size=4, rng=rng).tobytes()


def sources() -> list[oc.Rng]:
    """Three new ones, and one three times."""
    return [oc.Rng() for _ in range(3)] + [oc.Rng()] * 3


def test_copies() -> None:
    rng = oc.Rng()
    data = pickle.dumps(rng)
    assert len(set(map(noise, [rng, copy.copy(rng), copy.deepcopy(rng), pickle.loads(data), pickle.loads(data)]))) == 5
    with pytest.raises(TypeError, match="repeat"):
        copy.deepcopy(oc.Rng(1))


def test_a_dask_cluster_merges_no_tasks_and_replays_a_seed() -> None:
    with Client(processes=False, n_workers=1, protocol="tcp", host="127.0.0.1", dashboard_address=None) as client:
        futures = [client.submit(noise, rng) for rng in sources()]
        futures += [client.submit(lambda rng=rng: noise(rng)) for rng in sources()]
        assert len(set(client.gather(futures + client.map(noise, sources())))) == 18
        lazy = offcenter.dask.sample(SAMPLER, 100, seed=1, chunks=30)
        assert (client.compute(lazy).result() == SAMPLER.sample(size=100, rng=oc.Rng(1))).all()
    assert len(set(dask.compute(*map(dask.delayed(noise, pure=True), sources()), scheduler="sync"))) == 6


def test_dask_takes_a_source_where_it_insists_on_a_token() -> None:
    things = [*sources(), *(lambda rng=rng: rng for rng in sources())]
    assert len({tokenize(thing, ensure_deterministic=True) for thing in things}) == 12


def test_caches(tmp_path: Path) -> None:
    assert len(set(map(joblib.Memory(tmp_path, verbose=0).cache(noise), sources()))) == 6
    assert len(set(map(pickle.dumps, sources()))) == 6
    cached = functools.cache(noise)
    assert len({cached(oc.Rng()) for _ in range(6)}) == 6
    by_repr = {}
    for rng in [*sources(), oc.Rng(1), oc.Rng(2)]:
        key = repr(rng)
        by_repr[key] = noise(rng)
    assert len(by_repr) == 8


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_process_pools(method: str) -> None:
    with multiprocessing.get_context(method).Pool(1) as pool:
        draws = pool.starmap(oc.Rng.bytes, [(rng, 32) for rng in sources()], chunksize=1)
    assert len(set(draws)) == 6
