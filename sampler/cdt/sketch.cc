#include "offcenter/sampler/cdt/sketch.h"

#include <algorithm>
#include <cmath>

namespace offcenter::internal::cdt {
namespace {

constexpr size_t kTerms = Sketch::kDegree + 1;
using Polynomial = std::array<float, kTerms>;

// Beyond this share of open draws, the table alone is faster.
constexpr double kMostOpen = 1.0 / 16;

// The table's bounds on Q + 1/2 in one bucket. They are exact.
struct Span {
  Span(const Buckets& buckets, size_t bucket)
      : low(FromUnits(buckets.edges[bucket])), high(FromUnits(buckets.edges[bucket + 1] + buckets.slack)) {}
  static double FromUnits(int64_t edge) {
    return static_cast<double>(edge - Buckets::kBias) / Buckets::kOne + 0.5;
  }

  double low;
  double high;
};

// Through the middles of some of the buckets from `first` to 2·first - 1. It is only a guess.
Polynomial Interpolate(const Buckets& buckets, size_t first) {
  constexpr std::array<double, kTerms> kChebyshevNodes = {0.024, 0.206, 0.5, 0.794, 0.976};
  std::array<double, kTerms> x;
  std::array<double, kTerms> differences;
  size_t count = 0;
  for (const double node : kChebyshevNodes) {
    const size_t bucket = first + static_cast<size_t>(node * static_cast<double>(first));
    if (count > 0 && x[count - 1] > static_cast<double>(bucket)) continue;
    const Span span(buckets, bucket);
    x[count] = static_cast<double>(bucket) + 0.5;
    differences[count++] = (span.low + span.high) / 2;
  }
  for (size_t order = 1; order < count; ++order) {
    for (size_t i = count - 1; i >= order; --i)
      differences[i] = (differences[i] - differences[i - 1]) / (x[i] - x[i - order]);
  }
  std::array<double, kTerms> sum{};
  for (size_t i = count; i-- > 0;) {
    for (size_t k = kTerms; k-- > 0;) sum[k] = (k > 0 ? sum[k - 1] : differences[i]) - x[i] * sum[k];
  }
  Polynomial polynomial;
  std::ranges::transform(sum, polynomial.begin(), [](double c) { return static_cast<float>(c); });
  return polynomial;
}

// Let u = 2^-23, which bounds one rounding of a float in any mode, and S = Σ |c_k|·x^k. Horner's rule rounds
// at most 8 times, fused or not, and is within 8.01u·S. What 10u·(S + 1) has to spare covers underflow, the
// doubles here, and rounding the radius to a float.
template <typename Real>
Real Rounding(Real size) {
  return 10 * 0x1p-23 * (size + 1);
}

// For the buckets from `first` to 2·first - 1. proofs/samplers/sketch.py proves that it is enough.
template <typename Real, typename SpanOf, typename Coefficients>
Real Radius(const SpanOf& span_of, size_t first, const Coefficients& polynomial) {
  using std::abs;
  using std::max;
  Real distance = 0;
  for (size_t bucket = first; bucket < 2 * first; ++bucket) {
    Real value = 0;
    for (size_t k = kTerms; k-- > 0;) value = value * (static_cast<double>(bucket) + 0.5) + polynomial[k];
    const auto span = span_of(bucket);
    distance = max(distance, max(value - span.low, span.high - value));
  }
  Real size = 0;
  for (size_t k = kTerms; k-- > 0;) size = size * static_cast<double>(2 * first) + abs(polynomial[k]);
  return distance + Rounding(size);
}

}  // namespace

std::optional<Sketch> Sketch::Fit(const Buckets& buckets) {
  Sketch sketch{};
  sketch.radius.fill(1);
  double open = 0;
  const auto span_of = [&](size_t bucket) { return Span(buckets, bucket); };
  // Segment 0 is the outermost bucket.
  for (size_t j = 1, first = 1; j < kSegments; ++j, first *= 2) {
    const Polynomial polynomial = Interpolate(buckets, first);
    const double radius = std::min(Radius<double>(span_of, first, polynomial), 0.5);
    open += 2 * radius * static_cast<double>(first) / (1 << (kSegments - 1));
    if (radius == 0.5) continue;
    for (size_t k = 0; k < kTerms; ++k) sketch.coefficients[k][j] = polynomial[k];
    sketch.radius[j] = static_cast<float>(radius);
  }
  return open <= kMostOpen ? std::optional(sketch) : std::nullopt;
}

}  // namespace offcenter::internal::cdt
