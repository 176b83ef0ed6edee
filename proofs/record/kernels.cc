// Records the vector kernels, from the headers that the library compiles.
#include "offcenter/proofs/record/target.h"

// The target comes first.
#include "offcenter/peikert/methods/klein/lanes-inl.h"
#include "offcenter/peikert/methods/klein/pair_matrix.h"
#include "offcenter/ring/doubles/node-inl.h"
#include "offcenter/ring/limbs/elementwise-inl.h"
#include "offcenter/sampler/cdt/sketch-inl.h"
#include "offcenter/sampler/quantile/coarse_normal.h"
#include "offcenter/sampler/quantile/fine_arithmetic-inl.h"
#include "offcenter/sampler/quantile/narrow_arithmetic-inl.h"

namespace offcenter::proofs {
namespace {

namespace ring = internal::N_RECORDED;
namespace quantile = internal::quantile::N_RECORDED;
using hwy::N_RECORDED::Tag;
using internal::Precision;
using In = const double*;

template <typename Number>
Results Stored(const Number& number) {
  std::vector<double> block(Number::kBlock);
  number.Store(block.data());
  return {block.begin(), block.end()};
}

// The inputs are two numbers and a twiddle.
template <bool kInverse, typename Arithmetic>
Results Butterfly(const Arithmetic& arithmetic, In in) {
  const size_t parts = arithmetic.parts();
  std::vector<double> data(in, in + 2 * parts);
  arithmetic.template Pass<kInverse, false>(data.data(), parts, in + 2 * parts);
  return {data.begin(), data.end()};
}

// The magic number is the last input.
template <size_t kLimbs>
void RecordDoubles(const std::string& name) {
  using Number = ring::DoubleNumber<1, kLimbs>;
  constexpr size_t kSize = Number::kBlock;
  Record(name + ".load", 5,
         [](In in) { return Stored(Number::Of(in[0], in[1], in[4]).PlusLow(in[2], in[3])); });
  Record(name + ".plus", 2 * kSize,
         [](In in) { return Stored(Number::Load(in).Plus(Number::Load(in + kSize))); });
  Record(name + ".minus", 2 * kSize,
         [](In in) { return Stored(Number::Load(in).Minus(Number::Load(in + kSize))); });
  Record(name + ".times", 2 * kSize + 1,
         [](In in) { return Stored(Number::Load(in).Times(Number::Load(in + kSize), in[2 * kSize])); });
  Record(name + ".times_real", 2 * kSize + 1, [](In in) {
    return Stored(Number::Load(in).PlainTimesReal(Number::Load(in + kSize), in[2 * kSize]));
  });
  Record(name + ".plus_product", 3 * kSize + 1, [](In in) {
    return Stored(
        Number::Load(in).PlusProduct(Number::Load(in + kSize), Number::Load(in + 2 * kSize), in[3 * kSize]));
  });
  Record(name + ".split_on_quantum", 3, [](In in) {
    const auto pieces = Number::template Split<true>(in[0], in[1], in[2]);
    return Results{pieces.coarse, pieces.fine, pieces.rest};
  });
  Record(name + ".split", 3, [](In in) {
    const auto pieces = Number::Split(in[0], in[1], in[2]);
    return Results{pieces.coarse, pieces.fine, pieces.rest};
  });
}

// The inputs are the numbers, their twiddles from the first power on, and the magic number.
template <size_t kLimbs, size_t kCount, bool kInverse = false>
void RecordNode(const std::string& name) {
  using Number = ring::DoubleNumber<1, kLimbs>;
  constexpr size_t kMagic = (2 * kCount - 1) * Number::kBlock;
  Record(name + ".node" + std::to_string(kCount) + (kInverse ? ".inverse" : ".forward"), kMagic + 1,
         [](In in) {
           const auto at = [&](size_t i) { return Number::Load(in + i * Number::kBlock); };
           Number x[kCount];
           for (size_t k = 0; k < kCount; ++k) x[k] = at(k);
           ring::Node<Number, kCount>::template Levels<kInverse>(
               x, [&](size_t k) { return at(kCount - 1 + k); }, in[kMagic]);
           Results parts;
           for (const Number& number : x) std::ranges::copy(Stored(number), std::back_inserter(parts));
           return parts;
         });
  if constexpr (!kInverse) RecordNode<kLimbs, kCount, true>(name);
}

// Numbers of kCount limbs, in the radix of `precision`.
template <size_t kCount>
class Limbs {
 public:
  explicit Limbs(Precision precision) : arithmetic_(precision) {}

