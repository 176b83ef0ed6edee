#include "offcenter/check/gadget/gadget_check.h"

#include "offcenter/cli/commands/gadget_commands.h"
#include "offcenter/cli/input/vectors.h"
#include "offcenter/cli/output/console.h"

namespace offcenter::cli {

CheckReport CheckGadgetPreimages(const Arguments& arguments, const KeyFile& key_file, const Width& width,
                                 InputFile& file, double rate) {
  if (!arguments.Has("--targets"))
    throw InvalidArgument("a gadget key needs the --targets that the preimages answer");
  const GadgetWidths widths = {width, ReadWidth(arguments, "--bottom-").value_or(width)};
  const auto secret = key_file.has_trapdoor() ? std::optional(key_file.Gadget()) : std::nullopt;
  const GadgetPublicKey key = secret ? secret->public_key() : key_file.GadgetPublic();
  std::vector<std::string> notes;
  const GadgetVariant variant = ReadVariant(arguments, key, notes);
  SayAll(notes);
  GadgetCheck check = secret ? GadgetCheck(*secret, widths) : GadgetCheck(key, widths);

  const bool padded = arguments.Has("--n");
  InputFile target_file(arguments.Text("--targets"));
  VectorReader targets(target_file, {key.rank(), key.degree(), padded}, "target");
  VectorReader preimages(file, {key.preimage_size(variant) / key.degree(), key.degree(), padded}, "preimage");
  ProgressBar progress(true);
  std::vector<int64_t> words(key.target_size());
  IntegerVector target;
  for (IntegerVector preimage; preimages.Next(preimage);) {
    if (!targets.Next(target))
      target_file.Refuse(0, "there are fewer targets than preimages; give one for each");
    CopyTarget(target, key.q(), words);
    check.Add(words, preimage, variant);
    progress.Update(check.count(), file.FractionRead());
  }
  if (targets.Next(target)) target_file.Refuse(0, "there are more targets than preimages; give one for each");
  SayAll(target_file.TakeNotes());
  return check.Report(rate);
}

}  // namespace offcenter::cli
