#include "offcenter/sampler/hardened/isochronous_table.h"

#include <algorithm>
#include <bit>
#include <optional>

#include "offcenter/sampler/hardened/tail_polynomial.h"

namespace offcenter::internal {
namespace {

constexpr long kBoundPrecision = 64;
// What a polynomial may miss H by, in units. It is of the size of the rounding errors.
constexpr long kTolerance = 256;

using Polynomials = std::array<std::vector<Integer>, kSegments>;

// What takes Arb to find, and so what a saved sampler holds.
struct Numbers {
  std::vector<double> points;  // upper bounds on those of ScanPoints
  int precision = 0;
  Polynomials polynomials;
};
constexpr TableId kSavedPoints = {"isochronous.tails", 1, NumberType::kReal};
constexpr TableId kSavedPolynomials = {"isochronous.polynomials", 2, NumberType::kLong};

// H at the scan's points, up to the first that is below 2^-(λ+3), each with 40 significant bits. That one is
// above 2^-(λ+30), as the logarithm of H falls by less than 27 bits a step.
std::vector<Ball> ScanPoints(const Width& width, int security) {
  const Ball last(Rational(mpq_class(1) >> (security + 3)), kBoundPrecision);
  std::vector<Ball> points;
  for (long j = 1; points.empty() || arb_lt(points.back(), last) == 0; ++j) {
    points.push_back(Refine(security + 80, "a threshold of the scan", [&](long precision) {
      Ball point = Tail(width, Rational(kStepSixteenths * j, 16), precision);
      return arb_rel_accuracy_bits(point) >= 40 ? std::optional(point) : std::nullopt;
    }));
  }
  return points;
}

// A threshold has at least 14 bits, so it is within 2^-13 of its H, relatively, while moving s by 1/64
// changes H by more than 2^-12.5 for σ ≤ 64. So the scan places the s with H(s) = p to within 15/32 + 1/64 <
// 1/2. Only the last threshold may have fewer bits; it errs upward, which leaves more draws undecided.
void FillThresholds(const std::vector<double>& points, IsochronousTable& table) {
  for (const double point : points) {
    const Integer units = Rational(mpq_class(point) << table.precision).Floor() + 1;
    const auto bits = static_cast<int>(BitLength(units));
    const int window = std::max(0, bits - kKeyBits - 1) / kWindowBits;
    table.thresholds.push_back(Integer(units >> (long{kWindowBits} * window)).get_ui());
    ++table.thresholds_at[window];
  }
  const uint64_t* threshold = table.thresholds.data();
  for (int window = table.windows - 1; window >= 0; --window) {
    if (const int count = table.thresholds_at[window]; count > IsochronousTable::kMostScanned)
      table.runs_at[window] = Runs({threshold, threshold + count});
    for (int i = 0; i < table.thresholds_at[window]; ++i) {
      if (i % LoneTable::kLineWords == 0) table.lone.thresholds.emplace_back();
      table.lone.thresholds.back().words[i % LoneTable::kLineWords] = *threshold++;
    }
  }
}

// `count` bits of a coefficient in two's complement, from bit `first` on. Those past the degree are 0.
uint64_t BitsOf(const std::vector<Integer>& polynomial, size_t k, long first, int count) {
  if (k >= polynomial.size()) return 0;
  Integer bits = polynomial[k] >> first;
  mpz_fdiv_r_2exp(bits.get_mpz_t(), bits.get_mpz_t(), count);
  return bits.get_ui();
}

[[noreturn]] void RefuseOverflow() {
  throw PrecisionExhausted("a polynomial for the cdf overflows its limbs");
}

// Lays the coefficients out for Horner's rule, giving each step the fewest limbs that its sum fits. Returns a
// bound on the error of the rule, in units. Each coefficient costs one product of an n-limb factor with a
// power of x. That leaves out terms worth less than 1 for each lower limb and 8 for the top one, and rounds
// down at most once; since |x| ≤ 1, errors do not grow. The powers come from such products too, with a top
// limb worth less than 2, so each is off by less than limbs + 2 more of its last places than the one before.
uint64_t FillNarrow(const Polynomials& polynomials, int precision, NarrowPolynomials& narrow) {
  constexpr int kBits = NarrowPolynomials::kBits;
  narrow.limbs = (precision + kBits - 1) / kBits;
  std::array<Integer, kSegments> sums;
  uint64_t error = 0;
  int limbs = 1;
  const long power_error = long{NarrowPolynomials::kMaxPower - 1} * (narrow.limbs + 2);
  for (size_t k = polynomials[0].size(); k-- > 0;) {
    for (int segment = 0; segment < kSegments; ++segment) {
      sums[segment] += abs(polynomials[segment][k]);
      // The top limb has 31 bits, of which one is kept spare for the errors and for subtracting p.
      while ((sums[segment] >> (kBits * limbs + 2)) != 0) ++limbs;
    }
    if (limbs > narrow.limbs) RefuseOverflow();
    ++narrow.steps_at[limbs];
    const Integer factor = *std::max_element(sums.begin(), sums.end()) + error;
    error += limbs + 8 + Integer(factor * power_error >> (long{kBits} * narrow.limbs)).get_ui() + 1;
    for (int i = 0; i < limbs; ++i) {
      NarrowPolynomials::Row& row = narrow.rows.emplace_back();
      for (int segment = 0; segment < kSegments; ++segment) {
        row.segment[segment] = static_cast<uint32_t>(
            BitsOf(polynomials[segment], k, long{kBits} * i, i == limbs - 1 ? 32 : kBits));
      }
    }
  }
  return error;
}

// Calls take(lowest degree, limbs) for each `size` coefficients from the top. The limbs have `bits` each, and
// hold the sum of the sizes of all coefficients so far, with a bit for a sign and one spare.
template <typename Take>
void ForEachGroup(const Polynomials& polynomials, size_t size, int bits, int most_limbs, const Take& take) {
  std::array<Integer, kSegments> sums;
  int limbs = 1;
  for (size_t k = polynomials[0].size(); k-- > 0;) {
    for (int segment = 0; segment < kSegments; ++segment) {
      sums[segment] += abs(polynomials[segment][k]);
      while ((sums[segment] >> (bits * limbs - 2)) != 0) ++limbs;
    }
    if (limbs > most_limbs) RefuseOverflow();
    if (k % size == 0) take(k, limbs);
  }
}

// Returns a bound on the error of wide_horner-inl.h, in units. A step of n limbs costs less than 2n + 1 by
// itself. Its y is off by less than 2n of its last places, times a sum below a quarter of its range.
uint64_t FillWide(const Polynomials& polynomials, IsochronousTable& table) {
  const auto step_error = [](uint64_t limbs) { return 2 * limbs + 1 + (limbs + 1) / 2; };
  uint64_t error = step_error(table.limbs);
  ForEachGroup(polynomials, 2, kLimbBits, table.limbs, [&](size_t k, int limbs) {
    ++table.wide.pairs_at[limbs];
    error += 2 * step_error(limbs);
    for (int i = 0; i < 2 * limbs; ++i) {
      WidePolynomials::Row& row = table.wide.rows.emplace_back();
      for (int segment = 0; segment < kSegments; ++segment)
        row.segment[segment] =
            BitsOf(polynomials[segment], k + 1 - i / limbs, long{kLimbBits} * (i % limbs), kLimbBits);
    }
  });
  return error;
}

// Appends word(segment) to those that `lines` holds as differences, of which there are `count`.
template <typename Word>
void Append(std::vector<LoneTable::Line>& lines, size_t count, const Word& word) {
  const size_t place = count % LoneTable::kLineWords;
  if (place == 0) lines.resize(lines.size() + kSegments);
  for (int segment = 0; segment < kSegments; ++segment) {
    const uint64_t value = word(segment);
    for (int line = segment; line < kSegments; line = (line + 1) | segment)
      lines[lines.size() - kSegments + line].words[place] ^= value;
  }
}

// Returns a bound on the error of the lone kernel with IFMA, in units. A step of n limbs costs each lane less
// than 2n + 1, and a complement 1. No power of x up to the eighth is off by 14n of its last places, and the
// lanes' sums together are below a quarter of their range.
uint64_t FillLone(const Polynomials& polynomials, IsochronousTable& table) {
  constexpr int kLineWords = LoneTable::kLineWords;
  LoneTable& lone = table.lone;
  lone.words = (table.precision + 2 + 63) / 64;
  size_t count = 0;
  ForEachGroup(polynomials, 2, 64, lone.words, [&](size_t k, int words) {
    ++lone.pairs_at[words];
    for (int i = 0; i < 2 * words; ++i) {
      Append(lone.coefficients, count++, [&](int segment) {
        return BitsOf(polynomials[segment], k + 1 - i / words, 64L * (i % words), 64);
      });
    }
  });
  const auto step_error = [](uint64_t limbs) { return kLineWords * (2 * limbs + 1) + 4 * limbs; };
  uint64_t error = step_error(table.limbs) + kLineWords / 2;
  ForEachGroup(polynomials, kLineWords, kLimbBits, table.limbs, [&](size_t k, int limbs) {
    ++lone.groups_at[limbs];
    error += step_error(limbs);
    for (int i = 0; i < kLineWords * limbs; ++i) {
      Append(lone.groups, i, [&](int segment) {
        return BitsOf(polynomials[segment], k + i % kLineWords, long{kLimbBits} * (i / kLineWords),
                      kLimbBits);
      });
    }
  });
  return error;
}

bool HasIfma() {
#ifdef __x86_64__
  return __builtin_cpu_supports("avx512ifma") != 0;
#else
  return false;
#endif
}

// The kernel asks for H(s) only within 1/2 of the middle of a step of the scan. There are at least 5 points,
// so the scale is below 2^31, as a signed factor must be.
uint32_t Scale(size_t points) {
  const long end_sixteenths = kStepSixteenths * static_cast<long>(points - 1) + 16;
  return static_cast<uint32_t>((int64_t{2} * kSegments * 16 << kScaleBits) / end_sixteenths);
}

// All of one length.
Polynomials FitPolynomials(const Width& width, uint32_t scale, int precision) {
  const Rational radius(Integer(1) << kScaleBits, scale);
  Polynomials polynomials;
  size_t terms = 0;
  for (int segment = 0; segment < kSegments; ++segment) {
    polynomials[segment] =
        TailPolynomial(width, radius.mpq() * (2 * segment + 1), radius, precision, kTolerance);
    terms = std::max(terms, polynomials[segment].size());
  }
  for (auto& polynomial : polynomials) polynomial.resize(terms);
  return polynomials;
}

double Log2Above(const mpq_class& value) {
  Ball log(Rational(value), kBoundPrecision);
  arb_log_base_ui(log, log, 2, kBoundPrecision);
  return log.UpperDouble();
}

// Fewer than 2·(points + 1) values of the cdf lie inside the scan, and beyond its last point lies a mass
// `tail` on each side.
//
// Exact inversion with a p of L digits and a 1 moves each value of the cdf by at most 2^-(L+1), and the outer
// values, taken together, need no more than their mass. A draw is undecided if p is below the last threshold,
// or within twice the margin of a value of the cdf.
void FillBounds(const std::vector<double>& points, IsochronousTable& table) {
  const mpq_class values = 2 * (points.size() + 1);
  const mpq_class tail = points.back();
  const mpq_class spacing = mpq_class(1) >> (8L * table.draw_bytes);
  const mpq_class unit = mpq_class(1) >> table.precision;
  table.distance_log2 = Log2Above(values * spacing / 2 + 2 * tail);
  table.undecided_log2 =
      Log2Above(values * (4 * table.margin * unit + spacing) + 2 * (tail + unit + spacing));
}

IsochronousTable LayOut(const Numbers& numbers, int security) {
  IsochronousTable table;
  table.draw_bytes = IsochronousTable::DrawBytes(security);
  table.precision = numbers.precision;
  table.limbs = (numbers.precision + 2 + kLimbBits - 1) / kLimbBits;
  table.windows = (numbers.precision + kWindowBits - 1) / kWindowBits;
  table.has_ifma = HasIfma();
  FillThresholds(numbers.points, table);
  table.scale = Scale(numbers.points.size());
  // The center is cut to one unit, and x to one more, which is at most `radius` ≤ 2σ in s. |H'| < 1/2σ.
  constexpr uint64_t kArgumentError = 2;
  const uint64_t evaluation =
      std::max({FillNarrow(numbers.polynomials, table.precision, table.narrow),
                FillWide(numbers.polynomials, table), FillLone(numbers.polynomials, table)});
  table.margin = kTolerance + numbers.polynomials[0].size() + evaluation + kArgumentError + 1;
  FillBounds(numbers.points, table);
  return table;
}

Numbers Compute(const Width& width, int security) {
  Numbers numbers;
  for (const Ball& point : ScanPoints(width, security)) numbers.points.push_back(point.UpperDouble());
  // The precision sets the speed and the undecided share, never the output. The first guess nearly always
  // does.
  const int guess = security + 13 + static_cast<int>(std::bit_width(numbers.points.size()));
  for (numbers.precision = std::max(guess, 8 * IsochronousTable::DrawBytes(security) + 1);;
       numbers.precision += 2) {
    numbers.polynomials = FitPolynomials(width, Scale(numbers.points.size()), numbers.precision);
    if (LayOut(numbers, security).undecided_log2 <= -security) return numbers;
  }
}

// No address in the kernel depends on a value in the table, so any numbers that LayOut takes are safe.
std::optional<IsochronousTable> Load(const Tables& saved, int security) {
  const Table* points = saved.Find(kSavedPoints, 5, 2048);
  const Table* coefficients = saved.Find(kSavedPolynomials, 1 + kSegments, 1 + 256 * kSegments);
  if (points == nullptr || coefficients == nullptr) return std::nullopt;
  Numbers numbers;
  for (size_t j = 0; j < points->size(); ++j) numbers.points.push_back(points->RealAt(j, 0x1p-400, 0.5));
  const Integer precision = coefficients->LongAt(0);
  const int digits = 8 * IsochronousTable::DrawBytes(security);
  if (precision <= digits || precision >= digits + NarrowPolynomials::kBits) coefficients->RefuseEntry(0);
  numbers.precision = static_cast<int>(precision.get_si());
  if (coefficients->size() % kSegments != 1) coefficients->Refuse("has polynomials of unequal lengths");
  for (size_t i = 1; i < coefficients->size(); ++i) {
    numbers.polynomials[(i - 1) % kSegments].push_back(coefficients->LongAt(i));
  }
  IsochronousTable table = LayOut(numbers, security);
  if (std::max(table.distance_log2, table.undecided_log2) > -security)
    points->Refuse("falls short of the security");
  return table;
}

}  // namespace

IsochronousTable IsochronousTable::Build(const Width& width, int security, const Tables* saved) {
  std::optional<IsochronousTable> table = saved == nullptr ? std::nullopt : Load(*saved, security);
  return table ? *std::move(table) : LayOut(Compute(width, security), security);
}

void IsochronousTable::Save(const Width& width, int security, Tables& tables) {
  const Numbers numbers = Compute(width, security);
  Table& points = tables.Add(kSavedPoints, numbers.points.size(), {.relative = 0x1p-38});
  for (const double point : numbers.points) points.AddReal(point);
  const size_t terms = numbers.polynomials[0].size();
  Table& coefficients = tables.Add(kSavedPolynomials, 1 + terms * kSegments, {.absolute = 1});
  coefficients.AddLong(numbers.precision);
  for (size_t k = 0; k < terms; ++k) {
    for (const auto& polynomial : numbers.polynomials) coefficients.AddLong(polynomial[k]);
  }
}

}  // namespace offcenter::internal
