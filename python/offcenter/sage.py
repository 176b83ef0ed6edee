"""Sage's three discrete Gaussian samplers, with Sage's arguments and result types and offcenter's exact draws.

    from offcenter.sage import DiscreteGaussianDistributionIntegerSampler

After `set_random_seed(n)` with n below 2**64 a script repeats its draws, though they are not the ones that Sage would
make. Otherwise the operating system keys them, and not Sage's generator. Each class also takes `rng=`.
"""

import math
import os
import weakref
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any

from sage.matrix.constructor import matrix
from sage.misc.randstate import current_randstate
from sage.modules.free_module_element import vector
from sage.rings.integer import Integer
from sage.rings.integer_ring import ZZ
from sage.rings.rational_field import QQ
from sage.rings.real_mpfr import RealField

from ._basis import Basis
from ._dynamic import Dynamic
from ._errors import InvalidArgument, OutOfRange
from ._lattices import KleinSampler, LatticeSampler, PeikertSampler
from ._rng import Rng
from ._values import Array, as_array, exact, is_array

__all__ = [
    "DiscreteGaussianDistributionIntegerSampler",
    "DiscreteGaussianDistributionLatticeSampler",
    "DiscreteGaussianDistributionPolynomialSampler",
]

_RR = RealField(53)
_INTEGERS_AHEAD = 4096


def _fraction(value: Any) -> Fraction:
    return Fraction(exact(value))


