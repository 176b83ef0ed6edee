"""Tests anyone's samples against the exact law."""

import math
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np

from . import _core
from ._basis import Basis, native_basis, native_covariance
from ._errors import InvalidArgument
from ._gadget import check_preimages
from ._gadget_keys import GadgetKey, GadgetPublicKey
from ._ntru import NtruKey
from ._points import Points, read_points
from ._preimages import read_targets
from ._values import Number, Numbers, Width, as_integers, exact, packed, width
from ._wrapper import require


class Finding(NamedTuple):
    """One test. `log_p` is the natural logarithm of a bound on the chance that a correct sampler does as badly."""

    test: str
    log_p: float
    detail: str
    failed: bool


class Bar(NamedTuple):
    """One bar of the chart."""

    label: str
    observed: float
    expected: float
    standard_error: float


@dataclass(frozen=True)
class Report:
    """What `check` found. It is true if the samples passed, and `str` gives what the command prints.

    A report on lattice vectors tells something of the basis, so keep it as secret.
    """

    verdict: Literal["pass", "fail", "inconclusive"]
    conclusion: str
    subject: str
    alpha: float
    findings: tuple[Finding, ...] = field(repr=False)
    notes: tuple[str, ...] = field(repr=False)
    bars: tuple[Bar, ...] = field(repr=False)
    bar_title: str = field(repr=False)
    bar_axis: str = field(repr=False)
    text: str = field(repr=False)
    svg: str = field(repr=False)

    def plot(self, axes: Any = None) -> Any:
        """Draws the bars with Matplotlib, in a new figure unless `axes` is given, and returns the axes."""
        if axes is None:
            from matplotlib import pyplot

            axes = pyplot.subplots(layout="constrained")[1]
        places = range(len(self.bars))
        labels, observed, expected, errors = ([bar[i] for bar in self.bars] for i in range(4))
        axes.bar(places, observed, label="observed")
        axes.errorbar(places, expected, errors, fmt="k_", label="expected ± one standard error")
        step = math.ceil(len(places) / 12) or 1
        axes.set_xticks(places[::step], labels[::step], rotation=45, ha="right")
        axes.set(title=f"{self.bar_title}: {self.verdict}", xlabel=self.bar_axis)
        axes.legend()
        return axes

    def __bool__(self) -> bool:
        return self.verdict == "pass"

    def __str__(self) -> str:
        return self.text

    def _repr_svg_(self) -> str:
        return self.svg


def check(
    samples: Numbers,
    center: Number | Numbers | None = None,
    *,
    sigma: Number | None = None,
    s: Number | None = None,
    covariance: Numbers | None = None,
    basis: Basis | Numbers | None = None,
    key: NtruKey | GadgetKey | GadgetPublicKey | None = None,
    coset: Numbers | None = None,
    centers: Numbers | None = None,
    cosets: Numbers | None = None,
    targets: Numbers | None = None,
    alpha: float = 1e-6,
    **gadget: Any,
) -> Report:
    """Holds integers, in the order drawn, against the discrete Gaussian of this width and center.

    With a `basis` or a `key`, each row is a lattice vector, drawn as `LatticeSampler.sample` would for these centers
    or cosets, or a preimage of its row of `targets`. Leakage is judged against that basis, so give the secret one.
    A `covariance` takes the place of the width, as for PeikertSampler, and then the lattice is Z^n by default.
    A gadget key takes `tag`, `tags`, `extension` and the further widths too, as its sampler does. With `approximate`,
    the preimages lack their first d polynomials.
    Correct samples fail with a chance of at most `alpha`. A pass is no proof: n samples show errors of about 1/√n.
    """
    if covariance is not None:
        if any(value is not None for value in (sigma, s, key, targets)) or gadget:
            raise TypeError("a covariance takes no width, no key and no targets")
        matrix, rows = native_covariance(covariance, basis)
        points = read_points(rows.columns(), rows.degree(), center, coset, centers, cosets)
        return _check_vectors(rows, matrix, samples, points, False, alpha)
    law = width(sigma, s)
    if isinstance(key, (GadgetKey, GadgetPublicKey)):
        if targets is None or any(value is not None for value in (basis, center, coset, centers, cosets)):
            raise TypeError("a gadget key takes the targets that the preimages answer, and no basis, center or coset")
        return _report(check_preimages(key, samples, targets, law, alpha, **gadget))
    if gadget:
        raise TypeError(f"check() got the keyword {next(iter(gadget))!r}, which is unknown or needs a gadget key")
    if basis is None and key is None:
        if any(value is not None for value in (coset, centers, cosets, targets)):
            raise TypeError("coset, centers, cosets and targets need a basis or a key")
        values = as_integers(samples)
        found = _core.check_integers(packed(values, values.shape), law, exact(0 if center is None else center), alpha)
        return _report(found)
    if basis is not None and (key is not None or targets is not None):
        raise TypeError("give a basis, or a key and its targets")
    if key is not None and all(value is None for value in (targets, center, coset, centers, cosets)):
        raise TypeError("a key needs the targets that the vectors answer, or their cosets or centers")
    lattice = native_basis(basis if key is None else require(NtruKey, key, "key").basis)
    if key is not None and targets is not None:
        if cosets is not None:
            raise TypeError("give targets or cosets, not both")
        residues = read_targets(key, targets) % key.q
        cosets = np.concatenate([residues, np.zeros_like(residues)], axis=-1)
    points = read_points(lattice.columns(), lattice.degree(), center, coset, centers, cosets)
    return _check_vectors(lattice, law, samples, points, targets is not None, alpha)


def _check_vectors(
    lattice: _core.Basis,
    law: Width | _core.Covariance,
    samples: Numbers,
    points: Points,
    derandomized: bool,
    alpha: float,
) -> Report:
    as_centers_or_cosets = (None, samples) if lattice.denominator() == 1 else (samples, None)
    vectors = read_points(lattice.columns(), lattice.degree(), None, None, *as_centers_or_cosets)
    shape = vectors.batch or ()
    if points.batch not in (None, (), shape):
        raise InvalidArgument(f"the vectors make the shape {shape}, but their centers or targets {points.batch}")
    given = vectors.spread(shape), points.spread(shape), points.are_cosets
    return _report(_core.check_vectors(lattice, law, *given, derandomized, alpha))


def _report(found: dict[str, Any]) -> Report:
    findings, bars = tuple(map(Finding._make, found.pop("findings"))), tuple(map(Bar._make, found.pop("bars")))
    return Report(findings=findings, bars=bars, notes=tuple(found.pop("notes")), **found)
