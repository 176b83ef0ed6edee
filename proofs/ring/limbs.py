"""Numbers in limbs: ring/fourier/limb_bounds.cc, and the sizes in number-inl.h. R is the radix."""

import itertools
from collections.abc import Sequence
from fractions import Fraction

from proofs.claim import Check, Claims
from proofs.expression import Expr, Rational, fuse, rounded, substitute, total, variables
from proofs.gappa import Fact, Theorem, between, equal, has_bits, is_exact, on_grid, within
from proofs.recording import Recording, Row
from proofs.ring.doubles import times
from proofs.ring.models import covers, levels, root
from proofs.stepwise import prove_stepwise

HALF = Fraction(1, 2)
# What a part of x_i·w_j can be, over R². Limb 0 has a modulus of R/2 in x and of R in w, to which 1% is added.
# Each part of another limb is at most R in x and R/2 in w.
BOTH_FIRST, X_FIRST, W_FIRST, NEITHER_FIRST = Fraction(52, 100), Fraction(36, 100), Fraction(143, 100), Fraction(1)


def _bits(code: Recording) -> dict[int, int]:
    return {int(row["limbs"]): int(row["bits"]) for row in code.rows("precision")}


def _radices(code: Recording) -> list[tuple[int, int]]:
    """The bits of each radix, and the most limbs that use it. Fewer limbs have smaller sums."""
    return list({bits: limbs for limbs, bits in _bits(code).items()}.items())


def _number(name: str, limbs: int) -> list[Expr]:
    return variables(" ".join(f"{name}{i}_re {name}{i}_im" for i in range(limbs)))


def _integers(parts: Sequence[Expr], size: Rational) -> list[Fact]:
    return [fact for part in parts for fact in (on_grid(part), within(part, size))]


def _value(limbs: Sequence[Expr], radix: int) -> Expr:
    """In ulps."""
    return total(limb * radix**i for i, limb in enumerate(reversed(limbs)))


def _term(x: Sequence[Expr], w: Sequence[Expr], conjugate: bool, size: Rational) -> tuple[list[Expr], list[Fact]]:
    """The parts of a product of two limbs, and what follows from its modulus."""
    parts = [x[0] * w[0] + x[1] * w[1], x[1] * w[0] - x[0] * w[1]] if conjugate else times(x, w)
    return parts, [within(term, size) for term in parts + [a * b for a in x for b in w]]


def whole_product(code: Recording) -> Claims:
    """For the counts that are unrolled: the first K columns come out within K ulps in each part."""
    for count, conjugate in itertools.product((3, 4), (False, True)):
        radix, name = 2 ** _bits(code)[count], f"limbs.{count}.times{'_conjugate' if conjugate else ''}"
        x, w = _number("x", count), _number("w", count)
        result = fuse(code.run(name, *x, *w))
        facts, goals, groups = [*map(on_grid, x + w)], _integers(result, 2 * count * radix), []
        errors = [_value(result[part::2], radix) for part in (0, 1)]
        for i, j in [(k, s - k) for s in range(count) for k in range(s + 1)]:
            size = [[BOTH_FIRST, X_FIRST], [W_FIRST, NEITHER_FIRST]][i > 0][j > 0] * radix**2
            parts, sizes = _term(x[2 * i : 2 * i + 2], w[2 * j : 2 * j + 2], conjugate, size)
            errors = [errors[k] - parts[k] * Fraction(radix) ** (count - 2 - i - j) for k in (0, 1)]
            facts += sizes
            groups += parts
        yield from prove_stepwise(name, facts, goals + [within(error, count) for error in errors], groups)


def column(code: Recording) -> Claims:
    """For every count: one more term of a column, from any state that the terms before can leave, and its end."""
    magic = code.constants("split")["unit_magic"]
    x, w, before, carried, dropped = (_number(name, 1) for name in ("x", "w", "before", "carried", "dropped"))
    for (bits, count), conjugate, is_last in itertools.product(_radices(code), (False, True), (False, True)):
        radix, name = 2**bits, f"radix.{bits}.{'last_' if is_last else ''}column{'_conjugate' if conjugate else ''}"
        term, facts = _term(x, w, conjugate, W_FIRST * radix**2)
        # Each term before has moved the running sum by its size and R, and dropped R. Only the last column has K.
        size = (X_FIRST + (count - 2) * NEITHER_FIRST) * radix**2 + count * radix
        facts += [
            *map(on_grid, x + w),
            *(fact for part in before for fact in (on_grid(part, bits), within(part, size))),
        ]
        facts += _integers(carried, (count - 1) * radix) + _integers(dropped, (count - 2) * radix)
        # The first of two terms is before·1, which brings the running sum to that state.
        result = fuse(code.run(name, *before, *x, *w, 1, 0, *(part - magic for part in carried + dropped)))
        goals = _integers(result[:2], 2 * count * radix)
        for part in (0, 1):
            lost = before[part] + term[part] - radix * (result[part] - carried[part])
            kept = result[part + 2] + magic - dropped[part]
            goals += [within(lost, radix)] + ([] if is_last else [equal(lost, kept), on_grid(kept)])
        yield from prove_stepwise(name, facts, goals, term)


