// The error bound. The transform bounds the error of each coefficient of y_i plus the raised integers. A slot
// of the rests is then off by at most N times that, and by ring_route.cc the tree enlarges no error, and adds
// its own.
#include "offcenter/peikert/methods/klein/limb_route.h"

#include <bit>
#include <cmath>
#include <utility>

namespace offcenter::internal::klein {
namespace {

// Half of the numbers now stand twice, so a Euclidean norm grows by at most √2, and a 1-norm by at most 2.
template <typename Bounds>
void Duplicate(Bounds& bounds) {
  constexpr double kGrowth = 1.4143;
  bounds.error *= kGrowth;
  if constexpr (std::is_same_v<Bounds, LimbBounds>) {
    bounds.norm *= kGrowth;
  } else {
    bounds.high *= kGrowth;
  }
  if constexpr (std::is_same_v<Bounds, PairedBounds>) bounds.low *= kGrowth;
  if constexpr (std::is_same_v<Bounds, PlainBounds>) {
    bounds = {bounds.high, bounds.error};
  } else {
    bounds.one_norm *= 2;
  }
}

// With the names of ball_factors.h, let e and o be what the offsets add to a node's halves. The even half's
// center moves by -λ·ζ·o, so the node's slots move by e + (1 - λ)·ζ·o and e - (1 + λ)·ζ·o. These factors of o
// go into the node's `count` slots, from `first` on. Returns the slopes after its own.
const Ball* FillLevels(const BallFactors& factors, const Ball* slopes, size_t first, size_t count,
                       std::span<Slots> levels) {
  const size_t half = count / 2;
  if (half == 0) return slopes;
  Slots& level = levels[std::countr_zero(half)];
  for (size_t j = 0; j < half; ++j) {
    acb_ptr upper = level[first + half + j];
    acb_mul_arb(upper, factors.Root(count, j), slopes[j], factors.precision());
    acb_neg(upper, upper);
    acb_add(level[first + j], upper, factors.Root(count, j), factors.precision());
    acb_sub(upper, upper, factors.Root(count, j), factors.precision());
  }
  return FillLevels(factors, FillLevels(factors, slopes + half, first + half, half, levels), first, half,
                    levels);
}

}  // namespace

struct LimbRoute::Matrices {
  FastMatrix center;
  FastMatrix feedback;
  FastFactor inverse_n;                 // as the inverse transform needs
  std::vector<FastFactor> levels = {};  // from the leaves up, for each polynomial in the order of the draws
  long center_fraction_bits = CenterFractionBits(center);
};

struct LimbRoute::Workspace : RowWorkspace {
  Workspace(const Basis& basis, const Leaves& leaves, const OffsetKernels& kernels)
      : RowWorkspace(basis), offsets(leaves, kernels, Offsets::Wholes::kApart), tree(8 * basis.degree()) {}

