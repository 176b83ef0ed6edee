#include "offcenter/peikert/routes/fast_route.h"

#include <cmath>

namespace offcenter::internal {

FastRoute::FastRoute(const Factors& factors, const Basis& basis, IntegerSamplers samplers,
                     double extra_radius)
    : degree_(basis.degree()),
      rank_(basis.rank()),
      columns_(basis.columns()),
      samplers_(std::move(samplers)),
      extra_radius_(extra_radius),
      transform_(degree_) {
  Ball scale = transform_.InverseScale();
  basis_ = Convert(factors.basis, scale);
  center_ = Convert(factors.center, scale);
  feedback_ = Convert(factors.feedback, scale);
  arb_mul(scale, scale, factors.integer_scale, factors.precision);
  perturbation_ = Convert(factors.perturbation, scale);
  tries_plain_ = IsUsable() && PlainDoublesWillDo();
}

// By a trial draw around the origin. The answer affects speed alone.
bool FastRoute::PlainDoublesWillDo() const {
  Workspace workspace = MakeWorkspace();
  IntegerVector vector;
  const Key key = Key::FromNumber(0);
  Perturb(key, workspace);
  return Round(Center(), nullptr, key, Precision::kPlain, workspace) &&
         Multiply(Center(), workspace, vector) &&
         workspace.radius * static_cast<double>(vector.size()) < 0.01 && workspace.sum.error < 0.2;
}

FastRoute::Matrix FastRoute::Convert(const RingMatrix& matrix, const Ball& scale) const {
  Matrix converted(matrix.rows() * matrix.columns());
  for (size_t e = 0; e < converted.size(); ++e) {
    converted[e] = transform_.MakeFactor(matrix.at(e % matrix.rows(), e / matrix.rows()), scale);
  }
  return converted;
}

FastRoute::Workspace FastRoute::MakeWorkspace() const {
  const size_t padded = transform_.padded_degree();
  Workspace workspace{MakeRows(),
                      Rows(columns_, transform_.MakeVector()),
                      MakeRows(),
                      transform_.MakeVector(),
                      {},
                      SecretArray<double>(rank_ * padded),
                      SecretArray<double>(padded),
                      SecretArray<int64_t>(padded)};
  workspace.terms.reserve(2 * rank_ + columns_);
  return workspace;
}

size_t FastRoute::table_bytes() const {
  size_t bytes =
      transform_.table_bytes() + samplers_.perturbation.table_bytes() + samplers_.rounding.table_bytes();
  for (const Matrix* matrix : {&basis_, &center_, &perturbation_, &feedback_}) {
    for (const GridFactor& factor : *matrix) bytes += factor.blocks.size() * sizeof(double);
  }
  return bytes;
}

void FastRoute::AddTerms(std::span<const GridVector> rows, const Matrix& matrix, size_t height, size_t column,
                         Workspace& workspace) const {
  for (size_t j = 0; j < rows.size(); ++j) {
    const GridFactor& factor = matrix[column * height + j];
    if (!factor.blocks.empty()) workspace.terms.push_back({&rows[j], &factor});
  }
}

void FastRoute::Perturb(const Key& key, Workspace& workspace) const {
  Rng rng(key);
  workspace.integers.back() = 0;  // the padding at N = 1
  for (GridVector& row : workspace.x) {
    samplers_.perturbation.Sample(rng, std::span(workspace.integers.data(), degree_));
    transform_.LoadSlots(workspace.integers.data(), row);
  }
}

void FastRoute::Shape(Workspace& workspace, Rows& shaped) const {
  for (size_t i = 0; i < rank_; ++i) {
    workspace.terms.clear();
    AddTerms(workspace.x, perturbation_, rank_, i, workspace);
    transform_.Combine(workspace.terms, Precision::kGrid, shaped[i]);
  }
}

void FastRoute::LoadCenterRow(const Center& center, size_t row, Precision precision, GridVector& out) const {
  const double* high = center.high().data() + row * degree_;
  const double* low = center.low().empty() ? nullptr : center.low().data() + row * degree_;
  if (degree_ > 1) return transform_.Forward(high, low, precision, out);
  const double padded[] = {*high, 0, low == nullptr ? 0 : *low, 0};
  transform_.Forward(padded, padded + 2, precision, out);
}

bool FastRoute::Round(const Center& center, const Rows* shaped, const Key& key, Precision precision,
                      Workspace& workspace) const {
  workspace.radius = 0;
  const size_t center_rows = (center.zero_from() + degree_ - 1) / degree_;
  for (size_t j = 0; j < center_rows; ++j) LoadCenterRow(center, j, precision, workspace.c[j]);

  Rng rng = RoundingStream(key);
  for (size_t i = rank_; i-- > 0;) {
    workspace.terms.clear();
    if (shaped == nullptr) {
      AddTerms(workspace.x, perturbation_, rank_, i, workspace);
    } else {
      workspace.terms.push_back({&(*shaped)[i], &transform_.one()});
    }
    AddTerms(std::span(workspace.c).first(center_rows), center_, columns_, i, workspace);
    AddTerms(workspace.z, feedback_, rank_, i, workspace);
    transform_.Combine(workspace.terms, precision, workspace.sum);
    transform_.Inverse(workspace.sum);

    double* z = &workspace.coordinates[i * transform_.padded_degree()];
    const double radius = transform_.Split(workspace.sum, z, workspace.rest.data()) + extra_radius_;
    if (!(radius < 0.25) ||
        !samplers_.rounding.SampleUncertain(std::span(workspace.rest.data(), degree_), radius, rng,
                                            std::span(workspace.integers.data(), degree_))) {
      return false;
    }
    workspace.radius = std::max(workspace.radius, radius);
    transform_.Add(workspace.integers.data(), z);
    if (degree_ == 1) z[1] = 0;
    transform_.Forward(z, nullptr, precision, workspace.z[i]);
  }
  return true;
}

bool FastRoute::Multiply(const Center& center, Workspace& workspace, IntegerVector& out) const {
  // A column's quantum q bounds its coefficients by 2^51·q, and the coset's rows likewise.
  double quantum = 0;
  for (size_t j = 0; j < columns_; ++j) {
    workspace.terms.clear();
    AddTerms(workspace.z, basis_, rank_, j, workspace);
    if (workspace.terms.empty()) return false;
    quantum = std::max(quantum, GridTransform::QuantumFor(workspace.terms));
  }
  const size_t coset_rows = center.is_coset() ? (center.zero_from() + degree_ - 1) / degree_ : 0;
  for (size_t j = 0; j < coset_rows; ++j) {
    if (!center.low().empty() || !(workspace.c[j].quantum <= 0x1p10)) return false;
  }

  const size_t words = quantum <= 0x1p11 ? 1 : 2;
  uint64_t* next = out.Reset(columns_ * degree_, words).data();
  for (size_t j = 0; j < columns_; ++j, next += words * degree_) {
    workspace.terms.clear();
    AddTerms(workspace.z, basis_, rank_, j, workspace);
    transform_.Combine(workspace.terms, workspace.z[0].precision, workspace.sum);
    transform_.Inverse(workspace.sum);
    if (!GridTransform::CanRound(workspace.sum)) return false;
    const double* coset = j < coset_rows ? &center.high()[j * degree_] : nullptr;
    transform_.Round(workspace.sum, {next, degree_, words, coset});
  }
  return true;
}

std::vector<Integer> FastRoute::Coordinates(const Workspace& workspace) const {
  std::vector<Integer> z(rank_ * degree_);
  for (size_t m = 0; m < z.size(); ++m) {
    z[m] = workspace.coordinates[m / degree_ * transform_.padded_degree() + m % degree_];
  }
  return z;
}

}  // namespace offcenter::internal
