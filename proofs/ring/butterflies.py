"""The levels in plain and paired doubles are made of the sums and products that the other theorems are about."""

from collections.abc import Callable, Sequence
from functools import partial

from proofs.claim import Check, Claims
from proofs.expression import ZERO, Expr, fuse, ideal, lift, replace, rounded, total, variables
from proofs.polynomial import expand
from proofs.recording import Recording
from proofs.ring.doubles import times

Number = list[Expr]

[_MAGIC] = variables("magic")
# The kind of number, its doubles, and the parts of a node.
_NODES = [("plain", 2, 2), ("plain", 2, 4), ("plain", 2, 8), ("paired", 4, 2), ("paired", 4, 4)]


def _numbers(names: str, parts: int) -> list[Number]:
    return [variables(" ".join(f"{name}{i}" for i in range(parts))) for name in names.split()]


def _flat(numbers: Sequence[Number]) -> list[Expr]:
    return [part for number in numbers for part in number]


def _conjugate(w: Number) -> Number:
    return [w[0], -w[1]]


def _swapped(a: Number) -> Number:
    """i times the conjugate."""
    return [a[i ^ 1] for i in range(len(a))]


def _reversed(k: int, count: int) -> int:
    return int(f"{k:0{count.bit_length() - 1}b}"[::-1], 2)


def _mix(code: Recording, kind: str, x: list[Number]) -> list[Number]:
    """Each number goes through one sum for each level. Of eight, some go through one more, and times the diagonal."""

    def both(a: Number, b: Number) -> list[Number]:
        return [code.run(f"{kind}.plus", *a, *b), code.run(f"{kind}.minus", *a, *b)]

    def rotated(a: Number, b: Number) -> list[Number]:
        """a ± i·b, of which each part is one of those of a sum or a difference."""
        plus, minus = both(a, _swapped(b))
        return [[(minus, plus)[(i + sign) % 2][i] for i in range(len(a))] for sign in (0, 1)]

    def diagonal(a: Number, b: Number, *, is_rotated: bool) -> list[Number]:
        """a ± ω·b, where the product is fused with the sum."""
        scale = code.constants("node")["diagonal"]
        parts = [rounded(b[0] - b[1]), rounded(b[0] + b[1])]
        terms = [part * scale for part in (parts[::-1] if is_rotated else parts)]
        plus, minus = [rounded(terms[i] + a[i]) for i in (0, 1)], [rounded(a[i] - terms[i]) for i in (0, 1)]
        return [[minus[0], plus[1]], [plus[0], minus[1]]] if is_rotated else [plus, minus]

    x, count = list(x), len(x)
    steps: list[Callable[[Number, Number], list[Number]]] = [
        both,
        rotated,
        partial(diagonal, is_rotated=False),
        partial(diagonal, is_rotated=True),
    ]
    for half in (half for half in (4, 2, 1) if half < count):
        for i in (i for i in range(count) if i & half == 0):
            x[i], x[i + half] = steps[i // half // 2](x[i], x[i + half])
    return x


def operations(code: Recording) -> Claims:
    """Beside those sums, each number of a node goes through at most one product."""
    for kind, parts, count in _NODES:
        x = _numbers(" ".join(f"x{k}_" for k in range(count)), parts)
        powers = _numbers(" ".join(f"v{k}_" for k in range(1, count)), parts)

        def turned(x: list[Number], kind: str = kind, powers: list[Number] = powers) -> list[Number]:
            return [x[0], *(code.run(f"{kind}.times", *a, *w, _MAGIC) for a, w in zip(x[1:], powers, strict=True))]

        order = [_reversed(k, count) for k in range(count)]
        mixed = _mix(code, kind, [_swapped(x[k]) for k in order])
        inverse = [_swapped(a) for a in turned([mixed[k] for k in order])]
        for name, expected in (("forward", _mix(code, kind, turned(x))), ("inverse", inverse)):
            result = code.run(f"{kind}.node{count}.{name}", *_flat(x + powers), _MAGIC)
            yield Check(f"{kind}, {count} parts, {name}", fuse(result) == fuse(_flat(expected)))


def levels(code: Recording) -> Claims:
    """Without rounding a node is levels of butterflies. Their twiddles are a power of v times 1, i, ω and i·ω."""
    scale = lift(code.constants("node")["diagonal"])
    turns = [[lift(1), ZERO], [ZERO, lift(1)], [scale, scale], [-scale, scale]]
    for kind, parts, count in _NODES:
        *x, v = _numbers(" ".join(f"x{k}_" for k in range(count + 1)), 2)
        powers = [v]
        while len(powers) < count - 1:
            powers.append(times(powers[-1], v))
        pairs = [
            (i, i + half, times(powers[half - 1], turns[i // half // 2]))
            for half in (4, 2, 1)
            for i in range(count - half)
            if i & half == 0
        ]
        for is_inverse in (False, True):
            y = list(x)
            for i, j, w in reversed(pairs) if is_inverse else pairs:
                term = y[j] if is_inverse else times(y[j], w)
                y[i], y[j] = [y[i][k] + term[k] for k in (0, 1)], [y[i][k] - term[k] for k in (0, 1)]
                y[j] = times(y[j], _conjugate(w)) if is_inverse else y[j]
            name = "inverse" if is_inverse else "forward"
            inputs = _flat([[*z, ZERO, ZERO][:parts] for z in x + powers])
            result = code.run(f"{kind}.node{count}.{name}", *inputs, _MAGIC)
            values = [ideal(total(result[parts * i + k : parts * (i + 1) : 2])) for i in range(count) for k in (0, 1)]
            yield Check(f"{kind}, {count} parts, {name}", list(map(expand, values)) == list(map(expand, _flat(y))))


def terms(code: Recording) -> Claims:
    """The other products of a sum."""
    s, a, w = _numbers("s a w", 4)
    product = code.run("paired.times", *a, *w, _MAGIC)
    expected = code.run("paired.plus", *product, *s)
    yield Check("pairs add a product", code.run("paired.plus_product", *s, *a, *w, _MAGIC) == expected)
    first = [rounded(a[0] * w[i] + s[i]) for i in (0, 1)]
    second = [rounded(first[0] - a[1] * w[1]), rounded(a[1] * w[0] + first[1])]
    result = code.run("plain.plus_product", *s[:2], *a[:2], *w[:2], _MAGIC)
    yield Check("plain doubles round two partial sums", fuse(result) == second)

    for kind, parts in (("plain", 2), ("paired", 4)):
        real = [w[0], ZERO, w[2], ZERO][:parts]
        result = fuse(code.run(f"{kind}.times_real", *a[:parts], *real, _MAGIC))
        for i in (0, 1):
            whole = fuse(code.run(f"{kind}.times", *[a[i], ZERO, ZERO, ZERO][:parts], *real, _MAGIC))
            whole = replace(whole, a[2] - a[2], ZERO)
            yield Check(f"{kind}, part {i} times a real number is a product's real part", result[i::2] == whole[::2])
