"""Paired doubles: ring/fourier/paired_bounds.cc. All is scaled to the quantum q = 1."""

from fractions import Fraction

from proofs.claim import Check, Claims
from proofs.expression import ZERO, Expr, Rational, Real, fuse, lift, nodes, rounded, total, variables
from proofs.gappa import Fact, Theorem, is_exact, on_grid, within
from proofs.recording import Recording, Row
from proofs.relative import SLACK, U, prove_sizes
from proofs.ring.doubles import greatest_high, in_binade, takes_nearest, times
from proofs.ring.models import covers, levels, root
from proofs.stepwise import prove_stepwise

HALF = Fraction(1, 2)
# In modulus. A product's high part is within HIGH_DRIFT of a_h·w_h, and within DRIFT of a_h·w.
HIGH_DRIFT = root(2)
DRIFT = 2
# Relative to ℓ = |a_l·w_h| + DRIFT, with the twiddle's own error.
PRODUCT = 10 * U
# For each coefficient.
LOAD = root(2) * U


def load(code: Recording) -> Claims:
    """A coefficient x comes as its nearest double, and the double nearest to what that leaves."""
    magic, size = code.constants("doubles")["magic"], greatest_high(code)
    given, rests = variables("re im"), variables("re_rest im_rest")
    parts = code.run("paired.load", *given, *map(rounded, rests), magic)
    exact = code.run("paired.load", *given, 0, 0, magic)
    for i, (x, rest) in enumerate(zip(given, rests, strict=True)):
        yield from takes_nearest(f"{x.name} alone", x, size, magic, rounded(x + magic), exact[i + 2])
        theorem = Theorem(f"{x.name} with its rest")
        theorem.assume(within(x, size), within(rest, U * size))
        theorem.cancel(error := parts[i] + parts[i + 2] - (x + rest))
        yield theorem.prove(on_grid(parts[i]), within(parts[i + 2], 1 / root(2)), within(error, LOAD))

    def required(row: Row, norm: Fraction) -> dict[str, Rational]:
        low = row["step"] * root(row["n"])
        least_step = root(row["n"]) * norm / code.constants("doubles")["quanta"]
        return {"step": least_step, "high": norm + low, "low": low, "error": LOAD * root(2) * low}

    yield covers(code, "paired.load", required)


def carry(code: Recording) -> Claims:
    """It loads the low parts, which is exact, and adds what that puts on the quantum to the high ones."""
    re, im, re_low, im_low, magic = variables("re im re_low im_low magic")
    lows = code.run("paired.load", re_low, im_low, 0, 0, magic)
    total_of_both = code.run("paired.plus", *lows, re, im, 0, 0)
    yield Check("it is a load and a sum", code.run("paired.carry", re, im, re_low, im_low, magic) == total_of_both)

    def required(row: Row, step: Fraction, high: Fraction, low: Fraction, error: Fraction) -> dict[str, Rational]:
        left = step * root(row["n"] / 2)
        return {"step": step, "high": high + low + left, "low": left, "error": error}

    yield covers(code, "paired.carried", required)


def _product_facts(a: list[Expr], w: list[Expr], size: Rational) -> list[Fact]:
    """Neither part of a·w, nor any product of parts, is above its modulus."""
    return [within(term, size) for term in times(a, w) + [x * y for x in a for y in w]]


_A, _A_LOW, _W, _W_LOW = (variables(f"{name}_re {name}_im") for name in ("a", "al", "w", "wl"))
_GROUPS = [part for a in (_A, _A_LOW) for w in (_W, _W_LOW) for part in times(a, w)]


def _times(code: Recording, magic: Real) -> tuple[list[Expr], list[Expr], list[Expr]]:
    """The product's parts, the running sums behind its high parts, and the differences of those."""
    result = fuse(code.run("paired.times", *_A, *_A_LOW, *_W, *_W_LOW, magic))
    sums = [node for node in nodes(*result[:2]) if node.op == "round" and node not in result]
    differences = [
        node
        for node in nodes(*result)
        if node.op == "round" and node.args[0].op == "sub" and set(node.args[0].args) <= {*sums, lift(magic)}
    ]
    return result, sums, differences


