// A chart as SVG, shape by shape, on a white page.
#pragma once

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

  std::string Finish() const { return text_ + "</svg>\n"; }

 private:
  std::string text_;
};

}  // namespace offcenter
