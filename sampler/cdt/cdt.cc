#include "offcenter/sampler/cdt/cdt.h"

#include <algorithm>
#include <string>

#include "offcenter/sampler/cdt/engine.h"
#include "offcenter/sampler/cdt/parameters.h"
#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/memory.h"
#include "offcenter/sampler/core/overlap.h"

namespace offcenter {
namespace {

using internal::cdt::Digits;
using internal::cdt::Engine;
using internal::cdt::Fraction;

std::shared_ptr<const Engine> Build(Resolver resolver, const Width& width, const CdtOptions& options,
                                    int greatest_security, const internal::Tables* saved = nullptr) {
  return std::make_shared<Engine>(
      resolver, width, internal::cdt::CompleteOptions(resolver, width, options, greatest_security), saved);
}

[[noreturn]] void RefuseLength(size_t centers, size_t others, const char* what) {
  throw InvalidArgument("got " + std::to_string(centers) + " centers and " + std::to_string(others) + " " +
                        what + "; there must be one for each center");
}

[[noreturn]] void RefuseRadius(double radius) {
  throw InvalidArgument("the radius of a center must be 0 or more, got " + std::to_string(radius));
}

}  // namespace

Cdt::Cdt(Resolver resolver, const Width& width, const CdtOptions& options)
    : engine_(Build(resolver, width, options, kMaxSecurity)) {}

Cdt::Cdt(internal::AsComponent, Resolver resolver, const Width& width, const CdtOptions& options)
    : engine_(Build(resolver, width, options, internal::kMaxComponentSecurity)) {}

Cdt::Cdt(const internal::Tables& saved, Resolver resolver, const Width& width, const CdtOptions& options)
    : engine_(Build(resolver, width, options, internal::kMaxComponentSecurity, &saved)) {}

void Cdt::SaveTables(internal::Tables& tables) const { engine_->search().Save(tables); }

internal::cdt::Buckets Cdt::EngineBuckets() const { return engine_->search().lookup().buckets(); }

int64_t Cdt::FinishLast(double center, uint16_t leading, const Rng& rng, CdtCounters* counters) const {
  return engine_->FinishLast(center, 0, leading, rng, counters).value;
}

int64_t Cdt::FinishGuarded(double center, uint16_t leading, const Rng& rng) const {
  const MemoryGuard memory;
  return FinishLast(center, leading, rng, nullptr);
}

Integer Cdt::Sample(const Rational& center, Rng& rng, CdtCounters* counters) const {
  return center.Floor() + engine_->Find(Fraction(center), engine_->TakeDigits(rng), counters);
}

void Cdt::Sample(std::span<const double> centers, Rng& rng, std::span<int64_t> out,
                 CdtCounters* counters) const {
  SampleUncertain(centers, 0, rng, out, counters);
}

void Cdt::Sample(const Rational& center, Rng& rng, std::span<int64_t> out, CdtCounters* counters) const {
  engine_->SampleAround(center, rng, out, counters);
}

bool Cdt::SampleUncertain(std::span<const double> centers, double radius, Rng& rng, std::span<int64_t> out,
                          CdtCounters* counters) const {
  if (centers.size() != out.size()) RefuseLength(centers.size(), out.size(), "places for results");
  if (!(radius >= 0)) RefuseRadius(radius);
  // Centers that are 1 apart never give the same draw, so a larger radius changes nothing.
  radius = std::min(radius, 0.5);
  if (centers.size() != 1)
    return engine_->SampleMany(StableInput(centers, out).values(), radius, rng, out, counters);
  const Engine::Draw draw = engine_->SampleOne(centers[0], radius, rng, counters);
  out[0] = draw.value;
  return draw.same;
}

std::optional<Integer> Cdt::SampleBetween(const Rational& low, const Rational& high, Rng& rng) const {
  if (low.mpq() > high.mpq()) throw InvalidArgument("the lower bound of a center is above the upper one");
  const Digits p = engine_->TakeDigits(rng);
  Integer value = low.Floor() + engine_->Find(Fraction(low), p, nullptr);
  if (value != high.Floor() + engine_->Find(Fraction(high), p, nullptr)) return std::nullopt;
  return value;
}

Integer Cdt::Quantile(const Rational& center, const Probability& p, CdtCounters* counters) const {
  return center.Floor() + engine_->Find(Fraction(center), Digits(p), counters);
}

void Cdt::Quantile(std::span<const double> centers, std::span<const Probability> p, std::span<int64_t> out,
                   CdtCounters* counters) const {
  if (centers.size() != p.size()) RefuseLength(centers.size(), p.size(), "probabilities");
  if (centers.size() != out.size()) RefuseLength(centers.size(), out.size(), "places for results");
  engine_->Quantiles(StableInput(centers, out).values(), p, out, counters);
}

std::vector<Integer> Cdt::Quantile(std::span<const Rational> centers, std::span<const Probability> p,
                                   CdtCounters* counters) const {
  if (centers.size() != p.size()) RefuseLength(centers.size(), p.size(), "probabilities");
  std::vector<int64_t> offsets(centers.size());
  engine_->Quantiles(centers, p, offsets, counters);
  std::vector<Integer> values(centers.size());
  for (size_t i = 0; i < centers.size(); ++i) values[i] = centers[i].Floor() + offsets[i];
  return values;
}

Resolver Cdt::resolver() const { return engine_->resolver(); }

const Width& Cdt::width() const { return engine_->search().width(); }

const CdtOptions& Cdt::options() const { return engine_->options(); }

double Cdt::distance_log2() const {
  return internal::cdt::DistanceLog2(width(), internal::cdt::DigitsOfP(security()));
}

size_t Cdt::table_bytes() const { return engine_->search().bytes(); }

}  // namespace offcenter
