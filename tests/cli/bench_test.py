"""The shape of what `bench` writes, and what it refuses. Nothing here depends on speed."""

import csv
import json
import math
import os
import pty
import signal
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import command
from case import KEY, SEED, SMALL_TABLES, Case

BENCH = ("bench", "peikert")
SVG = "{http://www.w3.org/2000/svg}"
# Minutes of work, which a refusal must come before.
LONG = ("--repetitions", "10000")
COLUMNS = (
    "algorithm,n,sigma,mode,ns,units,setup_ms,bytes,vectors_per_s,spread_percent,dimension,sampler,rounding,simd,"
    "repetitions,series,speedup,reference,vector_ns,lower_quartile_ns,upper_quartile_ns,key,centers,security"
).split(",")


class BenchCase(Case):
    kind = "peikert"

    def rows(self, *args: str, stdin: str = "", repetitions: str = "1") -> list[dict[str, str]]:
        flags = [*SEED, "--repetitions", repetitions, "--csv", "rows.csv"]
        done = command.attempt("bench", self.kind, *args, *flags, stdin=stdin)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.table = done.stdout.splitlines()
        rows = list(csv.DictReader(Path("rows.csv").read_text().splitlines()))
        self.assertEqual((list(rows[0]), len(self.table)), (COLUMNS, len(rows) + 2))
        return rows

    def cells(self, columns: str, words: str) -> list[str]:
        return [" ".join(row[column] for column in columns.split()) for row in self.rows(*words.split())]

    def assert_each_refused(self, cases: dict[str, str]) -> None:
        for words, cause in cases.items():
            with self.subTest(words):
                self.assert_refused(["bench", self.kind, *LONG, *words.split()], cause)


class BenchTest(BenchCase):
    def described(self, *args):
        return dict(line.split(": ", 1) for line in command.run("peikert", *args, *SEED, "--describe").splitlines())

    def test_each_size_has_a_row_of_table_1_in_the_csv_and_the_table(self):
        rows = self.rows("--n", "64,2^4,64", *SMALL_TABLES, repetitions="3")
        self.assertEqual([row["n"] for row in rows], ["16", "64"])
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

    def test_a_chart_is_not_written_under_another_formats_name(self):
        self.assert_refused([*BENCH, "--n", "8", "--chart", "rates.pdf"], "--chart writes SVG")

    def test_the_setting_names_the_security(self):
        rows = self.rows("--n", "8", "--security", "64", *SMALL_TABLES)
        self.assertEqual(rows[0]["security"], "64")
        self.assertIn("security 64, ", self.table[0])

    def test_a_full_disk_leaves_the_old_file(self):
        args = ["--n", "8", "--repetitions", "1", *SMALL_TABLES, "--csv", self.write("old", "old")]
        self.assertEqual(self.limited(20, *BENCH, *args).returncode, 1)
        self.assertEqual((os.listdir(), Path("old").read_text()), (["old"], "old"))


