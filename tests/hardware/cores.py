"""The cores under Verilator, against their models and against `check`."""

import dataclasses
import functools
import random
import subprocess
import tempfile
import unittest
from pathlib import Path

import command
from aimed import aimed, streams

from hardware.simulation.models import model_of, samples
from hardware.simulation.module import export
from hardware.simulation.verilated import CORES, Session, Simulator, call

FLAGS = {
    "ziggurat_64": "ziggurat --sigma 3.33 --security 64 --two-path",
    "ziggurat_128": "ziggurat --sigma 3.33 --two-path",
    "ziggurat_strict": "ziggurat --sigma 3.33",
    "ziggurat_narrow": "ziggurat --sigma 0.3 --security 40 --two-path",
    "ziggurat_wide": "ziggurat --sigma 36 --security 256 --two-path",
    "rejection_64": "rejection --sigma 3.33 --security 64 --two-path",
    "rejection_128": "rejection --sigma 3.33 --two-path",
    "rejection_strict": "rejection --sigma 3.33",
    "rejection_narrow": "rejection --sigma 0.1 --security 40 --two-path",
    "cdt_64": "cdt --sigma 3.33 --security 64 --fraction-bits 3 --integer-bits 1 --two-path",
    "cdt_128": "cdt --sigma 3.33 --two-path",
    "cdt_narrow": "cdt --sigma 0.1 --security 40 --fraction-bits 4 --integer-bits 4 --two-path",
    "cdt_wide": "cdt --sigma 20 --security 256 --fraction-bits 1 --integer-bits 64 --two-path",
    "cdt_strict": "cdt --sigma 3.33",
    "cdt_strict_64": "cdt --sigma 3.33 --security 64 --fraction-bits 3 --integer-bits 1",
    "cdt_strict_narrow": "cdt --sigma 0.1 --security 40 --fraction-bits 4 --integer-bits 4",
    "cdt_strict_wide": "cdt --sigma 20 --security 256 --fraction-bits 1 --integer-bits 64",
    "box_muller": "baseline-box-muller --sigma 3.33",
    "box_muller_wide": "baseline-box-muller --sigma 1024",
}
READ_BY_YOSYS = ("ziggurat_64", "rejection_64", "cdt_64", "cdt_strict_64", "box_muller")
MODULES = {}
# Enough for `check` to fail the rounded normal, whose variance is 0.75% high, by 10 standard errors.
CHECKED = 4_000_000


def as_yosys_reads_it(module, folder):
    """Two tools can take one text and give it different meanings, most easily in widths and signs."""
    name = f"yosys_{module.name}"
    (folder / "in.sv").write_text(module.source)
    script = f"hierarchy -top {module.name}; proc; flatten; opt -purge; rename -top {name}; write_verilog -noattr out.v"
    call("yosys", "-q", "-f", "verilog -sv", "-p", script, *CORES.glob("*.sv"), "in.sv", folder=folder)
    waivers = "".join(f"// verilator lint_off {rule}\n" for rule in ("UNUSED", "UNSIGNED", "WIDTH"))
    return dataclasses.replace(module, name=name, source=waivers + (folder / "out.v").read_text())


def setUpModule():
    global simulator
    scratch = tempfile.TemporaryDirectory()
    unittest.addModuleCleanup(scratch.cleanup)
    for name, flags in FLAGS.items():
        MODULES[name] = export(command.PATH, "--name", name, "--algorithm", *flags.split())
    for name in READ_BY_YOSYS:
        MODULES[f"yosys_{name}"] = as_yosys_reads_it(MODULES[name], Path(scratch.name))
    simulator = Simulator(list(MODULES.values()), Path(scratch.name))


@functools.cache
def model(name):
    return model_of(MODULES[name])


@functools.cache
def boundaries(name):
    # At sigma = 3.33 that leaves none out, but for the CDT with 8 fraction bits.
    return aimed(MODULES[name], model(name), 4000 if name.endswith("wide") else 16384)


def noise(name, count, seed):
    rng, ports = random.Random(seed), MODULES[name].ports
    limit = 1 << ports.get("center", 1) - 1
    centers = [rng.randrange(-limit, limit) for _ in range(count if "center" in ports else 0)]
    return [rng.getrandbits(ports["random"]) for _ in range(count)], centers


def values(report):
    return [value for _, value in report]


