"""Lattices, NTRU keys and preimages."""

import copy
import pickle
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
import offcenter as oc
import pytest
from support import LATTICE_SAMPLERS, ROWS, SECRET, command, numbers

KEY = oc.NtruKey.generate(16, 12289, rng=oc.Rng(SECRET))


@pytest.mark.parametrize("cls", LATTICE_SAMPLERS)
@pytest.mark.parametrize(
    ("name", "point", "sigma"),
    [
        ("center", [0.5, 0, -7.25, 1e12], 100),
        ("center", np.array([2**60 + 1, 0, 1, 2]), 100),
        ("center", [Fraction(1, 3), 2**90, 0.5, 0], 100),
        ("coset", np.array([1.0, 0, -5, 2]), 100),
        ("coset", [1, 0, -5, 2], 2**80),
    ],
)
def test_one_seed_gives_the_commands_vectors(cls: Any, name: str, point: Any, sigma: int, tmp_path: Path) -> None:
    (tmp_path / "point").write_text(" ".join(map(str, point)))
    option, value = ("smoothing", "2^-40") if cls is oc.KleinSampler else ("r", 4)
    flags = (
        f"peikert --basis - --sigma {sigma} --{option} {value} --count 9 --seed 7 --sampler {cls.algorithm} --{name}"
    )
    expected = numbers(flags, tmp_path / "point", stdin=str(ROWS))
    sampler, rng = cls(ROWS, sigma=sigma, **{option: value}), oc.Rng(7)
    first, rest = sampler.sample(rng=rng, **{name: point}), sampler.sample(size=8, rng=rng, threads=3, **{name: point})
    assert (first.shape, rest.shape, rng.vector_index) == ((4,), (8, 4), 9)
    assert [*first, *rest.flat] == expected


def test_table1_matches_the_command() -> None:
    basis, sigma, _ = oc.table1(64, rng=oc.Rng(7))
    out = np.empty((300, 64), np.int64)
    assert oc.PeikertSampler(basis, sigma=sigma).sample(rng=oc.Rng(7), out=out) is out
    assert out.ravel().tolist() == numbers("peikert --table1 64 --count 300 --seed 7")


def test_bases() -> None:
    assert oc.Basis(np.array(ROWS)).rows == ROWS
    assert oc.Basis([[2, 0], [1, 2**100]]).combine([1, 3]).tolist() == [5, 3 * 2**100]
    assert oc.Basis.ideal([3, 1]).combine([0, 1]).tolist() == [-1, 3]
    least = oc.HybridSampler.least_sigma(ROWS)
    assert least == Fraction(command("peikert --basis - --sampler hybrid --least-sigma", stdin=str(ROWS)).strip())
    with pytest.raises(oc.OutOfRange, match="least"):
        oc.HybridSampler(ROWS, sigma=least * Fraction(999, 1000))


def test_plain_lattices() -> None:
    line = oc.KleinSampler([[3, -2]], sigma=50)
    assert (line.basis.rank, line.basis.columns, line.basis.dimension) == (1, 2, 2)
    vectors, z = line.sample([100, 7], 20, rng=oc.Rng(1), coordinates="both")
    assert z.shape == (20, 1) and (vectors == z * [3, -2]).all()

    def holds(basis: oc.Basis, test: Any, volume: int) -> bool:
        rows = np.squeeze(basis.rows, 2)
        return test(rows).all() and round(abs(np.linalg.det(rows))) == volume

    generated = oc.Basis.from_generators([[7, 0], [0, 7], [2, 3]])
    assert holds(generated, lambda rows: rows @ [3, -2] % 7 == 0, 7)
    a = np.array([[1, 0, 30, 57], [0, 1, 81, 12]])
    assert holds(oc.Basis.qary(a, 97), lambda rows: (rows[:, :2] @ a - rows) % 97 == 0, 97**2)
    kernel = oc.Basis.qary_kernel(a, 97)
    assert all(holds(basis, lambda rows: rows @ a.T % 97 == 0, 97**2) for basis in (kernel, kernel.reduce()))
    assert oc.KleinSampler.least_sigma(kernel.reduce()) < oc.KleinSampler.least_sigma(kernel) / 4
    assert pickle.loads(pickle.dumps(line.basis)) == line.basis


