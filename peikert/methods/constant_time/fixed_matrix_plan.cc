// The set-up of FixedMatrix. It runs the error models of ring/ on the public limits, in the order in which
// fixed_matrix.cc runs the kernels. Each model's bounds grow with its inputs' norms, so they hold for every
// vector within the limits, and when a term is left out.
#include <bit>
#include <climits>
#include <cmath>

#include "offcenter/peikert/methods/constant_time/fixed_matrix.h"
#include "offcenter/ring/doubles/transform.h"
#include "offcenter/ring/limbs/constants.h"

namespace offcenter::internal {
namespace {

using Input = FixedMatrix::Input;
using Term = FixedMatrix::Term;

constexpr size_t kMostLimbs = 4;

template <typename Bounds>
constexpr bool kHasDigits = std::is_same_v<Bounds, LimbBounds>;
template <typename Bounds>
using FactorBoundsFor = std::conditional_t<kHasDigits<Bounds>, LimbFactorBounds, FactorBounds>;

double Magic(double quantum) { return 0x1.8p52 * quantum; }

template <typename Bounds>
Bounds BoundsOfInput(const Input& input, Precision precision, size_t n) {
  Bounds bounds;
  if constexpr (kHasDigits<Bounds>) {
    if (input.kind == Input::Kind::kSlots) return Bounds::OfSlots(precision, input.norm, n);
    const long double cut = std::ldexp(1.0L, -int{FixedMatrix::kFractionBits});
    bounds = Bounds::OfCoefficients(precision, input.norm, input.kind == Input::Kind::kReals ? cut : 0, n);
  } else {
    if (input.kind == Input::Kind::kSlots) return Bounds::OfSlots(input.norm);
    bounds = Bounds::OfCoefficients(input.norm, n);
  }
  bounds.AddLevels(n);
  return bounds;
}

// Raises what was measured of a factor to what its limit allows, so that the secret leaves no trace in it.
template <typename Measured>
Measured Widened(Measured bounds, const Term& term, Precision precision, size_t n) {
  using Real = decltype(bounds.largest);
  const Real largest = term.limit * term.scale.UpperDouble() / static_cast<double>(n) * (1 + 0x1p-10);
  bounds.largest = std::max(bounds.largest, largest);
  bounds.norm = bounds.largest * std::sqrt(static_cast<Real>(n)) * kBoundSlack;
  // In limbs the error follows from the exponent, and that from the limit.
  if (!precision.has_digits())
    bounds.error = std::max(bounds.error, largest * (precision == kPlain ? 0x1p-52 : 0x1p-104));
  if constexpr (std::is_same_v<Measured, FactorBounds>) bounds.error_norm = HUGE_VAL;
  return bounds;
}

}  // namespace

FixedMatrix::FixedMatrix(const SlotLayout& layout, Precision precision)
    : layout_(layout), precision_(precision) {
  if (precision.has_digits()) {
    limbs_ = ChooseLimbKernels(layout, precision);
    twiddles_ = layout.Arrange(LimbOctant(layout, precision), precision.limbs);
    return;
  }
  doubles_ = ChooseDoubleKernels(layout, precision.limbs);
  std::vector<double> octant = PairedOctant(layout);
  // Of each root's four doubles, the first two are its high parts.
  for (size_t i = 0; precision == kPlain && i < 2 * layout.octant_size(); ++i)
    octant[i] = octant[i / 2 * 4 + i % 2];
  twiddles_ = layout.Arrange(octant, precision.limbs);
}

template <typename Bounds>
bool FixedMatrix::Plan(const FastTransform& transform, const std::vector<Input>& inputs,
                       const Columns& columns) {
  const size_t n = layout_.n();
  std::vector<Bounds> loaded;
  for (const Input& input : inputs) {
    const Bounds& bounds = loaded.emplace_back(BoundsOfInput<Bounds>(input, precision_, n));
    PlannedInput& plan = inputs_.emplace_back(PlannedInput{input.kind == Input::Kind::kSlots, 0, 0});
    if constexpr (kHasDigits<Bounds>) {
      plan.last_bit = bounds.exponent - precision_.total_bits();
    } else {
      if (!(input.norm < 0x1p51)) return false;  // the words must be narrow
      plan.magic = Magic(bounds.quantum());
    }
  }

  const Slots zero(n);
  for (const std::vector<Term>& terms : columns) {
    PlannedColumn& plan = columns_.emplace_back();
    std::vector<FactorBoundsFor<Bounds>> factors;
    decltype(factors[0].norm + 0) size = 0;
    [[maybe_unused]] long exponent = LONG_MIN;
    for (const Term& term : terms) {
      FastFactor factor =
          transform.MakeFactor(term.entry->empty() ? zero : *term.entry, term.scale, Ball(term.limit, 64));
      factors.push_back(Widened(std::get<FactorBoundsFor<Bounds>>(factor.bounds), term, precision_, n));
      plan.terms.push_back({term.input, std::move(factor.blocks), 0});
      size += loaded[term.input].SizeOfTerm(factors.back());
      if constexpr (kHasDigits<Bounds>)
        exponent = std::max(exponent, loaded[term.input].ExponentOfTerm(factors.back()));
    }
    Bounds sum;
    if constexpr (kHasDigits<Bounds>) {
      sum = Bounds::Sum(precision_, size, exponent);
      for (size_t t = 0; t < terms.size(); ++t)
        plan.terms[t].shift = sum.exponent - loaded[terms[t].input].ExponentOfTerm(factors[t]);
    } else {
      sum = Bounds::Sum(size);
    }
    for (size_t t = 0; t < terms.size(); ++t) sum.AddTerm(loaded[terms[t].input], factors[t], n);
    sum.AddLevels(n);
    if (!(sum.Radius() < 0.5)) return false;
    if constexpr (kHasDigits<Bounds>) {
      plan.split_bit = precision_.total_bits() - sum.exponent;
    } else {
      const double quantum = std::max(sum.quantum(), 1.0);
      plan.magic = Magic(sum.quantum());
      plan.split_bit = std::ilogb(quantum);
    }
  }
  return true;
}

std::optional<FixedMatrix> FixedMatrix::Make(const Transforms& transforms, Precision least,
                                             const std::vector<Input>& inputs,
                                             const std::function<Columns(long)>& columns_at) {
  for (Precision precision = least; precision.limbs <= kMostLimbs; ++precision.limbs) {
    FixedMatrix matrix(transforms.layout(), precision);
    const auto plan = precision == kPlain    ? &FixedMatrix::Plan<PlainBounds>
                      : precision == kPaired ? &FixedMatrix::Plan<PairedBounds>
                                             : &FixedMatrix::Plan<LimbBounds>;
    if ((matrix.*plan)(transforms.At(precision), inputs, columns_at(precision.total_bits() + 8)))
      return matrix;
  }
  return std::nullopt;
}

size_t FixedMatrix::table_bytes() const {
  size_t terms = 0;
  for (const PlannedColumn& column : columns_) terms += column.terms.size();
  return twiddles_.bytes() + layout_.n() * sizeof(uint32_t) + terms * vector_size() * sizeof(double);
}

FixedMatrix::Workspace FixedMatrix::MakeWorkspace() const {
  return {SecretArray<double>((inputs_.size() + 1) * vector_size()), std::vector<BlockTerm>(inputs_.size()),
          std::vector<uint8_t>(inputs_.size())};
}

}  // namespace offcenter::internal