class SeriesTest(BenchCase):
    def test_each_sampler_is_paired_with_the_roundings_that_it_takes(self) -> None:
        samplers = "--sampler klein,peikert,hybrid,hybrid-constant-time,klein"
        series = "klein peikert/twin peikert/paper hybrid/twin hybrid-constant-time".split()
        self.assertEqual(
            self.cells("n series reference", f"--n 16,8 {samplers} --rounding twin,paper --tables 1"),
            [f"{n} {name} klein" for n in (8, 16) for name in series],
        )

    def test_the_papers_setting_keeps_its_own_r_and_tables(self) -> None:
        def table_bytes(*args: str) -> str:
            return (
                command.run("peikert", "--table1", "8", *args, *SEED, "--describe").split("table_bytes: ")[1].split()[0]
            )

        self.assertEqual(
            self.cells("bytes", "--n 8 --rounding paper,lazy --tables 2"),
            [table_bytes("--r", "4", "--tables", "256", "--lookup-bytes", "1"), table_bytes("--tables", "2")],
        )

    def test_speedups_are_over_the_first_baseline_and_it_has_one_mode(self) -> None:
        rows = self.rows("--n", "8", "--rounding", "lazy,rejection-lazy,rejection-mpfr", "--mode", "batch,single")
        self.assertEqual(
            [(row["series"], row["mode"]) for row in rows],
            [
                ("peikert/lazy/batch", "batch"),
                ("peikert/lazy/single", "single"),
                ("peikert/rejection-lazy", "single"),
                ("peikert/rejection-mpfr", "single"),
            ],
        )
        self.assertTrue(self.table[0].endswith("speedup in vectors a second over peikert/rejection-lazy"))
        for row, line in zip(rows, self.table[2:], strict=True):
            self.assertAlmostEqual(float(row["speedup"]) * float(row["ns"]) / float(rows[2]["ns"]), 1, places=2)
            self.assertEqual(line.split(), [row[column] for column in self.table[1].split()])

    def test_without_flags_it_compares_as_table_1_does(self) -> None:
        roundings = ["rejection-mpfr", "rejection-lazy", "paper", "lazy"]
        self.assertEqual(self.cells("n rounding", ""), [f"{n} {one}" for n in (256, 1024, 4096) for one in roundings])

    def test_the_chart_tells_its_series_apart_without_color(self) -> None:
        rows = self.rows("--n", "4,8", "--rounding", "twin,lazy,rejection-lazy", *SMALL_TABLES, "--chart", "chart.svg")
        chart = ElementTree.parse("chart.svg").getroot()
        self.assertLessEqual({row["series"] for row in rows}, {text.text for text in chart.iter(SVG + "text")})
        self.assertEqual(len({line.get("stroke-dasharray") for line in chart.iter(SVG + "polyline")}), 3)
        # A mark for each size, and one in the legend.
        corners = [len(mark.attrib["points"].split()) for mark in chart.iter(SVG + "polygon")]
        self.assertEqual((len(list(chart.iter(SVG + "circle"))), corners), (3, [4, 4, 4, 3, 3, 3]))

    def test_senseless_series_are_refused(self) -> None:
        self.write("g", "3 1")
        self.write("module", "[[[3, 1], [0, 0]], [[0, 0], [1, 1]]]")
        self.assert_each_refused(
            {
                "--sampler peikert,best": "--sampler must be",
                "--rounding lazy,": "--rounding must be a list",
                "--sampler hybrid,klein --rounding lazy,paper": "paper does not apply to hybrid or klein",
                "--constant-time --rounding lazy": "--constant-time does not go with --rounding",
                "--constant-time --sampler klein,klein-constant-time": "the same as klein-constant-time",
                "--rounding twin,lazy --taylor-degree 3": "--taylor-degree applies only to taylor",
                "--rounding paper,rejection-mpfr --r 3": "--r has an effect on none",
                "--rounding rejection-mpfr --security 64": "--security has an effect on none",
                "--rounding paper --g g": "only for N of 4 or more",
                "--rounding rejection-mpfr --basis module --n 4": "only an ideal",
                "--rounding rejection-mpfr --g g --n 4 --sigma 10": "at the paper's r, sigma must be at least",
                "--rounding rejection-lazy --g g --n 4 --sigma 2^200": "up to sigma = 2^96",
            }
        )

    def test_the_baselines_give_no_samples(self) -> None:
        self.assert_refused(["peikert", "--table1", "8", "--rounding", "rejection-mpfr"], "twin, lazy or taylor")
        self.assert_refused(["sample", "--sigma", "3", "--sampler", "karney"], "--algorithm must be")


