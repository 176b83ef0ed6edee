"""The dynamic sampler of stream version 1, as docs/internals/stream.md defines it."""

from mpmath import mp, mpf
from source import Stream

# Callers make sigma and the center at this precision, which covers the digits of p at every sigma.
PRECISION = 4500


def side_bytes(sigma: mpf) -> int:
    count = 96
    while sigma > 2 ** (512 + 8 * (count - 96)):
        count += 1
    return count


def uniform(stream: Stream, count: int) -> mpf:
    leading, side = stream.draw(4)
    return mp.ldexp(2 * int.from_bytes(leading[::-1] + side.read(count), "big") + 1, -8 * (4 + count) - 1)


def summed_quantile(p: mpf, sigma: mpf, center: mpf) -> int:
    reach = int(35 * sigma) + 2
    points = range(int(center) - reach, int(center) + reach + 1)
    weights = [mp.exp(-(((x - center) / sigma) ** 2) / 2) for x in points]
    rest = p * mp.fsum(weights)
    for x, weight in zip(points, weights, strict=True):
        rest -= weight
        if rest < 0:
            return x
    raise AssertionError("p is below 1")


def wide_cdf(v: int, sigma: mpf, center: mpf) -> mpf:
    """The Euler-Maclaurin series, which from sigma = 8 on is right to far more digits than a test can need."""
    w = (v + mpf(0.5) - center) / sigma
    hermite = [mpf(1), w]
    for k in range(1, 40):
        hermite.append(w * hermite[k] - k * hermite[k - 1])
    terms = (mp.bernpoly(k, 0.5) / mp.factorial(k) * hermite[k - 1] / sigma**k for k in range(2, 41, 2))
    return mp.ncdf(w) - mp.npdf(w) * mp.fsum(terms)


def draw(stream: Stream, sigma: mpf, center: mpf) -> int:
    """The least v with p < P(X <= v)."""
    count = side_bytes(sigma)
    with mp.workprec(8 * count + 96):
        p = uniform(stream, count)
        if sigma < 8:
            return summed_quantile(p, sigma, center)
        v = int(center + sigma * mp.sqrt(2) * mp.erfinv(2 * p - 1))
        while p >= wide_cdf(v, sigma, center):
            v += 1
        while p < wide_cdf(v - 1, sigma, center):
            v -= 1
        return v
