"""Rational bases, Gram matrices, large tables, and checks against a covariance."""

import os
import pty
import random
import signal
import subprocess
import unittest
from pathlib import Path

import command
from case import SEED, Case, npy

HALVES = "[[3/2, 0.5], [-1, 2]]"
GRAM = "[[2, -1/3], [-1/3, 2.5]]"
COVARIANCE = "[[900, -500], [-500, 800]]"


class ShapesTest(Case):
    def test_a_saved_sampler_draws_and_checks_as_a_fresh_one(self) -> None:
        halves, gram = ["--basis", self.write("halves", HALVES)], ["--gram", self.write("gram", GRAM)]
        ring = ["--basis", self.write("ring", "[[x/2 + 3, 1], [2/3, 4*x - 1]]")]
        covariance = ["--covariance", self.write("covariance", COVARIANCE)]
        center = ["--center", self.write("center", "[1/3, -70.25]")]
        for lattice, spread, point, line in (
            (halves, ["--sigma", "20"], center, "denominator: 2\n"),
            (halves, covariance, center, "denominator: 2\n"),
            (ring, ["--s", "99"], [], "denominator: 6\n"),
            (ring, covariance, [], "denominator: 6\n"),
            (gram, ["--sigma", "20"], center, "gram: yes\n"),
            ([], covariance, center, "covariance_size: 2\n"),
        ):
            with self.subTest(lattice=lattice, spread=spread):
                command.run("precompute", "peikert", *lattice, *spread, "-o", "saved")
                draws = [*point, *SEED, "--count", "1000"]
                vectors = command.run("peikert", *lattice, *spread, *draws)
                self.assertEqual(command.run("peikert", "--from", "saved", *draws), vectors)
                self.assertIn(line, command.run("peikert", "--from", "saved", "--describe"))
                report = command.run("check", *lattice, *spread, *point, self.write("vectors", vectors))
                self.assertEqual(command.run("check", "--from", "saved", *point, "vectors"), report)
                wrong = ["--sigma", "60"] if lattice else ["--covariance", self.write("s", "[[900, 0], [0, 800]]")]
                self.assertEqual(command.attempt("check", *lattice, *wrong, *point, "vectors").returncode, 1)

    def test_a_fraction_outside_the_lattice_is_no_member(self) -> None:
        done = command.attempt("check", "--basis", self.write("b", HALVES), "--sigma", "9", "-", stdin="3/2 1/2\n1/3 0")
        self.assertEqual(done.returncode, 1)
        self.assertIn("vector 2 is not in the lattice", done.stdout)

    def test_reduction_keeps_the_denominator(self) -> None:
        generators = self.write("generators", "[[1/2, 0], [0, 1/3], [1/2, 1/3]]")
        command.run("peikert", "--basis", generators, "--reduce", "--least-sigma", "--save-basis", "reduced")
        self.assertEqual(Path("reduced").read_text().replace("-", ""), "[[0, 1/3],\n [1/2, 0]]\n")

    def test_what_cannot_apply_is_refused_by_name(self) -> None:
        halves = ["peikert", "--basis", self.write("halves", HALVES), "--sigma", "20"]
        gram = ["peikert", "--gram", self.write("gram", GRAM)]
        command.run("precompute", *gram, "--sigma", "20", "-o", "saved")
        piped = ["peikert", "--sigma", "20", "--gram", "-"]
        for args, cause, stdin in (
            ([*halves, "--modulus", "7"], "--modulus takes integers, and the basis is rational", ""),
            ([*halves, "--format", "npy", "-o", "out"], "add --coordinates", ""),
            ([*halves, "--constant-time"], "no rational one", ""),
            ([*gram, "--sigma", "20", "--constant-time"], "no Gram matrix", ""),
            ([*gram, "--sigma", "20", "--reduce"], "--reduce needs vectors", ""),
            ([*gram, "--covariance", self.write("covariance", COVARIANCE)], "--covariance needs vectors", ""),
            ([*gram, "--sigma", "0.5"], "sigma = 0.5 is too small", ""),
            (["peikert", "--from", "saved", "--save-basis", "rows"], "--save-basis needs vectors", ""),
            (piped, "not symmetric", "[[2, 1], [0, 2]]"),
            (piped, "not positive definite", "[[1, 2], [2, 1]]"),
            (piped, "a square of numbers", "[[1, 2]]"),
            (piped, "may have been rounded", "[[1.5, 0], [0, 1.23457E+11]]"),
            (["peikert", "--sigma", "20", "--q", "7", "--q-ary", "-"], "is not an integer", HALVES),
        ):
            with self.subTest(cause):
                self.assert_refused(args, cause, stdin)

    def test_a_table_past_the_limit_on_lists(self) -> None:
        """Each row is (3, 5, 0, ...) or twice that, so the lattice mod 7 is that of the first."""
        rows, columns = 4096, 1025
        table = "".join(f"{3 << i % 2} {5 << i % 2}{' 0' * (columns - 2)}\n" for i in range(rows))
        draw = ["peikert", "--q", "7", "--sampler", "klein", "--least-sigma", "--q-ary"]
        command.run(*draw, self.write("one", npy([3, 5] + [0] * (columns - 2), (1, columns))), "--save-basis", "a")
        command.run(*draw, self.write("table", table), "--save-basis", "b")
        self.assertEqual(Path("a").read_text(), Path("b").read_text())
        self.assert_refused([*draw, "-"], "a row of length 1025 like the first", table[:-3])

    def test_a_reduction_shows_on_a_terminal_and_can_be_interrupted(self) -> None:
        rng = random.Random(1)
        a = self.write("a", str([[rng.getrandbits(60) for _ in range(400)] for _ in range(200)]))
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        args = [command.PATH, "peikert", "--q-ary", a, "--q", "2^61-1", "--reduce", "--least-sigma"]
        with subprocess.Popen(args, stderr=theirs) as process:
            self.addCleanup(process.kill)
            os.close(theirs)
            shown = b""
            while b"reducing the basis, " not in shown:
                shown += os.read(ours, 200)
            process.terminate()
            self.assertEqual(process.wait(), -signal.SIGTERM)


if __name__ == "__main__":
    unittest.main()
