"""NTRU keys over Z[x]/(x^N+1). Polynomials have N coefficients, constant term first."""

from typing import Any

from . import _core
from ._basis import Basis
from ._foreign import is_foreign
from ._keys import Key, SecretKey
from ._rng import Rng, locked
from ._values import Array, Numbers, Option, filled, unfolded, wholes
from ._wrapper import wrap


def _polynomials(given: list[Any], n: int | None) -> list[Array]:
    return list(map(wholes, filled([unfolded(one) if is_foreign(one) else wholes(one) for one in given], n)))


class NtruPublicKey(Key):
    """The map (s₁, s₂) → s₁ + s₂·h mod q, on 2N integers. `n` gives N where trailing zeros are left off."""

    _kind = "ntru", False

    def __init__(self, q: int, h: Numbers, *, n: int | None = None) -> None:
        self._native = _core.Key.ntru_public(q, *_polynomials([h], n))

    @property
    def h(self) -> Array:
        """g/f, with coefficients in [0, q)."""
        return self._native.h()


class NtruKey(SecretKey):
    """The secret key: four polynomials with f·G - g·F = q.

    `parse` and `load` also read a secret key of Falcon's: its bytes, or those as hex, base64, PEM or a NIST .rsp file.
    """

    _kind = "ntru", True

    def __init__(self, q: int, f: Numbers, g: Numbers, F: Numbers, G: Numbers, *, n: int | None = None) -> None:
        self._native = _core.Key.ntru(q, _polynomials([f, g, F, G], n))

    @staticmethod
    def generate(n: int | None = None, q: int | None = None, *, rng: Rng | None = None, **own: Option) -> "NtruKey":
        """A new key, for n a power of two up to 4096 and q from 2 to 2**40. By default it is a sound one.

        Further keywords are those of `with_parameters`. A `scheme`, such as "falcon-512", also fixes n and q.
        """
        if own.get("scheme") is not None:
            return NtruKey._of_scheme(rng, own, has_shape=(n, q) != (None, None))
        return wrap(NtruKey, locked(rng, _core.Key.generate_ntru, n, q)).with_parameters(**own)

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
        return wrap(NtruPublicKey, self._public())
