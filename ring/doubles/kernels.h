// The vector loops of plain and paired doubles. Internal.
//
// `magic` is 1.5·2^52·q; adding it rounds a number below 2^51·q to a multiple of the quantum q. Arrays of
// coefficients have N entries.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "offcenter/ring/fourier/transform.h"

namespace offcenter::internal {

// One product of a sum.
struct BlockTerm {
  const double* vector;
  const double* factor;
  // Pairs take a plain vector too, whose low parts count as zero.
  bool is_plain = false;
  bool is_real = false;  // lets a plain vector skip the factor's imaginary parts
};

// The n numbers that a transform works on in place, and its constants.
struct Workpiece {
  Workpiece(const SlotLayout& layout, Twiddles twiddles, double* blocks, double given_magic)
      : degree(layout.degree()),
        n(layout.n()),
        shared(twiddles.shared),
        per_lane(twiddles.per_lane),
        data(blocks),
        magic(given_magic) {}

  size_t degree;
  size_t n;
  const double* shared;
  const double* per_lane;
  double* data;
  double magic;
};

// Each double that a kernel returns is a sum of squares.
struct DoubleKernels {
  double (*measure)(const double* values, size_t degree);
  // Infinite unless all are narrow.
  double (*measure_words)(const uint64_t* words, size_t degree);
  // The same once the steps are added to them.
  double (*add_and_measure)(const int64_t* steps, uint64_t* words, size_t degree);
  // For narrow integers.
  void (*subtract)(const double* integers, size_t degree, uint64_t* out);
  // Moves the multiples of q from the low parts of pairs to the high ones.
  void (*carry)(double* paired, size_t n, double magic);
  // Place i takes the pair parts[2·slot_at[i]], parts[2·slot_at[i] + 1]. Infinite unless all are from -2^53
  // to 2^53 - 1.
  double (*load_slots)(const uint64_t* parts, const uint32_t* slot_at, size_t degree, double* blocks);
  // The products, added in turn to 0 or to `out`. There are 1 to kMaxTerms.
  static constexpr size_t kMaxTerms = 4;
  void (*multiply)(std::span<const BlockTerm> terms, bool adds, size_t n, double magic, double* out);

  // From the doubles, or else from narrow words. The norm is not read.
  void (*forward)(const Coefficients& in, const Workpiece& piece);
  // The inverse but for its last pass, which is over the root, and without the factor 1/n. It starts from the
  // sum of the products, or with no terms from the piece. Pairs also write that sum to `kept`, unless it is
  // null.
  void (*start_inverse)(std::span<const BlockTerm> terms, double* kept, const Workpiece& piece);
  void (*finish_inverse)(const Workpiece& piece);
  // Unfolds the coefficients, for q = 2^shift from 1 to 2^62. If the piece lacks its root, this makes that
  // pass on its way. The piece stays as it is.
  void (*split)(const Workpiece& piece, bool lacks_root, int shift, MutableWords whole, double* rest);

  // The rest are for plain doubles, as PlainTransform describes them.
  void (*share_out)(const Coefficients& in, std::span<const FastShare> shares, const Workpiece& piece);
  double (*move_slots)(const RoundingSteps& steps, double* paired, const Workpiece& piece);
  void (*unfold)(const Workpiece& piece, bool lacks_root, double* out);
  void (*append)(const Workpiece& piece, bool lacks_root, int bits, uint64_t* words);
  void (*separate)(const Workpiece& piece, bool lacks_root, int bits, uint64_t* words);
};

DoubleKernels ChooseDoubleKernels(const SlotLayout& layout, size_t limbs);

}  // namespace offcenter::internal
