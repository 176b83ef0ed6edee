#include "offcenter/cli/commands/lattice_source.h"

#include <algorithm>

#include "offcenter/cli/input/modulus.h"
#include "offcenter/cli/input/whole.h"
#include "offcenter/peikert/plain/plain.h"
#include "offcenter/peikert/table1.h"

namespace offcenter::cli {
namespace {

PendingBasis ReadQaryBasis(const Arguments& arguments, std::vector<std::string>& notes) {
  const std::string& text = arguments.Text("--q");
  const Integer q = About("--q", [&] { return ParseModulus(text); });
  const bool kernel = arguments.Has("--q-ary-kernel");
  InputFile file(arguments.Text(kernel ? "--q-ary-kernel" : "--q-ary"));
  const PolynomialMatrix rows = ReadMatrix(file, ReadDegree(arguments));
  file.AppendNotes(notes);
  const IntegerMatrix a = About(file.name(), [&] { return IntegersOf(rows, "a q-ary lattice"); });
  const auto build = [a, q, kernel, reduce = arguments.Has("--reduce"), name = file.name()] {
    return About(name, [&] {
      const Basis basis = kernel ? QaryKernelBasis(a, q) : QaryBasis(a, q);
      return reduce ? ReduceBasis(basis) : basis;
    });
  };
  return {{a[0].size(), a[0].size(), 1}, build, true};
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
  return About(file.name(), [&] { return Covariance(std::move(rows)); });
}

// Nested brackets, with one row a line.
std::string TextOf(const Basis& basis) {
  const bool plain = basis.degree() == 1;
  std::string text;
  for (size_t row = 0; row < basis.rank(); ++row) {
    text += row == 0 ? "[[" : "],\n [";
    for (size_t column = 0; column < basis.columns(); ++column) {
      text.append(column == 0 ? "" : ", ").append(plain ? "" : "[");
      IntegerVector(basis.at(row, column)).AppendDecimal(text, 0, basis.degree(), ", ");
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
  return {{basis.rank(), basis.columns(), basis.degree()}, [basis] { return basis; }};
}

PendingBasis ReadPendingBasis(const Arguments& arguments, std::vector<std::string>& notes) {
  if (!arguments.Has("--reduce")) return Ready(ReadBasis(arguments, notes));
  InputFile file(arguments.Text("--basis"));
  const PolynomialMatrix matrix = ReadMatrix(file, ReadDegree(arguments));
  file.AppendNotes(notes);
  const IntegerMatrix rows = About(file.name(), [&] { return IntegersOf(matrix, "--reduce"); });
  const auto build = [rows, name = file.name()] {
    return About(name, [&] { return ReduceGenerators(rows); });
  };
  const size_t rank = About(file.name(), [&] { return LeastRank(rows); });
  return {{std::max<size_t>(rank, 1), rows[0].size(), 1}, build, true};
}

FlagGroup LatticeSourceFlags() {
  return {
      "Lattice",
      {{"--g", "FILE", "The ideal (g); constant term first"},
       {"--basis", "FILE",
        "A matrix of integers or polynomials, whose rows are a basis; they may be fewer than the columns"},
       {"--q-ary", "FILE", "The x with x = s A mod Q for some s, where FILE has the integer matrix A"},
       {"--q-ary-kernel", "FILE", "The x with A x = 0 mod Q"},
       {"--q", "Q", "The modulus of those two"},
       {"--reduce", "", "LLL-reduce an integer lattice first; --basis then takes any generating set"},
       {"--save-basis", "FILE", "Keep the basis in use, which --coordinates refer to"},
       {"--table1", "N", "Draw g and set sigma as in Table 1 of Aguilar-Melchor et al."},
       {"--save-g", "FILE", "Keep the g that --table1 draws"},
       {"--covariance", "FILE",
        "In place of a width: a matrix of rationals or polynomials, with variances on its\n"
        "diagonal. Without a basis, the lattice is Z^n"},
       {"--n", "N", "The ring's degree; files may then leave trailing zeros off"}}};
}

Lattice ReadLattice(const Arguments& arguments, const LatticeMethod& method, const Key& key) {
  arguments.RequireAtMostOne({"--g", "--basis", "--table1", "--q-ary", "--q-ary-kernel"});
  const bool q_ary = arguments.Has("--q-ary") || arguments.Has("--q-ary-kernel");
  if (!q_ary) arguments.Forbid({"--q"}, "needs --q-ary or --q-ary-kernel; for residues, give --modulus");
  if (!q_ary && !arguments.Has("--basis"))
    arguments.Forbid({"--reduce"}, "needs --basis, --q-ary or --q-ary-kernel");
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
  if (q_ary) basis = ReadQaryBasis(arguments, notes);
  if (arguments.Has("--g") || arguments.Has("--basis")) basis = ReadPendingBasis(arguments, notes);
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
  if (arguments.Has("--save-basis")) outputs.push_back({arguments.Text("--save-basis"), TextOf(basis), true});
  if (!arguments.Has("--save-g")) return outputs;
  Encoder text(Format::kText);
  text.AddVector(IntegerVector(basis.at(0, 0)));
  outputs.push_back({arguments.Text("--save-g"), std::string(text.bytes()), true});
  return outputs;
}

LatticeSampler BuildSampler(const Lattice& lattice, const Basis& basis, const LatticeMethod& method) {
  if (lattice.covariance) return {basis, *lattice.covariance, method.options};
  if (lattice.width) return {method.algorithm, basis, *lattice.width, method.options};
  throw InvalidArgument("a width is required: --sigma X or --s X; the least sigma for this lattice is " +
                        LatticeSampler::LeastSigma(method.algorithm, basis, method.options).ToDecimal());
}

}  // namespace offcenter::cli
