// The C interface to arrays of exact integers.
#include <algorithm>
#include <string>
#include <vector>

#include "offcenter/c/boundary.h"
#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/overlap.h"

#include "offcenter/peikert/convert.h"

using namespace offcenter;
using namespace offcenter::internal::c;

offcenter_status offcenter_integers_new(offcenter_integers** integers) {
  return New(integers, [] { return IntegerVector(); });
}

void offcenter_integers_free(offcenter_integers* integers) { delete integers; }

offcenter_status offcenter_integers_set(offcenter_integers* integers, const int64_t* values, size_t count) {
  return Guard([&] {
    RequireCount(count, 1);
    // `values` may be the array's own words.
    IntegerVector copy;
    copy.Assign(Need(values, count, "values"));
    Need(integers, "integers").value = std::move(copy);
  });
}

offcenter_status offcenter_integers_set_numbers(offcenter_integers* integers, const offcenter_number* values,
                                                size_t count) {
  return Guard([&] {
    RequireCount(count, 1);
    std::vector<Integer> read;
    for (const offcenter_number& number : Need(values, count, "values")) read.push_back(ReadInteger(number));
    Need(integers, "integers").value.Assign(read);
  });
}

offcenter_status offcenter_integers_view(const offcenter_integers* integers, offcenter_words* out) {
  return Guard([&] {
    const IntegerVector& values = Need(integers, "integers").value;
    Need(out, "out") = {values.size(), values.words(), values.data().data()};
  });
}

offcenter_status offcenter_integers_set_words(offcenter_integers* integers, const offcenter_words* words) {
  return Guard([&] {
    const offcenter_words given = Need(words, "words");
    if (given.words > size_t{1} << 32) throw OutOfRange("an integer takes at most 2^32 words");
    RequireCount(given.count, 1);
    if (given.count > 0) Need(given.data, "the words' data");
    // They may be the array's own.
    IntegerVector copy;
    const std::span<uint64_t> room = copy.Reset(given.count, given.words);
    std::copy_n(given.data, room.size(), room.begin());
    Need(integers, "integers").value = std::move(copy);
  });
}

offcenter_status offcenter_integers_text(char** text, const offcenter_integers* integers) {
  return NewString(text, [&] {
    std::string decimal;
    Need(integers, "integers").value.AppendDecimal(decimal);
    return decimal;
  });
}

offcenter_status offcenter_integers_get(const offcenter_integers* integers, int64_t* out, size_t count) {
  return Guard([&] { Need(integers, "integers").value.CopyTo(Need(out, count, "out")); });
}

offcenter_status offcenter_integers_get_mpz(const offcenter_integers* integers, mpz_t* out, size_t count) {
  return Guard([&] {
    RequireLength(count, Need(integers, "integers").value.size(), "count");
    const std::span<mpz_t> results = Need(out, count, "out");
    for (size_t i = 0; i < count; ++i) ToMpz(integers->value[i], results[i]);
  });
}

offcenter_status offcenter_integers_residues(const offcenter_integers* integers, const uint64_t* moduli,
                                             size_t modulus_count, int64_t* out, size_t count) {
  return Guard([&] {
    const std::span<int64_t> results = Need(out, count, "out");
    RequireCount(modulus_count, Need(integers, "integers").value.size());
    RequireLength(count, modulus_count * integers->value.size(), "count");
    integers->value.Residues(StableInput(Need(moduli, modulus_count, "moduli"), results).values(), results);
  });
}

offcenter_status offcenter_integers_reduce(offcenter_integers* integers, offcenter_number modulus) {
  return Guard([&] { Need(integers, "integers").value.Reduce(ReadInteger(modulus)); });
}
