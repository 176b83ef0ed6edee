"""Reads the numbers, polynomials and matrices of Sage, SymPy and fpylll, without importing any of them."""

import operator
from fractions import Fraction
from typing import Any

from ._errors import InvalidArgument, OutOfRange

# An irrational number is evaluated to this many bits, and then rounded to 53.
_WORKING_BITS = 256


class Polynomial(list[Any]):
    """Coefficients, constant term first, whose trailing zeros may have been left off."""


def is_foreign(value: object) -> bool:
    return type(value).__module__.startswith(("sage.", "sympy.", "fpylll."))


def unfold(value: Any) -> Any:
    """A polynomial, vector or matrix as a list. A number stays as it is, unless it is an integer."""
    library = type(value).__module__.partition(".")[0]
    if library == "sage":
        return _unfold_sage(value)
    if library == "sympy":
        return _unfold_sympy(value)
    if hasattr(value, "nrows"):
        return [list(value[i]) for i in range(value.nrows)]
    return list(value) if hasattr(value, "__len__") else value


def _unfold_sage(value: Any) -> Any:
    kinds = {kind.__name__ for kind in type(value).__mro__}
    if "Integer" in kinds:
        return int(value)
    if "Polynomial" in kinds:
        return Polynomial(value.list())
    if "PolynomialQuotientRingElement" in kinds:
        modulus = value.parent().modulus().list()
        if modulus != [1, *[0] * (len(modulus) - 2), 1]:
            raise InvalidArgument("a quotient ring's modulus must be x^N + 1")
        return value.list()
    if "FreeModuleElement" in kinds:
        return value.list()
    if "Matrix" in kinds:
        return value.rows()
    if hasattr(value, "basis_matrix"):
        return value.basis_matrix().rows()
    if "Expression" in kinds and len(value.variables()) == 1 and value.is_polynomial(value.variables()[0]):
        return Polynomial(value.list())
    return value


def _unfold_sympy(value: Any) -> Any:
    if hasattr(value, "tolist"):
        return value.tolist()
    if getattr(value, "is_Integer", False):
        return int(value)
    polynomial = value
    if not getattr(value, "is_Poly", False):
        symbols = getattr(value, "free_symbols", ())
        polynomial = value.as_poly(*symbols) if len(symbols) == 1 and hasattr(value, "as_poly") else None
    if polynomial is None or not polynomial.is_univariate:
        return list(value) if hasattr(value, "__len__") else value
    return Polynomial(reversed(polynomial.all_coeffs()))


def from_binary(value: Any) -> Fraction:
    """A float of SymPy's or mpmath's."""
    negative, mantissa, exponent, _ = value._mpf_
    if not mantissa and exponent:
        raise InvalidArgument(f"expected a finite number, got {value}")
    if abs(exponent) > 400_000:
        raise OutOfRange("a number's binary exponent may be at most 400000 in size")
    return (-1 if negative else 1) * int(mantissa) * Fraction(2) ** operator.index(exponent)


def from_symbolic(value: Any) -> tuple[Any, bool]:
    """A constant such as 8/sqrt(2*pi) as a plain number of its library, and whether that had to be rounded."""
    if hasattr(value, "pyobject") and value.is_numeric():
        return value.pyobject(), False
    if hasattr(value, "numerical_approx") and not hasattr(value, "__len__"):
        return value.numerical_approx(_WORKING_BITS).numerical_approx(53), True
    if getattr(value, "is_number", False) and value.is_real and not (value.is_Rational or value.is_Float):
        precise = value.evalf(_WORKING_BITS // 3)
        return type(precise)(precise, precision=53), True
    return value, False
