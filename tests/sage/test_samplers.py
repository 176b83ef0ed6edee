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
from passagemath_modules import QQ, RDF, RR, ZZ, IntegralLattice, matrix, set_random_seed, vector
from passagemath_symbolics import sqrt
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
        (1.0, 2.75, 1, None, "dp"),
        (1.0, -2.75, 1, None, "dp"),
        (1.0, 2.75, 1),
        (10**6,),
    ],
)
def test_integers(arguments):
    mine, theirs = (cls(*arguments) for cls in INTEGERS)
    assert repr(mine) == repr(theirs) and type(mine()) is type(theirs())
    assert mine.algorithm == theirs.algorithm
    for name in ("sigma", "c", "tau"):
        assert type(getattr(mine, name)) is type(getattr(theirs, name))
        assert float(getattr(mine, name)) == pytest.approx(float(getattr(theirs, name)), rel=1e-15)
    draws = [mine() for _ in range(20000)]
    if mine.tau < 6:
        assert set(draws) == {theirs() for _ in range(20000)}
    else:
        assert oc.check(draws, mine.c, sigma=mine.sigma)


@pytest.mark.parametrize("precision", ["mp", "dp"])
def test_the_cut_is_rounded_as_in_sage(precision):
    # The product of this width and 2 is above 4 until it is rounded. A cut at 5 would show in one draw of 60.
    for cls in INTEGERS:
        sampler = cls(2 + QQ(2) ** -70, 0, 2, None, precision)
        assert max(abs(sampler()) for _ in range(5000)) == 4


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


@pytest.mark.parametrize(
    ("basis", "root", "spread"),
    [
        (ZZ**2, matrix(2, 2, 7), 7),
        (ZZ**2, matrix(2, 2, QQ(3) / 4), 0.75),
        (ZZ**2, [[6, 8], [-8, 6]], 10),
        (ZZ**2, [[1, 1], [1, -1]], 2**0.5),
        (B, [[30, 40], [-40, 30]], 50),
    ],
)
def test_a_root_of_a_scalar_covariance(basis, root, spread):
    mine, theirs = (cls(basis, root, sigma_basis=True) for cls in LATTICES)
    assert repr(mine) == repr(theirs) and mine.is_spherical == theirs.is_spherical
    for sampler in (mine, theirs):
        # The standard error is 1.6%.
        assert np.array([sampler() for _ in range(1000)], float).std() == pytest.approx(spread, rel=0.08)


@pytest.mark.parametrize(("rows", "scale"), [(B / 6, 6), (matrix(2, 2, QQ(1) / 3), 3), (matrix(RDF, B) / 8, 8)])
def test_a_basis_with_denominators(rows, scale):
    mine, theirs = (cls(rows, 9, (QQ(1) / 5, 40)) for cls in LATTICES)
    assert repr(mine) == repr(theirs) and mine().parent() == theirs().parent() and mine.Q == theirs.Q
    draws = [mine() * scale for _ in range(4000)]
    assert oc.check(draws, mine.c() * scale, basis=rows * scale, sigma=9 * scale)


@pytest.mark.parametrize(
    "rows", [matrix([[1, 0], [QQ(1) / 2, sqrt(3) / 2]]), matrix(RR, [[0.3, 0.1], [0, 0.7]]), B / 7]
)
@pytest.mark.parametrize("sigma", [20, matrix([[400, 100], [100, 300]])])
def test_a_real_basis(rows, sigma):
    sampler = LATTICES[0](rows, sigma, (3, -50))
    draws = np.array([list(map(float, sampler())) for _ in range(1500)])
    z = draws @ np.linalg.inv(np.array(rows.rows(), float))
    assert abs(z - z.round()).max() < 1e-9 and sampler().base_ring() == rows.base_ring()
    # The standard errors are at most 0.52 and 15.
    assert abs(draws.mean(axis=0) - [3, -50]).max() < 2.8
    assert (
        abs(np.cov(draws.T) - (400 * np.eye(2) if sampler.is_spherical else np.array(sigma.rows(), float))).max() < 80
    )


def test_the_least_width_is_that_of_the_given_basis():
    with pytest.raises(oc.OutOfRange) as caught:
        LATTICES[0](B / 1000, QQ(1) / 1000)
    least = Fraction(re.search(r"least σ is ([\d.]*\d)", str(caught.value))[1])
    assert least == oc.KleinSampler.least_sigma(B) / 1000 and LATTICES[0](B / 1000, least)() * 1000 in B.row_module()


def test_a_form_is_not_dropped():
    for call in (oc.Basis, lambda lattice: LATTICES[0](lattice, 100)):
        with pytest.raises(TypeError, match="IntegralLattice"):
            call(IntegralLattice(matrix([[2, 1], [1, 50]])))
    assert oc.Basis(IntegralLattice(matrix(2, 2, 1), basis=B)) == oc.Basis(B)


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
    with pytest.raises(ValueError, match="No smoothing= allows this width"):
        LATTICES[0](B, 1)


def test_only_a_chosen_seed_replays():
    sampler = INTEGERS[0](2**40)

    def run(seed):
        set_random_seed(seed)
        return [sampler() for _ in range(7)]

    assert run(5) == run(5) != run(6)
    assert run(2**100) != run(2**100)


def in_child(call):
    reader, writer = os.pipe()
    if os.fork() == 0:
        try:
            os.write(writer, str(call()).encode())
        finally:
            os._exit(0)
    os.close(writer)
    os.wait()
    with open(reader) as file:
        return int(file.read())


@pytest.mark.parametrize("seed", [None, 7])
def test_no_copy_and_no_child_repeats_a_draw(seed):
    set_random_seed(seed)
    sampler = INTEGERS[0](2**40)
    [sampler() for _ in range(7)]
    children = [in_child(call) for call in (sampler, lambda: INTEGERS[0](2**40)()) for _ in range(2)]
    copies = [copy.copy(sampler), pickle.loads(pickle.dumps(sampler)), sampler]
    assert len({*children, *(int(one()) for one in copies)}) == 7


def test_a_child_replays_a_seed_of_its_own():
    sampler = INTEGERS[0](2**40)

    def run():
        set_random_seed(3)
        return int(sampler())

    assert run() == in_child(run)
