// The gadget g = (1, b, …, b^(k-1)) mod q, and its matrix G of d rows.
//
// With several moduli g has a block for each, as in OpenFHE: its ⌈log_b q_i⌉ entries are (1, b, …) mod q_i,
// and 0 mod the others. With one, its lowest entries may be dropped, and G then has no columns for them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "offcenter/ring/moduli.h"

namespace offcenter {

enum class GadgetOrder : uint8_t {
  kRows,    // G = I ⊗ g: all the digits of one row, then those of the next
  kDigits,  // G = g ⊗ I: one digit of every row, then the next
};

// "rows" or "digits". The second throws InvalidArgument for any other word.
std::string_view NameOf(GadgetOrder order);
GadgetOrder GadgetOrderNamed(std::string_view name);

class Gadget {
 public:
  // That of one modulus.
  struct Block {
    int64_t q;
    int64_t base;
    size_t digits;  // the least k with b^k ≥ q
    size_t first;   // how many digits the blocks before it have
  };

  // Throws OutOfRange unless 2 ≤ base < each modulus and a digit is kept, and InvalidArgument if several
  // moduli are to drop digits.
  Gadget(const Moduli& moduli, int64_t base, size_t drop = 0, GadgetOrder order = GadgetOrder::kRows);

  const Moduli& moduli() const { return moduli_; }
  int64_t base() const { return blocks_[0].base; }
  std::span<const Block> blocks() const { return blocks_; }
  // k, with the dropped ones.
  size_t digits() const { return blocks_.back().first + blocks_.back().digits; }
  size_t drop() const { return drop_; }
  size_t kept() const { return digits() - drop_; }
  GadgetOrder order() const { return order_; }

  // Of G, for a digit from drop() to digits() - 1.
  size_t Column(size_t rank, size_t row, size_t digit) const {
    return order_ == GadgetOrder::kRows ? row * kept() + digit - drop_ : (digit - drop_) * rank + row;
  }

  friend bool operator==(const Gadget& a, const Gadget& b) {
    return a.moduli_ == b.moduli_ && a.base() == b.base() && a.drop_ == b.drop_ && a.order_ == b.order_;
  }

 private:
  Moduli moduli_;
  std::vector<Block> blocks_;
  size_t drop_;
  GadgetOrder order_;
};

}  // namespace offcenter
