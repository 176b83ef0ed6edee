#include "offcenter/cli/commands/gadget_flags.h"

#include "offcenter/cli/commands/option_flags.h"
#include "offcenter/cli/commands/shared_flags.h"
#include "offcenter/cli/input/whole.h"

namespace offcenter::cli {
namespace {

PolyMatrix Residues(const PolynomialMatrix& rows, int64_t q) {
  PolyMatrix matrix(rows.size(), rows[0].size(), rows[0][0].size());
  int64_t* next = matrix.coefficients().data();
  for (const auto& row : rows) {
    for (const std::vector<Integer>& entry : row) {
      for (const Integer& c : entry) *next++ = static_cast<int64_t>(mpz_fdiv_ui(c.get_mpz_t(), q));
    }
  }
  return matrix;
}

}  // namespace

FlagGroup GadgetFlags() {
  const catalogue::Option& bottom = catalogue::OptionNamed("bottom_sigma");
  return {std::string(bottom.group),
          {{"--tag", "FILE", "A polynomial h that is invertible mod q, for the tag H = h I; 1 by default"},
           {"--tag-matrix", "FILE", "Any d by d tag H that is invertible mod q"},
           {"--extension", "FILE", "A matrix B of d rows, for preimages under [A | B]"},
           FlagOf(bottom),
           FlagOf(catalogue::OptionNamed("bottom_s"))}};
}

void ForbidGadgetFlags(const Arguments& arguments) {
  for (const Flag& flag : GadgetFlags().flags) arguments.Forbid({flag.name}, "needs a gadget key as --key");
}

GadgetVariant ReadVariant(const Arguments& arguments, const TrapdoorKey& key,
                          std::vector<std::string>& notes) {
  arguments.RequireAtMostOne({"--tag", "--tag-matrix"});
  GadgetVariant variant;
  for (const std::string flag : {"--tag", "--tag-matrix", "--extension"}) {
    if (!arguments.Has(flag)) continue;
    InputFile file(arguments.Text(flag));
    const PolynomialMatrix rows =
        flag == "--tag"
            ? PolynomialMatrix{{ReadVector<Integer>(file, {1, key.degree(), arguments.Has("--n")})}}
            : ReadMatrix(file, ReadDegree(arguments));
    file.AppendNotes(notes);
    About(file.name(), [&] {
      const PolyMatrix matrix = Residues(rows, key.q());
      if (flag == "--tag") variant.tag.emplace(key.ring(), matrix.coefficients());
      if (flag == "--tag-matrix") variant.tag.emplace(key.ring(), matrix);
      if (flag == "--extension") variant.extension.emplace(key.ring(), matrix);
      key.preimage_size(variant);
    });
  }
  return variant;
}

}  // namespace offcenter::cli
