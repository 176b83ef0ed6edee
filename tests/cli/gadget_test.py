"""Gadget keys in `keygen`, `preimage` and `check`."""

import json
import os
import random
import re
from pathlib import Path

import command
from case import SEED, Case, from_npy, integers, npy, product

Q = 12289


def lines(rows):
    return "".join(" ".join(map(str, row)) + "\n" for row in rows)


class GadgetTest(Case):
    def setUp(self):
        super().setUp()
        flags = f"keygen --gadget --n 4 --q {Q} --rank 2 --base 8 -o key --public-key public"
        self.made = command.attempt(*flags.split(), *SEED)
        self.key = json.loads(Path("key").read_text())
        source = random.Random(1)
        self.targets = [[source.randrange(Q) for _ in range(8)] for _ in range(300)]
        self.write("targets", lines(self.targets))
        self.preimage = ["preimage", "--key", "key", "--targets", "targets", *SEED]

    def image(self, rows, x):
        terms = [[product(entry, x[4 * j : 4 * j + 4]) for j, entry in enumerate(row)] for row in rows]
        return [sum(column) % Q for row in terms for column in zip(*row, strict=True)]

    def test_the_key_file(self):
        self.assertEqual(os.stat("key").st_mode & 0o077, 0)
        self.assertEqual(json.loads(Path("public").read_text()), {k: v for k, v in self.key.items() if k != "R"})
        for j in range(10):
            column = [c for row in self.key["R"] for c in row[j]] + [int(m == 4 * j) for m in range(40)]
            self.assertEqual(self.image(self.key["A"], column), [8 ** (j % 5) * (m == j // 5 * 4) for m in range(8)])

    def test_the_default_width_is_the_published_one(self):
        published = re.search(r"sigma = [\d.]+", self.made.stderr)[0]
        self.assertIn("\nsigma: " + published[8:], command.run(*self.preimage, "--describe"))
        self.assertIn("published_sigma: " + published[8:], command.run(*self.preimage, "--describe"))
        least = command.run(*self.preimage, "--least-sigma").strip()
        self.assert_refused([*self.preimage, "--sigma", "50"], "the least sigma is " + least)
        del self.key["singular_bound"]
        self.write("key", json.dumps(self.key, indent=1).encode("utf-16"))
        self.assert_refused(self.preimage, "--sigma least")
        self.assertEqual(command.run(*self.preimage, "--sigma", "least"), command.run(*self.preimage, "--sigma", least))
        taken = re.search(r"\nsigma: (\S+)", command.run(*self.preimage, "--describe"))[1]
        self.assertTrue(float(least) < float(taken) < 2.1 * float(least))

    def test_a_tag_and_an_extension(self):
        h, b = [5, 0, -1, 7], [[[1, 2, 3, 4]], [[5, 6, 7, 8]]]
        flags = ["--tag", self.write("tag", "7*x^3 - x^2 + 5"), "--extension", self.write("b", str(b))]
        rows = [row + more for row, more in zip(self.key["A"], b, strict=True)]
        for j in range(10):
            entry = rows[j // 5][4 + j]
            entry[:] = [c + 8 ** (j % 5) * (h[m] - (m == 0)) for m, c in enumerate(entry)]
        answers = command.run(*self.preimage, *flags).splitlines()
        self.assertEqual([self.image(rows, integers(line)) for line in answers[:5]], self.targets[:5])

    def test_arrays_threads_and_shards_give_the_same(self):
        text = command.run(*self.preimage)
        self.assertEqual(text, "".join(command.run(*self.preimage, "--shard", f"{i}/2") for i in range(2)))
        self.write("targets", npy([c for target in self.targets for c in target], (300, 8)))
        shape, values = from_npy(self.binary(*self.preimage, "--format", "npy", "--threads", "2"))
        self.assertEqual((shape, values), ((300, 56), integers(text)))

    def test_the_seed_may_come_through_a_pipe(self):
        piped = command.run(*self.preimage[:-2], "--seed-file", "-", stdin=SEED[1])
        self.assertEqual(piped, command.run(*self.preimage))

    def test_a_number_that_is_too_large_is_named(self):
        for number, cause in [
            ("1e999", "too large a number at line 1"),
            ("1e19", "63 bits"),
            ("9" * 250, "too many digits"),
        ]:
            self.write("key", json.dumps(self.key).replace(str(Q), number, 1))
            self.assert_refused(self.preimage, cause)

    def test_check(self):
        flags = ["--sigma", "3000", "--bottom-s", "100", "--tag", self.write("tag", "1 2 3 4")]
        self.write("x", command.run(*self.preimage, *flags))
        check = ["check", "--targets", "targets", "x", "--key"]
        self.assertIn("digits", command.run(*check, "key", *flags, "--chart", "chart.svg"))
        self.assertIn("has no R", command.run(*check, "public", *flags))
        for wrong, test in ((flags[:4], "equation"), (["--sigma", "3400", *flags[2:]], "top variance")):
            done = command.attempt(*check, "key", *wrong)
            self.assertEqual(done.returncode, 1)
            self.assertIn(test, done.stderr)
        self.write("y", command.run(*self.preimage, "--sigma", "least"))
        self.assertIn("digits", command.run("check", "--targets", "targets", "y", "--key", "key", "--sigma", "least"))
        self.write("targets", lines(self.targets[1:]))
        self.assert_refused([*check, "key", *flags], "fewer targets")

    def test_refusals(self):
        keygen = ["keygen", "--n", "4", "--q", "17"]
        command.run(*keygen, "-o", "ntru", *SEED)
        for args, cause in (
            ([*keygen, "--rank", "2"], "--rank needs --gadget"),
            ([*keygen, "--gadget", "--base", "17"], "--base"),
            ([*keygen, "--gadget", "--trapdoor-sigma", "0.1"], "0.3"),
            (["keygen", "--gadget", "--n", "65536", "--q", "17", "--rank", "16"], "too large"),
            ([*self.preimage, "--tag", self.write("tag", "-1479 0 1 0")], "tag: the tag is not invertible"),
            ([*self.preimage, "--extension", self.write("b", "[[[1, 2, 3, 4]]]")], "rank is 2"),
            ([*self.preimage, "--sampler", "klein"], "--sampler does not apply"),
            ([*self.preimage, "--r", "3"], "--r does not apply"),
            ([*self.preimage, "--n", "8"], "the key's N"),
            ([*self.preimage, "--sigma", "2^60", "--format", "npy"], "may not fit"),
            (["preimage", "--key", "public", "--targets", "targets"], "public key"),
            (["preimage", "--key", "ntru", "--targets", "targets", "--tag", "tag"], "needs a gadget key"),
            ([*self.preimage, "--tag", "tag", "-o", "tag"], "tag"),
            (["check", "--sigma", "3", "--tag", "tag", "targets"], "needs a gadget key"),
        ):
            with self.subTest(args=args):
                self.assert_refused(args, cause)


class GadgetFormsTest(Case):
    def keygen(self, flags):
        command.run("keygen", "--gadget", *flags.split(), "-o", "key", "--public-key", "public", "--force", *SEED)

    def answer(self, *flags, key="key"):
        return integers(command.run("preimage", "--key", key, *flags, stdin="alice"))

    def test_residue_form(self):
        moduli = [Q, 2**40]
        self.keygen("--n 4 --q 12289,2^40 --base 512")
        a = json.loads(Path("public").read_text())["A"]
        target = [7001, 5002, 3003, 9004, 2**39, 2**38, 10**30, 3**24]
        extension = [2**70, 5, 6, 7]
        flags = ["--targets", self.write("u", lines([target])), "--extension", self.write("b", str([[extension]]))]
        x = self.answer(*flags)
        for i, q in enumerate(moduli):
            terms = [product(entry, x[4 * j : 4 * j + 4]) for j, entry in enumerate([*a[i][0], extension])]
            self.assertEqual([sum(c) % q for c in zip(*terms, strict=True)], [u % q for u in target[4 * i :][:4]])
        self.write("b", str([[[c % q for c in extension]] for q in moduli]))
        self.assertEqual(self.answer(*flags), x)

    def test_dropped_digits(self):
        self.keygen("--n 4 --q 12289 --base 8 --drop 2 --tag-bound 2.5")
        x = self.answer("--messages", "-")
        self.assertEqual(self.answer("--messages", "-", "--approximate"), x[4:])
        command.run("precompute", "preimage", "--key", "key", "--first-sigma", "9000", "-o", "saved")
        self.assertIn("\nfirst_sigma: 9000\n", command.run("preimage", "--from", "saved", "--describe"))
        preimage = ["preimage", "--key", "key", "--messages", self.write("names", "alice")]
        self.assert_refused([*preimage, "--first-sigma", "9000"], "own parameters")
        self.assert_refused([*preimage, "--tag", self.write("tag", "3 0 0 0")], "tag bound of 2.5")
        self.assert_refused(["keygen", "--gadget", "--q", "12289,257", "--drop", "1"], "one modulus")
        self.assert_refused(["keygen", "--gadget", "--tag-bound", "3"], "needs --drop")

    def test_check(self):
        self.write("names", "\n".join(map(str, range(300))))
        answers = ["--key", "key", "--messages", "names"]
        self.keygen("--n 4 --q 12289,2^40 --base 512")
        self.assertIn("digits", command.run("check", *answers, self.write("x", command.run("preimage", *answers))))
        self.assert_refused(["check", *answers, "x", "--approximate"], "with dropped digits")
        self.assert_refused(["check", *answers, "x", "--first-sigma", "9000"], "dropped digits")
        self.keygen("--n 4 --q 2^30 --base 8 --drop 2")
        check = ["check", *answers, self.write("x", command.run("preimage", *answers, "--approximate"))]
        self.assertIn("tag shape", command.run(*check, "--approximate"))
        self.assert_refused(check, "expected 40 numbers")
        done = command.attempt(*check, "--approximate", "--first-sigma", "9000")
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertIn("first variance", done.stderr)

    def test_delegation(self):
        self.keygen("--n 4 --q 2^60 --base 1024")
        command.run("delegate", "--key", "key", "--identity", "sales", "-o", "child", "--public-key", "open")
        self.assertEqual(os.stat("child").st_mode & 0o077, 0)
        self.assertEqual(command.run("delegate", "--key", "public", "--identity", "sales"), Path("open").read_text())
        self.assertEqual(len(self.answer("--messages", "-", key="child")), 4 * (8 + 6))
        self.assert_refused(["delegate", "--key", "key", "--identity", "other", "-o", "child"], "secret key")
        self.assert_refused(["delegate", "--key", "key"], "--identity")

    def test_a_large_key_is_binary_and_is_not_replaced(self):
        primes = [p for p in range(257, 999) if all(p % i for i in range(2, 32))][:64]
        flags = "--n 512 --base 32 --q " + ",".join(map(str, primes))
        self.keygen(flags)
        self.assertLess(Path("key").stat().st_size, 200_000)
        self.assertEqual([Path(name).read_bytes()[:5] for name in ("key", "public")], [b"\x89OFKs", b"\x89OFKp"])
        self.assert_refused(["sample", "--sigma", "3", "-o", "key"], "secret key")
        command.run("precompute", "preimage", "--key", "key", "-o", "public")
        self.assertEqual(
            integers(command.run(*"preimage --from public --messages -".split(), stdin="alice")),
            self.answer("--messages", "-"),
        )
