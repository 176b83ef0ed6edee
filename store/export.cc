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
  for (size_t entry = 0; entry < entries; ++entry) {
    for (const Integer& c : basis.at(entry / basis.columns(), entry % basis.columns()))
      text += c.get_str() + " ";
    text.back() = '\n';
  }
}

void RequireIdentifier(std::string_view name) {
  const auto is_letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
  const auto is_inner = [&](char c) { return is_letter(c) || (c >= '0' && c <= '9') || c == '_'; };
  if (name.empty() || !is_letter(name[0]) || !std::all_of(name.begin(), name.end(), is_inner)) {
    throw InvalidArgument("a table's name must be a letter followed by letters, digits and underscores");
  }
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
  if (const auto* lattice = sampler.As<LatticeSampler>()) AppendBasis(lattice->basis(), text);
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
  const offcenter_hz_table& table = sampler.core_table();
  std::string text = "// A table for offcenter's hardened Ziggurat, generated for " +
                     sampler.width().Describe() + ".\n// Each draw is within 2^-" +
                     to_string(sampler.security()) + " of the discrete Gaussian, and at most " +
                     to_string(sampler.max_magnitude()) +
                     " in magnitude.\n#pragma once\n\n#include \"ziggurat_core.h\"\n\n";
  text += CArray(id + "_widths", table.widths, table.rectangles + 1);
  text += CArray(id + "_floors", table.floors, table.rectangles + 1);
  text += CArray(id + "_rate", table.rate, table.limbs + 1);
  text += CArray(id + "_factorials", table.factorials, size_t{table.limbs} * (table.degree + 1));
  text += "\nstatic const offcenter_hz_table " + id + " = {\n    " + to_string(table.rectangles) + ", " +
          to_string(table.limbs) + ", " + to_string(table.degree) + ", " + to_string(table.peak) + "u,\n";
  for (const char* part : {"_widths", "_floors", "_rate", "_factorials"}) text += "    " + id + part + ",\n";
  return text + "    NULL,\n};\n\nstatic inline int32_t " + id +
         "_sample(offcenter_hz_source source, void* context) {\n  return offcenter_hz_sample_" +
         (sampler.form() == HardenedForm::kStrict ? "strict" : "two_path") + "(&" + id +
         ", source, context);\n}\n";
}

}  // namespace offcenter
