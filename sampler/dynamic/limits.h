// The widths and centers that the dynamic sampler takes, and its refusals of the others. Internal.
#pragma once

#include "offcenter/sampler/quantile/ladder.h"

namespace offcenter::internal::dynamic {

// This sampler is little but the ladder.
using namespace quantile;

// An approximate σ between these needs no exact comparison with the limits.
inline constexpr double kClearOfLeast = 0.1 * (1 + 0x1p-40);
inline constexpr double kClearOfGreatest = 0x1p800;

// Where it may fit int64, a draw lies within 34σ + 1 of its center (uniform.h). It does fit if an approximate
// |c| + 34σ is below kClearOfInt64.
inline constexpr int kReach = 34;
inline constexpr double kClearOfInt64 = 0x1.fffp62;

// These refuse what is not finite.
Width WidthOf(double width, Convention convention);
Rational CenterFrom(double center);

void RequireDynamicWidth(const Width& width);
// The same, and quickly, given SigmaOf(width).
void RequireDynamicWidth(const Width& width, double sigma);
// Whether |c| + 34σ + 1 < 2^63, and the refusal if not.
bool DrawsFitInt64(const Width& width, const Rational& center);
void RequireDrawsFitInt64(const Width& width, const Rational& center);

// One draw that the series has left open, for doubles. Throws unless all such draws fit int64.
int64_t SettleDoubles(const Kernels& kernels, Convention convention, double width, double center,
                      const Uniform& p, DynamicCounters& counters);

}  // namespace offcenter::internal::dynamic
