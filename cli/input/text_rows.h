// Cuts text into rows: brackets, separators, quotes, comments and headers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "offcenter/cli/input/input_file.h"
#include "offcenter/cli/input/row.h"
#include "offcenter/cli/input/text_stream.h"

namespace offcenter::cli {

class TextRows : public RowSource {
 public:
  TextRows(InputFile& file, Content content);

  bool Next(Row& row) override { return Next(row, {}); }
  // If the row is just as many plain integers as `words`, evenly parted, it may be cut: all but its first few
  // then go to their places there. Its fields pass or fail each test of a row's spelling as the whole would.
  bool Next(Row& row, std::span<int64_t> words);
  bool Ready() const override { return text_.Ready(); }
  bool SawColumnMark() const override { return saw_column_mark_; }

 private:
  struct Bracket {
    char closer;
    Place place;
    bool wrapper;  // array(…) or {"name": …}, which adds no depth
    bool holds_lists = false;
  };

  // What has been passed since the last field or list.
  struct Gap {
    uint32_t spaces = 0;
    uint32_t tabs = 0;
    char separator = 0;
    bool empty_cell = false;
    bool at_start = true;  // of a list or an unbracketed line
  };

  // Those that return a bool return whether the row is complete.
  bool EndLine(Row& row);
  bool Close(Row& row, char closer);
  void Open(char opener);
  void Push(char closer, bool wrapper);
  bool OpenObject();
  void OpenCall(std::string_view name);
  void PassSeparator(char separator);
  void PassThinSpace(const Row& row);
  void PassBlankSpace();
  // Passes a comment, a result's label or a column's mark, if `c` starts one.
  bool PassRemark(int c);
  void ReadWord(Row& row, std::span<int64_t> words);
  void AppendWordPart(Row& row);
  bool PassBreakInWord(Row& row, size_t offset);
  void AppendArguments(Row& row);
  void RequireRoom(const Row& row) const;
  void ReadRestAsWords(Row& row, std::span<int64_t> words);
  void ReadQuoted(Row& row, char quote);
  void AddField(Row& row, size_t offset);
  void BeginRow(Row& row, std::string_view first);
  void RequireNoEmptyCell() const;
  [[noreturn]] void Refuse(const std::string& cause) const { file_.Refuse(token_, cause); }
  [[noreturn]] void Unexpected(const std::string& expected, const std::string& found) const {
    file_.Unexpected(token_, expected, found);
  }

  InputFile& file_;
  TextStream text_;
  const Content content_;
  const size_t max_text_;
  Place token_;  // the start of the word or sign in hand
  std::vector<Bracket> open_;
  size_t depth_ = 0;
  std::optional<size_t> row_depth_;
  uint64_t group_ = 0;
  Gap gap_;
  bool in_row_ = false;
  bool saw_column_mark_ = false;
  uint64_t first_line_ = 0;
  bool row_starts_with_tab_ = false;
  uint64_t label_line_ = 0;
  uint64_t empty_quotes_line_ = 0;  // "" alone is how a column marks a missing value
};

}  // namespace offcenter::cli
