#include "offcenter/cli/output/console.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <string>

namespace offcenter::cli {
namespace {

using namespace std::chrono_literals;

std::string Duration(double seconds) {
  const long whole = std::lround(std::min(seconds, 1e15));
  if (whole < 120) return std::to_string(whole) + " s";
  if (whole < 7200) return std::to_string(whole / 60) + " min";
  if (whole < 172800) return std::to_string(whole / 3600) + " h " + std::to_string(whole / 60 % 60) + " min";
  return std::to_string(whole / 86400) + " days";
}

size_t TerminalColumns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

std::string LineOf(std::string_view message) {
  std::string line(message);
  std::ranges::replace_if(
      line, [](unsigned char c) { return c < ' '; }, '?');
  return "offcenter: " + line + "\n";
}

}  // namespace

void Say(std::string_view message) { std::fputs(LineOf(message).c_str(), stderr); }

std::string LastLine(std::string_view message) {
  return (isatty(STDERR_FILENO) != 0 ? "\r\x1b[K" : "") + LineOf(message);
}

void SayAll(std::span<const std::string> messages) {
  for (const std::string& message : messages) Say(message);
}

ProgressBar::ProgressBar(bool wanted)
    : enabled_(wanted && isatty(STDERR_FILENO) != 0), next_drawing_(start_ + 1s) {}

void ProgressBar::Update(uint64_t done, std::optional<double> fraction) {
  if (!enabled_) return;
  const Clock::time_point now = Clock::now();
  if (now < next_drawing_) return;
  next_drawing_ = now + 200ms;
  const double elapsed = std::chrono::duration<double>(now - start_).count();
  std::string line = std::to_string(done) + " done in " + Duration(elapsed);
  if (fraction && *fraction > 0) {
    constexpr int kCells = 24;
    const int filled = static_cast<int>(*fraction * kCells);
    line = '[' + std::string(filled, '#') + std::string(kCells - filled, '.') + "] " +
           std::to_string(static_cast<int>(*fraction * 100)) + "%, " +
           Duration(elapsed * (1 / *fraction - 1)) + " left, " + line;
  }
  std::fprintf(stderr, "\r%s\x1b[K", line.substr(0, TerminalColumns() - 1).c_str());
  shown_ = true;
}

void ProgressBar::Clear() {
  if (shown_) std::fputs("\r\x1b[K", stderr);
  shown_ = false;
}

}  // namespace offcenter::cli
