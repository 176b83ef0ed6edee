"""The package's classes each hold an object of the extension, as `_native`."""

import os
from typing import TypeAlias, TypeVar

from ._errors import InvalidArgument

Path: TypeAlias = str | bytes | os.PathLike[str] | os.PathLike[bytes]
T = TypeVar("T")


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
