"""The ring mod q, as docs/internals/stream/gadget.md defines it.

A number mod q is one integer here, whatever the moduli. Only digests and files see its residues.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import count

from source import Stream, blake2b, text, word

Polynomial = list[int]
Matrix = list[list[Polynomial]]


def constant(value: int, n: int) -> Polynomial:
    return [value] + [0] * (n - 1)


def scalar(h: Polynomial, size: int) -> Matrix:
    return [[h if i == j else [0] * len(h) for j in range(size)] for i in range(size)]


def times(row: Sequence[Sequence[int]], column: Sequence[Sequence[int]]) -> Polynomial:
    """The sum of the products, as far as the shorter one goes."""
    n = len(row[0])
    pairs = list(zip(row, column, strict=False))
    return [sum(a[t] * b[m - t] * (1 if t <= m else -1) for a, b in pairs for t in range(n)) for m in range(n)]


def add(a: Sequence[int], b: Sequence[int], sign: int = 1) -> Polynomial:
    return [x + sign * y for x, y in zip(a, b, strict=True)]


def flat(polynomials: Sequence[Sequence[int]]) -> list[int]:
    return [c for entry in polynomials for c in entry]


def split(coefficients: Sequence[int], n: int) -> list[Polynomial]:
    return [list(coefficients[i : i + n]) for i in range(0, len(coefficients), n)]


def beside(*matrices: Matrix | None) -> Matrix:
    return [[entry for row in rows for entry in row] for rows in zip(*filter(None, matrices), strict=True)]


class Ring:
    def __init__(self, n: int, q: int | Sequence[int]) -> None:
        self.n, self.moduli = n, [q] if isinstance(q, int) else list(q)
        self.q = math.prod(self.moduli)
        # Each is 1 mod its own modulus, and 0 mod the others.
        self.units = [self.q // p * pow(self.q // p, -1, p) for p in self.moduli]
        several = word(0) + word(len(self.moduli)) if len(self.moduli) > 1 else b""
        self.name = word(n) + several + b"".join(map(word, self.moduli))

    def joined(self, parts: Sequence[Sequence[int]]) -> Polynomial:
        """The numbers with these residues, a part for each modulus."""
        return [sum(u * c for u, c in zip(self.units, own, strict=True)) % self.q for own in zip(*parts, strict=True)]

    def residue_form(self, matrix: Matrix) -> list[Matrix]:
        return [[[[c % p for c in entry] for entry in row] for row in matrix] for p in self.moduli]

    def residues(self, values: Sequence[int]) -> bytes:
        return b"".join((c % p).to_bytes(4 if p <= 2**32 else 8, "little") for p in self.moduli for c in values)

    def digest(self, matrix: Matrix) -> bytes:
        shape = word(len(self.moduli) * len(matrix)) + word(len(matrix[0]))
        return blake2b(shape + self.residues([c for row in matrix for c in flat(row)]))

    def centered(self, matrix: Matrix) -> Matrix:
        low = (self.q - 1) // 2
        return [[[(c + low) % self.q - low for c in entry] for entry in row] for row in matrix]

    def uniform(self, stream: Stream, rows: int, columns: int) -> Matrix:
        def below(p: int) -> int:
            words = (int.from_bytes(stream.read(8), "little") % 2 ** (p - 1).bit_length() for _ in count())
            return next(value for value in words if value < p)

        def polynomial() -> Polynomial:
            return self.joined([[below(p) for _ in range(self.n)] for p in self.moduli])

        return [[polynomial() for _ in range(columns)] for _ in range(rows)]

    def hash(self, purpose: bytes, message: str, rows: int, columns: int) -> Matrix:
        key = blake2b(text("hash to ring") + self.name + word(len(purpose)) + purpose + text(message))
        return self.uniform(Stream(key), rows, columns)

    def solve(self, matrix: Matrix, values: Sequence[Polynomial]) -> list[Polynomial]:
        """M⁻¹·v, by elimination over the rationals. The denominators divide a determinant, which is a unit mod q."""
        n = self.n
        rows = [
            [Fraction(entry[m - t] * (1 if t <= m else -1)) for entry in row for t in range(n)] + [Fraction(v[m])]
            for row, v in zip(matrix, values, strict=True)
            for m in range(n)
        ]
        for i in range(len(rows)):
            pivot = rows.pop(next(j for j in range(i, len(rows)) if rows[j][i]))
            pivot = [c / pivot[i] for c in pivot]
            rows = [[c - row[i] * p if p and row[i] else c for c, p in zip(row, pivot, strict=True)] for row in rows]
            rows.insert(i, pivot)
        return split([row[-1].numerator * pow(row[-1].denominator, -1, self.q) % self.q for row in rows], n)

    def variant(self, tag: Matrix | None, extension: Matrix | None) -> bytes:
        """The fields of a tag, which is d×d, and of an extension."""
        fields = b""
        if tag and (h := self.centered(tag)) != scalar(constant(1, self.n), len(tag)):
            fields = text("tag") + self.digest([[h[0][0]]] if h == scalar(h[0][0], len(h)) else h)
        return fields + (text("extension") + self.digest(extension) if extension else b"")
