"""Trapdoor sampling under a gadget key, and the gadget's own coset sampler. Not constant time."""

import math
import os
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from . import _core
from ._draws import output
from ._errors import InvalidArgument
from ._gadget_keys import GadgetKey, GadgetPublicKey, Tag, choices, optional_width
from ._ring import words
from ._rng import Rng, Seed, key_of, locked
from ._values import Array, Number, Numbers, Width, as_integers, items, packed, width
from ._wrapper import require


def _read_requests(
    key: GadgetPublicKey,
    targets: Numbers,
    tag: Tag,
    tags: Iterable[Tag] | None,
    extension: Numbers | None,
    out: Array | None = None,
) -> tuple[Array, list[_core.GadgetVariant]]:
    """The rows of targets, and one variant for all of them or one for each."""
    array = words(targets, key.q, key.n, out)
    if key.rank > 1 and array.shape[-2:] == (key.rank, key.n):
        array = array.reshape(*array.shape[:-2], key.rank * key.n)
    if array.shape[-1:] != (key.rank * key.n,):
        raise InvalidArgument(f"a target has {key.rank * key.n} coefficients, got the shape {array.shape}")
    if tags is not None and tag is not None:
        raise TypeError("give tag= for all targets or tags= for each, not both")
    listed = [tag] if tags is None else items(tags, "tags")
    if tags is not None and len(listed) != math.prod(array.shape[:-1]):
        raise InvalidArgument(f"there are {math.prod(array.shape[:-1])} targets, but {len(listed)} tags")
    return array, key._variants(listed or [None], extension)


def check_preimages(
    key: GadgetKey | GadgetPublicKey,
    samples: Numbers,
    targets: Numbers,
    top: Width,
    alpha: float,
    *,
    tag: Tag = None,
    tags: Iterable[Tag] | None = None,
    extension: Numbers | None = None,
    bottom_sigma: Number | None = None,
    bottom_s: Number | None = None,
) -> dict[str, Any]:
    public = key.public_key() if isinstance(key, GadgetKey) else key
    array, variants = _read_requests(public, targets, tag, tags, extension)
    preimages = as_integers(samples)
    if preimages.ndim == 0 or preimages.shape[:-1] != array.shape[:-1]:
        raise InvalidArgument(f"the preimages have the shape {preimages.shape}, but their targets {array.shape}")
    rows = packed(preimages, preimages.shape).reshape(-1, preimages.shape[-1])
    bottom = optional_width(bottom_sigma, bottom_s) or top
    return _core.check_gadget(key._native, top, bottom, array, rows, variants, alpha)


class GadgetPerturbation:
    """The half of a preimage that needs no target and no tag. One preimage uses it up, since two would reveal R."""

    def __init__(self, native: _core.GadgetPerturbation) -> None:
        self._native = native

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError("a perturbation serves one preimage, so it cannot be copied or pickled")


class _Reporting:
    _native: _core.GadgetPreimageSampler | _core.GadgetCosetSampler
    _state: tuple[Any, ...]

    @property
    def sigma(self) -> float:
        """σ, as the nearest float."""
        return self._native.sigma()

    @property
    def distance_log2(self) -> float:
        """log₂ of the bound on one vector's statistical distance."""
        return self._native.distance_log2()

    @property
    def ratio_log2(self) -> float:
        """log₂ δ: with ideal integer draws, each vector's probability is within a factor 1 ± δ of the true one."""
        return self._native.ratio_log2()

    def __dask_tokenize__(self) -> str:
        # Dask would otherwise take two calls of `sample` for one, and give both the same noise.
        return os.urandom(16).hex()

    def __getstate__(self) -> tuple[Any, ...]:
        return self._state

    def __repr__(self) -> str:
        return f"<offcenter.{type(self).__name__} sigma={self.sigma:.6g}>"


