// Many exact numbers over their least common denominator, as a reader gathers them for a basis.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "offcenter/sampler/core/integer_vector.h"

namespace offcenter {

// A short number takes one word. It wipes the numerators when it ends.
class Fractions {
 public:
  void Append(int64_t value);
  // Throws OutOfRange if the common denominator would pass Basis::kMaxCoefficientBits.
  void Append(const Rational& value);

  size_t size() const { return size_; }
  const Integer& denominator() const { return runs_.back().denominator; }
  // Throws OutOfRange if they would pass Basis::kMaxWords.
  IntegerVector Numerators() const;
  // The same in rows, where each takes only its own length.
  std::vector<std::vector<Integer>> NumeratorRows(size_t columns) const;

 private:
  // From `first` on, the numerators are over this denominator, which divides all later ones.
  struct Run {
    size_t first;
    Integer denominator;
  };

  void AppendNumerator(const Integer& numerator);
  void ForEachNumerator(const std::function<void(size_t, const Integer&)>& take) const;

  size_t size_ = 0;
  SecretArray<uint64_t> words_;  // a word for each, or a mark, a length and that many words
  std::vector<Run> runs_ = {{0, 1}};
};

}  // namespace offcenter
