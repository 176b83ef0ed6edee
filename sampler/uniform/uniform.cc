#include "offcenter/sampler/uniform/uniform.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <string>
#include <vector>

#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/words.h"

namespace offcenter {
namespace {

constexpr size_t kMaxRangeBits = 16384;
constexpr size_t kMaxUniformWords = size_t{1} << 32;

size_t TrialBytes(uint64_t top) { return (static_cast<size_t>(std::bit_width(top)) + 7) / 8; }

[[noreturn]] void RefuseEmptyRange(const Rational& least, const Rational& greatest) {
  throw InvalidArgument("the range is empty: its least value " + least.ToDecimal(20) +
                        " is above its greatest, " + greatest.ToDecimal(20));
}

}  // namespace

Rng RngFromHash(std::string_view purpose, std::string_view message) {
  return Rng(Key(internal::Hasher().Text("hash to source").Text(purpose).Text(message).Finish()));
}

void internal::FillUniform(int64_t least, uint64_t top, size_t trial_bytes, Rng& rng,
                           std::span<int64_t> out) {
  if (top == 0) return std::fill(out.begin(), out.end(), least);
  const uint64_t mask = UINT64_MAX >> std::countl_zero(top);
  for (size_t done = 0; done < out.size();) {
    // No more trials than values are missing, so none is left over and each has a place.
    const Rng::Leading trials = rng.Take(trial_bytes, out.size() - done);
    for (size_t i = 0; i < trials.draws; ++i) {
      uint64_t x;
      std::memcpy(&x, trials.bytes + i * trial_bytes, sizeof x);
      x &= mask;
      out[done] = static_cast<int64_t>(static_cast<uint64_t>(least) + x);
      done += x <= top ? 1 : 0;
    }
  }
}

void SampleUniform(int64_t least, int64_t greatest, Rng& rng, std::span<int64_t> out) {
  if (least > greatest) RefuseEmptyRange(least, greatest);
  const uint64_t top = static_cast<uint64_t>(greatest) - static_cast<uint64_t>(least);
  internal::FillUniform(least, top, TrialBytes(top), rng, out);
}

void SampleUniform(const Integer& least, const Integer& greatest, Rng& rng, size_t count,
                   IntegerVector& out) {
  if (std::max(internal::BitLength(least), internal::BitLength(greatest)) > kMaxRangeBits)
    throw OutOfRange("the ends of a range must be below 2^" + std::to_string(kMaxRangeBits) + " in size");
  if (least > greatest) RefuseEmptyRange(least, greatest);
  const Integer top = greatest - least;
  const size_t words = internal::WordsFor(top);
  if (count > kMaxUniformWords / std::max({words, internal::WordsFor(least), internal::WordsFor(greatest)}))
    throw OutOfRange("one call gives at most 2^32 words of uniform integers");
  if (least.fits_slong_p() && greatest.fits_slong_p())
    return SampleUniform(least.get_si(), greatest.get_si(), rng, out.ResetInt64(count));

  const size_t bits = top == 0 ? 0 : internal::BitLength(top);
  std::vector<uint64_t> limit(words);
  internal::StoreWords(top, limit);
  const std::span<uint64_t> all = out.Reset(count, words);
  std::ranges::fill(all, 0);
  for (size_t i = 0; i < count; ++i) {
    const std::span<uint64_t> x = all.subspan(i * words, words);
    do {
      rng.Fill({reinterpret_cast<uint8_t*>(x.data()), (bits + 7) / 8});
      x.back() &= (uint64_t{1} << bits % 64) - 1;
    } while (mpn_cmp(x.data(), limit.data(), static_cast<mp_size_t>(words)) > 0);
  }
  out.Add(least);
}

// Fisher and Yates's shuffle from the inside out: after each step, the first i + 1 entries are uniform among
// those of their weight.
void SampleFixedWeight(size_t weight, Signs signs, Rng& rng, std::span<int64_t> out) {
  if (weight > out.size()) {
    throw InvalidArgument("the weight " + std::to_string(weight) + " is above the vector's length, " +
                          std::to_string(out.size()));
  }
  const int sign_bits = signs == Signs::kRandom ? 1 : 0;
  std::ranges::fill(out, 0);
  for (size_t i = out.size() - weight; i < out.size(); ++i) {
    int64_t choice = 0;
    SampleUniform(0, static_cast<int64_t>((i + 1) << sign_bits) - 1, rng, {&choice, 1});
    int64_t& chosen = out[choice >> sign_bits];
    out[i] = chosen;
    chosen = 1 - 2 * (choice & sign_bits);
  }
}

}  // namespace offcenter
