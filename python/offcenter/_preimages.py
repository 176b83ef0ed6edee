"""Trapdoor sampling under a key of either kind."""

import math
from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np

from . import _core, _ring
from ._draws import Shape, output
from ._errors import InvalidArgument
from ._gadget_keys import Tag
from ._keys import Key, SecretKey, adopt, trapdoor_options
from ._lattices import Perturbation
from ._ntru import NtruKey
from ._rng import Rng, Seed, key_of, locked
from ._sampler import OfVectors, Sampler
from ._values import Array, Modulus, Number, Numbers, Option, items, message_bytes, optional_width
from ._wrapper import require


def read_targets(key: Key, targets: Numbers, out: Array | None = None) -> Array:
    """Rows of the key's length, as int64."""
    array, size = _ring.words(targets, key.q, key.n, out), key._native.target_size()
    if isinstance(key.q, tuple) and array.ndim > 2 and array.shape[-1] != size:
        count, rank = len(key.q), size // len(key.q) // key.n
        if len(array) != count or array.shape[-2:] != (rank, key.n):
            raise InvalidArgument(
                f"each target must be flat, or all have the shape ({count}, …, {rank}, {key.n}); got {array.shape}"
            )
        return np.ascontiguousarray(np.moveaxis(array, 0, -3)).reshape(*array.shape[1:-2], size)
    if size > key.n and array.shape[-2:] == (size // key.n, key.n):
        array = array.reshape(*array.shape[:-2], size)
    if array.shape[-1:] != (size,):
        raise InvalidArgument(f"a target has {size} coefficients, got the shape {array.shape}")
    return array


def read_variants(
    key: Key, count: int, tag: Tag = None, tags: Iterable[Tag] | None = None, extension: Numbers | None = None
) -> list[_core.GadgetVariant]:
    """One variant for all targets, or one for each."""
    if tags is not None and tag is not None:
        raise TypeError("give tag= for all targets or tags= for each, not both")
    listed = [tag] if tags is None else items(tags, "tags")
    if tags is not None and len(listed) != count:
        raise InvalidArgument(f"there are {count} targets, but {len(listed)} tags")
    return key._variants(listed or [None], extension)


class Hardness(NamedTuple):
    """A rough estimate by the core-SVP model, which is no security analysis."""

    bits: int
    key_recovery_bits: int
    forgery_bits: int
    forging_is_trivial: bool


class TrapdoorSampler(OfVectors, Sampler):
    """The base of the samplers that draw short preimages mod q, with weight exp(-‖x‖²/2σ²).

    The key's own parameters serve for the width and for each option that is left out: by default the published σ.
    `scheme=`, such as "falcon-512", names a published scheme's in their place.
    `extract` needs nothing else. The other calls are for a scheme with targets of its own. Each target must then be the
    output of a hash, and none may get two preimages under one matrix: either gives away a short secret vector.

    Under a gadget key, each call takes `tag=` for all targets or `tags=` for each, and `extension=`. A saved or
    pickled sampler holds the secret key.
    """

    _key_class: ClassVar[type[SecretKey]]

    def __init__(
        self, key: SecretKey, *, sigma: Number | None = None, s: Number | None = None, **options: Option
    ) -> None:
        if type(self) is TrapdoorSampler:
            raise TypeError("choose PreimageSampler or GadgetPreimageSampler")
        native = require(self._key_class, key, "key")._native
        self._native = _core.TrapdoorSampler.build(native, optional_width(sigma, s), trapdoor_options(options))

    @classmethod
    def least_sigma(cls, key: SecretKey, **options: Option) -> Fraction:
        """The least safe σ, which is a function of the secret key."""
        return require(cls._key_class, key, "key")._native.least_sigma(trapdoor_options(options))

    @staticmethod
    def published_sigma(key: Key, **options: Option) -> Fraction:
        """A σ that suffices and can be made public, as `key.published_sigma` gives it."""
        return require(Key, key, "key").published_sigma(**options)

    @cached_property
    def _native_trapdoor(self) -> _core.TrapdoorSampler:
        return _core.TrapdoorSampler.inside(self._native)

    @cached_property
    def _native_key(self) -> Any:
        return adopt(_core.TrapdoorSampler.key_of(self._native))

    @property
    def key(self) -> Any:
        """The secret key."""
        return self._native_key

    @property
    def expected_norm(self) -> float:
        """The root mean square of a preimage's norm, without an extension."""
        return self._native_trapdoor.expected_norm()

    def estimate_hardness(self) -> Hardness:
        """Roughly how hard the key is to break at this width. `security` says nothing of that."""
        return Hardness(*self._native_trapdoor.hardness())

    def extract(
        self,
        messages: str | bytes | Iterable[str | bytes],
        *,
        threads: int = 1,
        out: Array | None = None,
        modulus: Modulus | None = None,
        words: int = False,
        **variant: Any,
    ) -> Array:
        """The one preimage of a message's `key.target`, or a row for each of several: a signature, or a user's key.

        It is refused unless the sampler has the key's own parameters, since others would give a second answer.
        """
        single = isinstance(messages, (str, bytes, bytearray, memoryview))
        given: list[Any] = [messages] if single else items(messages, "messages")
        listed = list(map(message_bytes, given))
        variants, result = self._prepare(() if single else (len(listed),), out, modulus, words, variant)
        self._native_trapdoor.extract(listed, variants, threads, result)
        return result.finish()

    def sample(
        self,
        targets: Numbers,
        *,
        rng: Rng | None = None,
        threads: int = 1,
        out: Array | None = None,
        modulus: Modulus | None = None,
        words: int = False,
        **variant: Any,
    ) -> Array:
        """A new preimage of a salted target, or of each row of an array of them.

        An array is faster than a call for each row, and neither that nor `threads` changes the preimages.
        """
        return locked(rng, self._draw, targets, threads, out, modulus, words, variant)

    def sample_derandomized(
        self,
        targets: Numbers,
        *,
        seed: Seed | None = None,
        threads: int = 1,
        out: Array | None = None,
        modulus: Modulus | None = None,
        words: int = False,
        **variant: Any,
    ) -> Array:
        """Each target's one answer under a secret seed, by default the key's own. `offcenter preimage` gives these.

        Targets that agree mod q are one target. Other parameters give another answer.
        """
        return self._draw(None if seed is None else key_of(seed), targets, threads, out, modulus, words, variant)

    def perturb(self, *, rng: Rng | None = None) -> Perturbation:
        """The half of a preimage that needs no target and no tag. No seed replays it."""
        return Perturbation(locked(rng, self._native_trapdoor.perturb))

    def complete(
        self,
        perturbation: Perturbation,
        target: Numbers,
        *,
        out: Array | None = None,
        modulus: Modulus | None = None,
        words: int = False,
        **variant: Any,
    ) -> Array:
        """The second half, for one target."""
        source = require(Perturbation, perturbation, "perturbation")._native
        return self._draw(source, target, 1, out, modulus, words, variant)

    def _prepare(
        self, shape: Shape, out: Array | None, modulus: Modulus | None, words: int, variant: dict[str, Any]
    ) -> tuple[list[_core.GadgetVariant], _core.Output]:
        variants = read_variants(self.key, math.prod(shape), **variant)
        sizes = [self.key._native.preimage_size(one) for one in variants]
        return variants, output((*shape, sizes[0]), out, modulus, words)

    def _draw(
        self,
        source: _core.Rng | bytes | _core.Perturbation | None,
        targets: Numbers,
        threads: int,
        out: Array | None,
        modulus: Modulus | None,
        words: int,
        variant: dict[str, Any],
    ) -> Array:
        array = read_targets(self.key, targets, out)
        if isinstance(source, _core.Perturbation) and array.ndim > 1:
            raise InvalidArgument(f"a perturbation serves one target, got the shape {array.shape}")
        variants, result = self._prepare(array.shape[:-1], out, modulus, words, variant)
        self._native_trapdoor.draw(source, array, variants, threads, result)
        return result.finish()

    def __setstate__(self, state: Any) -> None:
        if isinstance(state, dict):
            vars(self).update(state)
            return
        # A pickle from before trapdoors could be saved has the key, the width and the options.
        key, (value, is_s), *rest = state
        TrapdoorSampler.__init__(self, key, **{"s" if is_s else "sigma": value}, **self._pickled_options(*rest))

    def _pickled_options(self, *rest: Any) -> dict[str, Option]:
        (options,) = rest
        unused = set() if options.get("rounding") == "taylor" else {"taylor_degree"}
        if options.get("constant_time"):
            unused = {"rounding", "tables", "lookup_bytes", "taylor_degree"}
        return {name: value for name, value in options.items() if name not in unused}


class PreimageSampler(TrapdoorSampler):
    """Draws 2N integers, s₁ and then s₂, with s₁ + s₂·h = u mod q. `TrapdoorSampler` describes the calls.

    `algorithm` is "hybrid" by default. "klein" takes the smallest width, and is Falcon's. The other options are those
    of `LatticeSampler`. `constant_time` holds for targets that come as int64.
    """

    algorithm = "ntru"
    _key_class = NtruKey
