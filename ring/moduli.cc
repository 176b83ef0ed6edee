#include "offcenter/ring/moduli.h"

#include <algorithm>
#include <numeric>

#include "offcenter/sampler/core/modulus.h"

namespace offcenter {

struct Moduli::Data {
  std::vector<int64_t> words;
  std::vector<internal::Modulus> arithmetic;
};

Moduli::Moduli(std::vector<int64_t> words) {
  if (words.empty() || words.size() > kMaxCount) {
    throw OutOfRange("q must have from 1 to " + std::to_string(kMaxCount) + " moduli, got " +
                     std::to_string(words.size()));
  }
  std::vector<internal::Modulus> arithmetic(words.begin(), words.end());
  for (size_t i = 0; i < words.size(); ++i) {
    for (size_t j = 0; j < i; ++j) {
      const int64_t common = std::gcd(words[i], words[j]);
      if (common == 1) continue;
      throw InvalidArgument("the moduli must be coprime, but " + std::to_string(words[j]) + " and " +
                            std::to_string(words[i]) + " share the factor " + std::to_string(common));
    }
  }
  data_ = std::make_shared<const Data>(Data{std::move(words), std::move(arithmetic)});
}

std::span<const int64_t> Moduli::words() const { return data_->words; }
const std::vector<internal::Modulus>& Moduli::arithmetic() const { return data_->arithmetic; }

int64_t Moduli::word() const {
  if (size() == 1) return words()[0];
  throw InvalidArgument("this q is in residue form, with " + std::to_string(size()) +
                        " moduli, and not one word");
}

Integer Moduli::Product() const {
  Integer product = 1;
  for (const int64_t q : words()) product *= q;
  return product;
}

std::string Moduli::ToString() const {
  std::string text;
  for (const int64_t q : words()) text.append(text.empty() ? "" : ",").append(std::to_string(q));
  return text;
}

// No modulus is 0.
void Moduli::Hash(internal::Hasher& hasher) const {
  if (size() > 1) hasher.Word(0).Word(size());
  for (const int64_t q : words()) hasher.Word(q);
}

bool operator==(const Moduli& a, const Moduli& b) { return std::ranges::equal(a.words(), b.words()); }

}  // namespace offcenter
