#include "offcenter/cli/input/vectors.h"

#include <algorithm>
#include <utility>

namespace offcenter::cli {
namespace {

bool IsLoneNumber(const Row& row) { return row.size() == 1 && !HasPolynomial(row); }

// Keeps the memory if `values` holds such a list already.
template <typename T, typename Variant>
std::vector<T>& Hold(Variant& values, size_t size) {
  if (!std::holds_alternative<std::vector<T>>(values)) values.template emplace<std::vector<T>>();
  auto& list = std::get<std::vector<T>>(values);
  list.resize(size);
  return list;
}

Center Around(const std::vector<Number>& numbers) {
  std::vector<double> doubles;
  for (const Number& number : numbers) {
    const std::optional<Approximation> near = Approximate(number);
    if (!near || !near->exact) break;
    doubles.push_back(near->value);
  }
  if (doubles.size() == numbers.size()) return Center::Around(doubles);
  std::vector<Rational> exact(numbers.size());
  std::ranges::transform(numbers, exact.begin(), ExactValue);
  return Center::Around(exact);
}

template <typename T>
Center Around(const std::vector<T>& values) {
  return Center::Around(values);
}

}  // namespace

Center Point::ToCenter() const {
  return std::visit([](const auto& values) { return Around(values); }, values_);
}

VectorReader::VectorReader(InputFile& file, const RowKind& kind)
    : document_(file, Content::kPolynomials, kind.table),
      shape_(kind.shape),
      noun_(kind.noun),
      are_samples_(kind.table == Table::kSamples) {}

template <typename T>
bool VectorReader::TakeFromArray(std::span<T> out) {
  document_.Release();
  if (row_in_hand_ || !document_.TakeFromArray(shape_.degree, out)) return false;
  ++count_;
  return true;
}

bool VectorReader::Start(std::span<int64_t> words) {
  document_.Release();
  InputFile& file = document_.file();
  const bool found =
      std::exchange(row_in_hand_, false) || document_.Next(row_, words.first(nested_ ? 0 : words.size()));
  if (const uint64_t line = std::exchange(lone_variable_line_, 0)) {
    if (!found) file.Note(line, kLoneVariableNote);
    if (found && !HasPolynomial(row_)) {
      file.Refuse(line, "this lone variable may be a header or a " + noun_ +
                            "; put # in front of a header, or 1* in front of a " + noun_);
    }
  }
  if (!found) return false;
  line_ = row_.line;
  if (are_samples_) return true;
  if (++count_ == 1 || row_.line == 0) nested_ = IsNested();
  if (row_.depth > (nested_ ? 3 : 2)) {
    file.Refuse(line_, "there are too many levels of brackets; give one " + noun_ + " in each row");
  }
  if (count_ == 1 && MayBeHeader(row_)) lone_variable_line_ = line_;
  return true;
}

bool VectorReader::IsNested() const {
  if (shape_.rank == 1 || row_.depth == 0 || row_.size() > shape_.degree || HasPolynomial(row_)) return false;
  return row_.size() != 1 || row_.depth == 3 || (shape_.degree > 1 && shape_.padded);  // else a column
}

bool VectorReader::IsPlainRow() {
  const auto is_short = [](const Field& field) { return field.number.form != Number::Form::kOther; };
  if (nested_ || (row_.size() != size() && !row_.is_cut) || !std::ranges::all_of(row_.fields, is_short))
    return false;
  document_.RequirePlainList(row_);
  return !document_.AnnouncedLength(row_);
}

std::vector<Row> VectorReader::TakeGroup() {
  std::vector<Row> rows;
  const bool is_new = count_ == 1 || row_.line == 0 || row_.group != last_group_;
  last_group_ = row_.group;
  do {
    document_.Keep(row_, rows);
  } while (rows.size() < shape_.rank && document_.Next(row_) && row_.group == last_group_);
  if (is_new && rows.size() == shape_.rank) return rows;
  document_.file().Unexpected({line_},
                              Counted(shape_.rank, "polynomial") + " in the brackets of each " + noun_,
                              is_new ? std::to_string(rows.size()) : "more");
}

// A first row of one number starts a column, unless wider rows show it to be a constant polynomial.
std::vector<Row> VectorReader::TakeColumn() {
  std::vector<Row> rows;
  Rational value;
  do {
    document_.Convert(row_, row_.fields[0], value);  // a word is refused as such, before it is counted
    document_.Keep(row_, rows);
  } while ((row_in_hand_ = document_.Next(row_)) && IsLoneNumber(row_) && rows.size() < size());
  any_trimmed_ = row_in_hand_ && HasPolynomial(row_);
  if ((rows.size() == 1 && shape_.rank == 1) || (rows.size() == size() && !row_in_hand_)) return rows;
  document_.file().Unexpected(
      {line_}, "one " + noun_ + " in each row, or one alone as a column of " + std::to_string(size()),
      "a column of " + std::to_string(rows.size()) + (row_in_hand_ ? " and further rows" : ""));
}

template <typename T>
void VectorReader::Convert(std::vector<T>& out) {
  if (are_samples_) {
    const bool may_be_short = document_.ToPolynomial(row_, out) || shape_.padded;
    if (shape_.rank == 1 && may_be_short && out.size() < size()) out.resize(size());
    if (out.size() == size()) return;
    document_.file().Refuse(line_, "this vector has length " + std::to_string(out.size()) +
                                       ", but the lattice has dimension " + std::to_string(size()) +
                                       "; give one whole vector a line, with no index or header");
  }
  const bool column = count_ == 1 && size() > 1 && IsLoneNumber(row_);
  const std::vector<Row> rows = nested_ ? TakeGroup() : column ? TakeColumn() : std::vector<Row>();
  any_trimmed_ =
      ToVector(document_, rows.empty() ? std::span<const Row>(&row_, 1) : rows, shape_, any_trimmed_, out);
}

bool VectorReader::Next(IntegerVector& out) {
  const std::span<int64_t> words = out.ResetInt64(size());
  if (TakeFromArray(words)) return true;
  if (!Start(words)) return false;
  if (IsPlainRow() && document_.ToWords(row_, words)) return true;
  Convert(integers_);
  out = IntegerVector(integers_);
  return true;
}

bool VectorReader::Next(Point& out) {
  if (document_.is_array() &&
      (document_.is_array_of_floats() ? TakeFromArray<double>(Hold<double>(out.values_, size()))
                                      : TakeFromArray<int64_t>(Hold<int64_t>(out.values_, size())))) {
    return true;
  }
  words_.resize(size());
  if (!Start(words_)) return false;
  if (!IsPlainRow()) {
    Convert(Hold<Rational>(out.values_, 0));
  } else if (row_.is_cut) {
    std::ranges::transform(row_.fields, words_.begin(),
                           [](const Field& field) { return ToWord(field.number).value_or(0); });
    words_.swap(Hold<int64_t>(out.values_, size()));
  } else {
    std::ranges::transform(row_.fields, Hold<Number>(out.values_, size()).begin(), &Field::number);
  }
  return true;
}

}  // namespace offcenter::cli
