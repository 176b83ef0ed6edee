"""Expressions over the real numbers, with roundings in them. Equal expressions are one object."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction

Rational = int | Fraction

# "round" is a rounding to 53 bits, and "maybe" is that of a product which a fused operation leaves out.
ROUNDINGS = ("round", "maybe")


class Expr:
    """An operation on expressions, or a leaf: a "variable" with a name, or a "constant" with a value."""

    _all: dict[tuple[str, tuple[Expr, ...], str, Fraction], Expr] = {}
    op: str
    args: tuple[Expr, ...]
    name: str
    value: Fraction
    index: int

    def __new__(cls, op: str, *args: Expr, name: str = "", value: Fraction = Fraction(0)) -> Expr:
        key = (op, args, name, value)
        if key not in cls._all:
            new = cls._all[key] = super().__new__(cls)
            new.op, new.args, new.name, new.value, new.index = op, args, name, value, len(cls._all)
        return cls._all[key]

    def __add__(self, other: Real) -> Expr:
        return apply("add", self, lift(other))

    def __radd__(self, other: Real) -> Expr:
        return apply("add", lift(other), self)

    def __sub__(self, other: Real) -> Expr:
        return apply("sub", self, lift(other))

    def __rsub__(self, other: Real) -> Expr:
        return apply("sub", lift(other), self)

    def __mul__(self, other: Real) -> Expr:
        return apply("mul", self, lift(other))

    def __rmul__(self, other: Real) -> Expr:
        return apply("mul", lift(other), self)

    def __truediv__(self, other: Real) -> Expr:
        return apply("div", self, lift(other))

    def __rtruediv__(self, other: Real) -> Expr:
        return apply("div", lift(other), self)

    def __neg__(self) -> Expr:
        return apply("neg", self)

    def __pow__(self, power: int) -> Expr:
        return lift(1) if power == 0 else self ** (power - 1) * self


Real = Expr | Rational

_OPERATIONS: dict[str, Callable[..., Rational]] = {
    "add": lambda a, b: a + b,
    "sub": lambda a, b: a - b,
    "mul": lambda a, b: a * b,
    "div": lambda a, b: a / b,
    "neg": lambda a: -a,
    "abs": abs,
    "floor": math.floor,
    "trunc": math.trunc,
}


def lift(x: Real) -> Expr:
    return x if isinstance(x, Expr) else Expr("constant", value=Fraction(x))


ZERO, ONE = lift(0), lift(1)


def two_to(power: int) -> Fraction:
    return Fraction(2) ** power


def variables(names: str) -> list[Expr]:
    return [Expr("variable", name=name) for name in names.split()]


def rounded(x: Expr) -> Expr:
    return apply("round", x)


def total(terms: Iterable[Real]) -> Expr:
    result = ZERO
    for term in terms:
        result += term
    return result


def apply(op: str, *args: Expr) -> Expr:
    """The operation, with constants folded and without any sum with 0 or product with 1."""
    if op in _OPERATIONS and all(arg.op == "constant" for arg in args):
        return lift(_OPERATIONS[op](*(arg.value for arg in args)))
    first, last = args[0], args[-1]
    if op in ROUNDINGS and (first.op == "round" or (first.op == "constant" and float(first.value) == first.value)):
        return first
    if (op in ("add", "sub") and last is ZERO) or (op in ("mul", "div") and last is ONE):
        return first
    if (op == "add" and first is ZERO) or (op == "mul" and first is ONE):
        return last
    if op == "mul" and ZERO in args:
        return ZERO
    return Expr(op, *args)


def nodes(*roots: Expr) -> list[Expr]:
    """The roots and all below them, each after its operands."""
    found = set(roots)
    pending = list(roots)
    while pending:
        for arg in pending.pop().args:
            if arg not in found:
                found.add(arg)
                pending.append(arg)
    return sorted(found, key=lambda node: node.index)


def rebuild(roots: Iterable[Expr], change: Callable[[Expr, list[Expr]], Expr | None]) -> list[Expr]:
    """Calls change(node, its new operands) from the leaves up. None keeps the node's operation."""
    roots = list(roots)
    new: dict[Expr, Expr] = {}
    for node in nodes(*roots):
        args = [new[arg] for arg in node.args]
        new[node] = change(node, args) or (apply(node.op, *args) if args else node)
    return [new[root] for root in roots]


def substitute(roots: Iterable[Expr], values: Mapping[Expr, Real]) -> list[Expr]:
    return rebuild(roots, lambda node, _: lift(values[node]) if node in values else None)


def ideal(x: Expr) -> Expr:
    """The same operations without rounding."""
    return rebuild([x], lambda node, args: args[0] if node.op in ROUNDINGS else None)[0]


def fuse(roots: Iterable[Expr], fused: bool = True) -> list[Expr]:
    return rebuild(roots, lambda node, args: None if node.op != "maybe" else args[0] if fused else rounded(args[0]))


def match(pattern: Expr, x: Expr) -> dict[Expr, Expr] | None:
    """What the pattern's variables must be to make it x."""
    found: dict[Expr, Expr] = {}

    def unify(part: Expr, node: Expr) -> bool:
        if part in found:
            return found[part] is node
        found[part] = node
        if not part.args:
            return part.op == "variable" or part is node
        return part.op == node.op and all(map(unify, part.args, node.args))

    return {part: node for part, node in found.items() if part.op == "variable"} if unify(pattern, x) else None


def find(pattern: Expr, *roots: Expr) -> dict[Expr, dict[Expr, Expr]]:
    return {node: values for node in nodes(*roots) if (values := match(pattern, node)) is not None}


def replace(roots: Iterable[Expr], pattern: Expr, replacement: Expr) -> list[Expr]:
    def change(node: Expr, args: list[Expr]) -> Expr | None:
        values = match(pattern, apply(node.op, *args)) if args else None
        return None if values is None else substitute([replacement], values)[0]

    return rebuild(roots, change)
