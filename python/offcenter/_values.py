"""Reads the caller's numbers and arrays without rounding any of them."""

import math
import operator
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._errors import InvalidArgument
from ._foreign import Polynomial, from_binary, from_symbolic, is_foreign, unfold

Number: TypeAlias = int | float | Fraction | Decimal | str | np.integer[Any] | np.floating[Any]
Array: TypeAlias = NDArray[Any]
Numbers: TypeAlias = Array | Sequence[Any]
Size: TypeAlias = SupportsIndex | Sequence[SupportsIndex]
Modulus: TypeAlias = int | np.integer[Any] | Numbers

Exact: TypeAlias = int | float | Fraction | str
Width: TypeAlias = tuple[Exact, bool]  # the number, and whether it is s

_PLAIN = {int, float, str, Fraction, np.int64, np.float64}


def _unmasked(value: Any) -> Any:
    if np.ma.is_masked(value):
        raise InvalidArgument("a masked element has no value; fill the masked array first")
    return value


def _require_unmasked(values: Any, depth: int) -> None:
    """NumPy drops the masks of the arrays within a list, so this looks at them down to `depth`."""
    if hasattr(values, "__array__"):
        _unmasked(np.asanyarray(values))
    elif depth > 0 and not isinstance(values, memoryview) and not set(map(type, values)) <= _PLAIN:
        for value in values:
            _require_unmasked(value, depth - 1)


def index(value: SupportsIndex) -> int:
    return value if type(value) is int else operator.index(_unmasked(value))


def exact(value: Any, may_round: bool = True) -> Exact:
    """The same number, in one of the types that the extension reads. An irrational one is rounded to 53 bits."""
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = np.asarray(_unmasked(value))[()]
    if isinstance(value, (float, int, str)) or type(value) is Fraction:
        return value
    if isinstance(value, Decimal):
        return str(value)  # as text, its exponent is checked before it is expanded
    if is_foreign(value) and not hasattr(value, "as_integer_ratio") and not hasattr(value, "modulus"):
        value, is_rounded = from_symbolic(value)
        if is_rounded and not may_round:
            raise InvalidArgument("expected an integer, got an expression that is not plainly one")
    if hasattr(value, "as_integer_ratio"):
        try:
            numerator, denominator = value.as_integer_ratio()
        except (OverflowError, ValueError):
            raise InvalidArgument(f"expected a finite number, got {value}") from None
        return Fraction(int(numerator), int(denominator))
    if hasattr(value, "__index__"):
        return index(value)
    if hasattr(value, "numerator") and hasattr(value, "denominator"):
        return Fraction(int(value.numerator), int(value.denominator))
    if hasattr(value, "_mpf_"):
        return from_binary(value)
    raise TypeError(f"expected a real number, got {type(value).__name__}")


def whole(value: Any) -> int:
    """An integer, from any type of number that holds one."""
    if type(value) is int:
        return value
    number = exact(value, may_round=False)
    if isinstance(number, str):
        raise TypeError(f"expected an integer, got {type(value).__name__}")
    if (isinstance(number, float) and not math.isfinite(number)) or number != int(number):
        raise InvalidArgument("expected an integer, got a number that is not one")
    return int(number)


def one_width(sigma: Any, s: Any) -> tuple[Any, bool]:
    if (sigma is None) == (s is None):
        raise TypeError("give exactly one width: sigma= (the weight of x is exp(-(x-c)²/2σ²)), or s= (σ·√(2π))")
    return (sigma, False) if s is None else (s, True)


def width(sigma: Any, s: Any) -> Width:
    value, is_s = one_width(sigma, s)
    return exact(value), is_s


def is_array(value: Any) -> bool:
    if value is None or isinstance(value, (float, int, str, bytes, np.generic)):
        return False
    if type(value) is np.ndarray:
        return value.ndim > 0
    if is_foreign(value):
        return isinstance(unfold(value), list)
    if hasattr(value, "__array__"):
        return np.ndim(value) > 0
    # Not every vector is a Sequence, and gmpy2's integers have a length.
    indexed = hasattr(value, "__len__") and hasattr(value, "__getitem__")
    return indexed and not isinstance(value, Mapping) and not hasattr(value, "__index__")


