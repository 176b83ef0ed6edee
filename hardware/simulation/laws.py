"""The exact law of each core on uniform words, by counting the ways through its tables."""

from bisect import bisect_left
from collections import Counter
from fractions import Fraction
from functools import partial
from itertools import accumulate, pairwise

from hardware.simulation.models import BoxMuller, Cdt, Rectangles, TwoPathCdt, bits

Law = dict[int, Fraction]


def normalised(weights: Counter[int]) -> Law:
    total = weights.total()
    return {x: Fraction(weight, total) for x, weight in weights.items() if weight}


def rectangles_law(model: Rectangles) -> Law:
    weights: Counter[int] = Counter()
    certain = 1 << model.digit_bits * model.digits
    for rectangle, copies in Counter(model.rectangles).items():
        columns = Counter(model.column(rectangle, position) for position in range(1 << model.position_bits))
        for column, positions in columns.items():
            if column is not None:
                x = model.value(column)
                weights[x] += copies * positions * (certain if column < rectangle.inner else model.heights[abs(x)])
    return normalised(weights)


def cdt_law(model: Cdt, center: int) -> Law:
    if isinstance(model, TwoPathCdt):
        return two_path_cdt_law(model, center)
    weights: Counter[int] = Counter()
    for sign in (1, -1):
        x, row = divmod(sign * center + model.rows // 2 - 1, model.rows)
        edges = [1 << model.digit_bits - 1, *model.entries[row :: model.rows], 0]
        for steps, (upper, lower) in enumerate(pairwise(edges)):
            if upper < lower:
                raise ValueError("a row rises, so a binary search cannot count its entries")
            weights[sign * (x - steps)] += upper - lower
    return normalised(weights)


def two_path_cdt_law(model: TwoPathCdt, center: int) -> Law:
    """It follows the spans and the `shared` bits as the core does, so that they are put to the proof too."""
    weights: Counter[int] = Counter()
    base, planes = 1 << model.digit_bits, model.digits - 1
    for sign in (1, -1):
        for first, span in model.lookup:
            x, gap = divmod(sign * center + model.rows // 2 - 1 - first, model.rows)
            if gap >= span:
                weights[sign * x] += base**planes
                continue
            # A search whose digit of this plane is still free below `limit`.
            searches = [(x, first + gap, 0, base)]
            while searches:
                x, address, plane, limit = searches.pop()
                shared, digit = divmod(model.planes[address], base)
                unit = base ** (planes - 1 - plane)
                weights[sign * x] += max(0, limit - digit - 1) * unit
                if digit < limit and plane == planes - 1:
                    weights[sign * x] += 1
                elif digit < limit:
                    searches.append((x, address + model.plane_sizes[plane], plane + 1, base))
                if shared and digit > 0:
                    searches.append((x - 1, address + model.rows, plane, min(limit, digit)))
                else:
                    weights[sign * (x - 1)] += min(limit, digit) * unit
    return normalised(weights)


def box_muller_law(model: BoxMuller, which: int) -> Law:
    """Of the first (0) or the second (1) sample of a pair."""
    ways = [0] * (1 << 21)
    for segment in range(len(model.radii)):
        fields = 1 << max(0, 30 - bits(segment, 4, 5))
        for fraction in range(1024):
            ways[model.radius(segment, fraction)] += fields
    below = [0, *accumulate(ways)]
    weights: Counter[int] = Counter()
    for factors in model.angles:
        size, start = 0, 0
        while start < len(ways):
            end = bisect_left(range(len(ways)), size + 1, key=partial(model.size, cosine=factors[which]))
            for x in (size, -size):
                weights[x] += below[end] - below[start]
            size, start = size + 1, end
    return normalised(weights)
