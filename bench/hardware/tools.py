"""Synthesis with Yosys, and place and route with nextpnr."""

import json
import statistics
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from hardware.simulation.module import Module
from hardware.simulation.verilated import CORES, call

PART = "LFE5U-45F-8"
PART_FLAGS = ("--45k", "--speed", "8", "--package", "CABGA554")

# What each of Yosys's cells takes of the 7 series. An inverter and a short shift register each fill a LUT.
LUTS = {**{f"LUT{inputs}": 1 for inputs in range(1, 7)}, "INV": 1, "SRL16E": 1, "SRLC32E": 1}
FLIP_FLOPS = {"FDRE": 1, "FDSE": 1}
BLOCK_RAMS = {"RAMB18E1": 0.5, "RAMB36E1": 1}
DSPS = {"DSP48E1": 1}
RESOURCES: dict[str, Mapping[str, float]] = {
    "luts": LUTS,
    "flip_flops": FLIP_FLOPS,
    "block_rams": BLOCK_RAMS,
    "dsps": DSPS,
}
UNCOUNTED = {"CARRY4", "MUXF7", "MUXF8", "BUFG", "VCC", "GND", "$scopeinfo"}


def registered(module: Module) -> str:
    """The module with a register at each port, so that the paths from and to its ports count for the clock."""
    inputs = {"reset": 1}
    outputs: dict[str, int] = {}
    for stream, bits in module.ports.items():
        along, against = (outputs, inputs) if stream == "sample" else (inputs, outputs)
        along |= {stream: bits, f"{stream}_valid": 1}
        against[f"{stream}_ready"] = 1
    ports = [f"input logic [{bits - 1}:0] {name}_pin" for name, bits in inputs.items()]
    ports += [f"output logic [{bits - 1}:0] {name}_pin" for name, bits in outputs.items()]
    lines = [f"module registered (input logic clock, {', '.join(ports)});"]
    lines += [f"logic [{bits - 1}:0] {name};" for name, bits in (inputs | outputs).items()]
    lines += [f"always_ff @(posedge clock) {name} <= {name}_pin;" for name in inputs]
    lines += [f"always_ff @(posedge clock) {name}_pin <= {name};" for name in outputs]
    return "\n".join([*lines, f"{module.name} sampler (.*);", "endmodule", ""])


def measure(module: Module, folder: Path, nextpnr: str, placements: int) -> dict[str, float]:
    """The resources on the 7 series, and the median clock rate in MHz on PART."""
    (folder / "module.sv").write_text(module.source + registered(module))
    (folder / "cores").symlink_to(CORES)
    cores = " ".join(f"cores/{path.name}" for path in sorted(CORES.glob("*.sv")))
    script = [
        f"read_verilog -sv {cores} module.sv",
        # Reading a large table is slow, so both families start from one reading.
        "hierarchy -top registered; proc; opt_clean; memory_collect; design -save read",
        f"synth_xilinx -family xc7 -flatten -noiopad -top {module.name}; tee -q -o cells.json stat -json",
        "design -load read; synth_ecp5 -top registered -json ecp5.json",
    ]
    call("yosys", "-q", "-p", "; ".join(script), folder=folder)
    cells = Counter(json.loads((folder / "cells.json").read_text())["design"]["num_cells_by_type"])
    if unknown := set(cells).difference(UNCOUNTED, *RESOURCES.values()):
        raise RuntimeError(f"Yosys used cells that are not counted: {', '.join(sorted(unknown))}")
    figures: dict[str, float] = {
        resource: sum(cells[cell] * share for cell, share in shares.items()) for resource, shares in RESOURCES.items()
    }

    rates = []
    for seed in range(1, placements + 1):
        flags = ["--json", "ecp5.json", "--report", "timing.json", "--freq", "250", "--timing-allow-fail"]
        call(nextpnr, *PART_FLAGS, *flags, "--seed", str(seed), "--log", "nextpnr.log", "--quiet", folder=folder)
        [clock] = json.loads((folder / "timing.json").read_text())["fmax"].values()
        rates.append(clock["achieved"])
    return figures | {"mhz": round(statistics.median(rates), 1)}
