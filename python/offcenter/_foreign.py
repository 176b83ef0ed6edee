"""Reads the objects of Sage, SymPy, python-flint, fpylll and pandas, without importing any of them.

A type is known by its library and its name, or those of a base class. Nothing is read because it can be iterated:
a data frame yields its labels, and some polynomials their leading coefficient first.
"""

import functools
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

from ._errors import InvalidArgument, OutOfRange

# An irrational number is evaluated to this many bits, and then rounded to 53.
_WORKING_BITS = 256


class Polynomial(list[Any]):
    """Coefficients, constant term first, whose trailing zeros may have been left off."""


@functools.lru_cache(maxsize=1024)
def _names(kind: type) -> tuple[str, ...]:
    return tuple(f"{str(base.__module__).partition('.')[0]}.{base.__name__}" for base in kind.__mro__)


def _lookup(table: dict[str, Callable[[Any], Any]], value: object) -> Callable[[Any], Any] | None:
    kind: type = type(value)
    return next((table[name] for name in _names(kind) if name in table), None)


def _sage_quotient(value: Any) -> Any:
    modulus = value.parent().modulus().list()
    if modulus != [1, *[0] * (len(modulus) - 2), 1]:
        raise InvalidArgument("a quotient ring's modulus must be x^N + 1")
    return value.list()


def _sage_module(value: Any) -> Any:
    if value.inner_product_matrix() != 1:
        raise TypeError(
            f"expected a lattice under the dot product, got {type(value).__name__} with a form of its own, as an "
            "IntegralLattice has; for its Gram matrix G, PeikertSampler(covariance=σ²·G⁻¹) draws the coordinates"
        )
    return value.basis_matrix().rows()


def _sage_expression(value: Any) -> Any:
    variables = value.variables()
    return Polynomial(value.list()) if len(variables) == 1 and value.is_polynomial(variables[0]) else value


def _sympy_polynomial(value: Any) -> Any:
    if not value.is_univariate:
        return value
    coefficients = value.all_coeffs()[::-1]
    # SymPy shows residues around zero.
    return Polynomial([c % value.get_modulus() for c in coefficients] if value.domain.is_FiniteField else coefficients)


def _sympy_expression(value: Any) -> Any:
    polynomial = value.as_poly(*value.free_symbols) if len(value.free_symbols) == 1 else None
    return value if polynomial is None else _sympy_polynomial(polynomial)


def _numpy_polynomial(value: Any) -> Any:
    if not np.array_equal(value.domain, value.window):
        raise InvalidArgument("this Polynomial's coefficients are those of a shifted variable; give its convert()")
    return Polynomial(value.coef)


_READERS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(("sage.Integer", "sage.IntegerMod_abstract", "sympy.Integer"), int),
    **dict.fromkeys(("flint.fmpz", "flint.nmod", "flint.fmpz_mod"), int),
    "sympy.ModularInteger": lambda value: int(value) % int(value.mod),
    "sage.Polynomial": lambda value: Polynomial(value.list()),
    "sage.PolynomialQuotientRingElement": _sage_quotient,
    "sage.FreeModuleElement": lambda value: value.list(),
    "sage.Matrix": lambda value: value.rows(),
    "sage.FreeModule_generic": _sage_module,
    "sage.Expression": _sage_expression,
    "sympy.Poly": _sympy_polynomial,
    "sympy.PolyElement": lambda value: Polynomial(value.to_dense()[::-1]) if value.ring.ngens == 1 else value,
    "sympy.Expr": _sympy_expression,
    "sympy.DomainMatrix": lambda value: value.to_list(),
    **dict.fromkeys(("sympy.MatrixBase", "sympy.NDimArray"), lambda value: value.tolist()),
    **dict.fromkeys(("sympy.Tuple", "fpylll.IntegerMatrixRow"), list),
    "fpylll.IntegerMatrix": lambda value: [list(value[i]) for i in range(value.nrows)],
    **{
        f"flint.{ring}_poly": lambda value: Polynomial(value.coeffs())
        for ring in ("fmpz", "fmpq", "nmod", "fmpz_mod", "arb")
    },
    **{f"flint.{ring}_mat": lambda value: value.tolist() for ring in ("fmpz", "fmpq", "nmod", "fmpz_mod", "arb")},
    "numpy.poly1d": lambda value: Polynomial(value.coeffs[::-1]),
    "numpy.Polynomial": _numpy_polynomial,
}


