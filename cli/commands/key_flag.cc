#include "offcenter/cli/commands/key_flag.h"

#include "offcenter/cli/commands/gadget_flags.h"
#include "offcenter/cli/commands/shared_flags.h"
#include "offcenter/cli/input/key_file.h"
#include "offcenter/peikert/gadget/key_format.h"
#include "offcenter/peikert/ntru/key_format.h"

namespace offcenter::cli {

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

void CopyTarget(const IntegerVector& target, int64_t q, std::span<int64_t> out) {
  if (target.words() == 1) return target.CopyTo(out);
  target.Residues(q, out);
}

}  // namespace offcenter::cli
