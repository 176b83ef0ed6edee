// The C interface to the ring mod q and to gadget keys.
#include <algorithm>
#include <string>

#include "offcenter/c/gadget_handles.h"
#include "offcenter/peikert/gadget/key_format.h"
#include "offcenter/peikert/gadget/keygen.h"
#include "offcenter/store/output_file.h"

using namespace offcenter;
using namespace offcenter::internal::c;

struct offcenter_ring {
  ModularRing value;
};

namespace {

// The shape is checked before the pointer is followed.
PolyMatrix ReadMatrix(size_t rows, size_t columns, size_t degree, const int64_t* coefficients,
                      const char* name) {
  PolyMatrix matrix(rows, columns, degree);
  std::ranges::copy(Need(coefficients, matrix.coefficients().size(), name), matrix.coefficients().begin());
  return matrix;
}

void Write(std::span<const int64_t> values, int64_t* out) {
  std::ranges::copy(values, Need(out, values.size(), "out").begin());
}

EitherKey Parse(std::string_view text) {
  if (HasGadgetTrapdoor(text)) return GadgetKeyFromJson(text);
  return GadgetPublicKeyFromJson(text);
}

}  // namespace

offcenter_status offcenter_ring_new(offcenter_ring** ring, size_t degree, int64_t q) {
  return New(ring, [&] { return ModularRing(degree, q); });
}

void offcenter_ring_free(offcenter_ring* ring) { delete ring; }

offcenter_status offcenter_ring_multiply(const offcenter_ring* ring, size_t rows, size_t inner,
                                         size_t columns, const int64_t* a, const int64_t* b, int64_t* out) {
  return Guard([&] {
    const size_t degree = Need(ring, "ring").value.degree();
    const PolyMatrix left = ReadMatrix(rows, inner, degree, a, "a");
    Write(ring->value.Multiply(left, ReadMatrix(inner, columns, degree, b, "b")).coefficients(), out);
  });
}

offcenter_status offcenter_ring_inverse(const offcenter_ring* ring, size_t size, const int64_t* a,
                                        int64_t* out) {
  return Guard([&] {
    const size_t degree = Need(ring, "ring").value.degree();
    const std::optional<PolyMatrix> inverse = ring->value.Inverse(ReadMatrix(size, size, degree, a, "a"));
    if (!inverse) throw InvalidArgument("a is not invertible mod q");
    Write(inverse->coefficients(), out);
  });
}

offcenter_status offcenter_ring_uniform(const offcenter_ring* ring, offcenter_rng* rng, int64_t* out,
                                        size_t count) {
  return Guard([&] { Write(Need(ring, "ring").value.Uniform(Need(rng, "rng").value, count), out); });
}

offcenter_status offcenter_ring_hash(const offcenter_ring* ring, const char* purpose, const void* message,
                                     size_t message_size, int64_t* out, size_t count) {
  return Guard([&] {
    const std::span<const char> bytes = Need(static_cast<const char*>(message), message_size, "message");
    Write(Need(ring, "ring").value.Hash(&Need(purpose, "purpose"), {bytes.data(), bytes.size()}, count), out);
  });
}

offcenter_status offcenter_gadget_key_generate(offcenter_gadget_key** key, size_t degree, int64_t q,
                                               size_t rank, int64_t base,
                                               const offcenter_width* trapdoor_width, offcenter_rng* rng) {
  return New(key, [&] {
    GadgetParameters parameters = {degree, q, rank, base};
    if (trapdoor_width != nullptr) parameters.trapdoor_width = ReadWidth(*trapdoor_width);
    return GenerateGadgetKey(parameters, Need(rng, "rng").value);
  });
}

offcenter_status offcenter_gadget_key_new(offcenter_gadget_key** key, size_t degree, int64_t q, size_t rank,
                                          int64_t base, const int64_t* a_hat, const int64_t* r,
                                          size_t r_count) {
  return New(key, [&] {
    const PolyMatrix hat = ReadMatrix(rank, rank, degree, a_hat, "a_hat");
    const size_t columns = rank * GadgetDigits(q, base);
    return GadgetKey(q, base, hat, PolyMatrix(2 * rank, columns, degree, Need(r, r_count, "r")));
  });
}