def is_foreign(value: object) -> bool:
    """Whether `unfold` knows its type."""
    return _lookup(_READERS, value) is not None


def is_integer_type(kind: type) -> bool:
    """Whether `unfold` makes an int of it."""
    return next((_READERS[name] for name in _names(kind) if name in _READERS), None) is int


def is_fmpq(kind: type) -> bool:
    return _names(kind)[0] == "flint.fmpq"


def unfold(value: Any) -> Any:
    """A polynomial, vector or matrix as a list, and an integer or a residue as an int. The rest stays as it is."""
    read = _lookup(_READERS, value)
    return value if read is None else read(value)


def from_pandas(value: Any) -> Any:
    """The values of a DataFrame or a Series, as an array or as rows. The rest stays as it is."""
    kind: type = type(value)
    if "pandas.NDFrame" not in _names(kind):
        return value
    if value.isna().to_numpy().any():
        raise InvalidArgument(f"the {kind.__name__} has a missing value")
    if value.ndim == 1 or value.empty or len(set(value.dtypes)) == 1:
        return value.to_numpy()
    # One type for all columns would round large integers.
    return list(zip(*(column.to_numpy() for _, column in value.items()), strict=True))


def from_binary(value: Any) -> Fraction:
    """A float of SymPy's or mpmath's."""
    negative, mantissa, exponent, _ = value._mpf_
    if not mantissa and exponent:
        raise InvalidArgument(f"expected a finite number, got {value}")
    if abs(exponent) > 400_000:
        raise OutOfRange("a number's binary exponent may be at most 400000 in size")
    return (-1 if negative else 1) * int(mantissa) * Fraction(2) ** operator.index(exponent)


def _sage_constant(value: Any) -> tuple[Any, bool]:
    try:
        return value.numerical_approx(_WORKING_BITS).numerical_approx(53), True
    except TypeError:
        raise TypeError(f"expected a real number, got {type(value).__name__}") from None


def _sympy_constant(value: Any) -> tuple[Any, bool]:
    if not (value.is_number and value.is_real) or value.is_Rational or value.is_Float:
        return value, False
    precise = value.evalf(_WORKING_BITS // 3)
    return type(precise)(precise, precision=53), True


def _ball(value: Any) -> tuple[Any, bool]:
    if not value.is_exact():
        raise InvalidArgument("an arb with a radius is not one number; give its mid()")
    return value, False


_CONSTANTS: dict[str, Callable[[Any], Any]] = {
    "sage.Expression": lambda value: (value.pyobject(), False) if value.is_numeric() else _sage_constant(value),
    **dict.fromkeys(("sage.AlgebraicNumber_base", "sage.NumberFieldElement"), _sage_constant),
    "sympy.Expr": _sympy_constant,
    "flint.arb": _ball,
}


def from_symbolic(value: Any) -> tuple[Any, bool]:
    """A constant such as 8/sqrt(2*pi) as a plain number of its library, and whether that had to be rounded."""
    read = _lookup(_CONSTANTS, value)
    return (value, False) if read is None else read(value)


_PRECISIONS: dict[str, Callable[[Any], Any]] = {
    "builtins.float": lambda _: 53,
    "numpy.floating": lambda value: np.finfo(value.dtype).nmant + 1,
    **dict.fromkeys(("sage.RealNumber", "sage.RealDoubleElement"), lambda value: value.prec()),
    "sympy.Float": lambda value: value._prec,
    "mpmath._mpf": lambda value: value.context.prec,
    "gmpy2.mpfr": lambda value: value.precision,
}


def significant_bits(value: Any) -> int | None:
    """Those of a floating-point number, and None for any other."""
    read = _lookup(_PRECISIONS, value)
    return None if read is None else int(read(value))
