#include "offcenter/ring/gadget.h"

#include <algorithm>
#include <string>

#include "offcenter/sampler/core/modulus.h"

namespace offcenter {

std::string_view NameOf(GadgetOrder order) { return order == GadgetOrder::kRows ? "rows" : "digits"; }

GadgetOrder GadgetOrderNamed(std::string_view name) {
  for (const GadgetOrder order : {GadgetOrder::kRows, GadgetOrder::kDigits}) {
    if (name == NameOf(order)) return order;
  }
  throw InvalidArgument(
      R"(the order of a gadget's columns is "rows", for I (x) g, or "digits", for g (x) I)");
}

Gadget::Gadget(const Moduli& moduli, int64_t base, size_t drop, GadgetOrder order)
    : moduli_(moduli), drop_(drop), order_(order) {
  const int64_t least = std::ranges::min(moduli.words());
  if (least == 2) throw OutOfRange("a gadget needs two digits, so q must be from 3 to 2^62, got 2");
  if (base < 2 || base >= least) {
    throw OutOfRange(std::string("the base must be from 2 to ") +
                     (moduli.size() == 1 ? "q - 1 = " : "the least modulus less 1, which is ") +
                     std::to_string(least - 1) + ", got " + std::to_string(base));
  }
  for (const int64_t q : moduli.words()) {
    Block block = {q, base, 0, blocks_.empty() ? 0 : digits()};
    for (internal::Int128 power = 1; power < q; power *= base) ++block.digits;
    blocks_.push_back(block);
  }
  if (drop > 0 && moduli.size() > 1) {
    throw InvalidArgument(
        "digits can be dropped only under one modulus, since in residue form no entry of the gadget is "
        "short");
  }
  if (drop >= digits()) {
    throw OutOfRange("this q and base have " + std::to_string(digits()) + " digits, so at most " +
                     std::to_string(digits() - 1) + " can be dropped, got " + std::to_string(drop));
  }
}

}  // namespace offcenter
