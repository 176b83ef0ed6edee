"""What samplers with a fixed width share: their description, saving, loading and pickling."""

import math
import os
from fractions import Fraction
from typing import Any, ClassVar

from . import _core
from ._values import Number, describe, rounded
from ._wrapper import Path, file_name, wrap

_classes: dict[str, type["Sampler"]] = {}


def as_sigma(width: tuple[Fraction, bool]) -> float:
    value, is_s = width
    return rounded(value) / math.sqrt(math.tau) if is_s else rounded(value)


class Bounded:
    """What a sampler promises, and what it costs."""

    _native: _core.Sampler

    @property
    def security(self) -> int:
        """λ."""
        return self._native.security()

    @property
    def distance_log2(self) -> float:
        """log₂ of the bound on one draw's statistical distance. At most -λ, unless `smoothing` was raised."""
        return self._native.distance_log2()

    @property
    def table_bytes(self) -> int:
        """The memory that the tables take."""
        return self._native.table_bytes()

    def describe(self, queries: Number | None = None) -> str:
        """What the command's --describe prints. With `queries`, also what so many draws cost together."""
        return self._native.describe(queries)

    def __dask_tokenize__(self) -> str:
        # Dask would otherwise take two calls of `sample` for one, and give both the same noise.
        return os.urandom(16).hex()


class Described(Bounded):
    """A sampler with one width."""

    @property
    def width(self) -> Fraction:
        """σ or s, exactly as it was given."""
        return self._native.width()[0]

    @property
    def sigma(self) -> float:
        """σ, rounded. From 2**1024 on it is infinite, and `width` has it."""
        return as_sigma(self._native.width())

    @property
    def s(self) -> float:
        """s = σ·√(2π), rounded."""
        value, is_s = self._native.width()
        return rounded(value) if is_s else rounded(value) * math.sqrt(math.tau)

    def __repr__(self) -> str:
        return f"<offcenter.{type(self).__name__} {describe(*self._native.width())}, security={self.security}>"


class OfVectors(Described):
    """What the samplers of lattice vectors, of preimages and of digits report."""

    @property
    def smoothing(self) -> Fraction:
        """The ε of the smoothing parameter."""
        return self._native.smoothing() or Fraction(1, 2 ** (self.security + 4))

    @property
    def ratio_log2(self) -> float:
        """log₂ δ: with ideal integer draws, each vector's probability is within a factor 1 ± δ of the true one."""
        return self._native.ratio_log2()

    @property
    def fallback_log2(self) -> float:
        """log₂ of the bound on the chance that a vector takes variable time: 0, or at most -40 with `constant_time`."""
        return self._native.fallback_log2()


class Sampler(Described):
    """A sampler that can be saved. It is immutable, and threads may share it."""

    algorithm: ClassVar[str]
    """The command's name for it."""

    def __init__(self) -> None:
        raise TypeError(f"{type(self).__name__} is a base class; choose a sampler such as LazyCdt")

    def __init_subclass__(cls) -> None:
        if "algorithm" in vars(cls):
            _classes.setdefault(cls.algorithm, cls)

    def save(self, path: Path, *, overwrite: bool = False) -> None:
        """Writes the file that `load` and the command's `--from` read, whole or not at all.

        Only its owner can read a file with a basis or a key. A secret key is replaced only with `overwrite`.
        """
        self._native.save(file_name(path), bool(overwrite))

    def to_bytes(self) -> bytes:
        """What `save` writes, for `loads`."""
        return self._native.to_bytes()

    def __reduce__(self) -> tuple[Any, ...]:
        extras = {name: value for name, value in vars(self).items() if not name.startswith("_native")}
        return _unpickle, (type(self), self.to_bytes()), extras


def _unpickle(cls: type[Sampler], data: bytes) -> Sampler:
    return wrap(cls, _core.loads(data, False))


def load(path: Path, *, verify: bool = False) -> Any:
    """The sampler that `save` or `offcenter precompute` wrote. A damaged file raises ParseError.

    The file's tables are believed. For a file from someone else, `verify` computes them afresh and compares.
    """
    os.stat(file_name(path))  # raises FileNotFoundError and its kin
    return _adopt(_core.load(file_name(path), bool(verify)))


def loads(data: bytes, *, verify: bool = False) -> Any:
    """The sampler whose `to_bytes` gave `data`, as `load` reads it."""
    return _adopt(_core.loads(bytes(memoryview(data)), bool(verify)))


def _adopt(native: _core.Sampler) -> Sampler:
    return wrap(_classes[native.algorithm()], native)
