// Tabulates the transform's error models, by calling them. Each argument is 0 in half of the rows, so no term
// of a bound can hide behind a larger one.
#include "offcenter/proofs/record/recorded.h"
#include "offcenter/ring/doubles/transform.cc"
#include "offcenter/ring/limbs/constants.h"

namespace offcenter::proofs {
namespace {

using namespace internal;
using Arguments = std::vector<double>;

// Calls `row` with a count n and each way to make some of the arguments 0.
void ForEachRow(size_t arguments, const std::function<void(size_t, const Arguments&)>& row,
                const std::vector<size_t>& counts = {2, 4, 64}) {
  for (const size_t n : counts) {
    for (size_t chosen = 0; chosen < size_t{1} << arguments; ++chosen) {
      Arguments values(arguments);
      for (size_t i = 0; i < arguments; ++i) values[i] = static_cast<double>((chosen >> i & 1) * (i + 2));
      row(n, values);
    }
  }
}

// The arguments go by their places, as a0, a1 and so on.
void Tabulate(const std::string& table, size_t n, const Arguments& x,
              std::initializer_list<std::pair<const char*, long double>> results) {
  std::string head = table + " n=" + std::to_string(n);
  for (size_t i = 0; i < x.size(); ++i) head += " a" + std::to_string(i) + '=' + std::to_string(x[i]);
  Row(head, results);
}

void RecordPlain() {
  const auto row = [](const char* table, size_t n, const Arguments& x, const PlainBounds& b) {
    Tabulate(table, n, x, {{"high", b.high}, {"error", b.error}, {"radius", b.Radius()}});
  };
  // With norms that are too large to count.
  const auto peak_row = [](const char* table, size_t n, const Arguments& x, const PlainBounds& b) {
    Tabulate(table, n, x,
             {{"peak", b.peak}, {"peak_error", b.peak_error}, {"size", b.size()}, {"radius", b.Radius()}});
  };
  ForEachRow(7, [&](size_t n, const Arguments& x) {
    PlainBounds sum = {0x1p40, 0x1p40, x[0], x[1]};
    sum.AddTerm({x[2], x[3]}, {.norm = x[4], .error = x[5], .error_norm = x[6] == 0 ? HUGE_VAL : x[6]}, n);
    peak_row("plain.peak_term", n, x, sum);
  });
  // The passes depend on n and on the lanes.
  std::vector<size_t> counts;
  for (int levels = 1; levels <= 20; ++levels) {
    counts.push_back(size_t{1} << levels);
    for (int in_lanes = 0; in_lanes <= std::min(3, levels / 2); ++in_lanes) {
      int passes[4] = {};
      for (int left : {levels - in_lanes, in_lanes}) {
        for (int pass = 0; left > 0; left -= pass)
          ++passes[pass = FirstLevels(left, MostLevels(1, size_t{1} << in_lanes))];
      }
      Row("plain.passes", {{"n", counts.back()}, {"2", passes[1]}, {"4", passes[2]}, {"8", passes[3]}});
    }
  }
  ForEachRow(
      2,
      [&](size_t n, const Arguments& x) {
        PlainBounds bounds = {0x1p40, 0x1p40, x[0], x[1]};
        bounds.AddLevels(n);
        peak_row("plain.peak_levels", n, x, bounds);
      },
      counts);
  ForEachRow(1, [&](size_t n, const Arguments& x) {
    row("plain.load", n, x, PlainBounds::OfCoefficients(x[0], n));
  });
  ForEachRow(6, [&](size_t n, const Arguments& x) {
    PlainBounds sum = {x[0], x[1]};
    sum.AddTerm({x[2], x[3]}, {.largest = x[4], .error = x[5]}, n);
    row("plain.term", n, x, sum);
  });
  ForEachRow(
      2,
      [&](size_t n, const Arguments& x) {
        PlainBounds bounds = {x[0], x[1]};
        bounds.AddLevels(n);
        row("plain.levels", n, x, bounds);
      },
      counts);
}

void RecordPaired() {
  const auto row = [](const char* table, size_t n, const Arguments& x, const PairedBounds& b) {
    Tabulate(table, n, x,
             {{"step", b.step},
              {"high", b.high},
              {"low", b.low},
              {"error", b.error},
              {"one_norm", b.one_norm},
              {"radius", b.Radius()}});
  };
  ForEachRow(1, [&](size_t n, const Arguments& x) {
    row("paired.load", n, x, PairedBounds::OfCoefficients(x[0], n));
  });
  ForEachRow(9, [&](size_t n, const Arguments& x) {
    PairedBounds sum = {x[0], x[1], x[2], x[3]};
    sum.AddTerm({0, x[4], x[5], x[6]}, {.largest = x[7], .error = x[8]}, n);
    row("paired.term", n, x, sum);
  });
  ForEachRow(4, [&](size_t n, const Arguments& x) {
    PairedBounds bounds = {x[0], x[1], x[2], x[3]};
    bounds.AddLevels(n);
    row("paired.levels", n, x, bounds);
    bounds = {x[0], x[1], x[2], x[3]};
    bounds.Carry(n);
    row("paired.carried", n, x, bounds);
  });
}

// The least size at which a split gives up, among the powers of two.
double LimitOf(const std::function<double(double)>& radius) {
  double size = 1;
  while (size < 0x1p400 && radius(size) < 1) size *= 2;
  return size;
}

void RecordLimbs() {
  // Each ulp is 1.
  const auto bounds_with = [](Precision precision, double norm, double error) {
    return LimbBounds{precision, precision.total_bits(), norm, error};
  };
  const auto row = [](const char* table, size_t n, const Arguments& x, const LimbBounds& b) {
    Tabulate(table, n, x,
             {{"limbs", b.precision.limbs},
              {"ulp", b.ulp()},
              {"norm", b.norm},
              {"error", b.error},
              {"one_norm", b.one_norm},
              {"radius", b.Radius()}});
  };
  ForEachRow(2, [&](size_t n, const Arguments& x) {
    row("limbs.load", n, x, LimbBounds::OfCoefficients(kLeastDigits, x[0], x[1], n));
  });
  for (Precision precision = kLeastDigits; precision.limbs <= Precision::kMaxLimbs; ++precision.limbs) {
    // Only the rounding depends on the number of limbs.
    const bool is_first = precision == kLeastDigits;
    ForEachRow(is_first ? 6 : 0, [&](size_t n, Arguments x) {
      x.resize(6);
      LimbBounds sum = bounds_with(precision, x[0], x[1]);
      sum.AddTerm(bounds_with(precision, x[2], x[3]), {.largest = x[4], .error = x[5]}, n);
      row("limbs.term", n, x, sum);
    });
    ForEachRow(is_first ? 2 : 0, [&](size_t n, Arguments x) {
      x.resize(2);
      LimbBounds bounds = bounds_with(precision, x[0], x[1]);
      bounds.AddLevels(n);
      row("limbs.levels", n, x, bounds);
    });
  }
  Row("limbs", {{"radius_bits", kRadiusBits}, {"factor_error", kFactorError}});
}

}  // namespace

void RecordBounds() {
  RecordPlain();
  RecordPaired();
  RecordLimbs();
  // The quantum is least, for its size, just under a power of two.
  const double size = std::nextafter(0x1p60, 0.0);
  Row("doubles", {{"magic", Magic(1)},
                  {"root_error", kRootError},
                  {"quanta", size / QuantumFor(size)},
                  {"plain_limit", LimitOf([](double high) {
                     return PlainBounds{high, 0}.Radius();
                   })},
                  {"low_limit", LimitOf([](double low) {
                     return PairedBounds{1, 0, low}.Radius();
                   })}});
}

}  // namespace offcenter::proofs
