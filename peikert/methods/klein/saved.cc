#include <algorithm>
#include <cmath>
#include <limits>

#include "offcenter/peikert/methods/klein/fast_route.h"
#include "offcenter/peikert/methods/klein/ring_factors.h"

namespace offcenter::internal::klein {
namespace {

constexpr double kGreatest = std::numeric_limits<double>::max();

constexpr TableId kWidths{"klein.widths", 1, NumberType::kPair};
constexpr TableId kDenseWidths{"dense.widths", 1, NumberType::kPair};
constexpr TableId kWidthErrors{"klein.width_errors", 1, NumberType::kReal};

struct MatrixTable {
  TableId id;
  PairMatrix FastFactors::*matrix;
};

constexpr MatrixTable kMatrices[] = {{{"klein.center", 1, NumberType::kPair}, &FastFactors::center},
                                     {{"klein.feedback", 1, NumberType::kPair}, &FastFactors::feedback},
                                     {{"klein.basis", 1, NumberType::kPair}, &FastFactors::basis},
                                     {{"klein.slopes", 1, NumberType::kPair}, &FastFactors::slopes}};

size_t EntriesOf(const PairMatrix& matrix) { return matrix.rows() * matrix.columns(); }

DoublePair EntryOf(const PairMatrix& matrix, size_t i) {
  return matrix.Get(i / matrix.columns(), i % matrix.columns());
}

// Two right tables may differ by a few last places of their largest entry. Nothing is saved if that
// overflows, and the reader then computes the factors.
template <typename PairAt>
void AddPairs(Tables& tables, const TableId& id, size_t count, const PairAt& pair_at) {
  double largest = 0;
  for (size_t i = 0; i < count; ++i) largest = std::max(largest, std::abs(pair_at(i).high));
  if (count == 0 || largest > kGreatest) return;
  Table& table = tables.Add(id, count, {.absolute = 0x1p-102 * largest + 0x1p-108});
  for (size_t i = 0; i < count; ++i) {
    table.AddReal(pair_at(i).high);
    table.AddReal(pair_at(i).low);
  }
}

DoublePair PairAt(const Table& table, size_t i, double least, double greatest) {
  const double high = table.RealAt(2 * i, least, greatest);
  return {high, table.RealAt(2 * i + 1, -0x1p-53 * std::abs(high), 0x1p-53 * std::abs(high))};
}

SecretArray<DoublePair> WidthsIn(const Table& table, const LatticeParameters& parameters) {
  const double eta = SmoothingParameter(table.size(), SmoothingOf(parameters.options), 64).LowerDouble();
  SecretArray<DoublePair> widths;
  for (size_t i = 0; i < table.size(); ++i) widths.push_back(PairAt(table, i, eta, PairWidth::kLimit));
  return widths;
}

}  // namespace

void SaveDenseLeaves(const Leaves& leaves, Tables& tables) {
  Table& table = tables.Add(kDenseWidths, leaves.pairs.size(), {.absolute = 0x1p-45});
  for (const PairWidth& width : leaves.pairs) {
    table.AddReal(width.sigma.high);
    table.AddReal(width.sigma.low);
  }
}

// The errors are those that Leaves::Deficit allows.
std::optional<Leaves> LoadDenseLeaves(const LatticeParameters& parameters, const Tables& tables) {
  const Table* widths = tables.Find(kDenseWidths, parameters.basis.coordinate_count());
  if (widths == nullptr) return std::nullopt;
  SecretArray<PairWidth> pairs;
  for (const DoublePair sigma : WidthsIn(*widths, parameters))
    pairs.push_back({sigma, std::min(0x1p-61, 0x1p-47 / sigma.high) + 0x1p-104});
  return Leaves(std::move(pairs));
}

void SaveFactors(const FastFactors& factors, Tables& tables) {
  if (!factors.leaves.in_words.empty()) return;
  AddPairs(tables, kWidths, factors.leaves.pairs.size(),
           [&](size_t i) { return factors.leaves.pairs[i].sigma; });
  Table& errors = tables.Add(kWidthErrors, factors.leaves.pairs.size(), {.relative = 0x1p-6});
  for (const PairWidth& width : factors.leaves.pairs) errors.AddReal(width.error);
  for (const MatrixTable& kind : kMatrices) {
    const PairMatrix& matrix = factors.*kind.matrix;
    AddPairs(tables, kind.id, EntriesOf(matrix), [&](size_t i) { return EntryOf(matrix, i); });
  }
}

std::optional<FastFactors> LoadFactors(const LatticeParameters& parameters, const Tables& tables) {
  const Basis& basis = parameters.basis;
  const size_t count = basis.coordinate_count();
  const Table* widths = tables.Find(kWidths, count);
  const Table* errors = tables.Find(kWidthErrors, count);
  if (widths == nullptr || errors == nullptr) return std::nullopt;
  FastFactors factors = BlankRingFactors(basis);
  SecretArray<PairWidth> pairs;
  for (const DoublePair sigma : WidthsIn(*widths, parameters))
    pairs.push_back({sigma, errors->RealAt(pairs.size(), 0, PairWidth::kGreatestError)});
  factors.leaves = Leaves(std::move(pairs));
  for (const MatrixTable& kind : kMatrices) {
    PairMatrix& matrix = factors.*kind.matrix;
    if (EntriesOf(matrix) == 0) continue;
    const Table* table = tables.Find(kind.id, EntriesOf(matrix));
    if (table == nullptr) return std::nullopt;
    for (size_t i = 0; i < EntriesOf(matrix); ++i) {
      matrix.Set(i / matrix.columns(), i % matrix.columns(), PairAt(*table, i, -kGreatest, kGreatest));
    }
  }
  return factors;
}

}  // namespace offcenter::internal::klein
