"""Times each of Python's calls against the one that it should keep up with, by turns in one process."""

import statistics
import time
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

import flint
import numpy as np
import offcenter as oc

ROUNDS = 9
COUNT = 2**16

Call = Callable[[], object]


def nanoseconds(call: Call) -> int:
    start = time.thread_time_ns()
    call()
    return time.thread_time_ns() - start


def report(name: str, integers: int, call: Call, reference: Call) -> None:
    times = [(nanoseconds(call), nanoseconds(reference)) for _ in range(ROUNDS + 1)][1:]
    ratio = statistics.median(own / other for own, other in times)
    print(f"{name:72} {statistics.median(own for own, _ in times) / integers:8.1f} {ratio:7.2f}x")


def repeated(call: Call, times: int = 32) -> Call:
    def run() -> None:
        for _ in range(times):
            call()

    return run


def exact_centers(name: str, sample: Callable[[list[Any]], object], count: int) -> None:
    pairs = np.random.default_rng(1).integers((-(2**30), 1), (2**30, 2**20), (count, 2)).tolist()
    floats = partial(sample, [top / bottom for top, bottom in pairs])
    kinds: dict[str, list[Any]] = {
        "Fractions": [Fraction(*pair) for pair in pairs],
        "fmpqs": [flint.fmpq(*pair) for pair in pairs],
        "integers of 70 bits": [(top << 40) + bottom for top, bottom in pairs],
    }
    for kind, centers in kinds.items():
        report(f"{name}, a list of {kind} / of floats", count, partial(sample, centers), floats)


def over_integers(rng: oc.Rng) -> None:
    dynamic = partial(oc.Dynamic().sample, rng=rng)
    doubles = np.random.default_rng(1).integers(-(10**6), 10**6, COUNT) / 7
    floats = partial(dynamic, doubles, sigma=3.19)
    report('Dynamic, sigma="3.19" / sigma=3.19', COUNT, partial(dynamic, doubles, sigma="3.19"), floats)
    third = partial(dynamic, size=COUNT, sigma="3.19")
    report('Dynamic, center="1/3" / center=0.25', COUNT, partial(third, "1/3"), partial(third, 0.25))
    exact_centers("Dynamic", partial(dynamic, sigma="3.19"), COUNT)
    exact_centers("Isochronous", partial(oc.Isochronous(sigma=3).sample, rng=rng), COUNT // 8)
    narrow, wide = (partial(oc.Ziggurat(sigma=2**bits).sample, size=COUNT, rng=rng) for bits in (48, 120))
    widest = partial(oc.Ziggurat(sigma=2**59).sample, rng=rng, out=np.empty(COUNT, np.int64))
    report("Ziggurat, sigma=2**59 with out= / sigma=2**48", COUNT, widest, narrow)
    report("Ziggurat, sigma=2**120 with modulus= / sigma=2**48", COUNT, partial(wide, modulus=2**61 - 1), narrow)
    report("Ziggurat, sigma=2**120 as Python integers / sigma=2**48", COUNT, wide, narrow)
    report("Ziggurat, sigma=2**120 as words / sigma=2**48", COUNT, partial(wide, words=2), narrow)


def over_lattices(rng: oc.Rng) -> None:
    ideal = oc.table1(1024, rng=rng)
    sampler, coset = oc.PeikertSampler(ideal.basis, sigma=ideal.sigma), np.arange(1024)
    sample = repeated(partial(sampler.sample, coset=coset, rng=rng))
    ahead = [sampler.perturb(rng=rng) for _ in range(32 * (ROUNDS + 1))]
    calls: dict[str, Call] = {
        "complete": repeated(lambda: sampler.complete(ahead.pop(), coset=coset)),
        "perturb and complete": repeated(lambda: sampler.complete(sampler.perturb(rng=rng), coset=coset)),
        "sample_derandomized": repeated(partial(sampler.sample_derandomized, -coset, seed=1)),
        "cosets=": partial(sampler.sample, cosets=np.tile(coset, (32, 1)), rng=rng),
    }
    for name, call in calls.items():
        report(f"Table 1 at N = 1024, {name} / sample", 32 * 1024, call, sample)
    exact_centers("Table 1 at N = 1024", partial(sampler.sample, rng=rng), 1024)
    ideal = oc.table1(16384, rng=rng)
    wide = partial(oc.PeikertSampler(ideal.basis, sigma=ideal.sigma).sample, size=16, rng=rng)
    report("Table 1 at N = 16384, as words / as Python integers", 16 * 16384, partial(wide, words=2), wide)


def preimages(rng: oc.Rng) -> None:
    key = oc.NtruKey.generate(512, 12289, rng=rng)
    targets = np.random.default_rng(1).integers(0, key.q, (256, 512))
    hybrid = oc.PreimageSampler(key, sigma=oc.PreimageSampler.least_sigma(key))
    klein = oc.PreimageSampler(key, sigma="165.736617183", smoothing="2^-35.5", algorithm="klein")
    verify = partial(key.public_key().verify, targets[0], hybrid.sample(targets[0]), max_norm=10**5)
    for name, sampler in [("hybrid", hybrid), ("klein", klein)]:
        one = repeated(partial(sampler.sample, targets[0], rng=rng))
        report(f"N = 512, verify / one preimage by {name}", 32 * 1024, repeated(verify), one)
        batch = partial(sampler.sample, targets, rng=rng)
        report(f"N = 512, an array of targets / a call each, by {name}", 256 * 1024, batch, repeated(one, 8))


def main() -> None:
    print(f"{'':72} {'ns':>8} {'ratio':>8}")
    for part in (over_integers, over_lattices, preimages):
        part(oc.Rng(1))


if __name__ == "__main__":
    main()
