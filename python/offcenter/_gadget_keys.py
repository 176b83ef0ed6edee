"""Gadget trapdoors: A = [Ā | G - Ā·R] with a small R, where G = I_d ⊗ (1, b, …, b^(k-1)).

A matrix has the shape (rows, columns, N), and a vector is its polynomials one after another.
"""

from typing import Any

from . import _core
from ._errors import InvalidArgument
from ._keys import Key, SecretKey
from ._ring import ModularRing, matrix, words
from ._rng import Rng, locked
from ._values import Array, Number, Numbers, Option, optional_width
from ._wrapper import require, wrap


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


class _Gadget(Key):
    """What a gadget key offers with or without R."""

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

    def matrix(self, *, tag: Tag = None, extension: Numbers | None = None) -> Array:
        """[Ā | H·G - Ā·R | B], with coefficients in [0, q)."""
        return self._native.matrix(*self._variants([tag], extension)).reshape(self.rank, -1, self.n)

    def _variants(self, tags: list[Tag], extension: Numbers | None) -> list[_core.GadgetVariant]:
        if extension is None and len(tags) == 1 and tags[0] is None:
            return super()._variants(tags, None)
        ring = self.ring
        further = None
        if extension is not None:
            further = _core.GadgetExtension.build(ring._native, matrix(extension, self.q, "an extension"))
        made = [tag if tag is None or isinstance(tag, GadgetTag) else GadgetTag(ring, tag) for tag in tags]
        return [_core.GadgetVariant(None if tag is None else tag._native, further) for tag in made]


class GadgetPublicKey(_Gadget):
    """The matrix A, for the tag 1. With `tag=` H and `extension=` B, each call takes [Ā | H·G - Ā·R | B]."""

    _kind = "gadget", False

    def __init__(self, q: int, base: int, A: Numbers, *, singular_bound: int | None = None) -> None:
        self._native = _core.Key.gadget_public(q, base, matrix(A, q, "A"), singular_bound)


class GadgetKey(_Gadget, SecretKey):
    """The secret key, for Ā = [I | Â]. R has a row for each column of Ā, and dk columns."""

    _kind = "gadget", True

    def __init__(self, q: int, base: int, A_hat: Numbers, R: Numbers, *, singular_bound: int | None = None) -> None:
        self._native = _core.Key.gadget(q, base, matrix(A_hat, q, "A_hat"), matrix(R, None, "R"), singular_bound)

    @staticmethod
    def generate(
        n: int | None = None,
        q: int | None = None,
        *,
        rank: int = 1,
        base: int = 2,
        trapdoor_sigma: Number | None = None,
        trapdoor_s: Number | None = None,
        rng: Rng | None = None,
        **own: Option,
    ) -> "GadgetKey":
        """A new key, for n a power of two up to 65536 and q up to 2**62. By default it is a sound one.

        R's coefficients have σ = 3.2 by default. Further keywords are those of `with_parameters`. A `scheme`, such as
        "gadget-1024", also fixes the key's shape.
        """
        if own.get("scheme") is not None:
            shape = n, q, rank, base, trapdoor_sigma, trapdoor_s
            return GadgetKey._of_scheme(rng, own, has_shape=shape != (None, None, 1, 2, None, None))
        if rank < 1:
            raise InvalidArgument(f"rank must be positive, got {rank}")
        native = locked(rng, _core.Key.generate_gadget, n, q, rank, base, optional_width(trapdoor_sigma, trapdoor_s))
        return wrap(GadgetKey, native).with_parameters(**own)

    @property
    def R(self) -> Array:
        """The trapdoor: A·[R; I] = G mod q."""
        return self._native.r().reshape(-1, self.rank * self.digits, self.n)

    def public_key(self) -> GadgetPublicKey:
        """The key without R."""
        return wrap(GadgetPublicKey, self._public())
