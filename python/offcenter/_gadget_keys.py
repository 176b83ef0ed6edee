"""Gadget trapdoors: A = [Ā | G - Ā·R] with a small R, where G = I_d ⊗ (1, b, …, b^(k-1)).

A matrix has the shape (rows, columns, N), and a vector is its polynomials one after another.
"""

from fractions import Fraction
from typing import Any

from . import _core
from ._errors import InvalidArgument
from ._ring import ModularRing, matrix, shaped, words
from ._rng import Rng, locked
from ._values import Array, Exact, Number, Numbers, Width, exact, wholes, width
from ._wrapper import Key, require, wrap


def choices(security: int, smoothing: Number | None) -> tuple[int, Exact | None]:
    return security, None if smoothing is None else exact(smoothing)


def optional_width(sigma: Number | None, s: Number | None) -> Width | None:
    return None if sigma is None and s is None else width(sigma, s)


class GadgetTag:
    """A polynomial h, for H = h·I, or a d×d matrix H. Raises InvalidArgument unless it is invertible mod q.

    Any `tag=` takes the array itself too. This class keeps the inverse, for a tag that serves many calls.
    """

    def __init__(self, ring: ModularRing, h: Numbers) -> None:
        self._ring, self._h = require(ModularRing, ring, "ring"), words(h, ring.q, ring.n).copy()
        is_matrix = self._h.ndim > 1
        square = matrix(self._h, None, "a tag") if is_matrix else self._h.reshape(1, 1, -1)
        self._native = _core.GadgetTag.build(ring._native, square, is_matrix)

    def __reduce__(self) -> tuple[Any, ...]:
        return GadgetTag, (self._ring, self._h)


Tag = GadgetTag | Numbers | None


class GadgetPublicKey(Key):
    """The matrix A, for the tag 1. With `tag=` H and `extension=` B, each call takes [Ā | H·G - Ā·R | B]."""

    _native: _core.GadgetPublicKey
    _native_class, _is_secret, _max_bytes = _core.GadgetPublicKey, False, _core.MAX_GADGET_KEY_BYTES

    def __init__(self, q: int, base: int, A: Numbers, *, singular_bound: int | None = None) -> None:
        self._native = _core.GadgetPublicKey.build(q, base, matrix(A, q, "A"), singular_bound)

    @property
    def ring(self) -> ModularRing:
        """Z_q[x]/(x^N+1)."""
        return wrap(ModularRing, self._native.ring())

    @property
    def base(self) -> int:
        """b."""
        return self._native.base()

    @property
    def digits(self) -> int:
        """k, the least with b**k ≥ q."""
        return self._native.digits()

    @property
    def rank(self) -> int:
        """d, the number of A's rows."""
        return self._native.rank()

    @property
    def singular_bound(self) -> int | None:
        """The published bound on R's greatest singular value, if there is one."""
        return self._native.singular_bound()

    @property
    def A(self) -> Array:
        """With coefficients in [0, q)."""
        return self.matrix()

    def published_sigma(
        self,
        *,
        security: int = 128,
        smoothing: Number | None = None,
        bottom_sigma: Number | None = None,
        bottom_s: Number | None = None,
    ) -> Fraction:
        """A σ that serves every trapdoor within `singular_bound`: for both blocks, or beside a bottom width."""
        return self._native.published_sigma(choices(security, smoothing), optional_width(bottom_sigma, bottom_s))

    def matrix(self, *, tag: Tag = None, extension: Numbers | None = None) -> Array:
        """[Ā | H·G - Ā·R | B], with coefficients in [0, q)."""
        return shaped(self._native.matrix(self._variant(tag, extension)), self.rank, -1, self.n)

    def image(self, preimage: Numbers, *, tag: Tag = None, extension: Numbers | None = None) -> Array:
        """That matrix times the vector: dN residues."""
        return shaped(self._native.image(wholes(preimage, self.n), self._variant(tag, extension)), -1)

    def verify(
        self, target: Numbers, preimage: Numbers, *, max_norm: Number, tag: Tag = None, extension: Numbers | None = None
    ) -> bool:
        """Whether the image is `target` mod q and the Euclidean norm is at most `max_norm`, decided exactly."""
        variant = self._variant(tag, extension)
        return self._native.verify(words(target, self.q, self.n), wholes(preimage, self.n), exact(max_norm), variant)

    def _variant(self, tag: Tag, extension: Numbers | None) -> _core.GadgetVariant:
        return self._variants([tag], extension)[0]

    def _variants(self, tags: list[Tag], extension: Numbers | None) -> list[_core.GadgetVariant]:
        ring = self.ring
        further = None
        if extension is not None:
            further = _core.GadgetExtension.build(ring._native, matrix(extension, self.q, "an extension"))
        made = [tag if tag is None or isinstance(tag, GadgetTag) else GadgetTag(ring, tag) for tag in tags]
        return [_core.GadgetVariant(None if tag is None else tag._native, further) for tag in made]


class GadgetKey(Key):
    """The secret key, for Ā = [I | Â]. R has a row for each column of Ā, and dk columns."""

    _native: _core.GadgetKey
    _native_class, _is_secret, _max_bytes = _core.GadgetKey, True, _core.MAX_GADGET_KEY_BYTES

    def __init__(self, q: int, base: int, A_hat: Numbers, R: Numbers, *, singular_bound: int | None = None) -> None:
        self._native = _core.GadgetKey.build(q, base, matrix(A_hat, q, "A_hat"), matrix(R, None, "R"), singular_bound)

    @staticmethod
    def generate(
        n: int,
        q: int,
        *,
        rank: int = 1,
        base: int = 2,
        trapdoor_sigma: Number | None = None,
        trapdoor_s: Number | None = None,
        rng: Rng | None = None,
    ) -> "GadgetKey":
        """A new key, for n a power of two up to 65536 and q up to 2**62. R's coefficients have σ = 3.2 by default."""
        if rank < 1:
            raise InvalidArgument(f"rank must be positive, got {rank}")
        chosen = optional_width(trapdoor_sigma, trapdoor_s) or (Fraction(16, 5), False)
        return wrap(GadgetKey, locked(rng, _core.GadgetKey.generate, n, q, rank, base, chosen))

    @property
    def R(self) -> Array:
        """The trapdoor: A·[R; I] = G mod q."""
        public = self.public_key()
        return shaped(self._native.r(), -1, public.rank * public.digits, self.n)

    def public_key(self) -> GadgetPublicKey:
        """The key without R."""
        return wrap(GadgetPublicKey, self._native.public_key())
