// Feeds any bytes to each reader, which must refuse them with one line or return what it promises.
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <string>

#include "offcenter/cli/input/streamed.h"
#include "offcenter/cli/input/whole.h"
#include "offcenter/sampler/core/error.h"

namespace offcenter::cli {
namespace {

constexpr size_t kDegree = 4;

void Require(bool condition) {
  if (!condition) std::abort();
}

void CheckMatrix(const PolynomialMatrix& matrix) {
  Require(!matrix.empty());
  for (const auto& row : matrix) {
    Require(row.size() == matrix[0].size());
    for (const auto& entry : row)
      Require(std::has_single_bit(entry.size()) && entry.size() == matrix[0][0].size());
  }
}

void CheckCenters(const Centers& centers) {
  for (size_t i = 0; i < centers.size() && std::isfinite(centers.radius()); ++i) {
    const mpq_class error = abs(centers[i].mpq() - centers.doubles()[i]);
    Require(error <= (centers.doubles_are_exact() ? 0 : centers.radius()));
  }
}

void Read(InputFile& file, unsigned kind, bool padded) {
  const std::optional<size_t> n = padded ? std::optional(kDegree) : std::nullopt;
  if (kind == 0) {
    const size_t size = ReadPolynomial(file, n).size();
    Require(std::has_single_bit(size) && size == n.value_or(size));
  } else if (kind == 1) {
    CheckMatrix(ReadMatrix(file, n));
  } else if (kind == 2) {
    Require(ReadVector<Rational>(file, {2, kDegree, padded}).size() == 2 * kDegree);
  } else if (kind == 3) {
    Require(ReadVector<Integer>(file, {1, kDegree, padded}).size() == kDegree);
  } else if (kind == 4) {
    CenterReader reader(file);
    for (Centers centers; reader.Next(3, centers);) CheckCenters(centers);
  } else if (kind == 5) {
    VectorReader reader(file, {2, kDegree, padded});
    for (IntegerVector coset; reader.Next(coset);) Require(coset.size() == 2 * kDegree);
  } else {
    TargetReader reader(file, kDegree, padded);
    for (std::vector<Integer> target; reader.Next(target);) Require(target.size() == kDegree);
  }
}

}  // namespace
}  // namespace offcenter::cli

// The first byte picks the reader.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size == 0) return 0;
  offcenter::cli::InputFile file("input", std::string(data + 1, data + size));
  try {
    offcenter::cli::Read(file, data[0] / 2 % 7, data[0] % 2 == 1);
  } catch (const offcenter::ParseError& error) {
    offcenter::cli::Require(std::strncmp(error.what(), "input:", 6) == 0 &&
                            std::strchr(error.what(), '\n') == nullptr);
  }
  return 0;
}
