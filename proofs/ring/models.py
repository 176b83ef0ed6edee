"""Compares the transform's error models, as the library computes them, with what the theorems require."""

import math
from collections.abc import Callable, Mapping
from fractions import Fraction

from proofs.claim import Check
from proofs.expression import Rational, two_to
from proofs.recording import Recording, Row


def root(x: Rational) -> Fraction:
    """√x, rounded up by next to nothing."""
    return Fraction(math.isqrt(math.ceil(x * 4**100) - 1) + 1, 2**100) if x > 0 else Fraction(0)


def levels(n: Fraction) -> range:
    return range(int(n).bit_length() - 1)


def covers(code: Recording, table: str, required: Callable[..., Mapping[str, Rational]]) -> Check:
    """In each row, no result is less than required(row, *its arguments), but for the model's own rounding."""

    def arguments(row: Row) -> list[Fraction]:
        return [value for name, value in row.items() if name[0] == "a" and name[1:].isdigit()]

    short = {
        name
        for row in code.rows(table)
        for name, least in required(row, *arguments(row)).items()
        if row[name] < least * (1 - two_to(-50))
    }
    verdict = f"is too small in {', '.join(sorted(short))}" if short else "covers it"
    return Check(f"the model {table} {verdict}", not short)
