// Tables that depend on public values alone, built once for each process. Internal.
//
// All of them share one store, which gives up the least recently used past its limits. Threads may share it,
// and a forked child keeps it, unless another thread was inside at that moment.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <type_traits>

namespace offcenter::internal {

inline constexpr size_t kProcessCacheBytes = size_t{32} << 20;
inline constexpr size_t kProcessCacheEntries = 128;

struct CachedTable {
  std::shared_ptr<const void> value;
  size_t bytes;
};
CachedTable FindOrMakeTable(const void* site, std::string key, const std::function<CachedTable()>& make);

// What make() gave at this place in the code, for this key and the active instruction set. The key must tell
// all that the result depends on, and nothing secret: it is neither wiped nor compared in constant time. The
// result has table_bytes(), and never grows. No lock is held during make(), so it may call this too, and
// threads that come at once may each run it.
template <typename Make>
auto OncePerProcess(std::string key, Make make) {
  using Value = std::invoke_result_t<Make>;
  static constinit char site = 0;  // one for each lambda
  const CachedTable table = FindOrMakeTable(&site, std::move(key), [&] {
    const std::shared_ptr<const Value> value(new Value(make()));  // which need not be movable
    return CachedTable{value, value->table_bytes()};
  });
  return std::static_pointer_cast<const Value>(table.value);
}

// Samplers keep the tables that they have.
void ClearProcessCache();

}  // namespace offcenter::internal
