#include "offcenter/store/parameters.h"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <vector>

#include "offcenter/catalogue/recipe.h"
#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/wipe.h"
#include "offcenter/sampler/core/words.h"

namespace offcenter::internal {
namespace {

using catalogue::Option;
using catalogue::Options;
using std::to_string;

// Longer than any number that Rational::Parse gives.
constexpr size_t kMaxNumberCharacters = size_t{1} << 19;
constexpr size_t kMaxCoefficientBytes = Basis::kMaxCoefficientBits / 8 + 1;

std::string SavedName(const Option& option) {
  return std::string(option.saved_as.empty() ? option.name : option.saved_as);
}

std::string Line(const std::string& name, const std::string& value) {
  if (value.size() > kMaxNumberCharacters)
    throw OutOfRange("a saved number may have at most 2^19 characters");
  return name + ": " + value + "\n";
}

std::string Line(const std::string& name, const Rational& value) { return Line(name, value.ToString()); }

std::string Line(const std::string& prefix, const Width& width) {
  return Line(prefix + width.name(), width.value());
}

bool IsDigits(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == text.npos;
}

// Without a sign.
Rational ParseFraction(std::string_view text, std::string_view what) {
  const size_t slash = text.find('/');
  const std::string_view above = text.substr(0, slash);
  const std::string_view below = slash == text.npos ? "1" : text.substr(slash + 1);
  if (text.size() > kMaxNumberCharacters || !IsDigits(above) || !IsDigits(below))
    throw ParseError(std::string(what) + " is not a fraction of at most 2^19 characters");
  return {Integer(std::string(above), 10), Integer(std::string(below), 10)};
}

// Takes the lines in the order that ParametersOf gives them.
class Reader {
 public:
  explicit Reader(std::string_view text) : rest_(text) {}

  bool IsNext(const std::string& name) const { return rest_.starts_with(name + ": "); }

  std::string_view Text(const std::string& name) {
    const size_t end = rest_.find('\n');
    if (!IsNext(name) || end == rest_.npos)
      throw ParseError("the parameter " + name + " is missing or out of place");
    const std::string_view value = rest_.substr(0, end).substr(name.size() + 2);
    rest_.remove_prefix(end + 1);
    return value;
  }

  int Whole(const std::string& name) {
    const std::string_view text = Text(name);
    int value = 0;
    if (!IsDigits(text) || std::from_chars(text.data(), text.data() + text.size(), value).ec != std::errc())
      throw ParseError("the parameter " + name + " is not a number from 0 to 2^31 - 1");
    return value;
  }

  Rational Fraction(const std::string& name) { return ParseFraction(Text(name), "the parameter " + name); }

  Width TakeWidth(const std::string& prefix) {
    return IsNext(prefix + "s") ? Width::S(Fraction(prefix + "s")) : Width::Sigma(Fraction(prefix + "sigma"));
  }

  void TakeOption(const Option& option, Options& options, bool is_optional = false) {
    const std::string name = SavedName(option);
    const bool is_width = option.type == Option::Type::kWidth;
    const bool is_next = is_width ? IsNext(name + "s") || IsNext(name + "sigma") : IsNext(name);
    if (option.saved == Option::Saved::kIfSet) is_optional = true;
    if (option.saved == Option::Saved::kNever || (is_optional && !is_next)) return;
    if (options.IsOn(option.unless)) return;
    if (is_width) {
      options.Set(option.name, TakeWidth(name));
    } else if (option.type == Option::Type::kChoice) {
      const auto choice = std::ranges::find(option.choices, Text(name));
      if (choice == option.choices.end()) RefuseUnknown("a " + name);
      options.SetText(option.name, *choice);
    } else {
      options.Set(option.name, option.type == Option::Type::kNumber ? Fraction(name) : Whole(name));
    }
  }

  const catalogue::Entry& TakeEntry() {
    const std::string_view name = Text("algorithm");
    for (const catalogue::Entry* entry : catalogue::Entries()) {
      if (entry->name == name && entry->savable) return *entry;
    }
    RefuseUnknown("an algorithm");
  }

  void Finish() const {
    if (!rest_.empty()) RefuseUnknown("a parameter");
  }

 private:
  [[noreturn]] static void RefuseUnknown(const std::string& what) {
    throw ParseError("the file has " + what + " that this release does not know; it may be newer");
  }

