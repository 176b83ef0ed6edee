#include "offcenter/peikert/gadget/trapdoor_gram.h"

#include <algorithm>
#include <array>
#include <complex>

#include "offcenter/sampler/core/rounding_mode.h"

#include "offcenter/ring/product.h"
#include "offcenter/sampler/core/progress.h"

namespace offcenter::internal {
namespace {

size_t RowStart(size_t row) { return row * (row + 1) / 2; }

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

GramSlots::GramSlots(const TrapdoorGram& gram, const BallTransform& transform, long precision)
    : size_(gram.size()), precision_(precision) {
  for (size_t i = 0; i < size_; ++i) {
    for (size_t j = 0; j <= i; ++j)
      lower_.push_back(transform.Forward(WipedNumbers<Integer>(gram.Entry(i, j))));
  }
}

SlotMatrix GramSlots::Difference(size_t slot, std::span<const Ball> diagonal, const Ball& scale) const {
  SlotMatrix matrix(size_);
  for (size_t i = 0; i < size_; ++i) arb_set(matrix.Diagonal(i), diagonal[i]);
  Subtract(slot, scale, matrix);
  return matrix;
}

void GramSlots::Subtract(size_t slot, const Ball& scale, SlotMatrix& from) const {
  for (size_t i = 0; i < size_; ++i) {
    for (size_t j = 0; j <= i; ++j) {
      const Slots& entry = lower_[RowStart(i) + j];
      if (!entry.empty()) acb_submul_arb(from(i, j), entry[slot], scale, precision_);
    }
    arb_zero(acb_imagref(from(i, i)));
  }
}

GramPairs::GramPairs(const TrapdoorGram& gram, const Transforms& transforms)
    : slot_count_(transforms.layout().n()), upper_(gram.size(), gram.size()) {
  for (size_t i = 0; i < gram.size(); ++i) {
    for (size_t j = 0; j <= i; ++j) {
      const Words words = gram.words(i, j);
      if (!IsZero(words, gram.degree()))
        upper_.at(j, i) = PairSlots::Of(transforms.Measure(words), transforms);
    }
    upper_.at(i, i).im = {};
  }
}

PairRingMatrix GramPairs::Difference(std::span<const Ball> diagonal, const Ball& scale) const {
  PairRingMatrix matrix(upper_.rows(), upper_.rows());
  for (size_t i = 0; i < matrix.rows(); ++i) matrix.at(i, i).re = PairBalls(slot_count_, diagonal[i]);
  Subtract(scale, matrix);
  return matrix;
}

void GramPairs::Subtract(const Ball& scale, PairRingMatrix& from) const {
  const PairSlots factor = {PairBalls(slot_count_, scale)};
  for (size_t i = 0; i < from.rows(); ++i) {
    for (size_t j = 0; j <= i; ++j) from.at(j, i).AddProduct(upper_.at(j, i), factor, -1);
  }
}

void GramPairs::Near(size_t slot, LowerTriangle& out) const {
  const auto near = [slot](const PairBalls& part) { return part.empty() ? 0 : part.middle(slot).high; };
  out.clear();
  for (size_t i = 0; i < upper_.rows(); ++i) {
    for (size_t j = 0; j <= i; ++j) out.emplace_back(near(upper_.at(j, i).re), near(upper_.at(j, i).im));
  }
}

}  // namespace offcenter::internal
