// The ring mod q, tags, keys and their JSON.
#include <cmath>
#include <complex>

#include "offcenter/catalogue/trapdoor_key.h"
#include "offcenter/peikert/gadget/key_format.h"
#include "offcenter/tests/peikert/gadget/fixtures.h"

namespace offcenter::testing {
namespace {

constexpr int64_t kModuli[] = {2, 12289, 30030, TwoTo(32), TwoTo(53) + 1, TwoTo(62) - 57, TwoTo(62)};

PolyMatrix Identity(size_t size, size_t degree) {
  PolyMatrix identity(size, size, degree);
  for (size_t i = 0; i < size; ++i) identity.at(i, i)[0] = 1;
  return identity;
}

TEST(ModularRing, MultipliesAsTheSchoolbookDoes) {
  Rng rng = Rng::FromSeed(1);
  for (const int64_t q : kModuli) {
    for (const size_t degree : {1, 2, 16, 128}) {
      const ModularRing ring(degree, q);
      const size_t columns = degree == 1 ? 70 : 3;
      PolyMatrix a = UniformMatrix(ring, 3, columns, rng);
      Numbers x = ring.Uniform(rng, columns);
      // A constant, a zero, and integers that are no residues.
      std::ranges::fill(a.at(0, 1).subspan(1), 0);
      std::ranges::fill(a.at(1, 2), 0);
      a.at(2, 0)[0] = x[1] = INT64_MIN;
      x.back() = INT64_MAX;
      EXPECT_EQ(ring.Multiply(a, x), SlowProduct(a, {x.begin(), x.end()}, q)) << q << " " << degree;
      // The largest sums, with all their weight in a few slots.
      std::ranges::fill(a.coefficients(), q / 2);
      std::ranges::fill(x, q / 2);
      EXPECT_EQ(ring.Multiply(a, x), SlowProduct(a, {x.begin(), x.end()}, q)) << q << " " << degree;
    }
  }
}

TEST(ModularRing, InvertsExactlyTheUnits) {
  for (const int64_t q : {4, 5, 6}) {
    const ModularRing ring(2, q);
    for (int64_t a = 0; a < q * q; ++a) {
      const Numbers element = {a % q, a / q};
      std::optional<Numbers> inverse;
      for (int64_t b = 0; b < q * q; ++b) {
        if (ring.Multiply(element, Numbers{b % q, b / q}) == Numbers{1, 0}) inverse = {b % q, b / q};
      }
      EXPECT_EQ(ring.Inverse(element), inverse);
    }
  }
}

// A product of triangular matrices with unit diagonals, whose columns often hold no unit.
TEST(ModularRing, InvertsMatricesForAnyModulus) {
  Rng rng = Rng::FromSeed(1);
  for (const int64_t q : kModuli) {
    for (const size_t degree : {1, 8}) {
      const ModularRing ring(degree, q);
      PolyMatrix upper = UniformMatrix(ring, 4, 4, rng);
      PolyMatrix lower = UniformMatrix(ring, 4, 4, rng);
      for (size_t i = 0; i < 4; ++i) {
        for (size_t j = 0; j <= i; ++j) {
          std::ranges::fill(upper.at(i, j), 0);
          std::ranges::fill(lower.at(j, i), 0);
        }
        upper.at(i, i)[0] = lower.at(i, i)[0] = 1;
      }
      const PolyMatrix matrix = ring.Multiply(upper, lower);
      EXPECT_TRUE(ring.Multiply(matrix, ring.Inverse(matrix).value()) == Identity(4, degree));
      upper.at(2, 2)[0] = q % 2 == 0 ? 2 : 0;
      EXPECT_FALSE(ring.Inverse(ring.Multiply(upper, lower)));
    }
  }
  const PolyMatrix no_unit(2, 2, 1, Numbers{2, 3, 3, 2});
  EXPECT_TRUE(ModularRing(1, 6).Inverse(no_unit) == no_unit);
}

TEST(ModularRing, HashesEachInputApart) {
  const ModularRing ring(64, 12289);
  const Numbers point = ring.Hash("ab", "c");
  EXPECT_NE(point, ring.Hash("a", "bc"));
  EXPECT_NE(point, ModularRing(64, 12290).Hash("ab", "c"));
  const Numbers many = ring.Hash("ab", "c", 2000);
  EXPECT_TRUE(std::ranges::equal(point, std::span(many).first(64)));
  EXPECT_EQ(std::ranges::min(many), 0);
  EXPECT_EQ(std::ranges::max(many), 12288);
}

TEST(GadgetTag, MustBeInvertible) {
  // 1479² = -1, so x² - 1479 divides x⁴ + 1.
  ExpectRefusal<InvalidArgument>(
      [] {
        return GadgetTag(ModularRing(4, 12289), Numbers{-1479, 0, 1, 0});
      },
      "not invertible");
  ExpectRefusal<InvalidArgument>(
      [] {
        return GadgetTag(ModularRing(4, 1024), Numbers{1, 1, 0, 0});
      },
      "not invertible");
  ExpectRefusal<InvalidArgument>([] { return GadgetTag(ModularRing(1, 7), Numbers{14}); }, "not invertible");
  ExpectRefusal<InvalidArgument>(
      [] {
        return GadgetTag(ModularRing(1, 7), PolyMatrix(2, 2, 1, Numbers{1, 2, 3, 6}));
      },
      "not invertible");
  ExpectRefusal<InvalidArgument>([] { return GadgetTag(ModularRing(4, 7), Numbers{1}); },
                                 "must have 4 coefficients");
}

TEST(GadgetKey, IsATrapdoorForEachTag) {
  const GadgetKey key = SeededKey({.degree = 4, .q = 1000003, .rank = 2, .base = 14});
  const GadgetPublicKey& open = key.public_key();
  ASSERT_EQ(open.digits(), 6);
  Rng rng = Rng::FromSeed(2);
  const PolyMatrix h = UniformMatrix(open.ring(), 2, 2, rng);
  const GadgetVariant variant = {.tag = GadgetTag(open.ring(), h)};
  for (size_t j = 0; j < 12; ++j) {
    const PolyMatrix top = key.r().Columns(j, 1);
    Numbers column(top.coefficients().begin(), top.coefficients().end());
    column.resize(open.preimage_size());
    column[(4 + j) * 4] = 1;
    const Numbers power = {static_cast<int64_t>(std::pow(14, j % 6)), 0, 0, 0};
    const Numbers expected = open.ring().Multiply(power, h.Columns(j / 6, 1).coefficients());
    EXPECT_EQ(SlowProduct(open.Matrix(variant), {column.begin(), column.end()}, open.q()), expected);
    EXPECT_EQ(open.Image(column, variant), expected);
  }
}

// At rank 1, from the two rows' slots in doubles.
double SquaredSingularValue(const PolyMatrix& r) {
  double largest = 0;
  for (size_t slot = 0; slot < r.degree(); ++slot) {
    const std::complex<double> root =
        std::polar(1.0, M_PI * static_cast<double>(2 * slot + 1) / static_cast<double>(r.degree()));
    double squares[2] = {};
    std::complex<double> cross;
    for (size_t j = 0; j < r.columns(); ++j) {
      std::complex<double> values[2];
      for (size_t i = 0; i < 2; ++i) {
        for (size_t m = r.degree(); m-- > 0;)
          values[i] = values[i] * root + static_cast<double>(r.at(i, j)[m]);
        squares[i] += std::norm(values[i]);
      }
      cross += values[0] * std::conj(values[1]);
    }
    largest = std::max(
        largest, (squares[0] + squares[1]) / 2 + std::hypot((squares[0] - squares[1]) / 2, std::abs(cross)));
  }
  return largest;
}

// Some of these seeds take a second attempt.
TEST(GadgetKey, StaysWithinThePublishedWidth) {
  for (const GadgetParameters& parameters :
       {GadgetParameters{.degree = 1, .q = 200, .base = 15}, GadgetParameters{.degree = 16, .q = 12289}}) {
    const auto bound = static_cast<double>(GadgetSingularBound(parameters));
    const Rational published = GadgetPreimageSampler::PublishedSigma(SeededKey(parameters).public_key());
    for (uint64_t seed = 0; seed < (parameters.degree == 1 ? 300 : 10); ++seed) {
      const GadgetKey key = SeededKey(parameters, seed);
      const double square = SquaredSingularValue(key.r());
      EXPECT_LT(square, bound * bound);
      if (seed >= 10) continue;
      const auto base = static_cast<double>(parameters.base);
      const double eta =
          std::sqrt(std::log(0x1p133 * static_cast<double>(key.public_key().preimage_size())) / 2) / M_PI;
      const Rational least = GadgetPreimageSampler::LeastSigma(key);
      EXPECT_NEAR(least.ToDouble() / (eta * (base + 1 / base) * std::sqrt(square + 1)), 1 + 1e-5, 1e-5);
      EXPECT_LE(least.mpq(), published.mpq());
      EXPECT_EQ(GadgetPreimageSampler::PublishedSigma(key.public_key()), published);
    }
  }
}

TEST(GadgetKey, SurvivesItsJson) {
  const GadgetKey key = SeededKey({.degree = 4, .q = TwoTo(62), .rank = 2, .base = 1000});
  EXPECT_TRUE(GadgetKeyFromJson(ToJson(key)) == key);
  EXPECT_TRUE(GadgetPublicKeyFromJson(ToJson(key)) == key.public_key());
  EXPECT_TRUE(GadgetPublicKeyFromJson(ToJson(key.public_key())) == key.public_key());
  EXPECT_TRUE(ReadKey(ToJson(key.public_key())) == key.public_key());
  EXPECT_EQ(ReadKey(R"({"q": 5, "f": [1], "g": [0], "F": [0], "G": [5], "A": 1})").kind(), "ntru");
  const GadgetKey plain = GadgetKeyFromJson(
      "\xEF\xBB\xBF"
      R"({"R": [[1, -1.0], [0, 2e0]], "by": {"q": [null]}, "A": [[1, -1, 0, 5]], "base": 2, "q": 4})");
  EXPECT_TRUE(plain == GadgetKey(4, 2, PolyMatrix(1, 1, 1, Numbers{3}), plain.r()));
}

TEST(GadgetKey, IsKnownByItsOwnFieldsAlone) {
  for (const char* extra : {R"("by": "R")", R"("by": {"R": 1, "f": 1, "F": 1})", R"("by": ["f", "F", "R"])",
                            R"("by": "{\"\\")", R"("by\": \"R": 1)"}) {
    const std::string start = '{' + std::string(extra) + R"(, "q": 4, "base": 2, )";
    const TrapdoorKey open = ReadKey(start + R"("A" : [[1, 3, 0, 1]]})");
    EXPECT_TRUE(open.kind() == "gadget" && !open.is_secret()) << extra;
    EXPECT_TRUE(ReadKey(start + R"("R": [[1, -1], [0, 2]], "A": [[1, 3, 0, 1]]})").is_secret()) << extra;
    EXPECT_EQ(ReadKey(start + R"("h": [1], "of": "A"})").kind(), "ntru") << extra;
  }
}

TEST(GadgetKey, RefusesBadJsonByItsCause) {
  const auto refuses = [](const char* part, const std::string& fields) {
    ExpectRefusal<InvalidArgument>(
        [&] { return GadgetKeyFromJson(R"({"q": 4, "base": 2, )" + fields + "}"); }, part);
  };
  const std::string a = R"("A": [[1, 3, 0, 1]])";
  refuses("it is a public key", a);
  refuses("no trapdoor", a + R"(, "R": [[1, -1], [0, 1]])");
  refuses("R must be 2 by 2", a + R"(, "R": [[1, -1]])");
  refuses("rows of different lengths", a + R"(, "R": [[1, -1], [0]])");
  refuses("polynomials of different lengths", a + R"(, "R": [[[1], [1, 2]]])");
  refuses("each entry of R", a + R"(, "R": [[[1, 0], [1, 2]], [[1, 0], [1, 2]]])");
  refuses("more than 50 bits", a + R"(, "R": [[1, -1], [0, 4e15]])");
  refuses("more than 63 bits", R"("A": [[9223372036854775808]])");
  refuses("too many digits", R"("A": [[1e-99999]])");
  refuses("more than d k", R"("A": [[1, 2]])");
  refuses("power of two", R"("A": [[[1, 2, 3]]])");
  refuses("twice", a + ", " + a);
  refuses("singular_bound", a + R"(, "singular_bound": 0)");
  refuses("must be an integer", R"("singular_bound": [1])");
  refuses("not valid JSON", "]");
  refuses("nested", R"("x": )" + std::string(100, '['));
  for (const char* matrix : {"7", "[]", "[[]]", "[1]", "[[1], 2]", "[[1], []]", "[[1, [2]]]", "[[[1], 2]]",
                             "[[[[1]]]]", "[[0.5]]", "[[\"1\"]]", "{}"}) {
    refuses("a list of rows", std::string("\"A\": ") + matrix);
  }
}

TEST(GadgetKey, RefusesSizesPastItsLimitsAtOnce) {
  ExpectRefusal<InvalidArgument>([] { return SeededKey({.degree = 1 << 17, .q = 12289}); }, "at most 65536");
  ExpectRefusal<InvalidArgument>([] { return SeededKey({.degree = 1000, .q = 12289}); }, "power of two");
  ExpectRefusal<InvalidArgument>([] { return SeededKey({.degree = 1, .q = 12289, .rank = 2049}); },
                                 "from 1 to 2048");
  ExpectRefusal<InvalidArgument>([] { return SeededKey({.degree = 65536, .q = 12289, .rank = 16}); },
                                 "too large");
}

}  // namespace
}  // namespace offcenter::testing