  Offsets offsets;
  std::array<FastVector, 2> halves;  // e and o, each at both places of its pair
  SecretArray<double> tree;          // four arrays of pairs
};

LimbRoute::LimbRoute(const LatticeParameters& parameters, const FastFactors& factors)
    : basis_(parameters.basis),
      extra_radius_(parameters.options.extra_radius),
      factors_(factors),
      transforms_(std::make_shared<const Transforms>(basis_.degree())),
      product_(basis_.transposed(), transforms_),
      kernels_{RingKernels::Choose(Arithmetic::kPlain, false),
               RingKernels::Choose(Arithmetic::kPaired, false)} {
  double narrow_norm = 0;
  for (const PairWidth& width : factors.leaves.pairs)
    narrow_norm += width.sigma.high < Leaves::kLeastWide ? width.sigma.high + 1 : 1;
  const double open = TreeError(basis_, Arithmetic::kPlain, factors.error) * narrow_norm *
                      static_cast<double>(basis_.degree());
  first_arithmetic_ = open < 0x1p-8 ? Arithmetic::kPlain : Arithmetic::kPaired;
  for (size_t step = 0; step < basis_.degree(); ++step)
    powers_.push_back(CoordinateAt(step, basis_.degree(), 1));
  const SlotLayout& layout = transforms_->layout();
  const std::vector<uint32_t> places = layout.PlaceOfEachSlot();
  for (size_t half = 1; half < layout.n() && factors.leaves.has_wide(); half *= 2) {
    auto& [even, odd] = partners_.emplace_back();
    for (const uint32_t slot : layout.slot_at()) {
      even.push_back(places[slot & ~half]);
      odd.push_back(places[slot | half]);
    }
  }
}

LimbRoute::~LimbRoute() = default;

const LimbRoute::Matrices& LimbRoute::At(Precision precision) const {
  const FastTransform& transform = transforms_->At(precision);
  const size_t n = transforms_->layout().n();
  const size_t rank = basis_.rank();
  const long bits = precision.total_bits() + 8;
  const auto round = [&](const BallFactors& balls) -> std::optional<Matrices> {
    RingMatrix center(basis_.columns(), rank, n);
    RingMatrix feedback(rank, n);
    for (size_t slot = 0; slot < n; ++slot) {
      SlotMatrix c(basis_.columns(), rank);
      SlotMatrix k(rank);
      for (size_t j = 0; j < basis_.columns(); ++j) balls.ProjectUnit(slot, j, c(j, 0));
      for (size_t i = 0; i < rank; ++i) {
        for (size_t j = i + 1; j < rank; ++j) acb_neg(k(j, i), balls.Feedback(slot, i) + (j - i - 1));
      }
      center.Set(slot, c);
      feedback.Set(slot, k);
    }
    const auto is_coarse = [&](const Ball& slope) { return mag_cmp_2exp_si(arb_radref(slope), -bits) > 0; };
    if (!center.IsAccurate(bits) || !feedback.IsAccurate(bits) ||
        std::ranges::any_of(balls.slopes(), is_coarse))
      return std::nullopt;
    Slots ones(n);
    for (size_t slot = 0; slot < n; ++slot) acb_one(ones[slot]);
    Matrices matrices = {ToFast(transform, center, Ball(1)), ToFast(transform, feedback, Ball(1), 1),
                         transform.MakeFactor(ones, Ball(1), Ball(1))};
    std::vector<Slots> levels(partners_.size());
    for (Slots& level : levels) level = Slots(n);
    const Ball* slopes = balls.slopes().data();
    for (size_t row = 0; row < rank && !levels.empty(); ++row) {
      slopes = FillLevels(balls, slopes, 0, n, levels);
      for (const Slots& level : levels) {
        matrices.levels.push_back(transform.MakeFactor(level, Ball(Integer(n)), Ball(1)));
        table_bytes_ += matrices.levels.back().blocks.size() * sizeof(double);
      }
    }
    table_bytes_ += matrices.center.bytes() + matrices.feedback.bytes();
    return matrices;
  };
  return matrices_.Get(precision, [&] {
    return std::make_unique<Matrices>(Refine(bits + 80, "orthogonalising the basis", [&](long more) {
      const std::optional<BallFactors> balls = BallFactors::Compute(basis_, more);
      return balls ? round(*balls) : std::nullopt;
    }));
  });
}

// The tree works in place, with a leaf's real and imaginary part in one slot, and is drawn from its end.
void LimbRoute::RaiseWholes(size_t row, Precision precision, Workspace& workspace) const {
  const FastTransform& transform = transforms_->At(precision);
  const SlotLayout& layout = transforms_->layout();
  const size_t degree = basis_.degree();
  const size_t rows_done = basis_.rank() - 1 - row;
  const IntegerVector& wholes = workspace.offsets.wholes(0);
  const Words own = {wholes.data().data() + (wholes.size() > 0 ? rows_done * degree * wholes.words() : 0),
                     wholes.words()};
  const size_t width = wholes.size() > 0 ? MagnitudeBits(own, degree) / 64 + 1 : 1;
  const std::span<uint64_t> parts = workspace.integers.Reset(degree, width);
  std::ranges::fill(parts, 0);
  for (size_t w = 0; w < width && wholes.size() > 0; ++w) {
    for (size_t m = 0; m < degree; ++m) parts[m * width + w] = own.data[(degree - 1 - m) * own.width + w];
  }
  FastVector& x = workspace.x[row];
  transform.LoadSlots({parts.data(), width}, x);

  auto& halves = workspace.halves;
  for (size_t level = 0; level < partners_.size(); ++level) {
    for (size_t i = 0; i < halves.size(); ++i) {
      layout.Permute(x.blocks.data(), partners_[level][i], precision.limbs,
                     BlocksFor(halves[i], 2 * precision.limbs * layout.n()));
      halves[i].bounds = x.bounds;
      std::visit([](auto& bounds) { Duplicate(bounds); }, halves[i].bounds);
    }
    const FastFactor& factor = At(precision).levels[rows_done * partners_.size() + level];
    transform.Combine({{{halves.data(), &transform.one()}, {&halves[1], &factor}}}, x);
  }
}

bool LimbRoute::DrawRests(size_t row, double radius, Arithmetic arithmetic, Workspace& workspace) const {
  const size_t degree = basis_.degree();
  const size_t parts = arithmetic == Arithmetic::kPaired ? 2 : 1;
  const size_t rows_done = basis_.rank() - 1 - row;
  double* numbers = workspace.tree.data();
  double* slots = numbers + 2 * degree;
  const Tree tree = {degree / 2, factors_.roots.From(0, 0), slots + 2 * degree};
  std::fill_n(numbers, parts * degree, 0);
  for (size_t m = 0; m < degree; ++m) numbers[m * parts] = workspace.rest[m];
  const RingKernels& kernels = kernels_[static_cast<size_t>(arithmetic)];
  double rest_norm = 0;
  kernels.forward(tree, numbers, slots, &rest_norm);
  const bool given_up = false;
  double margin = 0;
  double norm = 0;
  kernels.draw(tree,
               {&workspace.offsets, rows_done * degree, factors_.slopes.From(rows_done, 0), &given_up,
                numbers, &margin, &norm},
               slots);
  const double error = TreeError(basis_, arithmetic, factors_.error) * (rest_norm + norm) +
                       kPadding * static_cast<double>(degree) * radius;
  if (!(margin > error + Offsets::kMarginError + extra_radius_)) return false;
  for (size_t step = 0; step < degree; ++step) {
    if (!(std::abs(numbers[step * parts]) < 0x1p31)) return false;
    workspace.steps[powers_[step]] = static_cast<int64_t>(numbers[step * parts]);
  }
  return true;
}

RowAttempt LimbRoute::TryAt(Precision precision, Arithmetic arithmetic, Workspace& workspace) const {
  const FastTransform& transform = transforms_->At(precision);
  const Matrices& matrices = At(precision);
  const size_t degree = basis_.degree();
  const auto add_wholes = [&](size_t row) {
    RaiseWholes(row, precision, workspace);
    workspace.terms.push_back({&workspace.x[row], &matrices.inverse_n});
  };
  const auto round = [&](size_t row, Extent extent) {
    if (!(extent.radius * static_cast<long double>(degree) < 0.25L)) return false;
    const MutableWords whole = workspace.z[row].Reset(degree, extent.width);
    transform.Split(workspace.sum, whole, workspace.rest.data());
    if (!DrawRests(row, static_cast<double>(extent.radius), arithmetic, workspace)) return false;
    AddWords({reinterpret_cast<const uint64_t*>(workspace.steps.data())}, degree, whole);
    workspace.z[row].Finish(*transforms_);
    return true;
  };
  return WalkRows(*transforms_, precision, matrices.center, matrices.feedback, matrices.center_fraction_bits,
                  workspace, add_wholes, round);
}

bool LimbRoute::Draw(const DrawRequest& request, std::atomic<uint64_t>& flint_products) const {
  const auto loan =
      workspaces_.Borrow([this] { return Workspace(basis_, factors_.leaves, offset_kernels_); });
  Workspace& workspace = *loan;
  workspace.center.Load(*request.center, *transforms_);
  workspace.offsets.Start({&request.rounding_key, 1}, 1);
  const long double norm = std::max(workspace.center.norm(), 1.0L);
  std::atomic<uint8_t>& known = limbs_[std::min<size_t>(std::ilogb(norm) / 16, limbs_.size() - 1)];
  // A vector stays open with a chance of twice its error for each coordinate. The rests are doubles, so no
  // precision does much better than the least radius.
  constexpr long double kLeastRadius = 0x1p-50L;
  const long double budget =
      std::max(kLeastRadius, 0x1p-8L / static_cast<long double>(basis_.coordinate_count() * basis_.degree()));
  Arithmetic arithmetic = first_arithmetic_;
  for (Precision precision = {std::max<size_t>(known, factors_.leaves.in_words.empty() ? 2 : 3)};
       precision <= transforms_->highest();) {
    const RowAttempt attempt = TryAt(precision, arithmetic, workspace);
    const Precision next = Escalate(precision, attempt.radius, budget);
    if (!(attempt.radius <= 4 * budget) && next <= transforms_->highest())
      known = static_cast<uint8_t>(next.limbs);
    if (attempt.is_decided) {
      flint_products += WriteDraw(request, product_, workspace) ? 1 : 0;
      return true;
    }
    const bool was_paired =
        attempt.radius > 4 * budget || std::exchange(arithmetic, Arithmetic::kPaired) == Arithmetic::kPaired;
    if (attempt.radius > std::max<long double>(kLeastRadius, extra_radius_)) {
      precision = next;
    } else if (was_paired) {
      break;
    }
  }
  return false;
}

}  // namespace offcenter::internal::klein
