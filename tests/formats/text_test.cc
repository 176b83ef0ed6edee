#include "offcenter/formats/text.h"

#include <gtest/gtest.h>

#include <fstream>
#include <string>

#include "offcenter/c/gadget.h"
#include "offcenter/catalogue/trapdoor_key.h"
#include "offcenter/peikert/gadget/key_format.h"

namespace offcenter {
namespace {

using namespace std::string_literals;

template <typename Unit>
std::string Marked(const std::basic_string<Unit>& text, bool big_endian) {
  std::string bytes;
  for (const Unit unit : Unit{0xfeff} + text) {
    for (size_t i = 0; i < sizeof unit; ++i)
      bytes += static_cast<char>(unit >> 8 * (big_endian ? sizeof unit - 1 - i : i));
  }
  return bytes;
}

std::string Whole(const std::string& bytes) {
  std::string storage;
  return std::string(DecodeText(bytes, storage));
}

std::string InPieces(std::string_view bytes, size_t size) {
  TextDecoder decoder;
  std::string text;
  for (size_t i = 0; i < bytes.size(); i += size) decoder.Decode(bytes.substr(i, size), false, text);
  decoder.Decode("", true, text);
  return text;
}

TEST(Text, IsWhatItsMarkSaysWhereverItIsCut) {
  // Characters of 1 to 4 bytes, over several of the decoder's blocks.
  std::string utf8;
  std::u16string utf16;
  std::u32string utf32;
  for (int i = 0; i < 1500; ++i) {
    utf8 += "7σ−−𝑥\n";
    utf16 += u"7σ−−𝑥\n";
    utf32 += U"7σ−−𝑥\n";
  }
  for (const std::string& bytes : {utf8, "\xef\xbb\xbf" + utf8, Marked(utf16, false), Marked(utf16, true),
                                   Marked(utf32, false), Marked(utf32, true)}) {
    EXPECT_EQ(HasByteOrderMark(bytes), bytes != utf8);
    EXPECT_TRUE(Whole(bytes) == utf8);
    for (const size_t size : {1, 2, 3, 5, 4099}) EXPECT_TRUE(InPieces(bytes, size) == utf8) << size;
  }
}

TEST(Text, StaysAsItIsWithoutAMark) {
  for (const std::string& bytes : {""s, "\xff"s, "\xef\xbb"s, "f\xfcr"s, "7\0 \0"s, "\0\0\xfe"s}) {
    EXPECT_EQ(Whole(bytes), bytes);
    EXPECT_EQ(InPieces(bytes, 1), bytes);
  }
}

TEST(Text, HoldsNothingBackFromAReaderThatWaits) {
  std::string text;
  TextDecoder().Decode("7\n", false, text);
  EXPECT_EQ(text, "7\n");
}

TEST(Text, ABrokenCharacterLeavesATrace) {
  const std::pair<std::string, std::string> cases[] = {
      {Marked(u"12"s, false).substr(0, 5), "1\ufffd"},
      {Marked(std::u16string{u'1', 0xd800, u'2'}, true), "1\ufffd2"},
      {Marked(std::u32string{U'1', 0xffffffff, U'2'}, false), "1\ufffd2"}};
  for (const auto& [bytes, text] : cases) {
    EXPECT_EQ(Whole(bytes), text);
    EXPECT_EQ(InPieces(bytes, 1), text);
  }
}

TEST(Text, ColumnsCountCharacters) {
  EXPECT_EQ(LineAndColumn("ab", 0), "line 1, column 1");
  EXPECT_EQ(LineAndColumn("ab\nσ = x", 8), "line 2, column 5");
}

TEST(Text, AGadgetKeyKeepsItsKindInAnyEncoding) {
  const std::string json = R"({"q": 4, "base": 2, "A": [[1, 1, 2]], "R": [[0, 0]]})";
  // It is longer than what C reads at once.
  const std::string wide =
      Marked(std::u16string(20000, u' ') + std::u16string(json.begin(), json.end()), false);
  EXPECT_TRUE(ReadKey(wide) == GadgetKeyFromJson(json));
  EXPECT_EQ(ToJson(GadgetKeyFromJson(wide)), ToJson(GadgetKeyFromJson(json)));

  const std::string path = ::testing::TempDir() + "/wide.json";
  std::ofstream(path, std::ios::binary) << wide;
  offcenter_gadget_key* key = nullptr;
  EXPECT_EQ(offcenter_gadget_key_load(&key, path.c_str()), OFFCENTER_OK) << offcenter_message();
  offcenter_gadget_key_free(key);
}

}  // namespace
}  // namespace offcenter
