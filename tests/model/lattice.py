"""The lattice samplers of stream version 1, as docs/internals/stream.md defines it."""

import functools
import struct
from collections.abc import Sequence
from fractions import Fraction

import cdt
from mpmath import mp, mpc, mpf
from source import Stream, blake2b, derive, text, word
from ziggurat import Ziggurat

Basis = Sequence[Sequence[Sequence[int]]]
PRECISION = 400


def real(x: Fraction) -> mpf:
    return mpf(x.numerator) / x.denominator


def is_double(x: Fraction) -> bool:
    return abs(x) < 2**1024 and float(x) == x


def center_digest(center: Sequence[Fraction]) -> bytes:
    c = list(center)
    while c and c[-1] == 0:
        c.pop()
    if all(x.denominator == 1 and -(2**15) <= x < 2**15 for x in c):
        return blake2b(text("i16") + b"".join(struct.pack("<h", int(x)) for x in c))
    if all(map(is_double, c)):
        return blake2b(text("f64") + b"".join(struct.pack("<d", float(x)) for x in c))
    return blake2b(text("exact") + b"".join(text(str(x)) for x in c))


class Lattice:
    @mp.workprec(PRECISION)
    def __init__(
        self,
        algorithm: str,
        basis: Basis,
        width: Fraction,
        security: int = 128,
        r: Fraction | None = None,
        is_s: bool = False,
        smoothing: Fraction | None = None,
        basis_digest: bytes | None = None,
    ) -> None:
        self.basis, self.k, self.n = basis, len(basis), len(basis[0][0])
        k, n = self.k, self.n
        epsilon = smoothing or Fraction(1, 2 ** (security + 4))
        eta = mp.sqrt(mp.log(2 * k * n * (1 + real(1 / epsilon))) / (2 * mp.pi**2))
        self.r = r or Fraction(int(64 * eta) + 1, 64)
        self.security = security + 3 + (k * n - 1).bit_length()
        entries = b"".join(text(str(a)) for row in basis for entry in row for a in entry)
        widths = text("s" if is_s else "sigma") + text(str(width)) + text("sigma") + text(str(self.r))
        levels = word(security) + (text("smoothing") + text(str(smoothing)) if smoothing else b"")
        self.basis_digest = basis_digest or blake2b(word(n) + word(k) + entries)
        self.parameters = text(algorithm) + self.basis_digest + widths + levels
        self.digest = blake2b(self.parameters)
        self.eta = eta

        self.roots = [mp.expjpi(mpf(4 * j + 1) / n) for j in range(max(1, n // 2))]
        sigma = real(width) / mp.sqrt(2 * mp.pi) if is_s else real(width)
        self.matrices, variances, norms = [], [], []
        for root in self.roots:
            b = mp.matrix([[mp.polyval(list(entry)[::-1], root) for entry in row] for row in basis])
            inverse = b.H * (b * b.H) ** -1
            if algorithm == "peikert":
                covariance = sigma**2 * (b * b.H) ** -1
                norms.append(max(mp.svd_c(b, compute_uv=False)))
                variances.append(sum(covariance[i, i].real for i in range(k)))
                self.matrices.append((inverse, cholesky(covariance - real(self.r) ** 2 * mp.eye(k)).H, mp.zeros(k)))
            else:
                lower = cholesky(b * b.H)
                unit = lower * mp.diag([1 / lower[i, i] for i in range(k)])
                norms += [lower[i, i].real for i in range(k)]
                variances += [(sigma / norm) ** 2 for norm in norms[-k:]]
                spread = mp.diag([mp.sqrt(v - real(self.r) ** 2) for v in variances[-k:]])
                self.matrices.append((inverse * unit, spread, mp.eye(k) - unit))
        self.w = 2 ** max(0, int(mp.ceil(mp.log(eta / real(self.r) * mp.sqrt(max(variances)), 2))))
        least = real(self.r) * max(norms) * (1 + mp.exp(-20))
        last_digit = Fraction(10) ** (int(mp.floor(mp.log10(least))) - 5)
        self.least_sigma = (int(least / real(last_digit)) + 1) * last_digit

    @functools.cached_property
    def ziggurat(self) -> Ziggurat:
        return Ziggurat(mpf(self.w), self.security)

    def center_digest(self, center: Sequence[Fraction]) -> bytes:
        return center_digest(center)

    def perturbation_integer(self, stream: Stream) -> int:
        return self.ziggurat.draw(stream)

    def round(self, stream: Stream, center: mpf) -> int:
        return cdt.draw(stream, real(self.r), center, self.security)

    def slots(self, coefficients: Sequence[Fraction | int]) -> list[mpc]:
        return [mp.polyval([real(Fraction(a)) for a in coefficients][::-1], root) for root in self.roots]

    def draw(self, key: bytes, center: Sequence[Fraction], index: int, purpose: str = "vector") -> list[int]:
        key = derive(key, purpose, self.digest + self.center_digest(center), index)
        return self.vector(key, key, center)

    def draw_coset(self, key: bytes, coset: Sequence[int]) -> list[int]:
        """SampleCosetDerandomized, for vectors that fit a word."""

        def under(own: bytes) -> list[int]:
            return [c + v for c, v in zip(coset, self.vector(own, own, [Fraction(-c) for c in coset]), strict=True)]

        first = under(derive(key, "coset representative", self.digest, 0))
        name = blake2b(text("coset") + b"".join(word(c % 2**64) for c in first))
        return under(derive(key, "derandomized", self.digest + name, 0))

    def draw_in_two_halves(self, key: bytes, center: Sequence[Fraction], index: int) -> list[int]:
        key = derive(key, "perturbation", self.digest, index)
        return self.vector(key, derive(key, "rounding", self.digest + self.center_digest(center), 0), center)

    @mp.workprec(PRECISION)
    def vector(self, perturbation_key: bytes, rounding_key: bytes, center: Sequence[Fraction]) -> list[int]:
        k, n, count = self.k, self.n, len(self.roots)
        stream = Stream(perturbation_key)
        x = []
        for _ in range(k):
            parts = [self.perturbation_integer(stream) for _ in range(n)] + [0]
            x.append([mpc(parts[2 * j], parts[2 * j + 1]) * mp.sqrt(count) / self.w for j in range(count)])
        columns = len(self.basis[0])
        c = [self.slots(center[i * n : (i + 1) * n]) for i in range(columns)]

        stream = Stream(rounding_key)
        stream.position = 2**62
        z = [[0] * n for _ in range(k)]
        for i in reversed(range(k)):
            known = [self.slots(row) for row in z]
            y = [
                sum(
                    row[s] * m[j, i]
                    for rows, m in zip((c, x, known), matrices, strict=True)
                    for j, row in enumerate(rows)
                )
                for s, matrices in enumerate(self.matrices)
            ]
            for m in range(n):
                coefficient = sum((slot / root**m).real for slot, root in zip(y, self.roots, strict=True)) / count
                z[i][m] = self.round(stream, coefficient)
        return [
            sum(z[i][t] * self.basis[i][j][m - t] * (1 if t <= m else -1) for i in range(k) for t in range(n))
            for j in range(columns)
            for m in range(n)
        ]


def cholesky(matrix: mp.matrix) -> mp.matrix:
    """The lower triangular L with a positive diagonal and L·L* = matrix."""
    lower = mp.zeros(matrix.rows)
    for j in range(matrix.rows):
        for i in range(j, matrix.rows):
            rest = matrix[i, j] - sum(lower[i, t] * mp.conj(lower[j, t]) for t in range(j))
            lower[i, j] = mp.sqrt(mp.re(rest)) if i == j else rest / lower[j, j]
    return lower


def table1(key: bytes, n: int) -> tuple[list[int], Fraction]:
    """g and σ."""
    with mp.workprec(PRECISION):
        sigma_g = 4 * mp.pi * n * mp.sqrt(mp.e * mp.log(8 * n) / mp.pi) / mp.sqrt(2 * mp.pi)
        sigma = 7 * mpf(n) ** 2.5 * mp.log(n) ** 1.5 * sigma_g
    with mp.workprec(53):
        sigma_g, sigma = +sigma_g, +sigma
    with mp.workprec(PRECISION):
        ziggurat, stream = Ziggurat(sigma_g, 128), Stream(derive(key, "table1", b"", n))
        return [ziggurat.draw(stream) for _ in range(n)], Fraction(float(sigma))
