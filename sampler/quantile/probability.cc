#include "offcenter/sampler/quantile/probability.h"

#include <charconv>
#include <string>

#include "offcenter/sampler/core/error.h"

namespace offcenter {

Probability Probability::FromHex(std::string_view digits) {
  if (digits.empty()) throw ParseError("p is empty: give the hex digits after the point, such as 8 for 1/2");
  std::vector<uint8_t> bytes((digits.size() + 1) / 2);
  for (size_t i = 0; i < digits.size(); ++i) {
    unsigned digit = 0;
    if (std::from_chars(&digits[i], &digits[i] + 1, digit, 16).ec != std::errc()) {
      throw ParseError("character " + std::to_string(i + 1) +
                       " of p is not a hex digit: give the digits after the point, such as 8 for 1/2");
    }
    bytes[i / 2] |= i % 2 == 0 ? digit << 4 : digit;
  }
  return FromBytes(bytes);
}

Probability Probability::FromBytes(std::span<const uint8_t> digits) {
  if (digits.size() > kMaxBytes) {
    throw OutOfRange("p may have at most " + std::to_string(2 * kMaxBytes) + " hex digits");
  }
  while (!digits.empty() && digits.back() == 0) digits = digits.first(digits.size() - 1);
  if (digits.empty()) throw InvalidArgument("p must be above 0, since every integer has a positive cdf");
  return Probability(digits);
}

uint64_t Probability::LeadingWord() const {
  uint64_t word = 0;
  for (size_t i = 0; i < 8; ++i) word = word << 8 | (i < bytes_.size() ? bytes_[i] : 0);
  return word;
}

Rational Probability::ToRational() const {
  Integer numerator;
  mpz_import(numerator.get_mpz_t(), bytes_.size(), 1, 1, 0, 0, bytes_.data());
  return {numerator, Integer(1) << (8 * bytes_.size())};
}

}  // namespace offcenter
