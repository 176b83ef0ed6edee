"""Coordinates, a center or a coset for each vector, residues, and the greatest widths."""

import json
import os
from pathlib import Path

import command
from case import KEY, SEED, SMALL_TABLES, Case, from_npy, integers, npy, product

RING_BASIS = [[[90, 4], [-3, 8], [1, 0]], [[61, -7], [130, 2], [5, -5]]]
SAMPLERS = [("--sampler", name, *(() if name == "klein" else SMALL_TABLES)) for name in ["peikert", "hybrid", "klein"]]


def rows(*args: str, stdin: str = "") -> list[list[int]]:
    return [integers(line) for line in command.run(*args, *SEED, stdin=stdin).splitlines()]


def as_lines(values: list[list[object]]) -> str:
    return "".join(" ".join(map(str, row)) + "\n" for row in values)


def combine(z: list[int], basis: list[list[list[int]]]) -> list[int]:
    n = len(basis[0][0])
    terms = [[c for entry in row for c in product(z[i * n : i * n + n], entry)] for i, row in enumerate(basis)]
    return [sum(column) for column in zip(*terms, strict=True)]


class LatticeCase(Case):
    def setUp(self) -> None:
        super().setUp()
        self.lattice = ("peikert", "--basis", self.write("basis", json.dumps(RING_BASIS)))
        self.small = (*self.lattice, "--sigma", "2000", *SMALL_TABLES)


class CoordinatesTest(LatticeCase):
    def test_they_give_the_seeds_vectors(self) -> None:
        coset = [5, -6, 2**40, 0, 1, 2]
        self.write("coset", as_lines([coset]))
        for sampler in SAMPLERS:
            for sigma, shift in [("2000", ()), ("2^200", ("--coset", "coset"))]:
                with self.subTest(sampler=sampler, sigma=sigma):
                    args = (*self.lattice, *sampler, "--sigma", sigma, "--count", "9", *shift)
                    points = [combine(z, RING_BASIS) for z in rows(*args, "--coordinates")]
                    shifted = [[a + b for a, b in zip(v, coset, strict=True)] for v in points]
                    self.assertEqual(shifted if shift else points, rows(*args))

    def test_an_array_takes_them_where_they_fit(self) -> None:
        args = ("peikert", "--g", self.write("g", f"{2**70} 1"), "--count", "3", *SMALL_TABLES, "--coordinates")
        shape, values = from_npy(self.binary(*args, *SEED, "--sigma", "2^90", "--format", "npy"))
        self.assertEqual((shape, values), ((3, 2), sum(rows(*args, "--sigma", "2^90"), [])))
        self.assert_refused([*args, "--sigma", "2^132", "--format", "npy"], "may not fit int64")


class RowsTest(LatticeCase):
    def test_row_i_gets_vector_i_of_the_run_at_its_center(self) -> None:
        for flag, own in [("--center", ["1/3", "2.5", "1e30"]), ("--coset", [-4, 7, 2**90])]:
            centers = [[value, 1, 0, -3, i, 0] for i, value in enumerate(own)]
            for sampler in SAMPLERS:
                with self.subTest(flag=flag, sampler=sampler):
                    args = (*self.lattice, *sampler, "--sigma", "2000")
                    singly = [
                        rows(*args, flag, "-", "--count", "3", stdin=as_lines([center]))[i]
                        for i, center in enumerate(centers)
                    ]
                    self.assertEqual(rows(*args, f"{flag}s", "-", stdin=as_lines(centers)), singly)

    def test_threads_shards_and_arrays_change_nothing(self) -> None:
        values = [i * 7919 % 1001 - 500 for i in range(6 * 4000)]
        self.write("text", as_lines([values[i : i + 6] for i in range(0, len(values), 6)]))
        self.write("array", npy(values, (4000, 6)))
        for flag in ["--centers", "--cosets"]:
            whole = rows(*self.small, flag, "text", "--threads", "1")
            self.assertTrue(
                [v for i in range(3) for v in rows(*self.small, flag, "text", "--shard", f"{i}/3")] == whole
            )
            array = from_npy(self.binary(*self.small, *SEED, flag, "array", "--threads", "3", "--format", "npy"))
            self.assertTrue(array == ((4000, 6), [c for v in whole for c in v]))

    def test_refusals(self) -> None:
        self.write("rows", "1 2 3 4 5 6\n2^63 0 0 0 0 0\n1e2000 0 0 0 0 0\n")
        for line, cause in {
            "--centers rows --count 2": "--count does not go with --centers",
            "--centers rows --coset rows": "not both",
            "--centers rows --format npy": "rows:2: --format npy",
            "--centers rows": "rows:3: ",
            "--cosets rows -o rows": "replace the input",
            "--cosets - --seed 1 --shard 0/2": "regular file",
        }.items():
            with self.subTest(line):
                self.assert_refused([*self.small, *line.split()], cause)


