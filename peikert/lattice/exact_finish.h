// How every method ends a draw that its fast route left open: Arb finds the coordinates, and FLINT the
// vector. Internal.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "offcenter/peikert/lattice/method.h"
#include "offcenter/sampler/core/ball.h"
#include "offcenter/sampler/core/fork.h"
#include "offcenter/sampler/core/wiped_numbers.h"

namespace offcenter::internal {

// A method's factors in Arb, by precision. They are computed on first need, as most samplers never have any.
template <typename T>
class FactorCache {
 public:
  // Doubles the precision from `first` on until attempt(factors) has an answer. make(precision) gives a T, or
  // nothing if that precision is too low.
  template <typename Make, typename Attempt>
  auto Refine(long first, std::string_view task, const Make& make, const Attempt& attempt) const {
    return internal::Refine(first, task, [&](long precision) {
      const T* factors = known_.With([&](Known& known) -> const T* {
        if (const auto found = known.lower_bound(precision); found != known.end()) return &found->second;
        std::optional<T> made = make(precision);
        return made ? &known.emplace(precision, *std::move(made)).first->second : nullptr;
      });
      return factors != nullptr ? attempt(*factors) : std::nullopt;
    });
  }

  void Adopt(long precision, T factors) const {
    known_.With([&](Known& known) { known.emplace(precision, std::move(factors)); });
  }
  // The greatest precision so far, or `otherwise`.
  long Highest(long otherwise) const {
    return known_.With([&](const Known& known) { return known.empty() ? otherwise : known.rbegin()->first; });
  }

 private:
  using Known = std::map<long, T>;

  Guarded<Known> known_;
};

// The vector of a draw is its lattice point, less the center if that is a coset's.
inline void WriteVector(std::vector<Integer> point, const Center& center, IntegerVector& out) {
  WipedNumbers<Integer> vector(std::move(point));
  for (size_t m = 0; center.is_coset() && m < center.zero_from(); ++m) vector[m] -= center[m].numerator();
  out.Assign(vector);
}

// Returns whether it took a product.
inline bool WriteExactly(const DrawRequest& request, const Basis& basis, std::span<const Integer> z) {
  if (request.coordinates != nullptr) request.coordinates->Assign(z);
  if (request.vector != nullptr) WriteVector(basis.Combine(z), *request.center, *request.vector);
  return request.vector != nullptr;
}

}  // namespace offcenter::internal
