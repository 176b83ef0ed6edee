#include "offcenter/bench/sweep/problem.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <memory>
#include <numeric>
#include <string>
#include <vector>

#include "offcenter/bench/harness.h"
#include "offcenter/catalogue/trapdoors.h"
#include "offcenter/peikert/gadget/keygen.h"
#include "offcenter/peikert/ntru/keygen.h"

namespace offcenter::bench {
namespace {

using catalogue::Domain;
using Rows = std::vector<std::vector<Polynomial>>;

class Dice {
 public:
  explicit Dice(const Key& key) : rng(key) {}

  size_t From(size_t least, size_t greatest) { return least + rng() % (greatest - least + 1); }
  template <typename T>
  T Among(std::initializer_list<T> choices) {
    return choices.begin()[From(0, choices.size() - 1)];
  }
  // With a uniform logarithm.
  size_t Size(size_t least, size_t greatest) {
    const double share = static_cast<double>(rng() >> 11) * 0x1p-53;
    return static_cast<size_t>(
        static_cast<double>(least) *
        std::pow(static_cast<double>(greatest + 1) / static_cast<double>(least), share));
  }
  // From -2^bits to 2^bits.
  Integer Number(size_t bits) {
    Integer value;
    for (size_t word = 0; word <= bits / 64; ++word) value = (value << 64) + rng();
    return value % (Integer(2) << bits) - (Integer(1) << bits);
  }

  Rng rng;
};

// What lattices and trapdoors have alike.
struct Common {
  Common(Dice& dice, size_t greatest_log_degree)
      : degree(dice.From(0, 3) == 0 ? 1 : size_t{1} << dice.From(1, greatest_log_degree)),
        excess_bits(dice.Among<size_t>(
            {0, 0, 1, dice.From(2, 24), dice.From(2, 24), dice.From(25, 60), dice.From(61, 200)})),
        epsilon_bits(dice.Among<size_t>({0, 0, dice.From(4, 16), dice.From(17, 64)})),
        mode(dice.From(0, 4) == 0 ? Mode::kSingle : Mode::kBatch) {}

  catalogue::Options Options() const {
    catalogue::Options options;
    if (epsilon_bits > 0) options.Set("smoothing", Rational(1, Integer(1) << epsilon_bits));
    return options;
  }
  Width Above(const Rational& least) const { return Width::Sigma(least.mpq() * (Integer(1) << excess_bits)); }
  Row RowOf(const std::string& name, size_t rank, const std::string& shape, const std::string& center) const {
    return {.algorithm = name,
            .n = degree,
            .mode = mode,
            .extra = {{"rank", static_cast<double>(rank)},
                      {"shape", shape},
                      {"center", center},
                      {"over_least_log2", static_cast<double>(excess_bits)},
                      {"epsilon_log2", epsilon_bits > 0 ? "-" + std::to_string(epsilon_bits) : ""}}};
  }

