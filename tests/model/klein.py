"""Klein's sampler of stream version 1, by docs/internals/stream/klein.md: on the kN rows, with no transform."""

from collections.abc import Sequence
from fractions import Fraction

import dynamic
from lattice import Basis, center_digest, real
from mpmath import mp
from source import Stream, blake2b, derive, text, word

Vector = Sequence[Fraction | int]


def inner(a: Vector, b: Vector) -> Fraction:
    return Fraction(sum(x * y for x, y in zip(a, b, strict=True)))


def shifted(polynomial: Sequence[int], power: int) -> list[int]:
    """The product with x^power."""
    return [polynomial[m - power] * (1 if m >= power else -1) for m in range(len(polynomial))]


def reversed_powers(n: int) -> list[int]:
    return [0] if n == 1 else [2 * power + odd for odd in (0, 1) for power in reversed_powers(n // 2)]


class Klein:
    @mp.workprec(dynamic.PRECISION)
    def __init__(
        self,
        basis: Basis,
        sigma: Fraction,
        security: int = 128,
        smoothing: Fraction | None = None,
        basis_digest: bytes | None = None,
    ) -> None:
        k, n = len(basis), len(basis[0][0])
        entries = b"".join(text(str(a)) for row in basis for entry in row for a in entry)
        fields = (
            text("klein")
            + (basis_digest or blake2b(word(n) + word(k) + entries))
            + text("sigma")
            + text(str(sigma))
            + word(security)
        )
        self.parameters = fields + (text("smoothing") + text(str(smoothing)) if smoothing else b"")
        self.digest = blake2b(self.parameters)
        self.sigma = sigma

        self.rows = [
            [a for entry in row for a in shifted(entry, power)] for row in basis for power in reversed_powers(n)
        ]
        self.stars: list[Vector] = []
        for row in self.rows:
            star: Vector = row
            for earlier in self.stars:
                mu = inner(row, earlier) / inner(earlier, earlier)
                star = [a - mu * b for a, b in zip(star, earlier, strict=True)]
            self.stars.append(star)

        epsilon = smoothing or Fraction(1, 2 ** (security + 4))
        eta = mp.sqrt(mp.log(2 * k * n * real(1 + 1 / epsilon)) / 2) / mp.pi
        least = eta * mp.sqrt(real(max(inner(star, star) for star in self.stars))) * (1 + mp.exp(-20))
        last_digit = Fraction(10) ** (int(mp.floor(mp.log10(least))) - 5)
        self.least_sigma = (int(least / real(last_digit)) + 1) * last_digit

    def draw(self, key: bytes, center: Sequence[Fraction], index: int, purpose: str = "vector") -> list[int]:
        return self.vector(derive(key, purpose, self.digest + center_digest(center), index), center)

    def draw_in_two_halves(self, key: bytes, center: Sequence[Fraction], index: int) -> list[int]:
        return self.draw(derive(key, "perturbation", self.digest, index), center, 0, "rounding")

    @mp.workprec(dynamic.PRECISION)
    def vector(self, key: bytes, center: Sequence[Fraction]) -> list[int]:
        """The model of `dynamic` stops at 800 digits of p, which no test can tell from all of them."""
        stream = Stream(key)
        vector = [0] * len(center)
        for row, star in zip(self.rows[::-1], self.stars[::-1], strict=True):
            square = inner(star, star)
            rest = [c - v for c, v in zip(center, vector, strict=True)]
            z = dynamic.draw(stream, real(self.sigma) / mp.sqrt(real(square)), real(inner(rest, star) / square))
            vector = [v + z * a for v, a in zip(vector, row, strict=True)]
        return vector