class ModulusTest(LatticeCase):
    def test_residues_are_those_of_the_seeds_output(self) -> None:
        self.write("centers", "0.5\n-1e25\n7\n")
        self.write("cosets", "1 2 3 4 5 6\n-1 0 0 0 0 2^70\n")
        lists = {
            "1": [1],
            "12289": [12289],
            "2^63": [2**63],
            "2^63+1": [2**63 + 1],
            "17,2^61-1, 1e3": [17, 2**61 - 1, 1000],
            "2^64-2^32+1,3": [2**64 - 2**32 + 1, 3],
        }
        for args in [
            ("sample", "--sigma", "3", "--count", "9", *SMALL_TABLES),
            ("sample", "--sigma", "2^130", "--count", "9"),
            ("sample", "--sigma", "3", "--centers", "centers", *SMALL_TABLES),
            (*self.small, "--cosets", "cosets"),
            (*self.lattice, "--sigma", "2^130", "--count", "2", "--coordinates", *SMALL_TABLES),
        ]:
            plain = rows(*args)
            for text, moduli in lists.items():
                with self.subTest(args=args, modulus=text):
                    expected = [[c % q for q in moduli for c in row] for row in plain]
                    self.assertEqual(rows(*args, "--modulus", text), expected)
                    as_array = (*args, *SEED, "--modulus", text, "--format", "npy")
                    if max(moduli) > 2**63:
                        self.assert_refused(as_array, "a modulus up to 2^63")
                    else:
                        shape = (len(plain),) if len(expected[0]) == 1 else (len(plain), len(expected[0]))
                        self.assertEqual(from_npy(self.binary(*as_array)), (shape, sum(expected, [])))

    def test_refusals_and_doubts(self) -> None:
        for text in ["0", "-5", "2.5", "2^61.5", "17,", ",17", "3-4", "2^61-", "q", "3," * 1024 + "3"]:
            self.assert_refused(["sample", "--sigma", "99", "--modulus", text], "--modulus")
        self.assertIn("as 2 moduli", command.attempt("sample", "--sigma", "99", "--modulus", "12,289").stderr)


class WideTest(Case):
    def test_draws_at_the_greatest_widths(self) -> None:
        for center in ["0", "1/3"]:
            for bits in [1543, 4096]:
                draws = rows("sample", "--sigma", f"2^{bits}", "--center", center, "--count", "20")
                self.assertIn(max(abs(x) for (x,) in draws).bit_length() - bits, range(4))  # but for 2^-27

    def test_an_array_takes_the_ziggurat_wherever_it_fits(self) -> None:
        args = ("sample", "--sigma", "2^59", "--count", "50")
        self.assertEqual(from_npy(self.binary(*args, *SEED, "--format", "npy"))[1], sum(rows(*args), []))
        self.assert_refused([*args, "--center", "2^62", "--format", "npy"], "int64")

    def test_the_longest_coefficients_are_saved_and_described(self) -> None:
        basis = [[2**4090 + 1, 0], [-(2**4096) + 1, 1]]
        args = ("--basis", self.write("b", json.dumps(basis)), "--sampler", "hybrid", "--sigma", "2^4096")
        command.run("precompute", "peikert", *args, *SMALL_TABLES, "-o", "saved")
        self.assertIn("\nsigma: 1.04438888e+1233\n", command.run("info", "saved"))
        ((x, y),) = rows("peikert", "--from", "saved")
        self.assertEqual(([[x, y]], (x - y * basis[1][0]) % basis[0][0]), (rows("peikert", *args), 0))


