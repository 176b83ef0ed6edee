// Records the scalar steps. They are private to their sources, so it includes those. The linker drops all
// that is not called from here.
#include "offcenter/proofs/record/recorded.h"
#include "offcenter/sampler/cdt/double_cdf.cc"
#include "offcenter/sampler/cdt/options.h"
#include "offcenter/sampler/cdt/sketch.cc"
#include "offcenter/sampler/cdt/taylor_table.cc"
#include "offcenter/sampler/quantile/sum_step.cc"
#include "offcenter/sampler/ziggurat/curve.cc"
#include "offcenter/sampler/ziggurat/height_check.cc"

namespace offcenter::proofs {
namespace {

using In = const double*;

// σ = 0.1 takes so many.
constexpr int kMostSquarings = 9;

void RecordShareError(int64_t reach, int squarings) {
  const double error = internal::cdt::ShareError(reach, squarings);
  Row("lazy.error", {{"reach", reach}, {"squarings", squarings}, {"error", error}});
}

void RecordLazy() {
  namespace cdt = internal::cdt;
  Row("lazy", {{"greatest_rate", cdt::kGreatestRate},
               {"tail", cdt::kEstimateTail},
               {"reach_at_million", cdt::EstimateReach(1e6)}});
  // σ = 1024 has the longest sums.
  for (int squarings = 0; squarings <= kMostSquarings; ++squarings) {
    Record("lazy.tilt." + std::to_string(squarings), 2,
           [&](In in) { return Results{cdt::Tilt<Recorded>(in[0], in[1], squarings)}; });
    for (const int64_t reach : {int64_t{1}, int64_t{2}, int64_t{50}, cdt::EstimateReach(1024)})
      RecordShareError(reach, squarings);
  }
  for (const int reach : {1, 2, 9}) {
    Record("lazy.shares." + std::to_string(reach), reach + 2, [&](In in) {
      Results shares;
      for (int last = -reach - 1; last <= reach; ++last)
        shares.push_back(cdt::ShareUpTo<Recorded>(last, {in + 1, in + reach + 2}, in[0]));
      return shares;
    });
  }
}

void RecordTaylor() {
  namespace cdt = internal::cdt;
  Row("taylor", {{"position_error", cdt::kPositionError}});
  Record("taylor.position", 2, [](In in) {
    return Results{cdt::Position<Recorded>(in[0], in[1], false), cdt::Position<Recorded>(in[0], in[1], true)};
  });
  for (int degree = 1; degree <= CdtOptions::kMaxDegree; ++degree) {
    Row("taylor.error", {{"degree", degree}, {"error", cdt::TermError(degree)}});
    Record("taylor.evaluate." + std::to_string(degree), degree + 2, [&](In in) {
      return Results{cdt::Evaluate<Recorded>(in + 1, degree + 1, in[0], false),
                     cdt::Evaluate<Recorded>(in + 1, degree + 1, in[0], true)};
    });
  }
}

// The errors that the two estimates report, once they are built.
void RecordReportedErrors() {
  namespace cdt = internal::cdt;
  for (const double sigma : {0.125, 1.0, 3.0, 40.0}) {
    const cdt::DoubleCdf lazy(Width::Sigma(sigma));
    const auto reach = static_cast<int64_t>(lazy.bytes() / sizeof(double)) - 1;
    for (int squarings = 0; squarings <= kMostSquarings; ++squarings) RecordShareError(reach, squarings);
    Row("lazy.built", {{"sigma", sigma}, {"reach", reach}, {"error", lazy.error()}});
    for (const int centers : {1, 16}) {
      for (const int degree : {1, 4, CdtOptions::kMaxDegree}) {
        const cdt::TaylorTable taylor(Width::Sigma(sigma), centers, degree, nullptr);
        Row("taylor.built", {{"sigma", sigma},
                             {"centers", centers},
                             {"degree", degree},
                             {"reach", taylor.bytes() / sizeof(double) / centers / (degree + 1)},
                             {"error", taylor.error()}});
      }
    }
  }
}

// The inputs are the coefficients, and then the two bounds of each bucket.
void RecordSketchRadius() {
  namespace cdt = internal::cdt;
  struct Span {
    Recorded low, high;
  };
  for (const size_t first : {1, 2, 4, 32}) {
    Row("sketch.segment", {{"first", first}});
    Record("sketch.radius." + std::to_string(first), cdt::kTerms + 2 * first, [&](In in) {
      const auto span_of = [&](size_t bucket) {
        const In bounds = in + cdt::kTerms + 2 * (bucket - first);
        return Span{bounds[0], bounds[1]};
      };
      return Results{cdt::Radius<Recorded>(span_of, first, Results(in, in + cdt::kTerms))};
    });
  }
}

// What Fit stores for a table of logarithms, whose slack is far above any rounding.
void RecordSketchFit() {
  namespace cdt = internal::cdt;
  using cdt::Buckets;
  constexpr size_t kHalf = size_t{1} << (cdt::Sketch::kSegments - 1);
  constexpr int64_t kSlack = 100;
  std::vector<uint32_t> edges(kHalf + 1);
  for (size_t i = 1; i <= kHalf; ++i) {
    const double quantile = std::log(static_cast<double>(i) / kHalf) - 0.5;
    edges[i] = static_cast<uint32_t>(Buckets::kBias + std::llround(quantile * Buckets::kOne));
    Row("sketch.edge", {{"units", edges[i] - Buckets::kBias}});
  }
  Row("sketch.table", {{"one", Buckets::kOne}, {"slack", kSlack}});
  const cdt::Sketch sketch = cdt::Sketch::Fit({edges.data(), kSlack, 0}).value();
  for (size_t j = 1; j < cdt::Sketch::kSegments; ++j) {
    Row("sketch.stored", {{"segment", j}, {"radius", sketch.radius[j]}});
    for (const auto& row : sketch.coefficients) Row("sketch.stored." + std::to_string(j), {{"c", row[j]}});
  }
}

// The sides of the comparisons that lead to an answer, and then that answer.
template <typename Side>
void RecordSide(const std::string& name, const std::vector<bool>& outcomes, Side side) {
  Record(name, 5, [&](In in) {
    bool is_under = false;
    Results results = Follow(outcomes, [&] { is_under = side(in[0], in[1], in[2], in[3], in[4]).value(); });
    results.emplace_back(is_under ? 1 : 0);
    return results;
  });
}

void RecordZiggurat() {
  namespace ziggurat = internal::ziggurat;
  Row("ziggurat", {{"margin", ziggurat::Curve::kMargin}, {"step", ziggurat::kStep}});
  Record("ziggurat.rho", 2,
         [](In in) { return Results{ziggurat::Rho<Recorded, RecordedWhole>(in[0], in[1])}; });
  RecordSide("ziggurat.under_chord", {true, true}, ziggurat::SideOfChord<Recorded>);
  RecordSide("ziggurat.over_chord", {false, true, true}, ziggurat::SideOfChord<Recorded>);
  RecordSide("ziggurat.under_curve", {true}, ziggurat::SideOfCurve<Recorded>);
  RecordSide("ziggurat.over_curve", {false, true}, ziggurat::SideOfCurve<Recorded>);
}

void RecordSum() {
  namespace quantile = internal::quantile;
  Row("sum", {{"error", quantile::SummedCdf::kError},
              {"sigma_limit", quantile::SummedCdf::kSigmaLimit},
              {"reach_per_sigma", quantile::kReachPerSigma},
              {"extra_reach", quantile::kExtraReach}});
  Record("sum.exp", 1, [](In in) { return Results{quantile::ExpOfMinus<Recorded, RecordedWhole>(in[0])}; });
  constexpr auto kGreatestReach =
      static_cast<int>(quantile::kReachPerSigma * quantile::SummedCdf::kSigmaLimit + quantile::kExtraReach);
  for (int reach = 1; reach <= kGreatestReach; ++reach) {
    Record("sum.sums." + std::to_string(reach), 2, [&](In in) {
      Results sums(2 * reach + 2);
      quantile::SumWeights<Recorded, RecordedWhole>(in[0], in[1], reach, &sums[reach + 1]);
      return sums;
    });
  }
}

// Calls SummedCdf: for its reach, and for each decision on the digits next to a step of its cdf.
void RecordSumUses() {
  using internal::quantile::SummedCdf;
  for (int i = 26; i < 256 * SummedCdf::kSigmaLimit; ++i) {
    const double sigma = i / 256.0;
    const SummedCdf cdf(sigma, 0.4375);
    Row("sum.reach", {{"sigma", sigma}, {"reach", cdf.reach()}});
    const auto on_step = static_cast<uint32_t>(cdf.At(0) * 0x1p32);
    for (const uint32_t leading : {on_step - 1, on_step, on_step + 1}) {
      const auto [draw, margin] = cdf.Settle(leading);
      if (margin <= 0) continue;
      const auto v = static_cast<int>(draw);
      Row("sum.decision", {{"sigma", sigma},
                           {"leading", leading},
                           {"below", cdf.At(v - 1)},
                           {"above", cdf.At(v)},
                           {"margin", margin}});
    }
  }
}

}  // namespace

void RecordEstimates() {
  RecordLazy();
  RecordTaylor();
  RecordReportedErrors();
  RecordSketchRadius();
  RecordSketchFit();
  RecordZiggurat();
  RecordSum();
  RecordSumUses();
}

}  // namespace offcenter::proofs
