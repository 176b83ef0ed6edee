"""Batches against single draws: exact centers, wide values, residues, coordinates and a center for each vector."""

import random
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
import offcenter as oc
import pytest
from support import LATTICE_SAMPLERS, ROWS

EDGES = [sign * 2**bits + step for sign in (1, -1) for bits in (53, 63, 64, 127, 128, 9000) for step in (-1, 0, 1)]
OVER_Z = {
    "lazy": lambda: oc.LazyCdt(sigma=3),
    "isochronous": lambda: oc.Isochronous(sigma=2),
    "dynamic": lambda: oc.Dynamic(sigma="3.19"),
    "narrow dynamic": lambda: oc.Dynamic(sigma="0.3"),
    "wide dynamic": lambda: oc.Dynamic(s=2**100),
    "ziggurat": lambda: oc.Ziggurat(sigma=2**55),
    "wide ziggurat": lambda: oc.Ziggurat(sigma=2**120),
    "hardened": lambda: oc.HardenedZiggurat(sigma=9),
}


def singly(sampler: Any, centers: Any) -> list[int]:
    rng = oc.Rng(1)
    return [sampler.sample(center, rng=rng) for center in centers]


@pytest.mark.parametrize("name", OVER_Z)
def test_exact_centers_give_the_single_draws(name: str) -> None:
    sampler, choose = OVER_Z[name](), random.Random(1)
    small = [choose.randrange(-(10**6), 10**6) for _ in range(200)]
    lists: list[Any] = [
        np.array(small, object),
        small + EDGES,
        [*small, 2**63 - 1, -(2**63)] * 6,
        np.array(small, float),
    ]
    if name not in ("ziggurat", "wide ziggurat", "hardened"):
        thirds = [Fraction(value, 3) for value in small]
        odd = ["-1/7", Decimal("2.5"), np.float32(0.1), -1e-320, 1e300, Fraction(1, 10**400), True]
        lists += [
            thirds,
            thirds + odd,
            [Fraction(a, abs(b)) for a in EDGES[::2] for b in EDGES[::5]],
            np.array(small) / 7,
        ]
    for centers in lists:
        assert sampler.sample(centers, rng=oc.Rng(1)).tolist() == singly(sampler, centers)


@pytest.mark.parametrize("name", ["lazy", "dynamic", "narrow dynamic"])
def test_a_center_that_its_double_puts_on_the_wrong_side(name: str) -> None:
    sampler = OVER_Z[name]()
    # Bisection finds where the first draw steps up, to within 2^-62.
    low, high = Fraction(0), Fraction(1)
    for _ in range(62):
        middle = (low + high) / 2
        low, high = (middle, high) if singly(sampler, [middle]) == singly(sampler, [low]) else (low, middle)
    assert float(low) == float(high)
    first = singly(sampler, [low])[0]
    assert [sampler.sample([center], rng=oc.Rng(1))[0] for center in (low, high)] == [first, first + 1]


@pytest.mark.parametrize("bits", [55, 62, 120, 4096])
@pytest.mark.parametrize("cls", [oc.Ziggurat, oc.Dynamic])
def test_wide_draws(cls: Any, bits: int) -> None:
    sampler = cls(sigma=2**bits)
    count = {120: 2200, 4096: 6}.get(bits, 140_000)  # the narrower ones in several pieces
    draws = sampler.sample(-5, count, rng=oc.Rng(1))
    assert draws[:5].tolist() == singly(sampler, [-5] * 5)
    assert draws[-1] == sampler.sample(-5, rng=oc.Rng(1, position=(count - 1) * sampler.bytes_per_draw))
    assert draws.dtype == (np.int64 if (cls, bits) == (oc.Dynamic, 55) else object)
    if bits == 55:
        assert (sampler.sample(-5, rng=oc.Rng(1), out=np.empty(count, np.int64)) == draws).all()
    with pytest.raises(oc.OutOfRange, match="4096"):
        cls(sigma=2**4097)


