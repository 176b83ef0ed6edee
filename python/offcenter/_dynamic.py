"""The sampler that takes a width on every draw."""

from typing import Any, overload

import numpy as np

from . import _core
from ._draws import counts, draw, output
from ._rng import Rng, locked
from ._sampler import Bounded
from ._values import Array, Modulus, Number, Numbers, Option, Size, as_array, hex_digits, is_array, one_width, packed


def _doubles_if_exact(array: Array) -> Array:
    small = array.dtype == np.int64 and -(2**53) <= array.min(initial=0) and array.max(initial=0) <= 2**53
    return array.astype(np.float64) if small else array


class Dynamic(Bounded):
    """Draws at any center and any σ from 0.1 to 2**4096, with no table for σ. Not constant time.

    Give the width to each call, or here for the calls that give none.
    """

    algorithm = "dynamic"
    _native: _core.IntegerSampler

    def __init__(self, *, sigma: Number | None = None, s: Number | None = None, **options: Option) -> None:
        self._sigma, self._s = sigma, s
        # Its bounds and its table are the same at any width.
        chosen = (1, False) if sigma is None and s is None else one_width(sigma, s)
        self._native = _core.IntegerSampler.build(self.algorithm, chosen, options)
        self._native_dynamic = _core.Dynamic.build(self.security)

    def describe(self, queries: Number | None = None, *, sigma: Number | None = None, s: Number | None = None) -> str:
        """What the command's --describe prints at this width. With `queries`, also what so many draws cost."""
        return self._native_dynamic.at(self._width(sigma, s)).describe(queries)

    def _width(self, sigma: Any, s: Any) -> tuple[Any, bool]:
        return one_width(self._sigma, self._s) if sigma is None and s is None else one_width(sigma, s)

    @overload
    def sample(
        self,
        center: Number = 0,
        size: None = None,
        *,
        sigma: Number | None = None,
        s: Number | None = None,
        rng: Rng | None = None,
        modulus: int | None = None,
    ) -> int: ...
    @overload
    def sample(
        self,
        center: Number | Numbers = 0,
        size: Size | None = None,
        *,
        sigma: Number | Numbers | None = None,
        s: Number | Numbers | None = None,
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
        sigma: Number | Numbers | None = None,
        s: Number | Numbers | None = None,
        rng: Rng | None = None,
        out: Array | None = None,
        modulus: Modulus | None = None,
        words: int = False,
    ) -> Any:
        """As `IntegerSampler.sample`. The width may be an array too, which is broadcast with the centers."""
        given, is_s = self._width(sigma, s)
        if not is_array(given):
            if size is None and out is None and modulus is None and words is False and not is_array(center):
                return locked(rng, self._native_dynamic.one, (given, is_s), center)
            return draw(self._native_dynamic.at((given, is_s)), center, size, rng, out, modulus, words)
        widths, centers = _doubles_if_exact(as_array(given)), _doubles_if_exact(as_array(center))
        shape = counts(size, out, modulus, np.broadcast_shapes(widths.shape, centers.shape), words=words)
        result = output(shape, out, modulus, words)
        locked(rng, self._native_dynamic.each, packed(widths, shape, out), is_s, packed(centers, shape, out), result)
        return result.finish()

    def quantile(self, p: Number, center: Number = 0, *, sigma: Number | None = None, s: Number | None = None) -> int:
        """The least v with p < P(X ≤ v). p is a float, or another binary fraction, strictly between 0 and 1."""
        return self._native_dynamic.at(self._width(sigma, s)).quantile(center, hex_digits(p))

    @property
    def bytes_per_draw(self) -> int:
        """What a draw takes from the source, at any width."""
        return self._native.stride() or 0

    def __repr__(self) -> str:
        return f"<offcenter.Dynamic security={self.security}>"

    def __getstate__(self) -> dict[str, Any]:
        return dict(sigma=self._sigma, s=self._s, security=self.security)

    def __setstate__(self, state: dict[str, Any]) -> None:
        Dynamic.__init__(self, **state)
