#include "offcenter/peikert/methods/klein/ring_factors.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <string>
#include <vector>

#include "offcenter/sampler/core/process_cache.h"

namespace offcenter::internal::klein {
namespace {

constexpr double kAccuracy = 0x1p-110;

// A matrix on its way from balls to pairs.
class Rounding {
 public:
  explicit Rounding(PairMatrix& matrix) : matrix_(matrix), radii_(matrix.rows() / 2) {}

  void Set(size_t row, size_t slot, acb_srcptr value) {
    matrix_.Set(row, slot, quantile::NearestPair(Ball(acb_realref(value))));
    matrix_.Set(row + 1, slot, quantile::NearestPair(Ball(acb_imagref(value))));
    const double radius =
        mag_get_d(arb_radref(acb_realref(value))) + mag_get_d(arb_radref(acb_imagref(value)));
    radii_[row / 2] = std::max(radii_[row / 2], radius);
  }

  // A polynomial beyond the doubles has no size, and fails each bound that it enters.
  bool IsAccurate() const {
    for (size_t row = 0; row < matrix_.rows(); row += 2) {
      if (radii_[row / 2] > kAccuracy * SizeOf(matrix_, row)) return false;
    }
    return true;
  }

 private:
  PairMatrix& matrix_;
  std::vector<double> radii_;
};

PairMatrix RootsOfTree(size_t slots) {
  return Refine(128, "computing roots of unity", [&](long precision) -> std::optional<PairMatrix> {
    const Slots all = UnitRoots(2 * slots, 2 * slots, precision);
    PairMatrix roots(2, slots);
    Rounding rounding(roots);
    for (size_t half = 1; half < slots; half *= 2) {
      for (size_t j = 0; j < half; ++j) rounding.Set(0, half + j, all[(4 * j + 1) * (slots / (2 * half))]);
    }
    return rounding.IsAccurate() ? std::optional(std::move(roots)) : std::nullopt;
  });
}

struct TreeRoots {
  size_t table_bytes() const { return matrix.bytes(); }

  PairMatrix matrix;
};

}  // namespace

double SizeOf(const PairMatrix& matrix, size_t row) {
  double square = 0;
  for (size_t slot = 0; slot < matrix.columns(); ++slot) {
    const double re = matrix.High(row, slot);
    const double im = matrix.High(row + 1, slot);
    square = std::max(square, re * re + im * im);
  }
  return std::sqrt(square) * (1 + 0x1p-40) + 0x1p-64;
}

FastFactors BlankRingFactors(const Basis& basis) {
  const size_t slots = basis.degree() / 2;
  const size_t rank = basis.rank();
  FastFactors blank;
  blank.center = PairMatrix(2 * basis.columns() * rank, slots);
  blank.feedback = PairMatrix(rank * (rank - 1), slots);
  blank.basis = PairMatrix(2 * rank * basis.columns(), slots);
  blank.slopes = PairMatrix(rank, slots / 2 * std::countr_zero(slots));
  blank.roots = OncePerProcess(std::to_string(slots), [&] { return TreeRoots{RootsOfTree(slots)}; })->matrix;
  return blank;
}

std::optional<FastFactors> RoundRingFactors(const Basis& basis, const BallFactors& factors) {
  FastFactors fast = BlankRingFactors(basis);
  Rounding center(fast.center);
  Rounding feedback(fast.feedback);
  Rounding entries(fast.basis);
  Slots y(basis.rank());
  for (size_t slot = 0; slot < basis.degree() / 2; ++slot) {
    for (size_t j = 0; j < basis.columns(); ++j) {
      factors.ProjectUnit(slot, j, y[0]);
      for (size_t i = 0; i < basis.rank(); ++i) {
        center.Set(CenterRow(basis, j, i), slot, y[i]);
        acb_conj(y[i], factors.Conjugate(slot, i, j));
        entries.Set(BasisRow(basis, i, j), slot, y[i]);
      }
    }
    for (size_t j = 1; j < basis.rank(); ++j) {
      for (size_t i = 0; i < j; ++i) {
        acb_neg(y[0], factors.Feedback(slot, i) + (j - i - 1));
        feedback.Set(FeedbackRow(j, i), slot, y[0]);
      }
    }
  }
  if (!center.IsAccurate() || !feedback.IsAccurate() || !entries.IsAccurate()) return std::nullopt;
  for (size_t i = 0; i < factors.slopes().size(); ++i) {
    const Ball& slope = factors.slopes()[i];
    if (mag_get_d(arb_radref(slope)) > kAccuracy) return std::nullopt;
    fast.slopes.Set(i / fast.slopes.columns(), i % fast.slopes.columns(), quantile::NearestPair(slope));
  }
  return fast;
}

}  // namespace offcenter::internal::klein
