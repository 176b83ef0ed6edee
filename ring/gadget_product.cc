#include "offcenter/ring/gadget_product.h"

#include <algorithm>

#include "offcenter/ring/residues.h"

namespace offcenter::internal {
namespace {

// Calls take(digit, b^digit) for each digit of the block that has columns.
template <typename Take>
void ForKeptDigits(const Gadget& gadget, size_t index, const Take& take) {
  const Gadget::Block& block = gadget.blocks()[index];
  const Modulus& modulus = gadget.moduli().arithmetic()[index];
  int64_t power = 1;
  for (size_t i = 0; i < block.digits; ++i, power = modulus.Multiply(power, block.base)) {
    if (i >= gadget.drop()) take(block.first + i, modulus.Prepare(power));
  }
}

}  // namespace

void GadgetTimes(const Gadget& gadget, size_t degree, Words x, std::span<int64_t> out) {
  const Moduli& moduli = gadget.moduli();
  const size_t rank = out.size() / degree / moduli.size();
  const ResidueKernels& kernels = ResidueKernels::Active();
  std::ranges::fill(out, 0);
  for (size_t index = 0; index < moduli.size(); ++index) {
    ForKeptDigits(gadget, index, [&](size_t digit, Modulus::Factor power) {
      for (size_t row = 0; row < rank; ++row) {
        const Words entry = {x.data + gadget.Column(rank, row, digit) * degree * x.width, x.width};
        kernels.add_times(moduli.arithmetic()[index], power, entry,
                          out.subspan((index * rank + row) * degree, degree));
      }
    });
  }
}

void AddGadget(const PolyMatrix& factor, const Gadget& gadget, size_t index, PolyMatrix& a) {
  const Modulus modulus = gadget.moduli().arithmetic()[index];
  const size_t rank = a.rows();
  const size_t first = a.columns() - rank * gadget.kept();
  const bool is_scalar = factor.rows() == 1;
  ForKeptDigits(gadget, index, [&](size_t digit, Modulus::Factor power) {
    for (size_t i = 0; i < rank; ++i) {
      for (size_t j = is_scalar ? i : 0; j < (is_scalar ? i + 1 : rank); ++j) {
        const std::span<const int64_t> entry = is_scalar ? factor.at(0, 0) : factor.at(i, j);
        const std::span<int64_t> sum = a.at(i, first + gadget.Column(rank, j, digit));
        for (size_t m = 0; m < sum.size(); ++m) sum[m] = modulus.Add(sum[m], modulus.Times(entry[m], power));
      }
    }
  });
}

PolyMatrix One(size_t degree) {
  PolyMatrix one(1, 1, degree);
  one.coefficients()[0] = 1;
  return one;
}

}  // namespace offcenter::internal
