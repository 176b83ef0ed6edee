// The sizes of Falcon's encoded keys, by which one is told from other bytes. Internal.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace offcenter::internal::falcon {

inline constexpr int kSecretKeyTag = 0x50;
// Bits in a coefficient of f and g, by log₂ N, and in one of F.
inline constexpr std::array<size_t, 11> kSmallBits = {0, 8, 8, 8, 8, 8, 7, 7, 6, 6, 5};
inline constexpr size_t kBigBits = 8;
inline constexpr size_t kPublicBits = 14;

// log₂ N, if the first byte is tag + log₂ N for one of Falcon's degrees.
inline std::optional<size_t> LogDegree(std::string_view bytes, int tag) {
  const int log_degree = bytes.empty() ? 0 : static_cast<uint8_t>(bytes[0]) - tag;
  if (log_degree < 1 || log_degree > 10) return std::nullopt;
  return log_degree;
}

// Both leave out the first byte.
inline size_t SecretSize(size_t log_degree) {
  return ((2 * kSmallBits[log_degree] + kBigBits) << log_degree) / 8;
}
inline size_t PublicSize(size_t log_degree) { return ((kPublicBits << log_degree) + 7) / 8; }

// A public key starts with log₂ N and has 14 bits a coefficient.
inline bool IsPublicKey(std::string_view bytes) {
  const std::optional<size_t> log_degree = LogDegree(bytes, 0);
  return log_degree && bytes.size() == 1 + PublicSize(*log_degree);
}

// Whether the bytes have the length of a secret key without its first byte, alone or with its public key.
inline bool Fits(std::string_view bytes, size_t log_degree) {
  if (bytes.size() < SecretSize(log_degree)) return false;
  const std::string_view rest = bytes.substr(SecretSize(log_degree));
  return rest.empty() || rest.size() == PublicSize(log_degree) ||
         (IsPublicKey(rest) && LogDegree(rest, 0) == log_degree);
}

}  // namespace offcenter::internal::falcon
