"""Results as words, and exact centers of each type, against Python's own integers and the text of a number."""

import random
from fractions import Fraction
from functools import partial
from typing import Any

import flint
import numpy as np
import offcenter as oc
import offcenter.dask
import pytest
from support import LATTICE_SAMPLERS, ROWS, SECRET


def integers(words: Any) -> Any:
    assert words.dtype == np.uint64
    rows = words.reshape(-1, words.shape[-1])
    values = [int.from_bytes(row.tobytes(), "little", signed=True) for row in rows]
    return np.array(values, object).reshape(words.shape[:-1]).tolist()


def assert_words_agree(sample: Any, count: int) -> None:
    expected = np.asarray(sample(rng=oc.Rng(1))).tolist()
    fewest = sample(rng=oc.Rng(1), words=True)
    assert fewest.shape[-1] == count and integers(fewest) == expected
    more = sample(rng=oc.Rng(1), words=count + 2)
    assert more.shape[-1] == count + 2 and integers(more) == expected
    out = np.empty_like(more)
    assert sample(rng=oc.Rng(1), words=True, out=out) is out and (out == more).all()
    if count > 1:
        with pytest.raises(oc.OutOfRange, match=f"room for {count - 1}"):
            sample(words=count - 1)


def test_integers() -> None:
    assert_words_agree(partial(oc.LazyCdt(sigma=3).sample, 0.5), 1)
    assert_words_agree(partial(oc.LazyCdt(sigma=3).sample, size=(3, 700)), 1)
    assert_words_agree(partial(oc.Ziggurat(sigma=2**55).sample, size=50), 1)
    assert_words_agree(partial(oc.Ziggurat(sigma=2**200).sample, size=50), 4)
    assert_words_agree(partial(oc.Dynamic().sample, sigma=2**100), 2)
    assert_words_agree(partial(oc.Dynamic().sample, sigma=[3, 2.0**100]), 2)


def test_a_late_wide_draw_widens_the_earlier_ones() -> None:
    sample = partial(oc.LazyCdt(sigma=3).sample, [-5] * 3000 + [2**70] * 3000 + [-(2**130)])
    assert_words_agree(sample, 3)
    assert_words_agree(partial(sample, modulus=[7, 2**200]), 4)


@pytest.mark.parametrize(("value", "count"), [(2**63 - 1, 1), (2**63, 2), (-(2**63), 1), (-(2**127) - 1, 3)])
def test_the_sign_needs_its_bit(value: int, count: int) -> None:
    assert_words_agree(partial(oc.LazyCdt(sigma="0.1").sample, [value]), count)


@pytest.mark.parametrize("method", LATTICE_SAMPLERS)
def test_vectors(method: Any) -> None:
    sampler = method(ROWS, sigma=2**90)
    assert_words_agree(partial(sampler.sample, size=5), 2)
    vectors, z = sampler.sample(coordinates="both", words=True, rng=oc.Rng(1))
    assert [integers(vectors), integers(z)] == np.array(sampler.sample(coordinates="both", rng=oc.Rng(1))).tolist()
    for call in (sampler.sample_derandomized, sampler.sample_coset_derandomized):
        assert integers(call([1, 2, 3, 4], seed=SECRET, words=2)) == call([1, 2, 3, 4], seed=SECRET).tolist()


def test_preimages() -> None:
    sampler = oc.PreimageSampler(oc.NtruKey.generate(16, 12289, rng=oc.Rng(1)))
    assert_words_agree(partial(sampler.sample, np.arange(32).reshape(2, 16)), 1)
    assert integers(sampler.extract("a", words=2)) == sampler.extract("a").tolist()
    assert sampler.complete(sampler.perturb(), np.arange(16), words=3).shape == (32, 3)


def test_a_lazy_array() -> None:
    sampler = oc.Ziggurat(sigma=2**100)
    lazy = offcenter.dask.sample(sampler, 10, seed=1, chunks=3, words=2)
    assert (lazy.compute() == sampler.sample(size=10, rng=oc.Rng(1), words=2)).all()
    with pytest.raises(TypeError, match="a number"):
        offcenter.dask.sample(sampler, 10, words=True)


def test_refusals() -> None:
    sample = partial(oc.LazyCdt(sigma=3).sample, size=4)
    for words in (0, -1, 2**70):
        with pytest.raises(oc.InvalidArgument, match="words must be"):
            sample(words=words)
    with pytest.raises(TypeError, match="uint64"):
        sample(words=1, out=np.empty((4, 1), np.int64))
    with pytest.raises(oc.InvalidArgument, match=r"shape \(4, 2\)"):
        sample(words=2, out=np.empty((4, 1), np.uint64))


def fractions() -> list[Fraction]:
    generator, sizes = random.Random(1), (1, 20, 53, 62, 63, 64, 65, 128, 300)
    edges = [Fraction(sign * 2**bits + step, 3) for sign in (1, -1) for bits in (62, 63) for step in (-1, 0, 1)]
    return (
        edges
        + [
            Fraction(sign * generator.getrandbits(above), generator.getrandbits(below) or 1)
            for above in sizes
            for below in sizes
            for sign in (1, -1)
        ]
        + [Fraction(-(2**63)), Fraction(2**64)]
    )


def as_fmpq(values: list[Fraction]) -> list[Any]:
    return [flint.fmpq(value.numerator, value.denominator) for value in values]


@pytest.mark.parametrize("kind", [oc.LazyCdt, oc.Isochronous, oc.Dynamic])
@pytest.mark.parametrize("sigma", [2, 100])
def test_exact_centers_over_z(kind: Any, sigma: int) -> None:
    sampler, rng, centers = kind(sigma=sigma), oc.Rng(1), fractions()
    expected = [sampler.sample(str(center), rng=rng) for center in centers]
    for given in (centers, as_fmpq(centers)):
        assert sampler.sample(given, rng=oc.Rng(1)).tolist() == expected


@pytest.mark.parametrize("kind", [oc.LazyCdt, oc.Isochronous, oc.Dynamic])
def test_centers_on_both_sides_of_a_step(kind: Any) -> None:
    sampler, low, high = kind(sigma=2), Fraction(0), Fraction(1)

    def second_draw(center: Fraction) -> Any:
        return sampler.sample(str(center), size=2, rng=oc.Rng(1))[1]

    for _ in range(70):
        middle = (low + high) / 2
        low, high = (middle, high) if second_draw(middle) == second_draw(low) else (low, middle)
    for center in (low, high):
        expected = sampler.sample(str(center), size=3, rng=oc.Rng(1))[1:].tolist()
        rng = oc.Rng(1)
        assert sampler.sample([0, center, center], rng=rng)[1:].tolist() == expected
        assert rng.position == 3 * sampler.bytes_per_draw


def test_exact_centers_of_vectors() -> None:
    sample, centers = oc.PeikertSampler(ROWS, sigma=1000).sample, fractions()

    def rows(values: list[Any]) -> list[list[Any]]:
        return [values[i : i + 4] for i in range(0, len(values), 4)]

    expected = sample(centers=rows(list(map(str, centers))), rng=oc.Rng(1)).tolist()
    polynomials = [[flint.fmpq_poly(row[:2]), flint.fmpq_poly(row[2:])] for row in rows(as_fmpq(centers))]
    for given in (rows(centers), rows(as_fmpq(centers)), np.array(rows(as_fmpq(centers))), polynomials):
        assert sample(centers=given, rng=oc.Rng(1)).tolist() == expected
