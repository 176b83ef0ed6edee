#include "offcenter/peikert/gadget/trapdoor_gram.h"

#include <algorithm>
#include <complex>

#include "offcenter/sampler/core/rounding_mode.h"

#include "offcenter/ring/product.h"

namespace offcenter::internal {
namespace {

using Definite = SlotMatrix::Definite;
using Triangle = SecretArray<std::complex<double>>;

size_t RowStart(size_t row) { return row * (row + 1) / 2; }

// Whether Cholesky's algorithm in doubles gets through bound·I - G.
bool SeemsBelow(Triangle g, size_t size, double bound) {
  for (size_t i = 0; i < size; ++i) {
    std::complex<double>* row = &g[RowStart(i)];
    for (size_t j = 0; j <= i; ++j) {
      const std::complex<double>* other = &g[RowStart(j)];
      double real = (i == j ? bound : 0) - row[j].real();
      double imaginary = -row[j].imag();
      for (size_t t = 0; t < j; ++t) {
        real -= row[t].real() * other[t].real() + row[t].imag() * other[t].imag();
        imaginary -= row[t].imag() * other[t].real() - row[t].real() * other[t].imag();
      }
      if (i == j && !(real > 0)) return false;
      row[j] = i == j ? std::sqrt(real) : std::complex(real, imaginary) / other[j].real();
    }
  }
  return true;
}

}  // namespace

// Column j is R times the adjoint of its row j, in which x^-t is -x^(N-t).
TrapdoorGram::TrapdoorGram(const PolyMatrix& r, const ModularRing& ring)
    : size_(r.rows()), lower_(RowStart(size_)) {
  const NearestRounding nearest;
  const size_t degree = r.degree();
  const Product product({std::shared_ptr<void>(), &r}, ring.transforms());
  Product::Workspace workspace;
  PolyMatrix adjoint(r.columns(), 1, degree);
  for (size_t j = 0; j < size_; ++j) {
    for (size_t column = 0; column < r.columns(); ++column) {
      const std::span<const int64_t> entry = r.at(j, column);
      for (size_t t = 0; t < degree; ++t) adjoint.at(column, 0)[t] = t == 0 ? entry[0] : -entry[degree - t];
    }
    product.Apply(adjoint.coefficients(), j, workspace, [&](size_t i, Words words) {
      std::copy_n(words.data, degree * words.width,
                  lower_[RowStart(i) + j].Reset(degree, words.width).data());
    });
  }
}

GramSlots::GramSlots(const TrapdoorGram& gram, const BallTransform& transform, long precision)
    : gram_(gram), precision_(precision) {
  for (size_t i = 0; i < gram.size(); ++i) {
    for (size_t j = 0; j <= i; ++j) lower_.push_back(transform.Forward(gram.at(i, j).ToIntegers()));
  }
}

SlotMatrix GramSlots::Difference(size_t slot, const Ball& diagonal, const Ball& scale) const {
  SlotMatrix matrix(gram_.size());
  for (size_t i = 0; i < gram_.size(); ++i) {
    for (size_t j = 0; j <= i; ++j) {
      const Slots& entry = lower_[RowStart(i) + j];
      if (!entry.empty()) acb_submul_arb(matrix(i, j), entry[slot], scale, precision_);
    }
    arb_add(matrix.Diagonal(i), matrix.Diagonal(i), diagonal, precision_);
    arb_zero(acb_imagref(matrix(i, i)));
  }
  return matrix;
}

Definite GramSlots::Compare(const mpq_class& bound) const {
  const Ball diagonal(Rational(bound), precision_);
  const Ball one(Integer(1));
  Definite all = Definite::kYes;
  for (size_t slot = 0; slot < SlotCount(gram_.degree()); ++slot) {
    const Definite definite = Difference(slot, diagonal, one).Cholesky(precision_);
    if (definite == Definite::kNo) return definite;
    if (definite == Definite::kUnknown) all = definite;
  }
  return all;
}

bool GramSlots::AreBelow(const mpq_class& bound) const {
  return Refine(precision_, "bounding the trapdoor's singular values", [&](long bits) -> std::optional<bool> {
    const Definite definite =
        bits == precision_ ? Compare(bound)
                           : GramSlots(gram_, BallTransform(gram_.degree(), bits), bits).Compare(bound);
    return definite == Definite::kUnknown ? std::nullopt : std::optional(definite == Definite::kYes);
  });
}

// Only a slot that beats all those before it needs a bisection.
double GramSlots::EstimateLargest() const {
  const size_t size = gram_.size();
  Triangle g(lower_.size());
  double largest = 0;
  for (size_t slot = 0; slot < SlotCount(gram_.degree()); ++slot) {
    for (size_t e = 0; e < g.size(); ++e) {
      if (lower_[e].empty()) continue;
      g[e] = {Ball(acb_realref(lower_[e][slot])).Nearest(), Ball(acb_imagref(lower_[e][slot])).Nearest()};
    }
    if (SeemsBelow(g, size, largest)) continue;
    double above = 0;
    for (size_t i = 0; i < size; ++i) above += g[RowStart(i) + i].real();
    while (above - largest > 1e-8 * std::max(above, 1.0)) {
      const double middle = (largest + above) / 2;
      (SeemsBelow(g, size, middle) ? above : largest) = middle;
    }
    largest = std::max(largest, above);
  }
  return largest;
}

}  // namespace offcenter::internal