@pytest.mark.parametrize("cls", LATTICE_SAMPLERS)
def test_smoothing_trades_distance_for_width(cls: Any) -> None:
    least = cls.least_sigma(ROWS, smoothing=2**-20)
    with pytest.raises(oc.OutOfRange, match="least"):
        cls(ROWS, sigma=least)
    loose, strict = cls(ROWS, sigma=least, smoothing="2^-20"), cls(ROWS, sigma=100)
    assert (loose.smoothing, strict.smoothing) == (Fraction(1, 2**20), Fraction(1, 2**132))
    assert -20 < loose.distance_log2 < -15 and -20 < loose.ratio_log2 < -15 and strict.ratio_log2 < -127
    for other in [pickle.loads(pickle.dumps(loose)), oc.loads(loose.to_bytes(), verify=True)]:
        assert (type(other), other.smoothing) == (cls, loose.smoothing)
        assert (other.sample(size=9, rng=oc.Rng(1)) == loose.sample(size=9, rng=oc.Rng(1))).all()
    trapdoor = oc.PreimageSampler(KEY, sigma=1e4, smoothing=2**-20, algorithm=cls.algorithm)
    assert pickle.loads(pickle.dumps(trapdoor)).smoothing == loose.smoothing


@pytest.mark.parametrize("cls", [oc.PeikertSampler, oc.HybridSampler, oc.KleinSampler])
def test_constant_time(cls: Any, tmp_path: Path) -> None:
    sampler, center = cls(ROWS, sigma=50, constant_time=True, center_bits=40), [2**40, 0, -5, 2]
    assert sampler.fallback_log2 <= -40 and SAMPLER.fallback_log2 == 0
    (tmp_path / "center").write_text(str(center))
    flags = f"peikert --basis - --sigma 50 --count 9 --seed 7 --sampler {cls.algorithm}"
    expected = numbers(flags + " --constant-time --center-bits 40 --center", tmp_path / "center", stdin=str(ROWS))
    for one, given in [(sampler, dict(center=center)), (pickle.loads(pickle.dumps(sampler)), dict(centers=[center]))]:
        assert one.sample(size=9, rng=oc.Rng(7), **given).ravel().tolist() == expected
    assert cls(ROWS, sigma=50).sample(center, 9, rng=oc.Rng(7)).ravel().tolist() != expected
    with pytest.raises(oc.OutOfRange):
        sampler.sample([2**41, 0, 0, 0])
    options = dict(algorithm=cls.algorithm, constant_time=True)
    trapdoor = oc.PreimageSampler(KEY, sigma=oc.PreimageSampler.published_sigma(KEY, **options), **options)
    assert trapdoor.fallback_log2 <= -40
    assert KEY.public_key().verify(range(16), trapdoor.sample(range(16)), max_norm=2 * trapdoor.expected_norm)


