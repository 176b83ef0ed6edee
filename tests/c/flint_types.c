/* With the FLINT that the library was built with. other_flint/client.c has another. */
#include "flint_types.h"

int main(void) {
  use_flint_types();
  flint_cleanup();
  return 0;
}
