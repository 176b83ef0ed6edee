#include "offcenter/sampler/core/simd.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string>

#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/fork.h"
#include "offcenter/third_party/highway_targets.h"

#include <hwy/targets.h>

namespace offcenter {
namespace {

constexpr std::array<std::string_view, 4> kNames = {"scalar", "neon", "avx2", "avx512"};

thread_local const ScopedSimd* innermost_scope = nullptr;
constinit const internal::Lazy<int64_t> supported_targets;
constinit const internal::Lazy<Simd> best_allowed;

Simd BestAllowed() {
  const std::vector<Simd> supported = SupportedSimd();
  const char* cap = std::getenv("OFFCENTER_SIMD");
  if (cap == nullptr || *cap == '\0') return supported.back();
  const auto* name = std::find(kNames.begin(), kNames.end(), cap);
  if (name == kNames.end()) throw InvalidArgument("OFFCENTER_SIMD must be scalar, neon, avx2 or avx512");
  return *(std::upper_bound(supported.begin(), supported.end(), static_cast<Simd>(name - kNames.begin())) -
           1);
}

}  // namespace

std::string_view SimdName(Simd simd) { return kNames.at(static_cast<size_t>(simd)); }

std::vector<Simd> SupportedSimd() {
  const int64_t targets = supported_targets.Get([] { return hwy::SupportedTargets() & HWY_TARGETS; });
  std::vector<Simd> supported = {Simd::kScalar};
  if ((targets & HWY_NEON) != 0) supported.push_back(Simd::kNeon);
  if ((targets & HWY_AVX2) != 0) supported.push_back(Simd::kAvx2);
  if ((targets & HWY_AVX3) != 0) supported.push_back(Simd::kAvx512);
  return supported;
}

Simd ActiveSimd() {
  if (innermost_scope != nullptr) return innermost_scope->simd_;
  return best_allowed.Get(BestAllowed);
}

ScopedSimd::ScopedSimd(Simd simd) : simd_(simd), outer_(innermost_scope) {
  const std::vector<Simd> supported = SupportedSimd();
  if (std::find(supported.begin(), supported.end(), simd) == supported.end()) {
    throw InvalidArgument("this processor does not run " + std::string(SimdName(simd)));
  }
  innermost_scope = this;
}

ScopedSimd::~ScopedSimd() { innermost_scope = outer_; }

}  // namespace offcenter
