"""`seeds.py TARGET FOLDER` writes files that get past each reader's first checks."""

import base64
import itertools
import json
import sys
from collections.abc import Iterator
from pathlib import Path

import command
from case import KEY, SEED, npy

TEXTS = [
    "1 -2 0x3 4e0",
    "0.25, -1/3, 0x1.8p+1, 2^38.2",
    "3  1 0 -2",
    "2 3  1 0 5 0 1 7",
    "2^64-2^32+1",
    '"1";"2";"3";"\u22124"\r',
    "1 2 3 4 5 6 7 8\n8 7 6 5 4 3 2 1",
    "1\n2\n3\n4",
    "x\n1\n2\n3\n4",
    "[[1 0][5 1]]",
    "[1,0;5,1]",
    "[[[1,1],[0,-1]],[[2,0],[0,5]]]",
    "[[1,2,3,4],[5,6,7,8]]\n[[1,2,3,4],[5,6,7,8]]",
    "[x + 1, 2*x**3/3]",
    "4*x^3 - 25x^2 + 12",
    "1.0 + 2.0·x² - 2.0·x³",
    "zeta8^3 - 1",
    "%1 = Mod(-2*y^3\n + 1250, y^4+1)\n%2 = [1.0 E-5, 0.E-38, 2, 3]~",
    "Mat([3, -2])",
    "Vecsmall([1, 0, 0, -2])",
    "Mod(2, 17)*x",
    "g := 12\\\n50 - 2*$.1^3;",
    "Out[3]: Poly(-2*x**3 + 5, x, domain='ZZ')",
    "Poly(x, x, modulus=17)",
    "poly1d([2, 0, 0, 5])",
    "Matrix([\n[17, 0],\n[3, 1]])",
    "⎡5 1⎤\n⎢   ⎥\n⎣2 0⎦",
    "⎛ 17│0⎞\n⎜───┼─⎟\n⎝-40│1⎠",
    "[1 0]\n[-+-]\n[2 5]",
    "   3\n2*x  + 5",
    "array([np.int64(1), 2, 3, 4], dtype=int64)",
    "vector(ZZ, (1, 2, 3, 4))",
    "matrix(ZZ, [[1, 2], [3, 4]])",
    '{"g": [1, 2, 3, 4]}',
    "```\n# a\n// b\n% c\nN = 4\nThe g\nc0,c1,c2,c3\n1,2,3,4\n```",
    ",0,1\n0,7,2\n1,1,-9",
    "0,1\n7,2\n1,-9",
    "1\u202f034",
    "#N/A",
    "COEF: [5 0 0 2] modulus: 17",
    "30 x 30 dense matrix over Integer Ring",
    "18446744073709551616 9223372036854775808 1e30 -1",
    "[ 17|  0]\n[---+---]\n[  3|  1]",
    "1|2|3|4",
    "[[4  5 1 0 2]]",
    "mu = 1.5, sigma = 2\n0\n1",
]


def text() -> Iterator[bytes]:
    yield from (one.encode() + end for one in TEXTS for end in [b"", b"\n"])
    yield from ("\ufeff1 2\r\n\u22123 4".encode(encoding) for encoding in ["utf-8", "utf-16-le", "utf-32-be"])


def arrays() -> Iterator[bytes]:
    kinds = ["|i1", "<i2", ">i4", "<i8", "|u1", ">u2", "<u8", "<f4", ">f8"]
    for kind, shape, fortran in itertools.product(kinds, [(16,), (4, 4), (2, 8), (2, 2, 4)], [False, True]):
        yield npy(range(16), shape, kind, fortran)


def in_json(key: dict[str, object]) -> Iterator[bytes]:
    yield json.dumps(key).encode()
    yield json.dumps(key).encode("utf-16")
    yield json.dumps(key).replace("1,", "10.0e-1,").encode()
    yield json.dumps({"about": [{"a": None}, True, "text", 0.5], **key}, indent=1).encode("utf-8-sig")


