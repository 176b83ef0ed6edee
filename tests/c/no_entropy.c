/* Without entropy, a C program gets a status, and a seed still works. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/types.h>

#include "offcenter/c/offcenter.h"

/* In place of the C library's. */
ssize_t getrandom(void* bytes, size_t size, unsigned flags) {
  (void)bytes, (void)size, (void)flags;
  errno = EIO;
  return -1;
}

static int is_refusal(offcenter_status status) {
  puts(offcenter_message());
  return status == OFFCENTER_SYSTEM_ERROR && strstr(offcenter_message(), strerror(EIO)) != NULL;
}

int main(void) {
  uint8_t bytes[32];
  offcenter_rng *seeded, *rng;
  if (offcenter_rng_from_seed(&seeded, 1) != OFFCENTER_OK) return 1;
  rng = seeded;
  if (!is_refusal(offcenter_rng_from_system(&rng)) || rng != NULL) return 2;
  if (!is_refusal(offcenter_key_from_system(bytes))) return 3;
  if (offcenter_rng_bytes(seeded, bytes, sizeof bytes) != OFFCENTER_OK) return 4;
  offcenter_rng_free(seeded);
  return 0;
}
