"""Every argument reads a type that it knows by its meaning, and refuses any other by name."""

import array
import collections
from fractions import Fraction
from typing import Any

import flint
import mpmath
import numpy as np
import offcenter as oc
import offcenter.dask
import pandas as pd
import pytest
import sympy
from support import ROWS
from sympy.abc import x

Q, VALUES = 257, [200, 5, 0, 131]
LAZY, LATTICE, RING = oc.LazyCdt(sigma=3), oc.PeikertSampler(ROWS, sigma=100), oc.ModularRing(4, Q)
IDEAL = oc.PeikertSampler(oc.Basis.ideal([3, 1, 0, 2]), sigma=100)
KEY = oc.NtruKey.generate(4, Q, rng=oc.Rng(1))
TRAPDOOR = oc.PreimageSampler(KEY, sigma=1e4)
PREIMAGE = TRAPDOOR.sample(VALUES, rng=oc.Rng(1))
GADGET_KEY = oc.GadgetKey.generate(4, Q, base=4, rng=oc.Rng(1))
GADGET_PUBLIC = GADGET_KEY.public_key()
GADGET = oc.GadgetPreimageSampler(GADGET_KEY, sigma=GADGET_PUBLIC.published_sigma())
GADGET_PREIMAGE = GADGET.sample(VALUES, rng=oc.Rng(1))

# Each takes four integers.
INTEGER_CALLS = {
    "ideal": lambda v: oc.Basis.ideal(v).rows,
    "ideal with n": lambda v: oc.Basis.ideal(v, n=8).rows,
    "entry": lambda v: oc.Basis([[v]]).rows,
    "combine": lambda v: IDEAL.basis.combine(v),
    "coset": lambda v: IDEAL.sample(coset=v, rng=oc.Rng(1)),
    "cosets": lambda v: IDEAL.sample(cosets=[v, v], rng=oc.Rng(1)),
    "public key": lambda v: oc.NtruPublicKey(Q, v, n=4).h,
    "target": lambda v: TRAPDOOR.sample(v, rng=oc.Rng(1)),
    "lazy targets": lambda v: offcenter.dask.sample(TRAPDOOR, targets=[v, v], seed=1).compute(scheduler="sync"),
    "verify": lambda v: KEY.public_key().verify(v, PREIMAGE, max_norm=1e6),
    "gadget target": lambda v: GADGET.sample(v, rng=oc.Rng(1)),
    "gadget verify": lambda v: GADGET_PUBLIC.verify(v, GADGET_PREIMAGE, max_norm=1e9),
    "digits": lambda v: oc.GadgetCosetSampler(Q, sigma=50).sample(v, rng=oc.Rng(1)),
    "product": lambda v: RING.multiply([1, 2, 3, 4], v),
    "law": lambda v: oc.pmf(v, sigma=100),
    "check": lambda v: oc.check(v, sigma=100).text,
}
CALLS = INTEGER_CALLS | {
    "centers over Z": lambda v: LAZY.sample(v, rng=oc.Rng(1)),
    "centers at widths": lambda v: oc.Dynamic().sample(v, sigma=[3], rng=oc.Rng(1)),
    "center": lambda v: IDEAL.sample(v, rng=oc.Rng(1)),
}

KNOWN = {
    "deque": collections.deque(VALUES),
    "array": array.array("i", VALUES),
    "memoryview": memoryview(array.array("d", VALUES)),
    "float32": np.array(VALUES, np.float32),
    "poly1d": np.poly1d(VALUES[::-1]),
    "numpy's Polynomial": np.polynomial.Polynomial(VALUES),
    "Series": pd.Series(VALUES, index=[3, 2, 1, 0]),
    "nullable Series": pd.Series(VALUES, dtype="Int64"),
    "DataFrame": pd.DataFrame([VALUES]),
    "mixed DataFrame": pd.DataFrame([VALUES]).astype({1: float, 3: np.uint8}),
    "fmpz_poly": flint.fmpz_poly(VALUES),
    "fmpq_poly": flint.fmpq_poly(VALUES),
    "nmod_poly": flint.nmod_poly(VALUES, Q),
    "fmpz_mod_poly": flint.fmpz_mod_poly_ctx(Q)(VALUES),
    "fmpz_mat": flint.fmpz_mat([VALUES]),
    "nmod_mat": flint.nmod_mat([VALUES], Q),
    "Poly mod q": sympy.Poly(VALUES[::-1], x, modulus=Q),
    "PolyElement mod q": sympy.ring("x", sympy.GF(Q))[0].from_list(VALUES[::-1]),
    "residues": [sympy.GF(Q)(value) for value in VALUES],
    "sympy's own residues": list(
        map(sympy.polys.domains.modularinteger.ModularIntegerFactory(Q, sympy.ZZ, True, None), VALUES)
    ),
}


class Indexed:
    def __len__(self) -> int:
        return 4

    def __getitem__(self, i: int) -> int:
        return VALUES[i]


UNKNOWN = [
    Indexed(),
    set(VALUES),
    dict.fromkeys(VALUES, 1),
    dict.fromkeys(VALUES, 1).keys(),
    bytes(VALUES),
    bytearray(VALUES),
    iter(VALUES),
    np.polynomial.Chebyshev(VALUES),
    sympy.FiniteSet(*VALUES),
    sympy.Poly(x * sympy.Symbol("y")),
    flint.fmpz_series(VALUES),
    flint.acb_poly(VALUES),
    pd.DataFrame([VALUES]).groupby(0),
]


@pytest.mark.parametrize("kind", KNOWN)
def test_a_known_type_means_its_values(kind: str) -> None:
    for name, call in CALLS.items():
        assert np.array_equal(np.ravel(call(KNOWN[kind])), np.ravel(call(VALUES))), name


