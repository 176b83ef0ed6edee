"""Samplers over lattices."""

from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, overload

from . import _core
from ._basis import Basis, native_basis, native_covariance
from ._draws import Shape, counts, output
from ._errors import InvalidArgument
from ._points import Points, read_points
from ._rng import Rng, Seed, key_of, locked
from ._sampler import OfVectors, Sampler, as_sigma
from ._values import Array, Modulus, Number, Numbers, Option, Size, over, width
from ._wrapper import require, wrap


def _switch(coordinates: bool) -> bool:
    if coordinates not in (False, True):
        raise InvalidArgument(f"coordinates must be False or True here, got {coordinates!r}")
    return coordinates


class Perturbation:
    """The half of a draw that needs no center. One draw uses it up, since two would reveal the secret."""

    def __init__(self, native: _core.Perturbation) -> None:
        self._native = native

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError("a perturbation serves one draw, so it cannot be copied or pickled")


class LatticeSampler(OfVectors, Sampler):
    """The base of the samplers that draw v from a lattice with weight exp(-‖v-c‖²/2σ²).

    `basis` is a Basis or its rows. A width below `least_sigma(basis)` is refused. Among the options, `security` is λ,
    and `smoothing` is ε, from 2**-512 to 2**-4 and by default 2**-(λ + 4).
    A larger ε allows a smaller σ, and the distance is then near ε.

    With `constant_time`, which has a stream of its own, the time from int64 centers or cosets to int64 vectors shows
    nothing of them or of the basis, but for `fallback_log2`. No coordinate of a center may then pass 2**center_bits,
    which is 2**32 by default. Set-up is not constant time. KleinSampler then needs a ring, with N of 2 or more.

    `r` is the rounding width, as a σ. `rounding` names a CDT, whose options follow it and never change the output.
    KleinSampler takes none of these. An option that has no effect is refused.
    """

    def __init__(
        self,
        basis: Basis | Numbers | None = None,
        *,
        sigma: Number | None = None,
        s: Number | None = None,
        covariance: Numbers | None = None,
        **options: Option,
    ) -> None:
        if covariance is None:
            self._native = _core.LatticeSampler.build(native_basis(basis), width(sigma, s), self._method(), options)
        elif sigma is None and s is None and self._method() == "peikert":
            matrix, rows = native_covariance(covariance, basis)
            self._native = matrix.sampler(rows, options)
        else:
            raise TypeError("only PeikertSampler takes a covariance, and then no width")

    @classmethod
    def _method(cls) -> str:
        if cls is LatticeSampler:
            raise TypeError("choose PeikertSampler, HybridSampler or KleinSampler")
        return cls.algorithm

    @classmethod
    def least_sigma(cls, basis: Basis | Numbers, **options: Option) -> Fraction:
        """The least safe σ for this basis, rounded up to six significant digits."""
        return _core.LatticeSampler.least_sigma(native_basis(basis), cls._method(), options)

    @cached_property
    def _native_lattice(self) -> _core.LatticeSampler:
        return _core.LatticeSampler.inside(self._native)

    @property
    def basis(self) -> Basis:
        """The basis."""
        return wrap(Basis, self._native_lattice.basis())

    @property
    def r(self) -> float:
        """The rounding width, as a σ."""
        return as_sigma(self._native_lattice.r())

    @overload
    def sample(self, *args: Any, coordinates: Literal["both"], **options: Any) -> tuple[Array, Array]: ...
    @overload
    def sample(
        self,
        center: Numbers | None = None,
        size: Size | None = None,
        *,
        coset: Numbers | None = None,
        centers: Numbers | None = None,
        cosets: Numbers | None = None,
        rng: Rng | None = None,
        threads: int = 1,
        out: Array | None = None,
        modulus: Modulus | None = None,
        words: int = False,
        coordinates: bool = False,
    ) -> Array: ...
    def sample(  # type: ignore[misc]  # the first form abbreviates these parameters
        self,
        center: Numbers | None = None,
        size: Size | None = None,
        *,
        coset: Numbers | None = None,
        centers: Numbers | None = None,
        cosets: Numbers | None = None,
        rng: Rng | None = None,
        threads: int = 1,
        out: Array | None = None,
        modulus: Modulus | None = None,
        words: int = False,
        coordinates: bool | Literal["both"] = False,
    ) -> Any:
        """A vector of mN integers, or `size` of them: lattice points around `center`, or points of `coset` + L.

        `centers` or `cosets` gives one vector for each of its rows. The result is of int64, unless a coefficient
        might not fit; then it holds Python integers. `out` is an int64 array to fill, and `modulus` and `words` are
        as for `IntegerSampler.sample`. Neither `threads` nor how the vectors are split into calls changes them.

        With `coordinates=True` the result holds each vector's kN integers z in its place, where the vector is z·B or
        coset + z·B. They are int64 if all fit. `coordinates="both"` gives the pair of the result and the z.

        The vectors of a rational basis hold Fractions.
        """
        points = read_points(*self._native_sizes[1:], center, coset, centers, cosets)
        shape = counts(size, out, modulus, points.batch or (), tail=1, words=words)
        if coordinates not in (False, True, "both"):
            raise InvalidArgument(f'coordinates must be False, True or "both", got {coordinates!r}')
        results = locked(rng, self._draw, points, shape, threads, out, modulus, words, coordinates)
        return tuple(results) if coordinates == "both" else results[0]

    def sample_derandomized(
        self,
        center: Numbers | None = None,
        *,
        coset: Numbers | None = None,
        centers: Numbers | None = None,
        cosets: Numbers | None = None,
        seed: Seed,
        threads: int = 1,
        out: Array | None = None,
        modulus: Modulus | None = None,
        words: int = False,
        coordinates: bool = False,
    ) -> Array:
        """The one vector for each center under `seed`, which is as secret as the basis. See `sample`.

        A coset is refused: `sample_coset_derandomized` takes it.
        """
        points = read_points(*self._native_sizes[1:], center, coset, centers, cosets)
        shape = points.batch or ()
        return self._draw(key_of(seed), points, shape, threads, out, modulus, words, _switch(coordinates))[0]

    def sample_coset_derandomized(
        self,
        coset: Numbers | None = None,
        *,
        cosets: Numbers | None = None,
        seed: Seed,
        threads: int = 1,
        out: Array | None = None,
        modulus: Modulus | None = None,
        words: int = False,
        coordinates: bool = False,
    ) -> Array:
        """The one vector of each coset under `seed`, whichever representative is given. It costs two draws."""
        points = read_points(*self._native_sizes[1:], None, coset, None, cosets)
        shape = points.batch or ()
        return self._draw(key_of(seed), points, shape, threads, out, modulus, words, _switch(coordinates), True)[0]

    def perturb(self, *, rng: Rng | None = None) -> Perturbation:
        """The half of a draw that needs no center. It saves little time, and no seed replays it."""
        return Perturbation(locked(rng, self._native_lattice.perturb))

    def complete(
        self,
        perturbation: Perturbation,
        center: Numbers | None = None,
        *,
        coset: Numbers | None = None,
        out: Array | None = None,
        modulus: Modulus | None = None,
        words: int = False,
        coordinates: bool = False,
    ) -> Array:
        """The other half of that draw. See `sample`."""
        source = require(Perturbation, perturbation, "perturbation")._native
        points = read_points(*self._native_sizes[1:], center, coset)
        return self._draw(source, points, (), 1, out, modulus, words, _switch(coordinates))[0]

    @cached_property
    def _native_sizes(self) -> tuple[int, int, int]:
        basis = self.basis
        return basis.rank, basis.columns, basis.degree

    @cached_property
    def _denominator(self) -> int:
        return self.basis.denominator

    def _draw(
        self,
        source: _core.Rng | bytes | _core.Perturbation,
        points: Points,
        shape: Shape,
        threads: int,
        out: Array | None,
        modulus: Modulus | None,
        words: int,
        coordinates: bool | str,
        whole_cosets: bool = False,
    ) -> list[Array]:
        rank, columns, degree = self._native_sizes
        both = coordinates == "both"
        denominator = self._denominator if both or not coordinates else 1
        if denominator != 1 and (out is not None or modulus is not None or words is not False):
            raise InvalidArgument(
                "out, modulus and words take integers, and the basis is rational; add coordinates=True"
            )
        vectors = output((*shape, columns * degree), out, modulus, words) if both or not coordinates else None
        z = (
            output((*shape, rank * degree), None if both else out, None if both else modulus, words)
            if coordinates
            else None
        )
        self._native_lattice.draw(
            source, points.spread(shape, out), points.are_cosets, whole_cosets, threads, vectors, z
        )
        results = [result.finish() for result in (vectors, z) if result is not None]
        return results if denominator == 1 else [over(results[0], denominator), *results[1:]]


