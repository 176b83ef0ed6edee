"""NTRU keys and preimages of stream version 1, as docs/internals/stream.md defines it. For small N only."""

import math
from fractions import Fraction
from typing import Any

import mpmath
from lattice import Lattice
from source import Stream, derive, word

Polynomial = list[int]
Matrix = list[list[int]]


def shifts(a: Polynomial) -> Matrix:
    """The rows a, x·a, x²·a, …"""
    return [[-c for c in a[len(a) - i :]] + a[: len(a) - i] for i in range(len(a))]


def solve(matrix: Matrix, right: list[int]) -> tuple[int, list[Fraction]]:
    """|det| and the row y with y·matrix = right, by Gauss-Jordan elimination."""
    rows = [[Fraction(v) for v in column] for column in zip(*matrix, right, strict=True)]
    determinant = Fraction(1)
    for i in range(len(rows)):
        rows[i:] = sorted(rows[i:], key=lambda row, i=i: row[i] == 0)
        pivot = rows[i][i]
        if pivot == 0:
            return 0, [Fraction(0)] * len(rows)
        determinant *= pivot
        unit = [v / pivot for v in rows[i]]
        rows = [[v - row[i] * u for v, u in zip(row, unit, strict=True)] for row in rows]
        rows[i] = unit
    return int(abs(determinant)), [row[-1] for row in rows]


def dot(a: list[int], b: list[int]) -> int:
    return sum(x * y for x, y in zip(a, b, strict=True))


def draw_pair(stream: Stream, n: int, m: int, roots: list[mpmath.mpc]) -> list[Polynomial]:
    slots = []
    for _ in roots:
        a, b, c, d = (mpmath.mpf(2 * int.from_bytes(stream.read(8), "little") + 1) / 2**65 for _ in range(4))
        radius = mpmath.sqrt(m) * (19 + 2 * a) / 20
        slots.append([radius * mpmath.sqrt(share) * mpmath.expjpi(2 * turn) for share, turn in ((b, c), (1 - b, d))])
    if n == 1:
        pair = [[radius * mpmath.cospi(2 * c)], [radius * mpmath.sinpi(2 * c)]]
    else:
        pair = [
            [2 * sum(slot[k] / root**i for slot, root in zip(slots, roots, strict=True)).real / n for i in range(n)]
            for k in range(2)
        ]
    return [[int(mpmath.floor(t + 0.5)) for t in polynomial] for polynomial in pair]


def complete(f: Polynomial, g: Polynomial, q: int) -> list[int] | None:
    """F and G in one list, or None if the resultants do not pass."""
    n = len(f)
    (res_f, over_f), (res_g, over_g) = (solve(shifts(a), [1] + [0] * (n - 1)) for a in (f, g))
    if math.gcd(res_f, q) != 1 or math.gcd(res_f, res_g) != 1:
        return None
    v = -pow(res_g, -1, res_f)
    u = (1 + v * res_g) // res_f
    long = [int(q * v * res_g * c) for c in over_g] + [int(q * u * res_f * c) for c in over_f]
    # The projection on the shifts of (f, g) has the coefficients of (F·f* + G·g*)/(f·f* + g·g*).
    rows = [a + b for a, b in zip(shifts(f), shifts(g), strict=True)]
    _, projection = solve([[dot(a, b) for b in rows] for a in rows], [dot(long, row) for row in rows])
    multiple = [math.floor(k + Fraction(1, 2)) for k in projection]
    return [c - dot(multiple, [row[i] for row in rows]) for i, c in enumerate(long)]


@mpmath.workprec(200)
def keygen(key: bytes, n: int, q: int, index: int = 0) -> dict[str, Any]:
    stream = Stream(derive(key, "ntru keygen", word(n) + word(q), index))
    m = max(q, n)
    low = (361 * m + 100 * n - math.isqrt(380**2 * m * n - 1) - 1) // 400
    high = m * m // (low + 1)
    roots = [mpmath.expjpi(mpmath.mpf(4 * j + 1) / n) for j in range((n + 1) // 2)]
    for _ in range(1000):
        f, g = draw_pair(stream, n, m, roots)
        norms = [sum(abs(mpmath.polyval(a[::-1], root)) ** 2 for a in (f, g)) for root in roots]
        if all(low < norm - 0.5 < high for norm in norms) and (big := complete(f, g, q)):
            return {"q": q, "f": f, "g": g, "F": big[:n], "G": big[n:]}
    raise ValueError("no key in 1000 attempts")


def preimages(
    seed: bytes, key: dict[str, Any], algorithm: str, sigma: Fraction, targets: list[Polynomial]
) -> list[list[int]]:
    """The derandomized answer to each target."""
    lattice = Lattice(algorithm, [[key[g], [-c for c in key[f]]] for f, g in ("fg", "FG")], sigma)
    answers = []
    for target in targets:
        coset = [u % key["q"] for u in target] + [0] * len(target)
        point = lattice.draw(seed, [Fraction(-c) for c in coset], 0, "derandomized")
        answers.append([c + v for c, v in zip(coset, point, strict=True)])
    return answers
