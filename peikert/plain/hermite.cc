// Gauss-Jordan elimination over Z/q gives Howell's form, which is the Hermite form less its rows q·e_j.
#include "offcenter/peikert/plain/hermite.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <vector>

#include "offcenter/sampler/core/progress.h"

namespace offcenter::internal {
namespace {

using Indices = std::vector<size_t>;

Indices IndicesFrom(size_t first, size_t end) {
  Indices indices(end - first);
  std::iota(indices.begin(), indices.end(), first);
  return indices;
}

// Rows that the matrix does not have are zero.
FmpzMatrix Gather(const FmpzMatrix& matrix, const Indices& rows, const Indices& columns) {
  FmpzMatrix part(rows.size(), columns.size());
  for (size_t i = 0; i < rows.size(); ++i) {
    for (size_t j = 0; rows[i] < matrix.rows() && j < columns.size(); ++j)
      fmpz_set(part(i, j), matrix(rows[i], columns[j]));
  }
  return part;
}

// Adds a·b mod q to these rows of `sum`, from this column on.
void AddProduct(const FmpzMatrix& a, const FmpzMatrix& b, const Fmpz& q, FmpzMatrix& sum, const Indices& rows,
                size_t column) {
  if (fmpz_mat_is_zero(b) != 0) return;
  FmpzMatrix product(a.rows(), b.columns());
  fmpz_mat_mul(product, a, b);
  for (size_t i = 0; i < product.rows(); ++i) {
    for (size_t j = 0; j < product.columns(); ++j) {
      fmpz_add(product(i, j), product(i, j), sum(rows[i], column + j));
      fmpz_mod(sum(rows[i], column + j), product(i, j), q);
    }
  }
}

// Row operations: to row i is added factors(i, s) times the former row sources[s], for each s.
struct RowSteps {
  Indices sources;
  FmpzMatrix factors{0, 0};
};

class Elimination {
 public:
  // There is room for the further row that each pivot may leave.
  Elimination(const FmpzMatrix& rows, const Integer& q)
      : q_(q),
        modulus_(q),
        matrix_(Gather(rows, IndicesFrom(0, rows.rows() + rows.columns()), IndicesFrom(0, rows.columns()))),
        is_pivot_(rows.rows()),
        pivot_of_(rows.columns()) {}

  FmpzMatrix Run() {
    constexpr size_t kPanel = 128;
    constexpr size_t kPiece = 512;
    const size_t size = matrix_.columns();
    for (size_t first = 0; first < size; first += kPanel) {
      const size_t end = std::min(size, first + kPanel);
      const RowSteps steps = Clear(first, end);
      for (size_t column = end; column < size; column += kPiece) {
        ReportProgress("finding the Hermite form", first, size);
        Apply(steps, column, std::min(size, column + kPiece));
      }
    }
    FmpzMatrix form(size, size);
    for (size_t i = 0; i < size; ++i) {
      fmpz_set(form(i, i), modulus_);
      for (size_t j = i; pivot_of_[i] && j < size; ++j) fmpz_swap(form(i, j), matrix_(*pivot_of_[i], j));
    }
    return form;
  }

 private:
  // Brings these columns into their form, and returns what the later ones still need.
  RowSteps Clear(size_t first, size_t end) {
    if (end - first == 1) return ClearColumn(first);
    const size_t middle = (first + end) / 2;
    RowSteps left = Clear(first, middle);
    Apply(left, middle, end);
    return Chained(std::move(left), Clear(middle, end));
  }

  void Apply(const RowSteps& steps, size_t first, size_t end) {
    AddProduct(steps.factors, Gather(matrix_, steps.sources, IndicesFrom(first, end)), modulus_, matrix_,
               IndicesFrom(0, steps.factors.rows()), first);
  }

  RowSteps Chained(RowSteps first, RowSteps second) const {
    if (first.sources.empty()) return second;
    if (second.sources.empty()) return first;
    const size_t count = first.sources.size();
    RowSteps both = {first.sources, {second.factors.rows(), count + second.sources.size()}};
    both.sources.insert(both.sources.end(), second.sources.begin(), second.sources.end());
    AddProduct(second.factors, Gather(first.factors, second.sources, IndicesFrom(0, count)), modulus_,
               both.factors, IndicesFrom(0, both.factors.rows()), 0);
    for (size_t i = 0; i < both.factors.rows(); ++i) {
      for (size_t s = 0; i < first.factors.rows() && s < count; ++s) {
        fmpz_add(both.factors(i, s), both.factors(i, s), first.factors(i, s));
        fmpz_mod(both.factors(i, s), both.factors(i, s), modulus_);
      }
      for (size_t s = 0; s < second.sources.size(); ++s)
        fmpz_swap(both.factors(i, count + s), second.factors(i, s));
    }
    return both;
  }