def test_a_covariance_in_place_of_a_width() -> None:
    matrix = np.array([[900, -500], [-500, 400]])
    sampler = oc.PeikertSampler(covariance=matrix)
    draws = sampler.sample(size=4000, rng=oc.Rng(1))
    # An entry's standard error is at most 900·√(2/4000) = 20, so a false alarm has a chance below 10^-5.
    assert abs(np.cov(draws.T) - matrix).max() < 100
    assert sampler.covariance == matrix[..., None].tolist() and SAMPLER.covariance is None
    assert "covariance" in repr(sampler)
    for other in [pickle.loads(pickle.dumps(sampler)), oc.loads(sampler.to_bytes(), verify=True)]:
        assert other.covariance == sampler.covariance and (other.sample(size=9, rng=oc.Rng(1)) == draws[:9]).all()
    ring = np.array([[[9, 0], [1, 2]], [[1, -2], [Fraction(15, 2), 0]]], object)
    scale = oc.PeikertSampler.least_scale(ROWS, covariance=ring)
    assert oc.PeikertSampler(ROWS, covariance=ring * scale).covariance == (ring * scale).tolist()
    with pytest.raises(oc.OutOfRange, match="factor"):
        oc.PeikertSampler(ROWS, covariance=ring * scale * Fraction(99, 100))
    with pytest.raises(TypeError, match="only Peikert"):
        oc.KleinSampler(covariance=matrix)


def test_a_derandomized_coset_follows_the_model(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "model")
    model = __import__("lattice").Lattice("hybrid", ROWS, Fraction(100))
    answer = oc.HybridSampler(ROWS, sigma=100).sample_coset_derandomized([1, 0, -5, 2], seed=1)
    assert answer.tolist() == model.draw_coset((1).to_bytes(32, "big"), [1, 0, -5, 2])


def test_derandomized_draws_and_perturbations_stay_in_the_coset() -> None:
    sampler, coset = oc.PeikertSampler([[5, 0], [0, 7]], sigma=1e6), [1, 2]
    once = sampler.sample_coset_derandomized(coset, seed=SECRET)
    assert (once == sampler.sample_coset_derandomized([-4, 2 + 7**40], seed=SECRET)).all()
    assert (once != sampler.sample_coset_derandomized(coset, seed=1)).any()
    with pytest.raises(oc.InvalidArgument, match=r"sample_coset_derandomized.*around the center -c"):
        sampler.sample_derandomized(coset=coset, seed=SECRET)
    perturbation = sampler.perturb()
    with pytest.raises(TypeError, match="one draw"):
        copy.copy(perturbation)
    for vector in [once, sampler.complete(perturbation, coset=coset)]:
        assert (vector % [5, 7]).tolist() == coset
    with pytest.raises(ValueError, match="already used"):
        sampler.complete(perturbation)


def test_keys_match_the_command(tmp_path: Path) -> None:
    assert KEY.to_json() == command(f"keygen --n 16 --q 12289 --seed {SECRET} --public-key", tmp_path / "public")
    assert oc.NtruPublicKey.load(tmp_path / "public") == KEY.public_key() == oc.NtruPublicKey(12289, KEY.public_key().h)
    KEY.public_key().save(tmp_path / "ours")
    assert (tmp_path / "ours").read_text() == (tmp_path / "public").read_text()
    with pytest.raises(oc.SystemFailure, match="absent/key"):
        KEY.save(tmp_path / "absent" / "key")
    KEY.save(tmp_path / "key")
    assert (tmp_path / "key").stat().st_mode & 0o777 == 0o600
    assert oc.NtruKey.load(tmp_path / "key") == KEY == oc.NtruKey(KEY.q, KEY.f, KEY.g, KEY.F, KEY.G)
    rng = oc.Rng(SECRET)
    assert [oc.NtruKey.generate(16, 12289, rng=rng) == KEY for _ in range(2)] == [True, False]


