"""The exponentials, series and pairs of doubles by which the samplers decide a draw."""

from proofs.claim import Proof
from proofs.samplers import cdt, pairs, series, sketch, sums, ziggurat

PROOFS: list[Proof] = [
    *(cdt.tilt, cdt.lazy_sum, cdt.taylor, cdt.uses),
    *(sketch.horner, sketch.radius, sketch.fit),
    *(ziggurat.curve, ziggurat.chord, ziggurat.height),
    *(sums.exponential, sums.exponents, sums.cdf, sums.uses),
    *(series.deviation, series.offset, series.floats, series.slope, series.decision),
    *(pairs.fine_deviation, pairs.fine_offset, pairs.fine_decision, pairs.klein),
]
