#include "offcenter/sampler/core/error.h"

namespace offcenter {

std::string internal::Quoted(std::string_view text) {
  constexpr size_t kShown = 40;
  std::string shown(text.substr(0, kShown));
  for (char& c : shown) {
    if (c == '\t') c = ' ';
    if (c < ' ' || c > '~') c = '?';
  }
  return '\'' + shown + (text.size() > kShown ? "...'" : "'");
}

}  // namespace offcenter
