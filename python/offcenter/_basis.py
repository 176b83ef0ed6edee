"""Bases of lattices over Z[x]/(x^N+1)."""

from fractions import Fraction
from typing import Any, NamedTuple

from . import _core
from ._rng import Rng, locked
from ._values import Array, Numbers, is_array, whole, wholes
from ._wrapper import wrap


class Basis:
    """A k×k matrix whose rows span a lattice.

    Its entries are integers, or polynomials of Z[x]/(x^N+1) as N coefficients each, constant term first. N is a
    power of two. A vector is its k polynomials, one after another.
    """

    _native: _core.Basis

    def __init__(self, rows: Numbers) -> None:
        if not is_array(rows) or not all(map(is_array, rows)):
            raise TypeError("a basis is a sequence of rows; Basis.ideal(g) makes one from a single polynomial")
        entries = [[wholes(entry) if is_array(entry) else whole(entry) for entry in row] for row in rows]
        self._native = _core.Basis.build(entries)

    @staticmethod
    def ideal(g: Numbers) -> "Basis":
        """The ideal (g), where N is the number of g's coefficients."""
        return Basis([[wholes(g)]])

    @property
    def degree(self) -> int:
        """N."""
        return self._native.degree()

    @property
    def rank(self) -> int:
        """k."""
        return self._native.rank()

    @property
    def dimension(self) -> int:
        """kN, the length of a vector."""
        return self.rank * self.degree

    @property
    def rows(self) -> list[list[list[int]]]:
        """k rows of k polynomials."""
        rows: list[list[list[int]]] = self._native.coefficients().reshape(self.rank, -1, self.degree).tolist()
        return rows

    def combine(self, z: Numbers) -> Array:
        """The lattice vector z·B, for kN integers z."""
        return self._native.combine(wholes(z))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Basis) and self.rows == other.rows

    def __hash__(self) -> int:
        return hash((self.rank, self.degree))

    def __reduce__(self) -> tuple[Any, ...]:
        return Basis, (self.rows,)

    def __repr__(self) -> str:
        return f"<offcenter.Basis rank={self.rank}, degree={self.degree}>"


class Table1(NamedTuple):
    """An ideal, its σ, and the paper's rounding width."""

    basis: Basis
    sigma: Fraction
    paper_r: Fraction


def table1(n: int, *, rng: Rng | None = None) -> Table1:
    """An instance of degree n from Table 1 of Aguilar-Melchor, Albrecht and Ricosset. `rng` does not advance."""
    basis, sigma, paper_r = locked(rng, _core.table1, n)
    return Table1(wrap(Basis, basis), sigma, paper_r)
