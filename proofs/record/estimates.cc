// Records the scalar steps. They are private to their sources, so it includes those. The linker drops all
// that is not called from here.
#include "offcenter/proofs/record/recorded.h"
#include "offcenter/sampler/cdt/double_cdf.cc"
#include "offcenter/sampler/cdt/options.h"
#include "offcenter/sampler/cdt/sketch.cc"
#include "offcenter/sampler/cdt/taylor_table.cc"
#include "offcenter/sampler/dynamic/sum_step.cc"
#include "offcenter/sampler/ziggurat/curve.cc"
#include "offcenter/sampler/ziggurat/height_check.cc"

namespace offcenter::proofs {
namespace {

using In = const double*;

void RecordLazy() {
  namespace cdt = internal::cdt;
  Row("lazy", {{"greatest_rate", cdt::kGreatestRate},
               {"tail", cdt::kEstimateTail},
               {"reach_at_million", cdt::EstimateReach(1e6)}});
  // σ = 0.1 takes 9 squarings, and σ = 1024 has the longest sums.
  for (int squarings = 0; squarings <= 9; ++squarings) {
    Record("lazy.tilt." + std::to_string(squarings), 2,
           [&](In in) { return Results{cdt::Tilt<Recorded>(in[0], in[1], squarings)}; });
    for (const int64_t reach : {int64_t{1}, int64_t{2}, int64_t{50}, cdt::EstimateReach(1024)})
      Row("lazy.error",
          {{"reach", reach}, {"squarings", squarings}, {"error", cdt::ShareError(reach, squarings)}});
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
  namespace dynamic = internal::dynamic;
  Row("sum", {{"error", dynamic::SummedCdf::kError},
              {"sigma_limit", dynamic::SummedCdf::kSigmaLimit},
              {"reach_per_sigma", dynamic::kReachPerSigma},
              {"extra_reach", dynamic::kExtraReach}});
  Record("sum.exp", 1, [](In in) { return Results{dynamic::ExpOfMinus<Recorded, RecordedWhole>(in[0])}; });
  constexpr auto kGreatestReach =
      static_cast<int>(dynamic::kReachPerSigma * dynamic::SummedCdf::kSigmaLimit + dynamic::kExtraReach);
  for (int reach = 1; reach <= kGreatestReach; ++reach) {
    Record("sum.sums." + std::to_string(reach), 2, [&](In in) {
      Results sums(2 * reach + 2);
      dynamic::SumWeights<Recorded, RecordedWhole>(in[0], in[1], reach, &sums[reach + 1]);
      return sums;
    });
  }
}

}  // namespace

void RecordEstimates() {
  RecordLazy();
  RecordTaylor();
  for (const double size : {0.0, 1e9})
    Row("sketch.rounding", {{"size", size}, {"error", internal::cdt::Rounding(size)}});
  RecordZiggurat();
  RecordSum();
}

}  // namespace offcenter::proofs
