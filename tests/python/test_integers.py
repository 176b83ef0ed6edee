"""The samplers over Z, their arrays and their law."""

import math
import pickle
import tracemalloc
from decimal import Decimal
from fractions import Fraction
from typing import Any

import mpmath
import numpy as np
import offcenter as oc
import pytest
from support import INTEGER_SAMPLERS, command, numbers

each_sampler = pytest.mark.parametrize(("cls", "center"), INTEGER_SAMPLERS)


@each_sampler
def test_one_seed_gives_the_commands_output(cls: Any, center: str) -> None:
    expected = numbers(f"sample --s 8.1 --center {center} --count 70000 --seed 1f --algorithm {cls.algorithm}")
    assert cls(s="8.1").sample(center, 70000, rng=oc.Rng(0x1F)).tolist() == expected


@pytest.mark.parametrize(
    ("sampler", "flags"),
    [
        (lambda: oc.Ziggurat(sigma=215, rectangles=16), "ziggurat --sigma 215 --rectangles 16"),
        (lambda: oc.Ziggurat(sigma=215, memory=2000), "ziggurat --sigma 215 --memory 2000"),
        (lambda: oc.Ziggurat(sigma=2**200), "ziggurat --sigma 2^200"),
        (lambda: oc.HardenedZiggurat(sigma=9), "ziggurat-hardened --sigma 9 --strict"),
        (lambda: oc.HardenedZiggurat(sigma=9, strict=True), "ziggurat-hardened --sigma 9"),
        (lambda: oc.HardenedZiggurat(sigma=9, strict=False), "ziggurat-hardened --sigma 9 --two-path"),
        (lambda: oc.Isochronous(sigma=2, security=64), "isochronous --sigma 2 --security 64"),
        (lambda: oc.Dynamic(sigma=2**100), "dynamic --sigma 2^100"),
    ],
)
def test_options_and_wide_draws_match_the_command(sampler: Any, flags: str) -> None:
    assert sampler().sample(size=50, rng=oc.Rng(1)).tolist() == numbers(
        f"sample --count 50 --seed 1 --algorithm {flags}"
    )


@pytest.mark.parametrize("strict", [False, True])
def test_a_pickle_keeps_the_hardened_form(strict: bool) -> None:
    sampler = oc.HardenedZiggurat(sigma=9, strict=strict)
    copied = pickle.loads(pickle.dumps(sampler))
    assert copied.sample(size=50, rng=oc.Rng(1)).tolist() == sampler.sample(size=50, rng=oc.Rng(1)).tolist()


@each_sampler
def test_every_form_of_a_center_gives_the_same_draws(cls: Any, center: str) -> None:
    sampler, exact = cls(sigma=3), Fraction(center)
    expected = sampler.sample(center, 3000, rng=oc.Rng(1))
    for form in [exact, float(exact), np.float32(exact), np.longdouble(float(exact)), Decimal(float(exact))]:
        rng = oc.Rng(1)
        assert [sampler.sample(form, rng=rng) for _ in range(20)] == expected[:20].tolist()
    shifts = np.arange(3000)
    doubles = shifts + float(exact)
    strided = np.repeat(doubles, 2)[::2]
    for centers in [doubles, strided, doubles.astype(">f4"), doubles.tolist(), [int(i) + exact for i in shifts]]:
        draws = sampler.sample(centers, rng=oc.Rng(1))
        assert draws.dtype == np.int64 and (draws == expected + shifts).all()
    around_zero = sampler.sample(size=(30, 100), rng=oc.Rng(1))
    assert (sampler.sample(shifts[:100] + 2**60, (30, 100), rng=oc.Rng(1)) == around_zero + shifts[:100] + 2**60).all()


