#include "offcenter/cli/commands/lattice_source.h"

#include <algorithm>

#include "offcenter/cli/input/modulus.h"
#include "offcenter/cli/input/whole.h"
#include "offcenter/peikert/plain/plain.h"
#include "offcenter/peikert/table1.h"

namespace offcenter::cli {
namespace {

Basis ReadQaryBasis(const Arguments& arguments, std::vector<std::string>& notes) {
  const std::string& text = arguments.Text("--q");
  const Integer q = About("--q", [&] { return ParseModulus(text); });
  const bool kernel = arguments.Has("--q-ary-kernel");
  InputFile file(arguments.Text(kernel ? "--q-ary-kernel" : "--q-ary"));
  const PolynomialMatrix rows = ReadMatrix(file, ReadDegree(arguments));
  file.AppendNotes(notes);
  return About(file.name(), [&] {
    const IntegerMatrix a = IntegersOf(rows, "a q-ary lattice");
    const Basis basis = kernel ? QaryKernelBasis(a, q) : QaryBasis(a, q);
    return arguments.Has("--reduce") ? ReduceBasis(basis) : basis;
  });
}

Covariance ReadCovariance(const Arguments& arguments, const std::optional<Basis>& basis,
                          std::vector<std::string>& notes) {
  InputFile file(arguments.Text("--covariance"));
  std::vector<std::vector<Covariance::Entry>> rows = ReadRationalMatrix(file, ReadDegree(arguments));
  file.AppendNotes(notes);
  // With a row for each coordinate it is a matrix of numbers, which --n has padded.
  if (basis && rows.size() == basis->dimension()) {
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

}  // namespace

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

Lattice ReadLattice(const Arguments& arguments, const Key& key) {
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
    return {instance.basis, instance.width, {}};
  }
  arguments.Forbid({"--save-g"}, "needs --table1");
  arguments.RequireAtMostOne({"--sigma", "--s", "--covariance"});
  const std::optional<Width> width = ReadWidth(arguments);
  std::vector<std::string> notes;
  std::optional<Basis> basis;
  if (q_ary) basis = ReadQaryBasis(arguments, notes);
  if (arguments.Has("--g") || arguments.Has("--basis")) basis = ReadBasis(arguments, notes);
  if (arguments.Has("--covariance")) {
    const Covariance covariance = ReadCovariance(arguments, basis, notes);
    return {basis ? *basis : covariance.IntegerBasis(), width, notes, covariance};
  }
  if (!basis)
    throw InvalidArgument("a lattice is required: --g FILE, --basis FILE, --q-ary FILE or --table1 N");
  return {*basis, width, notes};
}

void SaveLattice(const Arguments& arguments, const Basis& basis) {
  if (arguments.Has("--save-basis"))
    WriteWhole(arguments.Text("--save-basis"), TextOf(basis), {.secret = true});
  if (!arguments.Has("--save-g")) return;
  Encoder text(Format::kText);
  text.AddVector(IntegerVector(basis.at(0, 0)));
  WriteWhole(arguments.Text("--save-g"), text.bytes(), {.secret = true});
}

LatticeSampler BuildSampler(const Lattice& lattice, const LatticeMethod& method) {
  if (lattice.covariance) return {lattice.basis, *lattice.covariance, method.options};
  if (lattice.width) return {method.algorithm, lattice.basis, *lattice.width, method.options};
  throw InvalidArgument(
      "a width is required: --sigma X or --s X; the least sigma for this lattice is " +
      LatticeSampler::LeastSigma(method.algorithm, lattice.basis, method.options).ToDecimal());
}

}  // namespace offcenter::cli
