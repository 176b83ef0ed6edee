// The fast routes against the one that does everything in Arb.
#include <gtest/gtest.h>

#include <string>

#include "offcenter/peikert/lattice/driver.h"
#include "offcenter/peikert/methods/klein/klein.h"
#include "offcenter/peikert/plain/plain.h"
#include "offcenter/sampler/core/simd.h"
#include "offcenter/tests/support/allocations.h"
#include "tests/peikert/methods/klein/bases.h"

namespace offcenter::testing {
namespace {

Integer Power(int exponent) { return Integer(1) << exponent; }

struct Case {
  std::string name;
  Basis basis;
  int center_bits = 10;
  int wider_bits = 0;  // σ is the least times two to this power
  Rational smoothing = 0x1p-36;

  LatticeOptions Options(double extra_radius = 0) const {
    return {.extra_radius = extra_radius, .smoothing = smoothing};
  }
  Width width() const { return Least(basis, Options(), Power(wider_bits)); }
};

std::vector<Case> Cases() {
  const Basis qary = QaryKernelBasis(
      {{3, 1, 4, 1, 5, 9, 2, 6, 5, 3}, {271, 828, 182, 845, 904, 523, 536, 28, 74, 7}}, 1 << 20);
  return {{"Falcon's shape", FalconShapedBasis(64)},
          {"a long ideal", RandomBasis(512, 1, 1, 3)},
          {"widths below 1", FalconShapedBasis(8), 10, 0, 0x1p-4},
          {"an ideal of degree 2", RandomBasis(2, 1, 1, 4)},
          {"a wide module", RandomBasis(4, 3, 5, 4)},
          {"a skewed module", RandomBasis(8, 2, 2, 3, 5)},
          {"widths below 1 over a ring", FalconShapedBasis(32), 10, 0, 0x1p-4},
          {"a very skewed module", RandomBasis(32, 2, 2, 3, 30)},
          {"a module with far centers", RandomBasis(32, 1, 1, 6), 60},
          {"some leaves wide", RandomBasis(32, 2, 2, 2, 6)},
          {"a wide σ over a small ring", RandomBasis(16, 2, 2, 6), 10, 40},
          {"a wide σ over a ring", RandomBasis(32, 2, 2, 6), 10, 40},
          {"a long product over a ring", RandomBasis(32, 1, 1, 300)},
          {"a σ across the end of the pairs", RandomBasis(32, 1, 2, 2), 10, 56},
          {"a σ past the pairs", RandomBasis(128, 1, 1, 6), 10, 100},
          {"a small ring past the pairs", RandomBasis(4, 2, 2, 6), 10, 100},
          {"a σ of many words", RandomBasis(2, 1, 1, 6), 10, 700},
          {"centers past the pairs", RandomBasis(32, 1, 1, 6), 300},
          {"a small ring's centers past the pairs", RandomBasis(4, 2, 2, 6), 300},
          {"Z", PlainBasis({{1}}), 10, 0, 0x1p-4},
          {"one row", PlainBasis({{3, -2}})},
          {"dense", RandomBasis(1, 70, 70, 7)},
          {"dense and wide", RandomBasis(1, 9, 20, 30), 60},
          {"dense with far centers", RandomBasis(1, 12, 12, 7), 60},
          {"dense with a wide σ", RandomBasis(1, 12, 12, 7), 10, 48},
          {"dense with long entries", RandomBasis(1, 5, 5, 150)},
          {"dense and skewed", RandomBasis(1, 6, 6, 3, 3)},
          {"one long step", PlainBasis({{5, 1}, {5 * Power(60) + 1, Power(60) - 7}})},
          {"ill-conditioned", PlainBasis({{Power(200), 1}, {1, 0}})},
          {"q-ary", qary}};
}

// The origin, cosets, and points with fractions.
std::vector<Center> Centers(const Case& c, size_t count) {
  gmp_randclass random(gmp_randinit_default);
  std::vector<Center> centers(1);
  while (centers.size() < count) {
    Polynomial whole = RandomPolynomial(c.basis.dimension(), c.center_bits, random);
    if (centers.size() % 4 == 1) std::fill(whole.begin() + (std::ssize(whole) + 1) / 2, whole.end(), 0);
    std::vector<Rational> thirds;
    for (const Integer& value : whole) thirds.emplace_back(value, 3);
    centers.push_back(centers.size() % 2 == 0 ? Center::Around(thirds) : Center::Coset(whole));
  }
  return centers;
}

struct Draws {
  std::vector<IntegerVector> vectors, coordinates;
  bool operator==(const Draws&) const = default;
};

Draws DrawInBatches(const LatticeSampler& sampler, std::span<const Center> centers, size_t batch) {
  Draws draws{std::vector<IntegerVector>(centers.size()), std::vector<IntegerVector>(centers.size())};
  Rng rng = Rng::FromSeed(1);
  for (size_t first = 0; first < centers.size(); first += batch) {
    const size_t count = std::min(batch, centers.size() - first);
    sampler.SampleEach(
        centers.subspan(first, count), rng,
        {std::span(draws.vectors).subspan(first, count), std::span(draws.coordinates).subspan(first, count)});
  }
  return draws;
}

TEST(Klein, EveryRouteGivesTheSameDraws) {
  for (const Case& c : Cases()) {
    SCOPED_TRACE(c.name);
    const Width width = c.width();
    const std::vector<Center> centers = Centers(c, c.basis.dimension() > 40 ? 13 : 37);
    const LatticeSampler slow(kKlein, c.basis, width, c.Options(1));
    const Draws expected = DrawInBatches(slow, centers, 1);
    EXPECT_EQ(slow.slow_steps().ball_roundings, centers.size());
    for (const Simd simd : SupportedSimd()) {
      const ScopedSimd scope(simd);
      const LatticeSampler fast(kKlein, c.basis, width, c.Options());
      for (const size_t batch : {1, 3, 7, 37}) {
        EXPECT_TRUE(DrawInBatches(fast, centers, batch) == expected) << SimdName(simd) << ", " << batch;
      }
      EXPECT_EQ(fast.slow_steps().ball_roundings, 0);
    }
    // Some lanes of a batch fail, and the others stand.
    const LatticeSampler mixed(kKlein, c.basis, width,
                               c.Options(0.2 / static_cast<double>(c.basis.coordinate_count())));
    EXPECT_TRUE(DrawInBatches(mixed, centers, 37) == expected);
    EXPECT_GT(mixed.slow_steps().ball_roundings, 0);
  }
}

// Under one key, bisection closes in on a center where the draw changes. There only the error bounds keep a
// route from a wrong answer. Its last steps are past the reach of pairs.
TEST(Klein, CentersAimedAtABoundaryGiveTheSameDraws) {
  const Case cases[] = {{"ring", RandomBasis(32, 1, 1, 3), 30},
                        {"ring in pairs", RandomBasis(32, 1, 2, 3), 72},
                        {"wide ring", RandomBasis(32, 1, 1, 3), 9, 45},
                        {"ring in limbs", RandomBasis(32, 1, 1, 3), 9, 107},
                        {"small ring", RandomBasis(4, 2, 2, 3), 30},
                        {"dense", RandomBasis(1, 5, 5, 3), 30},
                        {"narrow", RandomBasis(1, 1, 1, 3), 9, 0, 0x1p-4},
                        {"far", RandomBasis(1, 5, 6, 3), 76},
                        {"past the pairs", RandomBasis(1, 2, 2, 3), 9, 150},
                        {"skewed", RandomBasis(1, 3, 3, 3, 4), 20}};
  for (const Case& c : cases) {
    SCOPED_TRACE(c.name);
    const auto slow = internal::KleinKind().Build({c.basis, c.width(), c.Options(1)}, {});
    const auto fast = internal::KleinKind().Build({c.basis, c.width(), c.Options()}, {});
    gmp_randclass random(gmp_randinit_default);
    for (uint64_t trial = 0; trial < 2; ++trial) {
      const Key key = Key::FromNumber(trial);
      const Polynomial start = RandomPolynomial(c.basis.dimension(), c.center_bits, random);
      const Polynomial direction = RandomPolynomial(c.basis.dimension(), 8, random);
      const auto draw = [&](const mpq_class& t) {
        std::vector<Rational> point(start.size());
        for (size_t j = 0; j < point.size(); ++j) point[j] = start[j] + t * direction[j];
        const Center center = Center::Around(point);
        std::vector<IntegerVector> z(9);
        std::vector<internal::DrawRequest> requests;
        requests.reserve(z.size());
        for (IntegerVector& out : z) requests.push_back({&center, &key, &key, nullptr, nullptr, &out});
        slow->Draw({requests.data(), 1});
        fast->Draw({requests.data() + 1, trial == 0 ? 1 : fast->batch_size() > 8 ? 2 : fast->batch_size()});
        EXPECT_EQ(z[1], z[0]) << "at " << t;
        return z[0];
      };
      mpq_class low = 0;
      mpq_class high = 1;
      const IntegerVector at_low = draw(low);
      ASSERT_NE(draw(high), at_low);
      for (int step = 0; step < 72; ++step) {
        const mpq_class middle = (low + high) / 2;
        (draw(middle) == at_low ? low : high) = middle;
      }
    }
    EXPECT_GT(fast->ball_roundings.load(), 0);
  }
}

// The dense route guesses the size of z from a center's coordinates, which here all pull one way.
TEST(Klein, CoordinatesMayOutgrowTheirGuess) {
  IntegerMatrix rows(2, std::vector<Integer>(4096, 1));
  std::fill(rows[0].begin() + 2048, rows[0].end(), 0);
  const Case c = {"", PlainBasis(rows)};
  const std::vector<Center> centers = {Center::Around(std::vector<double>(4096, 0x1.ffp29))};
  const LatticeSampler fast(kKlein, c.basis, c.width(), c.Options());
  const LatticeSampler slow(kKlein, c.basis, c.width(), c.Options(1));
  EXPECT_TRUE(DrawInBatches(fast, centers, 1) == DrawInBatches(slow, centers, 1));
  EXPECT_EQ(fast.slow_steps().ball_roundings, 0);
}

TEST(Klein, SavedTablesGiveTheSameDraws) {
  for (const Case& c : Cases()) {
    const LatticeSampler fresh(kKlein, c.basis, c.width(), c.Options());
    internal::Tables tables;
    fresh.SaveTables(tables);
    const LatticeSampler loaded(tables, kKlein, c.basis, c.width(), c.Options());
    const std::vector<Center> centers = Centers(c, 3);
    EXPECT_TRUE(DrawInBatches(loaded, centers, 3) == DrawInBatches(fresh, centers, 3)) << c.name;
    EXPECT_EQ(loaded.slow_steps().ball_roundings, fresh.slow_steps().ball_roundings) << c.name;
    EXPECT_TRUE(c.name != "dense" || tables.all().size() == 4);
  }
  // The widths in these tables are too narrow for the default ε.
  const Case narrow{"", RandomBasis(32, 1, 1, 3)};
  internal::Tables tables;
  LatticeSampler(kKlein, narrow.basis, narrow.width(), narrow.Options()).SaveTables(tables);
  EXPECT_THROW(LatticeSampler(tables, kKlein, narrow.basis, narrow.width(), {}), ParseError);
}

TEST(Klein, RefillingAllocatesNothing) {
  for (const Case& c : {Case{"ring", FalconShapedBasis(32)}, Case{"dense", RandomBasis(1, 9, 9, 5)},
                        Case{"in pairs", RandomBasis(32, 1, 1, 5), 60},
                        Case{"in limbs", RandomBasis(32, 1, 1, 5), 10, 100}}) {
    const LatticeSampler sampler(kKlein, c.basis, c.width(), c.Options());
    const std::vector<Center> centers = Centers(c, 9);
    std::vector<IntegerVector> out(centers.size());
    Rng rng = Rng::FromSeed(1);
    const auto draw = [&] { sampler.SampleEach(centers, rng, {out}); };
    draw();
    EXPECT_EQ(AllocationsOf(draw), 0) << c.name;
  }
}

// tests/model/klein_test.py holds the model to the same answer.
TEST(Klein, ADrawInTwoHalvesFollowsTheStream) {
  const internal::ReplayedPerturbations replayed;
  const LatticeSampler sampler(kKlein, Basis({{{3, -1}, {0, 2}}, {{1, 1}, {-4, 5}}}), Width::Sigma(400));
  Rng rng = Rng::FromSeed(1);
  rng.SeekVector(5);
  IntegerVector out;
  sampler.Sample(Center::Around(std::vector{0.5, -3.0, 100.25, 0.0}), sampler.Perturb(rng), out);
  EXPECT_EQ(out.ToIntegers(), (Polynomial{-263, 115, 672, 66}));
}

// Falcon's key generation bounds the Gram-Schmidt norms by 1.17·√q, which is √16822.41.
TEST(Klein, TakesFalconsWidthAtFalconsBoundAndNoLess) {
  const auto take = [](size_t degree, const char* sigma, const char* smoothing, const Polynomial& first) {
    Polynomial g(degree * 2);
    std::ranges::copy(first, g.begin());
    LatticeSampler(kKlein, Basis::Ideal(g), Width::Sigma(Rational::Parse(sigma)),
                   {.smoothing = Rational::Parse(smoothing)});
  };
  const Polynomial at_bound = {129, 10, 9};  // 16822
  const Polynomial past = {129, 10, 9, 1};
  take(512, "165.736617183", "2^-35.5", at_bound);
  take(1024, "168.388571447", "2^-36", at_bound);
  EXPECT_THROW(take(512, "165.736617183", "2^-35.5", past), OutOfRange);
  EXPECT_THROW(take(1024, "168.388571447", "2^-36", past), OutOfRange);
}

TEST(Klein, RefusesANarrowWidthAndNamesTheLeast) {
  for (const Basis& basis : {RandomBasis(1, 9, 9, 5), RandomBasis(4, 2, 3, 5), RandomBasis(1, 3, 3, 300)}) {
    try {
      const LatticeSampler sampler(kKlein, basis, Least(basis, {}, 0.9999));
      ADD_FAILURE() << "accepted";
    } catch (const OutOfRange& error) {
      EXPECT_NE(std::string(error.what()).find("is " + Least(basis).value().ToDecimal() + ';'),
                std::string::npos)
          << error.what();
    }
  }
}

}  // namespace
}  // namespace offcenter::testing
