"""The FPGA cores' cycles under Verilator, resources on Xilinx's 7 series, and clock rates on a Lattice ECP5."""

import argparse
import csv
import random
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from tools import PART, measure

from hardware.simulation.module import Module, export
from hardware.simulation.verilated import WORKERS, Simulator, call

SAMPLES = 1_000_000
Row = dict[str, str | float]


@dataclass(frozen=True)
class Case:
    algorithm: str
    security: int | None = None
    two_path: bool = False
    fraction_bits: int | None = None

    def flags(self) -> list[str]:
        flags = ["--algorithm", self.algorithm, *["--two-path"] * self.two_path]
        for flag, value in (("--security", self.security), ("--fraction-bits", self.fraction_bits)):
            flags += [] if value is None else [flag, str(value)]
        return flags


CASES = (
    *(Case(algorithm, 128) for algorithm in ("ziggurat", "rejection")),
    Case("cdt", 128, fraction_bits=4),
    *(Case(algorithm, bits, two_path=True) for algorithm in ("ziggurat", "rejection") for bits in (64, 128)),
    *(Case("cdt", bits, two_path=True, fraction_bits=4) for bits in (64, 128)),
    Case("baseline-box-muller"),
)
FURTHER_CASES = tuple(Case("cdt", bits, two_path=True, fraction_bits=8) for bits in (64, 128))


def cycles_of(simulator: Simulator, module: Module) -> float:
    rng, bits = random.Random(1), module.ports.get("center", 0)
    centers = [rng.getrandbits(bits) for _ in range(65536 if bits else 0)]
    return round(simulator.draw(module, SAMPLES, centers)[1], 3)


def rows_of(cases: list[Case], arguments: argparse.Namespace, folder: Path) -> list[Row]:
    modules = [
        export(arguments.command, "--sigma", arguments.sigma, "--name", f"core_{i}", *case.flags())
        for i, case in enumerate(cases)
    ]
    simulator = Simulator(modules, folder)

    def row_of(case: Case, module: Module) -> Row:
        (folder / module.name).mkdir()
        figures = measure(module, folder / module.name, arguments.nextpnr, arguments.placements)
        print("measured", *case.flags(), file=sys.stderr)
        return {
            "algorithm": case.algorithm,
            "sigma": arguments.sigma,
            "security": case.security or "",
            "form": "two-path" if case.two_path else "strict" if case.security else "",
            "fraction_bits": case.fraction_bits or "",
            "random_bits": module.ports["random"],
            "cycles": cycles_of(simulator, module),
            **figures,
            "part": PART,
        }

    with ThreadPoolExecutor(arguments.jobs) as pool:
        return list(pool.map(row_of, cases, modules))


def table_of(rows: list[Row]) -> str:
    lines = [list(rows[0]), *([str(value) for value in row.values()] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join([line[0].ljust(widths[0]), *map(str.rjust, line[1:], widths[1:])]) for line in lines)


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def main() -> int:
    parser = argparse.ArgumentParser(prog="./run bench hardware", description=__doc__)
    for tool in ("--command", "--nextpnr"):
        parser.add_argument(tool, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--csv", type=Path, metavar="FILE", help="also write the rows here")
    parser.add_argument("--filter", default="", metavar="TEXT", help="only the algorithms whose name has this")
    parser.add_argument("--all", action="store_true", help="add the two-path cdt with 8 fraction bits")
    parser.add_argument("--sigma", default="3.33", metavar="X", help="3.33 by default")
    parser.add_argument("--placements", type=positive, default=1, metavar="N", help="give the median rate of N seeds")
    parser.add_argument("--jobs", type=positive, default=WORKERS, metavar="N", help="synthesise N cores at a time")
    arguments = parser.parse_args()
    cases = [case for case in CASES + FURTHER_CASES * arguments.all if arguments.filter in case.algorithm]
    if not cases:
        parser.error(f"no algorithm's name has '{arguments.filter}'")
    if arguments.csv and (arguments.csv.is_dir() or not arguments.csv.parent.is_dir()):
        parser.error(f"--csv needs a file in a folder that exists, got {arguments.csv}")

    try:
        with tempfile.TemporaryDirectory() as folder:
            rows = rows_of(cases, arguments, Path(folder))
        versions = [call(tool, "--version").decode().split()[:2] for tool in ("verilator", "yosys")]
        print(f"{table_of(rows)}\n\n{', '.join(map(' '.join, versions))}. No board was used.")
        if arguments.csv:
            with arguments.csv.open("w", newline="") as file:
                writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
                writer.writeheader()
                writer.writerows(rows)
    except (ValueError, RuntimeError, OSError) as error:
        print(error, file=sys.stderr)
        return 2 if isinstance(error, ValueError) else 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
