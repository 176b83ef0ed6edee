"""Klein's sampler in constant time, by docs/internals/stream/constant-klein.md: on the kN rows, with no transform."""

from collections.abc import Sequence
from fractions import Fraction

from constant_time import ConstantTimeDraws
from klein import Klein, inner
from lattice import PRECISION, Basis, real
from mpmath import mp, mpf
from source import Stream, blake2b, derive, text, word


def basis_digest(basis: Basis) -> bytes:
    values = [a for row in basis for entry in row for a in entry]
    size = 8 * (max((a if a >= 0 else ~a).bit_length() for a in values) // 64 + 1)
    shape = word(len(basis[0][0])) + word(len(basis)) + word(len(basis[0]))
    return blake2b(text("words") + shape + b"".join(a.to_bytes(size, "little", signed=True) for a in values))


@mp.workprec(PRECISION)
def smoothing_and_rounding(count: int, epsilon: Fraction) -> tuple[mpf, Fraction]:
    """η and r."""
    eta = mp.sqrt(mp.log(2 * count * real(1 + 1 / epsilon)) / 2) / mp.pi
    return eta, Fraction(int(eta * 2**24) - 1, 2**24)


def least_determinant(basis: Basis) -> mpf:
    n = len(basis[0][0])
    roots = [mp.expjpi(mpf(4 * j + 1) / n) for j in range(n // 2)]
    slots = ([mp.polyval(list(entry[::-1]), root) for row in basis for entry in row] for root in roots)
    return min(abs(a * d - b * c) for a, b, c, d in slots)


class ConstantKlein(ConstantTimeDraws):
    @mp.workprec(PRECISION)
    def __init__(self, basis: Basis, sigma: Fraction, security: int = 128, smoothing: Fraction | None = None) -> None:
        self.klein = Klein(basis, sigma, security, smoothing, basis_digest(basis))
        self.digest = blake2b(self.klein.parameters + text("constant time"))
        self.count = len(self.klein.rows)
        self.further_bytes = -(-security // 8)
        self.security = security + 3 + (self.count - 1).bit_length()
        eta, self.r = smoothing_and_rounding(self.count, smoothing or Fraction(1, 2 ** (security + 4)))
        self.widths = [real(sigma) / mp.sqrt(real(inner(star, star))) for star in self.klein.stars]
        least = eta * max(self.widths) / real(self.r)
        if len(basis) == len(basis[0]) == 2:
            known = eta * real(sigma / self.r) ** 2 / least_determinant(basis)
            least = known if known <= 2**20 else least
        self.w = 2 ** int(mp.ceil(mp.log(least, 2)))

    @mp.workprec(PRECISION)
    def draw(self, key: bytes, center: Sequence[Fraction], index: int, purpose: str = "vector") -> list[int]:
        key = derive(key, purpose, self.digest + self.center_digest(center), index)
        integers, leaves = Stream(key), Stream(key)
        leaves.position = 2**62
        vector = [0] * len(center)
        for row, star, width in list(zip(self.klein.rows, self.klein.stars, self.widths, strict=True))[::-1]:
            rest = [c - v for c, v in zip(center, vector, strict=True)]
            shift = mp.sqrt(width**2 - real(self.r) ** 2) * self.perturbation_integer(integers) / self.w
            z = self.invert(leaves, 8, real(self.r), real(inner(rest, star) / inner(star, star)) + shift)
            vector = [v + z * a for v, a in zip(vector, row, strict=True)]
        return vector
