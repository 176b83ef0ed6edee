#include "offcenter/peikert/methods/klein/wide_quantiles.h"

#include <algorithm>

#include "offcenter/sampler/quantile/normal_table.h"

#include "offcenter/sampler/quantile/exact_step.h"

namespace offcenter::internal::klein {
namespace {

using dynamic::NormalTable;

// Past this, the series would take longer to compute than they save.
constexpr long kMaxBits = 640;

// By fact (3) of normal_table.h, the terms from k on sum to at most 2.91/58.5^k, and this k makes that
// 2^-bits.
long TermsFor(long bits) { return (bits + 2) * 100 / 587 + 1; }

// An array of Balls is one of Arb's own.
static_assert(sizeof(Ball) == sizeof(arb_struct));

}  // namespace

WideQuantiles::WideQuantiles(long bits) : bits_(std::min(bits, kMaxBits)), series_(NormalTable::kSize) {}

// In node - n, the deviation a has the slope b = 2^-32/φ(a), and b' = a·b².
std::vector<Ball> WideQuantiles::Series(double node) const {
  const long terms = TermsFor(bits_);
  const long precision = bits_ + 16;
  std::vector<Ball> a(terms);
  std::vector<Ball> b(terms);
  std::vector<Ball> squares(terms);
  a[0] = dynamic::NormalDeviation(Ball(Rational(node * 0x1p-32), precision), precision);
  Ball root;
  arb_const_pi(root, precision);
  arb_mul_2exp_si(root, root, -63);
  arb_sqrt(root, root, precision);
  arb_sqr(b[0], a[0], precision);
  arb_mul_2exp_si(b[0], b[0], -1);
  arb_exp(b[0], b[0], precision);
  arb_mul(b[0], b[0], root, precision);
  for (long k = 0; k + 1 < terms; ++k) {
    arb_dot(squares[k], nullptr, 0, b[0], 1, b[k], -1, k + 1, precision);
    arb_dot(b[k + 1], nullptr, 0, a[0], 1, squares[k], -1, k + 1, precision);
    arb_div_si(b[k + 1], b[k + 1], k + 1, precision);
    arb_div_si(a[k + 1], b[k], k + 1, precision);
  }
  return a;
}

Ball WideQuantiles::Deviation(const Ball& n, uint32_t whole, long bits) const {
  Ball x;
  if (whole < NormalTable::kLeastN || bits > bits_) {
    arb_mul_2exp_si(x, n, -32);
    return dynamic::NormalDeviation(x, bits);
  }
  const size_t index = NormalTable::Index(whole);
  const double node = NormalTable::Node(index);
  const std::vector<Ball>& series = series_[index].Get([&] { return Series(node); });
  arb_set_d(x, node);
  arb_sub(x, x, n, bits + 8);
  Ball deviation;
  _arb_poly_evaluate_rectangular(deviation, series[0], TermsFor(bits), x, bits + 8);
  arb_add_error_2exp_si(deviation, -bits);
  return deviation;
}

}  // namespace offcenter::internal::klein
