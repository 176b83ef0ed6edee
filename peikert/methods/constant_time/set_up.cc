// Builds the constant-time route.
#include <bit>
#include <cmath>
#include <string>

#include "offcenter/peikert/methods/constant_time/constant_time.h"
#include "offcenter/peikert/methods/constant_time/secret_method.h"
#include "offcenter/sampler/core/process_cache.h"

namespace offcenter::internal {
namespace {

using std::to_string;
using Kind = FixedMatrix::Input::Kind;

constexpr size_t kMaxCoordinates = size_t{1} << 17;
constexpr int kMaxCenterBits = 62;
// A vector is then within 2^62 of its center, but for a chance below 2^-160.
constexpr int kMaxSigmaBits = 58;

std::string Log2Text(double value) {
  return std::isfinite(value) ? "2^" + to_string(std::ilogb(value) + 1) : "more than 2^1023";
}

// The rounding of each of n coordinates is undecided with a chance of up to 44·2^-bits.
int FractionBits(size_t coordinates) {
  return std::max(UncertainRounding::kLeastAccuracy, 47 + static_cast<int>(std::bit_width(coordinates - 1)));
}

void RequireWords(const LatticeParameters& parameters, const PublicLimits& limits) {
  if (limits.log_w > PerturbationIntegers::kMaxLogW) {
    throw OutOfRange(parameters.width.Describe() +
                     " is too large for this basis in constant time: the perturbation's width would be 2^" +
                     to_string(limits.log_w) + ", and the limit is 2^" +
                     to_string(PerturbationIntegers::kMaxLogW));
  }
  const double norm = std::ranges::max(limits.row_norms);
  if (!(norm < 0x1p63)) {
    throw OutOfRange(
        "in constant time a vector's coordinates in the basis must be below 2^63, but with centers "
        "up to 2^" +
        to_string(parameters.options.center_bits) + " they could reach " + Log2Text(norm) +
        "; lower center_bits or sigma, or reduce the basis");
  }
}

FixedMatrix Checked(std::optional<FixedMatrix> matrix, const PublicLimits& limits) {
  if (matrix) return *std::move(matrix);
  throw OutOfRange("this basis is too skewed for constant time: with slots up to " + Log2Text(limits.basis) +
                   " it needs more than the limit of 196 bits of precision; reduce it");
}

// Computes the factors again when a matrix needs them more accurately.
class Refinable {
 public:
  Refinable(const FactorProblem& problem, Factors factors, int log_w)
      : problem_(problem), factors_(WithLogW(std::move(factors), log_w)) {}

  const Factors& At(long bits) {
    if (bits + kGuardBits > factors_.precision)
      factors_ = WithLogW(ComputeFactors(problem_, bits + kGuardBits), factors_.log_w);
    return factors_;
  }

