#include "offcenter/sampler/core/words.h"

namespace offcenter::internal {
namespace {

// Passes the words of a number through, or those of its negative if `sign` is all ones.
class Negator {
 public:
  explicit Negator(uint64_t sign) : sign_(sign), carry_(sign & 1) {}
  uint64_t operator()(uint64_t word) {
    const uint64_t result = (word ^ sign_) + carry_;
    carry_ = result < carry_ ? 1 : 0;
    return result;
  }

 private:
  uint64_t sign_;
  uint64_t carry_;
};

}  // namespace

void StoreWords(const Integer& value, std::span<uint64_t> words) {
  Negator next(SignWord(static_cast<uint64_t>(int64_t{value.get_mpz_t()->_mp_size})));
  for (size_t i = 0; i < words.size(); ++i) {
    words[i] = next(mpz_getlimbn(value.get_mpz_t(), static_cast<mp_size_t>(i)));
  }
}

void LoadWords(std::span<const uint64_t> words, Integer& value) {
  mp_limb_t* limbs = mpz_limbs_write(value.get_mpz_t(), static_cast<mp_size_t>(words.size()));
  const auto size = static_cast<mp_size_t>(Magnitude(words, limbs));
  mpz_limbs_finish(value.get_mpz_t(), SignWord(words.back()) != 0 ? -size : size);
}

size_t Magnitude(std::span<const uint64_t> words, mp_limb_t* magnitude) {
  Negator next(SignWord(words.back()));
  size_t size = words.size();
  for (size_t i = 0; i < size; ++i) magnitude[i] = next(words[i]);
  while (size > 0 && magnitude[size - 1] == 0) --size;
  return size;
}

}  // namespace offcenter::internal
