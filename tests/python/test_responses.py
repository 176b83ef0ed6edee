"""Uniform draws and the rejection step, against the model of the stream."""

import math
import pickle
from fractions import Fraction
from pathlib import Path

import numpy as np
import offcenter as oc
import pytest
from mpmath import mp, mpf


@pytest.fixture
def model(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "model")
    with mp.workprec(1200):
        yield __import__("responses")


def test_uniform_draws_follow_the_model(model):
    rng, stream = oc.Rng.from_hash("p", b"m"), model.from_hash("p", "m")
    assert oc.uniform(-5, 300, rng=rng) == model.uniform(stream, -5, 300)
    assert oc.ternary((2, 9), rng=rng).ravel().tolist() == [model.uniform(stream, -1, 1) for _ in range(18)]
    wide = oc.uniform(0, 2**63, 5, rng=rng)
    assert wide.dtype == object and wide.tolist() == [model.uniform(stream, 0, 2**63) for _ in range(5)]
    assert oc.fixed_weight(9, 4, 2, rng=rng).tolist() == [model.fixed_weight(stream, 9, 4, True) for _ in range(2)]
    assert oc.fixed_weight(9, 4, signed=False, rng=rng).tolist() == model.fixed_weight(stream, 9, 4, False)
    c = np.array(model.fixed_weight(stream, 9, 4, True))
    assert np.array_equal(oc.fixed_weight(9, 4, rng=rng, modulus=[5, 7]), [c % 5, c % 7])
    assert rng.position == stream.position


@pytest.mark.parametrize("bimodal", [False, True])
@pytest.mark.parametrize("scale", [1, 2**100])
def test_decisions_follow_the_model(model, bimodal, scale):
    s, v = (20 if bimodal else 200) * scale, [3 * scale, -4 * scale, 0]
    sigma = s / mp.sqrt(2 * mp.pi)
    step = pickle.loads(pickle.dumps(oc.RejectionStep(s=s, max_norm=5 * scale, bimodal=bimodal)))
    assert step.repetitions == model.repetitions(sigma, mpf(5 * scale), 0 if bimodal else 128)
    assert step.distance_log2 == -math.inf if bimodal else -128.1 < step.distance_log2 <= -128
    rng, stream = oc.Rng.from_hash("p", "m"), model.from_hash("p", "m")
    for z in oc.uniform(-s, s, (100, 3), rng=oc.Rng(seed=1)).tolist():
        assert step.accept(z, v, rng=rng) == (model.real(stream) < model.chance(sigma, step.repetitions, bimodal, z, v))


def test_a_near_tie_reads_the_side_stream(model):
    z, v = [7, 1], [1, 1]
    tie = model.chance(mpf(1000), Fraction(1), False, z, v) / model.real(model.from_hash("p", "m"))
    for offset, accepted in ((-1, True), (2, False)):
        step = oc.RejectionStep(sigma=1000, max_norm=2, repetitions=Fraction(int(tie * 2**700) + offset, 2**700))
        assert step.accept(z, v, rng=oc.Rng.from_hash("p", "m")) == accepted


def test_refusals():
    step = oc.RejectionStep(sigma=60, max_norm=5)
    for call, cause in (
        (lambda: oc.uniform(2, 1, 0), "the range is empty"),
        (lambda: oc.uniform(0, 2**64, out=np.empty(3, np.int64)), "int64"),
        (lambda: oc.uniform(0.5, 1), "expected an integer"),
        (lambda: oc.fixed_weight(4, 5), "weight from 0 to n"),
        (lambda: step.accept([1, 2], [[1, 2]]), "one shape"),
        (lambda: step.accept([1.5, 2], [1, 2]), "expected an integer"),
        (lambda: step.accept([0, 0], [5, 1]), "longer than max_norm"),
        (lambda: oc.RejectionStep(sigma=60, max_norm=5, repetitions="2.72"), "set security to 103"),
    ):
        with pytest.raises(oc.InvalidArgument, match=cause):
            call()
