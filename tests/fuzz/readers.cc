#include "offcenter/tests/fuzz/readers.h"

#include <bit>
#include <cmath>
#include <optional>
#include <string_view>
#include <vector>

#include "offcenter/cli/input/streamed.h"
#include "offcenter/cli/input/whole.h"
#include "offcenter/sampler/core/error.h"
#include "offcenter/tests/fuzz/require.h"

namespace offcenter::test {
namespace {

using cli::InputFile;

constexpr size_t kDegree = 4;

// Empty if the reader refuses.
template <typename Read>
auto Try(const std::string& content, Read read) {
  InputFile file("input", content);
  try {
    return std::optional(read(file));
  } catch (const ParseError& error) {
    RequireOneLine(error);
    Require(std::string_view(error.what()).starts_with("input:"));
    return std::optional<decltype(read(file))>();
  }
}

template <typename Matrix>
void CheckMatrix(const std::optional<Matrix>& matrix) {
  if (!matrix) return;
  Require(!matrix->empty());
  for (const auto& row : *matrix) {
    Require(!row.empty() && row.size() == matrix->front().size());
    for (const auto& entry : row)
      Require(std::has_single_bit(entry.size()) && entry.size() == matrix->front()[0].size());
  }
}

bool CheckCenters(InputFile& file) {
  cli::CenterReader reader(file);
  for (cli::Centers centers; reader.Next(3, centers);) {
    for (size_t i = 0; i < centers.size() && std::isfinite(centers.radius()); ++i) {
      const mpq_class error = abs(centers[i].mpq() - centers.doubles()[i]);
      Require(error <= (centers.doubles_are_exact() ? 0 : centers.radius()));
    }
  }
  return true;
}

template <typename T>
std::optional<std::vector<T>> TryRows(const std::string& content, const cli::VectorShape& shape) {
  return Try(content, [&](InputFile& file) {
    cli::VectorReader reader(file, shape);
    std::vector<T> rows(1);
    while (reader.Next(rows.back())) rows.emplace_back();
    rows.pop_back();
    return rows;
  });
}

// Empty past the limits of a center.
template <typename Make>
std::optional<Digest> DigestOf(Make make) {
  try {
    return make().digest();
  } catch (const OutOfRange&) {
    return std::nullopt;
  }
}

// Words and points take different short cuts to the same values.
void CheckRows(const std::string& content, const cli::VectorShape& shape) {
  const auto words = TryRows<IntegerVector>(content, shape);
  const auto points = TryRows<cli::Point>(content, shape);
  if (!words) return;
  if (!points || points->size() != words->size()) std::abort();
  for (size_t i = 0; i < words->size(); ++i) {
    const std::vector<Integer> row = (*words)[i].ToIntegers();
    Require(row.size() == shape.rank * shape.degree);
    Require(DigestOf([&] { return (*points)[i].ToCenter(); }) ==
            DigestOf([&] { return Center::Around(std::vector<Rational>(row.begin(), row.end())); }));
  }
}

}  // namespace

void ReadInEveryWay(const std::string& content) {
  Try(content, CheckCenters);
  // One byte more changes whether --n is given.
  const bool padded = content.size() % 2 == 1;
  const std::optional<size_t> n = padded ? std::optional(kDegree) : std::nullopt;
  if (const auto g = Try(content, [&](InputFile& file) { return ReadPolynomial(file, n); }))
    Require(std::has_single_bit(g->size()) && g->size() == n.value_or(g->size()));
  CheckMatrix(Try(content, [&](InputFile& file) { return ReadMatrix(file, n); }));
  CheckMatrix(Try(content, [&](InputFile& file) { return ReadRationalMatrix(file, n); }));
  for (const size_t rank : {1, 2}) {
    const cli::VectorShape shape = {rank, kDegree, padded};
    const auto coset = Try(content, [&](InputFile& file) { return ReadVector<Integer>(file, shape); });
    const auto center = Try(content, [&](InputFile& file) { return ReadVector<Rational>(file, shape); });
    Require(!center || center->size() == rank * kDegree);
    if (coset) Require(center == std::vector<Rational>(coset->begin(), coset->end()));
    CheckRows(content, shape);
  }
}

}  // namespace offcenter::test
