"""Bases of lattices over Z[x]/(x^N+1)."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from . import _core
from ._errors import InvalidArgument
from ._foreign import Polynomial, is_foreign
from ._rng import Rng, locked
from ._values import (
    Array,
    Numbers,
    as_array,
    as_integers,
    filled,
    is_array,
    is_coarse,
    over,
    packed,
    unfolded,
    unrounded,
    whole,
    wholes,
)
from ._wrapper import wrap


def _entry(entry: Any) -> Any:
    if type(entry) in (int, float, Polynomial) or (type(entry) is list and set(map(type, entry)) <= {int}):
        return entry
    return wholes(entry).tolist() if is_array(entry) else entry


def _listed(values: Any) -> Any:
    return as_integers(values).tolist() if isinstance(values, np.ndarray) else values


def _one_length(lists: list[Any], refusal: str) -> int:
    for place, one in enumerate(lists, 1):
        if len(one) != len(lists[0]):
            raise InvalidArgument(refusal.format(first=len(lists[0]), place=place, other=len(one)))
    return len(lists[0])


def _matrix(given: Numbers, read: Callable[[Any], Any], n: int | None = None) -> Array:
    """With the shape (k, m, N). `read` is `whole` or `unrounded`."""
    rows = unfolded(given)
    if isinstance(rows, np.ndarray) and rows.ndim in (2, 3) and rows.size > 0 and n is None:
        are_exact = read is unrounded and rows.dtype == np.float64 and not is_coarse(rows).any()
        if are_exact or (rows := as_integers(rows)).dtype == np.int64:
            return np.require(rows.reshape(*rows.shape[:2], -1), requirements=["C", "A"])
    rows = _listed(rows)
    if not is_array(rows) or isinstance(rows, Polynomial) or not all(map(is_array, rows)):
        raise TypeError("a basis is a sequence of rows; Basis.ideal(g) makes one from a single polynomial")
    rows = [list(map(_entry, _listed(row))) for row in rows]
    uneven = "the rows of a matrix need one length, but row 1 has {first} entries and row {place} has {other}"
    if not rows or _one_length(rows, uneven) == 0:
        raise InvalidArgument("a matrix needs at least one row and one column")
    entries = filled([entry for row in rows for entry in row], n)
    if list in set(map(type, entries)):
        entries = [entry if type(entry) is list else [entry] for entry in entries]
        _one_length(entries, "each entry of a matrix needs the same number of coefficients, got {first} and {other}")
        entries = [coefficient for entry in entries for coefficient in entry]
    array = as_array([entry if type(entry) is int else read(entry) for entry in entries])
    shape = (len(rows), len(rows[0]), array.size // len(rows) // len(rows[0]))
    return packed(array.reshape(shape), shape)


def _plain(given: Numbers, read: Callable[[Any], Any]) -> Array:
    matrix = _matrix(given, read)
    if matrix.shape[2] != 1:
        raise InvalidArgument("this matrix must hold numbers, and not polynomials")
    return matrix


class Basis:
    """A k×m matrix whose rows are independent and span a lattice. Usually m = k, and never less.

    Its entries are numbers, or polynomials mod x^N+1 as N coefficients each, constant term first. N is a power of
    two. A vector is its m polynomials, one after another. If any number is no integer, vectors hold Fractions.

    `n` gives N where trailing zeros are left off, as in a polynomial of another library's.
    """

    _native: _core.Basis

    def __init__(self, rows: Numbers, *, n: int | None = None) -> None:
        self._native = _core.Basis.build(_matrix(rows, unrounded, n))

    @staticmethod
    def ideal(g: Numbers, *, n: int | None = None) -> "Basis":
        """The ideal (g), where N is `n` or the number of g's coefficients."""
        return Basis([[g if is_foreign(g) else wholes(g)]], n=n)

    @staticmethod
    def from_gram(matrix: Numbers) -> "Basis":
        """The lattice with this symmetric, positive definite matrix G of inner products.

        Its vectors and centers are coordinates, and z has the weight exp(-(z-c)·G·(z-c)ᵀ/2σ²).
        """
        gram = _plain(matrix, unrounded)
        if gram.shape[0] != gram.shape[1]:
            raise InvalidArgument(f"a Gram matrix must be square, got the shape {gram.shape[:2]}")
        return wrap(Basis, _core.Basis.from_gram(gram))

    @staticmethod
    def from_generators(rows: Numbers) -> "Basis":
        """An LLL-reduced basis of the lattice that these rows of numbers generate. They may be dependent.

        Another build of FLINT, or another processor, may give another basis and so other seeded draws. Where they
        must be the same everywhere, reduce once and keep the result.
        """
        return wrap(Basis, _core.Basis.from_generators(_plain(rows, unrounded)))

    @staticmethod
    def qary(a: Numbers, q: int) -> "Basis":
        """The lattice of the x with x = s·A mod q for some s, in Hermite normal form. Usually `reduce` follows."""
        return wrap(Basis, _core.Basis.qary(_plain(a, whole), q, False))

    @staticmethod
    def qary_kernel(a: Numbers, q: int) -> "Basis":
        """The lattice of the x with A·x = 0 mod q, in the same form."""
        return wrap(Basis, _core.Basis.qary(_plain(a, whole), q, True))

    def reduce(self) -> "Basis":
        """The basis that `from_generators` makes of these rows, for N = 1."""
        return wrap(Basis, self._native.reduce())

    @property
    def degree(self) -> int:
        """N."""
        return self._native.degree()

    @property
    def rank(self) -> int:
        """k."""
        return self._native.rank()

    @property
    def columns(self) -> int:
        """m."""
        return self._native.columns()

    @property
    def dimension(self) -> int:
        """mN, the length of a vector."""
        return self.columns * self.degree

    @property
    def denominator(self) -> int:
        """The least common denominator of the rows, and so of all vectors."""
        return self._native.denominator()

    @property
    def rows(self) -> list[list[list[Any]]]:
        """k rows of m polynomials, of integers or of Fractions. Under a Gram matrix they are the identity."""
        coefficients = over(self._native.coefficients(), self.denominator)
        rows: list[list[list[Any]]] = coefficients.reshape(self.rank, -1, self.degree).tolist()
        return rows

    @property
    def gram(self) -> list[list[Any]] | None:
        """What `from_gram` was given, or None."""
        if not self._native.is_gram():
            return None
        gram: list[list[Any]] = over(*self._native.given()).reshape(self.rank, -1).tolist()
        return gram

    def combine(self, z: Numbers) -> Array:
        """The lattice vector z·B, for kN integers z."""
        return over(self._native.combine(wholes(z, self.degree)), self.denominator)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Basis) and self._native.equals(other._native)

    def __hash__(self) -> int:
        return hash((self.rank, self.degree))

    def __reduce__(self) -> tuple[Any, ...]:
        return (Basis.from_gram, (self.gram,)) if self._native.is_gram() else (Basis, (self.rows,))

    def __repr__(self) -> str:
        columns = f", columns={self.columns}" if self.columns != self.rank else ""
        form = ", of a Gram matrix" if self._native.is_gram() else ", rational" if self.denominator != 1 else ""
        return f"<offcenter.Basis rank={self.rank}{columns}, degree={self.degree}{form}>"


def native_basis(basis: Basis | Numbers | None) -> _core.Basis:
    if basis is None:
        raise TypeError("give a basis, or its rows")
    return (basis if isinstance(basis, Basis) else Basis(basis))._native


def native_covariance(covariance: Numbers, basis: Basis | Numbers | None) -> tuple[_core.Covariance, _core.Basis]:
    array = as_array(covariance)
    if array.ndim not in (2, 3) or array.shape[0] != array.shape[1] or array.size == 0:
        raise InvalidArgument(f"a covariance has the shape (m, m) or (m, m, N), got {array.shape}")
    matrix = _core.Covariance.build(packed(array, array.shape), len(array), array[0, 0, ...].size)
    return matrix, matrix.integer_basis() if basis is None else native_basis(basis)


class Table1(NamedTuple):
    """An ideal, its σ, and the paper's rounding width."""

    basis: Basis
    sigma: Fraction
    paper_r: Fraction


def table1(n: int, *, rng: Rng | None = None) -> Table1:
    """An instance of degree n from Table 1 of Aguilar-Melchor, Albrecht and Ricosset. `rng` does not advance."""
    basis, sigma, paper_r = locked(rng, _core.table1, n)
    return Table1(wrap(Basis, basis), sigma, paper_r)
