"""States a theorem in Gappa's language, and has Gappa prove it."""

import math
import subprocess
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from proofs.expression import ROUNDINGS, ZERO, Expr, Rational, Real, lift, nodes, rebuild, two_to, variables
from proofs.polynomial import error_terms

NEAREST = "ne"
DIRECTIONS = (NEAREST, "up", "dn", "zr")
# Each result is any number within one part in 2^52, which covers every direction, fused or not.
ANY = "any"

_PRECISION = 120
_FORMS = {
    "add": "{} + {}",
    "sub": "{} - {}",
    "mul": "{} * {}",
    "div": "{} / {}",
    "neg": "-{}",
    "abs": "|{}|",
    "floor": "int<dn>({})",
    "trunc": "int<zr>({})",
}


class Fact(NamedTuple):
    """x lies in an interval, or (x - base)/base does, or x is a multiple of 2^low, or x is a double."""

    kind: str
    x: Expr
    base: Expr = ZERO
    low: Fraction = Fraction(0)
    high: Fraction = Fraction(0)


def between(x: Real, low: Rational, high: Rational) -> Fact:
    return Fact("interval", lift(x), ZERO, Fraction(low), Fraction(high))


def within(x: Real, size: Rational) -> Fact:
    return between(x, -size, size)


def equal(x: Real, y: Real) -> Fact:
    return within(lift(x) - y, 0)


def at_least(x: Real, low: Rational) -> Fact:
    return between(x, low, two_to(4000))


def near(x: Expr, base: Real, error: Rational) -> Fact:
    """x = base·(1 + δ) with |δ| ≤ error."""
    return Fact("relative", x, lift(base), Fraction(-error), Fraction(error))


def on_grid(x: Expr, exponent: int = 0) -> Fact:
    return Fact("grid", x, low=Fraction(exponent))


def has_bits(x: Expr, bits: int = 53) -> Fact:
    return Fact("bits", x, low=Fraction(bits))


def is_exact(x: Expr) -> Fact:
    """The last operation of x does not round."""
    if x.op != "round":
        raise ValueError("there is no rounding to prove exact")
    return equal(x, x.args[0])


def _round(x: Fraction, bits: int, direction: str) -> Fraction:
    if x == 0:
        return x
    exponent = abs(x.numerator).bit_length() - x.denominator.bit_length()
    step = two_to(exponent - bits + (abs(x) >= two_to(exponent)))
    scaled = x / step
    return step * {"up": math.ceil(scaled), "dn": math.floor(scaled), "zr": int(scaled)}.get(direction, round(scaled))


def _number(x: Fraction) -> str:
    if x.denominator.bit_count() != 1:
        return f"{x.numerator} / {x.denominator}"
    zeros = (x.numerator & -x.numerator).bit_length() - 1 if abs(x) > 2**20 else 0
    exponent = zeros - (x.denominator.bit_length() - 1)
    return f"{x.numerator >> zeros}b{exponent}" if exponent != 0 else str(x.numerator)


