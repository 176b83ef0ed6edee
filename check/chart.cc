// A report as SVG: the bars against what is expected and, below them, each gap in standard errors.
#include <algorithm>
#include <cmath>

#include "offcenter/check/findings.h"
#include "offcenter/formats/svg.h"

namespace offcenter {
namespace {

constexpr double kLeft = 80;
constexpr double kRight = 870;
constexpr double kBarsTop = 105;
constexpr double kBarsBottom = 345;
constexpr double kGapsMiddle = 455;
constexpr double kGapsReach = 65;
// The widest gaps are red if they reach this. It guides the eye, and plays no part in the verdict.
constexpr double kNotable = 5;
constexpr const char* kBlue = "#7aa6d6";
constexpr const char* kRed = "#c8372d";

void GridLine(Svg& svg, double y, double value) {
  svg.Box(kLeft, kRight - kLeft, y - 0.5, y + 0.5, "#dddddd");
  svg.Text(kLeft - 8, y + 4, "end", internal::Printed("%g", value));
}

// The least of 1, 2 or 5 times a power of ten that reaches `value`.
double RoundUp(double value) {
  const double unit = std::pow(10, std::floor(std::log10(value)));
  return unit * (value <= unit ? 1 : value <= 2 * unit ? 2 : value <= 5 * unit ? 5 : 10);
}

void DrawPanels(const CheckReport& report, Svg& svg) {
  double top = 1;
  double widest_gap = kNotable;
  size_t label_size = 1;
  for (const CheckReport::Bar& bar : report.bars) {
    top = std::max({top, bar.observed, bar.expected});
    widest_gap = std::max(widest_gap, std::abs(internal::Deviation(bar)));
    label_size = std::max(label_size, bar.label.size());
  }
  const double tick = RoundUp(top / 6);
  const auto ticks = static_cast<int>(std::ceil(top / tick));
  const auto height = [&](double value) {
    return kBarsBottom - (kBarsBottom - kBarsTop) * value / (tick * ticks);
  };
  // One wild gap must not flatten the rest.
  const double reach = std::min(RoundUp(widest_gap), 100.0);

  svg.Text(kLeft, kBarsTop - 14, "start", report.bar_title + " (bars: observed, lines: expected)");
  svg.Text(kLeft, kGapsMiddle - kGapsReach - 14, "start", "Gap, in standard errors");
  svg.Text((kLeft + kRight) / 2, kGapsMiddle + kGapsReach + 44, "middle", report.bar_axis);
  for (int i = 0; i <= ticks; ++i) GridLine(svg, height(i * tick), i * tick);
  for (const int side : {-1, 0, 1}) GridLine(svg, kGapsMiddle - side * kGapsReach, side * reach);

  const double step = (kRight - kLeft) / static_cast<double>(report.bars.size());
  const auto label_every = static_cast<size_t>(std::ceil((7 * static_cast<double>(label_size) + 10) / step));
  for (size_t i = 0; i < report.bars.size(); ++i) {
    const CheckReport::Bar& bar = report.bars[i];
    const double x = kLeft + step * static_cast<double>(i);
    const double gap = std::clamp(internal::Deviation(bar), -reach, reach);
    const char* color = std::abs(gap) < std::max(kNotable, std::min(widest_gap, reach) / 2) ? kBlue : kRed;
    svg.Box(x + 0.1 * step, 0.8 * step, kBarsBottom, height(bar.observed), color);
    svg.Box(x, step, height(bar.expected) - 1, height(bar.expected) + 1, Svg::kInk);
    svg.Box(x + 0.1 * step, 0.8 * step, kGapsMiddle, kGapsMiddle - gap / reach * kGapsReach, color);
    if (i % label_every == 0) svg.Text(x + step / 2, kGapsMiddle + kGapsReach + 22, "middle", bar.label);
  }
}

}  // namespace

std::string CheckReport::ToSvg() const {
  constexpr size_t kLineSize = 120;
  const std::string line =
      conclusion.size() > kLineSize ? conclusion.substr(0, kLineSize) + "..." : conclusion;
  Svg svg(900, 580);
  svg.Text(20, 30, "start", subject, 15);
  svg.Text(20, 54, "start", line, 12, verdict == Verdict::kFail ? kRed : Svg::kInk);
  if (!bars.empty()) DrawPanels(*this, svg);
  return svg.Finish();
}

}  // namespace offcenter
