#include "offcenter/sampler/ziggurat/ziggurat.h"

#include <algorithm>
#include <array>
#include <string>

#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/memory.h"
#include "offcenter/sampler/core/overlap.h"
#include "offcenter/sampler/core/salsa20.h"
#include "offcenter/sampler/core/tables.h"
#include "offcenter/sampler/core/words.h"
#include "offcenter/sampler/ziggurat/core_kernel.h"
#include "offcenter/sampler/ziggurat/height_check.h"
#include "offcenter/sampler/ziggurat/partition.h"

namespace offcenter {
namespace {

using internal::ziggurat::HeightCheck;
using internal::ziggurat::Layout;
using internal::ziggurat::Partition;

// Returns the number of rectangles.
int Validate(const Width& width, const ZigguratOptions& options, bool as_component) {
  internal::RequireSecurity(options.security, as_component ? internal::kMaxComponentSecurity : kMaxSecurity);
  RequireSigmaIn(width, "ziggurat", "0.3", as_component ? "2^8192" : "2^4096",
                 "twin, lazy and taylor go down to 0.1");
  if (options.precompute_rho) {
    RequireSigmaIn(width, "ziggurat with precomputed rho", "0.3", "2^18", "", "leave that option off");
  }
  const int rectangles = options.rectangles.value_or(Ziggurat::kDefaultRectangles);
  if (rectangles < Ziggurat::kMinRectangles || rectangles > Ziggurat::kMaxRectangles) {
    throw OutOfRange("rectangles must be from " + std::to_string(Ziggurat::kMinRectangles) + " to " +
                     std::to_string(Ziggurat::kMaxRectangles) + ", got " + std::to_string(rectangles));
  }
  return rectangles;
}

// Keystream on the stack, which is wiped on any way out.
struct WipedOnExit {
  ~WipedOnExit() { internal::Wipe(data, size); }

  uint8_t* data;
  size_t size;
};

[[noreturn]] void RefuseInt64(const Width& width) {
  throw OutOfRange(width.Describe() +
                   " gives draws that do not fit 64 bits; use SampleInteger or an IntegerVector");
}

[[noreturn, gnu::noinline]] void RefuseSum(int64_t center) {
  throw OutOfRange("a draw around " + std::to_string(center) + " does not fit 64 bits; ask for an Integer");
}

const Integer& RequireInteger(const Rational& center) {
  if (!center.IsInteger()) {
    throw InvalidArgument("ziggurat takes integer centers, got " + center.ToDecimal(17) +
                          "; twin, lazy, taylor and dynamic take any center");
  }
  return center.numerator();
}

}  // namespace

class Ziggurat::Impl {
 public:
  Impl(const Width& width, const ZigguratOptions& options, bool as_component)
      : given(options),
        partition(width, options.security, Validate(width, options, as_component)),
        height_check(partition, options.straight_line, options.precompute_rho),
        fits_int64(width.CompareSigma(0x1p49) <= 0),
        kernel(ChooseCoreKernel(partition)) {}
  Impl(const Impl&) = delete;
  Impl& operator=(const Impl&) = delete;

  void RequireInt64() const {
    if (partition.words() > 1) [[unlikely]]
      RefuseInt64(partition.width());
  }

  // The draw whose leading bytes are `trial`, at `position` in the main stream.
  template <bool kGuarded = false, typename Number>
  void Draw(const uint8_t* trial, const Rng& rng, uint64_t position, Number& x) const {
    const auto cell = partition.Locate(trial);
    if (cell && partition.InCore(*cell)) [[likely]] {
      partition.layout().Value(trial, cell->column, x);
    } else if constexpr (kGuarded) {
      const MemoryGuard memory;
      DrawSlowly(trial, rng, position, x);
    } else {
      DrawSlowly(trial, rng, position, x);
    }
  }

  template <bool kGuarded>
  int64_t DrawNext(Rng& rng) const {
    RequireInt64();
    const Rng::Leading leading = rng.Take(partition.layout().bytes, 1);
    int64_t x = 0;
    Draw<kGuarded>(leading.bytes, rng, leading.position, x);
    return x;
  }

  // As many draws as `out` has room for.
  void Fill(Rng& rng, std::span<uint64_t> out) const {
    using internal::ziggurat::kKernelReach;
    using internal::ziggurat::kKernelStep;
    const size_t bytes = partition.layout().bytes;
    const size_t words = partition.words();
    static_assert(kKernelReach <= Rng::kSpareBytes);
    std::array<uint16_t, internal::ziggurat::kKernelBatch> unsettled;
    while (!out.empty()) {
      const Rng::Leading leading = rng.Take(bytes, std::min(out.size() / words, unsettled.size()));
      const size_t bulk = leading.draws / kKernelStep * kKernelStep;
      if (bulk > 0) {
        const size_t count = kernel(partition, leading.bytes, bulk, out.data(), unsettled.data());
        DrawUnsettled(rng, leading, std::span(unsettled).first(count), out);
      }
      for (size_t i = bulk; i < leading.draws; ++i)
        WithDraw(out, i,
                 [&](auto& x) { Draw(leading.bytes + i * bytes, rng, leading.position + i * bytes, x); });
      out = out.subspan(leading.draws * words);
    }
  }

