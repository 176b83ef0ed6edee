"""ModularRing's shapes, against Python's own integers."""

import pickle

import numpy as np
import offcenter as oc
import pytest

N = 4
FORMS = [[2**62 - 57], [2**40 + 1, 2**61 - 1], [1000, 999, 1001]]


def integers(*shape, bits=150, seed=1):
    return oc.uniform(-(2**bits), 2**bits, shape, rng=oc.Rng(seed=seed))


def times(a, b):
    """Matrices of polynomials over Z."""
    a, b = a.astype(object), b.astype(object)
    shifted = [np.concatenate([-b[..., N - i :], b[..., : N - i]], axis=-1) for i in range(N)]
    return sum(np.tensordot(a[..., i], shifted[i], 1) for i in range(N))


def mod(x, moduli):
    residues = [x.astype(object) % q for q in moduli]
    return np.array(residues if len(moduli) > 1 else residues[0], np.int64)


def assert_same(got, expected):
    assert got.dtype == np.int64 and got.shape == expected.shape and (got == expected).all()


@pytest.mark.parametrize("moduli", FORMS)
@pytest.mark.parametrize("bits", [8, 62, 150])
def test_products_take_residues_and_plain_integers(moduli, bits):
    ring, a, b = oc.ModularRing(N, moduli), integers(2, 5, N), integers(5, 3, N, bits=bits, seed=2)
    product = times(a, b)
    for left in (a, mod(a, moduli)):
        for right, expected in ((b, product), (b[:, 0], product[:, 0]), (b[:, 0].ravel(), product[:, 0].ravel())):
            assert_same(ring.multiply(left, right), mod(expected, moduli))
            assert_same(ring.multiply(left, mod(right, moduli)), mod(expected, moduli))
    for left in (a[0, 0], mod(a[0, 0], moduli)):
        assert_same(ring.multiply(left, mod(b[0], moduli)), mod(times(a[:1, :1], b[:1])[0], moduli))
        assert_same(ring.multiply(left, b[0, 0]), mod(times(a[:1, :1], b[:1])[0, 0], moduli))
    assert_same(ring.multiply(ring.modulus // 2, mod(b, moduli)), mod(ring.modulus // 2 * b.astype(object), moduli))


@pytest.mark.parametrize("moduli", FORMS)
def test_sums_lifts_and_conjugates(moduli):
    ring, a, b = oc.ModularRing(N, moduli), integers(2, 3, N), integers(1, 3, N, bits=9)
    own = ring.residues(a)
    assert_same(own, mod(a, moduli))
    for term in (b, ring.residues(b), b.astype(object) + ring.modulus * 2**70):
        assert_same(ring.add(own, term), mod(a + b, moduli))
        assert_same(ring.subtract(term, own), mod(b - a, moduli))
    half = (ring.modulus - 1) // 2
    assert (ring.centered(own) == (a + half) % ring.modulus - half).all()
    assert_same(ring.centered(ring.residues(b % 400)), b % 400)
    one = ring.residues(b[0, 0])
    assert ring.centered(ring.multiply(one, ring.conjugate(one)))[0] == b[0, 0] @ b[0, 0]
    assert_same(ring.multiply(ring.inverse(ring.residues([0, 1, 0, 0])), [0, 1, 0, 0]), ring.residues([1, 0, 0, 0]))


def test_the_gadget_has_a_block_for_each_modulus():
    ring = oc.ModularRing(2, [9, 28])
    assert ring.gadget(3)[..., 0].tolist() == [[[1, 3, 0, 0, 0, 0]], [[0, 0, 1, 3, 9, 27]]]
    assert ring.decompose([[5, 8], [27, 14]], 3).reshape(6, 2).T.tolist() == [[2, 1, 0, 0, 0, 1], [2, 2, 2, 1, 1, 0]]
    plain = oc.ModularRing.plain(16)
    assert plain.gadget(2, 2, drop=2).tolist() == [[4, 8, 0, 0], [0, 0, 4, 8]]
    assert plain.gadget(4, 2, order="digits").tolist() == [[1, 0, 4, 0], [0, 1, 0, 4]]
    assert plain.decompose([7, 10], 4, balanced=True, order="digits").tolist() == [-1, -2, 2, -1]


@pytest.mark.parametrize("moduli", FORMS)
def test_digits_have_the_form_of_their_source(moduli):
    ring, a = oc.ModularRing(N, moduli), integers(2, 3, N)
    for part in (a, a[:, 0], a[:, 0].ravel()):
        own = ring.residues(part)
        assert_same(ring.multiply(ring.gadget(10, 2), ring.decompose(own, 10, balanced=True)), own)


@pytest.mark.parametrize("moduli", FORMS)
def test_plain_matrices_need_no_last_axis(moduli):
    ring, a, b = oc.ModularRing.plain(moduli), integers(4, 5), integers(5, 2, bits=20)
    for left in (a, ring.residues(a)):
        for right in (b, b[:, 0]):
            assert_same(ring.multiply(left, right), mod(a @ right, moduli))
            assert_same(ring.multiply(left, ring.residues(right)), mod(a @ right, moduli))
    own = ring.uniform((4, 5), rng=oc.Rng(seed=1))
    assert_same(own, oc.ModularRing(1, moduli).uniform((4, 5), rng=oc.Rng(seed=1))[..., 0])
    assert_same(ring.multiply(ring.gadget(8, 4), ring.decompose(own, 8)), own)
    assert_same(ring.multiply(3, own), ring.add(own, ring.add(own, own)))
    assert_same(ring.inverse(ring.residues([[1, 2], [0, 1]])), ring.residues([[1, -2], [0, 1]]))
    assert ring.centered(ring.residues(-5)) == -5
    assert pickle.loads(pickle.dumps(ring)) == ring != oc.ModularRing(1, moduli)


def test_the_ring_of_degree_one_takes_both_forms():
    ring, a, b = oc.ModularRing(1, 97), integers(4, 5, bits=9), integers(5, 2, bits=9)
    for left in (a, a[..., None]):
        assert_same(ring.multiply(left, b), a @ b % 97)
        assert_same(ring.multiply(left, b[:, 0]), a @ b[:, 0] % 97)
        assert_same(ring.multiply(left, b[..., None]), (a @ b % 97)[..., None])


def test_refusals():
    ring = oc.ModularRing(N, [5, 7])
    square = ring.uniform((2, 2))
    for call, cause in (
        (lambda: oc.ModularRing(N, [6, 9]), "share the factor 3"),
        (lambda: oc.ModularRing(N, []), "from 1 to 128 moduli"),
        (lambda: ring.centered([1, 2, 3, 4]), "a first axis for the 2 moduli"),
        (lambda: ring.multiply(square, square[0]), "both that of a vector in residue form and that of a plain matrix"),
        (lambda: ring.multiply(square, np.ones((3, N), int)), "a matrix of 2 columns"),
        (lambda: ring.add(square, 1), "give a polynomial"),
        (lambda: ring.add(square, [1] * N), "differ by the moduli's axis at most"),
        (lambda: ring.add(square, np.ones((2, 3, N), int)), "do not broadcast"),
        (lambda: ring.conjugate(square[..., :3]), "polynomials of N = 4"),
        (lambda: ring.decompose(square, 5), "the base must be"),
        (lambda: ring.gadget(2, drop=1), "only under one modulus"),
        (lambda: ring.gadget(2, drop=-1), "drop must not be negative"),
        (lambda: ring.gadget(2, order="columns"), "the order of a gadget's columns"),
        (lambda: ring.gadget(2, 2**40), "too large"),
    ):
        with pytest.raises(oc.InvalidArgument, match=cause):
            call()
