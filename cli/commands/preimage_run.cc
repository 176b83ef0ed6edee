#include "offcenter/cli/commands/preimage_run.h"

#include <algorithm>

#include "offcenter/cli/commands/key_flag.h"
#include "offcenter/cli/commands/rows.h"
#include "offcenter/cli/output/console.h"

namespace offcenter::cli {
namespace {

// Answers a piece's targets in batches. Each thread has a copy.
struct Answering {
  // A register's worth at a time, so that the preimages are still in the cache when they are written.
  static constexpr size_t kBatch = 8;

  const Trapdoor& trapdoor;
  std::vector<int64_t> targets = {};
  std::vector<IntegerVector> preimages = std::vector<IntegerVector>(kBatch);

  void operator()(const Rows<IntegerVector>& rows, Encoder& out) {
    const size_t size = trapdoor.rank * trapdoor.degree;
    for (size_t first = 0; first < rows.values.size(); first += kBatch) {
      const size_t count = std::min(kBatch, rows.values.size() - first);
      targets.resize(count * size);
      for (size_t i = 0; i < count; ++i)
        CopyTarget(rows.values[first + i], trapdoor.q, std::span(targets).subspan(i * size, size));
      trapdoor.draw(targets, std::span(preimages).first(count));
      for (size_t i = 0; i < count; ++i) out.AddVector(preimages[i]);
    }
  }
};

void NoteDefaultWidth(const Trapdoor& trapdoor, std::vector<std::string>& notes) {
  const bool is_published = trapdoor.advice.empty();
  notes.push_back((is_published ? "using the key's published width, " : "using the least safe width, ") +
                  trapdoor.width.Describe() + "; expect a norm of about " +
                  Rational(trapdoor.expected_norm).ToDecimal());
  if (is_published) return;
  notes.push_back("warning: that width is a function of the secret key, and preimages reveal it; " +
                  trapdoor.advice);
}

}  // namespace

PreimageRun::PreimageRun(const Arguments& given)
    : arguments(given),
      method(ReadLatticeMethod(given, "hybrid")),
      results(ReadResultOptions(given)),
      width(ReadWidth(given)),
      seed(ReadSeed(given)) {
  WarnAboutSmoothing(method.options, notes);
}

void PreimageRun::Report(const std::string& text) const {
  SayAll(notes);
  WriteWhole(results.path, text);
}

void PreimageRun::Answer(const Trapdoor& trapdoor, RunName& name) const {
  if (results.format == Format::kNpy && !trapdoor.fits_int64)
    throw OutOfRange("--format npy: coefficients may not fit int64 at this width; use --format text");
  RowRun run = {"--targets",
                "target",
                {trapdoor.rank, trapdoor.degree, arguments.Has("--n")},
                VectorsInPiece(trapdoor.preimage_size, trapdoor.width),
                results,
                notes};
  run.results.width = trapdoor.preimage_size;
  run.results.file.secret = true;  // in an IBE, they are users' keys
  if (!seed.given) {
    run.notes.emplace_back(
        "warning: without --seed-file, another run answers a target differently, and two answers to one "
        "target reveal a short vector of the secret lattice");
  }
  if (seed.guessable) run.notes.emplace_back(kGuessableSeedWarning);
  if (!width) NoteDefaultWidth(trapdoor, run.notes);
  AnswerRows<IntegerVector>(arguments, std::move(run), name, Answering{trapdoor});
}

}  // namespace offcenter::cli
