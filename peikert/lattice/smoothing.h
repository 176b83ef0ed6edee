// The smoothing parameter of Z^n, and the widths and bounds that follow from it. Internal.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "offcenter/peikert/lattice/guarantee.h"
#include "offcenter/peikert/lattice/options.h"

#include "offcenter/sampler/core/ball.h"

namespace offcenter::internal {

// ε: the options' own, or 2^-(λ+4). Throws OutOfRange if it or λ is past its limits.
Rational SmoothingOf(const LatticeOptions& options);

// η = √(ln(2n(1 + 1/ε))/2π²), as a standard deviation.
Ball SmoothingParameter(size_t dimension, const Rational& epsilon, long precision);

// The options' r, once it is checked, or the least multiple of 1/64 above η.
Width RoundingWidth(size_t dimension, const LatticeOptions& options);

// Numbers of six significant decimal digits, in their order: the index of 1 is 0.
Rational SixDigitNumber(long index);
// That of the least one whose square is at least `square`, which is positive.
long SixDigitIndexOfRoot(const mpq_class& square);

// The least number of six significant decimal digits above limit·(1 + e^-20). `limit` encloses a positive
// number at a given precision, or gives up.
Rational LeastSigmaAbove(const std::function<std::optional<Ball>(long precision)>& limit);

// A width that is `shortfall` times too narrow.
struct NarrowWidth : OutOfRange {
  NarrowWidth(const std::string& message, double factor) : OutOfRange(message), shortfall(factor) {}

  double shortfall;
};

// Throws NarrowWidth, naming `least`, if the width is below it.
void RequireLeastSigma(const Width& width, const Rational& least);

// The end of such a refusal. It names the least power of two above `epsilon` that `passes`, if there is one.
std::string SmoothingRemedy(const Rational& epsilon, const std::function<bool(const Rational&)>& passes);

// For a law that is the true one, times a constant, times `sums` factors that each lie between 1 - ε and 1 +
// ε or between their inverses. The integer draws add a distance of 2^draws_log2.
Guarantee GuaranteeOf(const Rational& epsilon, int sums, double draws_log2);

}  // namespace offcenter::internal