@pytest.mark.parametrize("value", UNKNOWN, ids=lambda value: type(value).__name__)
def test_any_other_type_is_refused_by_name(value: Any) -> None:
    others = [
        oc.Basis,
        lambda v: oc.Basis([v]),
        lambda v: oc.Basis.qary(v, Q),
        lambda v: oc.LazyCdt(sigma=v),
        lambda v: oc.PeikertSampler(covariance=v),
        lambda v: LAZY.sample(size=v),
        lambda v: LAZY.sample(modulus=v),
        lambda v: GADGET.sample(VALUES, tag=v),
        lambda v: GADGET.sample(VALUES, extension=v),
    ]
    for call in [*CALLS.values(), *others]:
        with pytest.raises(TypeError, match=type(value).__name__):
            call(value)


def test_a_frames_labels_are_never_read() -> None:
    of_labels = TRAPDOOR.sample([0, 1, 2, 3], rng=oc.Rng(1))
    assert not KEY.public_key().verify(pd.DataFrame([VALUES]), of_labels, max_norm=1e6)
    assert LAZY.sample(size=pd.Series([2, 3], index=[7, 8])).shape == (2, 3)
    assert LAZY.sample(1000, modulus=pd.DataFrame([[2, 2]], columns=[7, 9])).max() < 2
    tags = [[value, 0, 0, 0] for value in (2, 3, 5, 7)]
    expected = GADGET.sample([VALUES] * 4, tags=tags, rng=oc.Rng(1))
    for given in (pd.DataFrame(tags), pd.Series(tags), flint.fmpz_mat(tags), iter(tags)):
        assert (GADGET.sample([VALUES] * 4, tags=given, rng=oc.Rng(1)) == expected).all()
    with pytest.raises(TypeError, match="dict"):
        GADGET.sample([VALUES] * 4, tags=dict.fromkeys(map(tuple, tags)))


def test_matrices() -> None:
    rows = [[2**60 + 1, 2], [3, 5]]
    frames = [pd.DataFrame(rows), pd.DataFrame(rows).astype({1: float}), pd.Series(rows)]
    modular = [flint.nmod_mat(rows, 2**61), flint.fmpz_mod_mat(rows, flint.fmpz_mod_ctx(2**61))]
    domain = sympy.polys.matrices.DomainMatrix.from_list(rows, sympy.GF(2**61 - 1))
    for given in [*frames, flint.fmpz_mat(rows), flint.fmpq_mat(rows), *modular, domain]:
        assert oc.Basis(given) == oc.Basis(rows)
    third = flint.fmpq(1, 3)
    assert oc.PeikertSampler(covariance=flint.fmpq_mat([[90, third], [third, 90]])).covariance[0][1] == [Fraction(1, 3)]
    assert oc.Basis([[np.poly1d([1, 7]), flint.fmpz_poly([])], [4, np.poly1d([9])]]).rows == [
        [[7, 1], [0, 0]],
        [[4, 0], [9, 0]],
    ]


@pytest.mark.parametrize(
    ("value", "words"),
    [
        (pd.Series([2**60, None, 1, 1], dtype="Int64"), "missing"),
        (np.polynomial.Polynomial(VALUES, domain=[0, 1]), "convert"),
        ([flint.arb.pi(), 1, 1, 1], "radius"),
        ([[1, 2, 3], [4]], "lengths"),
    ],
)
def test_what_has_no_one_reading_is_refused(value: Any, words: str) -> None:
    with pytest.raises(oc.InvalidArgument, match=words):
        IDEAL.sample(value)


@pytest.mark.parametrize(
    ("bits", "make"),
    [
        (53, lambda v: [float(v), 1, 0, 0]),
        (53, lambda v: np.array([v, 1, 0, 0], float)),
        (53, lambda v: np.poly1d([1.0, 0, 0, v])),
        (53, lambda v: [sympy.Float(float(v)), 1, 0, 0]),
        (53, lambda v: [mpmath.mpf(v), 1, 0, 0]),
        (24, lambda v: np.array([v, 1, 0, 0], np.float32)),
        (24, lambda v: pd.DataFrame([[v, 1, 0, 0]]).astype({0: np.float32})),
        (11, lambda v: np.array([v, 1, 0, 0], np.float16)),
    ],
)
def test_a_float_is_an_integer_only_where_none_was_rounded_to_it(bits: int, make: Any) -> None:
    assert oc.Basis.ideal(make(1 - 2**bits)).rows[0][0][0] == 1 - 2**bits
    for name, call in INTEGER_CALLS.items():
        with pytest.raises(oc.InvalidArgument, match=rf"2\*\*{bits} or more"):
            call(make(-(2**bits) - 1))
            pytest.fail(name)
    assert LAZY.sample(make(2**bits), rng=oc.Rng(1)).flat[0] == LAZY.sample(2**bits, rng=oc.Rng(1))


def test_a_modulus_is_no_rounded_float() -> None:
    for call in (lambda q: LAZY.sample(modulus=q), lambda q: oc.ModularRing(4, q), lambda q: oc.Basis.qary([[1]], q)):
        with pytest.raises(oc.InvalidArgument, match="rounded"):
            call(2.0**61 - 1)


def test_a_message_is_text_or_bytes() -> None:
    assert (RING.hash("test", "é") == RING.hash("test", np.frombuffer("é".encode(), np.uint8))).all()
    for message in (np.array(["a"], object), np.arange(3), [1], 3):
        with pytest.raises(TypeError, match=type(message).__name__):
            RING.hash("test", message)