@each_sampler
def test_large_centers_are_exact(cls: Any, center: str) -> None:
    sampler = cls(sigma=3)
    near = sampler.sample(center, 2000, rng=oc.Rng(1)).tolist()
    far = sampler.sample(Fraction(center) - 10**5000, 20, rng=oc.Rng(1))
    assert [value + 10**5000 for value in far] == near[:20]

    zero = sampler.sample(size=2000, rng=oc.Rng(1)).tolist()
    for centers in [
        np.array([0.0] * 1999 + [2.0**80]),  # overflows only after the first piece
        np.full(2000, 2**63 - 1),
        np.full(2000, 2**64 - 1, np.uint64),
        [2**60 + 1, 4.0] * 1000,
    ]:
        draws = sampler.sample(centers, rng=oc.Rng(1))
        assert [int(draw) - int(c) for draw, c in zip(draws, centers, strict=True)] == zero
    with pytest.raises(oc.OutOfRange, match="out="):
        sampler.sample(2**64, out=np.empty(3, np.int64))


def test_arrays_are_not_copied() -> None:
    centers, out = np.full(10**6, 0.25), np.empty(10**6, np.int64)
    centers.flags.writeable = False
    sampler = oc.LazyCdt(sigma=3)
    tracemalloc.start()
    assert sampler.sample(centers, rng=oc.Rng(1), out=out) is out
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 100_000
    assert (out == sampler.sample(0.25, 10**6, rng=oc.Rng(1))).all()


def test_empty_and_zero_dimensional_arrays() -> None:
    sampler = oc.LazyCdt(sigma=3)
    assert sampler.sample([]).shape == (0,)
    assert sampler.sample(size=(2, 0)).shape == (2, 0)
    assert sampler.sample(size=()).shape == ()
    assert type(sampler.sample(np.array(0.5))) is int


@pytest.mark.parametrize("name", ["sigma", "s"])
def test_dynamic_takes_a_width_for_each_draw(name: str) -> None:
    widths, centers = np.geomspace(0.5, 1e9, 1500), np.linspace(-9, 9, 1500)
    sampler, rng = oc.Dynamic(), oc.Rng(1)
    expected = [sampler.sample(c, rng=rng, **{name: w}) for w, c in zip(widths, centers, strict=True)]
    for given in [widths, list(map(Fraction, widths))]:
        assert sampler.sample(centers, rng=oc.Rng(1), **{name: given}).tolist() == expected
    widths[1400] = -1
    with pytest.raises(oc.InvalidArgument, match="^element 1400: .*positive"):
        sampler.sample(centers, **{name: widths})


def test_seeds() -> None:
    expected = oc.Rng(0x1F).bytes(40)
    assert oc.Rng("0x1f").bytes(40) == oc.Rng("0X" + "0" * 62 + "1F").bytes(40) == expected
    assert oc.Rng("1F").bytes(40) == oc.Rng(bytes(31) + b"\x1f").bytes(40) == expected
    assert oc.Rng(0x1F, position=7).bytes(33) == expected[7:]
    assert oc.Rng().bytes(32) != oc.Rng().bytes(32)
    assert oc.LazyCdt(sigma=3).sample(size=50, rng=oc.Rng(2**256 - 1)).tolist() == numbers(
        "sample --sigma 3 --count 50 --seed", "f" * 64
    )


def test_description() -> None:
    sampler = oc.TaylorCdt(s="8.1", security=200)
    assert (sampler.width, sampler.s, sampler.security) == (Fraction(81, 10), 8.1, 200)
    assert sampler.sigma == pytest.approx(8.1 / math.sqrt(math.tau))
    assert sampler.distance_log2 <= -200
    assert oc.TaylorCdt(s="8.1", security=200, lookup_bytes=0).table_bytes < sampler.table_bytes
    assert repr(sampler) == "<offcenter.TaylorCdt s='81/10', security=200>"
    assert "sigma=3.0..." in repr(oc.Ziggurat(sigma=3 + Fraction(1, 10**5000)))
    assert command("--version").split()[1] == oc.__version__


