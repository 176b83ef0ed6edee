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

std::string Cells(double fraction) {
  constexpr int kCells = 24;
  const int filled = static_cast<int>(fraction * kCells);
  return '[' + std::string(filled, '#') + std::string(kCells - filled, '.') + "] " +
         std::to_string(static_cast<int>(fraction * 100)) + "%, ";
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

std::optional<double> ProgressBar::Due() {
  if (!enabled_) return std::nullopt;
  const Clock::time_point now = Clock::now();
  if (now < next_drawing_) return std::nullopt;
  next_drawing_ = now + 200ms;
  return std::chrono::duration<double>(now - start_).count();
}

void ProgressBar::Show(const std::string& line) {
  std::fprintf(stderr, "\r%s\x1b[K", line.substr(0, TerminalColumns() - 1).c_str());
  shown_ = true;
}

void ProgressBar::Update(uint64_t done, std::optional<double> fraction) {
  const std::optional<double> elapsed = Due();
  if (!elapsed) return;
  std::string line = std::to_string(done) + " done in " + Duration(*elapsed);
  if (fraction && *fraction > 0)
    line = Cells(*fraction) + Duration(*elapsed * (1 / *fraction - 1)) + " left, " + line;
  Show(line);
}

void ProgressBar::UpdateStage(std::string_view stage, size_t done, size_t total) {
  const std::optional<double> elapsed = Due();
  if (!elapsed) return;
  const std::string cells =
      total == 0 ? "" : Cells(static_cast<double>(std::min(done, total)) / static_cast<double>(total));
  Show(cells + std::string(stage) + ", " + Duration(*elapsed) + " so far");
}

void ProgressBar::AnnounceStage(std::string_view stage) {
  next_drawing_ = start_;
  UpdateStage(stage, 0, 0);
}

void ProgressBar::Clear() {
  if (shown_) std::fputs("\r\x1b[K", stderr);
  shown_ = false;
}

SetUpProgress::SetUpProgress()
    : observer_(isatty(STDERR_FILENO) == 0 ? ProgressCallback()
                                           : [this](std::string_view stage, size_t done, size_t total) {
                                               bar_.UpdateStage(stage, done, total);
                                             }) {}

}  // namespace offcenter::cli
