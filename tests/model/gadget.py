"""Gadget trapdoors and covariances in stream version 1, as docs/stream/gadget.md defines them."""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import count
from typing import Any

import cdt
import dynamic
from lattice import PRECISION, Basis, center_digest, cholesky, real
from mpmath import mp, mpc, mpf
from source import Stream, blake2b, derive, text, word
from ziggurat import Ziggurat

Polynomial = list[int]
Matrix = list[list[Polynomial]]
UNIT = 2**384


def times(row: Sequence[Sequence[int]], column: Sequence[Sequence[int]]) -> Polynomial:
    n = len(row[0])
    pairs = list(zip(row, column, strict=False))
    return [sum(a[t] * b[m - t] * (1 if t <= m else -1) for a, b in pairs for t in range(n)) for m in range(n)]


def add(a: Sequence[int], b: Sequence[int], sign: int = 1) -> Polynomial:
    return [x + sign * y for x, y in zip(a, b, strict=True)]


def residues(polynomials: Sequence[Sequence[int]], q: int) -> bytes:
    return b"".join((c % q).to_bytes(4 if q <= 2**32 else 8, "little") for entry in polynomials for c in entry)


def matrix_digest(matrix: Matrix, q: int) -> bytes:
    return blake2b(word(len(matrix)) + word(len(matrix[0])) + b"".join(residues(row, q) for row in matrix))


def uniform(stream: Stream, n: int, q: int) -> Polynomial:
    words = (int.from_bytes(stream.read(8), "little") % 2 ** (q - 1).bit_length() for _ in count())
    return [next(value for value in words if value < q) for _ in range(n)]


def hash_stream(n: int, q: int, purpose: bytes, message: str) -> Stream:
    return Stream(blake2b(text("hash to ring") + word(n) + word(q) + word(len(purpose)) + purpose + text(message)))


def hash_to_ring(n: int, q: int, purpose: str, message: str) -> Polynomial:
    return uniform(hash_stream(n, q, purpose.encode(), message), n, q)


def digit_count(q: int, base: int) -> int:
    return next(k for k in count() if base**k >= q)


def root(square: Fraction) -> Fraction:
    return Fraction(math.isqrt(math.floor(square * UNIT**2)), UNIT)


def smoothing_parameter(dimension: int, epsilon: Fraction) -> mpf:
    return mp.sqrt(mp.log(real(2 * dimension * (1 + 1 / epsilon))) / (2 * mp.pi**2))


