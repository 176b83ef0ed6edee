/* A caller that reads its messages on another thread than made the calls, and after later failures. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "offcenter/c/ntru.h"
#include "offcenter/c/offcenter.h"

#include "offcenter/c/reentrant.h"

#define CHECK(condition) \
  ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), exit(1)))

enum { kThreads = 4, kCalls = 50 };

static offcenter_error errors[kThreads * kCalls];

static void name_of(int index, char name[32]) { snprintf(name, 32, "/missing/key-%d.json", index); }

static void* fail_often(void* first) {
  for (offcenter_error* error = first; error < (offcenter_error*)first + kCalls; ++error) {
    char name[32];
    offcenter_ntru_key* key;
    name_of((int)(error - errors), name);
    CHECK(offcenter_ntru_key_load_r(&key, name, error) == OFFCENTER_SYSTEM_ERROR && key == NULL);
  }
  return NULL;
}

int main(void) {
  pthread_t threads[kThreads];
  offcenter_rng* rng;
  for (size_t i = 0; i < kThreads; ++i)
    CHECK(pthread_create(&threads[i], NULL, fail_often, &errors[i * kCalls]) == 0);
  for (size_t i = 0; i < kThreads; ++i) CHECK(pthread_join(threads[i], NULL) == 0);
  CHECK(strcmp(offcenter_message(), "") == 0);
  for (int i = 0; i < kThreads * kCalls; ++i) {
    char name[32];
    name_of(i, name);
    CHECK(strstr(errors[i].message, name) != NULL);
  }
  CHECK(offcenter_rng_from_hex_r(&rng, "xyz", NULL) == OFFCENTER_PARSE_ERROR);
  CHECK(offcenter_rng_from_hex_r(&rng, "1f", errors) == OFFCENTER_OK && strcmp(errors->message, "") == 0);
  offcenter_rng_free(rng);
  return 0;
}
