"""What plain and paired doubles share: rounding by a magic number, the split, and sums."""

from collections.abc import Sequence
from fractions import Fraction

from proofs.claim import Check, Claims
from proofs.expression import Expr, fuse, rounded, substitute, two_to, variables
from proofs.gappa import Fact, Theorem, between, equal, has_bits, is_exact, near, on_grid, within
from proofs.recording import Recording
from proofs.relative import U


def times(a: Sequence[Expr], w: Sequence[Expr]) -> list[Expr]:
    """The parts of a complex product."""
    return [a[0] * w[0] - a[1] * w[1], a[0] * w[1] + a[1] * w[0]]


def in_binade(x: Expr) -> Fact:
    """There a double's last bit is 1, and a difference of two bit patterns is that of the numbers."""
    return between(x, 2**52, 2**53)


def greatest_high(code: Recording) -> Fraction:
    """In quanta: the 1-norm that chose the quantum, and 2 for each of 2^24 products."""
    return code.constants("doubles")["quanta"] + 2**25


def takes_nearest(name: str, x: Expr, size: Fraction, magic: Fraction, shifted: Expr, rest: Expr) -> Claims:
    """shifted = x + magic holds the integer nearest to the double x, and rest is exactly what that leaves."""
    small = Theorem(f"{name}, below 1/4")
    small.assume(within(x, Fraction(1, 4)))
    yield small.prove(equal(shifted, magic))
    yield Check(f"{name}: then all is left", substitute([rest], {shifted: magic}) in ([x], [rounded(x)]))
    for sign in (1, -1):
        large = Theorem(f"{name}, from {sign}/4", sharp=True)
        large.assume(has_bits(x), between(x, *sorted((Fraction(sign, 4), sign * size))))
        large.example(x, sign)
        large.cancel(left := (shifted - magic) + rest - x, rest)
        yield large.prove(in_binade(shifted), equal(left, 0), within(rest, Fraction(1, 2)))


def split(code: Recording) -> Claims:
    """In two steps, each in units of its own quantum."""
    limits, unit_magic = code.constants("doubles"), code.constants("split")["unit_magic"]
    magic = limits["magic"]
    high, low, x = variables("high low x")
    plain, paired = (code.run(f"{kind}.split", high, low, magic) for kind in ("plain", "paired"))
    # What the first step leaves, and the second takes.
    left, with_low = (fine.args[0].args[0] for _, fine, _ in (plain, paired))
    yield from takes_nearest("the coarse step", high, greatest_high(code), magic, plain[0], left)
    yield Check(
        "pairs add their low part, and that alone rounds", [plain[0], rounded(left + low)] == [paired[0], with_low]
    )

    on_quantum = Theorem("a multiple of the quantum leaves nothing")
    on_quantum.assume(on_grid(high), within(high, greatest_high(code)))
    on_quantum.cancel(left)
    yield on_quantum.prove(equal(left, 0))
    short = code.run("paired.split_on_quantum", high, low, magic)
    yield Check("so the second step may take the low part alone", short == substitute(paired, {with_low: low}))

    # Half the quantum of the largest plain numbers, or a fraction and the largest low part.
    size = max(limits["plain_limit"] / limits["quanta"], 1 + limits["low_limit"])
    for kind, pieces, taken in (("plain", plain, left), ("paired", paired, with_low)):
        fine, rest = substitute(pieces[1:], {taken: x})
        yield from takes_nearest(f"the fine step, {kind}", x, size, unit_magic, fine, rest)


def sums(code: Recording) -> Claims:
    """A part is off by u times its size, but for the high parts of pairs, which are exact."""
    for kind, parts in (("plain", 2), ("paired", 4)):
        a, b = (variables(" ".join(f"{name}{i}" for i in range(parts))) for name in "ab")
        for operation, exact in (("plus", Expr.__add__), ("minus", Expr.__sub__)):
            theorem = Theorem(f"{kind}, {operation}")
            results = fuse(code.run(f"{kind}.{operation}", *a, *b))
            goals = [near(result, exact(x, y), U) for result, x, y in zip(results, a, b, strict=True)]
            for i in range(parts - 2):
                theorem.assume(*(fact for x in (a[i], b[i]) for fact in (on_grid(x), within(x, two_to(51)))))
                goals.append(is_exact(results[i]))
            yield theorem.prove(*goals)
