// Takes the draws of one call through the steps, some hundreds at a time. Internal.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <optional>
#include <span>
#include <vector>

#include "offcenter/sampler/core/overlap.h"
#include "offcenter/sampler/core/rounding_mode.h"
#include "offcenter/sampler/dynamic/arguments.h"
#include "offcenter/sampler/dynamic/limits.h"
#include "offcenter/sampler/quantile/wide_step.h"

namespace offcenter::internal::dynamic {

// A piece of the call goes through the series and the narrow step whole. What they leave is checked, and goes
// on to the fine and the wide step. ExactQuery takes whatever is unusual or still open.
class Batch {
 public:
  // It borrows its arguments, and throws for those that all draws share. Given `int64_out`, it refuses a draw
  // that might not fit, and the arguments may overlap that.
  Batch(const Kernels& kernels, const DynamicWidths& widths, const DynamicCenters& centers, size_t count,
        std::optional<std::span<int64_t>> int64_out, DynamicCounters& counters);

  // How many words hold each of `size` draws from `first` on.
  size_t Words(size_t first, size_t size, bool p_is_drawn) const;

  // Writes the draws from `first` on that `digits` is for, `words` words each, and returns how many it made.
  // That is all of them, unless it refused one.
  size_t Draw(size_t first, const Uniforms& digits, uint64_t* out, size_t words);
  void ThrowIfRefused() const;

 private:
  static constexpr size_t kMaxSize = Uniforms::kMaxSize;
  template <typename T>
  using Column = std::array<T, kMaxSize>;

  // Indices within the piece.
  struct List {
    void Add(size_t i) { items[size++] = static_cast<uint32_t>(i); }
    std::span<const uint32_t> all() const { return {items.data(), size}; }

    size_t size = 0;
    Column<uint32_t> items;
  };

  bool HasExactCenters() const { return !centers_.exact_.empty(); }
  const Width& ExactWidth(size_t i) const { return widths_.exact_[widths_.for_all_ ? 0 : first_ + i]; }
  const Integer& Whole(size_t i) const { return wholes_[centers_.for_all_ ? 0 : i]; }
  DoublePair Sigma(size_t i) const;
  // Returns use(width, center), with both exact.
  template <typename Use>
  auto WithExact(size_t i, Use use) const;

  SeriesBatch Load(const Uniforms& digits);
  size_t DecideBySeries(int64_t* values, uint32_t* open) const;
  void Sort(std::span<const uint32_t> open, const Uniforms& digits, int64_t* values);
  bool Check(size_t i);
  void DecideFar(const Uniforms& digits);
  bool DecideWide(size_t k, const Uniform& digits, std::span<const uint8_t> rest);
  void DecideExactly(size_t i, const Uniform& digits);
  void Store(size_t i, __int128_t value);
  void AddWholes();

  const NearestRounding rounding_;
  const Kernels& kernels_;
  const DynamicWidths& widths_;
  const DynamicCenters& centers_;
  const StableInput<double> width_doubles_;
  const StableInput<double> center_doubles_;
  const bool needs_int64_;
  DynamicCounters& counters_;
  // No approximate σ from here up is too small.
  double least_sigma_ = kClearOfLeast;
  std::optional<WideStep> wide_;  // of the width for all, or of the last one
  std::exception_ptr refusal_;

  // The piece.
  size_t first_ = 0;
  size_t size_ = 0;
  uint64_t* out_ = nullptr;
  size_t words_ = 1;
  SeriesBatch doubles_{};
  Column<double> sigma_high_;
  Column<double> sigma_low_;
  Column<double> fractions_;
  std::vector<Integer> wholes_;  // of exact centers, which are added last
  List unusual_;
  // The draws that need their side streams, and for each the whole of its double center and the rest.
  List far_;
  Column<int64_t> far_wholes_;
  FineBatch fine_;
};

}  // namespace offcenter::internal::dynamic
