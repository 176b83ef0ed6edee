"""The levels in plain and paired doubles are made of the sums and products that the other theorems are about."""

from collections.abc import Sequence

from proofs.claim import Check, Claims
from proofs.expression import ZERO, Expr, ideal, variables
from proofs.polynomial import expand
from proofs.recording import Recording
from proofs.ring.doubles import times

Number = list[Expr]

[_MAGIC] = variables("magic")


def _numbers(names: str, parts: int) -> list[Number]:
    return [variables(" ".join(f"{name}{i}" for i in range(parts))) for name in names.split()]


def _flat(numbers: Sequence[Number]) -> list[Expr]:
    return [part for number in numbers for part in number]


def _conjugate(w: Number) -> Number:
    return [w[0], -w[1]]


def _swapped(a: Number) -> Number:
    """i times the conjugate."""
    return [a[i ^ 1] for i in range(len(a))]


def plain(code: Recording) -> Claims:
    a, b, w = _numbers("a b w", 2)
    term = code.run("plain.times", *b, *w, _MAGIC)
    forward = code.run("plain.plus", *a, *term) + code.run("plain.minus", *a, *term)
    yield Check("forward", code.run("plain.forward", *a, *b, *w, _MAGIC) == forward)
    product = _swapped(code.run("plain.times", *_swapped(code.run("plain.minus", *a, *b)), *w, _MAGIC))
    yield Check("inverse", code.run("plain.inverse", *a, *b, *w, _MAGIC) == code.run("plain.plus", *a, *b) + product)


def paired(code: Recording) -> Claims:
    """One level, and two at once, in which each number goes through at most one product and two sums."""

    def both(a: Number, b: Number) -> list[Number]:
        return [code.run("paired.plus", *a, *b), code.run("paired.minus", *a, *b)]

    def rotated(a: Number, b: Number) -> list[Number]:
        """a ± i·b, of which each part is one of those of a sum or a difference."""
        plus, minus = both(a, _swapped(b))
        return [[(minus, plus)[(i + sign) % 2][i] for i in range(4)] for sign in (0, 1)]

    def turn(a: Number, w: Number) -> Number:
        return code.run("paired.times", *a, *w, _MAGIC)

    def turn_back(a: Number, w: Number) -> Number:
        return _swapped(turn(_swapped(a), w))

    def check(name: str, inputs: Sequence[Number], outputs: Sequence[Number]) -> Check:
        return Check(name, code.run(f"paired.{name}", *_flat(inputs), _MAGIC) == _flat(outputs))

    a, b, c, d, v, v2, v3 = inputs = _numbers("a b c d v square cube", 4)
    yield check("forward", [a, b, v], both(a, turn(b, v)))
    plus, minus = both(a, b)
    yield check("inverse", [a, b, v], [plus, turn_back(minus, v)])

    even, odd = both(a, turn(c, v2)), both(turn(b, v), turn(d, v3))
    yield check("two_levels.forward", inputs, both(even[0], odd[0]) + rotated(even[1], odd[1]))
    first, second = both(a, b), both(c, d)
    (x0, x2), (x3, x1) = both(first[0], second[0]), rotated(first[1], second[1])
    yield check("two_levels.inverse", inputs, [x0, turn_back(x1, v), turn_back(x2, v2), turn_back(x3, v3)])


def two_levels(code: Recording) -> Claims:
    """Without rounding they are two levels of butterflies, with the twiddles v², and then v and i·v."""
    *x, v = _numbers("a b c d v", 2)
    powers = [v, times(v, v), times(times(v, v), v)]
    pairs = [(0, 2, powers[1]), (1, 3, powers[1]), (0, 1, v), (2, 3, [-v[1], v[0]])]
    for is_inverse in (False, True):
        y = list(x)
        for i, j, w in reversed(pairs) if is_inverse else pairs:
            term = y[j] if is_inverse else times(y[j], w)
            y[i], y[j] = [y[i][k] + term[k] for k in (0, 1)], [y[i][k] - term[k] for k in (0, 1)]
            y[j] = times(y[j], _conjugate(w)) if is_inverse else y[j]
        name = "inverse" if is_inverse else "forward"
        result = code.run(f"paired.two_levels.{name}", *_flat([[*z, ZERO, ZERO] for z in x + powers]), _MAGIC)
        values = [ideal(result[4 * i + k] + result[4 * i + k + 2]) for i in range(4) for k in (0, 1)]
        yield Check(name, list(map(expand, values)) == list(map(expand, _flat(y))))
