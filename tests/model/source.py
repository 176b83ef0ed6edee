"""The random source of stream version 1, as docs/internals/stream.md defines it."""

import functools
import hashlib
import struct

MASK = 0xFFFFFFFF
COLUMNS = ((0, 4, 8, 12), (5, 9, 13, 1), (10, 14, 2, 6), (15, 3, 7, 11))
ROWS = ((0, 1, 2, 3), (5, 6, 7, 4), (10, 11, 8, 9), (15, 12, 13, 14))


def word(value: int) -> bytes:
    return value.to_bytes(8, "little")


def text(value: str) -> bytes:
    return word(len(value.encode())) + value.encode()


def blake2b(message: bytes, key: bytes = b"") -> bytes:
    return hashlib.blake2b(message, key=key, digest_size=32).digest()


def seed_key(seed: int) -> bytes:
    return seed.to_bytes(32, "big")


def derive(key: bytes, purpose: str, context: bytes, index: int) -> bytes:
    return blake2b(word(1) + text(purpose) + context + word(index), key)


@functools.lru_cache(maxsize=64)
def salsa20_block(key: bytes, nonce: int, counter: int) -> bytes:
    start = struct.unpack(
        "<16I", b"expa" + key[:16] + b"nd 3" + word(nonce) + word(counter) + b"2-by" + key[16:] + b"te k"
    )
    x = list(start)
    for a, b, c, d in (COLUMNS + ROWS) * 10:
        for target, left, right, shift in ((b, a, d, 7), (c, b, a, 9), (d, c, b, 13), (a, d, c, 18)):
            total = (x[left] + x[right]) & MASK
            x[target] ^= (total << shift | total >> (32 - shift)) & MASK
    return struct.pack("<16I", *((u + v) & MASK for u, v in zip(x, start, strict=True)))


class Stream:
    """The main stream (nonce 0) or a side stream."""

    def __init__(self, key: bytes, nonce: int = 0) -> None:
        self.key, self.nonce, self.position = key, nonce, 0

    def read(self, count: int) -> bytes:
        first, skip = divmod(self.position, 64)
        self.position += count
        blocks = (salsa20_block(self.key, self.nonce, i) for i in range(first, (self.position + 63) // 64))
        return b"".join(blocks)[skip : skip + count]

    def draw(self, leading_bytes: int) -> tuple[bytes, "Stream"]:
        """The leading bytes of the next draw, and its side stream."""
        side = Stream(self.key, self.position + 1)
        return self.read(leading_bytes), side
