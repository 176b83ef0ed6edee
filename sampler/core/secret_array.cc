#include "offcenter/sampler/core/secret_array.h"

#include <sodium.h>

namespace offcenter::internal {

void Wipe(void* data, size_t size) {
  if (size > 0) sodium_memzero(data, size);
}

}  // namespace offcenter::internal
