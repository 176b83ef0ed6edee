#include "offcenter/sampler/quantile/wide_table.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "offcenter/sampler/core/ball.h"
#include "offcenter/sampler/core/fork.h"
#include "offcenter/sampler/core/words.h"
#include "offcenter/sampler/quantile/operands.h"

namespace offcenter::internal::quantile {
namespace {

// Few enough that all tables together take 7 MB, and close enough that none costs twice the last.
constexpr std::array<size_t, 19> kSizes = {
    2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 17, 20, 25, 29, 34, 40, 47, 55, kMaxMantissaWords};

constinit const std::array<Lazy<WideTable>, kSizes.size()> tables;

void Append(const Integer& value, size_t words, std::vector<uint64_t>& to) {
  to.resize(to.size() + words);
  StoreWords(value, std::span(to).last(words));
}

// 2^bits/√(2π), within 2.
Integer SigmaOverS(long bits) {
  Ball value = SigmaBall(Width::S(1), bits + 64);
  arb_mul_2exp_si(value, value, bits);
  return value.Lower().Floor();
}

// Term k of either sum is at most 5·(x²/2)^k/k!. From k ≥ x² on they halve, so a tail is below twice its
// first term. The factor 16 leaves room for the roundings here.
size_t TermsUpTo(double x, long fraction_bits) {
  double term = 16;
  long exponent = 0;
  for (size_t k = 1;; ++k) {
    int shift = 0;
    term = std::frexp(term * (x * x / 2) / static_cast<double>(k), &shift);
    exponent += shift;
    if (static_cast<double>(k) >= x * x && exponent <= -fraction_bits) return k;
  }
}

// The recurrences magnify a rounding by less than 2^25, which the guard bits hide.
void AddForwardSeries(long fraction_bits, WideTable& table) {
  constexpr long kGuardBits = 64;
  const long bits = fraction_bits + kGuardBits;
  Integer exponential = (Integer(1) << (2 * bits)) / SigmaOverS(bits);
  Integer odd = Integer(8) << bits;
  for (size_t k = 1; k <= table.terms.back(); ++k) {
    Append(exponential >> kGuardBits, table.words, table.exponential);
    Append(odd >> kGuardBits, table.words, table.odd);
    exponential = 16 * exponential / k;
    odd = 32 * odd / (2 * k + 1);
  }
}

// Mills's ratio M is above 0.17 up to ζ = 1. At u = 0.9·M > 1/8 the series sums to less than 2.91, by fact
// (3) of normal_table.h. So the terms from k on sum to at most 2.91·(8u)^k. That is 2^(2-25k) for u = 2^-28,
// and even without the factors x/8 it is below 2^(3-24k) for v = 1.
void AddRows(long fraction_bits, WideTable& table) {
  std::vector<Integer> polynomial = {1};  // P_k
  Integer factorial = 1;
  for (long k = 1; 2 - 25 * k > -fraction_bits; factorial *= ++k) {
    WideTable::Row& row = table.rows.emplace_back();
    row.words = static_cast<size_t>(fraction_bits + 3 - 24 * k + 63) / 64;
    for (long i = (k - 1) % 2; i < k; i += 2) {
      const long shift = fraction_bits - WideTable::kStepBits * k + 5 * (i / 2) + 3 * (i % 2);
      const Integer scaled = shift < 0 ? Integer(polynomial[i] >> -shift) : Integer(polynomial[i] << shift);
      Append(scaled / factorial, row.words, row.coefficients);
    }
    std::vector<Integer> next(k + 1);
    for (long i = (k - 1) % 2; i < k; i += 2) {
      if (i > 0) next[i - 1] += i * polynomial[i];
      next[i + 1] += k * polynomial[i];
    }
    polynomial = std::move(next);
  }
}

WideTable BuildWideTable(size_t words) {
  WideTable table;
  table.words = words;
  const long bits = 64 * static_cast<long>(words);
  const long fraction_bits = bits - WideTable::kIntegerBits;
  for (size_t i = 0; i < WideTable::kEighths; ++i) {
    const double x = static_cast<double>(i + 1) / 8;
    table.terms[i] = TermsUpTo(x, fraction_bits);
    table.terms_per_word[i] = static_cast<size_t>(70.1 / std::log2(32 / (x * x))) + 1;
  }
  AddForwardSeries(fraction_bits, table);
  AddRows(fraction_bits, table);
  Append(SigmaOverS(bits), words, table.sigma_over_s);
  return table;
}

}  // namespace

const WideTable& WideTable::Get(size_t least_words) {
  const size_t index = std::ranges::lower_bound(kSizes, least_words) - kSizes.begin();
  return tables.at(index).Get([&] { return BuildWideTable(kSizes[index]); });
}

}  // namespace offcenter::internal::quantile
