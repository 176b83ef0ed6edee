#include "offcenter/ring/modular_ring.h"

#include <algorithm>
#include <string>

#include "offcenter/ring/inverse.h"
#include "offcenter/ring/modular_product.h"
#include "offcenter/ring/polynomial.h"
#include "offcenter/ring/residues.h"
#include "offcenter/ring/unfolded.h"
#include "offcenter/sampler/uniform/uniform.h"

namespace offcenter {

using internal::ModularProduct;
using internal::PieceOf;
using internal::RequireCoefficients;
using std::to_string;

void internal::RequireCoefficients(std::string_view what, size_t given, size_t needed) {
  if (given == needed) return;
  throw InvalidArgument(std::string(what) + " must have " + to_string(needed) +
                        (needed == 1 ? " coefficient" : " coefficients") + ", got " + to_string(given));
}

struct ModularRing::LazyTransforms : internal::Lazy<std::shared_ptr<const internal::Transforms>> {};

ModularRing::ModularRing(size_t degree, const Moduli& q) : degree_(degree), moduli_(q) {
  RequireDegree(degree);
  transforms_ = std::make_shared<LazyTransforms>();
}

std::shared_ptr<const internal::Transforms> ModularRing::transforms() const {
  return transforms_->Get([&] { return std::make_shared<const internal::Transforms>(degree_); });
}

void ModularRing::RequireRing(const PolyMatrix& a) const {
  RequireCoefficients("each entry of the matrix", a.degree(), degree_);
}

size_t ModularRing::RowsOf(const PolyMatrix& residues) const {
  RequireRing(residues);
  if (residues.rows() % moduli_.size() == 0) return residues.rows() / moduli_.size();
  throw InvalidArgument("a matrix in residue form has as many rows for each of the " +
                        to_string(moduli_.size()) + " moduli, got " + to_string(residues.rows()) + " in all");
}

ModularRing ModularRing::Part(size_t index) const {
  if (index >= moduli_.size())
    throw OutOfRange("there are " + to_string(moduli_.size()) + " moduli, so none has the index " +
                     to_string(index));
  ModularRing part = *this;
  if (moduli_.size() > 1) part.moduli_ = moduli_[index];
  return part;
}

std::vector<int64_t> ModularRing::Multiply(std::span<const int64_t> a, std::span<const int64_t> b) const {
  const size_t size = moduli_.size() * degree_;
  RequireCoefficients("the first factor", a.size(), size);
  if (b.size() % size != 0) {
    throw InvalidArgument(std::string("the second factor must have a multiple of ") +
                          (size > degree_ ? "l " : "") + "N = " + to_string(size) + " coefficients, got " +
                          to_string(b.size()));
  }
  ModularProduct::Workspace workspace;
  std::vector<int64_t> result(b.size());
  internal::ResidueProduct(PolyMatrix(moduli_.size(), 1, degree_, a), *this).Apply(b, result, workspace);
  return result;
}

std::vector<int64_t> ModularRing::Multiply(const PolyMatrix& a, std::span<const int64_t> b) const {
  RowsOf(a);
  const size_t plain = a.columns() * degree_;
  if (b.size() != plain) RequireCoefficients("the vector", b.size(), moduli_.size() * plain);
  std::vector<int64_t> result(a.rows() * degree_);
  ModularProduct::Workspace workspace;
  b.size() == plain ? ModularProduct(a, *this).Apply(b, result, workspace)
                    : internal::ResidueProduct(a, *this).Apply(b, result, workspace);
  return result;
}

PolyMatrix ModularRing::Multiply(const PolyMatrix& a, const PolyMatrix& b) const {
  RowsOf(a);
  RequireRing(b);
  if (a.columns() != b.rows() && a.columns() * moduli_.size() != b.rows()) {
    throw InvalidArgument("cannot multiply a matrix of " + to_string(a.columns()) + " columns by one of " +
                          to_string(b.rows()) + " rows");
  }
  PolyMatrix result(a.rows(), b.columns(), degree_);
  if (a.columns() != b.rows()) {
    for (size_t i = 0; i < moduli_.size(); ++i) {
      const PolyMatrix piece = Part(i).Multiply(PieceOf(a, i, moduli_), PieceOf(b, i, moduli_));
      std::ranges::copy(piece.coefficients(), PieceOf(result.coefficients(), i, moduli_).begin());
    }
    return result;
  }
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
  RowsOf(a);
  internal::ReduceResidues(moduli_, a.coefficients(), a.coefficients());
  return a;
}

PolyMatrix ModularRing::Residues(const PolyMatrix& integers) const {
  RequireRing(integers);
  PolyMatrix residues(moduli_.size() * integers.rows(), integers.columns(), degree_);
  for (size_t i = 0; i < moduli_.size(); ++i)
    integers.values().Residues(moduli_[i], PieceOf(residues.coefficients(), i, moduli_));
  return residues;
}

std::optional<std::vector<int64_t>> ModularRing::Inverse(std::span<const int64_t> a) const {
  RequireCoefficients("a polynomial", a.size(), moduli_.size() * degree_);
  const PolyMatrix residues = Reduce(PolyMatrix(moduli_.size(), 1, degree_, a));
  std::vector<int64_t> all;
  for (size_t i = 0; i < moduli_.size(); ++i) {
    const auto inverse = internal::InvertPolynomial(residues.at(i, 0), moduli_.arithmetic()[i]);
    if (!inverse) return std::nullopt;
    all.insert(all.end(), inverse->begin(), inverse->end());
  }
  return all;
}

std::optional<PolyMatrix> ModularRing::Inverse(const PolyMatrix& a) const {
  if (RowsOf(a) != a.columns()) {
    throw InvalidArgument("only a square matrix has an inverse, got " + to_string(RowsOf(a)) + " by " +
                          to_string(a.columns()));
  }
  PolyMatrix all = Reduce(a);
  for (size_t i = 0; i < moduli_.size(); ++i) {
    const std::optional<PolyMatrix> inverse = internal::InvertMatrix(PieceOf(all, i, moduli_), Part(i));
    if (!inverse) return std::nullopt;
    std::ranges::copy(inverse->coefficients(), PieceOf(all.coefficients(), i, moduli_).begin());
  }
  return all;
}

// Each polynomial is read whole before the next, so that a greater count starts with the same ones.
std::vector<int64_t> ModularRing::Uniform(Rng& rng, size_t count) const {
  if (count > PolyMatrix::kMaxCoefficients / degree_ / moduli_.size())
    throw OutOfRange("one call gives at most 2^27 coefficients, and N = " + to_string(degree_));
  std::vector<int64_t> values(moduli_.size() * count * degree_);
  const std::span<const int64_t> words = moduli_.words();
  for (size_t polynomial = 0; polynomial < count; ++polynomial) {
    for (size_t i = 0; i < words.size(); ++i) {
      internal::FillUniform(0, words[i] - 1, sizeof(uint64_t), rng,
                            std::span(values).subspan((i * count + polynomial) * degree_, degree_));
    }
  }
  return values;
}

std::vector<int64_t> ModularRing::Hash(std::string_view purpose, std::string_view message,
                                       size_t count) const {
  internal::Hasher hasher;
  moduli_.Hash(hasher.Text("hash to ring").Word(degree_));
  Rng stream{Key(hasher.Text(purpose).Text(message).Finish())};
  return Uniform(stream, count);
}

}  // namespace offcenter
