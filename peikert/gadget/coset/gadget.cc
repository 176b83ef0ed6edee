#include "offcenter/peikert/gadget/coset/gadget.h"

#include <string>

#include "offcenter/peikert/lattice/smoothing.h"

namespace offcenter::internal {
namespace {

// The least multiple of 2^-bits above a transcendental number.
template <typename Enclose>
mpq_class MultipleAbove(int bits, std::string_view task, const Enclose& enclose) {
  const Integer floor = Refine(bits + 64, task, [&](long precision) {
    Ball value = enclose(precision);
    arb_mul_2exp_si(value, value, bits);
    return value.Floor();
  });
  return Rational(floor + 1, Integer(1) << bits).mpq();
}

}  // namespace

void RequireGadgetWidth(const Width& width) {
  if (width.CompareSigma(Integer(Integer(1) << 128)) <= 0) return;
  throw OutOfRange(width.Describe() + " is out of range: a gadget's samplers take sigma up to 2^128");
}

mpq_class RationalVariance(const Width& width) {
  if (!width.is_s()) return width.value().mpq() * width.value().mpq();
  return MultipleAbove(kWidthBits, "squaring a width", [&](long precision) {
    Ball variance = SigmaBall(width, precision);
    arb_sqr(variance, variance, precision);
    return variance;
  });
}

mpq_class RootBelow(const mpq_class& square) {
  const Integer unit = Integer(1) << kWidthBits;
  return Rational(sqrt(Rational(square * unit * unit).Floor()), unit).mpq();
}

Rational GadgetSmoothing(const GadgetOptions& options) {
  return SmoothingOf({.security = options.security, .smoothing = options.smoothing});
}

mpq_class SmoothWidth(size_t dimension, const GadgetOptions& options) {
  const Rational epsilon = GadgetSmoothing(options);
  return MultipleAbove(16, "the smoothing parameter",
                       [&](long precision) { return SmoothingParameter(dimension, epsilon, precision); });
}

mpq_class LeastGadgetVariance(int64_t base, const mpq_class& r) { return r * r * (Integer(base) * base + 1); }

}  // namespace offcenter::internal
