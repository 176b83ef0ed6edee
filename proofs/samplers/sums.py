"""The sums of weights in sampler/quantile/sum_step.cc and narrow_arithmetic-inl.h, to nearest. Here b = 1/2σ²."""

import math
from collections.abc import Sequence
from fractions import Fraction

from proofs import sollya
from proofs.claim import Check, Claims
from proofs.expression import Expr, apply, find, fuse, ideal, nodes, replace, substitute, two_to, variables
from proofs.gappa import NEAREST, Theorem, between, on_grid, within
from proofs.polynomial import Polynomial, expand, monomial, paths
from proofs.recording import Recording, Row
from proofs.relative import SLACK, U, compound, path_error
from proofs.samplers.exponential import polynomial_claims, take_apart

LEAST_SIGMA = Fraction(999, 10000)
GREATEST_X = 101
# Times b.
EXPONENT_ERROR = 26 * U


def exp_error(x: Fraction) -> Fraction:
    """The relative error of ExpOfMinus."""
    return (2 * x + 32) * U


def _forms(code: Recording, name: str, *inputs: Expr) -> dict[str, list[Expr]]:
    """The results with fused operations and without, where that makes a difference."""
    fused, unfused = (fuse(code.run(name, *inputs), is_fused) for is_fused in (True, False))
    return {name: fused} | ({} if fused == unfused else {f"{name}, unfused": unfused})


def exponential(code: Recording) -> Claims:
    """exp(-x) = 2^-k·exp(r), for r = k·ln 2 - x."""
    reach, ln2_error, rounding, cut = Fraction(35, 100), U / 4, 20 * U, U / 8
    per_x, at_zero = Fraction(9, 5), 4
    [x] = variables("x")
    for name, [result] in (_forms(code, "sum.exp", x) | _forms(code, "narrow.exp", x)).items():
        value, k = take_apart(result)
        [r] = [node for node in nodes(value) if node.op == "round" and node.args[0].args[-1] is x]
        ln2 = ideal(substitute([r], {k: 1, x: 0})[0]).value
        yield sollya.AtMost(f"{name}, its ln 2", f"abs({sollya.point(ln2)} - log([2]))", ln2_error)
        theorem = Theorem(f"{name}, the argument")
        theorem.assume(between(x, 0, GREATEST_X))
        error = r - (k * (ln2 + theorem.variable("ln2_error", -ln2_error, ln2_error)) - x)
        theorem.cancel(r, k, error)
        yield theorem.prove(
            on_grid(k), between(k, -1, 150), within(r, reach), within(error / (per_x * x + at_zero), U), split=x
        )
        yield from polynomial_claims(name, value, r, reach, NEAREST, rounding, cut)
    # The sum is convex in x.
    ends = (Fraction(0), Fraction(GREATEST_X))
    yield Check(
        "the errors add up", all(compound((per_x * x + at_zero) * U, rounding, cut) <= exp_error(x) for x in ends)
    )


def _exponents(results: Sequence[Expr], exp: Expr, x: Expr, sigma: Expr, center: Expr) -> list[tuple[Expr, Expr]]:
    """The two exponentials among the results, up and then down, each with its argument."""
    found = [(node, parts[x]) for node, parts in find(exp, *results).items()]
    exact = [expand((1 + sign * 2 * center) / (2 * sigma * sigma)) for sign in (-1, 1)]
    return sorted(found, key=lambda pair: exact.index(expand(ideal(pair[1]))))


def exponents(code: Recording) -> Claims:
    """b·(1 ∓ 2c), from a σ that is right to one part in 2^51, and a center that is right to 2^-53."""
    x, sigma, center = variables("x sigma center")
    for name, exp, twice in (("sum.sums.2", "sum.exp", 1), ("narrow.sums", "narrow.exp", 2)):
        found = _exponents(code.run(name, sigma, twice * center), code.run(exp, x)[0], x, sigma, center)
        for sign, (_, computed) in zip((-1, 1), found, strict=True):
            theorem = Theorem(f"{name}, the range of b·(1 + {sign}·2c)")
            theorem.assume(between(sigma, LEAST_SIGMA / SLACK, 8), within(center, Fraction(1, 2)))
            theorem.example(sigma, 1)
            yield theorem.prove(between(computed, 0, GREATEST_X))

            # Scaled to 1 ≤ σ ≤ 2.
            theorem = Theorem(f"{name}, its error")
            true_sigma, off = theorem.variable("true_sigma", 1, 2), theorem.variable("off", -U, U)
            theorem.approximation("sigma", true_sigma, two_to(-51))
            theorem.assume(within(center, Fraction(1, 2)))
            b, (its_b, its_side) = Fraction(1, 2) / (true_sigma * true_sigma), computed.args[0].args
            side = 1 + sign * 2 * (center + off)
            error = (computed - b * side) / b
            theorem.cancel(its_side.args[0] - side)
            parts = (computed - its_b * its_side) / b + (its_b - b) / b * its_side + (its_side - side)
            theorem.hint(error, parts, b, true_sigma)
            theorem.hint(its_b * its_side / b, (1 + (its_b - b) / b) * its_side, b, true_sigma)
            yield theorem.prove(within(error, EXPONENT_ERROR))


