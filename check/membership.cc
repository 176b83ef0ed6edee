#include "offcenter/check/membership.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "offcenter/peikert/lattice/slot_matrix.h"
#include "offcenter/ring/flint_matrix.h"

namespace offcenter::internal {
namespace {

constexpr size_t kMaxDoubleBits = 1000;

// A plain basis needs no polynomials, which would cost more than the products.
std::vector<Integer> Combine(const Basis& basis, std::span<const Integer> z) {
  if (basis.degree() > 1) return basis.Combine(z);
  std::vector<Integer> point(basis.columns());
  for (size_t i = 0; i < basis.rank(); ++i) {
    for (size_t j = 0; j < point.size(); ++j)
      mpz_addmul(point[j].get_mpz_t(), z[i].get_mpz_t(), basis.at(i, j)[0].get_mpz_t());
  }
  return point;
}

struct Guess {
  std::optional<std::vector<Integer>> z = std::nullopt;
  bool stalled = false;  // beside the point, which is then most likely no member
};

// Guesses z in doubles and corrects it by the exact remainder. It can only prove that the point is a member.
Guess GuessCoordinates(const Geometry& geometry, std::span<const Integer> point) {
  constexpr int kRounds = 40;
  std::vector<Integer> z(geometry.basis.coordinate_count());
  std::vector<double> remainder(point.size());
  std::ranges::transform(point, remainder.begin(), [](const Integer& value) { return value.get_d(); });
  Integer difference;
  for (int round = 0; round < kRounds; ++round) {
    const std::vector<double> steps =
        geometry.fourier.Inverse(geometry.inverse.Apply(geometry.fourier.Forward(remainder)));
    bool moved = false;
    for (size_t m = 0; m < z.size(); ++m) {
      if (!std::isfinite(steps[m])) return {};
      const double step = std::round(steps[m]);
      moved = moved || step != 0;
      z[m] += (difference = step);
    }
    const std::vector<Integer> reached = Combine(geometry.basis, z);
    if (std::ranges::equal(reached, point)) return {std::move(z)};
    if (!moved) return {.stalled = true};
    for (size_t m = 0; m < point.size(); ++m) {
      difference = point[m] - reached[m];
      if (BitLength(difference) > kMaxDoubleBits) return {};
      remainder[m] = difference.get_d();
    }
  }
  return {};
}

// Solves B·Bᵀ·zᵀ = B·pointᵀ over the rationals and rounds down, for a plain basis. One such solution costs
// far less than an inverse in balls.
std::vector<Integer> SolveExactly(const Basis& basis, std::span<const Integer> point) {
  const size_t rank = basis.rank();
  FmpzMatrix rows(rank, point.size());
  FmpzMatrix columns(point.size(), rank);
  FmpzMatrix given(point.size(), 1);
  for (size_t j = 0; j < point.size(); ++j) {
    fmpz_set_mpz(given(j, 0), point[j].get_mpz_t());
    for (size_t i = 0; i < rank; ++i) fmpz_set_mpz(rows(i, j), basis.at(i, j)[0].get_mpz_t());
  }
  fmpz_mat_transpose(columns, rows);
  FmpzMatrix solution(rank, 1);
  Fmpz denominator;
  if (rank == point.size()) {
    fmpz_mat_solve(solution, denominator, columns, given);
  } else {
    FmpzMatrix gram(rank, rank);
    FmpzMatrix products(rank, 1);
    fmpz_mat_mul(gram, rows, columns);
    fmpz_mat_mul(products, rows, given);
    fmpz_mat_solve(solution, denominator, gram, products);
  }
  std::vector<Integer> z;
  z.reserve(rank);
  for (size_t i = 0; i < rank; ++i) z.emplace_back(ToInteger(solution(i, 0)) / ToInteger(denominator));
  return z;
}

}  // namespace

// The basis and its right inverse in balls.
class Membership::Solver {
 public:
  Solver(const Basis& basis, long precision)
      : precision_(precision),
        degree_(basis.degree()),
        transform_(degree_, precision),
        basis_(basis, transform_),
        inverse_(basis.columns(), basis.rank(), basis_.slot_count()) {}

  // False if the precision is too low.
  bool Invert(const std::optional<Ellipsoid>& ellipsoid) {
    // A projection on the span is orthogonal after whitening.
    std::optional<std::vector<SlotMatrix>> whitening;
    if (ellipsoid && basis_.rows() < basis_.columns() && !(whitening = ellipsoid->InBalls(precision_)))
      return false;
    for (size_t slot = 0; slot < basis_.slot_count(); ++slot) {
      SlotMatrix rows = basis_.Get(slot);
      if (whitening) rows = rows.Times((*whitening)[slot], precision_);
      std::optional<SlotMatrix> inverse = rows.RightInverse(precision_);
      if (!inverse) return false;
      if (whitening) inverse = (*whitening)[slot].Times(*inverse, precision_);
      inverse_.Set(slot, *inverse);
    }
    return true;
  }

