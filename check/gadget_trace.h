// Looks for a gadget trapdoor in the second moments of its preimages. Each test is one quadratic form, shaped
// like what a likely fault adds to the covariance, and summed over all slots. Internal.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "offcenter/check/bounds.h"
#include "offcenter/check/findings.h"
#include "offcenter/check/fourier.h"
#include "offcenter/peikert/gadget/gadget_key.h"

namespace offcenter::internal {

class Trace {
 public:
  // `singular` bounds the greatest singular value of R.
  Trace(const GadgetKey& key, double singular, double top_sigma, double bottom_sigma);

  // Takes each coefficient over its σ. An extension's may follow.
  void Add(std::span<const double> x);

  // Both need a vector, and the tests need smoothness.Epsilon() < 1.
  std::vector<Finding> Test(const Smoothness& smoothness) const;
  std::vector<CheckReport::Bar> Bars() const;

 private:
  using Matrix = std::vector<Complex>;  // t×t, by rows

  // A form's law, and its sum over the vectors so far.
  struct Statistic {
    QuadraticForm form = {};
    double sum = 0;
  };

  const Complex* RowOf(size_t slot, size_t row) const { return &r_[(slot * top_ + row) * bottom_]; }
  Matrix Gram(size_t slot) const;
  Matrix RootFault(const Matrix& gram) const;
  void DescribeDigitForms();
  void AddTopForm(size_t slot, const Matrix& matrix, Statistic& statistic) const;
  void TestLean(const Statistic& statistic, const char* shape, double tests, const Smoothness& smoothness,
                Finding& worst) const;
  Finding TestTopShape(const Smoothness& smoothness) const;
  Finding TestTopEntries(const Smoothness& smoothness) const;
  Finding TestDigits(const Smoothness& smoothness) const;

  size_t degree_, slots_, top_, bottom_, digits_;
  double base_, singular_, top_sigma_, bottom_sigma_;
  double parts_;  // the real dimension of a slot: 2, or 1 at N = 1
  Fourier fourier_;
  std::vector<Complex> r_;  // slot by slot
  // The gadget lattice's unit Gram-Schmidt vectors, along which its sampler's steps draw. The first is g's.
  std::vector<std::vector<double>> directions_;

  uint64_t count_ = 0;
  std::vector<Complex> top_products_;  // x₁·x₁* in each slot
  Statistic cross_[2];                 // x₁*·R·x₂, for the real and the imaginary part of R
  std::vector<Statistic> steps_;       // ‖u·[R; I]*·x‖² for each direction u
};

}  // namespace offcenter::internal
