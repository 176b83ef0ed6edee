"""The widths of a gadget preimage, as docs/internals/stream/gadget.md defines them."""

import bisect
import dataclasses
import math
from collections.abc import Callable
from fractions import Fraction
from itertools import count

from covariance import in_slot, roots, smoothing_parameter
from gadget import UNIT, Key, root
from lattice import PRECISION, real
from modular import Matrix
from mpmath import mp, mpf
from source import text, word


@dataclasses.dataclass(frozen=True)
class Width:
    value: Fraction
    form: str = "sigma"

    def sigma(self) -> mpf:
        return real(self.value) / (mp.sqrt(2 * mp.pi) if self.form == "s" else 1)

    @mp.workprec(1024)
    def variance(self) -> Fraction:
        return Fraction(int(self.sigma() ** 2 * UNIT) + 1, UNIT) if self.form == "s" else self.value**2

    def field(self) -> bytes:
        return text(self.form) + text(str(self.value))


def least_width(is_enough: Callable[[Width], bool]) -> Width:
    """The least of six significant digits, from 1 on."""

    def width(index: int) -> Width:
        decade, rest = divmod(index, 900_000)
        return Width(Fraction((100_000 + rest) * 10**decade, 100_000))

    return width(bisect.bisect(range(40 * 900_000), False, key=lambda index: is_enough(width(index))))


@mp.workprec(PRECISION)
def gram_is_below(matrix: Matrix, diagonal: list[Fraction]) -> bool:
    """Whether diag - M·M* is positive definite in each slot, by its leading minors."""
    slots = (in_slot(matrix, point) for point in roots(len(matrix[0][0])))
    rests = (mp.diag(list(map(real, diagonal))) - slot * slot.H for slot in slots)
    return all(mp.re(mp.det(rest[:size, :size])) > 0 for rest in rests for size in range(1, rest.rows + 1))


def is_within(r: Matrix, bound: int) -> bool:
    return gram_is_below(r, [bound**2 - Fraction(1, 2)] * len(r))


def singular_bound(variance: Fraction, rows: int, columns: int, n: int) -> int:
    squares = (columns * n, rows * n, math.ceil(Fraction(n * (n.bit_length() - 1) ** 2, 100)))
    spread = sum(math.isqrt(square - 1) + 1 for square in squares if square)
    return math.isqrt(math.floor(variance * spread**2)) + 1


class Widths:
    """For the parameters of a text such as "sigma=300 security=100", which are the key's own by default."""

    @mp.workprec(PRECISION)
    def __init__(self, key: Key, parameters: str | None = None) -> None:
        words = (key.parameters if parameters is None else parameters).split()
        given = {name: Fraction(value) for name, value in (one.split("=") for one in words)}
        top, self.given_bottom, self.given_first = (
            next((Width(given[block + form], form) for form in ("sigma", "s") if block + form in given), None)
            for block in ("", "bottom_", "first_")
        )
        self.key, gadget = key, key.gadget
        self.security = int(given.get("security", 128))
        self.epsilon = given.get("smoothing", Fraction(1, 2 ** (self.security + 4)))
        self.eta = smoothing_parameter((key.top + gadget.rank * len(gadget.g)) * key.ring.n, self.epsilon)
        self.r = Fraction(int(self.eta * 2**16) + 1, 2**16)
        self.low_square = sum(entry**2 for entry in gadget.g[: gadget.drop])
        self.tag_square = (math.floor(2**16 * key.tag_bound**2) + Fraction(3, 2)) / 2**16

        self.is_public = bool(top or key.bound)
        self.top = top or self.published()
        self.bottom = self.given_bottom or self.top
        self.w, self.gadget_variance, tau = self.split(self.bottom.variance())
        least_first = self.top.variance() + tau * self.low_square * self.tag_square
        self.first = self.given_first or self.top
        if gadget.drop and not self.given_first:
            self.first = least_width(lambda width: width.variance() >= least_first)

    def split(self, bottom: Fraction) -> tuple[Fraction, Fraction, Fraction]:
        """w, σ_g² and τ."""
        w = root(max(Fraction(0), bottom - self.r**2 * (self.key.gadget.base**2 + 1)))
        return w, bottom - w**2, (bottom - w**2) ** 2 / (bottom - w**2 - self.r**2)

    def room(self, top: Width) -> list[Fraction]:
        """The diagonal that R·R* must be below."""
        bottom = (self.given_bottom or top).variance()
        w, _, tau = self.split(bottom)
        variances = [top.variance()] * self.key.top
        if self.given_first:
            rank = self.key.gadget.rank
            variances[:rank] = [self.given_first.variance() - tau * self.low_square * self.tag_square] * rank
        return [(1 / tau - 1 / bottom if w else Fraction(0)) * variance for variance in variances]

    def accepts(self, top: Width) -> bool:
        assert self.key.r
        return min(self.room(top)) > 1 and gram_is_below(self.key.r, self.room(top))

    def published(self) -> Width:
        r = self.key.r or []
        bound = self.key.bound or next(2**i for i in count() if is_within(r, 2**i))
        return least_width(lambda top: min(self.room(top)) > bound**2)

    def greatest_variance(self) -> Fraction:
        return max(width.variance() for width in (self.first, self.top, self.bottom))

    def fields(self) -> bytes:
        first = self.first.field() if self.key.gadget.drop else b""
        return self.top.field() + self.bottom.field() + first + word(self.security) + text(str(self.epsilon))
