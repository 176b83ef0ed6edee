// A report as SVG: the rate of each series against N or σ, both on logarithmic axes.
#include <algorithm>
#include <cctype>
#include <cmath>
#include <numbers>

#include "offcenter/cli/bench/report.h"
#include "offcenter/formats/svg.h"
#include "offcenter/formats/text.h"

namespace offcenter::cli {
namespace {

// The type is large, since a paper prints the chart at half this size.
constexpr int kType = 15;
constexpr double kLetter = 0.6 * kType;
constexpr double kLeft = 84, kRight = 664, kTop = 64, kBottom = 444;
constexpr double kMargin = 36;  // between the outer sizes and the ends of their axis
constexpr double kLegendLine = 25;

// Each series differs in its mark and its dashes too, so the chart can be printed in grey.
class SeriesStyle {
 public:
  explicit SeriesStyle(size_t index) : index_(index) {}

  void Join(Svg& svg, std::span<const Svg::Point> points) const {
    constexpr const char* kDashes[] = {"none", "9 4", "2 3", "9 3 2 3", "5 5"};
    svg.Polyline(points, color(), 1.8, kDashes[index_ % std::size(kDashes)]);
  }

  void Mark(Svg& svg, Svg::Point at) const {
    if (index_ == 0) return svg.Dot(at.x, at.y, color());
    struct Shape {
      int corners;
      double turn;  // of the first corner from the top
      double odd_radius;
    };
    constexpr Shape kShapes[] = {{16, 0, 1},  {4, 0.125, 1}, {3, 0, 1},   {4, 0, 1},
                                 {3, 0.5, 1}, {10, 0, 0.45}, {3, 0.25, 1}};
    const Shape& shape = kShapes[index_ % std::size(kShapes)];
    std::vector<Svg::Point> corners;
    for (int i = 0; i < shape.corners; ++i) {
      const double angle = 2 * std::numbers::pi * (shape.turn + static_cast<double>(i) / shape.corners);
      const double radius = 5.5 * (i % 2 == 0 ? 1 : shape.odd_radius);
      corners.push_back({at.x + radius * std::sin(angle), at.y - radius * std::cos(angle)});
    }
    svg.Polygon(corners, color(), index_ % 2 == 0 ? color() : "#ffffff");
  }

  void Whisker(Svg& svg, double x, double top, double bottom) const {
    svg.Line(x, top, x, bottom, color(), 1);
    for (const double y : {top, bottom}) svg.Line(x - 9, y, x + 9, y, color(), 1);
  }

 private:
  const char* color() const {
    constexpr const char* kColors[] = {"#0060a0", "#c85000", "#00805c", "#000000", "#a84c88", "#8a6d00"};
    return kColors[index_ % std::size(kColors)];
  }

  size_t index_;
};

// Such as 20k or 1.25M.
std::string ShortRate(double rate) {
  constexpr const char* kPrefixes[] = {"", "k", "M", "G"};
  size_t prefix = 0;
  for (; rate >= 999.5 && prefix + 1 < std::size(kPrefixes); ++prefix) rate /= 1000;
  return internal::Printed("%.3g%s", rate, kPrefixes[prefix]);
}

class RateAxis {
 public:
  explicit RateAxis(const std::vector<BenchRow>& rows) {
    for (const BenchRow& row : rows) {
      lowest_ = std::min(lowest_, std::log10(row.Rate(0.25)));
      highest_ = std::max(highest_, std::log10(row.Rate(0.75)));
    }
    // Room for the marks, and a decade at least, so that noise does not look like a difference.
    const double room = std::max(0.08 * (highest_ - lowest_), (1.1 - (highest_ - lowest_)) / 2);
    lowest_ -= room;
    highest_ += room;
  }

  double Y(double rate) const {
    return std::lerp(kBottom, kTop, (std::log10(rate) - lowest_) / (highest_ - lowest_));
  }

  void Draw(Svg& svg) const {
    for (auto decade = static_cast<int>(std::floor(lowest_)); decade <= highest_; ++decade) {
      for (int digit = 1; digit <= 9; ++digit) {
        const double rate = digit * std::pow(10, decade), y = Y(rate);
        if (y < kTop || y > kBottom) continue;
        if (digit == 1 || (highest_ - lowest_ < 3 && (digit == 2 || digit == 5))) {
          svg.Line(kLeft, y, kRight, y, "#dddddd", 1);
          svg.Text(kLeft - 8, y + 5, "end", ShortRate(rate), kType);
        }
        svg.Line(kLeft, y, kLeft + (digit == 1 ? 7 : 4), y, Svg::kInk, 1);
      }
    }
  }

