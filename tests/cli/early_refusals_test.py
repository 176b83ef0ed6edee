"""All that can be refused without the reduced basis is refused before the reduction."""

import random
import resource
import subprocess

import command
from case import Case


def lines(rows: list[list[int]]) -> str:
    return "".join(" ".join(map(str, row)) + "\n" for row in rows)


class EarlyRefusalTest(Case):
    def test_no_reduction_is_started(self) -> None:
        rng = random.Random(7)
        # A knapsack lattice with one dependent row. Its reduction takes far longer than the limit below.
        rows = [[rng.getrandbits(4000)] + [int(i == j) for j in range(1, 200)] for i in range(200)]
        self.write("small", lines([*rows, rows[0]]))
        self.write("long", lines([[rng.getrandbits(60) for _ in range(4097)] for _ in range(2)]))
        self.write("a", lines([[rng.getrandbits(60) for _ in range(520)] for _ in range(260)]))
        self.write("short", "1 2 3\n")
        self.write("s", "[[900, 0], [0, 900]]")
        small = "peikert --basis small --reduce"

        def limit() -> None:
            resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

        for line, cause in [
            ("peikert --q-ary long --q 2^61-1 --reduce --least-sigma", "at most 4096"),
            ("peikert --q-ary a --q 2^61-1 --reduce --sigma 9 --constant-time", "too large for constant time"),
            ("precompute peikert --q-ary-kernel long --q 2^61-1 --reduce --sigma 9 -o out", "at most 4096"),
            (small, "a width is required"),
            (f"{small} --sigma 2^4097", "up to 2^4096"),
            (f"{small} --sigma 2^59 --constant-time", "up to 2^58"),
            (f"{small} --sigma 9 --r 0.5", "r = 0.5"),
            (f"{small} --covariance s", "the covariance has dimension 2"),
            (f"{small} --sigma 9 --center missing", "cannot read missing"),
            (f"{small} --sigma 9 --cosets missing", "cannot read missing"),
            (f"{small} --sigma 9 --center short", "short"),
            (f"{small} --sigma 9 --centers short", "short"),
            (f"{small} --sigma 9 --centers - --seed 1 --shard 0/2", "regular file"),
            (f"{small} --sigma 9 --seed 1 --resume", "needs -o with a regular file"),
            ("check --basis small --reduce --sigma 9 --coset short -", "short"),
        ]:
            with self.subTest(line):
                args = [command.PATH, *line.split()]
                done = subprocess.run(args, preexec_fn=limit, input="", capture_output=True, text=True)
                self.assertEqual(done.returncode, 2, done.stderr)
                self.assertIn(cause, done.stderr)
