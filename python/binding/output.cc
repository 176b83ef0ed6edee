#include "offcenter/python/binding/output.h"

#include <algorithm>

#include "offcenter/python/binding/long_call.h"
#include "offcenter/sampler/core/error.h"

namespace offcenter::python {
namespace {

// Taking the GIL back from a busy thread costs 5 ms, so it is taken for this many words at a time.
constexpr size_t kWordsForGil = size_t{1} << 17;

// The fewest that hold the values, but at least `least`.
size_t WordsInUse(const IntegerVector& values, size_t least) {
  for (size_t i = 0; least < values.words() && i < values.size(); ++i) {
    const std::span<const uint64_t> one = WordsAt(values, i);
    size_t words = one.size();
    while (words > least && one[words - 1] == WordOf(one.first(words - 1), words)) --words;
    least = words;
  }
  return least;
}

// From `count` integers of `from` words each to as many of `to`.
void Resize(const uint64_t* values, size_t from, size_t count, uint64_t* out, size_t to) {
  if (from == to) {
    std::copy_n(values, count * to, out);
    return;
  }
  for (size_t i = 0; i < count; ++i) {
    for (size_t j = 0; j < to; ++j) out[i * to + j] = WordOf({values + i * from, from}, j);
  }
}

std::vector<Integer> ReadOutputModuli(nb::handle given) {
  if (given.is_none()) return {};
  std::vector<Integer> moduli = ReadIntegers(given);
  if (moduli.empty()) throw InvalidArgument("the sequence of moduli is empty");
  for (const Integer& modulus : moduli) {
    if (modulus < 1)
      throw InvalidArgument("a modulus must be positive, got " + Rational(modulus).ToDecimal());
  }
  return moduli;
}

}  // namespace

Output::Output(nb::object array, bool is_callers, nb::handle moduli, size_t words, bool may_grow)
    : array_(std::move(array)),
      view_(array_, true),
      is_callers_(is_callers),
      moduli_(ReadOutputModuli(moduli)),
      words_(words),
      may_grow_(may_grow),
      size_(view_.size() / std::max<size_t>(1, moduli_.size()) / std::max<size_t>(1, words)) {
  if (words_ > 0) return;
  is_wide_ = std::ranges::any_of(moduli_, [](const Integer& modulus) { return modulus > uint64_t{1} << 63; });
  if (is_wide_ && is_callers_)
    throw OutOfRange("residues may not fit int64 for a modulus above 2^63; leave out= off");
}

void Output::MayNotFit() {
  if (is_callers_ && moduli_.empty() && words_ == 0) {
    throw OutOfRange("coefficients may not fit int64 at this width and center; leave out= off");
  }
  Widen();
}

void Output::RequireRoom(size_t count) const {
  if (count > size_ - done_) RequireLength(size_, done_ + count);
}

std::span<int64_t> Output::Int64At(size_t place, size_t count) {
  has_int64_ = true;
  return view_.As<int64_t>().subspan(place, count);
}

void Output::Append(const IntegerVector& values) {
  RequireRoom(values.size());
  if (moduli_.empty()) Store(done_, values);
  for (size_t j = 0; j < moduli_.size(); ++j) {
    if (is_wide_ || words_ > 0) {
      residues_ = values;
      residues_.Reduce(moduli_[j]);
      Store(j * size_ + done_, residues_);
    } else {
      values.Residues(moduli_[j].get_ui(), Int64At(j * size_ + done_, values.size()));
    }
  }
  done_ += values.size();
}

void Output::Store(size_t place, const IntegerVector& values) {
  if (words_ > 0) return StoreWords(place, values);
  if (!is_wide_ && values.FitsInt64()) return values.CopyTo(Int64At(place, values.size()));
  if (is_callers_) throw OutOfRange("a draw does not fit int64; leave out= off to get Python integers");
  is_wide_ = true;
  waiting_.emplace_back(place, values);
  waiting_words_ += values.data().size();
  if (waiting_words_ >= kWordsForGil) WithGil([this] { MakeObjects(); });
}

void Output::StoreWords(size_t place, const IntegerVector& values) {
  if (const size_t needed = WordsInUse(values, words_); needed > words_) {
    if (!may_grow_) {
      throw OutOfRange("a result takes " + std::to_string(needed) + " words, but there is room for " +
                       std::to_string(words_));
    }
    WithGil([&] { Grow(needed); });
  }
  Resize(values.data().data(), values.words(), values.size(), view_.As<uint64_t>().data() + place * words_,
         words_);
  stored_ = std::max(stored_, place + values.size());
}

void Output::Grow(size_t words) {
  nb::list shape(nb::object(array_.attr("shape")));
  shape[shape.size() - 1] = words;
  nb::object wider = Empty(shape, "uint64");
  View view(wider, true);
  Resize(view_.As<uint64_t>().data(), words_, stored_, view.As<uint64_t>().data(), words);
  view_ = std::move(view);
  array_ = std::move(wider);
  words_ = words;
}

void Output::MakeObjects() {
  if (!view_.holds_objects()) {
    array_ = has_int64_ ? array_.attr("astype")("object") : Empty(array_.attr("shape"), "object");
    view_ = View(array_, true);
  }
  const std::span<PyObject*> objects = view_.As<PyObject*>();
  for (const auto& [place, values] : waiting_) {
    const size_t words = values.words();
    for (size_t i = 0; i < values.size(); ++i) {
      const std::span<const uint64_t> one = WordsAt(values, i);
      nb::object value = words == 1 ? Own(PyLong_FromLongLong(static_cast<int64_t>(one[0]))) : FromWords(one);
      Py_XDECREF(std::exchange(objects[place + i], value.release().ptr()));
    }
  }
  waiting_.clear();
  waiting_words_ = 0;
}

nb::object Output::Finish() {
  RequireLength(done_, size_);
  if (is_wide_) MakeObjects();
  return array_;
}

nb::object Write(const IntegerVector& values) {
  Output output(Empty(nb::int_(values.size()), "int64"), false, nb::none());
  output.Append(values);
  return output.Finish();
}

}  // namespace offcenter::python