  RowSteps ClearColumn(size_t column) {
    const auto entry = [&](size_t row) { return ToInteger(matrix_(row, column)); };
    RowSteps steps;
    const auto take = [&](RowSteps step) {
      Apply(step, column, column + 1);
      steps = Chained(std::move(steps), std::move(step));
    };

    // The pivot comes to have the divisor that q shares with all the free rows.
    std::optional<size_t> pivot;
    Integer divisor = q_;
    for (size_t row = 0; row < is_pivot_.size() && divisor != 1; ++row) {
      if (is_pivot_[row] || fmpz_is_zero(matrix_(row, column)) != 0 || entry(row) % divisor == 0) continue;
      divisor = gcd(divisor, entry(row));
      if (pivot && gcd(entry(row), q_) != divisor) {
        RowSteps step = {{row}, {is_pivot_.size(), 1}};
        fmpz_set(step.factors(*pivot, 0), Fmpz(MultipleFor(entry(*pivot), entry(row), divisor)));
        take(std::move(step));
      } else {
        pivot = row;
      }
    }
    if (!pivot) return steps;

    // A unit takes the pivot's entry to that divisor.
    const Integer order = q_ / divisor;
    Integer unit = entry(*pivot) / divisor;
    mpz_invert(unit.get_mpz_t(), unit.get_mpz_t(), order.get_mpz_t());
    unit += MultipleFor(unit, order, 1) * order;
    RowSteps step = {{*pivot}, {is_pivot_.size() + (divisor == 1 ? 0 : 1), 1}};
    const Fmpz negated(-unit);
    const Fmpz below(divisor);
    for (size_t row = 0; row < is_pivot_.size(); ++row) {
      fmpz* const factor = step.factors(row, 0);
      fmpz_fdiv_q(factor, matrix_(row, column), below);
      fmpz_mul(factor, factor, negated);
      fmpz_mod(factor, factor, modulus_);
    }
    fmpz_set(step.factors(*pivot, 0), Fmpz((unit - 1) % q_));
    // The multiple of the pivot's row that vanishes in this column is a free row too.
    if (divisor != 1) fmpz_set(step.factors(is_pivot_.size(), 0), Fmpz(order));
    is_pivot_.resize(step.factors.rows());
    is_pivot_[*pivot] = true;
    pivot_of_[column] = pivot;
    take(std::move(step));
    return steps;
  }

  // The least c with gcd(a + c·b, q) = gcd(a, b, q), which is `divisor`. Each prime of q rules out at most
  // one residue of c, so it comes soon.
  Integer MultipleFor(const Integer& a, const Integer& b, const Integer& divisor) const {
    Integer multiple = 0;
    while (gcd(a + multiple * b, q_) != divisor) ++multiple;
    return multiple;
  }

  Integer q_;
  Fmpz modulus_;
  FmpzMatrix matrix_;
  std::vector<bool> is_pivot_;  // for each row in use
  std::vector<std::optional<size_t>> pivot_of_;
};

// With h_i on the diagonal of H, kernel vector j has x_j = q/h_j, and for each i < j the one x_i in [0,
// q/h_i) with h_i·x_i = -Σ H_it·x_t mod q. Rows with h_i = q give x_i = 0, and columns with h_t = 1 have no
// other entry, so only the few rows in between feed others.
class BackSubstitution {
 public:
  BackSubstitution(FmpzMatrix& form, const Integer& q) : form_(form), q_(q), size_(form.rows()) {
    for (size_t i = 0; i < size_; ++i) {
      if (fmpz_equal(form(i, i), q_) == 0) pivots_.push_back(i);
      if (fmpz_equal(form(i, i), q_) == 0 && fmpz_is_one(form(i, i)) == 0) feeding_.push_back(i);
    }
    links_ = Gather(form, IndicesFrom(0, size_), feeding_);
  }

  void Run() {
    FmpzMatrix orders(1, size_);
    for (size_t j = 0; j < size_; ++j) fmpz_divexact(orders(0, j), q_, form_(j, j));
    for (const size_t i : pivots_) {
      for (size_t j = i + 1; j < size_; ++j) fmpz_mul(form_(i, j), form_(i, j), orders(0, j));
    }
    if (!pivots_.empty()) Solve(0, pivots_.size());
    for (size_t j = 0; j < size_; ++j) fmpz_swap(form_(j, j), orders(0, j));
  }

 private:
  // These pivots' rows hold the sums over all later rows, and become their x. Their diagonal is left zero.
  void Solve(size_t first, size_t end) {
    if (end - first == 1) return Divide(pivots_[first]);
    const size_t middle = (first + end) / 2;
    Solve(middle, end);
    ReportProgress("solving for the kernel", pivots_.size() - middle, pivots_.size());
    const auto from = std::ranges::lower_bound(feeding_, pivots_[middle]);
    const auto to = std::ranges::upper_bound(feeding_, pivots_[end - 1]);
    const Indices rows(&pivots_[first], &pivots_[middle]);
    AddProduct(Gather(links_, rows, IndicesFrom(from - feeding_.begin(), to - feeding_.begin())),
               Gather(form_, {from, to}, IndicesFrom(pivots_[middle], size_)), q_, form_, rows,
               pivots_[middle]);
    Solve(first, middle);
  }

  void Divide(size_t row) {
    for (size_t j = row + 1; j < size_; ++j) {
      fmpz_neg(form_(row, j), form_(row, j));
      fmpz_mod(form_(row, j), form_(row, j), q_);
      fmpz_divexact(form_(row, j), form_(row, j), form_(row, row));
    }
    fmpz_zero(form_(row, row));
  }

  FmpzMatrix& form_;
  Fmpz q_;
  size_t size_;
  Indices pivots_;
  Indices feeding_;
  FmpzMatrix links_{0, 0};  // the feeding columns of H
};

}  // namespace

FmpzMatrix HermiteForm(const FmpzMatrix& rows, const Integer& q) { return Elimination(rows, q).Run(); }

FmpzMatrix KernelForm(FmpzMatrix form, const Integer& q) {
  BackSubstitution(form, q).Run();
  return form;
}

}  // namespace offcenter::internal
