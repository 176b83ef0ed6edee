#include "offcenter/store/store.h"

#include <gtest/gtest.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <atomic>
#include <barrier>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <functional>
#include <limits>
#include <string>
#include <thread>

#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/simd.h"
#include "offcenter/store/container.h"
#include "offcenter/tests/store/samplers.h"

namespace offcenter::test {
namespace {

using internal::Section;
using Bytes = std::vector<uint8_t>;

const std::vector<AnySampler>& Small() {
  static const std::vector<AnySampler> samplers = [] {
    std::vector<AnySampler> all = SmallSamplers();
    // Smaller rings have dense tables.
    const LatticeOptions options = {.security = 64, .tables = {.centers = 2, .lookup_bytes = 1}};
    all.emplace_back(PeikertSampler(SmallBasis(32, 1), Width::Sigma(1e9), options));
    all.emplace_back(HybridSampler(SmallBasis(32, 2), Width::S(9000), options));
    return all;
  }();
  return samplers;
}
enum {
  kTwin,
  kLazy,
  kTaylor,
  kZiggurat,
  kHardened,
  kIsochronous,
  kPeikert,
  kHybrid,
  kRingPeikert,
  kRingHybrid
};

// The file with one section's content changed, under a valid checksum.
Bytes Edited(const Bytes& file, std::string_view name, const std::function<void(Bytes&)>& edit) {
  std::vector<Section> sections = internal::Unpack(file);
  Bytes content;
  for (Section& section : sections) {
    if (section.name != name) continue;
    content.assign(section.content.begin(), section.content.end());
    edit(content);
    section.content = content;
    return internal::Pack(sections);
  }
  throw std::logic_error("no section " + std::string(name));
}

template <typename Word, typename Change>
Bytes Changed(const Bytes& file, std::string_view name, size_t word, Change change) {
  return Edited(file, name, [&](Bytes& content) {
    Word value;
    std::memcpy(&value, &content.at(8 * word), 8);
    value = change(value);
    std::memcpy(&content[8 * word], &value, 8);
  });
}

template <typename Word>
Bytes With(int kind, std::string_view name, size_t word, Word value) {
  return Changed<Word>(Serialize(Small()[kind]), name, word, [&](Word) { return value; });
}

Bytes WithParameter(int kind, const std::string& from, const std::string& to) {
  return Edited(Serialize(Small()[kind]), "parameters", [&](Bytes& content) {
    std::string text(content.begin(), content.end());
    text.replace(text.find(from), from.size(), to);
    content.assign(text.begin(), text.end());
  });
}

template <typename Action>
std::string Refusal(Action action, const Bytes& file) {
  try {
    action(file);
  } catch (const ParseError& error) {
    return error.what();
  }
  return "not refused";
}

#define EXPECT_REFUSED(action, file, cause) \
  EXPECT_PRED_FORMAT2(testing::IsSubstring, cause, Refusal(action, file))

void ExpectRoundTrip(const AnySampler& sampler) {
  SCOPED_TRACE(catalogue::Sampler(sampler).entry().name);
  const Bytes file = Serialize(sampler);
  const AnySampler loaded = Deserialize(file);
  EXPECT_EQ(Draws(loaded, 600), Draws(sampler, 600));
  EXPECT_TRUE(Serialize(loaded) == file);
  EXPECT_EQ(Verify(file), Agreement::kIdentical);
  const auto bound = [](const auto& one) { return one.distance_log2(); };
  EXPECT_EQ(std::visit(bound, loaded), std::visit(bound, sampler));
}

TEST(Store, EachKindComesBackTheSame) {
  for (const AnySampler& sampler : Small()) ExpectRoundTrip(sampler);
}

TEST(Store, SamplersAtTheirLimitsComeBackTheSame) {
  ExpectRoundTrip(LazyCdt(Width::Sigma(1024), {.security = 256, .centers = 1}));
  ExpectRoundTrip(TaylorCdt(Width::Sigma(0.1), {.centers = 1, .degree = 10}));
  ExpectRoundTrip(Ziggurat(Width::Sigma(0x1p512), {.rectangles = 2}));
  ExpectRoundTrip(HardenedZiggurat(Width::Sigma(1), {.security = 256, .rectangles = 2}));
  ExpectRoundTrip(HardenedZiggurat(Width::Sigma(1 << 24), {.security = 40, .rectangles = 2}));
  ExpectRoundTrip(Isochronous(Width::Sigma(1.2), {.security = 256}));
  const LatticeOptions options = {.tables = {.centers = 1, .lookup_bytes = 0}};
  ExpectRoundTrip(HybridSampler(SmallBasis(1, 5), Width::Sigma(1000), options));
  ExpectRoundTrip(PeikertSampler(SmallBasis(4, 3), Width::Sigma(1000), options));
  // A zero on the diagonal, and one off it.
  ExpectRoundTrip(PeikertSampler(Basis({{{0}, {-128}}, {{127}, {0}}}), Width::Sigma(1000), options));
  // The matrices overflow the fast route's range.
  const Integer greatest = (Integer(1) << 512) - 1;
  ExpectRoundTrip(PeikertSampler(Basis::Ideal({greatest >> 8, 1}), Width::Sigma(0x1p512), options));
}

TEST(Store, NothingInTheFileFollowsTheInstructionSet) {
  const auto build = [] {
    return HybridSampler(SmallBasis(256, 2), Width::Sigma(1e9), {.tables = {.lookup_bytes = 1}});
  };
  const AnySampler sampler = build();
  const Bytes file = Serialize(sampler);
  for (const Simd simd : SupportedSimd()) {
    const ScopedSimd scope(simd);
    EXPECT_TRUE(Serialize(build()) == file);
    const AnySampler loaded = Deserialize(file);
    EXPECT_EQ(Draws(loaded, 4000), Draws(sampler, 4000));
    // The loaded matrices made these draws, and not Arb.
    EXPECT_EQ(std::get<LatticeSampler>(loaded).slow_steps().ball_roundings, 0U);
  }
}

TEST(Store, TablesThatAreMissingOrOfAnotherVersionAreComputed) {
  for (const AnySampler& sampler : Small()) {
    const Bytes file = Serialize(sampler);
    const std::vector<Section> sections = internal::Unpack(file);
    for (size_t i = 0; i < sections.size(); ++i) {
      if (sections[i].type == 0) continue;
      std::vector<Section> other = sections;
      other[i] = {sections[i].name, 2, 99, std::span(file).first(3)};
      EXPECT_TRUE(Serialize(Deserialize(internal::Pack(other))) == file) << sections[i].name;
    }
  }
}

TEST(Store, RefusesEachTruncationAndEachChangedByte) {
  const Bytes file = Serialize(Small()[kHardened]);
  for (size_t i = 1; i < file.size(); ++i)
    EXPECT_REFUSED(Deserialize, Bytes(&file[0], &file[i]), "truncated");
  for (size_t i = 0; i < file.size(); ++i) {
    Bytes changed = file;
    changed[i] ^= 0x40;
    const char* cause = i < 4        ? "not a saved sampler"
                        : i < 8      ? "text mode"
                        : i < 12     ? "newer"
                        : i / 8 == 2 ? " bytes"
                                     : "checksum";
    EXPECT_REFUSED(Deserialize, changed, cause);
  }
  EXPECT_REFUSED(Deserialize, Bytes(), "empty");
}

TEST(Store, RefusesBadParameters) {
  EXPECT_REFUSED(Deserialize, WithParameter(kLazy, "stream_version: 1", "stream_version: 2"),
                 "stream version 2");
  EXPECT_REFUSED(Deserialize, WithParameter(kLazy, "lazy", "eager"),
                 "algorithm that this release does not know");
  EXPECT_REFUSED(Deserialize, WithParameter(kLazy, "degree: 3\n", "degree: 3\nmore: 1\n"),
                 "parameter that this release");
  EXPECT_REFUSED(Deserialize, WithParameter(kLazy, "s: 8", "s: 8/0"), "zero denominator");
  EXPECT_REFUSED(Deserialize, WithParameter(kLazy, "s: 8", "s: 8e9"), "not a fraction");
  EXPECT_REFUSED(Deserialize, WithParameter(kLazy, "s: 8", "s: 80000"), "out of range");
  EXPECT_REFUSED(Deserialize, WithParameter(kLazy, "security: 64", "security: 257"), "security must be");
  EXPECT_REFUSED(Deserialize, WithParameter(kLazy, "centers: 2", "centers: 3"),
                 "entries, but the parameters");
  EXPECT_REFUSED(Deserialize, WithParameter(kLazy, "centers: 2", "centers: 4294967298"), "not a number");
  EXPECT_REFUSED(Deserialize, WithParameter(kPeikert, "n: 8", "n: 536870912"), "no valid sampler");
  EXPECT_REFUSED(Deserialize, WithParameter(kPeikert, "n: 8", "n: 262144"), "does not suit");
  EXPECT_REFUSED(Deserialize, WithParameter(kPeikert, "rank: 1", "rank: 0"), "no coefficients");
  EXPECT_REFUSED(Deserialize, WithParameter(kHybrid, "rounding_s: 7", "rounding_s: 1"), "out of range");
  EXPECT_REFUSED(Deserialize,
                 Edited(Serialize(Small()[kPeikert]), "basis", [](Bytes& b) { b.assign(b.size(), 0); }),
                 "g is zero");
}

TEST(Store, RefusesTablesThatWouldBeUnsafe) {
  constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
  // At σ = 0.1 the grid reaches to 3.
  EXPECT_REFUSED(Deserialize, With(kTwin, "cdt.quantiles", 5, -(int64_t{2} << 18) - 1), "cdt.quantiles");
  EXPECT_REFUSED(Deserialize, With(kTwin, "cdt.quantiles", 5, (int64_t{1} << 18) + 1), "cdt.quantiles");
  EXPECT_REFUSED(Deserialize, With(kTwin, "cdt.quantiles", 0, int64_t{3} << 18), "cdt.quantiles");
  EXPECT_REFUSED(Deserialize, With(kTwin, "cdt.cdf", 3, INT64_MAX), "cdt.cdf");
  EXPECT_REFUSED(Deserialize, With(kTaylor, "cdt.taylor", 3, kNan), "cdt.taylor");
  EXPECT_REFUSED(Deserialize, With(kZiggurat, "ziggurat.rows", 3, int64_t{0}), "ziggurat.rows");
  EXPECT_REFUSED(Deserialize, With(kHardened, "hardened.rectangles", 2, int64_t{0}), "hardened.rectangles");
  for (const int step : {-1, 1}) {
    const auto move = [&](int64_t peak) { return peak + step; };
    EXPECT_REFUSED(Deserialize,
                   Changed<int64_t>(Serialize(Small()[kHardened]), "hardened.rectangles", 0, move),
                   "impossible value");
  }
  EXPECT_REFUSED(Deserialize, With(kIsochronous, "isochronous.tails", 0, 1e300), "isochronous.tails");
  EXPECT_REFUSED(Deserialize, With(kIsochronous, "isochronous.polynomials", 0, int64_t{400}),
                 "isochronous.polynomials");
  EXPECT_REFUSED(Deserialize, With(kIsochronous, "isochronous.polynomials", 8, int64_t{1}), "overflows");
  EXPECT_REFUSED(Deserialize, With(kRingPeikert, "lattice.log_w", 0, int64_t{1} << 40), "lattice.log_w");
  EXPECT_REFUSED(Deserialize, With(kRingPeikert, "lattice.basis", 0, -1.0), "lattice.basis");
  EXPECT_REFUSED(Deserialize, With(kRingPeikert, "lattice.center", 2, kNan), "lattice.center");
  EXPECT_REFUSED(Deserialize, With(kRingPeikert, "lattice.square_root", 3, 1e300), "lattice.square_root");
  EXPECT_REFUSED(Deserialize, With(kRingPeikert, "ring.roots", 4, 1e300), "ring.roots");
  EXPECT_REFUSED(Deserialize, With(kPeikert, "dense.sizes", 1, int64_t{1} << 40), "dense.sizes");
  EXPECT_REFUSED(Deserialize, With(kPeikert, "dense.center", 2, kNan), "dense.center");
  EXPECT_REFUSED(Deserialize, With(kHybrid, "dense.feedback", 0, 1e300), "dense.feedback");
}

// That each is loaded as it stands also shows that loading does not compute it.
TEST(Store, VerifyFindsFalseTablesThatLoadingBelieves) {
  const auto expect = [](const Bytes& file, const char* table) {
    EXPECT_TRUE(Serialize(Deserialize(file)) == file) << table;
    EXPECT_REFUSED(Verify, file, std::string(table) + " differs");
  };
  const Bytes taylor = Serialize(Small()[kTaylor]);
  const Bytes hybrid = Serialize(Small()[kRingHybrid]);
  const Bytes peikert = Serialize(Small()[kRingPeikert]);
  const auto two_more = [](int64_t x) { return x + 2; };
  for (const char* table : {"cdt.cdf", "cdt.quantiles"})
    expect(Changed<int64_t>(taylor, table, 40, two_more), table);
  expect(Changed<double>(taylor, "cdt.taylor", 0, [](double x) { return x * 0.999; }), "cdt.taylor");
  expect(Changed<int64_t>(hybrid, "lattice.log_w", 0, two_more), "lattice.log_w");
  const auto halve = [](double low) { return low / 2; };
  for (const char* table : {"lattice.center", "lattice.square_root", "lattice.feedback"}) {
    expect(Changed<double>(hybrid, table, 3, halve), table);
  }
  for (const char* table : {"dense.center", "dense.square_root", "dense.feedback"}) {
    const Bytes cleared = Changed<double>(Serialize(Small()[kHybrid]), table, 5, [](double) { return 0.0; });
    expect(Changed<double>(cleared, table, 4, [](double) { return 0.125; }), table);
  }
  expect(Changed<double>(peikert, "lattice.basis", 3, halve), "lattice.basis");
  expect(Changed<double>(peikert, "ring.roots", 5, halve), "ring.roots");

  const Bytes isochronous = Changed<int64_t>(Serialize(Small()[kIsochronous]), "isochronous.polynomials", 5,
                                             [](int64_t x) { return x / 2; });
  EXPECT_NE(Draws(Deserialize(isochronous), 500), Draws(Small()[kIsochronous], 500));
  EXPECT_REFUSED(Verify, isochronous, "isochronous.polynomials differs");
  EXPECT_REFUSED(Verify, WithParameter(kPeikert, "sigma: 1000000000", "sigma: 10"),
                 "too small for this basis");
}

TEST(Store, VerifyAllowsForLastBits) {
  const auto next = [](int64_t bits) { return bits + 1; };
  EXPECT_EQ(Verify(Changed<int64_t>(Serialize(Small()[kLazy]), "cdt.cdf", 40, next)),
            Agreement::kUpToLastBits);
  EXPECT_EQ(Verify(Changed<int64_t>(Serialize(Small()[kRingHybrid]), "lattice.center", 3, next)),
            Agreement::kUpToLastBits);
}

class Files : public testing::Test {
 protected:
  void SetUp() override { ASSERT_NE(mkdtemp(folder_.data()), nullptr); }
  void TearDown() override { std::filesystem::remove_all(folder_); }
  std::string Path() const { return folder_ + "/sampler"; }
  unsigned Mode() const { return static_cast<unsigned>(std::filesystem::status(Path()).permissions()); }

