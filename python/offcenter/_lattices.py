"""Samplers over lattices."""

from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, TypeAlias

from . import _core
from ._basis import Basis
from ._draws import counts, output
from ._errors import InvalidArgument
from ._rng import Rng, Seed, key_of, locked
from ._sampler import Sampler, as_sigma
from ._values import Array, Number, Numbers, Size, as_array, as_integers, packed, width
from ._wrapper import require, wrap

Rounding: TypeAlias = Literal["twin", "lazy", "taylor"]


def _native_basis(basis: Basis | Numbers) -> _core.Basis:
    return (basis if isinstance(basis, Basis) else Basis(basis))._native


class Perturbation:
    """The half of a draw that needs no center. One draw uses it up, since two would reveal the basis."""

    def __init__(self, native: _core.Perturbation) -> None:
        self._native = native

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError("a perturbation serves one draw, so it cannot be copied or pickled")


class LatticeSampler(Sampler):
    """The base of PeikertSampler and HybridSampler, which draw v with weight exp(-‖v-c‖²/2σ²). Not constant time.

    `basis` is a Basis or its rows. A width below `least_sigma(basis)` is refused. `r` is the rounding width, as
    a σ. `rounding` and the arguments after it are those of `Cdt`, and never change the output.
    """

    def __init__(
        self,
        basis: Basis | Numbers,
        *,
        sigma: Number | None = None,
        s: Number | None = None,
        security: int = 128,
        r: Number | None = None,
        rounding: Rounding = "lazy",
        tables: int | None = None,
        lookup_bytes: int = 2,
        taylor_degree: int = 4,
    ) -> None:
        if type(self) is LatticeSampler:
            raise TypeError("choose PeikertSampler or HybridSampler")
        knobs = dict(rounding=rounding, tables=tables, lookup_bytes=lookup_bytes, taylor_degree=taylor_degree)
        options = dict(security=security, r=r, **knobs)
        self._native = _core.LatticeSampler.build(_native_basis(basis), width(sigma, s), self.algorithm, options)

    @cached_property
    def _native_lattice(self) -> _core.LatticeSampler:
        return _core.LatticeSampler.inside(self._native)

    @classmethod
    def least_sigma(cls, basis: Basis | Numbers, *, security: int = 128, r: Number | None = None) -> Fraction:
        """The least safe σ for this basis, rounded up to six significant digits."""
        if cls is LatticeSampler:
            raise TypeError("choose PeikertSampler or HybridSampler")
        return _core.LatticeSampler.least_sigma(_native_basis(basis), cls.algorithm, dict(security=security, r=r))

    @property
    def basis(self) -> Basis:
        """The basis."""
        return wrap(Basis, self._native_lattice.basis())

    @property
    def r(self) -> float:
        """The rounding width, as a σ."""
        return as_sigma(self._native_lattice.r())

    def sample(
        self,
        center: Numbers | None = None,
        size: Size | None = None,
        *,
        coset: Numbers | None = None,
        rng: Rng | None = None,
        threads: int = 1,
        out: Array | None = None,
    ) -> Array:
        """A vector of kN integers, or `size` of them: lattice points around `center`, or points of `coset` + L.

        The result is of int64, unless a coefficient might not fit; then it holds Python integers. `out` is an
        int64 array to fill. Neither `threads` nor how the vectors are split into calls changes them.
        """
        return locked(rng, self._draw, center, coset, counts(size, out, vector_axes=1), threads, out)

    def sample_derandomized(self, center: Numbers | None = None, *, coset: Numbers | None = None, seed: Seed) -> Array:
        """The one vector for this center or coset under `seed`, which is as secret as the basis."""
        return self._draw(key_of(seed), center, coset)

    def perturb(self, *, rng: Rng | None = None) -> Perturbation:
        """The half of a draw that needs no center. Never replay a seed's perturbations with other centers."""
        return Perturbation(locked(rng, self._native_lattice.perturb))

    def complete(
        self, perturbation: Perturbation, center: Numbers | None = None, *, coset: Numbers | None = None
    ) -> Array:
        """The other half of that draw."""
        return self._draw(require(Perturbation, perturbation, "perturbation")._native, center, coset)

    def _draw(
        self,
        source: _core.Rng | bytes | _core.Perturbation,
        center: Numbers | None,
        coset: Numbers | None,
        shape: tuple[int, ...] = (),
        threads: int = 1,
        out: Array | None = None,
    ) -> Array:
        if center is not None and coset is not None:
            raise TypeError("give a center or a coset, not both")
        basis, point = self.basis, None
        if center is not None or coset is not None:
            point = as_array(center) if coset is None else as_integers(coset)
            if point.shape not in [(basis.dimension,), (basis.rank, basis.degree)]:
                raise InvalidArgument(
                    f"a center or coset has {basis.dimension} coordinates, got the shape {point.shape}"
                )
            point = packed(point, point.shape)
        result = output((*shape, basis.dimension), out)
        self._native_lattice.draw(source, point, coset is not None, threads, result)
        return result.finish()


class PeikertSampler(LatticeSampler):
    """Peikert's sampler. `LatticeSampler` describes the arguments."""

    algorithm = "peikert"


class HybridSampler(LatticeSampler):
    """Ducas and Prest's sampler, which takes a smaller σ when k > 1. `LatticeSampler` describes the arguments."""

    algorithm = "hybrid"
