#include "offcenter/sampler/core/entropy.h"

#include <fcntl.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

namespace offcenter::internal {
namespace {

// `read` works like read(2). Returns 0, or a value of errno.
template <typename Read>
int Fill(std::span<uint8_t> out, Read read) {
  while (!out.empty()) {
    const ssize_t count = read(out.data(), out.size());
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return count < 0 && errno != 0 ? errno : EIO;
    out = out.subspan(count);
  }
  return 0;
}

bool FillFromDevice(std::span<uint8_t> out) {
  const int device = open("/dev/urandom", O_RDONLY | O_CLOEXEC);
  if (device < 0) return false;
  struct stat status {};
  const bool filled = fstat(device, &status) == 0 && S_ISCHR(status.st_mode) &&
                      Fill(out, [&](void* bytes, size_t size) { return read(device, bytes, size); }) == 0;
  close(device);
  return filled;
}

}  // namespace

std::error_code ReadEntropy(std::span<uint8_t> out) {
  const int error = Fill(out, [](void* bytes, size_t size) -> ssize_t {
#ifdef __linux__
    return getrandom(bytes, size, 0);
#else
    return getentropy(bytes, size) == 0 ? static_cast<ssize_t>(size) : -1;
#endif
  });
  // Old kernels lack the call, and some containers do not pass it on.
  if ((error == ENOSYS || error == EPERM) && FillFromDevice(out)) return {};
  return {error, std::generic_category()};
}

}  // namespace offcenter::internal
