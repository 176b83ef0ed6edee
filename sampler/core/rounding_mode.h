// Error bounds on doubles assume rounding to nearest, which a caller may have turned off. Internal.
#pragma once

#include <cfenv>
#include <limits>

namespace offcenter::internal {

// Rounds to nearest, and neither reads nor writes a subnormal number as 0, while it lives.
class NearestRounding {
 public:
  NearestRounding() {
#ifdef __x86_64__
    // Not by fegetround, which misses a mode that was set in the vector unit alone. A trial would cost a
    // microcode assist.
    control_ = __builtin_ia32_stmxcsr();
    if ((control_ & kRounding) == 0) {
      // A program that was linked with -Ofast flushes. The whole environment takes ten times as long.
      if ((control_ & kFlushing) != 0) __builtin_ia32_ldmxcsr(control_ & ~kFlushing);
      return;
    }
#else
    static const volatile double one = 1;
    static const volatile double subnormal = std::numeric_limits<double>::denorm_min();
    if (one + 0x3p-54 > one + 0x1p-54 && subnormal + subnormal > subnormal) return;
#endif
    replaced_ = true;
    std::fegetenv(&previous_);
    std::fesetenv(FE_DFL_ENV);
  }
  NearestRounding(const NearestRounding&) = delete;
  NearestRounding& operator=(const NearestRounding&) = delete;
  ~NearestRounding() {
    if (replaced_) std::fesetenv(&previous_);
#ifdef __x86_64__
    if ((control_ & kFlushing) != 0) __builtin_ia32_ldmxcsr(control_);
#endif
  }

 private:
#ifdef __x86_64__
  static constexpr unsigned kRounding = 0x6000;
  static constexpr unsigned kFlushing = 0x8040;  // flush-to-zero, and denormals-are-zero

  unsigned control_;
#endif
  bool replaced_ = false;
  std::fenv_t previous_;
};

}  // namespace offcenter::internal
