"""The exported tables: their exact laws against mpmath's, and the models against other routes."""

import hashlib
import itertools
import math
import random
import re
import unittest
from collections import Counter
from fractions import Fraction

import command
import mpmath
from aimed import digits_of, trial

from hardware.simulation.laws import box_muller_law, cdt_law, rectangles_law
from hardware.simulation.models import model_of, samples
from hardware.simulation.module import export

mpmath.mp.prec = 400
FORMS = ("", "--two-path")
BOX_MULLER = ("--algorithm", "baseline-box-muller")


def exported(flags):
    return export(command.PATH, "--algorithm", *flags.split())


def real(number):
    number = Fraction(number)
    return mpmath.mpf(number.numerator) / number.denominator


def distance_log2(law, sigma, center=0):
    """From the discrete Gaussian, of which less than 2^-380 lies beyond 23 sigma."""
    reach, center = int(23 * sigma) + 2, real(center)
    support = range(int(center) - reach, int(center) + reach + 1)
    assert sum(law.get(x, 0) for x in support) == 1
    weights = {x: mpmath.exp(-(((x - center) / sigma) ** 2) / 2) for x in support}
    total = sum(weights.values())
    return mpmath.log(sum(abs(real(law.get(x, 0)) - weight / total) for x, weight in weights.items()) / 2, 2)


