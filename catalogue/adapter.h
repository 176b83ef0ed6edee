// What the catalogue asks of a sampler, and the one template that answers for all of them. Internal.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "offcenter/catalogue/sampler.h"
#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/memory.h"
#include "offcenter/sampler/core/tables.h"
#include "offcenter/sampler/secret/words.h"

namespace offcenter::internal {

class Adapter {
 public:
  virtual ~Adapter() = default;

  virtual const Width& width() const = 0;
  virtual Guarantee guarantee() const = 0;
  virtual double fallback_log2() const = 0;
  virtual size_t table_bytes() const = 0;
  virtual void SaveTables(Tables& tables) const = 0;

  const catalogue::Entry* entry = nullptr;
  std::optional<AnySampler> held;
  catalogue::Options options;  // also those without effect that a saved file states
  // Whether loading derives the tables anyway, so that comparing them with the file's is nearly free.
  bool derives_tables = false;
};

using ExactCenter = catalogue::IntegerSampler::ExactCenter;

// As IntegerSampler's, for spans of one length that do not overlap.
class IntegerAdapter : public Adapter {
 public:
  virtual Integer Draw(const Rational& center, Rng& rng) const = 0;
  virtual int64_t DrawGuarded(double center, Rng& rng) const = 0;
  virtual void DrawAround(const Rational& center, Rng& rng, std::span<int64_t> out) const = 0;
  virtual void DrawWide(const Rational& center, Rng& rng, size_t count, IntegerVector& out) const = 0;
  virtual void DrawEach(std::span<const double> centers, Rng& rng, std::span<int64_t> out) const = 0;
  virtual void DrawEach(std::span<const int64_t> centers, Rng& rng, std::span<int64_t> out) const = 0;
  virtual void DrawNear(std::span<const double> centers, double radius, const ExactCenter& exact, Rng& rng,
                        IntegerVector& out) const = 0;
  virtual std::vector<Integer> Quantile(std::span<const Rational> centers,
                                        std::span<const Probability> p) const = 0;

  Integer reach;       // no draw lies farther from its center
  Integer int64_room;  // the int64 forms take centers that are smaller than this
};

[[noreturn]] void RefuseAsWhole(double center);

// Throws unless `center` is an integer that fits. Both tests go one way for every such center, so they make
// only a refusal public.
template <typename T>
int64_t WholeCenter(double center) {
  const auto holds = [](bool test) {
    return std::is_same_v<T, HardenedZiggurat> ? secret_word::Reveal(test) : test;
  };
  const int64_t whole = holds(std::abs(center) < 0x1p63) ? static_cast<int64_t>(center) : 0;
  // By the bits, since a thread may read subnormal numbers as 0.
  if (holds(std::bit_cast<uint64_t>(static_cast<double>(whole)) << 1 != std::bit_cast<uint64_t>(center) << 1))
    RefuseAsWhole(center);
  return whole;
}

template <typename T, typename Base>
class Adapted : public Base {
 public:
  explicit Adapted(const T& sampler) : sampler_(sampler) {
    if constexpr (std::is_constructible_v<AnySampler, T>) this->held.emplace(sampler);
  }

  const Width& width() const override { return sampler_.width(); }
  Guarantee guarantee() const override {
    if constexpr (requires { sampler_.guarantee(); }) return sampler_.guarantee();
    return {sampler_.distance_log2(), -INFINITY, sampler_.distance_log2()};
  }
  double fallback_log2() const override {
    if constexpr (requires { sampler_.fallback_log2(); }) return sampler_.fallback_log2();
    return 0;
  }
  size_t table_bytes() const override { return sampler_.table_bytes(); }
  void SaveTables(Tables& tables) const override {
    if constexpr (requires { sampler_.SaveTables(tables); }) sampler_.SaveTables(tables);
  }

 protected:
  const T sampler_;
};

// T has Sample for a Rational center, singly and into int64, and for a span of centers: of int64 if it takes
// only integers, or else of doubles. If its draws can leave int64, it also has Sample into an IntegerVector.
// Whatever else it offers is found and used.
template <typename T>
class AdaptedOverZ : public Adapted<T, IntegerAdapter> {
  using Adapted<T, IntegerAdapter>::sampler_;
  static constexpr bool kCentered =
      requires(const T& sampler, std::span<const int64_t> centers, Rng& rng, std::span<int64_t> out) {
    sampler.Sample(centers, rng, out);
  };

 public:
  explicit AdaptedOverZ(const T& sampler) : Adapted<T, IntegerAdapter>(sampler) {
    if constexpr (requires { sampler.max_magnitude(); }) {
      this->reach = sampler.max_magnitude();
    } else {
      // No inversion goes farther than 34σ + 1. The constant is above 1/√(2π).
      const Rational per_unit = sampler.width().is_s() ? Rational(0.3989422805) : Rational(1);
      this->reach = Rational(34 * per_unit.mpq() * sampler.width().value().mpq()).Floor() + 2;
    }
    this->int64_room = (Integer(1) << 63) - this->reach;
  }

