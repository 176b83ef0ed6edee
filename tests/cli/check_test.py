"""`offcenter check`. Every draw is seeded; a good file fails for one seed in a million."""

import os
import random
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import command
from case import SEED, SMALL_TABLES, Case, integers, npy


def lines(rows: list[list[int]]) -> str:
    return "".join(" ".join(map(str, row)) + "\n" for row in rows)


class CheckTest(Case):
    def verdict(self, status: int, *args: str, stdin: str = "") -> str:
        done = command.attempt("check", *args, stdin=stdin)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        self.assertRegex(done.stdout.splitlines()[-1], "^" + ["PASS", "FAIL", "INCONCLUSIVE"][status])
        self.assertEqual(done.stderr.count("\n") - done.stderr.count("read a matrix of"), min(status, 1))
        return done.stdout

    def test_passes_the_right_law_and_fails_a_wrong_one(self) -> None:
        for law in (["--sigma", "0.2", "--center", "-1/3"], ["--s", "8"], ["--sigma", "2^300", "--center", "1e200"]):
            samples = command.run("sample", *law, "--count", "2000", *SEED)
            self.verdict(0, *law, "-", stdin=samples)
            self.verdict(1, "--sigma", "3", "--center", "1", "-", stdin=samples)

    def test_reads_npy_and_notices_s_taken_for_sigma(self) -> None:
        command.run("sample", "--s", "8", "--count", "2000", "--format", "npy", "-o", "z.npy", *SEED)
        self.verdict(0, "--s", "8", "z.npy")
        self.assertIn("were sigma and s mixed up?", self.verdict(1, "--sigma", "8", "z.npy"))

    def test_names_the_worst_value_and_draws_it(self) -> None:
        samples = command.run("sample", "--sigma", "6", "--count", "20000", *SEED).split() + ["5"] * 380
        random.Random(1).shuffle(samples)
        report = self.verdict(1, "--sigma", "6", "--chart", "c.svg", "-", stdin="\n".join(samples))
        self.assertRegex(report, rf"worst value +FAIL +\S+ +5 occurs {samples.count('5')} times")
        self.assertRegex(report, rf"\n +5 +{samples.count('5')} .*#\|#+\n")
        boxes = ElementTree.parse("c.svg").findall("{*}rect")
        self.assertEqual(len([box for box in boxes if box.get("fill") == "#c8372d"]), 2)

    def test_alpha_sets_the_rate(self) -> None:
        samples = command.run("sample", "--sigma", "3", "--count", "200", *SEED) + "18\n"
        self.verdict(0, "--sigma", "3", "-", stdin=samples)
        self.verdict(1, "--sigma", "3", "--alpha", "1e-3", "-", stdin=samples)

    def test_says_when_there_are_too_few(self) -> None:
        self.assertIn("too few samples", self.verdict(2, "--sigma", "3", "-", stdin="1\n-2\n0\n"))

    def test_fails_even_if_nobody_reads_the_report(self) -> None:
        reader, writer = os.pipe()
        os.close(reader)
        args = [command.PATH, "check", "--sigma", "1", self.write("z", "99\n")]
        self.assertEqual(subprocess.run(args, stdout=writer, stderr=subprocess.DEVNULL).returncode, 1)
        os.close(writer)

    def test_takes_lattices_as_peikert_does(self) -> None:
        ideal = ["--g", self.write("g", "3 1 -2 5"), "--sigma", "40"]
        plain = ["--basis", self.write("b", "[[7, 2], [1, -9]]"), "--sigma", "40"]
        for lattice, point in (
            (ideal, ["--center", self.write("c", "100.5 -1/3 2 1e6")]),
            (plain, ["--coset", self.write("t", "1 0")]),
        ):
            vectors = command.run("peikert", *lattice, *point, "--count", "300", *SEED, *SMALL_TABLES)
            self.verdict(0, *lattice, *point, "-", stdin=vectors)
            self.verdict(1, *lattice, "-", stdin=vectors)

    def test_takes_the_widest_widths_and_coefficients(self) -> None:
        rows = [[2**4090 + 3, 2**4000, 1], [5, 2**4089, 2**4088 - 1]]
        for lattice in (["--basis", self.write("b", str(rows))], ["--g", self.write("g", "3 1 -2 5")]):
            vectors = command.run("peikert", *lattice, "--sigma", "2^4096", "--count", "100", *SEED, *SMALL_TABLES)
            self.verdict(0, *lattice, "--sigma", "2^4096", "-", stdin=vectors)
            self.assertRegex(self.verdict(1, *lattice, "--sigma", "2^4095", "-", stdin=vectors), "variance +FAIL")

    def test_takes_a_center_or_a_coset_for_each_vector(self) -> None:
        """A vector around 0, plus a lattice point, is one around that point. Any vector is in its own coset."""
        lattice = ["--basis", self.write("b", "[[7, 2], [1, -9]]"), "--sigma", "40"]
        text = command.run("peikert", *lattice, "--count", "300", *SEED, *SMALL_TABLES)
        vectors = [integers(line) for line in text.splitlines()]
        points = [[7 * i, 2 * i] for i in range(300)]
        moved = lines([[v[0] + p[0], v[1] + p[1]] for v, p in zip(vectors, points, strict=True)])
        flat = sum(points, [])
        for content in [
            lines(points),
            "".join(f"{x}.0, {2 * y}/2\n" for x, y in points),
            str([[[x], [y]] for x, y in points]),
            npy(flat, (300, 2), ">u2"),
            npy(flat, (300, 2, 1), "<f4"),
            npy(flat[::2] + flat[1::2], (300, 2), fortran=True),
        ]:
            self.write("points", content)
            self.verdict(0, *lattice, "--centers", "points", "-", stdin=moved)
            self.verdict(0, *lattice, "--cosets", "points", "-", stdin=text)
        self.verdict(1, *lattice, "--centers", "points", "-", stdin=text)
        self.assert_refused(["check", *lattice, "--centers", "points", "-"], "more centers", stdin="0 0\n")

    def test_takes_a_key_and_targets_as_preimage_does(self) -> None:
        command.run("keygen", "--n", "16", "--q", "12289", "-o", "key", *SEED)
        source = random.Random(2)
        targets = [[source.randrange(12289) for _ in range(16)] for _ in range(150)]
        targets += [[u + 12289 for u in targets[0]]] * 100
        given = ["--key", "key", "--sigma", "2000", "--targets", "u"]
        self.write("u", lines(targets))
        answers = command.run("preimage", *given, *SEED, *SMALL_TABLES)
        self.assertIn("100 vectors answer a target that came before", self.verdict(0, *given, "-", stdin=answers))
        targets[7][3] += 1
        self.write("u", lines(targets))
        self.assertIn("vector 8 is not in its coset", self.verdict(1, *given, "-", stdin=answers))
        for wrong, cause in ((targets[:-1], "fewer targets"), (targets * 2, "more targets")):
            self.write("u", lines(wrong))
            self.assert_refused(["check", *given, "-"], cause, stdin=answers)

    def test_takes_a_saved_sampler_and_a_q_ary_lattice(self) -> None:
        q_ary = ["--q-ary-kernel", self.write("a", "[[3, 5, 11]]"), "--q", "17", "--reduce", "--sigma", "60"]
        command.run("keygen", "--n", "4", "--q", "257", "-o", "ntru", *SEED)
        command.run("keygen", "--gadget", "--n", "4", "--q", "257", "-o", "gadget", *SEED)
        messages = ["--messages", self.write("m", "".join(f"user {i}\n" for i in range(300)))]
        count = ["--count", "300", *SEED]
        for kind, parameters, draws, rows in [
            ("sample", ["--sigma", "3"], count, ["--center", "1/3"]),
            ("peikert", q_ary, count, ["--center", self.write("c", "0.5 100 -3")]),
            ("preimage", ["--key", "ntru"], [], messages),
            ("preimage", ["--key", "gadget"], [], messages),
        ]:
            with self.subTest(parameters):
                command.run("precompute", kind, *parameters, "-o", "saved", "--force")
                samples = command.run(kind, "--from", "saved", *draws, *rows)
                report = self.verdict(0, *parameters, *rows, "-", stdin=samples)
                self.assertEqual(self.verdict(0, "--from", "saved", *rows, "-", stdin=samples), report)

    def test_outputs_that_tell_of_a_secret_are_for_their_owner_alone(self) -> None:
        self.addCleanup(os.umask, os.umask(0o022))
        command.run("keygen", "--n", "4", "--q", "257", "-o", "ntru", *SEED)
        command.run("keygen", "--gadget", "--n", "4", "--q", "257", "-o", "gadget", "--public-key", "public", *SEED)
        targets = ("--targets", self.write("u", "200 13 77 141\n"), "--sigma", "9000")
        for key in ["ntru", "gadget"]:
            command.run("preimage", "--key", key, *targets, *SEED, "-o", f"{key}.answers")
        for args, mode in [
            (("--key", "ntru", *targets, "ntru.answers"), 0o600),
            (("--key", "gadget", *targets, "gadget.answers"), 0o600),
            (("--g", self.write("g", "1 0 0 0"), "--sigma", "900", "u"), 0o600),
            (("--key", "public", *targets, "gadget.answers"), 0o644),
            (("--sigma", "3", self.write("z", "1\n-2\n")), 0o644),
        ]:
            command.attempt("check", *args, "-o", "report", "--chart", "chart")
            for name in ["report", "chart"]:
                self.assertEqual(os.stat(name).st_mode & 0o777, mode, args)
                os.remove(name)

    def test_refusals(self) -> None:
        self.write("z", "1\n2\n")
        self.write("g", "3 1")
        self.write("nan.npy", npy([1.0, float("nan")], (2,), "<f8"))
        for args, stdin, cause in (
            ("z", "", "width"),
            ("--sigma 3", "", "FILE"),
            ("--sigma 0.01 z", "", "0.1 to 2^"),
            ("--sigma 3 --alpha 1 z", "", "--alpha"),
            ("--sigma 3 -", "", "no numbers"),
            ("--sigma 3 -", "1\n2.5\n", ":2: 2.5 is not an integer"),
            ("--sigma 3 nan.npy", "", "nan.npy"),
            ("--sigma 3 --coset g z", "", "needs a lattice"),
            ("--sigma 3 --targets g z", "", "needs --key"),
            ("--sigma 3 --key g z", "", "--targets"),
            ("--sigma 3 --g g z", "", "z:1: this vector has length 1"),
            ("--sigma 3 --chart z z", "", "would replace the input"),
        ):
            with self.subTest(args=args):
                self.assert_refused(["check", *args.split()], cause, stdin=stdin)
        self.assertEqual(Path("z").read_text(), "1\n2\n")