  size_t degree;
  size_t excess_bits;   // of σ over the least
  size_t epsilon_bits;  // 0 for the default
  Mode mode;
};

size_t VectorsFor(size_t size) { return std::clamp<size_t>((size_t{1} << 17) / size, 8, 64); }

// `bits` are those of the largest number.
double Par(size_t degree, size_t rank, size_t size, long bits) {
  const double weight = degree == 1 ? static_cast<double>(rank) / 4 : 2 * static_cast<double>(rank);
  return (25 + weight) * std::pow(std::ceil(static_cast<double>(20 + std::max(bits, 1L)) / 50), 1.5) +
         3000 / static_cast<double>(size);
}

long BitsOf(const IntegerVector& values) {
  size_t bits = 0;
  for (const Integer& value : values.ToIntegers()) bits = std::max(bits, internal::BitLength(value));
  return static_cast<long>(bits);
}

struct LatticeShape {
  size_t rank;
  size_t columns;
  size_t bits;
  std::string skew;  // "random", "q-ary", or "mixed" by random row operations
  size_t skew_bits;
  std::string center;
  size_t center_bits;
};

Basis MakeBasis(const LatticeShape& shape, size_t degree, Dice& dice) {
  for (;;) {
    Rows rows(shape.rank, std::vector(shape.columns, Polynomial(degree)));
    for (size_t e = 0; e < shape.rank * shape.columns; ++e) {
      const size_t i = e / shape.columns;
      const size_t j = e % shape.columns;
      const bool is_random = shape.skew != "q-ary" || (2 * j < shape.rank && 2 * i >= shape.rank);
      for (Integer& coefficient : rows[i][j]) coefficient = is_random ? dice.Number(shape.bits) : 0;
      if (!is_random && i == j)
        rows[i][j][0] = 2 * i < shape.rank ? Integer((Integer(2) << shape.bits) + 1) : 1;
    }
    for (size_t step = 0; shape.skew == "mixed" && step < shape.rank; ++step) {
      const size_t to = dice.From(0, shape.rank - 1);
      const size_t from = (to + dice.From(1, shape.rank - 1)) % shape.rank;
      const Integer factor = dice.Number(shape.skew_bits);
      for (size_t e = 0; e < shape.columns * degree; ++e)
        rows[to][e / degree][e % degree] += factor * rows[from][e / degree][e % degree];
    }
    try {
      return Basis(std::move(rows));
    } catch (const InvalidArgument&) {  // NOLINT(bugprone-empty-catch): a singular one is drawn again
    }
  }
}

Center MakeCenter(const LatticeShape& shape, size_t size, Dice& dice) {
  if (shape.center == "origin") return {};
  std::vector<Integer> integers(size);
  for (Integer& value : integers) value = dice.Number(shape.center_bits);
  if (shape.center == "coset") return Center::Coset(integers);
  std::vector<Rational> values;
  values.reserve(size);
  for (const Integer& value : integers)
    values.push_back(shape.center == "doubles" ? Rational(value.get_d() / 3) : Rational(value, 3));
  return Center::Around(values);
}

// σ²·(I + a few random squares), which is the same in each slot.
Covariance MakeCovariance(size_t size, const Width& width, Dice& dice) {
  std::vector<std::array<long, 4>> spread(size);
  for (auto& row : spread) std::ranges::generate(row, [&] { return dice.Number(2).get_si(); });
  const mpq_class variance = width.value().mpq() * width.value().mpq();
  std::vector rows(size, std::vector<Rational>(size));
  for (size_t i = 0; i < size; ++i) {
    for (size_t j = 0; j < size; ++j)
      rows[i][j] = variance * std::inner_product(spread[i].begin(), spread[i].end(), spread[j].begin(),
                                                 i == j ? 1L : 0L);
  }
  return Covariance::Plain(rows);
}

Problem LatticeProblem(const catalogue::Entry& entry, bool has_covariance, Dice& dice) {
  const Common common(dice, 12);
  const size_t degree = common.degree;
  // Up to where a set-up takes a second or two.
  const size_t most = std::min(512 / std::min<size_t>(degree, 16),
                               static_cast<size_t>(std::cbrt((1 << 17) / degree)) * (degree <= 16 ? 16 : 1));
  LatticeShape shape;
  shape.rank = dice.Size(1, most);
  shape.columns = shape.rank + dice.Among<size_t>({0, 0, 0, dice.From(1, shape.rank)});
  shape.bits = dice.Size(1, 64);
  shape.skew = shape.rank == 1 ? "random" : dice.Among<const char*>({"random", "random", "q-ary", "mixed"});
  shape.skew_bits = dice.From(1, 8);
  shape.center = dice.Among<const char*>({"origin", "doubles", "coset", "fractions"});
  shape.center_bits = dice.Among<size_t>({dice.From(1, 20), dice.From(1, 20), dice.From(21, 100)});
  const Key key = dice.rng.key().Derive("values", {}, 0);
  const auto prepare = [=, &entry](Row& row) {
    Dice values(key);
    const Basis basis = MakeBasis(shape, degree, values);
    const LatticeAlgorithm algorithm = LatticeAlgorithmOf(entry);
    const LatticeOptions options = LatticeOptionsOf(entry, common.Options());
    const Width width = common.Above(LatticeSampler::LeastSigma(algorithm, basis, options));
    const auto sampler = TimeSetup(row, [&] {
      return has_covariance ? LatticeSampler(basis, MakeCovariance(shape.columns, width, values), options)
                            : LatticeSampler(algorithm, basis, width, options);
    });
    row.sigma = sampler.width().ApproximateSigma();
    row.bytes = sampler.table_bytes();
    const size_t size = basis.dimension();
    std::vector<Center> centers(VectorsFor(size));
    for (Center& center : centers) center = MakeCenter(shape, size, values);
    const auto rng = std::make_shared<Rng>(key);
    IntegerVector z;
    sampler.SampleEach({centers.data(), 1}, *rng, {{}, {&z, 1}});
    const long bits = std::max({sampler.width().CeilLog2Sigma(), BitsOf(z),
                                static_cast<long>(shape.center == "origin" ? 0 : shape.center_bits)});
    const auto draw = [=, out = std::vector<IntegerVector>(centers.size())]() mutable {
      if (common.mode == Mode::kBatch) return sampler.SampleEach(centers, *rng, {out});
      for (const Center& center : centers) sampler.Sample(center, *rng, out[0]);
    };
    return Work{draw, centers.size(), size, Par(degree, shape.rank, size, bits)};
  };
  const std::string center =
      shape.center == "origin" ? shape.center : shape.center + '/' + std::to_string(shape.center_bits);
  return {common.RowOf(has_covariance ? "covariance" : std::string(entry.name), shape.rank,
                       shape.skew + '/' + std::to_string(shape.bits) + 'x' + std::to_string(shape.columns),
                       center),
          prepare};
}

// `rank` is that of par, and `pull_bits` are what a product by the trapdoor adds to σ.
Work Preimages(const TrapdoorKey& key, const Common& common, const catalogue::Options& options, size_t rank,
               long pull_bits, Dice& values, Row& row) {
  const Rational least = LeastSigma(key, options);
  // A gadget takes σ up to 2^128.
  const Width width = key.kind() == "gadget" && common.Above(least).CeilLog2Sigma() > 128
                          ? Width::Sigma(0x1p128)
                          : common.Above(least);
  const catalogue::Sampler listed = TimeSetup(row, [&] { return SamplerUnder(key, width, options); });
  const TrapdoorSampler sampler = *listed.As<TrapdoorSampler>();
  row.sigma = width.ApproximateSigma();
  row.bytes = sampler.table_bytes();
  const size_t size = sampler.preimage_size();
  const size_t count = VectorsFor(size);
  std::vector<int64_t> targets;
  for (size_t i = 0; i < count; ++i)
    std::ranges::copy(key.Target(std::to_string(values.rng())), std::back_inserter(targets));
  const auto rng = std::make_shared<Rng>(Rng::FromSeed(1));
  const auto draw = [=, out = std::vector<IntegerVector>(count)]() mutable {
    if (common.mode == Mode::kBatch) return sampler.SampleEach(targets, *rng, out);
    for (size_t first = 0; first < targets.size(); first += sampler.target_size())
      sampler.Sample(std::span(targets).subspan(first, sampler.target_size()), *rng, out[0]);
  };
  return {draw, count, size, Par(key.degree(), rank, size, width.CeilLog2Sigma() + pull_bits)};
}

Problem NtruProblem(Dice& dice) {
  Common common(dice, 10);
  common.degree = std::max<size_t>(common.degree, 4);
  const std::vector<std::string_view> methods = catalogue::Names(Domain::kLattice);
  const std::string method(methods[dice.From(0, methods.size() - 1)]);
  const auto q = dice.Among<int64_t>({12289, 8380417, 1073741789});
  const Key key = dice.rng.key().Derive("values", {}, 0);
  const auto prepare = [=](Row& row) {
    Dice values(key);
    return Preimages(GenerateNtruKey(common.degree, q, values.rng), common,
                     common.Options().SetText("sampler", method), 2, 0, values, row);
  };
  return {common.RowOf("ntru-" + method, 2, "q=" + std::to_string(q), "target"), prepare};
}

Problem GadgetProblem(Dice& dice) {
  const Common common(dice, 11);
  const size_t q_bits = dice.From(12, 62);
  const size_t base_bits = dice.Among<size_t>({1, dice.From(2, 4), dice.From(5, q_bits / 2)});
  const size_t rank = dice.Size(1, common.degree <= 16 ? 128 / common.degree : common.degree <= 256 ? 6 : 2);
  const size_t r_bits = dice.Among<size_t>({2, 2, dice.From(3, 24)});
  GadgetParameters parameters = {
      common.degree, (int64_t{1} << q_bits) - static_cast<int64_t>(dice.From(0, 99)), rank,
      int64_t{1} << base_bits, Width::Sigma(std::ldexp(0.8, static_cast<int>(r_bits)))};
  std::string shape =
      "q/" + std::to_string(q_bits) + " b/" + std::to_string(base_bits) + " R/" + std::to_string(r_bits);
  const size_t digits = GadgetDigits(parameters.q, parameters.base);
  const std::string form = dice.Among<std::string>({"", "", "moduli", "drop", "child"});
  if (form == "moduli") {
    std::vector<int64_t> words = {parameters.q[0]};
    const size_t count = dice.From(2, std::max<size_t>(2, 64 / digits));
    for (int64_t q = words[0] - 1; words.size() < count; --q) {
      if (std::ranges::all_of(words, [q](int64_t other) { return std::gcd(q, other) == 1; }))
        words.push_back(q);
    }
    parameters.q = words;
    shape += " moduli/" + std::to_string(count);
  }
  if (form == "drop")
    shape += " drop/" + std::to_string(parameters.drop = dice.From(1, std::max<size_t>(1, digits / 2)));
  // A child is only of a parent that is narrow enough, and whose columns leave its set-up quick.
  const size_t columns = rank * (digits + 2);
  const bool is_child =
      form == "child" && r_bits + base_bits <= 30 && columns * columns * columns * common.degree <= 1 << 25;
  if (is_child) shape += " child";
  const size_t rows = is_child ? columns : 2 * rank;
  const Key key = dice.rng.key().Derive("values", {}, 0);
  const auto prepare = [=](Row& row) {
    Dice values(key);
    GadgetKey made = GenerateGadgetKey(parameters, values.rng);
    size_t entry_bits = r_bits;
    if (is_child) {
      const GadgetPreimageSampler parent(made);
      entry_bits = parent.width().CeilLog2Sigma();
      made = parent.Delegate("child");
    }
    const auto pull_bits =
        static_cast<long>(entry_bits + std::bit_width(made.r().columns() * common.degree) / 2 + 2);
    return Preimages(made, common, common.Options(), rows, pull_bits, values, row);
  };
  return {common.RowOf("gadget", rows, shape, "target"), prepare};
}

}  // namespace

Problem DrawProblem(uint64_t seed, size_t index) {
  Dice dice(Key::FromNumber(seed).Derive("sweep", {}, index));
  std::vector<std::function<Problem()>> kinds;
  for (const catalogue::Entry* entry : catalogue::Entries()) {
    if (entry->domain == Domain::kLattice)
      kinds.emplace_back([&dice, entry] { return LatticeProblem(*entry, false, dice); });
    if (entry->takes_covariance)
      kinds.emplace_back([&dice, entry] { return LatticeProblem(*entry, true, dice); });
    if (entry->domain == Domain::kTrapdoor)
      kinds.emplace_back(
          [&dice, entry] { return entry->name == "ntru" ? NtruProblem(dice) : GadgetProblem(dice); });
  }
  Problem problem = kinds[dice.From(0, kinds.size() - 1)]();
  problem.row.extra.insert(problem.row.extra.begin(), {"problem", static_cast<double>(index)});
  return problem;
}

}  // namespace offcenter::bench
