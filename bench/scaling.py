"""Times long runs of the command: by count, by N, and by threads. Usage: scaling.py [COMMAND], by default ./run."""

import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import median

SEED = "--seed=" + bytes(range(100, 132)).hex()
ROUNDS = 7


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def run_once(words: Sequence[object]) -> Cost:
    start = time.perf_counter()
    with subprocess.Popen([*map(str, words), SEED], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        assert process.stderr
        messages = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(messages.decode() or f"scaling: {words[0]} failed")
    return Cost(time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6)


def measure(*runs: Sequence[object]) -> list[Cost]:
    """The median round of each run. They take turns, so that a busy spell does not fall on one alone."""
    rounds = [[run_once(words) for words in runs] for _ in range(ROUNDS)]
    return [sorted(costs, key=lambda cost: cost.seconds)[ROUNDS // 2] for costs in zip(*rounds, strict=True)]


def by_count(command: str) -> None:
    print("peikert --table1 1024, one thread\n   count  seconds  us/vector  peak MB")
    counts = (8000, 32000, 128000)
    costs = measure(*([command, "peikert", "--table1=1024", "--threads=1", "--count", count] for count in counts))
    for count, cost in zip(counts, costs, strict=True):
        print(f"{count:8} {cost.seconds:8.2f} {cost.seconds / count * 1e6:10.1f} {cost.megabytes:8.1f}")


def by_degree(command: str, folder: Path) -> None:
    print("\npeikert, g with coefficients up to 1000, sigma = 2^40, one thread")
    print("       N  set-up s  ns/coefficient  the same/log2 N  peak MB")
    generator = random.Random(1)
    for log_degree in range(10, 19, 2):
        degree = 1 << log_degree
        (folder / "g").write_text(" ".join(str(generator.randint(-1000, 1000)) for _ in range(degree)))
        words = [command, "peikert", "--g", folder / "g", "--sigma=2^40", "--threads=1", "--count"]
        coefficients = 1 << 26
        one, many = measure([*words, 1], [*words, 1 + coefficients // degree])
        ns = (many.seconds - one.seconds) / coefficients * 1e9
        print(f"{degree:8} {one.seconds:9.2f} {ns:15.1f} {ns / log_degree:16.2f} {many.megabytes:8.1f}")


def by_threads(command: str, folder: Path) -> None:
    print(
        "\nSpeed over one thread's: the median round, and the worst and best. Two processes show what the cores allow."
    )
    generator = random.Random(2)
    lines = "".join(" ".join(str(generator.randrange(12289)) for _ in range(512)) + "\n" for _ in range(100))
    with (folder / "targets").open("w") as targets:
        targets.writelines([lines] * 500)
    run_once([command, "keygen", "--n=512", "--q=12289", "-o", folder / "key"])
    runs: list[list[object]] = [
        [command, "peikert", "--table1=1024", "--count=64000"],
        [command, "preimage", "--key", folder / "key", "--targets", folder / "targets"],
    ]
    for words in runs:
        one, two = [*words, "--threads=1"], [*words, "--threads=2"]
        threads, processes = [], []
        for _ in range(2 * ROUNDS + 1):
            alone = run_once(one).seconds
            threads.append(alone / run_once(two).seconds)
            with ThreadPoolExecutor(2) as pool:
                processes.append(sum(alone / cost.seconds for cost in pool.map(run_once, [one, one])))
        for name, ratios in (("2 threads", threads), ("2 processes", processes)):
            print(f"{words[1]:9} {name:12} {median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})")


def main() -> None:
    command = sys.argv[1] if len(sys.argv) > 1 else str(Path(__file__).resolve().parents[1] / "run")
    by_count(command)
    with tempfile.TemporaryDirectory() as folder:
        by_degree(command, Path(folder))
        by_threads(command, Path(folder))


if __name__ == "__main__":
    main()
