// Compiled once for each target, so that the compiler vectorises its loops over words.
#include "offcenter/peikert/methods/constant_time/secret_route.h"

#include <algorithm>

#include "offcenter/peikert/methods/constant_time/flush_subnormals.h"
#include "offcenter/sampler/core/dispatch.h"
#include "offcenter/sampler/core/salsa20.h"
#include "offcenter/sampler/secret/words.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "peikert/methods/constant_time/secret_route.cc"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::HWY_NAMESPACE {
namespace {

using Workspace = SecretRoute::Workspace;

void LoadCenter(const SecretRoute& route, const Center& center, const Center::FixedPoint& point,
                Workspace& workspace) {
  const size_t width = point.values->words();
  for (size_t j = 0, first = 0; j < route.columns; ++j, first += route.degree) {
    if (first >= center.zero_from()) {
      FixedMatrix::Drop(route.CenterInput(j), workspace.rounding);
      continue;
    }
    Coefficients values = {{&point.values->data()[first * width], width}, point.fraction_bits};
    if (point.fraction_bits != 0) {
      values.high = &center.high()[first];
      values.low = center.low().empty() ? nullptr : &center.low()[first];
    }
    route.rounding.Load(route.CenterInput(j), values, workspace.rounding);
  }
}

// Returns nonzero if a draw is undecided. The row is then junk, which the later rows take like any other.
uint64_t RoundRow(const SecretRoute& route, size_t row, const uint8_t* bytes, Workspace& workspace) {
  const size_t degree = route.degree;
  const int bits = route.fraction_bits;
  const uint64_t* y = workspace.pairs.data();
  uint64_t* fractions = workspace.fractions.data();
  int64_t* steps = workspace.steps.data();
  uint64_t* z = &workspace.z[row * degree];
  route.rounding.Multiply(row, workspace.rounding, {workspace.pairs.data(), 2});
  for (size_t m = 0; m < degree; ++m) {
    fractions[m] = y[2 * m] << (64 - bits);
    z[m] = y[2 * m + 1] << (64 - bits) | y[2 * m] >> 1 >> (bits - 1);
  }
  const uint64_t undecided = route.steps.Invert(bytes, fractions, degree, steps);
  for (size_t m = 0; m < degree; ++m) z[m] += static_cast<uint64_t>(steps[m]);
  if (route.has_feedback && row > 0) route.rounding.Load(route.RowInput(row), {{z}}, workspace.rounding);
  return undecided;
}

// out = pairs - point, or the pairs alone. Returns nonzero unless each fits one word.
template <bool kSubtracts>
uint64_t Narrow(const uint64_t* pairs, const uint64_t* point, size_t count, uint64_t* out) {
  uint64_t excess = 0;
  for (size_t m = 0; m < count; ++m) {
    const uint64_t low = pairs[2 * m];
    const uint64_t taken = kSubtracts ? point[m] : 0;
    const uint64_t difference = low - taken;
    const uint64_t borrow = ((~low & taken) | (~(low ^ taken) & difference)) >> 63;
    excess |= pairs[2 * m + 1] + (taken >> 63) - borrow + (difference >> 63);
    out[m] = difference;
  }
  return excess;
}

uint64_t MultiplyByBasis(const SecretRoute& route, const Center& center, const Center::FixedPoint& point,
                         Workspace& workspace, IntegerVector& vector) {
  const size_t degree = route.degree;
  for (size_t i = 0; i < route.rank; ++i)
    route.product.Load(i, {{&workspace.z[i * degree]}}, workspace.product);
  uint64_t* out = vector.Reset(route.columns * degree, 1).data();
  uint64_t* pairs = workspace.pairs.data();
  uint64_t excess = 0;
  for (size_t j = 0, first = 0; j < route.columns; ++j, first += degree) {
    const bool subtracts = center.is_coset() && first < center.zero_from();
    const uint64_t* taken = subtracts ? &point.values->data()[first] : nullptr;
    if (route.product.is_narrow(j)) {
      // No center is above 2^62, so each difference fits too.
      route.product.Multiply(j, workspace.product, {out + first, 1});
      for (size_t m = 0; subtracts && m < degree; ++m) out[first + m] -= taken[m];
      continue;
    }
    route.product.Multiply(j, workspace.product, {pairs, 2});
    excess |= subtracts ? Narrow<true>(pairs, taken, degree, out + first)
                        : Narrow<false>(pairs, nullptr, degree, out + first);
  }
  return excess;
}

}  // namespace

uint64_t DrawInConstantTime(const SecretRoute& route, const DrawRequest& request,
                            const Center::FixedPoint& point, Workspace& workspace) {
  uint8_t* bytes = workspace.bytes.data();
  uint64_t undecided = route.perturbation.Draw(*request.perturbation_key, bytes, workspace.integers.data());
  for (size_t j = 0; j < route.rank; ++j)
    route.rounding.Load(j, {{&workspace.integers[j * route.degree]}}, workspace.rounding);
  LoadCenter(route, *request.center, point, workspace);

  const size_t row_bytes = route.degree * UncertainRounding::kLeadingBytes;
  Salsa20(*request.rounding_key, 0, kRoundingBlock, {bytes, KeystreamSize(route.rank * row_bytes)});
  for (size_t row = route.rank; row-- > 0; bytes += row_bytes)
    undecided |= RoundRow(route, row, bytes, workspace);

  if (request.coordinates != nullptr)
    std::ranges::copy(workspace.z, request.coordinates->Reset(workspace.z.size(), 1).begin());
  if (request.vector != nullptr)
    undecided |= MultiplyByBasis(route, *request.center, point, workspace, *request.vector);
  return undecided;
}

}  // namespace offcenter::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace offcenter::internal {

SecretRoute::Kernel SecretRoute::Choose() { return OFFCENTER_CHOOSE_KERNEL(DrawInConstantTime); }

SecretRoute::Workspace SecretRoute::MakeWorkspace() const {
  return {rounding.MakeWorkspace(),
          product.MakeWorkspace(),
          SecretArray<uint8_t>(KeystreamSize(perturbation.words() * UncertainRounding::kLeadingBytes)),
          SecretArray<uint64_t>(perturbation.words()),
          SecretArray<uint64_t>(2 * degree),
          SecretArray<uint64_t>(degree),
          SecretArray<int64_t>(degree),
          SecretArray<uint64_t>(rank * degree)};
}

bool SecretRoute::Draw(const DrawRequest& request, const Center::FixedPoint& point,
                       Workspace& workspace) const {
  const FlushSubnormals flush;
  const uint64_t undecided = kernel(*this, request, point, workspace);
  // Safe: whatever the basis and the center, it is 0 but for the reported chance of at most 2^-40.
  return !secret_word::Reveal((undecided | (0 - undecided)) >> 63);
}

}  // namespace offcenter::internal
#endif
