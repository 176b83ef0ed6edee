"""Builds exported modules with Verilator, all into one program, and runs them.

The program takes a module's name, and these commands on standard input:

    stalls RANDOM CENTER SAMPLE SEED   how often each stream stalls, in percent
    words COUNT, centers COUNT         then a line break and the items, as little-endian bytes
    run CYCLES                         resets the core and feeds it the items; -1 runs until nothing moves
    draw COUNT                         resets the core and feeds it seeded words, and the centers over and over
"""

import os
import subprocess
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from hardware.simulation.module import Module

HERE = Path(__file__).absolute().parent
CORES = HERE.parent
WORKERS = len(os.sched_getaffinity(0))
RUNTIME = ("verilated.cpp", "verilated_threads.cpp")


def call(*command: str | Path, folder: Path | None = None, stdin: bytes = b"") -> bytes:
    """The standard output. Raises RuntimeError, with the program's messages, if it fails."""
    done = subprocess.run(command, cwd=folder, input=stdin, capture_output=True)
    if done.returncode != 0:
        messages = (done.stderr or done.stdout).decode(errors="replace")[-4000:]
        raise RuntimeError(f"{command[0]} failed with status {done.returncode}: {messages}")
    return done.stdout


@dataclass(frozen=True)
class Session:
    """From one reset to the next."""

    words: Sequence[int]
    centers: Sequence[int] = ()
    stalls: tuple[int, int, int] = (0, 0, 0)  # of words, centers and samples
    cycles: int = -1


def main_text(modules: Sequence[Module], folder: Path) -> str:
    # In one file, Verilator's headers are compiled once.
    lines = [f'#include "{path.name}"' for path in sorted(folder.glob("V*.cpp"))]
    lines += ['#include "offcenter/hardware/simulation/driver.h"', "int main(int, char** argv) {"]
    # Registers start as noise, as all but those that a reset clears may.
    lines += ["Verilated::randReset(2);", "Verilated::randSeed(1);"]
    for module in modules:
        ports = module.ports
        arguments = f"{ports['random']}, {ports.get('center', 0)}, {ports['sample']}, {module.samples}"
        drive = f"offcenter::simulation::Drive<V{module.name}>({arguments})"
        lines.append(f'if (argv[1] == std::string("{module.name}")) return {drive};')
    return "\n".join([*lines, "return 2;", "}", ""])


class Simulator:
    def __init__(self, modules: Sequence[Module], folder: Path) -> None:
        """Builds in `folder`. Each module passes all of Verilator's lint on the way, with its core."""
        self.program = folder / "simulator"
        (folder / "offcenter").symlink_to(CORES.parent)
        include = Path(call("verilator", "--getenv", "VERILATOR_ROOT").decode().strip()) / "include"
        compiler = [*os.environ.get("CXX", "g++").split(), "-std=c++20", "-pthread", "-I.", f"-I{include}"]

        def translate(module: Module) -> None:
            file = f"{module.name}.sv"
            (folder / file).write_text(module.source)
            flags = ["--cc", "-Wall", "-O3", "--Mdir", ".", "--prefix", f"V{module.name}"]
            call("verilator", *flags, "-y", CORES, file, folder=folder)

        def build(source: Path, level: str) -> bytes:
            return call(*compiler, f"-I{include}/vltstd", level, "-c", source, folder=folder)

        with ThreadPoolExecutor(WORKERS) as pool:
            list(pool.map(translate, modules))
            (folder / "main.cpp").write_text(main_text(modules, folder))
            sources = [folder / "main.cpp", HERE / "driver.cc", *map(include.joinpath, RUNTIME)]
            list(pool.map(build, sources, ["-O1", "-O1", "-O0", "-O0"]))
        call(*compiler, *(f"{source.stem}.o" for source in sources), "-o", self.program, folder=folder)

    def run(self, module: Module, sessions: Sequence[Session]) -> list[list[tuple[int, int]]]:
        """For each session, its samples as (cycle, value)."""
        script = b"".join(
            b"stalls %d %d %d %d\n" % (*session.stalls, seed)
            + items(module, "random", session.words)
            + items(module, "center", session.centers)
            + b"run %d\n" % session.cycles
            for seed, session in enumerate(sessions)
        )
        reports = call(self.program, module.name, stdin=script).decode().split("end\n")[:-1]
        return [[sample for line in report.splitlines() for sample in decode(module, line)] for report in reports]

    def draw(self, module: Module, count: int, centers: Sequence[int] = (), seed: int = 1) -> tuple[list[bytes], float]:
        """Samples in decimal, and the cycles that each took on average."""
        script = b"stalls 0 0 0 %d\n" % seed + items(module, "center", centers) + b"draw %d\n" % count
        *drawn, cycles = call(self.program, module.name, stdin=script).split()
        return drawn, int(cycles) / len(drawn)


def items(module: Module, port: str, values: Sequence[int]) -> bytes:
    size = module.ports.get(port, 0)
    data = b"".join((value % (1 << size)).to_bytes((size + 7) // 8, "little") for value in values)
    return b"%s %d\n" % (b"words" if port == "random" else b"centers", len(values)) + data


def decode(module: Module, line: str) -> list[tuple[int, int]]:
    cycle, data = line.split()
    port, size = int.from_bytes(bytes.fromhex(data), "little"), module.ports["sample"] // module.samples
    half = 1 << size - 1
    return [(int(cycle), ((port >> i * size) + half) % (2 * half) - half) for i in range(module.samples)]
