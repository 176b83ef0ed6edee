"""Reads the caller's numbers and arrays without rounding any of them, and refuses unknown types by name."""

import functools
import math
import operator
from collections import UserString
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._errors import InvalidArgument
from ._foreign import (
    Polynomial,
    from_binary,
    from_pandas,
    from_symbolic,
    is_fmpq,
    is_foreign,
    is_integer_type,
    significant_bits,
    unfold,
)

Number: TypeAlias = int | float | Fraction | Decimal | str | np.integer[Any] | np.floating[Any]
Array: TypeAlias = NDArray[Any]
Numbers: TypeAlias = Array | Sequence[Any]
Size: TypeAlias = SupportsIndex | Sequence[SupportsIndex]
Modulus: TypeAlias = int | np.integer[Any] | Numbers

Exact: TypeAlias = int | float | Fraction | str
Option: TypeAlias = Number | None  # or a name or a switch; None leaves it at its default
Width: TypeAlias = tuple[Exact, bool]  # the number, and whether it is s

_PLAIN = {int, float, str, Fraction, np.int64, np.float64}
_NESTED = {list, tuple, Polynomial, np.ndarray}
_MOST_AXES = 32


def _are_plain(types: set[type]) -> bool:
    """Whether the extension reads them all as they are."""
    return types <= _PLAIN or all(map(is_fmpq, types - _PLAIN))


def _unmasked(value: Any) -> Any:
    if np.ma.is_masked(value):
        raise InvalidArgument("a masked element has no value; fill the masked array first")
    return value


def index(value: SupportsIndex) -> int:
    return value if type(value) is int else operator.index(_unmasked(value))


def _bare(value: Any) -> tuple[Any, bool]:
    """The number within an array of no axes or within an expression, and whether it had to be rounded."""
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = np.asarray(_unmasked(value))[()]
    number = unfold(value)
    return (value, False) if isinstance(number, list) else from_symbolic(number)


def exact(value: Any) -> Exact:
    """The same number, in one of the types that the extension reads. An irrational one is rounded to 53 bits."""
    if isinstance(value, (float, int, str)) or type(value) is Fraction:
        return value
    number: Any = value if isinstance(value, np.generic) else _bare(value)[0]
    if isinstance(number, (float, int, str)):
        return number
    if isinstance(number, Decimal):
        return str(number)  # as text, its exponent is checked before it is expanded
    if hasattr(number, "as_integer_ratio"):
        try:
            numerator, denominator = number.as_integer_ratio()
        except (OverflowError, ValueError):
            raise InvalidArgument(f"expected a finite number, got {number}") from None
        return Fraction(int(numerator), int(denominator))
    if hasattr(number, "__index__") and not is_array(number):
        with suppress(TypeError):
            return index(number)
    elif all(hasattr(getattr(number, part, None), "__index__") for part in ("numerator", "denominator")):
        return Fraction(int(number.numerator), int(number.denominator))
    elif hasattr(number, "_mpf_"):
        return from_binary(number)
    raise TypeError(f"expected a real number, got {type(value).__name__}")


def whole(value: Any) -> int:
    """An integer, from any type of number that holds one. A float must be too small to have been rounded to it."""
    if type(value) is int:
        return value
    bare, is_rounded = _bare(value)
    number = exact(bare)
    if is_rounded:
        raise InvalidArgument("expected an integer, got an expression that is not plainly one")
    if isinstance(number, str):
        raise TypeError(f"expected an integer, got {type(value).__name__}")
    if (isinstance(number, float) and not math.isfinite(number)) or number != int(number):
        raise InvalidArgument("expected an integer, got a number that is not one")
    if (bits := significant_bits(bare)) is not None and int(number).bit_length() > bits:
        raise InvalidArgument(
            f"expected an integer, got a {type(bare).__name__} of 2**{bits} or more in size, which may have been "
            "rounded; give it as an integer"
        )
    return int(number)


def unrounded(value: Any) -> Exact:
    """A rational number. One that is an integer must be as plainly one as for `whole`."""
    bare, is_rounded = _bare(value)
    if is_rounded:
        raise InvalidArgument("expected an integer or a fraction, got an expression that is not plainly one")
    number = exact(bare)
    is_whole = number.is_integer() if isinstance(number, float) else not isinstance(number, str) and number % 1 == 0
    return whole(bare) if is_whole else number


def over(numerators: Array, denominator: int) -> Array:
    """The same array if the denominator is 1, and otherwise one of Fractions."""
    if denominator == 1:
        return numerators
    fractions = (Fraction(numerator, denominator) for numerator in numerators.ravel().tolist())
    return np.fromiter(fractions, object, numerators.size).reshape(numerators.shape)


def one_width(sigma: Any, s: Any) -> tuple[Any, bool]:
    if (sigma is None) == (s is None):
        raise TypeError("give exactly one width: sigma= (the weight of x is exp(-(x-c)²/2σ²)), or s= (σ·√(2π))")
    return (sigma, False) if s is None else (s, True)


