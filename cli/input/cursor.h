// The one way through a file that is read piece by piece: of centers, cosets, targets, messages, queries or
// samples. A piece says which reader fills it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "offcenter/cli/input/document.h"
#include "offcenter/cli/input/input_file.h"
#include "offcenter/cli/input/whole.h"
#include "offcenter/sampler/core/error.h"

namespace offcenter::cli {

// Long numbers end a piece early, so that its size stays bounded.
inline constexpr size_t kLongBytesInPiece = size_t{1} << 20;

struct RowKind {
  std::string noun;  // what messages call a row
  VectorShape shape = {1, 1, false};
  Table table = Table::kVectors;
};

// Successive rows, and where they stand.
struct Piece {
  size_t size() const { return lines.size(); }
  [[noreturn]] void Refuse(size_t i, const std::string& cause) const { file->Refuse(lines[i], cause); }
  // Puts the place of row i in front of any refusal.
  template <typename Action>
  auto AtRow(size_t i, Action action) const {
    try {
      return action();
    } catch (const InvalidArgument& error) {
      Refuse(i, error.what());
    }
  }

  const InputFile* file = nullptr;
  uint64_t first = 0;  // counted from 0 in the whole file
  std::vector<uint64_t> lines;
};

// For a reader that gives one T at a time.
template <typename RowReader, typename T>
class Rows : public Piece {
 public:
  using Reader = RowReader;

  const T& operator[](size_t i) const { return values_[i]; }

  void Fill(Reader& reader, size_t wanted) {
    for (size_t bytes = 0; size() < wanted && bytes < kLongBytesInPiece; bytes += reader.long_bytes()) {
      if (size() > 0 && !reader.Ready()) return;
      if (size() == values_.size()) values_.emplace_back();
      if (!reader.Next(values_[size()])) return;
      lines.push_back(reader.line());
    }
  }

 private:
  std::vector<T> values_;  // never shrinks, so that each keeps its memory
};

// P is a Piece with a Reader and a Fill.
template <typename P>
class Cursor {
 public:
  Cursor(const std::string& path, const RowKind& kind)
      : own_file_(path), file_(*own_file_), reader_(file_, kind) {}
  Cursor(InputFile& file, const RowKind& kind) : file_(file), reader_(file, kind) {}

  // Reads `wanted` rows, or fewer if they are long or the writer pauses. False at the end.
  bool Next(size_t wanted, P& out) {
    out.file = &file_;
    out.first = position_;
    out.lines.clear();
    out.Fill(reader_, wanted);
    position_ += out.size();
    return out.size() > 0;
  }

  // Returns the position, which falls short at the end.
  uint64_t SkipTo(uint64_t row) {
    for (P passed; position_ < row && Next(std::min<uint64_t>(row - position_, 8), passed);) {
    }
    return position_;
  }

  // How many rows there are in all, if the file says so at its start.
  std::optional<uint64_t> count() const {
    if constexpr (requires { reader_.count(); }) return reader_.count();
    return std::nullopt;
  }
  uint64_t position() const { return position_; }
  InputFile& file() const { return file_; }

 private:
  std::optional<InputFile> own_file_;
  InputFile& file_;
  typename P::Reader reader_;
  uint64_t position_ = 0;
};

}  // namespace offcenter::cli
