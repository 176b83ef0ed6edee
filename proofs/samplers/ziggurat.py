"""The curve and the height checks of sampler/ziggurat/, in any rounding mode."""

from fractions import Fraction

from proofs import sollya
from proofs.claim import Check, Claims
from proofs.expression import ONE, ZERO, ideal, nodes, rounded, substitute, two_to, variables
from proofs.gappa import ANY, Theorem, at_least, between, within
from proofs.polynomial import expand, paths
from proofs.recording import Recording
from proofs.relative import U_ANY, compound
from proofs.samplers.exponential import polynomial_claims, take_apart

# The share of Curve::kMargin that the curve's own error may take.
CURVE_SHARE = Fraction(1, 4)
# Layout::Distance cuts the offset to 52 bits, in columns, and then rounds once.
OFFSET_CUT = two_to(-52)
# What the unread digits of a height may add.
HEIGHT_STEP = two_to(-53)


def curve(code: Recording) -> Claims:
    """ρ = 2^-t for t = distance²·scale, out to 24σ. The distance is scaled to 1 ≤ σ < 2."""
    greatest_t, reach = 416, Fraction(347, 1000)
    t_error, r_error, rounding, cut = 2100 * U_ANY, U_ANY, 8 * U_ANY, 58 * U_ANY
    theorem = Theorem("the exponent", ANY)
    distance, scale = (
        theorem.variable("distance", 0, 48),
        theorem.variable("scale", Fraction(18, 100), Fraction(73, 100)),
    )
    # An offset is cut only for σ ≥ 2^13 columns.
    moved = distance + theorem.variable("cut", -OFFSET_CUT / 2**13, OFFSET_CUT / 2**13)
    theorem.assume(between(exact := distance * distance * scale, 0, greatest_t))
    given, stored = rounded(moved), rounded(scale)
    value, k = take_apart(*code.run("ziggurat.rho", given, stored))
    computed = rounded(rounded(given * given) * stored)
    theorem.cancel(shift := ideal(computed) - exact)
    theorem.hint(ideal(computed), exact + shift)
    yield theorem.prove(within(computed - ideal(computed), t_error - U_ANY), within(shift, U_ANY))

    theorem = Theorem("what is left of it", ANY)
    t = theorem.variable("t", 0, greatest_t + 1)
    value, k = substitute([value, k], {computed: t})
    [product] = [node for node in nodes(value) if node.op == "mul" and node.args[0] is rounded(k - t)]
    r, ln2 = rounded(product), product.args[1].value
    theorem.cancel(r, k - t, error := r - (k - t) * ln2)
    yield theorem.prove(
        between(k, 0, greatest_t + 2), within(k - t, Fraction(51, 100)), within(r, reach), within(error, r_error)
    )

    yield from polynomial_claims("ρ", value, r, reach, ANY, rounding, cut)
    point = sollya.point
    exponent = f"log([2])*{point(t_error)} + {point(r_error)} + abs({point(ln2)} - log([2]))"
    limit = code.constants("ziggurat")["margin"] * CURVE_SHARE
    yield sollya.AtMost("the sum of the errors", f"exp({exponent})*{point(1 + compound(rounding, cut))} - 1", limit)


def chord(code: Recording) -> Claims:
    """Each comparison that leads to an answer holds for the true numbers too. Lengths are below 2^26 columns."""
    for side, answer in (("under", ONE), ("over", ZERO)):
        theorem = Theorem(f"{side} the chord", ANY)
        bottom, top, sigma, distance = (theorem.variable(x, -1, 2**26) for x in ("bottom", "top", "sigma", "distance"))
        least = theorem.variable("least", 0, 1)
        given = rounded(distance + theorem.variable("cut", -OFFSET_CUT, OFFSET_CUT))
        *sides, result = code.run(f"ziggurat.{side}_chord", bottom, top, rounded(sigma), given, least)
        inner = bottom - (least + theorem.variable("unread", 0, HEIGHT_STEP)) * (bottom - top)
        gaps = [sigma - bottom, inner - distance] if answer is ONE else [top + 1 - sigma, distance - (inner + 1)]
        spare = [gap - (larger - smaller) for gap, smaller, larger in zip(gaps, sides[::2], sides[1::2], strict=True)]
        theorem.cancel(*spare)
        yield theorem.prove(*(at_least(x, 0) for x in spare))
        yield Check(f"the answer is {side}", result is answer)


def height(code: Recording) -> Claims:
    """The same against the curve. No term is negative."""
    inputs = bottom, rise, peak, rho, least = variables("bottom rise peak rho least")
    rho_error = code.constants("ziggurat")["margin"] * CURVE_SHARE
    for side, answer, fraction in (("under", ONE, least + HEIGHT_STEP), ("over", ZERO, least)):
        smaller, larger, result = code.run(f"ziggurat.{side}_curve", *inputs)
        level, scaled_curve = (smaller, larger) if answer is ONE else (larger, smaller)
        level_paths, [path] = paths(level, scaled_curve)
        error = compound(rho_error, (path.roundings + max(term.roundings for term in level_paths)) * U_ANY)
        yield Check(
            f"{side} the curve",
            result is answer
            and expand(ideal(level)) == expand(bottom + fraction * rise)
            and [path.factors] == list(expand(peak * rho))
            and (path.coefficient * (1 + error) <= 1 if answer is ONE else path.coefficient * (1 - error) >= 1),
        )