  std::string folder_ = testing::TempDir() + "/store-XXXXXX";
};

TEST_F(Files, OnlyABasisMakesAFilePrivate) {
  const mode_t mask = umask(022);
  Save(Small()[kLazy], Path());
  EXPECT_EQ(Mode(), 0644U);
  Save(Small()[kPeikert], Path());
  EXPECT_EQ(Mode(), 0600U);
  EXPECT_EQ(Draws(Load(Path()), 50), Draws(Small()[kPeikert], 50));
  umask(mask);
}

TEST_F(Files, AFailedWriteLeavesTheOldFile) {
  Save(Small()[kHardened], Path());
  rlimit old{};
  getrlimit(RLIMIT_FSIZE, &old);
  const rlimit small = {1000, old.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  EXPECT_THROW(Save(Small()[kPeikert], Path()), SystemError);
  setrlimit(RLIMIT_FSIZE, &old);
  EXPECT_TRUE(std::holds_alternative<HardenedZiggurat>(Load(Path())));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder_), {}), 1);
}

constexpr std::string_view kSecretKey = R"({"q": 5, "f": [1], "g": [2], "F": [0], "G": [5]})";

TEST_F(Files, OnlyOverwriteReplacesASecretKey) {
  WriteWholeFile(Path(), kSecretKey, true);
  EXPECT_THROW(Save(Small()[kLazy], Path()), WouldReplaceKey);
  EXPECT_THROW(WriteWholeFile(Path(), "other", true), WouldReplaceKey);
  EXPECT_EQ(std::filesystem::file_size(Path()), kSecretKey.size());
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder_), {}), 1);
  Save(Small()[kLazy], Path(), true);
  EXPECT_TRUE(std::holds_alternative<Cdt>(Load(Path())));
}

