#include <algorithm>
#include <list>
#include <mutex>
#include <vector>

#include "offcenter/catalogue/sampler.h"
#include "offcenter/cli/commands/commands.h"
#include "offcenter/cli/flags/moduli.h"
#include "offcenter/cli/flags/option_flags.h"
#include "offcenter/cli/flags/run_flags.h"
#include "offcenter/cli/flags/runs.h"

namespace offcenter::cli {
namespace {

constexpr size_t kLinesInPiece = 256;
// How many widths keep their tables.
constexpr size_t kKeptTables = 32;

struct Queries : Piece {
  struct Reader {
    Reader(InputFile& file, const RowKind& /*kind*/) : document(file, Content::kScalars) {}

    Document document;
    size_t columns = 0;
  };

  void Fill(Reader& reader, size_t wanted) {
    widths.clear();
    centers.clear();
    probabilities.clear();
    reader.document.Release();
    for (Row row; size() < wanted && (size() == 0 || reader.document.Ready()) && reader.document.Next(row);)
      Add(reader, row);
  }

  void Add(Reader& reader, const Row& row) {
    const std::vector<Field>& fields = row.fields;
    const size_t i = size();
    lines.push_back(row.line);
    // A fourth column holds the known answer. It is not read, but it must not be a stray part of p.
    if (row.text.empty() || row.partial || fields.size() < 3 || fields.size() > 4 ||
        (reader.columns != 0 && fields.size() != reader.columns) ||
        std::any_of(fields.begin() + 2, fields.end(),
                    [&](const Field& f) { return f.separator != fields[1].separator; })) {
      Refuse(i,
             "each line must be 'sigma c p', or each 'sigma c p v', with one kind of "
             "separator and with points for decimals");
    }
    reader.columns = fields.size();
    Rational sigma;
    reader.document.Convert(row, fields[0], sigma);
    reader.document.Convert(row, fields[1], centers.emplace_back());
    if (Integer answer; fields.size() == 4) reader.document.Convert(row, fields[3], answer);
    widths.push_back(AtRow(i, [&] { return Width::Sigma(sigma); }));
    probabilities.push_back(AtRow(i, [&] { return Probability::FromHex(row.Text(fields[2])); }));
  }

  std::vector<Width> widths;
  std::vector<Rational> centers;
  std::vector<Probability> probabilities;
};

// All threads share one.
class Inverter {
 public:
  Inverter(const catalogue::Entry& entry, catalogue::Options options)
      : entry_(entry), options_(std::move(options)) {}

  // Neighbouring lines of one width go through the batch kernels together.
  IntegerVector Answer(const Queries& queries) {
    std::vector<Integer> answers;
    for (size_t first = 0, end = 1; first < queries.size(); ++end) {
      if (end < queries.size() && queries.widths[end] == queries.widths[first]) continue;
      const auto part = [&](const auto& all) { return std::span(all).subspan(first, end - first); };
      std::vector<Integer> some = queries.AtRow(first, [&] {
        return TablesFor(queries.widths[first]).Quantile(part(queries.centers), part(queries.probabilities));
      });
      std::ranges::move(some, std::back_inserter(answers));
      first = end;
    }
    return IntegerVector(answers);
  }

 private:
  catalogue::IntegerSampler TablesFor(const Width& width) {
    const std::lock_guard lock(mutex_);
    const auto kept = std::ranges::find(tables_, width, &catalogue::Sampler::width);
    if (kept != tables_.end()) return *kept;
    if (tables_.size() == kKeptTables) tables_.pop_back();
    return tables_.emplace_front(entry_, width, options_);
  }

  const catalogue::Entry& entry_;
  const catalogue::Options options_;
  std::mutex mutex_;
  std::list<catalogue::IntegerSampler> tables_;
};

EntryList Inverters() { return EntriesOver(catalogue::Domain::kIntegers, &catalogue::Entry::has_quantile); }

void RunQuantile(const Arguments& arguments) {
  const catalogue::Entry& entry = *ReadEntry(arguments, "--algorithm", Inverters(), "dynamic");
  Inverter inverter(entry, ReadOptions(arguments, "--algorithm", entry));
  Run run = {ReadResultOptions(arguments), {}, kLinesInPiece, "FILE", {"query"}};
  OutputModuli moduli(arguments, run.results.format);
  if (moduli.factor() > 1) run.results.width = moduli.factor();
  run.notes = moduli.notes();
  // Nothing is drawn, and no option changes an answer.
  const Seed seed = {Key::FromNumber(0), true};
  RunName name(arguments, seed, "quantile");
  name.Add("moduli", moduli.ToString());
  AnswerRows<Queries>(arguments, run, name,
                      [moduli, &inverter](const Queries& queries, Encoder& out) mutable {
                        IntegerVector answers = inverter.Answer(queries);
                        moduli.Write(answers, 1, out);
                      });
}

}  // namespace

Command QuantileCommand() {
  return {
      "quantile", "Invert the cdf exactly, through the code that sampling runs",
      "echo '3.19 -1/3 c0ffee' | offcenter quantile --algorithm lazy -",
      WithOptionFlags(
          {{"Queries",
            {{"FILE", "FILE",
              "Lines 'sigma c p', with p as the hex digits after the point. Each gets\n"
              "the least v with p < cdf(v). A fourth column is passed over"},
             {"--algorithm", "A", NamesOf(Inverters()) + "; dynamic by default. All give the same answers"},
             {"--security", "BITS", "What the tables are built for; 40 to 256, 128 by default"},
             ModulusFlag(),
             ShardFlag(),
             ResumeFlag()}},
           OutputFlags()},
          Inverters()),
      RunQuantile};
}

}  // namespace offcenter::cli
