#include "offcenter/ring/matrix_product.h"

#include <algorithm>
#include <cmath>

#include "offcenter/ring/modulus.h"

namespace offcenter::internal {
namespace {

Words AsWords(const int64_t* coefficients) { return {reinterpret_cast<const uint64_t*>(coefficients), 1}; }

bool IsZero(std::span<const int64_t> entry) {
  return std::ranges::all_of(entry, [](int64_t c) { return c == 0; });
}

}  // namespace

MatrixProduct::MatrixProduct(std::shared_ptr<const PolyMatrix> matrix,
                             std::shared_ptr<const SharedTransforms> transforms)
    : matrix_(std::move(matrix)), shared_(std::move(transforms)), column_is_used_(matrix_->columns()) {
  if (matrix_->degree() == 1) return;
  transforms_ = &shared_->Get();
  long double greatest = 0;
  for (size_t i = 0; i < matrix_->rows(); ++i) {
    long double sum = 0;
    for (size_t j = 0; j < matrix_->columns(); ++j) {
      if (IsZero(matrix_->at(i, j))) continue;
      column_is_used_[j] = true;
      sum += transforms_->Measure(AsWords(matrix_->at(i, j).data())).norm;
    }
    greatest = std::max(greatest, sum);
  }
  // A random polynomial's largest slot is a few times its norm, and a factor is the slots over n.
  const size_t n = transforms_->layout().n();
  const long double root = std::sqrt(static_cast<long double>(n));
  const Gain gain = {greatest * std::min(3.5L, root) / (root * root), greatest / root};
  forecast_ = Forecast(n, Forecast::Input::kCoefficients, gain, Forecast::Factors::kFromForward,
                       Forecast::Factors::kFromForward);
  // Doubles hold only the narrower integers.
  if (MagnitudeBits(AsWords(matrix_->coefficients().data()), matrix_->coefficients().size()) > 51)
    least_ = kLeastDigits;
}

size_t MatrixProduct::table_bytes(Precision precision) const {
  if (transforms_ == nullptr) return matrix_->coefficients().size_bytes();
  size_t bytes = transforms_->table_bytes();
  for (const FastFactor& factor : FactorsAt(precision)) bytes += factor.blocks.size() * sizeof(double);
  return bytes;
}

Precision MatrixProduct::PrecisionFor(long double norm) const {
  return (forecast_ * norm).Choose(norm < 0x1p51L ? least_ : kLeastDigits, 0.25L);
}

void MatrixProduct::Prepare(Precision precision) const {
  if (transforms_ != nullptr) FactorsAt(precision);
}

long double MatrixProduct::LargestNorm(std::span<const int64_t> vector) const {
  long double largest = 0;
  for (size_t j = 0; j < column_is_used_.size(); ++j) {
    if (column_is_used_[j])
      largest = std::max(largest, transforms_->Measure(AsWords(&vector[j * matrix_->degree()])).norm);
  }
  return largest;
}

const MatrixProduct::Factors& MatrixProduct::FactorsAt(Precision precision) const {
  return factors_.Get(precision, [&] {
    const FastTransform& transform = transforms_->At(precision);
    auto factors = std::make_unique<Factors>(matrix_->rows() * matrix_->columns());
    FastVector slots;
    for (size_t e = 0; e < factors->size(); ++e) {
      const std::span<const int64_t> entry = matrix_->at(e / matrix_->columns(), e % matrix_->columns());
      if (IsZero(entry)) continue;
      transform.Forward(transforms_->Measure(AsWords(entry.data())), slots);
      (*factors)[e] = transform.MakeFactor(slots);
    }
    return factors;
  });
}

void MatrixProduct::Start(Workspace& workspace) const {
  const auto grow = [](auto& items, size_t size) { items.resize(std::max(items.size(), size)); };
  if (transforms_ == nullptr) return grow(workspace.numbers, matrix_->columns());
  grow(workspace.columns, matrix_->columns());
  grow(workspace.rows, matrix_->rows());
  workspace.row_has_terms.assign(matrix_->rows(), false);
}

void MatrixProduct::Load(size_t column, const int64_t* coefficients, Precision precision,
                         Workspace& workspace, std::optional<double> squares) const {
  if (transforms_ == nullptr) workspace.numbers[column] = *coefficients;
  if (!column_is_used_[column]) return;
  const Words words = AsWords(coefficients);
  Transform(column,
            squares
                ? Coefficients{.words = words, .norm = std::sqrt(*squares) * kBoundSlack, .is_narrow = true}
                : transforms_->Measure(words),
            precision, workspace);
}

void MatrixProduct::Load(size_t column, const double* coefficients, Precision precision, Workspace& workspace,
                         double squares) const {
  if (transforms_ == nullptr || precision.has_digits()) {
    workspace.converted.assign(coefficients, coefficients + matrix_->degree());
    Load(column, workspace.converted.data(), precision, workspace, squares);
  } else if (column_is_used_[column]) {
    Transform(column, {.high = coefficients, .norm = std::sqrt(squares) * kBoundSlack}, precision, workspace);
  }
}

void MatrixProduct::Transform(size_t column, const Coefficients& coefficients, Precision precision,
                              Workspace& workspace) const {
  const FastTransform& transform = transforms_->At(precision);
  FastVector& slots = workspace.columns[precision == kPlain ? 0 : column];
  transform.Forward(coefficients, slots);
  if (precision != kPlain) return;
  const Factors& factors = FactorsAt(precision);
  for (size_t row = 0; row < matrix_->rows(); ++row) {
    const FastTerm term = {&slots, &factors[row * matrix_->columns() + column]};
    if (term.factor->blocks.empty()) continue;
    if (workspace.row_has_terms[row]) {
      transform.Accumulate(term, workspace.rows[row]);
    } else {
      transform.Combine({&term, 1}, workspace.rows[row]);
      workspace.row_has_terms[row] = true;
    }
  }
}

FastVector* MatrixProduct::SumOf(size_t row, Precision precision, Workspace& workspace) const {
  if (precision == kPlain) return workspace.row_has_terms[row] ? &workspace.rows[row] : nullptr;
  const FastFactor* factors = &FactorsAt(precision)[row * matrix_->columns()];
  workspace.terms.clear();
  for (size_t j = 0; j < matrix_->columns(); ++j) {
    if (!factors[j].blocks.empty()) workspace.terms.push_back({&workspace.columns[j], &factors[j]});
  }
  if (workspace.terms.empty()) return nullptr;
  transforms_->At(precision).Combine(workspace.terms, workspace.rows[0]);
  return workspace.rows.data();
}

// Sixteen products fit in 128 bits, and their sums go on in three words.
Words MatrixProduct::RowOfNumbers(size_t row, Workspace& workspace) const {
  const int64_t* entries = matrix_->at(row, 0).data();
  const int64_t* numbers = workspace.numbers.data();
  Int128 high = 0;
  Uint128 low = 0;
  for (size_t first = 0; first < matrix_->columns(); first += 16) {
    const size_t end = std::min(first + 16, matrix_->columns());
    Int128 sum = 0;
    for (size_t j = first; j < end; ++j) sum += Int128{entries[j]} * numbers[j];
    high += sum >> 64;
    low += static_cast<uint64_t>(sum);
  }
  high += static_cast<uint64_t>(low >> 64);
  workspace.words.assign(
      {static_cast<uint64_t>(low), static_cast<uint64_t>(high), static_cast<uint64_t>(high >> 64)});
  return {workspace.words.data(), 3};
}

std::optional<Words> MatrixProduct::Row(size_t row, Precision precision, Workspace& workspace) const {
  if (transforms_ == nullptr) return RowOfNumbers(row, workspace);
  const FastTransform& transform = transforms_->At(precision);
  FastVector* sum = SumOf(row, precision, workspace);
  const size_t degree = matrix_->degree();
  if (sum == nullptr) {
    workspace.words.assign(degree, 0);
    return Words{workspace.words.data(), 1};
  }
  transform.Inverse(*sum);
  const Extent extent = transform.ExtentOf(*sum);
  if (!(extent.radius < 0.5L)) return std::nullopt;
  if (workspace.words.size() < degree * extent.width) workspace.words.resize(degree * extent.width);
  const MutableWords words = {workspace.words.data(), extent.width};
  transform.Split(*sum, words, nullptr);
  return words;
}

}  // namespace offcenter::internal
