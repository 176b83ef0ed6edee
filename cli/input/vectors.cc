#include "offcenter/cli/input/vectors.h"

#include <algorithm>
#include <utility>

#include "offcenter/cli/input/labels.h"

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

VectorReader::VectorReader(InputFile& file, const VectorShape& shape, std::string noun)
    : document_(file, Content::kPolynomials), shape_(shape), noun_(std::move(noun)) {}

template <typename T>
bool VectorReader::TakeFromArray(std::span<T> out) {
  document_.Release();
  if (row_in_hand_ || !document_.TakeFromArray(shape_.degree, out)) return false;
  ++count_;
  return true;
}

bool VectorReader::Start() {
  document_.Release();
  InputFile& file = document_.file();
  const bool found = std::exchange(row_in_hand_, false) || document_.Next(row_);
  if (const uint64_t line = std::exchange(lone_variable_line_, 0)) {
    if (!found) file.Note(line, kLoneVariableNote);
    if (found && !HasPolynomial(row_)) {
      file.Refuse(line, "this lone variable may be a header or a " + noun_ +
                            "; put # in front of a header, or 1* in front of a " + noun_);
    }
  }
  if (!found) return false;
  line_ = row_.line;
  if (++count_ == 1 || row_.line == 0) nested_ = IsNested();
  if (row_.depth > (nested_ ? 3 : 2)) {
    file.Refuse(line_, "there are too many levels of brackets; give one " + noun_ + " in each row");
  }
  if (size() != 2 && MayBeDecimalComma(row_)) RefuseDecimalComma(file, row_);
  if (count_ > 1) return true;
  if (MayBeHeader(row_)) lone_variable_line_ = line_;
  if (MayBeColumnNumbers(row_) && row_.fields.back().separator != ' ') {
    file.Note(line_, "read 0,1,... as a " + noun_ + "; if it is a header, put # in front of it");
  }
  return true;
}

bool VectorReader::IsNested() const {
  if (shape_.rank == 1 || row_.depth == 0 || row_.size() > shape_.degree || HasPolynomial(row_)) return false;
  return row_.size() != 1 || row_.depth == 3 || (shape_.degree > 1 && shape_.padded);  // else a column
}

bool VectorReader::IsPlainRow() {
  const auto is_short = [](const Field& field) { return field.number.form != Number::Form::kOther; };
  if (nested_ || row_.size() != size() || !std::ranges::all_of(row_.fields, is_short)) return false;
  document_.RequirePlainList(row_);
  return !document_.AnnouncedLength(row_);
}

// A first row of one number starts a column, unless wider rows show it to be a constant polynomial.
template <typename T>
void VectorReader::ConvertColumn(std::vector<T>& out) {
  while ((row_in_hand_ = document_.Next(row_)) && IsLoneNumber(row_) && out.size() < size()) {
    document_.Convert(row_, row_.fields[0], out.emplace_back());
  }
  if (out.size() == 1 && shape_.rank == 1) {
    FitToDegree(document_, line_, size(), shape_.padded || (row_in_hand_ && HasPolynomial(row_)), out,
                row_in_hand_ ? "this lone number may be a count or a header" : "");
  } else if (out.size() != size() || row_in_hand_) {
    document_.file().Refuse(line_,
                            "a column is one " + noun_ + ", and must have exactly " + std::to_string(size()) +
                                " numbers, with no header such as pandas' 0; give several as one row each");
  }
}

// They are the fields of the row in hand, or that row and those that follow it.
template <typename T>
void VectorReader::ConvertPolynomials(std::vector<T>& out) {
  const auto refuse = [&] {
    document_.file().Refuse(line_, "a " + noun_ + " has " + std::to_string(shape_.rank) +
                                       " polynomials; put brackets around those of each, or give its " +
                                       std::to_string(size()) + " numbers in one row");
  };
  if (nested_ && count_ > 1 && row_.line != 0 && row_.group == last_group_) refuse();
  last_group_ = row_.group;
  out.clear();
  std::vector<T> polynomial;
  for (size_t i = 0; i < shape_.rank; ++i) {
    if (!nested_) {
      document_.ToPolynomial(row_, row_.fields[i], polynomial);
    } else if (i > 0 && (!document_.Next(row_) || row_.group != last_group_)) {
      refuse();
    }
    const bool trimmed = !nested_ || document_.ToPolynomial(row_, polynomial);
    FitToDegree(document_, row_.line, shape_.degree, trimmed || shape_.padded, polynomial);
    out.insert(out.end(), polynomial.begin(), polynomial.end());
  }
}

template <typename T>
void VectorReader::Convert(std::vector<T>& out) {
  const bool written_out = HasPolynomial(row_);
  any_trimmed_ = any_trimmed_ || written_out;
  if (nested_ || (shape_.rank > 1 && row_.size() == shape_.rank && any_trimmed_))
    return ConvertPolynomials(out);
  const bool trimmed = document_.ToPolynomial(row_, out);
  any_trimmed_ = any_trimmed_ || trimmed;
  if (count_ == 1 && size() > 1 && IsLoneNumber(row_)) return ConvertColumn(out);
  if (shape_.rank == 1) {
    return FitToDegree(document_, line_, size(),
                       trimmed || shape_.padded || (any_trimmed_ && row_.size() == 1), out,
                       out.size() == size() ? "" : DoubtAboutList({&row_, 1}));
  }
  if (out.size() != size() || written_out) {
    document_.file().Refuse(line_,
                            "a " + noun_ + " needs " + std::to_string(size()) + " numbers or " +
                                std::to_string(shape_.rank) + " polynomials, with no index or header; got " +
                                (written_out ? "one polynomial" : std::to_string(out.size()) + " numbers"));
  }
}

bool VectorReader::Next(IntegerVector& out) {
  const std::span<int64_t> words(reinterpret_cast<int64_t*>(out.Reset(size(), 1).data()), size());
  if (TakeFromArray(words)) return true;
  if (!Start()) return false;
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
  if (!Start()) return false;
  if (IsPlainRow()) {
    std::ranges::transform(row_.fields, Hold<Number>(out.values_, size()).begin(), &Field::number);
  } else {
    Convert(Hold<Rational>(out.values_, 0));
  }
  return true;
}

}  // namespace offcenter::cli
