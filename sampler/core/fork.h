// Locks and lazy values that survive fork. Internal.
//
// A child has only the thread that forked. So a std::mutex, a std::once_flag or a function's static variable
// that another thread held at that moment blocks it for ever. These take such a lock over instead.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <new>
#include <utility>

namespace offcenter::internal {

// A number, never 0, that tells this process from its ancestors. In a new child the mark reads 0 until the
// next call.
const std::atomic<uint64_t>& GenerationMark();
inline uint64_t Generation() { return GenerationMark(); }

// Holds its lock while it lives. The state is 0 when free, and otherwise names the holder's process.
class ForkSafeLock {
 public:
  explicit ForkSafeLock(std::atomic<uint32_t>& state);
  ForkSafeLock(const ForkSafeLock&) = delete;
  ForkSafeLock& operator=(const ForkSafeLock&) = delete;
  ~ForkSafeLock();

  // Whether a fork cut the last holder short, which may have left its work half done.
  bool taken_over() const { return taken_over_; }

 private:
  std::atomic<uint32_t>& state_;
  bool taken_over_;
};

// A value that is built once, on first use. A static one belongs at namespace scope, as constinit.
template <typename T>
class Lazy {
 public:
  constexpr Lazy() : empty_() {}
  Lazy(const Lazy&) = delete;
  Lazy& operator=(const Lazy&) = delete;
  ~Lazy() {
    if (ready_) value_.~T();
  }

  // If make() throws, the next call tries again.
  template <typename Make>
  const T& Get(Make make) const {
    if (!ready_.load(std::memory_order_acquire)) [[unlikely]] {
      const ForkSafeLock lock(state_);
      if (!ready_) ::new (std::addressof(value_)) T(make());
      ready_ = true;
    }
    return value_;
  }

 private:
  mutable std::atomic<uint32_t> state_ = 0;
  mutable std::atomic<bool> ready_ = false;
  union {
    char empty_;
    mutable T value_;
  };
};

// A cache that one thread uses at a time. A child that finds it in use abandons it, and starts from T().
template <typename T>
class Guarded {
 public:
  // Returns use(the value).
  template <typename Use>
  decltype(auto) With(Use&& use) const {
    const ForkSafeLock lock(state_);
    if (lock.taken_over()) ::new (std::addressof(value_)) T();
    return std::forward<Use>(use)(value_);
  }

 private:
  mutable std::atomic<uint32_t> state_ = 0;
  mutable T value_{};
};

}  // namespace offcenter::internal
