"""The transform of ring/."""

from proofs.claim import Proof
from proofs.ring import butterflies, doubles, limbs, paired, plain

PROOFS: list[Proof] = [
    *(doubles.sums, doubles.split),
    *(butterflies.operations, butterflies.levels, butterflies.terms),
    *(plain.load, plain.product, plain.model, plain.peak),
    *(paired.load, paired.carry, paired.high_product, paired.product, paired.model),
    *(limbs.whole_product, limbs.column, limbs.carry, limbs.shift, limbs.passes, limbs.model),
]
