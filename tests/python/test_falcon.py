"""The example's signatures, judged by PQClean's verifier under keys that PQClean made."""

import base64
import hashlib
import importlib
import runpy
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import offcenter as oc
import pytest

EXAMPLE = Path(__file__).parents[2] / "examples" / "falcon_sign.py"
example = SimpleNamespace(**runpy.run_path(str(EXAMPLE)))


@pytest.fixture(scope="module", params=[512, 1024])
def falcon(request: Any) -> Any:
    """The library takes no seed, so each run has new keys. A failure prints them."""
    library = importlib.import_module(f"pqcrypto.sign.falcon_{request.param}")
    public, secret = library.generate_keypair()
    print("secret key:", secret.hex())
    padded = importlib.import_module(f"pqcrypto.sign.falcon_padded_{request.param}")
    return SimpleNamespace(verify=library.verify, padded=padded, public=public, secret=secret, n=request.param)


@pytest.mark.parametrize("constant_time", [False, True])
def test_signatures_are_accepted_and_spoiled_ones_are_not(falcon: Any, constant_time: bool) -> None:
    key = oc.NtruKey.parse(falcon.secret)
    assert example.encode_public_key(key.public_key()) == falcon.public
    signer, rng = example.Signer(key), oc.Rng(1)
    if constant_time:
        signer.trapdoor = oc.PreimageSampler(key, scheme=f"falcon-{falcon.n}", constant_time=True)
    for message in [b"", *(bytes([i]) * i for i in range(1, 50))]:
        signature = signer.sign(message, rng)
        assert falcon.verify(falcon.public, message, signature) is True
        assert len(signature) == falcon.padded.SIGNATURE_SIZE
        assert falcon.padded.verify(falcon.public, message, signature) is True
    assert falcon.verify(falcon.public, message + b".", signature) is False
    # The salt, and the lowest bit of the first coefficient.
    for place in (1, 41):
        spoiled = bytearray(signature)
        spoiled[place] ^= 1
        assert falcon.verify(falcon.public, message, bytes(spoiled)) is False


def test_the_example_signs_a_file(falcon: Any, tmp_path: Path) -> None:
    (tmp_path / "key").write_bytes(falcon.secret)
    subprocess.run([sys.executable, EXAMPLE, tmp_path / "key", EXAMPLE, tmp_path / "signature"], check=True)
    assert falcon.verify(falcon.public, EXAMPLE.read_bytes(), (tmp_path / "signature").read_bytes())


def test_a_context_binds_the_public_key_too(falcon: Any, tmp_path: Path) -> None:
    (tmp_path / "key").write_bytes(falcon.secret)
    files = [tmp_path / "key", EXAMPLE, tmp_path / "signature"]
    subprocess.run([sys.executable, EXAMPLE, "--context", "mail", *files], check=True)
    signed = hashlib.shake_256(falcon.public).digest(64) + b"\0\4mail" + EXAMPLE.read_bytes()
    assert falcon.verify(falcon.public, signed, files[2].read_bytes())


def test_a_key_is_read_however_it_is_spelled(falcon: Any) -> None:
    secret, text = falcon.secret, base64.encodebytes(falcon.secret).decode()
    spellings = [secret.hex(), text, f"count = 0\nsk = {secret.hex().upper()}\n", secret + falcon.public, secret[1:]]
    assert {oc.NtruKey.parse(spelling) for spelling in spellings} == {oc.NtruKey.parse(secret)}
