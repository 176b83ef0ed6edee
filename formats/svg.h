// A chart as SVG, shape by shape, on a white page.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace offcenter {

class Svg {
 public:
  static constexpr const char* kInk = "#222222";

  Svg(int width, int height);

  // `align` is "start", "middle" or "end".
  void Text(double x, double y, const char* align, std::string_view text, int size = 12,
            const char* color = kInk);
  void Box(double x, double width, double y1, double y2, const char* color);
  void Line(double x1, double y1, double x2, double y2, const char* color, double width);
  void Dot(double x, double y, const char* color);

  struct Point {
    double x, y;
  };
  // Centered on the point, and read from below.
  void UprightText(double x, double y, std::string_view text, int size);
  // `dashes` has the lengths of strokes and gaps, such as "6 3", or is "none".
  void Polyline(std::span<const Point> points, const char* color, double width, const char* dashes);
  void Polygon(std::span<const Point> corners, const char* color, const char* fill);

  std::string Finish() const { return text_ + "</svg>\n"; }

 private:
  std::string text_;
};

}  // namespace offcenter
