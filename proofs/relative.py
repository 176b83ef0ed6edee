"""The standard model, in which a rounding is a factor 1 + δ. Theorems in it can be scaled by any real number."""

from collections.abc import Iterable, Mapping
from fractions import Fraction

from proofs.expression import Expr, Rational, Real, nodes, substitute, two_to
from proofs.gappa import Theorem, within
from proofs.polynomial import Monomial, Path, error_terms, expand, paths

# The greatest δ to nearest, and in any direction.
U = two_to(-53)
U_ANY = two_to(-52)
# For products of errors.
SLACK = 1 + two_to(-30)


def compound(*errors: Rational) -> Fraction:
    """Bounds the relative error of a product or quotient whose factors have these."""
    return Fraction(sum(errors)) / (1 - sum(errors))


def prove_sizes(
    theorem: Theorem, sizes: Mapping[Expr, Rational], groups: Iterable[Expr] = (), known: Mapping[Expr, Expr] = {}
) -> Theorem:
    """Each expression is at most its size, to nearest. `known` has the errors of roundings that need no δ."""
    roundings = [node for node in nodes(*sizes) if node.op == "round"]
    errors = {x: known.get(x) or x.args[0] * theorem.variable(f"delta{i}", -U, U) for i, x in enumerate(roundings)}
    hints = error_terms([x.args[0] for x in roundings] + list(sizes), groups)
    roots = [*sizes, *hints, *hints.values()]
    modelled = roots
    for x in reversed(roundings):
        modelled = substitute(modelled, {x - x.args[0]: errors[x], x: x.args[0] + errors[x]})
    model = dict(zip(roots, modelled, strict=True))
    for x, same in hints.items():
        theorem.hint(model[x], model[same])
    return theorem.prove(*(within(model[x], size) for x, size in sizes.items()))


def path_error(path: Path, unit: Fraction, inputs: Mapping[Expr, Rational] = {}) -> Fraction:
    """The relative error of a term, whose inputs have these."""
    return compound(path.roundings * unit, *(abs(power) * inputs.get(x, 0) for x, power in path.factors))


def at_least_termwise(x: Expr, least: Real, unit: Fraction, inputs: Mapping[Expr, Rational] = {}) -> bool:
    """Whether a computed sum is at least `least`, in each coefficient. No monomial may be negative."""
    lowest: dict[Monomial, Fraction] = {}
    for path in paths(x)[0]:
        lowest[path.factors] = lowest.get(path.factors, 0) + path.coefficient * (1 - path_error(path, unit, inputs))
    wanted = expand(least)
    return all(lowest.get(key, 0) >= max(wanted.get(key, 0), 0) for key in lowest | wanted)
