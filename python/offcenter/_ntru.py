"""NTRU keys over Z[x]/(x^N+1). Polynomials have N coefficients, constant term first."""

from typing import Any

import numpy as np

from . import _core
from ._basis import Basis
from ._errors import InvalidArgument
from ._foreign import is_foreign
from ._rng import Rng, locked
from ._values import Array, Number, Numbers, as_integers, filled, unfolded, whole, wholes
from ._wrapper import Key, wrap


def _polynomials(given: list[Any], n: int | None) -> list[Array]:
    return list(map(wholes, filled([unfolded(one) if is_foreign(one) else wholes(one) for one in given], n)))


def read_targets(key: Key, targets: Numbers) -> Array:
    """Rows of N, as int64."""
    array = as_integers(targets, key.n)
    if array.shape[-1:] != (key.n,):
        raise InvalidArgument(f"a target has {key.n} coefficients, got the shape {array.shape}")
    if array.dtype != np.int64:
        array = np.array([whole(value) % key.q for value in array.flat], np.int64).reshape(array.shape)
    return array


class NtruPublicKey(Key):
    """The map (s₁, s₂) → s₁ + s₂·h mod q. `n` gives N where trailing zeros are left off."""

    _native: _core.NtruPublicKey
    _native_class, _is_secret = _core.NtruPublicKey, False

    def __init__(self, q: int, h: Numbers, *, n: int | None = None) -> None:
        self._native = _core.NtruPublicKey.build(q, *_polynomials([h], n))

    @classmethod
    def parse(cls, text: str | bytes) -> "NtruPublicKey":
        """The key in what `to_json` gave."""
        return super().parse(text)

    @property
    def h(self) -> Array:
        """g/f, with coefficients in [0, q)."""
        return self._native.h()

    def image(self, preimage: Numbers) -> Array:
        """s₁ + s₂·h with coefficients in [0, q), for the 2N integers of s₁ and then s₂."""
        return self._native.image(wholes(preimage, self.n))

    def verify(self, target: Numbers, preimage: Numbers, *, max_norm: Number) -> bool:
        """Whether the image is `target` mod q and the Euclidean norm is at most `max_norm`, decided exactly."""
        n = self.n
        return self._native.verify(wholes(target, n), wholes(preimage, n), max_norm)


class NtruKey(Key):
    """The secret key: four polynomials with f·G - g·F = q.

    `parse` and `load` also read a secret key of Falcon's: its bytes, or those as hex, base64, PEM or a NIST .rsp file.
    """

    _native: _core.NtruKey
    _native_class, _is_secret = _core.NtruKey, True

    def __init__(self, q: int, f: Numbers, g: Numbers, F: Numbers, G: Numbers, *, n: int | None = None) -> None:
        self._native = _core.NtruKey.build(q, _polynomials([f, g, F, G], n))

    @staticmethod
    def generate(n: int, q: int, *, rng: Rng | None = None) -> "NtruKey":
        """A new key, for n a power of two up to 4096 and q from 2 to 2**40."""
        return wrap(NtruKey, locked(rng, _core.NtruKey.generate, n, q))

    @property
    def f(self) -> Array:
        """f."""
        return self._native.f()

    @property
    def g(self) -> Array:
        """g."""
        return self._native.g()

    @property
    def F(self) -> Array:
        """F."""
        return self._native.F()

    @property
    def G(self) -> Array:
        """G."""
        return self._native.G()

    @property
    def basis(self) -> Basis:
        """The rows (g, -f) and (G, -F)."""
        return wrap(Basis, self._native.basis())

    def public_key(self) -> NtruPublicKey:
        """The key with h = g/f mod q."""
        return wrap(NtruPublicKey, self._native.public_key())
