// A secret matrix over R that multiplies secret vectors in constant time. The fast transform chooses its
// scales and bounds its error from the sizes in each draw; here that is done once, from public limits on
// them. Internal.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "offcenter/ring/limbs/kernels.h"
#include "offcenter/ring/transforms.h"

namespace offcenter::internal {

class FixedMatrix {
 public:
  // An input that is no integer has this many bits after the point.
  static constexpr long kFractionBits = 192;

  struct Input {
    enum class Kind { kIntegers, kReals, kSlots };

    Kind kind;
    double norm;  // bounds the Euclidean norm of its N numbers
  };

  // An input times entry·scale. The limit bounds the modulus of the entry in each slot.
  struct Term {
    size_t input;
    const Slots* entry;
    Ball scale;
    double limit;
  };
  using Columns = std::vector<std::vector<Term>>;

  // The transformed inputs, and room for a sum.
  struct Workspace {
    SecretArray<double> blocks;
    std::vector<BlockTerm> terms;
    std::vector<uint8_t> is_loaded;
  };

  // At the least precision, from `least` on, whose error is below 1/2; nothing if four limbs fall short.
  // columns_at(bits) has entries that are accurate to so many bits.
  static std::optional<FixedMatrix> Make(const Transforms& transforms, Precision least,
                                         const std::vector<Input>& inputs,
                                         const std::function<Columns(long bits)>& columns_at);

  Precision precision() const { return precision_; }
  size_t table_bytes() const;
  Workspace MakeWorkspace() const;

  // The rest takes constant time. An input that was never loaded, or was dropped since, is zero.

  // Reals need both forms, and the others their words alone. Coefficients::norm is not read.
  void Load(size_t input, const Coefficients& values, Workspace& workspace) const;
  static void Drop(size_t input, Workspace& workspace) { workspace.is_loaded[input] = 0; }
  // Whether a column's integers are below 2^51, and so need no second word.
  bool is_narrow(size_t column) const { return precision_ == kPlain && columns_[column].split_bit == 0; }
  // Writes N integers of one word or two, each less than 1 from its coefficient. Some input of the column is
  // loaded.
  void Multiply(size_t column, Workspace& workspace, MutableWords out) const;

 private:
  // Doubles use the magic numbers, and limbs the bit positions.
  struct PlannedInput {
    bool is_slots;
    double magic;
    long last_bit;
  };
  struct PlannedTerm {
    size_t input;
    SecretArray<double> factor;
    long shift;
  };
  struct PlannedColumn {
    std::vector<PlannedTerm> terms;
    double magic;
    long split_bit;
  };

  FixedMatrix(const SlotLayout& layout, Precision precision);
  // Whether the error is below 1/2.
  template <typename Bounds>
  bool Plan(const FastTransform& transform, const std::vector<Input>& inputs, const Columns& columns);
  size_t vector_size() const { return 2 * precision_.limbs * layout_.n(); }

  SlotLayout layout_;
  Precision precision_;
  DoubleKernels doubles_ = {};
  LimbKernels limbs_ = {};
  TwiddleTable twiddles_;
  std::vector<PlannedInput> inputs_;
  std::vector<PlannedColumn> columns_;
};

}  // namespace offcenter::internal
