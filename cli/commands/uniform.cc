#include <algorithm>
#include <functional>
#include <string>

#include "offcenter/cli/commands/commands.h"
#include "offcenter/cli/flags/moduli.h"
#include "offcenter/cli/flags/run_flags.h"
#include "offcenter/cli/flags/runs.h"
#include "offcenter/sampler/uniform/uniform.h"

namespace offcenter::cli {
namespace {

constexpr int64_t kMaxUniformLength = int64_t{1} << 22;
constexpr size_t kUniformPieceWords = size_t{1} << 16;

Integer ReadRangeEnd(const Arguments& arguments, const std::string& flag) {
  if (!arguments.Has(flag)) throw InvalidArgument("give --least and --greatest, or --weight and --n");
  const Rational end = arguments.Number(flag);
  if (!end.IsInteger()) throw InvalidArgument(flag + " must be an integer, got " + end.ToDecimal(20));
  return end.numerator();
}

Rng ReadUniformSource(const Arguments& arguments, const Seed& seed) {
  if (!arguments.Has("--purpose") && !arguments.Has("--message")) return Rng(seed.key);
  arguments.Forbid({"--seed", "--seed-file"}, "does not go with --message, whose hash is the seed");
  return RngFromHash(arguments.Text("--purpose"), arguments.Text("--message"));
}

void RunUniform(const Arguments& arguments) {
  Run run = {ReadResultOptions(arguments)};
  OutputModuli moduli(arguments, run.results.format);
  const size_t length = arguments.Whole("--n", 1, kMaxUniformLength).value_or(1);
  const Seed seed = ReadSeed(arguments);
  Rng rng = ReadUniformSource(arguments, seed);
  IntegerVector draws;

  std::function<void(size_t)> draw;
  size_t words = 1;
  if (arguments.Has("--weight")) {
    arguments.Forbid({"--least", "--greatest"}, "does not go with --weight");
    if (!arguments.Has("--n")) throw InvalidArgument("--weight needs the vector's length, --n");
    const size_t weight = arguments.Whole("--weight", 0, static_cast<int64_t>(length)).value_or(0);
    const Signs signs = arguments.Has("--unsigned") ? Signs::kPositive : Signs::kRandom;
    draw = [&, weight, signs](size_t count) {
      const std::span<int64_t> all = draws.ResetInt64(count * length);
      for (size_t i = 0; i < count; ++i)
        SampleFixedWeight(weight, signs, rng, all.subspan(i * length, length));
    };
  } else {
    arguments.Forbid({"--unsigned"}, "needs --weight");
    const Integer least = ReadRangeEnd(arguments, "--least");
    const Integer greatest = ReadRangeEnd(arguments, "--greatest");
    draw = [&, least, greatest](size_t count) { SampleUniform(least, greatest, rng, count * length, draws); };
    About("--least and --greatest", [&] { draw(0); });
    if (run.results.format == Format::kNpy && moduli.empty() &&
        !(least.fits_slong_p() && greatest.fits_slong_p()))
      throw OutOfRange("--format npy: this range does not fit int64; use --format text or --modulus");
    words += std::max(internal::BitLength(least), internal::BitLength(greatest)) / 64;
  }

  // The draws come only in order.
  run.results.threads = 1;
  RunName name(arguments, seed, "uniform");
  name.Drop();
  if (arguments.Has("--n") || moduli.factor() > 1) run.results.width = length * moduli.factor();
  run.notes = moduli.notes();
  run.piece_size = std::max<size_t>(kUniformPieceWords / (length * words * moduli.factor()), 1);
  AnswerCount({0, ReadCount(arguments)}, run, name, [&](const Range& piece, Encoder& out) {
    draw(piece.size());
    moduli.Write(draws, length, out);
  });
}

}  // namespace

Command UniformCommand() {
  return {"uniform",
          "Draw uniform integers, or vectors of a fixed weight",
          "offcenter uniform --n 256 --weight 5 --unsigned --purpose tag --message alice",
          {{"Draws",
            {{"--least", "A", "The range's least integer"},
             {"--greatest", "B", "Its greatest; -1 and 1 give ternary draws"},
             {"--weight", "W", "In place of a range: exactly W entries are 1 or -1, and the rest 0"},
             {"--unsigned", "", "With --weight, they are all 1"},
             {"--n", "N", "Draw vectors of this length"},
             {"--count", "K", "How many; 1 by default"},
             ModulusFlag()}},
           SeedFlags(),
           {"A public hash in place of the seed",
            {{"--purpose", "TEXT", "Keeps one use of the hash apart from others"},
             {"--message", "TEXT", "What is hashed"}}},
           OutputFlags()},
          RunUniform};
}

}  // namespace offcenter::cli
