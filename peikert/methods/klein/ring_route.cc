// The error bound. Take the integers that were drawn as given. If each computed center is nearer to the true
// one, given the earlier integers, than its draw's margin, then by induction every draw is right. So the
// bound may be worked out afterwards, from those integers.
//
// Errors are in the greatest modulus over the slots, and u is the Roundoff. A complex sum is off by
// u·(|a| + |b|), and a product with a constant by 4u·|a|·(its size): 2√2 for the operations, and 1 for the
// constant. The tree has h = log₂(N/2) levels, and no slot exceeds its polynomial's 1-norm.
//
// 1. Going up a level adds 5u times the node's 1-norm. So the slots of c_j are off by (5h + 1)·u·‖c_j‖₁,
//    and those of z_j, or of any node of it, by 5h·u times its 1-norm.
// 2. y_i is a sum of at most m + k products. With Y = Σ ‖c_j‖₁·size(C_ji) + Σ ‖z_j‖₁·size(L_ji), it is at
//    most Y, and off by (5h + 5 + m + k)·u·Y.
// 3. Going down, the odd half's center is (a - b)/2ζ. The even half's is a weighted mean of a and b, as
//    |λ| < 1, less λ·ζ·odd. So neither enlarges an error that a and b bring. The odd halves that feed one
//    coefficient are disjoint parts of z_i. So with M = Y + ‖z_i‖₁ no center exceeds M, and all the ζ·odd
//    together are off by (5h + 4)·u·‖z_i‖₁.
// 4. A level adds 5u·M to the odd center. To the even one it adds 9u·M: 2 through (a - b)/2, which is used
//    twice, 2 for adding b, 2 for λ and its two products, and 2 and 1 for adding those.
// 5. Adding the offset costs u·M. In all, a center is off by less than K·u·M, with K = 14h + m + k + 8.
//
// Polynomial j of z·B is at most P = Σ ‖z_i‖₁·size(B_ij). By 1 and 2 its slots are off by (5h + 4 + k)·u·P,
// and each level back to the coefficients adds 5u·P and enlarges nothing. That is below K·u·P too.
//
// Factors that were found in pairs have an error of their own: δ times its size for a slot, and δ for a λ.
// That adds δ·Y in step 2, and δ·P to z·B. In step 4, λ multiplies a number below 2M. So K·u grows by
// (2h + 1)·δ.
#include <algorithm>
#include <array>
#include <bit>
#include <utility>
#include <vector>

#include "offcenter/peikert/methods/klein/fast_route.h"
#include "offcenter/peikert/methods/klein/ring_kernels.h"
#include "offcenter/sampler/core/pool.h"

#include "offcenter/peikert/methods/klein/ring_factors.h"

namespace offcenter::internal::klein {
namespace {

using PerLane = std::array<double, kMaxLanes>;

// Beyond this many coefficients a lane for each vector no longer fits the cache.
constexpr size_t kMaxSharedDimension = 16384;

SecretArray<double> SizesOf(const PairMatrix& matrix) {
  SecretArray<double> sizes(matrix.rows());
  for (size_t row = 0; row < sizes.size(); row += 2) sizes[row] = SizeOf(matrix, row);
  return sizes;
}

struct Constants {
  Constants(const LatticeParameters& parameters, const FastFactors& given)
      : basis(parameters.basis),
        extra_radius(parameters.options.extra_radius),
        factors(given),
        center_sizes(SizesOf(factors.center)),
        feedback_sizes(SizesOf(factors.feedback)),
        basis_sizes(SizesOf(factors.basis)),
        usual_norms(basis.rank()) {
    for (size_t step = 0; step < factors.leaves.pairs.size(); ++step) {
      usual_norms[basis.rank() - 1 - step / basis.degree()] += factors.leaves.pairs[step].sigma.high;
    }
  }

