// The part of FixedMatrix that sees secrets. fixed_matrix_plan.cc has the set-up.
#include "offcenter/peikert/methods/constant_time/fixed_matrix.h"

namespace offcenter::internal {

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
    doubles_.load_slots(values.words.data, layout_.slot_at().data(), degree, blocks);
  } else {
    doubles_.forward(values, {layout_, twiddles_.view(), blocks, plan.magic});
  }
}

void FixedMatrix::Multiply(size_t column, Workspace& workspace, MutableWords out) const {
  const PlannedColumn& plan = columns_[column];
  const size_t n = layout_.n();
  double* sum = &workspace.blocks[inputs_.size() * vector_size()];
  workspace.terms.clear();
  for (const PlannedTerm& term : plan.terms) {
    if (workspace.is_loaded[term.input] == 0) continue;
    const double* input = &workspace.blocks[term.input * vector_size()];
    if (precision_.has_digits())
      limbs_.multiply(input, term.factor.data(), n, term.shift, !workspace.terms.empty(), precision_, sum);
    workspace.terms.push_back({input, term.factor.data()});
  }
  if (precision_.has_digits()) {
    limbs_.inverse(sum, n, twiddles_.view(), precision_);
    limbs_.split(sum, layout_.degree(), plan.split_bit, precision_, out, nullptr);
  } else {
    const Workpiece piece(layout_, twiddles_.view(), sum, plan.magic);
    doubles_.start_inverse(workspace.terms, nullptr, piece);
    doubles_.split(piece, true, static_cast<int>(plan.split_bit), out, nullptr);
  }
}

}  // namespace offcenter::internal