def test_the_law_matches_direct_sums() -> None:
    with mpmath.workprec(400):
        weights = {v: mpmath.exp(-((v - mpmath.mpf(1) / 3) ** 2) / 18) for v in range(-120, 121)}
        total = mpmath.fsum(weights.values())
        for function, terms in [(oc.pmf, [40]), (oc.cdf, range(-120, 41)), (oc.tail, range(41, 121))]:
            expected = mpmath.fsum(weights[v] for v in terms) / total
            precise = function(40, "1/3", sigma=3, bits=300)
            assert abs(mpmath.mpf(precise.numerator) / precise.denominator / expected - 1) < mpmath.mpf(2) ** -300
            assert function([[40]], "1/3", sigma=3)[0, 0] == pytest.approx(float(expected), rel=3e-16, abs=0)


def test_quantile_inverts_the_cdf() -> None:
    edge = oc.cdf(2, "1/3", sigma=3, bits=200)
    for sampler in [oc.LazyCdt(sigma=3), oc.Dynamic(sigma=3)]:
        assert [sampler.quantile(edge + Fraction(sign, 2**190), "1/3") for sign in (-1, 1)] == [2, 3]
        assert sampler.quantile(2**-9) == -9


LAZY = oc.LazyCdt(sigma=3)
REFUSALS = {
    "positional width": (TypeError, "positional", lambda: oc.LazyCdt(3)),
    "base class": (TypeError, "base class", oc.IntegerSampler),
    "no width": (TypeError, "exactly one width", lambda: oc.LazyCdt()),
    "two widths": (TypeError, "exactly one width", lambda: oc.Dynamic().sample(sigma=1, s=1)),
    "negative width": (oc.InvalidArgument, "positive", lambda: oc.Ziggurat(sigma=-1)),
    "wide": (oc.OutOfRange, "1024", lambda: oc.LazyCdt(sigma=10**400)),
    "bad text": (oc.ParseError, "three", lambda: oc.LazyCdt(sigma="three")),
    "huge exponent": (oc.OutOfRange, "exponent", lambda: LAZY.sample(Decimal("1e999999999"))),
    "security that would wrap": (oc.OutOfRange, "security", lambda: oc.LazyCdt(sigma=3, security=2**32 + 128)),
    "nan": (oc.InvalidArgument, "finite", lambda: LAZY.sample(np.array([0, np.nan]))),
    "infinity": (oc.InvalidArgument, "finite", lambda: LAZY.sample(np.float32("inf"))),
    "complex": (TypeError, "complex", lambda: LAZY.sample(np.array([1j]))),
    "none": (TypeError, "NoneType", lambda: LAZY.sample([1, None])),
    "fraction for a ziggurat": (oc.InvalidArgument, "integer", lambda: oc.Ziggurat(sigma=3).sample([0.0, 0.5])),
    "negative size": (oc.InvalidArgument, "size", lambda: LAZY.sample(size=-1)),
    "out of floats": (TypeError, "int64", lambda: LAZY.sample(out=np.empty(3))),
    "strided out": (oc.InvalidArgument, "contiguous", lambda: LAZY.sample(out=np.empty(6, np.int64)[::2])),
    "numpy's generator": (TypeError, "offcenter.Rng", lambda: LAZY.sample(rng=np.random.default_rng())),
    "negative seed": (oc.OutOfRange, "seed", lambda: oc.Rng(-1)),
    "long seed": (oc.OutOfRange, "seed", lambda: oc.Rng(2**256)),
    "seed of words": (oc.ParseError, "hex", lambda: oc.Rng("1_0")),
    "seed of no digits": (oc.ParseError, "hex", lambda: oc.Rng("0x")),
    "pmf between integers": (oc.InvalidArgument, "integer", lambda: oc.pmf(0.5, sigma=3)),
    "p not dyadic": (oc.InvalidArgument, "power of two", lambda: LAZY.quantile(Fraction(1, 3))),
}


@pytest.mark.parametrize("name", REFUSALS)
def test_refusal(name: str) -> None:
    kind, words, call = REFUSALS[name]
    with pytest.raises(kind, match=words) as caught:
        call()
    assert isinstance(caught.value, (TypeError, ValueError))
