// Arithmetic on subnormal numbers is slow on many processors, and would show. Internal.
#pragma once

#include <cstdint>

namespace offcenter::internal {

// While it lives, they are read and written as 0. The transform's error bounds allow for that.
class FlushSubnormals {
 public:
  FlushSubnormals() : previous_(Control()) { SetControl(previous_ | kFlush); }
  FlushSubnormals(const FlushSubnormals&) = delete;
  FlushSubnormals& operator=(const FlushSubnormals&) = delete;
  ~FlushSubnormals() { SetControl(previous_); }

#if defined(__x86_64__)
  // Without a fused multiply-add in hardware, the C library computes one with branches.
  static bool IsProcessorFit() { return __builtin_cpu_supports("fma"); }

 private:
  static constexpr uint64_t kFlush = 0x8040;
  static uint64_t Control() { return __builtin_ia32_stmxcsr(); }
  static void SetControl(uint64_t bits) { __builtin_ia32_ldmxcsr(static_cast<uint32_t>(bits)); }
#elif defined(__aarch64__)
  static bool IsProcessorFit() { return true; }

 private:
  static constexpr uint64_t kFlush = uint64_t{1} << 24;
  static uint64_t Control() {
    uint64_t bits = 0;
    __asm__ __volatile__("mrs %0, fpcr" : "=r"(bits));
    return bits;
  }
  static void SetControl(uint64_t bits) { __asm__ __volatile__("msr fpcr, %0" : : "r"(bits) : "memory"); }
#else
  static bool IsProcessorFit() { return false; }

 private:
  static constexpr uint64_t kFlush = 0;
  static uint64_t Control() { return 0; }
  static void SetControl(uint64_t /*bits*/) {}
#endif

  uint64_t previous_;
};

}  // namespace offcenter::internal
