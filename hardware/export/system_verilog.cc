// Writes a design as a module.
#include <algorithm>
#include <string_view>

#include "offcenter/hardware/export/design.h"
#include "offcenter/sampler/core/error.h"

namespace offcenter::internal::hardware {
namespace {

using std::to_string;

// IEEE 1800's keywords, and the modules in hardware/.
constexpr std::string_view kTakenNames =
    " accept_on alias always always_comb always_ff always_latch and assert assign assume automatic before "
    "begin bind bins binsof bit break buf bufif0 bufif1 byte case casex casez cell chandle checker class "
    "clocking cmos config const constraint context continue cover covergroup coverpoint cross deassign "
    "default defparam design disable dist do edge else end endcase endchecker endclass endclocking "
    "endconfig endfunction endgenerate endgroup endinterface endmodule endpackage endprimitive endprogram "
    "endproperty endsequence endspecify endtable endtask enum event eventually expect export extends extern "
    "final first_match for force foreach forever fork forkjoin function generate genvar global highz0 "
    "highz1 if iff ifnone ignore_bins illegal_bins implements implies import incdir include initial inout "
    "input inside instance int integer interconnect interface intersect join join_any join_none large let "
    "liblist library local localparam logic longint macromodule matches medium modport module nand negedge "
    "nettype new nexttime nmos nor noshowcancelled not notif0 notif1 null or output package packed "
    "parameter pmos posedge primitive priority program property protected pull0 pull1 pulldown pullup "
    "pulsestyle_ondetect pulsestyle_onevent pure rand randc randcase randsequence rcmos real realtime ref "
    "reg reject_on release repeat restrict return rnmos rpmos rtran rtranif0 rtranif1 s_always s_eventually "
    "s_nexttime s_until s_until_with scalared sequence shortint shortreal showcancelled signed small soft "
    "solve specify specparam static string strong strong0 strong1 struct super supply0 supply1 "
    "sync_accept_on sync_reject_on table tagged task this throughout time timeprecision timeunit tran "
    "tranif0 tranif1 tri tri0 tri1 triand trior trireg type typedef union unique unique0 unsigned until "
    "until_with untyped use uwire var vectored virtual void wait wait_order wand weak weak0 weak1 while "
    "wildcard wire with within wor xnor xor "
    "offcenter_box_muller offcenter_cdt offcenter_height_test offcenter_rejection offcenter_strict_cdt "
    "offcenter_ziggurat ";
constexpr size_t kMaxNameLength = 100;

// A table is filled by a loop for each page. A statement for each entry would take simulators minutes to
// compile, and a file for $readmemh, if mislaid, would leave a working core with a wrong law.
constexpr size_t kPageEntries = 128;
constexpr size_t kLineLength = 96;

std::string Range(size_t bits) { return "[" + to_string(bits - 1) + ":0]"; }

std::string Joined(const std::vector<std::string>& parts, const std::string& separator) {
  std::string text;
  for (const std::string& part : parts) text += (text.empty() ? "" : separator) + part;
  return text;
}

// A constant that holds the entries from left to right, `nibbles` hex digits each.
std::string Constant(const std::string& name, const Integer* entries, size_t count, size_t nibbles) {
  const size_t per_line = std::max<size_t>(1, kLineLength / (nibbles + 1));
  std::vector<std::string> lines;
  for (size_t first = 0; first < count; first += per_line) {
    std::vector<std::string> line;
    for (size_t i = first; i < std::min(first + per_line, count); ++i) {
      const std::string hex = entries[i].get_str(16);
      line.push_back(std::string(nibbles - hex.size(), '0') + hex);
    }
    lines.push_back("    " + to_string(4 * nibbles * line.size()) + "'h" + Joined(line, "_"));
  }
  return "  localparam logic " + Range(4 * nibbles * count) + " " + name + " = {\n" + Joined(lines, ",\n") +
         "\n  };\n";
}

std::string Page(const Rom& rom, size_t first) {
  const size_t count = std::min(kPageEntries, rom.entries.size() - first);
  const size_t nibbles = (rom.entry_bits + 3) / 4;
  const std::string page = rom.name + "_from_" + to_string(first);
  return Constant(page, &rom.entries[first], count, nibbles) + "  initial for (int i = 0; i < " +
         to_string(count) + "; i++) " + rom.name + "[" + to_string(first) + "+i] = " + page + "[" +
         to_string(4 * nibbles) + "*(" + to_string(count - 1) + "-i)+:" + to_string(rom.entry_bits) + "];\n";
}

std::string Memory(const Rom& rom) {
  const std::string& name = rom.name;
  const size_t last = rom.entries.size() - 1;
  return "\n  logic " + name + "_read;\n  logic " + Range(BitsOf(last)) + " " + name + "_address;\n  logic " +
         Range(rom.entry_bits) + " " + name + "_entry, " + name + "[0:" + to_string(last) +
         "];\n  always_ff @(posedge clock) if (" + name + "_read) " + name + "_entry <= " + name + "[" +
         name + "_address];\n";
}

std::string Ports(const Design& design) {
  std::vector<std::string> ports = {"input  logic clock", "input  logic reset"};
  const auto add_stream = [&](const std::string& name, int bits, bool inward, bool is_signed) {
    const std::string along = inward ? "input  logic " : "output logic ";
    ports.push_back(along + name + "_valid");
    ports.push_back((inward ? "output logic " : "input  logic ") + name + "_ready");
    ports.push_back(along + (is_signed ? "signed " : "") + Range(bits) + " " + name);
  };
  add_stream("random", design.random_bits, true, false);
  if (design.center_bits > 0) add_stream("center", design.center_bits, true, true);
  add_stream("sample", design.samples * design.sample_bits, false, design.samples == 1);
  return "    " + Joined(ports, ",\n    ") + "\n";
}

std::string Connections(const Design& design) {
  if (design.bus.empty()) return ".*";
  std::string text;
  for (const char* port : {"_read", "_address", "_entry"}) {
    std::vector<std::string> wires;
    for (auto rom = design.roms.rbegin(); rom != design.roms.rend(); ++rom) wires.push_back(rom->name + port);
    text += "\n      ." + design.bus + port + "({" + Joined(wires, ", ") + "}),";
  }
  return text + "\n      .*\n  ";
}

std::string Instance(const Design& design) {
  std::string text = "\n";
  std::vector<std::string> parameters;
  parameters.reserve(design.parameters.size() + 1);
  for (const auto& [name, value] : design.parameters)
    parameters.push_back("." + name + "(" + to_string(value) + ")");
  if (!design.plane_sizes.empty()) {
    const std::vector<Integer> sizes(design.plane_sizes.rbegin(), design.plane_sizes.rend());
    text += Constant("plane_sizes", sizes.data(), sizes.size(), 8);
    parameters.emplace_back(".PLANE_SIZES(plane_sizes)");
  }
  return text + "  " + design.core + " #(\n      " + Joined(parameters, ",\n      ") + "\n  ) core (" +
         Connections(design) + ");\n";
}

}  // namespace

void RequireModuleName(const std::string& name) {
  const auto is_letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
  const auto is_inner = [&](char c) { return is_letter(c) || (c >= '0' && c <= '9') || c == '_'; };
  if (name.empty() || name.size() > kMaxNameLength || !is_letter(name[0]) ||
      !std::ranges::all_of(name, is_inner)) {
    throw InvalidArgument("a module's name must be a letter followed by letters, digits and underscores, " +
                          to_string(kMaxNameLength) + " at most");
  }
  if (kTakenNames.find(" " + name + " ") != std::string_view::npos) {
    throw InvalidArgument("a module's name cannot be '" + name +
                          "', which SystemVerilog or a core has taken");
  }
}

std::string ModuleText(const Design& design, const std::string& name) {
  std::string text = "module " + name + " (\n" + Ports(design) + ");";
  for (const Rom& rom : design.roms) text += Memory(rom);
  text += Instance(design);
  for (const Rom& rom : design.roms) {
    text += "\n";
    for (size_t first = 0; first < rom.entries.size(); first += kPageEntries) text += Page(rom, first);
  }
  return text + "endmodule\n";
}

}  // namespace offcenter::internal::hardware
