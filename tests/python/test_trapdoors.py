"""Messages, a key's own parameters, and saved trapdoors, for both kinds of key."""

import pickle
import stat

import offcenter as oc
import pytest
from support import command, numbers

KINDS = {
    "ntru": (oc.NtruKey, oc.PreimageSampler, "--n 16 --q 12289"),
    "gadget": (oc.GadgetKey, oc.GadgetPreimageSampler, "--gadget --n 16 --q 12289"),
}


@pytest.fixture(params=KINDS)
def kind(request):
    return KINDS[request.param]


@pytest.fixture
def key(kind):
    return kind[0].generate(16, 12289, rng=oc.Rng(1))


def test_a_message_has_one_answer_in_every_front(kind, key, tmp_path):
    key.save(tmp_path / "key")
    sampler, public = kind[1](key), key.public_key()
    answers = sampler.extract(["alice", "böb".encode()], threads=2)
    assert answers.ravel().tolist() == numbers("preimage --messages - --key", tmp_path / "key", stdin="alice\nböb\n")
    assert (answers[1] == kind[1](oc.load_key(tmp_path / "key")).extract("böb")).all()
    assert (answers[0] == sampler.sample_derandomized(public.target("alice"))).all()
    assert public.verify(public.target("alice"), answers[0], max_norm=2 * sampler.expected_norm)
    assert not public.verify(public.target("alice"), answers[1], max_norm=2 * sampler.expected_norm)
    assert sampler.width == key.published_sigma() and sampler.extract([]).shape == (0, answers.shape[1])


@pytest.mark.parametrize("other", [{"sigma": 10**6}, {"security": 100}, {"smoothing": "2^-132"}])
def test_other_parameters_make_another_key(kind, key, other):
    with pytest.raises(oc.InvalidArgument, match="key's own parameters"):
        kind[1](key, **other).extract("alice")
    flags = [word for name, value in other.items() for word in (f"--{name}", value)]
    recorded = kind[0].generate(16, 12289, rng=oc.Rng(1), **other)
    assert recorded == key.with_parameters(**other) == kind[0].parse(command(f"keygen --seed 1 {kind[2]}", *flags))
    public = pickle.loads(pickle.dumps(recorded.public_key()))
    assert public.parameters and (public.target("alice") != key.target("alice")).any()
    assert (public.image(kind[1](recorded).extract("alice")) == public.target("alice")).all()


def test_a_saved_trapdoor_is_the_commands_and_is_guarded_as_a_key(kind, key, tmp_path):
    sampler, path = kind[1](key), tmp_path / "saved"
    key.save(tmp_path / "key")
    command("precompute preimage --key", tmp_path / "key", "-o", path)
    assert path.read_bytes() == sampler.to_bytes() and stat.S_IMODE(path.stat().st_mode) == 0o600
    for copy in (oc.load(path, verify=True), pickle.loads(pickle.dumps(sampler))):
        assert type(copy) is kind[1] and copy.key == key and (copy.extract("a") == sampler.extract("a")).all()
    assert sampler.describe(2**64) == command("preimage --describe --queries 2^64 --from", path)
    for target in (path, tmp_path / "key"):
        before = target.read_bytes()
        for thing in (key, key.public_key(), sampler, oc.LazyCdt(sigma=3)):
            with pytest.raises(oc.InvalidArgument, match="secret key"):
                thing.save(target)
        assert target.read_bytes() == before
        key.public_key().save(target, overwrite=True)
        assert oc.load_key(target) == key.public_key()


def test_the_default_key_is_sound_and_a_small_one_says_that_it_is_not(kind, key):
    sound = kind[1](kind[0].generate()).estimate_hardness()
    assert sound.bits >= 120 and not sound.forging_is_trivial
    assert kind[1](key).estimate_hardness().bits < 40


def test_a_restart_replays_no_perturbation(kind, key):
    sampler, target = kind[1](key), key.target("alice")
    first, second = (sampler.complete(sampler.perturb(rng=oc.Rng(1)), target) for _ in range(2))
    assert (first != second).any() and (key.image(first) == key.image(second)).all()


def test_a_key_of_another_kind_is_named(key):
    for cls in (oc.NtruKey, oc.GadgetKey):
        with pytest.raises(oc.ParseError, match="public key" if isinstance(key, cls) else r"expected .* found"):
            cls.parse(key.public_key().to_json())
    with pytest.raises(oc.OutOfRange, match=r"q must be at most 2\^(40|62)"):
        type(key).generate(16, 2**70)


@pytest.mark.parametrize(
    ("name", "scheme", "other"), [("ntru", "antrag-512", "gadget"), ("gadget", "gadget-1024", "ntru")]
)
def test_a_scheme_gives_the_commands_key(name, scheme, other):
    key_class, sampler_class, _ = KINDS[name]
    key = key_class.generate(scheme=scheme, security=100, rng=oc.Rng(1))
    assert key == key_class.parse(command(f"keygen --scheme {scheme} --security 100 --seed 1"))
    assert (sampler_class(key, scheme=scheme).extract("a") == sampler_class(key).extract("a")).all()
    with pytest.raises(oc.InvalidArgument, match="fixes the key's shape"):
        key_class.generate(16, scheme=scheme)
    with pytest.raises(oc.InvalidArgument, match=f"call {key_class.__name__}.generate"):
        KINDS[other][0].generate(scheme=scheme)
