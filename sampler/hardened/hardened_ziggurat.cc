#include "offcenter/sampler/hardened/hardened_ziggurat.h"

#include <bit>
#include <string>

#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/overlap.h"
#include "offcenter/sampler/secret/words.h"

#define OFFCENTER_DECLASSIFY(variable) \
  ((variable) = static_cast<decltype(variable)>(::offcenter::internal::secret_word::Declassify(variable)))
#include "offcenter/sampler/hardened/ziggurat_core.h"
#include "offcenter/sampler/hardened/ziggurat_table.h"

namespace offcenter {
namespace {

const uint8_t* TakeBytes(void* rng, size_t count) { return static_cast<Rng*>(rng)->Take(count, 1).bytes; }

void Validate(const Width& width, const HardenedZigguratOptions& options) {
  RequireSigmaIn(width, "ziggurat-hardened", "1", "2^24",
                 "ziggurat goes down to 0.3 and lazy to 0.1, but neither is hardened",
                 "isochronous goes up to 2^49; ziggurat goes up to 2^4096, but is not hardened");
  internal::RequireSecurity(options.security);
  if (options.rectangles < HardenedZiggurat::kMinRectangles ||
      options.rectangles > HardenedZiggurat::kMaxRectangles ||
      !std::has_single_bit(static_cast<unsigned>(options.rectangles))) {
    throw OutOfRange(
        "ziggurat-hardened takes a power of two from 2 to 4096 as its number of rectangles, got " +
        std::to_string(options.rectangles));
  }
  if (options.form != HardenedForm::kTwoPath && options.form != HardenedForm::kStrict) {
    throw InvalidArgument("the form of ziggurat-hardened must be two-path or strict");
  }
}

void RequireRoom(std::span<const int64_t> centers, uint64_t magnitude) {
  // One's complement takes the absolute value without a branch, and maps both limits to 2^63 - 1.
  uint64_t outward = 0;
  for (const int64_t center : centers) outward |= static_cast<uint64_t>(center ^ (center >> 63)) + magnitude;
  // Safe: it is 0 for all centers that are not refused.
  if (internal::secret_word::Reveal(outward >> 63)) {
    throw OutOfRange("a center must lie at least " + std::to_string(magnitude) +
                     " inside the limits of int64; pass one exact center for a result of any size");
  }
}

const Integer& RequireInteger(const Rational& center) {
  if (!center.IsInteger()) {
    throw InvalidArgument("ziggurat-hardened takes integer centers, got " + center.ToDecimal() +
                          "; isochronous takes any center");
  }
  return center.numerator();
}

}  // namespace

struct HardenedZiggurat::Impl {
  Impl(const Width& given_width, const HardenedZigguratOptions& given_options, const internal::Tables* saved)
      : width(given_width),
        options(given_options),
        table(internal::HardenedTable::Build(width, options.security, options.rectangles, saved)),
        view(table.View()) {}

  Width width;
  HardenedZigguratOptions options;
  internal::HardenedTable table;
  offcenter_hz_table view;
};

HardenedZiggurat::HardenedZiggurat(const Width& width, const HardenedZigguratOptions& options) {
  Validate(width, options);
  impl_ = std::make_shared<const Impl>(width, options, nullptr);
}

HardenedZiggurat::HardenedZiggurat(const internal::Tables& saved, const Width& width,
                                   const HardenedZigguratOptions& options) {
  Validate(width, options);
  impl_ = std::make_shared<const Impl>(width, options, &saved);
}

void HardenedZiggurat::SaveTables(internal::Tables& tables) const { impl_->table.Save(tables); }

int64_t HardenedZiggurat::Sample(Rng& rng) const {
  return form() == HardenedForm::kStrict ? offcenter_hz_sample_strict(&impl_->view, TakeBytes, &rng)
                                         : offcenter_hz_sample_two_path(&impl_->view, TakeBytes, &rng);
}

void HardenedZiggurat::Sample(Rng& rng, std::span<int64_t> out) const {
  const offcenter_hz_table table = impl_->view;  // a copy, which stores to `out` cannot alias
  if (form() == HardenedForm::kStrict) {
    for (int64_t& value : out) value = offcenter_hz_sample_strict(&table, TakeBytes, &rng);
  } else {
    for (int64_t& value : out) value = offcenter_hz_sample_two_path(&table, TakeBytes, &rng);
  }
}

void HardenedZiggurat::Sample(std::span<const int64_t> centers, Rng& rng, std::span<int64_t> out) const {
  if (centers.size() != out.size()) {
    throw InvalidArgument("there are " + std::to_string(centers.size()) + " centers, but room for " +
                          std::to_string(out.size()) + " samples");
  }
  RequireRoom(centers, max_magnitude());
  // In place, each center is read before its draw is written.
  const StableInput stable(centers, centers.data() == out.data() ? out.first(0) : out);
  for (size_t i = 0; i < out.size(); ++i) out[i] = stable.values()[i] + Sample(rng);
}

void HardenedZiggurat::Sample(const Rational& center, Rng& rng, std::span<int64_t> out) const {
  const int64_t shift = RequireInteger(center).fits_slong_p() ? center.numerator().get_si() : INT64_MAX;
  RequireRoom({&shift, 1}, max_magnitude());
  Sample(rng, out);
  for (int64_t& value : out) value += shift;
}

Integer HardenedZiggurat::Sample(const Rational& center, Rng& rng) const {
  const Integer& shift = RequireInteger(center);
  return shift + static_cast<long>(Sample(rng));
}

const Width& HardenedZiggurat::width() const { return impl_->width; }
int HardenedZiggurat::security() const { return impl_->options.security; }
int HardenedZiggurat::rectangles() const { return impl_->options.rectangles; }
HardenedForm HardenedZiggurat::form() const { return impl_->options.form; }
int64_t HardenedZiggurat::max_magnitude() const { return impl_->table.widths[0] - 1; }
double HardenedZiggurat::distance_log2() const { return impl_->table.distance_log2; }
size_t HardenedZiggurat::table_bytes() const { return impl_->table.bytes(); }
const offcenter_hz_table& HardenedZiggurat::core_table() const { return impl_->view; }

}  // namespace offcenter
