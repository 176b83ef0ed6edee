"""offcenter.sage beside Sage's own samplers. Each check of a law has a false-alarm rate of 10^-6."""

import copy
import os
import pickle
import re
from fractions import Fraction

import numpy as np
import offcenter as oc
import offcenter.sage as ours
import pytest
from passagemath_modules import QQ, ZZ, matrix, set_random_seed, vector
from sage.stats.distributions import discrete_gaussian_integer, discrete_gaussian_lattice, discrete_gaussian_polynomial

INTEGERS = (
    ours.DiscreteGaussianDistributionIntegerSampler,
    discrete_gaussian_integer.DiscreteGaussianDistributionIntegerSampler,
)
LATTICES = (
    ours.DiscreteGaussianDistributionLatticeSampler,
    discrete_gaussian_lattice.DiscreteGaussianDistributionLatticeSampler,
)
POLYNOMIALS = (
    ours.DiscreteGaussianDistributionPolynomialSampler,
    discrete_gaussian_polynomial.DiscreteGaussianDistributionPolynomialSampler,
)
B = matrix(ZZ, [[7, 2], [1, -9]])
COVARIANCE = matrix(ZZ, [[9000, -2000], [-2000, 4000]])


@pytest.fixture(autouse=True)
def seeded():
    set_random_seed(1)


@pytest.mark.parametrize(
    "arguments",
    [
        (3.0,),
        (ZZ(3), QQ(1) / 3),
        (2.5, -7.25, 2),
        (1.2, 3, 1),
        (3.0, 0, 6, "sigma2+logtable"),
        (9, 4, 6, "uniform+online", "dp"),
    ],
)
def test_integers(arguments):
    mine, theirs = (cls(*arguments) for cls in INTEGERS)
    assert repr(mine) == repr(theirs) and type(mine()) is type(theirs())
    for name in ("sigma", "c", "tau"):
        assert type(getattr(mine, name)) is type(getattr(theirs, name))
        assert float(getattr(mine, name)) == pytest.approx(float(getattr(theirs, name)), rel=1e-15)
    draws = [mine() for _ in range(20000)]
    if mine.tau < 6:
        assert set(draws) == {theirs() for _ in range(20000)}
    else:
        assert oc.check(draws, mine.c, sigma=mine.sigma)


def test_polynomials():
    ring = ZZ["x"]
    for sigma in (3.0, *(cls(3.0) for cls in INTEGERS)):
        mine, theirs = POLYNOMIALS[0](ring, 8, sigma), POLYNOMIALS[1](ring, 8, 3.0)
        assert repr(mine) == repr(theirs) and mine().parent() is theirs().parent()
        assert oc.check([value for _ in range(500) for value in mine().padded_list(8)], sigma=3)


@pytest.mark.parametrize(
    ("arguments", "options"),
    [
        ((ZZ**3,), {}),
        ((ZZ**2, 3.0, (1, 0)), {}),
        ((B, 40.0, (QQ(1) / 2, 100)), {}),
        ((B, matrix(2, 2, 40)), {}),
        ((list(B), COVARIANCE), {}),
        ((B, [[90, 0], [20, 70]]), dict(sigma_basis=True)),
    ],
)
def test_lattices(arguments, options):
    mine, theirs = (cls(*arguments, **options) for cls in LATTICES)
    assert repr(mine) == repr(theirs) and mine.is_spherical == theirs.is_spherical
    assert (mine.sigma(), mine.c(), mine.B) == (theirs.sigma(), theirs.c(), theirs.B)
    draw = mine()
    assert draw.parent() == theirs().parent() and draw.is_immutable()
    assert float(mine.f(draw)) == pytest.approx(float(theirs.f(draw)))
    draws = [mine() for _ in range(4000)]
    if not mine.is_spherical:
        # The greatest entry is 9000, with a standard error of 200.
        assert abs(np.cov(np.array(draws, float).T) - np.array(mine.sigma().rows(), float)).max() < 1100
    elif mine.sigma() > 1:
        assert oc.check(draws, mine.c(), basis=mine.B, sigma=mine.sigma())
    else:
        assert oc.check(draws, sigma=1)


def test_a_new_center_drops_what_was_drawn_ahead():
    sampler = LATTICES[0](B, 40)
    [sampler() for _ in range(10)]
    sampler.set_c(vector([10**30, 0]))
    assert (sampler() - sampler.c()).norm() < 1000


def test_a_narrow_width_is_refused_with_the_way_to_ask_for_it():
    with pytest.raises(ValueError, match="least.*smoothing=") as caught:
        LATTICES[0](B, 12)
    bits = int(re.search(r"smoothing=2\*\*-(\d+)", str(caught.value))[1])
    assert LATTICES[0](B, 12, smoothing=Fraction(1, 2**bits))() in B.row_module()
    with pytest.raises(ValueError, match="no smoothing= is enough"):
        LATTICES[0](B, 1)


def test_only_a_chosen_seed_replays():
    sampler = INTEGERS[0](2**40)

    def run(seed):
        set_random_seed(seed)
        return [sampler() for _ in range(7)]

    assert run(5) == run(5) != run(6)
    assert run(2**100) != run(2**100)


def test_no_copy_and_no_child_repeats_what_was_drawn_ahead():
    set_random_seed()
    sampler = INTEGERS[0](2**40)
    [sampler() for _ in range(7)]
    reader, writer = os.pipe()
    if os.fork() == 0:
        os.write(writer, str(sampler()).encode())
        os._exit(0)
    os.wait()
    copies = [copy.copy(sampler), pickle.loads(pickle.dumps(sampler)), sampler]
    assert len({int(os.read(reader, 99)), *(int(one()) for one in copies)}) == 4
