"""Draws charts from the benchmarks' CSV files.

`bench centered` gives rate-against-memory.svg and rate-by-sampler.svg, `bench peikert` peikert-rate.svg, and
`bench wide` cost-by-bits.svg.
"""

import argparse
import csv
import math
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import EngFormatter, NullLocator

COLUMNS = ("algorithm", "n", "sigma", "mode", "ns", "bytes")
# Okabe and Ito's palette, which colour-blind readers can tell apart.
COLORS = ("#0072b2", "#009e73", "#e69f00", "#cc79a7", "#56b4e9", "#d55e00", "#000000", "#888888")
# The widths of the discrete Ziggurat paper's Figure 3.
MEMORY_SIGMAS = (10, 32, 1000, 160000)
SAMPLER_SIGMAS = (3.33, 215, 160000)


@dataclass(frozen=True)
class Row:
    algorithm: str
    variant: str
    sweep: str
    n: int
    sigma: float
    rate: float  # samples, or coefficients, a second
    table_bytes: int
    bits: float  # of the size that a sweep of `bench wide` varies

    @property
    def is_baseline(self) -> bool:
        return self.algorithm.startswith("baseline-")

    @property
    def label(self) -> str:
        return f"{self.algorithm}, {self.variant}" if self.variant else self.algorithm


def read_rows(path: Path) -> list[Row]:
    """The batch rows of one file. Raises ValueError, with the place, if it is not a benchmark's."""
    rows = []
    with path.open(newline="", encoding="utf-8", errors="replace") as file:
        reader = csv.DictReader(file, restval="")
        if missing := [name for name in COLUMNS if name not in (reader.fieldnames or ())]:
            raise ValueError(f"{path}: no column '{missing[0]}'; write the file with `./run bench SUITE --csv FILE`")
        for line in reader:
            try:
                ns = float(line["ns"])
                if not 0 < ns < math.inf:
                    raise ValueError(f"ns must be positive and finite, got {line['ns']}")
                variant = line.get("form") or line.get("setting", "")
                numbers = int(line["n"]), float(line["sigma"]), 1e9 / ns, int(line["bytes"])
                bits = float(line.get("bits") or 0)
            except ValueError as error:
                raise ValueError(f"{path}:{reader.line_num}: {error}") from error
            if line["mode"] == "batch":
                rows.append(Row(line["algorithm"], variant, line.get("sweep", ""), *numbers, bits))
    return rows


def by_label(rows: Iterable[Row]) -> dict[str, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row.label].append(row)
    return groups


def panels(rows: list[Row], wanted: tuple[float, ...]) -> list[float]:
    """The wanted widths that were measured, or else some that were."""
    measured = sorted({row.sigma for row in rows})
    return [sigma for sigma in wanted if sigma in measured] or measured[: len(wanted)]


def rate_axis(axes: Axes, label: str) -> None:
    axes.set_yscale("log")
    axes.yaxis.set_major_formatter(EngFormatter())
    axes.set_ylabel(label)
    axes.grid(color="#e5e5e5")
    axes.minorticks_off()


def rate_against_memory(rows: list[Row]) -> Figure | None:
    sweep = sorted((row for row in rows if row.sweep == "rectangles"), key=lambda row: row.table_bytes)
    if not sweep:
        return None
    others = by_label(
        row
        for row in rows
        if row.n == 1 and row.table_bytes > 0 and row.algorithm != "ziggurat" and "rounded" not in row.algorithm
    )
    sigmas = panels(sweep, MEMORY_SIGMAS)
    figure = Figure(figsize=(9, 5.6))
    grid = figure.subplots(2, 2, sharex=True, sharey=True).flatten()
    legend = {}
    for axes, sigma in zip(grid, sigmas, strict=False):
        curve = [(row.table_bytes, row.rate) for row in sweep if row.sigma == sigma]
        (legend["ziggurat, by rectangles"],) = axes.plot(*zip(*curve, strict=True), "o-", color=COLORS[0], ms=3)
        for (label, group), color, marker in zip(others.items(), cycle(COLORS[1:]), cycle("sD^v<>PX*h")):
            if points := [(row.table_bytes, row.rate) for row in group if row.sigma == sigma]:
                (legend[label],) = axes.plot(*zip(*points, strict=True), marker, color=color, ms=5)
        axes.set(title=f"σ = {sigma:g}", xscale="log", xlabel="table size")
        axes.xaxis.set_major_formatter(EngFormatter("B"))
        rate_axis(axes, "samples a second")
        axes.label_outer()
    for axes in grid[len(sigmas) :]:
        axes.set_visible(False)
    figure.legend(legend.values(), legend.keys(), loc="center right")
    figure.suptitle("Rate against memory, around 0, on one thread")
    figure.tight_layout(rect=(0, 0, 0.76, 1))
    return figure


