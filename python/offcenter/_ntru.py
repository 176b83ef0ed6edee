"""NTRU keys over Z[x]/(x^N+1). Polynomials have N coefficients, constant term first."""

from . import _core
from ._basis import Basis
from ._rng import Rng, locked
from ._values import Array, Number, Numbers, wholes
from ._wrapper import Key, wrap


class NtruPublicKey(Key):
    """The map (s₁, s₂) → s₁ + s₂·h mod q."""

    _native: _core.NtruPublicKey
    _native_class, _is_secret = _core.NtruPublicKey, False

    def __init__(self, q: int, h: Numbers) -> None:
        self._native = _core.NtruPublicKey.build(q, wholes(h))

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
        return self._native.image(wholes(preimage))

    def verify(self, target: Numbers, preimage: Numbers, *, max_norm: Number) -> bool:
        """Whether the image is `target` mod q and the Euclidean norm is at most `max_norm`, decided exactly."""
        return self._native.verify(wholes(target), wholes(preimage), max_norm)


class NtruKey(Key):
    """The secret key: four polynomials with f·G - g·F = q.

    `parse` and `load` also read a secret key of Falcon's: its bytes, or those as hex, base64, PEM or a NIST .rsp file.
    """

    _native: _core.NtruKey
    _native_class, _is_secret = _core.NtruKey, True

    def __init__(self, q: int, f: Numbers, g: Numbers, F: Numbers, G: Numbers) -> None:
        self._native = _core.NtruKey.build(q, [wholes(polynomial) for polynomial in (f, g, F, G)])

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
