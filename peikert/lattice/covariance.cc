#include "offcenter/peikert/lattice/covariance.h"

#include <algorithm>
#include <string>

#include "offcenter/sampler/core/rounding_mode.h"

#include "offcenter/peikert/lattice/pair_ring_matrix.h"
#include "offcenter/peikert/lattice/slot_matrix.h"
#include "offcenter/peikert/lattice/smoothing.h"
#include "offcenter/ring/unfolded.h"

namespace offcenter {
namespace {

using internal::Ball;
using internal::SlotMatrix;
using std::to_string;
using EntryRows = std::vector<std::vector<Covariance::Entry>>;

void RequireSquare(const EntryRows& rows) {
  if (rows.empty()) throw InvalidArgument("a covariance needs at least one row");
  for (size_t i = 0; i < rows.size(); ++i) {
    if (rows[i].size() != rows.size()) {
      throw InvalidArgument("a covariance is square, but this one has " + to_string(rows.size()) +
                            " rows, and row " + to_string(i + 1) + " has " + to_string(rows[i].size()) +
                            " entries");
    }
  }
  const size_t degree = rows[0][0].size();
  Covariance::RequireSize(rows.size(), degree);
  for (const auto& row : rows) {
    for (const Covariance::Entry& entry : row) {
      if (entry.size() != degree) {
        throw InvalidArgument("each entry of a covariance needs the same number of coefficients, got " +
                              to_string(degree) + " and " + to_string(entry.size()));
      }
      for (const Rational& value : entry) {
        if (std::max(internal::BitLength(value.numerator()), internal::BitLength(value.denominator())) <=
            Covariance::kMaxBits)
          continue;
        throw OutOfRange("a numerator or denominator in a covariance may have at most " +
                         to_string(Covariance::kMaxBits) + " bits");
      }
    }
  }
}

// x^-t = -x^(N-t).
void RequireSelfAdjoint(const Covariance& s) {
  const size_t degree = s.degree();
  for (size_t i = 0; i < s.size(); ++i) {
    for (size_t j = i; j < s.size(); ++j) {
      for (size_t t = 0; t < degree; ++t) {
        const mpq_class& mirror = s.at(j, i)[(degree - t) % degree].mpq();
        if (t == 0 ? s.at(i, j)[t].mpq() == mirror : s.at(i, j)[t].mpq() == -mirror) continue;
        const auto entry = [](size_t row, size_t column) {
          return "entry (" + to_string(row + 1) + ", " + to_string(column + 1) + ")";
        };
        if (degree == 1) {
          throw InvalidArgument("the covariance is not symmetric: " + entry(i, j) + " and " + entry(j, i) +
                                " differ; if only by rounding, average it with its transpose");
        }
        throw InvalidArgument("the covariance is not self-adjoint: the coefficient of x^" + to_string(t) +
                              " in " + entry(i, j) + " must be " + (t == 0 ? "" : "minus ") + "that of x^" +
                              to_string((degree - t) % degree) + " in " + entry(j, i));
      }
    }
  }
}

// No precision would settle a singular matrix, but a basis knows one. False if the numbers are too large for
// that.
bool IsKnownSingular(const Covariance& s) {
  std::vector<std::vector<Polynomial>> rows(s.size());
  for (size_t i = 0; i < s.size(); ++i) {
    Integer common = 1;
    for (size_t j = 0; j < s.size(); ++j) {
      for (const Rational& value : s.at(i, j)) {
        common = lcm(common, value.denominator());
        if (internal::BitLength(common) > Basis::kMaxCoefficientBits) return false;
      }
    }
    for (size_t j = 0; j < s.size(); ++j) {
      Polynomial& entry = rows[i].emplace_back();
      for (const Rational& value : s.at(i, j))
        entry.emplace_back(common / value.denominator() * value.numerator());
    }
  }
  try {
    const Basis regular(std::move(rows));
  } catch (const OutOfRange&) {
    return false;
  } catch (const InvalidArgument&) {
    return true;
  }
  return false;
}

// Below this dimension, or past these bits, Arb is the faster.
bool PrefersDense(const Covariance& s, long bits) {
  return internal::FactorsDensely(s.size(), s.size(), s.degree()) &&
         s.dimension() * 16 >= static_cast<size_t>(bits);
}

internal::Definite DefiniteAt(const Covariance& s, long bits) {
  if (PrefersDense(s, bits)) return Definiteness(internal::Unfolded(s, internal::dense::PrecisionFor(bits)));
  for (SlotMatrix& slot : CovarianceSlots(s, internal::BallTransform(s.degree(), bits), bits)) {
    if (const internal::Definite definite = slot.Cholesky(bits); definite != internal::Definite::kYes)
      return definite;
  }
  return internal::Definite::kYes;
}

std::optional<Rational> LeastDenseEigenvalue(const Covariance& s, long bits) {
  const internal::dense::Matrix matrix = internal::Unfolded(s, bits / 48);
  Ball least(1);
  arb_mul_2exp_si(least, least, matrix.Norm().bits() + 1);
  const auto largest = LargestEigenvalue(
      internal::dense::Matrix::Scalar(matrix.rows(), least, matrix.precision()) - matrix, bits / 3);
  if (!largest) return std::nullopt;
  arb_sub(least, least, *largest, bits);
  return arb_rel_accuracy_bits(least) > 11 ? std::optional(least.Lower()) : std::nullopt;
}

// To three digits, for a matrix that has a negative one. It is t less the largest of t·I - S, for a t above
// all of them.
Rational LeastEigenvalue(const Covariance& s) {
  return internal::Refine(96, "the covariance's least eigenvalue", [&](long bits) -> std::optional<Rational> {
    if (PrefersDense(s, bits)) return LeastDenseEigenvalue(s, bits);
    std::vector<SlotMatrix> slots = CovarianceSlots(s, internal::BallTransform(s.degree(), bits), bits);
    Ball shift;
    Ball norm;
    for (const SlotMatrix& slot : slots) {
      acb_mat_bound_inf_norm(arb_radref(norm), slot);
      arb_max(shift, shift, Ball(norm.Upper(), bits), bits);
    }
    arb_mul_2exp_si(shift, shift, 1);
    Ball largest;
    for (SlotMatrix& slot : slots) {
      acb_mat_neg(slot, slot);
      for (size_t i = 0; i < s.size(); ++i) arb_add(slot.Diagonal(i), slot.Diagonal(i), shift, bits);
      arb_max(largest, largest, *internal::LargestEigenvalue(std::move(slot), largest, bits), bits);
    }
    arb_sub(shift, shift, largest, bits);
    return arb_rel_accuracy_bits(shift) > 11 ? std::optional(shift.Lower()) : std::nullopt;
  });
}

void RequirePositiveDefinite(const Covariance& s) {
  constexpr long kFirstPrecision = 128;
  if (!internal::IsDense(s) && internal::PairRingMatrix(s, internal::Transforms(s.degree())).UpperRoot())
    return;
  const bool is_definite =
      internal::Refine(kFirstPrecision, "checking the covariance", [&](long bits) -> std::optional<bool> {
        const internal::Definite definite = DefiniteAt(s, bits);
        if (definite == internal::Definite::kYes) return true;
        if (bits == kFirstPrecision && IsKnownSingular(s)) {
          throw InvalidArgument(
              "the covariance is singular, so no factor would make it wide enough; it must be positive "
              "definite");
        }
        return definite == internal::Definite::kNo ? std::optional(false) : std::nullopt;
      });
  if (is_definite) return;
  throw InvalidArgument(
      "the covariance is not positive definite, so no factor would make it wide enough: its least eigenvalue "
      "is about " +
      LeastEigenvalue(s).ToDecimal(3));
}

}  // namespace

bool internal::IsDense(const Covariance& covariance) {
  return IsDense(covariance.size(), covariance.size(), covariance.degree());
}

internal::dense::Matrix internal::Unfolded(const Covariance& covariance, size_t precision) {
  const size_t size = covariance.size();
  long bits = -static_cast<long>(Covariance::kMaxBits);
  for (size_t e = 0; e < size * size; ++e) {
    for (const Rational& value : covariance.at(e / size, e % size)) {
      if (value.numerator() != 0)
        bits = std::max(bits,
                        static_cast<long>(BitLength(value.numerator()) + 1 - BitLength(value.denominator())));
    }
  }
  dense::Matrix::Builder builder({covariance.dimension(), covariance.dimension()}, bits, precision);
  Unfold(
      size, size, covariance.degree(),
      [&](size_t i, size_t j) -> const Covariance::Entry& { return covariance.at(i, j); },
      [&](size_t row, size_t column, const Covariance::Entry& entry, size_t power, int sign) {
        builder.Set(row, column, entry[power], sign);
      });
  return std::move(builder).Finish();
}

std::vector<SlotMatrix> internal::CovarianceSlots(const Covariance& covariance,
                                                  const BallTransform& transform, long precision) {
  std::vector<SlotMatrix> matrices;
  while (matrices.size() < SlotCount(covariance.degree())) matrices.emplace_back(covariance.size());
  std::vector<Ball> coefficients;
  for (size_t i = 0; i < covariance.size(); ++i) {
    for (size_t j = 0; j <= i; ++j) {
      coefficients.clear();
      for (const Rational& value : covariance.at(i, j)) coefficients.emplace_back(value, precision);
      const Slots slots = transform.Forward(coefficients);
      for (size_t slot = 0; slot < slots.size(); ++slot) {
        acb_set(matrices[slot](i, j), slots[slot]);
        if (i == j) arb_zero(acb_imagref(matrices[slot](i, i)));
        acb_conj(matrices[slot](j, i), matrices[slot](i, j));
      }
    }
  }
  return matrices;
}

Covariance::Covariance(EntryRows rows) {
  RequireSquare(rows);
  rows_ = std::make_shared<const EntryRows>(std::move(rows));
  RequireSelfAdjoint(*this);
  const internal::NearestRounding nearest;
  RequirePositiveDefinite(*this);
  internal::Hasher hasher;
  hasher.Word(degree()).Word(size());
  for (const auto& row : *rows_) {
    for (const Entry& entry : row) {
      for (const Rational& value : entry) hasher.Text(value.ToString());
    }
  }
  digest_ = hasher.Finish();
}

Covariance Covariance::Plain(const std::vector<std::vector<Rational>>& rows) {
  EntryRows entries(rows.size());
  for (size_t i = 0; i < rows.size(); ++i) {
    for (const Rational& value : rows[i]) entries[i].push_back({value});
  }
  return Covariance(std::move(entries));
}

void Covariance::RequireSize(size_t size, size_t degree) {
  RequireDegree(degree);
  if (size <= kMaxDimension && (size * degree <= kMaxDimension || (size * size * degree <= kMaxCoefficients &&
                                                                   size * size * size * degree <= kMaxWork)))
    return;
  throw OutOfRange("a covariance of m = " + to_string(size) + " rows at N = " + to_string(degree) +
                   " is too large: the limits are m N <= 4096, or else m^2 N <= 2^22 and m^3 N <= 2^27");
}

Basis Covariance::IntegerBasis() const { return internal::IdentityBasis(size(), degree()); }

Width Covariance::widest() const {
  mpq_class variance = 0;
  for (size_t i = 0; i < size(); ++i) variance = std::max(variance, at(i, i)[0].mpq());
  return Width::Sigma(internal::SixDigitNumber(internal::SixDigitIndexOfRoot(variance)));
}

}  // namespace offcenter