@pytest.mark.parametrize("modulus", [1, 12289, 2**63, 2**63 + 1, 3**200, [7], [2**61 - 1, 2**32], np.array([5, 2**70])])
def test_residues(modulus: Any) -> None:
    lattice, wide = oc.PeikertSampler(ROWS, sigma=100), oc.HybridSampler(ROWS, sigma=2**80)
    trapdoor = oc.PreimageSampler(oc.NtruKey.generate(4, 257))
    for sample in [
        lambda **rest: oc.LazyCdt(sigma=3).sample(np.linspace(-9, 9, 3000).reshape(2, -1), **rest),
        lambda **rest: oc.LazyCdt(sigma=3).sample(-(10**30), **rest),
        lambda **rest: oc.Ziggurat(sigma=2**130).sample(size=50, **rest),
        lambda **rest: oc.Dynamic().sample(0.5, sigma=[1, 2.0**70], **rest),
        lambda **rest: lattice.sample(size=300, **rest),
        lambda **rest: wide.sample(size=3, coordinates=True, **rest),
        lambda **rest: trapdoor.sample([[1, 2, 3, 4]] * 3, **rest),
        lambda **rest: oc.GadgetCosetSampler(257, sigma=9).sample([1, 2], **rest),
    ]:
        plain, residues = np.array(sample(rng=oc.Rng(1)), object), sample(rng=oc.Rng(1), modulus=modulus)
        expected = np.array([plain % int(q) for q in modulus] if np.ndim(modulus) else plain % modulus, object)
        assert np.array(residues).tolist() == expected.tolist()
        if np.ndim(residues) > 0:
            assert residues.dtype == (np.int64 if expected.size and np.max(modulus) <= 2**63 else object)
        if np.ndim(residues) > 0 and residues.dtype == np.int64:
            out = np.empty_like(residues)
            assert sample(rng=oc.Rng(1), modulus=modulus, out=out) is out and (out == residues).all()


@pytest.mark.parametrize("modulus", [0, -5, [], [3, 0], 2.5])
def test_what_is_no_modulus(modulus: Any) -> None:
    with pytest.raises(oc.InvalidArgument):
        oc.LazyCdt(sigma=3).sample(size=3, modulus=modulus)


@pytest.mark.parametrize("cls", LATTICE_SAMPLERS)
@pytest.mark.parametrize(
    ("name", "last"),
    [("center", 0.5), ("center", Fraction(1, 3)), ("center", 2**4000), ("coset", 7), ("coset", -(2**120))],
)
def test_a_center_for_each_vector(cls: Any, name: str, last: Any) -> None:
    sampler, rng = cls(ROWS, sigma=100), oc.Rng(1)
    points = [[i, -i, i * i, 0] for i in range(29)] + [[1, 2, 3, last]]
    expected = [sampler.sample(**{name: point}, rng=rng).tolist() for point in points]
    batch = {name + "s": [points[:15], points[15:]]}
    vectors, z = sampler.sample(**batch, rng=oc.Rng(1), threads=2, coordinates="both")
    assert vectors.shape == z.shape == (2, 15, 4) and vectors.reshape(-1, 4).tolist() == expected
    assert vectors.dtype == (object if name == "center" and last > 2**63 else np.int64)
    assert (sampler.sample(**batch, rng=oc.Rng(1), coordinates=True) == z).all()
    for point, vector, one in zip(points, expected, z.reshape(-1, 4), strict=True):
        shift = np.array(point if name == "coset" else [0] * 4, object)
        assert (sampler.basis.combine(one) + shift).tolist() == vector
    answer = sampler.sample_coset_derandomized if name == "coset" else sampler.sample_derandomized
    answers = [answer(**{name: point}, seed=5).tolist() for point in points]
    assert answer(**batch, seed=5).reshape(-1, 4).tolist() == answers
    assert sampler.sample(**{name + "s": []}).shape == (0, 4)


@pytest.mark.parametrize("cls", LATTICE_SAMPLERS)
def test_the_widest_lattice_and_its_coordinates(cls: Any) -> None:
    sampler = cls([[2**4000 + 1, 1], [0, 2**3999]], sigma=2**4096)
    vector, z = sampler.sample(rng=oc.Rng(1), coordinates="both")
    assert 2**60 < abs(sampler.complete(sampler.perturb(), coordinates=True)).max() < 2**102
    assert 0 <= sampler.complete(sampler.perturb(), modulus=7).max() < 7
    assert (sampler.basis.combine(z) == vector).all() and 2**4080 < abs(vector).max() < 2**4100
    assert sampler.sigma == sampler.s == float("inf") and "sigma=" in repr(sampler)
