"""Makes Falcon-512 and Falcon-1024 signatures in the padded format, of 666 and 1280 bytes.

    python falcon_sign.py [--context TEXT] SECRET_KEY MESSAGE SIGNATURE

offcenter draws the short vector. The hash and the encodings, from version 1.2 of Falcon's specification, are here.
Nothing runs in constant time, so this is for prototypes and test vectors.

c-fn-dsa, as of June 2025, verifies Falcon's own signatures under the hash identifier "\\xFF". Under FNDSA_HASH_ID_RAW
it hashes the public key and a context with the message: sign for that with --context, which may be empty.
"""

import argparse
import hashlib
import os
from pathlib import Path
from typing import NamedTuple

import numpy as np
import offcenter as oc

Q = 12289
SALT_BYTES = 40


class Parameters(NamedTuple):
    max_squared_norm: int
    signature_bytes: int


PARAMETERS = {
    512: Parameters(34034726, 666),
    1024: Parameters(70265242, 1280),
}


def hash_to_point(data: bytes, n: int) -> np.ndarray:
    """n coefficients, uniform mod q: the 16-bit words of SHAKE256 that lie below 5q."""
    length = 4 * n
    while True:
        words = np.frombuffer(hashlib.shake_256(data).digest(length), ">u2")
        kept = words[words < 5 * Q]
        if len(kept) >= n:
            return kept[:n] % Q
        length *= 2


def to_bytes(bits: str) -> bytes:
    bits += "0" * (-len(bits) % 8)
    return int(bits, 2).to_bytes(len(bits) // 8, "big")


def compress(s2: list[int]) -> bytes:
    """For each coefficient its sign, its low seven bits, and the rest in unary."""
    return to_bytes("".join(f"{int(v < 0)}{abs(v) % 128:07b}{'0' * (abs(v) // 128)}1" for v in s2))


def encode_public_key(key: oc.NtruPublicKey) -> bytes:
    return bytes([key.n.bit_length() - 1]) + to_bytes("".join(f"{v:014b}" for v in key.h.tolist()))


def in_context(key: oc.NtruPublicKey, context: bytes, message: bytes) -> bytes:
    """What c-fn-dsa signs in place of a raw message."""
    if len(context) > 255:
        raise ValueError(f"a context has at most 255 bytes, got {len(context)}")
    return hashlib.shake_256(encode_public_key(key)).digest(64) + bytes([0, len(context)]) + context + message


class Signer:
    def __init__(self, key: oc.NtruKey) -> None:
        if key.q != Q or key.n not in PARAMETERS:
            raise ValueError(f"a Falcon key has q = {Q} and n = 512 or 1024, got {key}")
        self.n, self.parameters = key.n, PARAMETERS[key.n]
        self.trapdoor = oc.PreimageSampler(key, scheme=f"falcon-{key.n}")

    def sign(self, message: bytes, rng: oc.Rng | None = None) -> bytes:
        rng = rng or oc.Rng()
        while True:
            # The salt is public and the preimage's randomness is not, but they come from separate streams. A new
            # salt makes a new target, so that no target ever gets two preimages.
            salt: bytes = rng.bytes(SALT_BYTES)
            s = self.trapdoor.sample(hash_to_point(salt + message, self.n), rng=rng)
            s2 = s[self.n :]
            signature = bytes([0x30 + self.n.bit_length() - 1]) + salt + compress(s2.tolist())
            is_short = s @ s <= self.parameters.max_squared_norm and abs(s2).max() < 2048
            if is_short and len(signature) <= self.parameters.signature_bytes:
                return signature.ljust(self.parameters.signature_bytes, b"\0")


def main() -> None:
    parser = argparse.ArgumentParser(description="Signs a file with a Falcon secret key.")
    for name in ("secret_key", "message", "signature"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--context", type=os.fsencode, help="sign as c-fn-dsa does, for this key and this context")
    given = parser.parse_args()
    try:
        key, message = oc.NtruKey.load(given.secret_key), given.message.read_bytes()
        signer = Signer(key)
        if given.context is not None:
            message = in_context(key.public_key(), given.context, message)
        given.signature.write_bytes(signer.sign(message))
    except (OSError, ValueError) as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