 private:
  const FactorProblem& problem_;
  Factors factors_;
};

// Which terms there are follows from the algorithm alone: an entry that happens to be zero is kept.
FixedMatrix::Columns RoundingColumns(const Factors& factors, const PublicLimits& limits, bool has_feedback,
                                     int fraction_bits) {
  const size_t rank = factors.basis.rows();
  const size_t columns = factors.basis.columns();
  const Ball scale(Integer(Integer(1) << fraction_bits));
  Ball integer_scale;
  arb_mul_2exp_si(integer_scale, factors.integer_scale, fraction_bits);
  FixedMatrix::Columns all(rank);
  for (size_t i = 0; i < rank; ++i) {
    for (size_t j = has_feedback ? i : 0; j <= i; ++j)
      all[i].push_back({j, &factors.perturbation.at(j, i), integer_scale, limits.perturbation});
    for (size_t j = 0; j < columns; ++j)
      all[i].push_back({rank + j, &factors.center.at(j, i), scale, limits.center});
    for (size_t j = i + 1; has_feedback && j < rank; ++j)
      all[i].push_back({rank + columns + j, &factors.feedback.at(j, i), scale, limits.feedback});
  }
  return all;
}

FixedMatrix::Columns ProductColumns(const RingMatrix& basis, double limit) {
  FixedMatrix::Columns all(basis.columns());
  for (size_t j = 0; j < basis.columns(); ++j) {
    for (size_t i = 0; i < basis.rows(); ++i) all[j].push_back({i, &basis.at(i, j), Ball(1), limit});
  }
  return all;
}

}  // namespace

std::shared_ptr<const PerturbationIntegers> PerturbationIntegers::Shared(size_t count, int log_w,
                                                                         int security) {
  return OncePerProcess(to_string(count) + ' ' + to_string(log_w) + ' ' + to_string(security),
                        [&] { return PerturbationIntegers(count, log_w, security); });
}

void RequireConstantTimeSizes(size_t rank, size_t columns, size_t degree, const Width& width,
                              const LatticeOptions& options) {
  RequireFitProcessor();
  if (rank * degree > kMaxCoordinates || rank * rank * rank * degree > size_t{1} << 27) {
    throw OutOfRange("a basis of rank k = " + to_string(rank) + " at N = " + to_string(degree) +
                     " is too large for constant time, which needs k N <= 2^17 and k^3 N <= 2^27");
  }
  if (width.CompareSigma(Integer(Integer(1) << kMaxSigmaBits)) > 0) {
    throw OutOfRange(width.Describe() + " is out of range: constant time takes sigma up to 2^" +
                     to_string(kMaxSigmaBits));
  }
  const Width& r = *options.r;
  if (r.CompareSigma(1.2) < 0 || r.CompareSigma(64) > 0) {
    throw OutOfRange("r = " + Rational(r.ApproximateSigma()).ToDecimal() +
                     " is out of range: constant time takes a rounding width r from 1.2 to 64");
  }
  // With fewer rows than columns, a coordinate of the center's projection may be as large as its length.
  const int greatest =
      kMaxCenterBits - (rank == columns ? 0 : static_cast<int>(std::bit_width(columns * degree - 1) + 1) / 2);
  if (const int bits = options.center_bits; bits < 0 || bits > greatest)
    throw OutOfRange("center_bits must be from 0 to " + to_string(greatest) + ", got " + to_string(bits));
}

SecretRoute MakeSecretRoute(const LatticeParameters& parameters, const FactorProblem& problem,
                            Factors factors, const PublicLimits& limits, bool has_feedback) {
  RequireWords(parameters, limits);
  const Basis& basis = parameters.basis;
  const LatticeOptions& options = parameters.options;
  const int fraction_bits = FractionBits(basis.coordinate_count());
  const Transforms transforms(basis.degree());
  Refinable refinable(problem, std::move(factors), limits.log_w);

  std::vector<FixedMatrix::Input> rows;
  rows.reserve(basis.rank());
  for (const double norm : limits.row_norms) rows.push_back({Kind::kIntegers, norm});
  std::vector<FixedMatrix::Input> inputs(basis.rank(), {Kind::kSlots, limits.integer_norm});
  inputs.insert(inputs.end(), basis.columns(), {Kind::kReals, limits.center_norm});
  if (has_feedback) inputs.insert(inputs.end(), rows.begin(), rows.end());

  const auto rounding_at = [&](long bits) {
    return RoundingColumns(refinable.At(bits), limits, has_feedback, fraction_bits);
  };
  const auto product_at = [&](long bits) { return ProductColumns(refinable.At(bits).basis, limits.basis); };
  return {basis.degree(),
          basis.rank(),
          basis.columns(),
          has_feedback,
          fraction_bits,
          *PerturbationIntegers::Shared(basis.coordinate_count(), limits.log_w, options.security),
          UncertainRounding(*options.r, fraction_bits),
          Checked(FixedMatrix::Make(transforms, kPaired, inputs, rounding_at), limits),
          Checked(FixedMatrix::Make(transforms, kPlain, rows, product_at), limits)};
}

}  // namespace offcenter::internal
