"""A user's program, written against release 2. It runs in a folder with that release's stored files."""

import pickle
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path

import numpy as np
import offcenter as oc


def show(label, *values):
    def plain(value):
        if isinstance(value, np.ndarray):
            return f"{value.dtype}{value.tolist()}".replace(", ", " ")
        return f"{value:.10g}" if isinstance(value, float) else str(value)

    print(f"{label}:", *map(plain, values))


def refused(label: str, kind: type[Exception], call: Callable[[], object]):
    try:
        call()
        show(label, "accepted")
    except kind:
        show(label, "refused")


def integers():
    rng = oc.Rng("0x1f")
    show("residues", oc.LazyCdt(sigma="3.19").sample(size=4, modulus=12289, rng=rng))
    show("two moduli", oc.Ziggurat(sigma=2**100).sample(size=2, modulus=[2**61 - 1, 2**32], rng=rng))
    show("out", oc.Ziggurat(sigma=2**59).sample(out=np.empty(2, np.int64), rng=rng))
    show("wide", oc.Dynamic().sample([0.5, Fraction(1, 3)], sigma=2**600, modulus=2**70, rng=rng))
    show("isochronous", oc.Isochronous(sigma=1000, security=64).sample(np.array([0.25, -1e9]), rng=rng))

    report = oc.check(oc.LazyCdt(sigma=3).sample("1/3", 1000, rng=rng), "1/3", sigma=3)
    failed = [finding.test for finding in report.findings if finding.failed]
    show("check", bool(report), report.verdict, failed, "PASS" in str(report), "<svg" in report.svg)


def lattices():
    rng = oc.Rng(2)
    a = [[1, 0, 30, 57], [0, 1, 81, 12]]
    show("q-ary", oc.Basis.qary(a, 97).rows, oc.Basis.qary_kernel(a, 97).rows)
    show("reduced", oc.Basis.qary_kernel(a, 97).reduce().rank, oc.Basis.from_generators([[2, 4], [3, 6]]).rank)

    basis = oc.Basis([[7, 2, 0], [1, -9, 4]])
    show("oblong", basis.rank, basis.columns, basis.dimension, basis.combine([2, -1]))
    for kind in (oc.PeikertSampler, oc.HybridSampler, oc.KleinSampler):
        least = kind.least_sigma(basis, smoothing="2^-40")
        sampler = kind(basis, sigma=least, smoothing="2^-40")
        show(kind.__name__, least, sampler.smoothing, sampler.ratio_log2 < -37, sampler.fallback_log2)
        show("centers", sampler.sample(centers=np.linspace(0, 99, 6).reshape(2, 3), threads=2, rng=rng))
        show("cosets", sampler.sample(cosets=np.eye(3), modulus=257, rng=rng))
        show("both", *sampler.sample(size=2, coordinates="both", rng=rng))
        show("derandomized", sampler.sample_derandomized(centers=[[0.5, 1, 2], [9, 9, 9]], seed=3, coordinates=True))
        show("derandomized coset", sampler.sample_derandomized([-5, 0, 1], seed=3) + [5, 0, -1])
        show("completed", len(sampler.complete(sampler.perturb(rng=rng), coset=[1, 0, 0], modulus=257)))

    ideal = oc.Basis.ideal([3, -1, 0, 2])
    hidden = oc.HybridSampler(ideal, sigma=40, constant_time=True, center_bits=20)
    show("constant time", hidden.sample(coset=np.array([1000, -7, 0, 2**19]), rng=rng), hidden.fallback_log2 <= -40)
    vectors = hidden.sample(size=200, rng=rng)
    show("check", [oc.check(v, basis=ideal, sigma=hidden.width).verdict for v in (vectors, vectors[:3], vectors + 1)])

    covariance = [[900, -500], [-500, 400]]
    sampler = oc.PeikertSampler(covariance=covariance)
    show("covariance", sampler.sample(size=2, rng=rng), oc.PeikertSampler.least_scale(covariance=covariance))
    show("over a ring", oc.PeikertSampler(ideal, covariance=[[[9000, 100, 0, -100]]]).sample(rng=rng))


def ntru():
    rng = oc.Rng(3)
    key = oc.NtruKey.load("ntru.json")
    targets = oc.ModularRing(16, 12289).hash("release", "two targets", 2)
    for options in (dict(algorithm="klein", smoothing="2^-35.5"), dict(constant_time=True)):
        sigma = oc.PreimageSampler.published_sigma(key, **options)
        trapdoor = oc.PreimageSampler(key, sigma=sigma, **options)
        show("preimages", sigma, trapdoor.sample(targets, threads=2, rng=rng))
        s = trapdoor.sample_derandomized(targets[0], seed=rng.bytes(32))
        show("derandomized", s, key.public_key().verify(targets[0], s, max_norm=2 * trapdoor.expected_norm))