  long precision() const { return precision_; }

  // The coordinates of the point's projection on the span, or that projection.
  template <typename T>
  std::vector<Ball> Solve(std::span<const T> point, bool project) const {
    std::vector<Slots> slots;
    for (size_t first = 0; first < point.size(); first += degree_)
      slots.push_back(transform_.Forward(point.subspan(first, degree_)));
    slots = Times(slots, inverse_);
    if (project) slots = Times(slots, basis_);
    std::vector<Ball> values;
    for (const Slots& polynomial : slots)
      std::ranges::move(transform_.Inverse(polynomial), std::back_inserter(values));
    return values;
  }

 private:
  std::vector<Slots> Times(const std::vector<Slots>& vector, const RingMatrix& matrix) const {
    std::vector<Slots> product;
    for (size_t j = 0; j < matrix.columns(); ++j) {
      Slots& sum = product.emplace_back(matrix.slot_count());
      for (size_t i = 0; i < matrix.rows(); ++i) sum.AddProduct(vector[i], matrix.at(i, j), precision_);
    }
    return product;
  }

  long precision_;
  size_t degree_;
  BallTransform transform_;
  RingMatrix basis_;
  RingMatrix inverse_;
};

Membership::Membership(const Geometry& geometry) : geometry_(geometry) {}
Membership::~Membership() = default;

const Membership::Solver* Membership::SolverAt(long precision) {
  if (!solver_ || solver_->precision() < precision) {
    // With some to spare, so that a vector that is a little longer needs no other.
    auto solver = std::make_unique<Solver>(geometry_.basis, precision + 64);
    if (!solver->Invert(geometry_.ellipsoid)) return nullptr;
    solver_ = std::move(solver);
  }
  return solver_.get();
}

std::optional<std::vector<Integer>> Membership::Coordinates(std::span<const Integer> point) {
  size_t bits = 0;
  for (const Integer& value : point) bits = std::max(bits, BitLength(value));
  Guess guess = bits <= kMaxDoubleBits ? GuessCoordinates(geometry_, point) : Guess();
  if (guess.z) return std::move(guess.z);

  // Rounded from enclosures of radius at most 1/4, these are a member's own coordinates.
  const auto round = [&](long precision) -> std::optional<std::vector<Integer>> {
    const Solver* solver = SolverAt(precision);
    if (solver == nullptr) return std::nullopt;
    std::vector<Integer> z;
    Fmpz nearest;
    for (const Ball& value : solver->Solve(point, false)) {
      if (arb_is_finite(value) == 0 || mag_cmp_2exp_si(arb_radref(value), -2) > 0) return std::nullopt;
      arf_get_fmpz(nearest, arb_midref(value), ARF_RND_NEAR);
      z.push_back(ToInteger(nearest));
    }
    return z;
  };
  const bool once = guess.stalled && geometry_.basis.degree() == 1 && !std::exchange(solved_exactly_, true);
  std::vector<Integer> z =
      once ? SolveExactly(geometry_.basis, point)
           : Refine(std::min(static_cast<long>(bits) + 128, kMaxPrecision), "testing membership", round);
  if (!std::ranges::equal(Combine(geometry_.basis, z), point)) return std::nullopt;
  return z;
}

std::vector<double> Membership::Project(std::span<const Rational> offset, const Scale& scale) {
  return Refine(128, "projecting a vector on the lattice's span",
                [&](long precision) -> std::optional<std::vector<double>> {
                  const Solver* solver = SolverAt(precision);
                  if (solver == nullptr) return std::nullopt;
                  std::vector<Ball> balls;
                  for (const Rational& value : offset) balls.emplace_back(value, solver->precision());
                  std::vector<double> x;
                  for (Ball& value : solver->Solve<Ball>(balls, true)) {
                    arb_mul_2exp_si(value, value, -scale.exponent);
                    if (arb_is_finite(value) == 0 || mag_cmp_2exp_si(arb_radref(value), -50) > 0)
                      return std::nullopt;
                    x.push_back(std::clamp(value.Nearest() / scale.mantissa, -Scale::kFar, Scale::kFar));
                  }
                  return x;
                });
}

}  // namespace offcenter::internal
