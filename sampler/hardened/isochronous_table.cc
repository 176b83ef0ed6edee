#include "offcenter/sampler/hardened/isochronous_table.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

#include "offcenter/sampler/hardened/ahead_plan.h"
#include "offcenter/sampler/hardened/tail_polynomial.h"

namespace offcenter::internal {
namespace {

constexpr long kBoundPrecision = 64;
// What a polynomial may miss H by, in units. It is of the size of the rounding errors.
constexpr long kTolerance = 256;
// The center is cut to one unit, and x to one more, which is at most `radius` ≤ 2σ in s. |H'| < 1/2σ.
constexpr uint64_t kArgumentError = 2;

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

Integer UnitsAbove(double point, const TailTable& table) {
  return Rational(mpq_class(point) << table.precision).Floor() + 1;
}

// A threshold has at least 14 bits, so it is within 2^-13 of its H, relatively, while moving s by 1/64
// changes H by more than 2^-12.5 for σ ≤ 64. So the scan places the s with H(s) = p to within 15/32 + 1/64 <
// 1/2. Only the last threshold may have fewer bits; it errs upward, which leaves more draws undecided.
void FillThresholds(const std::vector<double>& points, TailTable& table) {
  for (const double point : points) {
    const Integer units = UnitsAbove(point, table);
    const auto bits = static_cast<int>(BitLength(units));
    const int window = std::max(0, bits - kKeyBits - 1) / kWindowBits;
    table.thresholds.push_back(Integer(units >> (long{kWindowBits} * window)).get_ui());
    ++table.thresholds_at[window];
  }
  const uint64_t* threshold = table.thresholds.data();
  for (int window = table.windows - 1; window >= 0; --window) {
    if (const int count = table.thresholds_at[window]; count > TailTable::kMostScanned)
      table.runs_at[window] = Runs({threshold, threshold + count});
    threshold += table.thresholds_at[window];
  }
}

// A key misses its number by less than one part in 2^22, which the scan's slack covers.
void FillKeys(const std::vector<double>& points, IsochronousTable& table) {
  constexpr int kDigits = LoneTable::kKeyDigits;
  constexpr size_t kLineKeys = std::tuple_size_v<decltype(LoneTable::Keys::keys)>;
  table.lone.thresholds.resize((points.size() + kLineKeys - 1) / kLineKeys);
  for (size_t j = 0; j < points.size(); ++j) {
    const Integer units = UnitsAbove(points[j], table);
    const auto bits = static_cast<long>(BitLength(units));
    table.lone.thresholds[j / kLineKeys].keys[j % kLineKeys] =
        static_cast<int32_t>(((bits - 1) << (kDigits - 1)) + Integer(units << kDigits >> bits).get_si());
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

// What one step of Horner's rule in y = x² costs, in units. With n limbs or words, that is less than 2n + 1
// by itself. Its y is off by less than 2n of its last places, times a sum below a quarter of its range.
uint64_t StepError(uint64_t limbs) { return 2 * limbs + 1 + (limbs + 1) / 2; }

// Returns a bound on the error of wide_horner-inl.h, in units.
uint64_t FillWide(const Polynomials& polynomials, TailTable& table) {
  uint64_t error = StepError(table.limbs);
  ForEachGroup(polynomials, 2, kLimbBits, table.limbs, [&](size_t k, int limbs) {
    ++table.wide.pairs_at[limbs];
    error += 2 * StepError(limbs);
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

// Returns a bound on the error of the lone kernel either way, in units. With IFMA a step of n limbs costs
// each lane less than 2n + 1, and a complement 1. No power of x up to the eighth is off by 14n of its last
// places, and the lanes' sums together are below a quarter of their range.
uint64_t FillLone(const Polynomials& polynomials, IsochronousTable& table) {
  constexpr int kLineWords = LoneTable::kLineWords;
  LoneTable& lone = table.lone;
  lone.words = (table.precision + 2 + 63) / 64;
  size_t count = 0;
  uint64_t in_words = StepError(lone.words);
  ForEachGroup(polynomials, 2, 64, lone.words, [&](size_t k, int words) {
    ++lone.pairs_at[words];
    in_words += 2 * StepError(words);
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
  return std::max(error, in_words);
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

void PadToOneLength(Polynomials& polynomials) {
  size_t terms = 0;
  for (const auto& polynomial : polynomials) terms = std::max(terms, polynomial.size());
  for (auto& polynomial : polynomials) polynomial.resize(terms);
}

Polynomials FitPolynomials(const Width& width, uint32_t scale, int precision) {
  const Rational radius(Integer(1) << kScaleBits, scale);
  Polynomials polynomials;
  for (int segment = 0; segment < kSegments; ++segment) {
    polynomials[segment] =
        TailPolynomial(width, radius.mpq() * (2 * segment + 1), radius, precision, kTolerance);
  }
  PadToOneLength(polynomials);
  return polynomials;
}

double Log2Above(const mpq_class& value) {
  Ball log(Rational(value), kBoundPrecision);
  arb_log_base_ui(log, log, 2, kBoundPrecision);
  return log.UpperDouble();
}

// Fewer than this many values of the cdf lie inside the scan. Beyond its last point lies that point's mass on
// each side.
mpq_class Values(const Numbers& numbers) { return 2 * (numbers.points.size() + 1); }

mpq_class Spacing(const TailTable& table) { return mpq_class(1) >> (8L * table.draw_bytes); }

// Exact inversion with a p of L digits and a 1 moves each value of the cdf by at most 2^-(L+1), and the outer
// values, taken together, need no more than their mass.
mpq_class Distance(const Numbers& numbers, const TailTable& table) {
  return Values(numbers) * Spacing(table) / 2 + 2 * mpq_class(numbers.points.back());
}

// A draw is undecided if p is below the last threshold, or within twice the margin of a value of the cdf.
mpq_class UndecidedShare(const Numbers& numbers, const TailTable& table) {
  const mpq_class unit = mpq_class(1) >> table.precision;
  return Values(numbers) * (4 * table.margin * unit + Spacing(table)) +
         2 * (mpq_class(numbers.points.back()) + unit + Spacing(table));
}

// What the polynomials miss H by, in units.
uint64_t FitError(const Numbers& numbers) { return kTolerance + numbers.polynomials[0].size(); }

// Fills in all but the margin, and returns a bound on the error of either evaluation.
uint64_t FillTails(const Numbers& numbers, int security, uint32_t scale, TailTable& table) {
  table.draw_bytes = IsochronousTable::DrawBytes(security);
  table.precision = numbers.precision;
  table.limbs = (numbers.precision + 2 + kLimbBits - 1) / kLimbBits;
  table.windows = (numbers.precision + kWindowBits - 1) / kWindowBits;
  table.has_ifma = HasIfma();
  table.scale = scale;
  FillThresholds(numbers.points, table);
  table.wide.error = FillWide(numbers.polynomials, table);
  return std::max(FillNarrow(numbers.polynomials, table.precision, table.narrow), table.wide.error);
}

// The same numbers in one limb. Fewer terms cost kTolerance, and rounding each coefficient 1. All points but
// the last keep 14 bits.
Numbers Coarsen(const Numbers& numbers) {
  Numbers coarse = {.points = {}, .precision = kLimbBits - 2, .polynomials = {}};
  for (const double point : numbers.points) {
    coarse.points.push_back(point);
    if (std::ldexp(point, coarse.precision) < 0x1p13) break;
  }
  const long cut = numbers.precision - coarse.precision;
  for (int segment = 0; segment < kSegments; ++segment) {
    for (const Integer& coefficient : Economize(numbers.polynomials[segment], Integer(kTolerance) << cut))
      coarse.polynomials[segment].emplace_back(coefficient >> cut);
  }
  PadToOneLength(coarse.polynomials);
  return coarse;
}

// Takes the fewest slots with which the sieve adds at most `allowed` to the undecided share, and returns what
// it adds. The coarse table leaves each draw undecided with a probability of at most e, whatever the other
// draws do. Such a draw finds no slot only if K of the N others in its stretch are undecided too, and all
// that has a probability below e·(N·e)^K/K!.
mpq_class FillSieve(const Numbers& numbers, int security, const mpq_class& allowed, IsochronousTable& table) {
  const Numbers coarse = Coarsen(numbers);
  Sieve& sieve = table.sieve;
  // One unit each for the full table's own error, for the cut of p, and for a center that is 2^-50 off.
  sieve.coarse.margin =
      FitError(coarse) + FillTails(coarse, security, table.scale, sieve.coarse) + kArgumentError + 3 + 1;
  const mpq_class each = UndecidedShare(coarse, sieve.coarse);
  mpq_class overflow = each;
  for (sieve.slots = 1; sieve.slots <= Sieve::kMostSlots; ++sieve.slots) {
    overflow *= each * (Sieve::kMostRows * Sieve::kRowDraws) / sieve.slots;
    if (overflow <= allowed) return overflow;
  }
  sieve.slots = 0;
  return 0;
}

// All that sets the table's precision.
IsochronousTable LayOut(const Numbers& numbers, int security) {
  IsochronousTable table;
  const uint64_t evaluation = FillTails(numbers, security, Scale(numbers.points.size()), table);
  FillKeys(numbers.points, table);
  table.margin =
      FitError(numbers) + std::max(evaluation, FillLone(numbers.polynomials, table)) + kArgumentError + 1;
  table.distance_log2 = Log2Above(Distance(numbers, table));
  table.undecided_log2 = Log2Above(UndecidedShare(numbers, table));
  return table;
}

// They take only what the table has to spare of its security.
void AddShortcuts(const Numbers& numbers, const Width& width, int security, IsochronousTable& table) {
  const mpq_class undecided = UndecidedShare(numbers, table);
  const mpq_class allowed = std::min<mpq_class>(undecided / 16, ((mpq_class(1) >> security) - undecided) / 2);
  table.undecided_log2 = Log2Above(undecided + FillSieve(numbers, security, allowed, table));
  table.ahead = PlanAhead(width, security, table, numbers.polynomials, FitError(numbers),
                          FitError(numbers) + table.wide.error + kArgumentError);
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
std::optional<IsochronousTable> Load(const Tables& saved, const Width& width, int security) {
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
  AddShortcuts(numbers, width, security, table);
  return table;
}

}  // namespace

IsochronousTable IsochronousTable::Build(const Width& width, int security, const Tables* saved) {
  std::optional<IsochronousTable> table = saved == nullptr ? std::nullopt : Load(*saved, width, security);
  if (!table) {
    const Numbers numbers = Compute(width, security);
    table = LayOut(numbers, security);
    AddShortcuts(numbers, width, security, *table);
  }
  return *std::move(table);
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
