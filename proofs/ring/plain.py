"""Plain doubles: ring/fourier/plain_bounds.cc."""

from collections.abc import Sequence
from fractions import Fraction

from proofs.claim import Check, Claims
from proofs.expression import Expr, Rational, fuse, rebuild, rounded, total, variables
from proofs.gappa import Theorem, between, within
from proofs.recording import Recording, Row
from proofs.relative import SLACK, U
from proofs.ring.doubles import times
from proofs.ring.models import covers, levels, root

# In modulus, relative to |a·w|.
PRODUCT = 2 * U * SLACK
# The relative error of 1/√2.
DIAGONAL = Fraction(62, 100) * U


def square(z: Sequence[Expr]) -> Expr:
    return total(part * part for part in z)


def triangle(theorem: Theorem, a: Sequence[Expr], b: Sequence[Expr], both: Sequence[Expr], ratio: Fraction) -> None:
    """The triangle inequality as an identity, which is tight if |b| = ratio·|a|."""
    gap = square([ratio * x - y for x, y in zip(a, b, strict=True)])
    theorem.hint(square(both), (1 + ratio) * square(a) + (1 + 1 / ratio) * square(b) - gap * (1 / ratio))


def errors_of(theorem: Theorem, z: Sequence[Expr], deltas: Sequence[Expr]) -> list[Expr]:
    """Each part times its own δ, with an identity which shows that this is at most u·|z|."""
    errors = [part * delta for part, delta in zip(z, deltas, strict=True)]
    spare = total((U * U - delta * delta) * (part * part) for part, delta in zip(z, deltas, strict=True))
    theorem.hint(square(errors), U * U * square(z) - spare)
    return errors


def load(code: Recording) -> Claims:
    """The nearest double is within u times itself. Scaled to 1 ≤ x ≤ 2."""
    theorem = Theorem("a coefficient")
    x = theorem.variable("x", 1, 2)
    yield theorem.prove(within((rounded(x) - x) / rounded(x), U))
    theorem = Theorem("a part of a twiddle")
    x = theorem.variable("x", -1, 1)
    yield theorem.prove(within(rounded(x) - x, U / 2))
    square_of_diagonal = 2 * code.constants("node")["diagonal"] ** 2
    yield Check("the diagonal", (1 - DIAGONAL) ** 2 <= square_of_diagonal <= (1 + DIAGONAL) ** 2)
    re, im, re_low, im_low, magic = variables("re im re_low im_low magic")
    yield Check("loading rounds no further", code.run("plain.load", re, im, re_low, im_low, magic) == [re, im])
    yield covers(code, "plain.load", lambda _, norm: {"high": norm, "error": U * norm})


def product(code: Recording) -> Claims:
    """The error in modulus. Each rounding is a factor 1 + δ here, so a and w can be scaled to modulus 1."""
    theorem = Theorem("a·w is within 2u in modulus")
    a = [theorem.variable(name, -1, 1) for name in ("a_re", "a_im")]
    w = [theorem.variable(name, -1, 1) for name in ("w_re", "w_im")]
    theorem.assume(between(square(a), 0, 1), between(square(w), 0, 1))
    deltas: dict[Expr, Expr] = {}

    def factor(node: Expr, args: list[Expr]) -> Expr | None:
        if node.op != "round":
            return None
        deltas[args[0]] = theorem.variable(f"delta{len(deltas)}", -U, U)
        return args[0] + args[0] * deltas[args[0]]

    result = rebuild(fuse(code.run("plain.times", *a, *w, 0)), factor)
    exact, first, second = times(a, w), [a[0] * part for part in w], [part.args[0] for part in result]
    theorem.hint(square(exact), square(a) * square(w))
    theorem.hint(square(first), square(a) * square(w) - (a[1] * a[1]) * square(w))
    first_errors = errors_of(theorem, first, [deltas[part] for part in first])
    triangle(theorem, exact, first_errors, second, U)
    second_errors = errors_of(theorem, second, [deltas[part] for part in second])
    errors = [x - y for x, y in zip(result, exact, strict=True)]
    triangle(theorem, first_errors, second_errors, errors, Fraction(1))
    yield theorem.prove(between(square(errors), 0, PRODUCT**2))


def roundoff(code: Recording, n: Fraction) -> Fraction:
    """Of all levels, relative to the numbers, for the worst of the ways in which they are put into passes."""
    turn = PRODUCT + root(2) * U / 2 + code.constants("doubles")["root_error"]
    costs = {"2": turn + U, "4": turn + 2 * U, "8": turn + 4 * U + DIAGONAL}
    ways = [row for row in code.rows("plain.passes") if row["n"] == n]
    return max(sum(row[parts] * cost for parts, cost in costs.items()) for row in ways) * SLACK ** len(levels(n))


def model(code: Recording) -> Claims:
    def term(
        _: Row, high: Fraction, error: Fraction, size: Fraction, its_error: Fraction, largest: Fraction, off: Fraction
    ) -> dict[str, Rational]:
        inherited = largest * its_error + off * (size + its_error)
        high += largest * size * (1 + PRODUCT)
        error += inherited + PRODUCT * high
        return {"high": high, "error": error, "radius": error}

    def level(row: Row, high: Fraction, error: Fraction) -> dict[str, Rational]:
        growth = root(row["n"])
        return {"high": growth * SLACK * high, "error": growth * (error + roundoff(code, row["n"]) * high)}

    yield covers(code, "plain.term", term)
    yield covers(code, "plain.levels", level)


def peak(code: Recording) -> Claims:
    """The same for each coefficient alone, from the 1-norms of the slots and of their errors."""

    def bounds(size: Fraction, error: Fraction) -> dict[str, Rational]:
        return {"peak": size, "size": size, "peak_error": error, "radius": error}

    def term(row: Row, *arguments: Fraction) -> dict[str, Rational]:
        """By Cauchy and Schwarz. The factor's errors have a norm of at most √n·off, and of `known` unless that is 0."""
        size, error, high, its_error, norm, off, known = arguments
        off_norm = min(root(row["n"]) * off, known) if known else root(row["n"]) * off
        inherited = norm * its_error + off_norm * (high + its_error)
        size += norm * high * (1 + PRODUCT)
        return bounds(size * (1 + U), error + inherited + PRODUCT * size)

    def level(row: Row, size: Fraction, error: Fraction) -> dict[str, Rational]:
        """The numbers that one coefficient depends on, after any step, are sums of disjoint sets of slots."""
        return bounds(size * SLACK, error + roundoff(code, row["n"]) * size)

    yield covers(code, "plain.peak_term", term)
    yield covers(code, "plain.peak_levels", level)
