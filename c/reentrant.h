/* Each call that returns a status, with _r after its name and a last argument that takes its message. It is
 * for callers that may change threads between two calls, as in Go, where offcenter_message() may be
 * another's. Include it after the other headers of the C interface: it has the calls of those. */
#ifndef OFFCENTER_C_REENTRANT_H_
#define OFFCENTER_C_REENTRANT_H_

#include <stdio.h>

#include "offcenter/c/offcenter.h"

/* One line on the failure, or empty after a success. */
typedef struct {
  char message[1024];
} offcenter_error;

static inline offcenter_status offcenter_keep_message(offcenter_status status, offcenter_error* error) {
  if (error != NULL) {
    error->message[0] = 0;
    if (status != OFFCENTER_OK) snprintf(error->message, sizeof error->message, "%s", offcenter_message());
  }
  return status;
}

#include "offcenter/c/reentrant_calls.h"

#endif
