#include "offcenter/sampler/dynamic/limits.h"

#include <cmath>
#include <string>

#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/rounding_mode.h"

namespace offcenter::internal::dynamic {
namespace {

void RequireFinite(double value, const char* name) {
  if (std::isfinite(value)) return;
  throw InvalidArgument(std::string(name) + " must be finite, got " + std::to_string(value));
}

}  // namespace

Width WidthOf(double width, Convention convention) {
  RequireFinite(width, convention == Convention::kSigma ? "sigma" : "s");
  return convention == Convention::kSigma ? Width::Sigma(width) : Width::S(width);
}

Rational CenterFrom(double center) {
  RequireFinite(center, "the center");
  return center;
}

void RequireDynamicWidth(const Width& width) { RequireSigmaIn(width, "dynamic", "0.1", "2^4096"); }

void RequireDynamicWidth(const Width& width, double sigma) {
  const Rational& value = width.value();
  const bool wide_enough =
      sigma >= kClearOfLeast || (!width.is_s() && mpq_cmp_ui(value.mpq().get_mpq_t(), 1, 10) >= 0);
  if (!wide_enough || (sigma > kClearOfGreatest && BitsAbove(value) > 4096)) RequireDynamicWidth(width);
}

bool DrawsFitInt64(const Width& width, const Rational& center) {
  if (BitsAbove(width.value()) <= 57 && BitsAbove(center) <= 61) return true;
  const mpq_class room = (Integer(1) << 63) - 1 - abs(center.mpq());
  return width.CompareSigma(Rational(room / kReach)) < 0;
}

void RequireDrawsFitInt64(const Width& width, const Rational& center) {
  if (DrawsFitInt64(width, center)) return;
  throw OutOfRange("draws at " + width.Describe() + " around " + center.ToDecimal() +
                   " may not fit int64; ask for Integer results");
}

int64_t SettleDoubles(const Kernels& kernels, Convention convention, double width, double center,
                      const Uniform& p, DynamicCounters& counters) {
  const NearestRounding rounding;
  const double rough = width * SigmaScale(convention).high;
  const double least = convention == Convention::kSigma ? 0.1 : kClearOfLeast;  // the double is above 1/10
  if (!(rough >= least && std::fabs(center) + kReach * rough < kClearOfInt64)) [[unlikely]] {
    const Width exact = WidthOf(width, convention);
    const Rational exact_center = CenterFrom(center);
    RequireDynamicWidth(exact, SigmaOf(exact).high);
    RequireDrawsFitInt64(exact, exact_center);
  }
  int64_t whole = 0;
  const Approximation approximation{SigmaOf({width, 0}, convention), SplitCenter(center, whole)};
  // The series may have passed over a center only for its size.
  const std::optional<int64_t> offset = std::fabs(center) > Kernels::kGreatestCenter
                                            ? approximation.Decide(kernels, p, counters)
                                            : approximation.Resume(kernels, p, counters);
  if (offset) return whole + *offset;
  return ExactQuery(WidthOf(width, convention), center).Resume(kernels, p, counters).get_si();
}

}  // namespace offcenter::internal::dynamic
