#include "offcenter/peikert/lattice/eigenvalue.h"

namespace offcenter::internal {

// For the matrix G it lies between (tr G^2m / tr G^m)^(1/m) and (tr G^2m)^(1/2m), so square G until these
// meet.
std::optional<Ball> LargestEigenvalue(SlotMatrix matrix, const Ball& to_beat, long precision) {
  SlotMatrix power = std::move(matrix);
  Ball upper = power.Trace(precision);
  if (power.rank() == 1) return upper;
  Ball log_trace;
  arb_log(log_trace, upper, precision);
  Ball enclosure;
  arb_union(enclosure, Ball(), upper, precision);
  for (long log_m = 0; log_m < precision / 4 && arb_lt(upper, to_beat) == 0; ++log_m) {
    power = power.Times(power, precision);
    Ball lower = log_trace;
    arb_log(log_trace, power.Trace(precision), precision);
    if (arb_is_finite(log_trace) == 0) break;
    arb_sub(lower, log_trace, lower, precision);
    arb_mul_2exp_si(lower, lower, -log_m);
    arb_exp(lower, lower, precision);
    arb_mul_2exp_si(upper, log_trace, -log_m - 1);
    arb_exp(upper, upper, precision);
    arb_union(enclosure, lower, upper, precision);
    if (arb_rel_accuracy_bits(enclosure) > precision / 5) break;
  }
  return enclosure;
}

}  // namespace offcenter::internal
