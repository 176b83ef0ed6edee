#include "offcenter/baselines/tabulated.h"

#include <cmath>

#include "offcenter/sampler/core/ball.h"

namespace offcenter::baselines {
namespace {

constexpr int kPrecision = 256;

mpf_class Exp(const Rational& exponent) {
  internal::Ball value(exponent, kPrecision);
  arb_exp(value, value, kPrecision);
  return {value.Lower().mpq(), kPrecision};
}

// Calls visit(ρ(x)) for x from 0 to the tail cut. Two products a step lose 2·log₂ x of the 128 guard bits.
template <typename Visit>
void ForEachRho(double sigma, Visit visit) {
  const mpq_class variance = mpq_class(sigma) * sigma;
  const mpf_class step = Exp(-1 / variance);
  mpf_class ratio = Exp(-1 / (2 * variance));
  mpf_class rho(1, kPrecision);
  for (auto left = static_cast<int64_t>(kTailCut * sigma); left >= 0; --left) {
    visit(rho);
    rho *= ratio;
    ratio *= step;
  }
}

// floor(scale·ρ(x)), for a product below 2^128.
std::vector<Fixed> ScaledRho(double sigma, const mpf_class& scale) {
  std::vector<Fixed> table;
  mpf_class product(0, kPrecision);
  Integer whole;
  ForEachRho(sigma, [&](const mpf_class& rho) {
    product = rho * scale;
    whole = product;
    table.push_back(Fixed{mpz_getlimbn(whole.get_mpz_t(), 1)} << 64 | mpz_getlimbn(whole.get_mpz_t(), 0));
  });
  return table;
}

// P(|x|). Zero gets what the others leave, so the sum is exactly 1.
std::vector<Fixed> Probabilities(double sigma) {
  mpf_class mass(-0.5, kPrecision);
  ForEachRho(sigma, [&](const mpf_class& rho) { mass += rho; });
  std::vector<Fixed> table = ScaledRho(sigma, mpf_class(0x1p128 / mass, kPrecision));
  table[0] = 0;
  for (size_t x = 1; x < table.size(); ++x) table[0] -= table[x];
  while (table.back() == 0) table.pop_back();
  return table;
}

}  // namespace

// Entry x is the greatest uniform that gives x.
InverseCdf::InverseCdf(double sigma) {
  Fixed sum = 0;
  for (const Fixed probability : Probabilities(sigma)) {
    sum += probability;
    high_.push_back(static_cast<uint64_t>((sum - 1) >> 64));
    low_.push_back(static_cast<uint64_t>(sum - 1));
  }
}

int64_t InverseCdf::Sample(Bits& bits) const {
  const uint64_t high = bits.Word();
  size_t x = 0;
  for (size_t size = high_.size(); size > 1; size -= size / 2) {
    x += (high_[x + size / 2 - 1] < high ? 1 : 0) * (size / 2);
  }
  if (high_[x] == high) [[unlikely]] {
    const uint64_t low = bits.Word();
    while (high_[x] == high && low_[x] < low) ++x;
  }
  return bits.Signed(static_cast<int64_t>(x));
}

// A walk passes depth d with a chance of a few σ·2^-d, and a scan then takes 13σ steps.
KnuthYao::KnuthYao(double sigma) : KnuthYao(sigma, 2 * std::ilogb(sigma + 1) + 12) {}

KnuthYao::KnuthYao(double sigma, int listed_depth)
    : probabilities_(Probabilities(sigma)), leaves_(listed_depth + 1) {
  for (size_t x = 0; x < probabilities_.size(); ++x) {
    if (probabilities_[x] >> (128 - listed_depth) == 0) continue;
    for (int depth = 1; depth <= listed_depth; ++depth) {
      if (HasLeaf(x, depth)) leaves_[depth].push_back(static_cast<uint32_t>(x));
    }
  }
  while (first_depth_ < listed_depth && leaves_[first_depth_].empty()) ++first_depth_;
}

// At each depth the leaves come first, and `node` counts from the first of them.
int64_t KnuthYao::Sample(Bits& bits) const {
  uint64_t node = bits.Take(first_depth_);
  int depth = first_depth_;
  for (; depth < static_cast<int>(leaves_.size()); ++depth) {
    if (node < leaves_[depth].size()) return bits.Signed(leaves_[depth][node]);
    node = 2 * (node - leaves_[depth].size()) + bits.Take(1);
  }
  // The probabilities add up to 1, so every node at depth 128 is a leaf.
  for (;; ++depth) {
    for (size_t x = 0; x < probabilities_.size(); ++x) {
      if (HasLeaf(x, depth) && node-- == 0) return bits.Signed(static_cast<int64_t>(x));
    }
    node = 2 * node + bits.Take(1);
  }
}

size_t KnuthYao::table_bytes() const {
  size_t bytes = probabilities_.size() * sizeof(Fixed);
  for (const auto& level : leaves_) bytes += level.size() * sizeof(uint32_t);
  return bytes;
}

TableRejection::TableRejection(double sigma)
    : rho_(ScaledRho(sigma, mpf_class((Integer(1) << 128) - 1, kPrecision))) {
  for (const Fixed rho : rho_) leading_.push_back(static_cast<uint8_t>(rho >> 120));
}

int64_t TableRejection::Sample(Bits& bits) const {
  const auto last = static_cast<int64_t>(rho_.size()) - 1;
  for (;;) {
    const int64_t x = static_cast<int64_t>(bits.Below(2 * last + 1)) - last;
    const uint64_t leading = bits.Take(8);
    if (leading > leading_[std::abs(x)]) continue;
    if (leading < leading_[std::abs(x)]) return x;
    const Fixed high = leading << 56 | bits.Take(56);
    if ((high << 64 | bits.Word()) < rho_[std::abs(x)]) return x;
  }
}

}  // namespace offcenter::baselines
