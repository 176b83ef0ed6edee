// A coefficient of a product in R is an inner product. So with ρ the greatest norm of an entry of the matrix,
// the first term is at most ρ·Σ‖z‖/B, and the middle one at most ρ·(Σ‖z‖ + Σ‖z'‖). If that is below B/2, the
// residue gives it, and each z/B + z' has fewer than 2k bits and is exact. If the first term and the
// transform's radius together are below 1/2, rounding leaves just the other two.
#include "offcenter/peikert/gadget/packed_product.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "offcenter/ring/product.h"

namespace offcenter::internal {
namespace {

constexpr int kMaxPackedBits = 26;

}  // namespace

PackedProduct::PackedProduct(const PolyMatrix& matrix, std::shared_ptr<const Transforms> transforms,
                             FastMatrix factors, double entry_norm, int bits)
    : transforms_(std::move(transforms)),
      rows_(matrix.rows()),
      columns_(matrix.columns()),
      degree_(matrix.degree()),
      factors_(std::move(factors)),
      entry_norm_(entry_norm),
      bits_(bits),
      inverse_(std::ldexp(1.0, -bits)) {}

std::optional<PackedProduct> PackedProduct::For(const PolyMatrix& matrix, std::span<const size_t> order,
                                                std::shared_ptr<const Transforms> transforms, double norm) {
  const size_t degree = matrix.degree();
  if (order.size() < 2 || MagnitudeBits(matrix.values()) > kMaxPackedBits) return std::nullopt;
  double entry_norm = 1;
  for (size_t e = 0; e < matrix.rows() * order.size(); ++e) {
    const Words entry = matrix.words(e / order.size(), e % order.size());
    entry_norm = std::max(entry_norm, static_cast<double>(transforms->Measure(entry).norm));
  }
  const int bits = std::ilogb(entry_norm * norm * static_cast<double>(order.size())) + 2;
  if (bits < 2 || bits > kMaxPackedBits) return std::nullopt;

  auto packed = std::make_shared<PolyMatrix>(matrix.rows(), (order.size() + 1) / 2, degree);
  for (size_t row = 0; row < matrix.rows(); ++row) {
    for (size_t j = 0; j < order.size(); ++j) {
      const Words entry = matrix.words(row, order[j]);
      const std::span<int64_t> sum = packed->at(row, j / 2);
      const int64_t weight = j % 2 == 0 ? int64_t{1} << bits : 1;
      for (size_t m = 0; m < degree; ++m)
        sum[m] += weight * static_cast<int64_t>(entry.data[m * entry.width]);
      if (j % 2 == 0 && IsZero(entry, degree)) return std::nullopt;  // the pair might get no factor
    }
  }
  // Through pairs, since a plain transform would leave the factors a larger error than all the rest.
  FastMatrix factors = Product(packed, transforms).FactorsAt(kPaired).HighParts(transforms->layout());
  PackedProduct product(matrix, std::move(transforms), std::move(factors), entry_norm, bits);

  // The bounds depend on the norms alone, so a trial with zeros tells.
  Workspace workspace;
  std::vector<int64_t> sums(matrix.rows() * degree);
  product.Start(workspace);
  for (size_t j = 0; j < order.size(); ++j) product.Take(norm, workspace);
  if (!product.AddTo(sums, workspace)) return std::nullopt;
  return product;
}

void PackedProduct::Start(Workspace& workspace) const {
  workspace.loaded = 0;
  workspace.norms[0] = workspace.norms[1] = 0;
  workspace.pair.resize(degree_);
  workspace.words.resize(degree_);
  workspace.rows.resize(rows_);
  workspace.shares.resize(rows_);
}

void PackedProduct::Load(const double* entry, int64_t* sums, Workspace& workspace) const {
  const double scale = workspace.loaded % 2 == 0 ? 0 : inverse_;
  Take(std::sqrt(kernels_->add(entry, degree_, sums, scale, workspace.pair.data())) * kBoundSlack, workspace);
}

void PackedProduct::Take(double norm, Workspace& workspace) const {
  const size_t index = workspace.loaded++;
  const bool is_first = index % 2 == 0;
  workspace.norms[index % 2] += norm;
  if (is_first) {
    workspace.waiting_norm = norm;
    if (index + 1 < columns_) return;
    // A last entry has zeros for a partner.
    for (double& value : workspace.pair) value *= inverse_;
  }
  for (size_t row = 0; row < rows_; ++row)
    workspace.shares[row] = {&factors_.at(index / 2, row), &workspace.rows[row], index < 2};
  const double pair_norm = workspace.waiting_norm * inverse_ + (is_first ? 0 : norm);
  transforms_->plain().ShareOut({.high = workspace.pair.data(), .norm = pair_norm * kBoundSlack},
                                workspace.shares, workspace.scratch);
}

// The 0.499 has room for the roundings of these bounds.
bool PackedProduct::AddTo(std::span<int64_t> sums, Workspace& workspace) const {
  const PlainTransform& plain = transforms_->plain();
  const double unit = entry_norm_ * inverse_;
  if (!(unit * (workspace.norms[0] + workspace.norms[1]) < 0.499)) return false;
  const uint64_t half = uint64_t{1} << (bits_ - 1);
  for (size_t row = 0; row < rows_; ++row) {
    FastVector& sum = workspace.rows[row];
    plain.Inverse(sum);
    if (!(plain.ExtentOf(sum).radius + unit * workspace.norms[0] < 0.499)) return false;
    const uint64_t* const words = workspace.words.data();
    plain.Split(sum, {workspace.words.data(), 1}, nullptr);
    int64_t* const out = &sums[row * degree_];
    for (size_t m = 0, size = degree_; m < size; ++m)
      out[m] += static_cast<int64_t>(((words[m] + half) & (2 * half - 1)) - half);
  }
  return true;
}

}  // namespace offcenter::internal
