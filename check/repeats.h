// Tests that samples come again no more often than chance has it, however often that is. Internal.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "offcenter/check/bounds.h"
#include "offcenter/check/findings.h"
#include "offcenter/sampler/core/rational.h"

namespace offcenter::internal {

// The tests take it that two different samples share one with a chance of at most 2^-110.
using Fingerprint = __uint128_t;

// Of a list of integers, and of the same up to its sign.
struct Fingerprints {
  explicit Fingerprints(std::span<const Integer> values);

  Fingerprint exact = 0;
  Fingerprint up_to_sign = 0;
};

// How often each sample occurs, in any order, until there are too many different ones.
class Multiplicities {
 public:
  // `log_chance` bounds the log of this sample's probability from above.
  void Add(Fingerprint sample, double log_chance);
  // To be called if the samples do not all have one law. Those of different laws need different fingerprints.
  void MixLaws() { one_law_ = false; }
  Finding Test(const std::string& noun) const;

 private:
  static constexpr size_t kCapacity = size_t{1} << 18;

  struct Hash {
    size_t operator()(Fingerprint print) const noexcept { return static_cast<size_t>(print >> 64); }
  };

  std::unordered_map<Fingerprint, Tally, Hash> tallies_;
  uint64_t count_ = 0;
  bool one_law_ = true;
};

// Looks for a run that came before, as after a seed or a counter was used again. The run is long enough for
// that never to happen by chance.
class Replays {
 public:
  // `log_likeliest` bounds the log of the probability of any one sample.
  explicit Replays(double log_likeliest);

  void Add(const Fingerprints& sample);
  Finding Test(const std::string& noun) const;

 private:
  struct Run {
    Fingerprint print = 0;
    uint64_t end = 0;  // 0 while the place is empty
  };

  bool ignores_sign_;
  size_t length_;  // 0 if the law is all but certain
  Fingerprint leaving_weight_ = 1;
  std::vector<Fingerprint> window_;
  Fingerprint print_ = 0;
  // Each place holds the last run that hashed to it, and the least. So near and far replays both show.
  struct Place {
    Run last;
    Run least;
  };
  std::vector<Place> places_;
  uint64_t count_ = 0;
  uint64_t first_end_ = 0;  // of the first run that was seen twice
  uint64_t second_end_ = 0;
};

}  // namespace offcenter::internal
