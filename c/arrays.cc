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

namespace {

// The array is replaced last, since `values` may be its own words.
template <typename T>
offcenter_status SetNarrow(offcenter_integers* integers, const T* values, size_t count) {
  return Guard([&] {
    RequireCount(count, 1);
    Need(integers, "integers").value = FromNarrow(Need(values, count, "values"));
  });
}

template <typename T>
offcenter_status SetResidues(offcenter_integers* integers, uint64_t q, const T* values, size_t count) {
  return Guard([&] {
    RequireCount(count, 1);
    Need(integers, "integers").value = FromResidues(Need(values, count, "values"), q);
  });
}

template <typename T>
offcenter_status GetNarrow(const offcenter_integers* integers, T* out, size_t count) {
  return Guard([&] { ToNarrow(Need(integers, "integers").value, Need(out, count, "out")); });
}

template <typename T>
offcenter_status GetResidues(const offcenter_integers* integers, uint64_t q, T* out, size_t count) {
  return Guard([&] { ToResidues(Need(integers, "integers").value, q, Need(out, count, "out")); });
}

}  // namespace

offcenter_status offcenter_integers_new(offcenter_integers** integers) {
  return New(integers, [] { return IntegerVector(); });
}

void offcenter_integers_free(offcenter_integers* integers) { delete integers; }

offcenter_status offcenter_integers_set(offcenter_integers* integers, const int64_t* values, size_t count) {
  return SetNarrow(integers, values, count);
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
  return GetNarrow(integers, out, count);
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

offcenter_status offcenter_integers_set_int8(offcenter_integers* integers, const int8_t* values,
                                             size_t count) {
  return SetNarrow(integers, values, count);
}

offcenter_status offcenter_integers_get_int8(const offcenter_integers* integers, int8_t* out, size_t count) {
  return GetNarrow(integers, out, count);
}

offcenter_status offcenter_integers_set_int16(offcenter_integers* integers, const int16_t* values,
                                              size_t count) {
  return SetNarrow(integers, values, count);
}

offcenter_status offcenter_integers_get_int16(const offcenter_integers* integers, int16_t* out,
                                              size_t count) {
  return GetNarrow(integers, out, count);
}

offcenter_status offcenter_integers_set_int32(offcenter_integers* integers, const int32_t* values,
                                              size_t count) {
  return SetNarrow(integers, values, count);
}

offcenter_status offcenter_integers_get_int32(const offcenter_integers* integers, int32_t* out,
                                              size_t count) {
  return GetNarrow(integers, out, count);
}

offcenter_status offcenter_integers_set_residues16(offcenter_integers* integers, uint64_t q,
                                                   const uint16_t* values, size_t count) {
  return SetResidues(integers, q, values, count);
}

offcenter_status offcenter_integers_get_residues16(const offcenter_integers* integers, uint64_t q,
                                                   uint16_t* out, size_t count) {
  return GetResidues(integers, q, out, count);
}

offcenter_status offcenter_integers_set_residues32(offcenter_integers* integers, uint64_t q,
                                                   const uint32_t* values, size_t count) {
  return SetResidues(integers, q, values, count);
}

offcenter_status offcenter_integers_get_residues32(const offcenter_integers* integers, uint64_t q,
                                                   uint32_t* out, size_t count) {
  return GetResidues(integers, q, out, count);
}

offcenter_status offcenter_integers_set_residues64(offcenter_integers* integers, uint64_t q,
                                                   const uint64_t* values, size_t count) {
  return SetResidues(integers, q, values, count);
}

offcenter_status offcenter_integers_get_residues64(const offcenter_integers* integers, uint64_t q,
                                                   uint64_t* out, size_t count) {
  return GetResidues(integers, q, out, count);
}
