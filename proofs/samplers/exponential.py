"""What the exponentials share: each is a power of two times a polynomial in what is left of the argument."""

from fractions import Fraction

from proofs import sollya
from proofs.claim import Claims
from proofs.expression import Expr, apply, ideal, match, rounded, substitute, variables
from proofs.gappa import Theorem, near, within
from proofs.polynomial import coefficients


def take_apart(result: Expr) -> tuple[Expr, Expr]:
    """The polynomial's value and the k of 2^-k. Their product is exact, as no k comes near underflow."""
    value, k = variables("value k")
    parts = match(rounded(value * apply("half_to_the", k)), result)
    if parts is None:
        raise ValueError("an exponential does not end with a power of two")
    return parts[value], parts[k]


def polynomial_claims(
    name: str, value: Expr, argument: Expr, reach: Fraction, direction: str, rounding: Fraction, cut: Fraction
) -> Claims:
    """For |argument| ≤ reach, the value is exp(argument) but for these two relative errors."""
    [r] = variables("r")
    [value] = substitute([value], {argument: r})
    theorem = Theorem(f"{name}, the rounding of the polynomial", direction)
    theorem.assume(within(r, reach))
    yield theorem.prove(near(value, ideal(value), rounding))
    yield sollya.approximates_exp(f"{name}, the polynomial", coefficients(ideal(value), r), reach, cut)
