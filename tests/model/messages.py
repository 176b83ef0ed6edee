"""A message's target, and a key's own seed, as docs/internals/stream/messages.md defines them."""

from typing import Any

from gadget import Key
from modular import Matrix, Ring
from source import blake2b, derive, text


def target(
    public: dict[str, Any], message: str, tag: Matrix | None = None, extension: Matrix | None = None
) -> list[int]:
    if "h" in public:
        ring, rows = Ring(len(public["h"]), public["q"]), 1
        digest = blake2b(text("ntru") + ring.digest([[public["h"]]]) + text(public.get("preimage_parameters", "")))
    else:
        key = Key.of(public)
        ring, rows, digest = key.ring, len(key.a), key.public_digest()
    matrix = blake2b(digest + ring.variant(tag, extension))
    return [c for row in ring.hash(b"target" + matrix, message, rows, 1) for c in row[0]]


def own_seed(secret_digest: bytes) -> bytes:
    return derive(secret_digest, "preimage seed", b"", 0)
