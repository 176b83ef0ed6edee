"""False claims, which each prover must refuse. If one passes, its other answers mean nothing."""

from dataclasses import dataclass
from fractions import Fraction

from proofs import sollya
from proofs.claim import Check, Claim, Claims
from proofs.expression import rounded, variables
from proofs.gappa import ANY, Theorem, between, is_exact, near, on_grid, within
from proofs.recording import Recording
from proofs.relative import U
from proofs.stepwise import prove_stepwise


@dataclass
class Refused:
    name: str
    claims: list[Claim]

    def failure(self) -> str | None:
        return None if any(claim.failure() for claim in self.claims) else "a false claim was proved"


def refusals(_: Recording) -> Claims:
    x, y = variables("x y")
    yield Refused("half the error of a rounding", [Theorem("").prove(near(rounded(x), x, U / 2))])
    yield Refused("the error to nearest, in any mode", [Theorem("", ANY).prove(near(rounded(x), x, U))])

    theorem = Theorem("", guided=True)
    theorem.assume(within(x, 1), within(y, 1))
    theorem.hint(x - y, x / 2)
    yield Refused("a false hint", [theorem.prove(within(x - y, 1))])

    too_wide = [on_grid(x), on_grid(y), within(x, 2**53), within(y, 1)]
    yield Refused("an exact sum of 54 bits", list(prove_stepwise("", too_wide, [is_exact(rounded(x + y))])))
    line = [Fraction(1), Fraction(1)]
    yield Refused("a poor polynomial", [sollya.approximates_exp("", line, Fraction(1, 8), Fraction(1, 128))])

    theorem = Theorem("")
    theorem.assume(between(x, 0, 1), between(x, 2, 3))
    try:
        theorem.prove(between(x, 7, 8))
        is_refused = False
    except ValueError:
        is_refused = True
    yield Check("hypotheses that contradict each other", is_refused)
