#include "offcenter/ring/recut_matrix.h"

#include <algorithm>
#include <cmath>

namespace offcenter::internal {
namespace {

// How far apart two rows stand. The product then reaches 2^(2k-1), and its radius some 2^-47 of that.
constexpr int kRowBits = 23;

}  // namespace

FastMatrix FactorsOf(const Matrix& matrix, const Transforms& transforms, Precision precision) {
  const FastTransform& transform = transforms.At(precision);
  FastMatrix factors(matrix.columns(), matrix.rows());
  IntegerRow entry;
  for (size_t i = 0; i < matrix.rows(); ++i) {
    for (size_t j = 0; j < matrix.columns(); ++j) {
      if (IsZero(matrix.words(i, j), matrix.degree())) continue;
      entry.Assign(matrix.words(i, j), transforms);
      factors.at(j, i) = transform.MakeFactor(entry.SlotsIn(transform));
    }
  }
  return factors;
}

RecutMatrix::RecutMatrix(const Matrix& matrix, const Transforms& transforms, std::vector<double> column_norms,
                         double row_norm, Gain gain)
    : matrix_(matrix), transforms_(transforms), column_norms_(std::move(column_norms)) {
  using enum Forecast::Factors;
  const Forecast forecast(transforms.layout().n(), Forecast::Input::kCoefficients, gain, kFromArb,
                          kFromForward);
  const auto whole_norm =
      static_cast<double>(std::min(forecast.GreatestNorm(kPlain, kRoundsExactly), 0x1p400L));
  // The low bits are uniform, with the deviation 2^k/√12. The halves are then about as large as each other.
  if (const double deviation = row_norm / std::sqrt(static_cast<double>(matrix.degree())); deviation >= 16) {
    low_bits_ = (std::ilogb(deviation * std::sqrt(12.0)) + 1) / 2;
    halves_norm_ =
        whole_norm * deviation / std::max(std::ldexp(deviation, -low_bits_), std::ldexp(0.29, low_bits_));
  }
  // The joined coefficients stay narrow.
  constexpr double kReach = 1 << (kRowBits - 1);
  if (matrix.rows() > 1 && row_norm < kReach)
    twos_bound_ = std::min(kReach - 1, std::ldexp(whole_norm * row_norm, -kRowBits));
}

// Through pairs, since a plain transform would leave the factors half of the whole error.
template <typename Value>
std::unique_ptr<const FastMatrix> RecutMatrix::Cut(size_t rows, const Value& value) const {
  const size_t size = matrix_.columns() * matrix_.degree();
  IntegerVector values;
  uint64_t* words = values.Reset(rows * size, 1).data();
  for (size_t i = 0; i < rows * size; ++i) words[i] = value(i / size, i % size);
  const Matrix cut(rows, matrix_.columns(), matrix_.degree(), std::move(values));
  auto factors = std::make_unique<const FastMatrix>(
      FactorsOf(cut, transforms_, kPaired).HighParts(transforms_.layout()));
  bytes_ += factors->bytes();
  return factors;
}

bool RecutMatrix::Sum(const FastMatrix& factors, size_t row, std::span<IntegerRow> vector,
                      Workspace& workspace) const {
  const PlainTransform& plain = transforms_.plain();
  workspace.terms.clear();
  factors.AddTerms(
      row, vector.size(), [&](size_t j) -> const FastVector& { return vector[j].SlotsIn(plain); },
      workspace.terms);
  plain.InverseOfSum(workspace.terms, nullptr, workspace.sum);
  return plain.ExtentOf(workspace.sum).radius < kRoundsExactly;
}

// The words wrap around on the way, and hold the whole in the end.
bool RecutMatrix::MultiplyByHalves(std::span<IntegerRow> vector, double norm, uint64_t* words,
                                   Workspace& workspace) const {
  if (!(norm <= halves_norm_)) return false;
  const FastMatrix& halves = *halves_.Get([&] {
    return Cut(2 * matrix_.rows(), [&](size_t row, size_t m) {
      const Words all = matrix_.words(row / 2, 0);
      const uint64_t whole = all.data[m * all.width];
      const uint64_t low = Residue(whole, low_bits_);
      return row % 2 == 1 ? low : static_cast<uint64_t>(static_cast<int64_t>(whole - low) >> low_bits_);
    });
  });
  const PlainTransform& plain = transforms_.plain();
  for (size_t row = 0; row < matrix_.rows(); ++row, words += matrix_.degree()) {
    if (!Sum(halves, 2 * row, vector, workspace)) return false;
    plain.Split(workspace.sum, {words, 1}, nullptr);
    if (!Sum(halves, 2 * row + 1, vector, workspace)) return false;
    plain.Append(workspace.sum, low_bits_, words);
  }
  return true;
}

// A coefficient of a product in R is an inner product, so `bound` holds for each one of each row.
bool RecutMatrix::MultiplyInTwos(std::span<IntegerRow> vector, uint64_t* words, Workspace& workspace) const {
  double bound = 0;
  for (size_t j = 0; j < vector.size(); ++j)
    bound += column_norms_[j] * static_cast<double>(vector[j].measured().norm);
  if (!(bound * kBoundSlack < twos_bound_)) return false;
  const size_t rows = matrix_.rows();
  const FastMatrix& twos = *twos_.Get([&] {
    return Cut((rows + 1) / 2, [&](size_t pair, size_t m) {
      const auto at = [&](size_t row) {
        return row < rows ? matrix_.words(row, 0).data[m * matrix_.values().words()] : 0;
      };
      return at(2 * pair) + (at(2 * pair + 1) << kRowBits);
    });
  });
  const PlainTransform& plain = transforms_.plain();
  for (size_t row = 0; row < rows; row += 2) {
    uint64_t* first = words + row * matrix_.degree();
    if (!Sum(twos, row / 2, vector, workspace)) return false;
    if (row + 1 < rows) {
      plain.Separate(workspace.sum, kRowBits, first);
    } else {
      plain.Split(workspace.sum, {first, 1}, nullptr);
    }
  }
  return true;
}

}  // namespace offcenter::internal
