"""Bases of lattices over Z[x]/(x^N+1)."""

from fractions import Fraction
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from . import _core
from ._foreign import Polynomial, is_foreign
from ._rng import Rng, locked
from ._values import Array, Numbers, as_integers, filled, is_array, unfolded, whole, wholes
from ._wrapper import wrap


def _entry(entry: Any) -> Any:
    if type(entry) in (int, Polynomial) or (type(entry) is list and set(map(type, entry)) <= {int}):
        return entry
    return wholes(entry).tolist() if is_array(entry) else whole(entry)


def _listed(values: Any) -> Any:
    return as_integers(values).tolist() if isinstance(values, np.ndarray) else values


def _entries(given: Numbers, n: int | None = None) -> list[list[Any]]:
    rows = _listed(unfolded(given))
    if not is_array(rows) or isinstance(rows, Polynomial) or not all(map(is_array, rows)):
        raise TypeError("a basis is a sequence of rows; Basis.ideal(g) makes one from a single polynomial")
    rows = [list(map(_entry, _listed(row))) for row in rows]
    entries = iter(filled([entry for row in rows for entry in row], n))
    return [list(islice(entries, len(row))) for row in rows]


class Basis:
    """A k×m matrix whose rows are independent and span a lattice. Usually m = k, and never less.

    Its entries are integers, or polynomials of Z[x]/(x^N+1) as N coefficients each, constant term first. N is a
    power of two. A vector is its m polynomials, one after another.

    `n` gives N where trailing zeros are left off, as in a polynomial of another library's.
    """

    _native: _core.Basis

    def __init__(self, rows: Numbers, *, n: int | None = None) -> None:
        self._native = _core.Basis.build(_entries(rows, n))

    @staticmethod
    def ideal(g: Numbers, *, n: int | None = None) -> "Basis":
        """The ideal (g), where N is `n` or the number of g's coefficients."""
        return Basis([[g if is_foreign(g) else wholes(g)]], n=n)

    @staticmethod
    def from_generators(rows: Numbers) -> "Basis":
        """An LLL-reduced basis of the lattice that these rows of integers generate. They may be dependent.

        Another build of FLINT, or another processor, may give another basis and so other seeded draws. Where they
        must be the same everywhere, reduce once and keep the result.
        """
        return wrap(Basis, _core.Basis.from_generators(_entries(rows)))

    @staticmethod
    def qary(a: Numbers, q: int) -> "Basis":
        """The lattice of the x with x = s·A mod q for some s, in Hermite normal form. Usually `reduce` follows."""
        return wrap(Basis, _core.Basis.qary(_entries(a), q, False))

    @staticmethod
    def qary_kernel(a: Numbers, q: int) -> "Basis":
        """The lattice of the x with A·x = 0 mod q, in the same form."""
        return wrap(Basis, _core.Basis.qary(_entries(a), q, True))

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
    def rows(self) -> list[list[list[int]]]:
        """k rows of m polynomials."""
        rows: list[list[list[int]]] = self._native.coefficients().reshape(self.rank, -1, self.degree).tolist()
        return rows

    def combine(self, z: Numbers) -> Array:
        """The lattice vector z·B, for kN integers z."""
        return self._native.combine(wholes(z, self.degree))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Basis) and self.rows == other.rows

    def __hash__(self) -> int:
        return hash((self.rank, self.degree))

    def __reduce__(self) -> tuple[Any, ...]:
        return Basis, (self.rows,)

    def __repr__(self) -> str:
        columns = f", columns={self.columns}" if self.columns != self.rank else ""
        return f"<offcenter.Basis rank={self.rank}{columns}, degree={self.degree}>"


def native_basis(basis: Basis | Numbers | None) -> _core.Basis:
    if basis is None:
        raise TypeError("give a basis, or its rows")
    return (basis if isinstance(basis, Basis) else Basis(basis))._native


class Table1(NamedTuple):
    """An ideal, its σ, and the paper's rounding width."""

    basis: Basis
    sigma: Fraction
    paper_r: Fraction


def table1(n: int, *, rng: Rng | None = None) -> Table1:
    """An instance of degree n from Table 1 of Aguilar-Melchor, Albrecht and Ricosset. `rng` does not advance."""
    basis, sigma, paper_r = locked(rng, _core.table1, n)
    return Table1(wrap(Basis, basis), sigma, paper_r)
