#include "offcenter/formats/svg.h"

#include <algorithm>
#include <cmath>

#include "offcenter/formats/text.h"

namespace offcenter {
namespace {

std::string PointList(std::span<const Svg::Point> points) {
  std::string list;
  for (const Svg::Point& point : points)
    list += internal::Printed(list.empty() ? "%.1f,%.1f" : " %.1f,%.1f", point.x, point.y);
  return list;
}

}  // namespace

using internal::Printed;

Svg::Svg(int width, int height)
    : text_(Printed("<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d' "
                    "font-family='sans-serif'>\n",
                    width, height, width, height)) {
  Box(0, width, 0, height, "#ffffff");
}

void Svg::Text(double x, double y, const char* align, std::string_view text, int size, const char* color) {
  text_ +=
      Printed("<text x='%.1f' y='%.1f' text-anchor='%s' font-size='%d' fill='%s'>", x, y, align, size, color);
  for (const char c : text) text_ += c == '<' ? "&lt;" : c == '&' ? "&amp;" : std::string(1, c);
  text_ += "</text>\n";
}

void Svg::Box(double x, double width, double y1, double y2, const char* color) {
  text_ += Printed("<rect x='%.1f' y='%.1f' width='%.1f' height='%.1f' fill='%s'/>\n", x, std::min(y1, y2),
                   width, std::abs(y1 - y2), color);
}

void Svg::Line(double x1, double y1, double x2, double y2, const char* color, double width) {
  text_ += Printed("<line x1='%.1f' y1='%.1f' x2='%.1f' y2='%.1f' stroke-width='%.1f' stroke='%s'/>\n", x1,
                   y1, x2, y2, width, color);
}

void Svg::Dot(double x, double y, const char* color) {
  text_ += Printed("<circle cx='%.1f' cy='%.1f' r='4' fill='%s'/>\n", x, y, color);
}

void Svg::UprightText(double x, double y, std::string_view text, int size) {
  text_ += Printed("<g transform='rotate(-90 %.1f %.1f)'>", x, y);
  Text(x, y, "middle", text, size);
  text_ += "</g>\n";
}

void Svg::Polyline(std::span<const Point> points, const char* color, double width, const char* dashes) {
  text_ += "<polyline points='" + PointList(points) +
           Printed("' fill='none' stroke='%s' stroke-width='%.1f' stroke-dasharray='%s'/>\n", color, width,
                   dashes);
}

void Svg::Polygon(std::span<const Point> corners, const char* color, const char* fill) {
  text_ += "<polygon points='" + PointList(corners) +
           Printed("' fill='%s' stroke='%s' stroke-width='1.5'/>\n", fill, color);
}

}  // namespace offcenter
