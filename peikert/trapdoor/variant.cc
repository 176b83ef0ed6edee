#include "offcenter/peikert/trapdoor/variant.h"

#include <algorithm>
#include <string>

#include "offcenter/ring/modular_product.h"

namespace offcenter {
namespace {

bool IsZero(std::span<const int64_t> coefficients) {
  return std::ranges::all_of(coefficients, [](int64_t c) { return c == 0; });
}

// One matrix must have one digest, or a derandomized target would have two answers.
PolyMatrix Canonical(const ModularRing& ring, const PolyMatrix& matrix) {
  if (matrix.rows() != matrix.columns()) {
    throw InvalidArgument("a tag is a polynomial or a square matrix, got " + std::to_string(matrix.rows()) +
                          " by " + std::to_string(matrix.columns()));
  }
  PolyMatrix h = ring.Reduce(matrix);
  for (size_t i = 0; i < h.rows(); ++i) {
    for (size_t j = 0; j < h.rows(); ++j) {
      if (!(i == j ? std::ranges::equal(h.at(i, i), h.at(0, 0)) : IsZero(h.at(i, j)))) return h;
    }
  }
  return {1, 1, h.degree(), h.at(0, 0)};
}

PolyMatrix Inverted(const ModularRing& ring, const PolyMatrix& h) {
  if (h.rows() > 1) {
    if (std::optional<PolyMatrix> inverse = ring.Inverse(h)) return *std::move(inverse);
  } else if (const std::optional<std::vector<int64_t>> inverse = ring.Inverse(h.coefficients())) {
    return {1, 1, h.degree(), *inverse};
  }
  throw InvalidArgument("the tag is not invertible mod q = " + std::to_string(ring.q()) +
                        ", and the trapdoor serves only tags that are");
}

}  // namespace

Digest internal::DigestOfResidues(const PolyMatrix& matrix, int64_t q) {
  Hasher hasher;
  Modulus(q).Hash(matrix.coefficients(), hasher.Word(matrix.rows()).Word(matrix.columns()));
  return hasher.Finish();
}

struct GadgetTag::Data {
  Data(const ModularRing& given_ring, const PolyMatrix& given, size_t rank)
      : ring(given_ring),
        given_rank(rank),
        matrix(Canonical(ring, given)),
        inverse(Inverted(ring, matrix)),
        is_one(matrix.coefficients()[0] == 1 && IsZero(matrix.coefficients().subspan(1))),
        digest(internal::DigestOfResidues(matrix, ring.q())),
        inverse_product(inverse, ring) {}

  ModularRing ring;
  size_t given_rank;
  PolyMatrix matrix;
  PolyMatrix inverse;
  bool is_one;
  Digest digest;
  internal::ModularProduct inverse_product;
};

GadgetTag::GadgetTag(const ModularRing& ring, std::span<const int64_t> h) {
  internal::RequireCoefficients("a tag", h.size(), ring.degree());
  data_ = std::make_shared<const Data>(ring, PolyMatrix(1, 1, ring.degree(), h), 0);
}

GadgetTag::GadgetTag(const ModularRing& ring, const PolyMatrix& matrix)
    : data_(std::make_shared<const Data>(ring, matrix, matrix.rows())) {}

const ModularRing& GadgetTag::ring() const { return data_->ring; }
const PolyMatrix& GadgetTag::matrix() const { return data_->matrix; }
const PolyMatrix& GadgetTag::inverse() const { return data_->inverse; }
size_t GadgetTag::given_rank() const { return data_->given_rank; }
bool GadgetTag::is_one() const { return data_->is_one; }
const Digest& GadgetTag::digest() const { return data_->digest; }
const internal::ModularProduct& GadgetTag::inverse_product() const { return data_->inverse_product; }

struct GadgetExtension::Data {
  Data(const ModularRing& given_ring, const PolyMatrix& given)
      : ring(given_ring),
        matrix(ring.Reduce(given)),
        digest(internal::DigestOfResidues(matrix, ring.q())),
        product(matrix, ring) {}

  ModularRing ring;
  PolyMatrix matrix;
  Digest digest;
  internal::ModularProduct product;
};

GadgetExtension::GadgetExtension(const ModularRing& ring, const PolyMatrix& matrix)
    : data_(std::make_shared<const Data>(ring, matrix)) {}

const ModularRing& GadgetExtension::ring() const { return data_->ring; }
const PolyMatrix& GadgetExtension::matrix() const { return data_->matrix; }
const Digest& GadgetExtension::digest() const { return data_->digest; }
const internal::ModularProduct& GadgetExtension::product() const { return data_->product; }

}  // namespace offcenter
