// Upper bounds on tail probabilities that hold at every sample size, where the normal and χ² limits do not.
// Each returns the natural logarithm of a p-value: under the null law it is at most ln α with probability at
// most α. Internal.
#pragma once

#include <cstdint>
#include <span>

namespace offcenter::internal {

// The p-value of the least of `tests` p-values, however they depend on each other.
double Bonferroni(double log_p, double tests);

// An event's probability and its complement's, since either can be too small to get from the other.
struct Chance {
  double yes;
  double no;
};

// For `count` or more successes, and for a count as far out on either side.
double BinomialExcess(uint64_t count, uint64_t trials, Chance chance);
double Binomial(uint64_t count, uint64_t trials, Chance chance);

// The rest take the counts of independent draws over cells with positive probabilities that sum to 1.

struct ChiSquare {
  double statistic;  // the likelihood-ratio form, 2·Σ count·ln(count/expected)
  double log_p;
};
ChiSquare TestCounts(std::span<const uint64_t> counts, std::span<const double> probabilities);

// Two-sided, for the mean of a score that is given for each cell and is at most 10^4 in size.
double TestMean(std::span<const uint64_t> counts, std::span<const double> probabilities,
                std::span<const double> scores);

// One of the different values that were drawn.
struct Tally {
  uint64_t count;
  double log_chance;  // at least the log of its probability
};

// For draws that favour the values that came before. It holds too if the draws have different laws, or stop
// at a time that depends on them.
double TestClumping(std::span<const Tally> tallies);

// For draws that are several copies of fewer, in any order.
struct Copies {
  uint64_t factor;  // which divides each count
  double log_p;
};
Copies TestCopies(std::span<const Tally> tallies);

// A quadratic form x·A·xᵀ of a lattice Gaussian x that is scaled to σ = 1.
struct QuadraticForm {
  double trace;
  double sum_of_squares;  // of the eigenvalues
  double least;           // bounds the eigenvalues, and is at most 0
  double greatest;        // likewise, and is at least 0
};

// How near a lattice Gaussian is to a continuous one.
struct Smoothness {
  double dimension;
  double steps;  // σ over the longest Gram-Schmidt vector

  // A Gaussian at least scale·σ wide in each direction has, on any coset, 1 ± ε times its mean mass.
  double Epsilon(double scale = 1) const;
};

// Two-sided, for the sum of the form over `count` independent vectors. Needs Epsilon() < 1.
double TestForm(double sum, uint64_t count, const QuadraticForm& form, const Smoothness& smoothness);
// One-sided, for the squared length of the sum of `count` vectors, divided by `count`. If they are parted
// into several `sums`, it is for the total of those quotients.
double TestLengthOfSum(double square, uint64_t count, const Smoothness& smoothness, double sums = 1);
// Two-sided, for the sum of `count` vectors along one unit vector.
double TestAlong(double sum, uint64_t count, const Smoothness& smoothness);

}  // namespace offcenter::internal
