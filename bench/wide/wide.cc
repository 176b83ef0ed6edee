// Sizes past one word, and the sweeps that would show a cliff between them.
#include "offcenter/bench/harness.h"
#include "offcenter/bench/wide/integers.h"
#include "offcenter/bench/wide/lattices.h"

int main(int argc, char** argv) {
  using namespace offcenter::bench;
  return Main(argc, argv, "Wide widths, centers and bases, per coefficient or draw", [](Suite& suite) {
    AddWideLatticeRows(suite, AddReferenceRow(suite));
    AddWideIntegerRows(suite);
  });
}
