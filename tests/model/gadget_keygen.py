"""Generated and delegated gadget keys in stream version 1, as docs/internals/stream/gadget.md defines them."""

from fractions import Fraction

from gadget import Gadget, Key
from gadget_preimage import Preimages
from gadget_widths import Width, Widths, is_within, singular_bound
from lattice import PRECISION
from messages import own_seed
from modular import Matrix, Ring, add, beside, constant, flat, scalar, split, times
from mpmath import mp
from source import Stream, blake2b, derive, word
from ziggurat import ziggurat_at


@mp.workprec(PRECISION)
def generate(
    seed: bytes,
    ring: Ring,
    rank: int,
    base: int,
    drop: int = 0,
    order: str = "rows",
    tag_bound: Fraction = Fraction(8),
    parameters: str = "",
) -> tuple[Key, int]:
    """The key, and the number of attempts that failed."""
    gadget, width, n = Gadget(ring, rank, base, drop, order), Width(Fraction(16, 5)), ring.n
    bound = singular_bound(width.variance(), 2 * rank, len(gadget.places), n)
    context = blake2b(ring.name + word(rank) + word(base) + width.field() + gadget.form(order))
    stream, ziggurat = Stream(derive(seed, "gadget keygen", context, 0)), ziggurat_at(width.sigma(), 256)
    a_bar = beside(scalar(constant(1, n), rank), ring.uniform(stream, rank, rank))
    for attempt in range(1000):
        r = [[[ziggurat.draw(stream) for _ in range(n)] for _ in gadget.places] for _ in range(2 * rank)]
        rest = [
            [add(g, times(row, column), -1) for g, column in zip(own, zip(*r, strict=True), strict=True)]
            for own, row in zip(gadget.matrix, a_bar, strict=True)
        ]
        key = Key(gadget, beside(a_bar, rest), r, bound, tag_bound, parameters)
        if is_within(r, bound) and (widths := Widths(key)).accepts(widths.top):
            return key, attempt
    raise AssertionError("there is no key")


def delegate(parent: Key, identity: str, extension: Matrix | None = None) -> tuple[Key, int]:
    """The child, which is secret if its parent is, and the number of attempts that failed."""
    gadget, ring, widths = parent.gadget, parent.ring, Widths(parent)
    purpose = b"delegate" + blake2b(parent.public_digest() + ring.variant(None, extension))
    a_bar, rest = beside(parent.a, extension), ring.hash(purpose, identity, gadget.rank, len(gadget.places))
    bound = singular_bound(widths.greatest_variance(), len(a_bar[0]), len(rest[0]), ring.n)
    levels = " ".join(one for one in parent.parameters.split() if one.startswith(("security=", "smoothing=")))
    child = Key(gadget, beside(a_bar, rest), None, bound if widths.is_public else None, parent.tag_bound, levels)
    if not parent.r:
        return child, 0
    targets = [
        flat([add(g[j], a[j], -1) for g, a in zip(gadget.matrix, rest, strict=True)]) for j in range(len(rest[0]))
    ]
    preimages, own = Preimages(parent), own_seed(parent.secret_digest())
    for attempt in range(100):
        seed = derive(own, "delegate", b"", attempt) if attempt else own
        columns = [split(preimages.draw(seed, target, None, extension), ring.n) for target in targets]
        child.r = [list(row) for row in zip(*columns, strict=True)]
        if not child.bound or is_within(child.r, child.bound):
            return child, attempt
    raise AssertionError("there is no child")
