#include "offcenter/tests/fuzz/readers.h"

#include <bit>
#include <cmath>
#include <optional>
#include <string_view>
#include <vector>

#include "offcenter/cli/input/messages.h"
#include "offcenter/cli/input/scalars.h"
#include "offcenter/cli/input/vectors.h"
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

// `check` sees each piece. Returns how many rows there were.
template <typename P, typename Check>
std::optional<uint64_t> TryPieces(const std::string& content, const cli::RowKind& kind, size_t wanted,
                                  Check check) {
  return Try(content, [&](InputFile& file) {
    cli::Cursor<P> cursor(file, kind);
    for (P piece; cursor.Next(wanted, piece);) {
      Require(piece.size() <= wanted);
      for (size_t i = 0; i < piece.size(); ++i) check(piece, i);
    }
    return cursor.position();
  });
}

template <typename P>
auto TryRows(const std::string& content, const cli::RowKind& kind, size_t wanted = 3) {
  std::vector<std::decay_t<decltype(P()[0])>> rows;
  const auto keep = [&](const P& piece, size_t i) { rows.push_back(piece[i]); };
  return TryPieces<P>(content, kind, wanted, keep) ? std::optional(rows) : std::nullopt;
}

void CheckCenters(const std::string& content) {
  const cli::RowKind kind = {.noun = "center", .table = cli::Table::kSamples};
  TryPieces<cli::Scalars>(content, kind, 3, [](const cli::Scalars& centers, size_t i) {
    if (std::isfinite(centers.radius()))
      Require(abs(centers[i].mpq() - centers.doubles()[i]) <= centers.radius());
  });
  Require(TryRows<cli::Scalars>(content, kind, 1) == TryRows<cli::Scalars>(content, kind, 1000));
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
void CheckRows(const std::string& content, const cli::RowKind& kind) {
  const auto words = TryRows<cli::IntegerRows>(content, kind);
  const auto points = TryRows<cli::Points>(content, kind);
  if (!words) return;
  if (!points || points->size() != words->size()) std::abort();
  for (size_t i = 0; i < words->size(); ++i) {
    const std::vector<Integer> row = (*words)[i].ToIntegers();
    Require(row.size() == kind.shape.rank * kind.shape.degree);
    Require(DigestOf([&] { return (*points)[i].ToCenter(); }) ==
            DigestOf([&] { return Center::Around(std::vector<Rational>(row.begin(), row.end())); }));
  }
}

}  // namespace

void ReadInEveryWay(const std::string& content) {
  CheckCenters(content);
  // One byte more changes whether --n is given.
  const bool padded = content.size() % 2 == 1;
  const std::optional<size_t> n = padded ? std::optional(kDegree) : std::nullopt;
  if (const auto g = Try(content, [&](InputFile& file) { return ReadPolynomial(file, n); }))
    Require(std::has_single_bit(g->size()) && g->size() == n.value_or(g->size()));
  CheckMatrix(Try(content, [&](InputFile& file) { return ReadMatrix(file, n); }));
  CheckMatrix(Try(content, [&](InputFile& file) { return ReadRationalMatrix(file, n); }));
  const auto read_flat = [&](InputFile& file) { return ReadFlatMatrix(file, n, cli::Entries::kRationals); };
  if (const auto flat = Try(content, read_flat))
    Require(flat->numbers.size() == flat->shape.rank * flat->shape.columns * flat->shape.degree);
  for (const size_t rank : {1, 2}) {
    const cli::VectorShape shape = {rank, kDegree, padded};
    const auto coset = Try(content, [&](InputFile& file) { return ReadVector<Integer>(file, shape); });
    const auto center = Try(content, [&](InputFile& file) { return ReadVector<Rational>(file, shape); });
    Require(!center || center->size() == rank * kDegree);
    if (coset) Require(center == std::vector<Rational>(coset->begin(), coset->end()));
    CheckRows(content, {"vector", shape});
    CheckRows(content, {"vector", shape, cli::Table::kSamples});
  }
}

void ReadMessages(const std::string& content) {
  const auto messages = TryRows<cli::Messages>(content, {"message"});
  if (!messages) return;
  // They are the file's lines, and nothing is lost but the returns.
  std::string lines;
  for (const std::string& message : *messages) {
    Require(ValidUtf8Length(message) == message.size() &&
            message.find_first_of(std::string_view("\0\r\n", 3)) == std::string::npos);
    lines += message + '\n';
  }
  std::string storage;
  std::string text(DecodeText(content, storage));
  if (!text.empty() && !text.ends_with('\n')) text += '\n';
  std::erase(text, '\r');
  Require(lines == text);
}

}  // namespace offcenter::test
