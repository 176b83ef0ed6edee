// One polynomial of integers on its way through the transform. Internal.
#pragma once

#include "offcenter/ring/transforms.h"
#include "offcenter/sampler/core/integer_vector.h"

namespace offcenter::internal {

// It keeps its slots, since a sampler and a product may both want them. Refilling it allocates nothing,
// once it has held as much.
class IntegerRow {
 public:
  // The caller writes the N integers, and then calls Finish.
  MutableWords Reset(size_t degree, size_t width) { return {values_.Reset(degree, width).data(), width}; }
  void Finish(const Transforms& transforms) {
    measured_ = transforms.Measure(Words{values_.data().data(), values_.words()});
    slots_from_ = nullptr;
  }
  // The same after adding a step to each of the words that Reset gave.
  void Finish(MutableWords words, const int64_t* steps, const Transforms& transforms) {
    measured_ = transforms.AddAndMeasure(steps, words);
    slots_from_ = nullptr;
  }
  void Assign(Words values, const Transforms& transforms) {
    const size_t degree = transforms.layout().degree();
    CopyWords(values, degree, Reset(degree, MagnitudeBits(values, degree) / 64 + 1));
    Finish(transforms);
  }

  const IntegerVector& values() const { return values_; }
  const Coefficients& measured() const { return measured_; }

  const FastVector& SlotsIn(const FastTransform& transform) {
    if (slots_from_ != &transform) transform.Forward(measured_, slots_);
    slots_from_ = &transform;
    return slots_;
  }

  bool KeepsSlotsIn(const FastTransform& transform) const { return slots_from_ == &transform; }

  // For a caller that finds the slots by itself. It says so after Finish.
  FastVector& RoomForSlots() {
    slots_from_ = nullptr;
    return slots_;
  }
  void HasSlotsIn(const FastTransform& transform) { slots_from_ = &transform; }

 private:
  IntegerVector values_;
  Coefficients measured_;
  FastVector slots_;
  const FastTransform* slots_from_ = nullptr;
};

// The rows one after another.
inline void Concatenate(std::span<const IntegerRow> rows, IntegerVector& out) {
  const size_t degree = rows.front().values().size();
  long bits = 0;
  for (const IntegerRow& row : rows) bits = std::max(bits, MagnitudeBits(row.measured().words, degree));
  const size_t width = bits / 64 + 1;
  uint64_t* next = out.Reset(rows.size() * degree, width).data();
  for (const IntegerRow& row : rows) {
    CopyWords(row.measured().words, degree, {next, width});
    next += degree * width;
  }
}

}  // namespace offcenter::internal
