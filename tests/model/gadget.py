"""The gadget, its digits and the fields of a key's file, as docs/internals/stream/gadget.md defines them."""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import count
from typing import Any

import dynamic
from lattice import real
from modular import Matrix, Ring, add, constant
from mpmath import mp
from source import Stream, blake2b, text, word

UNIT = 2**384


def digit_count(q: int, base: int) -> int:
    return next(k for k in count() if base**k >= q)


def root(square: Fraction) -> Fraction:
    return Fraction(math.isqrt(math.floor(square * UNIT**2)), UNIT)


def digits(stream: Stream, q: int, base: int, variance: Fraction, values: Sequence[int]) -> list[list[int]]:
    """Digit i of each value, for each i. Each step is taken for all the values before the next."""
    k = digit_count(q, base)
    sums = [(base ** (2 * i) - 1) // (base**2 - 1) for i in range(k + 1)]

    def draw(center: Fraction, square: Fraction) -> int:
        with mp.workprec(dynamic.PRECISION):
            return dynamic.draw(stream, real(root(square)), real(center))

    t = [v % q + q * draw(Fraction(-(v % q), q), variance * sums[k] / q**2) for v in values]
    z: list[list[int]] = []
    for i in range(k - 1, 0, -1):
        z.insert(0, [draw(Fraction(rest * base**i, sums[i + 1]), variance * sums[i] / sums[i + 1]) for rest in t])
        t = add(t, z[0], -(base**i))
    return [t, *z]


class Gadget:
    def __init__(self, ring: Ring, rank: int, base: int, drop: int = 0, order: str = "rows") -> None:
        self.ring, self.rank, self.base, self.drop = ring, rank, base, drop
        pairs = zip(ring.moduli, ring.units, strict=True)
        self.g = [unit * base**i for q, unit in pairs for i in range(digit_count(q, base))]
        self.order = "rows" if 1 in (rank, len(self.g) - drop) else order
        # The row and the entry of g in each column of G.
        self.places = [(j, i) for j in range(rank) for i in range(drop, len(self.g))]
        if self.order == "digits":
            self.places.sort(key=lambda place: place[1])
        self.matrix = [[constant(self.g[i] * (j == row), ring.n) for j, i in self.places] for row in range(rank)]

    def form(self, order: str | None = None) -> bytes:
        dropped = text("drop") + word(self.drop) if self.drop else b""
        return dropped + (text("digits") if (order or self.order) == "digits" else b"")


class Key:
    """A public key has no `r`."""

    def __init__(
        self, gadget: Gadget, a: Matrix, r: Matrix | None, bound: int | None, tag_bound: Fraction, parameters: str
    ) -> None:
        self.gadget, self.ring, self.a, self.r = gadget, gadget.ring, a, r
        self.bound, self.tag_bound, self.parameters = bound, tag_bound, parameters
        self.top = len(a[0]) - len(gadget.places)
        self.a_bar = [row[: self.top] for row in a]

    @classmethod
    def of(cls, fields: dict[str, Any]) -> "Key":
        parts = fields["A"] if isinstance(fields["q"], list) else [fields["A"]]
        ring = Ring(len(parts[0][0][0]), fields["q"])
        a = [[ring.joined(entry) for entry in zip(*rows, strict=True)] for rows in zip(*parts, strict=True)]
        gadget = Gadget(ring, len(a), fields["base"], fields.get("drop", 0), fields.get("order", "rows"))
        tag_bound, parameters = Fraction(fields.get("tag_bound", 8)), fields.get("preimage_parameters", "")
        return cls(gadget, a, fields.get("R"), fields.get("singular_bound"), tag_bound, parameters)

    def fields(self) -> dict[str, Any]:
        gadget, moduli, a, x = self.gadget, self.ring.moduli, self.ring.residue_form(self.a), self.tag_bound
        fields = {
            "q": moduli if len(moduli) > 1 else moduli[0],
            "base": gadget.base,
            "order": gadget.order == "digits" and "digits",
            "drop": gadget.drop,
            "tag_bound": gadget.drop and (int(x) if x.denominator == 1 else str(x)),
            "singular_bound": self.bound,
            "preimage_parameters": self.parameters,
            "A": a if len(moduli) > 1 else a[0],
            "R": self.r,
        }
        return {name: value for name, value in fields.items() if value}

    def secret_digest(self) -> bytes:
        assert self.r
        r = b"".join(word(c % 2**64) for row in self.r for entry in row for c in entry)
        return blake2b(self.ring.name + word(self.gadget.base) + self.ring.digest(self.a_bar) + r + self.gadget.form())

    def public_digest(self) -> bytes:
        first = Ring(self.ring.n, self.ring.moduli[0]).digest(self.a)
        message = text("gadget") + word(self.gadget.base) + word(self.bound or 0) + first + text(self.parameters)
        if len(self.ring.moduli) > 1:
            message += text("residues") + self.ring.digest(self.a_bar)
        return blake2b(message + self.gadget.form() + (text(str(self.tag_bound)) if self.gadget.drop else b""))