offcenter_status offcenter_gadget_key_public(offcenter_gadget_key** key, const offcenter_gadget_key* from) {
  return New(key, [&] { return Need(from, "from").value.open; });
}

offcenter_status offcenter_gadget_key_parse(offcenter_gadget_key** key, const char* text, size_t size) {
  return New(key, [&] { return Parse({Need(text, size, "text").data(), size}); });
}

offcenter_status offcenter_gadget_key_load(offcenter_gadget_key** key, const char* path) {
  return New(key, [&] { return Parse(ReadKeyFile(path, kMaxGadgetKeyBytes, /*is_text=*/true)); });
}

offcenter_status offcenter_gadget_key_save(const offcenter_gadget_key* key, const char* path) {
  return Guard([&] {
    const auto& [open, trapdoor] = Need(key, "key").value;
    WriteWholeFile(&Need(path, "path"), trapdoor ? ToJson(*trapdoor) : ToJson(open), trapdoor.has_value());
  });
}

void offcenter_gadget_key_free(offcenter_gadget_key* key) { delete key; }

offcenter_status offcenter_gadget_key_shape(const offcenter_gadget_key* key, offcenter_gadget_shape* out) {
  return Guard([&] {
    const auto& [open, trapdoor] = Need(key, "key").value;
    Need(out, "out") = {open.degree(), open.rank(), open.digits(),   open.columns(),
                        open.q(),      open.base(), trapdoor ? 1 : 0};
  });
}

offcenter_status offcenter_gadget_key_trapdoor(const offcenter_gadget_key* key, offcenter_integers* out) {
  return Guard([&] { Need(out, "out").value.Assign(Need(key, "key").value.secret().r().coefficients()); });
}

offcenter_status offcenter_gadget_variant_new(offcenter_gadget_variant** variant,
                                              const offcenter_gadget_key* key, const int64_t* tag,
                                              size_t tag_size, const int64_t* extension,
                                              size_t extension_columns) {
  return New(variant, [&] {
    const GadgetPublicKey& open = Need(key, "key").value.open;
    if (tag_size > 1) RequireLength(tag_size, open.rank(), "a matrix's tag_size");
    GadgetVariant made;
    if (tag_size == 1) made.tag.emplace(open.ring(), Need(tag, open.degree(), "tag"));
    if (tag_size > 1)
      made.tag.emplace(open.ring(), ReadMatrix(tag_size, tag_size, open.degree(), tag, "tag"));
    if (extension_columns > 0)
      made.extension.emplace(
          open.ring(), ReadMatrix(open.rank(), extension_columns, open.degree(), extension, "extension"));
    return made;
  });
}

void offcenter_gadget_variant_free(offcenter_gadget_variant* variant) { delete variant; }

offcenter_status offcenter_gadget_key_matrix(const offcenter_gadget_key* key,
                                             const offcenter_gadget_variant* variant,
                                             offcenter_integers* out) {
  return Guard([&] {
    const PolyMatrix matrix = Need(key, "key").value.open.Matrix(ReadVariant(variant));
    Need(out, "out").value.Assign(matrix.coefficients());
  });
}

offcenter_status offcenter_gadget_key_image(const offcenter_gadget_key* key,
                                            const offcenter_gadget_variant* variant,
                                            const offcenter_integers* x, offcenter_integers* out) {
  return Guard([&] {
    Need(out, "out")
        .value.Assign(Need(key, "key").value.open.Image(Need(x, "x").value, ReadVariant(variant)));
  });
}

offcenter_status offcenter_gadget_key_verify(const offcenter_gadget_key* key,
                                             const offcenter_gadget_variant* variant, const int64_t* target,
                                             const offcenter_integers* x, offcenter_number max_norm,
                                             int* valid) {
  bool holds = false;
  const offcenter_status status = Guard([&] {
    Need(valid, "valid");
    const GadgetPublicKey& open = Need(key, "key").value.open;
    holds = open.Verify(Need(target, open.target_size(), "target"), Need(x, "x").value, ReadNumber(max_norm),
                        ReadVariant(variant));
  });
  if (valid != nullptr) *valid = holds ? 1 : 0;
  return status;
}
