"""Trapdoor sampling under a gadget key, and the gadget's own coset sampler. Not constant time."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from . import _core
from ._draws import output
from ._errors import InvalidArgument
from ._gadget_keys import GadgetKey, GadgetPublicKey
from ._lattices import Perturbation
from ._preimages import TrapdoorSampler, read_targets, read_variants
from ._ring import read_moduli, words
from ._rng import Rng, locked
from ._sampler import OfVectors, as_sigma
from ._values import (
    Array,
    Modulus,
    Number,
    Numbers,
    Option,
    Width,
    as_integers,
    message_bytes,
    optional_width,
    packed,
    width,
)
from ._wrapper import wrap

GadgetPerturbation = Perturbation


def check_preimages(
    key: GadgetKey | GadgetPublicKey,
    samples: Numbers,
    targets: Numbers,
    top: Width,
    alpha: float,
    *,
    bottom_sigma: Number | None = None,
    bottom_s: Number | None = None,
    first_sigma: Number | None = None,
    first_s: Number | None = None,
    approximate: bool = False,
    **variant: Any,
) -> dict[str, Any]:
    array = read_targets(key, targets)
    variants = read_variants(key, math.prod(array.shape[:-1]), **variant)
    preimages = as_integers(samples)
    if preimages.ndim == 0 or preimages.shape[:-1] != array.shape[:-1]:
        raise InvalidArgument(f"the preimages have the shape {preimages.shape}, but their targets {array.shape}")
    rows = packed(preimages, preimages.shape).reshape(-1, preimages.shape[-1])
    bottom = optional_width(bottom_sigma, bottom_s) or top
    first = optional_width(first_sigma, first_s)
    return _core.check_gadget(key._native, top, bottom, first, array, rows, variants, bool(approximate), alpha)


class GadgetPreimageSampler(TrapdoorSampler):
    """Draws x with A·x = u mod q: mN integers, and then the extension's. `TrapdoorSampler` describes the calls.

    A target is dN integers for each modulus. `bottom_sigma` or `bottom_s` is a second width, for all but the top 2d
    polynomials. With dropped digits, `first_sigma` or `first_s` is that of the first d.
    `security` and `smoothing` are as in `LatticeSampler`.
    """

    algorithm = "gadget"
    _key_class = GadgetKey

    @property
    def bottom_sigma(self) -> float:
        """The second width, which is σ if there is only one."""
        return as_sigma(self._native_trapdoor.bottom_width())

    @property
    def first_sigma(self) -> float:
        """The width of the first d polynomials, which is σ unless digits are dropped."""
        return as_sigma(_core.first_width(self._native))

    def delegate(self, identity: str | bytes, *, extension: Numbers | None = None, threads: int = 1) -> GadgetKey:
        """As `key.delegate`, with no new set-up. Like `extract`, it needs the key's own parameters."""
        (variant,) = read_variants(self.key, 1, extension=extension)
        return wrap(GadgetKey, _core.delegate(self._native, message_bytes(identity), variant, threads))

    def _pickled_options(self, *rest: Any) -> dict[str, Option]:
        (bottom, is_s), (security, smoothing) = rest
        return {"bottom_s" if is_s else "bottom_sigma": bottom, "security": security, "smoothing": smoothing}


class GadgetCosetSampler(OfVectors):
    """Draws z in Z^k with Σ base**i·z[i] = v mod q, with weight exp(-‖z‖²/2σ²).

    Its options are `security` and `smoothing`, as in `LatticeSampler`.
    """

    def __init__(
        self,
        q: int | Sequence[int],
        base: int = 2,
        *,
        sigma: Number | None = None,
        s: Number | None = None,
        **options: Option,
    ) -> None:
        self._native = _core.coset_sampler(moduli := read_moduli(q), base, width(sigma, s), options)
        self._q, self._base = moduli if isinstance(moduli, tuple) else int(moduli), int(base)

    @staticmethod
    def least_sigma(q: int | Sequence[int], base: int = 2, **options: Option) -> Fraction:
        """About η·√(base² + 1)."""
        return _core.coset_least_sigma(read_moduli(q), base, options)

    @property
    def digits(self) -> int:
        """k."""
        return _core.gadget_digits(self._q, self._base)

    def sample(
        self,
        values: Number | Numbers,
        *,
        rng: Rng | None = None,
        out: Array | None = None,
        modulus: Modulus | None = None,
    ) -> Array:
        """The k digits of a value, or of each value of an array along a new last axis.

        With several moduli, the values have a first axis for them, which the digits lack.
        """
        array = words(values, self._q, out=out)  # type: ignore[arg-type]
        shape = array.shape
        if isinstance(self._q, tuple):
            if shape[:1] != (len(self._q),):
                raise InvalidArgument(
                    f"the values need a first axis for the {len(self._q)} moduli, got the shape {shape}"
                )
            shape = shape[1:]
        result = output((*shape, self.digits), out, modulus)
        locked(rng, lambda source: _core.draw_digits(self._native, source, array, result))
        return result.finish()

    def __getstate__(self) -> tuple[Any, ...]:
        return self._q, self._base, self._native.width(), (self.security, self._native.smoothing())

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        q, base, (value, is_s), (security, smoothing) = state
        named = {"s" if is_s else "sigma": value}
        GadgetCosetSampler.__init__(self, q, base, **named, security=security, smoothing=smoothing)
