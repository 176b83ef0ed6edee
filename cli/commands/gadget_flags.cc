#include "offcenter/cli/commands/gadget_flags.h"

#include "offcenter/cli/commands/shared_flags.h"
#include "offcenter/cli/input/key_file.h"
#include "offcenter/cli/input/whole.h"
#include "offcenter/peikert/gadget/key_format.h"
#include "offcenter/peikert/ntru/key_format.h"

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

KeyFile::KeyFile(const Arguments& arguments) : arguments_(arguments) {
  InputFile file(arguments.Text("--key"));
  name_ = file.name();
  // Only a gadget key may be longer, and an endless file is none.
  const bool is_long = IsGadgetKeyJson(file.Peek(kMaxNtruKeyBytes));
  bytes_ = ReadKeyFile(file, is_long ? kMaxGadgetKeyBytes : kMaxNtruKeyBytes);
  is_gadget_ = IsGadgetKeyJson(bytes_);
  if (!is_gadget_) ForbidGadgetFlags(arguments);
}

bool KeyFile::has_trapdoor() const { return HasGadgetTrapdoor(bytes_); }

void KeyFile::RequireDegree(size_t degree) const {
  if (ReadDegree(arguments_).value_or(degree) == degree) return;
  throw InvalidArgument("--n must be the key's N, which is " + std::to_string(degree));
}

NtruKey KeyFile::Ntru() const {
  NtruKey key = About(name_, [&] { return ParseNtruKey(bytes_); });
  RequireDegree(key.degree());
  return key;
}

GadgetKey KeyFile::Gadget() const {
  const GadgetKey key = About(name_, [&] { return GadgetKeyFromJson(bytes_); });
  RequireDegree(key.public_key().degree());
  return key;
}

GadgetPublicKey KeyFile::GadgetPublic() const {
  const GadgetPublicKey key = About(name_, [&] { return GadgetPublicKeyFromJson(bytes_); });
  RequireDegree(key.degree());
  return key;
}

FlagGroup GadgetFlags() {
  return {"With a gadget key, where a target is d polynomials and A x = u mod q",
          {{"--tag", "FILE", "A polynomial h that is invertible mod q, for the tag H = h I; 1 by default"},
           {"--tag-matrix", "FILE", "Any d by d tag H that is invertible mod q"},
           {"--extension", "FILE", "A matrix B of d rows, for preimages under [A | B]"},
           {"--bottom-sigma", "X", "A second width, for all but the top 2d polynomials"},
           {"--bottom-s", "X", "The same as s"}}};
}

void ForbidGadgetFlags(const Arguments& arguments) {
  for (const Flag& flag : GadgetFlags().flags) arguments.Forbid({flag.name}, "needs a gadget key as --key");
}

GadgetVariant ReadVariant(const Arguments& arguments, const GadgetPublicKey& key,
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
    notes.insert(notes.end(), file.notes().begin(), file.notes().end());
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

std::optional<Width> ReadBottomWidth(const Arguments& arguments) {
  arguments.RequireAtMostOne({"--bottom-sigma", "--bottom-s"});
  const bool is_s = arguments.Has("--bottom-s");
  const char* flag = is_s ? "--bottom-s" : "--bottom-sigma";
  if (!arguments.Has(flag)) return std::nullopt;
  const Rational value = arguments.Number(flag);
  return About(flag, [&] { return is_s ? Width::S(value) : Width::Sigma(value); });
}

void CopyTarget(const IntegerVector& target, int64_t q, std::span<int64_t> out) {
  if (target.words() == 1) return target.CopyTo(out);
  target.Residues(q, out);
}

}  // namespace offcenter::cli
