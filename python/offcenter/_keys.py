"""What keys of either kind share."""

import os
from fractions import Fraction
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from . import _core
from ._errors import InvalidArgument
from ._ring import ModularRing, Moduli, words
from ._rng import Rng, locked
from ._values import Array, Number, Numbers, Option, exact, message_bytes, optional_width, wholes
from ._wrapper import Path, file_name, wrap

if TYPE_CHECKING:
    from ._gadget_keys import Tag

K = TypeVar("K", bound="Key")
_classes: dict[tuple[str, bool], type["Key"]] = {}


def trapdoor_options(options: dict[str, Option]) -> dict[str, Option]:
    """By the catalogue's names, where the lattice's algorithm is the option "sampler"."""
    return {"sampler" if name == "algorithm" else name: value for name, value in options.items()}


class Key:
    """A key over Z[x]/(x^N+1) mod q. Only a gadget key takes a `tag` or an `extension`."""

    _native: _core.Key
    _kind: ClassVar[tuple[str, bool]]  # its name, and whether it is secret

    def __init_subclass__(cls) -> None:
        if "_kind" in vars(cls):
            _classes[cls._kind] = cls

    @classmethod
    def parse(cls: type[K], data: str | bytes) -> K:
        """The key in what `to_json` or `to_bytes` gave, or in another format that the class names."""
        native = _core.Key.parse(data.encode() if isinstance(data, str) else bytes(memoryview(data)))
        return wrap(cls, native.expect(*cls._kind))

    @classmethod
    def load(cls: type[K], path: Path) -> K:
        """The key in a file, as `parse` reads it."""
        return wrap(cls, load_key(path)._native.expect(*cls._kind))

    def to_json(self) -> str:
        """What `offcenter keygen --json` writes."""
        return self._native.to_json()

    def to_bytes(self) -> bytes:
        """What `offcenter keygen` writes: JSON, or a compact form for a large gadget key."""
        return self._native.to_bytes()

    def save(self, path: Path, *, overwrite: bool = False) -> None:
        """Writes `to_bytes()` whole or not at all, and over a secret key only with `overwrite`.

        Only its owner can read the file of a secret key.
        """
        self._native.save(file_name(path), bool(overwrite))

    @property
    def n(self) -> int:
        """N."""
        return self._native.degree()

    @property
    def q(self) -> Moduli:
        """The modulus, or a tuple of several."""
        return self._native.q()

    @property
    def ring(self) -> ModularRing:
        """Z_q[x]/(x^N+1)."""
        return wrap(ModularRing, self._native.ring())

    @property
    def parameters(self) -> str:
        """Those that the key records for its preimages, as words of the form name=value. Empty for the defaults."""
        return self._native.parameters()

    def published_sigma(self, **options: Option) -> Fraction:
        """A σ that suffices under these options of the sampler, and can be made public.

        An NTRU key needs its secret for this, and so does a gadget key without a `singular_bound`.
        """
        return self._native.published_sigma(trapdoor_options(options))

    def target(self, message: str | bytes, *, tag: "Tag" = None, extension: Numbers | None = None) -> Array:
        """The hash of this key and the message, which the sampler's `extract` answers. Text counts as UTF-8."""
        return self._native.target(message_bytes(message), *self._variants([tag], extension))

    def image(self, preimage: Numbers, *, tag: "Tag" = None, extension: Numbers | None = None) -> Array:
        """The public matrix times the vector, with coefficients in [0, q)."""
        return self._native.image(wholes(preimage, self.n), *self._variants([tag], extension))

    def verify(
        self,
        target: Numbers,
        preimage: Numbers,
        *,
        max_norm: Number,
        tag: "Tag" = None,
        extension: Numbers | None = None,
    ) -> bool:
        """Whether the image is `target` mod q and the Euclidean norm is at most `max_norm`, decided exactly."""
        given = words(wholes(target, self.n), self.q), wholes(preimage, self.n), exact(max_norm)
        return self._native.verify(*given, *self._variants([tag], extension))

    def _variants(self, tags: list["Tag"], extension: Numbers | None) -> list[_core.GadgetVariant]:
        if extension is not None or any(tag is not None for tag in tags):
            raise TypeError("only a gadget key takes a tag or an extension")
        return [_core.GadgetVariant(None, None)]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Key) and self._native.equals(other._native)

    def __hash__(self) -> int:
        return hash((self.n, self.q) if self._native.is_secret() else self.target("").tobytes())

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).parse, (self.to_bytes(),)

    def __repr__(self) -> str:
        return f"<offcenter.{type(self).__name__} n={self.n}, q={self.q}>"


S = TypeVar("S", bound="SecretKey")


class SecretKey(Key):
    """A key with its trapdoor."""

    def with_parameters(self: S, *, sigma: Number | None = None, s: Number | None = None, **options: Option) -> S:
        """The key with this width and these options of the sampler as its own. Its messages get unrelated targets."""
        return wrap(type(self), self._native.with_parameters(optional_width(sigma, s), trapdoor_options(options)))

    @classmethod
    def _of_scheme(cls: type[S], rng: Rng | None, own: dict[str, Option], *, has_shape: bool) -> S:
        scheme = str(own["scheme"])
        if has_shape:
            raise InvalidArgument(f"the scheme {scheme} fixes the key's shape; leave that out")
        return wrap(cls, locked(rng, _core.Key.generate_named, scheme, cls._kind[0])).with_parameters(**own)

    def _public(self) -> _core.Key:
        return self._native.expect(self._native.kind(), False)


def adopt(native: _core.Key) -> Any:
    return wrap(_classes[native.kind(), native.is_secret()], native)


def load_key(path: Path) -> Any:
    """The key of any kind in a file, secret or public."""
    os.stat(file_name(path))  # raises FileNotFoundError and its kin
    return adopt(_core.Key.load(file_name(path)))