def width(sigma: Any, s: Any) -> Width:
    value, is_s = one_width(sigma, s)
    return exact(value), is_s


def optional_width(sigma: Any, s: Any) -> Width | None:
    return None if sigma is None and s is None else width(sigma, s)


def _is_sequence(value: Any) -> bool:
    return isinstance(value, Sequence) and not isinstance(value, (str, UserString, bytes, bytearray, memoryview))


def _has_array(value: Any) -> bool:
    return (hasattr(value, "__array__") and not isinstance(value, np.generic)) or isinstance(value, memoryview)


def is_array(value: Any) -> bool:
    """Whether it is one of the known types that hold several numbers."""
    if value is None or isinstance(value, (float, int, str, np.generic)) or type(value) is Fraction:
        return False
    if type(value) is np.ndarray:
        return value.ndim > 0
    if is_foreign(value):
        return isinstance(unfold(value), list)
    return np.ndim(value) > 0 if _has_array(value) else _is_sequence(value)


def _number(value: Any) -> Any:
    """An element of an array. A float or an expression keeps its type, by which `whole` judges it."""
    if type(value) in _PLAIN:
        return value
    try:
        number = exact(value)
    except TypeError:
        raise TypeError(
            f"expected real numbers, in a sequence, an array or a polynomial; got {type(value).__name__}"
        ) from None
    return number if isinstance(number, int) else value


def _plain(values: Sequence[Any]) -> Sequence[Any] | None:
    """The numbers as the extension reads them, if their types alone tell how."""
    types = set(map(type, values))
    if _are_plain(types):
        return values
    return list(map(int, values)) if all(map(is_integer_type, types - {int})) else None


def is_coarse(array: Array) -> Array:
    """Where an array of floats no longer holds every integer."""
    coarse: Array = abs(array) >= 2.0 ** (np.finfo(array.dtype).nmant + 1)
    return coarse


def _objects(array: Array) -> Array:
    """Unlike astype(object), this keeps the type of a narrow float."""
    return np.fromiter(array.flat, object, array.size).reshape(array.shape)


def unfolded(values: Any, degree: int | None = None, depth: int = _MOST_AXES) -> Any:
    """Numbers, in lists, tuples and NumPy's arrays alone. A polynomial is filled up to `degree` coefficients."""
    if depth == 0:
        raise TypeError(f"expected real numbers, got a {type(values).__name__} nested {_MOST_AXES} deep")
    if type(values) not in (list, tuple, np.ndarray):
        values = from_pandas(unfold(values))
    if isinstance(values, Polynomial):
        return Polynomial([*(_plain(values) or map(_number, values)), *[0] * ((degree or 1) - len(values))])
    if _has_array(values):
        array = values if type(values) is np.ndarray else np.asarray(_unmasked(np.asanyarray(values)))
        if array.dtype.kind not in "biufOU":
            raise TypeError(f"expected an array of real numbers, got dtype {array.dtype}")
        if array.dtype == object and not _are_plain(set(map(type, array.flat))):
            return unfolded(array.tolist(), degree, depth - 1)
        if depth < _MOST_AXES and array.dtype.kind == "f" and array.dtype != np.float64 and is_coarse(array).any():
            return _objects(array)
        return array if array.ndim > 0 or depth == _MOST_AXES else array[()]
    if not _is_sequence(values):
        return _number(values)
    if (plain := _plain(values)) is not None:
        return plain if type(plain) in (list, tuple) else list(plain)
    values = [unfolded(value, degree, depth - 1) for value in values]
    if any(isinstance(value, Polynomial) for value in values):
        return [value if is_array(value) else unfolded(Polynomial([value]), degree) for value in values]
    return values


def items(values: Any, name: str) -> list[Any]:
    """What a sequence, an iterator or an array holds along its first axis, where that need not be numbers."""
    if isinstance(values, Iterator) or _is_sequence(values):
        return list(values)
    if not is_array(values):
        raise TypeError(f"{name} must be a sequence or an array, got {type(values).__name__}")
    values = from_pandas(unfold(values))
    return list(np.asanyarray(values) if _has_array(values) else values)


def _flattened(values: Any, kinds: tuple[type, ...]) -> tuple[Sequence[Any], tuple[int, ...]]:
    """The elements and the shape of a sequence of these kinds, or of rows of one length. Else the shape is empty."""
    if type(values) not in kinds:
        return (), ()
    if values and all(type(row) in kinds and len(row) == len(values[0]) for row in values):
        return functools.reduce(operator.iadd, values, []), (len(values), len(values[0]))
    return values, (len(values),)


