#include "offcenter/peikert/lattice/fractions.h"

#include <algorithm>
#include <string>

#include "offcenter/peikert/lattice/basis.h"
#include "offcenter/sampler/core/wiped_numbers.h"
#include "offcenter/sampler/core/words.h"

namespace offcenter {
namespace {

constexpr auto kLongMark = static_cast<uint64_t>(INT64_MIN);

void RequireFractionWords(size_t count, size_t words) {
  if (count > Basis::kMaxWords / words) throw OutOfRange("the numbers would take more than 4 GiB");
}

}  // namespace

void Fractions::Append(int64_t value) {
  if (runs_.size() > 1 || value == INT64_MIN) return Append(Rational(value));
  words_.push_back(value);
  ++size_;
}

void Fractions::Append(const Rational& value) {
  if (value.denominator() == denominator()) return AppendNumerator(value.numerator());
  if (mpz_divisible_p(denominator().get_mpz_t(), value.denominator().get_mpz_t()) == 0) {
    Integer common = lcm(denominator(), value.denominator());
    if (internal::BitLength(common) > Basis::kMaxCoefficientBits) {
      throw OutOfRange("the common denominator may have at most " +
                       std::to_string(Basis::kMaxCoefficientBits) + " bits");
    }
    runs_.push_back({size_, std::move(common)});
  }
  Integer numerator = denominator() / value.denominator();
  numerator *= value.numerator();
  AppendNumerator(numerator);
  internal::Wipe(numerator);
}

void Fractions::AppendNumerator(const Integer& numerator) {
  if (const size_t length = internal::WordsFor(numerator); length == 1) {
    words_.push_back(numerator.get_si());
  } else {
    RequireFractionWords(words_.size() + length, 1);
    words_.insert(words_.end(), {kLongMark, length});
    words_.resize(words_.size() + length);
    internal::StoreWords(numerator, std::span(words_).last(length));
  }
  ++size_;
}

void Fractions::ForEachNumerator(const std::function<void(size_t, const Integer&)>& take) const {
  internal::WipedNumbers<Integer> value(1);
  const uint64_t* next = words_.data();
  for (size_t run = 0; run < runs_.size(); ++run) {
    const Integer factor = denominator() / runs_[run].denominator;
    const size_t end = run + 1 < runs_.size() ? runs_[run + 1].first : size_;
    for (size_t i = runs_[run].first; i < end; ++i) {
      const size_t length = *next == kLongMark ? std::exchange(next, next + 2)[1] : 1;
      internal::LoadWords({std::exchange(next, next + length), length}, value[0]);
      if (factor != 1) value[0] *= factor;
      take(i, value[0]);
    }
  }
}

IntegerVector Fractions::Numerators() const {
  IntegerVector numerators;
  if (runs_.size() == 1 && words_.size() == size_) {
    std::ranges::copy(words_, numerators.Reset(size_, 1).begin());
    return numerators;
  }
  size_t words = 1;
  ForEachNumerator([&](size_t, const Integer& value) { words = std::max(words, internal::WordsFor(value)); });
  RequireFractionWords(size_, words);
  const std::span<uint64_t> out = numerators.Reset(size_, words);
  ForEachNumerator(
      [&](size_t i, const Integer& value) { internal::StoreWords(value, out.subspan(i * words, words)); });
  return numerators;
}

std::vector<std::vector<Integer>> Fractions::NumeratorRows(size_t columns) const {
  if (columns == 0 || size_ % columns != 0) throw InvalidArgument("the length of a row must divide the size");
  std::vector rows(size_ / columns, std::vector<Integer>(columns));
  ForEachNumerator([&](size_t i, const Integer& value) { rows[i / columns][i % columns] = value; });
  return rows;
}

}  // namespace offcenter
