#include "offcenter/formats/input.h"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include "offcenter/sampler/core/error.h"

namespace offcenter {

ByteSource OpenFile(const std::string& path) {
  // The system would cut the name short there, and use another file.
  if (path.find('\0') != path.npos) throw InvalidArgument("a file's name cannot hold a null character");
  const auto fail = [path] { throw SystemError("cannot read " + path + ": " + std::strerror(errno)); };
  std::FILE* opened = std::fopen(path.c_str(), "rbe");
  if (opened == nullptr) fail();
  const std::shared_ptr<std::FILE> file(opened, [](std::FILE* one) { std::fclose(one); });
  std::setvbuf(file.get(), nullptr, _IONBF, 0);
  return [file, fail](std::span<char> out) {
    const size_t size = std::fread(out.data(), 1, out.size(), file.get());
    if (std::ferror(file.get()) != 0) fail();
    return size;
  };
}

}  // namespace offcenter