  std::string_view rest_;
};

Basis ReadBasis(Reader& reader, std::span<const uint8_t> bytes) {
  const size_t degree = reader.Whole("n");
  const size_t rank = reader.Whole("rank");
  const size_t columns = reader.IsNext("columns") ? reader.Whole("columns") : rank;
  const bool is_gram = reader.IsNext("gram_denominator");
  const std::string denominator_name = is_gram ? "gram_denominator" : "denominator";
  const Rational denominator = reader.IsNext(denominator_name) ? reader.Fraction(denominator_name) : 1;
  if (!denominator.IsInteger()) throw ParseError("the denominator is no integer");
  if (is_gram && (degree != 1 || columns != rank))
    throw ParseError("the Gram matrix is no square of numbers");
  if (degree == 0 || rank == 0 || columns == 0) throw ParseError("the basis has no coefficients");
  Basis::RequireSize(rank, columns, degree);
  const size_t count = rank * columns * degree;
  const size_t length = bytes.size() / count;
  if (length == 0 || length > kMaxCoefficientBytes || bytes.size() % count != 0) {
    throw ParseError("the basis has " + to_string(bytes.size()) + " bytes, which does not suit " +
                     to_string(count) + " coefficients");
  }
  const size_t words = (length + 7) / 8;
  Basis::RequireSize(rank, columns, degree, words);
  IntegerVector values;
  auto* next = reinterpret_cast<uint8_t*>(values.Reset(count, words).data());
  for (; !bytes.empty(); bytes = bytes.subspan(length)) {
    next = std::copy_n(bytes.data(), length, next);
    next = std::fill_n(next, 8 * words - length, bytes[length - 1] >= 0x80 ? 0xff : 0);
  }
  if (is_gram) return Basis::FromGram(rank, std::move(values), denominator.numerator());
  return {{rank, columns, degree}, std::move(values), denominator.numerator()};
}

Covariance ReadCovariance(Reader& reader, std::string_view text) {
  const size_t degree = reader.Whole("covariance_n");
  const size_t size = reader.Whole("covariance_size");
  if (degree == 0 || size == 0) throw ParseError("the covariance has no coefficients");
  Covariance::RequireSize(size, degree);
  if (static_cast<size_t>(std::ranges::count(text, '\n')) != size * size * degree || text.back() != '\n')
    throw ParseError("the covariance does not have its " + to_string(size * size * degree) + " coefficients");
  std::vector<std::vector<Covariance::Entry>> rows(size, std::vector<Covariance::Entry>(size));
  for (size_t i = 0; !text.empty(); ++i) {
    const size_t sign = text.starts_with('-') ? 1 : 0;
    const size_t end = text.find('\n');
    const Rational value = ParseFraction(text.substr(sign, end - sign), "a coefficient of the covariance");
    rows[i / degree / size][i / degree % size].push_back(sign == 1 ? Rational(-value.mpq()) : value);
    text.remove_prefix(end + 1);
  }
  return Covariance(std::move(rows));
}

// The width, or the shape of the covariance that takes its place.
std::string SpreadOf(const catalogue::Sampler& sampler) {
  const auto* lattice = sampler.As<LatticeSampler>();
  if (lattice == nullptr || !lattice->covariance()) return Line("", sampler.width());
  return Line("covariance_n", lattice->covariance()->degree()) +
         Line("covariance_size", lattice->covariance()->size());
}

}  // namespace

std::string ParametersOf(const catalogue::Sampler& sampler) {
  const std::string algorithm(sampler.entry().name);
  if (!sampler.entry().savable) throw InvalidArgument("the " + algorithm + " sampler has nothing to save");
  std::string text = Line("stream_version", kStreamVersion) + Line("algorithm", algorithm) +
                     SpreadOf(sampler) + Line("security", sampler.security());
  if (const auto* lattice = sampler.As<LatticeSampler>()) {
    const Basis& basis = lattice->basis();
    text += Line("n", basis.degree()) + Line("rank", basis.rank());
    if (basis.columns() != basis.rank()) text += Line("columns", basis.columns());
    if (basis.gram() != nullptr) text += Line("gram_denominator", basis.given_denominator());
    if (basis.denominator() != 1) text += Line("denominator", basis.denominator());
  }
  for (const std::string_view name : sampler.entry().options) {
    const std::string saved_name = SavedName(catalogue::OptionNamed(name));
    if (const Options::Value* value = sampler.adapter().options.Find(name))
      text += std::visit([&](const auto& one) { return Line(saved_name, one); }, *value);
  }
  return text;
}

WipedBytes BasisBytes(const Basis& basis) {
  const IntegerVector values = basis.GivenNumerators();
  const size_t words = values.words();
  size_t length = 1;
  Integer value;
  for (size_t i = 0; i < values.size(); ++i) {
    LoadWords(values.data().subspan(i * words, words), value);
    length = std::max(length, BitLength(value) / 8 + 1);
  }
  Wipe(value);
  WipedBytes out{std::vector<uint8_t>(length * values.size())};
  for (size_t i = 0; i < out.bytes.size(); ++i) {
    const std::span<const uint64_t> one = values.data().subspan(i / length * words, words);
    const size_t word = i % length / 8;
    out.bytes[i] =
        static_cast<uint8_t>((word < words ? one[word] : SignWord(one.back())) >> i % length % 8 * 8);
  }
  return out;
}

WipedBytes CovarianceText(const Covariance& covariance) {
  const auto for_each_coefficient = [&](const auto& action) {
    for (size_t entry = 0; entry < covariance.size() * covariance.size(); ++entry) {
      for (const Rational& c : covariance.at(entry / covariance.size(), entry % covariance.size()))
        action(c.mpq());
    }
  };
  // With a sign, a slash and a null character. Growing would leave copies behind.
  size_t room = 0;
  for_each_coefficient([&](const mpq_class& c) {
    room += mpz_sizeinbase(c.get_num_mpz_t(), 10) + mpz_sizeinbase(c.get_den_mpz_t(), 10) + 3;
  });
  WipedBytes out{std::vector<uint8_t>(room)};
  size_t size = 0;
  for_each_coefficient([&](const mpq_class& c) {
    size += std::strlen(mpq_get_str(reinterpret_cast<char*>(&out.bytes[size]), 10, c.get_mpq_t()));
    out.bytes[size++] = '\n';
  });
  out.bytes.resize(size);
  return out;
}

WipedBytes KeyText(const TrapdoorKey& key) {
  SecretArray<uint8_t> bytes;
  WriteKey(key, [&](std::string_view more) { bytes.insert(bytes.end(), more.begin(), more.end()); });
  return std::vector<uint8_t>(bytes.begin(), bytes.end());
}

catalogue::Sampler BuildSampler(const Definition& definition, const Tables& saved) {
  const auto& [parameters, basis_bytes, covariance_text, key_text] = definition;
  Reader reader(parameters);
  if (const int version = reader.Whole("stream_version"); version != kStreamVersion) {
    throw ParseError("the file is for stream version " + to_string(version) + ", and this release has " +
                     to_string(kStreamVersion) + "; it may be newer");
  }
  const catalogue::Entry& entry = reader.TakeEntry();
  std::optional<Covariance> covariance;
  if (entry.takes_covariance && reader.IsNext("covariance_n"))
    covariance = ReadCovariance(reader, covariance_text);
  if (!covariance && !covariance_text.empty()) throw ParseError("the file has both a width and a covariance");
  const Width width = covariance ? covariance->widest() : reader.TakeWidth("");
  Options options;
  reader.TakeOption(catalogue::OptionNamed("security"), options);
  std::optional<Basis> basis;
  if (entry.domain == catalogue::Domain::kLattice) basis = ReadBasis(reader, basis_bytes);
  if (!basis && !basis_bytes.empty()) throw ParseError("the file has a basis, but no lattice sampler");
  // Which options a trapdoor has depends on its lattice method.
  const bool has_key = entry.domain == catalogue::Domain::kTrapdoor;
  if (has_key == key_text.empty())
    throw ParseError(has_key ? "the file has no key" : "the file has a key, but no sampler for it");
  for (const std::string_view name : entry.options)
    reader.TakeOption(catalogue::OptionNamed(name), options, has_key);
  reader.Finish();
  if (covariance)
    return catalogue::Sampler(LatticeSampler(saved, *basis, *covariance, ToLatticeOptions(options)));
  std::optional<TrapdoorKey> key;
  if (has_key) key = ReadKey(key_text).Expect(entry.name, true);
  return Build({entry, width, options, saved, basis ? &*basis : nullptr, key ? &*key : nullptr});
}

}  // namespace offcenter::internal
