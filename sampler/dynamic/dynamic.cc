#include "offcenter/sampler/dynamic/dynamic.h"

#include <algorithm>
#include <optional>
#include <string>

#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/memory.h"
#include "offcenter/sampler/core/words.h"
#include "offcenter/sampler/dynamic/batch.h"

namespace offcenter {
namespace {

using internal::dynamic::Batch;
using internal::dynamic::RequireDynamicWidth;
using internal::quantile::Convention;
using internal::quantile::ExactQuery;
using internal::quantile::Kernels;
using internal::quantile::Uniform;
using internal::quantile::Uniforms;

static_assert(Uniform::kDistanceLog2 <= -kMaxSecurity);

// The caller's counters, or some that nobody reads.
class Tally {
 public:
  explicit Tally(DynamicCounters* counters) : counters_(counters != nullptr ? *counters : unread_) {}
  operator DynamicCounters&() const { return counters_; }

 private:
  DynamicCounters unread_;
  DynamicCounters& counters_;
};

// Returns settle(p) for the draw that the source gave last, which a refusal gives back.
template <bool kGuarded, typename Settle>
[[gnu::noinline]] int64_t SettleLast(Rng& rng, const uint8_t* leading, Settle settle) {
  const uint64_t position = rng.position() - Uniform::kLeadingBytes;
  try {
    std::optional<MemoryGuard> memory;
    if (kGuarded) memory.emplace();
    return settle(Uniform(rng.side_key(), position, Uniform::ReadLeading(leading)));
  } catch (const InvalidArgument&) {
    rng.Seek(position);
    throw;
  }
}

template <bool kGuarded, typename Settle>
int64_t BySeriesOr(const Kernels& kernels, double sigma, double center, Rng& rng, DynamicCounters* counters,
                   const Settle& settle) {
  const uint8_t* leading = rng.Take(Uniform::kLeadingBytes, 1).bytes;
  const int64_t value =
      sigma < 1 ? Kernels::kOpen : kernels.decide_one(*kernels.table, sigma, center, leading);
  if (value == Kernels::kOpen) [[unlikely]]
    return SettleLast<kGuarded>(rng, leading, settle);
  if (counters != nullptr) ++counters->series;
  return value;
}

template <Convention kConvention, bool kGuarded = false>
int64_t SampleOne(const Kernels& kernels, double width, double center, Rng& rng, DynamicCounters* counters) {
  return BySeriesOr<kGuarded>(kernels, width * SigmaScale(kConvention).high, center, rng, counters,
                              [&kernels, width, center, counters](const Uniform& p) {
                                return internal::dynamic::SettleDoubles(kernels, kConvention, width, center,
                                                                        p, Tally(counters));
                              });
}

void FillWords(Batch& batch, Rng& rng, size_t count, uint64_t* out, size_t words) {
  for (size_t done = 0; done < count;) {
    done += batch.Draw(done, Uniforms(rng, count - done), out + done * words, words);
    batch.ThrowIfRefused();
  }
}

// digits_from(i) gives the next draws. Each piece has its own number of words.
template <typename DigitsFrom>
void FillIntegers(Batch& batch, bool p_is_drawn, DigitsFrom digits_from, std::span<Integer> out) {
  IntegerVector piece;
  for (size_t done = 0; done < out.size();) {
    const Uniforms digits = digits_from(done);
    const size_t words = batch.Words(done, digits.size(), p_is_drawn);
    const std::span<uint64_t> values = piece.Reset(digits.size(), words);
    const size_t made = batch.Draw(done, digits, values.data(), words);
    for (size_t i = 0; i < made; ++i) internal::LoadWords(values.subspan(i * words, words), out[done++]);
    batch.ThrowIfRefused();
  }
}

void SampleIntegers(const Kernels& kernels, const DynamicWidths& widths, const DynamicCenters& centers,
                    Rng& rng, std::span<Integer> out, DynamicCounters& counters) {
  Batch batch(kernels, widths, centers, out.size(), std::nullopt, counters);
  FillIntegers(
      batch, true, [&](size_t done) { return Uniforms(rng, out.size() - done); }, out);
}

}  // namespace

Dynamic::Dynamic(const DynamicOptions& options) : kernels_(&Kernels::Active()), security_(options.security) {
  internal::RequireSecurity(security_);
}

int64_t Dynamic::SampleSigma(double sigma, double center, Rng& rng, DynamicCounters* counters) const {
  return SampleOne<Convention::kSigma>(*kernels_, sigma, center, rng, counters);
}

int64_t Dynamic::SampleS(double s, double center, Rng& rng, DynamicCounters* counters) const {
  return SampleOne<Convention::kS>(*kernels_, s, center, rng, counters);
}

int64_t Dynamic::SampleSigmaGuarded(double sigma, double center, Rng& rng) const {
  return SampleOne<Convention::kSigma, true>(*kernels_, sigma, center, rng, nullptr);
}

int64_t Dynamic::SampleSGuarded(double s, double center, Rng& rng) const {
  return SampleOne<Convention::kS, true>(*kernels_, s, center, rng, nullptr);
}

int64_t Dynamic::SampleGuarded(const Width& width, double sigma, double center, Rng& rng) const {
  return BySeriesOr<true>(*kernels_, sigma, center, rng, nullptr, [this, &width, center](const Uniform& p) {
    const Rational exact = internal::dynamic::CenterFrom(center);
    internal::dynamic::RequireDrawsFitInt64(width, exact);
    return ExactQuery(width, exact).Decide(*kernels_, p, Tally(nullptr)).get_si();
  });
}

void Dynamic::SampleSigma(std::span<const double> sigmas, std::span<const double> centers, Rng& rng,
                          std::span<int64_t> out, DynamicCounters* counters) const {
  SampleEach(DynamicWidths::Sigma(sigmas), centers, rng, out, counters);
}

void Dynamic::SampleS(std::span<const double> widths, std::span<const double> centers, Rng& rng,
                      std::span<int64_t> out, DynamicCounters* counters) const {
  SampleEach(DynamicWidths::S(widths), centers, rng, out, counters);
}

Integer Dynamic::Sample(const Width& width, const Rational& center, Rng& rng,
                        DynamicCounters* counters) const {
  const ExactQuery query(width, center);
  RequireDynamicWidth(width, query.sigma());
  return query.Decide(*kernels_, Uniform(rng), Tally(counters));
}

void Dynamic::Sample(std::span<const Width> widths, std::span<const Rational> centers, Rng& rng,
                     std::span<Integer> out, DynamicCounters* counters) const {
  SampleIntegers(*kernels_, widths, centers, rng, out, Tally(counters));
}

void Dynamic::Sample(const Width& width, const Rational& center, Rng& rng, std::span<int64_t> out,
                     DynamicCounters* counters) const {
  SampleEach(width, center, rng, out, counters);
}

void Dynamic::Sample(const Width& width, const Rational& center, Rng& rng, std::span<Integer> out,
                     DynamicCounters* counters) const {
  SampleIntegers(*kernels_, width, center, rng, out, Tally(counters));
}

void Dynamic::SampleEach(const DynamicWidths& widths, const DynamicCenters& centers, Rng& rng,
                         std::span<int64_t> out, DynamicCounters* counters) const {
  const Tally tally(counters);
  Batch batch(*kernels_, widths, centers, out.size(), out, tally);
  FillWords(batch, rng, out.size(), reinterpret_cast<uint64_t*>(out.data()), 1);
}

void Dynamic::SampleEach(const DynamicWidths& widths, const DynamicCenters& centers, Rng& rng, size_t count,
                         IntegerVector& out, DynamicCounters* counters) const {
  const Tally tally(counters);
  Batch batch(*kernels_, widths, centers, count, std::nullopt, tally);
  const size_t words = batch.Words(0, count, true);
  FillWords(batch, rng, count, out.Reset(count, words).data(), words);
  out.Narrow();
}

Integer Dynamic::Quantile(const Width& width, const Rational& center, const Probability& p,
                          DynamicCounters* counters) const {
  const ExactQuery query(width, center);
  RequireDynamicWidth(width, query.sigma());
  return query.Decide(*kernels_, Uniform(p), Tally(counters));
}

std::vector<Integer> Dynamic::Quantile(std::span<const Width> widths, std::span<const Rational> centers,
                                       std::span<const Probability> ps, DynamicCounters* counters) const {
  const Tally tally(counters);
  const DynamicWidths each_width(widths);
  const DynamicCenters each_center(centers);
  Batch batch(*kernels_, each_width, each_center, ps.size(), std::nullopt, tally);
  std::vector<Integer> results(ps.size());
  FillIntegers(
      batch, false, [&](size_t done) { return Uniforms(ps.subspan(done)); }, results);
  return results;
}

void Dynamic::RequireWidth(const Width& width) { RequireDynamicWidth(width); }

bool Dynamic::FitsInt64(const Width& width, const Rational& center) {
  return internal::dynamic::DrawsFitInt64(width, center);
}

double Dynamic::distance_log2() const { return Uniform::kDistanceLog2; }

size_t Dynamic::table_bytes() const { return sizeof(internal::quantile::NormalTable); }

}  // namespace offcenter
