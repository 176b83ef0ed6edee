// Work on numbers in the residue form of moduli.h. Internal.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "offcenter/ring/moduli.h"
#include "offcenter/ring/poly_matrix.h"
#include "offcenter/ring/residue_kernels.h"
#include "offcenter/sampler/core/modulus.h"

namespace offcenter::internal {

// The share of modulus `index`.
template <typename T>
std::span<T> PieceOf(std::span<T> all, size_t index, const Moduli& moduli) {
  const size_t size = all.size() / moduli.size();
  return all.subspan(index * size, size);
}

inline PolyMatrix PieceOf(const PolyMatrix& all, size_t index, const Moduli& moduli) {
  return {all.rows() / moduli.size(), all.columns(), all.degree(),
          PieceOf(all.coefficients(), index, moduli)};
}

// Sets out[c] to make(modulus, c).
template <typename Make>
void FillResidues(const Moduli& moduli, std::span<int64_t> out, const Make& make) {
  const size_t size = out.size() / moduli.size();
  size_t c = 0;
  for (const Modulus modulus : moduli.arithmetic()) {  // a copy, which no store can change
    for (const size_t end = c + size; c < end; ++c) out[c] = make(modulus, c);
  }
}

// In these three, `out` may be an operand.
inline void ReduceResidues(const Moduli& moduli, std::span<const int64_t> values, std::span<int64_t> out) {
  for (size_t i = 0; i < moduli.size(); ++i) {
    const auto* words = reinterpret_cast<const uint64_t*>(PieceOf(values, i, moduli).data());
    ResidueKernels::Active().reduce(moduli.arithmetic()[i], {words}, PieceOf(out, i, moduli));
  }
}

inline void AddResidues(const Moduli& moduli, std::span<const int64_t> a, std::span<const int64_t> b,
                        std::span<int64_t> out) {
  FillResidues(moduli, out, [a, b](const Modulus& modulus, size_t c) { return modulus.Add(a[c], b[c]); });
}

inline void SubtractResidues(const Moduli& moduli, std::span<const int64_t> a, std::span<const int64_t> b,
                             std::span<int64_t> out) {
  for (size_t i = 0; i < moduli.size(); ++i) {
    ResidueKernels::Active().subtract(moduli.arithmetic()[i], PieceOf(a, i, moduli).data(),
                                      PieceOf(b, i, moduli).data(), PieceOf(out, i, moduli));
  }
}

inline void HashResidues(const Moduli& moduli, std::span<const int64_t> residues, Hasher& hasher) {
  for (size_t i = 0; i < moduli.size(); ++i)
    moduli.arithmetic()[i].Hash(PieceOf(residues, i, moduli), hasher);
}

}  // namespace offcenter::internal
