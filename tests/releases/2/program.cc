// A user's program, written against release 2. It runs in a folder with that release's stored files.
#include <cstdint>
#include <fstream>
#include <iostream>
#include <iterator>
#include <new>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

// The paths that the manual and the examples name.
#include <offcenter/hardware/export/hardware.h>
#include <offcenter/offcenter.h>
#include <offcenter/peikert/gadget/keygen.h>
#include <offcenter/peikert/gadget/preimage.h>
#include <offcenter/peikert/ntru/keygen.h>
#include <offcenter/peikert/ntru/ntru_key.h>
#include <offcenter/peikert/ntru/preimage.h>
#include <offcenter/peikert/plain/plain.h>
#include <offcenter/sampler/core/rng.h>
#include <offcenter/sampler/dynamic/dynamic.h>
#include <offcenter/sampler/hardened/ziggurat_core.h>
#include <offcenter/store/export.h>
#include <offcenter/store/store.h>

#include <offcenter/peikert/convert.h>

using namespace offcenter;

namespace {

using Words = std::vector<int64_t>;

template <typename T>
void put(const T& value) {
  if constexpr (std::is_same_v<T, IntegerVector>) {
    put(value.ToIntegers());
  } else if constexpr (std::is_same_v<T, Rational>) {
    put(value.ToString());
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

std::string read(const char* path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

void wide_integers() {
  Rng rng = Rng::FromHex("0x2a");
  const MemoryGuard guard;
  const std::vector<double> sigmas = {1.5, 4e9}, centers = {0.5, -2.25};
  IntegerVector wide;
  Dynamic().SampleEach(Width::Sigma(Rational::Parse("3.19e40")), centers, rng, centers.size(), wide);
  show("one exact width", wide);
  Words out(2);
  Dynamic().SampleEach(DynamicWidths::S(sigmas), Rational(1, 3), rng, out);
  show("one exact center", out);
  const auto exact = [&](size_t i) { return Rational(centers[i]); };
  Dynamic().SampleEach(DynamicWidths::Sigma(sigmas), DynamicCenters::Near(centers, 0.25, exact), rng, out);
  show("near", out, Dynamic::FitsInt64(Width::Sigma(0x1p60), Rational(0)));

  const Ziggurat flood(Width::Sigma(0x1p100), {.rectangles = 16});
  flood.Sample(rng, 3, wide);
  const std::vector<uint64_t> moduli = {12289, 1152921504606830593};
  Words residues(moduli.size() * wide.size());
  wide.Residues(moduli, residues);
  show("flood", wide, flood.words(), residues);
  flood.Sample(Integer(1) << 200, rng, 2, wide);
  wide.Add(-5);
  wide.Reduce(Integer(1) << 40);
  wide.Narrow();
  wide.CopyTo(out);
  std::string text;
  wide.AppendDecimal(text, 0, 2, ",");
  show("reduced", out, wide.words(), text);

  Isochronous(Width::Sigma(1000), {.security = 64}).Sample(rng, out);
  show("isochronous", out);
}

void lattices() {
  Rng rng = Rng::FromSeed(2);
  const Basis oblong({{{7}, {2}, {0}}, {{1}, {-9}, {4}}});
  const std::vector<Center> centers = {Center(), Center::Around(std::vector{0.5, 1e6, -3.0}),
                                       Center::Coset(Words{5}, 3)};
  const LatticeOptions options = {.smoothing = Rational::Parse("2^-36")};
  for (const LatticeAlgorithm algorithm :
       {LatticeAlgorithm::kPeikert, LatticeAlgorithm::kHybrid, LatticeAlgorithm::kKlein}) {
    const Rational least = LatticeSampler::LeastSigma(algorithm, oblong, options);
    const LatticeSampler sampler(algorithm, oblong, Width::Sigma(least), options);
    show("sampler", NameOf(algorithm), HasRounding(algorithm), least, sampler.ratio_log2() < -33);
    std::vector<IntegerVector> vectors(3), z(3);
    sampler.SampleEach(centers, rng, {.vectors = vectors, .coordinates = z}, 2);
    show("each", vectors, z);
    sampler.SampleEachDerandomized(std::span(centers).first(2), Key::FromNumber(3),
                                   {.coordinates = std::span(z).first(2)});
    show("derandomized", z[0], z[1]);
    IntegerVector v;
    sampler.SampleDerandomized(Center::Around(Words{-5, 0, 0}), Key::FromNumber(3), v);
    show("derandomized coset", Polynomial{v[0] + 5, v[1], v[2]});
    sampler.Complete(centers[1], sampler.Perturb(rng), {.vectors = {&v, 1}});
    show("completed", v.size());
  }

  const Basis ideal = Basis::Ideal({3, -1, 0, 2});
  const Words secret = {1000, -7, 0, 1 << 19};
  const HybridSampler hidden(ideal, Width::Sigma(40), {.constant_time = true, .center_bits = 20});
  show("secret center", hidden.Sample(Center::SecretAround(secret), rng), hidden.fallback_log2() <= -40);
  show("secret coset", hidden.Sample(Center::SecretCoset(secret), rng));

  const Covariance plain = Covariance::Plain({{40, Rational(-51, 2)}, {Rational(-51, 2), 30}});
  show("covariance", PeikertSampler(plain).Sample(rng));
  const Covariance ring({{{9000, 100, 0, -100}}});
  show("over a ring", PeikertSampler(ideal, ring).Sample(rng), LatticeSampler::LeastScale(ideal, ring));

  const IntegerMatrix a = {{1, 0, 30, 57}, {0, 1, 81, 12}};
  for (const Basis& basis : {PlainBasis(a), QaryBasis(a, 97), QaryKernelBasis(a, 97)}) {
    const LatticeSampler klein(LatticeAlgorithm::kKlein, basis, Width::Sigma(300));
    show("plain", basis.rank(), basis.columns(), basis.dimension(), klein.Sample(rng));
  }
  show("reduced", ReduceBasis(QaryBasis(a, 97)).rank(), ReduceGenerators({{2, 4}, {3, 6}}).rank());

  fmpz_poly_t t;
  fmpz_poly_init(t);
  fmpz_poly_set_coeff_si(t, 1, 5);
  IntegerVector c;
  FromFmpzPolys({t, 1}, 4, c);
  fmpz_poly_clear(t);
  show("from FLINT", PeikertSampler(ideal, Width::Sigma(1000)).Sample(Center::Coset(c), rng));
}

void ntru() {
  Rng rng = Rng::FromSeed(3);
  const NtruKey key = ParseNtruKey(read("ntru.json"));
  const Words targets = ModularRing(16, 12289).Hash("release", "two targets", 2);
  const PreimageOptions choices[] = {{LatticeAlgorithm::kKlein, {.smoothing = Rational::Parse("2^-35.5")}},
                                     {.lattice = {.constant_time = true}}};
  for (const PreimageOptions& options : choices) {
    const Rational sigma = PreimageSampler::LeastSigma(key, options);
    const PreimageSampler sampler(key, Width::Sigma(sigma), options);
    std::vector<IntegerVector> out(2);
    sampler.SampleEach(targets, rng, out, 2);
    show("preimages", sigma, out);
    sampler.SampleEachDerandomized(targets, Key::FromNumber(4), out);
    Words s(32);
    out[0].CopyTo(s);
    show("derandomized", out[1], sampler.public_key().Verify(std::span(targets).first(16), s, 4000));
  }
}

void gadgets() {
  Rng rng = Rng::FromSeed(4);
  const GadgetKey secret = GenerateGadgetKey({.degree = 4, .q = 12289, .base = 32}, rng);
  const GadgetPublicKey& key = secret.public_key();
  const ModularRing& ring = key.ring();
  show("key", ToJson(secret), key.digits(), key.preimage_size(), *key.singular_bound());

  const Words h = {3, 1, 0, 5}, u = ring.Hash("release", "a message");
  const PolyMatrix b(1, 2, 4, ring.Uniform(rng, 2));
  show("ring", u, ring.Multiply(h, u), *ring.Inverse(h), b.coefficients());
  const GadgetVariant variant{GadgetTag(ring, h), GadgetExtension(ring, b)};
  show("matrix", key.Matrix(variant).coefficients());

  const Width published = Width::Sigma(GadgetPreimageSampler::PublishedSigma(key));
  const GadgetOptions options = {.security = 96, .smoothing = Rational::Parse("2^-36")};
  const Width bottom = Width::Sigma(90);
  const Width top = Width::Sigma(GadgetPreimageSampler::LeastSigma(secret, options, bottom));
  const GadgetPreimageSampler one(secret, published), two(secret, {top, bottom}, options);
  for (const GadgetPreimageSampler& sampler : {one, two}) {
    IntegerVector x;
    sampler.Sample(u, rng, x);
    show("preimage", x, key.Verify(u, x, 2 * sampler.expected_norm()), key.Verify(u, x, 1));
    sampler.SampleDerandomized(u, Key::FromNumber(5), x, variant);
    show("derandomized", x, key.Image(x, variant) == u);
    std::vector<IntegerVector> many(2);
    sampler.SampleEach(ring.Hash("release", "two", 2), rng, many, {&variant, 1}, 2);
    show("each", many[1]);
    sampler.SampleEachDerandomized(ring.Hash("release", "two", 2), Key::FromNumber(5), many);
    show("each derandomized", many[1]);
    GadgetPerturbation prepared = sampler.Perturb(rng);
    sampler.Complete(u, std::move(prepared), x);
    show("completed", x.size(), sampler.public_key().Image(x) == u);
  }
  show("bounds", one.distance_log2() <= -128, two.ratio_log2() < -30, one.table_bytes() > 0);

  const GadgetKey own(12289, 32, key.a().Columns(1, 1), secret.r());
  WriteWholeFile("own.json", ToJson(own), /*secret=*/true);
  show("own key", GadgetKeyFromJson(read("own.json")) == own, own.public_key().a() == key.a());
  const GadgetKey stored = GadgetKeyFromJson(read("gadget.json"));
  show("stored keys", ToJson(stored) == read("gadget.json"),
       GadgetPublicKeyFromJson(read("gadget-public.json")) == stored.public_key(),
       GadgetKeyFromJson(read("gadget-unbounded.json")).public_key().singular_bound().has_value());

  const GadgetCosetSampler coset(12289, 8, Width::Sigma(GadgetCosetSampler::LeastSigma(12289, 8)));
  IntegerVector x;
  coset.Sample(u, rng, x);
  show("digits", coset.digits(), x, coset.Sample(-1, rng));

  GadgetCheck check(secret, published);
  for (int i = 0; i < 200; ++i) {
    const Words target = ring.Uniform(rng);
    one.Sample(target, rng, x);
    check.Add(target, x);
  }
  show("check", check.Report().verdict == CheckReport::Verdict::kPass);

  refused<InvalidArgument>("a tag without an inverse", [&] { GadgetTag(ring, Words(4)); });
  refused<InvalidArgument>("no bound", [&] { GadgetPreimageSampler::PublishedSigma(own.public_key()); });
  refused<OutOfRange>("below the least", [&] { GadgetPreimageSampler(secret, bottom); });
  refused<ParseError>("the other kind of key", [] { GadgetKeyFromJson(read("ntru.json")); });
}

void by_name() {
  Rng rng = Rng::FromSeed(5);
  const catalogue::Entry& entry = catalogue::EntryNamed("ziggurat", catalogue::Domain::kIntegers);
  const catalogue::IntegerSampler sampler(entry, Width::Sigma(215), catalogue::Options().Set("rectangles", 256));
  Words out(3);
  sampler.DrawAround(0, rng, out);
  show("by name", out, sampler.Draw(7, rng), sampler.As<Ziggurat>() != nullptr, sampler.As<Cdt>() != nullptr);
  const catalogue::IntegerSampler lazy(catalogue::EntryNamed("lazy", catalogue::Domain::kIntegers), Width::S(8));
  lazy.DrawEach(std::vector{0.5, -7.25, 1e9}, rng, out);
  show("each", out, lazy.Quantile(std::vector{Rational(1, 2)}, std::vector{Probability::FromHex("c")}));
  show("lists", catalogue::Entries().size() >= 10, catalogue::Names(catalogue::Domain::kLattice).size() >= 3,
       LatticeAlgorithms().size() >= 3, catalogue::AllOptions().empty(), catalogue::OptionNamed("smoothing").name);

  const catalogue::Entry& klein = catalogue::EntryNamed("klein", catalogue::Domain::kLattice);
  const LatticeOptions options = catalogue::LatticeOptionsOf(klein, catalogue::Options().SetText("smoothing", "2^-36"));
  const LatticeSampler lattice(catalogue::LatticeAlgorithmOf(klein), Basis::Ideal({3, 1}), Width::Sigma(9), options);
  show("klein", lattice.Sample(rng));
  refused<InvalidArgument>("another's option", [&] {
    catalogue::IntegerSampler(entry, Width::Sigma(9), catalogue::Options().Set("tables", 4));
  });
}

void stored_samplers() {
  Rng rng = Rng::FromSeed(6);
  for (const char* path : {"klein.sampler", "klein-plain.sampler", "covariance.sampler", "covariance-ring.sampler",
                           "constant-peikert.sampler", "constant-hybrid.sampler", "oblong.sampler"}) {
    const auto sampler = std::get<LatticeSampler>(Load(path));
    show(path, sampler.Sample(rng), sampler.options().constant_time, sampler.covariance().has_value());
    const SavedFile file = SavedFile::Open(path);
    file.Verify();
    const catalogue::Sampler any = file.Load();
    SavedFile(any).Write("again.sampler");
    show("again", any.entry().name, file.is_secret(), any.Describe().empty(), ExportText(any).empty(),
         std::get<LatticeSampler>(Load("again.sampler")).Sample(rng)[0]);
  }
}

void hardware() {
  const HardwareModule cdt =
      ExportHardware(HardwareAlgorithm::kCdt, Width::Sigma(1),
                     {.name = "noise", .security = 40, .strict = false, .fraction_bits = 1});
  show("cdt", cdt.source.find("module noise") != std::string::npos, cdt.distance_log2 <= -40);
  for (const HardwareOptions& options : {HardwareOptions{.security = 40, .strict = false}, {.security = 40, .strict = true}}) {
    const std::string source = ExportHardware(HardwareAlgorithm::kZiggurat, Width::Sigma(3), options).source;
    const size_t port = source.rfind('[', source.find("] random"));
    show("ziggurat's word", source.substr(port, source.find(',', port) - port));
  }
}

}  // namespace

int main() try {
  wide_integers();
  lattices();
  ntru();
  gadgets();
  by_name();
  stored_samplers();
  hardware();
  refused<DependentRows>("dependent rows", [] {
    LatticeSampler(LatticeAlgorithm::kKlein, PlainBasis({{1, 2}, {2, 4}}), Width::Sigma(99));
  });
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
