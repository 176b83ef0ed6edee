#include "offcenter/cli/flags/lattice_source.h"

#include <algorithm>
#include <memory>

#include "offcenter/cli/input/number.h"
#include "offcenter/cli/input/whole.h"
#include "offcenter/cli/output/console.h"
#include "offcenter/peikert/plain/plain.h"
#include "offcenter/peikert/table1.h"

namespace offcenter::cli {
namespace {

Basis BasisOf(const FlatMatrix& matrix) {
  try {
    return {matrix.shape, matrix.numbers.Numerators(), matrix.numbers.denominator()};
  } catch (const DependentRows& error) {
    if (matrix.shape.degree != 1) throw;
    throw InvalidArgument(std::string(error.what()) + "; --reduce takes any generating set");
  }
}

Basis GramOf(const FlatMatrix& matrix) {
  if (matrix.shape.degree != 1 || matrix.shape.rank != matrix.shape.columns)
    throw InvalidArgument("a Gram matrix is a square of numbers");
  return Basis::FromGram(matrix.shape.rank, matrix.numbers.Numerators(), matrix.numbers.denominator());
}

// Refuses polynomials, which `user` does not take.
IntegerMatrix IntegersOf(const FlatMatrix& matrix, const std::string& user) {
  if (matrix.shape.degree != 1)
    throw InvalidArgument(user + " takes a matrix of integers, and not of polynomials");
  return matrix.numbers.NumeratorRows(matrix.shape.columns);
}

// The flag that names a basis's file, if any.
std::string BasisFlag(const Arguments& arguments) {
  arguments.RequireAtMostOne({"--g", "--basis", "--gram", "--table1", "--q-ary", "--q-ary-kernel", "--key"});
  std::string flag;
  for (const char* one : {"--g", "--basis", "--gram", "--q-ary", "--q-ary-kernel"}) {
    if (arguments.Has(one)) flag = one;
  }
  if (!flag.starts_with("--q-ary"))
    arguments.Forbid({"--q"}, "needs --q-ary or --q-ary-kernel; for residues, give --modulus");
  if (flag == "--gram")
    arguments.Forbid({"--reduce", "--covariance", "--save-basis"}, "needs vectors, and --gram has none");
  if (flag.empty() || flag == "--g")
    arguments.Forbid({"--reduce"}, "needs --basis, --q-ary or --q-ary-kernel");
  return flag;
}

// Nested brackets, with one row a line.
std::string TextOf(const Basis& basis) {
  const bool plain = basis.degree() == 1;
  const IntegerVector values = basis.Coefficients();
  const Integer denominator = basis.denominator();
  std::string text;
  for (size_t row = 0; row < basis.rank(); ++row) {
    text += row == 0 ? "[[" : "],\n [";
    for (size_t column = 0; column < basis.columns(); ++column) {
      text.append(column == 0 ? "" : ", ").append(plain ? "" : "[");
      const size_t first = (row * basis.columns() + column) * basis.degree();
      if (denominator == 1) values.AppendDecimal(text, first, basis.degree(), ", ");
      for (size_t m = 0; denominator != 1 && m < basis.degree(); ++m)
        text.append(m == 0 ? "" : ", ").append(Rational(values[first + m], denominator).ToString());
      text += plain ? "" : "]";
    }
  }
  return text + "]]\n";
}

void RequireFit(const Arguments& arguments, const Lattice& lattice, const LatticeMethod& method) {
  const BasisShape& shape = lattice.basis.shape;
  if (lattice.covariance && lattice.covariance->dimension() != shape.columns) {
    throw InvalidArgument("the covariance has dimension " + std::to_string(lattice.covariance->dimension()) +
                          ", but the lattice's vectors have " + std::to_string(shape.columns) +
                          " coordinates");
  }
  if (lattice.covariance) arguments.Forbid({"--constant-time"}, "takes a width, and no covariance");
  const bool draws = !arguments.Has("--least-sigma");
  if (draws && !lattice.width && !lattice.covariance)
    throw InvalidArgument("a width is required: --sigma X or --s X; peikert --least-sigma finds the least");
  LatticeSampler::RequireLimits(method.algorithm, shape, draws ? lattice.width : std::nullopt,
                                method.options);
}

}  // namespace

PendingBasis Ready(const Basis& basis) {
  return {basis.shape(), [basis] { return basis; }};
}

bool HasBasis(const Arguments& arguments) { return !BasisFlag(arguments).empty(); }

PendingBasis ReadPendingBasis(const Arguments& arguments, std::vector<std::string>& notes) {
  const std::string flag = BasisFlag(arguments);
  const bool q_ary = flag.starts_with("--q-ary");
  const bool reduce = arguments.Has("--reduce");
  const std::string q_text = q_ary ? arguments.Text("--q") : "1";
  const Integer q = About("--q", [&] { return ParseModulus(q_text); });
  const std::optional<size_t> n = ReadDegree(arguments);
  InputFile file(arguments.Text(flag));
  if (flag == "--g") {
    Polynomial g = ReadPolynomial(file, n);
    file.AppendNotes(notes);
    return Ready(About(file.name(), [&] { return Basis::Ideal(std::move(g)); }));
  }
  const FlatMatrix matrix = ReadFlatMatrix(file, n, q_ary ? Entries::kIntegers : Entries::kRationals);
  const Integer& denominator = matrix.numbers.denominator();
  if (flag == "--basis" && denominator != 1)
    file.Note(
        0, "read fractions over the denominator " + Rational(denominator).ToDecimal(20) + ", each exactly");
  file.AppendNotes(notes);
  return About(file.name(), [&]() -> PendingBasis {
    const SetUpProgress progress;
    if (!q_ary && !reduce) return Ready(flag == "--gram" ? GramOf(matrix) : BasisOf(matrix));
    const auto a =
        std::make_shared<const IntegerMatrix>(IntegersOf(matrix, q_ary ? "a q-ary lattice" : "--reduce"));
    const auto build = [=, name = file.name()] {
      const SetUpProgress building;
      return About(name, [&] {
        if (!q_ary) return ReduceGenerators(*a, denominator);
        const Basis basis = flag == "--q-ary" ? QaryBasis(*a, q) : QaryKernelBasis(*a, q);
        return reduce ? ReduceBasis(basis) : basis;
      });
    };
    const size_t columns = matrix.shape.columns;
    return {{q_ary ? columns : std::max<size_t>(LeastRank(*a), 1), columns, 1}, build, true};
  });
}

Covariance ReadCovariance(const Arguments& arguments, const std::optional<PendingBasis>& basis,
                          std::vector<std::string>& notes) {
  InputFile file(arguments.Text("--covariance"));
  std::vector<std::vector<Covariance::Entry>> rows = ReadRationalMatrix(file, ReadDegree(arguments));
  file.AppendNotes(notes);
  // With a row for each coordinate it is a matrix of numbers, which --n has padded.
  if (basis && rows.size() == basis->shape.columns * basis->shape.degree) {
    for (auto& row : rows) {
      for (Covariance::Entry& entry : row) {
        if (std::all_of(entry.begin() + 1, entry.end(), [](const Rational& c) { return c == 0; }))
          entry.resize(1);
      }
    }
  }
  return About(file.name(), [&] { return WithProgress([&] { return Covariance(std::move(rows)); }); });
}

FlagGroup BasisFlags(const std::string& title, const std::vector<Flag>& others) {
  FlagGroup group = {
      title,
      {{"--g", "FILE", "The ideal (g); constant term first"},
       {"--basis", "FILE",
        "A matrix of rationals or polynomials, whose rows are a basis; they may be fewer than the columns"},
       {"--gram", "FILE", "The inner products of a basis. Vectors and centers are then coordinates"},
       {"--q-ary", "FILE", "The x with x = s A mod Q for some s, where FILE has the integer matrix A"},
       {"--q-ary-kernel", "FILE", "The x with A x = 0 mod Q"},
       {"--q", "Q", "The modulus of those two"},
       {"--reduce", "", "LLL-reduce a lattice of numbers first; --basis then takes any generating set"}}};
  group.flags.insert(group.flags.end(), others.begin(), others.end());
  return group;
}

FlagGroup LatticeSourceFlags() {
  return BasisFlags("Lattice",
                    {{"--save-basis", "FILE", "Keep the basis in use, which --coordinates refer to"},
                     {"--table1", "N", "Draw g and set sigma as in Table 1 of Aguilar-Melchor et al."},
                     {"--save-g", "FILE", "Keep the g that --table1 draws"},
                     {"--covariance", "FILE",
                      "In place of a width: a matrix of rationals or polynomials, with variances on its\n"
                      "diagonal. Without a basis, the lattice is Z^n"},
                     {"--n", "N", "The ring's degree; files may then leave trailing zeros off"}});
}

Lattice ReadLattice(const Arguments& arguments, const LatticeMethod& method, const Key& key) {
  const bool has_basis = HasBasis(arguments);
  const std::optional<size_t> n = ReadDegree(arguments);
  if (const std::optional<size_t> degree = ReadDegree(arguments, "--table1")) {
    arguments.Forbid({"--sigma", "--s", "--covariance"},
                     "does not go with --table1, which sets the width; --save-g keeps its g for --g");
    if (n.value_or(*degree) != *degree)
      throw InvalidArgument("--n differs from the N of --table1; leave it off");
    Rng rng(key);
    const Table1Instance instance = About("--table1", [&] { return MakeTable1Instance(*degree, rng); });
    return {Ready(instance.basis), instance.width, {}};
  }
  arguments.Forbid({"--save-g"}, "needs --table1");
  arguments.RequireAtMostOne({"--sigma", "--s", "--covariance"});
  const std::optional<Width> width = ReadWidth(arguments);
  std::vector<std::string> notes;
  std::optional<PendingBasis> basis;
  if (has_basis) basis = ReadPendingBasis(arguments, notes);
  std::optional<Covariance> covariance;
  if (arguments.Has("--covariance")) {
    covariance = ReadCovariance(arguments, basis, notes);
    if (!basis) basis = Ready(covariance->IntegerBasis());
  }
  if (!basis)
    throw InvalidArgument("a lattice is required: --g FILE, --basis FILE, --q-ary FILE or --table1 N");
  Lattice lattice = {*std::move(basis), width, notes, covariance};
  if (lattice.basis.is_slow) RequireFit(arguments, lattice, method);
  return lattice;
}

std::vector<SideOutput> LatticeOutputs(const Arguments& arguments, const Basis& basis) {
  std::vector<SideOutput> outputs;
  if (basis.gram() != nullptr)
    arguments.Forbid({"--save-basis"}, "needs vectors, and a Gram matrix has none");
  if (arguments.Has("--save-basis")) outputs.push_back({arguments.Text("--save-basis"), TextOf(basis), true});
  if (!arguments.Has("--save-g")) return outputs;
  std::string text;
  IntegerVector(basis.at(0, 0)).AppendDecimal(text);
  outputs.push_back({arguments.Text("--save-g"), text + '\n', true});
  return outputs;
}

LatticeSampler BuildSampler(const Lattice& lattice, const Basis& basis, const LatticeMethod& method) {
  const SetUpProgress progress;
  if (lattice.covariance) return {basis, *lattice.covariance, method.options};
  if (lattice.width) return {method.algorithm, basis, *lattice.width, method.options};
  throw InvalidArgument("a width is required: --sigma X or --s X; the least sigma for this lattice is " +
                        LatticeSampler::LeastSigma(method.algorithm, basis, method.options).ToDecimal());
}

}  // namespace offcenter::cli