TEST_F(Files, OfWritersThatCommitKeysAtOnceOneSucceeds) {
  constexpr size_t kWriters = 4;
  for (int round = 0; round < 40; ++round) {
    std::filesystem::remove(Path());
    if (round % 2 == 1)
      WriteWholeFile(Path(), "{" + std::string(1 << 18, ' '), false);  // slow to look through
    std::barrier ready(kWriters);
    std::atomic<size_t> refused = 0;
    const auto write = [&] {
      OutputFile file(Path(), {.secret = true});
      file.Write(kSecretKey);
      file.Flush();
      ready.arrive_and_wait();
      try {
        file.Commit();
      } catch (const WouldReplaceKey&) {
        ++refused;
      }
    };
    std::vector<std::jthread> writers(kWriters);
    for (std::jthread& writer : writers) writer = std::jthread(write);
    writers.clear();
    ASSERT_EQ(refused, kWriters - 1) << "in round " << round;
  }
}

TEST_F(Files, LoadReadsALargeFileToItsEndAndNoFurther) {
  const Bytes file = Serialize(Small()[kLazy]);
  std::vector<Section> sections = internal::Unpack(file);
  const Bytes padding(3 << 20);
  sections.push_back({"later", 1, 0, padding});
  const Bytes large = internal::Pack(sections);
  std::ofstream(Path(), std::ios::binary) << std::string(large.begin(), large.end());
  EXPECT_TRUE(Serialize(Load(Path())) == file);
  std::ofstream(Path(), std::ios::app) << '\n';
  EXPECT_THROW(Load(Path()), ParseError);
  EXPECT_THROW(Load(Path() + ".missing"), SystemError);
  EXPECT_THROW(Load(folder_), SystemError);
  EXPECT_THROW(Load(Path() + '\0'), InvalidArgument);
}

}  // namespace
}  // namespace offcenter::test
