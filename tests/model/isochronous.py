"""The isochronous sampler of stream version 1, as docs/internals/stream.md defines it."""

import bisect
import functools
import itertools
import math
from fractions import Fraction

import mpmath
from source import Stream


@functools.lru_cache(maxsize=16)
def cdf(width: Fraction, center: Fraction, precision: int, is_s: bool) -> tuple[int, list[mpmath.mpf]]:
    """The first value that matters, and the cdf from there on."""
    reach = math.ceil(24 * width)  # past it, the weights are below 2^-400
    values = range(math.floor(center) - reach, math.floor(center) + reach + 2)
    with mpmath.workprec(precision):
        rate = mpmath.pi if is_s else mpmath.mpf(0.5)
        squares = (((v - center) / width) ** 2 for v in values)
        sums = list(itertools.accumulate(mpmath.exp(-rate * x.numerator / x.denominator) for x in squares))
        return values[0], [below / sums[-1] for below in sums]


def narrow(stream: Stream, width: Fraction, center: Fraction, security: int, is_s: bool = False) -> int:
    size = max(8, math.ceil(security / 8) + 2)
    digits = int.from_bytes(stream.read(size), "little")
    first, steps = cdf(width, center, 8 * size + 64, is_s)
    with mpmath.workprec(8 * size + 64):
        return first + bisect.bisect_right(steps, mpmath.ldexp(2 * digits + 1, -8 * size - 1))


def gain(multipliers: list[int]) -> int:
    return sum(math.prod(multipliers[:i]) ** 2 for i in range(len(multipliers) + 1))


@functools.cache
def plan(width: Fraction, security: int, is_s: bool) -> tuple[Fraction, list[int]] | None:
    """The width of the narrow draws and the multipliers, above sigma = 64."""
    bits = security + 40
    variance = width**2 * 4**bits
    if is_s:
        with mpmath.workprec(2 * bits + 256):
            variance /= Fraction(int(mpmath.ldexp(mpmath.pi, 2 * bits + 251)), 2 ** (2 * bits + 250))
    if variance <= 64**2 * 4**bits:
        return None
    scaled = math.floor(variance)
    multipliers: list[int] = []
    while scaled > 32**2 * 4**bits * gain(multipliers):
        multipliers = [1] * (len(multipliers) + 1)
        for i in itertools.cycle(range(len(multipliers))):
            if multipliers[i] > 32:  # only to save time: so few multipliers cannot do
                break
            multipliers[i] += 1
            if 28 * scaled < (security + 10) * (multipliers[i] ** 2 + 1) * gain(multipliers) * 4**bits:
                multipliers[i] -= 1
                break
    return Fraction(math.isqrt(scaled // gain(multipliers)), 2**bits), multipliers


def sample(stream: Stream, width: Fraction, center: Fraction, security: int = 128, is_s: bool = False) -> int:
    convolution = plan(width, security, is_s)
    if convolution is None:
        return narrow(stream, width, center, security, is_s)
    base, multipliers = convolution
    total = narrow(stream, base, center, security)
    for i in range(len(multipliers)):
        total += math.prod(multipliers[: i + 1]) * narrow(stream, base, Fraction(0), security)
    return total
