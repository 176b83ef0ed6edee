#include "offcenter/cli/commands/gadget_check.h"

#include "offcenter/check/gadget_check.h"
#include "offcenter/cli/commands/gadget_flags.h"
#include "offcenter/cli/commands/key_flag.h"
#include "offcenter/cli/commands/parameter_flags.h"
#include "offcenter/cli/output/console.h"

namespace offcenter::cli {

CheckReport CheckGadgetPreimages(const Arguments& arguments, const TrapdoorKey& key, const Width& width,
                                 InputFile& file, double rate) {
  if (!arguments.Has("--targets") && !arguments.Has("--messages"))
    throw InvalidArgument("a gadget key needs the --messages or --targets that the preimages answer");
  const Width own_bottom = key.parameters().bottom_width.value_or(width);
  const GadgetWidths widths = {width, ReadWidth(arguments, "--bottom-").value_or(own_bottom)};
  std::vector<std::string> notes;
  const GadgetVariant variant = ReadVariant(arguments, key, notes);
  SayAll(notes);
  GadgetCheck check = key.is_secret() ? GadgetCheck(key.As<GadgetKey>(), widths)
                                      : GadgetCheck(key.As<GadgetPublicKey>(), widths);

  EachTarget targets(arguments, key, variant);
  VectorReader preimages(
      file, {key.preimage_size(variant) / key.degree(), key.degree(), arguments.Has("--n")}, "preimage");
  ProgressBar progress(true);
  for (IntegerVector preimage; preimages.Next(preimage);) {
    check.Add(targets.Next(), preimage, variant);
    progress.Update(check.count(), file.FractionRead());
  }
  targets.Finish();
  return check.Report(rate);
}

}  // namespace offcenter::cli
