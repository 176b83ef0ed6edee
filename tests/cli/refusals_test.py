"""Bad input gets exit status 2 and one line that names the argument, or the file and line, and the cause."""

import json
from collections.abc import Sequence

import command
from case import KEY, SMALL_TABLES, Case, npy

# The content, the line or "line:column" that the message names (0 for none), and a part of the cause.
Refusals = Sequence[tuple[str | bytes, int | str, str]]

ANY_LIST: Refusals = [
    ("", 0, "no numbers"),
    ("coefficient\n", 0, "no numbers"),
    ("# 1\n1,5;2,5\n", "2:5", "expected ',' in front of '2', as earlier in the row, found ';'"),
    ("1,5 2,5", "1:5", "found a space"),
    ("[1,5\n2,5]", "2:1", "found a space"),
    ('"1,5","2"', "1:1", "'1,5' is not a finite number"),
    ("g = 10 20 3O " + "40 " * 12 + "50", "1:11", "'3O'"),
    ("1,034,5", 1, "thousands"),
    ("1 034 5", 1, "thousands"),
    ("1\u00a0234 5", 1, "no-break space"),
    ("1,,2,3", 1, "an empty cell"),
    (",1,2,3", 1, "an empty cell"),
    ("1\t\t2\t3", 1, "an empty cell"),
    ("\t1\t2\t3", 1, "an empty cell"),
    ('1\n""\n2', 2, "an empty cell"),
    ('value\n""\n2', 2, "an empty cell"),
    ("1\n#N/A\n2", 2, "found '#N/A'"),
    ("nan\n1\n2", 1, "not a finite number"),
    ("1\r\n\r\n-inf", 3, "not a finite number"),
    ("1 2O", 1, "'2O'"),
    ("\uff11\n2", 1, "outside ASCII"),
    ("value\nabout 0.5\n2", 2, "'about'"),
    ("1 - 2", 1, "'1 - 2'"),
    ("(1)\n(2)", 1, "negative amount"),
    ("[1 2 ... 7]", "1:6", "'...' is not"),
    ("\n[1, 2,\n3", "2:1", "expected ']' for this bracket, found the end"),
    ("[1, 2)", 1, "closes no bracket"),
    ("[1, [2]]", "1:5", "found '['"),
    ('1 "2', 1, "quote"),
    ("Fraction(1, 3)", 1, "Fraction"),
    ('{"f": [1, 2, 3, 4], "g": [3, 4]}', 1, "one list alone"),
    ("Count: 3\n1\n2\n3", 1, "title"),
    ("c3,c2,c1,c0\n1,2,3,4", 1, "rising order"),
    ("4  1 2 3", 1, "FLINT's length"),
    (" 3  1 -2 -3", 1, "FLINT's length"),
    ("2 17  1 2", 1, "modulus"),
    ("[3  7 1 2]", "1:2", "FLINT's form"),
    ("[[3  7 1 2]]", "1:3", "FLINT's form"),
    (b"1 2 3\0", "1:6", "found the byte 0"),
    (b"PK\3\4", 0, "workbook"),
    ("1 2".encode("utf-16-le"), "1:2", "byte-order mark"),
    ("1 2".encode("utf-16")[:-1], "1:3", "outside ASCII"),
    (npy([1, 2, 3, 4], (4,))[:-1], 0, "cut short"),
    (npy([1, 2], (2,)).replace(b"<i8", b"<c8"), 0, "type"),
    (npy([1, float("nan")], (2,), "<f8"), 0, "element 1"),
    (npy([], (2**40, 2**40)), 0, "damaged"),
    ("1 1e100001", 1, "exponent"),
    ("1 " + "9" * 100001, 1, "100000 characters"),
    ("[" * 17, 1, "nest"),
]

INTEGER_LIST: Refusals = [
    ("1 2.5", 1, "not an integer"),
    ("1 1.23457E+11", 1, "rounded"),
    (f"1 {2**60 + 1:.18e}", 1, "rounded"),
    ("1 2^70.5", 1, "rounded"),
    (npy([1, 2**53], (2,), "<f8"), 0, "rounded"),
    (npy([1, 2**24], (2,), "<f4"), 0, "rounded"),
    ("2.000 17", 1, "thousands"),
    ("x^2 + y", 1, "two variables"),
    ("x -1 -2", 1, "twice"),
    ("x^-1", 1, "expected a polynomial"),
    ("3*x +", 1, "expected a polynomial"),
    ("2*(x + 1)", 1, "found '('"),
    ("x^99999999999999999999", 1, "too high"),
    ("1e100000 " * 4000, 1, "bytes in all"),
]


