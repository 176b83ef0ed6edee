#include "offcenter/cli/commands/parameter_flags.h"

#include <bit>

#include "offcenter/cli/commands/option_flags.h"
#include "offcenter/cli/input/limits.h"

namespace offcenter::cli {

FlagGroup WidthFlags() {
  return {"Width (a number is written like 3.19, 1e-3, 1/3, 0x1.8p+1 or 2^38.2)",
          {{"--sigma", "X", "The weight of x is exp(-(x-c)^2 / 2 sigma^2)"},
           {"--s", "X", "The same width as s = sigma sqrt(2 pi)"},
           FlagOf(catalogue::OptionNamed("security"))}};
}

std::optional<Width> ReadWidth(const Arguments& arguments, const std::string& prefix) {
  arguments.RequireAtMostOne({prefix + "sigma", prefix + "s"});
  const bool is_s = arguments.Has(prefix + "s");
  const std::string flag = prefix + (is_s ? "s" : "sigma");
  if (!arguments.Has(flag)) return std::nullopt;
  const Rational value = arguments.Number(flag);
  return About(flag, [&] { return is_s ? Width::S(value) : Width::Sigma(value); });
}

Width RequireWidth(const Arguments& arguments) {
  std::optional<Width> width = ReadWidth(arguments);
  if (!width) throw InvalidArgument("a width is required: --sigma X, or --s X for s = sigma sqrt(2 pi)");
  return *std::move(width);
}

std::optional<size_t> ReadDegree(const Arguments& arguments, const std::string& flag) {
  const std::optional<size_t> degree = arguments.Whole(flag, 1, kMaxInputDegree);
  if (degree && !std::has_single_bit(*degree)) {
    throw InvalidArgument(flag + " must be a power of two, such as " +
                          std::to_string(std::bit_ceil(*degree)) + ", got " + std::to_string(*degree));
  }
  return degree;
}

}  // namespace offcenter::cli