class BitForBit(unittest.TestCase):
    def assert_same(self, got, expected):
        # assertEqual would take minutes to describe how two long lists differ.
        wrong = next((i for i, (a, b) in enumerate(zip(got, expected, strict=False)) if a != b), None)
        self.assertIsNone(wrong, wrong is None or f"the core gives {got[wrong]} for {expected[wrong]}")
        self.assertEqual(len(got), len(expected))

    def compare(self, name, words, centers, all_stalls):
        expected = samples(model(name), words, centers)
        self.assertNotEqual(expected, [])
        for report in simulator.run(MODULES[name], [Session(words, centers, stalls) for stalls in all_stalls]):
            self.assert_same(values(report), expected)

    def test_random_words_under_stalls(self):
        stalls = [(0, 0, 0), (70, 0, 0), (0, 70, 0), (0, 0, 70), (30, 30, 31), (90, 90, 90)]
        for name in FLAGS:
            with self.subTest(name):
                self.compare(name, *noise(name, 5000, seed=1), stalls)

    def test_each_boundary_and_rare_step(self):
        for name in FLAGS:
            with self.subTest(name):
                self.compare(name, *streams(boundaries(name)), [(0, 0, 0), (40, 40, 41)])

    def test_yosys_reads_the_same_circuit(self):
        for name in READ_BY_YOSYS:
            with self.subTest(name):
                self.compare(f"yosys_{name}", *streams(boundaries(name)), [(20, 20, 20)])

    def test_a_reset_in_any_cycle_leaves_no_trace(self):
        for name in FLAGS:
            longest = sorted(boundaries(name), key=lambda draw: -len(draw.words))[:2]
            words, centers = streams(longest + boundaries(name)[:8])
            fresh = noise(name, 60, seed=2)
            before, after = samples(model(name), words, centers), samples(model(name), *fresh)
            # The last stalls hold a sample at the output until the reset.
            cuts = [(stalls, cycles) for stalls in [(0, 0, 0), (30, 30, 30), (0, 0, 100)] for cycles in range(100)]
            sessions = [session for cut in cuts for session in (Session(words, centers, *cut), Session(*fresh))]
            with self.subTest(name):
                reports = simulator.run(MODULES[name], sessions)
                self.assertEqual(len(reports), len(sessions))
                for cut, following in zip(reports[::2], reports[1::2], strict=True):
                    self.assert_same(values(cut), before[: len(cut)])
                    self.assert_same(values(following), after)


class Cycles(unittest.TestCase):
    def test_a_sample_takes_no_more_than_its_limit(self):
        limits = {"ziggurat": 1.5, "rejection": 12, "cdt": 1.5, "box": 0.61}
        for name in FLAGS:
            with self.subTest(name):
                _, cycles = simulator.draw(MODULES[name], 20000, noise(name, 1000, seed=3)[1])
                self.assertLessEqual(cycles, limits[name.split("_")[0]])

    def test_a_sample_follows_its_last_word_after_a_fixed_delay(self):
        """So time shows only how many words a draw took. By default every trial takes one."""
        for name, delay in [("ziggurat_128", 4), ("ziggurat_strict", 4), ("rejection_128", 3), ("rejection_strict", 3)]:
            draws = boundaries(name)[:3000]
            cycle, expected = delay - 1, []
            for draw in draws:
                cycle += len(draw.words)
                expected += [(cycle, x) for x in samples(model(name), draw.words)]
            with self.subTest(name):
                self.assertTrue(simulator.run(MODULES[name], [Session(*streams(draws))]) == [expected])
                self.assertEqual(max(len(draw.words) for draw in draws), 1 if name.endswith("strict") else 17)

    def test_the_cdts_cycles_show_its_words_and_centers_only_with_two_paths(self):
        def cycles(name, draws, stalls):
            [report] = simulator.run(MODULES[name], [Session(*streams(draws), stalls)])
            self.assertEqual(len(report), len(draws))
            return [cycle for cycle, _ in report]

        for name in ("cdt_strict", "cdt_strict_narrow", "cdt_strict_wide", "cdt_128"):
            draws = boundaries(name)[:3000]
            for stalls in [(0, 0, 0), (30, 30, 31)]:
                with self.subTest(name, stalls=stalls):
                    alike = cycles(name, draws, stalls) == cycles(name, draws[:1] * len(draws), stalls)
                    self.assertEqual(alike, "strict" in name)

    def test_the_cdt_gives_a_sample_every_cycle(self):
        draws = boundaries("cdt_strict")[:3000]
        [report] = simulator.run(MODULES["cdt_strict"], [Session(*streams(draws))])
        self.assertTrue([cycle for cycle, _ in report] == [8 + i for i in range(len(draws))])

    def test_box_muller_gives_a_pair_every_cycle(self):
        words, _ = streams(boundaries("box_muller"))
        [report] = simulator.run(MODULES["box_muller"], [Session(words)])
        self.assertTrue([cycle for cycle, _ in report] == [6 + i // 2 for i in range(2 * len(words))])


class Check(unittest.TestCase):
    """Seeded, and each `check` has a false-alarm rate of 1e-6."""

    def assert_verdict(self, drawn, center, verdict):
        arguments = [command.PATH, "check", "--sigma", "3.33", "--center", center, "-"]
        report = subprocess.run(arguments, input=b"\n".join(drawn), capture_output=True).stdout.decode()
        self.assertRegex(report.splitlines()[-1], f"^{verdict}", report)

    def test_passes_the_ziggurat_and_rejection(self):
        for name in ("ziggurat_strict", "ziggurat_128", "rejection_64"):
            with self.subTest(name):
                self.assert_verdict(simulator.draw(MODULES[name], CHECKED)[0], "0", "PASS")

    def test_passes_the_cdt_at_centers_that_alternate(self):
        centers = [-85, 25728]
        for name in ("cdt_strict", "cdt_128"):
            drawn, _ = simulator.draw(MODULES[name], CHECKED * len(centers), centers)
            for i, center in enumerate(centers):
                with self.subTest(name, center=center):
                    self.assert_verdict(drawn[i :: len(centers)], f"{center}/256", "PASS")

    def test_fails_box_muller(self):
        self.assert_verdict(simulator.draw(MODULES["box_muller"], CHECKED)[0], "0", "FAIL.*variance")
