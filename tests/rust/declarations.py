"""Holds rust/src/ffi.rs to the installed C headers, by translating it into assertions for the C compiler."""

import re
import shlex
import subprocess
import unittest
from collections.abc import Iterator
from pathlib import Path

SOURCE = (Path(__file__).resolve().parents[2] / "rust/src/ffi.rs").read_text()
HEADERS = "#include <offcenter/c/gadget.h>\n#include <offcenter/c/ntru.h>\n"
SCALARS = {
    "c_char": "char",
    "c_int": "int",
    "c_uint": "unsigned",
    "c_void": "void",
    "f64": "double",
    "i64": "int64_t",
    "u64": "uint64_t",
    "u8": "uint8_t",
    "usize": "size_t",
}
SIGNATURE = r"\(([^()]*)\)(?:\s+-> ([^;]+))?;"


def compile_c(text: str, *flags: str) -> subprocess.CompletedProcess[str]:
    include = shlex.split(subprocess.check_output(["pkg-config", "--cflags", "offcenter"], text=True))
    command = ["cc", "-x", "c", *include, *flags, "-"]
    return subprocess.run(command, input=HEADERS + text, capture_output=True, text=True, check=False)


def c_type(rust: str) -> str:
    if pointer := re.fullmatch(r"\*(const|mut) (.+)", rust):
        return c_type(pointer[2]) + (" const*" if pointer[1] == "const" else "*")
    return rust if rust.startswith("offcenter_") else SCALARS[rust]


def members(text: str) -> dict[str, str]:
    """The C type of each parameter or field."""
    return {name: c_type(rust.strip()) for name, rust in re.findall(r"(\w+): ([^,]+)", text)}


def function_pointer(parameters: str, result: str) -> str:
    return f"{c_type(result or 'c_void')} (*)({', '.join(members(parameters).values()) or 'void'})"


def same(a: str, b: str) -> str:
    return f"__builtin_types_compatible_p({a}, {b})"


def claims(source: str, headers: str) -> Iterator[tuple[str, list[str]]]:
    """Each declaration's name, with what must hold for it in C."""
    for name, parameters, result in re.findall(r"pub fn (\w+)" + SIGNATURE, source):
        # The names tell apart two parameters of one type.
        theirs = re.search(rf"\b{name}\(([^()]*)\)", headers)
        names = re.findall(r"[ *](\w+)(?:\[\d+\])?\s*(?:,|$)", theirs[1]) if theirs else None
        agree = names == list(members(parameters))
        yield name, [same(f"__typeof__(&{name})", function_pointer(parameters, result)), str(int(agree))]
    for name, parameters, result in re.findall(r'pub type (\w+) = unsafe extern "C" fn' + SIGNATURE, source):
        yield name, [same(name, function_pointer(parameters, result))]
    for name, rust in re.findall(r"pub type (\w+) = (\w+);", source):
        yield name, [same(name, c_type(rust))]
    for name, value in re.findall(r"pub const (\w+): offcenter_status = (\d+);", source):
        yield name, [f"{name} == {value}"]
    for name, value in re.findall(r'pub const (\w+): &CStr = c("[^"]*");', source):
        yield name, [str(int(f"#define {name} {value}\n" in headers))]
    for name, body in re.findall(r"#\[repr\(C\)\]\n.*\npub struct (\w+) \{([^}]*)\}", source):
        fields = members(body)
        theirs = re.search(rf"typedef struct \{{([^}}]*)\}} {name};", headers)
        agree = theirs is not None and re.findall(r"(\w+);", theirs[1]) == list(fields)
        types = [same(f"__typeof__((({name}*)0)->{field})", type_) for field, type_ in fields.items()]
        yield name, [*types, str(int(agree))]


def complaints(source: str) -> str:
    found = dict(claims(source, compile_c("", "-E", "-P", "-dD").stdout))
    unread = set(re.findall(r"pub (?:fn|type|const|struct) (\w+)", source)) - set(found)
    lines = [f'_Static_assert({" && ".join(holds)}, "{name}");\n' for name, holds in found.items()]
    return " ".join(unread) + compile_c("".join(lines), "-fsyntax-only").stderr


class DeclarationsTest(unittest.TestCase):
    def test_they_are_the_headers(self) -> None:
        self.assertEqual(complaints(SOURCE), "")

    def test_each_kind_of_difference_is_caught(self) -> None:
        for right, wrong, name in [
            ("seed: u64", "seed: i64", "offcenter_rng_from_seed"),
            ("position: u64, vector_index: u64", "vector_index: u64, position: u64", "offcenter_rng_seek"),
            ("-> *const c_char", "-> *mut c_char", "offcenter_message"),
            ("pub is_s: c_int", "pub is_s: usize", "offcenter_width"),
            ("    pub is_gadget: c_int,\n", "", "offcenter_trapdoor_shape"),
            ("#[repr(C)]\n#[derive", "#[derive", "offcenter_number"),
            ("size: usize) -> c_int", "size: c_int) -> c_int", "offcenter_generator"),
            ("offcenter_status = 3", "offcenter_status = 9", "OFFCENTER_PARSE_ERROR"),
            ('c"lazy"', 'c"twin"', "OFFCENTER_LAZY"),
        ]:
            with self.subTest(name):
                self.assertIn(name, complaints(SOURCE.replace(right, wrong)))


if __name__ == "__main__":
    unittest.main()
