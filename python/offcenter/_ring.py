"""Z_q[x]/(x^N+1). A polynomial is an array's last axis, with the constant term first."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from . import _core
from ._draws import counts
from ._errors import InvalidArgument
from ._rng import Rng, locked
from ._values import Array, Numbers, Size, as_integers, message_bytes, packed, whole

Moduli = int | tuple[int, ...]


def read_moduli(q: int | Sequence[int] | Array) -> Moduli:
    """One modulus, or a tuple of several."""
    if not isinstance(q, (list, tuple, np.ndarray)):
        return q  # type: ignore[return-value]
    return whole(q[0]) if len(q) == 1 else tuple(map(whole, q))


def words(values: Numbers, q: Moduli | None, n: int | None = None, out: Array | None = None) -> Array:
    """A packed array of int64. Larger integers are reduced mod q, if that is one word. With n, polynomials will do."""
    array = as_integers(values, n)
    if array.dtype != np.int64:
        integers = [whole(value) % q if q and not isinstance(q, tuple) else whole(value) for value in array.flat]
        if any(abs(value) >= 2**63 for value in integers):
            raise InvalidArgument("a coefficient does not fit int64")
        array = np.array(integers, np.int64).reshape(array.shape)
    return packed(array, array.shape, out)


def matrix(values: Numbers, q: Moduli | None, name: str) -> Array:
    """With the axes row, column and coefficient. A matrix of numbers is one at N = 1.

    With several moduli it has a first axis for them, and comes back as one matrix below another.
    """
    array = words(values, q)
    if isinstance(q, tuple):
        if array.ndim not in (3, 4) or len(array) != len(q):
            raise InvalidArgument(f"{name} must have the shape ({len(q)}, rows, columns, N), got {array.shape}")
        array = array.reshape(-1, *array.shape[2:])
    if array.ndim not in (2, 3):
        raise InvalidArgument(f"{name} must have the shape (rows, columns, N), got {array.shape}")
    return array if array.ndim == 3 else array[..., None]


class ModularRing:
    """Arithmetic for any q from 2 to 2**62, prime or not. It takes any integers, and gives residues in [0, q)."""

    def __init__(self, n: int, q: int | Sequence[int]) -> None:
        self._native = _core.ModularRing.build(n, read_moduli(q))

    @property
    def n(self) -> int:
        """N."""
        return self._native.degree()

    @property
    def q(self) -> Moduli:
        """The modulus, or a tuple of several."""
        return self._native.q()

    def multiply(self, a: Numbers, b: Numbers) -> Array:
        """A polynomial times each polynomial of b, or a matrix of the shape (rows, columns, N) times b.

        Then b is a matrix, a vector of the shape (columns, N), or a flat one, and the product has the same form.
        """
        left, right = words(a, self.q, self.n), words(b, self.q, self.n)
        if left.ndim == 1 and right.ndim > 0 and right.shape[-1] % self.n == 0:
            return self._native.scale(left, right).reshape(*right.shape)
        if left.ndim == 3 and right.ndim == 3:
            return self._native.multiply(left, right).reshape(len(left), *right.shape[1:])
        if left.ndim == 3 and right.shape in ((left.shape[1], self.n), (left.shape[1] * self.n,)):
            return self._native.multiply(left, right.reshape(-1, 1, self.n)).reshape(-1, *right.shape[1:])
        raise InvalidArgument(f"cannot multiply the shapes {left.shape} and {right.shape} at N = {self.n}")

    def inverse(self, a: Numbers) -> Array:
        """That of a polynomial or of a square matrix. Raises InvalidArgument if there is none."""
        array = words(a, self.q, self.n)
        square = array.reshape(1, 1, -1) if array.ndim == 1 else matrix(array, None, "a matrix")
        return self._native.inverse(square).reshape(*array.shape)

    def uniform(self, size: Size | None = None, *, rng: Rng | None = None) -> Array:
        """Uniform polynomials, in an array of the shape (*size, N)."""
        shape = counts(size, None, None)
        return locked(rng, self._native.uniform, math.prod(shape)).reshape(*shape, self.n)

    def hash(self, purpose: str, message: str | bytes, size: Size | None = None) -> Array:
        """The same as a public function of the ring, the purpose and the message: a random oracle."""
        shape = counts(size, None, None)
        return self._native.hash(purpose, message_bytes(message), math.prod(shape)).reshape(*shape, self.n)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ModularRing) and (self.n, self.q) == (other.n, other.q)

    def __hash__(self) -> int:
        return hash((self.n, self.q))

    def __reduce__(self) -> tuple[Any, ...]:
        return ModularRing, (self.n, self.q)

    def __repr__(self) -> str:
        return f"offcenter.ModularRing({self.n}, {self.q})"
