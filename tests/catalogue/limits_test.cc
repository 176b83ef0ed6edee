#include <gtest/gtest.h>

#include <fstream>
#include <functional>
#include <string>

#include "offcenter/peikert/gadget/gadget_key.h"
#include "offcenter/peikert/lattice/covariance.h"
#include "offcenter/peikert/methods/constant_time/constant_time.h"
#include "offcenter/peikert/methods/rounding/perturb_and_round.h"

namespace offcenter::internal {
namespace {

// The cell for the greatest size that `require` lets pass.
std::string Greatest(const std::function<void(size_t)>& require) {
  size_t size = 0;
  try {
    for (;; ++size) require(size + 1);
  } catch (const OutOfRange&) {
    return ' ' + (size == 0 ? "None" : std::to_string(size)) + " |";
  }
}

std::string RowAt(size_t n) {
  const auto basis = [&](size_t k) { Basis::RequireSize(k, k, n); };
  const auto rounding = [&](size_t k) {
    basis(k);
    RequireFactorableSize(k, n);
  };
  const auto constant_time = [&](size_t k) {
    basis(k);
    RequireConstantTimeSizes(k, k, n, Width::Sigma(100), {.constant_time = true});
  };
  const Gadget gadget(int64_t{1} << 30, 8);
  return "| " + std::to_string(n) + " |" + Greatest(basis) + Greatest(rounding) + Greatest(constant_time) +
         Greatest([&](size_t m) { Covariance::RequireSize(m, n); }) +
         Greatest([&](size_t d) { RequireGadgetShape(n, d, 2 * d, gadget); });
}

TEST(Limits, TheManualHasTheGreatestSizes) {
  std::ifstream page("docs/reference/limits.md");
  std::string line;
  while (std::getline(page, line) && !line.starts_with("| N | `klein` |")) continue;
  size_t rows = 0;
  for (std::getline(page, line); std::getline(page, line) && !line.empty(); ++rows)
    EXPECT_EQ(line, RowAt(std::stoul(line.substr(1))));
  EXPECT_GE(rows, 10U);
}

}  // namespace
}  // namespace offcenter::internal
