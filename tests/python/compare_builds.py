"""Fails unless CMake compiles the files that Bazel does, with the same flags. Then it has CMake's commands read three.

compare_builds.py ROOT ACTIONS.json compile_commands.json
"""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

# Where headers and outputs are, warnings, and what Bazel adds so that builds repeat.
WITH_A_PATH = {"-include", "-iquote", "-isystem", "-c", "-o", "-MF", "-MT"}
IDLE = ("-I", "-W", "-MD", "-D__", "-DBAZEL_", "-fno-canonical", "-no-canonical", "-fPIC", "-fPIE", "-pthread")
CMAKES_OWN = ["-O3", "-DNDEBUG", "-std=c++20", "-fvisibility=hidden"]


def flags(words):
    pairs = zip(words[1:], words, strict=False)
    return [word for word, before in pairs if not {word, before} & WITH_A_PATH and not word.startswith(IDLE)]


def main():
    root, actions, commands = Path(sys.argv[1]), *(json.loads(Path(name).read_text()) for name in sys.argv[2:])
    bazel = {}
    for words in (action["arguments"] for action in actions["actions"]):
        # Before this come the defaults of Bazel's toolchain.
        start = next(i for i, word in enumerate(words) if word.startswith("-frandom-seed"))
        bazel[words[words.index("-c") + 1].rpartition("/bin/")[2]] = flags(words[start:])
    bazel = {file: words for file, words in bazel.items() if "third_party/precompiled/" not in file}
    commands = {os.path.relpath(command["file"], root).rpartition("/units/")[2]: command for command in commands}
    # The extension's own sources are not Bazel's: its one unit, and its allocator.
    commands = {
        file: command
        for file, command in commands.items()
        if file.endswith(".cc") and not file.startswith("packaging/")
    }
    cmake = {file: flags(shlex.split(command["command"])) for file, command in commands.items()}
    for words in cmake.values():
        for own in CMAKES_OWN:
            words.remove(own)

    different = [file for file in sorted(bazel | cmake) if bazel.get(file) != cmake.get(file)]
    if different or not bazel:
        sys.exit("\n".join(f"{file}: Bazel has {bazel.get(file)}, and CMake {cmake.get(file)}" for file in different))

    # A vector kernel includes itself by its path, and a unit includes others by theirs. The command is a target of
    # its own.
    texts = {file: Path(commands[file]["file"]).read_text(encoding="utf-8") for file in cmake}
    kernel = min((len(text), file) for file, text in texts.items() if "HWY_TARGET_INCLUDE" in text)[1]
    for file in [kernel, "formats/formats_unit.cc", "cli/main.cc"]:
        command = commands[file]
        subprocess.run([*shlex.split(command["command"]), "-fsyntax-only"], cwd=command["directory"], check=True)
    print(f"ok: pip and Bazel compile the same {len(bazel)} files with the same flags")


main()
