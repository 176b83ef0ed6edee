"""Z_q[x]/(x^N+1). A polynomial is an array's last axis, with the constant term first."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from . import _core
from ._draws import counts
from ._errors import InvalidArgument
from ._rng import Rng, locked
from ._values import Array, Number, Numbers, Size, as_integers, index, message_bytes, packed, whole

Operand = Numbers | Number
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
    """Arithmetic for any q from 2 to 2**62, prime or not. It takes any integers, and gives residues in [0, q).

    A list of up to 128 coprime words is a q in residue form. Arrays then have a first axis for the moduli. `residues`
    adds it to plain integers, and a product or a sum takes those as they are wherever the shapes tell them apart.
    """

    _is_plain = False

    def __init__(self, n: int, q: int | Sequence[int] | Array) -> None:
        self._native = _core.ModularRing.build(n, read_moduli(q))

    @staticmethod
    def plain(q: int | Sequence[int] | Array) -> "ModularRing":
        """Z_q: the ring at N = 1, with no axis for the coefficients in what it takes and gives."""
        ring = ModularRing(1, q)
        ring._is_plain = True
        return ring

    @property
    def n(self) -> int:
        """N."""
        return self._native.degree()

    @property
    def q(self) -> Moduli:
        """The modulus, or a tuple of several."""
        return self._native.q()

    @property
    def moduli(self) -> tuple[int, ...]:
        """A tuple, even of one."""
        return q if isinstance(q := self.q, tuple) else (q,)

    @property
    def modulus(self) -> int:
        """Their product."""
        return math.prod(self.moduli)

    def residues(self, integers: Operand) -> Array:
        """Plain integers of any size and shape, mod q."""
        return self._give(self._spread(self._read(integers)))

    def centered(self, a: Operand) -> Array:
        """The plain integers in (-q/2, q/2] with these residues, as objects if one exceeds int64."""
        array = self._own(self._read(a))
        return self._bare(self._native.centered(array).reshape(array.shape[1:]))

    def add(self, a: Operand, b: Operand) -> Array:
        """a + b, by NumPy's broadcasting. In residue form, a term with one axis fewer than the other is plain."""
        return self._combine(self._native.add, a, b)

    def subtract(self, a: Operand, b: Operand) -> Array:
        """a - b, likewise."""
        return self._combine(self._native.subtract, a, b)

    def conjugate(self, a: Operand) -> Array:
        """Each polynomial at 1/x. A matrix is not transposed."""
        array = self._polynomials(self._own(self._read(a)))
        return self._give(self._native.conjugate(array).reshape(array.shape))

    def multiply(self, a: Operand, b: Operand) -> Array:
        """A number or a polynomial times each polynomial of b, or a matrix of the shape (rows, columns, N) times b.

        Then b is a matrix, a vector of the shape (columns, N), or a flat one, and the product has the same form.
        In residue form a may be plain, and so may a flat b, and any b after a matrix.
        """
        left, right = self._factor(a), self._read(b)
        if left.ndim == 2:
            right = self._spread(right) if right.ndim == 1 else self._own(right)
            return self._give(self._native.scale(left, self._polynomials(right)).reshape(right.shape))
        right = self._vectors(right, left.shape[2])
        columns = right.reshape(len(right) * left.shape[2], -1, self.n)
        product = self._native.multiply(left.reshape(-1, *left.shape[2:]), columns)
        return self._give(product.reshape(len(left), -1, *right.shape[2:]))

    def inverse(self, a: Operand) -> Array:
        """That of a polynomial or of a square matrix. Raises InvalidArgument if there is none."""
        array = self._own(self._read(a))
        square = array[:, None, None] if array.ndim == 2 else self._matrix(array)
        return self._give(self._native.inverse(square.reshape(-1, *square.shape[2:])).reshape(array.shape))

    def gadget(self, base: int, rank: int = 1, *, drop: int = 0, order: str = "rows") -> Array:
        """G, of the shape (rank, rank·k, N), without the `drop` lowest digits. The other `order` is "digits"."""
        if index(rank) < 1:
            raise InvalidArgument(f"rank must be positive, got {rank}")
        flat = self._native.gadget(base, drop, order, rank)
        return self._give(flat.reshape(len(self.moduli), rank, -1, self.n))

    def decompose(self, a: Operand, base: int, *, balanced: bool = False, drop: int = 0, order: str = "rows") -> Array:
        """G⁻¹(a): plain digits z with G·z = a, in the form of a and with k times its rows.

        They are in [0, base), or at most base/2 in size if `balanced`. With `drop`, G·z misses by less than base**drop.
        """
        array = self._polynomials(self._own(self._read(a)))
        rows = array.shape[1] // (self.n if array.ndim == 2 else 1)
        digits = self._native.decompose(base, drop, order, bool(balanced), rows, array)
        return self._bare(digits.reshape(-1, *array.shape[2:]))

    def uniform(self, size: Size | None = None, *, rng: Rng | None = None) -> Array:
        """Uniform polynomials, in an array of the shape (*size, N)."""
        shape = counts(size, None, None)
        flat = locked(rng, self._native.uniform, math.prod(shape))
        return self._give(flat.reshape(len(self.moduli), *shape, self.n))

    def hash(self, purpose: str, message: str | bytes, size: Size | None = None) -> Array:
        """The same as a public function of the ring, the purpose and the message: a random oracle."""
        shape = counts(size, None, None)
        flat = self._native.hash(purpose, message_bytes(message), math.prod(shape))
        return self._give(flat.reshape(len(self.moduli), *shape, self.n))

    # Between _read and _give, every array has the coefficients' axis. From _own, _spread or _shared on it also has a
    # first axis for the moduli, even if there is only one.

    def _read(self, values: Operand) -> Array:
        array = as_integers(values, self.n)
        return array[..., None] if self._is_plain else array

    def _bare(self, array: Array) -> Array:
        return array[..., 0] if self._is_plain else array

    def _give(self, array: Array) -> Array:
        return self._bare(array if len(array) > 1 else array[0, ...])

    def _own(self, array: Array) -> Array:
        """An array that is in this ring's form."""
        moduli = self.moduli
        if len(moduli) == 1:
            return words(array, moduli[0])[None]
        if array.ndim < 2 or len(array) != len(moduli):
            raise InvalidArgument(
                f"expected a first axis for the {len(moduli)} moduli, got the shape {self._bare(array).shape}; "
                "ring.residues gives plain integers one"
            )
        if array.dtype == np.int64:
            return packed(array, array.shape)
        return np.stack([words(share, q) for share, q in zip(array, moduli, strict=True)])

    def _spread(self, integers: Array) -> Array:
        return self._native.residues(packed(integers, integers.shape)).reshape(len(self.moduli), *integers.shape)

    def _shared(self, integers: Array) -> Array:
        """Plain integers. If they fit a word, one copy serves all the moduli."""
        return packed(integers, integers.shape)[None] if integers.dtype == np.int64 else self._spread(integers)

    def _polynomials(self, array: Array) -> Array:
        if array.ndim > 1 and array.shape[-1] % self.n == 0:
            return array
        raise InvalidArgument(f"expected polynomials of N = {self.n} coefficients, got the shape {array.shape[1:]}")

    def _matrix(self, array: Array) -> Array:
        if array.ndim == 3 and self.n == 1 and len(array) == 1 and not self._is_plain:
            return array[..., None]
        if array.ndim == 4 and array.shape[-1] == self.n:
            return array
        wanted = "(rows, columns)" if self._is_plain else f"(rows, columns, {self.n})"
        raise InvalidArgument(f"a matrix must have the shape {wanted}, got {self._bare(array).shape[1:]}")

    def _factor(self, values: Operand) -> Array:
        """A polynomial or a matrix, in residues."""
        array = self._read(values)
        if array.ndim == 0:
            array = np.concatenate([array[None], np.zeros(self.n - 1, np.int64)])
        array = self._spread(array) if array.ndim % 2 == 1 and len(self.moduli) > 1 else self._own(array)
        return array if array.ndim == 2 else self._matrix(array)

    def _vectors(self, array: Array, length: int) -> Array:
        """What a matrix of so many columns multiplies."""

        def fits(shape: tuple[int, ...]) -> bool:
            if len(shape) == 1:
                return shape[0] == length * self.n and not self._is_plain
            has_tail = shape[-1:] == (self.n,) or (self.n == 1 and len(shape) == 2 and len(self.moduli) == 1)
            return len(shape) in (2, 3) and shape[0] == length and has_tail

        count = len(self.moduli)
        is_own, is_integers = count > 1 and array.shape[:1] == (count,) and fits(array.shape[1:]), fits(array.shape)
        if is_own != is_integers:
            return self._own(array) if is_own else self._shared(array)
        shape = self._bare(array).shape
        if is_own:
            raise InvalidArgument(
                f"the shape {shape} is both that of a vector in residue form and that of a plain matrix; give the "
                "vector as a column, b[:, :, None], or the matrix as ring.residues(b)"
            )
        raise InvalidArgument(f"cannot multiply a matrix of {length} columns by the shape {shape} at N = {self.n}")

    def _combine(self, operation: Callable[[Array, Array, int], Array], a: Operand, b: Operand) -> Array:
        terms = [self._read(a), self._read(b)]
        axes, count = max(term.ndim for term in terms), len(self.moduli)
        given = " and ".join(str(self._bare(term).shape) for term in terms)
        if any(term.ndim == 0 for term in terms) and self.n > 1:
            raise InvalidArgument("a number does not say which coefficients it goes to; give a polynomial")
        terms = [self._own(term) if term.ndim == axes or count == 1 else self._shared(term) for term in terms]
        try:
            shape = np.broadcast_shapes(*(term.shape[1:] for term in terms))
        except ValueError:
            raise InvalidArgument(f"the terms' shapes {given} do not broadcast") from None
        if count > 1 and terms[0].ndim != terms[1].ndim:
            raise InvalidArgument(f"in residue form the terms differ by the moduli's axis at most, got {given}")
        left, right = (packed(term, (len(term), *shape)) for term in terms)
        return self._give(operation(left, right, count * math.prod(shape)).reshape(count, *shape))

    def _identity(self) -> tuple[int, tuple[int, ...], bool]:
        return self.n, self.moduli, self._is_plain

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ModularRing) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def __reduce__(self) -> tuple[Any, ...]:
        return (ModularRing.plain, (self.q,)) if self._is_plain else (ModularRing, (self.n, self.q))

    def __repr__(self) -> str:
        q = self.q
        return f"offcenter.ModularRing.plain({q})" if self._is_plain else f"offcenter.ModularRing({self.n}, {q})"
