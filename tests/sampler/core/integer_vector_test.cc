#include "offcenter/sampler/core/integer_vector.h"

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "offcenter/sampler/core/error.h"

namespace offcenter {
namespace {

constexpr int kSizes[] = {1, 62, 63, 64, 65, 127, 128, 191, 300, 2047, 2048, 4200};

// Up to `bits` bits: the edges of words and of decimal chunks, and numbers with long runs of ones.
std::vector<Integer> Values(int bits) {
  std::vector<Integer> values = {0};
  const Integer limit = Integer(1) << bits;
  const auto add = [&](const Integer& edge) {
    for (const int step : {-1, 0, 1}) {
      if (edge + step < limit) values.insert(values.end(), {edge + step, -(edge + step)});
    }
  };
  add(limit);
  for (int edge = 63; edge < bits; edge += edge % 64 == 0 ? 63 : 1) add(Integer(1) << edge);
  for (Integer power = 1; power < limit; power *= bits < 200 ? 10 : 10'000'000'000'000'000'000U) add(power);
  gmp_randclass random(gmp_randinit_mt);
  for (int i = 0; i < 40; ++i) add(random.get_z_bits(1 + bits * i / 40));
  return values;
}

Integer Residue(const Integer& value, const Integer& modulus) {
  return (value % modulus + modulus) % modulus;
}

TEST(IntegerVector, ConvertsAndPrintsAsGmpDoes) {
  for (const int bits : kSizes) {
    const std::vector<Integer> values = Values(bits);
    const IntegerVector vector(values);
    EXPECT_EQ(vector.words(), bits / 64 + 1);
    EXPECT_EQ(vector.data().size(), values.size() * vector.words());
    EXPECT_EQ(vector.ToIntegers(), values);
    EXPECT_EQ(vector.FitsInt64(), bits < 64);
    std::string expected = "0";
    for (size_t i = 1; i < values.size(); ++i) expected += " " + values[i].get_str();
    std::string text;
    vector.AppendDecimal(text);
    EXPECT_EQ(text, expected) << bits;
    text.clear();
    vector.AppendDecimal(text, 1, 2, ", ");
    EXPECT_EQ(text, values[1].get_str() + ", " + values[2].get_str());
    EXPECT_THROW(vector.AppendDecimal(text, 1, SIZE_MAX, ""), OutOfRange);
  }
}

TEST(IntegerVector, PrintsEachFourDigitsInEachPlaceAroundAnySeparator) {
  std::vector<int64_t> values;
  for (int64_t four = 0; four < 10000; ++four)
    values.insert(values.end(),
                  {four, -four * 10001, four * 1'0001'0001, four * 1'0001'0001'0001, four << 49});
  IntegerVector vector;
  vector.Assign(values);
  for (const std::string& separator : {std::string(), std::string(" "), std::string(600, ',')}) {
    const size_t count = separator.size() > 1 ? 50 : values.size();
    std::string expected = "kept 0";
    for (size_t i = 1; i < count; ++i) expected += separator + std::to_string(values[i]);
    std::string text = "kept ";
    vector.AppendDecimal(text, 0, count, separator);
    EXPECT_TRUE(text == expected);
  }
}

TEST(IntegerVector, ReducesAndAddsAsGmpDoes) {
  const Integer one = 1;
  const std::vector<uint64_t> moduli = {1,        2, 3, 12289, 1UL << 32, (1UL << 62) + 135, (1UL << 63) - 25,
                                        1UL << 63};
  std::vector<Integer> all(moduli.begin(), moduli.end());
  all.insert(all.end(), {(one << 63) + 1, (one << 64) - 1, one << 64, (one << 128) - 159, (one << 500) + 7});
  for (const int bits : kSizes) {
    const std::vector<Integer> values = Values(bits);
    const IntegerVector vector(values);
    std::vector<int64_t> rows(moduli.size() * values.size());
    vector.Residues(moduli, rows);
    for (size_t i = 0; i < rows.size(); ++i) {
      ASSERT_EQ(rows[i], Residue(values[i % values.size()], moduli[i / values.size()])) << bits << " " << i;
    }
    for (const Integer& modulus : all) {
      IntegerVector reduced = vector;
      reduced.Reduce(modulus);
      IntegerVector shifted = vector;
      shifted.Add(-modulus);
      for (size_t i = 0; i < values.size(); ++i) {
        ASSERT_EQ(reduced[i], Residue(values[i], modulus)) << bits << " " << modulus;
        ASSERT_EQ(shifted[i], values[i] - modulus);
      }
      shifted.Add(modulus);
      EXPECT_EQ(shifted, vector);
    }
  }
}

TEST(IntegerVector, ComparesValuesWhateverTheirWords) {
  IntegerVector narrow;
  narrow.Assign(std::vector<int64_t>{INT64_MIN, 5});
  IntegerVector wide(narrow.ToIntegers());
  ASSERT_EQ(wide.words(), 2);
  EXPECT_EQ(wide, narrow);
  wide.Narrow();
  EXPECT_EQ(wide.words(), 1);
  EXPECT_EQ(wide, narrow);
  EXPECT_NE(IntegerVector(std::vector<Integer>{Integer(1) << 63, 5}), narrow);
}

TEST(IntegerVector, IsEmptyAfterAMove) {
  IntegerVector first(Values(200));
  IntegerVector second = std::move(first);
  IntegerVector third;
  third = std::move(second);
  EXPECT_EQ(third.ToIntegers(), Values(200));
  for (const IntegerVector* moved : {&first, &second}) {  // NOLINT(bugprone-use-after-move)
    EXPECT_EQ(*moved, IntegerVector());
    EXPECT_THROW((*moved)[0], OutOfRange);
  }
}

TEST(IntegerVector, RefusesBadModuliAndSizes) {
  IntegerVector vector(Values(1));
  std::vector<int64_t> out(vector.size());
  EXPECT_THROW(vector.Reduce(0), InvalidArgument);
  EXPECT_THROW(vector.Reduce(-7), InvalidArgument);
  EXPECT_THROW(vector.Residues(0, out), InvalidArgument);
  EXPECT_THROW(vector.Residues((1UL << 63) + 1, out), OutOfRange);
  EXPECT_THROW(vector.Residues(std::vector<uint64_t>{3, 5}, out), InvalidArgument);
  EXPECT_THROW(vector.Reset(SIZE_MAX / 2 + 2, 2), OutOfRange);
  EXPECT_THROW(vector.Reset(1, 0), InvalidArgument);
}

}  // namespace
}  // namespace offcenter
