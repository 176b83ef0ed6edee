#include "offcenter/cli/input/npy_rows.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>
#include <type_traits>

#include "offcenter/cli/input/limits.h"

namespace offcenter::cli {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr size_t kMaxHeaderBytes = 1 << 16;
constexpr uint64_t kMaxElements = uint64_t{1} << 56;
constexpr size_t kReadAhead = 1 << 16;
const char* const kCutShort = "the .npy file is cut short";
const char* const kDamaged = "the .npy header is damaged; save the array again with numpy.save";

// The loops have no branch, so that they become vector code.
template <typename Stored, typename T>
bool Widen(const char* bytes, std::span<T> out) {
  T* const values = out.data();
  if constexpr (std::is_same_v<Stored, int64_t>) {
    std::memcpy(values, bytes, out.size_bytes());
    return true;
  }
  unsigned unfit = 0;
  for (size_t i = 0, size = out.size(); i < size; ++i) {
    Stored value;
    std::memcpy(&value, bytes + i * sizeof value, sizeof value);
    if constexpr (std::is_floating_point_v<T>) {
      unfit |= static_cast<unsigned>(!(std::abs(value) <= std::numeric_limits<Stored>::max()));
    } else if constexpr (std::is_floating_point_v<Stored>) {
      // A larger one may have been rounded.
      const bool small =
          std::abs(value) < static_cast<Stored>(uint64_t{1} << std::numeric_limits<Stored>::digits);
      value = small ? value : 0;
      unfit |= static_cast<unsigned>(!small) |
               static_cast<unsigned>(static_cast<Stored>(static_cast<T>(value)) != value);
    } else if constexpr (std::is_same_v<Stored, uint64_t>) {
      unfit |= value >> 63;
    }
    values[i] = static_cast<T>(value);  // NOLINT(bugprone-signed-char-misuse): an int8 is a number
  }
  return unfit == 0;
}

template <typename Signed>
bool WidenInteger(bool is_signed, const char* bytes, std::span<int64_t> out) {
  return is_signed ? Widen<Signed>(bytes, out) : Widen<std::make_unsigned_t<Signed>>(bytes, out);
}

}  // namespace

bool NpyRows::Recognizes(InputFile& file) {
  return file.Peek(1) == kMagic.substr(0, 1) && file.Peek(kMagic.size()) == kMagic;
}

NpyRows::NpyRows(InputFile& file, Content content) : file_(file), content_(content) {
  const char version = ReadExactly(kMagic.size() + 2)[kMagic.size()];
  if (version < 1 || version > 3) file.Refuse(0, "only versions 1 to 3 of the .npy format can be read");
  const std::string length = ReadExactly(version == 1 ? 2 : 4);
  uint32_t size = 0;
  std::memcpy(&size, length.data(), length.size());
  if (size > kMaxHeaderBytes) file.Refuse(0, kDamaged);
  const std::string header = ReadExactly(size);
  ParseType(Member(header, "descr"));
  ParseShape(Member(header, "shape"));
  const std::string_view order = Member(header, "fortran_order");
  if (!order.starts_with("True") && !order.starts_with("False")) file.Refuse(0, kDamaged);
  if (order.starts_with("True") &&
      std::count_if(shape_.begin(), shape_.end(), [](uint64_t n) { return n > 1; }) > 1) {
    LoadColumnMajor();
  }
}

std::string NpyRows::ReadExactly(size_t size) {
  std::string bytes(size, '\0');
  if (file_.Read(bytes) != size) file_.Refuse(0, kCutShort);
  return bytes;
}

// The text from the member's value on.
std::string_view NpyRows::Member(std::string_view header, std::string_view name) const {
  const size_t start = header.find_first_not_of(": ", header.find(':', header.find(name)));
  if (start == std::string_view::npos) file_.Refuse(0, kDamaged);
  return header.substr(start);
}

void NpyRows::ParseType(std::string_view text) {
  const std::string_view type = text.substr(1, text.find(text.front(), 1) - 1);
  constexpr std::string_view kTypes[] = {"i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f4", "f8"};
  if (type.find_first_of("<>|") != 0 ||
      std::find(std::begin(kTypes), std::end(kTypes), type.substr(1)) == std::end(kTypes)) {
    file_.Refuse(0, "the array's type " + Quoted(type) +
                        " cannot be read; save integers, float32 or float64, or use text for large integers");
  }
  big_endian_ = type[0] == '>';
  kind_ = type[1];
  item_size_ = type[2] - '0';
}

void NpyRows::ParseShape(std::string_view text) {
  if (!text.starts_with('(') || text.find(')') == std::string_view::npos) file_.Refuse(0, kDamaged);
  text.remove_prefix(1);
  for (text.remove_prefix(text.find_first_not_of(", L")); text.front() != ')';
       text.remove_prefix(text.find_first_not_of(", L"))) {
    uint64_t extent = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), extent);
    if (error != std::errc() || __builtin_mul_overflow(count_, extent, &count_) || count_ > kMaxElements) {
      file_.Refuse(0, kDamaged);
    }
    text.remove_prefix(end - text.data());
    shape_.push_back(extent);
  }
  if (shape_.size() > 3) file_.Refuse(0, "the array may have at most three dimensions");
  if (shape_.empty()) shape_.push_back(1);
  if (content_ == Content::kPolynomials && shape_.back() > kMaxNumbers) {
    file_.Refuse(0, "a list may have at most " + std::to_string(kMaxNumbers) + " numbers");
  }
}

