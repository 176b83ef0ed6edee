#include "offcenter/store/export.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>

#include "offcenter/catalogue/adapter.h"
#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/hardened/ziggurat_core.h"
#include "offcenter/store/parameters.h"

namespace offcenter {
namespace {

using internal::NumberType;
using std::to_string;

// The shortest decimal that reads back as the same double.
std::string Real(uint64_t bits) {
  std::array<char, 32> text;
  return {text.data(),
          std::to_chars(text.data(), text.data() + text.size(), std::bit_cast<double>(bits)).ptr};
}

std::string Entry(const internal::Table& table, size_t i) {
  if (table.type == NumberType::kInteger) return to_string(table.IntegerAt(i));
  if (table.type == NumberType::kLong) return table.LongAt(i).get_str();
  if (table.type == NumberType::kReal) return Real(table.words[i]);
  return Real(table.words[2 * i]) + " " + Real(table.words[2 * i + 1]);
}

void AppendBasis(const Basis& basis, std::string& text) {
  const size_t entries = basis.rank() * basis.columns();
  text += "\nbasis: " + to_string(entries) + " polynomials\n";
  text.resize(basis.GivenNumerators().WriteLines(basis.degree(), text, text.size()));
}

void RequireIdentifier(std::string_view name) {
  const auto is_letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
  const auto is_inner = [&](char c) { return is_letter(c) || (c >= '0' && c <= '9') || c == '_'; };
  if (name.empty() || !is_letter(name[0]) || !std::all_of(name.begin(), name.end(), is_inner)) {
    throw InvalidArgument("a table's name must be a letter followed by letters, digits and underscores");
  }
}

// Whether C, C++, the headers that come with the table, or a usual header of C's library has a use for it.
bool IsTaken(const std::string& name) {
  constexpr std::string_view kWords =
      // Keywords
      " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t"
      " class co_await co_return co_yield compl concept const const_cast consteval constexpr constinit "
      "continue"
      " contract_assert decltype default delete do double dynamic_cast else enum explicit export extern false"
      " float for friend goto if inline int long mutable namespace new noexcept not not_eq nullptr operator "
      "or"
      " or_eq private protected public register reinterpret_cast requires restrict return short signed sizeof"
      " static static_assert static_cast struct switch template this thread_local throw true try typedef"
      " typeid typename typeof typeof_unqual union unsigned using virtual void volatile wchar_t while xor "
      "xor_eq"
      // Compilers, <stddef.h> and the generated function
      " main std linux unix i386 NULL size_t ptrdiff_t max_align_t nullptr_t source context"
      // <stdio.h>, <stdlib.h>, <math.h> and the like
      " abort abs assert ceil clock complex div EOF erf erfc errno error exit exp FILE floor free gamma I "
      "index"
      " j0 j1 log malloc NAN pow printf puts rand random read remove round signal sqrt stderr stdin stdout"
      " system time write y0 y1 ";
  const auto starts = [&](std::initializer_list<std::string_view> prefixes) {
    return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
  };
  // C reserves these two patterns for <stdint.h>.
  const bool is_type = starts({"int", "uint"}) && name.ends_with("_t");
  const bool is_limit = starts({"INT", "UINT", "SIZE_", "PTRDIFF_", "SIG_ATOMIC_", "WCHAR_", "WINT_"}) &&
                        (name.ends_with("_MAX") || name.ends_with("_MIN") || name.ends_with("_WIDTH"));
  return is_type || is_limit || starts({"offcenter_hz_", "OFFCENTER_HZ_", "OFFCENTER_DECLASSIFY"}) ||
         kWords.find(" " + name + " ") != kWords.npos;
}

template <typename Word>
std::string CArray(const std::string& name, const Word* words, size_t count) {
  std::string text =
      "static const uint" + to_string(8 * sizeof(Word)) + "_t " + name + "[" + to_string(count) + "] = {";
  for (size_t i = 0; i < count; ++i) {
    text += (i % (32 / sizeof(Word)) == 0 ? "\n    " : " ") + to_string(words[i]) + "u,";
  }
  return text + "\n};\n";
}

}  // namespace

std::string ExportText(const AnySampler& sampler) { return ExportText(catalogue::Sampler(sampler)); }

std::string ExportText(const catalogue::Sampler& sampler) {
  std::string text = internal::ParametersOf(sampler);
  const auto* lattice = sampler.As<LatticeSampler>();
  if (lattice != nullptr) AppendBasis(lattice->basis(), text);
  if (lattice != nullptr && lattice->covariance()) {
    const Covariance& covariance = *lattice->covariance();
    text += "\ncovariance: " + to_string(covariance.size() * covariance.dimension()) + " coefficients\n";
    text += internal::CovarianceText(covariance).text();
  }
  if (sampler.As<TrapdoorSampler>() != nullptr)
    text.append("\nkey:\n").append(internal::WipedString(ToJson(KeyOf(sampler))));
  internal::Tables tables;
  sampler.adapter().SaveTables(tables);
  for (const internal::Table& table : tables.all()) {
    text += "\n" + table.name + ": version " + to_string(table.version) + ", " + to_string(table.size()) +
            " entries\n";
    for (size_t i = 0; i < table.size(); ++i) text += Entry(table, i) + "\n";
  }
  return text;
}

std::string ExportCHeader(const HardenedZiggurat& sampler, std::string_view name) {
  RequireIdentifier(name);
  const std::string id(name);
  const std::string table_id = IsTaken(id) ? id + "_tables" : id;
  const offcenter_hz_table& table = sampler.core_table();
  const bool is_strict = sampler.form() == HardenedForm::kStrict;
  std::string text = "// A table for offcenter's hardened Ziggurat, generated for " +
                     sampler.width().Describe() + ".\n// Each draw is within 2^-" +
                     to_string(sampler.security()) + " of the discrete Gaussian, and at most " +
                     to_string(sampler.max_magnitude()) + " in magnitude.\n// A draw's time and addresses " +
                     (is_strict ? "are independent of" : "depend on") +
                     " its output.\n#pragma once\n\n#include \"ziggurat_core.h\"\n\n";
  text += CArray(id + "_widths", table.widths, table.rectangles + 1);
  text += CArray(id + "_floors", table.floors, table.rectangles + 1);
  text += CArray(id + "_rate", table.rate, table.limbs + 1);
  text += CArray(id + "_factorials", table.factorials, size_t{table.limbs} * (table.degree + 1));
  text += "\nstatic const offcenter_hz_table " + table_id + " = {\n    " + to_string(table.rectangles) +
          ", " + to_string(table.limbs) + ", " + to_string(table.degree) + ", " + to_string(table.peak) +
          "u,\n";
  for (const char* part : {"_widths", "_floors", "_rate", "_factorials"}) text += "    " + id + part + ",\n";
  return text + "    NULL,\n};\n\nstatic inline int32_t " + id +
         "_sample(offcenter_hz_source source, void* context) {\n  return offcenter_hz_sample_" +
         (is_strict ? "strict" : "two_path") + "(&" + table_id + ", source, context);\n}\n";
}

}  // namespace offcenter