class PeikertSampler(LatticeSampler):
    """Peikert's sampler. `LatticeSampler` describes the arguments.

    It alone takes a `covariance` S in place of a width, for the weight exp(-(v-c)·S⁻¹·(v-c)ᵀ/2). That is a symmetric
    matrix of exact numbers, or a self-adjoint m×m×N one over the ring. Without a basis, the lattice is then Z^n.
    `sigma` reports the greatest standard deviation of a coordinate.
    """

    algorithm = "peikert"

    @staticmethod
    def least_scale(basis: Basis | Numbers | None = None, *, covariance: Numbers, **options: Option) -> Fraction:
        """The least factor of six significant digits that makes the covariance safe. It may be below 1."""
        matrix, rows = native_covariance(covariance, basis)
        return matrix.least_scale(rows, options)

    @property
    def covariance(self) -> list[list[list[Fraction]]] | None:
        """m rows of m polynomials, or None if it was given a width."""
        return _core.Covariance.inside(self._native)

    def __repr__(self) -> str:
        return super().__repr__() if self.covariance is None else f"{super().__repr__()[:-1]}, with a covariance>"


class HybridSampler(LatticeSampler):
    """Ducas and Prest's sampler, which takes a smaller σ when k > 1. `LatticeSampler` describes the arguments."""

    algorithm = "hybrid"


class KleinSampler(LatticeSampler):
    """Klein's sampler in fast Fourier form, which takes the smallest σ. `LatticeSampler` describes the arguments."""

    algorithm = "klein"

    @property
    def r(self) -> float:
        """This sampler has none, since each coordinate is drawn at a width of its own."""
        raise AttributeError("KleinSampler has no rounding width")
