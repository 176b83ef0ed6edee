// Fast arithmetic in R and its Fourier basis, at one precision. Each value carries a proven bound on its
// error, worked out from its actual size by the error model of that precision. Internal.
#pragma once

#include <cstddef>
#include <span>
#include <variant>

#include "offcenter/ring/fourier/ball_transform.h"
#include "offcenter/ring/fourier/double_bounds.h"
#include "offcenter/ring/fourier/layout.h"
#include "offcenter/ring/fourier/limb_bounds.h"
#include "offcenter/ring/fourier/precision.h"
#include "offcenter/ring/fourier/words.h"

namespace offcenter::internal {

// The N real coefficients of a polynomial, in one form or in both. Transforms::Measure makes these.
struct Coefficients {
  // Integers to be divided by 2^fraction_bits; if not exact, each is the floor. Up to two limbs take them
  // only if `high` is null, and then only exact integers that are narrow.
  Words words = {};
  long fraction_bits = 0;
  bool is_exact = true;
  // The nearest doubles, and null or the doubles nearest to what they leave. More limbs do not take these.
  const double* high = nullptr;
  const double* low = nullptr;
  // Bounds the Euclidean norm of each form.
  long double norm = 0;

  // Whether the words are single ones, from -2^51 to 2^51 - 1.
  bool is_narrow = false;
};

// The slots or the folded coefficients of one polynomial. It grows as it needs to, and is then refilled
// without allocating. A transform of another precision than the one that filled it throws, but see Combine.
struct FastVector {
  SecretArray<double> blocks;
  std::variant<PlainBounds, PairedBounds, LimbBounds> bounds;
  // Whether InverseOfSum left its last pass to whatever reads the coefficients.
  bool lacks_root = false;
};

// Precomputed slots to multiply by. Without blocks it is zero.
struct FastFactor {
  SecretArray<double> blocks;
  std::variant<FactorBounds, LimbFactorBounds> bounds;
};

struct FastTerm {
  const FastVector* vector;
  const FastFactor* factor;
};

// A sum that takes a product with this factor.
struct FastShare {
  const FastFactor* factor;
  FastVector* sum;
  bool is_first;  // of its terms
};

// The rests of a split, and the narrow steps from its integers to others nearby.
struct RoundingSteps {
  const double* rest;
  const int64_t* steps;
};

// What a split will give.
struct Extent {
  long double radius;  // bounds the error of each integer plus its rest; may be infinite, and is never NaN
  size_t width;        // enough words for each integer plus 2^32, if the radius is below 1
};

// Needs the rounding mode "to nearest".
class FastTransform {
 public:
  virtual ~FastTransform() = default;

  virtual size_t table_bytes() const = 0;

  // slots·scale/n, so that Inverse is a true inverse. `size` is about the largest of the slots' moduli in all
  // the factors that share a sum: more limbs are accurate relative to it.
  virtual FastFactor MakeFactor(const Slots& slots, const Ball& scale, const Ball& size) const = 0;
  // The same from a result of Forward, with no Arb and an error that is some √n times as large.
  virtual FastFactor MakeFactor(const FastVector& slots) const = 0;
  // 1, and not 1/n: it adds a result of Combine to another sum.
  virtual const FastFactor& one() const = 0;

  virtual void Forward(const Coefficients& coefficients, FastVector& out) const = 0;
  // Slot j becomes parts[2j] + i·parts[2j+1], for N integers. At N = 1 it is real.
  virtual void LoadSlots(Words parts, FastVector& out) const = 0;
  // The sum of at most 2^23/n products, and at least one. `out` is none of the operands. Paired doubles also
  // take vectors of plain ones.
  virtual void Combine(std::span<const FastTerm> terms, FastVector& out) const = 0;
  // Takes a result of Combine to n times its coefficients.
  virtual void Inverse(FastVector& vector) const = 0;
  // Combine and Inverse in fewer passes, for a result that is only measured and split. Paired doubles also
  // write the result of Combine to `kept`, unless that is null. Doubles also take a sum of no terms.
  virtual void InverseOfSum(std::span<const FastTerm> terms, FastVector* /*kept*/, FastVector& out) const {
    Combine(terms, out);
    Inverse(out);
  }

  // After Inverse. If the true coefficients are integers and the radius is below 1/2, Split gives exactly
  // those.
  virtual Extent ExtentOf(const FastVector& coefficients) const = 0;
  // Needs a radius below 1, or in pairs a finite one. Writes each coefficient as an integer, modulo
  // 2^(64·whole.width), and a rest of at most 1/2 in size. `rest` may be null. Up to two limbs write at most
  // two words.
  virtual void Split(const FastVector& coefficients, MutableWords whole, double* rest) const = 0;
};

// What only plain doubles can do.
class PlainTransform : public FastTransform {
 public:
  // Adds the product of the slots with each share's factor to its sum, which is then a result of Combine.
  // More limbs size a sum beforehand.
  virtual void ShareOut(const Coefficients& coefficients, std::span<const FastShare> shares,
                        FastVector& scratch) const = 0;
  // After Inverse: the N coefficients, which are within its radius.
  virtual void Unfold(const FastVector& coefficients, double* out) const = 0;
  // After Inverse, for coefficients below 2^51: each word moves up by `bits`, and gains the nearest integer.
  virtual void Append(const FastVector& coefficients, int bits, uint64_t* words) const = 0;
  // After Inverse, for coefficients below 2^51 that lie within 1/2 of a + 2^bits·b, with integers b and
  // |a| < 2^(bits-1): writes the N of a, and then the N of b.
  virtual void Separate(const FastVector& coefficients, int bits, uint64_t* words) const = 0;
  // Finds the slots of integers z near y without a paired transform, since z - y is small enough for a plain
  // one. `sum` is a result of Combine in paired doubles, whose inverse y was split into single words and
  // rests with this radius. The steps lead from those words to z, and `sum` becomes its slots.
  virtual void MoveSlots(const RoundingSteps& steps, double radius, FastVector& sum,
                         FastVector& scratch) const = 0;
};

// At least `size` doubles, which hold nothing of use.
inline double* BlocksFor(FastVector& vector, size_t size) {
  if (vector.blocks.size() < size) vector.blocks = SecretArray<double>(size);
  vector.lacks_root = false;
  return vector.blocks.data();
}

}  // namespace offcenter::internal
