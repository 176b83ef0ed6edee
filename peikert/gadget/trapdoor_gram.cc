#include "offcenter/peikert/gadget/trapdoor_gram.h"

#include <algorithm>
#include <array>
#include <complex>

#include "offcenter/sampler/core/rounding_mode.h"

#include "offcenter/ring/product.h"
#include "offcenter/ring/unfolded.h"
#include "offcenter/sampler/core/progress.h"

namespace offcenter::internal {
namespace {

size_t RowStart(size_t row) { return row * (row + 1) / 2; }

// Whether Cholesky's algorithm in doubles gets through bound·I - G.
bool SeemsBelow(LowerTriangle g, size_t size, double bound) {
  for (std::complex<double>& entry : g) entry = -entry;
  for (size_t i = 0; i < size; ++i) g[RowStart(i) + i] += bound;
  return FactorInDoubles(g, size);
}

}  // namespace

bool FactorInDoubles(LowerTriangle& matrix, size_t size) {
  for (size_t i = 0; i < size; ++i) {
    std::complex<double>* row = &matrix[RowStart(i)];
    for (size_t j = 0; j <= i; ++j) {
      const std::complex<double>* other = &matrix[RowStart(j)];
      double real = row[j].real();
      double imaginary = row[j].imag();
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

std::shared_ptr<const Transforms> TransformsFor(const PolyMatrix& r, const ModularRing& ring) {
  return IsDense(r.rows(), r.columns(), r.degree()) ? nullptr : ring.transforms();
}

// Column j is R times the adjoint of its row j, in which x^-t is -x^(N-t).
TrapdoorGram::TrapdoorGram(const PolyMatrix& r, const ModularRing& ring, size_t moved)
    : Matrix(r.rows(), r.rows(), r.degree()) {
  const NearestRounding nearest;
  const size_t length = r.columns() * degree_;
  const long bits = 2 * MagnitudeBits(r.values()) + static_cast<long>(std::bit_width(length));
  const size_t width = bits / 64 + 1;
  uint64_t* words = values_.Reset(rows_ * rows_ * degree_, width).data();
  const auto store = [&](size_t i, size_t j, Words entry) {
    const size_t place = (i + rows_ - moved) % rows_ * rows_ + (j + rows_ - moved) % rows_;
    CopyWords(entry, degree_, {words + place * degree_ * width, width});
  };
  const Product product({std::shared_ptr<void>(), &r}, TransformsFor(r, ring));
  Product::Workspace workspace;
  const size_t batch = product.is_dense() ? Product::kBatch : 1;
  PolyMatrix adjoints(std::min(batch, rows_), r.columns(), degree_);
  std::array<IntegerVector, Product::kBatch> columns;
  std::array<Product::Job, Product::kBatch> jobs;
  for (size_t first = 0; first < rows_; first += batch) {
    ReportProgress("multiplying the trapdoor by its adjoint", first, rows_);
    const size_t count = std::min(batch, rows_ - first);
    for (size_t j = 0; j < count; ++j) {
      for (size_t column = 0; column < r.columns(); ++column) {
        const std::span<const int64_t> entry = r.at(first + j, column);
        for (size_t t = 0; t < degree_; ++t)
          adjoints.at(j, column)[t] = t == 0 ? entry[0] : -entry[degree_ - t];
      }
      jobs[j] = {adjoints.words(j, 0), &columns[j]};
    }
    if (!product.is_dense()) {
      product.Apply(adjoints.coefficients(), workspace,
                    [&](size_t i, Words entry) { store(i, first, entry); });
      continue;
    }
    product.MultiplyEach(std::span(jobs).first(count), 0, workspace);
    for (size_t i = 0; i < rows_; ++i) {
      for (size_t j = 0; j < count; ++j)
        store(i, first + j, {&columns[j].data()[i * degree_ * columns[j].words()], columns[j].words()});
    }
  }
}

std::vector<Ball> TwoBlocks::Entries(size_t size, long precision) const {
  std::vector<Ball> entries(size - count, Ball(Rational(rest), precision));
  entries.resize(size, Ball(Rational(last), precision));
  return entries;
}

dense::Matrix Unfolded(TwoBlocks diagonal, size_t degree, const dense::Matrix& like, long bits) {
  diagonal.count *= degree;
  return dense::Matrix::Diagonal(diagonal.Entries(like.rows(), bits), like.precision());
}

GramSlots::GramSlots(const TrapdoorGram& gram) : gram_(gram), precision_(kFirstPrecision) {
  if (!IsUnfolded(precision_)) Transform(BallTransform(gram.degree(), precision_));
}

GramSlots::GramSlots(const TrapdoorGram& gram, const BallTransform& transform, long precision)
    : gram_(gram), precision_(precision) {
  Transform(transform);
}

void GramSlots::Transform(const BallTransform& transform) {
  for (size_t i = 0; i < gram_.size(); ++i) {
    for (size_t j = 0; j <= i; ++j)
      lower_.push_back(transform.Forward(WipedNumbers<Integer>(gram_.Entry(i, j))));
  }
}

bool GramSlots::IsUnfolded(long precision) const {
  return FactorsDensely(gram_.size(), gram_.size(), gram_.degree()) &&
         gram_.size() * 8 >= static_cast<size_t>(precision);
}

SlotMatrix GramSlots::Difference(size_t slot, std::span<const Ball> diagonal, const Ball& scale) const {
  SlotMatrix matrix(gram_.size());
  for (size_t i = 0; i < gram_.size(); ++i) arb_set(matrix.Diagonal(i), diagonal[i]);
  Subtract(slot, scale, matrix);
  return matrix;
}

void GramSlots::Subtract(size_t slot, const Ball& scale, SlotMatrix& from) const {
  for (size_t i = 0; i < gram_.size(); ++i) {
    for (size_t j = 0; j <= i; ++j) {
      const Slots& entry = lower_[RowStart(i) + j];
      if (!entry.empty()) acb_submul_arb(from(i, j), entry[slot], scale, precision_);
    }
    arb_zero(acb_imagref(from(i, i)));
  }
}

Definite GramSlots::Compare(const TwoBlocks& bound) const {
  const std::vector<Ball> diagonal = bound.Entries(gram_.size(), precision_);
  const Ball one(Integer(1));
  Definite all = Definite::kYes;
  for (size_t slot = 0; slot < SlotCount(gram_.degree()); ++slot) {
    const Definite definite = Difference(slot, diagonal, one).Cholesky(precision_);
    if (definite == Definite::kNo) return definite;
    if (definite == Definite::kUnknown) all = definite;
  }
  return all;
}

bool GramSlots::AreBelow(const TwoBlocks& bound) const {
  const NearestRounding nearest;
  return Refine(precision_, "bounding the trapdoor's singular values", [&](long bits) -> std::optional<bool> {
    Definite definite = Definite::kUnknown;
    if (IsUnfolded(bits)) {
      const dense::Matrix gram = Unfolded(gram_, dense::PrecisionFor(bits));
      definite = dense::Cholesky(Unfolded(bound, gram_.degree(), gram, bits) - gram).definite;
    } else {
      definite = bits == precision_
                     ? Compare(bound)
                     : GramSlots(gram_, BallTransform(gram_.degree(), bits), bits).Compare(bound);
    }
    return definite == Definite::kUnknown ? std::nullopt : std::optional(definite == Definite::kYes);
  });
}

// Only a slot that beats all those before it needs a bisection.
double GramSlots::EstimateLargest() const {
  if (IsUnfolded(precision_)) {
    const NearestRounding nearest;
    const Ball largest = dense::BelowLargestEigenvalue(Unfolded(gram_, 1), 26);
    return arb_is_finite(largest) != 0 ? largest.Nearest() : 0;
  }
  const size_t size = gram_.size();
  LowerTriangle g(lower_.size());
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
