// The Ziggurat's tables and each of its steps, against a curve computed in MPFR.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <random>
#include <vector>

#include "offcenter/sampler/core/simd.h"
#include "offcenter/sampler/ziggurat/core_kernel.h"
#include "offcenter/sampler/ziggurat/height_check.h"
#include "offcenter/sampler/ziggurat/partition.h"

namespace offcenter::internal::ziggurat {
namespace {

struct Setting {
  const char* sigma;
  int rows;
  int security = 128;

  Partition Build() const { return {Width::Sigma(Rational::Parse(sigma)), security, rows}; }
};

// Among them are the settings at which the paper's rule gives zero too much weight.
constexpr Setting kNarrow[] = {{"0.3", 2, 320}, {"0.3", 4096}, {"0.5", 3, 40}, {"1.3", 8},
                               {"1.61", 8},     {"3.33", 64},  {"10", 63},     {"32", 64}};
constexpr Setting kWide[] = {{"19600", 64}, {"160000", 200},    {"2^27", 128},      {"2^43", 256},
                             {"2^49", 100}, {"2^512", 32, 256}, {"2^2048", 16, 320}};

// peak·ρ(x), within one part in 2^(precision - 12).
mpq_class CurveAt(const Partition& partition, const Integer& x, int precision = 400) {
  const mpq_class ratio = x / partition.width().value().mpq();
  mpfr_t rho;
  mpfr_init2(rho, precision);
  mpfr_set_q(rho, mpq_class(-ratio * ratio / 2).get_mpq_t(), MPFR_RNDN);
  mpfr_exp(rho, rho, MPFR_RNDN);
  mpq_class value;
  mpfr_get_q(value.get_mpq_t(), rho);
  mpfr_clear(rho);
  return value * partition.peak();
}

std::vector<uint8_t> Trial(const Layout& layout, const Integer& position, const Integer& row_field,
                           const Integer& offset) {
  const Integer all = (((offset << layout.row_bits) + row_field) << layout.position_bits) + position;
  std::vector<uint8_t> bytes(layout.bytes);
  mpz_export(bytes.data(), nullptr, -1, 1, 0, 0, all.get_mpz_t());
  return bytes;
}

Integer ColumnSize(const Layout& layout) { return Integer(1) << layout.offset_bits; }

Integer ColumnStart(const Layout& layout, int64_t column) {
  return column * ColumnSize(layout) - ColumnSize(layout) / 2;
}

// How many values of the position field lead to x, summed over the rows, each times its chance to pass.
mpq_class Weight(const Partition& partition, int64_t column, const mpq_class& curve) {
  mpq_class weight = 0;
  for (uint32_t row = 0; 2 * std::abs(column) < partition.columns()[row]; ++row) {
    const mpq_class height = partition.Height(row);
    weight += partition.InCore({row, column})
                  ? height
                  : std::clamp<mpq_class>(curve - partition.Bottom(row), 0, height);
  }
  return weight;
}

TEST(Partition, GivesEachRowAndEachOfItsColumnsEqualShares) {
  for (const Setting& setting : {Setting{"0.3", 2}, Setting{"0.9", 32}, Setting{"1", 3}}) {
    const Partition partition = setting.Build();
    const Layout& layout = partition.layout();
    std::map<std::pair<uint32_t, int64_t>, uint64_t> counts;
    std::vector<uint64_t> fields_of_row(layout.rows);
    for (uint64_t field = 0; field >> layout.row_bits == 0; ++field) {
      const auto locate = [&](uint64_t position) {
        const uint64_t trial = field << layout.position_bits | position;
        return partition.Locate(reinterpret_cast<const uint8_t*>(&trial));
      };
      const auto last = locate(LowBits(UINT64_MAX, layout.position_bits));  // a position that is never void
      if (!last || fields_of_row[last->row]++ > 0) continue;
      for (uint64_t position = 0; position >> layout.position_bits == 0; ++position) {
        if (const auto cell = locate(position)) ++counts[{cell->row, cell->column}];
      }
    }
    for (uint32_t row = 0; row < layout.rows && partition.columns()[row] > 0; ++row) {
      EXPECT_EQ(fields_of_row[row], (1U << layout.row_bits) / layout.rows);
      const int64_t last = partition.columns()[row] / 2;
      for (int64_t column = -last - 1; column <= last + 1; ++column) {
        EXPECT_EQ((counts[{row, column}]), std::abs(column) > last ? 0 : partition.Height(row));
      }
    }
  }
}

TEST(Partition, LawIsExactOnTheWholeSupportAndTheTailIsWithinTheBound) {
  for (const Setting& setting : kNarrow) {
    const Partition partition = setting.Build();
    const int64_t last = partition.columns()[0] / 2;
    mpq_class mass = 0;
    for (int64_t x = -last; x <= last; ++x) {
      const mpq_class curve = CurveAt(partition, x);
      ASSERT_EQ(Weight(partition, x, curve), curve) << setting.sigma << " at " << x;
      mass += curve;
    }
    // The tail falls faster than a geometric series.
    const mpq_class first = CurveAt(partition, last + 1);
    const mpq_class tail = 2 * first / (1 - CurveAt(partition, last + 2) / first);
    EXPECT_LE(tail << setting.security, mass) << setting.sigma;
  }
}

TEST(Partition, LawIsExactAtZeroAndAroundEachCorner) {
  for (const Setting& setting : kWide) {
    const Partition partition = setting.Build();
    const Layout& layout = partition.layout();
    for (uint32_t row = 0; row <= layout.rows; row += row + 4 < layout.rows && row > 3 ? 3 : 1) {
      const int64_t last = partition.columns()[row] / 2;
      for (const int64_t column : {-last - 1, -last, last - 1, last, last + 1}) {
        for (const Integer& offset : {Integer(0), Integer(ColumnSize(layout) - 1)}) {
          const mpq_class curve = CurveAt(partition, ColumnStart(layout, column) + offset, 128);
          if (2 * std::abs(column) > partition.columns()[0]) {
            EXPECT_LT(curve << (setting.security + 1), partition.peak());
          } else {
            ASSERT_EQ(Weight(partition, column, curve), curve) << setting.sigma << " in column " << column;
          }
        }
      }
    }
    EXPECT_EQ(Weight(partition, 0, partition.peak()), partition.peak());
  }
}

TEST(Partition, ReachesThePeakAndTheTailCutAtManyWidths) {
  for (int i = 0; i < 400; ++i) {
    const int security = 40 + i % 281;
    const Partition partition(Width::Sigma(0.3 * std::pow(1.1, i)), security, 2 + i % 7 * (i % 23));
    const int64_t last = partition.columns()[0] / 2;
    ASSERT_EQ(Weight(partition, 0, partition.peak()), partition.peak()) << i;
    ASSERT_LT(CurveAt(partition, ColumnStart(partition.layout(), last + 1), 64) << (security + 1),
              partition.peak())
        << i;
  }
}

// Moves σ until the curve meets a row's bottom all but exactly at an integer, which doubles cannot settle.
TEST(Partition, EndsARowExactlyWhereTheCurveCrossesItsBottom) {
  const Partition start = Setting{"100000", 256}.Build();
  // The row that needs the least change leaves the others as they are.
  std::map<double, uint32_t> changes;
  for (uint32_t row = 1; start.columns()[row] > 0; ++row) {
    const uint32_t last = start.columns()[row] / 2;
    const double level = static_cast<double>(start.Bottom(row)) / static_cast<double>(start.peak());
    changes[100000 - last / std::sqrt(-2 * std::log(level))] = row;
  }
  const uint32_t row = changes.begin()->second;
  Ball root(Rational(Integer(start.Bottom(row)), Integer(start.peak())), 200);
  arb_log(root, root, 200);
  arb_mul_si(root, root, -2, 200);
  arb_sqrt(root, root, 200);
  for (const bool wider : {false, true}) {
    const Rational sigma = start.columns()[row] / 2 / (wider ? root.Lower() : root.Upper()).mpq();
    const Partition moved(Width::Sigma(sigma), 128, 256);
    ASSERT_EQ(moved.peak(), start.peak());
    ASSERT_EQ(moved.Bottom(row), start.Bottom(row));
    EXPECT_EQ(moved.columns()[row], start.columns()[row] - (wider ? 0 : 2));
  }
}

TEST(Curve, DoublesKeepTheirBound) {
  gmp_randclass random(gmp_randinit_mt);
  for (const Setting& setting : {kNarrow[0], kNarrow[6], kWide[1], kWide[4], kWide[6]}) {
    const Partition partition = setting.Build();
    const Layout& layout = partition.layout();
    for (int i = 0; i < 400; ++i) {
      const int64_t column = int64_t{partition.columns()[0] / 2} * (i - 200) / 200;
      const Integer offset = random.get_z_bits(layout.offset_bits);
      const double rho =
          partition.curve().Approximate(layout.Distance(Trial(layout, 0, 0, offset).data(), column));
      const mpq_class exact =
          CurveAt(partition, ColumnStart(layout, column) + offset, 128) / partition.peak();
      ASSERT_LT(abs(rho / exact - 1), Curve::kMargin / 8) << setting.sigma << " in column " << column;
    }
  }
}

// The three 64-bit digits of a fraction. Reading a fourth throws.
struct Script {
  uint64_t Word() { return Integer(fraction >> std::array{128, 64, 0}.at(read++)).get_ui(); }