class FileTest(Case):
    def check(self, args: Sequence[str], *groups: Refusals) -> None:
        for content, line, cause in (refusal for group in groups for refusal in group):
            with self.subTest(content[:40]):
                done = command.attempt(*args, self.write("data.txt", content))
                self.assertEqual((done.returncode, done.stdout), (2, ""), done.stderr)
                place = rf":{line}(:\d+)?" if line else ""
                self.assertRegex(done.stderr, rf"\Aoffcenter: data\.txt{place}: [^\n]*\n\Z")
                self.assertIn(cause, done.stderr)

    def test_polynomial(self) -> None:
        own = [
            ("1 2 3", 1, "power of two"),
            ("1,5\n2,5\n", "1:3", "this has 2 cells"),
            ("x^2 + 1", 1, "found 3; only with --n"),
            ("1  5", 1, "--n"),
            ("0 12\n1 -3", 1, "one row or one column"),
            ("x + 1\nx - 1", 1, "a polynomial"),
            (npy([1, 2], (2,)) + b"\0", 0, "more data"),
            ("0 0", 0, "zero"),
        ]
        self.check(["peikert", "--sigma", "1e3", "--g"], ANY_LIST, INTEGER_LIST, own)
        self.check(["peikert", "--sigma", "1e3", "--n", "2", "--g"], [("1 2 3", 1, "N = 2"), ("x^2", 1, "N = 2")])

    def test_matrix(self) -> None:
        refusals = [
            ("1 2\n3 4 5", 2, "length 2 like the first, found length 3"),
            ("1,5;2\n3;4", "1:5", "found ';'"),
            ("3\n5\n19\n0.01\n[1 2 3]\n[[4 5]]", "5:2", "outside brackets, like those from line 1 on, found '1'"),
            ("[[4, 1],[6, 9]] mod 19", "1:17", "found 'mod' outside brackets"),
            ("[[[1,2],[3,4]],\n[[5],[7,8]]]", 2, "only with --n"),
            ("[[[[1]]]]", 1, "three levels"),
            ("1 " * 4097, 1, "rank"),
            ("x^1048575 x^1048575 x^1048575\n" * 3, 2, "in all"),
            ("1 2\n2 4", 0, "singular"),
        ]
        self.check(["peikert", "--sigma", "1e3", "--basis"], refusals)

    def test_center_and_coset(self) -> None:
        args = ["peikert", "--sigma", "1e3", "--g", self.write("g", "3 1 0 1")]
        self.check([*args, "--center"], ANY_LIST, [("1 2 3", 1, "N = 4"), ("1 2 3 4 5", 1, "N = 4")])
        self.check([*args, "--n", "4", "--center"], [("0,5", 1, "two numbers or one")])
        self.check([*args, "--coset"], [("1 2 3 1/2", 1, "not an integer")])
        self.check(
            [*args[:3], "--basis", self.write("b", "1 0\n5 1"), "--center"], [("1 2 3", 1, "expected 2 numbers")]
        )

    def test_centers(self) -> None:
        own = [
            ("0,5", 1, "two numbers or one"),
            ("0 0.5\n1 0.25", 1, "one row or one column"),
            ("1\n2 3", "2:3", "this has 2 cells"),
            ("1,5\n2,5\n", 1, "two numbers or one"),
            ("[]", 1, "no numbers"),
        ]
        self.check(["sample", "--sigma", "1", *SMALL_TABLES, "--centers"], ANY_LIST, own)
        args = ["sample", "--sigma", "3", "--algorithm", "ziggurat", "--centers"]
        self.check(args, [("1\n2.5", 2, "integer centers"), ("1\n1.00000000000000001", 2, "integer centers")])
        self.check(["sample", "--sigma", "3", "--format", "npy", "--centers"], [("1\n2^63", 2, "int64")])

    def test_targets(self) -> None:
        own = [("1 2 3 4\n1 2 3", 2, "only with --n"), ("1\n2\n3\n4\n5", 1, "column"), ("1 2 3 4\n5", 2, "N = 4")]
        own += [("1,5\n2,5\n", 1, "found 2"), ("3  1 2 3\n7 10 2 3", 2, "FLINT's length or a value")]
        own += [('"x"\n1\n2\n3\n4', 1, "a header or a target"), ("x\n1 2 3 4", 1, "a header or a target")]
        args = ["preimage", "--key", self.write("key", json.dumps(KEY)), *SMALL_TABLES, "--targets"]
        self.check(args, ANY_LIST, INTEGER_LIST[:-1], own)

    def test_key(self) -> None:
        refusals = [(json.dumps({**KEY, "q": 19}), 0, "gF"), (json.dumps(KEY)[:-1], 0, "ends too early")]
        self.check(["preimage", "--targets", "-", "--key"], refusals)

    def test_quantile(self) -> None:
        refusals = [
            ("3 0 8\n3 0", 2, "sigma c p"),
            ("c,sigma,p\n1,3,8", 1, "in that order"),
            ("s center p\n3 1 8", 1, "must be sigma, c and p"),
            ("3,5 0 8", 1, "decimals"),
            ("3 0 8\n0 0 8", 2, "positive"),
            ("3 0 00", 1, "p must"),
            ("3 0 0.5", 1, "hex digit"),
            ("2000 0 8", 1, "out of range"),
        ]
        self.check(["quantile", "--algorithm", "lazy"], refusals)


