"""The shape of what `bench` writes, and what it refuses. Nothing here depends on speed."""

import csv
import math
import os
from pathlib import Path
from xml.etree import ElementTree

import command
from case import SEED, SMALL_TABLES, Case

BENCH = ("bench", "peikert")
SVG = "{http://www.w3.org/2000/svg}"
# Minutes of work, which a refusal must come before.
LONG = ("--repetitions", "10000")


class BenchTest(Case):
    def rows(self, *args, stdin="", repetitions="1"):
        done = command.attempt(*BENCH, *args, *SEED, "--repetitions", repetitions, "--csv", "rows.csv", stdin=stdin)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.table = done.stdout.splitlines()
        return list(csv.DictReader(Path("rows.csv").read_text().splitlines()))

    def described(self, *args):
        return dict(line.split(": ", 1) for line in command.run("peikert", *args, *SEED, "--describe").splitlines())

    def test_each_size_has_a_row_of_table_1_in_the_csv_and_the_table(self):
        rows = self.rows("--n", "64,2^4,64", *SMALL_TABLES, repetitions="3")
        self.assertEqual([row["n"] for row in rows], ["16", "64"])
        self.assertEqual(list(rows[0])[:8], ["algorithm", "n", "sigma", "mode", "ns", "units", "setup_ms", "bytes"])
        for row, line in zip(rows, self.table[2:], strict=True):
            n = int(row["n"])
            self.assertEqual((row["algorithm"], row["mode"], row["repetitions"]), ("lazy", "batch", "3"))
            sigma = 7 * n**3.5 * math.log(n) ** 1.5 * math.sqrt(8 * math.e * math.log(8 * n))
            self.assertAlmostEqual(float(row["sigma"]) / sigma, 1, places=5)
            self.assertEqual(row["bytes"], self.described("--table1", row["n"], *SMALL_TABLES)["table_bytes"])
            for column in ("ns", "units", "setup_ms"):
                self.assertTrue(0 < float(row[column]) < math.inf, column)
            self.assertGreaterEqual(float(row["spread_percent"]), 0)
            self.assertAlmostEqual(float(row["vectors_per_s"]) * float(row["ns"]) * n / 1e9, 1, places=2)
            self.assertEqual(line.split(), [row[column] for column in self.table[1].split()])

    def test_rows_are_named_by_their_rounding_or_their_sampler(self):
        for args, names in [
            (("--rounding", "twin", *SMALL_TABLES), ["twin", "peikert", "twin", "batch"]),
            (("--sampler", "hybrid", *SMALL_TABLES), ["hybrid", "hybrid", "lazy", "batch"]),
            (("--sampler", "klein", "--mode", "single"), ["klein", "klein", "", "single"]),
            (("--constant-time",), ["peikert-constant-time", "peikert-constant-time", "", "batch"]),
        ]:
            (row,) = self.rows("--g", "-", *args, stdin="3 1 0 0")
            self.assertEqual([row[column] for column in ("algorithm", "sampler", "rounding", "mode")], names)

    def test_a_piped_g_is_padded_to_each_size_at_its_least_width(self):
        rows = self.rows("--g", "-", "--n", "2,32", *SMALL_TABLES, stdin="3 1")
        self.assertEqual([row["n"] for row in rows], ["2", "32"])
        for row in rows:
            least = command.run("peikert", "--g", self.write("g", "3 1"), "--n", row["n"], "--least-sigma")
            self.assertEqual(float(row["sigma"]), float(least))

    def test_a_given_width_is_reported_as_sigma(self):
        (row,) = self.rows("--basis", self.write("b", "[[2, 1], [0, 3]]"), "--s", "1000", *SMALL_TABLES)
        self.assertEqual((row["n"], row["dimension"], row["sigma"]), ("1", "2", "398.9423"))
        (row,) = self.rows("--n", "4", "--sigma", "1e400", *SMALL_TABLES)
        self.assertRegex(row["sigma"], r"\A1(\.0*)?e\+?400\Z")

    def test_takes_the_lattices_that_peikert_takes(self):
        q_ary = ["--q-ary", self.write("a", "[[3, 5, 11]]"), "--q", "17", "--reduce", "--sigma", "60", *SMALL_TABLES]
        command.run("precompute", "peikert", *q_ary, "-o", "saved")
        for args in (q_ary, ["--from", "saved"]):
            (row,) = self.rows(*args)
            self.assertEqual((row["dimension"], row["sigma"]), ("3", "60"))

    def test_the_chart_has_a_point_for_each_size_inside_its_frame(self):
        g = self.write("<a>&'\".txt", "3 1")
        for sizes in (["8"], ["2", "8", "64"]):
            self.rows("--g", g, "--n", ",".join(sizes), "--chart", "chart.svg", *SMALL_TABLES)
            chart = ElementTree.parse("chart.svg").getroot()
            points = [(float(c.get("cx")), float(c.get("cy"))) for c in chart.iter(SVG + "circle")]
            self.assertEqual((len(points), points), (len(sizes), sorted(points)))
            for x, y in points:
                self.assertTrue(0 < x < float(chart.get("width")) and 0 < y < float(chart.get("height")))
            self.assertLessEqual(set(sizes), {text.text for text in chart.iter(SVG + "text")})

    def test_bad_input_is_refused_and_leaves_files_alone(self):
        self.write("g", "3 1 4 1")
        self.write("old", "old")
        os.symlink("g", "link")
        self.assert_refused(["bench"], "followed by one of peikert")
        self.assert_refused([*BENCH, "--n", "8", "--repetitions", "0"], "--repetitions must be an integer from 1")
        for args, cause in [
            ("", "sizes are required"),
            ("--n 8,,16", "--n must be a list"),
            ("--n 8,", "--n must be a list"),
            ("--n 8,x", "--n must be an integer"),
            ("--n 8,2^40", "--n must be an integer"),
            ("--n 8,12", "power of two"),
            ("--n 1,8", "at N = 1: "),
            ("--n 2,1024 --sigma 1e4 --csv old", "at N = 1024: "),
            ("--n 8 --mode fast", "batch or single"),
            ("--n 8 --sampler klein --rounding twin", "does not apply to klein"),
            ("--n 8 --sigma 1 --s 1", "not both"),
            ("--g g --basis g", "not both"),
            ("--g absent", "absent"),
            ("--g g --n 2,8", "g:"),
            ("--g g --csv g", "would replace the input"),
            ("--g g --chart link", "would replace the input"),
            ("--n 8 --csv old --chart ./old", "a file apart"),
            ("--n 8 --csv -", "a file apart"),
        ]:
            with self.subTest(args):
                self.assert_refused([*BENCH, *LONG, *args.split()], cause)
        self.assertEqual((Path("g").read_text(), Path("old").read_text()), ("3 1 4 1", "old"))
        self.assertEqual(sorted(os.listdir()), ["g", "link", "old"])

    def test_an_output_that_cannot_be_written_is_found_before_the_set_up(self):
        for flag in ("--csv", "--chart", "-o"):
            self.assert_refused([*BENCH, "--n", "8", "--sigma", "1", flag, "absent/out"], "absent/out", status=1)

    def test_a_full_disk_leaves_the_old_file(self):
        args = ["--n", "8", "--repetitions", "1", *SMALL_TABLES, "--csv", self.write("old", "old")]
        self.assertEqual(self.limited(20, *BENCH, *args).returncode, 1)
        self.assertEqual((os.listdir(), Path("old").read_text()), (["old"], "old"))