def carry(code: Recording) -> Claims:
    """A sum of a product's limb and one more is exact. Carrying keeps the value, and leaves limbs of R/2."""
    (a, b), x = variables("a b"), _number("x", 3)
    for bits, count in _radices(code):
        radix, greatest_carry = 2**bits, 2 * count + 2
        facts = _integers([a], radix) + _integers([b], 2 * count * radix)
        # The last limb is large enough to stand for any carry that reaches the middle one.
        facts += _integers(x[:4], (2 * count + 1) * radix) + _integers(x[4:], greatest_carry * radix)
        result = fuse(code.run(name := f"radix.{bits}.carry", *x))
        goals = [is_exact(rounded(a + b)), is_exact(rounded(a - b)), *_integers(result[2:], radix // 2)]
        for part in (0, 1):
            goals += [equal(_value(result[part::2], radix), _value(x[part::2], radix))]
            goals += _integers([result[part] - x[part]], greatest_carry)
        yield from prove_stepwise(name, facts, goals)


def shift(code: Recording) -> Claims:
    """A term that moves down loses half an ulp of the last limb that it keeps, and the limbs below that."""
    before, x, [scale] = _number("sum", 3), _number("x", 3), variables("scale")
    theorem = Theorem("a limb times a power of two is exact")
    theorem.assume(*_integers(x[:1], 2**51), has_bits(scale, 1))
    yield theorem.prove(is_exact(rounded(x[0] * scale)))
    for (bits, _), whole_limbs in itertools.product(_radices(code), (0, 1)):
        radix, name = 2**bits, f"radix.{bits}.add_shifted.{whole_limbs}"
        facts = [between(scale, Fraction(2, radix), 1), on_grid(scale, 1 - bits), *_integers(before + x, radix)]
        result = fuse(code.run(name, *before, *x, scale))
        result = substitute(result, {rounded(limb * scale): limb * scale for limb in x})
        goals = _integers(result, 3 * radix)
        for part in (0, 1):
            kept = _value(x[part::2][: 3 - whole_limbs], radix) * scale
            goals.append(within(_value(result[part::2], radix) - _value(before[part::2], radix) - kept, HALF))
        yield from prove_stepwise(name, facts, goals)


def passes(code: Recording) -> Claims:
    """At three limbs, each pass is made of the steps that the other theorems are about."""
    bits = _bits(code)[3]
    a, b, w = (_number(name, 3) for name in "abw")

    def carried(x: Sequence[Expr]) -> list[Expr]:
        return code.run(f"radix.{bits}.carry", *x)

    def add_and_subtract(y: Sequence[Expr]) -> list[list[Expr]]:
        return [
            [rounded(operation(*pair)) for pair in zip(a, y, strict=True)] for operation in (Expr.__add__, Expr.__sub__)
        ]

    plus, minus = add_and_subtract(product := code.run("limbs.3.times", *b, *w))
    yield Check("forward", code.run("limbs.3.forward", *a, *b, *w) == carried(plus) + carried(minus))
    plus, minus = add_and_subtract(b)
    inverse = carried(plus) + carried(code.run("limbs.3.times_conjugate", *minus, *w))
    yield Check("inverse", code.run("limbs.3.inverse", *a, *b, *w) == inverse)
    shifted = code.run(f"radix.{bits}.add_shifted.1", *a, *carried(product), Fraction(1, 8))
    yield Check("a term of a sum", code.run("limbs.3.multiply_add", *a, *b, *w) == carried(shifted))


def model(code: Recording) -> Claims:
    constants, bits = code.constants("limbs"), _bits(code)
    # In ulps, for each part.
    constant_error = HALF + Fraction(1, 2 ** int(constants["radius_bits"]))
    yield Check("a factor's error covers a saved one", constants["factor_error"] >= root(2) * (constant_error + 1))

    def product(count: int) -> Fraction:
        """The last column's rounding, and the columns left out, of which each weighs 1/R of the one before."""
        return root(2) * count + (count - 1) * NEITHER_FIRST / (1 - Fraction(1, 2 ** bits[count]))

    def load(row: Row, norm: Fraction, radius: Fraction) -> dict[str, Rational]:
        cut = root(2 * row["n"]) * row["ulp"]
        return {"norm": norm + cut, "error": cut + root(2 * row["n"]) * radius}

    def term(row: Row, *arguments: Fraction) -> dict[str, Rational]:
        norm, error, its_norm, its_error, largest, off = arguments
        count = int(row["limbs"])
        shifted = product(count) / 2 + root(2) * (1 + Fraction(2, 2 ** bits[count]))
        rounding = max(product(count), shifted) * root(row["n"])
        error += largest * its_error + off * (its_norm + its_error) + rounding
        return {"norm": norm + largest * its_norm + rounding, "error": error, "one_norm": rounding * root(row["n"])}

    def level(row: Row, norm: Fraction, error: Fraction) -> dict[str, Rational]:
        # A twiddle multiplies a number of modulus 1/2.
        rounding = (product(int(row["limbs"])) + root(2) * constant_error / 2) * root(row["n"] / 2)
        for _ in levels(row["n"]):
            norm, error = root(2) * (norm + rounding), root(2) * (error + rounding)
        return {"norm": norm, "error": error}

    yield covers(code, "limbs.load", load)
    yield covers(code, "limbs.term", term)
    yield covers(code, "limbs.levels", level)
    # A rest keeps 52 bits.
    yield covers(code, "limbs.load", lambda row, *_: {"radius": row["error"] + Fraction(1, 2**52)})