  Integer fraction;
  size_t read = 0;
};

// Aims heights at the curve in one cell, from so far that doubles decide to so near that three digits are
// read.
void CheckHeights(const Partition& partition, const HeightCheck& test, const Cell& cell,
                  const Integer& offset) {
  const auto trial = Trial(partition.layout(), 0, 0, offset);
  const Integer x = ColumnStart(partition.layout(), cell.column) + offset;
  const mpq_class crossing = (CurveAt(partition, x) - partition.Bottom(cell.row)) / partition.Height(cell.row)
                             << 192;
  const Integer top = (Integer(1) << 192) - 1;
  const Integer nearest = std::clamp<Integer>(Integer(crossing), 0, top);
  for (const int bits : {1, 70, 130, 140, 150, 160, 170, 180, 186, 190}) {
    for (const int sign : {-1, 1}) {
      Script script{std::clamp<Integer>(nearest + sign * (Integer(1) << bits), 0, top)};
      ASSERT_EQ(test.Passes(trial.data(), cell, script), script.fraction < crossing) << "x = " << x;
      size_t needed = 1;
      for (int shift = 128; shift > 0; shift -= 64) {
        const Integer head = script.fraction >> shift;
        if ((head << shift) < crossing && crossing < ((head + 1) << shift)) ++needed;
      }
      ASSERT_EQ(script.read, needed) << "x = " << x;
    }
  }
}

TEST(HeightCheck, EveryVariantIsExactNextToTheCurve) {
  gmp_randclass random(gmp_randinit_mt);
  for (const Setting& setting :
       {Setting{"0.3", 2}, kNarrow[4], kNarrow[6], Setting{"5000", 24}, kWide[3], Setting{"2^512", 16}}) {
    const Partition partition = setting.Build();
    const bool small = partition.width().CompareSigma(5000) <= 0;
    for (const bool shortcuts : {false, true}) {
      const HeightCheck test(partition, shortcuts, shortcuts && small);
      for (uint32_t row = 0; partition.columns()[row] > 0; ++row) {
        if (row > 8 && partition.columns()[row + 1] > 0 && row % (1 + setting.rows / 16) != 0) continue;
        const int64_t outer = partition.columns()[row] / 2;
        const int64_t inner = partition.columns()[row + 1] / 2;
        for (const int64_t column : {inner, -(inner + outer + 1) / 2, outer}) {
          CheckHeights(partition, test, {row, column}, random.get_z_bits(partition.layout().offset_bits));
          ASSERT_FALSE(HasFailure()) << setting.sigma << " in row " << row;
        }
      }
    }
  }
}

TEST(HeightCheck, SettlesATieAtZero) {
  const Partition partition = Setting{"0.3", 64}.Build();
  uint32_t top = 0;
  while (partition.columns()[top + 1] > 0) ++top;
  // One column makes the height a power of two, so the peak lies exactly between two digits.
  ASSERT_EQ(partition.columns()[top], 1);
  const Integer digit = (Integer(partition.peak() - partition.Bottom(top)) << 64) / partition.Height(top);
  const HeightCheck test(partition, false, false);
  EXPECT_EQ(test.ByArb(top, 0, digit - 1, 64), true);
  EXPECT_EQ(test.ByArb(top, 0, digit, 64), false);
}

TEST(HeightCheck, ChordsAgreeWithTheCurveAndSettleAboutHalf) {
  std::mt19937_64 random(1);
  for (const Setting& setting : {Setting{"1.61", 8}, Setting{"32", 16}, Setting{"1000", 64}, kWide[3]}) {
    const Partition partition = setting.Build();
    const HeightCheck test(partition, true, false);
    std::map<std::optional<bool>, int> answers;
    for (int i = 0; i < 20000; ++i) {
      const std::array<uint64_t, 3> words = {random(), random(), random()};
      const auto* trial = reinterpret_cast<const uint8_t*>(words.data());
      const auto row = static_cast<uint32_t>(random() % setting.rows);
      if (partition.columns()[row] == 0) continue;
      const uint32_t inner = partition.columns()[row + 1] / 2;
      const auto column = static_cast<int64_t>(inner + random() % (partition.columns()[row] / 2 - inner + 1));
      const double distance = partition.layout().Distance(trial, column);
      const auto answer = test.ByChord(row, distance, words[2]);
      ++answers[answer];
      ASSERT_TRUE(!answer || answer == test.ByDoubles(row, distance, words[2])) << setting.sigma;
    }
    if (setting.rows >= 64) {
      EXPECT_GT(answers[true], 1500);
      EXPECT_GT(answers[false], 6000);
    }
  }
}

// Trials on both sides of each row's ends and its core's ends, and of each void position there.
std::vector<uint8_t> EdgeTrials(const Partition& partition) {
  const Layout& layout = partition.layout();
  const auto around = [](int64_t index, int64_t n, int bits) {
    const int64_t first = n == 0 ? 0 : ((index << bits) + n - 1) / n;
    return std::array{LowBits(first - 1, bits), LowBits(first, bits), LowBits(first + 1, bits)};
  };
  std::vector<uint8_t> trials;
  for (uint32_t row = 0; row < layout.rows; ++row) {
    if (row > 6 && row + 6 < layout.rows) continue;
    const int64_t n = partition.columns()[row];
    const int64_t wedge = (n - partition.columns()[row + 1]) / 2;
    for (const uint64_t field : around(row, layout.rows, layout.row_bits)) {
      for (const int64_t index : {int64_t{0}, wedge, wedge + 1, n / 2, n - wedge - 1, n - wedge}) {
        for (const uint64_t position : around(index, n, layout.position_bits)) {
          const auto trial = Trial(layout, position, field, (ColumnSize(layout) - 1) * (position % 3) / 2);
          trials.insert(trials.end(), trial.begin(), trial.end());
        }
      }
    }
  }
  return trials;
}

TEST(CoreKernel, SettlesOnlyWhatThePlainStepsDo) {
  for (const Setting& setting :
       {kNarrow[0], kNarrow[1], kNarrow[6], kWide[0], kWide[1], kWide[2], kWide[4], Setting{"1", 4096},
        Setting{"2^9", 4096}, Setting{"3", 4096}, Setting{"215", 4096}, Setting{"30", 65536},
        Setting{"2^17", 4096}, Setting{"2^25", 4096}, Setting{"2^33", 4096}, Setting{"2^41", 4096},
        Setting{"2^49", 4096}, Setting{"2^49", 40000}, Setting{"2^59", 40000}}) {
    const Partition partition = setting.Build();
    const Layout& layout = partition.layout();
    const std::vector<uint8_t> trials = EdgeTrials(partition);
    const size_t count = (trials.size() - kKernelReach) / layout.bytes / kKernelStep * kKernelStep;
    ASSERT_LE(count, kKernelBatch);
    for (const Simd simd : SupportedSimd()) {
      const ScopedSimd scope(simd);
      std::vector<uint64_t> out(count);
      std::vector<uint16_t> unsettled(count);
      unsettled.resize(
          ChooseCoreKernel(partition)(partition, trials.data(), count, out.data(), unsettled.data()));
      EXPECT_LT(unsettled.size(), count);
      for (size_t i = 0; i < count; ++i) {
        if (std::binary_search(unsettled.begin(), unsettled.end(), i)) continue;
        const auto cell = partition.Locate(&trials[i * layout.bytes]);
        ASSERT_TRUE(cell && partition.InCore(*cell)) << setting.sigma << ", trial " << i;
        Integer x;
        layout.Value(&trials[i * layout.bytes], cell.value_or(Cell{}).column, x);
        ASSERT_EQ(static_cast<int64_t>(out[i]), x) << setting.sigma << ", trial " << i;
      }
    }
  }
}

}  // namespace
}  // namespace offcenter::internal::ziggurat
