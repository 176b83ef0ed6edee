// ModularRing's G and G⁻¹.
#include <algorithm>
#include <bit>
#include <cstdlib>
#include <string>

#include "offcenter/ring/gadget_product.h"
#include "offcenter/ring/modular_ring.h"
#include "offcenter/ring/residues.h"

namespace offcenter {
namespace {

// Takes the lowest digit off each of `rest`, as its size has it and with its sign. One above `greatest` is
// made negative, and carries.
//
// Balanced digits end in time: a size of at most b^k/2 is rounded to the nearest multiple of b, with ties
// going down, and so leaves at most b^(k-1)/2.
template <typename Divide>
void TakeDigit(std::span<int64_t> rest, int64_t base, int64_t greatest, Divide divide, int64_t* digit) {
  const auto lift = static_cast<uint64_t>(base - 1 - greatest);
  for (int64_t& value : rest) {
    const uint64_t sign = internal::SignWord(value);
    const uint64_t above = (divide((value ^ sign) - sign + lift) ^ sign) - sign;
    *digit++ = static_cast<int64_t>(value - above * base);
    value = static_cast<int64_t>(above);
  }
}

}  // namespace

void ModularRing::RequireOwn(const Gadget& gadget) const {
  if (gadget.moduli() == moduli_) return;
  throw InvalidArgument("the gadget has q = " + gadget.moduli().ToString() + ", and the ring " +
                        moduli_.ToString());
}

PolyMatrix ModularRing::MatrixOf(const Gadget& gadget, size_t rank) const {
  RequireOwn(gadget);
  if (rank > PolyMatrix::kMaxCoefficients) throw OutOfRange("G is too large: the limit is 2^27 coefficients");
  PolyMatrix g(moduli_.size() * rank, rank * gadget.kept(), degree_);
  for (size_t i = 0; i < moduli_.size(); ++i) {
    PolyMatrix piece(rank, g.columns(), degree_);
    internal::AddGadget(internal::One(degree_), gadget, i, piece);
    std::ranges::copy(piece.coefficients(), internal::PieceOf(g.coefficients(), i, moduli_).begin());
  }
  return g;
}

PolyMatrix ModularRing::Decompose(const Gadget& gadget, const PolyMatrix& a, DigitRange range) const {
  const size_t rows = RowsOf(a);
  PolyMatrix digits(rows * gadget.kept(), a.columns(), degree_);
  Decompose(gadget, rows, a.coefficients(), digits.coefficients(), range);
  return digits;
}

void ModularRing::Decompose(const Gadget& gadget, size_t rows, std::span<const int64_t> a,
                            std::span<int64_t> out, DigitRange range) const {
  constexpr size_t kPiece = 1024;  // coefficients that stay in the cache for all their digits
  RequireOwn(gadget);
  const size_t share = ShareOf(a.size());
  if (rows == 0 || share % rows != 0 || share / rows % degree_ != 0) {
    throw InvalidArgument(std::to_string(share) + " coefficients do not make " + std::to_string(rows) +
                          " rows of polynomials at N = " + std::to_string(degree_));
  }
  internal::RequireCoefficients("the digits", out.size(), share * gadget.kept());
  const size_t length = share / rows;
  const bool is_balanced = range == DigitRange::kBalanced;
  const auto base = static_cast<uint64_t>(gadget.base());
  const auto take = [&, greatest = is_balanced ? gadget.base() / 2 : gadget.base() - 1](
                        std::span<int64_t> rest, int64_t* digit) {
    const auto shift = [bits = std::countr_zero(base)](uint64_t x) { return x >> bits; };
    const auto divide = [base](uint64_t x) { return x / base; };
    std::has_single_bit(base) ? TakeDigit(rest, gadget.base(), greatest, shift, digit)
                              : TakeDigit(rest, gadget.base(), greatest, divide, digit);
  };
  const auto reduce =
      is_balanced ? internal::ResidueKernels::Active().center : internal::ResidueKernels::Active().reduce;
  SecretArray<int64_t> room(2 * kPiece);
  for (size_t row = 0; row < moduli_.size() * rows; ++row) {
    const internal::Modulus modulus = moduli_.arithmetic()[row / rows];
    const Gadget::Block& block = gadget.blocks()[row / rows];
    for (size_t first = 0; first < length; first += kPiece) {
      const std::span rest(room.data(), std::min(kPiece, length - first));
      reduce(modulus, {reinterpret_cast<const uint64_t*>(&a[row * length + first])}, rest);
      for (size_t digit = block.first; digit < block.first + block.digits; ++digit) {
        take(rest, digit < gadget.drop() ? &room[kPiece]
                                         : &out[gadget.Column(rows, row % rows, digit) * length + first]);
      }
    }
  }
}

}  // namespace offcenter