void NpyRows::LoadColumnMajor() {
  if (count_ > kMaxTableNumbers) {
    file_.Refuse(0, "an array in Fortran order may have at most " + std::to_string(kMaxTableNumbers) +
                        " numbers; save numpy.ascontiguousarray of it");
  }
  const std::string stored = ReadExactly(count_ * item_size_);
  for (uint64_t index = 0; index < count_; ++index) {
    uint64_t rest = index;
    uint64_t position = 0;
    for (auto extent = shape_.rbegin(); extent != shape_.rend(); ++extent) {
      position = position * *extent + rest % *extent;
      rest /= *extent;
    }
    data_.append(stored, position * item_size_, item_size_);
  }
  data_size_ = data_.size();
  ToNativeOrder(0);
}

void NpyRows::ToNativeOrder(size_t start) {
  for (size_t i = start; big_endian_ && i < data_size_; i += item_size_)
    std::reverse(&data_[i], &data_[i + item_size_]);
}

const char* NpyRows::Peek(size_t count) {
  if (const size_t held = data_size_ - data_used_; held < count * item_size_) {
    std::memmove(data_.data(), data_.data() + data_used_, held);
    data_used_ = 0;
    // Whole multiples of `count`, so that nothing is left to move.
    data_size_ =
        std::min<uint64_t>(count_ - next_, std::max<size_t>(1, kReadAhead / item_size_ / count) * count) *
        item_size_;
    if (data_.size() < data_size_) data_.resize(data_size_);
    if (file_.Read({data_.data() + held, data_size_ - held}) != data_size_ - held) file_.Refuse(0, kCutShort);
    ToNativeOrder(held);
  }
  return data_.data() + data_used_;
}

std::optional<uint64_t> NpyRows::CountVectors(size_t degree, size_t size) const {
  const bool fits = shape_.size() == 3 ? shape_[2] == degree && shape_[1] > 1 && shape_[1] * degree == size
                                       : shape_.back() == size;
  return fits ? std::optional(count_ / size) : std::nullopt;
}

template <typename T>
bool NpyRows::Take(size_t degree, std::span<T> out) {
  if (!CountVectors(degree, out.size()) || next_ == count_) return false;
  const char* const bytes = Peek(out.size());
  bool taken = false;
  if (holds_floats()) {
    taken = item_size_ == 8 ? Widen<double>(bytes, out) : Widen<float>(bytes, out);
  } else if constexpr (std::is_integral_v<T>) {
    constexpr decltype(&WidenInteger<int8_t>) kBySize[] = {WidenInteger<int8_t>, WidenInteger<int16_t>,
                                                           WidenInteger<int32_t>, WidenInteger<int64_t>};
    taken = kBySize[std::countr_zero(item_size_)](kind_ == 'i', bytes, out);
  }
  if (!taken) return false;
  next_ += out.size();
  data_used_ += out.size() * item_size_;
  return true;
}

template bool NpyRows::Take(size_t, std::span<int64_t>);
template bool NpyRows::Take(size_t, std::span<double>);

Number NpyRows::Decode(const char* bytes) const {
  const int spare = static_cast<int>(64 - 8 * item_size_);
  uint64_t bits = 0;
  if (item_size_ == 8) {
    std::memcpy(&bits, bytes, 8);
  } else {
    std::memcpy(&bits, bytes, item_size_);
  }
  if (kind_ == 'u') return {bits, 0, false, Number::Form::kInteger};
  if (kind_ == 'i') {
    const int64_t value = static_cast<int64_t>(bits << spare) >> spare;
    const auto word = static_cast<uint64_t>(value);
    return {value < 0 ? 0 - word : word, 0, value < 0, Number::Form::kInteger};
  }
  const double value =
      item_size_ == 8 ? std::bit_cast<double>(bits) : std::bit_cast<float>(static_cast<uint32_t>(bits));
  if (!std::isfinite(value)) file_.Refuse(0, "element " + std::to_string(next_) + " is not a finite number");
  return {std::bit_cast<uint64_t>(value), item_size_ == 8 ? 53 : 24, false, Number::Form::kBinary};
}

bool NpyRows::Next(Row& row) {
  if (next_ == count_) {
    if (!file_.Peek(1).empty()) file_.Refuse(0, "more data follows the array; save one array in a file");
    return false;
  }
  const uint64_t width = shape_.back();
  const uint64_t left = width - next_ % width;
  const uint64_t size = content_ == Content::kScalars ? std::min<uint64_t>(left, kPartSize) : left;
  row.fields.clear();
  row.text.clear();
  row.line = 0;
  row.depth = shape_.size();
  row.group = shape_.size() == 3 ? next_ / width / shape_[1] : 0;
  row.partial = size < left;
  const char* const bytes = Peek(size);
  for (uint64_t i = 0; i < size; ++i, ++next_)
    row.fields.push_back({.number = Decode(bytes + i * item_size_)});
  data_used_ += size * item_size_;
  return true;
}

}  // namespace offcenter::cli