def unfolded(values: Any, degree: int | None = None, depth: int = 6) -> Any:
    """With lists in place of other libraries' objects. A polynomial is filled up to `degree` coefficients."""
    if is_foreign(values):
        values = unfold(values)
    if not isinstance(values, (list, tuple)) or depth == 0:
        return values
    is_polynomial = isinstance(values, Polynomial)
    if not set(map(type, values)) <= _PLAIN:
        values = [unfolded(value, degree, depth - 1) for value in values]
        if any(isinstance(value, Polynomial) for value in values):
            values = [value if is_array(value) else unfolded(Polynomial([value]), degree) for value in values]
    return Polynomial([*values, *[0] * ((degree or 1) - len(values))]) if is_polynomial else values


def _from_sequence(values: Any, degree: int | None) -> Array:
    # NumPy's own choice of type would round [2**60 + 1, 0.5].
    if type(values) in (list, tuple) and (types := set(map(type, values))) <= _PLAIN:
        objects = np.fromiter(values, object, len(values))  # spares NumPy's slow look at each element
    else:
        values = unfolded(values, degree)
        objects = np.array(values, dtype=object)
        _require_unmasked(values, objects.ndim)
        types = set(map(type, objects.flat))
    if types <= {float, np.float64}:
        return objects.astype(np.float64)
    if types <= {int, np.int64}:
        with suppress(OverflowError):
            return objects.astype(np.int64)
    return objects


def as_array(values: Any, degree: int | None = None) -> Array:
    """An array of float64, int64 or objects. One that is already so is not copied."""
    if is_foreign(values) or not hasattr(values, "__array__"):
        return _from_sequence(values, degree)
    array = values if type(values) is np.ndarray else np.asarray(_unmasked(np.asanyarray(values)))
    if array.dtype.kind == "f" and array.dtype.itemsize <= 8:
        return array.astype(np.float64, copy=False)
    if array.dtype.kind in "bi" or (array.dtype.kind == "u" and int(array.max(initial=0)) < 2**63):
        return array.astype(np.int64, copy=False)
    if array.dtype.kind in "fuOU":
        return array.astype(object, copy=False)
    raise TypeError(f"expected an array of real numbers, got dtype {array.dtype}")


def as_integers(values: Any, degree: int | None = None) -> Array:
    """An array of int64, or of objects that the extension will hold to being integers."""
    array = as_array(values, degree)
    if array.dtype != np.float64:
        return array
    return array.astype(np.int64 if ((abs(array) < 2**63) & (array == np.trunc(array))).all() else object)


def wholes(values: Iterable[Any], degree: int | None = None) -> Array:
    """One row of integers, packed. With a `degree`, it may come as polynomials."""
    if isinstance(values, (str, bytes, set, frozenset, dict)):
        raise TypeError(f"expected a sequence of integers, got {type(values).__name__}")
    array = as_integers(
        values if isinstance(values, (np.ndarray, list)) or is_foreign(values) else list(values), degree
    )
    if array.ndim == 2 and (array.shape[1] == degree or 1 in array.shape):
        array = array.ravel()
    if array.ndim != 1:
        raise TypeError(f"expected a sequence of integers, got the shape {array.shape}")
    return packed(array, array.shape)


def listed(values: Any) -> Any:
    """An array as lists of Python's numbers, and anything else as it is."""
    return _unmasked(values).tolist() if isinstance(values, np.ndarray) else values


def filled(polynomials: list[Any], n: int | None) -> list[Any]:
    """Numbers and lists of coefficients, all with n of them where some were left off or n is given."""
    if n is None and Polynomial not in set(map(type, polynomials)):
        return polynomials
    lists = [list(one) if is_array(one) else [one] for one in polynomials]
    longest = max(map(len, lists), default=1)
    if n is None and longest.bit_count() != 1:
        raise InvalidArgument(f"a polynomial of degree {longest - 1} does not show the ring's degree; give n=")
    n = longest if n is None else index(n)
    if not longest <= n <= 2**22:
        raise InvalidArgument(f"n must be a power of two from {longest}, the most coefficients given, to 2**22")
    return [one + [0] * (n - len(one)) for one in lists]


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
