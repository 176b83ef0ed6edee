"""Expressions multiplied out."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import NamedTuple

from proofs.expression import ROUNDINGS, Expr, Real, lift, nodes, total

# Factors and their powers, which may be negative.
Monomial = frozenset[tuple[Expr, int]]
Polynomial = dict[Monomial, Fraction]

# Among a monomial's factors, it counts the roundings on the way of that term.
_ROUNDING = Expr("variable", name="rounding")


def monomial(*powers: tuple[Expr, int]) -> Monomial:
    sums: dict[Expr, int] = defaultdict(int)
    for factor, power in powers:
        sums[factor] += power
    return frozenset(item for item in sums.items() if item[1] != 0)


def _collect(terms: Iterable[tuple[Monomial, Fraction]]) -> Polynomial:
    sums: Polynomial = defaultdict(Fraction)
    for key, coefficient in terms:
        # Two such terms have errors of their own, which do not cancel as the terms do.
        if sums[key] * coefficient < 0 and _ROUNDING in dict(key):
            raise ValueError("rounded terms of opposite signs meet")
        sums[key] += coefficient
    return {key: coefficient for key, coefficient in sums.items() if coefficient != 0}


def _times(a: Polynomial, b: Polynomial) -> Polynomial:
    return _collect((monomial(*j, *k), x * y) for j, x in a.items() for k, y in b.items())


def _plus(a: Polynomial, b: Polynomial, scale: Fraction = Fraction(1)) -> Polynomial:
    return _collect([*a.items(), *((key, scale * y) for key, y in b.items())])


def _atom(x: Expr) -> Polynomial:
    return {monomial((x, 1)): Fraction(1)}


def _multiply_out(roots: Iterable[Expr], rounding: Callable[[Expr, Polynomial], Polynomial]) -> dict[Expr, Polynomial]:
    result: dict[Expr, Polynomial] = {}
    for node in nodes(*roots):
        args = [result[arg] for arg in node.args]
        if node.op == "constant":
            result[node] = _collect([(monomial(), node.value)])
        elif node.op in ("add", "sub"):
            result[node] = _plus(args[0], args[1], Fraction(1 if node.op == "add" else -1))
        elif node.op == "neg":
            result[node] = _plus({}, args[0], Fraction(-1))
        elif node.op == "mul":
            result[node] = _times(*args)
        elif node.op == "div" and len(args[1]) == 1:
            # A rounding of the divisor counts like any other, but for what `compound` has to spare.
            [(key, y)] = args[1].items()
            result[node] = _times(args[0], {monomial(*((x, k if x is _ROUNDING else -k) for x, k in key)): 1 / y})
        elif node.op in (*ROUNDINGS, "floor", "trunc"):
            result[node] = rounding(node, args[0])
        else:
            result[node] = _atom(node)
    return result


def expand(x: Real) -> Polynomial:
    """As a polynomial in its variables and its rounded parts."""
    return _multiply_out([lift(x)], lambda node, _: _atom(node))[lift(x)]


def coefficients(x: Expr, variable: Expr) -> list[Fraction]:
    """Of a polynomial in one variable, from the constant up."""
    terms = expand(x)
    result = [terms.pop(monomial((variable, k)), Fraction(0)) for k in range(len(terms))]
    if terms:
        raise ValueError("a polynomial has gaps, or another variable")
    return result


def _order(key: Monomial) -> list[tuple[int, int]]:
    return sorted((factor.index, power) for factor, power in key)


def expression(key: Monomial) -> Expr:
    result = lift(1)
    for factor, power in sorted(key, key=lambda item: item[0].index):
        result = result * factor**power if power > 0 else result / factor**-power
    return result


def error_terms(roots: Iterable[Expr], groups: Iterable[Expr] = ()) -> dict[Expr, Expr]:
    """Writes each root as a sum of inputs and rounding errors, in which whatever cancels is gone.

    The groups stay in one piece. This only serves hints, which Gappa checks.
    """
    roots = list(roots)
    expanded = _multiply_out(roots, lambda node, exact: _plus(exact, _atom(node - node.args[0])))
    pieces = [(group, expand(group)) for group in groups]
    result = {}
    for root in roots:
        rest, terms = expanded[root], []
        for group, piece in pieces:
            scales = {rest.get(key, 0) / coefficient for key, coefficient in piece.items()}
            if len(scales) == 1 and (scale := scales.pop()) != 0:
                terms.append(scale * group)
                rest = _plus(rest, piece, -scale)
        result[root] = total(terms + [rest[key] * expression(key) for key in sorted(rest, key=_order)])
    return result


class Path(NamedTuple):
    """One term of a computed sum of products. Each rounding multiplies it by some 1 + δ, or divides it."""

    coefficient: Fraction
    factors: Monomial
    roundings: int


def paths(*roots: Expr) -> list[list[Path]]:
    """The terms of each root."""
    for node in nodes(*roots):
        if node.op in ("floor", "trunc"):
            raise ValueError("a path goes through an integer part")
    expanded = _multiply_out(roots, lambda _, exact: _times(exact, _atom(_ROUNDING)))
    return [
        [
            Path(coefficient, frozenset(item for item in key if item[0] is not _ROUNDING), dict(key).get(_ROUNDING, 0))
            for key, coefficient in expanded[root].items()
        ]
        for root in roots
    ]
