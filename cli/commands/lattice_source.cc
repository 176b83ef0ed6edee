#include "offcenter/cli/commands/lattice_source.h"

#include "offcenter/peikert/table1.h"

namespace offcenter::cli {

FlagGroup LatticeSourceFlags() {
  return {"Lattice",
          {{"--g", "FILE", "The ideal (g); constant term first"},
           {"--basis", "FILE", "A square matrix of integers or polynomials, whose rows span the lattice"},
           {"--table1", "N", "Draw g and set sigma as in Table 1 of Aguilar-Melchor et al."},
           {"--save-g", "FILE", "Keep the g that --table1 draws"},
           {"--n", "N", "The ring's degree; files may then leave trailing zeros off"}}};
}

Lattice ReadLattice(const Arguments& arguments, const Key& key) {
  arguments.RequireAtMostOne({"--g", "--basis", "--table1"});
  const std::optional<size_t> n = ReadDegree(arguments);
  if (const std::optional<size_t> degree = ReadDegree(arguments, "--table1")) {
    arguments.Forbid({"--sigma", "--s"},
                     "does not go with --table1, which sets the width; --save-g keeps its g for --g");
    if (n.value_or(*degree) != *degree)
      throw InvalidArgument("--n differs from the N of --table1; leave it off");
    Rng rng(key);
    const Table1Instance instance = About("--table1", [&] { return MakeTable1Instance(*degree, rng); });
    return {instance.basis, instance.width, {}};
  }
  arguments.Forbid({"--save-g"}, "needs --table1");
  if (!arguments.Has("--g") && !arguments.Has("--basis")) {
    throw InvalidArgument("a lattice is required: --g FILE, --basis FILE or --table1 N");
  }
  const std::optional<Width> width = ReadWidth(arguments);
  std::vector<std::string> notes;
  const Basis basis = ReadBasis(arguments, notes);
  return {basis, width, notes};
}

void SaveG(const Arguments& arguments, const Basis& basis) {
  if (!arguments.Has("--save-g")) return;
  Encoder text(Format::kText);
  text.AddVector(IntegerVector(basis.at(0, 0)));
  WriteWhole(arguments.Text("--save-g"), text.bytes(), {.secret = true});
}

LatticeSampler BuildSampler(const Lattice& lattice, const LatticeMethod& method) {
  if (lattice.width) return {method.algorithm, lattice.basis, *lattice.width, method.options};
  throw InvalidArgument(
      "a width is required: --sigma X or --s X; the least sigma for this lattice is " +
      LatticeSampler::LeastSigma(method.algorithm, lattice.basis, method.options).ToDecimal());
}

}  // namespace offcenter::cli
