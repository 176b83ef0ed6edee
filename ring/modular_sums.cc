// What ModularRing does to each coefficient by itself: sums, the conjugate and the centered lift.
#include <algorithm>
#include <string>

#include "offcenter/ring/modular_ring.h"
#include "offcenter/ring/residues.h"
#include "offcenter/sampler/core/secret_array.h"
#include "offcenter/sampler/core/words.h"

namespace offcenter {
namespace {

using internal::Modulus;

template <typename Operation>
void CombineResidues(const Moduli& moduli, std::span<const int64_t> a, std::span<const int64_t> b,
                     std::span<int64_t> out, Operation operation) {
  constexpr size_t kPiece = 512;
  const size_t size = out.size() / moduli.size();
  const auto share = [&](std::span<const int64_t> term, size_t index) {
    if (term.size() != size) internal::RequireCoefficients("each term", term.size(), out.size());
    return reinterpret_cast<const uint64_t*>(term.data()) + (term.size() == size ? 0 : index * size);
  };
  SecretArray<int64_t> room(2 * kPiece);
  for (size_t i = 0; i < moduli.size(); ++i) {
    const Modulus modulus = moduli.arithmetic()[i];  // a copy, which no store can change
    const uint64_t* left = share(a, i);
    const uint64_t* right = share(b, i);
    for (size_t first = 0; first < size; first += kPiece) {
      const size_t count = std::min(kPiece, size - first);
      internal::ResidueKernels::Active().reduce(modulus, {left + first}, {room.data(), count});
      internal::ResidueKernels::Active().reduce(modulus, {right + first}, {&room[kPiece], count});
      int64_t* results = &out[i * size + first];
      for (size_t c = 0; c < count; ++c) results[c] = operation(modulus, room[c], room[kPiece + c]);
    }
  }
}

// x = Σ y_i·(q/q_i) mod q, where y_i is x/(q/q_i) mod q_i.
class CenteredLift {
 public:
  explicit CenteredLift(const Moduli& moduli) : moduli_(moduli.arithmetic()) {
    const Integer q = moduli.Product();
    length_ = mpz_size(q.get_mpz_t());
    const auto append = [&](const Integer& value, std::vector<uint64_t>& words) {
      for (size_t w = 0; w < length_; ++w)
        words.push_back(mpz_getlimbn(value.get_mpz_t(), static_cast<mp_size_t>(w)));
    };
    append(q, q_);
    append(q / 2, half_);
    for (const Modulus& modulus : moduli_) {
      const Integer cofactor = q / modulus.q();
      Integer inverse;
      mpz_invert(inverse.get_mpz_t(), cofactor.get_mpz_t(), Integer(modulus.q()).get_mpz_t());
      inverses_.push_back(modulus.Prepare(inverse.get_si()));
      append(cofactor, cofactors_);
    }
  }

  // The sum is below l·q, so one word more than q's holds it, and then the sign.
  size_t words() const { return length_ + 1; }

  void Lift(const int64_t* residues, size_t stride, uint64_t* x) const {
    const auto n = static_cast<mp_size_t>(length_);
    std::fill_n(x, words(), 0);
    for (size_t i = 0; i < moduli_.size(); ++i)
      x[n] +=
          mpn_addmul_1(x, &cofactors_[i * length_], n, moduli_[i].Times(residues[i * stride], inverses_[i]));
    uint64_t quotient[2];
    mpn_tdiv_qr(quotient, x, 0, x, n + 1, q_.data(), n);
    x[n] = mpn_cmp(x, half_.data(), n) > 0 ? 0 - mpn_sub_n(x, x, q_.data(), n) : 0;
  }

