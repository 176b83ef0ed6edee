"""PROTOTYPE, not for production: no constant time, no encoding, no analysis of its parameters.

Hierarchical identity-based encryption after Cash, Hofheinz, Kiltz and Peikert, with Micciancio and Peikert's
delegation. Each authority on a path has a trapdoor of its own, and anyone can derive its public matrix. The user at
the path's end needs only one preimage. Usage: hierarchical_ibe.py [SEED]
"""

import functools
import sys

import numpy as np
import offcenter as oc
from claims import Array, bits_of, read_bits, report

# For paths of up to two names. Each further one takes a larger q, and soon a larger N.
N, Q, BASE = 2048, 2**48, 64
RING = oc.ModularRing(N, Q)
NOISE = oc.Ziggurat(sigma=3.2)


def encrypt(root: oc.GadgetPublicKey, path: list[str], bits: Array, rng: oc.Rng) -> tuple[Array, Array]:
    *authorities, user = path
    public = functools.reduce(oc.GadgetPublicKey.delegate, authorities, root)
    secret, matrix = RING.uniform(rng=rng), public.A
    row = RING.add(RING.multiply(secret, matrix), NOISE.sample(size=matrix.shape, rng=rng))
    masked = RING.multiply(secret, public.target(user))
    return row, RING.add(masked, NOISE.sample(size=N, rng=rng) + Q // 2 * bits)


def decrypt(user_key: Array, ciphertext: tuple[Array, Array]) -> Array:
    row, masked = ciphertext
    return read_bits(RING, RING.subtract(masked, RING.multiply(row, user_key)))


def main() -> int:
    rng = oc.Rng(seed=sys.argv[1]) if len(sys.argv) > 1 else oc.Rng()
    root = oc.GadgetPreimageSampler(oc.GadgetKey.generate(N, Q, base=BASE, rng=rng))
    sales = oc.GadgetPreimageSampler(root.delegate("sales"))
    director, alice = root.extract("director"), sales.extract("alice")

    public, message = root.key.public_key(), bits_of(b"meet at noon", N)

    def share_right(user_key: Array, *path: str) -> float:
        return float(np.mean(decrypt(user_key, encrypt(public, list(path), message, rng)) == message))

    bits = min(level.estimate_hardness().bits for level in (root, sales))
    return report(
        {
            "each level's key is of 120 bits or more, roughly": bits >= 120,
            "a user of the root decrypts": share_right(director, "director") == 1,
            "and so does one of a department": share_right(alice, "sales", "alice") == 1,
            "what is for her colleague is noise to her": 0.4 < share_right(alice, "sales", "bob") < 0.6,
            "and so is what is for her namesake elsewhere": 0.4 < share_right(alice, "legal", "alice") < 0.6,
        }
    )


if __name__ == "__main__":
    sys.exit(main())