@pytest.mark.parametrize(("algorithm", "scale"), [("hybrid", 1), ("peikert", 1), ("klein", 1), ("hybrid", 2**70)])
def test_preimages(algorithm: Any, scale: int, tmp_path: Path) -> None:
    KEY.save(tmp_path / "key")
    sigma = oc.PreimageSampler.least_sigma(KEY, algorithm=algorithm) * scale
    sampler, public = oc.PreimageSampler(KEY, sigma=sigma, algorithm=algorithm), KEY.public_key()
    targets = np.arange(48).reshape(3, 16) * 999 - 500
    text = "\n".join(" ".join(map(str, row)) for row in targets)
    flags = f"preimage --sigma {sigma} --sampler {algorithm} --seed {SECRET} --targets - --key"
    answers = sampler.sample_derandomized(targets, seed=SECRET)
    assert answers.ravel().tolist() == numbers(flags, tmp_path / "key", stdin=text)
    assert (sampler.sample_derandomized([int(u) + KEY.q**9 for u in targets[0]], seed=SECRET) == answers[0]).all()

    fresh = sampler.sample([targets[0]] * 2, rng=oc.Rng(1))
    assert (fresh[0] != fresh[1]).any()
    many, rng = np.arange(160 * 16).reshape(2, 80, 16) ** 2, oc.Rng(1)
    singly = [[sampler.sample(target, rng=rng) for target in part] for part in many]
    assert (sampler.sample(many, rng=oc.Rng(1), threads=2) == singly).all()
    for preimage in fresh:
        assert (public.image(preimage) == targets[0] % KEY.q).all()
        assert public.verify(targets[0], preimage, max_norm=2 * sampler.expected_norm)
        assert not public.verify(targets[0], preimage, max_norm=sampler.expected_norm / 4)
        assert not public.verify(targets[0] + 1, preimage, max_norm=2 * sampler.expected_norm)


def test_one_published_width_serves_all_generated_keys() -> None:
    rng = oc.Rng(1)
    keys = [oc.NtruKey.generate(16, 12289, rng=rng) for _ in range(4)]
    (published,) = set(map(oc.PreimageSampler.published_sigma, keys))
    least = set(map(oc.PreimageSampler.least_sigma, keys))
    assert len(least) == 4 and max(least) <= published < 2 * min(least)


SAMPLER = oc.PeikertSampler(ROWS, sigma=100)
REFUSALS = {
    "singular": ("from_generators", lambda: oc.Basis([[1, 2], [2, 4]])),
    "fractional q-ary matrix": ("integer", lambda: oc.Basis.qary([[1.5]], 7)),
    "ragged": ("row", lambda: oc.Basis([[1, 2], [3]])),
    "short center": ("4 coordinates", lambda: SAMPLER.sample([1, 2])),
    "fractional coset": ("integer", lambda: SAMPLER.sample(coset=[0.5, 0, 0, 0])),
    "rows as a center": ("centers=", lambda: SAMPLER.sample(np.zeros((3, 4)))),
    "short rows": ("4 coordinates", lambda: SAMPLER.sample(cosets=np.zeros((4, 3)))),
    "coordinates": ("coordinates must", lambda: SAMPLER.sample(coordinates="yes")),
    "r for Klein": ("klein", lambda: oc.KleinSampler(ROWS, sigma=100, r=4)),
    "Klein in constant time": ("needs a ring", lambda: oc.KleinSampler([[7]], sigma=99, constant_time=True)),
    "smoothing": ("smoothing", lambda: oc.KleinSampler(ROWS, sigma=100, smoothing=0.5)),
    "generators over a ring": ("not polynomials", lambda: oc.Basis.from_generators(ROWS)),
    "no threads": ("threads", lambda: SAMPLER.sample(threads=0)),
    "narrow out": ("int64", lambda: SAMPLER.sample([2**70, 0, 0, 0], out=np.empty(4, np.int64))),
    "rounding": ("twin, lazy or taylor", lambda: oc.PeikertSampler(ROWS, sigma=100, rounding="best")),
    "degree": ("power of two", lambda: oc.NtruKey.generate(12, 12289)),
    "not a key": ("q", lambda: oc.NtruKey(5, [1], [1], [1], [1])),
    "short target": ("16 coefficients", lambda: oc.PreimageSampler(KEY, sigma=1e4).sample([1])),
}


@pytest.mark.parametrize("name", REFUSALS)
def test_refusal(name: str) -> None:
    words, call = REFUSALS[name]
    with pytest.raises(oc.InvalidArgument, match=words):
        call()