def _cdf_claims(code: Recording, name: str, exp: str, least: Fraction, greatest: Fraction) -> Claims:
    """For σ from `least` to `greatest`. The sums run from the furthest one below 0 to the furthest above."""
    x, sigma, center, up, down, floor = variables("x sigma center up down floor")
    results = code.run(name, sigma, center if exp == "sum.exp" else 2 * center)
    (up_node, _), (down_node, _) = _exponents(results, code.run(exp, x)[0], x, sigma, center)
    results = substitute(results, {up_node: up, down_node: down})
    # A ratio that is kept from underflow adds at most that floor to each weight.
    floors = [parts[floor].value for parts in find(apply("max", x, floor), *results).values()]
    results = replace(results, apply("max", x, floor), x)
    reach = len(results) // 2 - 1

    def weights(js: range, sign: int = 1) -> Polynomial:
        return {monomial((up, j * (j + 1) // 2), (down, j * (j - 1) // 2)): Fraction(sign) for j in js}

    wanted = [weights(range(-i, 0), -1 if exp == "sum.exp" else 1) for i in range(reach, -1, -1)]
    wanted += [weights(range(i + 1)) for i in range(reach + 1)]
    terms = paths(*results)
    found = [{path.factors: path.coefficient for path in each} for each in terms]
    yield Check(f"{name} has the right terms", found == wanted and list(map(len, terms)) == list(map(len, wanted)))

    b = SLACK / (2 * least**2)
    factor_error = compound(EXPONENT_ERROR * b, exp_error(2 * b))
    sum_error = max(path_error(path, U, {up: factor_error, down: factor_error}) for each in terms for path in each)
    # A decision rests on three sums, none above the total, and takes fewer than 16 roundings of its own.
    rounding = compound(3 * sum_error, 16 * U, 2 * reach * max(floors, default=0))
    least_b = sollya.point(1 / (2 * SLACK * greatest**2))
    tails = f"2*exp(-{least_b}*{reach * (reach + 1)})/(1 - exp(-{least_b}*{2 * (reach + 1)}))"
    yield sollya.AtMost(
        f"{name}, rounding and tails", f"{sollya.point(rounding)} + {tails}", code.constants("sum")["error"]
    )


def cdf(code: Recording) -> Claims:
    constants = code.constants("sum")
    per_sigma, extra, limit = constants["reach_per_sigma"], constants["extra_reach"], constants["sigma_limit"]
    for reach in range(math.floor(per_sigma * LEAST_SIGMA + extra), math.floor(per_sigma * limit + extra) + 1):
        least, greatest = max((reach - extra) / per_sigma, LEAST_SIGMA), min((reach + 1 - extra) / per_sigma, limit)
        yield from _cdf_claims(code, f"sum.sums.{reach}", "sum.exp", least, greatest)
    yield from _cdf_claims(code, "narrow.sums", "narrow.exp", LEAST_SIGMA, Fraction(1))


def uses(code: Recording) -> Claims:
    """SummedCdf keeps to the constants that `cdf` proves, for each σ that is a multiple of 1/256."""
    constants = code.constants("sum")
    per_sigma, extra = constants["reach_per_sigma"], constants["extra_reach"]
    yield Check(
        "its sums have that reach",
        all(row["reach"] == math.floor(per_sigma * row["sigma"] + extra) for row in code.rows("sum.reach")),
    )
    decisions = code.rows("sum.decision")

    def room(row: Row) -> Fraction:
        gap = min(row["leading"] / 2**32 - row["below"], row["above"] - (row["leading"] + 1) / 2**32)
        return gap - constants["error"] + 16 * U

    def slope(sigma: Fraction) -> Fraction:
        """Of the cdf in the center."""
        return 1 / sigma if sigma >= Fraction(2, 5) else Fraction(1001, 1000) / sigma**2

    yield Check("a decision stays kError from both steps", all(room(row) >= 0 for row in decisions))
    yield Check(
        "so it does throughout its margin", all(room(row) >= row["margin"] * slope(row["sigma"]) for row in decisions)
    )
