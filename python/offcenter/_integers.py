"""Samplers over the integers with a fixed width."""

from typing import Any, overload

from . import _core
from ._draws import draw
from ._rng import Rng
from ._sampler import Sampler
from ._values import Array, Modulus, Number, Numbers, Option, Size, hex_digits, width


class IntegerSampler(Sampler):
    """Draws the integer x with weight exp(-(x-c)²/2σ²) = exp(-π(x-c)²/s²).

    Every sampler takes the option `security`, which is λ. Its class names any others.
    """

    _native: _core.IntegerSampler

    def __init__(self, *, sigma: Number | None = None, s: Number | None = None, **options: Option) -> None:
        if not hasattr(self, "algorithm"):
            raise TypeError(f"{type(self).__name__} is a base class; choose TwinCdt, LazyCdt, TaylorCdt or another")
        self._native = _core.IntegerSampler.build(self.algorithm, width(sigma, s), options)

    @overload
    def sample(
        self, center: Number = 0, size: None = None, *, rng: Rng | None = None, modulus: int | None = None
    ) -> int: ...
    @overload
    def sample(
        self,
        center: Number | Numbers = 0,
        size: Size | None = None,
        *,
        rng: Rng | None = None,
        out: Array | None = None,
        modulus: Modulus | None = None,
        words: int = False,
    ) -> Array: ...
    def sample(
        self,
        center: Number | Numbers = 0,
        size: Size | None = None,
        *,
        rng: Rng | None = None,
        out: Array | None = None,
        modulus: Modulus | None = None,
        words: int = False,
    ) -> Any:
        """One draw around `center`, an array of `size` draws, or one draw for each of an array of centers.

        Centers are exact: a float means that float, and the text "1/3" that fraction. The result is an int or an
        array of int64; where a draw might not fit, an array of Python integers. `out` is an int64 array to fill.
        Without `rng`, the operating system seeds the call. How draws are split into calls never changes them.

        With `modulus`, the result holds the draws' residues in [0, modulus), as int64 for moduli up to 2**63. A
        sequence of moduli adds a first axis, with one entry for each.

        With `words`, the result is of uint64, and a last axis holds each integer in two's complement, with the least
        significant word first. True takes the fewest words that hold all, or as many as `out` has. A number takes so
        many, and an integer that needs more raises OutOfRange.
        """
        return draw(self._native, center, size, rng, out, modulus, words)

    @property
    def bytes_per_draw(self) -> int:
        """What a draw takes from the source: draw i of a run is the first of `Rng(seed, position=i * this)`."""
        stride = self._native.stride()
        if stride is None:
            raise AttributeError(f"{self.algorithm}'s draws come only in order; use one seed for each part of a run")
        return stride


class Cdt(IntegerSampler):
    """The base of the three CDT samplers, which give the same draws. σ is from 0.1 to 1024, at any center.

    `tables` is the number of centers that have a table, `lookup_bytes` (0 to 2) sizes the lookup table, and
    only TaylorCdt takes `taylor_degree`. They change the speed and never the output. Not constant time.
    """

    def quantile(self, p: Number, center: Number = 0) -> int:
        """The least v with p < P(X ≤ v). p is a float, or another binary fraction, strictly between 0 and 1."""
        return self._native.quantile(center, hex_digits(p))


class TwinCdt(Cdt):
    """The CDT that settles a doubtful draw with the full cdf. `Cdt` describes the arguments."""

    algorithm = "twin"


class LazyCdt(Cdt):
    """The CDT that settles a doubtful draw with doubles first. `Cdt` describes the arguments."""

    algorithm = "lazy"


class TaylorCdt(Cdt):
    """The CDT that settles a doubtful draw with a Taylor polynomial first. `Cdt` describes the arguments."""

    algorithm = "taylor"


class Ziggurat(IntegerSampler):
    """The discrete Ziggurat, for integer centers and σ from 0.3 to 2**4096. Not constant time.

    Past σ = 2**49 its arrays hold Python integers, unless `out` or `modulus` asks for int64.

    Seeded output depends on `rectangles`, which `memory` halves until the tables take at most that many bytes.
    `straight_line` and `precompute_rho` change only the speed.
    """

    algorithm = "ziggurat"


class HardenedZiggurat(IntegerSampler):
    """A Ziggurat with a constant-time Gaussian function, for integer centers and σ from 1 to 2**24.

    It has 64 `rectangles` by default.

    Its time is independent of its output, but Python's own integers are never constant time. `strict=False` gives
    the paper's faster form with two paths, whose time shows the output.
    """

    algorithm = "ziggurat-hardened"


class Isochronous(IntegerSampler):
    """For any center and σ from 1.2 to 2**49. From a float64 array to an int64 array it runs in constant time."""

    algorithm = "isochronous"
