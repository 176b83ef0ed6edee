/* The narrow integers of the C interface, at the ends of their ranges. */
#include "expect.h"

static void set_texts(offcenter_integers* values, const char* first, const char* second) {
  const offcenter_number numbers[] = {offcenter_text(first), offcenter_text(second)};
  OK(offcenter_integers_set_numbers(values, numbers, 2));
}

#define USE_SIGNED(bits, least, greatest, below, above)                                         \
  do {                                                                                          \
    int##bits##_t ends[] = {INT##bits##_MIN, INT##bits##_MAX};                                  \
    OK(offcenter_integers_set_int##bits(values, ends, 2));                                      \
    CHECK(holds(values, least " " greatest));                                                   \
    set_texts(values, greatest, least);                                                         \
    OK(offcenter_integers_get_int##bits(values, ends, 2));                                      \
    REFUSED(offcenter_integers_get_int##bits(values, ends, 1), INVALID_ARGUMENT, "room for 1"); \
    set_texts(values, "0", below);                                                              \
    REFUSED(offcenter_integers_get_int##bits(values, ends, 2), OUT_OF_RANGE, #bits " bits");    \
    set_texts(values, above, "0");                                                              \
    REFUSED(offcenter_integers_get_int##bits(values, ends, 2), OUT_OF_RANGE, #bits " bits");    \
    set_texts(values, "0", "2^64");                                                             \
    REFUSED(offcenter_integers_get_int##bits(values, ends, 2), OUT_OF_RANGE, #bits " bits");    \
    CHECK(ends[0] == INT##bits##_MAX && ends[1] == INT##bits##_MIN);                            \
  } while (0)

static void use_signed(offcenter_integers* values) {
  const uint64_t padded[] = {UINT64_MAX - 6, UINT64_MAX, 7, 0};
  int8_t small[2];
  int64_t wide[2];
  USE_SIGNED(8, "-128", "127", "-129", "128");
  USE_SIGNED(16, "-32768", "32767", "-32769", "32768");
  USE_SIGNED(32, "-2147483648", "2147483647", "-2147483649", "2147483648");
  OK(offcenter_integers_set_words(values, &(offcenter_words){2, 2, padded}));
  OK(offcenter_integers_get_int8(values, small, 2));
  OK(offcenter_integers_get(values, wide, 2));
  CHECK(small[0] == -7 && small[1] == 7 && wide[0] == -7 && wide[1] == 7);
  set_texts(values, "0", "2^63");
  REFUSED(offcenter_integers_get(values, wide, 2), OUT_OF_RANGE, "64 bits");
  REFUSED(offcenter_integers_set_int8(values, NULL, 2), INVALID_ARGUMENT, "NULL");
  OK(offcenter_integers_set_int8(values, NULL, 0));
  OK(offcenter_integers_get_int8(values, NULL, 0));
}

/* Each residue and the first that is none, against C's own arithmetic. */
static void use_each_residue(offcenter_integers* values, int q) {
  for (int x = 0; x <= q; ++x) {
    const uint16_t residue = (uint16_t)x;
    int64_t lifted;
    CHECK(offcenter_integers_set_residues16(values, q, &residue, 1) ==
          (x < q ? OFFCENTER_OK : OFFCENTER_OUT_OF_RANGE));
    OK(offcenter_integers_get(values, &lifted, 1));
    CHECK(x == q || lifted == (2 * x > q ? x - q : x));
  }
  for (int64_t x = -2 * q - 1; x <= 2 * q + 1; ++x) {
    uint16_t residue;
    OK(offcenter_integers_set(values, &x, 1));
    OK(offcenter_integers_get_residues16(values, q, &residue, 1));
    CHECK(residue == (x % q + q) % q);
  }
}

static void use_greatest_moduli(offcenter_integers* values) {
  const uint64_t top = UINT64_C(1) << 63;
  uint16_t shorts[] = {32768, 65535};
  uint32_t halves[] = {0x80000001, UINT32_MAX};
  uint64_t words[] = {top / 2, top / 2 + 1};
  OK(offcenter_integers_set_residues16(values, 65536, shorts, 2));
  CHECK(holds(values, "32768 -1"));
  REFUSED(offcenter_integers_get_residues16(values, 65537, shorts, 2), OUT_OF_RANGE, "2^16");
  REFUSED(offcenter_integers_set_residues16(values, 0, shorts, 2), INVALID_ARGUMENT, "positive");
  OK(offcenter_integers_set_residues32(values, UINT64_C(1) << 32, halves, 2));
  CHECK(holds(values, "-2147483647 -1"));
  OK(offcenter_integers_get_residues32(values, UINT32_MAX, halves, 2));
  CHECK(halves[0] == 0x80000000 && halves[1] == UINT32_MAX - 1);
  OK(offcenter_integers_set_residues64(values, top, words, 2));
  CHECK(holds(values, "4611686018427387904 -4611686018427387903"));
  REFUSED(offcenter_integers_set_residues64(values, top + 1, words, 2), OUT_OF_RANGE, "2^63");
  words[1] = UINT64_MAX;
  REFUSED(offcenter_integers_set_residues64(values, top, words, 2), OUT_OF_RANGE, "not below q");
  words[0] = 0;
  REFUSED(offcenter_integers_set_residues64(values, 5, words, 2), OUT_OF_RANGE, "not below q");
  set_texts(values, "-9223372036854775808", "-1");
  OK(offcenter_integers_get_residues64(values, top - 1, words, 2));
  CHECK(words[0] == top - 2 && words[1] == top - 2);
  set_texts(values, "2^100", "-1");
  OK(offcenter_integers_get_residues32(values, 1000, halves, 2));
  CHECK(halves[0] == 376 && halves[1] == 999);
}

int main(void) {
  offcenter_integers* values;
  OK(offcenter_integers_new(&values));
  use_signed(values);
  for (int q = 1; q < 10; ++q) use_each_residue(values, q);
  use_each_residue(values, 12289);
  use_greatest_moduli(values);
  offcenter_integers_free(values);
  return 0;
}
