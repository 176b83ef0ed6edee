/* What the C test programs assert with. */
#ifndef OFFCENTER_TESTS_C_EXPECT_H_
#define OFFCENTER_TESTS_C_EXPECT_H_

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "offcenter/c/offcenter.h"

static inline void expect(int holds, int line, const char* text) {
  if (holds) return;
  fprintf(stderr, "line %d: %s\nlatest message: %s\n", line, text, offcenter_message());
  exit(1);
}

#define CHECK(condition) expect(condition, __LINE__, #condition)
#define OK(call) CHECK((call) == OFFCENTER_OK)
#define REFUSED(call, status, cause) CHECK((call) == OFFCENTER_##status && strstr(offcenter_message(), cause))

/* Releases the text. */
static inline int is_text(char* text, const char* expected) {
  const int same = strcmp(text, expected) == 0;
  if (!same) fprintf(stderr, "got %s\n", text);
  offcenter_string_free(text);
  return same;
}

static inline int holds(const offcenter_integers* integers, const char* expected) {
  char* text;
  OK(offcenter_integers_text(&text, integers));
  return is_text(text, expected);
}

#endif
