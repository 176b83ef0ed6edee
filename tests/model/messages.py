"""A message's target, and a key's own seed, as docs/stream/messages.md defines them."""

from typing import Any

from gadget import Matrix, hash_stream, matrix_digest, uniform
from source import blake2b, derive, text, word


def target(public: dict[str, Any], message: str, tag: Matrix | None = None) -> list[int]:
    q, parameters = public["q"], text(public.get("preimage_parameters", ""))
    if "h" in public:
        a = [[public["h"]]]
        key = blake2b(text("ntru") + matrix_digest(a, q) + parameters)
    else:
        a, numbers = public["A"], word(public["base"]) + word(public.get("singular_bound", 0))
        key = blake2b(text("gadget") + numbers + matrix_digest(a, q) + parameters)
    matrix = blake2b(key + (text("tag") + matrix_digest(tag, q) if tag else b""))
    n = len(a[0][0])
    stream = hash_stream(n, q, b"target" + matrix, message)
    return [c for _ in a for c in uniform(stream, n, q)]


def own_seed(secret_digest: bytes) -> bytes:
    return derive(secret_digest, "preimage seed", b"", 0)