  Basis basis;
  double extra_radius;
  const FastFactors& factors;
  // At the first row of each polynomial.
  SecretArray<double> center_sizes, feedback_sizes, basis_sizes;
  // Roughly ‖z_i‖₁ around the origin. It only tells which attempts to give up early.
  SecretArray<double> usual_norms;
};

// Draws as many vectors at once as its kernels have lanes.
class Worker {
 public:
  Worker(const Constants& constants, const RingKernels& kernels, Arithmetic arithmetic,
         const OffsetKernels& offset_kernels)
      : constants_(constants),
        basis_(constants.basis),
        kernels_(kernels),
        arithmetic_(arithmetic),
        degree_(basis_.degree()),
        stride_((arithmetic == Arithmetic::kPaired ? 2 : 1) * kernels.lanes),
        error_(TreeError(basis_, arithmetic, constants.factors.error)),
        offsets_(constants.factors.leaves, offset_kernels, Offsets::Wholes::kInRound),
        memory_((basis_.columns() + 2 * basis_.rank() + 2) * degree_ * stride_),
        zeros_(degree_),
        center_norms_(basis_.columns()),
        z_norms_(basis_.rank()) {
    terms_.reserve(basis_.columns() + basis_.rank());
  }

  Requests Draw(std::span<const DrawRequest> requests) {
    std::array<const Key*, kMaxLanes> keys;
    for (size_t lane = 0; lane < kMaxLanes; ++lane) {
      given_up_[lane] = lane >= requests.size();
      if (!given_up_[lane]) keys[lane] = requests[lane].rounding_key;
    }
    const bool wants_coordinates = std::ranges::any_of(
        requests, [](const DrawRequest& request) { return request.coordinates != nullptr; });
    LoadCenters(requests);
    for (size_t i = basis_.rank(); i-- > 0;) {
      const PerLane sizes = SumCenter(i);
      if (std::ranges::count(given_up_, false) == 0) return {};
      if (i + 1 == basis_.rank()) offsets_.Start({keys.data(), requests.size()}, kernels_.lanes);
      DrawRow(i, sizes, wants_coordinates);
    }
    if (std::ranges::any_of(requests, [](const DrawRequest& request) { return request.vector != nullptr; })) {
      Multiply(requests);
    }
    Requests done;
    for (size_t lane = 0; lane < requests.size(); ++lane) {
      done[lane] = !given_up_[lane];
      if (done[lane] && requests[lane].coordinates != nullptr)
        WriteCoordinates(lane, *requests[lane].coordinates);
    }
    return done;
  }

 private:
  double* Array(size_t index) { return &memory_[index * degree_ * stride_]; }
  double* Coefficients() { return Array(0); }
  Tree tree() { return {degree_ / 2, constants_.factors.roots.From(0, 0), Array(1)}; }
  double* CenterSlots(size_t j) { return Array(2 + j); }
  double* Sum() { return CenterSlots(0); }  // which is free once z is drawn
  double* ZSlots(size_t i) { return Array(2 + basis_.columns() + i); }
  double* Drawn(size_t i) { return Array(2 + basis_.columns() + basis_.rank() + i); }
  PairBlock<const double> Lane(const double* numbers, size_t lane) const {
    return {numbers + lane, kernels_.lanes, 0, stride_};
  }

  void Require(size_t lane, bool condition) { given_up_[lane] = given_up_[lane] || !condition; }

  void LoadCenters(std::span<const DrawRequest> requests) {
    size_t zero_from = 0;
    for (const DrawRequest& request : requests) zero_from = std::max(zero_from, request.center->zero_from());
    center_count_ = (zero_from + degree_ - 1) / degree_;
    const size_t lanes = kernels_.lanes;
    for (size_t j = 0; j < center_count_; ++j) {
      Interleave(requests, &Center::high, j, Coefficients());
      if (stride_ > lanes) Interleave(requests, &Center::low, j, Coefficients() + lanes);
      kernels_.forward(tree(), Coefficients(), CenterSlots(j), center_norms_[j].data());
      for (size_t lane = 0; lane < lanes; ++lane) {
        Require(lane, center_norms_[j][lane] < IntegerWriter::Limit(arithmetic_));
      }
    }
  }

  // One part of polynomial j of each center. A center without it has zeros.
  void Interleave(std::span<const DrawRequest> requests, std::span<const double> (Center::*part)() const,
                  size_t j, double* to) const {
    std::array<const double*, kMaxLanes> rows;
    for (size_t lane = 0; lane < kernels_.lanes; ++lane) {
      const std::span<const double> all = (requests[std::min(lane, requests.size() - 1)].center->*part)();
      rows[lane] = all.empty() ? zeros_.data() : &all[j * degree_];
    }
    kernels_.interleave(rows.data(), degree_, to);
  }

