#include "offcenter/bench/wide/lattices.h"

#include <cmath>
#include <functional>

#include "offcenter/peikert/lattice_sampler.h"
#include "offcenter/peikert/table1.h"

#include "offcenter/peikert/convert.h"

namespace offcenter::bench {
namespace {

constexpr size_t kDegree = 1024;

Integer PowerOfTwo(int exponent) { return Integer(1) << exponent; }

Table1Instance Instance(size_t degree) {
  Rng rng = Rng::FromSeed(1);
  return MakeTable1Instance(degree, rng);
}

IntegerVector RandomIntegers(size_t count, int bits) {
  gmp_randclass random(gmp_randinit_mt);
  std::vector<Integer> values(count);
  for (Integer& value : values) value = random.get_z_bits(bits + 1) - PowerOfTwo(bits);
  return IntegerVector(values);
}

// g times the unit (1 + x + x²)^power: the same ideal, in a basis whose condition grows with the power.
Basis Skewed(Polynomial g, int power) {
  Polynomial unit(g.size());
  unit[0] = unit[1] = unit[2] = 1;
  for (int i = 0; i < power; ++i) g = Multiply(g, unit);
  return Basis::Ideal(std::move(g));
}

class Rows {
 public:
  Rows(Suite& suite, double reference_units) : suite_(suite), reference_units_(reference_units) {}

  // `make_work` returns the work of one vector. `bits` is the size that the sweep varies.
  template <typename MakeWork>
  const Row* Add(const std::string& sweep, double bits, size_t degree,
                 const std::function<PeikertSampler()>& build, MakeWork make_work) {
    Row* row = suite_.Add({.algorithm = "peikert", .n = degree, .extra = {{"sweep", sweep}, {"bits", bits}}});
    if (row == nullptr) return nullptr;
    const PeikertSampler sampler = TimeSetup(*row, build);
    row->sigma = sampler.width().ApproximateSigma();
    row->bytes = sampler.table_bytes();
    const std::function<void()> work = make_work(sampler);
    work();  // a wide center builds its tables now
    suite_.Time(*row, degree, work);
    if (reference_units_ > 0) row->Set("ratio", row->units / reference_units_);
    const auto [roundings, products] = sampler.slow_steps();
    row->Set("slow_steps", roundings > 0 ? "arb" : products > 0 ? "flint" : "none");
    return row;
  }

  const Row* Draw(const std::string& sweep, double bits, size_t degree,
                  const std::function<PeikertSampler()>& build, const Center& center = {}) {
    return Add(sweep, bits, degree, build,
               [&](const PeikertSampler& sampler) { return [&] { sampler.Sample(center, rng, out); }; });
  }

  Rng rng = Rng::FromSeed(2);
  IntegerVector out;

 private:
  Suite& suite_;
  double reference_units_;
};

std::function<PeikertSampler()> Table1(size_t degree) {
  return [degree] {
    const Table1Instance instance = Instance(degree);
    return PeikertSampler(instance.basis, instance.width);
  };
}

double Table1Bits(size_t degree) { return std::log2(Instance(degree).width.ApproximateSigma()); }

// One of FLINT's polynomials.
struct Poly {
  Poly() { fmpz_poly_init(&value); }
  Poly(const Poly&) = delete;
  Poly& operator=(const Poly&) = delete;
  ~Poly() { fmpz_poly_clear(&value); }

  fmpz_poly_struct value;
};

void AddConversions(Rows& rows, int bits) {
  const auto build = [&] { return PeikertSampler(Instance(kDegree).basis, Width::Sigma(PowerOfTwo(bits))); };
  Poly poly;
  const auto fill = [&](const PeikertSampler& sampler) {
    sampler.Sample(Center(), rows.rng, rows.out);
    ToFmpzPolys(rows.out, {&poly.value, 1});
  };
  rows.Draw("draw", bits, kDegree, build);
  rows.Add("to-fmpz-poly", bits, kDegree, build, [&](const PeikertSampler& sampler) {
    fill(sampler);
    return [&] { ToFmpzPolys(rows.out, {&poly.value, 1}); };
  });
  rows.Add("from-fmpz-poly", bits, kDegree, build, [&](const PeikertSampler& sampler) {
    fill(sampler);
    return [&] { FromFmpzPolys({&poly.value, 1}, kDegree, rows.out); };
  });
}

void AddHalves(Rows& rows, size_t degree) {
  rows.Add("perturb", Table1Bits(degree), degree, Table1(degree),
           [&](const PeikertSampler& sampler) { return [&] { Keep(sampler.Perturb(rows.rng)); }; });
  rows.Add("perturb-then-sample", Table1Bits(degree), degree, Table1(degree),
           [&](const PeikertSampler& sampler) {
             return [&] { sampler.Sample(Center(), sampler.Perturb(rows.rng), rows.out); };
           });
}

}  // namespace

double AddReferenceRow(Suite& suite) {
  const Row* row = Rows(suite, 0).Draw("reference", Table1Bits(kDegree), kDegree, Table1(kDegree));
  return row == nullptr ? 0 : row->units;
}

void AddWideLatticeRows(Suite& suite, double reference_units) {
  Rows rows(suite, reference_units);
  const Basis basis = Instance(kDegree).basis;

  suite.Section("Table 1 past its own sizes; bits of sigma");
  for (size_t degree = 16384; degree <= kMaxDegree; degree *= 2)
    rows.Draw("degree", Table1Bits(degree), degree, Table1(degree));
  for (const size_t degree : {kDegree, size_t{32768}}) AddHalves(rows, degree);

  suite.Section("Table 1's g; bits of sigma");
  for (const int bits :
       {24, 32, 46, 56, 64, 72, 80, 100, 120, 160, 200, 250, 350, 500, 700, 1000, 1400, 2000, 2900, 4096})
    rows.Draw("sigma", bits, kDegree, [&] { return PeikertSampler(basis, Width::Sigma(PowerOfTwo(bits))); });

  suite.Section("Table 1's g and sigma; bits of the center");
  for (const int bits : {14, 50, 62, 90, 120, 180, 250, 350, 500, 1000, 2000, 4000}) {
    const IntegerVector point = RandomIntegers(kDegree, bits);
    rows.Draw("center", bits, kDegree, Table1(kDegree), Center::Around(point));
    if (bits != 62 && bits != 120) continue;
    rows.Draw("coset", bits, kDegree, Table1(kDegree), Center::Coset(point));
    rows.Add("new-coset", bits, kDegree, Table1(kDegree), [&](const PeikertSampler& sampler) {
      return [&] { sampler.Sample(Center::Coset(point), rows.rng, rows.out); };
    });
  }

  suite.Section(
      "Skewed bases of Table 1's ideal, at twice the least sigma; bits of sigma over the least singular "
      "value");
  for (const int power : {0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48}) {
    const Basis skewed = Skewed(basis.at(0, 0), power);
    const auto build = [&] {
      const Rational least = LatticeSampler::LeastSigma(LatticeAlgorithm::kPeikert, skewed);
      return PeikertSampler(skewed, Width::Sigma(2 * least.mpq()));
    };
    rows.Draw("condition", build().perturbation_log2(), kDegree, build);
  }

  suite.Section("Conversions, beside the draw; bits of sigma");
  for (const int bits : {46, 66, 107}) AddConversions(rows, bits);
}

}  // namespace offcenter::bench
