"""Gadget trapdoors: A = [Ā | G - Ā·R] with a small R, where G = I_d ⊗ (1, b, …, b^(k-1)).

A matrix has the shape (rows, columns, N), and a vector is its polynomials one after another. With several
moduli, a matrix mod q has a first axis for them, and a target is all its residues mod the first, then mod the next.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from . import _core
from ._errors import InvalidArgument
from ._keys import K, Key, SecretKey, trapdoor_options
from ._ring import ModularRing, Moduli, matrix, read_moduli, words
from ._rng import Rng, locked
from ._values import Array, Number, Numbers, Option, as_integers, exact, message_bytes, optional_width, wholes
from ._wrapper import require, wrap


class GadgetTag:
    """A polynomial h, for H = h·I, or a d×d matrix H. Raises InvalidArgument unless it is invertible mod q.

    Any `tag=` takes the array itself too. This class keeps the inverse, for a tag that serves many calls. With
    several moduli it is plain integers, or has a first axis for them.
    """

    def __init__(self, ring: ModularRing, h: Numbers) -> None:
        self._ring, self._h = require(ModularRing, ring, "ring"), words(h, ring.q, ring.n).copy()
        # Beside the axis of the moduli, a polynomial has one and a matrix three, of which N's may be left off.
        in_residues = isinstance(ring.q, tuple) and (self._h.ndim + (self._h.shape[-1:] != (ring.n,))) % 2 == 0
        is_matrix = self._h.ndim > 1 + in_residues
        square = matrix(self._h, ring.q if in_residues else None, "a tag") if is_matrix else self._h.reshape(1, 1, -1)
        self._native = _core.GadgetTag.build(ring._native, square, is_matrix)

    def __reduce__(self) -> tuple[Any, ...]:
        return GadgetTag, (self._ring, self._h)


Tag = GadgetTag | Numbers | None


def form(
    q: int | Sequence[int], base: int, drop: int, order: str, tag_bound: Number, singular_bound: int | None
) -> tuple[Moduli, int, int, str, Number, int | None]:
    return read_moduli(q), base, drop, require(str, order, "order"), exact(tag_bound), singular_bound


class _Gadget(Key):
    """What a gadget key offers with or without R."""

    @property
    def base(self) -> int:
        """b."""
        return self._native.base()

    @property
    def digits(self) -> int:
        """k, the least with b**k ≥ q, summed over the moduli."""
        return self._native.digits()

    @property
    def drop(self) -> int:
        """How many of the lowest digits have no columns."""
        return self._native.drop()

    @property
    def tag_bound(self) -> Fraction:
        """With dropped digits, the bound on a tag's greatest singular value."""
        return self._native.tag_bound()

    @property
    def order(self) -> str:
        """Of G's columns: "rows" for I ⊗ g, or "digits" for g ⊗ I."""
        return self._native.order()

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
        moduli = (len(self.q),) if isinstance(self.q, tuple) else ()
        return self._native.matrix(*self._variants([tag], extension)).reshape(*moduli, self.rank, -1, self.n)

    def restore(
        self, target: Numbers, approximate: Numbers, *, tag: Tag = None, extension: Numbers | None = None
    ) -> Array:
        """With dropped digits: the whole preimage, from one whose first d polynomials were left off."""
        given = words(wholes(target, self.n), self.q), wholes(approximate, self.n)
        return as_integers(np.array(self._native.restore(*given, *self._variants([tag], extension)), object))

    def delegate(self: K, identity: str | bytes, *, extension: Numbers | None = None) -> K:
        """The identity's key one key, a level down, with Ā = [A | B]: secret or public, as this one is."""
        return wrap(type(self), self._native.delegate(message_bytes(identity), *self._variants([None], extension)))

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

    def __init__(
        self,
        q: int | Sequence[int],
        base: int,
        A: Numbers,
        *,
        singular_bound: int | None = None,
        drop: int = 0,
        tag_bound: Number = 8,
        order: str = "rows",
    ) -> None:
        given = form(q, base, drop, order, tag_bound, singular_bound)
        self._native = _core.Key.gadget_public(given, matrix(A, given[0], "A"))


class GadgetKey(_Gadget, SecretKey):
    """The secret key. R has a row for each column of Ā, and one column for each of G's.

    Ā is [I | Â], or [Â | I] with `identity="last"`. With `identity=None`, `A_hat` is all of Ā.
    """

    _kind = "gadget", True

    def __init__(
        self,
        q: int | Sequence[int],
        base: int,
        A_hat: Numbers,
        R: Numbers,
        *,
        singular_bound: int | None = None,
        identity: str | None = "first",
        drop: int = 0,
        tag_bound: Number = 8,
        order: str = "rows",
    ) -> None:
        if identity not in ("first", "last", None):
            raise InvalidArgument(f'identity must be "first", "last" or None, got {identity!r}')
        given = form(q, base, drop, order, tag_bound, singular_bound)
        self._native = _core.Key.gadget(given, matrix(A_hat, given[0], "A_hat"), identity or "", matrix(R, None, "R"))

    @staticmethod
    def generate(
        n: int | None = None,
        q: int | Sequence[int] | None = None,
        *,
        rank: int = 1,
        base: int = 2,
        drop: int = 0,
        tag_bound: Number = 8,
        order: str = "rows",
        trapdoor_sigma: Number | None = None,
        trapdoor_s: Number | None = None,
        rng: Rng | None = None,
        sigma: Number | None = None,
        s: Number | None = None,
        **own: Option,
    ) -> "GadgetKey":
        """A new key, for n a power of two up to 65536, and q up to 2**62 or a list of such. By default it is sound.

        R's coefficients have σ = 3.2 by default. `sigma` and further keywords are those of `with_parameters`, and R is
        drawn again until they are accepted. A `scheme`, such as "gadget-1024", also fixes the key's shape.
        """
        if own.get("scheme") is not None:
            shape = n, q, rank, base, drop, tag_bound, order, trapdoor_sigma, trapdoor_s
            has_shape = shape != (None, None, 1, 2, 0, 8, "rows", None, None)
            return GadgetKey._of_scheme(rng, {**own, "sigma": sigma, "s": s}, has_shape=has_shape)
        if rank < 1:
            raise InvalidArgument(f"rank must be positive, got {rank}")
        given = form(_core.Key.default_gadget_q() if q is None else q, base, drop, order, tag_bound, None)
        widths = optional_width(trapdoor_sigma, trapdoor_s), optional_width(sigma, s)
        return wrap(GadgetKey, locked(rng, _core.Key.generate_gadget, n, rank, given, *widths, trapdoor_options(own)))

    @property
    def R(self) -> Array:
        """The trapdoor: A·[R; I] = G mod q."""
        return self._native.r().reshape(-1, self.rank * (self.digits - self.drop), self.n)

    def public_key(self) -> GadgetPublicKey:
        """The key without R."""
        return wrap(GadgetPublicKey, self._public())