class _Sampler:
    """Draws a little ahead, more with each refill, since a call from Python costs more than a draw."""

    def __init__(self, rng: Rng | None, integers_in_draw: int) -> None:
        self._given, self._most = rng, max(1, _INTEGERS_AHEAD // integers_in_draw)
        self._forget()

    def _draw(self, count: int, rng: Rng) -> Iterable[Any]:
        raise NotImplementedError

    def _forget(self) -> None:
        self._ahead: Iterator[Any] = iter(())
        self._state, self._rng, self._count = None, self._given, 1

    def _source(self) -> Rng:
        state = current_randstate()
        if state is not self._state:
            self._forget()
            self._state = state
            _samplers.add(self)
        if self._rng is None:
            # Sage's own seeds have 128 bits. Its generator can be predicted, so it serves only to replay.
            self._rng = Rng(int(ZZ.random_element(2**256)) if abs(state.seed()) < 2**64 else None)
        return self._rng

    def __call__(self) -> Any:
        """A new sample."""
        if current_randstate() is self._state:
            for draw in self._ahead:
                return draw
        while True:
            rng = self._source()
            self._ahead = iter(self._draw(self._count, rng))
            self._count = min(4 * self._count, self._most)
            for draw in self._ahead:
                return draw

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("_ahead", "_state", "_rng")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._forget()


_samplers: weakref.WeakSet[_Sampler] = weakref.WeakSet()


def _after_fork() -> None:
    # The parent will use what was drawn ahead.
    for sampler in _samplers:
        sampler._ahead = iter(())


os.register_at_fork(after_in_child=_after_fork)


class DiscreteGaussianDistributionIntegerSampler(_Sampler):
    """Integers x with weight exp(-(x-c)²/2σ²), no farther than ⌈στ⌉ from the integer nearest to c.

    `tau=None` cuts no tail off. `precision` has no effect, and neither has `algorithm`, but that "sigma2+logtable"
    moves σ to a multiple of 1/√(2·ln 2) and cuts no tail, as in Sage.
    """

    def __init__(
        self,
        sigma: Any,
        c: Any = 0,
        tau: Any = 6,
        algorithm: str | None = None,
        precision: str = "mp",
        *,
        rng: Rng | None = None,
    ) -> None:
        super().__init__(rng, 1)
        if algorithm not in (None, "uniform+table", "uniform+logtable", "uniform+online", "sigma2+logtable"):
            raise InvalidArgument(f"algorithm must be one of Sage's, got {algorithm!r}")
        if precision not in ("mp", "dp"):
            raise InvalidArgument(f"precision must be 'mp' or 'dp', got {precision!r}")
        if tau is not None and not tau >= 1:
            raise InvalidArgument(f"tau must be at least 1, got {tau}")
        self._sigma, self._c = _fraction(sigma), _fraction(c)
        self._reach = None if tau is None else math.ceil(self._sigma * _fraction(tau))
        if algorithm == "sigma2+logtable" and self._sigma > 0:
            step = Fraction(1 / math.sqrt(2 * math.log(2)))
            self._sigma, self._reach = max(1, round(self._sigma / step)) * step, None
        self._dynamic = Dynamic(sigma=self._sigma)
        self.sigma, self.c = _RR(QQ(self._sigma)), _RR(QQ(self._c))
        self.tau, self.algorithm = None if tau is None else Integer(math.ceil(tau)), algorithm or "uniform+table"

    def _integers(self, count: int, rng: Rng) -> list[int]:
        draws = self._dynamic.sample(self._c, count, rng=rng)
        if self._reach is not None:
            middle = round(self._c)
            draws = draws[(draws >= middle - self._reach) & (draws <= middle + self._reach)]
        kept: list[int] = draws.tolist()
        return kept + self._integers(count - len(kept), rng) if len(kept) < count else kept

    def _draw(self, count: int, rng: Rng) -> Iterable[Any]:
        return map(Integer, self._integers(count, rng))

    def __repr__(self) -> str:
        return (
            f"Discrete Gaussian sampler over the Integers with sigma = {float(self.sigma):f} and c = {float(self.c):f}"
        )


class DiscreteGaussianDistributionPolynomialSampler(_Sampler):
    """Elements of the ring P with n coefficients. `sigma` is their width, or the sampler over Z that draws them."""

    def __init__(self, P: Any, n: Any, sigma: Any, *, rng: Rng | None = None) -> None:
        self.P, self.n = P, Integer(n)
        if isinstance(sigma, DiscreteGaussianDistributionIntegerSampler):
            self.D = sigma
        elif type(sigma).__name__ == "DiscreteGaussianDistributionIntegerSampler":
            self.D = DiscreteGaussianDistributionIntegerSampler(sigma.sigma, sigma.c, sigma.tau, sigma.algorithm)
        else:
            self.D = DiscreteGaussianDistributionIntegerSampler(sigma)
        super().__init__(rng or self.D._given, max(1, int(n)))

    def _draw(self, count: int, rng: Rng) -> Iterable[Any]:
        n = int(self.n)
        values = self.D._integers(count * n, rng)
        return map(self.P, [values[i * n : (i + 1) * n] for i in range(count)])

    def __repr__(self) -> str:
        width = f"σ={float(self.D.sigma):f}"
        return f"Discrete Gaussian sampler for polynomials of degree < {self.n} with {width} in each component"


class DiscreteGaussianDistributionLatticeSampler(_Sampler):
    """Vectors v of the lattice that B's rows span, with weight exp(-‖v-c‖²/2σ²), by Klein's sampler.

    `sigma` may be a covariance matrix, or with `sigma_basis` a matrix S for the covariance S·Sᵀ; then Peikert's
    sampler draws. As in Sage, a multiple t of the identity means σ = t. `r` and `precision` have no effect.

    Sage takes a width that is too narrow for the basis, and then draws from another law. This class refuses it.
    `smoothing` is the ε of `LatticeSampler`, which allows a narrower one at a known distance. Z^n takes any σ.
    """

    def __init__(
        self,
        B: Any,
        sigma: Any = 1,
        c: Any = 0,
        r: Any = None,
        precision: Any = None,
        sigma_basis: bool = False,
        *,
        smoothing: Any = None,
        rng: Rng | None = None,
    ) -> None:
        self.B = matrix(ZZ, B.matrix() if hasattr(B, "matrix") else as_array(B).tolist())
        self.n = self.B.ncols()
        super().__init__(rng, max(1, self.n))
        if is_array(sigma):
            sigma = matrix(QQ, [[_fraction(entry) for entry in row] for row in as_array(sigma).tolist()])
            sigma = sigma * sigma.transpose() if sigma_basis else sigma
            if sigma.nrows() == self.n and sigma.is_scalar():
                sigma = sigma[0, 0]
        self.is_spherical = not is_array(sigma)
        self._sigma = QQ(_fraction(sigma)) if self.is_spherical else sigma
        self._sampler = self._build(smoothing)
        self.set_c(c)

    def _build(self, smoothing: Any) -> Dynamic | LatticeSampler:
        if self.is_spherical and self.B.is_square() and self.B.is_one():
            return Dynamic(sigma=exact(self._sigma))
        basis = Basis(self.B)

        def shortfall(epsilon: Any) -> Fraction:
            if self.is_spherical:
                return KleinSampler.least_sigma(basis, smoothing=epsilon) / _fraction(self._sigma)
            return PeikertSampler.least_scale(basis, covariance=self._sigma, smoothing=epsilon)

        try:
            if self.is_spherical:
                return KleinSampler(basis, sigma=self._sigma, smoothing=smoothing)
            return PeikertSampler(basis, covariance=self._sigma, smoothing=smoothing)
        except OutOfRange as error:
            if shortfall(smoothing) <= 1:
                raise
            bits = next((bits for bits in (64, 32, 16, 8, 4) if shortfall(f"2^-{bits}") <= 1), None)
            advice = f"pass smoothing=2**-{bits}, for a distance near that" if bits else "no smoothing= is enough"
            raise OutOfRange(f"{error}. To keep this width, reduce the basis with B.LLL(); or {advice}") from None

    def _draw(self, count: int, rng: Rng) -> Iterable[Any]:
        size = (count, self.n) if isinstance(self._sampler, Dynamic) else count
        return map(self._vector, self._sampler.sample(self._center, size, rng=rng).tolist())

    def _vector(self, values: list[int]) -> Any:
        result = self._module(values)
        result.set_immutable()
        return result

    def set_c(self, c: Any) -> None:
        """Moves the center."""
        center: Array = as_array(c if is_array(c) else [0] * self.n)
        if center.shape != (self.n,) or not (is_array(c) or c is None or c == 0):
            raise InvalidArgument(f"c must be 0, or a vector of {self.n} numbers")
        self._center, self._module = center.copy(), ZZ**self.n
        self._ahead, self._count = iter(()), 1

    def c(self) -> Any:
        """The center."""
        center = [_fraction(value) for value in self._center.tolist()]
        return vector(ZZ if all(value.denominator == 1 for value in center) else QQ, list(map(QQ, center)))

    def sigma(self) -> Any:
        """The width, or the covariance."""
        return _RR(self._sigma) if self.is_spherical else self._sigma.change_ring(_RR)

    def f(self, x: Any) -> Any:
        """The weight of x."""
        gap = vector(QQ, [QQ(_fraction(value)) for value in x]) - self.c()
        return _RR(-gap * (gap / self._sigma**2 if self.is_spherical else self._sigma.solve_right(gap)) / 2).exp()

    def add_offline_samples(self, cnt: Any = 1) -> None:
        """Has no effect: nothing needs to be drawn beforehand."""

    def __repr__(self) -> str:
        width = f"σ = {self.sigma()}" if self.is_spherical else f"Σ =\n{self.sigma()}"
        lattice = f"over lattice with basis\n\n{self.B}"
        return f"Discrete Gaussian sampler with Gaussian parameter {width}, c={self.c()} {lattice}"
