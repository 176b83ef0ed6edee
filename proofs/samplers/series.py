"""sampler/quantile/series_arithmetic-inl.h, in any rounding mode, fused or not."""

from fractions import Fraction

from proofs.claim import Check, Claims
from proofs.expression import Expr, apply, ideal, match, rounded, two_to, variables
from proofs.gappa import ANY, DIRECTIONS, Theorem, between, within
from proofs.polynomial import Monomial, expand, paths
from proofs.recording import Recording
from proofs.relative import SLACK, U_ANY, U, at_least_termwise, path_error
from proofs.samplers import quantile

# What each part may move c + y by, over σ. The rest is for the coefficients, the center and the radius itself.
DEVIATION_ROUNDING = two_to(-46)
OFFSET_ROUNDING = two_to(-37)
SUM_ROUNDING = two_to(-37)
ROUNDING = DEVIATION_ROUNDING + OFFSET_ROUNDING + SUM_ROUNDING + two_to(-40)
SIGMA_ERROR = two_to(-51)
# In floats, to nearest.
U_FLOAT = two_to(-24)
FLOAT_SIGMA_ERROR = two_to(-23)


def deviation(code: Recording) -> Claims:
    theorem = Theorem("the rounding of the quartic", ANY)
    a, slope = theorem.variable("a", 0, quantile.GREATEST_A), theorem.variable("slope", 0, quantile.GREATEST_SLOPE)
    distance = theorem.variable("distance", -(2**25), 2**25)
    theorem.assume(within(distance * slope, quantile.GREATEST_U))
    [stored_a] = variables("stored_a")
    theorem.assume(within(stored_a - a, quantile.GREATEST_A * U + quantile.A_ERROR))
    stored_slope = theorem.approximation("stored_slope", slope, U + 2 * quantile.SLOPE_ERROR)
    middle, _ = code.run("series.deviation", stored_a, stored_slope, distance)
    unrounded, radius = code.run("series.deviation", a, slope, distance)
    yield theorem.prove(within(middle - ideal(unrounded), DEVIATION_ROUNDING), within(middle, quantile.GREATEST_W))
    yield Check(
        "it is the series up to u⁴",
        quantile.has_coefficients_of(ideal(unrounded), quantile.deviation(a, distance * slope, 4)),
    )

    # The unread digits move n by 1/2, where the slope is at most 65/64 of the node's.
    least = Fraction(65, 128) * slope + (code.constants("series")["quartic_error"] + ROUNDING)
    yield Check("the radius covers it all", at_least_termwise(radius, least * SLACK, U_ANY, {slope: U_ANY}))


def offset(code: Recording) -> Claims:
    sigma, w, w_radius = variables("sigma w w_radius")
    middle, radius = code.run("series.offset", sigma, w, w_radius)
    exact = w * (sigma + quantile.correction(sigma, w))
    yield Check("it is the series of series_bound.h", quantile.has_coefficients_of(ideal(middle), exact))
    # Klein's sampler takes these intervals up to σ = 2^57.
    for power in range(0, 64, 8):
        theorem = Theorem(f"its rounding, for σ from 2^{power}", ANY)
        least = two_to(power) * code.constants("series")["least_sigma"] / SLACK
        theorem.assume(between(sigma, least, least * 2**8 * SLACK), within(w, quantile.GREATEST_W))
        theorem.example(sigma, least)
        computed, _ = code.run("series.offset", theorem.approximation("given", sigma, SIGMA_ERROR), w, w_radius)
        yield theorem.prove(within(computed - ideal(middle), OFFSET_ROUNDING * least))

    least_radius = quantile.padded_remainder(code, sigma, w) + sigma * w_radius / SLACK
    yield Check("the radius has the remainder", at_least_termwise(radius, least_radius, U_ANY, {sigma: SIGMA_ERROR}))
    theorem = Theorem("the padding covers the error of w")
    theorem.assume(within(w, quantile.GREATEST_W))
    moved = w + theorem.variable("off", -quantile.W_ERROR, quantile.W_ERROR)
    spare = code.constants("series")["remainder_offset"] * (quantile.REMAINDER_PADDING - 1)
    theorem.cancel(moved**4 - w**4)
    yield theorem.prove(within(moved**4 - w**4, spare))


def _greatest(term: Monomial, sigma: Expr, greatest_w: Fraction, over: int) -> Fraction:
    """Of w^i·σ^j over σ^over, for σ from 0.995 on."""
    powers = dict(term)
    power = powers.pop(sigma, 0) - over
    if power > 0:
        raise ValueError("a term grows with σ")
    return Fraction(995, 1000) ** power * greatest_w ** sum(powers.values())


def floats(code: Recording) -> Claims:
    """The same operations in floats, to nearest, where each constant is rounded once more."""
    sigma, w, w_radius = variables("sigma w w_radius")
    middle, radius = code.run("series.offset", sigma, w, w_radius)
    coarse = code.constants("coarse")
    rounding = sum(
        abs(path.coefficient)
        * _greatest(path.factors, sigma, coarse["reach"], 1)
        * path_error(
            path._replace(roundings=path.roundings + (path.coefficient != 1)), U_FLOAT, {sigma: FLOAT_SIGMA_ERROR}
        )
        for path in paths(middle)[0]
    )
    # The rest is for the rounding of σ times w's radius, for underflow, and for the caller's sum in doubles.
    yield Check("kOffsetRounding covers the offset's", rounding <= coarse["rounding"] * Fraction(9, 10))
    least = quantile.padded_remainder(code, sigma, w) + sigma * w_radius * (1 - two_to(-16))
    yield Check(
        "the radius has the remainder", at_least_termwise(radius, least, 2 * U_FLOAT, {sigma: FLOAT_SIGMA_ERROR})
    )
    yield Check("w is as near as the remainder needs", coarse["error"] < quantile.W_ERROR)


def slope(code: Recording) -> Claims:
    """What the radius of a width adds to y."""
    sigma, w, w_radius = variables("sigma w w_radius")
    middle, _ = code.run("series.offset", sigma, w, w_radius)
    greatest = sum(
        abs(c * dict(term)[sigma]) * _greatest(term, sigma, Fraction(quantile.GREATEST_W), 1)
        for term, c in expand(ideal(middle)).items()
    )
    yield Check("kSlopeInSigma bounds it", greatest * Fraction(101, 100) <= code.constants("series")["slope_in_sigma"])


def decision(code: Recording) -> Claims:
    """The distance of c + y from the integer, for |c| ≤ 2^50. From σ = 2^32 on, the radius is above 1/2."""
    center, y, radius, gap = variables("center y radius gap")
    whole, nearest, reach = code.run("series.round", center, y, radius)
    parts = match(rounded(apply("abs", gap) + radius), reach)
    if parts is None or parts[radius] is not radius:
        raise ValueError("the reach is not a distance plus the radius")
    rounder = code.constants("series")["rounder"]
    error = parts[gap] - (center + y - (whole - rounder) - (nearest - rounder))
    for direction in DIRECTIONS:
        for power in range(0, 32, 8):
            theorem = Theorem(f"for σ from 2^{power}, rounding {direction}", direction, sharp=True)
            theorem.assume(within(center, 2**50), within(y, 2 * quantile.GREATEST_W * two_to(power + 8)))
            theorem.cancel(error)
            in_binade = [between(x, 2**52, 2**53) for x in (whole, nearest)]
            yield theorem.prove(*in_binade, within(error, SUM_ROUNDING * two_to(power)))
