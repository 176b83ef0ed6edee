"""Times batches of seeded random problems through Python, C and the command, and prints the worst against par.

./run install PREFIX && PKG_CONFIG_PATH=PREFIX/lib/pkgconfig python python/speed/sweep.py --seed 1
"""

import argparse
import ctypes
import ctypes.util
import math
import resource
import shlex
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import offcenter as oc
from numpy.typing import NDArray

FRONTS = ("Python", "C", "command")
COEFFICIENTS = 2**17
# The command's start and its loading are taken off, which needs a longer run.
COMMAND_REPEATS = 16
# Past this, one round tells enough.
SLOW_NS = 10**8
SHOWN = 10


@dataclass(frozen=True)
class Problem:
    name: str
    sampler: Any
    dimension: int
    weight: float  # par's w
    largest: float  # of σ, the center, the coordinates and R·p
    kind: str | None  # "centers", "cosets" or "targets"
    rows: NDArray[Any]  # one for each vector

    def par(self) -> float:
        limbs = math.ceil((20 + math.log2(self.largest)) / 50)
        has_avx512 = "avx512f" in Path("/proc/cpuinfo").read_text()
        return ((25 + self.weight) * math.pow(limbs, 1.5) + 3000 / self.dimension) * (1 if has_avx512 else 1.6)


