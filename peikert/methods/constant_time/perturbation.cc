#include "offcenter/peikert/methods/constant_time/perturbation.h"

#include <bit>
#include <cmath>

#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/salsa20.h"
#include "offcenter/sampler/core/secret_array.h"

namespace offcenter::internal {

// A scanned draw is undecided with a chance of about 19·W/2^64.
PerturbationIntegers::PerturbationIntegers(size_t count, int log_w, int security)
    : count_(count), width_(Width::Sigma(Integer(Integer(1) << log_w))), security_(security) {
  if (log_w <= 3 && count << log_w <= size_t{1} << 18) {
    scan_.emplace(width_);
    return;
  }
  wide_.emplace(width_, security + 3 + static_cast<int>(std::bit_width(count - 1)));
  if (wide_->max_magnitude() > int64_t{kReach} << log_w) throw Error("a perturbation could pass its reach");
}

uint64_t PerturbationIntegers::Draw(const Key& key, uint8_t* bytes, uint64_t* out) const {
  if (wide_) {
    Rng rng(key);
    wide_->Sample(rng, {reinterpret_cast<int64_t*>(out), count_});
    return 0;
  }
  Salsa20(key, 0, 0, {bytes, KeystreamSize(words() * CenteredScan::kLeadingBytes)});
  return scan_->Invert(bytes, words(), out);
}

std::vector<Integer> PerturbationIntegers::DrawExactly(const Key& key) const {
  Rng rng(key);
  if (wide_) {
    SecretArray<int64_t> words(count_);
    wide_->Sample(rng, words);
    return {words.begin(), words.end()};
  }
  std::vector<Integer> integers(count_);
  for (Integer& integer : integers)
    integer = InvertExactly(width_, {}, {}, CenteredScan::kLeadingBytes, security_, rng).value();
  return integers;
}

double PerturbationIntegers::undecided() const {
  return wide_ ? 0 : static_cast<double>(words()) * scan_->undecided();
}

double PerturbationIntegers::distance() const {
  return static_cast<double>(count_) *
         std::exp2(wide_ ? wide_->distance_log2() : InversionDistanceLog2(security_));
}

size_t PerturbationIntegers::table_bytes() const {
  return wide_ ? wide_->table_bytes() : scan_->table_bytes();
}

}  // namespace offcenter::internal
