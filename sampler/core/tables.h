// The tables of a sampler as plain numbers, on their way to or from a file. Internal.
//
// A part of a sampler adds its tables when it is saved. When it is loaded it takes those that it finds, and
// computes the rest. So a part whose table changes in meaning gives it a new version, and old files still
// open.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "offcenter/sampler/core/rational.h"

namespace offcenter::internal {

// The values are those in the file.
enum class NumberType : uint32_t {
  kInteger = 1,  // one word, in two's complement
  kLong = 2,     // five words, in two's complement, least significant first
  kReal = 3,     // a double
  kPair = 4,     // the sum of two doubles, the larger first
};

constexpr size_t WordsOf(NumberType type) {
  return type == NumberType::kLong ? 5 : type == NumberType::kPair ? 2 : 1;
}

struct TableId {
  std::string_view name;
  uint32_t version;
  NumberType type;
};

// By how much an entry may differ between two versions of FLINT.
struct Tolerance {
  double absolute = 0;
  double relative = 0;
};

// Wipes itself, since a lattice sampler's tables reveal its basis.
struct Table {
  Table(const TableId& id, size_t capacity);
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;
  ~Table();

  TableId id() const { return {name, version, type}; }
  size_t size() const { return words.size() / WordsOf(type); }

  void AddInteger(int64_t value) { words.push_back(static_cast<uint64_t>(value)); }
  void AddLong(const Integer& value);
  void AddReal(double value) { words.push_back(std::bit_cast<uint64_t>(value)); }

  // These two refuse a value outside the limits. A pair counts as two reals.
  int64_t IntegerAt(size_t i, int64_t least = INT64_MIN, int64_t greatest = INT64_MAX) const {
    const auto value = static_cast<int64_t>(words[i]);
    if (value < least || value > greatest) RefuseEntry(i);
    return value;
  }
  double RealAt(size_t i, double least, double greatest) const {
    const auto value = std::bit_cast<double>(words[i]);
    if (!(value >= least && value <= greatest)) RefuseEntry(i / WordsOf(type));
    return value;
  }
  Integer LongAt(size_t i) const;

  // These throw ParseError.
  [[noreturn]] void Refuse(const std::string& cause) const;
  [[noreturn]] void RefuseEntry(size_t i) const;

  std::string name;
  uint32_t version;
  NumberType type;
  std::vector<uint64_t> words;
  Tolerance tolerance;  // never read from a file
};

class Tables {
 public:
  // An empty table with room for `capacity` entries.
  Table& Add(const TableId& id, size_t capacity, Tolerance tolerance = {});

  // Null if there is no table of that name and version. Throws ParseError if its type or size is wrong.
  const Table* Find(const TableId& id, size_t least_size, size_t greatest_size) const;
  const Table* Find(const TableId& id, size_t size) const { return Find(id, size, size); }

  const std::deque<Table>& all() const { return tables_; }

 private:
  std::deque<Table> tables_;
};

// For parts that may have no tables to load from.
inline const Table* FindSaved(const Tables* saved, const TableId& id, size_t size) {
  return saved == nullptr ? nullptr : saved->Find(id, size);
}

}  // namespace offcenter::internal
