"""The rejection step of Fiat-Shamir with aborts."""

import functools
from fractions import Fraction
from typing import Any

from . import _core
from ._errors import InvalidArgument
from ._rng import Rng, locked
from ._values import Number, Numbers, as_integers, describe, exact, packed, width


class RejectionStep:
    """Makes a response z = y + v independent of v, for masks y of this width around 0 and any ‖v‖ ≤ `max_norm`.

    It accepts with exactly the probability min(1, exp((‖v‖² - 2⟨z,v⟩)/2σ²)/M). M is `repetitions`, by default the least
    that reaches `security`. In the `bimodal` form the caller gives v a secret, uniform sign in each trial, and the
    probability is exp(‖v‖²/2σ²)/(M·cosh(⟨z,v⟩/σ²)). It does not run in constant time.
    """

    def __init__(
        self,
        *,
        max_norm: Number,
        sigma: Number | None = None,
        s: Number | None = None,
        bimodal: bool = False,
        repetitions: Number | None = None,
        security: int | None = None,
    ) -> None:
        given = None if repetitions is None else exact(repetitions)
        self._native = _core.RejectionStep.build(width(sigma, s), exact(max_norm), bool(bimodal), given, security)
        self._security = security

    @property
    def max_norm(self) -> Fraction:
        """The bound on ‖v‖."""
        return self._native.max_norm()

    @property
    def bimodal(self) -> bool:
        """Whether z = y ± v."""
        return self._native.is_bimodal()

    @property
    def repetitions(self) -> Fraction:
        """M, the trials that one acceptance takes on average."""
        return self._native.repetitions()

    @property
    def distance_log2(self) -> float:
        """log₂ of the bound on what an accepted z and the number of trials show of v; -inf in the bimodal form."""
        return self._native.distance_log2()

    def accept(self, z: Numbers, v: Numbers, *, rng: Rng | None = None) -> bool:
        """Whether z may be published. Both are one vector over Z, of any one shape, and are not reduced mod q."""
        response, secret = as_integers(z), as_integers(v)
        if response.shape != secret.shape:
            raise InvalidArgument(f"z and v must have one shape, got {response.shape} and {secret.shape}")
        return locked(rng, _core.accept, self._native, packed(response, response.shape), packed(secret, secret.shape))

    def __reduce__(self) -> tuple[Any, ...]:
        value, is_s = self._native.width()
        options: dict[str, Any] = {"s" if is_s else "sigma": value, "max_norm": self.max_norm}
        options.update(bimodal=self.bimodal, repetitions=self.repetitions, security=self._security)
        return functools.partial(RejectionStep, **options), ()

    def __repr__(self) -> str:
        form = "bimodal, " if self.bimodal else ""
        return f"<offcenter.RejectionStep, {form}{describe(*self._native.width())}, M={float(self.repetitions):.6g}>"
