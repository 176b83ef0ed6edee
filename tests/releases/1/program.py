"""A user's program, written against release 1. It runs in a folder with that release's stored files."""

import copy
import pickle
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np
import offcenter as oc


def show(label, *values):
    def plain(value):
        if isinstance(value, np.ndarray):
            return f"{value.dtype}{value.tolist()}"
        return f"{value:.10g}" if isinstance(value, float) else str(value)

    print(f"{label}:", *map(plain, values))


def refused(label: str, kind: type[Exception], call: Callable[[], object]):
    try:
        call()
        show(label, "accepted")
    except kind:
        show(label, "refused")


def describe(sampler):
    within = sampler.distance_log2 <= -sampler.security and sampler.table_bytes > 0
    show(type(sampler).__name__, sampler.width, sampler.sigma, sampler.s, sampler.security, within)


class Noise(oc.Ziggurat):
    """A user's own kind of sampler."""

    def __init__(self, sigma):
        super().__init__(sigma=sigma, rectangles=16)
        self.label = "noise"


def sources():
    for seed in (0x1F, "1f", bytes(range(32))):
        rng = oc.Rng(seed, position=100, vector_index=5)
        show("source", rng.bytes(4).hex(), rng.position, rng.vector_index)
    show("system", oc.Rng().bytes(16) != oc.Rng().bytes(16), oc.STREAM_VERSION, isinstance(oc.__version__, str))
    show("law", oc.pmf(1, "1/3", sigma=3), oc.tail(60, s=8), oc.cdf(np.arange(3), center=0.5, sigma=2).round(9))
    show("precise law", round(oc.cdf(2, sigma=3, bits=200) * 10**40))


def integers():
    rng = oc.Rng(seed=1)
    samplers = [
        oc.TwinCdt(sigma=1.3, tables=8, lookup_bytes=0),
        oc.LazyCdt(sigma="3.19"),
        oc.TaylorCdt(s=Decimal("8.5"), security=192, taylor_degree=6),
        oc.Isochronous(sigma=Fraction(3, 2), security=64),
        oc.Ziggurat(sigma=160000),
        oc.Ziggurat(sigma=215, memory=2048, straight_line=True),
        oc.Ziggurat(s=50, rectangles=100, precompute_rho=True),
        oc.HardenedZiggurat(sigma=215, strict=False),
        oc.HardenedZiggurat(sigma=19, rectangles=16, strict=True),
        Noise(9),
    ]
    for sampler in samplers:
        describe(sampler)
        show(sampler.algorithm, isinstance(sampler, oc.IntegerSampler), isinstance(sampler, oc.Cdt))
        show("one", sampler.sample(rng=rng), sampler.sample(10**40, rng=rng), getattr(sampler, "bytes_per_draw", None))
        out = np.empty(3, np.int64)
        show("many", sampler.sample(-5, (2, 2), rng=rng), sampler.sample(np.arange(3), rng=rng, out=out) is out, out)
        show("a list", sampler.sample([7, -(2**70)], rng=rng))
        for twin in (pickle.loads(pickle.dumps(sampler)), copy.deepcopy(sampler), oc.loads(sampler.to_bytes())):
            show("a copy", type(twin).__name__, twin.sample(size=2, rng=rng))
    for sampler in samplers[:4]:
        show("real centers", sampler.sample(np.linspace(-1, 1, 9), rng=rng), sampler.sample("1/3", size=3, rng=rng))
    show("quantile", samplers[1].quantile(0.75, Fraction(1, 3)))
    for sigma in (2**49, 2**55, 2**64, 2**200):
        show("wide", oc.Ziggurat(sigma=sigma).sample(size=3, rng=rng))

    dynamic = oc.Dynamic()
    show("dynamic", dynamic.sample(0.3, sigma=1.7, rng=rng), dynamic.sample("1/3", 2, s=2**200, rng=rng))
    show("widths", dynamic.sample(np.linspace(-2, 2, 33), sigma=np.arange(2, 35) / 16, rng=rng))
    show("exact widths", dynamic.sample([0.5, 7], sigma=["1/2", 2**70], rng=rng), dynamic.quantile(0.25, sigma=100))
    show("one width", oc.Dynamic(sigma=0.75, security=256).sample(size=9, rng=rng), dynamic.bytes_per_draw)
    show("position", rng.position)


