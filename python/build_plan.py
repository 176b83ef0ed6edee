"""Reads the BUILD files and .bazelrc without Bazel, so that a pip build compiles what Bazel does, and as Bazel does.

It prints CMake, which writes each folder's unit. A BUILD file is valid Python, and runs here with rules that only
note their arguments.
"""

import builtins
import shlex
from collections.abc import Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parents[1]

Target = dict[str, Any]


def ignore(*_: object, **__: object) -> None:
    pass


ATTR = SimpleNamespace(output=ignore, label_list=ignore)


class Scope(dict[str, Any]):
    """The names that a BUILD file sees. Rules that compile nothing are ignored."""

    def __missing__(self, name: str) -> Any:
        return getattr(builtins, name, ignore)


def run(path: Path, names: dict[str, Any]) -> Scope:
    scope = Scope(names)
    exec(compile(path.read_text(encoding="utf-8"), path, "exec"), scope)
    return scope


def read_package(package: str) -> dict[str, Target]:
    targets: dict[str, Target] = {}

    def rule(name: str, **arguments: Any) -> None:
        targets[name] = arguments

    def glob(include: Sequence[str], exclude: Sequence[str] = (), **_: bool) -> list[str]:
        def matches(patterns: Sequence[str]) -> set[str]:
            return {str(path.relative_to(ROOT / package)) for one in patterns for path in (ROOT / package).glob(one)}

        return sorted(matches(include) - matches(exclude))

    native = SimpleNamespace(package_name=lambda: package, glob=glob)
    macros = run(ROOT / "third_party" / "rules.bzl", dict(native=native, attr=ATTR, cc_library=rule, cc_binary=rule))
    macros["_unit"] = rule
    # Without the precompiled headers, each source shows that it includes what it uses.
    macros["_precompiled"] = lambda _, copts, deps: dict(copts=macros["COPTS"] + copts, deps=deps)
    run(ROOT / package / "BUILD", dict(macros, alias=rule, glob=glob))
    return targets


class Source(NamedTuple):
    flags: list[str]
    parts: list[str]  # what it includes, if it is a folder's unit


def sources(label: str) -> dict[str, Source]:
    """Each C++ file that goes into the target."""
    packages: dict[str, dict[str, Target]] = {}
    found: dict[str, Source] = {}
    seen, waiting = set(), [label]
    while waiting:
        label = waiting.pop()
        if label in seen or label.startswith("@"):
            continue
        seen.add(label)
        package, _, name = label.removeprefix("//").partition(":")
        if package not in packages:
            packages[package] = read_package(package)
        target = packages[package][name or Path(package).name]
        flags = [*(f"-D{define}" for define in target.get("local_defines", [])), *target.get("copts", [])]
        units = {one["out"]: one["srcs"] for one in packages[package].values() if "out" in one}
        for file in target.get("srcs", []):
            found[f"{package}/{file}"] = Source(flags, [f"{package}/{part}" for part in units.get(file, [])])
        needed = [target["actual"]] if "actual" in target else target.get("deps", [])
        waiting += [f"//{package}{one}" if one.startswith(":") else one for one in needed]
    return found


def common_flags() -> list[str]:
    lines = [shlex.split(line, comments=True) for line in (ROOT / ".bazelrc").read_text(encoding="utf-8").splitlines()]
    words = [word for line in lines if line[:1] == ["build"] for word in line]
    return [word.removeprefix("--copt=") for word in words if word.startswith("--copt=")]


def main() -> None:
    library = sources("//packaging:offcenter")
    command = {file: source for file, source in sources("//cli:offcenter").items() if file not in library}
    for name, files in [("library_sources", library), ("command_sources", command)]:
        for file, (flags, parts) in sorted(files.items()):
            path = ("${CMAKE_BINARY_DIR}/units/" if parts else "${root}/") + file
            if parts:
                includes = "".join(f'#include "{part}"\n' for part in parts)
                print(f'file(CONFIGURE OUTPUT "{path}" CONTENT [[{includes}]])')
            print(f'list(APPEND {name} "{path}")')
            options = ";".join(common_flags() + flags)
            print(f'set_source_files_properties("{path}" PROPERTIES COMPILE_OPTIONS [[{options}]])')
    exact = run(ROOT / "third_party" / "rules.bzl", dict(attr=ATTR))["COPTS"]
    print("set(binding_flags", *(flag for flag in exact if not flag.startswith("-W")), ")")


if __name__ == "__main__":
    main()
