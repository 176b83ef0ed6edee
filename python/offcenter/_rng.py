"""The random source."""

import os
import re
import threading
import weakref
from collections.abc import Callable
from typing import Any, SupportsIndex, TypeAlias, TypeVar

import numpy as np

from . import _core
from ._errors import InvalidArgument, OutOfRange, ParseError
from ._values import index, message_bytes

Seed: TypeAlias = SupportsIndex | str | bytes
T = TypeVar("T")


def key_of(seed: Seed) -> bytes:
    if isinstance(seed, (bytes, bytearray)):
        if len(seed) != 32:
            raise InvalidArgument(f"a seed of bytes has 32 of them, got {len(seed)}")
        return bytes(seed)
    if isinstance(seed, str):
        if not re.fullmatch("(0[xX])?[0-9a-fA-F]{1,64}", seed):
            raise ParseError("a seed of text has 1 to 64 hex digits, with or without 0x")
        seed = int(seed, 16)
    number = index(seed)
    if not 0 <= number < 2**256:
        raise OutOfRange("a seed is from 0 to 2**256 - 1")
    return number.to_bytes(32, "big")


def _count(value: SupportsIndex, name: str, greatest: int) -> int:
    number = index(value)
    if not 0 <= number <= greatest:
        raise OutOfRange(f"{name} must be from 0 to {greatest}")
    return number


class Rng:
    """The random source: Salsa20 under one key.

    Without a seed the key comes from the operating system, and a forked child or an unpickled copy takes a new
    one. A seed replays: an int below 2**256, the command's hex digits, or 32 bytes. So `0x1f`, `"1f"` and `"0x1f"`
    are all `--seed 1f`. `position` and `vector_index` start it part of the way into its stream. In a forked child a
    seeded source is refused until `seek` has placed it there, since it would repeat its parent.

    Threads may share a source. Each call takes one unbroken run of the stream while the others wait, so give
    each thread its own for speed. A seeded source cannot be copied or pickled, since the two would repeat each
    other; send the seed and the position. An unseeded one pickles differently from call to call, so that Dask,
    joblib and other tools that hash arguments do not take two calls for one.
    """

    def __init__(
        self, seed: Seed | None = None, *, position: SupportsIndex = 0, vector_index: SupportsIndex = 0
    ) -> None:
        self._seeded = seed is not None
        self._native = _core.Rng.from_system() if seed is None else _core.Rng.from_key(key_of(seed))
        self._lock = threading.RLock()
        self.seek(position, vector_index)
        self._label, self._tag, self._tag_came_back = "", "", False
        _sources.add(self)

    @classmethod
    def from_hash(cls, purpose: str, message: str | bytes) -> "Rng":
        """A public function of the two: a random oracle, for challenges and tags, and never for a secret."""
        rng = cls(0)
        rng._native = _core.rng_from_hash(purpose, message_bytes(message))
        return rng

    @property
    def position(self) -> int:
        """The bytes of the main stream used so far. Integer samplers advance it."""
        return locked(self, _core.Rng.position)

    @property
    def vector_index(self) -> int:
        """The lattice vectors, preimages and keys drawn so far."""
        return locked(self, _core.Rng.vector_index)

    def seek(self, position: SupportsIndex | None = None, vector_index: SupportsIndex | None = None) -> None:
        """Moves to this byte of the main stream, to this vector, or to both."""
        with self._lock:
            if position is not None:
                self._native.seek(_count(position, "position", 2**63))
            if vector_index is not None:
                self._native.seek_vector(_count(vector_index, "vector_index", 2**64 - 1))

    def bytes(self, count: SupportsIndex) -> bytes:
        """The next `count` bytes of the main stream."""
        out = np.empty(_count(count, "count", 2**62), np.uint8)
        locked(self, _core.Rng.fill, out)
        return out.tobytes()

    def __reduce__(self) -> tuple[Any, ...]:
        if self._seeded:
            raise TypeError("a copy of a seeded Rng would repeat it; send the seed, and use Rng(seed, position=...)")
        # Each pickle has a new tag. But Dask's data frames refuse a closure unless it pickles alike twice running,
        # with a load in between, so a tag that has come straight back is given once more.
        _sent.pop(self._tag, None)
        if not self._tag_came_back:
            self._tag = _unique()
            _sent[self._tag] = self
        self._tag_came_back = False
        return _unpickle, (self._tag,)

    def __dask_tokenize__(self) -> str:
        return _unique()

    def __repr__(self) -> str:
        # Some caches know an argument by its repr, so this tells sources and their states apart.
        self._label = self._label or _unique()
        kind = "seeded" if self._seeded else "keyed by the system"
        return f"<offcenter.Rng, {kind}, position={self.position}, vector_index={self.vector_index}, {self._label}>"


def _unique() -> str:
    return os.urandom(16).hex()


def _unpickle(tag: str) -> Rng:
    if sender := _sent.pop(tag, None):
        sender._tag_came_back = True
    return Rng()


_sources: weakref.WeakSet[Rng] = weakref.WeakSet()
_sent: weakref.WeakValueDictionary[str, Rng] = weakref.WeakValueDictionary()


def _after_fork() -> None:
    # A thread that the child lacks may have held a source's lock.
    for rng in _sources:
        rng._lock = threading.RLock()
        rng._label, rng._tag_came_back = "", False


os.register_at_fork(after_in_child=_after_fork)


def locked(rng: Rng | None, call: Callable[..., T], *arguments: object) -> T:
    """Calls the extension with the source as its first argument, while no other thread uses the source."""
    if rng is None:
        rng = Rng()
    elif not isinstance(rng, Rng):
        raise TypeError(f"rng must be an offcenter.Rng, got {type(rng).__name__}; Rng(g.bytes(32)) keys one from g")
    with rng._lock:
        return call(rng._native, *arguments)
