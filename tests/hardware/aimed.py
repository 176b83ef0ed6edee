"""Words that are aimed at each boundary of a core's tables, and at each of its rare steps."""

import itertools
import random
from dataclasses import dataclass

from hardware.simulation.models import BoxMuller, Cdt, Rectangles


@dataclass
class Draw:
    """The words of one trial, or of one draw of the CDT."""

    words: list[int]
    center: int | None = None


def some(cases, most, rng):
    """All of them if that is few enough, and else the ends and a random choice."""
    cases = list(cases)
    return cases if len(cases) <= most else cases[:20] + cases[-20:] + rng.sample(cases, most)


def digits_of(number, model):
    return [number >> model.digit_bits * i & (1 << model.digit_bits) - 1 for i in reversed(range(model.digits))]


def steps(model):
    """What leaves a number as it is, or changes it first in each one of its digits."""
    return [0] + [sign << model.digit_bits * i for i in range(model.digits) for sign in (1, -1)]


def trial(model: Rectangles, index, position, height, rng):
    rectangle = model.rectangles[index]
    column = model.column(rectangle, position)
    first, *further = digits_of(height, model)
    words = [(index << model.position_bits | position) << model.digit_bits | first]
    if column is not None and column >= rectangle.inner:
        difference = height ^ model.heights[abs(model.value(column))]
        ties = (model.digit_bits * model.digits - difference.bit_length()) // model.digit_bits
        # The rest of a further word would make a trial of its own, were it not ignored.
        noise = (len(model.rectangles) << model.position_bits).bit_length() - 1
        words += [rng.getrandbits(noise) << model.digit_bits | digit for digit in further[:ties]]
    return Draw(words)


def at_rectangles(model: Rectangles, most, rng):
    top = (1 << model.digit_bits * model.digits) - 1
    edges, wedges = set(), []
    for index, rectangle in enumerate(model.rectangles):
        edges.add((index, 0))
        for column in range(rectangle.width):
            first, end = (-(-(k << model.position_bits) // rectangle.width) for k in (column, column + 1))
            edges |= {(index, first), (index, first + 1), (index, end - 1)}
            if column >= rectangle.inner:
                wedges.append((index, end - 1, model.heights[abs(model.value(column))]))
    draws = [trial(model, *edge, height, rng) for edge in some(sorted(edges), most, rng) for height in (0, top)]
    for index, position, height in some(wedges, most // len(steps(model)), rng):
        draws += [trial(model, index, position, height + s, rng) for s in steps(model) if 0 <= height + s <= top]
    return draws


def inversion(model: Cdt, p, center):
    digits = digits_of(p, model)
    rest = iter(digits)
    model.draw(rest, center)
    return Draw(digits[: len(digits) - len(list(rest))], center)


def at_cdt(model: Cdt, center_bits, most, rng):
    precision = model.digit_bits * model.digits
    limit = 1 << center_bits - 1

    def center_with(fraction):
        whole = rng.choice([-limit, -1, 0, limit - 1, rng.randrange(-limit, limit)])
        return whole // model.rows * model.rows + fraction % model.rows

    # Each first digit, or each first byte where one digit is all of p.
    rest = precision - (model.digit_bits if model.digits > 1 else 8)
    firsts = range(1 << precision - rest)
    draws = [
        inversion(model, first << rest | rng.getrandbits(rest), center_with(fraction))
        for first, fraction in some(itertools.product(firsts, range(model.rows)), 4 * most, rng)
    ]
    for j, mirrored in some(itertools.product(range(len(model.entries)), (0, 1)), most // len(steps(model)), rng):
        distance = j - model.index(0)
        for p in (model.entries[j] + step for step in steps(model)):
            if p >= 0:
                p ^= mirrored * ((1 << precision) - 1)
                draws.append(inversion(model, p, center_with(-distance if mirrored else distance)))
    # The longest searches, and the greatest sums.
    ends = (0, (1 << precision) - 1)
    return draws + [inversion(model, p, center) for p in ends for center in (-limit, 0, limit - 1)]


def at_box_muller(model: BoxMuller, rng):
    def word(segment, fraction, angle):
        half, octave = divmod(segment >> 4, 32)
        field = (1 << 31 | rng.getrandbits(31)) >> octave + 1
        return Draw([rng.getrandbits(2) << 56 | angle << 46 | half << 45 | field << 14 | segment % 16 << 10 | fraction])

    draws = [word(i, fraction, angle) for i in range(1024) for fraction in (0, 1023) for angle in (0, i, 1023)]
    # Either side of a point where the rounding steps up.
    for segment in rng.choices(range(1024), k=6000):
        angle = rng.randrange(1024)
        factor = rng.choice(model.angles[angle])
        low, high = 0, 1023
        least = model.size(model.radius(segment, low), factor)
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if model.size(model.radius(segment, middle), factor) == least else (low, middle)
        draws += [word(segment, low, angle), word(segment, high, angle)]
    return draws


def aimed(module, model, most):
    """In a seeded order. A list of boundaries that is longer than about `most` is thinned."""
    rng = random.Random(module.name)
    if isinstance(model, Rectangles):
        draws = at_rectangles(model, most, rng)
    else:
        draws = (
            at_cdt(model, module.ports["center"], most, rng) if isinstance(model, Cdt) else at_box_muller(model, rng)
        )
    rng.shuffle(draws)
    return draws


def streams(draws):
    return [word for draw in draws for word in draw.words], [draw.center for draw in draws if draw.center is not None]
