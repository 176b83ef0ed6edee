"""Uniform draws and the rejection step, as docs/internals/stream/responses.md defines them."""

from fractions import Fraction

from mpmath import mp, mpf
from source import Stream, blake2b, text

DIGITS = 16  # of u, in base 2^64


def from_hash(purpose: str, message: str) -> Stream:
    return Stream(blake2b(text("hash to source") + text(purpose) + text(message)))


def uniform(stream: Stream, least: int, greatest: int) -> int:
    bits = (greatest - least).bit_length()
    while True:
        x = int.from_bytes(stream.read((bits + 7) // 8), "little") % 2**bits
        if least + x <= greatest:
            return least + x


def fixed_weight(stream: Stream, n: int, weight: int, signed: bool) -> list[int]:
    c, signs = [0] * n, 2 if signed else 1
    for i in range(n - weight, n):
        j, sign = divmod(uniform(stream, 0, signs * (i + 1) - 1), signs)
        c[i] = c[j]
        c[j] = (-1) ** sign
    return c


def repetitions(sigma: mpf, max_norm: mpf, security: int) -> Fraction:
    """The bimodal form has the security 0."""
    ratio = max_norm / sigma
    return Fraction(int(2**16 * mp.exp(ratio * (mp.sqrt(2 * security * mp.ln2) + ratio / 2))) + 1, 2**16)


def chance(sigma: mpf, m: Fraction, bimodal: bool, z: list[int], v: list[int]) -> mpf:
    zv, vv = (sum(a * b for a, b in zip(left, v, strict=True)) for left in (z, v))
    divisor = mp.cosh(zv / sigma**2) if bimodal else mp.exp(zv / sigma**2)
    return mp.exp(vv / (2 * sigma**2)) * m.denominator / (m.numerator * divisor)


def real(stream: Stream) -> mpf:
    """The u of the next decision, as far as DIGITS go."""
    leading, side = stream.draw(8)
    digits = [leading, *(side.read(8) for _ in range(DIGITS - 1))]
    return sum(mp.ldexp(int.from_bytes(digit, "little"), -64 * (i + 1)) for i, digit in enumerate(digits))