  template <bool kConjugate>
  Results Times(In in) {
    arithmetic_.Load(in, x_);
    typename Arithmetic::Number product;
    arithmetic_.template Times<kConjugate, false>(x_, in + 2 * kCount, product);
    return Parts(product);
  }

  // The inputs are x, w, what was carried, and what was dropped so far.
  template <bool kConjugate, bool kKeepsRest>
  Results LastColumn(In in) {
    arithmetic_.Load(in, x_);
    auto dropped = Arithmetic::LimbAt(in, 2 * kCount + 1);
    const auto limb = arithmetic_.template Column<kConjugate, false, kKeepsRest>(
        x_, in + 2 * kCount, kCount - 1, Arithmetic::LimbAt(in, 2 * kCount), dropped);
    return {limb.re, limb.im, dropped.re, dropped.im};
  }

  Results Carry(In in) {
    arithmetic_.Load(in, x_);
    std::vector<double> block(2 * kCount);
    arithmetic_.Store(x_, block.data());
    return {block.begin(), block.end()};
  }

  // The inputs are the sum, the term and its scale.
  Results AddShifted(In in, size_t whole_limbs) {
    arithmetic_.Load(in, x_);
    arithmetic_.AddShifted(in + 2 * kCount, whole_limbs, in[4 * kCount], x_);
    return Parts(x_);
  }

 private:
  using Arithmetic = ring::LimbArithmetic<1, kCount>;

  static Results Parts(const typename Arithmetic::Number& number) {
    Results parts;
    for (const auto& limb : number) parts.insert(parts.end(), {limb.re, limb.im});
    return parts;
  }

