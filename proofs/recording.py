"""Reads what the program in record/ prints: the library's operations, constants and error models."""

from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction

from proofs.expression import Expr, Real, apply, lift, rounded

Row = dict[str, Fraction]

_FUSABLE: dict[str, Callable[[Expr, Expr], Expr]] = {
    "mul_add": lambda product, c: product + c,
    "mul_sub": lambda product, c: product - c,
    "neg_mul_add": lambda product, c: c - product,
}


def _number(text: str) -> Fraction:
    return Fraction(float.fromhex(text)) if "x" in text else Fraction(text)


def _perform(op: str, args: list[Expr]) -> Expr:
    if op in _FUSABLE:
        return rounded(_FUSABLE[op](apply("maybe", args[0] * args[1]), args[2]))
    if op == "ratio":
        return args[0] / args[1]
    exact = apply(op, *args)
    # The operands are doubles, so a result that is one of them is not rounded.
    return rounded(exact) if op in ("add", "sub", "mul", "div") and exact not in args else exact


class Recording:
    def __init__(self, text: str) -> None:
        self._functions: dict[str, tuple[int, list[list[str]]]] = {}
        self._tables: dict[str, list[Row]] = defaultdict(list)
        steps: list[list[str]] = []
        for words in map(str.split, text.splitlines()):
            if words[0] == "function":
                steps = []
                self._functions[words[1]] = (int(words[2]), steps)
            elif words[0] == "row":
                columns = (word.split("=") for word in words[2:])
                self._tables[words[1]].append({name: _number(value) for name, value in columns})
            else:
                steps.append(words)

    def run(self, name: str, *inputs: Real) -> list[Expr]:
        """The results of a recorded function, for inputs that are doubles."""
        count, steps = self._functions[name]
        if len(inputs) != count:
            raise ValueError(f"{name} has {count} inputs")
        results = [lift(x) for x in inputs]
        for op, *operands in steps:
            args = [results[int(word[1:])] if word[0] == "#" else lift(_number(word)) for word in operands]
            if op == "return":
                return args
            results.append(_perform(op, args))
        raise ValueError(f"the recording of {name} is cut short")

    def rows(self, table: str) -> list[Row]:
        if table not in self._tables:
            raise ValueError(f"the recording has no table {table}")
        return self._tables[table]

    def constants(self, table: str) -> Row:
        [row] = self.rows(table)
        return row
