#include <algorithm>
#include <list>
#include <memory>
#include <vector>

#include "offcenter/catalogue/sampler.h"
#include "offcenter/cli/commands/commands.h"
#include "offcenter/cli/commands/option_flags.h"
#include "offcenter/cli/commands/shared_flags.h"
#include "offcenter/cli/input/document.h"

namespace offcenter::cli {
namespace {

constexpr size_t kLinesInPiece = 256;
// How many widths keep their tables.
constexpr size_t kKeptTables = 32;

// The lines of one piece.
struct Queries {
  std::vector<Width> widths;
  std::vector<Rational> centers;
  std::vector<Probability> probabilities;
  std::vector<uint64_t> lines;
};

class Inverting : public Worker {
 public:
  Inverting(Document& document, const catalogue::Entry& entry, const catalogue::Options& options)
      : document_(document), entry_(entry), options_(options) {}

  bool Take() override {
    queries_ = {};
    document_.Release();
    while (queries_.lines.size() < kLinesInPiece && (queries_.lines.empty() || document_.Ready()) &&
           document_.Next(row_)) {
      AddQuery();
    }
    fraction_done = document_.file().FractionRead();
    return !queries_.lines.empty();
  }

  // Neighbouring lines of one width go through the batch kernels together.
  void Make(Encoder& out) override {
    const std::vector<Width>& widths = queries_.widths;
    for (size_t first = 0, end = 1; first < widths.size(); ++end) {
      if (end < widths.size() && widths[end] == widths[first]) continue;
      for (const Integer& value : Invert(first, end - first)) out.AddInteger(value);
      first = end;
    }
  }

 private:
  template <typename Action>
  auto AtLine(uint64_t line, Action action) const {
    try {
      return action();
    } catch (const InvalidArgument& error) {
      document_.file().Refuse(line, error.what());
    }
  }

  void AddQuery() {
    const std::vector<Field>& fields = row_.fields;
    // A fourth column holds the known answer. It is not read, but it must not be a stray part of p.
    if (row_.text.empty() || row_.partial || fields.size() < 3 || fields.size() > 4 ||
        (columns_ != 0 && fields.size() != columns_) ||
        std::any_of(fields.begin() + 2, fields.end(),
                    [&](const Field& f) { return f.separator != fields[1].separator; })) {
      document_.file().Refuse(row_.line,
                              "each line must be 'sigma c p', or each 'sigma c p v', with one kind of "
                              "separator and with points for decimals");
    }
    columns_ = fields.size();
    Rational sigma;
    document_.Convert(row_, fields[0], sigma);
    document_.Convert(row_, fields[1], queries_.centers.emplace_back());
    if (Integer answer; columns_ == 4) document_.Convert(row_, fields[3], answer);
    AtLine(row_.line, [&] {
      queries_.widths.push_back(Width::Sigma(sigma));
      queries_.probabilities.push_back(Probability::FromHex(row_.Text(fields[2])));
    });
    queries_.lines.push_back(row_.line);
  }

  const catalogue::IntegerSampler& TablesFor(const Width& width) {
    const auto kept =
        std::find_if(tables_.begin(), tables_.end(), [&](const auto& one) { return one.width() == width; });
    if (kept != tables_.end()) return *kept;
    if (tables_.size() == kKeptTables) tables_.pop_back();
    return tables_.emplace_front(entry_, width, options_);
  }

  std::vector<Integer> Invert(size_t first, size_t count) {
    const auto part = [&](const auto& all) { return std::span(all).subspan(first, count); };
    return AtLine(queries_.lines[first], [&] {
      return TablesFor(queries_.widths[first]).Quantile(part(queries_.centers), part(queries_.probabilities));
    });
  }

  Document& document_;
  const catalogue::Entry& entry_;
  const catalogue::Options& options_;
  Row row_;
  size_t columns_ = 0;
  Queries queries_;
  std::list<catalogue::IntegerSampler> tables_;
};

EntryList Inverters() { return EntriesOver(catalogue::Domain::kIntegers, &catalogue::Entry::has_quantile); }

void RunQuantile(const Arguments& arguments) {
  const catalogue::Entry& entry = *ReadEntry(arguments, "--algorithm", Inverters(), "dynamic");
  const catalogue::Options options = ReadOptions(arguments, "--algorithm", entry);
  const ResultOptions result_options = ReadResultOptions(arguments);
  InputFile file(arguments.Text("FILE"));
  Document document(file, Content::kScalars);
  Results results({.path = result_options.path, .format = result_options.format});
  results.Note(file.TakeNotes());
  results.Run([&] { return std::make_unique<Inverting>(document, entry, options); });
  results.Finish();
}

}  // namespace

Command QuantileCommand() {
  FlagGroup output = OutputFlags();
  std::erase_if(output.flags, [](const Flag& flag) { return flag.name == "--threads"; });
  return {
      "quantile", "Invert the cdf exactly, through the code that sampling runs",
      "echo '3.19 -1/3 c0ffee' | offcenter quantile --algorithm lazy -",
      WithOptionFlags(
          {{"Queries",
            {{"FILE", "FILE",
              "Lines 'sigma c p', with p as the hex digits after the point. Each gets\n"
              "the least v with p < cdf(v). A fourth column is passed over"},
             {"--algorithm", "A", NamesOf(Inverters()) + "; dynamic by default. All give the same answers"},
             {"--security", "BITS", "What the tables are built for; 40 to 256, 128 by default"}}},
           output},
          Inverters()),
      RunQuantile};
}

}  // namespace offcenter::cli