class GadgetPreimageSampler(_Reporting):
    """Draws short x with A·x = u mod q, with weight exp(-‖x‖²/2σ²).

    `key.public_key().published_sigma()` is a width for all generated keys. A bottom width is a second one, for all
    but the top 2d polynomials. `security` and `smoothing` are as in `LatticeSampler`. A pickle holds the secret key.
    """

    _native: _core.GadgetPreimageSampler

    def __init__(
        self,
        key: GadgetKey,
        *,
        sigma: Number | None = None,
        s: Number | None = None,
        bottom_sigma: Number | None = None,
        bottom_s: Number | None = None,
        security: int = 128,
        smoothing: Number | None = None,
    ) -> None:
        top = width(sigma, s)
        self.__setstate__((key, top, optional_width(bottom_sigma, bottom_s) or top, choices(security, smoothing)))

    @staticmethod
    def least_sigma(
        key: GadgetKey,
        *,
        security: int = 128,
        smoothing: Number | None = None,
        bottom_sigma: Number | None = None,
        bottom_s: Number | None = None,
    ) -> Fraction:
        """The least safe σ, for both blocks or beside a bottom width. It says something about the secret key."""
        native = require(GadgetKey, key, "key")._native
        return native.least_sigma(choices(security, smoothing), optional_width(bottom_sigma, bottom_s))

    @property
    def bottom_sigma(self) -> float:
        """The second width, which is σ if there is only one."""
        return self._native.bottom_sigma()

    @property
    def expected_norm(self) -> float:
        """The root mean square of ‖x‖, without an extension."""
        return self._native.expected_norm()

    def sample(
        self,
        targets: Numbers,
        *,
        tag: Tag = None,
        tags: Iterable[Tag] | None = None,
        extension: Numbers | None = None,
        rng: Rng | None = None,
        threads: int = 1,
        out: Array | None = None,
    ) -> Array:
        """mN integers, and then the extension's, for a target of dN integers or for each row of an array of them.

        `tag` serves all targets, and `tags` has one for each. Two preimages of one target under one matrix differ
        by a short vector of its lattice, so never hand out both: salt the target, or use `sample_derandomized`.
        """
        return locked(rng, self._draw, targets, tag, tags, extension, threads, out)

    def sample_derandomized(
        self,
        targets: Numbers,
        *,
        seed: Seed,
        tag: Tag = None,
        tags: Iterable[Tag] | None = None,
        extension: Numbers | None = None,
        threads: int = 1,
        out: Array | None = None,
    ) -> Array:
        """Each target's one answer under `seed`, which is as secret as the key. `offcenter preimage` gives these."""
        return self._draw(key_of(seed), targets, tag, tags, extension, threads, out)

    def perturb(self, *, rng: Rng | None = None) -> GadgetPerturbation:
        """The first half of a preimage. Never replay a seed's perturbations with other targets."""
        return GadgetPerturbation(locked(rng, self._native.perturb))

    def complete(
        self,
        perturbation: GadgetPerturbation,
        target: Numbers,
        *,
        tag: Tag = None,
        extension: Numbers | None = None,
        out: Array | None = None,
    ) -> Array:
        """The second half, for one target."""
        source = require(GadgetPerturbation, perturbation, "perturbation")._native
        return self._draw(source, target, tag, None, extension, 1, out)

    def _draw(
        self,
        source: _core.Rng | bytes | _core.GadgetPerturbation,
        targets: Numbers,
        tag: Tag,
        tags: Iterable[Tag] | None,
        extension: Numbers | None,
        threads: int,
        out: Array | None,
    ) -> Array:
        key = self._public
        array, variants = _read_requests(key, targets, tag, tags, extension, out)
        if isinstance(source, _core.GadgetPerturbation) and array.ndim > 1:
            raise InvalidArgument(f"a perturbation serves one target, got the shape {array.shape}")
        sizes = [key._native.preimage_size(variant) for variant in variants]
        result = output((*array.shape[:-1], sizes[0]), out)
        self._native.draw(source, array, variants, threads, result)
        return result.finish()

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        key, *rest = self._state = state
        self._public = require(GadgetKey, key, "key").public_key()
        self._native = _core.GadgetPreimageSampler.build(key._native, *rest)


class GadgetCosetSampler(_Reporting):
    """Draws z in Z^k with Σ base**i·z[i] = v mod q, with weight exp(-‖z‖²/2σ²)."""

    _native: _core.GadgetCosetSampler

    def __init__(
        self,
        q: int,
        base: int = 2,
        *,
        sigma: Number | None = None,
        s: Number | None = None,
        security: int = 128,
        smoothing: Number | None = None,
    ) -> None:
        self.__setstate__((q, base, width(sigma, s), choices(security, smoothing)))

    @staticmethod
    def least_sigma(q: int, base: int = 2, *, security: int = 128, smoothing: Number | None = None) -> Fraction:
        """About η·√(base² + 1)."""
        return _core.GadgetCosetSampler.least_sigma(q, base, choices(security, smoothing))

    @property
    def digits(self) -> int:
        """k."""
        return self._native.digits()

    def sample(self, values: Number | Numbers, *, rng: Rng | None = None, out: Array | None = None) -> Array:
        """The k digits of a value, or of each value of an array along a new last axis."""
        array = words(values, self._native.q(), out=out)  # type: ignore[arg-type]
        result = output((*array.shape, self.digits), out)
        locked(rng, self._native.draw, array, result)
        return result.finish()

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._state = state
        self._native = _core.GadgetCosetSampler.build(*state)
