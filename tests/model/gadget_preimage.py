"""Gadget preimages in stream version 1, as docs/internals/stream/gadget.md defines them."""

from collections.abc import Sequence
from typing import TypeVar

from covariance import in_slot, power_of_two_above, roots, rounded
from gadget import Key, digits
from gadget_widths import Widths
from lattice import PRECISION, cholesky, real
from modular import Matrix, Polynomial, add, constant, flat, scalar, split, times
from mpmath import mp, mpf
from source import Stream, blake2b, derive, text
from ziggurat import ziggurat_at

Row = TypeVar("Row")


def moved(rows: list[Row], count: int) -> list[Row]:
    """With the first `count` last."""
    return rows[count:] + rows[:count]


class Preimages:
    def __init__(self, key: Key, parameters: str | None = None) -> None:
        assert key.r
        self.key, self.trapdoor, self.widths = key, key.r, Widths(key, parameters)
        self.digest = blake2b(text("gadget") + key.secret_digest() + self.widths.fields())

    def gaussian(self, stream: Stream, sigma: mpf, size: int) -> list[Polynomial]:
        ziggurat = ziggurat_at(sigma, self.widths.security + 32)
        return [[ziggurat.draw(stream) for _ in range(self.key.ring.n)] for _ in range(size)]

    def top_perturbation(self, key: bytes, pull: list[Polynomial], tag: Matrix) -> list[Polynomial]:
        """p₁, given R·p₂."""
        widths, n, t, d = self.widths, self.key.ring.n, self.key.top, len(tag)
        shift, gamma = d if self.key.gadget.drop else 0, widths.gadget_variance / widths.w**2
        variances = [widths.first.variance()] * d + [widths.top.variance()] * (t - d)
        padded = tag + [[[0] * n] * d] * (t - d)
        means, factors = [], []
        for point in roots(n):
            r, h = in_slot(moved(self.trapdoor, shift), point), in_slot(moved(padded, shift), point)
            covariance = mp.diag([real(variance - widths.r**2) for variance in moved(variances, shift)])
            covariance -= real(gamma * widths.bottom.variance()) * r * r.H
            covariance -= real(widths.gadget_variance * widths.low_square) * h * h.H
            factors.append(cholesky(covariance).T)
            means.append(-real(gamma) * in_slot([moved(pull, shift)], point))
        w = power_of_two_above(widths.eta / real(widths.r) * mp.sqrt(real(max(variances))))
        return moved(
            rounded(derive(key, "gadget top", b"", 0), means, factors, n, w, widths.r, widths.security), -shift
        )

    @mp.workprec(PRECISION)
    def draw(
        self,
        seed: bytes,
        target: Sequence[int],
        tag: Matrix | None = None,
        extension: Matrix | None = None,
        purpose: str = "derandomized",
    ) -> list[int]:
        """SampleDerandomized, or a first Sample with the purpose "vector". The tag is d×d."""
        gadget, ring, n, d = self.key.gadget, self.key.ring, self.key.ring.n, self.key.gadget.rank
        request = blake2b(self.digest + ring.residues(target) + ring.variant(tag, extension))
        key = derive(seed, purpose, request, 0)
        tag = ring.centered(tag or scalar(constant(1, n), d))

        stream = Stream(key)
        low = self.gaussian(stream, real(self.widths.w), len(gadget.places))
        pull = [times(row, low) for row in self.trapdoor]
        high = self.top_perturbation(key, pull, tag)

        stream.position = 2**61
        further = self.gaussian(stream, self.widths.bottom.sigma(), len(extension[0])) if extension else []
        difference = [add(p, c, -1) for p, c in zip(high, pull, strict=True)]
        v = [add(u, times(row, difference), -1) for u, row in zip(split(target, n), self.key.a_bar, strict=True)]
        v = [add(v[i], times(row, further), -1) for i, row in enumerate(extension)] if extension else v
        values = add(flat(ring.solve(tag, v)), flat([times(row, low) for row in gadget.matrix]), -1)

        stream.position = 2**62
        variance = self.widths.gadget_variance
        by_digit = [split(one, n) for q in ring.moduli for one in digits(stream, q, gadget.base, variance, values)]
        z = [by_digit[i][j] for j, i in gadget.places]
        e = [[sum(gadget.base**i * by_digit[i][j][m] for i in range(gadget.drop)) for m in range(n)] for j in range(d)]
        x = [add(p, times(row, z)) for p, row in zip(high, self.trapdoor, strict=True)]
        x[:d] = [add(p, times(row, e)) for p, row in zip(x, tag, strict=False)]
        return flat(x + [add(p, own) for p, own in zip(low, z, strict=True)] + further)
