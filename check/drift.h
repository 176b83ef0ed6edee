// Tests that the center and the width stay the same all through a file. Internal.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "offcenter/check/bounds.h"
#include "offcenter/check/findings.h"

namespace offcenter::internal {

// It sums the samples over stretches of 2, 4, 8, … and over every p-th place, as threads or lanes fill them.
class Drift {
 public:
  // Takes (v - c)/σ of a Gaussian with that smoothness, as `size` numbers.
  Drift(size_t size, const Smoothness& smoothness);
  // Takes a score y, which messages call `name`, with E exp(t·y) ≤ exp(t²/2) for all t.
  explicit Drift(std::string name);

  void Add(std::span<const double> x);
  Finding Test(const std::string& noun) const;

 private:
  struct Sum {
    void Add(std::span<const double> x, double more_squares, uint64_t more);
    // ‖total‖²/count, which is at most like a χ² variable.
    double Lean() const;

    std::vector<double> total;
    double squares = 0;
    uint64_t count = 0;
  };

  struct Extreme {
    double value;
    uint64_t end = 0;
  };

  // The stretches of one length.
  struct Level {
    Sum open;  // the whole stretches of half the length that are not yet in one of these
    double leans = 0;
    Extreme lean{-1};
    Extreme widest{-1};
    Extreme narrowest{1e300};
  };

  // Each tests one set of places, as one of `tests`.
  void TestLean(double lean, uint64_t count, double tests, const std::string& places, Finding& worst) const;
  void TestSpread(double squares, uint64_t count, double tests, const std::string& places,
                  Finding& worst) const;
  void TestStretches(const std::string& noun, Finding& worst) const;
  void TestLanes(const std::string& noun, Finding& worst) const;

  Smoothness smoothness_;
  std::string name_;  // empty for a Gaussian
  std::vector<Level> levels_;
  std::vector<Sum> lanes_;
  uint64_t count_ = 0;
};

}  // namespace offcenter::internal