  Arithmetic arithmetic_;
  typename Arithmetic::Number x_;
};

template <size_t kCount>
void RecordWholeProduct() {
  const std::string name = "limbs." + std::to_string(kCount);
  Limbs<kCount> limbs({kCount});
  Record(name + ".times", 4 * kCount, [&](In in) { return limbs.template Times<false>(in); });
  Record(name + ".times_conjugate", 4 * kCount, [&](In in) { return limbs.template Times<true>(in); });
}

void RecordLimbSteps(Precision precision) {
  const std::string name = "radix." + std::to_string(precision.digit_bits());
  Limbs<2> two(precision);
  Limbs<3> three(precision);
  Record(name + ".column", 12, [&](In in) { return two.LastColumn<false, true>(in); });
  Record(name + ".column_conjugate", 12, [&](In in) { return two.LastColumn<true, true>(in); });
  Record(name + ".last_column", 12, [&](In in) { return two.LastColumn<false, false>(in); });
  Record(name + ".last_column_conjugate", 12, [&](In in) { return two.LastColumn<true, false>(in); });
  Record(name + ".carry", 6, [&](In in) { return three.Carry(in); });
  for (const size_t whole_limbs : {0, 1}) {
    Record(name + ".add_shifted." + std::to_string(whole_limbs), 13,
           [&](In in) { return three.AddShifted(in, whole_limbs); });
  }
}

void RecordLimbs() {
  RecordWholeProduct<3>();
  RecordWholeProduct<4>();
  for (size_t limbs = internal::kLeastDigits.limbs; limbs <= Precision::kMaxLimbs; ++limbs) {
    const Precision precision = {limbs};
    Row("precision", {{"limbs", limbs}, {"bits", precision.digit_bits()}});
    if (limbs == 3 || precision.digit_bits() != Precision{limbs - 1}.digit_bits()) RecordLimbSteps(precision);
  }
  constexpr Precision kThree = {3};
  const ring::LimbArithmetic<1, 3> arithmetic(kThree);
  Record("limbs.3.forward", 18, [&](In in) { return Butterfly<false>(arithmetic, in); });
  Record("limbs.3.inverse", 18, [&](In in) { return Butterfly<true>(arithmetic, in); });
  // sum + x·w/8R.
  Record("limbs.3.multiply_add", 18, [&](In in) {
    std::vector<double> sum(in, in + 6);
    ring::MultiplyLimbs<1, 3>(in + 6, in + 12, 1, kThree.digit_bits() + 3, true, kThree, sum.data());
    return Results(sum.begin(), sum.end());
  });
}

void RecordLadder() {
  const Tag d;
  Record("series.deviation", 3, [&](In in) {
    const auto a = quantile::EncloseDeviation(d, in[0], in[1], in[2]);
    return Results{a.middle, a.radius};
  });
  Record("series.offset", 3, [&](In in) {
    const auto y = quantile::EncloseOffset(d, in[0], quantile::Interval<Tag>{in[1], in[2]});
    return Results{y.middle, y.radius};
  });
  Record("series.round", 3, [&](In in) {
    const auto sum = quantile::RoundSum(d, in[0], {in[1], in[2]});
    return Results{sum.whole, sum.nearest, sum.reach};
  });
  Record("narrow.exp", 1, [&](In in) { return Results{quantile::ExpOfMinus(d, in[0])}; });
  Record("narrow.sums", 2, [&](In in) {
    Recorded ups[quantile::kReach + 1];
    Recorded downs[quantile::kReach + 1];
    quantile::SumWeights(d, in[0], in[1], ups, downs);
    Results sums(std::rbegin(downs), std::rend(downs));
    sums.insert(sums.end(), std::begin(ups), std::end(ups));
    return sums;
  });
  Record("fine.higher_terms", 2, [&](In in) { return Results{quantile::HigherTerms(d, in[0], in[1])}; });
  Record("fine.deviation", 6, [&](In in) {
    const auto a = quantile::EncloseDeviation(d, {in[0], in[1]}, {in[2], in[3]}, {in[4], in[5]});
    return Results{a.high, a.low, a.radius};
  });
  Record("fine.offset", 5, [&](In in) {
    const auto y = quantile::EncloseOffset(d, {in[0], in[1]}, quantile::Enclosure<Tag>{in[2], in[3], in[4]});
    return Results{y.high, y.low, y.radius};
  });
  Record("fine.round", 3, [&](In in) {
    const auto rounded = quantile::RoundRest(d, in[0], {0, in[1], in[2]});
    return Results{rounded.nearest, rounded.margin};
  });
  namespace series = internal::quantile::series;
  Row("series", {{"least_sigma", series::kLeastSigma},
                 {"remainder_offset", series::kRemainderOffset},
                 {"remainder_scale", series::kRemainderScale},
                 {"quartic_error", series::kQuarticError},
                 {"rounder", internal::kUnitMagic},
                 {"slope_in_sigma", series::kSlopeInSigma}});
  using internal::quantile::CoarseNormal;
  Row("coarse", {{"error", CoarseNormal::kError},
                 {"rounding", CoarseNormal::kOffsetRounding},
                 {"reach", CoarseNormal::kReach}});
}

// The inputs are x and the coefficients.
void RecordSketch() {
  namespace cdt = internal::cdt;
  Row("sketch", {{"degree", cdt::Sketch::kDegree}});
  Record("sketch", cdt::Sketch::kDegree + 2, [](In in) {
    return Results{cdt::N_RECORDED::EvaluateSketch(Recorded(in[0]), [&](size_t k) { return in[1 + k]; })};
  });
}

void RecordKlein() {
  using Pair = internal::klein::N_RECORDED::Real<Tag, true>;
  const auto record = [](const std::string& name, const std::function<Pair(Pair, Pair, Pair)>& operation) {
    Record("klein." + name, 6, [&](In in) {
      const Pair result = operation(Pair::Load(in, 1), Pair::Load(in + 2, 1), Pair::Load(in + 4, 1));
      return Results{result.high, result.low};
    });
  };
  record("sum", [](Pair a, Pair b, Pair /*c*/) { return a + b; });
  record("difference", [](Pair a, Pair b, Pair /*c*/) { return a - b; });
  record("product", [](Pair a, Pair b, Pair /*c*/) { return a * b; });
  record("raw_product", [](Pair a, Pair b, Pair /*c*/) { return Pair::Product(a, b); });
  record("plus", [](Pair a, Pair b, Pair c) { return c.Plus(a, b); });
  record("minus", [](Pair a, Pair b, Pair c) { return c.Minus(a, b); });
  Row("klein", {{"roundoff", internal::klein::Roundoff(internal::klein::Arithmetic::kPaired)}});
}

}  // namespace

void RecordKernels() {
  RecordDoubles<1>("plain");
  RecordDoubles<2>("paired");
  Record("paired.carry", 5, [](In in) { return Stored(ring::DoubleNumber<1, 2>::Load(in).Carried(in[4])); });
  RecordNode<1, 2>("plain");
  RecordNode<1, 4>("plain");
  RecordNode<1, 8>("plain");
  RecordNode<2, 2>("paired");
  RecordNode<2, 4>("paired");
  Row("node", {{"diagonal", ring::kDiagonal}});
  Row("split", {{"unit_magic", internal::kUnitMagic}});
  RecordLimbs();
  RecordLadder();
  RecordKlein();
  RecordSketch();
}

}  // namespace offcenter::proofs
