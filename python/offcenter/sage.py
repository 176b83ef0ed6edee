"""Sage's three discrete Gaussian samplers, with Sage's arguments and result types and offcenter's exact draws.

    from offcenter.sage import DiscreteGaussianDistributionIntegerSampler

After `set_random_seed(n)` with n below 2**64 a script repeats its draws, though they are not the ones that Sage would
make. Otherwise the operating system keys them, and not Sage's generator; so it does in a forked child, until that
sets a seed of its own. Each class also takes `rng=`.
"""

import math
import os
import weakref
from collections.abc import Iterable, Iterator
from decimal import ROUND_CEILING, Context
from fractions import Fraction
from typing import Any

from sage.matrix.constructor import matrix
from sage.misc.randstate import current_randstate
from sage.modules.free_module_element import vector
from sage.rings.integer import Integer
from sage.rings.integer_ring import ZZ
from sage.rings.rational_field import QQ
from sage.rings.real_mpfr import RealField, RealNumber
from sage.structure.element import Element, Matrix

from ._basis import Basis
from ._dynamic import Dynamic
from ._errors import InvalidArgument, OutOfRange
from ._foreign import is_foreign
from ._lattices import KleinSampler, LatticeSampler, PeikertSampler
from ._rng import Rng
from ._values import Array, as_array, exact, is_array, unfolded

__all__ = [
    "DiscreteGaussianDistributionIntegerSampler",
    "DiscreteGaussianDistributionLatticeSampler",
    "DiscreteGaussianDistributionPolynomialSampler",
]

_RR = RealField(53)
_INTEGERS_AHEAD = 4096
_ROOT_BITS = 256


def _fraction(value: Any) -> Fraction:
    return Fraction(exact(value))


def _rows(values: Any, name: str) -> list[list[Any]]:
    array = as_array(values)
    if array.ndim != 2:
        raise InvalidArgument(f"{name} must be a matrix of numbers, got the shape {array.shape}")
    rows: list[list[Any]] = array.tolist()
    return rows


def _rational_matrix(values: Any, name: str) -> Any:
    return matrix(QQ, [[QQ(_fraction(entry)) for entry in row] for row in _rows(values, name)])


def _basis_matrix(B: Any) -> Any:
    """Over the ring that Sage would take. Residues are lifted."""
    if hasattr(B, "matrix") and not isinstance(B, Matrix):
        if is_foreign(B):
            unfolded(B)  # refuses a module whose form the matrix would lose
        B = B.matrix()
    if isinstance(B, Matrix):
        return B if B.base_ring().characteristic() == 0 else matrix(ZZ, B)
    return matrix(
        [[x if isinstance(x, (int, float, Element)) else QQ(_fraction(x)) for x in row] for row in _rows(B, "B")]
    )


def _root(square: Any) -> Any:
    """Exact if it is rational, and else within a factor 1 - 2**-_ROOT_BITS."""
    return (square.numerator() * square.denominator() << 2 * _ROOT_BITS).isqrt() / (square.denominator() << _ROOT_BITS)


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
            replays = abs(state.seed()) < 2**64 and state is not _parents_state
            self._rng = Rng(int(ZZ.random_element(2**256)) if replays else None)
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
_parents_state: Any = None


def _after_fork() -> None:
    # The parent will use what was drawn ahead, and every child has the same seed.
    global _parents_state
    _parents_state = current_randstate()
    for sampler in _samplers:
        sampler._forget()


os.register_at_fork(after_in_child=_after_fork)


def _reach(sigma: Any, tau: Any, precision: str) -> int:
    """⌈στ⌉ as Sage rounds it: 16 for the float 3.2 and 5, whose exact product is a little more."""
    reals = sigma.parent() if precision == "mp" and isinstance(sigma, RealNumber) else _RR
    product = reals(QQ(_fraction(sigma))) * reals(QQ(_fraction(tau)))
    return int((product + 1).ceil() - 1 if precision == "mp" else product.ceil())


