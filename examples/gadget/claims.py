"""What the Python prototypes here share: a message as bits, and a report of their own claims."""

from typing import Any

import numpy as np
import offcenter as oc
from numpy.typing import NDArray

Array = NDArray[np.int64]


def bits_of(message: bytes, n: int) -> Array:
    return np.unpackbits(np.frombuffer(message.ljust(n // 8), np.uint8)).astype(np.int64)


def read_bits(ring: oc.ModularRing, noisy: Array) -> Array:
    """1 where a coefficient is nearer to q/2 than to 0."""
    bits: Array = (abs(ring.centered(noisy)) > ring.modulus // 4).astype(np.int64)
    return bits


def report(claims: dict[str, Any]) -> int:
    """Prints each, and gives the exit status."""
    for claim, holds in claims.items():
        print(f"{claim}: {'yes' if holds else 'NO'}")
    return 0 if all(claims.values()) else 1
