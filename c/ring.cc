// The C interface to the ring mod q.
#include "offcenter/c/ring.h"

#include "offcenter/c/boundary.h"

using namespace offcenter;
using namespace offcenter::internal::c;

namespace {

const ModularRing& RingOf(const offcenter_ring* ring) { return Need(ring, "ring").value; }

// `count` polynomials in the ring's form.
template <typename T>
std::span<T> NeedResidues(const offcenter_ring* ring, T* residues, size_t count, const char* name) {
  const size_t length = RingOf(ring).moduli().size() * ring->value.degree();
  RequireCount(count, length);
  return Need(residues, count * length, name);
}

PolyMatrix ReadResidues(const offcenter_ring* ring, size_t rows, size_t columns, const int64_t* residues,
                        const char* name) {
  RequireCount(rows, RingOf(ring).moduli().size());
  return ReadMatrix(ring->value.moduli().size() * rows, columns, ring->value.degree(), residues, name);
}

Gadget ReadRingGadget(const offcenter_ring* ring, const offcenter_ring_gadget& gadget) {
  return {RingOf(ring).moduli(), gadget.base, gadget.drop,
          gadget.order == nullptr ? GadgetOrder::kRows : GadgetOrderNamed(gadget.order)};
}

}  // namespace

offcenter_status offcenter_ring_new(offcenter_ring** ring, size_t degree, int64_t q) {
  return offcenter_ring_new_moduli(ring, degree, &q, 1);
}

offcenter_status offcenter_ring_new_moduli(offcenter_ring** ring, size_t degree, const int64_t* moduli,
                                           size_t moduli_count) {
  return New(ring, [&] { return ModularRing(degree, ReadModuli(moduli, moduli_count)); });
}

void offcenter_ring_free(offcenter_ring* ring) { delete ring; }

offcenter_status offcenter_ring_residues(const offcenter_ring* ring, const offcenter_integers* plain,
                                         int64_t* out, size_t count) {
  return Guard(
      [&] { RingOf(ring).Residues(Need(plain, "plain").value, NeedResidues(ring, out, count, "out")); });
}

offcenter_status offcenter_ring_centered(const offcenter_ring* ring, const int64_t* a,
                                         offcenter_integers* plain, size_t count) {
  return Guard(
      [&] { Need(plain, "plain").value = RingOf(ring).Centered(NeedResidues(ring, a, count, "a")); });
}

offcenter_status offcenter_ring_add(const offcenter_ring* ring, const int64_t* a, const int64_t* b,
                                    int64_t* out, size_t count) {
  return Guard([&] {
    RingOf(ring).Add(NeedResidues(ring, a, count, "a"), NeedResidues(ring, b, count, "b"),
                     NeedResidues(ring, out, count, "out"));
  });
}

offcenter_status offcenter_ring_subtract(const offcenter_ring* ring, const int64_t* a, const int64_t* b,
                                         int64_t* out, size_t count) {
  return Guard([&] {
    RingOf(ring).Subtract(NeedResidues(ring, a, count, "a"), NeedResidues(ring, b, count, "b"),
                          NeedResidues(ring, out, count, "out"));
  });
}

offcenter_status offcenter_ring_conjugate(const offcenter_ring* ring, const int64_t* a, int64_t* out,
                                          size_t count) {
  return Guard([&] {
    RingOf(ring).Conjugate(NeedResidues(ring, a, count, "a"), NeedResidues(ring, out, count, "out"));
  });
}

offcenter_status offcenter_ring_multiply(const offcenter_ring* ring, size_t rows, size_t inner,
                                         size_t columns, const int64_t* a, const int64_t* b, int64_t* out) {
  return Guard([&] {
    const PolyMatrix left = ReadResidues(ring, rows, inner, a, "a");
    Write(ring->value.Multiply(left, ReadResidues(ring, inner, columns, b, "b")).coefficients(), out);
  });
}

offcenter_status offcenter_ring_multiply_plain(const offcenter_ring* ring, size_t rows, size_t inner,
                                               size_t columns, const int64_t* a, const int64_t* plain,
                                               int64_t* out) {
  return Guard([&] {
    const PolyMatrix left = ReadResidues(ring, rows, inner, a, "a");
    const PolyMatrix right = ReadMatrix(inner, columns, left.degree(), plain, "plain");
    Write(ring->value.Multiply(left, right).coefficients(), out);
  });
}

offcenter_status offcenter_ring_inverse(const offcenter_ring* ring, size_t size, const int64_t* a,
                                        int64_t* out) {
  return Guard([&] {
    const std::optional<PolyMatrix> inverse = RingOf(ring).Inverse(ReadResidues(ring, size, size, a, "a"));
    if (!inverse) throw InvalidArgument("a is not invertible mod q");
    Write(inverse->coefficients(), out);
  });
}

offcenter_status offcenter_ring_uniform(const offcenter_ring* ring, offcenter_rng* rng, int64_t* out,
                                        size_t count) {
  return Guard([&] { Write(RingOf(ring).Uniform(Need(rng, "rng").value, count), out); });
}

offcenter_status offcenter_ring_hash(const offcenter_ring* ring, const char* purpose, const void* message,
                                     size_t message_size, int64_t* out, size_t count) {
  return Guard([&] {
    const std::string_view bytes = ReadBytes(message, message_size, "message");
    Write(RingOf(ring).Hash(&Need(purpose, "purpose"), bytes, count), out);
  });
}

offcenter_status offcenter_ring_gadget_digits(const offcenter_ring* ring, offcenter_ring_gadget gadget,
                                              size_t* out) {
  return Guard([&] { Need(out, "out") = ReadRingGadget(ring, gadget).kept(); });
}

offcenter_status offcenter_ring_gadget_matrix(const offcenter_ring* ring, offcenter_ring_gadget gadget,
                                              size_t rank, int64_t* out) {
  return Guard([&] { Write(RingOf(ring).MatrixOf(ReadRingGadget(ring, gadget), rank).coefficients(), out); });
}

offcenter_status offcenter_ring_decompose(const offcenter_ring* ring, offcenter_ring_gadget gadget,
                                          int is_balanced, size_t rows, size_t columns, const int64_t* a,
                                          int64_t* plain) {
  return Guard([&] {
    const PolyMatrix given = ReadResidues(ring, rows, columns, a, "a");
    const DigitRange range = is_balanced != 0 ? DigitRange::kBalanced : DigitRange::kUnsigned;
    Write(ring->value.Decompose(ReadRingGadget(ring, gadget), given, range).coefficients(), plain);
  });
}
