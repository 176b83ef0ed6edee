// The error bound. The center y_i = Σ c_j·C_ji - Σ_{j>i} z_j·L_ji is a sum of fewer than m + k products. Each
// is rounded once, and so is each of its factors, and Offsets::Round adds less than one more rounding. With
// the Roundoff u, the drift of dense_factors.h, and Cauchy and Schwarz, y_i is off by at most
//
//   (m + k + 4)·u·(‖c‖·‖column i of C‖ + ‖z‖·‖column i of L‖) + drift_i·(‖c‖ + Σ |z_j|·‖b_j‖),
//
// where z is what has been drawn so far. A draw stands if its margin is greater.
//
// No partial sum of z·B exceeds P = Σ |z_j|·(the greatest entry of b_j). Below 2^50 plain doubles are exact,
// and pairs are off by (k + 2)·u·P.
#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "offcenter/peikert/methods/klein/fast_route.h"
#include "offcenter/peikert/methods/klein/offsets.h"
#include "offcenter/sampler/core/pool.h"

#include "offcenter/peikert/methods/klein/dense_factors.h"

namespace offcenter::internal::klein {
namespace {

constexpr size_t kMaxBatch = LatticeMethod::kMaxBatch;
// A coordinate is fed back at once within its block, and with the whole block to the rest.
constexpr size_t kBlock = 32;
static_assert(kBlock * kMaxBatch <= Offsets::kMaxWindow);

// A row for each vector.
struct Workspace {
  Offsets offsets;
  PairMatrix points;  // the centers, and then z·B
  PairMatrix y;
  PairMatrix z;
};

// What the bounds need to know of one vector.
struct Sizes {
  double center = 0;    // ‖c‖
  double z_square = 0;  // ‖z‖²
  double reach = 0;     // ‖c‖ + Σ |z_j|·‖b_j‖
  double product = 0;   // P
};

void Clear(PairBlock<double> matrix, size_t rows, size_t columns) {
  for (size_t row = 0; row < rows; ++row) {
    for (const size_t part : {size_t{0}, matrix.gap}) {
      std::fill_n(matrix.From(row, 0).high + part, PairMatrix::Padded(columns), 0);
    }
  }
}

class DenseRoute final : public BatchRoute {
 public:
  DenseRoute(const LatticeParameters& parameters, FastFactors factors, PairMatrix basis)
      : rank_(basis.rows()),
        columns_(basis.columns()),
        extra_radius_(parameters.options.extra_radius),
        factors_(std::move(factors)),
        basis_(std::move(basis)),
        center_norms_(ColumnNorms(factors_.center)),
        feedback_norms_(ColumnNorms(factors_.feedback)),
        row_norms_(RowNorms(basis_)),
        row_peaks_(rank_),
        multiply_adds_{ChooseMultiplyAdd(Arithmetic::kPlain), ChooseMultiplyAdd(Arithmetic::kPaired)} {
    for (size_t i = 0; i < rank_; ++i) {
      for (size_t j = 0; j < columns_; ++j)
        row_peaks_[i] = std::max(row_peaks_[i], std::abs(basis_.High(i, j)));
    }
  }

  Requests Draw(std::span<const DrawRequest> requests, Arithmetic arithmetic) const override {
    const auto workspace = workspaces_.Borrow([this] {
      const size_t rows = batch_size();
      return Workspace{{factors_.widths, offset_kernels_}, {rows, columns_}, {rows, rank_}, {rows, rank_}};
    });
    Batch batch{*workspace, requests, arithmetic, multiply_adds_[static_cast<int>(arithmetic)]};
    std::array<const Key*, kMaxBatch> keys;
    for (size_t lane = 0; lane < requests.size(); ++lane) keys[lane] = requests[lane].rounding_key;
    Project(batch);
    if (batch.standing.none()) return {};
    batch.work.offsets.Start({keys.data(), requests.size()}, requests.size());
    for (size_t end = rank_; end > 0 && batch.standing.any(); end = (end - 1) / kBlock * kBlock) {
      DrawBlock(batch, (end - 1) / kBlock * kBlock, end);
    }
    if (batch.standing.any()) Write(batch);
    return batch.standing;
  }

  // Fewer for a very long vector, whose rows would take much memory.
  size_t batch_size() const override {
    return std::clamp<size_t>((size_t{1} << 18) / columns_, 1, kMaxBatch);
  }
  const FastFactors& factors() const override { return factors_; }

 private:
  struct Batch {
    Workspace& work;
    std::span<const DrawRequest> requests;
    Arithmetic arithmetic;
    MultiplyAdd multiply_add;
    Requests standing = {};
    std::array<Sizes, kMaxBatch> sizes = {};
  };

