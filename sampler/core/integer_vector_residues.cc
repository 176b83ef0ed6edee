#include <algorithm>
#include <cstring>
#include <string>

#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/integer_vector.h"
#include "offcenter/sampler/core/overlap.h"
#include "offcenter/sampler/core/words.h"

namespace offcenter {
namespace {

constexpr uint64_t kMaxWordModulus = uint64_t{1} << 63;

// Residues modulo q ≤ 2^63, with no division for each.
class WordModulus {
 public:
  explicit WordModulus(uint64_t q)
      : q_(q),
        reciprocal_(UINT64_MAX / q),
        radix_(-q % q),
        radix_over_q_(static_cast<uint64_t>((__uint128_t{radix_} << 64) / q)) {}

  uint64_t Residue(std::span<const uint64_t> words) const {
    // The top word is signed, and -1 - x is ~x.
    const uint64_t sign = internal::SignWord(words.back());
    uint64_t residue = (Product(words.back() ^ sign, 1, reciprocal_) ^ sign) + (q_ & sign);
    for (size_t i = words.size() - 1; i-- > 0;) {
      residue = Correct(Product(residue, radix_, radix_over_q_) + Product(words[i], 1, reciprocal_));
    }
    return residue;
  }

 private:
  // From [0, 2q) to [0, q).
  uint64_t Correct(uint64_t value) const { return std::min(value, value - q_); }
  // Shoup's product. `scaled` is at most 1 below factor·2^64/q, so the quotient is at most 1 too small.
  uint64_t Product(uint64_t value, uint64_t factor, uint64_t scaled) const {
    return Correct(value * factor - static_cast<uint64_t>(__uint128_t{value} * scaled >> 64) * q_);
  }

  uint64_t q_;
  uint64_t reciprocal_;
  uint64_t radix_;  // 2^64 mod q
  uint64_t radix_over_q_;
};

}  // namespace

void IntegerVector::Reduce(const Integer& modulus) {
  if (modulus <= 0) throw InvalidArgument("a modulus must be positive, got " + Rational(modulus).ToDecimal());
  if (modulus <= kMaxWordModulus) {
    const WordModulus q(modulus.get_ui());
    for (size_t i = 0; i < size_; ++i) buffer_[i] = q.Residue(At(i));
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
    const WordModulus q(modulus);
    const std::span<const uint64_t> all = data();
    const size_t words = words_;
    const std::span<int64_t> row = out.first(size_);
    for (size_t i = 0; i < row.size(); ++i)
      row[i] = static_cast<int64_t>(q.Residue(all.subspan(i * words, words)));
    out = out.subspan(row.size());
  }
}

}  // namespace offcenter