class Laws(unittest.TestCase):
    def test_the_ziggurat_and_rejection_are_within_their_bound(self):
        # At 66 and 130 bits, as in the strict form, the heights have no bit more than the bound's argument needs.
        cases = [("3.33", bits, form) for bits in (40, 64, 66, 128, 130, 256) for form in FORMS]
        cases += [(sigma, 66, form) for sigma in ("0.1", "0.3", "0.53", "1", "1.7", "8", "36") for form in FORMS]
        for algorithm in ("ziggurat", "rejection"):
            for sigma, bits, form in cases:
                with self.subTest(algorithm, sigma=sigma, bits=bits, form=form):
                    model = model_of(exported(f"{algorithm} --sigma {sigma} --security {bits} {form}"))
                    self.assertLess(distance_log2(rectangles_law(model), real(sigma)), -bits)

    def test_a_width_may_be_given_as_s(self):
        sigma = 8 / mpmath.sqrt(2 * mpmath.pi)
        self.assertLess(distance_log2(rectangles_law(model_of(exported("ziggurat --s 8"))), sigma), -128)
        law = cdt_law(model_of(exported("cdt --s 8 --fraction-bits 2")), 1)
        self.assertLess(distance_log2(law, sigma, Fraction(1, 4)), -128)

    def test_the_cdt_is_within_its_bound_at_every_center(self):
        cases = [("3.33", 128, 8), ("3.33", 64, 5), ("4", 256, 2), ("0.1", 40, 1), ("0.1", 42, 5), ("40", 72, 2)]
        for (sigma, bits, fraction_bits), form in itertools.product(cases, FORMS):
            model = model_of(exported(f"cdt --sigma {sigma} --security {bits} --fraction-bits {fraction_bits} {form}"))
            for center in range(-model.rows // 2, model.rows // 2):
                with self.subTest(sigma=sigma, bits=bits, form=form, center=center):
                    law = cdt_law(model, center)
                    self.assertLess(distance_log2(law, real(sigma), Fraction(center, model.rows)), -bits)

    def test_box_muller_is_a_rounded_normal_at_the_distance_that_it_reports(self):
        module, sigma = exported("baseline-box-muller --sigma 3.33"), real("3.33")
        model = model_of(module)
        law = box_muller_law(model, 0)
        self.assertEqual([sine for _, sine in model.angles], [cosine for cosine, _ in model.angles][::-1])
        reported = re.search(r"distance of 2\^(\S+)", module.source)[1]
        self.assertAlmostEqual(float(distance_log2(law, sigma)), float(reported), delta=0.0005)
        self.assertIn(
            f"2^{reported} from", command.attempt("precompute", "hardware", *BOX_MULLER, "--sigma", "3.33").stderr
        )
        normal = {x: mpmath.ncdf(x + 0.5, 0, sigma) - mpmath.ncdf(x - 0.5, 0, sigma) for x in range(-40, 41)}
        self.assertLess(sum(abs(real(law.get(x, 0)) - normal[x]) for x in normal) / 2, 2**-18)


class Models(unittest.TestCase):
    def test_a_trial_is_accepted_just_below_the_height_that_the_law_counts(self):
        rng = random.Random(1)
        for algorithm, form in itertools.product(("ziggurat", "rejection"), FORMS):
            model, seen = model_of(exported(f"{algorithm} --sigma 3.33 --security 128 {form}")), Counter()
            for index, rectangle in enumerate(model.rectangles):
                for column in range(rectangle.inner, rectangle.width):
                    position = ((column + 1 << model.position_bits) - 1) // rectangle.width
                    x = model.value(column)
                    height = model.heights[abs(x)]
                    self.assertEqual(samples(model, trial(model, index, position, height - 1, rng).words), [x])
                    self.assertEqual(samples(model, trial(model, index, position, height, rng).words), [])
                    seen[x] += 1
            self.assertEqual(seen, Counter(range(-44, 45)))

    def test_the_cdt_gives_the_librarys_quantile_one_unit_from_each_boundary(self):
        for form in FORMS:
            with self.subTest(form):
                self.compare_with_quantile(model_of(exported(f"cdt --sigma 3.33 --security 128 {form}")))

    def compare_with_quantile(self, model):
        rng = random.Random(2)
        top, cases = (1 << 136) - 1, []
        for j in rng.sample([j for j, entry in enumerate(model.entries) if entry > 0], 300):
            center = j - model.index(0) + 256 * rng.randrange(-100, 100)
            for p in (model.entries[j] - 1, model.entries[j] + 1, rng.getrandbits(135)):
                cases += [(center, p), (-center, top - p)]
        # Each p stands for an interval, and the 8 picks its middle.
        lines = "".join(f"3.33 {center}/256 {p:034x}8\n" for center, p in cases)
        expected = [int(x) for x in command.run("quantile", "-", stdin=lines).split()]
        self.assertEqual([model.draw(iter(digits_of(p, model)), center) for center, p in cases], expected)

    def test_box_muller_follows_its_formula(self):
        rng = random.Random(3)
        for sigma in (0.1, 3.33, 1024):
            model = model_of(exported(f"baseline-box-muller --sigma {sigma}"))
            for _ in range(3000):
                signs, angle, half, octave, mantissa = (rng.getrandbits(size) for size in (2, 10, 1, 5, 14))
                word = signs << 56 | angle << 46 | half << 45 | (1 << 30 >> octave) << 14 | mantissa
                m = (mantissa + 0.5) / 2**14
                log = math.log1p(-(1 + m) / 2 ** (octave + 2)) if half else math.log((2 - m) / 2 ** (octave + 2))
                radius, theta = sigma * math.sqrt(-2 * log), (angle + 0.5) * math.pi / 2048
                for i, x in enumerate(model.draw(iter([word]))):
                    exact = (-1) ** (signs >> i & 1) * radius * (math.cos, math.sin)[i](theta)
                    self.assertLess(abs(x - exact), 0.5 + sigma / 4000)


class Command(unittest.TestCase):
    def test_an_export_stays_the_same(self):
        """Then what an earlier release exported works with today's cores, and makes the same of the same words."""
        for flags, digest in [
            ("ziggurat --sigma 3.33 --security 128 --two-path", "8c2925e2486a38f1"),
            ("ziggurat --sigma 3.33 --security 128", "1b77319827004517"),
            ("ziggurat --sigma 3.33 --security 128 --strict", "1b77319827004517"),
            ("rejection --sigma 3.33 --security 128 --two-path", "3c2b9307ce35dc2a"),
            ("rejection --sigma 3.33 --security 128", "51922ea3bab91838"),
            ("cdt --sigma 3.33 --security 128 --fraction-bits 8", "0829443844055693"),
            ("cdt --sigma 3.33 --security 128 --fraction-bits 8 --two-path", "a5cff67607395d8a"),
            ("cdt --sigma 40 --security 72 --fraction-bits 2 --two-path", "2424d3c996dee23a"),
            ("baseline-box-muller --sigma 3.33", "35633f6c1e81796d"),
        ]:
            with self.subTest(flags):
                code = re.sub("//.*\n", "", exported(flags).source)
                self.assertEqual(hashlib.sha256(code.encode()).hexdigest()[:16], digest)

    def test_refusals_name_their_cause(self):
        for flags, cause in [
            ((), "--sigma"),
            (("--sigma", "0.09"), "sigma from 0.1 to 1024"),
            (("--sigma", "2^600"), "sigma from 0.1 to 1024"),
            (("--sigma", "3", "--security", "257"), "--security"),
            (("--sigma", "3", "--algorithm", "lazy"), "--algorithm"),
            (("--sigma", "3", "--fraction-bits", "4"), "it needs --algorithm cdt"),
            (("--sigma", "3", "--strict", "--two-path"), "--two-path does not go with --strict"),
            (("--sigma", "3", *BOX_MULLER, "--two-path"), "--two-path does not apply to baseline-box-muller"),
            (("--sigma", "3", "--algorithm", "cdt", "--fraction-bits", "0"), "--fraction-bits"),
            (("--sigma", "3", "--algorithm", "cdt", "--integer-bits", "65"), "--integer-bits"),
            (("--sigma", "65", "--algorithm", "cdt"), "at most 7, got 8"),
            (("--sigma", "3", *BOX_MULLER, "--security", "64"), "security does not apply"),
            (("--sigma", "3", "--name", "a(); endmodule"), "--name: a module's name must be a letter"),
            (("--sigma", "3", "--name", "table"), "--name: a module's name cannot be 'table'"),
            (("--sigma", "3", "--name", "offcenter_cdt"), "--name: a module's name cannot be 'offcenter_cdt'"),
        ]:
            with self.subTest(flags):
                done = command.attempt("precompute", "hardware", *flags)
                self.assertEqual((done.returncode, done.stdout), (2, ""))
                self.assertIn(cause, done.stderr)