def count_for(dimension: int) -> int:
    return max(8, COEFFICIENTS // dimension)


def lattice(random: np.random.Generator, degree: int) -> Problem:
    rank, bits = int(random.choice([1, 1, 2, 3, 4])), int(random.integers(2, 20))
    basis = oc.Basis(random.integers(-(2**bits), 2**bits, (rank, rank, degree)))
    methods: list[Any] = [oc.PeikertSampler, oc.HybridSampler, oc.KleinSampler]
    method = methods[random.integers(3)]
    sigma = math.ceil(method.least_sigma(basis)) * 2 ** int(random.choice([0, 0, 4, 12, 24, 48]))
    kind = [None, "centers", "cosets"][random.integers(3)]
    size, shape = 2 ** int(random.integers(4, 50)) if kind else 1, (count_for(rank * degree), rank * degree)
    rows = random.uniform(-size, size, shape) if kind == "centers" else random.integers(-size, size, shape)
    name = f"{method.algorithm}, N = {degree}, rank {rank}, sigma = 2^{math.log2(sigma):.0f}"
    name += f", {kind} of {size.bit_length() - 1} bits" if kind else ""
    weight = 2 * rank if degree > 1 else rank / 4
    return Problem(name, method(basis, sigma=sigma), rank * degree, weight, max(sigma, size), kind, rows)


def ntru(random: np.random.Generator, degree: int) -> Problem:
    q, algorithm = int(random.choice([12289, 2**20 + 7, 2**30])), str(random.choice(["peikert", "hybrid", "klein"]))
    key = oc.NtruKey.generate(min(degree, 512), q, algorithm=algorithm, rng=oc.Rng(random.bytes(32)))
    sampler, targets = oc.PreimageSampler(key), random.integers(0, q, (count_for(2 * key.n), key.n))
    name = f"NTRU by {algorithm}, N = {key.n}, q = {q}"
    return Problem(name, sampler, 2 * key.n, 4, max(sampler.sigma, q), "targets", targets)


def gadget(random: np.random.Generator, degree: int) -> Problem:
    bits, base, rank = int(random.integers(12, 61)), int(random.choice([2, 8, 256])), int(random.integers(1, 3))
    key = oc.GadgetKey.generate(degree, 2**bits - 1, rank=rank, base=base, rng=oc.Rng(random.bytes(32)))
    sampler, (rows, columns, _) = oc.GadgetPreimageSampler(key), key.R.shape
    dimension, name = (rows + columns) * degree, f"gadget, N = {degree}, d = {rank}, q of {bits} bits, b = {base}"
    largest = sampler.sigma * float(key.R.std()) * math.sqrt(columns * degree)
    targets = random.integers(0, key.q, (count_for(dimension), rank * degree))
    return Problem(name, sampler, dimension, 2 * rows if degree > 1 else rows / 4, largest, "targets", targets)


def nanoseconds(call: Callable[[], object]) -> int:
    """The least of a few rounds, after one that builds what is built on first use."""
    times: list[int] = []
    while len(times) < (2 if times and times[0] > SLOW_NS else 4):
        start = time.thread_time_ns()
        call()
        times.append(time.thread_time_ns() - start)
    return min(times[1:])


def child_nanoseconds(words: list[str]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run = subprocess.run(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, check=False)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if run.returncode != 0:
        raise SystemExit(run.stderr)
    return (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime) * 1e9


def pkg_config(*words: str) -> str:
    return subprocess.check_output(["pkg-config", *words, "offcenter_c"], text=True).strip()


class Fronts:
    def __init__(self, folder: Path) -> None:
        self.folder, prefix = folder, Path(pkg_config("--variable=prefix"))
        self.command = str(prefix / "bin/offcenter")
        source, library = str(Path(__file__).with_name("sweep.c")), str(folder / "sweep.so")
        flags = [*shlex.split(pkg_config("--cflags", "--libs")), f"-Wl,-rpath,{prefix}/lib"]
        subprocess.run(["cc", "-O2", "-shared", "-fPIC", source, "-o", library, *flags], check=True)
        self.c = ctypes.CDLL(library)
        self.sodium = ctypes.CDLL(ctypes.util.find_library("sodium"))
        self.sodium.sodium_init()

    def unit_nanoseconds(self) -> float:
        size, calls = 2**14, 32
        out = ctypes.create_string_buffer(size)
        stream = partial(self.sodium.crypto_stream_salsa20, out, ctypes.c_uint64(size), bytes(8), bytes(32))
        return nanoseconds(lambda: [stream() for _ in range(calls)]) / (size * calls)

    def units(self, problem: Problem) -> list[float]:
        """What a coefficient takes through each front."""
        saved, rows, kind = self.folder / "sampler", problem.rows, problem.kind
        problem.sampler.save(saved, overwrite=True)
        self.c.load(bytes(saved), kind == "targets")
        count, dimension = ctypes.c_size_t(len(rows)), ctypes.c_size_t(problem.dimension)
        if kind == "targets":
            in_c = partial(self.c.preimages, rows.ctypes, count)
        else:
            given = [rows.ctypes if kind == name else None for name in ("centers", "cosets")]
            in_c = partial(self.c.vectors, *given, count, dimension)
        in_python = partial(problem.sampler.sample, **({kind: rows} if kind else {"size": len(rows)}), words=True)
        times = [nanoseconds(in_python), nanoseconds(in_c)]

        words, lowest = in_python(rng=oc.Rng(1)), np.empty((len(rows), problem.dimension), np.uint64)
        self.c.lowest_words(lowest.ctypes)
        if not np.array_equal(words[..., 0], lowest):
            raise SystemExit(f"{problem.name}: C and Python drew different values")
        repeats = 1 if times[0] > SLOW_NS else COMMAND_REPEATS
        is_wide = problem.largest > 2**58
        few, many = (self.by_command(problem, some, is_wide) for some in (rows[:1], np.tile(rows, (repeats, 1))))
        in_command = (many - few) / (repeats - 1 / len(rows))
        return [ns / lowest.size / self.unit_nanoseconds() for ns in (*times, in_command)]

    def by_command(self, problem: Problem, rows: NDArray[Any], is_wide: bool) -> float:
        given = self.folder / "rows.npy"
        if problem.kind:
            np.save(given, rows)
        words = [self.command, "preimage" if problem.kind == "targets" else "peikert", f"--from={self.folder}/sampler"]
        words += ["--threads=1", f"--format={'text' if is_wide else 'npy'}"]
        words += [f"--{problem.kind}={given}" if problem.kind else f"--count={len(rows)}"]
        return min(child_nanoseconds(words) for _ in range(2))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--problems", type=int, default=30)
    parser.add_argument("--least-n", type=int, default=64, choices=[2**i for i in range(13)], metavar="N")
    arguments = parser.parse_args()
    if arguments.seed < 0 or arguments.problems < 1:
        parser.error("the seed may not be negative, and there must be a problem")
    results = []
    with tempfile.TemporaryDirectory() as folder:
        fronts = Fronts(Path(folder))
        for number in range(arguments.problems):
            random = np.random.default_rng([arguments.seed, number])
            degree = 2 ** int(random.integers(arguments.least_n.bit_length() - 1, 13))
            problem = [lattice, lattice, lattice, ntru, gadget][random.integers(5)](random, degree)
            results.append((np.array(fronts.units(problem)) / problem.par(), problem.name))
    print(*(f"{front:>8}" for front in FRONTS), " times par")
    ratios = np.array([row for row, _ in results])
    summary = zip(np.quantile(ratios, [0.5, 0.9, 1], axis=0), ("Median", "Ninth decile", "Worst"), strict=True)
    worst = sorted(results, key=lambda result: -result[0].max())[:SHOWN]
    uneven = sorted(results, key=lambda result: result[0].min() / result[0].max())[:SHOWN]
    for title, lines in (("", summary), ("\nThe worst\n", worst), ("\nWhere the fronts differ most\n", uneven)):
        print(title, end="")
        for row, name in lines:
            print(*(f"{ratio:8.2f}" for ratio in row), "", name)


if __name__ == "__main__":
    main()