 private:
  const std::vector<Modulus>& moduli_;
  size_t length_;
  std::vector<uint64_t> q_;
  std::vector<uint64_t> half_;
  std::vector<uint64_t> cofactors_;
  std::vector<Modulus::Factor> inverses_;
};

}  // namespace

size_t ModularRing::ShareOf(size_t size) const {
  if (size % moduli_.size() == 0) return size / moduli_.size();
  throw InvalidArgument("in residue form each of the " + std::to_string(moduli_.size()) +
                        " moduli has as many coefficients, got " + std::to_string(size) + " in all");
}

void ModularRing::Residues(const IntegerVector& integers, std::span<int64_t> out) const {
  const std::vector<uint64_t> words(moduli_.words().begin(), moduli_.words().end());
  integers.Residues(words, out);
}

IntegerVector ModularRing::Centered(std::span<const int64_t> a) const {
  const size_t count = ShareOf(a.size());
  IntegerVector lifted;
  if (moduli_.size() == 1) {
    internal::ResidueKernels::Active().center(
        moduli_.arithmetic()[0], {reinterpret_cast<const uint64_t*>(a.data())}, lifted.ResetInt64(count));
    return lifted;
  }
  const CenteredLift lift(moduli_);
  const std::span<uint64_t> words = lifted.Reset(count, lift.words());
  for (size_t c = 0; c < count; ++c) lift.Lift(&a[c], count, &words[c * lift.words()]);
  lifted.Narrow();
  return lifted;
}

void ModularRing::Add(std::span<const int64_t> a, std::span<const int64_t> b, std::span<int64_t> out) const {
  ShareOf(out.size());
  CombineResidues(moduli_, a, b, out,
                  [](const Modulus& modulus, int64_t x, int64_t y) { return modulus.Add(x, y); });
}

void ModularRing::Subtract(std::span<const int64_t> a, std::span<const int64_t> b,
                           std::span<int64_t> out) const {
  ShareOf(out.size());
  CombineResidues(moduli_, a, b, out,
                  [](const Modulus& modulus, int64_t x, int64_t y) { return modulus.Subtract(x, y); });
}

void ModularRing::RequireTerms(const PolyMatrix& a, const PolyMatrix& b) const {
  const size_t rows = RowsOf(a);
  RequireRing(b);
  if (a.columns() == b.columns() && (b.rows() == a.rows() || b.rows() == rows)) return;
  throw InvalidArgument("the terms must have one shape, got " + std::to_string(a.rows()) + " by " +
                        std::to_string(a.columns()) + " and " + std::to_string(b.rows()) + " by " +
                        std::to_string(b.columns()));
}

PolyMatrix ModularRing::Add(PolyMatrix a, const PolyMatrix& b) const {
  RequireTerms(a, b);
  Add(a.coefficients(), b.coefficients(), a.coefficients());
  return a;
}

PolyMatrix ModularRing::Subtract(PolyMatrix a, const PolyMatrix& b) const {
  RequireTerms(a, b);
  Subtract(a.coefficients(), b.coefficients(), a.coefficients());
  return a;
}

// 1/x^m = -x^(N-m).
void ModularRing::Conjugate(std::span<const int64_t> a, std::span<int64_t> out) const {
  internal::RequireCoefficients("the result", out.size(), a.size());
  const size_t share = ShareOf(a.size());
  if (share % degree_ != 0) {
    throw InvalidArgument("expected polynomials of N = " + std::to_string(degree_) + " coefficients, got " +
                          std::to_string(share) + " in all");
  }
  internal::ReduceResidues(moduli_, a, out);
  for (size_t first = 0; first < out.size(); first += degree_) {
    const Modulus modulus = moduli_.arithmetic()[first / share];
    const std::span<int64_t> rest = out.subspan(first + 1, degree_ - 1);
    std::ranges::reverse(rest);
    for (int64_t& c : rest) c = modulus.Subtract(0, c);
  }
}

PolyMatrix ModularRing::Conjugate(PolyMatrix a) const {
  RowsOf(a);
  Conjugate(a.coefficients(), a.coefficients());
  return a;
}

}  // namespace offcenter
