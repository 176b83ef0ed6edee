#include "offcenter/peikert/methods/constant_klein/constant_klein.h"

#include <cmath>
#include <string>

#include "offcenter/peikert/methods/constant_klein/public_part.h"
#include "offcenter/peikert/methods/constant_time/flush_subnormals.h"
#include "offcenter/peikert/methods/constant_time/limits.h"
#include "offcenter/peikert/methods/constant_time/secret_method.h"
#include "offcenter/peikert/methods/klein/ball_route.h"
#include "offcenter/peikert/methods/rounding/ball_route.h"
#include "offcenter/ring/fourier/words.h"
#include "offcenter/sampler/secret/words.h"

namespace offcenter::internal::constant_klein {
namespace {

constexpr size_t kMaxCoordinates = 4096;
constexpr int kMaxCenterBits = 48;
constexpr int kMaxLogW = 32;

struct SetUp {
  Factors factors;
  Plan plan;
  int log_w;
};

[[noreturn]] void RefuseSizes(const LatticeParameters& parameters, const ArbFactors& found,
                              double tolerance) {
  int bits = parameters.options.center_bits;
  while (bits >= 0 &&
         (found.log_w > kMaxLogW || Plan(found.factors, bits, found.log_w).Fails(tolerance) != 0))
    --bits;
  const std::string start = "klein in constant time works in pairs of doubles, which are too short for ";
  if (bits < 0)
    throw OutOfRange(start + "this basis at " + parameters.width.Describe() +
                     "; lower sigma, or reduce the basis");
  throw OutOfRange(start + "centers up to 2^" + std::to_string(parameters.options.center_bits) +
                   " with this basis and width; the greatest center_bits is " + std::to_string(bits) +
                   ", and hybrid takes more");
}

SetUp SetUpOf(const LatticeParameters& parameters, const PublicPart& common, std::optional<int> log_w) {
  const Basis& basis = parameters.basis;
  const int bits = parameters.options.center_bits;
  if (log_w && basis.ntru_modulus() != 0 && basis.transposed()->values().words() == 1) {
    const Variances variances = common.VariancesAt(parameters.width, *log_w);
    const FlushSubnormals flush;
    Factors factors(basis.shape());
    const uint64_t is_useless = FactorNtru(basis, variances, common.roots, factors);
    Plan plan(factors, bits, *log_w);
    // Safe: it is 0 for every key of Falcon, at Falcon's width.
    if (!secret_word::Reveal(is_useless | plan.Fails(common.tolerance())))
      return {std::move(factors), std::move(plan), *log_w};
  }
  ArbFactors found = FactorByArb(parameters, common.r, log_w);
  if (found.log_w > kMaxLogW) RefuseSizes(parameters, found, common.tolerance());
  Plan plan(found.factors, bits, found.log_w);
  if (plan.Fails(common.tolerance()) != 0) RefuseSizes(parameters, found, common.tolerance());
  return {std::move(found.factors), std::move(plan), found.log_w};
}

class Method final : public SecretMethod {
 public:
  // The perturbation is `excess` times as wide as the smoothing needs, or more.
  Method(const LatticeParameters& parameters, std::shared_ptr<const PublicPart> common, SetUp set_up,
         double excess)
      : SecretMethod(parameters),
        parameters_(parameters),
        common_(std::move(common)),
        log_w_(set_up.log_w),
        integers_(PerturbationIntegers::Shared(parameters.basis.coordinate_count(), log_w_,
                                               parameters.options.security)),
        route_({*common_->offsets, common_->roots, *integers_, common_->margin}, std::move(set_up.factors),
               std::move(set_up.plan)),
        ball_(parameters) {
    const auto count = static_cast<double>(parameters.basis.coordinate_count());
    const double distance =
        integers_->distance() + std::ldexp(count, InversionDistanceLog2(parameters.options.security));
    guarantee_ = GuaranteeOf(common_->SmoothingAt(excess), 1, std::log2(distance));
    SetFallback(integers_->undecided() + count * common_->undecided());
  }

  void Draw(std::span<const DrawRequest> requests) const override {
    const Requests done = always_falls_back() ? Requests() : route_.Draw(requests);
    for (size_t i = 0; i < requests.size(); ++i) {
      if (!done[i]) FallBack(requests[i]);
    }
  }

