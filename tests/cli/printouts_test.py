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

    def test_printouts_that_cannot_be_read_are_named(self) -> None:
        causes = {
            "COEF: [5 0 0 2] modulus: 17": "OpenFHE",
            "EVAL: [" + "5 " * 4096 + "] modulus: 17": "OpenFHE",
            "Mod(2, 17)*x^3 + Mod(5, 17)": "PARI's residues",
            "Mod(Mod(1, 17)*x + Mod(2, 17), x^4 + 1)": "PARI's residues",
            "Poly(2*x**3 + 5, x, modulus=17)": "SymPy's residues",
            "Poly(x*y, x, y, domain='ZZ')": "one variable",
            "Poly(x + 1, y, domain='ZZ')": "two variables",
            "Mod(x + 3, x^4 - 1)": "another ring",
            "Mod(x + 3, x^3 + 1)": "another ring",
            "Mod(x + 3, y^4 + 1)": "two variables",
            "Mod(x + 3, x^4 + 1) + 1": "among other terms",
            "Mod(x + 3, x^4": "cut short",
            "1 2 3 4\\\n": "cut short",
            "poly1d([2, 0, 0, 5])": "highest power",
            "   3\n2*x  + 5\n": "powers stand on a line above",
            "   3    2\n2\u22c5x  - x  + 5\n": "powers stand on a line above",
            "about 17,0,1,2": "'about' is not",
            "30 x 30 dense matrix over Integer Ring": "M.str()",
        }
        self.assert_causes([*PEIKERT, "--g"], causes, never="decimal comma")

    def test_an_index_or_a_header_is_named_and_no_advice_makes_it_data(self) -> None:
        misleading = r"write 0|--n \d|around a list|one list in brackets"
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
        column = {",0\n0,3\n1,-1\n2,0\n3,2\n": "index", "0,3\n1,-1\n2,0\n3,2\n": "index", "0\n3\n-1\n0\n2\n": "header"}
        self.assert_causes(BASIS, frames | column, misleading)
        self.assert_causes([*PEIKERT, "--g"], frames | column | {"0,3,-1,0,2": "index"}, misleading)
        self.assert_causes(self.center(), column | {"0\n3\n-1\n": "header"}, misleading)
        self.assert_causes(self.preimage("--targets"), column | {"0,1,2\n5,6,7\n": "header"}, misleading)
        self.assertIn(
            "may be the header", command.attempt(*PEIKERT, "--n", "8", "--g", "-", stdin="0\n3\n-1\n0\n2").stderr
        )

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
            "3,5": "decimal comma",
            "1,5;2,5;3,5": "decimal comma",
            "4  5 0 0 2": "--g",
            "2 3  829 1 0 161 0": "cut short",
            "[3, -2]~": "by rows or by columns",
            "[3;-2]": "by rows or by columns",
            "[1,0;5,1]~": "by rows or by columns",
            "[[1 0 0][0 1 0][0 0 1]]\n[[2 0 0][0 1 0][0 0 1]]": "several matrices",
            "x\n3\n1": "header",
            "[[1 2 3][4 5]]": "rows of one length",
        }
        self.assert_causes(BASIS, causes)
        self.assert_causes([*PEIKERT, "--n", "4", "--basis"], {"[[5 0 0 2] [1 1 0 0]]": "three levels"})
