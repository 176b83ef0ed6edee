#include "offcenter/sampler/quantile/normal_table.h"

#include <limits>
#include <optional>

#include "offcenter/sampler/core/ball.h"
#include "offcenter/sampler/core/fork.h"
#include "offcenter/sampler/quantile/exact_step.h"
#include "offcenter/sampler/quantile/operands.h"

namespace offcenter::internal::quantile {
namespace {

struct Entry {
  DoublePair a;
  DoublePair slope;
};

std::optional<Entry> EncloseEntry(double node, long precision) {
  const Ball a = NormalDeviation(Ball(Rational(node * 0x1p-32), precision), precision);
  Ball slope;
  Ball root;
  arb_sqr(slope, a, precision);
  arb_mul_2exp_si(slope, slope, -1);
  arb_exp(slope, slope, precision);
  arb_const_sqrt_pi(root, precision);
  arb_mul(slope, slope, root, precision);
  arb_sqrt_ui(root, 2, precision);
  arb_mul(slope, slope, root, precision);
  arb_mul_2exp_si(slope, slope, -32);
  // a < 8, and Arb's count of accurate bits may be one too high.
  if (arb_rel_accuracy_bits(a) < 77 || arb_rel_accuracy_bits(slope) < 70) return std::nullopt;
  return Entry{NearestPair(a), NearestPair(slope)};
}

NormalTable BuildNormalTable() {
  constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
  NormalTable table;
  for (size_t i = 0; i < NormalTable::kSize; ++i) {
    const double node = NormalTable::Node(i);
    Entry entry{{kNan, kNan}, {kNan, kNan}};
    if (node >= NormalTable::kLeastN) {
      entry = Refine(96, "a normal quantile", [&](long precision) { return EncloseEntry(node, precision); });
    }
    table.a[i] = entry.a.high;
    table.a_low[i] = entry.a.low;
    table.slope[i] = entry.slope.high;
    table.slope_low[i] = entry.slope.low;
    table.pairs[2 * i] = entry.a.high;
    table.pairs[2 * i + 1] = entry.slope.high;
  }
  return table;
}

constinit const Lazy<NormalTable> shared_table;

}  // namespace

const NormalTable& NormalTable::Get() { return shared_table.Get(BuildNormalTable); }

}  // namespace offcenter::internal::quantile
