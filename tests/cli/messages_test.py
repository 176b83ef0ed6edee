"""The safe way through `keygen` and `preimage`, and the flags that every command shares."""

import json
import os
import re
from pathlib import Path

import command
from case import SEED, Case, from_npy, integers

KINDS = [["--n", "16", "--q", "12289"], ["--gadget", "--n", "16", "--q", "12289", "--base", "16"]]
ANSWER = ["preimage", "--key", "key", "--messages", "-"]


class MessagesTest(Case):
    def keys(self, *flags):
        for kind in KINDS:
            with self.subTest(kind):
                command.run("keygen", *kind, *flags, "-o", "key", "--public-key", "public", "--force")
                yield json.loads(Path("key").read_text())

    def test_an_answer_follows_from_the_keys_values_alone(self):
        for key in self.keys():
            targets = ["preimage", "--key", "key", "--targets", self.write("u", " ".join(map(str, range(5000, 5016))))]
            first = command.run(*ANSWER, stdin="alice\nbob\nalice\n").splitlines(), command.run(*targets)
            self.assertEqual((len(set(first[0])), first[0][0]), (2, first[0][2]))
            self.write("key", json.dumps({"note": 1, **dict(reversed(key.items()))}, indent=2).encode("utf-16"))
            again = command.run(*ANSWER, stdin="\ufeffalice\r\nbob\r\nalice").splitlines(), command.run(*targets)
            self.assertEqual(again, first)

    def test_other_parameters_and_seeds_are_refused(self):
        for _ in self.keys():
            for flags in (["--sigma", "1e6"], ["--sigma", "least"], ["--security", "64"], ["--smoothing", "2^-40"]):
                self.assert_refused([*ANSWER, *flags], "key's own parameters", stdin="a\n")
            self.assert_refused([*ANSWER, *SEED], "the key's own seed", stdin="a\n")

    def test_a_scheme_is_its_flags(self):
        command.run("keygen", "--scheme", "falcon-512", "-o", "key")
        key = json.loads(Path("key").read_text())
        self.assertIn("algorithm=klein sigma=165736617183/1000000000", key.pop("preimage_parameters"))
        self.write("bare", json.dumps(key))
        args = ["preimage", "--targets", self.write("u", "6000 " * 512), *SEED, "--key"]
        spelled = command.run(*args, "bare", *"--sampler klein --sigma 165.736617183 --smoothing 2^-35.5".split())
        self.assertEqual(
            [command.run(*args, "key"), command.run(*args, "bare", "--scheme", "falcon-512")], [spelled] * 2
        )
        self.assertEqual(command.run(*ANSWER, "--scheme", "falcon-512", stdin="a"), command.run(*ANSWER, stdin="a"))
        self.assert_refused([*args, "key", "--scheme", "falcon-512", "--sigma", "least"], "fixes the width")
        self.assert_refused([*args, "key", "--scheme", "falcon-1024"], "needs an NTRU key with N = 1024")
        self.assert_refused(["keygen", "--scheme", "falcon"], "falcon-512")
        for flags in (["--n", "512"], ["--gadget"], ["--base", "4"]):
            self.assert_refused(["keygen", "--scheme", "falcon-512", *flags], "does not go with --scheme")

    def test_a_seed_without_a_width_names_both_ways(self):
        command.run("keygen", *KINDS[0], "-o", "key")
        args = ["preimage", "--key", "key", "--targets", self.write("u", "6000 " * 16), *SEED]
        for way in ("--sigma least", "--sigma published"):
            self.assert_refused(args, way)
        self.assertNotEqual(command.run(*args, "--sigma", "least"), command.run(*args, "--sigma", "published"))

    def test_a_target_that_is_plainly_no_hash_is_refused(self):
        # At N = 16, (2M + 1)/q is below 2^-5 up to M = 191.
        for _ in self.keys():
            args = ["preimage", "--key", "key", "--targets", "-"]
            for small in ("0 " * 16, "191 -191 " * 8, "12289 " * 15 + "12290"):
                self.assert_refused(args, "--chosen-targets", stdin=small)
                self.assertTrue(command.run(*args, "--chosen-targets", stdin=small))
            self.assertTrue(command.run(*args, stdin="192 -192 " * 8))

    def test_check_takes_the_messages(self):
        for _ in self.keys("--smoothing", "2^-40", *SEED):
            names = self.write("names", "".join(f"user {i}\n" for i in range(400)))
            self.write("x", command.run("preimage", "--key", "key", "--messages", names))
            self.assertEqual(command.attempt("check", "--key", "key", "--messages", names, "x").returncode, 0)
            self.write("names", "".join(f"user {i + 1}\n" for i in range(400)))
            self.assertEqual(command.attempt("check", "--key", "key", "--messages", names, "x").returncode, 1)

    def test_a_saved_trapdoor_answers_as_its_key_does(self):
        for _ in self.keys():
            command.run("precompute", "preimage", "--key", "key", "-o", "saved", "--force")
            plain = command.run(*ANSWER, stdin="a\nb\n")
            saved = ["preimage", "--from", "saved", "--messages", "-"]
            self.assertEqual(command.run(*saved, stdin="a\nb\n"), plain)
            residues = integers(command.run(*saved, "--modulus", "7", stdin="a\nb\n"))
            self.assertEqual(residues, [c % 7 for c in integers(plain)])
            self.assertIn("verified: identical", command.run("info", "saved"))
            self.assert_refused(["sample", "--sigma", "3", "-o", "saved"], "--force")
            self.assert_refused(["peikert", "--from", "saved"], "use preimage --from")

    def test_an_empty_file_of_messages_gets_a_note(self):
        command.run("keygen", "--n", "4", "--q", "257", "-o", "small")
        done = command.attempt("preimage", "--key", "small", "--messages", self.write("none", ""))
        self.assertEqual(
            (done.returncode, done.stdout, done.stderr), (0, "", "offcenter: none: there are no messages\n")
        )

    def test_keygen_says_how_hard_its_key_is(self):
        for kind in ([], ["--gadget"]):
            said = command.attempt("keygen", *kind).stderr
            self.assertGreaterEqual(int(re.fullmatch(r".*rough estimate.* (\d+) bits\n", said)[1]), 120)
        self.assertIn("toy", command.attempt("keygen", "--gadget", "--n", "64", "--q", "1073741789").stderr)
        self.assertIn("forging is trivial", command.attempt("keygen", "--gadget", "--q", "12289").stderr)