  const ZigguratOptions given;
  const Partition partition;
  const HeightCheck height_check;
  const bool fits_int64;
  const internal::ziggurat::CoreKernel kernel;

 private:
  // Calls write(x) with the place of draw i.
  template <typename Write>
  void WithDraw(std::span<uint64_t> out, size_t i, const Write& write) const {
    std::span<uint64_t> x = out.subspan(i * partition.words(), partition.words());
    if (x.size() > 1) return write(x);
    write(reinterpret_cast<int64_t&>(x[0]));
  }

  // Nearly all of them need their side streams, and a block in each lane costs little more than one.
  void DrawUnsettled(const Rng& rng, const Rng::Leading& leading, std::span<const uint16_t> draws,
                     std::span<uint64_t> out) const {
    constexpr size_t kMost = 32;
    const size_t bytes = partition.layout().bytes;
    std::array<uint64_t, kMost> nonces;
    std::array<uint8_t, kMost * internal::kSalsa20Block> blocks;
    const WipedOnExit wiped = {blocks.data(), std::min(kMost, draws.size()) * internal::kSalsa20Block};
    for (size_t first = 0; first < draws.size(); first += kMost) {
      const size_t count = std::min(kMost, draws.size() - first);
      for (size_t k = 0; k < count; ++k) nonces[k] = leading.position + draws[first + k] * bytes + 1;
      internal::Salsa20FirstBlocks(rng.side_key(), std::span(nonces).first(count), blocks.data());
      for (size_t k = 0; k < count; ++k) {
        const size_t i = draws[first + k];
        WithDraw(out, i, [&](auto& x) {
          DrawWithSideStream(leading.bytes + i * bytes,
                             SideStream(rng.side_key(), nonces[k] - 1, &blocks[k * internal::kSalsa20Block]),
                             x);
        });
      }
    }
  }

  // Apart, so that a single draw's common path needs no room for the stream.
  template <typename Number>
  [[gnu::noinline]] void DrawSlowly(const uint8_t* trial, const Rng& rng, uint64_t position,
                                    Number& x) const {
    DrawWithSideStream(trial, rng.Side(position), x);
  }