def _read(values: Any, degree: int | None) -> Array:
    # NumPy's own choice of type would round [2**60 + 1, 0.5].
    flat, shape = _flattened(values, (list, tuple))
    if shape and _are_plain(types := set(map(type, flat))):
        objects = np.fromiter(flat, object, len(flat)).reshape(shape)  # spares NumPy's slow look at each element
    elif isinstance(values := unfolded(values, degree), np.ndarray):
        return values
    else:
        flat, shape = _flattened(values, (list, tuple, Polynomial))
        is_flat = shape and set(map(type, flat)).isdisjoint(_NESTED)
        objects = np.fromiter(flat, object, len(flat)).reshape(shape) if is_flat else np.array(values, dtype=object)
        types = set(map(type, objects.flat))
        if types & _NESTED:
            raise InvalidArgument("expected rows of one length, got several lengths")
    if types <= {float, np.float64}:
        return objects.astype(np.float64)
    if types <= {int, np.int64}:
        with suppress(OverflowError):
            return objects.astype(np.int64)
    return objects


def as_array(values: Any, degree: int | None = None) -> Array:
    """An array of float64, int64 or objects. One that is already so is not copied."""
    if type(values) is np.ndarray and values.dtype in (np.float64, np.int64):
        return values
    array = _read(values, degree)
    if array.dtype.kind == "f" and array.dtype.itemsize <= 8:
        return array.astype(np.float64, copy=False)
    if array.dtype.kind in "bi" or (array.dtype.kind == "u" and int(array.max(initial=0)) < 2**63):
        return array.astype(np.int64, copy=False)
    return array.astype(object, copy=False)


def as_integers(values: Any, degree: int | None = None) -> Array:
    """An array of int64, or of objects that `whole` or the extension will hold to being integers."""
    if type(values) is np.ndarray and values.dtype == np.int64:
        return values
    array = _read(values, degree)
    if array.dtype.kind != "f" or array.dtype.itemsize > 8:
        return as_array(array) if array.dtype != object else array
    return array.astype(np.int64) if (~is_coarse(array) & (array == np.trunc(array))).all() else _objects(array)


def wholes(values: Any, degree: int | None = None) -> Array:
    """One row of integers, packed. With a `degree`, it may come as polynomials."""
    array = as_integers(values, degree)
    if array.ndim == 0:
        raise TypeError(f"expected a sequence of integers, got {type(values).__name__}")
    if array.ndim == 2 and (array.shape[1] == degree or 1 in array.shape):
        array = array.ravel()
    if array.ndim != 1:
        raise TypeError(f"expected a sequence of integers, got the shape {array.shape}")
    return packed(array, array.shape)


def filled(polynomials: list[Any], n: int | None) -> list[Any]:
    """Numbers and lists of coefficients, all with n of them where some were left off or n is given."""
    if n is None and Polynomial not in set(map(type, polynomials)):
        return polynomials
    lists = [wholes(one).tolist() if is_array(one) else [one] for one in polynomials]
    longest = max(map(len, lists), default=1)
    if n is None and longest.bit_count() != 1:
        raise InvalidArgument(f"a polynomial of degree {longest - 1} does not show the ring's degree; give n=")
    n = longest if n is None else index(n)
    if not longest <= n <= 2**22:
        raise InvalidArgument(f"n must be a power of two from {longest}, the most coefficients given, to 2**22")
    return [one + [0] * (n - len(one)) for one in lists]


def message_bytes(message: str | bytes) -> bytes:
    """Text as UTF-8, or bytes. The memory of any other array depends on its type, so it is no message."""
    if isinstance(message, str):
        return message.encode()
    with suppress(TypeError):
        if memoryview(message).itemsize == 1:
            return bytes(memoryview(message))
    raise TypeError(f"a message is text or bytes, got {type(message).__name__}")


def packed(array: Array, shape: tuple[int, ...], out: Array | None = None) -> Array:
    """The array spread over `shape`, in C order and apart from `out`. It is copied only if it has to be."""
    if array.shape != shape:
        array = np.broadcast_to(array, shape)
    usable = array.flags.c_contiguous and array.flags.aligned and (out is None or not np.may_share_memory(array, out))
    return array if usable else array.copy()


def rounded(value: Fraction) -> float:
    try:
        return float(value)
    except OverflowError:
        return math.inf


def describe(value: Fraction, is_s: bool) -> str:
    if rounded(value) == math.inf:
        number = f"2**{math.log2(int(value)):.10g}"
    elif value.denominator == 1:
        number = str(value)
    elif float(value) == value:
        number = repr(float(value))
    else:
        number = repr(str(value)) if value.denominator < 2**128 else f"{float(value)}..."
    return f"{'s' if is_s else 'sigma'}={number}"


def hex_digits(p: Number) -> str:
    """The digits after the point of a probability."""
    number = exact(p)
    if isinstance(number, str):
        raise TypeError(f"p must be a float or a Fraction, got {type(p).__name__}")
    if not 0 < number < 1 or Fraction(number).denominator.bit_count() != 1:
        raise InvalidArgument("p must lie strictly between 0 and 1, and its denominator must be a power of two")
    digits = (Fraction(number).denominator.bit_length() + 2) // 4
    return f"{int(Fraction(number) * 16**digits):0{digits}x}"
