// Takes a FastMatrix to and from saved tables.
#include <algorithm>
#include <cmath>
#include <string>

#include "offcenter/ring/doubles/transform.h"
#include "offcenter/ring/fast_matrix.h"
#include "offcenter/ring/limbs/constants.h"

namespace offcenter::internal {
namespace {

using Pattern = SavedMatrix::Pattern;

// The rows and columns of the saved entries, row by row.
std::vector<std::pair<size_t, size_t>> Entries(const SavedMatrix& as) {
  std::vector<std::pair<size_t, size_t>> entries;
  for (size_t row = 0; row < as.rows; ++row) {
    for (size_t column = 0; column < as.columns; ++column) {
      if (as.pattern == Pattern::kFull || (as.pattern == Pattern::kUpper) == (row <= column))
        entries.emplace_back(row, column);
    }
  }
  return entries;
}

// Such as "lattice.center.3" and "lattice.center.3.last".
struct LimbNames {
  LimbNames(const SavedMatrix& as, Precision precision)
      : leading_name(std::string(as.name) + "." + std::to_string(precision.limbs)),
        last_name(leading_name + ".last") {}

  TableId leading() const { return {leading_name, 1, NumberType::kInteger}; }
  TableId last() const { return {last_name, 1, NumberType::kInteger}; }

  std::string leading_name;
  std::string last_name;
};

bool AreZeros(const FastFactor& factor) {
  return std::ranges::all_of(factor.blocks, [](double part) { return part == 0; });
}

}  // namespace

void FastMatrix::Save(const SlotLayout& layout, Precision precision, const SavedMatrix& as,
                      Tables& tables) const {
  const auto entries = Entries(as);
  if (precision.has_digits()) {
    const LimbNames names(as, precision);
    Table& leading = tables.Add(names.leading(), entries.size() * SavedLeadingLimbs(layout, precision));
    Table& last = tables.Add(names.last(), entries.size() * 2 * layout.n(), {.absolute = 1});
    for (const auto& [row, column] : entries)
      SaveLimbFactor(layout, precision, at(row, column), leading, last);
    return;
  }
  // Each radius was below 2^-112 of the largest entry, or below 2^-224, and a pair rounds by 2^-106 of its
  // size.
  double largest = 0x1p-100;
  for (const FastFactor& factor : factors_) {
    const double size = std::get<FactorBounds>(factor.bounds).largest;
    if (std::isfinite(size)) largest = std::max(largest, size);
  }
  Table& table = tables.Add({as.name, 1, NumberType::kPair}, entries.size() * SavedPairs(layout),
                            {.absolute = 0x1p-104 * largest});
  for (const auto& [row, column] : entries) SavePairedFactor(layout, at(row, column), table);
}

std::optional<FastMatrix> FastMatrix::Load(const SlotLayout& layout, Precision precision,
                                           const SavedMatrix& as, const Tables& saved) {
  const auto entries = Entries(as);
  const LimbNames names(as, precision);
  const bool in_limbs = precision.has_digits();
  const Table* table =
      in_limbs ? saved.Find(names.leading(), entries.size() * SavedLeadingLimbs(layout, precision))
               : saved.Find({as.name, 1, NumberType::kPair}, entries.size() * SavedPairs(layout));
  const Table* last = in_limbs ? saved.Find(names.last(), entries.size() * 2 * layout.n()) : table;
  if (table == nullptr || last == nullptr) return std::nullopt;
  FastMatrix matrix(as.rows, as.columns);
  for (size_t i = 0; i < entries.size(); ++i) {
    const auto [row, column] = entries[i];
    FastFactor factor =
        in_limbs ? LoadLimbFactor(layout, precision, *table, *last, i) : LoadPairedFactor(layout, *table, i);
    const auto is_exact = [&](const auto& bounds) {
      return in_limbs ? table->IntegerAt(i * SavedLeadingLimbs(layout, precision)) == kZeroFactor
                      : bounds.error == 0;
    };
    // The diagonal always stays, so that no sum of the rounding is without terms.
    if (row == column || !std::visit(is_exact, factor.bounds) || !AreZeros(factor))
      matrix.at(row, column) = std::move(factor);
  }
  return matrix;
}

}  // namespace offcenter::internal
