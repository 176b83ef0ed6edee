// Takes the fast route's matrices to and from saved tables.
#include <algorithm>
#include <cmath>

#include "offcenter/peikert/routes/fast_route.h"

namespace offcenter::internal {
namespace {

enum class Pattern { kFull, kUpper, kStrictlyLower };

struct SavedMatrix {
  TableId id;
  Pattern pattern;
};

constexpr TableId kSavedLogW = {"lattice.log_w", 1, NumberType::kInteger};
constexpr SavedMatrix kBasis = {{"lattice.basis", 1, NumberType::kPair}, Pattern::kFull};
constexpr SavedMatrix kCenter = {{"lattice.center", 1, NumberType::kPair}, Pattern::kFull};
constexpr SavedMatrix kRoot = {{"lattice.square_root", 1, NumberType::kPair}, Pattern::kUpper};
constexpr SavedMatrix kFeedback = {{"lattice.feedback", 1, NumberType::kPair}, Pattern::kStrictlyLower};

// Where the saved entries, row by row, lie in a column-major matrix.
std::vector<size_t> Entries(Pattern pattern, size_t rows, size_t columns) {
  std::vector<size_t> entries;
  for (size_t row = 0; row < rows; ++row) {
    for (size_t column = 0; column < columns; ++column) {
      if (pattern == Pattern::kFull || (pattern == Pattern::kUpper) == (row <= column))
        entries.push_back(column * rows + row);
    }
  }
  return entries;
}

std::vector<GridFactor> LoadMatrix(const Tables& saved, const SavedMatrix& which, size_t rows, size_t columns,
                                   const GridTransform& transform) {
  const std::vector<size_t> entries = Entries(which.pattern, rows, columns);
  const Table& table = *saved.Find(which.id, entries.size() * transform.saved_factor_size());
  std::vector<GridFactor> matrix(rows * columns);
  for (size_t i = 0; i < entries.size(); ++i) {
    GridFactor factor = transform.LoadFactor(table, i);
    const bool is_zero = factor.error == 0 && std::all_of(factor.blocks.begin(), factor.blocks.end(),
                                                          [](double x) { return x == 0; });
    // The diagonal always stays, so that no column's sum is without terms.
    if (!is_zero || entries[i] % (rows + 1) == 0) matrix[entries[i]] = std::move(factor);
  }
  return matrix;
}

void SaveMatrix(const std::vector<GridFactor>& matrix, const SavedMatrix& which, size_t rows, size_t columns,
                const GridTransform& transform, Tables& tables) {
  const std::vector<size_t> entries = Entries(which.pattern, rows, columns);
  // Each radius was below 2^-112 of the largest entry, or below 2^-224, and a pair rounds by 2^-106 of its
  // size.
  double largest = 0x1p-100;
  for (const GridFactor& factor : matrix) {
    if (std::isfinite(factor.largest)) largest = std::max(largest, factor.largest);
  }
  Table& table =
      tables.Add(which.id, entries.size() * transform.saved_factor_size(), {.absolute = 0x1p-104 * largest});
  for (const size_t entry : entries) transform.SaveFactor(matrix[entry], table);
}

}  // namespace

std::optional<int> FastRoute::SavedLogW(const Tables& saved) {
  for (const SavedMatrix& matrix : {kBasis, kCenter, kRoot, kFeedback}) {
    if (saved.Find(matrix.id, 0, SIZE_MAX) == nullptr) return std::nullopt;
  }
  const Table* table = saved.Find(kSavedLogW, 1);
  if (table == nullptr) return std::nullopt;
  return static_cast<int>(table->IntegerAt(0, 0, kMaxLogW));
}

FastRoute::FastRoute(const Tables& saved, const Basis& basis, IntegerSamplers samplers, double extra_radius)
    : degree_(basis.degree()),
      rank_(basis.rank()),
      columns_(basis.columns()),
      samplers_(std::move(samplers)),
      extra_radius_(extra_radius),
      transform_(degree_, &saved),
      basis_(LoadMatrix(saved, kBasis, rank_, columns_, transform_)),
      center_(LoadMatrix(saved, kCenter, columns_, rank_, transform_)),
      perturbation_(LoadMatrix(saved, kRoot, rank_, rank_, transform_)),
      feedback_(LoadMatrix(saved, kFeedback, rank_, rank_, transform_)) {
  tries_plain_ = IsUsable() && PlainDoublesWillDo();
}

void FastRoute::Save(int log_w, Tables& tables) const {
  tables.Add(kSavedLogW, 1).AddInteger(log_w);
  SaveMatrix(basis_, kBasis, rank_, columns_, transform_, tables);
  SaveMatrix(center_, kCenter, columns_, rank_, transform_, tables);
  SaveMatrix(perturbation_, kRoot, rank_, rank_, transform_, tables);
  SaveMatrix(feedback_, kFeedback, rank_, rank_, transform_, tables);
  transform_.Save(tables);
  samplers_.rounding.SaveTables(tables);
}

}  // namespace offcenter::internal
