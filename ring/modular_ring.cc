#include "offcenter/ring/modular_ring.h"

#include <algorithm>
#include <bit>
#include <string>

#include "offcenter/ring/inverse.h"
#include "offcenter/ring/modular_product.h"
#include "offcenter/ring/polynomial.h"
#include "offcenter/ring/unfolded.h"

namespace offcenter {

using internal::ModularProduct;
using internal::Modulus;
using internal::RequireCoefficients;
using std::to_string;

void internal::RequireCoefficients(std::string_view what, size_t given, size_t needed) {
  if (given == needed) return;
  throw InvalidArgument(std::string(what) + " must have " + to_string(needed) +
                        (needed == 1 ? " coefficient" : " coefficients") + ", got " + to_string(given));
}

struct ModularRing::LazyTransforms : internal::Lazy<std::shared_ptr<const internal::Transforms>> {};

ModularRing::ModularRing(size_t degree, int64_t q) : degree_(degree), q_(Modulus(q).q()) {
  RequireDegree(degree);
  transforms_ = std::make_shared<LazyTransforms>();
}

std::shared_ptr<const internal::Transforms> ModularRing::transforms() const {
  return transforms_->Get([&] { return std::make_shared<const internal::Transforms>(degree_); });
}

void ModularRing::RequireRing(const PolyMatrix& a) const {
  RequireCoefficients("each entry of the matrix", a.degree(), degree_);
}

std::vector<int64_t> ModularRing::Multiply(std::span<const int64_t> a, std::span<const int64_t> b) const {
  RequireCoefficients("the first factor", a.size(), degree_);
  if (b.size() % degree_ != 0) {
    throw InvalidArgument("the second factor must have a multiple of N = " + to_string(degree_) +
                          " coefficients, got " + to_string(b.size()));
  }
  const ModularProduct product(PolyMatrix(1, 1, degree_, a), *this);
  ModularProduct::Workspace workspace;
  std::vector<int64_t> result(b.size());
  product.Apply(b, result, workspace);
  return result;
}

std::vector<int64_t> ModularRing::Multiply(const PolyMatrix& a, std::span<const int64_t> b) const {
  RequireRing(a);
  RequireCoefficients("the vector", b.size(), a.columns() * degree_);
  std::vector<int64_t> result(a.rows() * degree_);
  ModularProduct::Workspace workspace;
  ModularProduct(a, *this).Apply(b, result, workspace);
  return result;
}

PolyMatrix ModularRing::Multiply(const PolyMatrix& a, const PolyMatrix& b) const {
  RequireRing(a);
  RequireRing(b);
  if (a.columns() != b.rows()) {
    throw InvalidArgument("cannot multiply a matrix of " + to_string(a.columns()) + " columns by one of " +
                          to_string(b.rows()) + " rows");
  }
  PolyMatrix result(a.rows(), b.columns(), degree_);
  const ModularProduct product(a, *this);
  ModularProduct::Workspace workspace;
  const size_t batch = internal::IsDense(a.rows(), a.columns(), degree_) ? internal::Product::kBatch : 1;
  SecretArray<int64_t> columns;
  SecretArray<int64_t> products;
  for (size_t first = 0; first < b.columns(); first += batch) {
    const size_t count = std::min(batch, b.columns() - first);
    columns.resize(count * b.rows() * degree_);
    products.resize(count * a.rows() * degree_);
    for (size_t i = 0; i < b.rows(); ++i) {
      for (size_t j = 0; j < count; ++j)
        std::ranges::copy(b.at(i, first + j), &columns[(j * b.rows() + i) * degree_]);
    }
    product.Apply(columns, products, workspace);
    for (size_t i = 0; i < a.rows(); ++i) {
      for (size_t j = 0; j < count; ++j)
        std::copy_n(&products[(j * a.rows() + i) * degree_], degree_, result.at(i, first + j).data());
    }
  }
  return result;
}

PolyMatrix ModularRing::Reduce(PolyMatrix a) const {
  RequireRing(a);
  const Modulus modulus(q_);
  for (int64_t& coefficient : a.coefficients()) coefficient = modulus.Reduce(coefficient);
  return a;
}

std::optional<std::vector<int64_t>> ModularRing::Inverse(std::span<const int64_t> a) const {
  RequireCoefficients("a polynomial", a.size(), degree_);
  const auto inverse =
      internal::InvertPolynomial(Reduce(PolyMatrix(1, 1, degree_, a)).coefficients(), Modulus(q_));
  return inverse ? std::optional(std::vector(inverse->begin(), inverse->end())) : std::nullopt;
}

std::optional<PolyMatrix> ModularRing::Inverse(const PolyMatrix& a) const {
  if (a.rows() != a.columns()) {
    throw InvalidArgument("only a square matrix has an inverse, got " + to_string(a.rows()) + " by " +
                          to_string(a.columns()));
  }
  return internal::InvertMatrix(Reduce(a), *this);
}

std::vector<int64_t> ModularRing::Uniform(Rng& rng, size_t count) const {
  if (count > PolyMatrix::kMaxCoefficients / degree_)
    throw OutOfRange("one call gives at most 2^27 coefficients, and N = " + to_string(degree_));
  const auto q = static_cast<uint64_t>(q_);
  std::vector<int64_t> values;
  values.reserve(count * degree_);
  while (values.size() < count * degree_) {
    const uint64_t value = rng() & (std::bit_ceil(q) - 1);
    if (value < q) values.push_back(static_cast<int64_t>(value));
  }
  return values;
}

std::vector<int64_t> ModularRing::Hash(std::string_view purpose, std::string_view message,
                                       size_t count) const {
  internal::Hasher hasher;
  hasher.Text("hash to ring").Word(degree_).Word(q_).Text(purpose).Text(message);
  Rng stream{Key(hasher.Finish())};
  return Uniform(stream, count);
}

}  // namespace offcenter
