// A report as SVG: vectors a second against N, both on logarithmic axes.
#include <algorithm>
#include <cmath>
#include <limits>

#include "offcenter/cli/bench/report.h"
#include "offcenter/formats/svg.h"

namespace offcenter::cli {
namespace {

constexpr double kLeft = 100, kRight = 870, kTop = 80, kBottom = 450;
constexpr double kMargin = 40;  // between the outer sizes and the ends of their axis
constexpr double kLabelRoom = 56;
constexpr const char* kColor = "#1f6fb2";

class Axes {
 public:
  explicit Axes(const std::vector<BenchRow>& rows)
      : first_(std::log2(static_cast<double>(rows.front().n))),
        last_(std::log2(static_cast<double>(rows.back().n))) {
    for (const BenchRow& row : rows) {
      const double slowest = std::log10(row.VectorsPerSecond(row.timing.upper_quartile_ns));
      const double fastest = std::log10(row.VectorsPerSecond(row.timing.lower_quartile_ns));
      lowest_ = std::min(lowest_, static_cast<int>(std::floor(slowest)));
      highest_ = std::max(highest_, static_cast<int>(std::floor(fastest)) + 1);
    }
  }

  double X(size_t n) const {
    const double share =
        first_ == last_ ? 0.5 : (std::log2(static_cast<double>(n)) - first_) / (last_ - first_);
    return std::lerp(kLeft + kMargin, kRight - kMargin, share);
  }

  double Y(double rate) const {
    return std::lerp(kBottom, kTop, (std::log10(rate) - lowest_) / (highest_ - lowest_));
  }

  void DrawGrid(Svg& svg) const {
    for (int decade = lowest_; decade <= highest_; ++decade) {
      const double rate = std::pow(10, decade);
      svg.Line(kLeft, Y(rate), kRight, Y(rate), "#ccc", 1);
      svg.Text(kLeft - 8, Y(rate) + 4, "end", Figure(rate));
    }
  }

 private:
  double first_, last_;                           // log₂ N
  int lowest_ = std::numeric_limits<int>::max();  // log₁₀ of the rate
  int highest_ = std::numeric_limits<int>::min();
};

}  // namespace

std::string BenchReport::ToSvg() const {
  const Axes axes(rows);
  Svg svg(900, 520);
  svg.Text(kLeft, 28, "start", "Vectors a second, with bars over the middle half of the runs", 18);
  svg.Text(kLeft, 50, "start", Setting());
  svg.Text((kLeft + kRight) / 2, kBottom + 50, "middle", "Ring degree N");
  axes.DrawGrid(svg);
  double last_x = 0, last_y = 0, last_label_x = 0;
  for (size_t i = 0; i < rows.size(); ++i) {
    const BenchRow& row = rows[i];
    const auto height = [&](double ns) { return axes.Y(row.VectorsPerSecond(ns)); };
    const double x = axes.X(row.n), y = height(row.timing.ns), top = height(row.timing.lower_quartile_ns);
    if (i > 0) svg.Line(last_x, last_y, x, y, kColor, 2);
    svg.Line(x, top, x, height(row.timing.upper_quartile_ns), "#9cc3e4", 14);
    svg.Dot(x, y, kColor);
    svg.Line(x, kBottom, x, kBottom + 5, Svg::kInk, 1);
    if (x - last_label_x >= kLabelRoom) {
      last_label_x = x;
      svg.Text(x, kBottom + 22, "middle", std::to_string(row.n));
      svg.Text(x, top - 10, "start", Figure(row.VectorsPerSecond(row.timing.ns)));
    }
    last_x = x;
    last_y = y;
  }
  return svg.Finish();
}

}  // namespace offcenter::cli
