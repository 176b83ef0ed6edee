"""The polynomials of sampler/cdt/sketch.cc, which a draw evaluates in floats, in any rounding mode."""

from fractions import Fraction

from proofs.claim import Check, Claims
from proofs.expression import ZERO, Expr, apply, ideal, nodes, substitute, total, two_to, variables
from proofs.polynomial import expand, paths
from proofs.recording import Recording
from proofs.relative import U_ANY, at_least_termwise, path_error

U_FLOAT = two_to(-23)
HALF = Fraction(1, 2)
# An edge has 32 bits, in units of 2^-18.
GREATEST_BOUND = 2**14
# Eight results below the least normal float, each times x⁴ ≤ 2^60 at most.
UNDERFLOW = 8 * two_to(-126 + 60)


def _terms(code: Recording) -> list[Expr]:
    return variables(" ".join(f"c{k}" for k in range(int(code.constants("sketch")["degree"]) + 1)))


def _horner_error(code: Recording) -> Fraction:
    """Each term is off by its own roundings, so the sum is off by this times S = Σ |c_k|·x^k."""
    [result] = code.run("sketch", *variables("x"), *_terms(code))
    return max(path_error(path, U_FLOAT) for path in paths(result)[0])


def _candidates(x: Expr) -> list[Expr]:
    return [leaf for arg in x.args for leaf in _candidates(arg)] if x.op == "max" else [x]


def horner(code: Recording) -> Claims:
    [x], terms = variables("x"), _terms(code)
    [result] = code.run("sketch", x, *terms)
    yield Check("it is the polynomial", expand(ideal(result)) == expand(total(c * x**k for k, c in enumerate(terms))))


def radius(code: Recording) -> Claims:
    """Radius, for any coefficients and bounds. Only a result below 1/2 is used."""
    terms, [distance] = _terms(code), variables("distance")
    for row in code.rows("sketch.segment"):
        first = int(row["first"])
        spans = {bucket: variables(f"low{bucket} high{bucket}") for bucket in range(first, 2 * first)}
        [result] = code.run(f"sketch.radius.{first}", *terms, *(x for span in spans.values() for x in span))
        greatest = [node for node in nodes(result) if node.op == "max"][-1]
        gaps = [gap for gap in _candidates(greatest) if gap is not ZERO]
        found, wanted = [expand(ideal(gap)) for gap in gaps], []
        for bucket, (low, high) in spans.items():
            value = total(c * (bucket + HALF) ** k for k, c in enumerate(terms))
            wanted += [expand(value - low), expand(high - value)]
        yield Check(f"from bucket {first}, it takes the greatest gap to a bound", all(gap in found for gap in wanted))

        gap_error = max(path_error(path, U_ANY) for each in paths(*gaps) for path in each)
        size = total(apply("abs", c) * (2 * first - HALF) ** k for k, c in enumerate(terms))
        # The distance and the radius are below 1/2, and the radius is stored as a float.
        least = distance * (1 - 2 * U_ANY) + U_ANY + U_FLOAT / 2 + UNDERFLOW
        least += (_horner_error(code) + gap_error) * size + gap_error * GREATEST_BOUND
        [result] = substitute([result], {greatest: distance})
        yield Check(f"from bucket {first}, it adds every rounding to that", at_least_termwise(result, least, U_ANY))


def fit(code: Recording) -> Claims:
    """What Fit stores for one table, against every bucket."""
    table, error = code.constants("sketch.table"), _horner_error(code)
    edges = {i: row["units"] / table["one"] + HALF for i, row in enumerate(code.rows("sketch.edge"), 1)}
    for row in code.rows("sketch.stored"):
        segment = int(row["segment"])
        coefficients = [term["c"] for term in code.rows(f"sketch.stored.{segment}")]
        # A radius of 1 decides nothing, so it would hold for anything.
        holds = row["radius"] < HALF
        for bucket in range(2 ** (segment - 1), 2**segment):
            parts = [c * (bucket + HALF) ** k for k, c in enumerate(coefficients)]
            value, room = sum(parts), row["radius"] - error * sum(map(abs, parts))
            holds &= value - room <= edges[bucket] and edges[bucket + 1] + table["slack"] / table["one"] <= value + room
        yield Check(f"segment {segment} holds its buckets, whatever the floats' rounding", holds)
