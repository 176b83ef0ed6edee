"""Has Sollya bound a function, by its two methods that are certified: supnorm and interval arithmetic."""

import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction


@dataclass
class AtMost:
    """The upper end of an interval, which is given in Sollya's language, is at most `limit`."""

    name: str
    interval: str
    limit: Fraction

    def __str__(self) -> str:
        return (
            f"prec = 200!;\nroundingwarnings = off!;\nfound = sup({self.interval});\n"
            f'if found <= {self.limit} then print("proved") else print("the bound is", found);\nquit;\n'
        )

    def failure(self) -> str | None:
        done = subprocess.run(["sollya"], input=str(self), capture_output=True, text=True, timeout=120)
        output = done.stdout + done.stderr
        return None if output == "proved\n" else output or "Sollya said nothing"


def point(x: Fraction) -> str:
    """An interval around x, so that all that is computed from it is an enclosure."""
    return f"([{x.numerator}]/[{x.denominator}])"


def approximates_exp(name: str, coefficients: Sequence[Fraction], reach: Fraction, error: Fraction) -> AtMost:
    """The polynomial is within a relative error of exp(x), for |x| ≤ reach."""
    polynomial = " + ".join(f"({coefficient})*x^{k}" for k, coefficient in enumerate(coefficients))
    return AtMost(name, f"supnorm({polynomial}, exp(x), [-{reach}; {reach}], relative, 2^-10)", error)