def lattices():
    rng = oc.Rng(seed=2)
    basis = oc.Basis([[[5, 1], [-2, 0]], [[1, 3], [0, 7]]])
    show("basis", basis.degree, basis.rank, basis.dimension, basis.rows, basis.combine([1, 0, 0, -1]))
    for kind in (oc.PeikertSampler, oc.HybridSampler):
        least = kind.least_sigma(basis, security=96, r=3)
        for sampler in (
            kind(basis, sigma=2 * kind.least_sigma(basis)),
            kind(basis, sigma=least, security=96, r=3, rounding="taylor", tables=8, lookup_bytes=1, taylor_degree=5),
            kind(oc.Basis.ideal([3, -1, 0, 2]), s=2**70),
        ):
            describe(sampler)
            show(sampler.algorithm, sampler.r, sampler.basis == basis, isinstance(sampler, oc.LatticeSampler))
            show("origin", sampler.sample(rng=rng), sampler.sample(None, 2, rng=rng, threads=2))
            show(
                "centers",
                sampler.sample([0.5, 0, -7.25, 1e12], rng=rng),
                sampler.sample(["1/3", 10**30, 0, 1], rng=rng),
            )
            show("coset", sampler.sample(coset=np.array([1, 0, 0, 9]), size=2, rng=rng))
            show("derandomized", sampler.sample_derandomized([1, 2, 3, 4], seed="5eed"))
            ahead = sampler.perturb(rng=rng)
            show("perturbed", isinstance(ahead, oc.Perturbation), len(sampler.complete(ahead, coset=[1, 0, 0, 0])))
        out = np.empty((2, 2), np.int64)
        kind([[7, 2], [1, -9]], sigma=50).sample(rng=rng, out=out)
        show("N = 1", out, rng.vector_index)
    square = oc.HybridSampler(basis, sigma=100)
    show("a center as polynomials", square.sample([[1, 2], [3, 4]], rng=rng))
    ideal, sigma, paper_r = oc.table1(8, rng=rng)
    show("table 1", ideal.rows, sigma, oc.PeikertSampler(ideal, sigma=sigma, r=paper_r).sample(rng=rng))


def ntru():
    rng = oc.Rng(seed=3)
    key = oc.NtruKey.generate(8, 12289, rng=rng)
    public = key.public_key()
    show("key", key.n, key.q, key.f, key.g, key.F, key.G, public.h, key.basis.rank)
    key.save("new.json")
    public.save(Path("new-public.json"))
    show("read back", oc.NtruKey.load("new.json") == key, oc.NtruPublicKey.load("new-public.json") == public)
    show("parsed", oc.NtruKey.parse(key.to_json()) == oc.NtruKey(key.q, key.f, key.g, key.F, key.G))
    for algorithm in ("hybrid", "peikert"):
        least = oc.PreimageSampler.least_sigma(key, algorithm=algorithm)
        trapdoor = oc.PreimageSampler(key, sigma=least, algorithm=algorithm)
        describe(trapdoor)
        target = np.arange(8)
        s = trapdoor.sample(target, rng=rng)
        show("preimage", s, public.image(s), public.verify(target, s, max_norm=2 * trapdoor.expected_norm))
        show("preimages", trapdoor.sample([target, -target], rng=rng))
        show("derandomized", trapdoor.sample_derandomized([10**30, *range(7)], seed=bytes(32)))
    stored = oc.NtruKey.load("key.json")
    show("stored key", stored.public_key() == oc.NtruPublicKey.load("public.json"))
    show("its default", oc.PreimageSampler(stored, sigma=400).sample_derandomized(range(16), seed=1))


def stored():
    rng = oc.Rng(seed=4)
    for path in sorted(Path().glob("*.sampler")):
        sampler = oc.load(path, verify=True)
        describe(sampler)
        sampler.save("saved-again")
        show(path.name, sampler.sample(rng=rng), oc.load("saved-again").sample(rng=rng))

    things = pickle.loads(Path("objects.pickle").read_bytes())
    for sampler in things["samplers"]:
        show("pickled", type(sampler).__name__, sampler.security, sampler.sample(size=2, rng=rng))
    for trapdoor in things["trapdoors"]:
        describe(trapdoor)
        show("pickled trapdoor", trapdoor.sample_derandomized(range(16), seed=1))
    show("pickled keys", things["key"] == oc.NtruKey.load("key.json"), things["public"].h)
    show("pickled bases", things["basis"].rows, things["table1"].sigma, things["table1"].basis.rows)
    show("pickled others", len(things["rng"].bytes(3)), type(things["error"]) is oc.OutOfRange, things["noise"].label)


def refusals():
    kinds = (oc.InvalidArgument, oc.OutOfRange, oc.ParseError, oc.PrecisionExhausted, oc.SystemFailure)
    show("errors", [(issubclass(k, oc.Error), issubclass(k, ValueError), issubclass(k, OSError)) for k in kinds])
    refused("no width", TypeError, oc.LazyCdt)
    refused("a zero width", oc.InvalidArgument, lambda: oc.LazyCdt(sigma=0))
    refused("no number", oc.ParseError, lambda: oc.LazyCdt(sigma="three"))
    refused("below the least", oc.OutOfRange, lambda: oc.PeikertSampler([[9]], sigma=2))
    refused("a seeded source's pickle", TypeError, lambda: pickle.dumps(oc.Rng(1)))
    refused("no sampler", oc.ParseError, lambda: oc.load("key.json"))
    refused("no file", FileNotFoundError, lambda: oc.load("missing"))


if __name__ == "__main__":
    sources()
    integers()
    lattices()
    ntru()
    stored()
    refusals()
