// Any sampler of the catalogue behind one set of calls.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "offcenter/catalogue/entry.h"
#include "offcenter/peikert/gadget/coset/coset_sampler.h"
#include "offcenter/peikert/gadget/preimage.h"
#include "offcenter/peikert/lattice_sampler.h"
#include "offcenter/peikert/ntru/preimage.h"
#include "offcenter/sampler/cdt/cdt.h"
#include "offcenter/sampler/core/integer_vector.h"
#include "offcenter/sampler/core/rng.h"
#include "offcenter/sampler/hardened/hardened_ziggurat.h"
#include "offcenter/sampler/hardened/isochronous.h"
#include "offcenter/sampler/quantile/probability.h"
#include "offcenter/sampler/ziggurat/ziggurat.h"

namespace offcenter {

// It grows with each new kind of sampler, so give a std::visit over it a generic case.
using AnySampler = std::variant<Cdt, Ziggurat, HardenedZiggurat, Isochronous, LatticeSampler, PreimageSampler,
                                GadgetPreimageSampler, GadgetCosetSampler>;

namespace internal {
class Adapter;
class IntegerAdapter;
}  // namespace internal
}  // namespace offcenter

namespace offcenter::catalogue {

// Immutable, cheap to copy, and safe to share between threads.
class Sampler {
 public:
  explicit Sampler(const AnySampler& sampler);
  // A move is a copy, so that none is ever empty.
  Sampler(const Sampler&) = default;
  Sampler& operator=(const Sampler&) = default;

  const Entry& entry() const;
  // Those that have an effect, with the defaults filled in, so that they build this sampler in any release.
  Options options() const;
  const Width& width() const;
  int security() const;
  // Over Z, and for a gadget's digits, this is of one draw. The ratio's logarithm over Z is -∞.
  Guarantee guarantee() const;
  double distance_log2() const { return guarantee().distance_log2; }
  // log₂ of the bound on the chance that a constant-time vector takes variable time; 0 for all others.
  double fallback_log2() const;
  size_t table_bytes() const;
  // Lines of "name: value", as --describe prints them. None shows a coefficient of a basis or a key. With a
  // number of queries it has their total cost too. A variant is for a gadget key.
  std::string Describe(std::optional<double> queries = std::nullopt, const GadgetVariant& variant = {}) const;

  // The sampler inside if it is a T, such as Cdt, LatticeSampler or TrapdoorSampler, or else null.
  template <typename T>
  const T* As() const {
    const auto inside = []<typename Held>(const Held& held) -> const T* {
      if constexpr (std::is_base_of_v<T, Held>) return &held;
      return nullptr;
    };
    return held() == nullptr ? nullptr : std::visit(inside, *held());
  }
  // Throws InvalidArgument for `dynamic`, whose own class has no width.
  AnySampler ToAny() const;
  // Throws InvalidArgument, naming what it is, unless it is of this domain.
  const Sampler& Expect(Domain domain) const;

  // For the store.
  explicit Sampler(std::shared_ptr<const internal::Adapter> adapter) : adapter_(std::move(adapter)) {}
  const internal::Adapter& adapter() const { return *adapter_; }

 private:
  const AnySampler* held() const;

  std::shared_ptr<const internal::Adapter> adapter_;
};

// Equal centers give equal draws, whichever call they come through. The int64 forms throw OutOfRange where a
// draw might not fit. `centers` and `out` have one length, and may overlap.
class IntegerSampler : public Sampler {
 public:
  // Throws as RequireUsed does.
  IntegerSampler(const Entry& entry, const Width& width, const Options& options = {});
  // Throws InvalidArgument for a sampler of another domain.
  explicit IntegerSampler(const Sampler& sampler);

  Integer Draw(const Rational& center, Rng& rng) const;
  // The quickest single draw. It is as under a MemoryGuard, which only the draws that may allocate pay for.
  int64_t DrawGuarded(double center, Rng& rng) const {
    return cdt_ != nullptr ? cdt_->SampleGuarded(center, rng) : DrawByAdapter(center, rng);
  }
  void DrawAround(const Rational& center, Rng& rng, std::span<int64_t> out) const;
  // At any width and center.
  void DrawAround(const Rational& center, Rng& rng, size_t count, IntegerVector& out) const;
  void DrawEach(std::span<const double> centers, Rng& rng, std::span<int64_t> out) const;
  void DrawEach(std::span<const int64_t> centers, Rng& rng, std::span<int64_t> out) const;
  // At any width and for any centers. Each is within `radius` of its double, and exact(i) is called where
  // that leaves a draw open. The radius may be infinite.
  using ExactCenter = std::function<Rational(size_t)>;
  void DrawNear(std::span<const double> centers, double radius, const ExactCenter& exact, Rng& rng,
                IntegerVector& out) const;

  // For each center and p, the least v with p < P(X ≤ v). Throws InvalidArgument unless entry().has_quantile.
  std::vector<Integer> Quantile(std::span<const Rational> centers, std::span<const Probability> p) const;

  // Whether every draw around a center of this size, or a smaller one, fits int64.
  bool FitsInt64(const Rational& center) const;
  // Whether the int64 forms take such a center. Some samplers stop a little earlier.
  bool DrawsInt64(const Rational& center) const;
  // What each draw takes from the main stream, if entry().seekable.
  std::optional<uint64_t> stride() const;

 private:
  int64_t DrawByAdapter(double center, Rng& rng) const;

  const internal::IntegerAdapter* draws_;
  const Cdt* cdt_;  // a virtual call would take as long as its draw
};

}  // namespace offcenter::catalogue
