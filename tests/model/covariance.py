"""Vectors with a covariance in stream version 1, as docs/internals/stream/gadget.md defines them."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import cdt
from lattice import PRECISION, Basis, center_digest, cholesky, real
from modular import Polynomial, times
from mpmath import mp, mpc, mpf
from source import Stream, blake2b, derive, text, word
from ziggurat import ziggurat_at


def smoothing_parameter(dimension: int, epsilon: Fraction) -> mpf:
    return mp.sqrt(mp.log(real(2 * dimension * (1 + 1 / epsilon))) / (2 * mp.pi**2))


def roots(n: int) -> list[mpc]:
    return [mp.expjpi(mpf(4 * j + 1) / n) for j in range(max(1, n // 2))]


def in_slot(matrix: Sequence[Sequence[Sequence[Any]]], point: mpc) -> mp.matrix:
    return mp.matrix([[mp.polyval([real(Fraction(c)) for c in entry][::-1], point) for entry in row] for row in matrix])


def power_of_two_above(value: mpf) -> int:
    return 2 ** max(0, int(mp.ceil(mp.log(value, 2))))


def rounded(
    key: bytes, means: list[mp.matrix], factors: list[mp.matrix], n: int, w: int, r: Fraction, bits: int
) -> list[Polynomial]:
    """Steps 1 and 2 of a lattice vector, for y = mean + x·A in each slot."""
    size, points, stream = factors[0].rows, roots(n), Stream(key)
    bits += 3 + (size * n - 1).bit_length()
    ziggurat = ziggurat_at(mpf(w), bits)
    parts = [[ziggurat.draw(stream) for _ in range(n)] + [0] for _ in range(size)]
    y = [
        mean + mp.matrix([[mpc(t[2 * j], t[2 * j + 1]) for t in parts]]) * factor * mp.sqrt(len(points)) / w
        for j, (mean, factor) in enumerate(zip(means, factors, strict=True))
    ]
    stream.position = 2**62
    z: list[Polynomial] = []
    for i in reversed(range(size)):
        centers = [sum((slot[0, i] / p**m).real for slot, p in zip(y, points, strict=True)) / len(y) for m in range(n)]
        z.insert(0, [cdt.draw(stream, real(r), center, bits) for center in centers])
    return z


@mp.workprec(PRECISION)
def vector(key: bytes, basis: Basis, covariance: Any, center: Sequence[Fraction], index: int) -> list[int]:
    """For a square basis and a covariance over one ring, at the default λ and r."""
    k, n = len(basis), len(basis[0][0])
    eta = smoothing_parameter(k * n, Fraction(1, 2**132))
    r = Fraction(int(64 * eta) + 1, 64)

    def digest(matrix: Any) -> bytes:
        return blake2b(word(n) + word(k) + b"".join(text(str(c)) for row in matrix for entry in row for c in entry))

    shape = text("covariance") + digest(covariance)
    parameters = blake2b(text("peikert") + digest(basis) + shape + text("sigma") + text(str(r)) + word(128))
    means, factors, traces = [], [], []
    for point in roots(n):
        b, s = in_slot(basis, point), in_slot(covariance, point)
        wanted = (b * s**-1 * b.H) ** -1
        means.append(in_slot([[center[i * n : (i + 1) * n] for i in range(k)]], point) * s**-1 * b.H * wanted)
        factors.append(cholesky(wanted - real(r) ** 2 * mp.eye(k)).H)
        traces.append(sum(wanted[i, i].real for i in range(k)))
    w = power_of_two_above(eta / real(r) * mp.sqrt(max(traces)))
    z = rounded(derive(key, "vector", parameters + center_digest(center), index), means, factors, n, w, r, 128)
    return [c for column in zip(*basis, strict=True) for c in times(z, column)]
