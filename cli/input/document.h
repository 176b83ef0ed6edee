// An input file as rows of exact values. Here a spelling that has two readings is refused.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "offcenter/cli/input/input_file.h"
#include "offcenter/cli/input/limits.h"
#include "offcenter/cli/input/npy_rows.h"
#include "offcenter/cli/input/row.h"
#include "offcenter/cli/input/text_rows.h"
#include "offcenter/sampler/core/rational.h"

namespace offcenter::cli {

// It settles what becomes of a first row 0, 0 1 or 0 1 2 …, with single spaces, which may be a header.
enum class Table {
  kSamples,  // all are data, since the command itself writes such rows
  kVectors,  // the first two are data, with a note
  kMatrix,   // the first two are data, if the matrix is square
};

class Document {
 public:
  Document(InputFile& file, Content content, Table table = Table::kSamples);

  // Refuses a file without numbers when it reaches the end. With `words`, a row of text may be cut, as
  // TextRows::Next says. ToWords then succeeds.
  bool Next(Row& row, std::span<int64_t> words = {});
  bool Ready() const { return source_->Ready(); }
  std::vector<Row> ReadAll();
  // Moves `row` to the end of `rows`, and counts it against the limits.
  void Keep(Row& row, std::vector<Row>& rows);
  bool SawColumnMark() const { return source_->SawColumnMark(); }

  bool is_array() const { return array_ != nullptr; }
  bool is_array_of_floats() const { return is_array() && array_->holds_floats(); }
  std::optional<uint64_t> CountVectors(size_t degree, size_t size) const {
    return is_array() ? array_->CountVectors(degree, size) : std::nullopt;
  }
  // The short cut of NpyRows::Take.
  template <typename T>
  bool TakeFromArray(size_t degree, std::span<T> out) {
    if (!is_array() || !array_->Take(degree, out)) return false;
    return any_row_ = true;
  }

  // Refuses what a decimal comma or grouped digits would leave. The parts of a long row must come in order.
  void RequirePlainList(const Row& row);
  // The length that the row announces, if it is spaced as FLINT prints: "3  1 0 -2".
  std::optional<uint64_t> AnnouncedLength(const Row& row);
  void RequireAnnouncedLength(uint64_t line, uint64_t announced, uint64_t found) const;

  void Convert(const Row& row, const Field& field, Integer& out);
  void Convert(const Row& row, const Field& field, Rational& out);
  // From now on, a Rational that is an integer is refused where an Integer would be.
  void GuardIntegers() { guards_integers_ = true; }
  // All the fields, from the start of `out`, or false unless each is a plain integer that fits.
  bool ToWords(const Row& row, std::span<int64_t> out);

  // For T = Integer or Rational. These read the coefficients of a row, which may be a list, in FLINT's form
  // or written out, and of one field. They return whether the spelling leaves trailing zeros off by nature.
  template <typename T>
  bool ToPolynomial(const Row& row, std::vector<T>& out);
  template <typename T>
  bool ToPolynomial(const Row& row, const Field& field, std::vector<T>& out);

  // Counts numbers that are about to be held against the limit.
  void Reserve(uint64_t line, size_t numbers);
  // Starts the counting anew: what was read before is no longer held.
  void Release() { held_numbers_ = held_bytes_ = kept_fields_ = kept_text_ = 0; }

  // A table's numbers have a limit of their own, and only long ones count against that on bytes.
  void ReleaseTableRow(size_t numbers) { held_bytes_ -= std::min(held_bytes_, numbers * kFreeBytesInTable); }

  size_t held_bytes() const { return held_bytes_; }

  // N, if a polynomial so far has named its ring.
  std::optional<size_t> ring_degree() const { return ring_degree_; }

  InputFile& file() const { return file_; }

 private:
  void CheckHeader(const Row& row);
  Rational Parse(std::string_view text, Place place);
  void Convert(std::string_view text, const Number& number, Place place, Integer& out);
  void Convert(std::string_view text, const Number& number, Place place, Rational& out);
  Rational Value(std::string_view text, const Number& number, Place place);
  void RequireUnrounded(std::string_view text, const Number& number, Place place, const Integer& value);
  template <typename T>
  void Expand(std::string_view text, Place place, std::vector<T>& out);

  InputFile& file_;
  const Table table_;
  std::unique_ptr<RowSource> source_;
  // One of these is the source.
  NpyRows* array_ = nullptr;
  TextRows* text_ = nullptr;
  std::optional<size_t> ring_degree_;
  std::string first_note_;
  bool any_row_ = false;
  std::optional<Row> column_numbers_;  // the first row, if it may be a header, until the second is seen
  std::optional<bool> has_lengths_;    // whether the rows so far are in FLINT's form
  char separator_ = 0;                 // of the row in hand
  std::string variable_;
  bool guards_integers_ = false;
  bool any_plain_integer_ = false;
  Place thousand_;  // of an integer written like 12.000
  size_t held_numbers_ = 0;
  size_t held_bytes_ = 0;
  size_t kept_fields_ = 0;
  size_t kept_text_ = 0;
};

bool HasPolynomial(const Row& row);
// Whether the row is a bare variable: a polynomial, or the header that R puts over a column.
bool MayBeHeader(const Row& row);
inline constexpr const char* kLoneVariableNote =
    "read this lone variable as a polynomial, and not as a header";
// Refuses a row like 0,5: two numbers, or one with a decimal comma.
void RequireNoDecimalComma(const InputFile& file, const Row& row);
// Refuses a row that stands among others where one list is due.
[[noreturn]] void RefuseTable(const InputFile& file, const Row& row);

}  // namespace offcenter::cli
