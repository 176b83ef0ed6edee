"""The package's classes each hold an object of the extension, as `_native`."""

import os
from typing import Any, ClassVar, TypeAlias, TypeVar

from . import _core
from ._errors import InvalidArgument

Path: TypeAlias = str | bytes | os.PathLike[str] | os.PathLike[bytes]
T = TypeVar("T")
K = TypeVar("K", bound="Key")


def wrap(cls: type[T], native: object) -> T:
    wrapper = object.__new__(cls)
    vars(wrapper)["_native"] = native
    return wrapper


def require(cls: type[T], value: object, name: str) -> T:
    if not isinstance(value, cls):
        raise TypeError(f"{name} must be an offcenter.{cls.__name__}, got {type(value).__name__}")
    return value


def file_name(path: Path) -> bytes:
    name = os.fsencode(path)
    if b"\0" in name:
        raise InvalidArgument("a path may not hold a null byte")
    return name


class Key:
    """A key over Z[x]/(x^N+1) mod q, which is stored as JSON."""

    _native: Any
    _native_class: ClassVar[Any]
    _is_secret: ClassVar[bool]
    _max_bytes: ClassVar[int] = _core.MAX_KEY_BYTES

    @classmethod
    def parse(cls: type[K], data: str | bytes) -> K:
        """The key in what `to_json` gave, or in another format that the class names."""
        return wrap(cls, cls._native_class.parse(data.encode() if isinstance(data, str) else bytes(memoryview(data))))

    @classmethod
    def load(cls: type[K], path: Path) -> K:
        """The key in a file, as `parse` reads it."""
        with open(path, "rb") as file:
            data = bytearray()
            while len(data) <= cls._max_bytes and (piece := file.read(2**20)):
                data += piece
        return cls.parse(bytes(data))

    def to_json(self) -> str:
        """What `offcenter keygen` writes."""
        return str(self._native.to_json())

    def save(self, path: Path) -> None:
        """Writes `to_json()` whole or not at all. Only its owner can read the file of a secret key."""
        _core.write_file(file_name(path), self.to_json(), self._is_secret)

    @property
    def n(self) -> int:
        """N."""
        return int(self._native.degree())

    @property
    def q(self) -> int:
        """The modulus."""
        return int(self._native.q())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Key) and self.to_json() == other.to_json()

    def __hash__(self) -> int:
        return hash((self.n, self.q) if self._is_secret else self.to_json())

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).parse, (self.to_json(),)

    def __repr__(self) -> str:
        return f"<offcenter.{type(self).__name__} n={self.n}, q={self.q}>"
