// Error bounds on doubles assume rounding to nearest, which a caller may have turned off. Internal.
#pragma once

#include <cfenv>
#include <limits>

namespace offcenter::internal {

// Rounds to nearest, and neither reads nor writes a subnormal number as 0, while it lives.
class NearestRounding {
 public:
  NearestRounding() : replaced_(!IsDefault()) {
    if (!replaced_) return;
    std::fegetenv(&previous_);
    std::fesetenv(FE_DFL_ENV);
  }
  NearestRounding(const NearestRounding&) = delete;
  NearestRounding& operator=(const NearestRounding&) = delete;
  ~NearestRounding() {
    if (replaced_) std::fesetenv(&previous_);
  }

 private:
  // Not by fegetround, which misses a mode that was set in x86's vector unit alone.
  static bool IsDefault() {
#ifdef __x86_64__
    // Flush-to-zero, the rounding mode and denormals-are-zero. A trial would cost a microcode assist.
    return (__builtin_ia32_stmxcsr() & 0xe040) == 0;
#else
    static const volatile double one = 1;
    static const volatile double subnormal = std::numeric_limits<double>::denorm_min();
    return one + 0x3p-54 > one + 0x1p-54 && subnormal + subnormal > subnormal;
#endif
  }

  bool replaced_;
  std::fenv_t previous_;
};

}  // namespace offcenter::internal
