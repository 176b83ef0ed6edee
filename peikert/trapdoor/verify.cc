#include "offcenter/peikert/trapdoor/verify.h"

#include <algorithm>

#include "offcenter/ring/residues.h"

namespace offcenter::internal {
namespace {

// Squares of up to 2^46 add up in a word, 2^17 at a time.
Integer SquaredNorm(const IntegerVector& values) {
  constexpr size_t kRun = size_t{1} << 17;
  Integer total;
  for (size_t first = 0; first < values.size(); first += kRun) {
    const size_t count = std::min(kRun, values.size() - first);
    uint64_t sum = 0;
    uint64_t biased = values.words() == 1 ? 0 : UINT64_MAX;
    for (const uint64_t value : values.data().subspan(first, count)) {
      sum += value * value;
      biased |= value + (1 << 23);
    }
    if (biased < 1 << 24) {
      total += sum;
      continue;
    }
    Integer value;
    for (size_t i = first; i < first + count; ++i) {
      values.words() == 1 ? value = static_cast<int64_t>(values.data()[i]) : value = values[i];
      mpz_addmul(total.get_mpz_t(), value.get_mpz_t(), value.get_mpz_t());
    }
  }
  return total;
}

}  // namespace

Congruent::Congruent(const IntegerVector& values, int64_t q) : words_(values.int64s()) {
  if (values.words() == 1) return;
  residues_.resize(values.size());
  values.Residues(q, residues_);
  words_ = residues_;
}

bool HasNormWithin(const IntegerVector& values, const Rational& max_norm) {
  if (max_norm.mpq() < 0) throw InvalidArgument("a bound on the norm cannot be negative");
  return SquaredNorm(values) * max_norm.denominator() * max_norm.denominator() <=
         max_norm.numerator() * max_norm.numerator();
}

bool AreCongruent(std::span<const int64_t> residues, std::span<const int64_t> values, const Moduli& q) {
  if (std::ranges::equal(residues, values)) return true;
  std::vector<int64_t> reduced(values.size());
  ReduceResidues(q, values, reduced);
  return std::ranges::equal(residues, reduced);
}

}  // namespace offcenter::internal
