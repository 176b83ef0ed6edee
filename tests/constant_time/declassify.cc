// Linked into each probe: what the library makes public becomes defined for valgrind.
#include <valgrind/memcheck.h>

#include <cstdint>

#include "offcenter/sampler/secret/words.h"

namespace {

uint64_t MarkAsDefined(uint64_t value) {
  VALGRIND_MAKE_MEM_DEFINED(&value, sizeof value);
  return value;
}

[[gnu::constructor]] void Install() { offcenter::internal::secret_word::declassify_hook = MarkAsDefined; }

}  // namespace