  Integer Draw(const Rational& center, Rng& rng) const override { return sampler_.Sample(center, rng); }

  int64_t DrawGuarded(double center, Rng& rng) const override {
    if constexpr (!kCentered && requires { sampler_.SampleGuarded(center, rng); }) {
      return sampler_.SampleGuarded(center, rng);
    } else if constexpr (requires { sampler_.SampleGuarded(int64_t{}, rng); }) {
      return sampler_.SampleGuarded(WholeCenter<T>(center), rng);
    } else if constexpr (std::is_same_v<T, HardenedZiggurat>) {
      return sampler_.Sample(WholeCenter<T>(center), rng);  // it never allocates
    } else {
      const MemoryGuard memory;
      return sampler_.Sample(center, rng);
    }
  }

  void DrawAround(const Rational& center, Rng& rng, std::span<int64_t> out) const override {
    sampler_.Sample(center, rng, out);
  }

  void DrawWide(const Rational& center, Rng& rng, size_t count, IntegerVector& out) const override {
    if constexpr (requires { sampler_.Sample(center, rng, count, out); }) {
      sampler_.Sample(center, rng, count, out);
    } else {
      // Shifting the center by an integer shifts the draw by as much.
      const Integer whole = center.Floor();
      DrawAround(Rational(center.mpq() - whole), rng, out.ResetInt64(count));
      out.Add(whole);
    }
  }

  void DrawEach(std::span<const double> centers, Rng& rng, std::span<int64_t> out) const override {
    if constexpr (kCentered) {
      std::transform(centers.begin(), centers.end(), out.begin(), WholeCenter<T>);
      sampler_.Sample(std::span<const int64_t>(out), rng, out);
    } else {
      sampler_.Sample(centers, rng, out);
    }
  }

  void DrawEach(std::span<const int64_t> centers, Rng& rng, std::span<int64_t> out) const override {
    if constexpr (kCentered) {
      sampler_.Sample(centers, rng, out);
    } else {
      // Shifting the center by an integer shifts the draw by as much.
      sampler_.Sample(Rational(), rng, out);
      bool overflow = false;
      for (size_t i = 0; i < out.size(); ++i) overflow |= __builtin_add_overflow(out[i], centers[i], &out[i]);
      if (overflow) throw OutOfRange("a draw does not fit int64");
    }
  }

  void DrawNear(std::span<const double> centers, double radius, const ExactCenter& exact, Rng& rng,
                IntegerVector& out) const override {
    if constexpr (requires { sampler_.SampleNear(centers, radius, exact, rng, out); })
      return sampler_.SampleNear(centers, radius, exact, rng, out);
    // With a greater radius, some draw of a long batch would be left open.
    if (radius <= 0x1p-29 && std::ranges::all_of(centers, [](double c) { return std::abs(c) < 0x1p52; })) {
      if constexpr (requires { sampler_.SampleUncertain(centers, radius, rng, {}); }) {
        const uint64_t position = rng.position();
        if (sampler_.SampleUncertain(centers, radius, rng, out.ResetInt64(centers.size()))) return;
        rng.Seek(position);
      } else if constexpr (std::is_same_v<T, Isochronous>) {
        return DrawAtBothEnds(centers, radius, exact, rng, out.ResetInt64(centers.size()));
      }
    }
    std::vector<Integer> draws(centers.size());
    for (size_t i = 0; i < draws.size(); ++i) draws[i] = Draw(exact(i), rng);
    out.Assign(draws);
  }

  std::vector<Integer> Quantile(std::span<const Rational> centers,
                                std::span<const Probability> p) const override {
    if constexpr (requires { sampler_.Quantile(centers, p); }) return sampler_.Quantile(centers, p);
    throw InvalidArgument(std::string(this->entry->name) + " has no quantile");
  }

 private:
  // An inversion grows with the center, so a draw that is the same at both ends is that of all between.
  void DrawAtBothEnds(std::span<const double> centers, double radius, const ExactCenter& exact, Rng& rng,
                      std::span<int64_t> out) const {
    SecretArray<double> ends(centers.size());
    SecretArray<int64_t> upper(centers.size());
    const auto draw = [&](double side, std::span<int64_t> draws) {
      // The extra reach covers the rounding here, in any mode.
      for (size_t i = 0; i < ends.size(); ++i)
        ends[i] = centers[i] + side * (radius + (std::abs(centers[i]) + 1) * 0x1p-51);
      sampler_.Sample(std::span<const double>(ends), rng, draws);
    };
    draw(1, upper);
    const uint64_t end = rng.position();
    const auto seek = [&](size_t i) { rng.Seek(end - (out.size() - i) * sampler_.leading_bytes()); };
    seek(0);
    draw(-1, out);
    for (size_t i = 0; i < out.size(); ++i) {
      if (out[i] == upper[i]) continue;
      seek(i);
      out[i] = Draw(exact(i), rng).get_si();
      seek(out.size());
    }
  }
};

}  // namespace offcenter::internal