 private:
  double lowest_ = HUGE_VAL, highest_ = -HUGE_VAL;  // log₁₀ of the rate
};

class SizeAxis {
 public:
  explicit SizeAxis(const BenchReport& report)
      : report_(report),
        over_z_(report.subject == BenchSubject::kIntegers),
        first_(Log2(report.rows.front())),
        last_(Log2(report.rows.back())) {}

  bool has_one_size() const { return first_ == last_; }

  double X(const BenchRow& row) const {
    return std::lerp(kLeft + kMargin, kRight - kMargin,
                     has_one_size() ? 0.5 : (Log2(row) - first_) / (last_ - first_));
  }

  void Draw(Svg& svg) const {
    double free_from = 0;
    for (const BenchRow& row : report_.rows) {
      const std::string label = Label(row);
      const double x = X(row), reach = kLetter * static_cast<double>(label.size() + 1) / 2;
      if (!has_one_size()) svg.Line(x, kBottom, x, kBottom - 7, Svg::kInk, 1);
      if (x - reach < free_from) continue;
      svg.Text(x, kBottom + 22, "middle", label, kType);
      free_from = x + reach;
    }
    svg.Text((kLeft + kRight) / 2, kBottom + 48, "middle", over_z_ ? "Width σ" : "Ring degree N", kType);
  }

 private:
  // σ may be beyond a double.
  double Log2(const BenchRow& row) const {
    if (!over_z_) return std::log2(static_cast<double>(row.n));
    const long power = std::max<long>(row.width.CeilLog2Sigma(), 0);
    const Rational rest(row.width.value().mpq() / (Integer(1) << power));
    return static_cast<double>(power) + std::log2(rest.ToDouble() * row.width.sigma_per_unit());
  }

  std::string Label(const BenchRow& row) const {
    if (!over_z_) return std::to_string(row.n);
    return Log2(row) < 20 ? Figure(row.width.ApproximateSigma()) : "2^" + Figure(Log2(row));
  }

  const BenchReport& report_;
  bool over_z_;
  double first_, last_;
};

}  // namespace

std::string BenchReport::ToSvg() const {
  const std::vector<std::string> series = Series();
  const auto count = static_cast<double>(series.size());
  const bool has_legend = series.size() > 1;
  const auto longest = static_cast<double>(std::ranges::max(series, {}, &std::string::size).size());
  Svg svg(static_cast<int>(kRight + (has_legend ? 80 + kLetter * longest : 24)),
          static_cast<int>(std::max(kBottom + 64, kTop + kLegendLine * (count + 1))));
  svg.Text(kLeft, 26, "start", Setting(), 13);
  svg.Text(kLeft, 46, "start", "Bars span the middle half of the runs", 13);
  std::string title = std::string(Noun()) + " a second";
  title[0] = static_cast<char>(std::toupper(title[0]));
  svg.UprightText(22, (kTop + kBottom) / 2, title, kType);
  const RateAxis rates(rows);
  const SizeAxis sizes(*this);
  rates.Draw(svg);
  sizes.Draw(svg);
  const Svg::Point frame[] = {
      {kLeft, kTop}, {kRight, kTop}, {kRight, kBottom}, {kLeft, kBottom}, {kLeft, kTop}};
  svg.Polyline(frame, Svg::kInk, 1, "none");

  for (size_t i = 0; i < series.size(); ++i) {
    const SeriesStyle style(i);
    const double place = static_cast<double>(i) + 0.5;
    std::vector<Svg::Point> points;
    for (const BenchRow& row : rows) {
      if (SeriesOf(row) != series[i]) continue;
      // At one size the series stand side by side, each with its figure.
      const double x = sizes.has_one_size() ? std::lerp(kLeft, kRight, place / count) : sizes.X(row);
      const double top = rates.Y(row.Rate(0.75));
      style.Whisker(svg, x, top, rates.Y(row.Rate(0.25)));
      if (sizes.has_one_size()) svg.Text(x, top - 10, "middle", ShortRate(row.Rate(0.5)), 13);
      points.push_back({x, rates.Y(row.Rate(0.5))});
    }
    style.Join(svg, points);
    for (const Svg::Point& point : points) style.Mark(svg, point);
    if (!has_legend) continue;
    const double y = kTop + kLegendLine * place;
    const Svg::Point ends[] = {{kRight + 14, y}, {kRight + 62, y}};
    if (points.size() > 1) style.Join(svg, ends);
    style.Mark(svg, {kRight + 38, y});
    svg.Text(kRight + 70, y + 5, "start", series[i], kType);
  }
  return svg.Finish();
}

}  // namespace offcenter::cli