class SampleTest(Case):
    def test_a_killed_run_is_resumed(self):
        centers = self.write("centers", "".join(f"{i}.25\n" for i in range(200000)))
        row = self.write("row", " ".join(f"{i}.25" for i in range(200000)))
        for draws in (["--count", "200000"], ["--centers", row], ["--centers", centers]):
            args = ["sample", "--sigma", "3", *draws, *SEED, "--threads", "1"]
            expected = from_npy(self.binary(*args, "--format", "npy"))
            self.assertEqual(self.limited(1100000, *args, "-o", "out.npy", "--resume").returncode, 1)
            done = command.attempt(*args, "-o", "out.npy", "--resume")
            self.assertRegex(done.stderr, r"resuming after \d{5,} results")
            self.assertTrue(from_npy(Path("out.npy").read_bytes()) == expected)
            os.remove("out.npy")
        self.assert_refused([*args, "--algorithm", "ziggurat-hardened", "-o", "x", "--resume"], "only in order")

    def test_centers_and_queries_have_shards_and_threads(self):
        queries = self.write("queries", "".join(f"{3 + i // 400} {i}/7 {i:03x}8\n" for i in range(1000)))
        for args in [
            ["sample", "--sigma", "3", *SEED, "--centers", self.write("row", str([i / 4 for i in range(10000)]))],
            ["quantile", queries],
            ["quantile", queries, "--algorithm", "lazy", "--modulus", "17"],
        ]:
            whole = command.run(*args, "--threads", "1")
            self.assertTrue(
                "".join(command.run(*args, "--threads", "3", "--shard", f"{i}/3") for i in range(3)) == whole
            )
        self.assertEqual({int(line) for line in whole.split()}, set(range(17)))

    def test_a_description_has_the_total_over_queries(self):
        text = command.run("sample", "--sigma", "3", "--describe", "--queries", "2^64")
        facts = dict(line.split(": ") for line in text.splitlines())
        self.assertAlmostEqual(float(facts["total_distance_log2"]), float(facts["distance_log2"]) + 64, delta=0.02)
