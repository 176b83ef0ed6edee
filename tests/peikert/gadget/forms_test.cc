// Keys in residue form, in either order, with dropped digits, and delegated. The p-value is held to
// kFalseAlarmRate.
#include <cmath>

#include "offcenter/catalogue/trapdoor_key.h"
#include "offcenter/peikert/gadget/coset/coset_sampler.h"
#include "offcenter/peikert/gadget/key_binary.h"
#include "offcenter/peikert/gadget/top_covariance.h"
#include "offcenter/peikert/lattice/driver.h"
#include "offcenter/ring/residues.h"
#include "offcenter/sampler/core/simd.h"
#include "offcenter/tests/peikert/gadget/fixtures.h"
#include "offcenter/tests/support/statistics.h"

namespace offcenter::testing {
namespace {

using enum GadgetOrder;

Numbers SlowImage(const GadgetMatrix& key, const IntegerVector& x, const GadgetVariant& variant) {
  const PolyMatrix matrix = key.Matrix(variant);
  Numbers image;
  for (size_t i = 0; i < key.moduli().size(); ++i) {
    const Numbers piece =
        SlowProduct(internal::PieceOf(matrix, i, key.moduli()), x.ToIntegers(), key.moduli()[i]);
    image.insert(image.end(), piece.begin(), piece.end());
  }
  return image;
}

// An invertible one with a few small coefficients. A size of 1 is a polynomial.
GadgetTag SparseTag(const ModularRing& ring, size_t size, Rng& rng) {
  for (;;) {
    PolyMatrix h(size, size, ring.degree());
    for (size_t i = size + 1 + rng() % 2; i > 0; --i)
      h.coefficients()[rng() % h.coefficients().size()] += rng() % 2 == 0 ? 1 : -1;
    for (size_t i = 0; i < size; ++i) ++h.at(i, i)[0];
    if (ring.Inverse(ring.Residues(h)))
      return size == 1 ? GadgetTag(ring, h.coefficients()) : GadgetTag(ring, h);
  }
}

// A batch under all the variants, and then one in two halves under the last.
std::vector<IntegerVector> UnderEach(const GadgetPreimageSampler& sampler, const Numbers& target,
                                     const std::vector<GadgetVariant>& variants) {
  const internal::ReplayedPerturbations replayed;
  Numbers targets;
  for (size_t i = 0; i < variants.size(); ++i) targets.insert(targets.end(), target.begin(), target.end());
  std::vector<IntegerVector> x(variants.size());
  Rng rng = Rng::FromSeed(3);
  sampler.SampleEach(targets, rng, x, variants);
  sampler.Complete(target, sampler.Perturb(rng), x.emplace_back(), variants.back());
  return x;
}

void ExpectTheSlowRoute(const GadgetKey& key, const std::optional<GadgetWidths>& widths = std::nullopt) {
  const ModularRing& ring = key.ring();
  SCOPED_TRACE("N = " + std::to_string(key.degree()) + ", q = " + key.moduli().ToString());
  Rng rng = Rng::FromSeed(2);
  const GadgetExtension extension(ring,
                                  {key.a_bar().rows(), 2, key.degree(), ring.Uniform(rng, 2 * key.rank())});
  const std::vector<GadgetVariant> variants = {
      {}, {SparseTag(ring, key.rank(), rng)}, {SparseTag(ring, 1, rng), extension}};
  const Numbers target = key.Target("message");
  const GadgetPreimageSampler slow(key, widths.value_or(Width::Sigma(GadgetPreimageSampler::LeastSigma(key))),
                                   {.slow_route = true});
  const std::vector<IntegerVector> x = UnderEach(slow, target, variants);
  for (size_t i = 0; i < x.size(); ++i) {
    const GadgetVariant& variant = variants[std::min(i, variants.size() - 1)];
    EXPECT_EQ(SlowImage(key, x[i], variant), target) << i;
    EXPECT_TRUE(key.Verify(target, x[i], 4 * slow.expected_norm(variant), variant));
    EXPECT_EQ(key.public_key().Image(x[i], variant), target);
  }
  for (const Simd simd : SupportedSimd()) {
    const ScopedSimd scope(simd);
    const GadgetPreimageSampler fast(key, slow.widths());
    EXPECT_TRUE(UnderEach(fast, target, variants) == x) << SimdName(simd);
    EXPECT_EQ(fast.slow_preimages(), 0);
  }
}

TEST(GadgetForms, ResiduesAndOrdersAreWhatTheSlowRouteGives) {
  const GadgetParameters all[] = {
      {1, {257, 12289, 4096}, 3, 4},
      {4, {TwoTo(62), TwoTo(62) - 57}, 1, TwoTo(14)},
      {32, {257, TwoTo(40), 15}, 1, 8},
      {.degree = 32, .q = {65537, 12289}, .rank = 2, .base = 64, .order = kDigits},
      {.degree = 2, .q = 12289, .rank = 3, .base = 5, .order = kDigits}};
  for (const GadgetParameters& parameters : all) ExpectTheSlowRoute(SeededKey(parameters));
  ExpectTheSlowRoute(SeededKey({32, {257, 12289}, 1, 16}), Width::Sigma(0x1p70));
}

// Lanes hash a batch's targets, in runs of 512 where the residues are half words.
TEST(GadgetForms, ABatchUnderOneVariantIsWhatSingleCallsGive) {
  const GadgetKey key = SeededKey({1024, {TwoTo(32), TwoTo(32) + 1}, 1, TwoTo(11)});
  const GadgetPreimageSampler sampler(key);
  Rng rng = Rng::FromSeed(1);
  const GadgetVariant variant = {SparseTag(key.ring(), 1, rng), GadgetExtension(key.ring(), key.a_bar())};
  const std::vector<std::string_view> messages = {"0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "10"};
  std::vector<IntegerVector> batch(messages.size());
  sampler.ExtractEach(messages, batch, {&variant, 1});
  for (size_t i = 0; i < batch.size(); ++i)
    EXPECT_TRUE(batch[i] == sampler.Extract(messages[i], variant)) << i;
}

// With one digit dropped and with one kept, densely and in slots, and with a first block past one word.
TEST(GadgetForms, DroppedDigitsAreWhatTheSlowRouteGives) {
  const GadgetParameters all[] = {
      {.degree = 1, .q = 12289, .rank = 3, .base = 4, .drop = 2},
      {.degree = 8, .q = 12289, .rank = 1, .base = 8, .drop = 4},
      {.degree = 32, .q = 12289, .rank = 1, .base = 4, .drop = 1},
      {.degree = 32, .q = 370673, .rank = 2, .base = 13, .drop = 2, .order = kDigits},
      {.degree = 32, .q = TwoTo(62) - 57, .rank = 1, .base = 16, .drop = 15, .tag_bound = 100}};
  for (const GadgetParameters& parameters : all) ExpectTheSlowRoute(SeededKey(parameters));
  ExpectTheSlowRoute(SeededKey(all[2]), {{Width::Sigma(1e5), Width::S(80), Width::Sigma(3000)}});
}

// A wrong bound would seldom change a preimage, so this compares it with Arb's factor.
TEST(GadgetForms, ATagsCornerIsWithinItsBound) {
  const GadgetKey key =
      SeededKey({.degree = 64, .q = 370673, .rank = 3, .base = 13, .drop = 2, .tag_bound = 5});
  const internal::PreimageWidths widths =
      internal::WidthRules(key, {}).Check(key, Width::Sigma(GadgetPreimageSampler::LeastSigma(key)));
  Numbers h(64);
  h[0] = h[3] = h[9] = h[20] = h[41] = 1;
  const internal::ShortTag tag(key, key.ring(), GadgetTag(key.ring(), h));
  const internal::Factors exact = ComputeFactors(TopProblem(key, widths, {}, &tag), 256);
  const internal::SlotLayout& layout = key.ring().transforms()->layout();
  const internal::FastMatrix corner =
      internal::TagCorners(key, widths, layout, exact.log_w).For(tag.squares()).value();
  double worst = 0;
  for (size_t e = 0; e < 9; ++e) {
    if (e / 3 > e % 3) continue;
    const internal::FastFactor& factor = corner.at(e / 3, e % 3);
    const double scale = exact.integer_scale.Nearest() / 32;
    for (size_t place = 0; place < 32; ++place) {
      const acb_srcptr wanted = exact.perturbation.at(3 + e / 3, 3 + e % 3)[layout.slot_at()[place]];
      const double* parts = &factor.blocks[layout.Offset(place, 1)];
      const double error =
          std::hypot(parts[0] - scale * internal::Ball(acb_realref(wanted)).Nearest(),
                     parts[layout.lanes()] - scale * internal::Ball(acb_imagref(wanted)).Nearest());
      worst = std::max(worst, error / std::get<internal::FactorBounds>(factor.bounds).error);
    }
  }
  EXPECT_LT(worst, 1);
  EXPECT_GT(worst, 1e-6);  // or the bound would send many tags to Arb
}

// N = d = 1, t = k = 2 and L = 1, so a preimage is three integers. The tag's share is most of the first's
// variance.
TEST(GadgetForms, DroppedDigitsHaveTheGaussiansLawInATinyCase) {
  constexpr int64_t kReach = 40;
  constexpr int64_t kSide = 2 * kReach + 1;
  const GadgetKey key(Gadget(9, 3, 1), PolyMatrix(1, 2, 1, Numbers{1, 4}),
                      PolyMatrix(2, 1, 1, Numbers{1, -1}), {.tag_bound = 2});
  const GadgetOptions options = {.smoothing = 0x1p-14};
  const GadgetPreimageSampler sampler(key, Width::Sigma(GadgetPreimageSampler::LeastSigma(key, options)),
                                      options);
  const GadgetVariant variant = {GadgetTag(key.ring(), Numbers{-2})};
  const PolyMatrix a = key.Matrix(variant);
  const double sigmas[] = {sampler.first_width().ApproximateSigma(), sampler.width().ApproximateSigma(),
                           sampler.width().ApproximateSigma()};
  std::vector<double> weights(kSide * kSide * kSide);
  for (int64_t cell = 0; cell < std::ssize(weights); ++cell) {
    const int64_t x[] = {cell / kSide / kSide - kReach, cell / kSide % kSide - kReach, cell % kSide - kReach};
    int64_t image = 0;
    double exponent = 0;
    for (size_t i = 0; i < 3; ++i) {
      image += a.coefficients()[i] * x[i];
      exponent -= std::pow(static_cast<double>(x[i]) / sigmas[i], 2) / 2;
    }
    if ((image - 5) % 9 == 0) weights[cell] = std::exp(exponent);
  }
  std::vector<IntegerVector> points(60000);
  Rng rng = Rng::FromSeed(1);
  sampler.SampleEach(Numbers(points.size(), 5), rng, points, {&variant, 1});
  std::vector<uint64_t> counts(weights.size());
  for (const IntegerVector& point : points) {
    const Numbers x = NumbersOf(point);
    if (std::ranges::max(x) <= kReach && std::ranges::min(x) >= -kReach)
      ++counts[((x[0] + kReach) * kSide + x[1] + kReach) * kSide + x[2] + kReach];
  }
  EXPECT_GT(ChiSquarePValue(counts, weights), kFalseAlarmRate);
}

TEST(GadgetForms, ATagIsRefusedJustPastItsBound) {
  for (const size_t degree : {2, 64}) {
    // 2 + x^(N/2) has the size √5 in each slot.
    Numbers h(degree);
    h[0] = 2;
    h[degree / 2] = 1;
    const auto draw = [&](const Rational& bound) {
      const GadgetKey key =
          SeededKey({.degree = degree, .q = 12289, .base = 4, .drop = 2, .tag_bound = bound});
      GadgetPreimageSampler(key).Extract("message", {GadgetTag(key.ring(), h)});
    };
    EXPECT_NO_THROW(draw(Rational(2236066, 1000000)));
    ExpectRefusal<OutOfRange>([&] { draw(Rational(2236063, 1000000)); }, "tag bound of 2.23606");
  }
}

TEST(GadgetForms, TheTruncatedSamplersParametersAreAccepted) {
  const PreimageParameters published = {.width = Width::S(Rational(544358, 100)),
                                        .smoothing = 0x1p-40,
                                        .bottom_width = Width::S(Rational(776885, 10000)),
                                        .first_width = Width::S(Rational(798960, 100))};
  const GadgetKey key =
      SeededKey({256, 370673, 4, 13, Width::Sigma(Rational(7071, 10000)), 2, 5, kRows, published});
  Numbers h(256);
  h[1] = h[2] = h[50] = h[99] = h[255] = 1;
  const GadgetVariant variant = {GadgetTag(key.ring(), h)};
  const GadgetPreimageSampler sampler(key);
  const IntegerVector x = sampler.Extract("message", variant);
  const Numbers target = key.Target("message", variant);
  EXPECT_TRUE(key.public_key().Verify(target, x, 1.1 * sampler.expected_norm(), variant));
  EXPECT_FALSE(key.public_key().Verify(target, x, 0.9 * sampler.expected_norm(), variant));
  const std::vector<Integer> all = x.ToIntegers();
  EXPECT_EQ(key.public_key().Restore(target, IntegerVector(std::span(all).subspan(1024)), variant), x);
}

TEST(GadgetForms, ARefusedFirstWidthNamesTheLeast) {
  const GadgetKey key = SeededKey({.degree = 8, .q = 12289, .base = 4, .drop = 3});
  const Width top = Width::Sigma(GadgetPreimageSampler::PublishedSigma(key));
  const auto build = [&](const Rational& first) {
    return GadgetPreimageSampler(key, {top, top, Width::Sigma(first)});
  };
  try {
    build(100);
    ADD_FAILURE();
  } catch (const OutOfRange& error) {
    const std::string text = error.what();
    const Rational least = Rational::Parse(text.substr(text.find("first sigma is ") + 15));
    EXPECT_NO_THROW(build(least));
    EXPECT_THROW(build(Rational(least.mpq() * mpq_class(99998, 100000))), OutOfRange);
  }
  ExpectRefusal<OutOfRange>(
      [&] { GadgetPreimageSampler::LeastSigma(key, {}, std::nullopt, Width::Sigma(100)); },
      "whatever the top's");
  ExpectRefusal<InvalidArgument>(
      [&] {
        return GadgetPreimageSampler(SeededKey({8, 12289}), {top, top, top});
      },
      "needs a key with dropped digits");
}

// R is 3 + 4·x^(N/2) times a column of integers, so s₁ is 5 times its norm. Doubles get some of these wrong.
TEST(GadgetForms, ASingularValueIsDecidedOnBothSides) {
  for (int64_t first = 1; first <= 16; ++first) {
    PolyMatrix r(5, 1, 32);
    int64_t square = 0;
    for (int64_t i = 0; i < 5; ++i) {
      const int64_t entry = first * (5 - i) + i;
      r.at(i, 0)[0] = 3 * entry;
      r.at(i, 0)[16] = 4 * entry;
      square += 25 * entry * entry;
    }
    const internal::TrapdoorGram gram(r, ModularRing(32, 257));
    const internal::SingularValues values(gram);
    EXPECT_NEAR(values.EstimateLargest() / static_cast<double>(square), 1, 1e-7);
    for (const int bits : {4, 60, 110}) {
      const mpq_class gap(1, Integer(1) << bits);
      EXPECT_TRUE(values.AreBelow(mpq_class(square + gap))) << bits;
      EXPECT_FALSE(values.AreBelow(mpq_class(square - gap))) << bits;
      EXPECT_TRUE(values.AreBelow({square, square + gap, 1})) << bits;
      EXPECT_FALSE(values.AreBelow({square, square - gap, 1})) << bits;
    }
  }
}

TEST(GadgetForms, KeygenRepeatsUntilAWidthIsAccepted) {
  GadgetParameters parameters = {.degree = 16, .q = 12289, .base = 8};
  const GadgetKey first = SeededKey(parameters);
  parameters.preimages.width =
      Width::Sigma(GadgetPreimageSampler::LeastSigma(first).mpq() * mpq_class(99, 100));
  const GadgetKey later = SeededKey(parameters);
  EXPECT_NE(later.r(), first.r());
  EXPECT_EQ(GadgetPreimageSampler(later).width(), parameters.preimages.width);
  parameters.preimages.width = Width::Sigma(30);
  ExpectRefusal<OutOfRange>([&] { SeededKey(parameters); }, "none of 500 keys");
}

TEST(GadgetForms, AUsersKeyMayHaveEitherOrderAndTheIdentityLast) {
  const GadgetKey made = SeededKey({.degree = 4, .q = 257, .rank = 2, .base = 4});
  const GadgetKey key(Gadget(257, 4, 0, kDigits), WithIdentityLast(257, made.a_bar().Columns(2, 2)),
                      made.r());
  // A·[R; I] has b^i in row j of the column 2i + j.
  std::vector<Integer> column(key.preimage_size());
  for (size_t c = 0; c < 16; ++c) column[c] = key.r().at(c / 4, 5)[c % 4];
  column[(4 + 5) * size_t{4}] = 1;
  EXPECT_EQ(SlowProduct(key.a(), column, 257), (Numbers{0, 0, 0, 0, 16, 0, 0, 0}));
  ExpectTheSlowRoute(key);
  ExpectRefusal<InvalidArgument>([&] { return GadgetKey(GadgetPublicKey(257, 4, key.a()), key.r()); },
                                 "the order \"digits\"");
  ExpectRefusal<InvalidArgument>(
      [&] { return GadgetKey(Gadget(257, 4, 1), key.a_bar(), key.r().Columns(0, 8)); },
      "start with the identity");
  // One matrix has one answer, however its order is named.
  const GadgetKey single = SeededKey({4, 257});
  EXPECT_EQ(GadgetKey(Gadget(257, 2, 0, kDigits), single.a_bar(), single.r(), single.terms()), single);
}

TEST(GadgetForms, TheCosetSamplerTakesResidues) {
  const Moduli q = {257, TwoTo(40), 15};
  const Width width = Width::Sigma(GadgetCosetSampler::LeastSigma(q, 8));
  const Numbers values = {1, 2, -3, 4, 5, TwoTo(50), 14, 15, 16};
  const auto draw = [&](const GadgetOptions& options) {
    Rng rng = Rng::FromSeed(1);
    IntegerVector digits;
    GadgetCosetSampler(q, 8, width, options).Sample(values, rng, digits);
    return digits;
  };
  const IntegerVector digits = draw({});
  EXPECT_EQ(digits, draw({.slow_route = true}));
  const Gadget gadget(q, 8);
  for (size_t c = 0; c < values.size(); ++c) {
    const Gadget::Block& block = gadget.blocks()[c / 3];
    Integer sum;
    for (size_t i = block.digits; i-- > 0;) sum = sum * 8 + digits[c % 3 * gadget.digits() + block.first + i];
    EXPECT_EQ(Integer(sum - values[c]) % block.q, 0);
  }
}

TEST(GadgetDelegation, GivesEachIdentityOneChildThatAnyoneCanCheck) {
  const GadgetParameters all[] = {
      {32, TwoTo(62) - 57, 1, 512},
      {1, 12289, 3, 8},
      {4, {65537, 12289}, 1, 64},
      {.degree = 4, .q = TwoTo(40) + 15, .rank = 2, .base = 256, .drop = 1, .order = kDigits}};
  for (const GadgetParameters& parameters : all) {
    const GadgetKey root = SeededKey(parameters);
    const GadgetPreimageSampler parent(root);
    const GadgetExtension b(root.ring(), {root.a_bar().rows(), 1, root.degree(), root.Target("b")});
    const GadgetKey child = parent.Delegate("sales", b);
    EXPECT_EQ(child, GadgetPreimageSampler(root).Delegate("sales", b, 2));
    EXPECT_EQ(child.public_key(), root.public_key().Delegate("sales", b));
    EXPECT_EQ(child.a_bar(), root.Matrix({.extension = b}));
    const size_t first_new = child.top_columns();
    EXPECT_NE(child.a().Columns(first_new, 1),
              root.public_key().Delegate("sale", b).a().Columns(first_new, 1));
    EXPECT_NE(child.a().Columns(first_new, 1),
              root.public_key().Delegate("sales").a().Columns(first_new - 1, 1));

    const GadgetPreimageSampler sampler(child);
    EXPECT_EQ(sampler.width(), Width::Sigma(GadgetPreimageSampler::PublishedSigma(child.public_key())));
    EXPECT_EQ(SlowImage(child, sampler.Extract("message"), {}), child.Target("message"));
    if (parameters.degree == 4) ExpectTheSlowRoute(child);
  }
}

TEST(GadgetDelegation, RefusesASecondChildAndAWidthPastItsLimit) {
  const GadgetKey root = SeededKey({2, 12289});
  ExpectRefusal<InvalidArgument>([&] { GadgetPreimageSampler(root, Width::Sigma(1e5)).Delegate("a"); },
                                 "own parameters");
  EXPECT_NO_THROW(GadgetPreimageSampler(root.WithParameters({Width::Sigma(0x1p46)})).Delegate("a"));
  const GadgetKey wide = root.WithParameters({Width::Sigma(0x1.01p46)});
  ExpectRefusal<OutOfRange>([&] { GadgetPreimageSampler(wide).Delegate("a"); }, "too wide to delegate");
  ExpectRefusal<OutOfRange>([&] { wide.public_key().Delegate("a"); }, "too wide to delegate");
}

template <typename Key>
std::string BinaryOf(const Key& key) {
  std::string bytes;
  WriteBinary(key, [&](std::string_view more) { bytes += more; });
  return bytes;
}

TEST(GadgetFiles, HoldEachFormWhole) {
  const GadgetParameters all[] = {{1, 3},
                                  {1, {3, TwoTo(62), 12289}, 2},
                                  {8, {65537, 12289}, 2, 64, Width::Sigma(0x1p30), 0, 8, kDigits},
                                  {.degree = 4,
                                   .q = 257,
                                   .drop = 3,
                                   .tag_bound = Rational(7, 3),
                                   .preimages = {.first_width = Width::S(1e6)}}};
  for (const GadgetParameters& parameters : all) {
    const GadgetKey key = SeededKey(parameters);
    for (const std::string& bytes : {BinaryOf(key), ToJson(key)}) EXPECT_EQ(ReadKey(bytes), TrapdoorKey(key));
    const std::string open = BinaryOf(static_cast<const GadgetMatrix&>(key));
    for (const std::string& bytes : {open, ToJson(key.public_key())}) {
      EXPECT_EQ(ReadKey(bytes), TrapdoorKey(key.public_key()));
      EXPECT_EQ(ReadKey(bytes).Target("message"), key.Target("message"));
    }
  }
}

// A sound checksum behind a damaged header stands for another writer's mistake.
TEST(GadgetFiles, RefuseEveryDamage) {
  const GadgetKey key = SeededKey({2, {257, 15}, 1, 8});
  const std::string bytes = BinaryOf(key);
  size_t refused = 0;
  for (size_t i = 4; i < bytes.size(); ++i) {
    std::string damaged = bytes;
    damaged[i] ^= 1;
    ExpectRefusal<ParseError>([&] { ReadKey(damaged); }, "damaged or cut short");
    ExpectRefusal<ParseError>([&] { ReadKey(bytes.substr(0, i)); }, "damaged or cut short");
    const size_t size = bytes.size() - sizeof(Digest);
    const Digest digest =
        internal::Hasher().Bytes({reinterpret_cast<const uint8_t*>(damaged.data()), size}).Finish();
    std::ranges::copy(digest, &damaged[size]);
    try {
      ReadKey(damaged);
    } catch (const Error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 40);
}

}  // namespace
}  // namespace offcenter::testing