class DiscreteGaussianDistributionIntegerSampler(_Sampler):
    """Integers x with weight exp(-(x-c)²/2σ²), no farther than ⌈στ⌉ from the integer nearest to c.

    `tau=None` cuts no tail off. As in Sage, `precision="dp"` cuts it around c rounded towards zero, and the algorithm
    "sigma2+logtable" moves σ to a multiple of 1/√(2·ln 2) and cuts no tail. They have no other effect.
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
        self._middle = round(self._c) if precision == "mp" else math.trunc(self._c)
        self._reach = None if tau is None else _reach(sigma, tau, precision)
        if algorithm == "sigma2+logtable" and self._sigma > 0:
            step = Fraction(1 / math.sqrt(2 * math.log(2)))
            self._sigma, self._reach = max(1, round(self._sigma / step)) * step, None
        self._dynamic = Dynamic(sigma=self._sigma)
        self.sigma, self.c = _RR(QQ(self._sigma)), _RR(QQ(self._c))
        self.tau = None if tau is None else Integer(math.ceil(tau))
        self.algorithm = algorithm or ("uniform+table" if (self._reach or 0) <= 10**6 else "uniform+online")

    def _flush_cache(self) -> None:
        """Has no effect: a new seed drops what was drawn ahead."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__({"_middle": round(state["_c"]), **state})  # older pickles have none

    def _integers(self, count: int, rng: Rng) -> list[int]:
        draws = self._dynamic.sample(self._c, count, rng=rng)
        if self._reach is not None:
            draws = draws[(draws >= self._middle - self._reach) & (draws <= self._middle + self._reach)]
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

    B's entries may be rational or real. `sigma` may be a covariance matrix, or with `sigma_basis` a matrix S for the
    covariance S·Sᵀ; then Peikert's sampler draws. As in Sage, t times the identity means σ = t either way. `r` and
    `precision` have no effect.

    Sage takes a width that is too narrow for the basis, and then draws from another law. This class refuses it.
    `smoothing` is the ε of `LatticeSampler`, which allows a narrower one at a known distance. Z^n takes any σ.
    """

    _scale = 1  # the sampler's lattice is so many times B's: Z^n, or any in an older pickle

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
        self.B = _basis_matrix(B)
        self.n = self.B.ncols()
        super().__init__(rng, max(1, self.n))
        if is_array(sigma):
            sigma = _rational_matrix(sigma, "sigma")
            if sigma.nrows() == self.n and sigma.is_scalar():
                sigma = abs(sigma[0, 0]) if sigma_basis else sigma[0, 0]
            elif sigma_basis:
                sigma = sigma * sigma.transpose()
        self.is_spherical = not is_array(sigma)
        self._sigma = QQ(_fraction(sigma)) if self.is_spherical else sigma
        self._sampler = self._build(self.B if self.B.base_ring() is ZZ else _rational_matrix(self.B, "B"), smoothing)
        self.set_c(c)

    @property
    def Q(self) -> Any:
        """The Gram matrix."""
        return self.B * self.B.transpose()

    def _build(self, rows: Any, smoothing: Any) -> Dynamic | LatticeSampler:
        sigma = covariance = None
        if self.is_spherical:
            sigma = self._sigma
        elif self._sigma.nrows() == self.n and self._sigma.is_scalar():
            sigma = _root(self._sigma[0, 0])
        else:
            covariance = self._sigma
        if sigma is not None and rows.is_square() and (rows * rows.denominator()).is_one():
            self._scale = int(rows.denominator())
            return Dynamic(sigma=exact(sigma * self._scale))
        basis = Basis(rows)

        def shortfall(epsilon: Any, of: Basis = basis) -> Fraction:
            if covariance is None:
                return KleinSampler.least_sigma(of, smoothing=epsilon) / _fraction(sigma)
            return PeikertSampler.least_scale(of, covariance=covariance, smoothing=epsilon)

        try:
            if covariance is None:
                return KleinSampler(basis, sigma=sigma, smoothing=smoothing)
            return PeikertSampler(basis, covariance=covariance, smoothing=smoothing)
        except OutOfRange:
            if (factor := QQ(shortfall(smoothing))) <= 1:
                raise
            what, least = "multiple of the covariance", factor
            if covariance is None:
                what, least = "σ", factor * sigma
            shown = Context(6, ROUND_CEILING).divide(int(least.numerator()), int(least.denominator()))
            bits = next((bits for bits in (64, 32, 16, 8, 4) if shortfall(f"2^-{bits}") <= 1), None)
            remedies = [f"pass smoothing=2**-{bits}, for a distance near that"] if bits else []
            if QQ(shortfall(smoothing, Basis(rows.LLL()))) < factor:
                remedies.append("give B.LLL(), which spans the same lattice and needs less")
            raise OutOfRange(
                f"the width is too narrow for this basis: the least {what} is {shown}. "
                + (f"You can {', or '.join(remedies)}" if remedies else "No smoothing= allows this width")
            ) from None

    def _draw(self, count: int, rng: Rng) -> Iterable[Any]:
        center = self._center
        if self._scale != 1:
            center = as_array([_fraction(value) * self._scale for value in center.tolist()])
        if isinstance(self._sampler, Dynamic):
            draws = self._sampler.sample(center, (count, self.n), rng=rng)
        else:
            draws = self._sampler.sample(center, count, rng=rng, coordinates=self.B.base_ring() is not ZZ)
        return map(self._vector, draws.tolist())

    def _vector(self, values: list[int]) -> Any:
        """From the vector itself over Z, and from its coordinates over any other ring."""
        result = self._module(values) if self.B.base_ring() is ZZ else vector(ZZ, values) * self.B
        result.set_immutable()
        return result

    def set_c(self, c: Any) -> None:
        """Moves the center."""
        center: Array = as_array(c if is_array(c) else [0] * self.n)
        if center.shape not in [(self.n,), (1, self.n), (self.n, 1)] or not (is_array(c) or c is None or c == 0):
            raise InvalidArgument(f"c must be 0, or a vector of {self.n} numbers")
        self._center, self._module = center.flatten(), ZZ**self.n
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
        gap = vector(QQ, [QQ(_fraction(value)) for value in as_array(x).tolist()]) - self.c()
        return _RR(-gap * (gap / self._sigma**2 if self.is_spherical else self._sigma.solve_right(gap)) / 2).exp()

    def add_offline_samples(self, cnt: Any = 1) -> None:
        """Has no effect: nothing needs to be drawn beforehand."""

    def __repr__(self) -> str:
        width = f"σ = {self.sigma()}" if self.is_spherical else f"Σ =\n{self.sigma()}"
        lattice = f"over lattice with basis\n\n{self.B}"
        return f"Discrete Gaussian sampler with Gaussian parameter {width}, c={self.c()} {lattice}"