  template <typename Number>
  [[gnu::noinline]] void DrawWithSideStream(const uint8_t* trial, SideStream&& side, Number& x) const {
    const Layout& layout = partition.layout();
    std::array<uint8_t, Rng::kMaxLeadingBytes> retry;
    WipedOnExit wiped = {retry.data(), 0};
    for (;; trial = retry.data()) {
      const auto cell = partition.Locate(trial);
      if (cell && (partition.InCore(*cell) || height_check.Passes(trial, *cell, side))) {
        layout.Value(trial, cell->column, x);
        return;
      }
      wiped.size = layout.bytes;
      side.Fill({retry.data(), layout.bytes});
    }
  }
};

Ziggurat::Ziggurat(const Width& width, const ZigguratOptions& options)
    : impl_(std::make_shared<const Impl>(width, options, false)) {}

Ziggurat::Ziggurat(internal::AsComponent, const Width& width, const ZigguratOptions& options)
    : impl_(std::make_shared<const Impl>(width, options, true)) {}

Ziggurat Ziggurat::WithMemoryBudget(const Width& width, size_t bytes, const ZigguratOptions& options) {
  ZigguratOptions fitted = options;
  int rectangles = Validate(width, options, false);
  size_t rho_bytes = 0;
  if (options.precompute_rho) rho_bytes = HeightCheck::RhoTableBytes(width, options.security);
  while (rectangles > kMinRectangles && Partition::TableBytes(rectangles) + rho_bytes > bytes) {
    rectangles = std::max(rectangles / 2, kMinRectangles);
  }
  if (const size_t needed = Partition::TableBytes(rectangles) + rho_bytes; needed > bytes) {
    throw OutOfRange("a memory budget of " + std::to_string(bytes) +
                     " bytes is too small: this ziggurat needs " + std::to_string(needed));
  }
  fitted.rectangles = rectangles;
  return Ziggurat(width, fitted);
}

int64_t Ziggurat::Sample(Rng& rng) const { return impl_->DrawNext<false>(rng); }

int64_t Ziggurat::SampleGuarded(int64_t center, Rng& rng) const {
  return Add(center, impl_->DrawNext<true>(rng));
}

void Ziggurat::Sample(Rng& rng, std::span<int64_t> out) const {
  impl_->RequireInt64();
  impl_->Fill(rng, {reinterpret_cast<uint64_t*>(out.data()), out.size()});
}

void Ziggurat::Sample(Rng& rng, size_t count, IntegerVector& out) const {
  impl_->Fill(rng, out.Reset(count, words()));
}

Integer Ziggurat::SampleInteger(Rng& rng) const {
  Integer x;
  SampleInteger(rng, {&x, 1});
  return x;
}

void Ziggurat::SampleInteger(Rng& rng, std::span<Integer> out) const {
  std::array<uint64_t, 1024> buffer;
  const size_t each = words();
  while (!out.empty()) {
    const size_t count = std::min(out.size(), buffer.size() / each);
    const std::span<uint64_t> draws(buffer.data(), count * each);
    impl_->Fill(rng, draws);
    for (size_t i = 0; i < count; ++i) internal::LoadWords(draws.subspan(i * each, each), out[i]);
    internal::Wipe(draws.data(), draws.size_bytes());
    out = out.subspan(count);
  }
}

int64_t Ziggurat::Add(int64_t center, int64_t draw) {
  int64_t sum = 0;
  if (__builtin_add_overflow(center, draw, &sum)) RefuseSum(center);
  return sum;
}

Integer Ziggurat::Sample(const Rational& center, Rng& rng) const {
  const Integer& integer = RequireInteger(center);
  return integer + SampleInteger(rng);
}

void Ziggurat::Sample(const Rational& center, Rng& rng, std::span<int64_t> out) const {
  if (!RequireInteger(center).fits_slong_p()) {
    throw OutOfRange("the center " + center.ToDecimal() + " does not fit 64 bits; ask for an Integer");
  }
  const int64_t shift = center.numerator().get_si();
  Sample(rng, out);
  if (shift == 0) return;
  for (int64_t& x : out) x = Add(shift, x);
}

void Ziggurat::Sample(const Rational& center, Rng& rng, size_t count, IntegerVector& out) const {
  const Integer& shift = RequireInteger(center);
  Sample(rng, count, out);
  out.Add(shift);
}

void Ziggurat::Sample(std::span<const int64_t> centers, Rng& rng, std::span<int64_t> out) const {
  if (centers.size() != out.size()) {
    throw InvalidArgument("there are " + std::to_string(centers.size()) + " centers, but room for " +
                          std::to_string(out.size()) + " draws");
  }
  // In place, each center is read before its draw is written.
  const StableInput stable(centers, centers.data() == out.data() ? out.first(0) : out);
  std::array<int64_t, 512> draws;
  for (size_t start = 0; start < out.size(); start += draws.size()) {
    const size_t count = std::min(draws.size(), out.size() - start);
    Sample(rng, {draws.data(), count});
    for (size_t i = 0; i < count; ++i) out[start + i] = Add(stable.values()[start + i], draws[i]);
    internal::Wipe(draws.data(), count * sizeof(int64_t));
  }
}

const Width& Ziggurat::width() const { return impl_->partition.width(); }

int Ziggurat::security() const { return impl_->partition.security(); }

int Ziggurat::rectangles() const { return static_cast<int>(impl_->partition.layout().rows); }

ZigguratOptions Ziggurat::options() const {
  ZigguratOptions filled = impl_->given;
  filled.rectangles = rectangles();
  return filled;
}

void Ziggurat::SaveTables(internal::Tables& tables) const {
  const Partition& partition = impl_->partition;
  const uint32_t rows = partition.layout().rows;
  internal::Table& table = tables.Add({"ziggurat.rows", 1, internal::NumberType::kInteger}, rows + 3);
  table.AddInteger(static_cast<int64_t>(partition.peak()));
  table.AddInteger(partition.layout().position_bits);
  table.AddInteger(partition.layout().offset_bits);
  for (uint32_t row = 0; row < rows; ++row) table.AddInteger(partition.columns()[row]);
}

size_t Ziggurat::words() const { return impl_->partition.words(); }

bool Ziggurat::fits_int64() const { return impl_->fits_int64; }

Integer Ziggurat::max_magnitude() const { return impl_->partition.MaxMagnitude(); }

size_t Ziggurat::leading_bytes() const { return impl_->partition.layout().bytes; }

double Ziggurat::distance_log2() const { return -security(); }

size_t Ziggurat::table_bytes() const {
  return Partition::TableBytes(rectangles()) + impl_->height_check.table_bytes();
}

}  // namespace offcenter
