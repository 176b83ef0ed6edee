#include "offcenter/ring/modular_product.h"

#include <algorithm>
#include <array>

#include "offcenter/ring/residues.h"
#include "offcenter/ring/unfolded.h"
#include "offcenter/sampler/core/rounding_mode.h"

namespace offcenter::internal {

ModularProduct::ModularProduct(PolyMatrix matrix, const ModularRing& ring)
    : moduli_(ring.moduli()), rows_(matrix.rows()), columns_(matrix.columns()), degree_(matrix.degree()) {
  if (columns_ * degree_ > size_t{1} << 24)
    throw OutOfRange("a row of a matrix may have at most 2^24 coefficients in a product");
  const std::span<int64_t> all = matrix.coefficients();
  for (size_t i = 0; i < moduli_.size(); ++i) {
    const std::span<int64_t> piece = PieceOf(all, i, moduli_);
    kernels_.center(moduli_.arithmetic()[i], {reinterpret_cast<const uint64_t*>(piece.data())}, piece);
  }
  // A dense product is faster than any but a lone constant.
  const bool is_dense = IsDense(rows_, columns_, degree_);
  const bool is_whole = is_dense && columns_ * degree_ > 1;
  bool has_rest = is_whole;
  for (size_t e = 0; !is_whole && e < rows_ * columns_; ++e) {
    const std::span<int64_t> entry = matrix.at(e / columns_, e % columns_);
    if (std::ranges::any_of(entry.subspan(1), [](int64_t c) { return c != 0; })) {
      has_rest = true;
    } else if (entry[0] != 0) {
      const Modulus& modulus = ModulusOf(e / columns_);
      constants_.push_back({e / columns_, e % columns_, modulus.Prepare(modulus.Reduce(entry[0]))});
      entry[0] = 0;
    }
  }
  if (!has_rest) return;
  const NearestRounding nearest;
  rest_ = std::make_unique<const Product>(std::make_shared<const PolyMatrix>(std::move(matrix)),
                                          is_dense ? nullptr : ring.transforms());
}

void ModularProduct::Apply(Words vectors, std::span<int64_t> out, Workspace& workspace) const {
  const NearestRounding nearest;
  const size_t given = columns_ * degree_;
  const size_t made = rows_ * degree_;
  const size_t count = out.size() / made;
  const size_t batch = rest_ && rest_->is_dense() ? Product::kBatch : 1;
  for (size_t first = 0; first < count; first += batch) {
    const size_t size = std::min(batch, count - first);
    Words some = {vectors.data + first * given * vectors.width, vectors.width};
    const std::span<int64_t> results = out.subspan(first * made, size * made);
    if (rest_ && moduli_.size() == 1) some = Centered(some, size * given, workspace);
    rest_ ? ApplyRest(some, results, workspace) : std::fill(results.begin(), results.end(), 0);
    for (size_t i = 0; i < size; ++i)
      AddConstants({some.data + i * given * some.width, some.width}, results.subspan(i * made, made));
  }
}

Words ModularProduct::Centered(Words values, size_t count, Workspace& workspace) const {
  workspace.centered.resize(count);
  kernels_.center(ModulusOf(0), values, workspace.centered);
  return {reinterpret_cast<const uint64_t*>(workspace.centered.data())};
}

void ModularProduct::ApplyRest(Words vectors, std::span<int64_t> out, Workspace& workspace) const {
  const size_t given = columns_ * degree_;
  const size_t made = rows_ * degree_;
  if (!rest_->is_dense() && moduli_.size() == 1) {
    return rest_->Apply({reinterpret_cast<const int64_t*>(vectors.data), given}, workspace.exact,
                        [&](size_t row, Words words) {
                          kernels_.reduce(ModulusOf(row), words, out.subspan(row * degree_, degree_));
                        });
  }
  const size_t count = out.size() / made;
  std::array<Product::Job, Product::kBatch> jobs;
  workspace.products.resize(std::max(workspace.products.size(), count));
  for (size_t i = 0; i < count; ++i)
    jobs[i] = {{vectors.data + i * given * vectors.width, vectors.width}, &workspace.products[i]};
  rest_->MultiplyEach(std::span(jobs).first(count), 0, workspace.exact);
  for (size_t i = 0; i < count; ++i) {
    const IntegerVector& product = workspace.products[i];
    for (size_t j = 0; j < moduli_.size(); ++j) {
      kernels_.reduce(moduli_.arithmetic()[j], {PieceOf(product.data(), j, moduli_).data(), product.words()},
                      PieceOf(out.subspan(i * made, made), j, moduli_));
    }
  }
}

void ModularProduct::AddConstants(Words vector, std::span<int64_t> out) const {
  for (const auto [row, column, factor] : constants_) {
    kernels_.add_times(ModulusOf(row), factor, {vector.data + column * degree_ * vector.width, vector.width},
                       out.subspan(row * degree_, degree_));
  }
}

ResidueProduct::ResidueProduct(const PolyMatrix& matrix, const ModularRing& ring) : moduli_(ring.moduli()) {
  for (size_t i = 0; i < moduli_.size(); ++i) parts_.emplace_back(PieceOf(matrix, i, moduli_), ring.Part(i));
}

void ResidueProduct::Apply(std::span<const int64_t> vectors, std::span<int64_t> out,
                           ModularProduct::Workspace& workspace) const {
  for (size_t i = 0; i < parts_.size(); ++i)
    parts_[i].Apply(PieceOf(vectors, i, moduli_), PieceOf(out, i, moduli_), workspace);
}

}  // namespace offcenter::internal
