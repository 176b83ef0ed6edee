#include "offcenter/peikert/methods/rounding/product.h"

#include <algorithm>
#include <cmath>

namespace offcenter::internal {
namespace {

// An integer within this of a number is the nearest one to it.
constexpr long double kRoundsExactly = 0.499L;

long double NormOf(const Polynomial& polynomial) {
  long double sum_of_squares = 0;
  for (const Integer& coefficient : polynomial) {
    long exponent = 0;
    const long double mantissa = mpz_get_d_2exp(&exponent, coefficient.get_mpz_t());
    sum_of_squares += std::ldexp(mantissa * mantissa, static_cast<int>(2 * exponent));
  }
  return std::sqrt(sum_of_squares) * kBoundSlack;
}

}  // namespace

PolynomialMatrix MatrixOf(const Basis& basis) {
  return {basis.rank(), basis.columns(),
          [basis](size_t row, size_t column) -> const Polynomial& { return basis.at(row, column); }};
}

Product::Product(PolynomialMatrix matrix, std::shared_ptr<const Transforms> transforms,
                 std::optional<FastMatrix> paired)
    : matrix_(std::move(matrix)), transforms_(std::move(transforms)), has_paired_(paired.has_value()) {
  for (size_t column = 0; column < matrix_.columns; ++column) {
    long double sum = 0;
    for (size_t row = 0; row < matrix_.rows; ++row) sum += NormOf(matrix_.at(row, column));
    column_norm_ = std::max(column_norm_, sum);
  }
  if (column_norm_ >= (has_paired_ ? 0x1p100L : 0x1p51L)) least_ = kLeastDigits;

  // The largest slot of a random polynomial is some three times the others.
  const size_t n = transforms_->layout().n();
  const long double root = std::sqrt(static_cast<long double>(n));
  const Gain gain = {column_norm_ / root * std::min(1.0L, 3 / root), column_norm_ / root};
  using enum Forecast::Factors;
  forecast_ =
      Forecast(n, Forecast::Input::kCoefficients, gain, has_paired_ ? kFromArb : kFromForward, kFromForward);
  if (!has_paired_) return;
  table_bytes_ = paired->bytes();
  factors_.Get(kPaired, [&] { return std::make_unique<FastMatrix>(*std::move(paired)); });
}

FastMatrix Product::Convert(Precision precision) const {
  if (precision == kPlain && has_paired_) return At(kPaired).HighParts(transforms_->layout());
  const FastTransform& transform = transforms_->At(precision);
  FastMatrix converted(matrix_.rows, matrix_.columns);
  IntegerVector entry;
  IntegerRow words;
  for (size_t row = 0; row < matrix_.rows; ++row) {
    for (size_t column = 0; column < matrix_.columns; ++column) {
      const Polynomial& polynomial = matrix_.at(row, column);
      if (std::ranges::all_of(polynomial, [](const Integer& c) { return c == 0; })) continue;
      entry.Assign(polynomial);
      words.Assign({entry.data().data(), entry.words()}, *transforms_);
      converted.at(row, column) = transform.MakeFactor(words.SlotsIn(transform));
    }
  }
  return converted;
}

const FastMatrix& Product::At(Precision precision) const {
  return factors_.Get(precision, [&] {
    auto converted = std::make_unique<FastMatrix>(Convert(precision));
    table_bytes_ += converted->bytes();
    return converted;
  });
}

long double Product::TryAt(Precision precision, std::span<IntegerRow> z, Workspace& workspace,
                           MutableWords out) const {
  const FastTransform& transform = transforms_->At(precision);
  const FastMatrix& factors = At(precision);
  const size_t words = transforms_->layout().degree() * out.width;
  long double radius = 0;
  for (size_t column = 0; column < matrix_.columns; ++column, out.data += words) {
    workspace.terms.clear();
    factors.AddTerms(
        column, z.size(), [&](size_t row) -> const FastVector& { return z[row].SlotsIn(transform); },
        workspace.terms);
    if (workspace.terms.empty()) {
      std::fill_n(out.data, words, 0);
      continue;
    }
    transform.Combine(workspace.terms, workspace.sum);
    transform.Inverse(workspace.sum);
    radius = transform.ExtentOf(workspace.sum).radius;
    if (radius >= kRoundsExactly) break;
    transform.Split(workspace.sum, out, nullptr);
  }
  return radius;
}

Precision Product::Multiply(std::span<IntegerRow> z, CenterRows* less, Workspace& workspace,
                            IntegerVector& out) const {
  long double norm = 0;
  Precision least = least_;
  for (const IntegerRow& row : z) {
    norm = std::max(norm, row.measured().norm);
    if (!row.measured().is_narrow) least = kLeastDigits;
  }
  const size_t size = matrix_.columns * transforms_->layout().degree();
  const long double less_norm = less == nullptr ? 0 : less->norm();
  // A coefficient of a product in R is an inner product. A very skewed basis can make this infinite.
  const long double bound = (norm * column_norm_ + less_norm) * kBoundSlack;
  Precision precision = {Precision::kMaxLimbs + 1};
  MutableWords words = {nullptr, 0};
  if (std::isfinite(bound)) {
    const size_t width = WidthFor(bound);
    words = {out.Reset(size, width).data(), width};
    precision = (forecast_ * norm).Choose(width > 2 ? kLeastDigits : least, kRoundsExactly);
  }
  while (precision <= transforms_->highest()) {
    const long double radius = TryAt(precision, z, workspace, words);
    if (radius < kRoundsExactly) break;
    precision = Escalate(precision, radius, kRoundsExactly / 2);
  }
  if (precision > transforms_->highest()) {
    IntegerVector all;
    Concatenate(z, all);
    all.Assign(matrix_.Combine(all.ToIntegers()));
    const size_t width = less == nullptr ? all.words() : std::max(all.words(), WidthFor(less_norm)) + 1;
    words = {out.Reset(size, width).data(), width};
    CopyWords({all.data().data(), all.words()}, size, words);
  }
  if (less != nullptr) less->SubtractFrom(words);
  return precision;
}

}  // namespace offcenter::internal
