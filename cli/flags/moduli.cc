#include "offcenter/cli/flags/moduli.h"

#include <algorithm>
#include <span>

#include "offcenter/cli/input/number.h"

namespace offcenter::cli {
namespace {

constexpr size_t kMaxModuli = 1024;

}  // namespace

Flag ModulusFlag() {
  return {"--modulus", "Q",
          "Print residues in [0, Q), for a Q such as 12289 or 2^61-1.\n"
          "With Q1,Q2,... a line has the residues mod Q1, then those mod Q2, and so on"};
}

std::vector<Integer> ReadModuli(const Arguments& arguments, const std::string& flag,
                                std::vector<std::string>& notes) {
  std::vector<Integer> moduli;
  std::string text = arguments.Text(flag) + ",";
  bool like_thousands = text.find(',') <= 3;
  for (size_t start = 0, end = 0; (end = text.find(',', start)) != text.npos; start = end + 1) {
    if (moduli.size() == kMaxModuli) throw OutOfRange(flag + " takes at most 1024 moduli");
    like_thousands = like_thousands && (start == 0 || end - start == 3);
    start = text.find_first_not_of(' ', start);
    moduli.push_back(About(flag, [&] { return ParseModulus(text.substr(start, end - start)); }));
  }
  if (like_thousands && moduli.size() > 1) {
    notes.push_back("read " + flag + " as " + std::to_string(moduli.size()) +
                    " moduli; write a single one without commas");
  }
  return moduli;
}

OutputModuli::OutputModuli(const Arguments& arguments, Format format) {
  if (!arguments.Has("--modulus")) return;
  moduli_ = ReadModuli(arguments, "--modulus", notes_);
  if (*std::max_element(moduli_.begin(), moduli_.end()) <= Integer(1) << 63) {
    for (const Integer& modulus : moduli_) words_.push_back(modulus.get_ui());
  } else if (format == Format::kNpy) {
    throw OutOfRange("--format npy: residues fit int64 only for a modulus up to 2^63; use --format text");
  }
}

std::string OutputModuli::ToString() const {
  std::string text;
  for (const Integer& modulus : moduli_) text += modulus.get_str(16) + ",";
  return text;
}

void OutputModuli::Write(IntegerVector& values, size_t width, Encoder& out) {
  if (moduli_.size() == 1 && words_.empty()) values.Reduce(moduli_.front());
  if (moduli_.size() <= 1 && words_.empty()) return out.AddRows(values, width);

  const size_t size = values.size();
  const size_t count = moduli_.size();
  if (words_.empty()) {
    std::vector<Integer> residues(size * count);
    for (size_t j = 0; j < count; ++j) {
      (by_modulus_ = values).Reduce(moduli_[j]);
      for (size_t i = 0; i < size; ++i)
        residues[(i / width * count + j) * width + i % width] = by_modulus_[i];
    }
    values.Assign(residues);
    return out.AddRows(values, width * count);
  }
  const std::span<int64_t> residues = by_modulus_.ResetInt64(size * count);
  values.Residues(words_, residues);
  if (count == 1 || size == width) return out.AddRows(by_modulus_, width * count);
  auto next = values.ResetInt64(size * count).begin();
  for (size_t first = 0; first < size; first += width) {
    for (size_t j = 0; j < count; ++j) next = std::copy_n(&residues[j * size + first], width, next);
  }
  out.AddRows(values, width * count);
}

}  // namespace offcenter::cli
