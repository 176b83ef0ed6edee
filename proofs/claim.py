"""What a proof consists of."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Protocol

from proofs.recording import Recording


class Claim(Protocol):
    name: str

    def failure(self) -> str | None:
        """Why it is not proved, or None if it is."""


Claims = Iterator[Claim]
Proof = Callable[[Recording], Claims]


@dataclass
class Check:
    """What needs no prover: that two expressions are the same, or an inequality of rational numbers."""

    name: str
    holds: bool

    def failure(self) -> str | None:
        return None if self.holds else "it does not hold"
