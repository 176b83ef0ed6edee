"""Singular brings Sage's own FLINT into the process. Each order of loading runs in a process of its own."""

import subprocess
import sys

import pytest

SINGULAR = """
from passagemath_modules import QQ, ZZ, PolynomialRing, matrix
ring = PolynomialRing(QQ, "u,v")
assert "libsingular" in type(ring).__name__.lower(), type(ring)
"""
OFFCENTER = "import offcenter as oc\n"
DRAWS = """
from offcenter.sage import DiscreteGaussianDistributionLatticeSampler
rows = matrix(ZZ, [[7, 2], [1, -9]])
print(*DiscreteGaussianDistributionLatticeSampler(rows, 40, rng=oc.Rng(1))())
print(*oc.PeikertSampler(oc.Basis(rows).reduce(), sigma=100).sample(rng=oc.Rng(1)))
print(*oc.NtruKey.generate(8, 257, rng=oc.Rng(1)).F)
u, v = ring.gens()
assert len((u**2 - v**2).factor()) == 2 and (ZZ["x"].gen() + 1) ** 2 == ZZ["x"]([1, 2, 1])
"""
ALONE = """
import offcenter as oc
rows = [[7, 2], [1, -9]]
print(*oc.KleinSampler(rows, sigma=40).sample(rng=oc.Rng(1)))
print(*oc.PeikertSampler(oc.Basis(rows).reduce(), sigma=100).sample(rng=oc.Rng(1)))
print(*oc.NtruKey.generate(8, 257, rng=oc.Rng(1)).F)
"""


def output(program: str) -> str:
    return subprocess.run([sys.executable, "-c", program], stdout=subprocess.PIPE, text=True, check=True).stdout


@pytest.mark.parametrize("start", [SINGULAR + OFFCENTER, OFFCENTER + SINGULAR], ids=["Singular first", "Singular last"])
def test_singular_changes_no_draw(start: str) -> None:
    assert output(start + DRAWS) == output(ALONE)
