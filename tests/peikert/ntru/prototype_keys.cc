#include "offcenter/tests/peikert/ntru/prototype_keys.h"

#include <algorithm>
#include <array>
#include <bitset>
#include <cmath>
#include <numbers>
#include <numeric>

#include "offcenter/peikert/ntru/tower.h"
#include "offcenter/ring/inverse.h"
#include "offcenter/sampler/dynamic/dynamic.h"
#include "offcenter/tests/peikert/ntru/slots.h"

namespace offcenter::testing {
namespace {

using Squares = std::vector<double>;

// Of each slot's modulus, over q.
Squares SquaresOf(const Polynomial& polynomial, int64_t q) {
  Squares squares;
  for (const std::complex<double> slot : ToSlots(polynomial))
    squares.push_back(std::norm(slot) / static_cast<double>(q));
  return squares;
}

Squares SquaresOf(const HalfKey& key) {
  Squares sums = SquaresOf(key.f, key.q);
  std::ranges::transform(sums, SquaresOf(key.g, key.q), sums.begin(), std::plus());
  return sums;
}

// Its squared norm is near `share` times q.
Polynomial Gaussian(size_t degree, int64_t q, double share, Rng& rng) {
  Polynomial polynomial(degree);
  const double sigma = std::sqrt(share * static_cast<double>(q) / static_cast<double>(degree));
  Dynamic().Sample(Width::Sigma(sigma), 0, rng, polynomial);
  return polynomial;
}

double Uniform(Rng& rng) { return static_cast<double>(rng() >> 11) * 0x1p-53; }

// With these values at exp(iπ(2j+1)/N) for j < N/2, and rounded to an odd sum.
Polynomial RoundedToOdd(const Slots& half) {
  const size_t degree = 2 * half.size();
  Slots roots;
  for (size_t i = 0; i < 2 * degree; ++i)
    roots.push_back(
        std::polar(1.0, -std::numbers::pi * static_cast<double>(i) / static_cast<double>(degree)));
  Polynomial rounded(degree);
  Squares rests(degree);
  for (size_t m = 0; m < degree; ++m) {
    for (size_t j = 0; j < half.size(); ++j) {
      const std::complex<double> root = roots[(2 * j + 1) * m & (2 * degree - 1)];
      rests[m] += half[j].real() * root.real() - half[j].imag() * root.imag();
    }
    rests[m] /= static_cast<double>(half.size());
    rounded[m] = std::rint(rests[m]);
    rests[m] -= std::rint(rests[m]);
  }
  const auto worst = std::ranges::max_element(rests, {}, [](double rest) { return std::abs(rest); });
  if (std::accumulate(rounded.begin(), rounded.end(), Integer()) % 2 == 0)
    rounded[worst - rests.begin()] += *worst > 0 ? 1 : -1;
  return rounded;
}

constexpr size_t kEach = 16;
constexpr size_t kSums = kEach * kEach;

struct Candidate {
  Polynomial polynomial;
  Squares squares;
};

std::vector<Candidate> SumsOfTwo(size_t degree, int64_t q, Rng& rng) {
  std::vector<Polynomial> terms(2 * kEach);
  for (Polynomial& term : terms) term = Gaussian(degree, q, 1.17 * 1.17 / 4, rng);
  std::vector<Candidate> sums(kSums);
  for (size_t i = 0; i < sums.size(); ++i) {
    Polynomial& sum = sums[i].polynomial = terms[i / kEach];
    for (size_t m = 0; m < degree; ++m) sum[m] += terms[kEach + i % kEach][m];
    sums[i].squares = SquaresOf(sum, q);
  }
  return sums;
}

// g(x^power).
Polynomial Conjugate(const Polynomial& g, size_t power) {
  Polynomial conjugate(g.size());
  for (size_t m = 0; m < g.size(); ++m)
    conjugate[m * power % g.size()] = g[m] * (m * power & g.size() ? -1 : 1);
  return conjugate;
}

}  // namespace

std::optional<NtruKey> HalfKey::Completed() const {
  if (!internal::QuotientMod(g, f, q)) return std::nullopt;
  const std::optional<internal::NtruSolution> solution = internal::SolveNtru(f, g, q);
  if (!solution) return std::nullopt;
  return NtruKey(q, f, g, solution->big_f, solution->big_g);
}

double HalfKey::LongestRow() const {
  double first = 0;
  double second = 0;
  for (const double square : SquaresOf(*this)) {
    first += square;
    second += 1 / square;
  }
  return std::sqrt(std::max(first, second) / static_cast<double>(f.size()));
}

double HalfKey::LongestSlot() const {
  const auto [least, greatest] = std::ranges::minmax(SquaresOf(*this));
  return std::sqrt(std::max(greatest, 1 / least));
}

HalfKey DrawAsLatticeIbe(size_t degree, int64_t q, Rng& rng) {
  HalfKey key = {q, Gaussian(degree, q, 1.36 / 2, rng), Gaussian(degree, q, 1.36 / 2, rng)};
  key.f.back() |= 1;
  key.g.back() |= 1;
  return key;
}

HalfKey DrawAsFalcon(size_t degree, int64_t q, Rng& rng) {
  for (;;) {
    HalfKey key = {q, Gaussian(degree, q, 1.17 * 1.17 / 2, rng), Gaussian(degree, q, 1.17 * 1.17 / 2, rng)};
    if (key.LongestRow() <= 1.17) return key;
  }
}

HalfKey DrawAsAntrag(size_t degree, int64_t q, double alpha, Rng& rng) {
  const double inner = (alpha + 2 / alpha) / 3;
  const double outer = (2 * alpha + 1 / alpha) / 3;
  for (Slots f(degree / 2), g(degree / 2);;) {
    for (size_t j = 0; j < f.size(); ++j) {
      const double radius =
          std::sqrt(static_cast<double>(q) * std::lerp(inner * inner, outer * outer, Uniform(rng)));
      const double angle = std::numbers::pi / 2 * Uniform(rng);
      f[j] = std::polar(radius * std::cos(angle), 2 * std::numbers::pi * Uniform(rng));
      g[j] = std::polar(radius * std::sin(angle), 2 * std::numbers::pi * Uniform(rng));
    }
    HalfKey key = {q, RoundedToOdd(f), RoundedToOdd(g)};
    if (key.LongestSlot() <= alpha) return key;
  }
}

HalfKey DrawAsMitaka(size_t degree, int64_t q, double alpha, Rng& rng) {
  const auto fits = [&](double square) { return square <= alpha * alpha && square * alpha * alpha >= 1; };
  for (std::vector<size_t> order(degree / 2);;) {
    const std::vector<Candidate> firsts = SumsOfTwo(degree, q, rng);
    const std::vector<Candidate> seconds = SumsOfTwo(degree, q, rng);
    // For each slot and each of these levels, the g that reach it.
    constexpr double kLevels = 64;
    std::vector<std::array<std::bitset<kSums>, 17>> reach(degree);
    for (size_t i = 0; i < degree * kSums; ++i) {
      auto& levels = reach[i / kSums];
      const double square = seconds[i % kSums].squares[i / kSums];
      for (size_t level = 0; level < levels.size(); ++level)
        levels[level][i % kSums] = square * kLevels >= static_cast<double>(level);
    }
    for (const Candidate& f : firsts) {
      // Its smallest slots rule out nearly every g.
      std::iota(order.begin(), order.end(), 0);
      std::ranges::sort(order, {}, [&](size_t j) { return f.squares[j]; });
      for (size_t power = 1; power < degree; power += 2) {
        const auto moved = [&](size_t j) { return ((2 * j + 1) * power & (2 * degree - 1)) / 2; };
        std::bitset<kSums> left = ~std::bitset<kSums>();
        for (auto j = order.begin(); left.any() && f.squares[*j] * alpha * alpha < 1; ++j)
          left &= reach[moved(*j)][static_cast<size_t>((1 / (alpha * alpha) - f.squares[*j]) * kLevels)];
        for (size_t i = left.any() ? 0 : kSums; i < kSums; ++i) {
          const auto passes = [&](size_t j) { return fits(f.squares[j] + seconds[i].squares[moved(j)]); };
          if (left[i] && std::ranges::all_of(order, passes))
            return {q, f.polynomial, Conjugate(seconds[i].polynomial, power)};
        }
      }
    }
  }
}

}  // namespace offcenter::testing
