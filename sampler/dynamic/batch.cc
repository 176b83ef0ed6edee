#include "offcenter/sampler/dynamic/batch.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <string>

#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/words.h"

namespace offcenter::internal::dynamic {
namespace {

static_assert(Uniforms::kMaxSize <= SeriesBatch::kMaxSize && Uniforms::kMaxSize <= FineBatch::kMaxSize);

constexpr int64_t kOpen = Kernels::kOpen;

// An e with |value| < 2^e for all that are finite.
long BitsAboveAll(std::span<const double> values) {
  uint32_t greatest = 1023;
  for (const double value : values) {
    const auto exponent = static_cast<uint32_t>(std::bit_cast<uint64_t>(value) >> 52 & 2047);
    greatest = std::max(greatest, exponent == 2047 ? 0 : exponent);
  }
  return static_cast<long>(greatest) - 1022;
}

// Modulo 2^(64·sum.size()).
void AddTo(std::span<uint64_t> sum, const Integer& addend) {
  const mp_limb_t* limbs = mpz_limbs_read(addend.get_mpz_t());
  const size_t size = mpz_size(addend.get_mpz_t());
  const uint64_t flip = sgn(addend) < 0 ? UINT64_MAX : 0;
  __uint128_t column = flip & 1;
  for (size_t j = 0; j < sum.size(); ++j, column >>= 64) {
    column += __uint128_t{sum[j]} + ((j < size ? limbs[j] : 0) ^ flip);
    sum[j] = static_cast<uint64_t>(column);
  }
}

// For an integer below 2^94 in magnitude.
__int128_t ToInt128(double value) {
  const auto high = static_cast<int64_t>(value * 0x1p-32);
  return __int128_t{high} * (int64_t{1} << 32) +
         static_cast<int64_t>(value - static_cast<double>(high) * 0x1p32);
}

}  // namespace

Batch::Batch(const Kernels& kernels, const DynamicWidths& widths, const DynamicCenters& centers, size_t count,
             std::optional<std::span<int64_t>> int64_out, DynamicCounters& counters)
    : kernels_(kernels),
      widths_(widths),
      centers_(centers),
      width_doubles_(widths.doubles_, int64_out.value_or(std::span<int64_t>())),
      center_doubles_(centers.doubles_, int64_out.value_or(std::span<int64_t>())),
      needs_int64_(int64_out.has_value()),
      counters_(counters) {
  const size_t width_count = widths.for_all_ ? count : widths.exact_.size() + widths.doubles_.size();
  const size_t center_count = centers.for_all_ ? count : centers.exact_.size() + centers.doubles_.size();
  if (width_count != count || center_count != count) {
    throw InvalidArgument("the spans must have one length, got " +
                          (widths.for_all_ ? "" : std::to_string(width_count) + " widths and ") +
                          (centers.for_all_ ? "" : std::to_string(center_count) + " centers and ") +
                          std::to_string(count) + " results");
  }
  if (!(centers.radius_ >= 0 && std::isfinite(centers.radius_))) {
    throw InvalidArgument("the radius of a center must be finite and 0 or more, got " +
                          std::to_string(centers.radius_));
  }
  if (centers.radius_ > 0 && !centers.find_exact_)
    throw InvalidArgument("centers with a radius need their exact values");

  const size_t filled = std::min(count, kMaxSize);
  if (widths.for_all_) {
    const DoublePair sigma = SigmaOf(ExactWidth(0));
    RequireDynamicWidth(ExactWidth(0), sigma.high);
    std::fill_n(sigma_high_.begin(), filled, sigma.high);
    std::fill_n(sigma_low_.begin(), filled, sigma.low);
    least_sigma_ = sigma.high;
  } else if (widths.exact_.empty() && !widths.is_s_) {
    least_sigma_ = 0.1;  // the double is above 1/10
  }
  if (HasExactCenters()) wholes_.resize(centers.for_all_ ? 1 : filled);
  if (centers.for_all_) std::fill_n(fractions_.begin(), filled, SplitCenter(centers.exact_[0], wholes_[0]));
  if (needs_int64_ && widths.for_all_ && centers.for_all_)
    RequireDrawsFitInt64(ExactWidth(0), centers.exact_[0]);
}

// A drawn p gives at most 34σ + 1 while σ ≤ 2^512, and no p at all gives more than 107σ + 1.
size_t Batch::Words(size_t first, size_t size, bool p_is_drawn) const {
  const auto part = [&](auto all, bool for_all) {
    return for_all || all.empty() ? all : all.subspan(first, size);
  };
  long width_bits = BitsAboveAll(part(widths_.doubles_, false));
  for (const Width& width : part(widths_.exact_, widths_.for_all_)) {
    width_bits = std::max(width_bits, std::min(BitsAbove(width.value()), 4100L));
  }
  const std::span<const double> near = part(centers_.doubles_, false);
  long center_bits =
      std::max(BitsAboveAll(near), BitsAboveAll({&centers_.radius_, 1})) + (centers_.radius_ > 0 ? 1 : 0);
  for (const Rational& center : part(centers_.exact_, centers_.for_all_)) {
    center_bits = std::max(center_bits, BitsAbove(center));
  }
  for (size_t i = 0; centers_.find_exact_ && i < near.size(); ++i) {
    if (!std::isfinite(near[i]))
      center_bits = std::max(center_bits, BitsAbove(centers_.find_exact_(first + i)));
  }
  if (p_is_drawn && width_bits <= 57 && center_bits <= 61) return 1;
  return static_cast<size_t>(std::max(width_bits + 7, center_bits) + 1) / 64 + 1;
}

size_t Batch::Draw(size_t first, const Uniforms& digits, uint64_t* out, size_t words) {
  first_ = first;
  size_ = digits.size();
  out_ = out;
  words_ = words;
  doubles_ = Load(digits);
  Column<int64_t> room;
  int64_t* values = words == 1 ? reinterpret_cast<int64_t*>(out) : room.data();

  Column<uint32_t> listed;
  const std::span<const uint32_t> open(listed.data(), DecideBySeries(values, listed.data()));
  far_.size = unusual_.size = 0;
  if (!open.empty()) Sort(open, digits, values);
  // Only now is it known where a refusal ends the piece.
  counters_.series += size_ - (std::ranges::lower_bound(open, size_) - open.begin());
  for (size_t i = 0; words > 1 && i < size_; ++i) {
    if (values[i] != kOpen) Store(i, values[i]);
  }
  if (far_.size > 0) DecideFar(digits);
  for (const uint32_t i : unusual_.all()) DecideExactly(i, digits[i]);
  if (HasExactCenters()) AddWholes();
  if (refusal_) digits.GiveBack(size_);
  return size_;
}

void Batch::ThrowIfRefused() const {
  if (refusal_) std::rethrow_exception(refusal_);
}

inline DoublePair Batch::Sigma(size_t i) const {
  if (!widths_.exact_.empty()) return {sigma_high_[i], sigma_low_[i]};
  return SigmaOf({doubles_.widths[i], 0}, widths_.is_s_ ? Convention::kS : Convention::kSigma);
}

template <typename Use>
auto Batch::WithExact(size_t i, Use use) const {
  std::optional<Width> width;
  if (widths_.exact_.empty())
    width = WidthOf(doubles_.widths[i], widths_.is_s_ ? Convention::kS : Convention::kSigma);
  std::optional<Rational> center;
  if (!HasExactCenters())
    center = centers_.find_exact_ ? centers_.find_exact_(first_ + i) : CenterFrom(doubles_.centers[i]);
  return use(width ? *width : ExactWidth(i),
             center ? *center : centers_.exact_[centers_.for_all_ ? 0 : first_ + i]);
}

SeriesBatch Batch::Load(const Uniforms& digits) {
  SeriesBatch batch{sigma_high_.data(), 1, fractions_.data(), digits.leading(), size_, centers_.radius_};
  if (widths_.exact_.empty()) {
    batch.widths = &width_doubles_.values()[first_];
    if (widths_.is_s_) batch.scale = SigmaScale(Convention::kS).high;
  } else if (!widths_.for_all_) {
    for (size_t i = 0; i < size_; ++i) {
      const DoublePair sigma = SigmaOf(ExactWidth(i));
      sigma_high_[i] = sigma.high;
      sigma_low_[i] = sigma.low;
    }
  }
  if (!HasExactCenters()) {
    batch.centers = &center_doubles_.values()[first_];
  } else if (!centers_.for_all_) {
    for (size_t i = 0; i < size_; ++i) fractions_[i] = SplitCenter(centers_.exact_[first_ + i], wholes_[i]);
  }
  // The kernels do not see the whole of an exact center, so NaN keeps them from a draw that might not fit.
  if (needs_int64_ && HasExactCenters() && !(widths_.for_all_ && centers_.for_all_)) {
    const auto is_large = [&](size_t i) { return BitLength(Whole(i)) > 61; };
    if (centers_.for_all_ && is_large(0)) std::fill_n(fractions_.begin(), size_, NAN);
    for (size_t i = 0; !centers_.for_all_ && i < size_; ++i) {
      if (is_large(i)) fractions_[i] = NAN;
    }
  }
  return batch;
}

// Returns how many draws it lists as open.
size_t Batch::DecideBySeries(int64_t* values, uint32_t* open) const {
  const auto in_reach = [scale = doubles_.scale](double width) {
    return width * scale >= 1 && width * scale < 0x1p30;
  };
  if (std::any_of(doubles_.widths, doubles_.widths + (widths_.for_all_ ? 1 : size_), in_reach)) [[likely]] {
    return kernels_.decide(*kernels_.table, doubles_, values, open);
  }
  std::fill_n(values, size_, kOpen);
  std::iota(open, open + size_, 0);
  return size_;
}

// The kernels decide only valid arguments, so those are checked where they have not.
void Batch::Sort(std::span<const uint32_t> open, const Uniforms& digits, int64_t* values) {
  const SeriesBatch in = doubles_;
  if (std::ranges::any_of(open, [&](uint32_t i) { return in.widths[i] * in.scale < 1; }))
    kernels_.decide_narrow(least_sigma_, in, values);
  // Up to these, every draw is valid, and fits int64 if it must.
  const double greatest_center = in.center_radius < 0.5 ? 0x1p61 : -1;
  double greatest_reach = widths_.for_all_ ? INFINITY : kClearOfGreatest;
  if (needs_int64_ && !(widths_.for_all_ && centers_.for_all_)) {
    greatest_reach = kClearOfInt64 - (HasExactCenters() ? 0x1p61 : 0);
  }
  uint64_t summed = 0;
  size_t far = 0;
  for (const uint32_t i : open) {
    if (values[i] != kOpen) {
      ++summed;
      continue;
    }
    const double rough = in.widths[i] * in.scale;
    const double size = std::fabs(in.centers[i]);
    if (!(rough >= least_sigma_ && kReach * rough + size <= greatest_reach && size <= greatest_center))
        [[unlikely]] {
      if (!Check(i)) break;
      if (!(rough >= SummedCdf::kSigmaLimit && size <= greatest_center)) {
        unusual_.Add(i);
        continue;
      }
    }
    int64_t whole = 0;
    const Approximation draw{Sigma(i), SplitCenter(in.centers[i], whole), in.center_radius};
    // The series may have passed over a center only for its size.
    if (rough < SummedCdf::kSigmaLimit || (size > Kernels::kGreatestCenter && rough < 0x1p26)) [[unlikely]] {
      if (const auto offset = draw.Decide(kernels_, digits[i], counters_)) {
        values[i] = whole + *offset;
      } else {
        unusual_.Add(i);
      }
      continue;
    }
    fine_.sigma_high[far] = draw.sigma.high;
    fine_.sigma_low[far] = draw.sigma.low;
    fine_.center[far] = draw.fraction;
    far_wholes_[far] = whole;
    far_.items[far++] = i;
  }
  far_.size = far;
  counters_.sum += summed;
}

// If it refuses draw i, the piece ends there.
bool Batch::Check(size_t i) {
  const auto refuse = [&]<typename Refusal>(Refusal cause) {
    cause.SetElement(first_ + i);
    refusal_ = std::make_exception_ptr(cause);
    size_ = i;
  };
  try {
    WithExact(i, [&](const Width& width, const Rational& center) {
      RequireDynamicWidth(width, SigmaOf(width).high);
      if (needs_int64_) RequireDrawsFitInt64(width, center);
    });
  } catch (const OutOfRange& error) {
    refuse(error);
  } catch (const ParseError& error) {
    refuse(error);
  } catch (const InvalidArgument& error) {
    refuse(error);
  }
  return !refusal_;
}

void Batch::DecideFar(const Uniforms& digits) {
  constexpr size_t kRestBytes = Uniforms::kRestBytes;
  const std::span<const uint32_t> far = far_.all();
  alignas(64) std::array<uint8_t, kMaxSize * kRestBytes> rests;
  digits.ReadRests(far, rests.data());
  if (std::any_of(fine_.sigma_high.data(), fine_.sigma_high.data() + far.size(),
                  [](double sigma) { return sigma < FineBatch::kSigmaLimit; })) {
    const uint8_t* leading = digits.leading();
    for (size_t k = 0; k < far.size(); ++k) {
      fine_.leading[k] = Uniform::ReadLeading(leading + Uniform::kLeadingBytes * far[k]);
      fine_.following[k] = Uniform::ReadFollowing(&rests[k * kRestBytes]);
    }
    fine_.center_radius = centers_.radius_;
    kernels_.decide_fine(*kernels_.table, far.size(), fine_);
  } else {
    std::fill_n(fine_.nearest.begin(), far.size(), NAN);
  }
  const size_t unusual_before = unusual_.size;
  uint64_t* const one_word = words_ == 1 ? out_ : nullptr;
  for (size_t k = 0; k < far.size(); ++k) {
    if (std::isnan(fine_.nearest[k])) [[unlikely]] {
      if (!DecideWide(k, digits[far[k]], {&rests[k * kRestBytes], kRestBytes})) unusual_.Add(far[k]);
      continue;
    }
    const int64_t near = far_wholes_[k] + static_cast<int64_t>(fine_.nearest[k]);
    if (one_word != nullptr) {
      one_word[far[k]] = static_cast<int64_t>(fine_.whole[k]) + near;
    } else {
      Store(far[k], ToInt128(fine_.whole[k]) + near);
    }
  }
  counters_.fine += far.size() - (unusual_.size - unusual_before);
}

// Of far draw k.
bool Batch::DecideWide(size_t k, const Uniform& digits, std::span<const uint8_t> rest) {
  if (fine_.sigma_high[k] < WideStep::kLeastSigma) return false;
  const size_t i = far_.items[k];
  if (widths_.exact_.empty()) {
    wide_.emplace(doubles_.widths[i], widths_.is_s_);
  } else if (!widths_.for_all_ || !wide_) {
    wide_.emplace(ExactWidth(i));
  }
  std::array<uint64_t, kMaxMantissaWords> offset;
  if (!wide_->Decide(*kernels_.table, digits, rest, fine_.center[k], centers_.radius_, offset.data()))
    return false;
  const size_t size = wide_->words();
  __int128_t column = far_wholes_[k];
  for (size_t j = 0; j < words_; ++j, column >>= 64) {
    column += j < size ? offset[j] : SignWord(offset[size - 1]);
    out_[i * words_ + j] = static_cast<uint64_t>(column);
  }
  return true;
}

void Batch::DecideExactly(size_t i, const Uniform& digits) {
  Integer value = WithExact(i, [&](const Width& width, const Rational& center) {
    return ExactQuery(width, center).Decide(kernels_, digits, counters_);
  });
  if (!value.fits_slong_p() && WordsFor(value) > words_) {
    InvalidArgument refusal("the exact center is not within the radius of its double");
    refusal.SetElement(first_ + i);
    throw InvalidArgument(refusal);
  }
  if (HasExactCenters()) value -= Whole(i);
  StoreWords(value, {out_ + i * words_, words_});
}

inline void Batch::Store(size_t i, __int128_t value) {
  for (size_t j = 0, words = words_; j < words; ++j, value >>= 64)
    out_[i * words + j] = static_cast<uint64_t>(value);
}

void Batch::AddWholes() {
  if (centers_.for_all_ && Whole(0) == 0) return;
  if (centers_.for_all_ && words_ == 1) {
    uint64_t whole = 0;
    AddTo({&whole, 1}, Whole(0));
    for (uint64_t& value : std::span(out_, size_)) value += whole;
    return;
  }
  for (size_t i = 0; i < size_; ++i) AddTo({out_ + i * words_, words_}, Whole(i));
}

}  // namespace offcenter::internal::dynamic
