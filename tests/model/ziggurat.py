"""The discrete Ziggurat of stream version 1, as docs/internals/stream.md defines it."""

import functools

from mpmath import exp, floor, log, mp, mpf, pi, sqrt
from source import Stream


def choose(field: int, bits: int, count: int) -> int | None:
    """One of `count` values, or None if the field is void."""
    value, rest = divmod(field * count, 2**bits)
    return value if count > 0 and rest >= 2**bits % count else None


class Ziggurat:
    def __init__(self, sigma: mpf, security: int, rectangles: int | None = None) -> None:
        self.sigma = sigma
        self.m = m = rectangles or 4096
        e = 0
        while sigma > 2**e:
            e += 1
        self.a = (m - 1).bit_length() + (10 if m & (m - 1) else 0)
        self.n = (self.a + e + 18) // 8
        self.b = min(8 * self.n - self.a, 32)
        self.k = 8 * self.n - self.a - self.b
        with mp.workprec(160):
            q = exp(-2 * (pi * sigma) ** 2)
            mass = sigma * sqrt(2 * pi) * (1 + 2 * q + 2 * q**4)
            self.peak = int(floor(m * 2 ** (self.b + self.k) * exp(mpf(-3) / (m + 2)) / mass))
            step = 1
            while not self.stack(security):
                self.peak -= self.peak * step // (4 * m + 8)
                step += 1

    def columns_at(self, y: mpf) -> int:
        if y >= 1:
            return 0
        return 2 * int(floor((self.sigma * sqrt(-2 * log(y)) + 2**self.k // 2) / 2**self.k)) + 1

    def stack(self, security: int) -> bool:
        self.columns: list[int] = []
        self.levels = [0]
        for row in range(self.m):
            count = self.columns_at(mpf(self.levels[row]) / self.peak if row else mpf(2) ** -(security + 1))
            self.columns.append(count)
            self.levels.append(self.levels[row] + (2**self.b // count if count else 0))
        return self.levels[-1] >= self.peak

    def is_under_curve(self, row: int, x: int, side: Stream) -> bool:
        bottom, height = self.levels[row], self.levels[row + 1] - self.levels[row]
        digits, scale = 0, 1
        with mp.workprec(512):
            curve = self.peak * exp(-((x / self.sigma) ** 2) / 2)
            while True:
                digits, scale = digits << 64 | int.from_bytes(side.read(8), "little"), scale << 64
                if bottom * scale + digits * height >= curve * scale:
                    return False
                if bottom * scale + (digits + 1) * height <= curve * scale:
                    return True

    def draw(self, stream: Stream) -> int:
        trial, side = stream.draw(self.n)
        while True:
            rest, position = divmod(int.from_bytes(trial, "little"), 2**self.b)
            offset, field = divmod(rest, 2**self.a)
            row = choose(field, self.a, self.m)
            index = None if row is None else choose(position, self.b, self.columns[row])
            if row is not None and index is not None:
                x = (index - self.columns[row] // 2) * 2**self.k + offset - 2**self.k // 2
                if self.is_under_curve(row, x, side):
                    return x
            trial = side.read(self.n)


@functools.cache
def ziggurat_at(sigma: mpf, security: int) -> Ziggurat:
    """Stacking the rows takes far longer than a test's draws."""
    return Ziggurat(sigma, security)