  // Lists a term for the next Combine.
  void Add(const double* slots, const PerLane& norms, const PairMatrix& matrix,
           const SecretArray<double>& sizes, size_t row) {
    terms_.push_back({slots, matrix.From(row, 0)});
    for (size_t lane = 0; lane < kernels_.lanes; ++lane) size_of_terms_[lane] += norms[lane] * sizes[row];
  }

  // Returns the bound on the sum's size.
  PerLane Combine(double* sum) {
    if (terms_.empty()) {
      std::fill_n(sum, degree_ * stride_, 0);
    } else {
      kernels_.combine(degree_ / 2, terms_, sum);
    }
    terms_.clear();
    return std::exchange(size_of_terms_, {});
  }

  // Puts y_i in the place of z_i's slots, and returns Y.
  PerLane SumCenter(size_t i) {
    const FastFactors& factors = constants_.factors;
    for (size_t j = 0; j < center_count_; ++j) {
      Add(CenterSlots(j), center_norms_[j], factors.center, constants_.center_sizes, CenterRow(basis_, j, i));
    }
    for (size_t j = i + 1; j < basis_.rank(); ++j) {
      Add(ZSlots(j), z_norms_[j], factors.feedback, constants_.feedback_sizes, FeedbackRow(j, i));
    }
    const PerLane size = Combine(ZSlots(i));
    for (size_t lane = 0; lane < kernels_.lanes; ++lane) {
      Require(lane, error_ * (size[lane] + constants_.usual_norms[i]) * static_cast<double>(degree_) < 1);
    }
    return size;
  }

  void DrawRow(size_t i, const PerLane& center_sizes, bool keeps_coefficients) {
    const size_t rows_done = basis_.rank() - 1 - i;
    PerLane margins;
    kernels_.draw(
        tree(),
        {&offsets_, rows_done * degree_, constants_.factors.slopes.From(rows_done, 0), given_up_.data(),
         keeps_coefficients ? Drawn(i) : nullptr, margins.data(), z_norms_[i].data()},
        ZSlots(i));
    for (size_t lane = 0; lane < kernels_.lanes; ++lane) {
      const double error = error_ * (center_sizes[lane] + z_norms_[i][lane]) + Offsets::kMarginError;
      Require(lane, margins[lane] > error + constants_.extra_radius);
    }
  }

  // An error below 1/4 keeps P within the writer's limit, as K > 8.
  void Multiply(std::span<const DrawRequest> requests) {
    std::array<std::optional<IntegerWriter>, kMaxLanes> writers;
    for (size_t lane = 0; lane < requests.size(); ++lane) {
      const DrawRequest& request = requests[lane];
      if (request.vector == nullptr) continue;
      writers[lane].emplace(*request.vector, basis_.dimension(), arithmetic_, request.center);
    }
    for (size_t j = 0; j < basis_.columns(); ++j) {
      for (size_t i = 0; i < basis_.rank(); ++i) {
        Add(ZSlots(i), z_norms_[i], constants_.factors.basis, constants_.basis_sizes, BasisRow(basis_, i, j));
      }
      const PerLane size = Combine(Sum());
      kernels_.inverse(tree(), Sum(), Coefficients());
      for (size_t lane = 0; lane < requests.size(); ++lane)
        Require(lane, !writers[lane] || error_ * size[lane] < 0.25);
      if (kernels_.write_lanes != nullptr && degree_ >= kernels_.lanes) {
        std::array<LaneOutput, kMaxLanes> outputs;
        for (size_t lane = 0; lane < requests.size(); ++lane) {
          if (const std::optional<IntegerWriter>& writer = writers[lane])
            outputs[lane] = writer->From(j * degree_);
        }
        kernels_.write_lanes(Coefficients(), degree_, outputs.data());
        continue;
      }
      // All lanes of a piece, while it is in the first cache.
      const size_t piece = std::min(degree_, 1024 / stride_);
      for (size_t first = 0; first < degree_; first += piece) {
        for (size_t lane = 0; lane < requests.size(); ++lane) {
          const std::optional<IntegerWriter>& writer = writers[lane];
          if (writer && !given_up_[lane])
            writer->Write(j * degree_ + first, piece, Lane(Coefficients(), lane).From(0, first));
        }
      }
    }
  }

