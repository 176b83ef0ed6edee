#include "offcenter/sampler/core/tables.h"

#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/key.h"
#include "offcenter/sampler/core/words.h"

namespace offcenter::internal {
namespace {

constexpr size_t kLongWords = WordsOf(NumberType::kLong);

}  // namespace

Table::Table(const TableId& id, size_t capacity) : name(id.name), version(id.version), type(id.type) {
  words.reserve(capacity * WordsOf(type));
}

Table::~Table() { Wipe(words.data(), words.size() * sizeof(uint64_t)); }

void Table::AddLong(const Integer& value) {
  words.resize(words.size() + kLongWords);
  StoreWords(value, std::span(words).last(kLongWords));
}

Integer Table::LongAt(size_t i) const {
  Integer value;
  LoadWords(std::span(words).subspan(i * kLongWords, kLongWords), value);
  return value;
}

void Table::Refuse(const std::string& cause) const { throw ParseError("the table " + name + " " + cause); }

void Table::RefuseEntry(size_t i) const { Refuse("has an impossible value at entry " + std::to_string(i)); }

Table& Tables::Add(const TableId& id, size_t capacity, Tolerance tolerance) {
  Table& table = tables_.emplace_back(id, capacity);
  table.tolerance = tolerance;
  return table;
}

const Table* Tables::Find(const TableId& id, size_t least_size, size_t greatest_size) const {
  for (const Table& table : tables_) {
    if (table.name != id.name || table.version != id.version) continue;
    if (table.type != id.type) table.Refuse("holds the wrong type of number");
    if (table.size() < least_size || table.size() > greatest_size) {
      table.Refuse("has " + std::to_string(table.size()) + " entries, but the parameters call for " +
                   std::to_string(least_size) +
                   (least_size == greatest_size ? "" : " to " + std::to_string(greatest_size)));
    }
    return &table;
  }
  return nullptr;
}

}  // namespace offcenter::internal
