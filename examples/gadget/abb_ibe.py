"""PROTOTYPE, not for production: no constant time, no encoding, no analysis of its parameters.

The identity-based encryption of Agrawal, Boneh and Boyen, in the form that Micciancio and Peikert give it: an identity
is a tag, and its key is a short preimage of one public target under that tag's matrix. Usage: abb_ibe.py [SEED]
"""

import math
import sys
from dataclasses import dataclass

import numpy as np
import offcenter as oc
from claims import Array, bits_of, read_bits, report

N = 2048
# A prime that is 5 mod 8. Then x^N+1 has two factors, and each nonzero polynomial of degree below N/2 is invertible.
Q = 2**40 - 195
ERROR_SIGMA = 3.2


@dataclass
class Authority:
    """What everybody knows."""

    key: oc.GadgetPublicKey
    target: Array

    def tag(self, identity: str) -> Array:
        """The security proof needs the difference of any two tags to be invertible too."""
        h: Array = self.key.ring.hash("abb example", identity)
        h[N // 2 :] = 0
        return h

    def encrypt(self, identity: str, bits: Array, rng: oc.Rng) -> tuple[Array, Array]:
        ring, row = self.key.ring, self.key.matrix(tag=self.tag(identity))[0]
        secret = ring.uniform(rng=rng)
        narrow = oc.Ziggurat(sigma=ERROR_SIGMA)
        # The gadget's columns get noise as wide as R times the others'.
        wide = oc.Ziggurat(sigma=ERROR_SIGMA * (self.key.singular_bound or 0))
        noise = np.concatenate([narrow.sample(size=(2, N), rng=rng), wide.sample(size=(len(row) - 2, N), rng=rng)])
        masked = ring.multiply(secret, self.target) + narrow.sample(size=N, rng=rng) + bits * (Q // 2)
        return (ring.multiply(secret, row) + noise) % Q, masked % Q

    def decrypt(self, user_key: Array, ciphertext: tuple[Array, Array]) -> Array:
        row, masked = ciphertext
        ring = self.key.ring
        return read_bits(ring, masked - ring.multiply(row[None], user_key))


def main() -> int:
    rng = oc.Rng(seed=sys.argv[1]) if len(sys.argv) > 1 else oc.Rng()
    master = oc.GadgetKey.generate(N, Q, base=4, rng=rng)
    public = master.public_key()
    authority = Authority(public, public.ring.uniform(rng=rng))
    sampler = oc.GadgetPreimageSampler(master)

    def extract(identity: str) -> Array:
        """Two different keys for one identity would reveal a short vector of its lattice."""
        return sampler.sample_derandomized(authority.target, tag=authority.tag(identity))

    alice, bob = extract("alice@example.org"), extract("bob@example.org")
    message = bits_of(b"meet at noon", N)
    ciphertext = authority.encrypt("alice@example.org", message, rng)
    max_norm = 1.1 * sampler.sigma * math.sqrt(len(alice))
    is_valid = public.verify(authority.target, alice, tag=authority.tag("alice@example.org"), max_norm=max_norm)

    claims = {
        "the master key is of 120 bits or more, roughly": sampler.estimate_hardness().bits >= 120,
        "the key is short, and fits its identity": is_valid,
        "asking again gives the same key": np.array_equal(alice, extract("alice@example.org")),
        "its owner decrypts": np.array_equal(authority.decrypt(alice, ciphertext), message),
        "another key gives noise": 0.4 < np.mean(authority.decrypt(bob, ciphertext) == message) < 0.6,
    }
    return report(claims)


if __name__ == "__main__":
    sys.exit(main())
