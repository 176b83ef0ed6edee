"""Reports on samples, beside the command's."""

from pathlib import Path
from typing import Any

import numpy as np
import offcenter as oc
import pytest
from support import ROWS, command


def lines(rows: Any) -> str:
    return "\n".join(" ".join(map(str, np.ravel(row))) for row in rows)


@pytest.mark.parametrize("sigma", [6, 2**80])
def test_integers(sigma: int, tmp_path: Path) -> None:
    samples = oc.Dynamic(sigma=sigma).sample("1/3", 5000, rng=oc.Rng(1))
    report = oc.check(samples, "1/3", sigma=sigma, alpha=1e-5)
    flags = f"check --sigma {sigma} --center 1/3 --alpha 1e-5 - --chart"
    assert report and str(report) == command(flags, tmp_path / "chart", stdin=lines(samples))
    assert report.svg == (tmp_path / "chart").read_text() and sum(bar.observed for bar in report.bars) == 5000
    wrong = oc.check(samples, "1/3", s=sigma)
    assert not wrong and wrong.verdict == "fail" and "variance" in [one.test for one in wrong.findings if one.failed]
    few = oc.check(samples[:20].tolist(), "1/3", sigma=sigma)
    assert not few and few.verdict == "inconclusive"


def test_vectors() -> None:
    sampler, cosets = oc.KleinSampler(ROWS, sigma=100), np.arange(1200).reshape(-1, 4) ** 2
    around = sampler.sample([1e4, 0, 0.5, 0], 300, rng=oc.Rng(1))
    assert oc.check(around, [1e4, 0, 0.5, 0], basis=ROWS, sigma=100)
    assert not oc.check(around, basis=ROWS, sigma=100)
    vectors = sampler.sample(cosets=cosets, rng=oc.Rng(1))
    assert oc.check(vectors, cosets=cosets, basis=ROWS, sigma=100)
    vectors[-1, 0] += 1
    findings = oc.check(vectors, cosets=cosets, basis=ROWS, sigma=100).findings
    assert [one.test for one in findings if one.failed] == ["membership"]
    with pytest.raises(oc.InvalidArgument, match="shape"):
        oc.check(vectors, cosets=cosets[1:], basis=ROWS, sigma=100)


def test_preimages(tmp_path: Path) -> None:
    key, targets = oc.NtruKey.generate(8, 257, rng=oc.Rng(1)), np.random.default_rng(1).integers(-999, 999, (300, 8))
    targets[200:] = targets[:100] + 257
    preimages = oc.PreimageSampler(key, sigma=200).sample_derandomized(targets, seed=1)
    key.save(tmp_path / "key")
    (tmp_path / "targets").write_text(lines(targets))
    report = oc.check(preimages, key=key, targets=targets, sigma=200)
    files = ["--key", tmp_path / "key", "--targets", tmp_path / "targets"]
    assert report and report.text == command("check --sigma 200 -", *files, stdin=lines(preimages))


@pytest.mark.parametrize(("words", "arguments"), [("integer", dict(samples=[0.5])), ("no samples", dict(samples=[]))])
def test_refusal(words: str, arguments: Any) -> None:
    with pytest.raises(oc.InvalidArgument, match=words):
        oc.check(sigma=3, **arguments)
