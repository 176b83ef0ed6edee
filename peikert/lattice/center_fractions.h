// The coordinates of a center as fractions in one flat buffer, for callers to whom a Rational each is too
// slow.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "offcenter/sampler/core/rational.h"
#include "offcenter/sampler/core/secret_array.h"

namespace offcenter {

// It wipes its memory when it ends.
class CenterFractions {
 public:
  // With room for `count` small ones.
  explicit CenterFractions(size_t count = 0);

  void Append(const Rational& value) { AppendReduced(value.numerator(), value.denominator()); }
  // The two must have no common factor, which is not checked: otherwise equal centers get different keys.
  // These throw InvalidArgument unless the denominator is positive.
  void AppendReduced(int64_t numerator, int64_t denominator);
  void AppendReduced(const Integer& numerator, const Integer& denominator);

  size_t size() const { return places_.size(); }
  Rational operator[](size_t index) const;

  // Each magnitude is the fewest words of two's complement, with the least significant first.
  struct Parts {
    bool IsInteger() const { return denominator.size() == 1 && denominator[0] == 1; }
    bool IsZero() const { return numerator.size() == 1 && numerator[0] == 0; }

    std::span<const uint64_t> numerator;
    std::span<const uint64_t> denominator;
    bool is_negative;
  };
  Parts parts(size_t index) const {
    const Place& place = places_[index];
    const uint64_t* first = &words_[place.first];
    return {{first, place.numerator_words},
            {first + place.numerator_words, place.denominator_words},
            place.is_negative};
  }

 private:
  struct Place {
    size_t first;
    uint32_t numerator_words;
    uint32_t denominator_words : 31;
    bool is_negative : 1;
  };

  uint32_t AppendMagnitude(const Integer& value);

  SecretArray<Place> places_;
  SecretArray<uint64_t> words_;
};

}  // namespace offcenter