class IntegerTest(BenchCase):
    kind = "sample"

    def test_each_sampler_has_a_row_at_each_width(self) -> None:
        names = (
            "ziggurat ziggurat-hardened-two-path karney knuth-yao inverse-cdf rejection-table rejection-mpfr".split()
        )
        self.assertEqual(
            self.cells("sigma series reference", f"--sigma 20,3.2,16/5 --sampler {','.join(names)}"),
            [f"{sigma} {name} karney" for sigma in ("3.2", "20") for name in names],
        )
        self.assertIn("draws_per_s", self.table[1])

    def test_by_default_it_takes_all_samplers_that_fit(self) -> None:
        self.assertEqual(self.cells("series centers", "--sigma 2000 --new-centers"), ["isochronous new", "dynamic new"])

    def test_draws_may_be_wider_than_a_word_and_widths_than_a_double(self) -> None:
        for centers in ("--new-centers", "--center 1/3", "--center 1e400"):
            modes = self.cells(
                "mode", f"--sampler dynamic --sigma 3,1e320 --mode single,batch {centers} --chart chart.svg"
            )
            self.assertEqual(modes, ["single", "batch"] * 2)
            self.assertNotRegex(Path("chart.svg").read_text(), "nan|inf")

    def test_times_a_saved_sampler(self) -> None:
        command.run("precompute", "sample", "--sigma", "3", *SMALL_TABLES, "-o", "saved")
        self.assertEqual(self.cells("series sigma", "--from saved"), ["lazy 3"])

    def test_senseless_series_are_refused(self) -> None:
        self.assert_each_refused(
            {
                "--sampler lazy,dynamic --sigma 3,2000": "lazy at sigma = 2000: ",
                "--sampler ziggurat --new-centers": "only integer centers",
                "--sampler karney --center 1/2": "only around 0",
                "--sampler knuth-yao --sigma 2^30": "2^18",
                "--sampler rejection-lazy --sigma 0.01": "0.5",
                "--sampler rejection-lazy --center 1e400": "below 2^52",
                "--sampler lazy,dynamic --rectangles 8": "--rectangles has an effect on none",
                "--center 1 --new-centers": "not both",
                "--sigma 3 --s 3": "not both",
            }
        )


class PreimageTest(BenchCase):
    kind = "preimage"

    def test_makes_a_key_of_either_kind_for_each_size(self) -> None:
        self.assertEqual(
            self.cells("series n dimension", "--n 32,16 --sampler hybrid,klein-constant-time"),
            [f"ntru/{name} {n} {2 * n}" for n in (16, 32) for name in ("hybrid/lazy", "klein-constant-time")],
        )
        self.assertIn("preimages_per_s", self.table[1])
        self.assertEqual(
            self.cells("series dimension", "--gadget --n 8,16 --q 251 --base 16"), ["gadget 32", "gadget 64"]
        )

    def test_each_scheme_has_its_own_sampler_and_width(self) -> None:
        self.assertEqual(
            self.cells("series n sigma", "--scheme gadget-1024,falcon-512"),
            ["falcon/klein 512 165.7366", "gadget 1024 4229.47"],
        )

    def test_times_the_users_key_and_keeps_its_least_width_secret(self) -> None:
        self.write("key", json.dumps(KEY))
        (sigma,) = self.cells("sigma", "--key key --sigma least --mode single")
        self.assertEqual(float(sigma), float(command.run("preimage", "--key", "key", "--least-sigma")))
        self.assertEqual(os.stat("rows.csv").st_mode & 0o077, 0)
        command.run("precompute", "preimage", "--key", "key", "--sampler", "klein", "--sigma", "500", "-o", "saved")
        self.assertEqual(self.cells("series sigma", "--from saved"), ["ntru/klein 500"])

    def test_senseless_series_are_refused(self) -> None:
        self.write("key", json.dumps(KEY))
        self.assert_each_refused(
            {
                "--n 16,8192": "--n must be an integer from 1 to 4096",
                "--gadget --sampler klein": "does not apply to a gadget key",
                "--gadget --constant-time": "does not apply to a gadget key",
                "--base 4": "needs --gadget",
                "--key key --n 4,8": "does not go with --key",
                "--key key --scheme falcon-512": "needs an NTRU key with N = 512",
                "--key key --scheme falcon-512,antrag-512": "one name",
                "--key key --sigma 1": "at N = 4: ",
                "--key key --csv key": "would replace the input",
                "--scheme falcon-512 --n 512": "does not go with --scheme",
                "--scheme falcon-512 --sampler hybrid": "fixes sampler",
            }
        )

    def test_progress_shows_from_the_first_key_and_an_interrupt_leaves_nothing(self) -> None:
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        args = [command.PATH, "bench", "preimage", "--n", "8", *LONG, "--csv", self.write("old", "old")]
        with subprocess.Popen(args, stderr=theirs) as process:
            os.close(theirs)
            shown = b""
            while b"timing, round" not in shown:
                shown += os.read(ours, 200)
            process.terminate()
            self.assertEqual(process.wait(), -signal.SIGTERM)
        self.assertRegex(shown, rb"making the ntru key at N = 8.*setting up ntru/hybrid at N = 8.*warming up")
        self.assertEqual((os.listdir(), Path("old").read_text()), (["old"], "old"))
