#include "offcenter/ring/modular_product.h"

#include <algorithm>
#include <array>

#include "offcenter/ring/unfolded.h"
#include "offcenter/sampler/core/rounding_mode.h"

namespace offcenter::internal {

ModularProduct::ModularProduct(PolyMatrix matrix, const ModularRing& ring)
    : modulus_(ring.q()), rows_(matrix.rows()), columns_(matrix.columns()), degree_(matrix.degree()) {
  if (columns_ * degree_ > size_t{1} << 24)
    throw OutOfRange("a row of a matrix may have at most 2^24 coefficients in a product");
  for (int64_t& c : matrix.coefficients()) c = modulus_.Centered(modulus_.Reduce(c));
  // A dense product is faster than any but a lone constant.
  const bool is_dense = IsDense(rows_, columns_, degree_);
  const bool is_whole = is_dense && columns_ * degree_ > 1;
  bool has_rest = is_whole;
  for (size_t e = 0; !is_whole && e < rows_ * columns_; ++e) {
    const std::span<int64_t> entry = matrix.at(e / columns_, e % columns_);
    if (std::ranges::any_of(entry.subspan(1), [](int64_t c) { return c != 0; })) {
      has_rest = true;
    } else if (entry[0] != 0) {
      constants_.push_back({e / columns_, e % columns_, modulus_.Prepare(modulus_.Reduce(entry[0]))});
      entry[0] = 0;
    }
  }
  if (!has_rest) return;
  const NearestRounding nearest;
  rest_ = std::make_unique<const Product>(std::make_shared<const PolyMatrix>(std::move(matrix)),
                                          is_dense ? nullptr : ring.transforms());
}

void ModularProduct::Apply(std::span<const int64_t> vectors, std::span<int64_t> out,
                           Workspace& workspace) const {
  const NearestRounding nearest;
  const size_t given = columns_ * degree_;
  const size_t made = rows_ * degree_;
  const size_t count = vectors.size() / given;
  if (!rest_ || !rest_->is_dense()) {
    for (size_t i = 0; i < count; ++i)
      ApplyOne(vectors.subspan(i * given, given), out.subspan(i * made, made), workspace);
    return;
  }
  std::array<Product::Job, Product::kBatch> jobs;
  for (size_t first = 0; first < count; first += jobs.size()) {
    const size_t size = std::min(jobs.size(), count - first);
    workspace.products.resize(std::max(workspace.products.size(), size));
    const std::span<const int64_t> centered =
        Centered(vectors.subspan(first * given, size * given), workspace);
    for (size_t i = 0; i < size; ++i)
      jobs[i] = {{reinterpret_cast<const uint64_t*>(&centered[i * given])}, &workspace.products[i]};
    rest_->MultiplyEach(std::span(jobs).first(size), 0, workspace.exact);
    for (size_t i = 0; i < size; ++i)
      modulus_.Reduce(jobs[i].out->data().data(), jobs[i].out->words(),
                      out.subspan((first + i) * made, made));
  }
}

std::span<const int64_t> ModularProduct::Centered(std::span<const int64_t> values,
                                                  Workspace& workspace) const {
  const Modulus modulus = modulus_;  // a copy, which no store can change
  const uint64_t half = modulus.q() / 2;
  uint64_t outside = 0;  // in its sign, whether some are above q/2 in size
  for (const uint64_t c : values) outside |= (half + c) | (half - c);
  if (outside >> 63 == 0) return values;
  workspace.centered.resize(values.size());
  for (size_t m = 0; m < values.size(); ++m)
    workspace.centered[m] = modulus.Centered(modulus.Reduce(values[m]));
  return workspace.centered;
}

void ModularProduct::ApplyOne(std::span<const int64_t> vector, std::span<int64_t> out,
                              Workspace& workspace) const {
  const Modulus modulus = modulus_;  // a copy, which no store can change
  if (rest_) {
    vector = Centered(vector, workspace);
    rest_->Apply(vector, workspace.exact, [&, degree = degree_](size_t row, Words words) {
      modulus.Reduce(words.data, words.width, out.subspan(row * degree, degree));
    });
  } else {
    std::ranges::fill(out, 0);
  }
  for (const auto [row, column, factor] : constants_) {
    const int64_t* terms = &vector[column * degree_];
    for (int64_t& residue : out.subspan(row * degree_, degree_)) {
      const int64_t term = *terms++;
      // Mostly the identity in Ā, times a short vector.
      const bool is_plain = factor.value == 1 && term > -modulus.q() && term < modulus.q();
      residue = modulus.Add(residue, is_plain ? modulus.Lift(term) : modulus.Times(term, factor));
    }
  }
}

}  // namespace offcenter::internal
