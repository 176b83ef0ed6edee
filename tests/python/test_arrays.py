"""Arrays that hide something: masks, and memory that the output shares."""

from typing import Any

import numpy as np
import offcenter as oc
import pytest
from support import INTEGER_SAMPLERS, ROWS

LAZY = oc.LazyCdt(sigma=3)
LATTICE = oc.PeikertSampler(ROWS, sigma=100)
KEY = oc.NtruKey.generate(4, 257, rng=oc.Rng(1))
TRAPDOOR = oc.PreimageSampler(KEY, sigma=1e4)


class Variable:  # as netCDF's are
    def __init__(self, array: Any) -> None:
        self.array = array

    def __array__(self, *_: Any, **__: Any) -> Any:
        return self.array


# Each takes four integers, of which the second may be masked.
CALLS = {
    "array": lambda m: LAZY.sample(m, rng=oc.Rng(1)),
    "nested": lambda m: LAZY.sample([m, m], rng=oc.Rng(1)),
    "nested twice": lambda m: LAZY.sample(([[0] * 4, m],), rng=oc.Rng(1)),
    "behind __array__": lambda m: LAZY.sample(Variable(m), rng=oc.Rng(1)),
    "scalar": lambda m: LAZY.sample(m[1], rng=oc.Rng(1)),
    "zero-dimensional": lambda m: LAZY.sample(m[1, ...], rng=oc.Rng(1)),
    "scalars in a list": lambda m: LAZY.sample([0.5, m[1]], rng=oc.Rng(1)),
    "size": lambda m: LAZY.sample(size=m[1:2].reshape(()), rng=oc.Rng(1)),
    "seed": lambda m: oc.Rng(m[1:2].reshape(())).bytes(8),
    "width": lambda m: oc.LazyCdt(sigma=m[1]).width,
    "widths": lambda m: oc.Dynamic().sample(sigma=[m], rng=oc.Rng(1)),
    "law": lambda m: oc.pmf([m], sigma=3),
    "center": lambda m: LATTICE.sample([m[:2], m[2:]], rng=oc.Rng(1)),
    "coset": lambda m: LATTICE.sample(coset=list(m), rng=oc.Rng(1)),
    "centers": lambda m: LATTICE.sample(centers=[m, m], rng=oc.Rng(1)),
    "moduli": lambda m: LAZY.sample(modulus=m, rng=oc.Rng(1)),
    "option": lambda m: oc.Ziggurat(sigma=3, rectangles=m[1]).table_bytes,
    "nested rows": lambda m: oc.Basis([[[m[0], m[1]]]]).rows,
    "ideal": lambda m: oc.Basis.ideal(m).rows,
    "rows": lambda m: oc.Basis([m[:2], m[2:]]).rows,
    "coordinates": lambda m: LATTICE.basis.combine(m),
    "targets": lambda m: TRAPDOOR.sample([m, m], rng=oc.Rng(1)),
    "public key": lambda m: oc.NtruPublicKey(257, m).h,
}


@pytest.mark.parametrize("name", CALLS)
def test_a_masked_element_is_refused_and_an_empty_mask_is_not(name: str) -> None:
    values = np.array([1, 2, 3, 5])
    with pytest.raises(oc.InvalidArgument, match="masked"):
        CALLS[name](np.ma.array(values, mask=[0, 1, 0, 0]))
    assert np.array_equal(CALLS[name](np.ma.array(values, mask=[0] * 4)), CALLS[name](values))


def test_what_holds_itself_is_refused() -> None:
    array, nested = np.empty((), object), [1]
    array[()] = array
    nested.append(nested)
    for center in [array, nested]:
        with pytest.raises(TypeError):
            LAZY.sample(center)


@pytest.mark.parametrize("cls", [cls for cls, _ in INTEGER_SAMPLERS])
@pytest.mark.parametrize("dtype", [np.int64, np.float64])
@pytest.mark.parametrize("shift", [-1, 0, 1])
def test_out_may_overlap_the_centers(cls: Any, dtype: Any, shift: int) -> None:
    sampler, memory = cls(sigma=3), np.arange(3000, dtype=dtype)
    centers, out = memory[1:-1], memory.view(np.int64)[1 + shift :][:2998]
    expected = sampler.sample(centers, rng=oc.Rng(1))
    assert (sampler.sample(centers, rng=oc.Rng(1), out=out) == expected).all()


@pytest.mark.parametrize(
    ("call", "shape"),
    [
        (lambda a, **rest: LAZY.sample(a[7, ...], 4000, **rest), (4000,)),
        (lambda a, **rest: oc.Dynamic().sample(sigma=a.view(np.float64)[:-1], **rest), (4000,)),
        (lambda a, **rest: LATTICE.sample(a[:4], 1000, **rest), (1000, 4)),
        (lambda a, **rest: LATTICE.sample(cosets=a[:-1].reshape(-1, 4), **rest), (1000, 4)),
        (lambda a, **rest: TRAPDOOR.sample(a[:2000].reshape(-1, 4), **rest), (500, 8)),
    ],
)
def test_out_may_overlap_any_other_input(call: Any, shape: tuple[int, ...]) -> None:
    memory = np.linspace(1, 1.5, 4001).view(np.int64)
    expected = call(memory, rng=oc.Rng(1))
    assert (call(memory, rng=oc.Rng(1), out=memory[1:].reshape(shape)) == expected).all()
