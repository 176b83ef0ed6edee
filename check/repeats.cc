#include "offcenter/check/repeats.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace offcenter::internal {
namespace {

constexpr double kLogClash = -110 * std::numbers::ln2;
constexpr size_t kLongestRun = size_t{1} << 16;
constexpr int kPlaceBits = 16;
// Odd, and otherwise arbitrary: the fractions of the golden ratio and of √3.
constexpr Fingerprint kFactor = Fingerprint{0x9e3779b97f4a7c15} << 64 | 0xbb67ae8584caa73b;

// A permutation in which each bit moves all the others.
Fingerprint Mix(Fingerprint x) {
  for (int round = 0; round < 2; ++round) x = (x ^ x >> 64) * kFactor;
  return x ^ x >> 64;
}

// That some two of `count` runs agree, if two given ones do with the chance exp(log_chance).
double AnyPair(double log_chance, uint64_t count) {
  const auto n = static_cast<double>(count);
  return Bonferroni(log_chance, n * n / 2);
}

}  // namespace

Fingerprints::Fingerprints(std::span<const Integer> values) {
  int sign = 0;  // of the first value that has one
  for (const Integer& value : values) {
    if (sign == 0) sign = sgn(value);
    const size_t limbs = mpz_size(value.get_mpz_t());
    const Fingerprint shape = Fingerprint{2 * limbs + (sgn(value) == sign ? 1 : 0) + 2} << 64;
    up_to_sign = Mix(up_to_sign + shape + mpz_getlimbn(value.get_mpz_t(), 0));
    for (size_t i = 1; i < limbs; ++i)
      up_to_sign = Mix(up_to_sign + mpz_getlimbn(value.get_mpz_t(), static_cast<mp_size_t>(i)));
  }
  exact = sign < 0 ? ~up_to_sign : up_to_sign;
}

void Multiplicities::Add(Fingerprint sample, double log_chance) {
  if (tallies_.size() == kCapacity) return;
  ++tallies_.try_emplace(sample, Tally{0, log_chance}).first->second.count;
  ++count_;
}

Finding Multiplicities::Test(const std::string& noun) const {
  std::vector<Tally> tallies;
  tallies.reserve(tallies_.size());
  for (const auto& entry : tallies_) tallies.push_back(entry.second);
  const bool complete = tallies.size() < kCapacity;
  Finding worst{"repeats", 0, ""};
  KeepWorst(worst, TestClumping(tallies), [&] {
    return Printed("%zu different ones among %s", tallies.size(), complete ? "" : "the first ") +
           std::to_string(count_) + " " + noun + "s";
  });
  if (const Copies copies = TestCopies(tallies); complete && one_law_) {
    KeepWorst(worst, copies.log_p, [&] {
      return "each " + noun + " occurs a multiple of " + std::to_string(copies.factor) + " times";
    });
  }
  // A third share is for a clash of fingerprints.
  worst.log_p = Bonferroni(std::max(worst.log_p, AnyPair(kLogClash, count_)), 3);
  return worst;
}

Replays::Replays(double log_likeliest) : ignores_sign_(log_likeliest < -3) {
  const double log_match = log_likeliest + (ignores_sign_ ? std::numbers::ln2 : 0);
  const bool possible = log_match * kLongestRun < kLogClash;
  length_ = possible ? static_cast<size_t>(std::max(1.0, std::ceil(kLogClash / log_match))) : 0;
  window_.resize(length_);
  for (size_t i = 0; i < length_; ++i) leaving_weight_ *= kFactor;
}

void Replays::Add(const Fingerprints& sample) {
  ++count_;
  if (length_ == 0 || second_end_ != 0) return;
  const Fingerprint entering = ignores_sign_ ? sample.up_to_sign : sample.exact;
  print_ = print_ * kFactor + entering - leaving_weight_ * std::exchange(window_[count_ % length_], entering);
  if (count_ < length_) return;
  places_.resize(size_t{1} << kPlaceBits);
  Place& place = places_[print_ >> (128 - kPlaceBits)];
  for (const Run& run : {place.last, place.least}) {
    if (run.end == 0 || run.print != print_) continue;
    first_end_ = run.end;
    second_end_ = count_;
  }
  place.last = {print_, count_};
  if (place.least.end == 0 || print_ < place.least.print) place.least = place.last;
}

// Whatever came before, each sample of a run matches its partner with at most the likeliest one's chance,
// even where the two runs overlap. So a whole run does with less than the chance of a clash of fingerprints.
Finding Replays::Test(const std::string& noun) const {
  const std::string run = length_ == 1 ? noun : "run of " + std::to_string(length_) + " " + noun + "s";
  if (length_ == 0) return {"replay", 0, "one value is all but certain, so every run comes again"};
  if (second_end_ == 0) return {"replay", 0, "no " + run + " was seen twice"};
  return {"replay", AnyPair(kLogClash + std::numbers::ln2, count_),
          "the " + run + " at " + std::to_string(first_end_ - length_ + 1) + " comes again at " +
              std::to_string(second_end_ - length_ + 1) + (ignores_sign_ ? ", up to sign" : "")};
}

}  // namespace offcenter::internal
