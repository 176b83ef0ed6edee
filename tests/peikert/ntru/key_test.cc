// Keys, their formats and their generation.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "offcenter/peikert/ntru/key_format.h"
#include "offcenter/peikert/ntru/keygen.h"
#include "offcenter/peikert/ntru/tower.h"
#include "offcenter/sampler/core/error.h"
#include "offcenter/tests/peikert/ntru/slots.h"
#include "offcenter/tests/support/allocations.h"

namespace offcenter {
namespace {

using ::offcenter::testing::Slots;
using ::offcenter::testing::ToSlots;

#define EXPECT_REFUSAL(statement, Type, cause)                          \
  try {                                                                 \
    (void)(statement);                                                  \
    ADD_FAILURE() << "no refusal that names: " << (cause);              \
  } catch (const Type& error) {                                         \
    EXPECT_PRED_FORMAT2(::testing::IsSubstring, (cause), error.what()); \
  }

// (3 + 2x)(3 - 2x) - (1 - x)(-2 - 2x) = 13 + 4, as x² = -1.
NtruKey SmallKey() { return {17, {3, 2}, {1, -1}, {-2, -2}, {3, -2}}; }
const std::string kSmallFields = R"("q": 17, "f": [3, 2], "g": [1, -1], "F": [-2, -2], "G": [3, -2])";

NtruKey Generate(size_t degree, int64_t q, uint64_t seed = 1) {
  Rng rng = Rng::FromSeed(seed);
  return GenerateNtruKey(degree, q, rng);
}

const NtruKey& FalconSizedKey(size_t degree) {
  static const NtruKey keys[] = {Generate(512, 12289), Generate(1024, 12289)};
  return keys[degree / 1024];
}

Polynomial Schoolbook(const Polynomial& a, const Polynomial& b) {
  const size_t n = a.size();
  Polynomial product(n);
  for (size_t i = 0; i < n; ++i) {
    for (size_t j = 0; j < n; ++j) product[(i + j) % n] += (i + j < n ? 1 : -1) * a[i] * b[j];
  }
  return product;
}

// The largest slot norm of an orthogonalised row, over √q.
double Quality(const NtruKey& key) {
  const Slots f = ToSlots(key.f());
  const Slots g = ToSlots(key.g());
  const Slots big_f = ToSlots(key.big_f());
  const Slots big_g = ToSlots(key.big_g());
  double largest = 0;
  for (size_t j = 0; j < key.degree(); ++j) {
    const double first = std::norm(f[j]) + std::norm(g[j]);
    const std::complex<double> along = (big_f[j] * conj(f[j]) + big_g[j] * conj(g[j])) / first;
    largest =
        std::max({largest, first, std::norm(big_f[j] - along * f[j]) + std::norm(big_g[j] - along * g[j])});
  }
  return std::sqrt(largest / static_cast<double>(key.q()));
}

TEST(NtruKey, ChecksItsEquation) {
  EXPECT_REFUSAL(NtruKey(17, {3, 2}, {1, -1}, {-2, -2}, {3, -1}), InvalidArgument, "fG - gF = q");
  // Right in the constant term, and right mod q, but not over Z.
  EXPECT_REFUSAL(NtruKey(17, {1, 0}, {0, 0}, {0, 0}, {17, 17}), InvalidArgument, "fG - gF = q");
  EXPECT_REFUSAL(NtruKey(17, {3, 2}, {1, -1}, {2, 2}, {-3, 2}), InvalidArgument, "negate F and G");
}

TEST(NtruKey, RefusesBadShapesAndSizes) {
  EXPECT_REFUSAL(NtruKey(5, {}, {}, {}, {}), InvalidArgument, "power of two");
  EXPECT_REFUSAL(NtruKey(5, {1, 0, 0}, {0, 0, 0}, {0, 0, 0}, {5, 0, 0}), InvalidArgument, "power of two");
  EXPECT_REFUSAL(NtruKey(5, {1, 0}, {0, 0}, {0}, {5, 0}), InvalidArgument, "F must have 2 coefficients");
  EXPECT_REFUSAL(NtruKey(1, {1}, {0}, {0}, {1}), OutOfRange, "q must be");
  constexpr int64_t kLargest = int64_t{1} << 62;
  EXPECT_EQ(NtruKey(kLargest, {1}, {3}, {0}, {kLargest}).PublicKey().h(), Polynomial{3});
  EXPECT_REFUSAL(NtruKey(kLargest + 1, {1}, {0}, {0}, {kLargest + 1}), OutOfRange, "q must be");
  EXPECT_REFUSAL(NtruKey(5, {1}, {0}, {Integer(1) << 256}, {5}), OutOfRange, "256 bits");
  EXPECT_REFUSAL(NtruPublicKey(5, Polynomial(2 * kMaxNtruDegree)), OutOfRange, "at most 65536");
}

TEST(NtruKey, HasAPublicKeyOnlyIfFIsInvertible) {
  // 2 + x has norm 5: it is a zero divisor mod 15 though it is not zero mod 3 or 5.
  EXPECT_REFUSAL(NtruKey(15, {2, 1}, {1, 0}, {-15, 0}, {0, 0}).PublicKey(), InvalidArgument, "no inverse");
  EXPECT_EQ(NtruKey(21, {2, 1}, {1, 0}, {-21, 0}, {0, 0}).PublicKey().h(), (Polynomial{13, 4}));
}

TEST(NtruKey, BasisRowsMapToZero) {
  const NtruKey key = SmallKey();
  const Basis basis = key.ToBasis();
  EXPECT_EQ(basis.at(0, 0), key.g());
  EXPECT_EQ(basis.at(1, 0), key.big_g());
  for (int row = 0; row < 2; ++row) {
    Polynomial s = basis.at(row, 0);
    s.insert(s.end(), basis.at(row, 1).begin(), basis.at(row, 1).end());
    EXPECT_EQ(key.PublicKey().Image(s), Polynomial(2));
  }
}

TEST(NtruPublicKey, VerifiesTheImageAndTheNormExactly) {
  const NtruPublicKey key(17, {5, -1});
  const Polynomial s = {1, -2, 2, 4};  // of norm 5; (1 - 2x) + (2 + 4x)(5 - x) = 15 + 16x
  EXPECT_TRUE(key.Verify(Polynomial{15, 16}, s, 5));
  EXPECT_TRUE(key.Verify(Polynomial{-2, (Integer(17) << 80) + 16}, s, 5));
  EXPECT_FALSE(key.Verify(Polynomial{15, 16}, s, Rational::Parse("4.999999999999999999999999")));
  EXPECT_FALSE(key.Verify(Polynomial{15, 15}, s, 5));
  EXPECT_FALSE(key.Verify(Polynomial{15, 16}, Polynomial{15, 16}, 100));
  // The norm is that of the integers, not of their residues, and it does not wrap.
  EXPECT_FALSE(key.Verify(Polynomial{15, 16}, Polynomial{(Integer(17) << 64) + 1, -2, 2, 4}, 5));
  EXPECT_REFUSAL(key.Verify(Polynomial{15}, s, 5), InvalidArgument, "a target must have 2");
  EXPECT_REFUSAL(key.Verify(Polynomial{15, 16}, s, -5), InvalidArgument, "negative");
}

TEST(Json, RoundTrips) {
  EXPECT_EQ(ToJson(SmallKey()), "{" + kSmallFields + "}\n");
  EXPECT_EQ(ParseNtruKey(ToJson(FalconSizedKey(512))), FalconSizedKey(512));
  EXPECT_EQ(NtruPublicKeyFromJson(ToJson(SmallKey().PublicKey())), SmallKey().PublicKey());
  for (const int bits : {62, 63, 64, 255}) {
    const Integer big = (Integer(1) << bits) + 1;
    const NtruKey key(5, {1}, {-1}, {big}, {5 - big});
    EXPECT_EQ(ParseNtruKey(ToJson(key)), key);
  }
}

TEST(Json, IgnoresUnknownFieldsAndSpelling) {
  EXPECT_EQ(ParseNtruKey("\xEF\xBB\xBF\r\n{\"note\": {\"q\": 3, \"f\": [[null], 0.5]}, \"h\": [\"x\"], " +
                         kSmallFields + ", \"n\": 2.5, \"ok\": true}\r\n"),
            SmallKey());
  EXPECT_EQ(
      ParseNtruKey(R"({"G":[3,-2],"F":[-2.0,-20e-1],"g":[1,-1],"f":[3,2],"q":1.700000000000000000e+01})"),
      SmallKey());
}

std::string Utf16(std::string_view ascii) {
  std::string bytes = "\xff\xfe";
  for (const char c : ascii) bytes += {c, '\0'};
  return bytes;
}

TEST(Json, MayBeUtf16WithItsMark) {
  std::string json = ToJson(SmallKey());
  json.resize(639, ' ');  // the size of a Falcon key without its first byte
  EXPECT_EQ(ParseNtruKey(Utf16(json)), SmallKey());
  EXPECT_EQ(NtruPublicKeyFromJson(Utf16(ToJson(SmallKey().PublicKey()))), SmallKey().PublicKey());
  EXPECT_REFUSAL(ParseNtruKey(Utf16(ToJson(SmallKey())).substr(2)), ParseError, "byte-order mark");
}

TEST(Json, NamesWhatIsWrong) {
  EXPECT_REFUSAL(NtruKeyFromJson("17"), ParseError, "is an object");
  const std::pair<std::string, const char*> malformed[] = {
      {"", "found nothing"},
      {"{" + kSmallFields, "ends too early"},
      {"{" + kSmallFields + "}\n\n x", "line 3, column 2"},
      {"{" + kSmallFields + "}" + '\0' + "x", "zero byte"},
      {"[1, 2]", "found '[' at line 1, column 1"},
      {R"({"q": 17, "h": [1, 2]})", "no field \"f\""},
      {"{" + kSmallFields + R"(, "g": [1, -1]})", "\"g\" twice"},
      {R"({"q": [17]})", "\"q\" must be an integer"},
      {R"({"q": "17"})", "\"q\" must be an integer"},
      {R"({"f": 3})", "\"f\" must be an array"},
      {R"({"f": {"0": 3}})", "\"f\" must be an array"},
      {R"({"f": [[3]]})", "\"f\" must be an array"},
      {R"({"f": [null]})", "\"f\" must be an array"},
      {R"({"f": [3.00000000000000000001]})", "\"f\" must be an array of integers"},
  };
  for (const auto& [text, cause] : malformed) EXPECT_REFUSAL(ParseNtruKey(text), ParseError, cause);

  std::string zeros;
  for (size_t i = 0; i < kMaxNtruDegree; ++i) zeros += "0,";
  const std::pair<std::string, const char*> too_large[] = {
      {R"({"q": 18446744073709551633})", "q must be"},  // 2^64 + 17
      {R"({"f": [1e999]})", "too large a number"},
      {R"({"f": [0e99999]})", "too many digits"},
      {R"({"f": [)" + std::string(201, '1') + "]}", "too many digits"},
      {R"({"f": [)" + zeros + "0]}", "more than 65536"},
      {R"({"note": )" + std::string(100000, '['), "nested"},
      {std::string(kMaxNtruKeyBytes + 1, ' '), "32 MiB"},
  };
  for (const auto& [text, cause] : too_large) EXPECT_REFUSAL(ParseNtruKey(text), OutOfRange, cause);
}

// Empty if a coefficient does not fit.
std::string EncodeAsFalcon(const NtruKey& key, int log_degree, int small_bits) {
  std::string bits;
  for (const auto& [polynomial, width] :
       {std::pair{key.f(), small_bits}, {key.g(), small_bits}, {key.big_f(), 8}}) {
    for (const Integer& coefficient : polynomial) {
      if (abs(coefficient) >= 1 << (width - 1)) return "";
      const std::string digits = Integer(coefficient + (2 << width)).get_str(2);
      bits += digits.substr(digits.size() - width);
    }
  }
  std::string bytes(1, static_cast<char>(0x50 + log_degree));
  for (size_t i = 0; i < bits.size(); i += 8)
    bytes += static_cast<char>(std::stoi(bits.substr(i, 8), nullptr, 2));
  return bytes;
}

TEST(Falcon, ReadsEveryDegree) {
  for (int log_degree = 1; log_degree <= 10; ++log_degree) {
    const size_t degree = size_t{1} << log_degree;
    const NtruKey key = degree >= 512 ? FalconSizedKey(degree) : Generate(degree, 12289);
    const int bits = degree <= 32 ? 8 : degree <= 128 ? 7 : degree <= 512 ? 6 : 5;
    EXPECT_EQ(ParseNtruKey(EncodeAsFalcon(key, log_degree, bits)), key) << degree;
  }
  EXPECT_EQ(EncodeAsFalcon(FalconSizedKey(512), 9, 6).size(), 1281);
  EXPECT_EQ(EncodeAsFalcon(FalconSizedKey(1024), 10, 5).size(), 2305);
}

// `bits` bits of the bytes for each digit.
std::string Spell(std::string_view bytes, std::string_view digits, size_t bits, size_t line = 0) {
  std::string text;
  for (size_t start = 0; start < 8 * bytes.size(); start += bits) {
    size_t digit = 0;
    for (size_t i = start; i < start + bits; ++i)
      digit = 2 * digit + (i < 8 * bytes.size() ? bytes[i / 8] >> (7 - i % 8) & 1 : 0);
    text += digits[digit];
    if (line != 0 && (start / bits + 1) % line == 0) text += "\r\n";
  }
  return text;
}

std::string Hex(std::string_view bytes) { return Spell(bytes, "0123456789ABCDEF", 4); }

std::string Base64(std::string_view bytes, const std::string& last = "+/") {
  return Spell(bytes, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789" + last, 6, 64);
}

std::string Pem(const std::string& label, std::string_view bytes) {
  return "-----BEGIN " + label + "-----\n" + Base64(bytes) + std::string((3 - bytes.size() % 3) % 3, '=') +
         "\n-----END " + label + "-----\n";
}

std::string Der(char tag, const std::string& content) {
  const std::string size = {static_cast<char>(content.size() >> 8), static_cast<char>(content.size())};
  return tag + (content.size() < 128 ? size.substr(1) : '\x82' + size) + content;
}

const std::string kVersion = Der(2, std::string(1, '\0'));
const std::string kAlgorithm = Der(0x30, Der(6, "\x2b\xce\x0f\x03\x0b"));

std::string Pkcs8(const std::string& key) { return Der(0x30, kVersion + kAlgorithm + Der(4, key)); }

std::string EncodePublicKey(const NtruKey& key, int log_degree) {
  Integer all = log_degree;
  const NtruPublicKey public_key = key.PublicKey();
  for (const Integer& coefficient : public_key.h()) all = (all << 14) + coefficient;
  std::string bytes(1 + 14 * key.degree() / 8, '\0');
  mpz_export(bytes.data(), nullptr, 1, 1, 0, 0, all.get_mpz_t());
  return bytes;
}

TEST(Falcon, ReadsEveryWrapping) {
  for (const auto& [log_degree, bits] : {std::pair{9, 6}, {10, 5}}) {
    const NtruKey& key = FalconSizedKey(size_t{1} << log_degree);
    const std::string sk = EncodeAsFalcon(key, log_degree, bits);
    const std::string pk = EncodePublicKey(key, log_degree);
    const size_t small = key.degree() * bits / 8;
    const std::string parts = kVersion + Der(4, sk.substr(1, small)) + Der(4, sk.substr(1 + small, small)) +
                              Der(4, sk.substr(1 + 2 * small)) + Der(0x30, Der(4, pk.substr(1)));
    std::string listed;
    for (const char byte : sk) listed += "0x" + Hex({&byte, 1}) + ", ";
    const std::string spellings[] = {
        sk + pk,
        sk + pk.substr(1),
        sk.substr(1),
        sk.substr(1) + pk,
        sk.substr(1) + pk.substr(1),
        Hex(sk),
        Utf16(Hex(sk)),
        Utf16(Pem("PRIVATE KEY", Pkcs8(sk))),
        "\xef\xbb\xbf"
        "0x" +
            Spell(sk, "0123456789abcdef", 4, 60),
        listed,
        Hex(sk.substr(1)) + "\n",
        '"' + Hex(sk + pk) + '"',
        Base64(sk),
        Base64(sk, "-_"),
        Base64(sk.substr(1)) + "=\n",
        Base64(Pkcs8(sk)),
        Pkcs8(sk),
        Pkcs8(Der(4, sk + pk)),
        Pkcs8(Der(0x30, parts)),
        Pem("FALCON SECRET KEY", sk),
        "Bag Attributes\n" + Pem("PUBLIC KEY", pk) + Pem("PRIVATE KEY", Pkcs8(Der(4, sk + pk))),
        "sk = " + Hex(sk),
        "# Falcon\n\ncount = 0\nseed = 06\npk = " + Hex(pk) + "\r\nsk = " + Hex(sk) + "\r\nsmlen = 691\n"};
    for (const std::string& spelling : spellings)
      EXPECT_EQ(ParseNtruKey(spelling), key) << &spelling - spellings;
  }
}

TEST(Falcon, AKeyMayStartAsAByteOrderMarkDoes) {
  // A power of x brings the right coefficients to the front of f, and its inverse keeps the equation.
  constexpr size_t kN = 1024;
  const NtruKey& key = FalconSizedKey(kN);
  for (size_t power = 1; power < 2 * kN; ++power) {
    const int sign = power < kN ? 1 : -1;
    Polynomial x(kN);
    x[power % kN] = sign;
    const Polynomial f = Multiply(key.f(), x);
    if (power == kN || f[0] != -1 || f[1] != -1 || f[2] != -1 || f[3] < 0) continue;
    Polynomial inverse(kN);
    inverse[kN - power % kN] = -sign;
    const NtruKey turned(12289, f, Multiply(key.g(), x), Multiply(key.big_f(), inverse),
                         Multiply(key.big_g(), inverse));
    const std::string bytes = EncodeAsFalcon(turned, 10, 5).substr(1);
    ASSERT_TRUE(bytes.starts_with("\xff\xfe"));
    EXPECT_EQ(ParseNtruKey(bytes), turned);
    return;
  }
  FAIL() << "the key has no such coefficients";
}

TEST(Falcon, NamesWhatIsWrongWithAWrapping) {
  const std::string sk = EncodeAsFalcon(FalconSizedKey(512), 9, 6);
  const std::string pk = EncodePublicKey(FalconSizedKey(512), 9);
  const std::string pem = Pem("PRIVATE KEY", Pkcs8(sk));
  const std::pair<std::string, const char*> cases[] = {
      {sk + std::string(64, 'x'), "FN-DSA"},
      {Pem("PRIVATE KEY", Pkcs8(sk + std::string(64, 'x'))), "FN-DSA"},
      {sk + pk.substr(0, 896) + static_cast<char>(pk.back() ^ 1), "not its own"},
      {Hex(pk), "public key"},
      {"pk = " + Hex(pk), "public key"},
      {Pem("PUBLIC KEY", pk), "public key"},
      {Der(0x30, kAlgorithm + Der(3, pk)), "public key"},
      {Pem("ENCRYPTED PRIVATE KEY", sk), "encrypted"},
      {Der(0x30, kAlgorithm + Der(4, sk)), "encrypted"},
      {pem + pem, "2 secret keys"},
      {"sk = " + Hex(sk) + "\nsk = " + Hex(sk), "2 secret keys"},
      {pem.substr(0, 900), "no END line"},
      {Pkcs8(sk).substr(0, 900), "found 900 bytes that start as one"},
      {Pkcs8(Der(4, std::string(32, 'k'))), "found 32 bytes inside PKCS#8"},
      {Hex(sk).substr(0, 901), "odd number"},
      {Hex(sk).substr(0, 900), "found 450 bytes in hex"},
      {"This is not a key, but a letter.", "found '.' at line 1, column 32"},
      // Hybrid keys. The first has the size of a key of N = 1024 without its first byte.
      {Pkcs8(Der(4, std::string(126, 'e') + sk + pk)),
       "nothing beside it but its public key, found 2304 bytes"},
      {Pkcs8(sk + std::string(32, 'e')), "nothing beside it but its public key, found 1313 bytes"},
      {Der(0x30, Der(0x30, kVersion + Der(4, "e")) + Der(4, sk)), "nothing beside it"},
      // Arrays in C.
      {"\nconst uint8_t sk[] = {0x59, 0x0a};", "nothing around it, found '[' at line 2, column 17"},
      {"{0x59, 0x0a}", "found '{' without a quoted name at line 1, column 1"},
  };
  for (const auto& [bytes, cause] : cases) EXPECT_REFUSAL(ParseNtruKey(bytes), ParseError, cause);
}

TEST(Falcon, NamesWhatIsWrong) {
  const std::string good = EncodeAsFalcon(FalconSizedKey(512), 9, 6);
  EXPECT_REFUSAL(ParseNtruKey(good.substr(0, 1280)), ParseError, "found 1280 bytes");
  EXPECT_REFUSAL(ParseNtruKey(good + "\n"), ParseError, "found 1282 bytes");
  EXPECT_REFUSAL(ParseNtruKey(good.substr(0, 1280) + '\x80'), ParseError, "forbids");
  EXPECT_REFUSAL(ParseNtruKey(good.substr(0, 1280) + static_cast<char>(good.back() ^ 1)), InvalidArgument,
                 "fG - gF");
  EXPECT_REFUSAL(ParseNtruKey('\x59' + std::string(1280, '\0')), ParseError, "no inverse");
  EXPECT_REFUSAL(ParseNtruKey('\x09' + good.substr(1, 896)), ParseError, "public key");
  for (const char* bytes : {"", "\x50", "\x5b"})
    EXPECT_REFUSAL(NtruKeyFromFalcon(bytes), ParseError, "0x51 to 0x5a");
  // JSON with the first byte and the length of a public key.
  std::string json = "\t{" + kSmallFields + "}";
  json.resize(897, ' ');
  EXPECT_EQ(ParseNtruKey(json), SmallKey());
}

TEST(SolveNtru, BreaksTiesDownwardAndNeedsCoprimeResultants) {
  // (F, G) = (-1, 2) projects to 1/2, and (-2, 1) to -1/2.
  const auto solution = internal::SolveNtru({1}, {1}, 3);
  EXPECT_TRUE(solution && solution->big_f == Polynomial{-2} && solution->big_g == Polynomial{1});
  EXPECT_FALSE(internal::SolveNtru({1, 1}, {3, 1}, 17));
  EXPECT_FALSE(internal::SolveNtru({0, 0}, {0, 0}, 17));
}

TEST(Key, IsWipedWhenItEndsOrIsReplaced) {
  const int64_t secret = 0x1234567890ABCDE;
  const NtruKey key(7, {secret}, {1}, {secret - 7}, {1});
  const NtruKey other(7, {1}, {0}, {0}, {7});
  const testing::HeapWatch watch(std::as_bytes(std::span(&secret, 1)));
  {
    std::vector<NtruKey> copies(3, key);
    copies[0] = other;
    copies[1] = NtruKey(other);
  }
  EXPECT_EQ(watch.freed_with_secret(), 0);
  Polynomial(key.f()).clear();
  EXPECT_EQ(watch.freed_with_secret(), 1);
}

TEST(PublicKey, AgreesWithFlintAtEverySize) {
  Rng rng = Rng::FromSeed(1);
  for (const int64_t q : {2L, 12289L, (1L << 30) + 3, 1L << 62}) {
    for (const auto& [degree, shift] : {std::pair(1, 0), {2, 60}, {64, 40}, {64, 39}, {64, 0}}) {
      Polynomial h(degree);
      for (Integer& coefficient : h) coefficient = rng();
      std::vector<int64_t> words(2 * h.size());
      for (int64_t& word : words) word = static_cast<int64_t>(rng()) >> shift;
      words[0] = INT64_MIN >> shift;
      const Polynomial s(words.begin(), words.end());
      Polynomial image = Multiply({s.begin() + degree, s.end()}, h);
      Integer square;
      for (int i = 0; i < degree; ++i) image[i] += s[i];
      for (const Integer& coefficient : s) square += coefficient * coefficient;
      for (Integer& coefficient : image) coefficient = (coefficient % q + q) % q;
      std::vector<int64_t> target;
      for (const Integer& residue : image) target.push_back(residue.get_si() - (rng() % 2 == 0 ? 0 : q));

      const NtruPublicKey key(q, h);
      const Integer below = sqrt(square - 1);
      EXPECT_EQ(key.Image(s), image);
      EXPECT_TRUE(key.Verify(image, s, below + 1));
      EXPECT_TRUE(key.Verify(target, words, below + 1));
      EXPECT_FALSE(key.Verify(target, words, below));
      ++target.back();
      EXPECT_FALSE(key.Verify(target, words, below + 1));
    }
  }
}

TEST(Keygen, SuitsTheHybridSampler) {
  EXPECT_LE(Quality(FalconSizedKey(512)), 1.18);
  EXPECT_LE(Quality(FalconSizedKey(1024)), 1.25);
  // Many keys, so that some of the pairs drawn lie outside the annulus.
  for (uint64_t seed = 0; seed < 150; ++seed) {
    EXPECT_LE(Quality(Generate(32, 12289, seed)), 1.0001 / (0.95 - std::sqrt(32.0 / 12289) / 2)) << seed;
  }
}

TEST(Keygen, ServesEveryKindOfModulus) {
  // Tiny, prime, prime powers, many small factors, and the limit.
  for (const int64_t q : {2L, 3L, 4L, 17L, 257L, 3329L, 59049L, 200560490130L, (1L << 40) - 87, 1L << 40}) {
    for (const size_t degree : {1, 2, 4, 16, 64}) {
      const NtruKey key = Generate(degree, q);
      Polynomial g_times_f = Schoolbook(key.g(), key.big_f());
      g_times_f[0] += q;
      EXPECT_EQ(Schoolbook(key.f(), key.big_g()), g_times_f) << degree << " " << q;
      const Polynomial f_times_h = Schoolbook(key.f(), key.PublicKey().h());
      for (size_t i = 0; i < degree; ++i) EXPECT_EQ((f_times_h[i] - key.g()[i]) % q, 0) << degree << " " << q;
    }
  }
}

TEST(Keygen, OneSeedGivesOneKey) {
  const auto digest = [](const NtruKey& key) {
    uint64_t hash = 0;
    for (const char c : ToJson(key)) hash = hash * 1000003 + c;
    return hash;
  };
  EXPECT_EQ(digest(FalconSizedKey(512)), 4916119018325871105U);
  EXPECT_EQ(digest(FalconSizedKey(1024)), 1965588717558464558U);
  EXPECT_EQ(digest(Generate(256, int64_t{1} << 40)), 12922905323134450593U);

  Rng rng = Rng::FromSeed(1);
  EXPECT_EQ(GenerateNtruKey(8, 12289, rng), Generate(8, 12289));
  EXPECT_NE(GenerateNtruKey(8, 12289, rng), Generate(8, 12289));
  EXPECT_EQ(rng.vector_index(), 2);
  EXPECT_EQ(rng.position(), 0);
}

TEST(Keygen, GoesPastFalconsDegrees) {
  // √q/(0.95 - √(N/q)/2), over √q.
  EXPECT_LE(Quality(Generate(2048, 1 << 20)), 1.08);
}

TEST(Keygen, RefusesWhatIsPastItsLimits) {
  EXPECT_REFUSAL(Generate(0, 12289), InvalidArgument, "power of two");
  EXPECT_REFUSAL(Generate(768, 12289), InvalidArgument, "power of two");
  EXPECT_REFUSAL(Generate(8192, 12289), OutOfRange, "4096");
  for (const int64_t q : {-7L, 0L, 1L, (1L << 40) + 1})
    EXPECT_REFUSAL(Generate(8, q), OutOfRange, "2 to 2^40");
}

}  // namespace
}  // namespace offcenter
