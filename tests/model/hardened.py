"""The hardened Ziggurat of stream version 1, as docs/internals/stream.md defines it."""

import math
from fractions import Fraction

import mpmath
from source import Stream

PRECISION = 512


class HardenedZiggurat:
    def __init__(self, width: Fraction, security: int = 128, rectangles: int = 64, is_s: bool = False) -> None:
        self.rectangles = rectangles
        self.limbs = math.ceil((security + 32) / 64)
        self.bits = 64 * self.limbs
        with mpmath.workprec(PRECISION):
            square = mpmath.mpf(width.numerator**2) / width.denominator**2
            self.twice_variance = square / mpmath.pi if is_s else 2 * square
            scaled = 2 ** (self.bits + 48)
            self.rate = int(scaled / self.twice_variance) if is_s else scaled // (2 * width**2)
        self.base_width = self.first_below(1, 2 ** (security + 2))

        reached, missed = 1, rectangles << 32
        while missed - reached > 1:
            peak = (reached + missed) // 2
            reached, missed = (peak, missed) if self.stack(peak)[1][-1] >= peak else (reached, peak)
        self.peak = reached
        self.widths, self.floors = self.stack(reached)

        z, degree = Fraction(7 * (security + 2), 10 * 2**16), 0
        while z ** (degree + 1) / math.factorial(degree + 1) > Fraction(1, 2 ** (security + 24)):
            degree += 1
        one = 2**self.bits
        self.coefficients = [min(one - 1, one // math.factorial(k)) for k in range(degree + 1)]

    def first_below(self, floor: int, peak: int) -> int:
        """The least x >= 0 with peak * rho(x) <= floor."""
        if floor >= peak:
            return 0
        with mpmath.workprec(128):
            return int(mpmath.sqrt(self.twice_variance * mpmath.log(mpmath.mpf(peak) / floor))) + 1

    def stack(self, peak: int) -> tuple[list[int], list[int]]:
        widths, floors = [self.base_width], [0]
        for _ in range(self.rectangles):
            floors.append(floors[-1] + (2**32 // widths[-1] if widths[-1] else 0))
            widths.append(self.first_below(floors[-1], peak))
        return widths, floors

    def multiply(self, a: int, b: int) -> int:
        n = self.limbs
        terms = (
            (a >> 64 * i) % 2**64 * ((b >> 64 * j) % 2**64) << 64 * (i + j)
            for i in range(n)
            for j in range(n - 1 - i, n)
        )
        return sum(terms) >> self.bits

    def gaussian(self, x: int) -> int:
        z, value = x * x * self.rate >> 64, 0
        for coefficient in reversed(self.coefficients):
            value = coefficient - self.multiply(value, z)
        for _ in range(16):
            value = self.multiply(value, value)
        return value

    def sample(self, stream: Stream, strict: bool = True) -> int:
        while True:
            number = int.from_bytes(stream.read(4), "little")
            i, negative = divmod(int.from_bytes(stream.read(2), "little") % (2 * self.rectangles), 2)
            height = self.floors[i + 1] - self.floors[i]
            x, rest = divmod(number * self.widths[i], 2**32)
            stands = rest < self.widths[i] * height and not (x == 0 and negative)
            if stands and x < self.widths[i + 1] and not strict:
                return -x if negative else x
            u = int.from_bytes(stream.read(8 * self.limbs), "little")
            if stands and (self.floors[i] << self.bits) + u * height < self.peak * self.gaussian(x):
                return -x if negative else x