  // The margins have kept ‖z_i‖₁ within the writer's limit.
  void WriteCoordinates(size_t lane, IntegerVector& out) {
    for (size_t step = powers_.size(); step < degree_; ++step)
      powers_.push_back(CoordinateAt(step, degree_, 1));
    const IntegerWriter writer(out, basis_.coordinate_count(), arithmetic_);
    for (size_t i = 0; i < basis_.rank(); ++i) {
      for (size_t part = lane; part < stride_; part += kernels_.lanes) {
        for (size_t step = 0; step < degree_; ++step) {
          Coefficients()[powers_[step] * stride_ + part] = Drawn(i)[step * stride_ + part];
        }
      }
      writer.Write(i * degree_, degree_, Lane(Coefficients(), lane));
    }
  }

  const Constants& constants_;
  const Basis& basis_;
  RingKernels kernels_;
  Arithmetic arithmetic_;
  size_t degree_;
  size_t stride_;  // from one number of a lane to the next
  double error_;   // K·u
  Offsets offsets_;
  SecretArray<double> memory_;
  std::vector<double> zeros_;
  SecretArray<PerLane> center_norms_;
  SecretArray<PerLane> z_norms_;
  std::vector<SlotTerm> terms_;
  PerLane size_of_terms_{};
  std::vector<size_t> powers_;
  size_t center_count_ = 0;  // the polynomials of the centers from this one on are zero
  std::array<bool, kMaxLanes> given_up_{};
};

class RingRoute final : public BatchRoute {
 public:
  RingRoute(const LatticeParameters& parameters, const FastFactors& factors)
      : constants_(parameters, factors) {
    const bool may_share = parameters.basis.dimension() <= kMaxSharedDimension;
    for (const Arithmetic arithmetic : {Arithmetic::kPlain, Arithmetic::kPaired}) {
      for (const bool shared : {false, true}) {
        variants_[Index(arithmetic, shared)].kernels = RingKernels::Choose(arithmetic, shared && may_share);
      }
    }
  }

  Requests Draw(std::span<const DrawRequest> requests, Arithmetic arithmetic) const override {
    Requests done;
    // The kernels in doubles round by the middles alone.
    if (arithmetic == Arithmetic::kPlain && constants_.factors.leaves.has_wide()) return done;
    for (size_t first = 0; first < requests.size();) {
      const size_t left = requests.size() - first;
      const Variant& variant = variants_[Index(arithmetic, left > batch_size() / 2)];
      const auto worker = variant.workers.Borrow(
          [&] { return Worker(constants_, variant.kernels, arithmetic, offset_kernels_); });
      const size_t count = std::min(left, variant.kernels.lanes);
      done |= (*worker).Draw(requests.subspan(first, count)) << first;
      first += count;
    }
    return done;
  }

  size_t batch_size() const override { return variants_[Index(Arithmetic::kPlain, true)].kernels.lanes; }

 private:
  // The kernels for one arithmetic, for one vector or for many, and the workers that run them.
  struct Variant {
    RingKernels kernels{};
    mutable Pool<Worker> workers;
  };

  static size_t Index(Arithmetic arithmetic, bool shared) {
    return (arithmetic == Arithmetic::kPaired ? 2 : 0) + (shared ? 1 : 0);
  }

  Constants constants_;
  OffsetKernels offset_kernels_;
  std::array<Variant, 4> variants_;
};

}  // namespace

double TreeError(const Basis& basis, Arithmetic arithmetic, double factor_error) {
  const auto levels = static_cast<size_t>(std::countr_zero(basis.degree() / 2));
  const auto k = static_cast<double>(14 * levels + basis.columns() + basis.rank() + 8);
  return kPadding * (k * Roundoff(arithmetic) + static_cast<double>(2 * levels + 1) * factor_error);
}

std::unique_ptr<BatchRoute> MakeRingRoute(const LatticeParameters& parameters, const FastFactors& factors) {
  return std::make_unique<RingRoute>(parameters, factors);
}

}  // namespace offcenter::internal::klein
