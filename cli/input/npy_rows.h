// Reads NumPy's .npy format: integers and floats of either byte order, in up to three dimensions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "offcenter/cli/input/input_file.h"
#include "offcenter/cli/input/row.h"

namespace offcenter::cli {

class NpyRows : public RowSource {
 public:
  static bool Recognizes(InputFile& file);

  NpyRows(InputFile& file, Content content);

  bool Next(Row& row) override;
  bool Ready() const override { return true; }

  bool holds_floats() const { return kind_ == 'f'; }
  // How many vectors of `size` numbers the array has, if each is one row, or one group of rows of `degree`.
  std::optional<uint64_t> CountVectors(size_t degree, size_t size) const;
  // Takes the next such vector, if each value is fit to be a T. Otherwise it takes nothing, and Next will
  // tell why. T is int64_t or double.
  template <typename T>
  bool Take(size_t degree, std::span<T> out);

 private:
  std::string ReadExactly(size_t size);
  std::string_view Member(std::string_view header, std::string_view name) const;
  void ParseType(std::string_view text);
  void ParseShape(std::string_view text);
  void LoadColumnMajor();
  void ToNativeOrder(size_t start);
  // The next `count` items, which the array must have.
  const char* Peek(size_t count);
  Number Decode(const char* bytes) const;

  InputFile& file_;
  const Content content_;
  char kind_ = 0;  // i, u or f
  size_t item_size_ = 0;
  bool big_endian_ = false;
  std::vector<uint64_t> shape_;
  uint64_t count_ = 1;
  uint64_t next_ = 0;
  std::string data_;  // read ahead
  size_t data_size_ = 0;
  size_t data_used_ = 0;
};

}  // namespace offcenter::cli
