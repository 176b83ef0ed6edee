"""The estimates of sampler/cdt/, in any rounding mode."""

import itertools
from fractions import Fraction

from proofs import sollya
from proofs.claim import Check, Claims
from proofs.expression import Expr, ideal, rounded, substitute, total, variables
from proofs.gappa import ANY, Theorem, near, within
from proofs.polynomial import coefficients, expand, monomial, paths
from proofs.recording import Recording
from proofs.relative import SLACK, U_ANY, U, compound

# Of a double that is nearest to a tight ball.
STORED = U * SLACK
# Relative errors of the tilt before its squarings.
SERIES_ROUNDING = Fraction(5, 2) * U_ANY
SERIES_CUT = U_ANY / 32


def tilt(code: Recording) -> Claims:
    greatest = code.constants("lazy")["greatest_rate"] * SLACK
    theorem = Theorem("the rounding of the series", ANY)
    f, rate = theorem.variable("f", Fraction(-1, 2), Fraction(1, 2)), theorem.variable("rate", -greatest, 0)
    [series] = code.run("lazy.tilt.0", f, theorem.approximation("stored", rate, STORED))
    exact = ideal(*code.run("lazy.tilt.0", f, rate))
    yield theorem.prove(near(series, exact, SERIES_ROUNDING))
    polynomial = coefficients(ideal(*code.run("lazy.tilt.0", f, 1)), f)
    yield Check(
        "it is a series in f·rate",
        expand(exact) == expand(total(c * (f * rate) ** k for k, c in enumerate(polynomial))),
    )
    yield sollya.approximates_exp("the cut of the series", polynomial, greatest / 2, SERIES_CUT)


def _share_error(code: Recording, reach: int, squarings: int) -> Fraction:
    f, rate, x = variables("f rate x")
    [series], [result] = code.run("lazy.tilt.0", f, rate), code.run(f"lazy.tilt.{squarings}", f, rate)
    [[path]] = paths(*substitute([result], {series: x}))
    power = 2**squarings
    if path.coefficient != 1 or path.factors != monomial((x, power)):
        raise ValueError("the tilt is not that power of its series")
    term = reach * (power * (SERIES_ROUNDING + SERIES_CUT) + path.roundings * U_ANY) + (3 * reach + 2) * U_ANY + STORED
    return compound(term, term, U_ANY)


def lazy_sum(code: Recording) -> Claims:
    """Every term is positive, so a sum's relative error is at most that of its worst term."""
    [x] = variables("x")
    for reach in (1, 2, 9):
        weights = variables(" ".join(f"weight{j}" for j in range(reach + 1)))
        terms = {j: weights[abs(j)] * x**j if j >= 0 else weights[-j] / x**-j for j in range(-reach, reach + 1)}
        holds = True
        for last, share in enumerate(code.run(f"lazy.shares.{reach}", x, *weights), -reach - 1):
            part, whole = share.args[0].args
            holds &= share is rounded(part / whole) and expand(ideal(whole)) == expand(total(terms.values()))
            holds &= expand(ideal(part)) == expand(total(term for j, term in terms.items() if j <= last))
            holds &= all(path.roundings <= 3 * reach + 2 for side in paths(part, whole) for path in side)
        yield Check(f"at K = {reach}, each share has the right terms, with at most 3K + 2 roundings", holds)

    holds = all(
        _share_error(code, int(row["reach"]), int(row["squarings"])) <= row["error"] for row in code.rows("lazy.error")
    )
    yield Check("ShareError covers the squarings, the sums and the quotient", holds)

    constants = code.constants("lazy")
    deviations = sollya.point((constants["reach_at_million"] - 1) / 10**6)
    yield sollya.AtMost("the tails", f"2*exp(-{deviations}^2/2)", constants["tail"])


def taylor(code: Recording) -> Claims:
    """Horner's rule by induction. Each step is scaled so that the sizes of the terms so far add up to 1."""
    [x] = variables("x")
    error = Fraction(0)
    for row in code.rows("taylor.error"):
        degree = int(row["degree"])
        theorem = Theorem(f"step {degree}", ANY)
        theorem.assume(within(x, 1))
        value, off = theorem.variable("value", -1, 1), theorem.variable("off", -error, error)
        coefficient = theorem.variable("coefficient", -1, 1)
        theorem.assume(within(exact := value * x + coefficient, 1))
        step, _ = code.run("taylor.evaluate.1", x, coefficient, value + off)
        error = compound(2 * degree * U_ANY) * SLACK
        theorem.cancel(step - exact, groups=[exact])
        yield theorem.prove(within(step - exact, error))

        terms = variables(" ".join(f"c{j}" for j in range(degree + 1)))
        chain: Expr = terms[-1]
        for term in reversed(terms[:-1]):
            chain, _ = code.run("taylor.evaluate.1", x, term, chain)
        results = code.run(f"taylor.evaluate.{degree}", x, *terms)
        yield Check(f"degree {degree} takes those steps, and may reflect", results == [chain, rounded(1 - chain)])
        # The constant term lies in [0, 1] and counts as 1, so 1 - value is no larger than the sizes' sum.
        yield Check(f"TermError({degree}) covers them", compound(error, STORED, U_ANY) <= row["error"])

    theorem = Theorem("the position on the grid", ANY)
    t, centers = variables("t centers")
    # The bound is used for a position that is half a step further out than any, which leaves it room.
    limit = code.constants("taylor")["position_error"] * SLACK
    direct, mirrored = code.run("taylor.position", t, centers)
    yield theorem.prove(near(direct, t * centers, limit), near(mirrored, (-1 - t) * centers, limit))


def uses(code: Recording) -> Claims:
    """The error that each estimate reports has all its terms, at widths where each of them shows."""
    lazy = code.constants("lazy")
    deviations = (lazy["reach_at_million"] - 1) / 10**6
    built = code.rows("lazy.built") + code.rows("taylor.built")
    yield Check("both reach out to those tails", all(row["reach"] >= deviations * row["sigma"] for row in built))

    holds = True
    share_errors = {(row["reach"], row["squarings"]): row["error"] for row in code.rows("lazy.error")}
    for row in code.rows("lazy.built"):
        squarings = next(k for k in itertools.count() if row["sigma"] ** -2 / 2**k <= lazy["greatest_rate"])
        holds &= row["error"] >= share_errors[row["reach"], Fraction(squarings)] + lazy["tail"]
    yield Check("DoubleCdf adds the rounding and the tails", holds)

    holds = True
    term_errors = {row["degree"]: row["error"] for row in code.rows("taylor.error")}
    for row in code.rows("taylor.built"):
        # Cauchy's estimate, as sampler/cdt/estimate.h argues it.
        radius = row["sigma"] ** 2 / (Fraction(1001, 1000) * max(row["sigma"], Fraction(1)))
        *sizes, remainder = ((2 * row["centers"] * radius) ** -j for j in range(int(row["degree"]) + 2))
        argument = code.constants("taylor")["position_error"] * (row["reach"] + 1) / radius
        least = remainder + term_errors[row["degree"]] * sum(sizes) + argument + lazy["tail"]
        # But for the rounding of the bound itself.
        holds &= row["error"] * SLACK >= least
    yield Check("TaylorTable adds the remainder, the rounding, the argument's and the tails", holds)
