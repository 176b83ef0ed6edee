"""Pairs of doubles to nearest: sampler/quantile/fine_arithmetic-inl.h and ring/pairs-inl.h."""

from collections.abc import Iterable
from fractions import Fraction

from proofs.claim import Check, Claims
from proofs.expression import (
    Expr,
    apply,
    find,
    fuse,
    ideal,
    lift,
    match,
    nodes,
    replace,
    rounded,
    substitute,
    two_to,
    variables,
)
from proofs.gappa import ANY, Theorem, between, on_grid, within
from proofs.polynomial import monomial, paths
from proofs.recording import Recording
from proofs.relative import SLACK, U, at_least_termwise, compound, prove_sizes
from proofs.samplers import quantile

FINE_DEGREE = 11
# What the offset's rounding may add to y: the first, and σ times the second.
OFFSET_ERROR, OFFSET_ERROR_PER_SIGMA = two_to(-48), two_to(-76)


def with_exact_steps(roots: Iterable[Expr]) -> list[Expr]:
    """Where the code has the very operations of Knuth's sum or of a fused product, takes them to be exact."""
    a, b = variables("a b")
    both, product = rounded(a + b), rounded(a * b)
    b_part = rounded(both - a)
    roots = replace(roots, rounded(rounded(a - rounded(both - b_part)) + rounded(b - b_part)), a + b - both)
    roots = replace(roots, rounded(apply("maybe", a * b) - product), a * b - product)
    return replace(roots, rounded(apply("maybe", a * b) + -product), a * b - product)


def fine_deviation(code: Recording) -> Claims:
    """high + low = a + u + H(a, u), where H is summed in plain doubles, from u rounded to one."""
    linear_error, small = two_to(-84), two_to(-38)
    theorem = Theorem("the linear terms", ANY)
    a, a_low = theorem.variable("a", 0, quantile.GREATEST_A), theorem.variable("a_low", -8 * U, 8 * U)
    slope, slope_low = (
        theorem.variable("slope", 0, quantile.GREATEST_SLOPE),
        theorem.variable("slope_low", -two_to(-66), two_to(-66)),
    )
    distance, distance_low = (
        theorem.variable("distance", -(2**25), 2**25),
        theorem.variable("distance_low", -two_to(-28), 0),
    )
    theorem.assume(within(distance * slope, quantile.GREATEST_U), within(distance * slope_low, quantile.GREATEST_U * U))
    high, low, radius = with_exact_steps(code.run("fine.deviation", a, a_low, slope, slope_low, distance, distance_low))

    step, rest, higher = variables("step rest higher")
    [series] = code.run("fine.higher_terms", a, step)
    [(last_sum, parts)] = [item for item in find(rounded(rest + series), high).items() if item[1][a] is a]
    # The last rounding is one more on each path of H, and next to nothing on the rest.
    [result] = substitute([high + low], {last_sum: parts[rest] + higher})
    theorem.assume(within(higher, 1))
    u = (distance + distance_low) * (slope + slope_low)
    errors = [result - (a + a_low + u + higher), parts[step].args[0] - u]
    theorem.cancel(*errors, parts[rest])
    yield theorem.prove(*(within(error, linear_error) for error in errors), within(parts[rest], small))

    exact = {key: c for key, c in quantile.deviation_terms(FINE_DEGREE).items() if key[1] >= 2}
    found = {path.factors: path for path in paths(series)[0]}
    yield Check("H has the terms of the series", len(paths(series)[0]) == len(found) == len(exact))
    # H's slopes in a and u are below 1, so the table and the errors above count at most twice.
    needed = lift(2 * (quantile.A_ERROR + quantile.SLOPE_ERROR * quantile.GREATEST_U + linear_error) + small * U)
    # The unread digits, the terms left out by fact (3) of normal_table.h, and the share of the offset.
    needed += 2 * two_to(-64) * quantile.GREATEST_SLOPE + Fraction(291, 100) / Fraction(585, 10) ** (FINE_DEGREE + 1)
    needed += OFFSET_ERROR_PER_SIGMA
    for (i, k), c in exact.items():
        path = found[monomial((a, i), (step, k))]
        error = abs(path.coefficient - c) + path.coefficient * compound((path.roundings + 1 + i + k) * U)
        needed += error * (a**i * step**k if k <= 3 else quantile.GREATEST_A_U**i * quantile.GREATEST_U ** (k - i))
    [radius] = substitute([radius], {apply("abs", parts[step]): step, parts[step]: step})
    yield Check("the radius covers it all", at_least_termwise(radius, needed * Fraction(101, 100), U))


