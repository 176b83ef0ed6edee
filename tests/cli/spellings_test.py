"""Each spelling of each kind of input gives what the plain file gives.

A lattice vector's stream is keyed by a digest of the basis and the center, so any misread changes the output.
"""

import json
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

import command
from case import KEY, SEED, SMALL_TABLES, Case, integers, npy

Spellings = Iterator[tuple[str, str | bytes]]

G = [12, -3, 0, 1250]
NUMBER_FORMS: dict[str, Callable[[int], str]] = {
    "savetxt": lambda v: f"{v:.18e}",
    "point": lambda v: f"{v}.0",
    "plus": lambda v: f"{v:+}",
    "unicode minus": lambda v: str(v).replace("-", "\u2212"),
    "quoted": lambda v: f'"{v}"',
    "hex": hex,
    "numpy scalar": lambda v: f"np.int64({v})",
}


def table_spellings(rows: Sequence[Sequence[int]]) -> Spellings:
    def table(separator: str = " ", form: Callable[[int], str] = str, end: str = "\n") -> str:
        return "".join(separator.join(map(form, row)) + end for row in rows)

    for separator in [",", ", ", ";", "\t", " | ", "   "] if len(rows[0]) > 1 else []:
        yield f"separator {separator!r}", table(separator)
    for name, form in NUMBER_FORMS.items():
        yield name, table(form=form)
    for encoding in ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le"]:
        yield encoding, ("\ufeff" + table(form=NUMBER_FORMS["unicode minus"], end="\r\n")).encode(encoding)
    yield "CR", table(end="\r")
    yield "no last line end", table().strip()
    yield "aligned", table(form=lambda v: f"{v:7}")
    yield "blank lines", "\n \n" + table(end="\n\n,,\n")
    yield "trailing separator", table(",", end=",\n")
    yield "comments", "# 1 2\n% 3\n" + table(end=" # 4\n// 5\n")
    yield "fence", "```csv\n" + table() + "```\n"
    yield "title and header", 'Run 7 of the sieve\n""\nN = 4\nc0,c1\n' + table(",")
    yield "settings", "mu = 12.5, sigma = 1.75\nseed: 7; runs: 3\n" + table()
    yield "header in Windows-1252", ("Koeffizient für g\n" + table()).encode("cp1252")


def npy_spellings(values: Sequence[int], shape: tuple[int, ...]) -> Spellings:
    for kind in ["<i8", ">i4", "<i2", "<f8", ">f4"]:
        yield f"npy {kind}", npy(values, shape, kind)


def list_spellings(values: Sequence[int]) -> Spellings:
    words = " ".join(map(str, values))
    yield from table_spellings([values])
    yield from ((f"column, {name}", text) for name, text in table_spellings([[v] for v in values]))
    yield from npy_spellings(values, (len(values),))
    yield "npy column", npy(values, (len(values), 1))
    yield "NTL", f"[{words}]"
    yield "FLINT", f"{len(values)}  {words}"
    yield "tuple", str(tuple(values))
    yield "braces", "{" + ", ".join(map(str, values)) + "}"
    yield "JSON", json.dumps(values, indent=1)
    yield "JSON object", json.dumps({"g": [str(v) for v in values]}, indent=1)
    yield "JSON object with a last comma", f'{{"g": {values},\n}}'
    yield "assignment", f"g := {values};"
    yield "repr", f"array({values},\n      dtype=object)"
    yield "Sage", f"vector(ZZ, {values})"
    yield "NumPy's floats, wrapped", "[" + "\n ".join(f"{v}." for v in values) + "]"
    yield "R's column", '"x"\n' + words.replace(" ", "\n")
    yield "R's column under a title", 'Run 7 of the sieve\n""\nx\n' + words.replace(" ", "\n")


def matrix_spellings(rows: list[list[int]]) -> Spellings:
    shape = (len(rows), len(rows[0]))
    bracketed = ["[" + " ".join(map(str, row)) + "]" for row in rows]
    yield from table_spellings(rows)
    yield from npy_spellings(sum(rows, []), shape)
    yield "Fortran order", npy([v for column in zip(*rows, strict=True) for v in column], shape, fortran=True)
    yield "JSON", json.dumps(rows)
    yield "indented JSON", json.dumps({"rows": rows}, indent=2)
    yield "fplll", "[" + "\n".join(bracketed) + "\n]"
    yield "Sage", "\n".join(bracketed)


def written_out() -> Spellings:
    for text in [
        "1250*x^3 - 3*x + 12",
        "12-3*X+1250*X**3",
        "12 - 3 x + 1250 x^3",
        "1250x^3 -3x +12",
        "g = 1250*xbar^3 -\n  3*xbar\n  + 12",
        "12*x^0 + -3*x^1 + 0*x^2 + 1.25e+03*x^3",
        "1250*zeta8^3 \u2212 3*zeta8 + 12",
    ]:
        yield text, text