def packed(values: list[int], bits: int) -> bytes:
    digits = "".join(format(value % 2**bits, f"0{bits}b") for value in values)
    return int(digits, 2).to_bytes(len(digits) // 8, "big")


def der(tag: int, *parts: bytes) -> bytes:
    size = sum(map(len, parts))
    return bytes([tag]) + (bytes([size]) if size < 128 else b"\x82" + size.to_bytes(2, "big")) + b"".join(parts)


def keygen(*args: str) -> list[dict[str, object]]:
    """The secret key and the public one."""
    command.run("keygen", *SEED, *args, "-o", "key", "--public-key", "public", "--force")
    return [json.loads(Path(name).read_text()) for name in ["key", "public"]]


def ntru_keys() -> Iterator[bytes]:
    yield from in_json(KEY)
    yield from in_json({"q": 17, "h": [1, 2, 3, 2**70]})
    for log_degree, bits in [(4, 8), (9, 6)]:
        key, public = keygen("--n", str(2**log_degree), "--q", "12289")
        parts = [packed(key["f"], bits), packed(key["g"], bits), packed(key["F"], 8)]
        raw = bytes([0x50 + log_degree]) + b"".join(parts)
        h = bytes([log_degree]) + packed(public["h"], 14)
        version, algorithm = der(2, b"\0"), der(0x30, der(6, b"\x2b\xce\x0f\x03\x06"))
        forms = [raw, der(4, raw + h), der(0x30, version, *(der(4, part) for part in parts))]
        wrapped = [der(0x30, version, algorithm, der(4, form)) for form in forms]
        yield from [raw, raw + h, raw[1:], h, *wrapped, der(0x30, algorithm, der(3, h))]
        yield from [raw.hex(":").encode(), base64.urlsafe_b64encode(raw), f"pk = 00\nsk = {raw.hex()}\n".encode()]
        yield b"-----BEGIN PRIVATE KEY-----\n" + base64.encodebytes(wrapped[1]) + b"-----END PRIVATE KEY-----\n"


def gadget_keys() -> Iterator[bytes]:
    for n, q, base, rank in [(1, 5, 3, 2), (2, 16, 4, 1), (4, 17, 16, 1), (2, 2**62, 2**31, 1), (16, 97, 10, 1)]:
        for key in keygen("--gadget", "--n", str(n), "--q", str(q), "--base", str(base), "--rank", str(rank)):
            yield from in_json(key)
    for form in ["--q 5,16 --base 3", "--q 97 --base 5 --drop 1 --tag-bound 7/3 --order digits --first-sigma 1e5"]:
        for key in keygen("--gadget", "--n", "2", "--rank", "2", *form.split()):
            yield from in_json(key)
    # The binary form, whose checksum the fuzzer mends.
    for kind, shape, size in [(b"s", b"[2, 1, 2, 3]", 10), (b"p", b"[2, 1, 2, 0]", 13)]:
        yield b'\x89OFK%b\1{"q": [5, 16], "base": 4, "shape": %b}\n' % (kind, shape) + bytes(range(size + 32))
    yield b'{"q": 4, "base": 2, "A": [[1, 1, 2]], "R": [[0, 0]]}'


def messages() -> Iterator[bytes]:
    for one in ["alice@example.org\nbob", "Zo\u00eb\r\n\r\n \U0001f511 \r\n"]:
        yield from (one.encode(encoding) for encoding in ["utf-8", "utf-8-sig", "utf-16", "utf-32"])


def saved_samplers() -> Iterator[bytes]:
    yield from (path.read_bytes() for path in sorted(Path(__file__).parents[1].rglob("*.sampler")))
    small = ["--security", "40", "--tables", "2", "--lookup-bytes", "1"]
    for kind, options in [([], small), ([], ["--sampler", "klein"]), (["--gadget", "--base", "10"], [])]:
        keygen("--n", "4", "--q", "97", *kind)
        command.run("precompute", "preimage", "--key", "key", *options, "-o", "saved", "--force")
        yield Path("saved").read_bytes()


SEEDS = dict(
    text=text,
    npy=arrays,
    messages=messages,
    key=lambda: [*ntru_keys(), *gadget_keys()],
    saved_sampler=saved_samplers,
)

if __name__ == "__main__":
    for i, seed in enumerate(SEEDS[sys.argv[1]]()):
        Path(sys.argv[2], f"seed-{i}").write_bytes(seed)
