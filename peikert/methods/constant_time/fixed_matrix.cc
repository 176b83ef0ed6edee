// The part of FixedMatrix that sees secrets. fixed_matrix_plan.cc has the set-up.
#include "offcenter/peikert/methods/constant_time/fixed_matrix.h"

#include <utility>

namespace offcenter::internal {
namespace {

// Orders the parts of the slots so that a load of coefficients puts each in its place.
void FoldSlots(const SlotLayout& layout, const uint64_t* parts, uint64_t* folded) {
  const std::span<const uint32_t> slot_at = layout.slot_at();
  for (size_t place = 0; place < slot_at.size(); ++place) folded[place] = parts[2 * size_t{slot_at[place]}];
  if (layout.degree() == 1) return;
  folded += slot_at.size();
  for (size_t place = 0; place < slot_at.size(); ++place)
    folded[place] = parts[2 * size_t{slot_at[place]} + 1];
}

}  // namespace

void FixedMatrix::Load(size_t input, const Coefficients& values, Workspace& workspace) const {
  const PlannedInput& plan = inputs_[input];
  const size_t degree = layout_.degree();
  double* blocks = &workspace.blocks[input * vector_size()];
  workspace.is_loaded[input] = 1;
  if (precision_.has_digits()) {
    limbs_.load(values.words, plan.is_slots ? layout_.slot_at().data() : nullptr, degree,
                plan.last_bit + values.fraction_bits, precision_, blocks);
    if (!plan.is_slots) limbs_.forward(blocks, layout_.n(), twiddles_.view(), precision_);
    return;
  }
  if (plan.is_slots) {
    FoldSlots(layout_, values.words.data, workspace.folded.data());
    doubles_.load_words(workspace.folded.data(), degree, plan.magic, blocks);
    return;
  }
  if (values.high != nullptr) {
    doubles_.load(values.high, values.low, degree, plan.magic, blocks);
  } else {
    doubles_.load_words(values.words.data, degree, plan.magic, blocks);
  }
  doubles_.forward(blocks, layout_.n(), twiddles_.view(), plan.magic);
}

void FixedMatrix::Multiply(size_t column, Workspace& workspace, uint64_t* out) const {
  const PlannedColumn& plan = columns_[column];
  const size_t n = layout_.n();
  double* sum = &workspace.blocks[inputs_.size() * vector_size()];
  bool has_term = false;
  for (const PlannedTerm& term : plan.terms) {
    if (workspace.is_loaded[term.input] == 0) continue;
    const double* input = &workspace.blocks[term.input * vector_size()];
    const bool adds = std::exchange(has_term, true);
    if (precision_.has_digits()) {
      limbs_.multiply(input, term.factor.data(), n, term.shift, adds, precision_, sum);
    } else {
      doubles_.multiply({{{input, term.factor.data()}}}, adds, n, plan.magic, sum);
    }
  }
  if (precision_.has_digits()) {
    limbs_.inverse(sum, n, twiddles_.view(), precision_);
    limbs_.split(sum, layout_.degree(), plan.split_bit, precision_, {out, 2}, nullptr);
  } else {
    doubles_.inverse(sum, sum, n, twiddles_.view(), plan.magic);
    doubles_.split(sum, layout_.degree(), plan.split_magic, static_cast<int>(plan.split_bit), {out, 2},
                   nullptr);
  }
}

}  // namespace offcenter::internal
