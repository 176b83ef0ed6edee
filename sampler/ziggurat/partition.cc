#include "offcenter/sampler/ziggurat/partition.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "offcenter/sampler/core/ball.h"
#include "offcenter/sampler/core/words.h"

namespace offcenter::internal::ziggurat {
namespace {

// The number of columns out to the one that holds the x > 0 with ρ(x) = level.
uint32_t ColumnsAt(const Width& width, int offset_bits, const Rational& level) {
  const Integer last = Refine(96, "the width of a rectangle", [&](long precision) {
    Ball x(level, precision);
    arb_log(x, x, precision);
    arb_mul_si(x, x, -2, precision);
    arb_sqrt(x, x, precision);
    arb_mul(x, x, SigmaBall(width, precision), precision);
    arb_mul_2exp_si(x, x, -offset_bits);
    if (offset_bits > 0) arb_add(x, x, Ball(0.5, precision), precision);
    return x.Floor();
  });
  return 2 * static_cast<uint32_t>(last.get_ui()) + 1;
}

// The curve's mass, σ√(2π)·(1 + 2q + 2q⁴ + …) with q = exp(-2π²σ²) by Poisson's formula, cut where shown.
Ball Mass(const Width& width, long precision) {
  Ball pi;
  arb_const_pi(pi, precision);
  Ball s;
  arb_mul_2exp_si(s, pi, 1);
  arb_sqrt(s, s, precision);
  arb_mul(s, s, SigmaBall(width, precision), precision);
  Ball q;
  arb_sqr(q, s, precision);
  arb_mul(q, q, pi, precision);
  arb_neg(q, q);
  arb_exp(q, q, precision);
  Ball mass;
  arb_pow_ui(mass, q, 4, precision);
  arb_add(mass, mass, q, precision);
  arb_mul_2exp_si(mass, mass, 1);
  arb_add_ui(mass, mass, 1, precision);
  arb_mul(mass, mass, s, precision);
  return mass;
}

// The peak at which the curve would fill all the rows but three, which is about what a stack wastes.
uint64_t FirstPeak(const Width& width, const Layout& layout) {
  const Integer first = Refine(96, "the height of the Ziggurat", [&](long precision) {
    Ball peak(Rational(Integer(-3), Integer(layout.rows + 2)), precision);
    arb_exp(peak, peak, precision);
    arb_mul_ui(peak, peak, layout.rows, precision);
    arb_mul_2exp_si(peak, peak, layout.position_bits + layout.offset_bits);
    arb_div(peak, peak, Mass(width, precision), precision);
    return peak.Floor();
  });
  return first.get_ui();
}

}  // namespace

Partition::Partition(const Width& width, int security, int rectangles)
    : security_(security),
      layout_(width, rectangles),
      curve_(width, layout_.offset_bits),
      peak_(FirstPeak(width, layout_)),
      columns_((rectangles + 1) * sizeof(uint32_t)),
      marks_((rectangles + kRowsPerMark - 1) / kRowsPerMark) {
  const uint32_t base = BaseColumns(width, security, layout_.offset_bits);
  // With fewer rows, too many products of a position and its columns would pass 32 bits.
  if (layout_.bytes == 4 && std::has_single_bit(layout_.rows) && layout_.rows >= 4096 && base <= UINT16_MAX) {
    stride_ = sizeof(uint16_t);
    mask_ = UINT16_MAX;
  }
  SetColumns(0, base);
  words_ = WordsFor(MaxMagnitude());
  // A lower curve is easier to cover. The first step gives up a quarter of a row, and the steps grow.
  for (uint64_t step = 1; !Stack(); ++step) peak_ -= peak_ * step / (4 * uint64_t{layout_.rows} + 8);
}

size_t Partition::TableBytes(int rectangles) {
  const size_t rows = rectangles;
  return (rows + 1) * sizeof(uint32_t) + (rows + kRowsPerMark - 1) / kRowsPerMark * sizeof(uint64_t);
}

// An |x| above r is at least the next integer, so P(|x| > r) ≤ 2ρ(r), and that is 2^-λ here.
uint32_t Partition::BaseColumns(const Width& width, int security, int offset_bits) {
  return ColumnsAt(width, offset_bits, Rational(Integer(1), Integer(1) << (security + 1)));
}

// ColumnsAt(level / peak), for a level of 1 or more.
uint32_t Partition::ColumnsAbove(uint64_t level) const {
  if (level >= peak_) return 0;
  const double y = static_cast<double>(level) / static_cast<double>(peak_);
  const double shift = layout_.offset_bits > 0 ? 0.5 : 0;
  // The C library only guesses. The guess stands if the curve provably crosses y inside that column.
  const double last = std::floor(curve_.sigma() * std::sqrt(-2 * std::log(y)) + shift);
  if (curve_.Approximate(std::max(last - shift, 0.0)) > y * (1 + Curve::kMargin) &&
      curve_.Approximate(last - shift + 1) < y * (1 - Curve::kMargin)) {
    return 2 * static_cast<uint32_t>(last) + 1;
  }
  return ColumnsAt(width(), layout_.offset_bits, Rational(Integer(level), Integer(peak_)));
}

// Stacks the rows on the base, and tells whether they reach the peak.
bool Partition::Stack() {
  uint64_t level = 0;
  for (uint32_t row = 0; row < layout_.rows; ++row) {
    // The next row waits for this count, and a load from the table would wait for its store.
    const uint32_t count = row == 0 ? columns()[0] : ColumnsAbove(level);
    SetColumns(row, count);
    if (row % kRowsPerMark == 0) marks_[row / kRowsPerMark] = level;
    level += HeightOf(count);
  }
  return level >= peak_;
}

uint64_t Partition::Bottom(uint32_t row) const {
  uint64_t level = marks_[row / kRowsPerMark];
  for (uint32_t below = row - row % kRowsPerMark; below < row; ++below) level += Height(below);
  return level;
}

}  // namespace offcenter::internal::ziggurat