def roots(n: int) -> list[mpc]:
    return [mp.expjpi(mpf(4 * j + 1) / n) for j in range(max(1, n // 2))]


def in_slot(matrix: Sequence[Sequence[Sequence[Any]]], point: mpc) -> mp.matrix:
    return mp.matrix([[mp.polyval([real(Fraction(c)) for c in entry][::-1], point) for entry in row] for row in matrix])


def greatest_singular_value(r: Matrix) -> mpf:
    return max(max(mp.svd_c(in_slot(r, point), compute_uv=False)) for point in roots(len(r[0][0])))


@mp.workprec(PRECISION)
def keygen(key: bytes, n: int, q: int, d: int, base: int, sigma: Fraction = Fraction(16, 5)) -> dict[str, Any]:
    k, log = digit_count(q, base), n.bit_length() - 1
    squares = (d * k * n, 2 * d * n, -(-log * log * n // 100))
    bound = math.floor(sigma * sum(math.isqrt(square - 1) + 1 for square in squares if square)) + 1
    context = blake2b(word(n) + word(q) + word(d) + word(base) + text("sigma") + text(str(sigma)))
    stream, ziggurat = Stream(derive(key, "gadget keygen", context, 0)), Ziggurat(real(sigma), 256)

    def constant(value: int) -> Polynomial:
        return [value] + [0] * (n - 1)

    a = [[constant(int(i == j)) for j in range(d)] + [uniform(stream, n, q) for _ in range(d)] for i in range(d)]
    while True:
        r = [[[ziggurat.draw(stream) for _ in range(n)] for _ in range(d * k)] for _ in range(2 * d)]
        if greatest_singular_value(r) ** 2 < bound**2 - 0.5:
            break
    for i, row in enumerate(a):
        for j, column in enumerate(zip(*r, strict=True)):
            row.append([c % q for c in add(constant(base ** (j % k) * (j // k == i)), times(row, column), -1)])
    return {"q": q, "base": base, "singular_bound": bound, "A": a, "R": r}


def digits(stream: Stream, q: int, base: int, variance: Fraction, values: Sequence[int]) -> list[list[int]]:
    """Digit i of each value, for each i. Each step is taken for all the values before the next."""
    k = digit_count(q, base)
    sums = [(base ** (2 * i) - 1) // (base**2 - 1) for i in range(k + 1)]

    def draw(center: Fraction, square: Fraction) -> int:
        with mp.workprec(dynamic.PRECISION):
            return dynamic.draw(stream, real(root(square)), real(center))

    t = [v + q * draw(Fraction(-v, q), variance * sums[k] / q**2) for v in values]
    z: list[list[int]] = []
    for i in range(k - 1, 0, -1):
        z.insert(0, [draw(Fraction(rest * base**i, sums[i + 1]), variance * sums[i] / sums[i + 1]) for rest in t])
        t = add(t, z[0], -(base**i))
    return [t, *z]


def rounded(
    key: bytes, means: list[mp.matrix], factors: list[mp.matrix], n: int, w: int, r: Fraction, bits: int
) -> Any:
    """Steps 1 and 2 of a lattice vector, for y = mean + x·A in each slot."""
    size, points, stream = factors[0].rows, roots(n), Stream(key)
    bits += 3 + (size * n - 1).bit_length()
    ziggurat = Ziggurat(mpf(w), bits)
    parts = [[ziggurat.draw(stream) for _ in range(n)] + [0] for _ in range(size)]
    y = [
        mean + mp.matrix([[mpc(t[2 * j], t[2 * j + 1]) for t in parts]]) * factor * mp.sqrt(len(points)) / w
        for j, (mean, factor) in enumerate(zip(means, factors, strict=True))
    ]
    stream.position = 2**62
    z: list[Polynomial] = []
    for i in reversed(range(size)):
        centers = [sum((slot[0, i] / p**m).real for slot, p in zip(y, points, strict=True)) / len(y) for m in range(n)]
        z.insert(0, [cdt.draw(stream, real(r), center, bits) for center in centers])
    return z


def power_of_two_above(value: mpf) -> int:
    return 2 ** max(0, int(mp.ceil(mp.log(value, 2))))


class Preimages:
    @mp.workprec(PRECISION)
    def __init__(
        self, key: dict[str, Any], top: Fraction, bottom: Fraction, security: int = 128, epsilon: Fraction | None = None
    ) -> None:
        self.q, self.base, self.a, self.trapdoor = key["q"], key["base"], key["A"], key["R"]
        self.n, self.security, self.bottom = len(self.a[0][0]), security, bottom
        epsilon = epsilon or Fraction(1, 2 ** (security + 4))
        eta = smoothing_parameter(len(self.a[0]) * self.n, epsilon)
        self.r = Fraction(int(eta * 2**16) + 1, 2**16)
        self.w = root(bottom**2 - self.r**2 * (self.base**2 + 1))
        self.variance = bottom**2 - self.w**2
        self.gamma = self.variance / self.w**2
        self.top_w = power_of_two_above(eta / real(self.r) * real(top))
        diagonal = real(top**2 - self.r**2) * mp.eye(len(self.trapdoor))
        slots = [in_slot(self.trapdoor, point) for point in roots(self.n)]
        self.factors = [cholesky(diagonal - real(self.gamma * bottom**2) * r * r.H).T for r in slots]

        a_bar = matrix_digest([row[: len(self.trapdoor)] for row in self.a], self.q)
        secret = b"".join(word(c % 2**64) for row in self.trapdoor for entry in row for c in entry)
        own = self.secret_digest = blake2b(word(self.n) + word(self.q) + word(self.base) + a_bar + secret)
        widths = b"".join(text("sigma") + text(str(sigma)) for sigma in (top, bottom))
        self.digest = blake2b(text("gadget") + own + widths + word(security) + text(str(epsilon)))

    def request(self, target: Sequence[int], tag: Matrix | None, extension: Matrix | None) -> bytes:
        message = self.digest + residues([target], self.q)
        message += text("tag") + matrix_digest(tag, self.q) if tag else b""
        return blake2b(message + (text("extension") + matrix_digest(extension, self.q) if extension else b""))

    @mp.workprec(PRECISION)
    def draw(
        self,
        key: bytes,
        target: Sequence[int],
        tag: Matrix | None = None,
        inverse: Matrix | None = None,
        extension: Matrix | None = None,
        purpose: str = "derandomized",
        index: int = 0,
    ) -> list[int]:
        """The tag is not 1, and is 1×1 if it is a multiple of I. Its inverse is d×d."""
        request = self.request(target, tag, extension)
        key_x = key_z = derive(key, purpose, request, index)
        n, d, k = self.n, len(self.a), digit_count(self.q, self.base)

        def gaussian(stream: Stream, sigma: Fraction, size: int) -> list[Polynomial]:
            ziggurat = Ziggurat(real(sigma), self.security + 32)
            return [[ziggurat.draw(stream) for _ in range(n)] for _ in range(size)]

        low = gaussian(Stream(key_x), self.w, d * k)
        pull = [times(row, low) for row in self.trapdoor]
        means = [-real(self.gamma) * in_slot([pull], point) for point in roots(n)]
        high = rounded(derive(key_x, "gadget top", b"", 0), means, self.factors, n, self.top_w, self.r, self.security)

        stream = Stream(key_z)
        stream.position = 2**61
        further = gaussian(stream, self.bottom, len(extension[0])) if extension else []
        difference = [add(p, c, -1) for p, c in zip(high, pull, strict=True)]
        v = [add(target[i * n : (i + 1) * n], times(row, difference), -1) for i, row in enumerate(self.a)]
        v = [add(v[i], times(row, further), -1) for i, row in enumerate(extension)] if extension else v
        v = [times(row, v) for row in inverse] if inverse else v
        values = [
            (v[i][m] - sum(self.base**j * low[i * k + j][m] for j in range(k))) % self.q
            for i in range(d)
            for m in range(n)
        ]

        stream.position = 2**62
        by_digit = digits(stream, self.q, self.base, self.variance, values)
        z = [by_digit[j][i * n : (i + 1) * n] for i in range(d) for j in range(k)]
        x = [add(p, times(row, z)) for p, row in zip(high, self.trapdoor, strict=True)]
        x += [add(p, own) for p, own in zip(low, z, strict=True)]
        return [c for entry in x + further for c in entry]


@mp.workprec(PRECISION)
def covariance_vector(key: bytes, basis: Basis, covariance: Any, center: Sequence[Fraction], index: int) -> list[int]:
    """For a square basis and a covariance over one ring, at the default λ and r."""
    k, n = len(basis), len(basis[0][0])
    eta = smoothing_parameter(k * n, Fraction(1, 2**132))
    r = Fraction(int(64 * eta) + 1, 64)

    def digest(matrix: Any) -> bytes:
        return blake2b(word(n) + word(k) + b"".join(text(str(c)) for row in matrix for entry in row for c in entry))

    shape = text("covariance") + digest(covariance)
    parameters = blake2b(text("peikert") + digest(basis) + shape + text("sigma") + text(str(r)) + word(128))
    means, factors, traces = [], [], []
    for point in roots(n):
        b, s = in_slot(basis, point), in_slot(covariance, point)
        wanted = (b * s**-1 * b.H) ** -1
        means.append(in_slot([[center[i * n : (i + 1) * n] for i in range(k)]], point) * s**-1 * b.H * wanted)
        factors.append(cholesky(wanted - real(r) ** 2 * mp.eye(k)).H)
        traces.append(sum(wanted[i, i].real for i in range(k)))
    w = power_of_two_above(eta / real(r) * mp.sqrt(max(traces)))
    z = rounded(derive(key, "vector", parameters + center_digest(center), index), means, factors, n, w, r, 128)
    return [c for column in zip(*basis, strict=True) for c in times(z, column)]
