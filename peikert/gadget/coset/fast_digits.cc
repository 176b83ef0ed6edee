// Sizes. A draw lies within 34 widths and 1 of its center, and σ ≥ max(1, 0.46·b). The width of j is below
// 1.16σ, so |j| + 1 ≤ J = 43σ. A later step has a width below σ/b and takes |t|/b^(i+1) from a to at most
// a/b + 34σ/b + 1, so a stays below 68σ/b + 3 ≤ 37σ, and a center below a·b ≤ 75σ.
//
// `top` holds a group of digits, from place l up to place h. With B = b^(h-l), it and each partial result on
// the way to it are integers below (a + 2J)·B < 128σ·B, so they are exact while σ·B ≤ 2^45. top·scale and
// below·scale are at most 118σ in size, and ten roundings of such numbers cost less than 2^-42·σ.
#include "offcenter/peikert/gadget/coset/fast_digits.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "offcenter/sampler/quantile/narrow_offset.h"

namespace offcenter::internal {
namespace {

// Past this width the coarse quantile leaves over 1% of the draws open.
constexpr double kGreatestCoarseSigma = 128;

size_t Padded(size_t size) {
  return (size + RoundingBatch::kPadding - 1) / RoundingBatch::kPadding * RoundingBatch::kPadding;
}

Integer ToInteger128(Int128 value) {
  return (Integer(static_cast<int64_t>(value >> 64)) << 64) + static_cast<uint64_t>(value);
}

}  // namespace

FastDigits::State::State(size_t capacity)
    : leading(Padded(capacity)),
      top(leading.size()),
      below(leading.size()),
      j(leading.size()),
      draws(leading.size()),
      rest(capacity) {}

FastDigits::FastDigits(const Gadget::Block& gadget, std::span<const DigitStep> steps, double sigma)
    : q_(gadget.q) {
  const double room = 0x1p45 / sigma;
  const auto base = static_cast<double>(gadget.base);
  in_doubles_ = base <= room;
  int64_t unit = 1;
  for (const DigitStep& step : steps) {
    // A new group starts with this step's digit, and goes as far down as there is room.
    if (step.weight > 0 && (plans_.size() == 1 || step.weight < unit)) {
      unit = step.weight;
      const auto most = static_cast<int64_t>(room / base);
      for (int64_t span = gadget.base; unit > 1 && span <= most; span *= gadget.base) unit /= gadget.base;
    }
    const DoublePair width = quantile::NearestPair(SigmaBall(step.width, 128));
    Offsets offsets = width.high <= kGreatestCoarseSigma ? Offsets::kCoarse : Offsets::kFine;
    if (width.high < quantile::series::kLeastSigma) offsets = Offsets::kNarrow;
    if (width.high < quantile::PairWidth::kLeast || width.high >= 0x1p31) offsets = Offsets::kNone;
    plans_.push_back({step, width, Rational(step.scale).ToDouble(), unit, 0x1p-42 * sigma, offsets});
  }
}

void FastDigits::Start(std::span<const int64_t> residues, State& state) const {
  state.size = residues.size();
  if (!in_doubles_) return state.whole.assign(residues.begin(), residues.end());
  std::ranges::copy(residues, state.rest.begin());
  std::ranges::copy(residues, state.top.begin());
  std::fill(state.top.begin() + std::ssize(residues), state.top.end(), 0);
}

// From the unit b^h, or from 0 after step 0, to b^l.
void FastDigits::MoveDown(int64_t from, int64_t to, State& state) const {
  const int64_t q_rest = from == 0 ? q_ : q_ % from;
  const int64_t whole_shift = from / to;
  const int64_t whole_q_digits = q_rest / to;
  const auto shift = static_cast<double>(whole_shift);
  const auto q_digits = static_cast<double>(whole_q_digits);
  const auto q_below = static_cast<double>(q_rest % to);
  const double inverse = 1 / static_cast<double>(to);
  for (size_t c = 0; c < state.size; ++c) {
    const int64_t digits = to == 1 ? state.rest[c] : state.rest[c] / to;
    state.rest[c] -= digits * to;
    state.top[c] = state.top[c] * shift + static_cast<double>(digits) + state.j[c] * q_digits;
    if (to > 1) state.below[c] = (static_cast<double>(state.rest[c]) + state.j[c] * q_below) * inverse;
  }
}

const double* FastDigits::Step(size_t step, const Source& source, State& state) const {
  const Plan& plan = plans_[step];
  if (!in_doubles_) {
    for (size_t c = 0; c < state.size; ++c) {
      const int64_t draw = DrawOne(plan, state.whole[c], source, state, c);
      state.whole[c] -= Int128{draw} * plan.exact.weight;
      state.draws[c] = static_cast<double>(draw);
    }
    return state.draws.data();
  }
  if (step == 1 || (step > 1 && plan.unit != plans_[step - 1].unit))
    MoveDown(step == 1 ? 0 : plans_[step - 1].unit, plan.unit, state);
  for (size_t first = 0; first < state.size; first += RoundingBatch::kMaxSize)
    RunBatch(step, first, source, state);
  return state.draws.data();
}

const double* FastDigits::Finish(State& state) const {
  if (!in_doubles_) {
    for (size_t c = 0; c < state.size; ++c) state.top[c] = static_cast<double>(state.whole[c]);
  } else if (plans_.back().unit > 1) {
    MoveDown(plans_.back().unit, 1, state);
  }
  return state.top.data();
}

void FastDigits::RunBatch(size_t step, size_t first, const Source& source, State& state) const {
  constexpr size_t kMaxSize = RoundingBatch::kMaxSize;
  static_assert(kMaxSize <= quantile::SeriesBatch::kMaxSize &&
                RoundingBatch::kPadding % quantile::Kernels::kFloatGroup == 0);
  const Plan& plan = plans_[step];
  const size_t size = std::min(kMaxSize, state.size - first);
  const int64_t weight = step == 0 ? 0 : plan.exact.weight / plan.unit;
  RoundingBatch batch = {&state.top[first],
                         plan.unit == 1 ? nullptr : &state.below[first],
                         &(step == 0 ? state.j : state.draws)[first],
                         plan.scale * static_cast<double>(plan.unit),
                         static_cast<double>(weight),
                         plan.radius,
                         Padded(size)};
  std::array<uint16_t, kMaxSize> open;
  size_t count = 0;
  if (plan.offsets == Offsets::kCoarse) {
    alignas(64) std::array<float, kMaxSize> y;
    batch.radius += ladder_.enclose_at_width(ladder_.coarse, static_cast<float>(plan.sigma.high),
                                             &state.leading[first], batch.size, y.data());
    count = kernels_.round_coarse(batch, y.data(), open.data());
  } else if (plan.offsets != Offsets::kNone) {
    const bool is_narrow = plan.offsets == Offsets::kNarrow;
    alignas(64) std::array<double, kMaxSize> widths, y, radii;
    std::fill_n(widths.begin(), batch.size, is_narrow ? quantile::NarrowOffset::kStandIn : plan.sigma.high);
    const auto* leading = reinterpret_cast<const uint8_t*>(&state.leading[first]);
    ladder_.enclose(*ladder_.table, {widths.data(), 1, nullptr, leading, batch.size}, y.data(), radii.data());
    const quantile::NarrowOffset narrow(plan.sigma.high);
    for (size_t i = 0; is_narrow && i < batch.size; ++i) narrow.Rescale(y[i], radii[i]);
    count = kernels_.round_fine(batch, y.data(), radii.data(), open.data());
  } else {
    for (; count < size; ++count) open[count] = static_cast<uint16_t>(count);
  }
  for (const size_t i : std::span(open).first(count)) {
    if (i >= size) break;
    const size_t c = first + i;
    Int128 t = state.rest[c];
    if (step > 0) {
      t += Int128{static_cast<int64_t>(state.top[c])} * plan.unit +
           Int128{static_cast<int64_t>(state.j[c])} * (q_ % plan.unit);
    }
    batch.draws[i] = static_cast<double>(DrawOne(plan, t, source, state, c));
    batch.top[i] -= batch.draws[i] * batch.weight;
  }
}

// The radius is for the three roundings of the center.
int64_t FastDigits::DrawOne(const Plan& plan, Int128 t, const Source& source, const State& state,
                            size_t c) const {
  const quantile::Uniform p(source.rng.side_key(), source.position + c * source.stride, state.leading[c]);
  const double center = static_cast<double>(t) * plan.scale;
  int64_t whole = 0;
  const quantile::Approximation draw{plan.sigma, quantile::SplitCenter(center, whole),
                                     0x1p-50 * std::abs(center)};
  DynamicCounters unread;
  if (const std::optional<int64_t> offset = draw.Decide(ladder_, p, unread)) return whole + *offset;
  return quantile::DrawExactly(plan.exact.width, Rational(ToInteger128(t) * plan.exact.scale), p).get_si();
}

}  // namespace offcenter::internal
