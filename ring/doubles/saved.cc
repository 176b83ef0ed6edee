// Takes the constants of paired doubles to and from saved tables.
#include <cmath>
#include <limits>
#include <numbers>

#include "offcenter/ring/doubles/transform.h"

namespace offcenter::internal {
namespace {

constexpr TableId kSavedRoots = {"ring.roots", 1, NumberType::kPair};

// Reads two pairs into four doubles that lie `stride` apart. A high part may be infinite, as its bounds then
// are.
void LoadComplex(const Table& table, size_t first_pair, double* parts, size_t stride) {
  for (size_t i = 0; i < 2; ++i) {
    const double high = table.RealAt(2 * (first_pair + i), -HUGE_VAL, HUGE_VAL);
    const double limit = std::abs(high) * 0x1p-53 + 0x1p-1000;
    parts[i * stride] = high;
    parts[(i + 2) * stride] = table.RealAt(2 * (first_pair + i) + 1, -limit, limit);
  }
}

void SaveComplex(const double* parts, size_t stride, Table& table) {
  for (const size_t i : {0, 2, 1, 3}) table.AddReal(parts[i * stride]);
}

}  // namespace

void SaveOctant(std::span<const double> paired_octant, Tables& tables) {
  Table& table = tables.Add(kSavedRoots, paired_octant.size() / 2, {.absolute = 0x1p-105});
  for (size_t i = 0; i < paired_octant.size(); i += 4) SaveComplex(&paired_octant[i], 1, table);
}

std::vector<double> LoadOctant(const SlotLayout& layout, const Tables& saved) {
  const Table* table = saved.Find(kSavedRoots, 2 * layout.octant_size());
  if (table == nullptr) return {};
  std::vector<double> octant(4 * layout.octant_size());
  for (size_t m = 0; m < layout.octant_size(); ++m) {
    double* root = &octant[4 * m];
    LoadComplex(*table, 2 * m, root, 1);
    const double angle = std::numbers::pi * static_cast<double>(m) / static_cast<double>(2 * layout.n());
    if (!(std::abs(root[0] - std::cos(angle)) + std::abs(root[1] - std::sin(angle)) < 0x1p-44))
      table->RefuseEntry(2 * m);
  }
  return octant;
}

void SavePairedFactor(const SlotLayout& layout, const FastFactor& factor, Table& table) {
  table.AddReal(std::get<FactorBounds>(factor.bounds).error);
  table.AddReal(0);
  if (factor.blocks.empty()) return table.words.resize(table.words.size() + 4 * layout.n());
  for (const uint32_t place : layout.PlaceOfEachSlot())
    SaveComplex(&factor.blocks[layout.Offset(place, 2)], layout.lanes(), table);
}

FastFactor LoadPairedFactor(const SlotLayout& layout, const Table& table, size_t index) {
  const size_t first = index * SavedPairs(layout);
  const double error = table.RealAt(2 * first, 0, HUGE_VAL);
  table.RealAt(2 * first + 1, 0, 0);
  SecretArray<double> blocks(4 * layout.n());
  for (size_t place = 0; place < layout.n(); ++place) {
    LoadComplex(table, first + 1 + 2 * size_t{layout.slot_at()[place]}, &blocks[layout.Offset(place, 2)],
                layout.lanes());
  }
  const FactorBounds bounds = MeasureFactor(layout, 2, blocks.data(), error);
  return {std::move(blocks), bounds};
}

}  // namespace offcenter::internal
