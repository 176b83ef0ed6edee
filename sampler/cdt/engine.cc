#include "offcenter/sampler/cdt/engine.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "offcenter/sampler/cdt/double_cdf.h"
#include "offcenter/sampler/cdt/parameters.h"
#include "offcenter/sampler/cdt/taylor_table.h"
#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/rounding_mode.h"

namespace offcenter::internal::cdt {
namespace {

static_assert(DigitsOfP(kMaxComponentSecurity) <= Digits::kMaxDigits);

Search MakeSearch(Resolver resolver, const Width& width, const CdtOptions& options, const Tables* saved) {
  const int centers = options.centers.value_or(1);
  std::unique_ptr<const Estimate> estimate;
  if (resolver == Resolver::kLazy) estimate = std::make_unique<DoubleCdf>(width);
  if (resolver == Resolver::kTaylor)
    estimate = std::make_unique<TaylorTable>(width, centers, options.degree, saved);
  return {width, centers, options.lookup_bytes, std::move(estimate), saved};
}

void Count(CdtCounters* counters, Step step, uint64_t draws = 1) {
  static constexpr std::array kFields = {&CdtCounters::lookup, &CdtCounters::tables, &CdtCounters::estimate,
                                         &CdtCounters::full_cdf};
  if (counters != nullptr) counters->*kFields[static_cast<size_t>(step)] += draws;
}

[[noreturn]] void RefuseWideDraw(const Rational& center) {
  throw OutOfRange("a draw around the center " + center.ToDecimal() +
                   " does not fit 64 bits; draw one Integer at a time, around a Rational center");
}

}  // namespace

Engine::Engine(Resolver resolver, const Width& width, const CdtOptions& options, const Tables* saved)
    : search_(MakeSearch(resolver, width, options, saved)),
      digits_(DigitsOfP(options.security)),
      resolver_(resolver),
      options_(options) {}

int64_t Engine::Find(const Fraction& center, Digits p, CdtCounters* counters) const {
  Step step = Step::kLookup;
  const int64_t value = search_.Find(center, p, step);
  Count(counters, step);
  return value;
}

// Draws grow with the center, so the two ends speak for all centers between them.
Engine::Draw Engine::Settle(double center, double radius, Digits&& p, CdtCounters* counters) const {
  if (!std::isfinite(center)) throw InvalidArgument("a center must be finite, got " + std::to_string(center));
  if (center < -0x1p63 || center >= 0x1p63) RefuseWideDraw(center);
  std::optional<NearestRounding> keeps_subnormals;
  if (std::abs(center) < 0x1p-1022) keeps_subnormals.emplace();
  const auto base = static_cast<int64_t>(center);
  const double part = center - static_cast<double>(base);  // exact
  Step step = Step::kLookup;
  const int64_t offset = search_.Find(Fraction(part, -radius), p, step);
  Draw draw = {0, radius == 0 || offset == search_.Find(Fraction(part, radius), p, step)};
  if (__builtin_add_overflow(base, offset, &draw.value)) RefuseWideDraw(center);
  Count(counters, step);
  return draw;
}

Engine::Draw Engine::SettleLast(double center, double radius, uint16_t leading, const Rng& rng,
                                CdtCounters* counters) const {
  return Settle(center, radius, Digits(leading, rng, rng.position() - kLeadingBytes, digits_), counters);
}

template <typename Callback>
void Engine::Run(const Lookup::Batch& batch, CdtCounters* counters, Callback settle) const {
  std::array<uint16_t, Lookup::kMaxBatch> undecided;
  const size_t count = search_.lookup().Decide(batch, undecided.data());
  Count(counters, Step::kLookup, batch.size - count);
  for (size_t i = 0; i < count; ++i) settle(undecided[i]);
}

bool Engine::SampleMany(std::span<const double> centers, double radius, Rng& rng, std::span<int64_t> out,
                        CdtCounters* counters) const {
  // Below this the kernel costs more to start than it saves.
  constexpr size_t kLeastBatch = 12;
  bool same = true;
  const auto keep = [&](size_t i, Draw draw) {
    out[i] = draw.value;
    same &= draw.same;
  };
  size_t done = 0;
  while (centers.size() - done >= kLeastBatch) {
    const Rng::Leading leading = rng.Take(kLeadingBytes, centers.size() - done);
    for (size_t first = 0; first < leading.draws; first += Lookup::kMaxBatch) {
      const size_t size = std::min(Lookup::kMaxBatch, leading.draws - first);
      const auto settle = [&](size_t i) {
        keep(done + i, Settle(centers[done + i], radius, DigitsAt(leading, first + i, rng), counters));
      };
      Run({leading.bytes + kLeadingBytes * first, &centers[done], &out[done], size, Buckets::Margin(radius)},
          counters, settle);
      done += size;
    }
  }
  for (; done < centers.size(); ++done) keep(done, SampleOne(centers[done], radius, rng, counters));
  return same;
}

void Engine::SampleAround(const Rational& center, Rng& rng, std::span<int64_t> out,
                          CdtCounters* counters) const {
  const Integer floor = center.Floor();
  if (!floor.fits_slong_p()) RefuseWideDraw(center);
  const int64_t base = floor.get_si();
  const Fraction fraction(center);
  std::array<double, Lookup::kMaxBatch> centers;
  std::fill_n(centers.begin(), std::min(centers.size(), out.size()), fraction.Approximate());
  while (!out.empty()) {
    const Rng::Leading leading = rng.Take(kLeadingBytes, std::min(centers.size(), out.size()));
    Run({leading.bytes, centers.data(), out.data(), leading.draws, Buckets::Margin(0)}, counters,
        [&](size_t i) { out[i] = Find(fraction, DigitsAt(leading, i, rng), counters); });
    for (int64_t& value : out.first(base == 0 ? 0 : leading.draws)) {
      if (__builtin_add_overflow(base, value, &value)) RefuseWideDraw(center);
    }
    out = out.subspan(leading.draws);
  }
}

template <typename Callback>
void Engine::RunGiven(std::span<const double> centers, std::span<const Probability> p, std::span<int64_t> out,
                      CdtCounters* counters, Callback settle) const {
  std::array<uint8_t, kLeadingBytes * Lookup::kMaxBatch> leading;
  for (size_t done = 0; done < p.size(); done += Lookup::kMaxBatch) {
    const size_t size = std::min(Lookup::kMaxBatch, p.size() - done);
    for (size_t i = 0; i < size; ++i) {
      const uint16_t digits = Digits(p[done + i]).leading();
      leading[kLeadingBytes * i] = static_cast<uint8_t>(digits);
      leading[kLeadingBytes * i + 1] = static_cast<uint8_t>(digits >> 8);
    }
    Run({leading.data(), &centers[done], &out[done], size, Buckets::Margin(0)}, counters,
        [&](size_t i) { settle(done + i); });
  }
}

void Engine::Quantiles(std::span<const double> centers, std::span<const Probability> p,
                       std::span<int64_t> out, CdtCounters* counters) const {
  RunGiven(centers, p, out, counters,
           [&](size_t i) { out[i] = Settle(centers[i], 0, Digits(p[i]), counters).value; });
}

void Engine::Quantiles(std::span<const Rational> centers, std::span<const Probability> p,
                       std::span<int64_t> out, CdtCounters* counters) const {
  std::vector<double> fractions(centers.size());
  for (size_t i = 0; i < centers.size(); ++i) fractions[i] = Fraction(centers[i]).Approximate();
  RunGiven(fractions, p, out, counters,
           [&](size_t i) { out[i] = Find(Fraction(centers[i]), Digits(p[i]), counters); });
}

}  // namespace offcenter::internal::cdt
