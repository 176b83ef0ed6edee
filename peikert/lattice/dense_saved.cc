// Takes dense factors to and from saved tables. Each entry is a multiple of a unit that lies 16 bits below
// its matrix's radius, so that cutting 2^25 entries to it costs less than half of that radius.
#include <bit>
#include <cmath>
#include <utility>

#include "offcenter/peikert/lattice/dense_factors.h"
#include "offcenter/sampler/core/modulus.h"

namespace offcenter::internal {
namespace {

constexpr TableId kSavedSizes = {"dense.sizes", 1, NumberType::kInteger};
constexpr TableId kSavedTerms[] = {{"dense.center", 1, NumberType::kPair},
                                   {"dense.square_root", 1, NumberType::kPair},
                                   {"dense.feedback", 1, NumberType::kPair}};
constexpr long kUnitBits = 16;
constexpr long kMostBits = 100;  // of an entry, in units
constexpr long kFarthestExponent = 800;

// Of the midpoint. Planes below the unit are left out, and each other is rounded, which costs less than 3
// units.
Int128 InUnits(const dense::Matrix& matrix, size_t index, std::span<const double> scales) {
  Int128 units = 0;
  for (size_t i = 0; i < scales.size(); ++i) {
    if (!matrix.plane(i).empty()) units += static_cast<Int128>(std::rint(matrix.plane(i)[index] * scales[i]));
  }
  return units;
}

void SaveTerm(const DenseTerm& term, const TableId& id, Tables& tables) {
  const dense::Matrix& matrix = *term.matrix;
  const long unit_log2 = term.radius_log2 - kUnitBits;
  const double unit = std::ldexp(1.0, static_cast<int>(unit_log2));
  std::vector<double> scales;
  for (long bits = matrix.exponent() - unit_log2; bits > 0 && scales.size() <= matrix.precision();)
    scales.push_back(std::ldexp(1.0, static_cast<int>(bits -= dense::kDigitBits)));
  Table& table =
      tables.Add(id, matrix.rows() * matrix.columns(), {.absolute = std::ldexp(unit, kUnitBits + 2)});
  for (size_t e = 0; e < matrix.rows() * matrix.columns(); ++e) {
    const Int128 units =
        InUnits(matrix, matrix.shape().Index(e / matrix.columns(), e % matrix.columns()), scales);
    const auto high = static_cast<double>(units);
    table.AddReal(high * unit);
    table.AddReal(static_cast<double>(units - static_cast<Int128>(high)) * unit);
  }
}

dense::Matrix LoadTerm(const Table& table, dense::Shape shape, long radius_log2) {
  const long unit_log2 = radius_log2 - kUnitBits;
  const double limit = std::ldexp(1.0, static_cast<int>(unit_log2 + kMostBits));
  const double scale = std::ldexp(1.0, static_cast<int>(-unit_log2));
  dense::Matrix::Builder builder(shape, unit_log2 + kMostBits + 1, 3);
  for (size_t e = 0; e < shape.rows * shape.columns; ++e) {
    const double high = table.RealAt(2 * e, -limit, limit);
    const double low = table.RealAt(2 * e + 1, -0x1p-53 * std::abs(high), 0x1p-53 * std::abs(high));
    const auto words = std::bit_cast<std::array<uint64_t, 2>>(static_cast<Int128>(high * scale) +
                                                              static_cast<int64_t>(low * scale));
    builder.Set(e / shape.columns, e % shape.columns, {words.data(), words.size()}, -unit_log2);
  }
  dense::Matrix matrix = std::move(builder).Finish();
  matrix.SetRadius(dense::Bound(1, radius_log2));
  return matrix;
}

}  // namespace

bool SaveDenseFactors(const DenseFactors& factors, Tables& tables) {
  const std::array<DenseTerm, 3> terms = TermsOf(factors);
  const long sizes[] = {factors.center_bits, factors.z_bits, factors.reach_bits};
  const auto is_held = [](const DenseTerm& term) {
    return term.matrix == nullptr || term.matrix->exponent() - (term.radius_log2 - kUnitBits) <= kMostBits;
  };
  const auto is_near = [](long bits) { return std::abs(bits) <= kFarthestExponent; };
  if (!std::ranges::all_of(terms, is_held) || !std::ranges::all_of(sizes, is_near)) return false;
  Table& table = tables.Add(kSavedSizes, std::size(sizes), {.absolute = 1});
  for (const long bits : sizes) table.AddInteger(bits);
  for (size_t i = 0; i < terms.size(); ++i) {
    if (terms[i].matrix != nullptr) SaveTerm(terms[i], kSavedTerms[i], tables);
  }
  return true;
}

std::optional<DenseFactors> LoadDenseFactors(const Basis& basis, bool has_perturbation, bool has_feedback,
                                             const Tables& tables) {
  const Table* sizes = tables.Find(kSavedSizes, 3);
  if (sizes == nullptr) return std::nullopt;
  const auto size_at = [&](size_t i) { return sizes->IntegerAt(i, -kFarthestExponent, kFarthestExponent); };
  DenseFactors factors = {.center = {},
                          .center_bits = size_at(0),
                          .z_bits = size_at(1),
                          .reach_bits = size_at(2),
                          .is_saved = true};
  dense::Matrix* const matrices[] = {&factors.center,
                                     has_perturbation ? &factors.perturbation.emplace() : nullptr,
                                     has_feedback ? &factors.feedback.emplace() : nullptr};
  for (size_t i = 0; i < std::size(matrices); ++i) {
    if (matrices[i] == nullptr) continue;
    const dense::Shape shape = {i == 0 ? basis.dimension() : basis.coordinate_count(),
                                basis.coordinate_count()};
    const Table* table = tables.Find(kSavedTerms[i], shape.rows * shape.columns);
    if (table == nullptr) return std::nullopt;
    *matrices[i] = LoadTerm(*table, shape, UsualRadiusLog2(factors, i, shape.rows));
  }
  return factors;
}

}  // namespace offcenter::internal
