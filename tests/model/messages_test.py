"""`preimage --messages` prints what the model of the stream says."""

import json
import re
from fractions import Fraction
from pathlib import Path

import command
import messages
import ntru
from gadget import Key
from gadget_preimage import Preimages
from lattice import Lattice
from modular import scalar
from with_files import WithFiles

MESSAGES = ["alice@example.org", " Zoë ", "0"]


class MessagesModelTest(WithFiles):
    def keygen(self, flags):
        command.run("keygen", "--seed", "1", "-o", "key", "--public-key", "public", "--force", *flags.split())
        sigma = re.search(r"exact_sigma: (\S+)", command.run("preimage", "--key", "key", "--describe"))[1]
        return json.loads(Path("key").read_text()), json.loads(Path("public").read_text()), Fraction(sigma)

    def answers(self, *flags):
        printed = command.run("preimage", "--key", "key", "--messages", "-", *flags, stdin="\n".join(MESSAGES))
        return [[int(word) for word in line.split()] for line in printed.splitlines()]

    def test_under_an_ntru_key(self):
        for flags, algorithm in [("", "hybrid"), ("--sampler peikert --sigma 2000", "peikert")]:
            key, public, sigma = self.keygen("--n 4 --q 12289 " + flags)
            basis = [[key[g], [-c for c in key[f]]] for f, g in ("fg", "FG")]
            seed = messages.own_seed(Lattice(algorithm, basis, sigma).basis_digest)
            targets = [messages.target(public, message) for message in MESSAGES]
            self.assertEqual(self.answers(), ntru.preimages(seed, key, algorithm, sigma, targets))

    def test_under_a_gadget_key_with_and_without_a_tag(self):
        key, public, sigma = self.keygen("--gadget --n 2 --q 257 --base 8 --rank 2")
        model = Preimages(Key.of(key))
        self.assertEqual(model.widths.top.value, sigma)
        seed, tag = messages.own_seed(model.key.secret_digest()), scalar([-1, 0], 2)
        self.assertEqual(self.answers(), [model.draw(seed, messages.target(public, one)) for one in MESSAGES])
        self.assertEqual(
            self.answers("--tag", self.write("tag", "-1 0")),
            [model.draw(seed, messages.target(public, one, tag), tag) for one in MESSAGES],
        )