def rate_by_sampler(rows: list[Row]) -> Figure | None:
    if not any(row.algorithm == "ziggurat" and not row.sweep for row in rows) or any(row.bits for row in rows):
        return None
    defaults = [row for row in rows if row.n == 1 and not row.sweep]
    sigmas = panels(defaults, SAMPLER_SIGMAS)
    groups = by_label(row for row in defaults if row.sigma in sigmas)
    kinds = {"this library": COLORS[0], "baseline": COLORS[7], "rounded normal: another law": COLORS[2]}
    figure = Figure(figsize=(9, 1.4 + 0.24 * len(groups)))
    for axes, sigma in zip(
        figure.subplots(1, len(sigmas), sharex=True, sharey=True, squeeze=False)[0], sigmas, strict=True
    ):
        for place, group in enumerate(groups.values()):
            for row in [row for row in group if row.sigma == sigma][:1]:
                color = list(kinds.values())[row.is_baseline + ("rounded" in row.algorithm)]
                millions = row.rate / 1e6
                text = f"{millions:.0f}" if millions >= 10 else f"{millions:.2g}"
                axes.bar_label(axes.barh(place, millions, color=color), [text], padding=2, fontsize=8)
        axes.set(title=f"σ = {sigma:g}", xlabel="million samples a second", ylim=(len(groups) - 0.4, -0.6))
        axes.set_yticks(range(len(groups)), [label.removeprefix("baseline-") for label in groups])
        axes.tick_params(left=False)
        axes.margins(x=0.15)
    figure.legend([Patch(color=color) for color in kinds.values()], kinds, loc="lower center", ncol=3)
    figure.suptitle("Rate by sampler, around 0, in batches on one thread")
    figure.tight_layout(rect=(0, 0.05, 1, 1))
    return figure


def peikert_rate(rows: list[Row]) -> Figure | None:
    lattice = sorted((row for row in rows if row.n > 1 and not row.sweep), key=lambda row: row.n)
    if not lattice:
        return None
    figure = Figure(figsize=(8, 4))
    axes = figure.subplots()
    for (label, group), color, marker in zip(by_label(lattice).items(), cycle(COLORS), cycle("osD^v")):
        style = marker + ("--" if group[0].is_baseline else "-")
        axes.plot([row.n for row in group], [row.rate / row.n for row in group], style, color=color, label=label, ms=4)
    degrees = sorted({row.n for row in lattice})
    axes.set(title="Peikert's sampler, on one thread", xscale="log", xlabel="ring degree N")
    axes.set_xticks(degrees, map(str, degrees))
    axes.xaxis.set_minor_locator(NullLocator())
    rate_axis(axes, "vectors a second")
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    figure.tight_layout()
    return figure


def cost_by_bits(rows: list[Row]) -> Figure | None:
    labels = {"sigma": "σ", "center": "the center", "condition": "σ over a skewed basis's least singular value"}
    sweeps = {label: [row for row in rows if row.sweep == sweep and row.bits] for sweep, label in labels.items()}
    if not any(sweeps.values()):
        return None
    figure = Figure(figsize=(8, 4))
    axes = figure.subplots()
    for (label, group), color, marker in zip(sweeps.items(), COLORS, "osD", strict=False):
        axes.plot(
            [row.bits for row in group], [1e9 / row.rate for row in group], marker + "-", color=color, label=label, ms=4
        )
    axes.set(title="Peikert's sampler at N = 1024, on one thread", xscale="log", xlabel="bits")
    ticks = [2**exponent for exponent in range(4, 13)]
    axes.set_xticks(ticks, map(str, ticks))
    rate_axis(axes, "ns a coefficient")
    axes.legend(title="Bits of", alignment="left")
    figure.tight_layout()
    return figure


CHARTS: dict[str, Callable[[list[Row]], Figure | None]] = {
    "rate-against-memory": rate_against_memory,
    "rate-by-sampler": rate_by_sampler,
    "peikert-rate": peikert_rate,
    "cost-by-bits": cost_by_bits,
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="./run charts", description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, metavar="CSV")
    parser.add_argument("-o", "--output", type=Path, default=Path(), metavar="DIRECTORY", help="default: this one")
    parser.add_argument("--format", choices=("svg", "png"), default="svg")
    arguments = parser.parse_args()
    # Text stays text, and identifiers are fixed, so that the files are small and change only with the figures.
    rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "offcenter", "font.size": 9, "legend.frameon": False})
    rcParams["font.sans-serif"] = ["DejaVu Sans", "Verdana"]
    rcParams.update({"axes.spines.top": False, "axes.spines.right": False, "axes.axisbelow": True})
    try:
        files = [read_rows(path) for path in arguments.files]
        figures = {name: figure for rows in files for name, draw in CHARTS.items() if (figure := draw(rows))}
        if not figures:
            raise ValueError("nothing to draw: give the CSV file of `bench centered`, `bench peikert` or `bench wide`")
    except (OSError, ValueError, csv.Error) as error:
        print(f"charts: {error}", file=sys.stderr)
        return 2
    try:
        arguments.output.mkdir(parents=True, exist_ok=True)
        for name, figure in figures.items():
            path = arguments.output / f"{name}.{arguments.format}"
            figure.savefig(path, metadata={"Date": None, "Creator": None})
            print(path)
    except OSError as error:
        print(f"charts: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
