#include "offcenter/ring/product.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "offcenter/ring/unfolded.h"
#include "offcenter/sampler/core/wiped_numbers.h"
#include "offcenter/sampler/core/words.h"

namespace offcenter::internal {
namespace {

Words AsWords(const int64_t* coefficients) { return {reinterpret_cast<const uint64_t*>(coefficients), 1}; }

// Unlike NormBound, it is close. A negative number's leading words cancel exactly.
long double WideNorm(Words entry, size_t degree) {
  long double squares = 0;
  for (size_t m = 0; m < degree; ++m, entry.data += entry.width) {
    long double value = static_cast<int64_t>(entry.data[entry.width - 1]);
    for (size_t w = entry.width - 1; w-- > 0;) value = value * 0x1p64L + entry.data[w];
    squares += value * value;
  }
  return std::sqrt(squares) * kBoundSlack;
}

void WriteResidues(Words values, size_t count, int bits, uint64_t* out) {
  for (size_t m = 0; m < count; ++m) out[m] = Residue(values.data[m * values.width], bits);
}

// With k of these bits, the radius of plain doubles is about 2^(2k - 50)·N^1.5 for each column. It affects
// speed alone.
int ResidueBits(const Matrix& matrix) {
  const auto bits = [](size_t count) { return static_cast<int>(std::bit_width(count - 1)); };
  return std::max(1, (94 - 3 * bits(matrix.degree()) - 2 * bits(matrix.columns())) / 4);
}

}  // namespace

Product::Product(std::shared_ptr<const Matrix> matrix, std::shared_ptr<const Transforms> transforms,
                 std::optional<FastMatrix> paired)
    : matrix_(std::move(matrix)),
      transforms_(std::move(transforms)),
      dense_([own = matrix_](size_t precision) { return Unfolded(*own, precision); }),
      has_paired_(paired.has_value()),
      column_norms_(matrix_->columns()) {
  if (!transforms_) return;
  residue_bits_ = ResidueBits(*matrix_);
  bool is_narrow = true;
  for (size_t i = 0; i < matrix_->rows(); ++i) {
    long double sum = 0;
    for (size_t j = 0; j < matrix_->columns(); ++j) {
      if (IsZero(matrix_->words(i, j), matrix_->degree())) continue;
      const Coefficients entry = transforms_->Measure(matrix_->words(i, j));
      column_norms_[j] = std::max(column_norms_[j], static_cast<double>(std::min(entry.norm, 0x1p400L)));
      is_narrow = is_narrow && entry.is_narrow;
      sum += entry.is_narrow ? entry.norm : WideNorm(entry.words, matrix_->degree());
    }
    row_norm_ = std::max(row_norm_, sum);
  }
  if (has_paired_ ? row_norm_ >= 0x1p100L : !is_narrow) least_ = kLeastDigits;

  // The largest slot of a random polynomial is some three times the others, and a factor is the slots over n.
  const size_t n = transforms_->layout().n();
  const long double root = std::sqrt(static_cast<long double>(n));
  const Gain gain = {row_norm_ / root * std::min(1.0L, 3 / root), row_norm_ / root};
  using enum Forecast::Factors;
  forecast_ =
      Forecast(n, Forecast::Input::kCoefficients, gain, has_paired_ ? kFromArb : kFromForward, kFromForward);
  plain_norm_ = static_cast<double>(std::min(forecast_.GreatestNorm(kPlain, kRoundsExactly), 0x1p400L));
  paired_norm_ = static_cast<double>(std::min(forecast_.GreatestNorm(kPaired, mendable_radius()), 0x1p400L));
  if (is_narrow) recut_.emplace(*matrix_, *transforms_, column_norms_, static_cast<double>(row_norm_), gain);
  if (!paired) return;
  factor_bytes_ = paired->bytes();
  factors_.Get(kPaired, [&] { return std::make_unique<FastMatrix>(*std::move(paired)); });
}

// Rounding to an integer adds 1/2 to the error.
double Product::mendable_radius() const {
  return static_cast<double>(int64_t{1} << (residue_bits_ - 1)) - 1 + kRoundsExactly;
}

size_t Product::table_bytes() const {
  return transforms_ ? transforms_->table_bytes() + factor_bytes_ + (recut_ ? recut_->table_bytes() : 0)
                     : dense_.bytes();
}

FastMatrix Product::MakeFactors(Precision precision) const {
  if (precision == kPlain && has_paired_) return FactorsAt(kPaired).HighParts(transforms_->layout());
  return FactorsOf(*matrix_, *transforms_, precision);
}

const FastMatrix& Product::FactorsAt(Precision precision) const {
  return factors_.Get(precision, [&] {
    auto factors = std::make_unique<FastMatrix>(MakeFactors(precision));
    factor_bytes_ += factors->bytes();
    return factors;
  });
}

template <typename SlotsOf>
const FastVector* Product::SumOf(const FastMatrix& factors, size_t row, Precision precision,
                                 const SlotsOf& slots_of, Workspace& workspace) const {
  workspace.terms.clear();
  factors.AddTerms(row, matrix_->columns(), slots_of, workspace.terms);
  if (workspace.terms.empty()) return nullptr;
  transforms_->At(precision).InverseOfSum(workspace.terms, nullptr, workspace.sum);
  return &workspace.sum;
}

template <typename Room>
long double Product::Round(const FastVector* sum, Precision precision, long double tolerance,
                           const Room& room) const {
  if (sum == nullptr) {
    const MutableWords zeros = room(1);
    std::fill_n(zeros.data, matrix_->degree() * zeros.width, 0);
    return 0;
  }
  const FastTransform& transform = transforms_->At(precision);
  const Extent extent = transform.ExtentOf(*sum);
  if (extent.radius < tolerance) transform.Split(*sum, room(extent.width), nullptr);
  return extent.radius;
}

const Product& Product::OfResidues() const {
  return *of_residues_.Get([&] {
    IntegerVector values;
    const size_t count = matrix_->values().size();
    WriteResidues(WordsOf(matrix_->values()), count, residue_bits_, values.Reset(count, 1).data());
    auto product =
        std::make_unique<const Product>(std::make_shared<const Matrix>(matrix_->rows(), matrix_->columns(),
                                                                       matrix_->degree(), std::move(values)),
                                        transforms_);
    factor_bytes_ += count * sizeof(uint64_t) + product->FactorsAt(kPlain).bytes();
    return product;
  });
}

// Both products are the same mod 2^k, so the residue of their difference is all that `product` lacks. That of
// the residues is below 2^47, so it takes single words and never comes here itself.
void Product::MendLowBits(std::span<const IntegerRow> vector, MutableWords product,
                          Workspace& workspace) const {
  const size_t degree = matrix_->degree();
  const int bits = residue_bits_;
  workspace.residues.resize(std::max(workspace.residues.size(), vector.size()));
  for (size_t j = 0; j < vector.size(); ++j) {
    WriteResidues(vector[j].measured().words, degree, bits, workspace.residues[j].Reset(degree, 1).data);
    workspace.residues[j].Finish(*transforms_);
  }
  const Words known = OfResidues()
                          .Multiply(std::span(workspace.residues).first(vector.size()), 0, workspace,
                                    workspace.residue_product)
                          .words;
  const size_t count = matrix_->rows() * degree;
  const auto step_at = [&](size_t m, uint64_t low) { return Residue(known.data[m] - low, bits); };
  uint64_t* words = product.data;
  for (size_t m = 0; product.width == 1 && m < count; ++m) words[m] += step_at(m, words[m]);
  for (size_t m = 0; product.width == 2 && m < count; ++m) {
    const uint64_t step = step_at(m, words[2 * m]);
    const uint64_t low = words[2 * m] + step;
    words[2 * m + 1] += SignWord(step) + (low < step ? 1 : 0);
    words[2 * m] = low;
  }
}

Product::Result Product::Multiply(std::span<IntegerRow> vector, long double addend, Workspace& workspace,
                                  IntegerVector& out) const {
  long double norm = 0;
  Precision least = least_;
  for (const IntegerRow& entry : vector) {
    norm = std::max(norm, entry.measured().norm);
    if (!entry.measured().is_narrow) least = kLeastDigits;
  }
  const size_t size = matrix_->rows() * matrix_->degree();
  // A coefficient of a product in R is an inner product. A very skewed basis can make this infinite.
  if (const long double bound = (norm * row_norm_ + addend) * kBoundSlack; std::isfinite(bound)) {
    const size_t width = WidthFor(bound);
    uint64_t* words = out.Reset(size, width).data();
    Precision precision = std::max(width > 2 ? kLeastDigits : least, norm <= plain_norm_ ? kPlain : kPaired);
    if (precision.has_digits() || norm > paired_norm_)
      precision = (forecast_ * norm).Choose(precision, kRoundsExactly);
    if (recut_ && width == 1) {
      // Only a matrix that comes with its pairs is used often enough to pay for the twos.
      if (precision == kPlain && has_paired_ && recut_->MultiplyInTwos(vector, words, workspace))
        return {.words = {words, width}, .is_by_flint = false, .is_in_twos = true};
      // With its paired slots at hand, a vector gains nothing from the halves.
      if (precision == kPaired && !vector[0].KeepsSlotsIn(transforms_->At(kPaired)) &&
          recut_->MultiplyByHalves(vector, static_cast<double>(norm), words, workspace))
        return {.words = {words, width}, .is_by_flint = false, .is_by_halves = true};
    }
    bool needs_mending = false;
    size_t row = 0;
    const auto slots_of = [&](size_t j) -> const FastVector& {
      return vector[j].SlotsIn(transforms_->At(precision));
    };
    const auto room = [&](size_t) { return MutableWords{words + row * matrix_->degree() * width, width}; };
    while (precision <= transforms_->highest()) {
      const long double tolerance = precision == kPaired ? mendable_radius() : kRoundsExactly;
      const long double radius =
          Round(SumOf(FactorsAt(precision), row, precision, slots_of, workspace), precision, tolerance, room);
      if (radius >= tolerance) {
        precision = Escalate(precision, radius, kRoundsExactly / 2);
        continue;
      }
      needs_mending = needs_mending || radius >= kRoundsExactly;
      if (++row < matrix_->rows()) continue;
      if (needs_mending) MendLowBits(vector, {words, width}, workspace);
      return {{words, width}, false, needs_mending};
    }
  }
  IntegerVector all;
  Concatenate(vector, all);
  return {MultiplyByFlint(all, addend == 0 ? 0 : WidthFor(addend), out), true};
}

MutableWords Product::MultiplyByFlint(const IntegerVector& vector, size_t addend_width,
                                      IntegerVector& out) const {
  const IntegerVector all(WipedNumbers<Integer>(matrix_->Times(WipedNumbers<Integer>(vector.ToIntegers()))));
  const size_t width = addend_width == 0 ? all.words() : std::max(all.words(), addend_width) + 1;
  const MutableWords words = {out.Reset(all.size(), width).data(), width};
  CopyWords({all.data().data(), all.words()}, all.size(), words);
  return words;
}

bool Product::MultiplyDensely(std::span<const Job> jobs, long addend_bits, Workspace& workspace) const {
  const dense::Range depth = {0, matrix_->columns() * matrix_->degree()};
  const dense::Range columns = {0, matrix_->rows() * matrix_->degree()};
  long bits = 0;
  for (const Job& job : jobs) bits = std::max(bits, MagnitudeBits(job.vector, depth.end));
  const dense::FixedFactor::Cut* cut = dense_.For(bits, kRoundsExactly);
  if (cut == nullptr) return false;
  dense::Rows& rows = workspace.dense_rows;
  dense::Sum& sum = workspace.dense_sum;
  rows.Start({jobs.size(), depth.end}, bits, 0, cut->precision());
  for (size_t i = 0; i < jobs.size(); ++i) rows.Set(i, depth, jobs[i].vector, 0);
  sum.Start(rows, cut->factor());
  sum.Add(rows, cut->factor(), depth, columns);
  const size_t width = (std::max({cut->BitsOfProduct(bits), addend_bits, 0L}) + 1) / 64 + 1;
  for (size_t i = 0; i < jobs.size(); ++i)
    sum.Round(i, {jobs[i].out->Reset(columns.end, width).data(), width});
  return true;
}

size_t Product::MultiplyEach(std::span<const Job> jobs, long addend_bits, Workspace& workspace) const {
  if (is_dense() && MultiplyDensely(jobs, addend_bits, workspace)) return 0;
  const size_t degree = matrix_->degree();
  size_t by_flint = 0;
  for (const auto& [vector, out] : jobs) {
    if (is_dense()) {
      IntegerVector all;
      std::copy_n(vector.data, matrix_->columns() * degree * vector.width,
                  all.Reset(matrix_->columns() * degree, vector.width).data());
      MultiplyByFlint(all, addend_bits / 64 + 1, *out);
      ++by_flint;
      continue;
    }
    std::vector<IntegerRow>& entries = workspace.entries;
    entries.resize(std::max(entries.size(), matrix_->columns()));
    for (size_t j = 0; j < matrix_->columns(); ++j)
      entries[j].Assign({vector.data + j * degree * vector.width, vector.width}, *transforms_);
    const long double addend = std::ldexp(1.0L, static_cast<int>(addend_bits));
    by_flint +=
        Multiply(std::span(entries).first(matrix_->columns()), addend, workspace, *out).is_by_flint ? 1 : 0;
  }
  return by_flint;
}

// With half the budget, since a loaded vector cannot always be loaded again.
Precision Product::PrecisionFor(long double norm) const {
  return (forecast_ * norm).Choose(norm < 0x1p51L ? least_ : kLeastDigits, kRoundsExactly / 2);
}

Precision Product::Prepare(long double norm) const {
  const Precision precision = PrecisionFor(norm);
  FactorsAt(precision);
  return precision;
}

long double Product::LargestNorm(std::span<const int64_t> vector) const {
  long double largest = 0;
  for (size_t j = 0; j < column_norms_.size(); ++j) {
    if (column_norms_[j] > 0)
      largest = std::max(largest, transforms_->Measure(AsWords(&vector[j * matrix_->degree()])).norm);
  }
  return largest;
}

void Product::Start(Workspace& workspace) const {
  const auto grow = [](auto& items, size_t size) { items.resize(std::max(items.size(), size)); };
  grow(workspace.columns, matrix_->columns());
  grow(workspace.rows, matrix_->rows());
  workspace.row_has_terms.assign(matrix_->rows(), false);
}

void Product::Load(size_t column, const int64_t* coefficients, Precision precision, Workspace& workspace,
                   std::optional<double> squares) const {
  if (column_norms_[column] == 0) return;
  const Words words = AsWords(coefficients);
  Transform(column,
            squares
                ? Coefficients{.words = words, .norm = std::sqrt(*squares) * kBoundSlack, .is_narrow = true}
                : transforms_->Measure(words),
            precision, workspace);
}

void Product::Load(size_t column, const double* coefficients, Precision precision, Workspace& workspace,
                   double squares) const {
  if (precision.has_digits()) {
    workspace.converted.assign(coefficients, coefficients + matrix_->degree());
    Load(column, workspace.converted.data(), precision, workspace, squares);
  } else if (column_norms_[column] > 0) {
    Transform(column, {.high = coefficients, .norm = std::sqrt(squares) * kBoundSlack}, precision, workspace);
  }
}

void Product::Transform(size_t column, const Coefficients& coefficients, Precision precision,
                        Workspace& workspace) const {
  if (precision != kPlain) return transforms_->At(precision).Forward(coefficients, workspace.columns[column]);
  const FastMatrix& factors = FactorsAt(precision);
  workspace.shares.clear();
  for (size_t row = 0; row < matrix_->rows(); ++row) {
    if (factors.at(column, row).blocks.empty()) continue;
    workspace.shares.push_back(
        {&factors.at(column, row), &workspace.rows[row], !workspace.row_has_terms[row]});
    workspace.row_has_terms[row] = true;
  }
  transforms_->plain().ShareOut(coefficients, workspace.shares, workspace.columns[0]);
}

std::optional<Words> Product::Row(size_t row, Precision precision, Workspace& workspace) const {
  FastVector* streamed = workspace.row_has_terms[row] ? &workspace.rows[row] : nullptr;
  if (streamed != nullptr) transforms_->plain().Inverse(*streamed);
  const auto slots_of = [&](size_t j) -> const FastVector& { return workspace.columns[j]; };
  std::optional<Words> words;
  Round(precision == kPlain ? streamed : SumOf(FactorsAt(precision), row, precision, slots_of, workspace),
        precision, kRoundsExactly, [&](size_t width) {
          workspace.words.resize(std::max(workspace.words.size(), matrix_->degree() * width));
          words = {workspace.words.data(), width};
          return MutableWords{workspace.words.data(), width};
        });
  return words;
}

}  // namespace offcenter::internal
