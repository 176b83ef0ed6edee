"""Trapdoor sampling under an NTRU key."""

from fractions import Fraction
from typing import Any, Literal, TypeAlias

from . import _core
from ._draws import output
from ._lattices import OverLattice, Rounding, lattice_options
from ._ntru import NtruKey, read_targets
from ._rng import Rng, Seed, key_of, locked
from ._values import Array, Number, Numbers, packed, width
from ._wrapper import require

Algorithm: TypeAlias = Literal["hybrid", "klein", "peikert"]


class PreimageSampler(OverLattice):
    """Draws short (s₁, s₂) with s₁ + s₂·h = u mod q, with weight exp(-‖s‖²/2σ²).

    Each target must be the output of a hash. The preimage of one that somebody chose, such as 0, gives them a short
    vector of the secret lattice. In an IBE, preimages are secret keys themselves.

    "klein" takes the smallest width, and is Falcon's. The arguments after `algorithm` are those of `LatticeSampler`.
    `constant_time` holds for targets that come as int64. A pickle of this sampler holds the secret key.
    """

    def __init__(
        self,
        key: NtruKey,
        *,
        sigma: Number | None = None,
        s: Number | None = None,
        algorithm: Algorithm = "hybrid",
        security: int = 128,
        smoothing: Number | None = None,
        constant_time: bool = False,
        r: Number | None = None,
        rounding: Rounding = "lazy",
        tables: int | None = None,
        lookup_bytes: int = 2,
        taylor_degree: int = 4,
    ) -> None:
        options = lattice_options(
            security, smoothing, r, constant_time, None, rounding, tables, lookup_bytes, taylor_degree
        )
        self.__setstate__((key, width(sigma, s), dict(options, algorithm=algorithm)))

    @staticmethod
    def least_sigma(
        key: NtruKey,
        *,
        algorithm: Algorithm = "hybrid",
        security: int = 128,
        smoothing: Number | None = None,
        constant_time: bool = False,
        r: Number | None = None,
    ) -> Fraction:
        """The least safe σ. It depends on the secret key, so a scheme should take `published_sigma` or its own."""
        basis = require(NtruKey, key, "key")._native.basis()
        return _core.LatticeSampler.least_sigma(
            basis, algorithm, lattice_options(security, smoothing, r, constant_time)
        )

    @staticmethod
    def published_sigma(
        key: NtruKey,
        *,
        algorithm: Algorithm = "hybrid",
        security: int = 128,
        smoothing: Number | None = None,
        constant_time: bool = False,
        r: Number | None = None,
    ) -> Fraction:
        """The first safe σ in a short public list, which starts with the width for all generated keys or Falcon's."""
        native = require(NtruKey, key, "key")._native
        return _core.PreimageSampler.published_sigma(
            native, algorithm, lattice_options(security, smoothing, r, constant_time)
        )

    @property
    def expected_norm(self) -> float:
        """σ·√(2N), the root mean square of ‖s‖."""
        return self._preimages.expected_norm()

    def sample(self, targets: Numbers, *, rng: Rng | None = None, threads: int = 1, out: Array | None = None) -> Array:
        """2N integers, s₁ and then s₂, for a target of N integers or for each row of an array of targets.

        Two preimages of one target differ by a short vector of the secret lattice, so never hand out both: salt
        the target, or use `sample_derandomized`. An array of targets is faster than a call for each, and
        neither that nor `threads` changes the preimages.
        """
        return locked(rng, self._draw, targets, threads, out)

    def sample_derandomized(self, targets: Numbers, *, seed: Seed, threads: int = 1, out: Array | None = None) -> Array:
        """Each target's one answer under `seed`, which is as secret as the key. `offcenter preimage` gives these.

        Targets that agree mod q are one target. Another width, algorithm, r, ε or security gives another answer.
        """
        return self._draw(key_of(seed), targets, threads, out)

    def _draw(self, source: _core.Rng | bytes, targets: Numbers, threads: int, out: Array | None) -> Array:
        key: NtruKey = self._state[0]
        array = read_targets(key, targets)
        result = output((*array.shape[:-1], 2 * key.n), out)
        self._preimages.draw(source, packed(array, array.shape, out), threads, result)
        return result.finish()

    def __getstate__(self) -> tuple[Any, ...]:
        return self._state

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        key, chosen, options = self._state = state
        options = dict(options)
        algorithm = options.pop("algorithm")
        self._preimages = _core.PreimageSampler.build(require(NtruKey, key, "key")._native, chosen, algorithm, options)
        self._native = self._preimages.described()
