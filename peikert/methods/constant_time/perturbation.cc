#include "offcenter/peikert/methods/constant_time/perturbation.h"

#include <cmath>

#include "offcenter/sampler/core/salsa20.h"

namespace offcenter::internal {

PerturbationIntegers::PerturbationIntegers(size_t count, int log_w, int security)
    : count_(count), width_(Width::Sigma(Integer(Integer(1) << log_w))), security_(security), scan_(width_) {}

uint64_t PerturbationIntegers::Draw(const Key& key, uint8_t* bytes, uint64_t* out) const {
  Salsa20(key, 0, 0, {bytes, KeystreamSize(words() * CenteredScan::kLeadingBytes)});
  return scan_->Invert(bytes, words(), out);
}

std::vector<Integer> PerturbationIntegers::DrawExactly(const Key& key) const {
  Rng rng(key);
  std::vector<Integer> integers(count_);
  for (Integer& integer : integers)
    integer = InvertExactly(width_, {}, {}, CenteredScan::kLeadingBytes, security_, rng).value();
  return integers;
}

double PerturbationIntegers::undecided() const { return static_cast<double>(words()) * scan_->undecided(); }

double PerturbationIntegers::distance() const {
  return std::ldexp(static_cast<double>(count_), InversionDistanceLog2(security_));
}

size_t PerturbationIntegers::table_bytes() const { return scan_->table_bytes(); }

}  // namespace offcenter::internal
