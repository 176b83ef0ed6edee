"""Z_q[x]/(x^N+1). A polynomial is an array's last axis, with the constant term first."""

import math
from typing import Any

import numpy as np

from . import _core
from ._draws import counts
from ._errors import InvalidArgument
from ._rng import Rng, locked
from ._values import Array, Numbers, Size, as_integers, message_bytes, packed, whole


def words(values: Numbers, q: int | None, n: int | None = None, out: Array | None = None) -> Array:
    """A packed array of int64. Larger integers are reduced mod q, if that is given. With n, polynomials will do."""
    array = as_integers(values, n)
    if array.dtype != np.int64:
        integers = [whole(value) % q if q else whole(value) for value in array.flat]
        if any(abs(value) >= 2**63 for value in integers):
            raise InvalidArgument("a coefficient does not fit int64")
        array = np.array(integers, np.int64).reshape(array.shape)
    return packed(array, array.shape, out)


def matrix(values: Numbers, q: int | None, name: str) -> Array:
    """With the axes row, column and coefficient. A matrix of numbers is one at N = 1."""
    array = words(values, q)
    if array.ndim not in (2, 3):
        raise InvalidArgument(f"{name} must have the shape (rows, columns, N), got {array.shape}")
    return array if array.ndim == 3 else array[..., None]


class ModularRing:
    """Arithmetic for any q from 2 to 2**62, prime or not. It takes any integers, and gives residues in [0, q)."""

    def __init__(self, n: int, q: int) -> None:
        self._native = _core.ModularRing.build(n, q)

    @property
    def n(self) -> int:
        """N."""
        return self._native.degree()

    @property
    def q(self) -> int:
        """The modulus."""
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
