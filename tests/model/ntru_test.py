"""The `keygen` and `preimage` commands print what the model of the stream says."""

import json
import unittest
from fractions import Fraction

import command
import ntru
from source import seed_key
from with_files import WithFiles


class NtruModelTest(WithFiles):
    def test_keygen(self) -> None:
        # Small moduli bring ties in the reduction of (F, G), and attempts that fail each of the three checks.
        rings = ((1, 2), (1, 3), (1, 12289), (2, 15), (4, 30), (8, 17), (16, 3), (16, 12289), (8, 2**40))
        for n, q in rings:
            for seed in range(1, 5):
                with self.subTest(n=n, q=q, seed=seed):
                    path = self.folder / f"{n}-{q}-{seed}.json"
                    command.run("keygen", "--n", str(n), "--q", str(q), "--seed", str(seed), "-o", str(path))
                    self.assertEqual(json.loads(path.read_text()), ntru.keygen(seed_key(seed), n, q))

    def test_preimage(self) -> None:
        for n, q, sigma in ((8, 12289, 2000), (4, 2**40, 10**7)):
            key = ntru.keygen(seed_key(1), n, q)
            path = self.folder / "key.json"
            path.write_text(json.dumps(key))
            targets = [[(-1000) ** i for i in range(n)], [q] * n]
            lines = "".join(" ".join(map(str, target)) + "\n" for target in targets)
            flags = ["preimage", "--key", str(path), "--targets", "-", "--seed", "abc", "--sigma", str(sigma)]
            flags.append("--chosen-targets")
            for algorithm, choice in (("hybrid", []), ("peikert", ["--sampler", "peikert"])):
                with self.subTest(q=q, algorithm=algorithm):
                    printed = command.run(*flags, *choice, stdin=lines).splitlines()
                    self.assertEqual(
                        [[int(number) for number in line.split()] for line in printed],
                        ntru.preimages(seed_key(0xABC), key, algorithm, Fraction(sigma), targets),
                    )


if __name__ == "__main__":
    unittest.main()
