"""The constant-time lattice samplers of stream version 1, as docs/internals/stream/constant-time.md defines them."""

from collections.abc import Sequence
from fractions import Fraction

import isochronous
from lattice import PRECISION, Basis, Lattice, center_digest, real
from mpmath import mp, mpf
from source import Stream, blake2b, text


class ConstantTimeDraws:
    """What Klein's sampler shares. `count` is kN, and `security` is λ'."""

    w: int
    count: int
    security: int
    further_bytes: int

    def center_digest(self, center: Sequence[Fraction]) -> bytes:
        if any(x.denominator != 1 for x in center):
            return center_digest(center)
        half = (len(center) + 1) // 2
        kept = center if any(center[half:]) else center[:half]
        size = 2 if all(-(2**15) <= x < 2**15 for x in center) else 8
        return blake2b(text(f"all i{8 * size}") + b"".join(int(x).to_bytes(size, "little", signed=True) for x in kept))

    def perturbation_integer(self, stream: Stream) -> int:
        if self.w <= 8 and self.w * self.count <= 2**18:
            return self.invert(stream, 8, mpf(self.w), mpf(0))
        return isochronous.sample(stream, Fraction(self.w), Fraction(0), self.security)

    def invert(self, stream: Stream, leading_bytes: int, sigma: mpf, center: mpf) -> int:
        leading, side = stream.draw(leading_bytes)
        digits = leading[::-1] + side.read(self.further_bytes) + b"\x80"
        base, reach = int(mp.floor(center)), int(24 * sigma) + 2  # past it, the weights are below 2^-400
        values = range(base - reach, base + reach + 1)
        weights = [mp.exp(-(((v - center) / sigma) ** 2) / 2) for v in values]
        rest = mp.ldexp(int.from_bytes(digits, "big"), -8 * len(digits)) * mp.fsum(weights)
        for v, weight in zip(values, weights, strict=True):
            rest -= weight
            if rest < 0:
                return v
        raise AssertionError("p is below 1")


class ConstantTimeLattice(ConstantTimeDraws, Lattice):
    @mp.workprec(PRECISION)
    def __init__(
        self,
        algorithm: str,
        basis: Basis,
        sigma: Fraction,
        security: int = 128,
        smoothing: Fraction | None = None,
    ) -> None:
        super().__init__(algorithm, basis, sigma, security, smoothing=smoothing)
        self.count = self.k * self.n
        self.further_bytes = -(-security // 8)
        self.digest = blake2b(self.parameters + text("constant time"))
        if len(basis) == len(basis[0]) == 2:
            a, b, c, d = (self.slots(entry) for row in basis for entry in row)
            least = min(abs(a[s] * d[s] - b[s] * c[s]) for s in range(len(self.roots)))
            log_w = int(mp.ceil(mp.log(self.eta * real(sigma / self.r) ** 2 / least, 2)))
            if log_w <= 20:
                self.w = 2 ** max(0, log_w)

    def round(self, stream: Stream, center: mpf) -> int:
        return self.invert(stream, 10, real(self.r), center)
