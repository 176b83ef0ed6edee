"""What algebra systems and pandas print: read as the plain file is, or refused with the true cause."""

import json
from collections.abc import Sequence

import command
from case import KEY, SEED, SMALL_TABLES, Case

PEIKERT = ("peikert", "--sigma", "1e5", *SEED, *SMALL_TABLES)
BASIS = (*PEIKERT, "--sampler", "hybrid", "--basis")


class PrintoutsTest(Case):
    def assert_read_as(self, args: Sequence[str], plain: str, *printouts: str) -> None:
        expected = command.run(*args, "-", stdin=plain)
        for printout in printouts:
            with self.subTest(printout):
                self.assertEqual(command.run(*args, "-", stdin=printout), expected)

    def assert_causes(self, args: Sequence[str], causes: dict[str, str], never: str = "\0") -> None:
        for content, cause in causes.items():
            with self.subTest(content):
                self.assert_refused([*args, "-"], cause, stdin=content)
                self.assertNotRegex(command.attempt(*args, "-", stdin=content).stderr, never)

    def preimage(self, *args: str) -> list[str]:
        return ["preimage", "--key", self.write("key", json.dumps(KEY)), "--s", "1e3", *SEED, *SMALL_TABLES, *args]

    def center(self) -> list[str]:
        return [*PEIKERT, "--g", self.write("g", "3 1 0 1"), "--center"]

    def test_polynomials(self) -> None:
        for args in [[*PEIKERT, "--g"], self.center(), self.preimage("--targets")]:
            self.assert_read_as(
                args,
                "1250 0 0 -2",
                "%1 = -2*x^3 + 1250",
                "%12 = [1250, 0, 0, -2]~\n",
                "Mod(-2*x^3 + 1250, x^4 + 1)",
                "g = Mod(-2*y^3\n + 1250, y^4+1);",
                "Vecsmall([1250, 0, 0, -2])",
                "-2*$.1^3 + 12\\\n    50",
                "g := 12\\\n50 - 2*$.1^3;",
                "[ 1\\\r\n25\\\r\n0, 0, \\\r\n0, -2 ]",
                "Poly(-2*x**3 + 1250, x, domain='ZZ')",
                "Out[3]: -2*x**3 + 1250",
                "1250.0 + 0.0\u00b7x + 0.0\u00b7x\u00b2 - 2.0\u00b7x\u00b3",
            )

    def test_a_drawn_column(self) -> None:
        for args in [[*PEIKERT, "--g"], self.center()]:
            self.assert_read_as(args, "5 0 -1 2", "⎡5 ⎤\n⎢  ⎥\n⎢0 ⎥\n⎢  ⎥\n⎢-1⎥\n⎢  ⎥\n⎣2 ⎦\n")

    def test_a_modulus_gives_the_degree(self) -> None:
        self.assert_read_as([*PEIKERT, "--g"], "3 1 0 0 0 0 0 0", "Mod(x + 3, x^8 + 1)")
        self.assert_causes([*PEIKERT, "--n", "8", "--g"], {"Mod(x + 3, x^4 + 1)": "modulus has degree 4, and N is 8"})
        self.assert_causes(self.center(), {"Mod(x + 3, x^2 + 1)": "modulus has degree 2, and N is 4"})

    def test_fractions_and_reals(self) -> None:
        self.assert_read_as(
            self.center(),
            "0 -1/3 1e-5 2/3",
            "[0.E-38, -1/3, 1.0000000000000000000000000000000000000 E-5, 2/3]",
            "2/3*x^3 + 1.0 E-5*x^2 - 1/3*x",
            "2*x**3/3 + x**2/100000 - x/3",
            "x**2/100000 - x/3 + 2*x**3/3",
        )
        centers = ["sample", "--sigma", "0.1", *SEED, *SMALL_TABLES, "--centers"]
        self.assert_read_as(centers, "1500 2 " * 3000, "%1 = [" + "1.5 E3, 20.0 E-1, " * 3000 + "]~")

    def test_each_result_of_a_session_is_a_target(self) -> None:
        session = "%1 = x + 1\n% 1 = a comment\n%2 = 2\n%3 = Mod(3*x, x^4 + 1)\n"
        self.assert_read_as(self.preimage("--targets"), "1 1 0 0\n2 0 0 0\n0 3 0 0", session)

    def test_matrices(self) -> None:
        self.assert_read_as(
            BASIS,
            "17 0 0\n3 1 0\n-40 0 1",
            "%5 = \n[ 17 0 0]\n\n[  3 1 0]\n\n[-40 0 1]\n\n",
            "[[17, 0, 0]~, [3, 1, 0]~, [-40, 0, 1]~]",
            "[ 17|  0   0]\n[---+-------]\n[  3|  1   0]\n[-40|  0   1]",
            "⎛ 17│0 0⎞\n⎜───┼───⎟\n⎜  3│1 0⎟\n⎝-40│0 1⎠",
            "[17  0  0]\n[        ]\n[3  1  0]\n[       ]\n[-40  0  1]",
            "Matrix([\n[17, 0, 0],\n[3, 1, 0],\n[-40, 0, 1]])",
        )
        self.assert_read_as(
            BASIS,
            "[[[1,1],[0,-1]],[[2,0],[0,5]]]",
            "[x + 1|   -x]\n[-----+-----]\n[    2|  5*x]",
            "[Mod(x + 1, x^2 + 1) Mod(-x, x^2 + 1)]\n\n[  Mod(2, x^2 + 1)  5*x]",
            "[[Poly(x + 1, x, domain='ZZ'), -x], [2, Poly(5*x, x, domain='ZZ')]]",
        )

    def test_printouts_that_cannot_be_read(self) -> None:
        causes = {
            "COEF: [5 0 0 2] modulus: 17": "found 'modulus:'",
            "EVAL: [" + "5 " * 4096 + "] modulus: 17": "found 'modulus:'",
            "Mod(2, 17)*x^3 + Mod(5, 17)": "found '17'",
            "Poly(5, modulus=17)": "found 'modulus=17'",
            "Mod(Mod(1, 17)*x + Mod(2, 17), x^4 + 1)": "expected Mod(POLYNOMIAL, x^N + 1)",
            "Poly(2*x**3 + 5, x, modulus=17)": "found 'modulus=17'",
            "Poly(x*y, x, y, domain='ZZ')": "one variable",
            "Poly(x + 1, y, domain='ZZ')": "two variables",
            "Mod(x + 3, x^4 - 1)": "expected the modulus x^N + 1",
            "Mod(x + 3, x^3 + 1)": "expected the modulus x^N + 1",
            "Mod(x + 3, y^4 + 1)": "two variables",
            "Mod(x + 3, x^4 + 1) + 1": "found ' + 1'",
            "Mod(x + 3, x^4": "the end of the file",
            "1 2 3 4\\\n": "backslash",
            "poly1d([2, 0, 0, 5])": "found 'poly1d(...)'",
            "   3\n2*x  + 5\n": "powers stand on a line above",
            "   3    2\n2\u22c5x  - x  + 5\n": "powers stand on a line above",
            "about 17,0,1,2": "'about' is not",
            "30 x 30 dense matrix over Integer Ring": "expected a polynomial",
        }
        self.assert_causes([*PEIKERT, "--g"], causes, never="decimal comma")

    def test_an_index_or_a_header_is_refused(self) -> None:
        frames = {
            ",0,1\n0,7,2\n1,1,-9\n": "header over an index",
            "\t0\t1\n0\t7\t2\n1\t1\t-9\n": "header over an index",
            '"","0","1"\n"0","7","2"\n"1","1","-9"\n': "header over an index",
            ",a,b\n0,7,2\n1,1,-9\n2,3,4\n": "so it is an index",
            '"","V1","V2"\n"1",7,2\n"2",1,-9\n': "so it is an index",
            "   0  1\n0  7  2\n1  1 -9\n": "header",
            "0,1\n7,2\n1,-9\n": "header",
            "0,7,2\n1,1,-9\n": "index",
            '"V1" "V2"\n"1" 7 2\n"2" 1 -9\n': "index",
        }
        column = {",0\n0,3\n1,-1\n2,0\n3,2\n": "index"}
        self.assert_causes(BASIS, frames | column | {"0\n3\n-1\n0\n2\n": "header", "0,3\n1,-1\n2,0\n3,2\n": "index"})
        self.assert_causes(
            [*PEIKERT, "--g"], frames | {"0,7,2\n1,1,-9\n": "3 cells", '"V1" "V2"\n"1" 7 2\n"2" 1 -9\n': "3 cells"}
        )
        for args in [[*PEIKERT, "--g"], self.center()]:
            self.assert_causes(args, column | {"0\n3\n-1\n0\n2\n": "found 5", "0,3,-1,0,2": "found 5"})
        self.assert_causes(self.preimage("--targets"), column | {"0\n3\n-1\n0\n2\n": "a column of 4 and further"})
        self.assertIn("not as an index", command.attempt(*PEIKERT, "--n", "8", "--g", "-", stdin="0,3,-1,0,2").stderr)

    def test_column_numbers_above_any_table_are_refused_with_both_readings(self) -> None:
        rows = [[9, 2, 0, 1], [-4, 7, 1, 0], [3, 0, 8, 5]]
        ideal = [*PEIKERT, "--g", self.write("g", "3 1 0 1")]
        flags = [[*BASIS], [*PEIKERT, "--q", "19", "--q-ary"], [*ideal, "--centers"], [*ideal, "--cosets"]]
        for args in [*flags, self.preimage("--targets")]:
            expected = command.run(*args, "-", stdin=json.dumps([[0, 1, 2, 3], *rows]))
            for separator in [",", ";", "\t", " ", "  "]:
                with self.subTest(args=args, separator=separator):
                    table = "".join(separator.join(map(str, row)) + "\n" for row in [[0, 1, 2, 3], *rows])
                    for advice in [":1: this row of 0, 1, ...", "header=False, index=False", "write its 0 as 0.0"]:
                        self.assert_refused([*args, "-"], advice, stdin=table)
                    self.assertEqual(command.run(*args, "-", stdin="0.0" + table[1:]), expected)
            self.assert_refused([*args, "-"], "a header or data", stdin='"0","1","2","3"\n9,2,0,1')
            self.assert_refused([*args, "-"], "header=False, index=False", stdin=",0,1,2,3\n0,9,2,0,1")
        self.assert_read_as(self.preimage("--targets"), "[0, 1, 2, 3]", "0,1,2,3\n")
        self.assert_refused(["check", "--sigma", "9", "--g", "g", "-"], "a header or data", stdin="0,1,2,3\n3,1,0,1")

    def test_what_may_well_be_data_gets_a_note(self) -> None:
        for args, content, lines in [
            (["sample", "--sigma", "1", *SMALL_TABLES, "--centers"], "0\n7.5\n-2.5\n", 3),
            ([*PEIKERT, "--g"], "0\n3\n-1\n2\n", 1),
            (self.preimage("--targets"), "0\n3\n-1\n2\n", 1),
            ([*PEIKERT, "--g", self.write("g", "3 1"), "--cosets"], "0 1\n5 7\n", 2),
        ]:
            with self.subTest(args):
                done = command.attempt(*args, "-", stdin=content)
                self.assertIn("input:1: read this line as data, but it may be a header", done.stderr)
                self.assertEqual(len(done.stdout.splitlines()), lines)
                self.assertNotIn("header", command.attempt(*args, "-", stdin="0.0" + content[1:]).stderr)
        done = command.attempt(*BASIS, "-", stdin="0 1\n1 0")
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        check = ["check", "--sigma", "3", "--basis", self.write("b", "[[1 0 0][0 1 0][0 0 1]]"), "-"]
        self.assertIn("too few", command.attempt(*check, stdin="0 1 2\n5 7 1\n").stderr)

    def test_flints_polynomials_in_a_matrix_are_not_taken_for_integers(self) -> None:
        forms = ["[[3  7 0 2]]", "[3  7 0 2]", "[[1  7]]", "[[2  7 1],[2  0 3]]", "[[2  7 1],[0]]", "[2  7 1; 2  0 3]"]
        forms += ["2  7 1\n2  0 3", "[[[2  7 1]]]", "[[2 19  7 1]]", "[[2  1/2 3]]"]
        self.assert_causes(BASIS, dict.fromkeys(forms, "FLINT's form") | {"[[2  7 1, 1  3]]": "found ','"})
        self.assert_causes(self.preimage("--targets"), {"[[3  7 0 2],[3  1 1 1]]": "FLINT's form"})
        # Columns that PARI, SymPy and NumPy align.
        self.assert_read_as(BASIS, "[[2,1,0],[3,10,5]]", "[2  1 0]\n\n[3 10 5]", "[[ 2  1  0]\n [ 3 10  5]]")
        self.assert_read_as(BASIS, "[[1,2],[1,3]]", "[1  2]\n[    ]\n[1  3]")

    def test_a_matrix_of_any_shape(self) -> None:
        self.assert_read_as(BASIS, "[[3 -2]]", "[3 -2]", "3 -2", "3;-2", "Mat([3, -2])", "1 2  3 -2", "[[[3], [-2]]]")
        knapsack = "[[829 1 0]\n[161 0 1]]"
        self.assert_read_as(BASIS, knapsack, "829,1,0\n161,0,1", "[829,1,0;161,0,1]", "2 3  829 1 0 161 0 1")
        self.assert_read_as(BASIS, "[[[1,1],[2,0]]]", "[x + 1     2]", "[[[1 1] [2 0]]\n]")
        done = command.attempt(*BASIS, "-", stdin=knapsack)
        self.assertEqual(len(done.stdout.split()), 3)
        self.assertIn("2 rows and 3 columns", done.stderr)

    def test_what_only_looks_like_a_rectangular_matrix(self) -> None:
        causes = {
            "2 2\n7 2\n1 -9": "size of the matrix",
            "3,5": "two numbers or one",
            "1,5;2,5;3,5": "found ';'",
            "4  5 0 0 2": "FLINT's form",
            "2 3  829 1 0 161 0": "expected 6 numbers",
            "[3, -2]~": "by rows or by columns",
            "[3;-2]": "by rows or by columns",
            "[1,0;5,1]~": "by rows or by columns",
            "[[1 0 0][0 1 0][0 0 1]]\n[[2 0 0][0 1 0][0 0 1]]": "several matrices",
            "x\n3\n1": "header",
            "[[1 2 3][4 5]]": "found length 2",
        }
        self.assert_causes(BASIS, causes)
        self.assert_causes([*PEIKERT, "--n", "4", "--basis"], {"[[5 0 0 2] [1 1 0 0]]": "three levels"})