class RunNameTest(LatticeCase):
    def is_finished(self, *args: str) -> bool:
        done = command.attempt(*args, *SEED, "--resume", "-o", "out")
        self.assertEqual(done.returncode, 0, done.stderr)
        return "finished already" in done.stderr

    def test_equal_values_name_one_run(self) -> None:
        self.assertFalse(self.is_finished(*self.small, "--count", "1e2", "--modulus", "2^4+1"))
        other = "--sigma 2e3 --count 100 --shard 0/1 --modulus 17 --n 2 --format text --security 128 --rounding twin"
        self.assertTrue(self.is_finished(*self.lattice, *other.split(), "--tables", "2"))

    def test_each_thing_that_shapes_the_output_names_another(self) -> None:
        row = "1 2 3 4 5 6\n"
        self.write("one", row)
        self.write("two", row.replace("6", "7"))
        runs = ["", "--coordinates", "--modulus 17", "--modulus 19", "--smoothing 2^-40", "--r 5", "--format npy"]
        runs += ["--security 99", "--sampler hybrid", "--center one", "--coset one"]
        for a, b in [("", run) for run in runs[1:]] + [
            ("--modulus 17", "--modulus 19"),
            ("--centers one", "--cosets one"),
            ("--cosets one", "--cosets two"),
        ]:
            with self.subTest(b):
                self.is_finished(*self.small, *a.split())
                self.assertFalse(self.is_finished(*self.small, *b.split()))

    def test_rows_resume_where_they_stopped(self) -> None:
        self.write("rows", "1 2 3 4 5 6\n" * 6000 + "2^63 0 0 0 0 0\n")
        args = (*self.small, "--cosets", "rows", "--modulus", "17,19")
        whole = command.run(*args, *SEED)
        self.assertEqual(self.limited(len(whole) // 2, *args, *SEED, "--resume", "-o", "out").returncode, 1)
        self.assertIn("resuming after", command.attempt(*args, *SEED, "--resume", "-o", "out").stderr)
        self.assertTrue(Path("out").read_text() == whole)

    def test_an_output_is_tried_before_any_input_is_read(self) -> None:
        for line in [
            "peikert --g missing --sigma 9 -o none/out",
            "peikert --basis missing --sigma 9 --save-basis none/out",
            "preimage --key missing --targets missing -o none/out",
            "precompute peikert --g missing --sigma 9 -o none/out",
            "sample --from missing -o none/out",
            "info missing -o none/out",
        ]:
            self.assert_refused(line.split(), "cannot write none/out", status=1)


class PlainTest(Case):
    def vectors(self, *args: str) -> list[list[int]]:
        return rows("peikert", *args, "--sampler", "klein", "--sigma", "40", "--count", "30")

    def test_fewer_rows_than_columns(self) -> None:
        vectors = self.vectors("--basis", self.write("b", "[[3 -2]]"))
        self.assertEqual({(2 * x + 3 * y, x % 3) for x, y in vectors}, {(0, 0)})
        self.assertGreater(len({x for x, _ in vectors}), 9)

    def test_generating_sets_need_reduce(self) -> None:
        args = ("--basis", self.write("b", "[[7 0][0 7][2 3]]"))
        for text in ["[[1 2][2 4]]", "[[7 0][0 7][2 3]]"]:
            self.assert_refused(["peikert", "--basis", self.write("b", text), "--sigma", "99"], "--reduce")
        vectors = self.vectors(*args, "--reduce", "--save-basis", "reduced")
        self.assertEqual({(3 * x - 2 * y) % 7 for x, y in vectors}, {0})
        (a, b), (c, d) = json.loads(Path("reduced").read_text())
        self.assertEqual((abs(a * d - b * c), os.stat("reduced").st_mode & 0o777), (7, 0o600))
        self.assertEqual(self.vectors("--basis", "reduced"), vectors)

    def test_q_ary_lattices(self) -> None:
        self.write("a", "[[1, 5, 9]]")
        for reduce in [(), ("--reduce",)]:
            image = self.vectors("--q-ary", "a", "--q", "11", *reduce)
            self.assertEqual({((y - 5 * x) % 11, (z - 9 * x) % 11) for x, y, z in image}, {(0, 0)})
            self.assertGreater(len({x % 11 for x, _, _ in image}), 3)
            kernel = self.vectors("--q-ary-kernel", "a", "--q", "11", *reduce)
            self.assertEqual({(x + 5 * y + 9 * z) % 11 for x, y, z in kernel}, {0})

    def test_refusals(self) -> None:
        self.write("ring", json.dumps(RING_BASIS))
        for line, cause in {
            "--basis ring --reduce": "not of polynomials",
            "--q-ary ring --q 7": "not of polynomials",
            "--q-ary ring": "--q is required",
            "--basis ring --q 7": "--modulus",
            "--g ring --reduce": "--reduce needs",
            "--basis ring --sampler klein --r 3": "--r does not apply to klein; it needs --sampler peikert or hybrid",
            "--basis ring --smoothing 0": "--smoothing",
            "--basis ring --smoothing 0.5": "smoothing",
        }.items():
            with self.subTest(line):
                self.assert_refused(["peikert", "--sigma", "1e4", *line.split()], cause)


class CovarianceTest(Case):
    def test_the_vectors_have_it(self) -> None:
        self.write("s", "[[400.5, -1801/6], [-1801/6, 900]]")
        for basis in [
            (),
            ("--basis", self.write("b", "[[2, 0], [1, 1]]")),
            ("--g", self.write("g", "1 1"), "--n", "2"),
        ]:
            vectors = rows("peikert", "--covariance", "s", *basis, "--count", "20000", *SMALL_TABLES)
            self.assertEqual({(x + y) % 2 for x, y in vectors}, {0} if basis else {0, 1})
            # Seven standard errors or more: a false alarm has a chance below 10^-10.
            for i, j, expected, error in [(0, 0, 400.5, 29), (0, 1, -300.17, 34), (1, 1, 900, 64)]:
                self.assertAlmostEqual(sum(v[i] * v[j] for v in vectors) / 20000, expected, delta=error)

    def test_another_covariance_of_the_same_width_is_another_run(self) -> None:
        for text in ["[[900, 1], [1, 900]]", "[[900, 2], [2, 900]]"]:
            args = ("peikert", "--covariance", self.write("s", text), *SEED, *SMALL_TABLES, "--resume", "-o", "out")
            self.assertIn("from the beginning", command.attempt(*args).stderr)

    def test_refusals(self) -> None:
        for text, flags, cause in [
            ("[[900, 0], [0, 900]]", "--sigma 30", "not both"),
            ("[[900, 0], [0, 900]]", "--sampler klein", "--covariance needs --sampler peikert"),
            ("[[900, 0], [0, 900]]", "--table1 4", "--table1"),
            ("[[900, 0], [0, 900]]", "--least-sigma", "least_scale"),
            ("[[900, 0], [0, 900]]", "-o s", "replace the input"),
            ("[[900, 1000], [1000, 900]]", "", "definite"),
            ("[[900, 0], [0, 1]]", "", "narrow"),
        ]:
            with self.subTest(cause):
                self.assert_refused(["peikert", "--covariance", self.write("s", text), *flags.split()], cause)


class ConstantTimeTest(Case):
    def test_it_is_a_stream_of_its_own_that_is_saved_and_described(self) -> None:
        usual = ("peikert", "--g", self.write("g", "7 1 0 -2"), "--sigma", "60", "--sampler", "hybrid")
        args = (*usual, "--constant-time", "--center-bits", "9")
        command.run("precompute", *args, "-o", "saved")
        self.assertEqual(rows("peikert", "--from", "saved"), rows(*args))
        self.assertNotEqual(rows(*usual), rows(*args))
        facts = dict(line.split(": ") for line in command.run("info", "saved").splitlines())
        self.assertEqual((facts["constant_time"], facts["center_bits"], "tables" in facts), ("yes", "9", False))
        self.assertLessEqual(float(facts["fallback_log2"]), -40)
        self.assert_refused([*args, "--tables", "2"], "--tables does not go with --constant-time")
        self.assert_refused([*usual, "--center-bits", "9"], "applies only to --constant-time")
        self.assert_refused([*args, "--center", "-"], "2^9", stdin="0 0 513 0")


class SmoothingTest(LatticeCase):
    def test_it_is_described_and_lowers_the_least_width(self) -> None:
        for sampler in SAMPLERS:
            args = (*self.lattice, *sampler, "--sigma", "2000", "--describe")
            usual, loose = (
                dict(line.split(": ") for line in command.run(*args, *more).splitlines())
                for more in [(), ("--smoothing", "2^-35.5")]
            )
            self.assertLess(float(loose["least_sigma"]), 0.6 * float(usual["least_sigma"]))
            for name in ["distance_log2", "ratio_log2"]:
                self.assertTrue(float(usual[name]) <= -128 and -38 < float(loose[name]) < -32, (sampler, name))

    def test_a_large_one_gets_a_warning_everywhere(self) -> None:
        preimage = ("preimage", "--key", self.write("key", json.dumps(KEY)), "--targets", "-", "--sigma", "1e3")
        for smoothing, warned in [("2^-30", False), ("2^-29.9", True)]:
            flags = ("--smoothing", smoothing)
            for args in [
                (*self.small, *flags),
                (*preimage, *flags),
                ("precompute", *self.small, *flags, "-o", "saved"),
                ("peikert", "--from", "saved"),
            ]:
                done = command.attempt(*args, *SEED, stdin="1 2 3 4")
                self.assertEqual((done.returncode, "above 2^-30" in done.stderr), (0, warned), args)