class Theorem:
    """Hypotheses imply goals. Doubles have 53 bits and no bound on the exponent, so a theorem may be scaled.

    Gappa proves anything from hypotheses that contradict each other. So they must all hold at one point, the
    example, in which a variable is 0 unless it is given.
    """

    def __init__(self, name: str, direction: str = NEAREST, sharp: bool = False, guided: bool = False) -> None:
        """Unless `sharp`, Gappa does not pursue a gain of under 1%. If `guided`, the hints say how to bound each
        difference, and Gappa is kept from searching for other ways."""
        self._guided = guided
        self.name = name
        self._sharp = sharp
        self._direction = direction
        self._example: dict[Expr, Fraction] = {}
        self._hypotheses: list[Fact] = []
        self._goals: list[Fact] = []
        self._hints: list[tuple[Expr, ...]] = []
        self._splits: list[tuple[Fact, Expr]] = []
        self._script = ""

    def variable(self, name: str, low: Rational, high: Rational) -> Expr:
        [x] = variables(name)
        self.assume(between(x, low, high))
        self.example(x, 0 if low <= 0 <= high else low)
        return x

    def approximation(self, name: str, base: Real, error: Rational) -> Expr:
        """A variable within a relative error of `base`."""
        [x] = variables(name)
        self.assume(near(x, base, error))
        self.example(x, self._at_example([lift(base)])[0])
        return x

    def example(self, x: Expr, value: Rational) -> None:
        self._example[x] = Fraction(value)

    def assume(self, *facts: Fact) -> None:
        self._hypotheses += facts

    def hint(self, x: Expr, same: Expr, *nonzero: Expr) -> None:
        """Another way to write x, where those are not 0. Gappa checks that it is one."""
        if x is not same and x.op != "constant":
            self._hints.append((x, same, *nonzero))

    def cancel(self, *roots: Expr, groups: Iterable[Expr] = ()) -> None:
        """Hints at what is left of the roots, and of all that they round, when terms cancel."""
        exact = [node.args[0] for node in nodes(*roots) if node.op in ROUNDINGS]
        for x, same in error_terms([*exact, *roots], groups).items():
            self.hint(x, same)

    def prove(self, *goals: Fact, split: Expr | None = None) -> "Theorem":
        """Completes the theorem. Gappa may bisect the range of `split`."""
        self._goals += dict.fromkeys(goals)
        self._splits += [(goal, split) for goal in goals if split is not None]
        if not all(map(self._holds_at_example, self._hypotheses)):
            raise ValueError(f"{self.name}: the example does not satisfy the hypotheses")
        self._script = self._write()
        return self

    def failure(self) -> str | None:
        command = ["gappa", f"-Eprecision={_PRECISION}", "-Eno-auto-dichotomy"]
        command += ["-Echange-threshold=0"] if self._sharp else []
        try:
            done = subprocess.run(command, input=self._script, capture_output=True, text=True, timeout=120)
        except subprocess.TimeoutExpired:
            return "Gappa found no proof in two minutes"
        # Gappa only warns of a hint that it cannot check.
        return done.stderr or (f"Gappa ended with {done.returncode}" if done.returncode != 0 else None)

    def __str__(self) -> str:
        return self._script

    def _at_example(self, roots: list[Expr]) -> list[Fraction]:
        def change(node: Expr, args: list[Expr]) -> Expr | None:
            if node.op == "variable":
                return lift(self._example.get(node, 0))
            return lift(_round(args[0].value, 53, self._direction)) if node.op in ROUNDINGS else None

        return [x.value for x in rebuild(roots, change)]

    def _holds_at_example(self, fact: Fact) -> bool:
        x, base = self._at_example([fact.x, fact.base])
        if fact.kind == "grid":
            return (x / two_to(int(fact.low))).denominator == 1
        if fact.kind == "bits":
            return _round(x, int(fact.low), NEAREST) == x
        if fact.kind == "relative":
            return abs(x - base) <= fact.high * abs(base)
        return fact.low <= x <= fact.high

    def _write(self) -> str:
        roots = [x for fact in self._hypotheses + self._goals for x in (fact.x, fact.base)]
        roots += [x for hint in self._hints for x in hint] + [x for _, x in self._splits]
        text: dict[Expr, str] = {}
        names: dict[str, str] = {}
        hypotheses = list(self._hypotheses)
        forms = (
            _FORMS
            | {"round": f"float<53,{self._direction}>({{}})"}
            | ({"sub": "{} + -(1 * {})"} if self._guided else {})
        )
        for node in nodes(*roots):
            if node.op == "constant":
                text[node] = f"({_number(node.value)})"
            elif node.op == "variable":
                text[node] = node.name
            elif node.op in ROUNDINGS and self._direction == ANY:
                text[node] = f"rounded{len(hypotheses)}"
                hypotheses.append(near(node, node.args[0], two_to(-52)))
            else:
                text[node] = names.setdefault(forms[node.op].format(*map(text.get, node.args)), f"e{len(names)}")
        lines = [f"# {self.name}", *(f"{name} = {definition};" for definition, name in names.items())]

        def write(fact: Fact, outward: bool) -> str:
            if fact.kind in ("grid", "bits"):
                return f"@{'FIX' if fact.kind == 'grid' else 'FLT'}({text[fact.x]}, {fact.low})"
            low = _round(fact.low, _PRECISION, "dn" if outward else "up")
            high = _round(fact.high, _PRECISION, "up" if outward else "dn")
            base = f" -/ {text[fact.base]}" if fact.kind == "relative" else ""
            return f"{text[fact.x]}{base} in [{_number(low)}, {_number(high)}]"

        lines += ["{", *(f"  {write(fact, True)} ->" for fact in hypotheses)]
        lines += ["  " + " /\\\n  ".join(write(fact, False) for fact in self._goals), "}"]
        for x, same, *nonzero in dict.fromkeys(self._hints):
            conditions = ", ".join(f"{text[y]} <> 0" for y in nonzero)
            # Without the factor, Gappa warns of each hint that has the shape of one of its own rules.
            lines.append(f"{text[x]} -> 1 * {text[same]}{f' {{ {conditions} }}' if nonzero else ''};")
        lines += [f"{write(goal, False)} $ {text[x]};" for goal, x in self._splits]
        return "\n".join(lines) + "\n"