  size_t batch_size() const override { return route_.batch_size(); }
  Guarantee guarantee() const override { return guarantee_; }
  int perturbation_log2() const override { return log_w_; }
  size_t table_bytes() const override {
    return common_->table_bytes() + integers_->table_bytes() + route_.table_bytes();
  }

 private:
  // The stream's definition, in Arb and FLINT. It shares no step with the route but a wide perturbation's.
  void FallBack(const DrawRequest& request) const {
    ++ball_roundings;
    const WipedNumbers<Integer> integers(integers_->DrawExactly(*request.perturbation_key));
    Rng rng = RoundingStream(*request.rounding_key);
    const uint64_t start = rng.position();
    const auto leaf = [&](size_t step, Ball center, const Ball& width,
                          long precision) -> std::optional<Integer> {
      const Ball spread = SpreadOf(width, SigmaBall(common_->r, precision), log_w_, precision);
      arb_addmul(center, spread, Ball(integers[step]), precision);
      if (arb_is_finite(center) == 0) return std::nullopt;
      rng.Seek(start + step * OffsetTable::kLeadingBytes);
      return InvertExactly(common_->r, center.Lower(), center.Upper(), OffsetTable::kLeadingBytes,
                           parameters_.options.security, rng);
    };
    const WipedNumbers<Integer> z(ball_.Draw(*request.center, *request.rounding_key, leaf));
    if (WriteExactly(request, parameters_.basis, z)) ++flint_products;
  }

  LatticeParameters parameters_;
  std::shared_ptr<const PublicPart> common_;
  int log_w_;
  std::shared_ptr<const PerturbationIntegers> integers_;
  Route route_;
  klein::ExactRoute ball_;
  Guarantee guarantee_ = {};
};

}  // namespace

void RequireSizes(const BasisShape& shape, const LatticeOptions& options) {
  RequireFitProcessor();
  if (shape.degree == 1)
    throw OutOfRange(
        "klein in constant time needs a ring, with N of 2 or more; hybrid takes a plain lattice");
  if (const size_t count = shape.rank * shape.degree;
      count > kMaxCoordinates || shape.rank * shape.rank * count > size_t{1} << 27) {
    throw OutOfRange("a basis of rank k = " + std::to_string(shape.rank) +
                     " at N = " + std::to_string(shape.degree) +
                     " is too large for klein in constant time, which needs k N <= 4096 and k^3 N <= 2^27");
  }
  if (options.center_bits < 0 || options.center_bits > kMaxCenterBits) {
    throw OutOfRange("center_bits must be from 0 to " + std::to_string(kMaxCenterBits) + " for klein, got " +
                     std::to_string(options.center_bits));
  }
  PublicPart::RequireSmoothing(shape.rank * shape.degree, SmoothingOf(options));
}

std::unique_ptr<LatticeMethod> Build(const LatticeParameters& parameters) {
  const Basis& basis = parameters.basis;
  RequireSizes(basis.shape(), parameters.options);
  std::shared_ptr<const PublicPart> common = PublicPart::Shared(basis, SmoothingOf(parameters.options));
  const std::optional<WidthByDeterminant> known = WidthFromDeterminant(parameters, common->r);
  SetUp set_up = SetUpOf(parameters, *common, known ? std::optional(known->log_w) : std::nullopt);
  return std::make_unique<Method>(parameters, std::move(common), std::move(set_up),
                                  known ? known->excess : 1);
}

Digest DigestOf(const Basis& basis) {
  Hasher hasher;
  hasher.Text("words").Word(basis.degree()).Word(basis.rank()).Word(basis.columns());
  for (size_t i = 0; i < basis.rank(); ++i) {
    for (size_t j = 0; j < basis.columns(); ++j) {
      const Words entry = basis.transposed()->words(j, i);
      hasher.Bytes(
          {reinterpret_cast<const uint8_t*>(entry.data), basis.degree() * entry.width * sizeof(uint64_t)});
    }
  }
  return hasher.Finish();
}

}  // namespace offcenter::internal::constant_klein