def high_product(code: Recording) -> Claims:
    """The running sums stay in the magic number's binade, so each drops at most 1/2 and their differences are exact."""
    size = greatest_high(code)
    result, sums, differences = _times(code, code.constants("doubles")["magic"])
    goals = [*map(in_binade, sums), *map(is_exact, differences), *(within(x - x.args[0], HALF) for x in sums)]
    for i in (0, 1):
        drift = result[i] - times(_A, _W)[i]
        goals += [on_grid(result[i]), within(drift, HIGH_DRIFT / root(2))]
        goals += [within(drift - times(_A, _W_LOW)[i], DRIFT / root(2))]
    # |w_l| ≤ u·|w_h|.
    facts = _product_facts(_A, _W, size) + _product_facts(_A, _W_LOW, U * size)
    yield from prove_stepwise("the high parts", facts, goals, _GROUPS)


def product(code: Recording) -> Claims:
    """What high_product leaves: every other rounding is a factor 1 + δ, so all can be scaled to ℓ = 1."""
    result, sums, differences = _times(code, *variables("magic"))
    # ℓ = |a_l·w_h| + DRIFT·q, where the first term is at most 1/2 or else the second is.
    for share, q in ((HALF, Fraction(1, DRIFT)), (Fraction(1), HALF / DRIFT)):
        theorem = Theorem(f"the error, for q/ℓ up to {q}", guided=True)
        size = greatest_high(code) * q
        theorem.assume(*_product_facts(_A, _W_LOW, U * size))
        theorem.assume(*_product_facts(_A_LOW, _W, share), *_product_facts(_A_LOW, _W_LOW, U * share))
        # What a twiddle, of modulus 1, is off by, times a.
        reach = code.constants("doubles")["root_error"] * SLACK * (size + share)
        twiddle = theorem.variable("twiddle", -reach, reach)
        errors = [result[i] + result[i + 2] - total(_GROUPS[i::2]) - twiddle for i in (0, 1)]
        known = {x: theorem.variable(f"dropped{i}", -q / 2, q / 2) for i, x in enumerate(sums)}
        known |= dict.fromkeys(differences, ZERO)
        yield prove_sizes(theorem, dict.fromkeys(errors, PRODUCT / root(2)), _GROUPS, known)


def model(code: Recording) -> Claims:
    def term(row: Row, *arguments: Fraction) -> dict[str, Rational]:
        step, high, low, error, its_high, its_low, its_error, largest, off = arguments
        drift = DRIFT * step * root(row["n"])
        ell = largest * its_low + drift
        low += ell * SLACK
        error += largest * its_error + off * (its_high + its_low + its_error) + PRODUCT * ell + U * low
        return {
            "high": high + largest * its_high + HIGH_DRIFT * step * root(row["n"]),
            "low": low,
            "error": error,
            "one_norm": HIGH_DRIFT * step * row["n"],
            # The split adds a low part to a fraction of at most 1/2.
            "radius": error + U * (HALF + low),
        }

    def level(row: Row, step: Fraction, high: Fraction, low: Fraction, error: Fraction) -> dict[str, Rational]:
        each_product = step * root(row["n"] / 2)
        for _ in levels(row["n"]):
            ell = (low + DRIFT * each_product) * SLACK
            error = root(2) * (error + (PRODUCT + U) * ell)
            low = root(2) * ell
            high = root(2) * SLACK * (high + HIGH_DRIFT * each_product)
        return {"high": high, "low": low, "error": error}

    def two_levels(row: Row, step: Fraction, high: Fraction, low: Fraction, error: Fraction) -> dict[str, Rational]:
        """Three numbers in four go through a product, all go through two sums, and the norms double."""
        if len(levels(row["n"])) % 2 != 0:
            return {}
        each_product = step * root(row["n"] * 3 / 4)
        for _ in levels(row["n"])[::2]:
            ell = (low + DRIFT * each_product) * SLACK
            error, low = 2 * (error + (PRODUCT + 2 * U) * ell), 2 * ell
            high = 2 * SLACK * (high + HIGH_DRIFT * each_product)
        return {"high": high, "low": low, "error": error}

    yield covers(code, "paired.levels", two_levels)
    yield covers(code, "paired.term", term)
    yield covers(code, "paired.levels", level)
