"""Twin-, Lazy- and Taylor-CDT in stream version 1, as docs/internals/stream.md defines it."""

from mpmath import mp, mpf
from source import Stream


def uniform(stream: Stream, security: int) -> tuple[int, int]:
    """The next draw's p, as a numerator and a number of binary digits."""
    digits = 8 * -(-(security + 16) // 8)
    leading, side = stream.draw(2)
    return 2 * int.from_bytes(leading[::-1] + side.read(digits // 8 - 2), "big") + 1, digits + 1


def draw(stream: Stream, sigma: mpf, center: mpf, security: int) -> int:
    """The least v with p < P(X <= v). The caller's precision must hold sigma and center closely enough."""
    numerator, digits = uniform(stream, security)
    base = int(mp.floor(center))
    with mp.workprec(max(mp.prec, digits + 64)):
        reach = int(sigma * mp.sqrt(2 * (digits + 64))) + 2
        weights = [mp.exp(-(((i - (center - base)) / sigma) ** 2) / 2) for i in range(-reach, reach + 1)]
        rest = mp.ldexp(numerator, -digits) * mp.fsum(weights)
        for i, weight in enumerate(weights):
            rest -= weight
            if rest < 0:
                return base - reach + i
    raise AssertionError("p is below 1")
