#include <algorithm>
#include <cstring>
#include <string>

#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/integer_vector.h"
#include "offcenter/sampler/core/modulus.h"
#include "offcenter/sampler/core/overlap.h"
#include "offcenter/sampler/core/words.h"

namespace offcenter {
namespace {

constexpr uint64_t kMaxWordModulus = uint64_t{1} << 63;

}  // namespace

void IntegerVector::Reduce(const Integer& modulus) {
  if (modulus <= 0) throw InvalidArgument("a modulus must be positive, got " + Rational(modulus).ToDecimal());
  if (modulus <= kMaxWordModulus) {
    const auto q = internal::Modulus::OfWord(modulus.get_ui());
    for (size_t i = 0; i < size_; ++i) buffer_[i] = q.Reduce(At(i));
    words_ = 1;
    return;
  }
  const size_t words = internal::WordsFor(modulus);
  SetWords(std::max(words_, words));
  // The scratch lies past the values, where it is wiped with them.
  Reserve((size_ + 2) * words_);
  auto* rest = reinterpret_cast<mp_limb_t*>(At(size_).data());
  const mp_limb_t* q = mpz_limbs_read(modulus.get_mpz_t());
  const auto q_size = static_cast<mp_size_t>(mpz_size(modulus.get_mpz_t()));
  for (size_t i = 0; i < size_; ++i) {
    const std::span<uint64_t> value = At(i);
    const auto size = static_cast<mp_size_t>(internal::Magnitude(value, rest));
    if (size >= q_size) mpn_tdiv_qr(rest + words_, rest, 0, rest, size, q, q_size);
    if (internal::SignWord(value.back()) != 0 && mpn_zero_p(rest, q_size) == 0)
      mpn_sub_n(rest, q, rest, q_size);
    std::memcpy(value.data(), rest, q_size * sizeof(mp_limb_t));
    std::fill(value.begin() + q_size, value.end(), 0);
  }
  SetWords(words);
}

void IntegerVector::Residues(std::span<const uint64_t> moduli, std::span<int64_t> out) const {
  RequireRoom(out.size(), moduli.size());
  for (const uint64_t modulus : moduli) {
    if (modulus == 0) throw InvalidArgument("a modulus must be positive, got 0");
    if (modulus > kMaxWordModulus) {
      throw OutOfRange("a modulus for 64-bit residues is from 1 to 2^63, got " + std::to_string(modulus));
    }
  }
  const StableInput stable(moduli, out);
  for (const uint64_t modulus : stable.values()) {
    internal::Modulus::OfWord(modulus).Reduce(buffer_.data(), words_, out.first(size_));
    out = out.subspan(size_);
  }
}

}  // namespace offcenter
