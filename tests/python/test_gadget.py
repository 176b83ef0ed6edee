"""The ring mod q, gadget keys and their samplers, against the command and the model of the stream."""

import json
import pickle
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import numpy as np
import offcenter as oc
import pytest
from support import SECRET, command, numbers

ROOT = Path(__file__).parents[2]
Q = 1000003


@pytest.fixture
def model(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tests/model")
    return __import__


@pytest.fixture(scope="module")
def key():
    return oc.GadgetKey.generate(4, Q, rank=2, base=14, rng=oc.Rng(seed=1))


def test_ring_arithmetic(model):
    ring, rng = oc.ModularRing(4, 2**62 - 57), oc.Rng(seed=1)
    a, b = ring.uniform((2, 2), rng=rng), [[1, -2, 3, 10**30], [5, 6, 7, 8]]
    product = [[c % ring.q for c in model("modular").times(row, b)] for row in a.tolist()]
    assert ring.multiply(a, b).tolist() == product
    assert ring.multiply(a, b[0] + b[1]).tolist() == product[0] + product[1]
    assert ring.multiply(a, ring.inverse(a))[..., 0].tolist() == [[1, 0], [0, 1]]
    assert ring.multiply(ring.inverse(b[1]), b)[1].tolist() == [1, 0, 0, 0]
    assert (
        oc.ModularRing(4, 9).hash("a", b"b", 2)[0].tolist() == model("modular").Ring(4, 9).hash(b"a", "b", 1, 1)[0][0]
    )
    assert pickle.loads(pickle.dumps(ring)) == ring
    for bad in (lambda: ring.inverse([0] * 4), lambda: ring.multiply(a, [1] * 4), lambda: ring.multiply([1], b)):
        with pytest.raises(oc.InvalidArgument):
            bad()


def test_keys_are_the_commands(key, tmp_path):
    assert key.to_json() == command(f"keygen --gadget --n 4 --q {Q} --rank 2 --base 14 --seed 1")
    public = key.public_key()
    assert oc.GadgetKey(Q, 14, public.A[:, 2:4], key.R, singular_bound=public.singular_bound) == key
    assert oc.GadgetPublicKey(Q, 14, public.A - Q, singular_bound=public.singular_bound) == public
    key.save(tmp_path / "key")
    assert (tmp_path / "key").stat().st_mode & 0o077 == 0
    assert oc.GadgetKey.load(tmp_path / "key") == pickle.loads(pickle.dumps(key)) == key
    assert oc.GadgetPreimageSampler.least_sigma(key) < public.published_sigma()
    with pytest.raises(oc.ParseError, match="public key"):
        oc.GadgetKey.parse(public.to_json())


def test_preimages_are_the_commands(key, tmp_path):
    public, tag, target = key.public_key(), [3, 1, 4, 1], list(range(8))
    sampler = pickle.loads(pickle.dumps(oc.GadgetPreimageSampler(key, sigma=public.published_sigma())))
    x = sampler.sample_derandomized(target, tag=tag, seed=SECRET)
    key.save(tmp_path / "key")
    (tmp_path / "tag").write_text(str(tag))
    flags = ["--key", tmp_path / "key", "--tag", tmp_path / "tag", "--seed", SECRET]
    assert x.tolist() == numbers("preimage --targets - --chosen-targets", *flags, stdin=str(target))
    assert public.ring.multiply(public.matrix(tag=tag), x).tolist() == public.image(x, tag=tag).tolist() == target
    assert public.verify(target, x, tag=tag, max_norm=2 * sampler.expected_norm)
    assert not public.verify(target, x, max_norm=2 * sampler.expected_norm)


def test_batches_take_a_tag_for_each_target(key):
    public, rng = key.public_key(), oc.Rng(seed=2)
    sampler = oc.GadgetPreimageSampler(key, s=10**5, bottom_sigma=100)
    targets, extension = public.ring.uniform((3, 2), rng=rng).reshape(3, 8), public.ring.uniform((2, 1), rng=rng)
    tags = [None, oc.GadgetTag(public.ring, [2, 0, 0, 1]), public.ring.uniform((2, 2), rng=rng)]
    batch = sampler.sample(targets, tags=tags, extension=extension, rng=oc.Rng(seed=3), threads=2)
    rng = oc.Rng(seed=3)
    for target, tag, x in zip(targets, tags, batch, strict=True):
        assert np.array_equal(x, sampler.sample(target, tag=tag, extension=extension, rng=rng))
        assert np.array_equal(public.image(x, tag=tag, extension=extension), target)
    assert sampler.sample(targets[:0]).shape == (0, 64)
    for wrong in ({"tags": tags[:2]}, {"tag": [0] * 4}, {"extension": extension[:1]}):
        with pytest.raises(oc.InvalidArgument):
            sampler.sample(targets, **wrong)


def test_calls_that_the_command_lacks_follow_the_model(model):
    key = oc.GadgetKey.generate(1, 9, base=3, rng=oc.Rng(seed=1))
    sampler, rng, seed = oc.GadgetPreimageSampler(key, sigma=200), oc.Rng(seed=2), (2).to_bytes(32, "big")
    slow = model("gadget_preimage").Preimages(model("gadget").Key.of(json.loads(key.to_json())), "sigma=200")
    assert sampler.sample([4], rng=rng).tolist() == slow.draw(seed, [4], purpose="vector")
    perturbation = sampler.perturb(rng=rng)
    assert key.image(sampler.complete(perturbation, [4], tag=[2]), tag=[2]).tolist() == [4]
    with pytest.raises(oc.InvalidArgument, match="already used"):
        sampler.complete(perturbation, [4])

    stream, coset = model("source").Stream(seed), oc.GadgetCosetSampler(17, 2, sigma="5.5")
    expected = [[row[0] for row in model("gadget").digits(stream, 17, 2, Fraction(121, 4), [v])] for v in (3, 16, 5)]
    assert [*coset.sample([3, -1], rng=rng).tolist(), coset.sample(5, rng=rng).tolist()] == expected


def test_check(key):
    public, rng = key.public_key(), oc.Rng(seed=2)
    targets, more = public.ring.uniform((200, 2), rng=rng), {"tag": [3, 1, 4, 1], "bottom_sigma": 100}
    x = oc.GadgetPreimageSampler(key, sigma=9000, bottom_sigma=100).sample(targets, tag=more["tag"], rng=rng)
    assert oc.check(x, sigma=9000, key=key, targets=targets, **more)
    assert oc.check(x.astype(object), sigma=9000, key=public, targets=targets, **more)
    assert "equation" in oc.check(x, sigma=9000, key=key, targets=targets, bottom_sigma=100).conclusion


def test_check_at_the_truncated_samplers_parameters():
    rng, widths = oc.Rng(seed=2), {"s": 29632506**0.5, "bottom_s": 77.6885, "first_s": 63833718**0.5}
    key = oc.GadgetKey.generate(256, 370673, rank=4, base=13, drop=2, tag_bound=5, trapdoor_sigma=0.7, rng=rng)
    targets, tags = key.ring.uniform((150, 4), rng=rng), oc.fixed_weight(256, 5, 150, signed=False, rng=rng)
    x = oc.GadgetPreimageSampler(key, smoothing="2^-40", **widths).sample(targets, tags=tags, rng=rng)
    assert oc.check(x, key=key, targets=targets, tags=tags, **widths)
    claim = {"key": key.public_key(), "targets": targets, "tags": tags, "approximate": True}
    assert oc.check(x[:, 1024:], **claim, **widths)
    assert "first variance" in oc.check(x[:, 1024:], **claim, **widths | {"first_s": 8300}).conclusion


@pytest.mark.parametrize("name", ["abb_ibe", "hierarchical_ibe", "key_policy_abe"])
def test_the_examples(name):
    subprocess.run([sys.executable, "-B", ROOT / f"examples/gadget/{name}.py", "1"], check=True)


def test_residue_form(tmp_path):
    moduli, rng = (Q, 257), oc.Rng(seed=1)
    key = oc.GadgetKey.generate(4, list(moduli), rank=2, base=14, order="digits", rng=rng)
    public, sampler = key.public_key(), oc.GadgetPreimageSampler(key)
    assert key.q == moduli and key.A.shape == (2, 2, 22, 4) and key.R.shape == (4, 18, 4)
    tag, extension = [3, 1, 0, 0], key.A[:, :, 2:3]
    x = sampler.extract("alice", tag=tag, extension=extension)
    target = public.target("alice", tag=[tag, tag], extension=extension).reshape(2, 2, 4)
    for q, matrix, u in zip(moduli, public.matrix(tag=tag, extension=extension), target, strict=True):
        assert np.array_equal(oc.ModularRing(4, q).multiply(matrix, x), u.ravel())
    assert np.array_equal(sampler.sample_derandomized(target, tag=tag, extension=extension), x)
    pair = np.stack([target, target + 1], axis=1)
    assert np.array_equal(sampler.sample_derandomized(pair, tag=tag, extension=extension)[0], x)
    with pytest.raises(oc.InvalidArgument, match="each target"):
        sampler.sample(np.zeros((2, 4, 4), int))
    assert key == oc.GadgetKey(moduli, 14, key.A[:, :, 2:4], key.R, order="digits", singular_bound=key.singular_bound)
    assert public == oc.GadgetPublicKey(moduli, 14, key.A, order="digits", singular_bound=key.singular_bound)
    key.save(tmp_path / "key")
    assert oc.load_key(tmp_path / "key") == pickle.loads(pickle.dumps(key)) == key
    digits = pickle.loads(pickle.dumps(oc.GadgetCosetSampler(moduli, 14, sigma=40))).sample([[1, 2, 3], [4, 5, 6]])
    assert (digits[:, 6:] @ [1, 14, 196] % 257).tolist() == [4, 5, 6]


def test_dropped_digits():
    key = oc.GadgetKey.generate(8, Q, base=14, drop=1, tag_bound=2.5, first_sigma=5000, rng=oc.Rng(seed=1))
    sampler, tag = oc.GadgetPreimageSampler(key), [1, 1] + [0] * 6
    assert (key.drop, key.tag_bound, sampler.first_sigma, key.R.shape) == (1, 2.5, 5000, (2, 5, 8))
    x = sampler.extract("alice", tag=tag)
    assert np.array_equal(key.public_key().restore(key.target("alice", tag=tag), x[8:], tag=tag), x)
    with pytest.raises(oc.OutOfRange, match="tag bound"):
        sampler.extract("alice", tag=[3] + [0] * 7)


def test_delegation(key, tmp_path):
    child = oc.GadgetPreimageSampler(key).delegate("sales")
    assert child == key.delegate(b"sales") and child.public_key() == key.public_key().delegate("sales")
    key.save(tmp_path / "key")
    assert child == oc.GadgetKey.parse(command("delegate", "--key", tmp_path / "key", "--identity", "sales"))
    assert child == oc.GadgetKey(Q, 14, key.A, child.R, identity=None, singular_bound=child.singular_bound)
    assert np.array_equal(oc.GadgetKey(Q, 14, key.A[:, 2:4], key.R, identity="last").A[:, 2:4], key.A[:, :2])
