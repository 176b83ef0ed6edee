"""Theorems about long chains of sums and products, most of which are exact. Gappa would drown in one script."""

import math
from collections.abc import Iterable
from fractions import Fraction

from proofs.claim import Claims
from proofs.expression import Expr, apply, nodes, rounded, two_to, variables
from proofs.gappa import Fact, Theorem, between, on_grid, within
from proofs.polynomial import error_terms

Interval = tuple[Fraction, Fraction]


def _log2(x: Fraction) -> int:
    guess = x.numerator.bit_length() - x.denominator.bit_length()
    return guess - (x < two_to(guess))


class _Guesses:
    """Ranges and grids, for Gappa to confirm. A wrong one fails a proof."""

    def __init__(self, facts: Iterable[Fact]) -> None:
        self.ranges: dict[Expr, Interval] = {}
        self.grids: dict[Expr, int] = {}
        for fact in facts:
            self.learn(fact)

    def learn(self, fact: Fact) -> None:
        if fact.kind == "grid":
            self.grids[fact.x] = int(fact.low)
        else:
            self.ranges[fact.x] = (fact.low, fact.high)

    def range(self, x: Expr) -> Interval:
        if x.op == "constant":
            return x.value, x.value
        for same in (x, Expr(x.op, *reversed(x.args)) if x.op == "mul" else x):
            if same in self.ranges:
                return self.ranges[same]
        (a, b), (c, d) = map(self.range, x.args)
        ends = {"add": (a + c, b + d), "mul": (a * c, a * d, b * c, b * d)}[x.op]
        return min(ends), max(ends)

    def grid(self, x: Expr) -> float:
        """Minus infinity if there is none."""
        if x.op == "constant":
            return (x.value.numerator & -x.value.numerator).bit_length() - x.value.denominator.bit_length()
        if x.op == "variable":
            return self.grids.get(x, -math.inf)
        return sum(map(self.grid, x.args)) if x.op == "mul" else min(map(self.grid, x.args))


def prove_stepwise(name: str, hypotheses: list[Fact], goals: list[Fact], groups: Iterable[Expr] = ()) -> Claims:
    """The facts are ranges and grids, and 0 is an example for each variable whose range holds it.

    By induction over the roundings, to nearest, each of which has an argument e and a result v:
      - `ranges` bounds e, where each earlier v is its e plus any error within its bound;
      - `grids` puts e on a grid, where each earlier v is any number on its own;
      - `roundings` gets the bound on v - e and the grid of v from those two.
    """
    groups = list(groups)
    ranges, grids = (Theorem(f"{name}: {part}", guided=True) for part in ("ranges", "grids"))
    roundings = Theorem(f"{name}: roundings")
    guesses = _Guesses(hypotheses)
    for fact in hypotheses:
        (grids if fact.kind == "grid" else ranges).assume(fact)
        if fact.kind == "interval" and fact.low > 0:
            ranges.example(fact.x, fact.low)
    range_goals: list[Fact] = []
    grid_goals: list[Fact] = []
    lemmas: dict[tuple[Interval, float], list[Fact]] = {}

    def simplest(x: Expr) -> Expr:
        ranges.hint(x, same := error_terms([x], groups)[x])
        return same

    # Each node as `ranges` sees it, and as `grids` does.
    with_errors: dict[Expr, Expr] = {}
    on_grids: dict[Expr, Expr] = {}
    for node in nodes(*(goal.x for goal in goals)):
        if node.op != "round":
            for seen in (with_errors, on_grids):
                seen[node] = apply(node.op, *(seen[arg] for arg in node.args)) if node.args else node
            continue
        e, e_on_grid = with_errors[node.args[0]], on_grids[node.args[0]]
        low, high = guesses.range(simplest(e))
        grid, size = guesses.grid(e_on_grid), max(-low, high, Fraction(1))
        exponent = _log2(size * (1 - two_to(-200)))
        is_exact = exponent < 53 + grid
        # Wider, so that roundings share a lemma. It stays inside a binade that it was in.
        low, high = (two_to(_log2(low)) if low > 0 and not is_exact else -two_to(exponent + 1)), two_to(exponent + 1)
        range_goals.append(between(e, low, high))
        error, result, x = variables(f"error{len(range_goals)} result{len(range_goals)} x{len(lemmas)}")
        if is_exact:
            grid_goals.append(on_grid(e_on_grid, int(grid)))
            premises, conclusions = [on_grid(x, int(grid))], [within(rounded(x) - x, 0)]
            with_errors[node], on_grids[node] = e, e_on_grid
        else:
            grid = _log2(low) - 52 if low > 0 else -math.inf
            premises, conclusions = [], [within(rounded(x) - x, two_to(exponent - 53))]
            ranges.assume(fact := within(error, two_to(exponent - 53)))
            guesses.learn(fact)
            if low > 0:
                conclusions.append(on_grid(rounded(x), int(grid)))
                grids.assume(fact := on_grid(result, int(grid)))
                guesses.learn(fact)
            with_errors[node], on_grids[node] = e + error, result
        if ((low, high), grid) not in lemmas:
            lemmas[(low, high), grid] = conclusions
            roundings.assume(between(x, low, high), *premises)
            roundings.example(x, low if low > 0 else 0)
    for goal in goals:
        if goal.kind == "grid":
            grid_goals.append(goal._replace(x=on_grids[goal.x]))
        else:
            simplest(with_errors[goal.x])
            range_goals.append(goal._replace(x=with_errors[goal.x]))
    yield ranges.prove(*range_goals)
    yield grids.prove(*grid_goals)
    yield roundings.prove(*(fact for conclusions in lemmas.values() for fact in conclusions))
