// Looks for a gadget trapdoor in the second moments of its preimages. Each test is one quadratic form, shaped
// like what a likely fault adds to the covariance, and summed over all slots. Internal.
#pragma once

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <string>
#include <vector>

#include "offcenter/check/gadget_moments.h"
#include "offcenter/check/slot_forms.h"
#include "offcenter/peikert/gadget/gadget_key.h"

namespace offcenter::internal {

// One step of the gadget sampler, which draws along the unit vector u.
struct GadgetStep {
  // For the kept digits of one row.
  Complex Along(const Complex* digits) const {
    return std::inner_product(u.begin(), u.end(), digits + first, Complex());
  }

  std::string label;
  std::string name;
  size_t first;  // the digit where u starts
  std::vector<double> u;
  FormSum statistic = {};  // ‖u·[R; I]*·x‖²
};

// Under dropped digits, R's first d rows are scaled from the first width to the top's. What the tag adds to
// them is for gadget_tags.h.
class Trace {
 public:
  // `singular` bounds the greatest singular value of R.
  Trace(const GadgetKey& key, double singular, const BlockSigmas& sigmas);

  // Takes each coefficient over its σ. An extension's may follow.
  void Add(std::span<const double> x);

  // Both need a vector, and the tests need smoothness.Epsilon() < 1.
  std::vector<Finding> Test(const Smoothness& smoothness) const;
  std::vector<CheckReport::Bar> Bars() const;

 private:
  using Matrix = std::vector<Complex>;  // t×t, by rows

  const Complex* RowOf(size_t slot, size_t row) const { return &r_[(slot * top_ + row) * bottom_]; }
  Matrix Gram(size_t slot) const;
  Matrix RootFault(const Matrix& gram) const;
  void DescribeDigitForms();
  void AddTopForm(size_t slot, const Matrix& matrix, FormSum& statistic) const;
  Finding TestTopShape(const Smoothness& smoothness) const;
  Finding TestTopEntries(const Smoothness& smoothness) const;
  Finding TestDigits(const Smoothness& smoothness) const;

  size_t degree_, slots_, first_, top_, bottom_, digits_;
  double base_, singular_, top_sigma_, bottom_sigma_;
  double parts_;  // the real dimension of a slot: 2, or 1 at N = 1
  Fourier fourier_;
  std::vector<size_t> columns_;  // the key's, in the order I ⊗ g
  std::vector<Complex> r_;       // slot by slot, in that order
  std::vector<GadgetStep> steps_;

  uint64_t count_ = 0;
  std::vector<Complex> top_products_;  // x₁·x₁* in each slot
  FormSum cross_[2];                   // x₁*·R·x₂, for the real and the imaginary part of R
};

}  // namespace offcenter::internal
