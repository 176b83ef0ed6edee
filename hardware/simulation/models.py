"""What each core makes of its words, without clocks or pipelines.

A model reads whole entries and compares plain numbers, where a core reads digits and follows hints. Each `draw`
takes words from an iterator, exactly as many as the core does, and raises StopIteration if they run out.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from hardware.simulation.module import Module


def bits(number: int, low: int, count: int) -> int:
    return number >> low & (1 << count) - 1


class Uniform:
    """A number of `digits` digits, which are drawn only when a comparison needs them."""

    def __init__(self, first: int, further: Iterator[int], digit_bits: int, digits: int, flip: int = 0) -> None:
        self.known, self.further, self.digit_bits, self.flip = first, further, digit_bits, flip
        self.unknown_bits = (digits - 1) * digit_bits

    def is_below(self, bound: int) -> bool:
        while self.unknown_bits and self.known == bound >> self.unknown_bits:
            self.known = self.known << self.digit_bits | bits(next(self.further) ^ self.flip, 0, self.digit_bits)
            self.unknown_bits -= self.digit_bits
        return self.known < bound >> self.unknown_bits


@dataclass(frozen=True)
class Rectangle:
    width: int
    inner: int
    spare: int


class Rectangles:
    """The Ziggurat, and rejection, which has one rectangle."""

    def __init__(self, module: Module) -> None:
        parameters = module.parameters
        self.position_bits = parameters["POSITION_BITS"]
        self.digit_bits, self.digits = parameters["DIGIT_BITS"], parameters["DIGITS"]
        size = parameters["COLUMN_BITS"]
        if width := parameters.get("WIDTH"):
            self.rectangles = [Rectangle(width, 0, (1 << self.position_bits) % width)]
        else:
            self.rectangles = [
                Rectangle(entry >> 2 * size, bits(entry, size, size), bits(entry, 0, size))
                for entry in module.tables["rectangles"]
            ]
        magnitudes = 1 << size - 1
        self.heights = [0] * magnitudes
        for address, digit in enumerate(module.tables["heights"]):
            self.heights[address % magnitudes] = self.heights[address % magnitudes] << self.digit_bits | digit

    def column(self, rectangle: Rectangle, position: int) -> int | None:
        column, remainder = divmod(position * rectangle.width, 1 << self.position_bits)
        return column if remainder >= rectangle.spare else None

    @staticmethod
    def value(column: int) -> int:
        return -(column + 1) // 2 if column % 2 else column // 2

    def draw(self, words: Iterator[int]) -> int:
        while True:
            word = next(words)
            rectangle = self.rectangles[word >> self.digit_bits + self.position_bits]
            column = self.column(rectangle, bits(word, self.digit_bits, self.position_bits))
            if column is None:
                continue
            x = self.value(column)
            height = Uniform(bits(word, 0, self.digit_bits), words, self.digit_bits, self.digits)
            if column < rectangle.inner or height.is_below(self.heights[abs(x)]):
                return x


class Cdt:
    """What the two forms share. Each reads the entries from its own tables."""

    def __init__(self, module: Module, digit_bits: int, digits: int) -> None:
        self.rows = 1 << module.parameters["FRACTION_BITS"]
        self.digit_bits, self.digits = digit_bits, digits
        self.entries: list[int] = []

    def index(self, distance: int) -> int:
        """Where the probability lies of all integers this far or farther on one side, in units of 1/rows."""
        return distance - self.rows // 2 - 1

    def draw(self, words: Iterator[int], center: int) -> int:
        word = next(words)
        mirrored = word >> self.digit_bits - 1
        flip = mirrored * ((1 << self.digit_bits) - 1)
        p = Uniform(word ^ flip, words, self.digit_bits, self.digits, flip)
        center = -center if mirrored else center
        x = center // self.rows + 1
        while (j := self.index(center - (x - 1) * self.rows)) < 0 or (
            j < len(self.entries) and p.is_below(self.entries[j])
        ):
            x -= 1
        return -x if mirrored else x


class StrictCdt(Cdt):
    def __init__(self, module: Module) -> None:
        super().__init__(module, module.parameters["ENTRY_BITS"] + 1, 1)
        length = module.parameters["ROW_LENGTH"]
        for count in range(1, length + 1):
            bit = (count & -count).bit_length() - 1
            start = (count >> bit + 1) * self.rows
            self.entries += module.tables[f"level{length.bit_length() - 1 - bit}"][start : start + self.rows]


class TwoPathCdt(Cdt):
    def __init__(self, module: Module) -> None:
        super().__init__(module, module.parameters["DIGIT_BITS"], module.parameters["PLANES"] + 1)
        self.plane_sizes = module.tables["plane_sizes"][::-1]
        self.lookup = [divmod(entry, 2 * self.rows) for entry in module.tables["lookup"]]
        self.planes = module.tables["digits"]

        # An entry's first digit is the number of lookups that call it greater.
        self.entries = [0] * self.plane_sizes[-1]
        for digit, (first, _) in enumerate(self.lookup):
            self.entries[:first] = [digit + 1] * first
        start = 0
        for size in self.plane_sizes:
            for j in range(size):
                self.entries[j] = self.entries[j] << self.digit_bits | bits(self.planes[start + j], 0, self.digit_bits)
            start += size


class BoxMuller:
    def __init__(self, module: Module) -> None:
        self.radii = [divmod(entry, 1 << 14) for entry in module.tables["radii"]]
        self.angles = [divmod(entry, 1 << 17)[::-1] for entry in module.tables["angles"]]
        self.point = 39 - module.parameters["SAMPLE_BITS"]  # of a radius times a cosine

    def radius(self, segment: int, fraction: int) -> int:
        base, slope = self.radii[segment]
        return base + slope * fraction // 1024

    def size(self, radius: int, cosine: int) -> int:
        return radius * cosine + (1 << self.point - 1) >> self.point

    def draw(self, words: Iterator[int]) -> list[int]:
        word = next(words)
        octave = 31 - bits(word, 14, 31).bit_length()
        radius = self.radius(512 * bits(word, 45, 1) + 16 * octave + bits(word, 10, 4), bits(word, 0, 10))
        factors = self.angles[bits(word, 46, 10)]
        return [(-1) ** bits(word, 56 + i, 1) * self.size(radius, factor) for i, factor in enumerate(factors)]


def model_of(module: Module) -> Rectangles | Cdt | BoxMuller:
    if module.core == "offcenter_strict_cdt":
        return StrictCdt(module)
    if module.core == "offcenter_cdt":
        return TwoPathCdt(module)
    return BoxMuller(module) if module.core == "offcenter_box_muller" else Rectangles(module)


def samples(model: Rectangles | Cdt | BoxMuller, words: Iterable[int], centers: Iterable[int] = ()) -> list[int]:
    """All that the core gives for these streams after a reset. A center is a signed count of 2^-FRACTION_BITS."""
    words, centers = iter(words), iter(centers)
    drawn: list[int] = []
    try:
        while True:
            if isinstance(model, BoxMuller):
                drawn += model.draw(words)
            else:
                drawn.append(model.draw(words, next(centers)) if isinstance(model, Cdt) else model.draw(words))
    except StopIteration:
        return drawn