def gadgets():
    rng = oc.Rng(4)
    key = oc.GadgetKey.generate(4, 12289, base=32, trapdoor_sigma=2, rng=rng)
    public = key.public_key()
    ring = public.ring
    show("key", key.R, public.A, public.n, public.q, public.base, public.digits, public.rank, public.singular_bound)
    u, h, b = ring.hash("release", "a message"), [3, 1, 0, 5], ring.uniform((1, 2), rng=rng)
    show("ring", u, ring.multiply(h, u), ring.inverse(h), ring.multiply(b, b[0]), public.matrix(tag=h, extension=b))

    least = oc.GadgetPreimageSampler.least_sigma(key, bottom_sigma=90, smoothing="2^-36")
    one = oc.GadgetPreimageSampler(key, sigma=public.published_sigma())
    two = oc.GadgetPreimageSampler(key, sigma=least, bottom_sigma=90, smoothing="2^-36")
    for sampler in (one, two):
        show("widths", sampler.sigma, sampler.bottom_sigma, sampler.expected_norm, sampler.ratio_log2 < -30)
        x = sampler.sample(u, tag=h, rng=rng)
        show("preimage", x, public.verify(u, x, tag=h, max_norm=2 * sampler.expected_norm), public.image(x, tag=h))
        show("derandomized", sampler.sample_derandomized([u, u], tags=[h, None], extension=b, seed=5))
        x = sampler.complete(sampler.perturb(rng=rng), u, tag=oc.GadgetTag(ring, h))
        show("completed", len(x), public.image(x, tag=h))
    targets = ring.uniform(200, rng=rng)
    preimages = one.sample(targets, threads=2, rng=rng)
    show("check", [oc.check(preimages, key=k, targets=targets, sigma=one.sigma).verdict for k in (key, public)])

    own = oc.GadgetKey(12289, 32, public.A[:, 1:2], key.R)
    own.save("own.json")
    show("own key", oc.GadgetKey.load("own.json") == own, own.public_key().singular_bound)
    coset = oc.GadgetCosetSampler(12289, 8, sigma=oc.GadgetCosetSampler.least_sigma(12289, 8))
    show("digits", coset.digits, coset.sample(u, rng=rng))

    refused("a tag without an inverse", oc.InvalidArgument, lambda: oc.GadgetTag(ring, [0] * 4))
    refused("no bound", oc.InvalidArgument, own.public_key().published_sigma)
    refused("below the least", oc.OutOfRange, lambda: oc.GadgetPreimageSampler(key, sigma=9))
    refused("the other kind of key", oc.ParseError, lambda: oc.GadgetKey.load("ntru.json"))
    refused("a perturbation's pickle", TypeError, lambda: pickle.dumps(one.perturb()))


def stored():
    rng = oc.Rng(5)
    for path in sorted(Path().glob("*.sampler")):
        sampler = oc.load(path, verify=True)
        show(path.name, type(sampler).__name__, sampler.sample(rng=rng))

    things = pickle.loads(Path("objects.pickle").read_bytes())
    u = things["ring"].hash("release", "a target")
    for trapdoor in things["trapdoors"]:
        x = trapdoor.sample_derandomized(u, seed=1)
        show("pickled trapdoor", trapdoor.width, trapdoor.security, trapdoor.fallback_log2 < 0, x[:6])
    for sampler in things["gadgets"]:
        x = sampler.sample_derandomized(u, tag=things["tag"], seed=1)
        show("pickled gadget", sampler.sigma, sampler.bottom_sigma, x[::16])
    show("pickled rank 2", things["rank2"].sample(u, tag=things["tag_matrix"], rng=rng)[::16])
    for sampler in things["cosets"]:
        show("pickled coset", sampler.sigma, sampler.sample(u[0], rng=rng))
    for sampler in things["lattices"] + things["hardened"] + things["idle_knobs"]:
        show("pickled", type(sampler).__name__, sampler.sample(size=2, rng=rng))
    free, *fixed = things["dynamics"]
    show("pickled dynamic", free.sample(0.5, sigma=9, rng=rng), [(d.security, d.sample(0.5, rng=rng)) for d in fixed])
    show(
        "pickled keys",
        things["key"] == oc.GadgetKey.load("gadget.json"),
        things["public"] == oc.GadgetPublicKey.load("gadget-public.json"),
        things["unbounded"] == oc.GadgetKey.load("gadget-unbounded.json"),
    )
    show("pickled basis", things["oblong"].rows)


if __name__ == "__main__":
    integers()
    lattices()
    ntru()
    gadgets()
    stored()
