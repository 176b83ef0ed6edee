"""Reads the module that `offcenter precompute hardware` exports."""

import re
import subprocess
from collections import defaultdict
from dataclasses import dataclass


@dataclass(frozen=True)
class Module:
    source: str
    name: str
    core: str
    ports: dict[str, int]  # the bits of `random`, `sample` and, if there is one, `center`
    parameters: dict[str, int]
    tables: dict[str, list[int]]

    @property
    def samples(self) -> int:
        """How many one transfer holds."""
        return 2 if self.core == "offcenter_box_muller" else 1


def parse(source: str) -> Module:
    heading = re.search(r"^module (\w+) \((.*?)\);.*?^  (offcenter_\w+) #\((.*?)\) core", source, re.M | re.S)
    if heading is None:
        raise ValueError("this is not a module from `offcenter precompute hardware`")
    name, ports, core, parameters = heading.groups()
    tables: dict[str, list[int]] = defaultdict(list)
    for table, body in re.findall(r"localparam logic \S+ (\w+?)(?:_from_\d+)? = \{(.*?)\};", source, re.S):
        tables[table] += [int(entry, 16) for entry in re.findall(r"[h_]([0-9a-f]+)", body)]
    return Module(
        source,
        name,
        core,
        {port: int(top) + 1 for top, port in re.findall(r"\[(\d+):0\] (\w+)", ports)},
        {parameter: int(value) for parameter, value in re.findall(r"\.(\w+)\((\d+)\)", parameters)},
        dict(tables),
    )


def export(command: str, *flags: str) -> Module:
    """Runs `command precompute hardware` with the flags. Raises ValueError if it refuses them."""
    done = subprocess.run([command, "precompute", "hardware", *flags], capture_output=True, text=True)
    if done.returncode != 0:
        raise ValueError(done.stderr.strip())
    return parse(done.stdout)
