"""Proves all claims, or those whose names start as given, about the recording on standard input."""

import argparse
import os
import sys
import traceback
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from proofs import controls, ring, samplers
from proofs.claim import Check, Claim
from proofs.recording import Recording


def claims(code: Recording, prefix: str) -> Iterator[Claim]:
    for proof in [controls.refusals] + ring.PROOFS + samplers.PROOFS:
        title = f"{proof.__module__.rpartition('.')[2]}.{proof.__name__}"
        if not title.startswith(prefix):
            continue
        try:
            for claim in proof(code):
                claim.name = f"{title}: {claim.name}"
                yield claim
        except (ValueError, LookupError):
            traceback.print_exc()
            yield Check(f"{title}: the code has the form that the proof takes apart", False)


def main() -> int:
    parser = argparse.ArgumentParser(prog="proofs/run", description="Proves the floating-point bounds.")
    parser.add_argument("prefix", nargs="?", default="", help="only the proofs that start so, as in paired.product")
    parser.add_argument("--show", action="store_true", help="print each claim as its prover reads it")
    arguments = parser.parse_args()
    code = Recording(sys.stdin.read())
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = [(claim, pool.submit(claim.failure)) for claim in claims(code, arguments.prefix)]
    if not results:
        parser.error(f"no proof starts with {arguments.prefix}")
    failures = 0
    for claim, result in results:
        if arguments.show:
            print(claim)
        if (failure := result.result()) is not None:
            failures += 1
            print(f"NOT PROVED {claim.name}\n{failure.rstrip()}", file=sys.stderr)
    kinds = Counter(type(claim).__module__.rpartition(".")[2] for claim, _ in results)
    print(
        f"{len(results) - failures} of {len(results)} claims proved: "
        f"{kinds['gappa']} are for Gappa, {kinds['sollya']} for Sollya, and {kinds['claim']} exact checks"
    )
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
