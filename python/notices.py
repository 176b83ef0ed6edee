"""Copies the notices of all that a wheel bundles into it. They come from the Debian packages that it was built with.

notices.py PLAIN BUNDLED, for the unpacked wheel before and after auditwheel
"""

import re
import subprocess
import sys
from importlib import metadata
from pathlib import Path

# Their code is compiled into the extension and the command.
HEADERS = ["CLI/CLI.hpp", "nlohmann/json.hpp"]


def output(*words: object) -> str:
    return subprocess.run(list(map(str, words)), capture_output=True, text=True, check=False).stdout


def package_of(file: Path) -> str:
    # dpkg may know a library under /lib or under /usr/lib.
    real = str(file.resolve())
    found = output("dpkg-query", "--search", real, real.removeprefix("/usr"))
    if not found:
        sys.exit(f"no Debian package holds {file}, so its notice is unknown; build with the system's libraries")
    return found.partition(":")[0]


def main() -> None:
    plain, bundled = map(Path, sys.argv[1:])
    programs = [*plain.glob("offcenter/*.so"), *plain.glob("*.data/scripts/*")]
    linked = {
        name.partition(".so")[0]: Path(path) for name, path in re.findall(r"(\S+) => (/\S+)", output("ldd", *programs))
    }
    # auditwheel adds a hash to each name.
    names = {re.sub(r"-[0-9a-f]{8}$", "", file.name.partition(".so")[0]) for file in bundled.glob("*.libs/*")}
    files = [linked[name] for name in sorted(names)] + [Path("/usr/include", header) for header in HEADERS]

    (information,) = bundled.glob("*.dist-info")
    folder = information / "licenses"
    folder.mkdir(exist_ok=True)
    lines = [
        "This wheel holds code of these Debian packages, unchanged. `apt-get source` gives the source of each.",
        "",
    ]
    for package in map(package_of, files):
        notice = Path("/usr/share/doc", package, "copyright").read_text(encoding="utf-8")
        (folder / package).write_text(notice, encoding="utf-8")
        for cited in re.findall(r"/usr/share/common-licenses/[\w.-]*\w", notice):
            (folder / Path(cited).name).write_bytes(Path(cited).read_bytes())
        lines.append(
            output("dpkg-query", "--show", "--showformat=${Package}: ${source:Package}=${source:Version}", package)
        )
    nanobind = {file.name: file for file in metadata.files("nanobind") or []}
    (folder / "nanobind").write_text(nanobind["LICENSE"].read_text(), encoding="utf-8")
    (folder / "robin-map").write_text(nanobind["robin_map.h"].read_text().partition("*/")[0] + "*/\n", encoding="utf-8")
    lines += ["", f"It also holds nanobind {metadata.version('nanobind')}, and the robin-map that comes with it."]
    (folder / "README").write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
