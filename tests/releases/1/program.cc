// A user's program, written against release 1. It runs in a folder with that release's stored files.
#include <algorithm>
#include <array>
#include <cstdint>
#include <fstream>
#include <iostream>
#include <iterator>
#include <optional>
#include <random>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include <offcenter/offcenter.h>

#include <offcenter/peikert/convert.h>

using namespace offcenter;

namespace {

static_assert(std::uniform_random_bit_generator<Rng>);
static_assert(std::is_same_v<Integer, mpz_class> && std::is_same_v<Polynomial, std::vector<Integer>>);
static_assert(std::is_nothrow_move_constructible_v<Perturbation> &&
              std::is_copy_assignable_v<LatticeSampler>);
static_assert(std::is_base_of_v<std::runtime_error, Error> && std::is_base_of_v<Error, InvalidArgument> &&
              std::is_base_of_v<InvalidArgument, OutOfRange> &&
              std::is_base_of_v<InvalidArgument, ParseError> &&
              std::is_base_of_v<Error, PrecisionExhausted> && std::is_base_of_v<Error, SystemError>);
static_assert(kDefaultSecurity == 128 && kMinSecurity <= 40 && kMaxSecurity >= 256 && kStreamVersion == 1);

template <typename T>
void put(const T& value) {
  if constexpr (std::is_same_v<T, IntegerVector>) {
    put(value.ToIntegers());
  } else if constexpr (std::is_same_v<T, Rational>) {
    put(value.ToString());
  } else if constexpr (std::is_same_v<T, uint8_t>) {
    put(int{value});
  } else if constexpr (!std::is_convertible_v<T, std::string_view> && requires { value.begin(); }) {
    for (const auto& element : value) put(element);
  } else {
    std::cout << ' ' << value;
  }
}

// At most one argument may draw, as their order of evaluation is open.
template <typename... T>
void show(const char* label, const T&... values) {
  std::cout << label << ':';
  (put(values), ...);
  std::cout << '\n';
}

template <typename Expected, typename Call>
void refused(const char* label, Call call) {
  try {
    call();
    show(label, "accepted");
  } catch (const Expected&) {
    show(label, "refused");
  }
}

template <typename Sampler>
bool keeps_its_bound(const Sampler& sampler) {
  return sampler.distance_log2() <= -sampler.security() && sampler.table_bytes() > 0;
}

std::string contents(const char* path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

void numbers_and_sources() {
  const Rational third(1, 3);
  show("rationals", Rational::Parse("3.19"), Rational::Parse("2^38.2"), Rational(0.1),
       Rational(mpq_class(6, 4)), third.ToDecimal(), third.ToDouble(), third.Floor(), third.IsInteger(),
       third.denominator());
  const Width s = Width::S(8);
  show("widths", s.is_s(), s.value(), s.ApproximateSigma(), s.CompareSigma(3) > 0, s == Width::Sigma(8));

  Rng rng = Rng::FromHex("2a");
  std::array<uint8_t, 32> bytes{};
  rng.Fill(bytes);
  show("bytes", bytes, Rng::FromSeed(42)());
  const Key key(bytes);
  show("derived", key.Derive("worker", {}, 3).bytes(),
       Key::FromHex("2a").bytes() == Key::FromNumber(42).bytes());
  Rng moved = std::move(rng);
  moved.Seek(1000);
  moved.SeekVector(7);
  show("after seeking", moved());
  show("counters", moved.position(), moved.vector_index());
  show("system", Rng::FromSystem()() != Rng(Key::FromSystem())());

  const GaussianLaw law(Width::Sigma(3), Rational(1, 2));
  show("law", law.Pmf(1), law.Cdf(0), law.Tail(60), law.Pmf(1, 256).ToDecimal(50), law.center());
}

void cdts() {
  Rng rng = Rng::FromSeed(1);
  const LazyCdt lazy(Width::Sigma(3));
  show("lazy, double", lazy.Sample(0.25, rng));
  show("lazy, integer", lazy.Sample(int64_t{1} << 60, rng));
  show("lazy, rational", lazy.Sample(Rational::Parse("1e30"), rng));

  const std::vector<double> centers = {0.1, -7.5, 1e9, 0, 2.75, -0.001};
  std::vector<int64_t> out(centers.size());
  CdtCounters counters;
  TaylorCdt(Width::S(8), {.centers = 32, .degree = 6}).Sample(centers, rng, out, &counters);
  show("taylor", out, counters.draws(),
       counters.lookup + counters.tables + counters.estimate + counters.full_cdf);
  const Cdt twin = TwinCdt(Width::Sigma(1.3), CdtOptions{192, 8, 1, 3});
  twin.Sample(Rational(-1, 3), rng, out);
  const CdtOptions& options = twin.options();
  show("twin", out, options.security, *options.centers, options.lookup_bytes, options.degree,
       twin.resolver() == Resolver::kTwin, keeps_its_bound(twin));

  const Cdt chosen(Resolver::kLazy, Width::Sigma(2), {});
  const bool settled = chosen.SampleUncertain(centers, 1e-9, rng, out);
  show("uncertain", settled, out);
  show("between", chosen.SampleBetween(0.25, 0.2500001, rng).value(), !lazy.width().is_s());
  const std::vector<Probability> ps(centers.size(), Probability::FromHex("c0ffee"));
  chosen.Quantile(centers, ps, out);
  show("quantiles", out, chosen.Quantile(Rational(1, 2), Probability::FromHex("8")), ps[0].ToRational());

  for (const Simd simd : SupportedSimd()) {
    const ScopedSimd scope(simd);
    Rng same = Rng::FromSeed(2);
    LazyCdt(Width::Sigma(3), {.lookup_bytes = 1}).Sample(centers, same, out);
    if (simd == Simd::kScalar) show("one lane", SimdName(ActiveSimd()), out);
  }
}

void dynamic_widths() {
  Rng rng = Rng::FromSeed(3);
  const Dynamic dynamic;
  show("dynamic, sigma", dynamic.SampleSigma(1.7, 0.3, rng));
  show("dynamic, s", Dynamic({.security = 256}).SampleS(1000, -5, rng));
  show("dynamic, wide", dynamic.Sample(Width::Sigma(Rational::Parse("2^200")), Rational(1, 3), rng));

  std::vector<double> sigmas, centers;
  for (int i = 0; i < 80; ++i) {
    sigmas.push_back(i % 4 == 3 ? static_cast<double>(uint64_t{1} << (i * 2 / 3)) : (3 + i % 23) / 8.0);
    centers.push_back((i * 37 % 101 - 50) / 16.0);
  }
  std::vector<int64_t> out(sigmas.size());
  DynamicCounters counters;
  dynamic.SampleSigma(sigmas, centers, rng, out, &counters);
  show("dynamic, sigmas", out, counters.draws());
  dynamic.SampleS(sigmas, centers, rng, out);
  show("dynamic, widths", out);
  dynamic.Sample(Width::Sigma(0.6), Rational(1, 3), rng, out);
  show("dynamic, one width", out);

  const std::vector<Width> widths = {Width::Sigma(0.25), Width::S(0x1p70), Width::Sigma(0x1p300)};
  const std::vector<Rational> exact = {Rational::Parse("1e40"), Rational(2, 7), 0};
  std::vector<Integer> wide(3);
  dynamic.Sample(widths, exact, rng, wide);
  show("dynamic, exact", wide);
  dynamic.Sample(widths[1], exact[1], rng, wide);
  show("dynamic, one wide width", wide, Dynamic::FitsInt64(widths[1], 0), keeps_its_bound(dynamic));
  show("dynamic, quantile", dynamic.Quantile(widths[1], 0.5, Probability::FromHex("01")), rng.position());
}

void ziggurats() {
  Rng rng = Rng::FromSeed(4);
  const Ziggurat ziggurat(Width::Sigma(160000));
  std::vector<int64_t> out(6);
  ziggurat.Sample(rng, out);
  show("ziggurat", out, ziggurat.rectangles(), ziggurat.leading_bytes(), keeps_its_bound(ziggurat));
  show("ziggurat, one", ziggurat.Sample(rng));
  show("ziggurat, shifted", ziggurat.Sample(-5, rng));
  show("ziggurat, far", ziggurat.Sample(Rational::Parse("1e30"), rng));
  ziggurat.Sample(out, rng, out);
  show("ziggurat, in place", out);
  Ziggurat(Width::S(50), ZigguratOptions{64, 100, true, true}).Sample(Rational(7), rng, out);
  show("ziggurat, options", out);
  const Ziggurat small = Ziggurat::WithMemoryBudget(Width::Sigma(215), 2048);
  show("ziggurat, budget", small.Sample(rng), small.options().rectangles.value(), small.max_magnitude());

  const Ziggurat wide(Width::Sigma(0x1p100), {.rectangles = 256, .straight_line = true});
  show("ziggurat, wide", wide.SampleInteger(rng), wide.fits_int64());
  std::vector<Integer> integers(5);
  wide.SampleInteger(rng, integers);
  show("ziggurat, wide span", integers, rng.position());

  const HardenedZiggurat strict(Width::Sigma(215), {.form = HardenedForm::kStrict});
  strict.Sample(rng, out);
  show("strict", out, strict.max_magnitude(), strict.core_table().rectangles, keeps_its_bound(strict));
  const HardenedZiggurat two_path(Width::Sigma(19), HardenedZigguratOptions{80, 16, HardenedForm::kTwoPath});
  two_path.Sample(out, rng, out);
  show("two paths", out, two_path.Sample(100, rng), two_path.rectangles(), two_path.form() == strict.form());

  const Isochronous isochronous(Width::Sigma(1.5), {64});
  show("isochronous, double", isochronous.Sample(-41.25, rng));
  show("isochronous, integer", isochronous.Sample(1000, rng));
  show("isochronous, rational", isochronous.Sample(Rational::Parse("1e25"), rng));
  isochronous.Sample(std::vector<double>{0.5, 1.5, -2.25, 1e15, 0, 7}, rng, out);
  show("isochronous, span", out, rng.position(), keeps_its_bound(isochronous));
}

void lattices() {
  Rng rng = Rng::FromSeed(5);
  const Basis ideal = Basis::Ideal({3, -1, 0, 2});
  const Basis plain({{{7}, {2}}, {{1}, {-9}}});
  const Basis square({{{5, 1}, {-2, 0}}, {{1, 3}, {0, 7}}});
  show("bases", square.degree(), square.rank(), square.dimension(), square.at(1, 0),
       square.Combine(Polynomial{1, 0, 0, -1}), ideal.digest(), Multiply({1, 2}, {3, 4}));
  show("least", LatticeSampler::LeastSigma(LatticeAlgorithm::kHybrid, plain),
       LatticeSampler::LeastSigma(LatticeAlgorithm::kPeikert, square, {.security = 64}));

  const PeikertSampler peikert(ideal, Width::Sigma(40));
  show("peikert", peikert.Sample(rng), peikert.r().value(), peikert.least_sigma(),
       peikert.perturbation_log2(), peikert.rounding().security(), peikert.basis().rank(),
       keeps_its_bound(peikert));
  show("peikert, origin", peikert.Sample({}, rng));
  const std::vector<double> point = {0.5, -3, 100.25, 0};
  IntegerVector v = peikert.Sample(Center::Around(point), rng);
  std::array<int64_t, 4> words{};
  v.CopyTo(words);
  std::string text;
  v.AppendDecimal(text);
  show("peikert, doubles", words, text, v[2], v.size(), v.FitsInt64(), v == IntegerVector(v.ToIntegers()));
  const std::vector<Rational> exact = {Rational(1, 3), Rational::Parse("1e40"), -2, 0.5};
  peikert.Sample(Center::Around(exact), rng, v);
  show("peikert, rationals", v, peikert.FitsInt64(Center::Around(exact)), peikert.FitsInt64(Center()));
  show("peikert, words", peikert.Sample(Center::Around(words), rng));
  std::vector<IntegerVector> many(5);
  peikert.Sample(Center::Coset(words), rng, many, 2);
  show("peikert, threads", many, rng.vector_index());

  const Center coset = Center::Coset(Polynomial{Integer(1) << 100, 1, 0, -1});
  const LatticeOptions in_order = {96, Resolver::kTaylor, Width::Sigma(3), {128, 16, 1, 5}, 1.0};
  const LatticeOptions by_name = {.security = 96, .r = Width::Sigma(3), .tables = {.lookup_bytes = 1}};
  for (const LatticeAlgorithm algorithm : {LatticeAlgorithm::kPeikert, LatticeAlgorithm::kHybrid}) {
    for (const Width& width : {Width::S(500), Width::Sigma(0x1p70)}) {
      const LatticeSampler slow(algorithm, square, width, in_order), fast(algorithm, square, width, by_name);
      const Polynomial c = {Integer(1) << 100, 1, 0, -1}, opposite = {-c[0], -1, 0, 1};
      slow.SampleDerandomized(Center::Around(std::vector<Rational>(opposite.begin(), opposite.end())), Key::FromNumber(6), v);
      show("derandomized", Polynomial{v[0] + c[0], v[1] + c[1], v[2] + c[2], v[3] + c[3]}, static_cast<int>(slow.algorithm()), slow.slow_steps().ball_roundings > 0);
      Perturbation ahead = slow.Perturb(rng);
      std::vector<Perturbation> pool;
      pool.push_back(fast.Perturb(rng));
      slow.Sample(Center::Around(point), std::move(ahead), v);
      show("perturbed", v.size());
      fast.Sample(coset, std::move(pool[0]), v);
      show("perturbed coset", v.size(), coset.is_coset());
      refused<InvalidArgument>("a used perturbation", [&] { fast.Sample(Center(), std::move(pool[0]), v); });
    }
  }
  const LatticeSampler sliced = HybridSampler(plain, Width::Sigma(30), {});
  show("hybrid, N = 1", sliced.Sample(rng));

  const auto [basis, width, paper_r] = MakeTable1Instance(8, rng);
  show("table 1", basis.at(0, 0), width.value(), PeikertSampler(basis, width, {.r = paper_r}).Sample(rng));
}

void ntru() {
  Rng rng = Rng::FromSeed(7);
  const NtruKey key = GenerateNtruKey(8, 12289, rng);
  const NtruPublicKey public_key = key.PublicKey();
  show("key", key.q(), key.f(), key.g(), key.big_f(), key.big_g(), public_key.h(), key.ToBasis().at(1, 1));
  show("key, read back", ParseNtruKey(ToJson(key)) == key,
       NtruPublicKeyFromJson(ToJson(public_key)) == public_key,
       NtruKey(key.q(), key.f(), key.g(), key.big_f(), key.big_g()) == key);

  const PreimageSampler sampler(key, Width::Sigma(PreimageSampler::LeastSigma(key)));
  const Polynomial target(8, 1234);
  const std::vector<int64_t> words = {1, -2, 3, -4, 5, -6, 7, 100000};
  IntegerVector s;
  sampler.Sample(target, rng, s);
  show("preimage", s, public_key.Image(s.ToIntegers()), sampler.width().value(), sampler.degree(),
       sampler.public_key().Verify(target, s.ToIntegers(), 2 * sampler.expected_norm()),
       public_key.Verify(target, s.ToIntegers(), 10), sampler.FitsInt64(),
       keeps_its_bound(sampler.lattice_sampler()));
  sampler.Sample(words, rng, s);
  show("preimage, words", s);
  sampler.SampleDerandomized(target, Key::FromHex("5eed"), s);
  show("preimage, derandomized", s);

  const NtruKey stored = NtruKeyFromJson(contents("key.json"));
  const PreimageOptions in_order = {LatticeAlgorithm::kPeikert, {80}};
  const PreimageOptions by_name = {.lattice = {.r = Width::Sigma(3)}};
  for (const PreimageOptions& options : {in_order, by_name}) {
    PreimageSampler(stored, Width::Sigma(PreimageSampler::LeastSigma(stored, options)), options)
        .SampleDerandomized(std::vector<int64_t>(16, -1), Key::FromNumber(8), s);
    show("stored key", s, stored.PublicKey() == NtruPublicKeyFromJson(contents("public.json")));
  }
}

struct draw_once {
  Rng& rng;
  void operator()(const Cdt& sampler) const { show("a CDT", sampler.Sample(0.25, rng)); }
  void operator()(const Ziggurat& sampler) const { show("a Ziggurat", sampler.SampleInteger(rng)); }
  void operator()(const HardenedZiggurat& sampler) const { show("a hardened one", sampler.Sample(rng)); }
  void operator()(const Isochronous& sampler) const { show("isochronous", sampler.Sample(0.25, rng)); }
  void operator()(const LatticeSampler& sampler) const { show("a lattice", sampler.Sample(rng)); }
  template <typename Later>
  void operator()(const Later&) const { show("a later kind"); }
};

void stored_samplers() {
  Rng rng = Rng::FromSeed(9);
  for (const std::string name : {"twin", "lazy", "taylor", "ziggurat", "ziggurat-wide", "two-path", "strict",
                                 "isochronous", "peikert", "peikert-wide", "hybrid", "hybrid-plain"}) {
    const std::string path = name + ".sampler", file = contents(path.c_str());
    const std::vector<uint8_t> bytes(file.begin(), file.end());
    const AnySampler loaded = Load(path);
    const Agreement agreement = Verify(bytes);
    show(name.c_str(), loaded.index(),
         std::visit([](const auto& one) { return one.width().value(); }, loaded),
         agreement == Agreement::kIdentical || agreement == Agreement::kUpToLastBits,
         !ExportText(loaded).empty());
    std::visit(draw_once{rng}, loaded);
    std::visit(draw_once{rng}, Deserialize(Serialize(Deserialize(bytes))));
  }
  Save(PeikertSampler(Basis::Ideal({7, 1, 0, -2}), Width::Sigma(100)), "new.sampler");
  show("saved lattice", std::get<LatticeSampler>(Load("new.sampler")).Sample(rng));
  Save(LazyCdt(Width::Sigma(2)), "new.sampler");
  show("saved CDT", std::get<Cdt>(Load("new.sampler")).Sample(1e6, rng));
  show("header",
       ExportCHeader(std::get<HardenedZiggurat>(Load("strict.sampler")), "noise").find("noise_sample") !=
           std::string::npos);
}

void checks() {
  Rng rng = Rng::FromSeed(10);
  const Width width = Width::Sigma(40);
  std::vector<int64_t> samples(5000);
  Ziggurat(width).Sample(rng, samples);
  IntegerCheck right{GaussianLaw(width)}, wrong{GaussianLaw(width, 10)};
  right.Add(samples);
  right.Add(Integer(3));
  wrong.Add(samples);
  const CheckReport report = wrong.Report(kDefaultFalseAlarmRate);
  show("integer checks", right.count(), right.Report().verdict == CheckReport::Verdict::kPass,
       report.verdict == CheckReport::Verdict::kFail, !report.conclusion.empty(), !report.ToText().empty(),
       report.ToSvg().find("<svg") != std::string::npos,
       std::ranges::any_of(report.findings, [](const CheckReport::Finding& finding) {
         return finding.failed && finding.log_p < 0 && !finding.test.empty() && !finding.detail.empty();
       }));

  const Basis basis = Basis::Ideal({3, -1, 0, 2});
  const PeikertSampler sampler(basis, width);
  LatticeCheck vectors(basis, width);
  for (int i = 0; i < 200; ++i) vectors.Add(sampler.Sample(rng).ToIntegers());
  show("lattice check", vectors.count(), vectors.Report(1e-9).verdict == CheckReport::Verdict::kPass);
  vectors.Add(Polynomial{1, 0, 0, 0}, {});
  show("off the lattice", vectors.Report().verdict == CheckReport::Verdict::kFail);
}

void conversions() {
  Rng rng = Rng::FromSeed(11);
  fmpz_poly_t g;
  fmpz_poly_init(g);
  fmpz_poly_set_str(g, "4  3 -1 0 2");
  const PeikertSampler sampler(BasisFromFmpzPolys({g, 1}, 1, 4), Width::Sigma(0x1p80));
  ToFmpzPolys(sampler.Sample(Center::Coset(FromFmpzPolys({g, 1}, 4)), rng), {g, 1});
  show("from FLINT", FromFmpzPoly(g, 4));
  ToFmpzPoly(Polynomial{5, 6}, g);
  show("to FLINT", fmpz_poly_get_coeff_si(g, 1));
  fmpz_poly_clear(g);

  mpfr_t x;
  mpfr_init2(x, 20);
  Integer z;
  ToMpz(Integer(9), z.get_mpz_t());
  const bool rounded = ToMpfr(Rational(1, 3), x) != 0;
  show("MPFR and GMP", rounded, FromMpfr(x), FromMpz(z.get_mpz_t()), FromMpq(mpq_class(2, 5).get_mpq_t()));
  mpfr_clear(x);
}

void refusals() {
  Rng rng = Rng::FromSeed(12);
  refused<InvalidArgument>("no width", [] { Width::Sigma(0); });
  refused<ParseError>("no number", [] { Rational::Parse("three"); });
  refused<InvalidArgument>("a singular basis", [] { return Basis({{{1}, {2}}, {{2}, {4}}}); });
  refused<OutOfRange>("below the least", [] {
    return PeikertSampler(Basis::Ideal({3, 1}), Width::Sigma(2));
  });
  refused<OutOfRange>("past int64", [&] { LazyCdt(Width::Sigma(1)).Sample(1e30, rng); });
  refused<InvalidArgument>("a fraction", [&] { Ziggurat(Width::Sigma(9)).Sample(Rational(1, 2), rng); });
  refused<ParseError>("no sampler", [] { Load("key.json"); });
  refused<SystemError>("no file", [] { Load("missing.sampler"); });
}

}  // namespace

int main() try {
  numbers_and_sources();
  cdts();
  dynamic_widths();
  ziggurats();
  lattices();
  ntru();
  stored_samplers();
  checks();
  conversions();
  refusals();
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
