#include "offcenter/sampler/core/process_cache.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "offcenter/sampler/core/fork.h"
#include "offcenter/sampler/core/simd.h"

namespace offcenter::internal {
namespace {

struct CacheKey {
  friend bool operator==(const CacheKey&, const CacheKey&) = default;

  const void* site;
  Simd simd;
  std::string text;
};

struct CacheEntry {
  CacheKey key;
  CachedTable table;
};

// The most recently used is the last.
using CacheEntries = std::vector<CacheEntry>;

// It ends empty and not destroyed, since other threads and destructors may still build samplers.
union ProcessCache {
  constexpr ProcessCache() : entries() {}
  ~ProcessCache() {
    if (is_used) ClearProcessCache();
  }

  static inline constinit std::atomic<bool> is_used = false;
  Guarded<CacheEntries> entries;
};

constinit ProcessCache process_cache;

std::optional<CachedTable> TouchEntry(CacheEntries& entries, const CacheKey& key) {
  const auto found = std::ranges::find(entries, key, &CacheEntry::key);
  if (found == entries.end()) return std::nullopt;
  std::rotate(found, found + 1, entries.end());
  return entries.back().table;
}

void TrimEntries(CacheEntries& entries) {
  size_t kept = 0;
  for (size_t bytes = 0; kept < std::min(entries.size(), kProcessCacheEntries); ++kept) {
    const CacheEntry& entry = entries[entries.size() - 1 - kept];
    bytes += entry.table.bytes + entry.key.text.size();
    if (bytes > kProcessCacheBytes) break;
  }
  entries.erase(entries.begin(), entries.end() - static_cast<ptrdiff_t>(kept));
}

}  // namespace

CachedTable FindOrMakeTable(const void* site, std::string key, const std::function<CachedTable()>& make) {
  CacheKey whole = {site, ActiveSimd(), std::move(key)};
  const auto touch = [&](CacheEntries& entries) { return TouchEntry(entries, whole); };
  if (std::optional<CachedTable> found = process_cache.entries.With(touch)) return *std::move(found);
  CachedTable made = make();
  // One large table would push out all the others.
  if (made.bytes > kProcessCacheBytes / 2) return made;
  ProcessCache::is_used = true;
  return process_cache.entries.With([&](CacheEntries& entries) {
    if (std::optional<CachedTable> sooner = touch(entries)) return *std::move(sooner);
    entries.push_back({std::move(whole), made});
    TrimEntries(entries);
    return made;
  });
}

void ClearProcessCache() {
  process_cache.entries.With([](CacheEntries& entries) { CacheEntries().swap(entries); });
}

}  // namespace offcenter::internal
