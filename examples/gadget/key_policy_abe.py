"""PROTOTYPE, not for production: no constant time, no encoding, no analysis of its parameters.

The key-policy attribute-based encryption of Boneh, Gentry, Gorbunov and others, with a modulus in residue form. A key
is for a circuit, and opens each ciphertext whose attributes satisfy it. Usage: key_policy_abe.py [SEED]
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import offcenter as oc
from claims import Array, bits_of, read_bits, report

# A product multiplies the noise of its left factor, and 93 bits leave room for that twice in a row.
N, MODULI, BASE = 4096, [2**31 - 1, 2**31 - 19, 2**31 - 61], 2**11
RING = oc.ModularRing(N, MODULI)
G = RING.gadget(BASE)
NOISE = oc.Ziggurat(sigma=3.2)


@dataclass
class Wire:
    """A public matrix B. In a ciphertext it also has its bit x, and the row s·(B - x·G) with noise."""

    matrix: Array
    bit: int = 0
    row: Array | None = None

    def __invert__(self) -> "Wire":
        row = None if self.row is None else RING.multiply(-1, self.row)
        return Wire(RING.subtract(G, self.matrix), 1 - self.bit, row)

    def __and__(self, other: "Wire") -> "Wire":
        digits = RING.decompose(other.matrix, BASE, balanced=True)
        matrix = RING.multiply(self.matrix, digits)
        if self.row is None or other.row is None:
            return Wire(matrix)
        return Wire(matrix, self.bit * other.bit, RING.add(RING.multiply(self.row, digits), self.bit * other.row))

    def __or__(self, other: "Wire") -> "Wire":
        return ~(~self & ~other)


Policy = Callable[..., Wire]
Ciphertext = tuple[Array, list[Wire], Array]


@dataclass
class Authority:
    """What everybody knows."""

    key: oc.GadgetPublicKey
    attributes: list[Array]
    target: Array

    def extension(self, policy: Policy) -> Array:
        """The matrix of a wire that is 0 where the policy holds."""
        return (~policy(*map(Wire, self.attributes))).matrix

    def encrypt(self, attributes: list[int], bits: Array, rng: oc.Rng) -> Ciphertext:
        secret, a = RING.uniform(rng=rng), self.key.A
        noise = NOISE.sample(size=a.shape[1:], rng=rng)
        wires = []
        for matrix, bit in zip(self.attributes, attributes, strict=True):
            signs = 2 * oc.uniform(0, 1, (noise.shape[1], G.shape[2], N), rng=rng) - 1
            row = RING.multiply(secret, RING.subtract(matrix, bit * G))
            wires.append(Wire(matrix, bit, RING.add(row, RING.multiply(noise, signs))))
        masked = RING.add(RING.multiply(secret, self.target), NOISE.sample(size=N, rng=rng))
        row = RING.add(RING.multiply(secret, a), noise)
        return row, wires, RING.add(masked, RING.multiply(RING.modulus // 2, bits))


def decrypt(policy: Policy, user_key: Array, ciphertext: Ciphertext) -> Array:
    row, wires, masked = ciphertext
    last = (~policy(*wires)).row
    assert last is not None
    return read_bits(RING, RING.subtract(masked, RING.multiply(np.concatenate([row, last], axis=2), user_key)))


def on_call(doctor: Wire, nurse: Wire, on_duty: Wire, suspended: Wire) -> Wire:
    return (doctor | nurse & on_duty) & ~suspended


def main() -> int:
    rng = oc.Rng(seed=sys.argv[1]) if len(sys.argv) > 1 else oc.Rng()
    master = oc.GadgetPreimageSampler(oc.GadgetKey.generate(N, MODULI, base=BASE, rng=rng))
    matrices = [RING.uniform(G.shape[1:3], rng=rng) for _ in range(4)]
    authority = Authority(master.key.public_key(), matrices, RING.uniform(rng=rng))
    user_key = master.sample_derandomized(authority.target, extension=authority.extension(on_call))

    message = bits_of(b"meet at noon", N)

    def share_right(*attributes: int) -> float:
        return float(np.mean(decrypt(on_call, user_key, authority.encrypt(list(attributes), message, rng)) == message))

    return report(
        {
            "the master key is of 120 bits or more, roughly": master.estimate_hardness().bits >= 120,
            "the key opens what is for a doctor": share_right(1, 0, 0, 0) == 1,
            "and for a nurse on duty": share_right(0, 1, 1, 0) == 1,
            "but not for a nurse off duty": 0.4 < share_right(0, 1, 0, 0) < 0.6,
            "nor for a doctor who is suspended": 0.4 < share_right(1, 0, 1, 1) < 0.6,
        }
    )


if __name__ == "__main__":
    sys.exit(main())
