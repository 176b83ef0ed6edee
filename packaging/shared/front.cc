#include "offcenter/packaging/shared/front.h"

#include <dlfcn.h>

#include <array>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <tuple>

#include "offcenter/c/polynomials.h"

#undef offcenter_integers_get_polys
#undef offcenter_lattice_sample_polys

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): GMP exports these, in no header.
extern "C" void* (*__gmp_allocate_func)(size_t);
extern "C" void* (*__gmp_reallocate_func)(void*, size_t, size_t);
extern "C" void (*__gmp_free_func)(void*, size_t);
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace offcenter::internal {
namespace {

// The library writes to the program's mpz_t, so the two must share GMP's allocator. Naming it has GMP loaded
// in the ordinary way, before the core, and has a program with a static GMP export its own.
[[gnu::used]] constexpr std::tuple kGmpAllocator = {&__gmp_allocate_func, &__gmp_reallocate_func,
                                                    &__gmp_free_func};

constinit void* core = nullptr;
constinit std::array<char, 1024> failure{};

// At loading, since the program may later change its directory or its root.
[[gnu::constructor]] void LoadCore() {
  Dl_info front{};
  std::array<char, PATH_MAX> own{};
  std::array<char, PATH_MAX + 32> path{};
  if (dladdr(&failure, &front) != 0 && realpath(front.dli_fname, own.data()) != nullptr)
    std::strrchr(own.data(), '/')[1] = 0;
  std::snprintf(path.data(), path.size(), "%sliboffcenter_c_core.so.2", own.data());
  // Looking in itself first also passes by what the program preloads, so it is only done where it is needed.
  // AddressSanitizer's dlopen refuses it for fear of two allocators, which process_allocator.cc prevents.
  const int deep = dlsym(RTLD_DEFAULT, "flint_malloc") != nullptr ? RTLD_DEEPBIND : 0;
  core = dlmopen(LM_ID_BASE, path.data(), RTLD_NOW | RTLD_LOCAL | deep);
  std::snprintf(failure.data(), failure.size(), "%s",
                core == nullptr ? dlerror() : "liboffcenter_c_core.so.2 is of another release");
}

offcenter_poly_set CallersPolySet() {
  return reinterpret_cast<offcenter_poly_set>(dlsym(RTLD_DEFAULT, "fmpz_poly_set"));
}

}  // namespace

void* FindInCore(const char* name) { return core == nullptr ? nullptr : dlsym(core, name); }

const char* CoreFailure() { return failure.data(); }

}  // namespace offcenter::internal

offcenter_status offcenter_integers_get_polys(const offcenter_integers* integers, fmpz_poly_struct* out,
                                              size_t count) {
  return offcenter_integers_get_polys_with(integers, out, count, offcenter::internal::CallersPolySet());
}

offcenter_status offcenter_lattice_sample_polys(const offcenter_lattice* sampler,
                                                const offcenter_center* center, offcenter_rng* rng,
                                                fmpz_poly_struct* out, size_t rank) {
  return offcenter_lattice_sample_polys_with(sampler, center, rng, out, rank,
                                             offcenter::internal::CallersPolySet());
}
