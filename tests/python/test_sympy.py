"""SymPy's objects are taken as they are. tests/sage does the same for Sage's and fpylll's."""

from fractions import Fraction

import numpy as np
import offcenter as oc
import pytest
import sympy
from support import ROWS
from sympy.abc import x, y


def test_numbers() -> None:
    def width(value: object) -> Fraction:
        return oc.Ziggurat(sigma=value, rectangles=2).width

    assert width(sympy.Rational(10, 3)) == Fraction(10, 3) and width(sympy.Integer(2**70 + 1)) == 2**70 + 1
    assert width(sympy.Float(2**100 + 1, 40) / 4) == Fraction(2**100 + 1, 4)
    assert width(sympy.sqrt(2)) == 2**0.5 and width(sympy.pi) == np.pi
    for value in (x, sympy.I, sympy.oo, x * y):
        with pytest.raises((TypeError, oc.InvalidArgument)):
            width(value)
    with pytest.raises(oc.InvalidArgument, match="integer"):
        oc.Basis([[sympy.sqrt(2) * 2**70]])


def test_polynomials_and_matrices() -> None:
    assert oc.Basis(sympy.Matrix([[7 + x, 3 * x - 2], [1 - 4 * x, 9 + 2 * x]])).rows == ROWS
    assert oc.Basis(sympy.Matrix([[x, 1], [0, 5]]), n=4).rows[0] == [[0, 1, 0, 0], [1, 0, 0, 0]]
    assert oc.Basis(sympy.Matrix([[2**70 + 1, 1], [0, 5]])) == oc.Basis([[2**70 + 1, 1], [0, 5]])
    assert oc.Basis.ideal(sympy.Poly(2 * x**3 + 5)) == oc.Basis.ideal([5, 0, 0, 2]) == oc.Basis.ideal(2 * x**3 + 5)
    with pytest.raises(oc.InvalidArgument, match="n="):
        oc.Basis.ideal(x**2 + 3)
    sampler = oc.PeikertSampler(ROWS, sigma=100)
    expected = sampler.sample(["1/3", 1, 4, 0], rng=oc.Rng(1))
    for center in [[x + sympy.Rational(1, 3), 4], sympy.Matrix([sympy.Rational(1, 3), 1, 4, 0])]:
        assert (sampler.sample(center, rng=oc.Rng(1)) == expected).all()


def test_keys_and_targets() -> None:
    key = oc.NtruKey.generate(4, 257, rng=oc.Rng(1))

    def polynomial(coefficients: np.ndarray) -> sympy.Poly:
        return sympy.Poly(coefficients[::-1].tolist(), x)

    assert oc.NtruKey(sympy.Integer(257), *map(polynomial, (key.f, key.g, key.F, key.G))) == key
    assert oc.NtruPublicKey(257, x + 2, n=4).h.tolist() == [2, 1, 0, 0]
    preimage = oc.PreimageSampler(key, sigma=200).sample(x + 2)
    assert key.public_key().verify(x + 2, list(map(polynomial, preimage.reshape(2, 4))), max_norm=1e4)
    assert key.public_key().image(preimage).tolist() == [2, 1, 0, 0]