  // y = c·C, once if all have one center.
  void Project(Batch& batch) const {
    Workspace& work = batch.work;
    const size_t lanes = batch.requests.size();
    const bool is_shared = std::ranges::all_of(batch.requests, [&](const DrawRequest& request) {
      return request.center == batch.requests[0].center;
    });
    const size_t centers = is_shared ? 1 : lanes;
    size_t depth = 0;
    Clear(work.points.From(0, 0), centers, columns_);
    for (size_t lane = 0; lane < centers; ++lane) {
      const Center& center = *batch.requests[lane].center;
      const std::span<const double> high = center.high().first(center.zero_from());
      const std::span<const double> low = center.low();
      depth = std::max(depth, high.size());
      double square = 0;
      for (size_t j = 0; j < high.size(); ++j) {
        work.points.Set(lane, j, {high[j], low.empty() ? 0 : low[j]});
        square += high[j] * high[j];
      }
      batch.sizes[lane].center = batch.sizes[lane].reach = std::sqrt(square);
    }
    Clear(work.y.From(0, 0), centers, rank_);
    batch.multiply_add(work.y.From(0, 0), work.points.From(0, 0), factors_.center.From(0, 0),
                       {centers, depth, PairMatrix::Padded(rank_)});
    for (size_t lane = centers; lane < lanes; ++lane) {
      batch.sizes[lane] = batch.sizes[0];
      for (size_t i = 0; i < rank_; ++i) work.y.Set(lane, i, work.y.Get(0, i));
    }
    for (size_t lane = 0; lane < lanes; ++lane) {
      batch.standing[lane] = batch.sizes[lane].center < IntegerWriter::Limit(batch.arithmetic);
    }
  }

  void DrawBlock(Batch& batch, size_t first, size_t end) const {
    Workspace& work = batch.work;
    const size_t lanes = batch.requests.size();
    const double rounding = static_cast<double>(columns_ + rank_ + 4) * Roundoff(batch.arithmetic);
    work.offsets.MoveWindow(rank_ - end, end - first);
    for (size_t i = end; i-- > first;) {
      for (size_t lane = 0; lane < lanes; ++lane) {
        if (!batch.standing[lane]) continue;
        Sizes& sizes = batch.sizes[lane];
        const double terms = sizes.center * center_norms_[i] + std::sqrt(sizes.z_square) * feedback_norms_[i];
        const double error = kPadding * (rounding * terms + factors_.drift[i] * sizes.reach);
        const Rounded z = work.offsets.Round(rank_ - 1 - i, lane, work.y.Get(lane, i));
        if (!(z.margin > error + Offsets::kMarginError + extra_radius_)) batch.standing[lane] = false;
        work.z.Set(lane, i, z.value);
        const double size = std::abs(z.value.high);
        sizes.z_square += size * size;
        sizes.reach += size * row_norms_[i];
        sizes.product += size * row_peaks_[i];
      }
      // The feedback is zero from the diagonal on, so whole vectors may pass it.
      batch.multiply_add(work.y.From(0, first), work.z.From(0, i), factors_.feedback.From(i, first),
                         {lanes, 1, PairMatrix::Padded(i - first)});
    }
    batch.multiply_add(work.y.From(0, 0), work.z.From(0, first), factors_.feedback.From(first, 0),
                       {lanes, end - first, first});
  }

  void Write(Batch& batch) const {
    Workspace& work = batch.work;
    const size_t lanes = batch.requests.size();
    const double limit = IntegerWriter::Limit(batch.arithmetic);
    const double product_limit = batch.arithmetic == Arithmetic::kPlain
                                     ? limit
                                     : 0.25 / (static_cast<double>(rank_ + 2) * Roundoff(batch.arithmetic));
    if (std::ranges::any_of(batch.requests,
                            [](const DrawRequest& request) { return request.vector != nullptr; })) {
      Clear(work.points.From(0, 0), lanes, columns_);
      batch.multiply_add(work.points.From(0, 0), work.z.From(0, 0), basis_.From(0, 0),
                         {lanes, rank_, PairMatrix::Padded(columns_)});
    }
    for (size_t lane = 0; lane < lanes; ++lane) {
      const DrawRequest& request = batch.requests[lane];
      const Sizes& sizes = batch.sizes[lane];
      if (!(kPadding * sizes.z_square < limit * limit) ||
          (request.vector != nullptr && !(kPadding * sizes.product < product_limit))) {
        batch.standing[lane] = false;
      }
      if (!batch.standing[lane]) continue;
      if (request.vector != nullptr) {
        IntegerWriter(*request.vector, columns_, batch.arithmetic, request.center)
            .Write(0, columns_, work.points.From(lane, 0));
      }
      if (request.coordinates != nullptr) {
        IntegerWriter(*request.coordinates, rank_, batch.arithmetic).Write(0, rank_, work.z.From(lane, 0));
      }
    }
  }

  size_t rank_;
  size_t columns_;
  double extra_radius_;
  FastFactors factors_;
  PairMatrix basis_;
  SecretArray<double> center_norms_, feedback_norms_, row_norms_, row_peaks_;
  OffsetKernels offset_kernels_;
  std::array<MultiplyAdd, 2> multiply_adds_;
  mutable Pool<Workspace> workspaces_;
};

}  // namespace

std::unique_ptr<BatchRoute> MakeDenseRoute(const LatticeParameters& parameters, FastFactors factors) {
  std::optional<PairMatrix> basis = RoundBasis(parameters.basis);
  if (!basis) return nullptr;
  return std::make_unique<DenseRoute>(parameters, std::move(factors), *std::move(basis));
}

}  // namespace offcenter::internal::klein