class SpellingsTest(Case):
    def check(self, args: Sequence[str], plain: str, *spellings: Spellings | Mapping[str, str | bytes]) -> None:
        """`args` ends with the flag that takes the file."""
        expected = command.run(*args, "-", stdin=plain)
        self.assertNotEqual(expected, command.run(*args, "-", stdin=plain.replace("12", "13")))
        for group in spellings:
            for name, content in dict(group).items():
                with self.subTest(name):
                    self.assertEqual(command.run(*args, self.write("input", content)), expected)

    def peikert(self, *args: str) -> list[str]:
        return ["peikert", "--sigma", "1e5", *SEED, *SMALL_TABLES, *args]

    def preimage(self, *args: str) -> list[str]:
        return ["preimage", "--key", self.write("key", json.dumps(KEY)), "--sigma", "1e3", *SEED, *SMALL_TABLES, *args]

    def test_polynomial(self) -> None:
        self.check(self.peikert("--g"), "12 -3 0 1250", list_spellings(G), written_out())

    def cosets(self) -> list[str]:
        return ["peikert", "--g", self.write("g", "3 1"), "--n", "8", "--sigma", "99", *SEED, *SMALL_TABLES, "--cosets"]

    def test_a_run_of_plain_integers_reads_as_its_words_do(self) -> None:
        """Semicolons take no short cut. The rows span several blocks of the file."""
        choose = random.Random(1).choice
        edges = ["+7", "12.0", "1e3", "0x1f", "2^70", "8/2", "0", "-0", "-07", "0017", str(2**63 - 1), str(2**63)]

        def word() -> str:
            size = choose(range(1, 20))
            plain = choose(["", "-"]) + choose(["9" * size, str(choose(range(10 ** (size - 1), 2 * 10 ** (size - 1))))])
            return choose(edges) if choose(range(12)) == 0 else plain

        rows = [[word() for _ in range(8)] for _ in range(2000)]

        def table(gap: str, line: str = "{}\n") -> str:
            return "".join(line.format(gap.join(row)) for row in rows)

        forms = {"spaces": table(" "), "tabs": table("\t"), "printf": table(" ", "{} \r\n")}
        forms["lists"] = "[" + table(", ", "[{}], ") + "]"
        self.check(self.cosets(), table(";"), forms)
        self.check([*self.cosets()[:-1], "--centers"], table(";"), {"spaces": forms["spaces"]})
        rows = [row for row in rows if "0017" not in row]
        self.check(self.cosets(), table(";"), {"commas": table(",")})
        self.check(self.cosets(), "12;8;7;6;5;4;3;0\n" * 2, {"FLINT": "7  12 8 7 6 5 4 3\n" * 2})

    def test_a_run_of_plain_integers_hides_no_fault(self) -> None:
        good = "1 2 3 4 5 6 7 8\n"
        for row, cause in [
            ("1 2 3 4 005 6 7 8", "2:9: '005' may be a number"),
            ("1,2,3,4,5,6,7,08", "2:15: '08' may be a number"),
            ("1 2 3 4,5 6 7 8", "2:9: expected a space"),
            ("1, 2, 3, 4,,5, 6, 7, 8", "an empty cell"),
            ("\t1        2        3\t4\t5\t6\t7\t8", "an empty cell"),
            ("1 2 3 4 5 6 7 8 9", "9"),
            ("1 2 3 4 5 6 7 8.5", "is not an integer"),
            ("1 2 3 4 5:1 6 7 8", "5:1"),
            ("1 2 3 4 12345678:1 6 7 8", "12345678:1"),
            ("1 2 3 4 - 6 7 8", "4 - 6"),
            ("7  2 3 4 5 6 7 8", "FLINT's length or a value"),
            ("1 2 3 4 5 6 7 8.000", "ends in .000"),
        ]:
            with self.subTest(row):
                self.assert_refused([*self.cosets(), self.write("u", f"{good}{row}\n{good * 3}")], cause)

    def test_trailing_zeros_left_off(self) -> None:
        short = {"list": "12 -3", "NTL": "[12 -3]", "FLINT": "2  12 -3", "sum": "-3*x + 12", "npy": npy([12, -3], (2,))}
        g = self.write("g", "3 1 0 1")
        for args in [self.peikert("--n", "4", "--g"), self.peikert("--n", "4", "--g", g, "--coset")]:
            self.check(args, "12 -3 0 0", short, {"column": "12\n-3\n"})
        self.check(self.preimage("--n", "4", "--targets"), "12 -3 0 0", short)

    def test_aligned_list_is_not_flints_form(self) -> None:
        self.check(self.peikert("--g"), "12 5 -3 10", {"%2d": "12  5 -3 10"})

    def test_integer_matrix(self) -> None:
        others = {"PARI": "[12,-3;5,1250]", "MATLAB": "B = [12 -3; 5 1250];", "FLINT": "2 2  12 -3 5 1250"}
        self.check(self.peikert("--basis"), "12 -3\n5 1250", matrix_spellings([[12, -3], [5, 1250]]), others)

    def test_polynomial_matrix(self) -> None:
        plain = "[[[12,-3],[0,1]],[[0,0],[5,7]]]"
        whole = {
            "Sage": "[-3*x + 12       x]\n[        0 7*x + 5]",
            "list of sums": "[[12 - 3*x, x], [0, 5+7*x]]",
            "CSV": '"12 - 3*x",x\n0,7*x + 5',
            "no outer brackets": "[12 -3] [0 1]\n[0 0] [5 7]",
            "npy": npy([12, -3, 0, 1, 0, 0, 5, 7], (2, 2, 2)),
            "Fortran order": npy([12, 0, 0, 5, -3, 0, 1, 7], (2, 2, 2), fortran=True),
        }
        self.check(self.peikert("--basis"), plain, whole)
        self.check(self.peikert("--n", "2", "--basis"), plain, {"NTL": "[[[12 -3] [0 1]]\n[[] [5 7]]\n]"})

    def test_center_and_coset(self) -> None:
        g = self.write("g", "3 1 0 1")
        for flag in ["--center", "--coset"]:
            self.check(self.peikert("--g", g, flag), "12 -3 0 1250", list_spellings(G), written_out())

    def test_fractional_center(self) -> None:
        same = {
            "sum": "12*x^3 - 1/4*x + 1/2",
            "FLINT": "4  1/2 -1/4 0 12",
            "npy": npy([0.5, -0.25, 0, 12], (4,), "<f8"),
        }
        self.check(self.peikert("--g", self.write("g", "3 1 0 1"), "--center"), "0.5 -0.25 0 12", same)

    def test_center_of_rank_two(self) -> None:
        basis = self.write("basis", "[[[3,1],[0,1]],[[0,0],[5,7]]]")
        same = {"rows": "12 -3\n5 0", "lists": "[[12,-3],[5,0]]", "sums": "12-3*x\n5", "tuple": "(-3*x + 12, 5)"}
        self.check(self.peikert("--basis", basis, "--center"), "12 -3 5 0", same, {"column": "12\n-3\n5\n0"})

    def test_centers(self) -> None:
        args = ["sample", "--sigma", "0.1", *SEED, *SMALL_TABLES, "--centers"]
        # At this width any other draw has a chance below 2^-70.
        self.assertEqual(integers(command.run(*args, "-", stdin="12 -3 0 1250")), G)
        self.check(args, "12 -3 0 1250", list_spellings(G))

    def test_targets(self) -> None:
        rows = [G, [5, 0, 0, 0], [1, 2, 3, 0]]
        others = {
            "sums": "1250*x^3 - 3*x + 12\n5\n3*x^2 + 2*x + 1",
            "FLINT": "4  12 -3 0 1250\n1  5\n3  1 2 3",
            "JSON lines": "\n".join(json.dumps({"u": row}) for row in rows),
        }
        self.check(self.preimage("--targets"), "12 -3 0 1250\n5 0 0 0\n1 2 3 0", matrix_spellings(rows), others)
        one = {"column": "12\n-3\n0\n1250", "npy": npy(G, (4,))}
        self.check(self.preimage("--targets"), "12 -3 0 1250", one, written_out())

    def test_an_array_of_targets_reads_as_its_text_does(self) -> None:
        """Rows of an array take a short cut. These span several blocks, and some values do not fit it."""
        args = self.preimage("--format", "npy", "--targets")
        for kind, edges in {
            "<i8": [-(2**63), 2**63 - 1],
            ">u8": [2**63, 2**64 - 1],
            "<u2": [65535],
            "|i1": [-128, 127],
            "<f8": [2**53 - 1, -5],
        }.items():
            values = [i * 7 % 120 for i in range(10000)]
            values[9001 : 9001 + len(edges)] = edges
            text = "\n".join(" ".join(map(str, values[i : i + 4])) for i in range(0, len(values), 4))
            array = self.write("array", npy(values, (len(values) // 4, 4), kind))
            self.assertTrue(self.binary(*args, array) == self.binary(*args, self.write("text", text)), kind)

    def test_a_center_or_a_coset_in_each_row(self) -> None:
        basis = self.write("basis", "[[[3,1],[0,1]],[[0,0],[5,7]]]")
        rows = [[12, -3, 5, 0], [0, 1, 2**80, -7]]
        small = {
            "npy": npy([12, -3, 5, 0, 0, 1, 9, -7], (2, 2, 2)),
            "floats": npy([12, -3, 5, 0, 0, 1, 9, -7], (2, 4), "<f8"),
        }
        same = {
            "JSON": json.dumps(rows),
            "nested": json.dumps([[row[:2], row[2:]] for row in rows]),
            "nested lines": "\n".join(json.dumps([row[:2], row[2:]]) for row in rows),
            "sums": "(-3*x + 12, 5)\n(x, -7*x + 2^80)",
        }
        for flag in ["--centers", "--cosets"]:
            args = self.peikert("--basis", basis, flag)
            self.check(args, "12 -3 5 0\n0 1 2^80 -7", same)
            self.check(args, "12 -3 5 0\n0 1 9 -7", small)
            self.check(args, "12 -3 5 0", {"column": "12\n-3\n5\n0"})
            self.assert_refused([*args, "-"], "4 numbers or 2 polynomials, found 3", stdin="12 -3 5")
            self.assert_refused([*args, "-"], "2 polynomials in the brackets", stdin="[12, -3]\n[5, 0]")
        exact = {"fractions": "12/10 -1/4 5 0", "long": "1.2000000000000000000000000 -0.25 5 0"}
        self.check(self.peikert("--basis", basis, "--centers"), "0.12e1 -0.25 5 0", exact)

    def test_a_binary_key_is_not_taken_for_text(self) -> None:
        command.run("keygen", "--n", "512", "--q", "12289", "-o", "key", *SEED)
        key = json.loads(Path("key").read_text())
        fields = [(v, bits) for name, bits in [("f", 6), ("g", 6), ("F", 8)] for v in key[name]]
        body = int("".join(f"{v % 2**bits:0{bits}b}" for v, bits in fields), 2).to_bytes(1280, "big")
        expected = command.run("preimage", "--least-sigma", "--key", "key")
        for content in [body, b"\x59" + body, ("59" + body.hex()).encode("utf-16")]:
            self.assertEqual(command.run("preimage", "--least-sigma", "--key", self.write("key", content)), expected)

    def test_key_and_seed_files(self) -> None:
        targets = ["--targets", self.write("targets", "1 2 3 4"), "--sigma", "1e3"]
        expected = command.run("preimage", "--key", self.write("key", json.dumps(KEY)), *targets, *SEED)
        for encoding in ["utf-8-sig", "utf-16"]:
            self.write("key", json.dumps(KEY, indent=1).encode(encoding))
            self.write("seed", f" 0x{SEED[1]}\r\n".encode(encoding))
            self.assertEqual(command.run("preimage", "--key", "key", *targets, "--seed-file", "seed"), expected)

    def test_long_files_cross_every_buffer(self) -> None:
        values = [(-1) ** i * (i * 7919 % 100003) for i in range(30000)]
        column = "\r\n".join(map(str, values)).replace("-", "\u2212")
        flint = f"{len(values)}  " + " ".join(map(str, values))
        for content in [column, column.encode("utf-16"), json.dumps(values), flint, npy(values, (len(values),))]:
            output = command.run("sample", "--sigma", "0.1", *SEED, "--centers", self.write("centers", content))
            self.assertTrue(integers(output) == values)

    def test_a_read_may_end_inside_a_character_or_a_line_end(self) -> None:
        line = "\u22121\r\n".encode()
        for shift in range(len(line)):
            path = self.write("centers", b" " * shift + line * 2000 + b"?")
            self.assert_refused(["sample", "--sigma", "1", *SMALL_TABLES, "--centers", path], "centers:2001:1: '?'")

    def test_a_skipped_header_and_a_guessed_degree_are_reported(self) -> None:
        self.assertIn("input:1: skipped 'g' as", command.attempt(*self.peikert("--g", "-"), stdin="g\n1 2").stderr)
        self.assertIn("took N = 4", command.attempt(*self.peikert("--g", "-"), stdin="x^3 + 2").stderr)

    def test_a_lone_variable_is_a_polynomial_and_is_reported(self) -> None:
        center = self.peikert("--g", self.write("g", "3 1 0 1"), "--center")
        for args in [self.peikert("--n", "4", "--g"), center, self.preimage("--targets")]:
            done = command.attempt(*args, "-", stdin="x\n")
            self.assertEqual(done.stdout, command.run(*args, "-", stdin="0 1 0 0"))
            self.assertIn("input:1: read this lone variable as a polynomial", done.stderr)
        self.check(self.preimage("--targets"), "0 1 0 0\n12 1 0 0", {"first of several": "x\nx + 12"})
        self.check(self.preimage("--targets"), "0 1 0 0\n12 0 0 0", {"marked as a target": "1*x\n12"})
