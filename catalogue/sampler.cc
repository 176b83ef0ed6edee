#include "offcenter/catalogue/sampler.h"

#include <algorithm>
#include <cmath>

#include "offcenter/catalogue/recipe.h"
#include "offcenter/sampler/core/overlap.h"

namespace offcenter {

void internal::RefuseAsWhole(double center) {
  const std::string text = Rational(center).ToDecimal(17);
  if (std::abs(center) >= 0x1p63) throw OutOfRange("a draw around " + text + " may not fit int64");
  throw InvalidArgument("a Ziggurat takes only integer centers, got " + text);
}

namespace catalogue {
namespace {

template <typename T>
StableInput<T> Apart(std::span<const T> centers, std::span<int64_t> out) {
  if (centers.size() == out.size()) return {centers, out};
  throw InvalidArgument("there are " + std::to_string(centers.size()) + " centers, but room for " +
                        std::to_string(out.size()) + " draws");
}

Sampler BuildChecked(const Entry& entry, const Width& width, const Options& options) {
  RequireUsed(entry, options);
  return internal::Build({entry, width, options});
}

}  // namespace

const Entry& Sampler::entry() const { return *adapter_->entry; }
const Width& Sampler::width() const { return adapter_->width(); }
int Sampler::security() const { return internal::SecurityOf(adapter_->options); }
Guarantee Sampler::guarantee() const { return adapter_->guarantee(); }
double Sampler::fallback_log2() const { return adapter_->fallback_log2(); }
size_t Sampler::table_bytes() const { return adapter_->table_bytes(); }
const AnySampler* Sampler::held() const { return adapter_->held ? &*adapter_->held : nullptr; }

Options Sampler::options() const {
  Options used = adapter_->options;
  for (const auto& [name, value] : adapter_->options.values()) {
    if (!entry().Uses(OptionNamed(name), adapter_->options)) used.Unset(name);
  }
  return used;
}

AnySampler Sampler::ToAny() const {
  if (held() != nullptr) return *held();
  throw InvalidArgument("an AnySampler cannot hold " + std::string(entry().name) +
                        "; use catalogue::Sampler");
}

const Sampler& Sampler::Expect(Domain domain) const {
  if (entry().domain == domain) return *this;
  throw InvalidArgument("the sampler is " + std::string(PhraseOf(entry().domain)) + ", and not " +
                        std::string(PhraseOf(domain)));
}

IntegerSampler::IntegerSampler(const Entry& entry, const Width& width, const Options& options)
    : IntegerSampler(BuildChecked(entry, width, options)) {}

IntegerSampler::IntegerSampler(const Sampler& sampler)
    : Sampler(sampler.Expect(Domain::kIntegers)),
      draws_(static_cast<const internal::IntegerAdapter*>(&adapter())),
      cdt_(As<Cdt>()) {}

int64_t IntegerSampler::DrawByAdapter(double center, Rng& rng) const {
  return draws_->DrawGuarded(center, rng);
}

Integer IntegerSampler::Draw(const Rational& center, Rng& rng) const { return draws_->Draw(center, rng); }

void IntegerSampler::DrawAround(const Rational& center, Rng& rng, std::span<int64_t> out) const {
  draws_->DrawAround(center, rng, out);
}

void IntegerSampler::DrawAround(const Rational& center, Rng& rng, size_t count, IntegerVector& out) const {
  if (!DrawsInt64(center)) return draws_->DrawWide(center, rng, count, out);
  draws_->DrawAround(center, rng, out.ResetInt64(count));
}

void IntegerSampler::DrawEach(std::span<const double> centers, Rng& rng, std::span<int64_t> out) const {
  draws_->DrawEach(Apart(centers, out).values(), rng, out);
}

void IntegerSampler::DrawEach(std::span<const int64_t> centers, Rng& rng, std::span<int64_t> out) const {
  draws_->DrawEach(Apart(centers, out).values(), rng, out);
}

void IntegerSampler::DrawNear(std::span<const double> centers, double radius, const ExactCenter& exact,
                              Rng& rng, IntegerVector& out) const {
  if (!(radius >= 0)) throw InvalidArgument("a radius must be 0 or more");
  // Converting the room to a double rounds it toward zero.
  const double room = draws_->int64_room > 0 ? draws_->int64_room.get_d() : 0;
  if (radius == 0 && std::ranges::all_of(centers, [&](double center) { return std::abs(center) < room; }))
    return draws_->DrawEach(centers, rng, out.ResetInt64(centers.size()));
  draws_->DrawNear(centers, radius, exact, rng, out);
}

std::vector<Integer> IntegerSampler::Quantile(std::span<const Rational> centers,
                                              std::span<const Probability> p) const {
  return draws_->Quantile(centers, p);
}

bool IntegerSampler::FitsInt64(const Rational& center) const {
  return abs(center.mpq()) + draws_->reach < Integer(1) << 63;
}

bool IntegerSampler::DrawsInt64(const Rational& center) const {
  return abs(center.mpq()) < draws_->int64_room;
}

std::optional<uint64_t> IntegerSampler::stride() const {
  if (!entry().seekable) return std::nullopt;
  Rng probe = Rng::FromSeed(0);
  Draw(0, probe);
  return probe.position();
}

}  // namespace catalogue
}  // namespace offcenter
