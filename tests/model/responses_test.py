"""The command's uniform draws against the model."""

import unittest

import command
import responses
import source


def drawn(line: str) -> list[list[int]]:
    return [list(map(int, row.split())) for row in command.run("uniform", *line.split()).splitlines()]


class UniformTest(unittest.TestCase):
    def test_ranges(self) -> None:
        ranges = [(-1, 1), (5, 5), (0, 255), (0, 256), (-(2**63), 2**63 - 1), (0, 2**63), (1, 2**64), (0, 2**64)]
        for least, greatest in [*ranges, (2**70, 2**70), (2**70, 2**70 + 2), (-(3**200), 3**100)]:
            with self.subTest(least=least, greatest=greatest):
                stream = source.Stream(source.seed_key(7))
                expected = [[responses.uniform(stream, least, greatest) for _ in range(3)] for _ in range(20)]
                self.assertEqual(drawn(f"--least {least} --greatest {greatest} --n 3 --count 20 --seed 7"), expected)

    def test_fixed_weights_from_a_hash(self) -> None:
        for n, weight, flag in ((256, 60, ""), (256, 5, "--unsigned"), (3, 3, ""), (1, 1, "--unsigned"), (4, 0, "")):
            stream = responses.from_hash("tag", "alice")
            expected = [responses.fixed_weight(stream, n, weight, not flag) for _ in range(3)]
            self.assertEqual(
                drawn(f"--n {n} --weight {weight} {flag} --count 3 --purpose tag --message alice"), expected
            )

    def test_residues(self) -> None:
        (vector,) = drawn("--least -1 --greatest 1 --n 8 --seed 1")
        residues = [x % q for q in (5, 7) for x in vector]
        self.assertEqual(drawn("--least -1 --greatest 1 --n 8 --seed 1 --modulus 5,7"), [residues])

    def test_refusals(self) -> None:
        for line, cause in (
            ("", "give --least and --greatest"),
            ("--least 2 --greatest 1", "the range is empty"),
            ("--least 0.5 --greatest 1", "--least must be an integer"),
            ("--least 0 --greatest 2^63 --format npy", "does not fit int64"),
            ("--weight 3", "--n"),
            ("--weight 3 --n 2", "--weight"),
            ("--weight 1 --n 2 --message m", "--purpose"),
            ("--weight 1 --n 2 --purpose p --message m --seed 1", "--seed does not go with"),
        ):
            done = command.attempt("uniform", *line.split())
            self.assertEqual(done.returncode, 2, line)
            self.assertIn(cause, done.stderr)


if __name__ == "__main__":
    unittest.main()
