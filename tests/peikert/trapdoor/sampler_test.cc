// What holds under either kind of key.
#include <array>

#include "offcenter/peikert/gadget/key_format.h"
#include "offcenter/peikert/ntru/key_format.h"
#include "offcenter/peikert/ntru/keygen.h"
#include "offcenter/peikert/ntru/preimage.h"
#include "offcenter/tests/peikert/gadget/fixtures.h"

namespace offcenter::testing {
namespace {

struct Ntru {
  using Sampler = PreimageSampler;
  static NtruKey Generate(uint64_t seed) {
    Rng rng = Rng::FromSeed(seed);
    return GenerateNtruKey(16, 12289, rng);
  }
  static NtruKey Parse(const std::string& text) { return NtruKeyFromJson(text); }
  static NtruPublicKey ParsePublic(const std::string& text) { return NtruPublicKeyFromJson(text); }
  static PreimageParameters Unusual() {
    return {Width::S(Rational(5001, 2)),
            96,
            Rational::Parse("2^-35.5"),
            LatticeAlgorithm::kPeikert,
            Width::Sigma(2),
            true};
  }
};

struct Gadget {
  using Sampler = GadgetPreimageSampler;
  static GadgetKey Generate(uint64_t seed) { return SeededKey({8, 12289, 2, 4}, seed); }
  static GadgetKey Parse(const std::string& text) { return GadgetKeyFromJson(text); }
  static GadgetPublicKey ParsePublic(const std::string& text) { return GadgetPublicKeyFromJson(text); }
  static PreimageParameters Unusual() { return {.security = 64, .bottom_width = Width::Sigma(30)}; }
};

template <typename Kind>
class Trapdoors : public ::testing::Test {};
using Kinds = ::testing::Types<Ntru, Gadget>;
TYPED_TEST_SUITE(Trapdoors, Kinds);

TYPED_TEST(Trapdoors, AMessageHasOneAnswerWithNothingKeptButTheKey) {
  using Sampler = typename TypeParam::Sampler;
  for (const PreimageParameters& parameters : {PreimageParameters(), TypeParam::Unusual()}) {
    const auto key = TypeParam::Generate(1).WithParameters(parameters);
    const Sampler sampler(key);
    const auto open = TypeParam::ParsePublic(ToJson(sampler.public_key()));
    const IntegerVector answer = sampler.Extract("alice");
    EXPECT_TRUE(open.Verify(open.Target("alice"), answer, 2 * sampler.expected_norm()));
    EXPECT_FALSE(open.Verify(open.Target("bob"), answer, 2 * sampler.expected_norm()));

    const auto stored = TypeParam::Parse(ToJson(key));
    EXPECT_TRUE(stored.parameters() == parameters);
    EXPECT_TRUE(Sampler(stored).Extract("alice") == answer);
    IntegerVector from_target;
    sampler.SampleDerandomized(open.Target("alice"), sampler.seed(), from_target);
    EXPECT_TRUE(from_target == answer);

    std::vector<std::string_view> messages(19, "bob");
    messages[17] = "alice";
    std::vector<IntegerVector> answers(messages.size());
    sampler.ExtractEach(messages, answers, {}, 2);
    EXPECT_TRUE(answers[17] == answer && answers[18] == sampler.Extract("bob") && answers[0] == answers[18]);
  }
}

TYPED_TEST(Trapdoors, TargetsAndSeedsBelongToOneKey) {
  using Sampler = typename TypeParam::Sampler;
  const auto key = TypeParam::Generate(1);
  const Sampler sampler(key);
  const Sampler other(TypeParam::Generate(2));
  EXPECT_NE(sampler.Target("alice"), other.Target("alice"));
  EXPECT_NE(sampler.seed().bytes(), other.seed().bytes());
  EXPECT_NE(sampler.Target("alice"), Sampler(key.WithParameters({.security = 127})).Target("alice"));
}

TYPED_TEST(Trapdoors, ExtractRefusesOtherParameters) {
  using Sampler = typename TypeParam::Sampler;
  const auto key = TypeParam::Generate(1);
  const Width published = Width::Sigma(Sampler::PublishedSigma(key));
  EXPECT_TRUE(Sampler(key).width() == published);
  EXPECT_TRUE(Sampler(key, published).Extract("alice") == Sampler(key).Extract("alice"));
  const auto refuses = [](const Sampler& sampler) {
    ExpectRefusal<InvalidArgument>([&] { sampler.Extract("alice"); }, "the key's own parameters");
  };
  refuses(Sampler(key, Width::Sigma(published.value().mpq() + 1)));
  refuses(Sampler(key.WithParameters({.security = 127}), published));
}

TYPED_TEST(Trapdoors, ARestartDrawsOtherPerturbations) {
  const typename TypeParam::Sampler sampler(TypeParam::Generate(1));
  const Numbers target = sampler.Target("alice");
  std::array<IntegerVector, 2> runs;
  for (IntegerVector& out : runs) {
    Rng rng = Rng::FromSeed(1);
    sampler.Complete(target, sampler.Perturb(rng), out);
    EXPECT_TRUE(sampler.public_key().Verify(target, out, 2 * sampler.expected_norm()));
  }
  EXPECT_FALSE(runs[0] == runs[1]);
}

TYPED_TEST(Trapdoors, ANegativeBoundIsRefused) {
  const typename TypeParam::Sampler sampler(TypeParam::Generate(1));
  const auto verify = [&] {
    return sampler.public_key().Verify(sampler.Target(""), sampler.Extract(""), -1);
  };
  ExpectRefusal<InvalidArgument>(verify, "negative");
}

TYPED_TEST(Trapdoors, EditedParametersAreRefused) {
  const std::string json = ToJson(TypeParam::Generate(1).WithParameters({.security = 64}));
  const size_t place = json.find("\"security=64\"");
  for (const char* edit : {"\"security=64 speed=1\"", "\"security=x\"", "\"security=128\"", "\"sigma=0\"",
                           "64", "[\"security=64\"]", "\"algorithm=other\"", "\"security\""}) {
    ExpectRefusal<ParseError>([&] { TypeParam::Parse(std::string(json).replace(place, 13, edit)); },
                              "preimage_parameters");
  }
}

TEST(Trapdoors, EachMatrixHasTargetsOfItsOwn) {
  const GadgetPreimageSampler sampler(Gadget::Generate(1));
  const GadgetPublicKey& key = sampler.public_key();
  const GadgetVariant tagged = {GadgetTag(key.ring(), Numbers{3, 0, 0, 0, 0, 0, 0, 0})};
  const GadgetVariant extended = {.extension = GadgetExtension(key.ring(), PolyMatrix(2, 1, 8))};
  for (const GadgetVariant& variant : {tagged, extended}) {
    EXPECT_NE(key.Target("alice", variant), key.Target("alice"));
    EXPECT_TRUE(key.Verify(key.Target("alice", variant), sampler.Extract("alice", variant), 1e6, variant));
  }
  EXPECT_NE(GadgetPublicKey(key.q(), key.base(), key.a(), 1000).Target("alice"), key.Target("alice"));
  ExpectRefusal<InvalidArgument>([&] { PreimageSampler(Ntru::Generate(1)).Extract("", tagged); },
                                 "gadget key");
}

TEST(Trapdoors, KeysWithoutABoundShareAWidth) {
  std::vector<Rational> least;
  std::vector<Rational> published;
  for (uint64_t seed = 1; seed <= 3; ++seed) {
    const GadgetKey made = Gadget::Generate(seed);
    const GadgetKey key(GadgetPublicKey(12289, 4, made.public_key().a()), made.r());
    least.push_back(GadgetPreimageSampler::LeastSigma(key));
    published.push_back(GadgetPreimageSampler(key).width().value());
    EXPECT_TRUE(least.back().mpq() <= published.back().mpq() &&
                published.back().mpq() < 2.01 * least.back().mpq());
  }
  EXPECT_FALSE(least[0] == least[1]);
  EXPECT_TRUE(published[0] == published[1] && published[1] == published[2]);
}

TEST(Targets, OnlyThoseRarerThanTwoToTheMinus80AreNoHash) {
  // 80 coefficients of at most M have the chance ((2M + 1)/q)^80, which is 2^-80 at M = (q - 2)/4.
  EXPECT_TRUE(IsPlainlyNoHash(Numbers(80, -3071), 12289));
  EXPECT_FALSE(IsPlainlyNoHash(Numbers(80, -3072), 12289));
  EXPECT_TRUE(IsPlainlyNoHash(Numbers(80, 5 * 12289 + 7), 12289));
  Numbers lone(80);
  lone[3] = 6000;
  EXPECT_TRUE(IsPlainlyNoHash(lone, 12289));
  for (const size_t first : {0, 512}) {
    Numbers half(1024);
    std::fill_n(&half[first], 512, 6000);
    EXPECT_FALSE(IsPlainlyNoHash(half, 12289));
  }
  EXPECT_FALSE(IsPlainlyNoHash(Numbers(5), 12289));
  EXPECT_TRUE(IsPlainlyNoHash(Numbers(6), 12289));
  for (const int64_t q : {int64_t{2}, int64_t{3}, int64_t{12289}, TwoTo(62)})
    EXPECT_FALSE(IsPlainlyNoHash(ModularRing(512, q).Hash("test", ""), q)) << q;
}

}  // namespace
}  // namespace offcenter::testing
