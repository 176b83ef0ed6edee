#include "offcenter/peikert/trapdoor/variant.h"

#include <algorithm>
#include <string>

#include "offcenter/ring/modular_product.h"
#include "offcenter/ring/residues.h"

namespace offcenter {
namespace {

bool IsZero(std::span<const int64_t> coefficients) {
  return std::ranges::all_of(coefficients, [](int64_t c) { return c == 0; });
}

bool IsScalar(const PolyMatrix& h) {
  const size_t size = h.columns();
  for (size_t i = 0; i < h.rows(); ++i) {
    for (size_t j = 0; j < size; ++j) {
      if (!(i % size == j ? std::ranges::equal(h.at(i, j), h.at(i - j, 0)) : IsZero(h.at(i, j))))
        return false;
    }
  }
  return true;
}

// One matrix must have one digest, or a derandomized target would have two answers.
PolyMatrix Canonical(const ModularRing& ring, const PolyMatrix& matrix) {
  const size_t count = ring.moduli().size();
  const size_t size = matrix.columns();
  if (matrix.rows() != size && matrix.rows() != count * size) {
    throw InvalidArgument("a tag is a polynomial or a square matrix, got " + std::to_string(matrix.rows()) +
                          " by " + std::to_string(size));
  }
  PolyMatrix h = matrix.rows() == count * size ? ring.Reduce(matrix) : ring.Residues(matrix);
  if (!IsScalar(h)) return h;
  PolyMatrix scalar(count, 1, h.degree());
  for (size_t i = 0; i < count; ++i) std::ranges::copy(h.at(i * size, 0), scalar.at(i, 0).begin());
  return scalar;
}

PolyMatrix Inverted(const ModularRing& ring, const PolyMatrix& h) {
  if (h.columns() > 1) {
    if (std::optional<PolyMatrix> inverse = ring.Inverse(h)) return *std::move(inverse);
  } else if (const std::optional<std::vector<int64_t>> inverse = ring.Inverse(h.coefficients())) {
    return {h.rows(), 1, h.degree(), *inverse};
  }
  throw InvalidArgument("the tag is not invertible mod q = " + ring.moduli().ToString() +
                        ", and the trapdoor serves only tags that are");
}

bool IsOne(const PolyMatrix& h) {
  for (size_t i = 0; i < h.rows(); ++i) {
    if (h.columns() > 1 || h.at(i, 0)[0] != 1 || !IsZero(h.at(i, 0).subspan(1))) return false;
  }
  return true;
}

}  // namespace

Digest internal::DigestOfResidues(const PolyMatrix& matrix, const Moduli& q) {
  Hasher hasher;
  HashResidues(q, matrix.coefficients(), hasher.Word(matrix.rows()).Word(matrix.columns()));
  return hasher.Finish();
}

struct GadgetTag::Data {
  Data(const ModularRing& given_ring, const PolyMatrix& given, size_t rank)
      : ring(given_ring),
        given_rank(rank),
        matrix(Canonical(ring, given)),
        inverse(Inverted(ring, matrix)),
        is_one(IsOne(matrix)),
        digest(internal::DigestOfResidues(matrix, ring.moduli())),
        inverse_product(inverse, ring) {}

  ModularRing ring;
  size_t given_rank;
  PolyMatrix matrix;
  PolyMatrix inverse;
  bool is_one;
  Digest digest;
  internal::ResidueProduct inverse_product;
};

GadgetTag::GadgetTag(const ModularRing& ring, std::span<const int64_t> h) {
  const size_t rows = h.size() > ring.degree() ? ring.moduli().size() : 1;
  internal::RequireCoefficients("a tag", h.size(), rows * ring.degree());
  data_ = std::make_shared<const Data>(ring, PolyMatrix(rows, 1, ring.degree(), h), 0);
}

GadgetTag::GadgetTag(const ModularRing& ring, const PolyMatrix& matrix)
    : data_(std::make_shared<const Data>(ring, matrix, matrix.columns())) {}

const ModularRing& GadgetTag::ring() const { return data_->ring; }
const PolyMatrix& GadgetTag::matrix() const { return data_->matrix; }
const PolyMatrix& GadgetTag::inverse() const { return data_->inverse; }
size_t GadgetTag::given_rank() const { return data_->given_rank; }
bool GadgetTag::is_one() const { return data_->is_one; }
const Digest& GadgetTag::digest() const { return data_->digest; }
const internal::ResidueProduct& GadgetTag::inverse_product() const { return data_->inverse_product; }

struct GadgetExtension::Data {
  Data(const ModularRing& given_ring, const PolyMatrix& given)
      : ring(given_ring),
        matrix(ring.Reduce(given)),
        digest(internal::DigestOfResidues(matrix, ring.moduli())),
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
