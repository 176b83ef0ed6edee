// Falling numbers, laid out so that runs-inl.h counts those above a key in far fewer steps. Internal.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "offcenter/sampler/secret/word_row.h"

namespace offcenter::internal {

// The numbers are below 2^63, and are cut into eight runs that zeros fill up.
struct Runs {
  Runs() = default;
  explicit Runs(std::span<const uint64_t> numbers)
      : rows((numbers.size() + WordRow::kSize - 1) / WordRow::kSize) {
    for (size_t j = 0; j < numbers.size(); ++j) {
      rows[j % rows.size()].Set(j / rows.size(), numbers[j]);
      if ((j + 1) % rows.size() == 0) ends[j / rows.size()] = numbers[j];
    }
  }
  size_t bytes() const { return rows.size() * sizeof(WordRow) + sizeof ends; }

  std::vector<WordRow> rows;  // row i has number i of each run
  std::array<uint64_t, WordRow::kSize> ends = {};
};

}  // namespace offcenter::internal
