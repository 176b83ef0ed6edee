"""Rational bases, Gram matrices, checks against a covariance, and progress."""

import pickle
from fractions import Fraction
from typing import Any

import numpy as np
import offcenter as oc
import pytest
from support import command

HALVES = [[Fraction(3, 2), 0.5], [-1, 2]]
GRAM = [[2, Fraction(-1, 3)], [Fraction(-1, 3), 2.5]]


def test_a_rational_basis_gives_fractions() -> None:
    basis = oc.Basis(HALVES)
    assert (
        basis == oc.Basis(np.array(HALVES, float)) == oc.Basis([["3/2", "0.5"], [-1, 2]]) != oc.Basis([[3, 1], [-2, 4]])
    )
    assert basis == pickle.loads(pickle.dumps(basis)) and basis.denominator == 2 and basis.gram is None
    assert oc.Basis([[[0.5], [0]], [[0], [1, Fraction(1, 3)]]], n=2).denominator == 6
    assert oc.Basis.from_generators([*HALVES, [0.5, 2.5]]) == basis.reduce()
    sampler = oc.PeikertSampler(basis, sigma=20)
    vectors, z = sampler.sample(size=1000, rng=oc.Rng(1), coordinates="both")
    assert {type(entry) for entry in vectors.flat} == {Fraction} and (basis.combine(z[0]) == vectors[0]).all()
    printed = command("peikert --sigma 20 --seed 1 --count 1000 --basis -", stdin="[[3/2, 1/2], [-1, 2]]")
    assert list(map(Fraction, printed.split())) == vectors.ravel().tolist()
    assert oc.check(vectors, basis=basis, sigma=20) and not oc.check(2 * vectors, basis=basis, sigma=20)
    with pytest.raises(oc.InvalidArgument, match="the basis is rational"):
        sampler.sample(modulus=7)


def test_a_gram_matrix_gives_coordinates() -> None:
    basis = oc.Basis.from_gram(GRAM)
    assert basis.gram == GRAM and basis.rows == [[[1], [0]], [[0], [1]]] and basis != oc.Basis(basis.rows)
    sampler = pickle.loads(pickle.dumps(oc.KleinSampler(basis, sigma=20)))
    assert sampler.basis == basis == pickle.loads(pickle.dumps(basis))
    z = sampler.sample([0.5, 100], 1000, rng=oc.Rng(1))
    assert z.dtype == np.int64 and oc.check(z, [0.5, 100], basis=basis, sigma=20)


@pytest.mark.parametrize(
    ("matrix", "cause"),
    [
        ([[1, 2]], "must be square"),
        ([[1, 2], [2, 1]], "not positive definite"),
        ([[1, 0], [0]], "one length"),
        (np.diag([0.5, 2.0**60]), "may have been rounded"),
        (np.diag([0.5, np.nan]), "finite"),
    ],
)
def test_a_bad_gram_matrix(matrix: Any, cause: str) -> None:
    with pytest.raises(oc.InvalidArgument, match=cause):
        oc.Basis.from_gram(matrix)


def test_check_takes_a_covariance() -> None:
    covariance = np.array([[900, -500], [-500, 800]])
    vectors = oc.PeikertSampler(covariance=covariance).sample(size=1000, rng=oc.Rng(1))
    assert oc.check(vectors, covariance=covariance)
    assert oc.check(vectors, covariance=abs(covariance)).verdict == "fail"
    with pytest.raises(TypeError, match="no width"):
        oc.check(vectors, covariance=covariance, sigma=3)


def test_a_callback_hears_progress_and_can_interrupt() -> None:
    def stop(stage: str, done: int, total: int) -> None:
        assert done < total
        raise KeyboardInterrupt(stage)

    a = np.random.default_rng(1).integers(2**61, size=(512, 2048))
    with pytest.raises(KeyboardInterrupt, match="Hermite form"), oc.progress(stop):
        oc.Basis.qary(a, 2**61 - 1)
