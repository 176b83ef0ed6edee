"""Sage's and fpylll's objects are taken as they are, and a report plots."""

from fractions import Fraction
from pathlib import Path

import numpy as np
import offcenter as oc
import pytest
from fpylll import IntegerMatrix
from matplotlib.figure import Figure
from passagemath_modules import (
    CC,
    QQ,
    RDF,
    RR,
    ZZ,
    LaurentPolynomialRing,
    QuadraticForm,
    RealField,
    Set,
    Zmod,
    matrix,
    vector,
)
from passagemath_symbolics import SR, pi, sqrt

RING = ZZ["x"]
x = RING.gen()
ROWS = [[[7, 1], [-2, 3]], [[1, -4], [9, 0]]]


def test_numbers():
    def width(value):
        return oc.Ziggurat(sigma=value, rectangles=2).width

    assert width(ZZ(2**70 + 1)) == 2**70 + 1 and width(QQ(10) / 3) == width(SR(10) / 3) == Fraction(10, 3)
    assert (
        width(RealField(200)(2**100 + 1) / 4) == Fraction(2**100 + 1, 4) and width(RDF(3.19)) == width(RR(3.19)) == 3.19
    )
    assert width(sqrt(2)) == 2**0.5 and width(pi) == np.pi
    assert oc.LazyCdt(sigma=3).sample(ZZ(5), ZZ(4), modulus=ZZ(7), rng=oc.Rng(ZZ(1))).shape == (4,)
    with pytest.raises(oc.InvalidArgument, match="integer"):
        oc.Basis([[sqrt(2) * 2**70]])


def test_a_real_is_an_integer_only_within_its_precision():
    assert oc.Basis([[RealField(100)(2**70 + 1)]]) == oc.Basis([[2**70 + 1]])
    for value in (RR(2**70 + 1), RDF(2**70 + 1), SR(RR(2**70 + 1))):
        with pytest.raises(oc.InvalidArgument, match="rounded"):
            oc.Basis(matrix([[value]]))


def test_other_types_are_refused_by_name():
    for value in (Set([1, 2]), QuadraticForm(ZZ, 2, [1, 0, 1]), CC(1, 1), ZZ, LaurentPolynomialRing(ZZ, "t").gen()):
        for call in (oc.Basis, oc.Basis.ideal, oc.LazyCdt(sigma=3).sample):
            with pytest.raises(TypeError, match=type(value).__name__):
                call(value)


def test_matrices():
    rows = [[2**70 + 1, 1, 0], [0, 5, -3]]
    for given in [
        matrix(ZZ, rows),
        matrix(QQ, rows, sparse=True),
        matrix(rows).rows(),
        IntegerMatrix.from_matrix(rows),
    ]:
        assert oc.Basis(given) == oc.Basis(rows)
    assert oc.Basis(ZZ**2) == oc.Basis([[1, 0], [0, 1]])
    assert oc.Basis.qary(matrix(Zmod(7), [[1, 2, 3]]), 7) == oc.Basis.qary([[1, 2, 3]], 7)
    third = QQ(1) / 3
    assert oc.PeikertSampler(covariance=matrix([[90, third], [third, 90]])).covariance[0][1] == [Fraction(1, 3)]


def test_polynomials():
    quotient = RING.quotient(x**8 + 1)
    assert oc.Basis(matrix(RING, [[x + 7, 3 * x - 2], [1 - 4 * x, 9]])).rows == ROWS
    assert oc.Basis.ideal(quotient(x + 3)) == oc.Basis.ideal(x + 3, n=8) == oc.Basis.ideal([3, 1, 0, 0, 0, 0, 0, 0])
    assert oc.Basis.ideal(2 * SR.var("t") ** 3 + 5) == oc.Basis.ideal([5, 0, 0, 2])
    with pytest.raises(oc.InvalidArgument, match="n="):
        oc.Basis.ideal(x**2 + 3)
    with pytest.raises(oc.InvalidArgument, match="x\\^N \\+ 1"):
        oc.Basis.ideal(RING.quotient(x**8 - 1)(x + 3))
    sampler = oc.PeikertSampler(ROWS, sigma=100)
    expected = sampler.sample(coset=[0, 1, 4, 0], rng=oc.Rng(1))
    for coset in [vector([x, 4]), vector([0, 1, 4, 0]), IntegerMatrix.from_matrix([[0, 1, 4, 0]])[0]]:
        assert (sampler.sample(coset=coset, rng=oc.Rng(1)) == expected).all()


def test_a_preimage_holds_in_sages_ring():
    key, ring = oc.NtruKey.generate(8, 257, rng=oc.Rng(1)), Zmod(257)["x"].quotient(x**8 + 1)
    target, h = ring([5, 0, 200]), ring(key.public_key().h.tolist())
    assert oc.NtruPublicKey(257, h) == key.public_key()
    s1, s2 = map(RING, oc.PreimageSampler(key, sigma=200).sample(target).reshape(2, 8).tolist())
    assert ring(s1) + ring(s2) * h == target and key.public_key().verify(target, (s1, s2), max_norm=RR(2000))


def test_a_report_plots(tmp_path: Path):
    report, figure = oc.check(oc.LazyCdt(sigma=6).sample(size=5000, rng=oc.Rng(1)), sigma=6), Figure()
    axes = report.plot(figure.subplots())
    assert [bar.get_height() for bar in axes.patches] == [bar.observed for bar in report.bars]
    report.plot().figure.savefig(tmp_path / "report.png")
