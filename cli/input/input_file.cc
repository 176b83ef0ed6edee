#include "offcenter/cli/input/input_file.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

#include "offcenter/sampler/core/error.h"

namespace offcenter::cli {

std::string Counted(uint64_t count, const std::string& noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

InputFile::InputFile(const std::string& path) : name_(path == "-" ? "standard input" : path) {
  descriptor_ = path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY);
  if (descriptor_ < 0) throw InvalidArgument("cannot read " + name_ + ": " + std::strerror(errno));
  struct stat status {};
  if (fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode)) size_ = status.st_size;
}

InputFile::InputFile(std::string name, std::string content)
    : name_(std::move(name)), ended_(true), peeked_(std::move(content)) {}

InputFile::~InputFile() {
  if (descriptor_ >= 0) close(descriptor_);
}

size_t InputFile::ReadDescriptor(std::span<char> out) {
  while (!ended_) {
    const ssize_t size = read(descriptor_, out.data(), out.size());
    if (size > 0) {
      bytes_read_ += size;
      return size;
    }
    if (size == 0) {
      ended_ = true;
    } else if (errno == EAGAIN) {
      pollfd request{descriptor_, POLLIN, 0};
      poll(&request, 1, -1);
    } else if (errno != EINTR) {
      throw InvalidArgument("cannot read " + name_ + ": " + std::strerror(errno));
    }
  }
  return 0;
}

std::string_view InputFile::Peek(size_t size) {
  while (peeked_.size() - peeked_used_ < size && !ended_) {
    char block[4096];
    peeked_.append(block, ReadDescriptor(block));
  }
  return std::string_view(peeked_).substr(peeked_used_, size);
}

size_t InputFile::ReadSome(std::span<char> out) {
  if (peeked_used_ == peeked_.size()) return ReadDescriptor(out);
  const size_t size = peeked_.copy(out.data(), out.size(), peeked_used_);
  peeked_used_ += size;
  return size;
}

size_t InputFile::Read(std::span<char> out) {
  size_t done = 0;
  while (done < out.size()) {
    const size_t size = ReadSome(out.subspan(done));
    if (size == 0) break;
    done += size;
  }
  return done;
}

bool InputFile::Ready() const {
  pollfd request{descriptor_, POLLIN, 0};
  return ended_ || peeked_used_ < peeked_.size() || poll(&request, 1, 0) != 0;
}

std::optional<double> InputFile::FractionRead() const {
  if (size_ == 0) return std::nullopt;
  return std::min(1.0, static_cast<double>(bytes_read_) / static_cast<double>(size_));
}

std::string InputFile::Locate(Place place, const std::string& text) const {
  const auto part = [](uint64_t number) { return number == 0 ? "" : ':' + std::to_string(number); };
  return name_ + part(place.line) + part(place.column) + ": " + text;
}

void InputFile::Refuse(Place place, const std::string& cause) const {
  throw ParseError(Locate(place, cause));
}

void InputFile::Note(uint64_t line, const std::string& text) { notes_.push_back(Locate({line}, text)); }

std::vector<std::string> InputFile::TakeNotes() { return std::exchange(notes_, {}); }

}  // namespace offcenter::cli