class ArgumentTest(Case):
    def test_refusals(self) -> None:
        self.write("g", "3 1 0 1")
        self.write("key", json.dumps(KEY))
        for line, cause in {
            "": "no command",
            "smaple": "'smaple' is not a command",
            "sample": "--sigma",
            "sample --sigma": "--sigma",
            "sample --sigma 3 --sigma 4": "--sigma",
            "sample --sigma 3 --bogus": "--bogus",
            "sample --sigma 3 --s 8": "not both",
            "sample --sigma nan": "--sigma",
            "sample --sigma 3,19": "--sigma",
            "sample --s -1": "--s: s must be positive",
            "sample --sigma 0.01": "out of range",
            "sample --sigma 2^4097": "out of range",
            "sample --sigma 3 --center inf": "--center",
            "sample --sigma 3 --count -1": "--count",
            "sample --sigma 3 --count 1.5": "--count",
            "sample --sigma 3 --security 39": "--security",
            "sample --sigma 3 --seed xyz": "--seed",
            "sample --sigma 3 --seed-file g": "--seed-file g",
            "sample --sigma 3 --algorithm fast": "isochronous or dynamic",
            "sample --sigma 3 --algorithm ziggurat --center 0.5": "integer centers",
            "sample --sigma 3 --rectangles 8": "--algorithm ziggurat",
            "sample --sigma 3 --taylor-degree 3": "taylor",
            "sample --sigma 3 --algorithm dynamic --tables 8": "--tables",
            "sample --sigma 3 --centers g --count 2": "--count",
            "sample --sigma 3 --centers missing": "cannot read missing",
            "sample --sigma 3 --centers .": "cannot read .",
            "sample --sigma 3 --format csv": "--format",
            "sample --sigma 2^60 --format npy": "int64",
            "sample --sigma 3 --center -2^63 --format npy": "int64",
            "sample --sigma 3 --algorithm ziggurat-hardened --seed 1 --shard 0/2": "only in order",
            "quantile": "FILE",
            "quantile --algorithm ziggurat g": "--algorithm",
            "peikert --sigma 3": "--g FILE",
            "peikert --g g": "least sigma",
            "peikert --g g --sigma 1": "least",
            "peikert --g g --sigma 99 --r 1": "r = 1 is out of range",
            "peikert --g g --sigma 99 --n 6": "power of two",
            "peikert --g g --sigma 99 --center g --coset g": "not both",
            "peikert --g - --sigma 99 --center -": "standard input",
            "peikert --g g --sigma 2^70 --format npy": "int64",
            "peikert --g g --sigma 99 -o g": "replace the input",
            "peikert --g g --table1 8": "not both",
            "peikert --table1 8 --sigma 99": "--table1",
            "peikert --table1 12": "power of two",
            "peikert --table1 8 --threads 0": "--threads",
            "peikert --table1 8 --shard 0/2": "--seed",
            "peikert --table1 8 --seed 1 --shard 2/2": "from 0 to 1",
            "peikert --table1 8 --seed 1 --shard 1": "I/M",
            "peikert --table1 8 --resume -o out": "--seed",
            "peikert --table1 8 --resume --seed 1": "regular file",
            "keygen --n 6": "power of two",
            "keygen --n 12 --q 17": "power of two",
            "keygen --n 8 --q 17 -o k --public-key ./k": "--public-key",
            "preimage --key key": "--targets",
            "preimage --key key --targets g --n 8": "key's N",
            "preimage --key key --targets - --shard 0/2": "regular file",
        }.items():
            with self.subTest(line):
                self.assert_refused(line.split(), cause)

    def test_a_message_stays_one_line(self) -> None:
        self.assert_refused(["sample", "--sigma", "3", "--centers", "two\nlines"], "two?lines")
