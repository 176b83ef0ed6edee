#include "offcenter/peikert/method_kinds.h"

#include <array>
#include <string>

#include "offcenter/peikert/methods/klein/klein.h"
#include "offcenter/peikert/methods/rounding/perturb_and_round.h"

// An algorithm without a case below must not compile, whatever the build's flags.
#pragma GCC diagnostic error "-Wswitch"

namespace offcenter {
namespace {

using KindGetter = const internal::MethodKind& (*)();

constexpr std::optional<KindGetter> Find(LatticeAlgorithm algorithm) {
  switch (algorithm) {
    case LatticeAlgorithm::kPeikert:
      return &internal::PeikertKind;
    case LatticeAlgorithm::kHybrid:
      return &internal::HybridKind;
    case LatticeAlgorithm::kKlein:
      return &internal::KleinKind;
  }
  return std::nullopt;
}

constexpr size_t CountAlgorithms() {
  size_t count = 0;
  while (Find(static_cast<LatticeAlgorithm>(count))) ++count;
  return count;
}

constexpr auto kAlgorithms = [] {
  std::array<LatticeAlgorithm, CountAlgorithms()> all{};
  for (size_t i = 0; i < all.size(); ++i) all[i] = static_cast<LatticeAlgorithm>(i);
  return all;
}();

}  // namespace

const internal::MethodKind& internal::KindOf(LatticeAlgorithm algorithm) {
  if (const std::optional<KindGetter> kind = Find(algorithm)) return (*kind)();
  throw InvalidArgument("there is no lattice algorithm number " +
                        std::to_string(static_cast<int>(algorithm)));
}

std::span<const LatticeAlgorithm> LatticeAlgorithms() { return kAlgorithms; }

std::string_view NameOf(LatticeAlgorithm algorithm) { return internal::KindOf(algorithm).name(); }

bool HasRounding(LatticeAlgorithm algorithm) { return internal::KindOf(algorithm).has_rounding(); }

}  // namespace offcenter