def fine_offset(code: Recording) -> Claims:
    """For 1 ≤ σ ≤ 2^64, right to one part in 2^100."""
    sigma, sigma_low, w, w_low, w_radius, factor = variables("sigma sigma_low w w_low w_radius factor")
    results = with_exact_steps(code.run("fine.offset", sigma, sigma_low, w, w_low, w_radius))
    whole, rest, radius = substitute(results, {apply("min", sigma, lift(2**64)): sigma})
    [correction] = [x.args[1] for x in nodes(rest) if x.op == "mul" and x.args[0] is w and x.args[1].op == "round"]
    yield Check(
        "it has the series of series_bound.h",
        quantile.has_coefficients_of(ideal(correction), quantile.correction(sigma, w)),
    )

    theorem = Theorem("the rounding of the correction", ANY)
    true_sigma, true_w = (
        theorem.variable("true_sigma", 1 / SLACK, 2**65),
        theorem.variable("true_w", -quantile.GREATEST_W, quantile.GREATEST_W),
    )
    theorem.approximation("sigma", true_sigma, 2 * U)
    theorem.approximation("w", true_w, 2 * U)
    [exact] = substitute([w * ideal(correction)], {sigma: true_sigma, w: true_w})
    yield theorem.prove(within(w * correction - exact, OFFSET_ERROR / 4), within(correction, Fraction(1, 16)))

    [rest] = substitute([rest], {correction: factor})
    for power in range(0, 64, 16):
        theorem = Theorem(f"the rounding of the rest, for σ from 2^{power}", ANY)
        least, greatest = two_to(power), two_to(power + 16)
        theorem.assume(
            between(sigma, least, greatest), within(sigma_low, U * greatest), within(factor, Fraction(1, 16))
        )
        theorem.assume(within(w, quantile.GREATEST_W), within(w_low, U * quantile.GREATEST_W))
        theorem.example(sigma, least)
        off = theorem.variable("off", -greatest / 2**100, greatest / 2**100)
        error = whole + rest - ((sigma + sigma_low + off) * (w + w_low) + w * factor)
        size = 2 + greatest / 2**48
        theorem.cancel(error, rest)
        # A decision adds the center, which is off by 2^-53, and the radius.
        spare = OFFSET_ERROR * 3 / 4 + OFFSET_ERROR_PER_SIGMA * least - U * (size + 3)
        yield theorem.prove(within(error, spare), within(rest, size))

    least_radius = quantile.padded_remainder(code, sigma, w) + sigma * w_radius / SLACK + OFFSET_ERROR
    yield Check("the radius covers it all", at_least_termwise(radius, least_radius, U, {sigma: 2 * U}))


def fine_decision(code: Recording) -> Claims:
    """The margin of one draw, or of a batch's. It is off by what `fine_offset` leaves for a decision."""
    center, rest, radius, gap = variables("center rest radius gap")
    nearest, margin = code.run("fine.round", center, rest, radius)
    parts = match(rounded(rounded(Fraction(1, 2) - apply("abs", gap)) - radius), margin)
    if parts is None or parts[radius] is not radius:
        raise ValueError("the margin is not 1/2 less a distance and the radius")
    error = parts[gap] - (center + rest - nearest)
    for power in range(16, 80, 16):
        size = 2 + two_to(power - 48)
        theorem = Theorem(f"for σ up to 2^{power}", sharp=True)
        theorem.assume(within(center, Fraction(1, 2)), within(rest, size))
        theorem.cancel(error, parts[gap].args[0])
        # The center takes one more U, and the margin's two roundings half of one.
        yield theorem.prove(within(error, U * (size + Fraction(3, 2))), on_grid(nearest))


def klein(code: Recording) -> Claims:
    """Roundoff(kPaired), for pairs with |low| ≤ 2^-53·|high|. Normal's three operations are taken to be exact."""
    bound = code.constants("klein")["roundoff"] / SLACK
    first, rest = variables("first rest")
    both = rounded(first + rest)

    def claim(operation: str, a_size: Fraction, c_size: Fraction) -> Theorem:
        theorem = Theorem(f"{operation}, for |a| ≤ {a_size}, |b| ≤ 1 and |c| ≤ {c_size}", guided=True)
        inputs = []
        for name, size in (("a", a_size), ("b", Fraction(1)), ("c", c_size)):
            inputs += [theorem.variable(name, -size, size), theorem.variable(f"{name}_low", -U * size, U * size)]
        a, b, c = (inputs[i] + inputs[i + 1] for i in (0, 2, 4))
        exact = {"sum": a + b, "difference": a - b, "product": a * b, "plus": c + a * b, "minus": c - a * b}
        results = fuse(with_exact_steps(code.run(f"klein.{operation}", *inputs)))
        high, low = replace(results, rounded(rest - rounded(both - first)), first + rest - both)
        return prove_sizes(theorem, {high + low - exact[operation]: bound})

    # Scaled so that |a| + |b|, or |a·b|, or |c| + 2·|a·b| is 1.
    for operation in ("sum", "difference", "product"):
        yield claim(operation, Fraction(1), Fraction(0))
    for operation in ("plus", "minus"):
        for least, greatest in ((0, 1), (1, 2), (2, 4)):
            yield claim(operation, (1 - Fraction(least, 4)) / 2, Fraction(greatest, 4))
