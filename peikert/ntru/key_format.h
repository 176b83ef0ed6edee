// NTRU keys as bytes. The readers throw ParseError for a malformed key, OutOfRange past a limit, and whatever
// NtruKey's constructor throws. No message quotes a coefficient.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "offcenter/peikert/ntru/ntru_key.h"

namespace offcenter {

inline constexpr size_t kMaxNtruKeyBytes = size_t{32} << 20;

// A secret key in either format below. Falcon's may be followed by its public key, lack its first byte, and
// come in PKCS#8, hex, base64, PEM or the line "sk = …" of a NIST response file. Text is UTF-8, or what its
// byte-order mark says.
NtruKey ParseNtruKey(std::string_view bytes);

// {"q": …, "f": […], "g": […], "F": […], "G": […]}, constant terms first. Numbers are read exactly and must
// be whole. Other fields are ignored.
NtruKey NtruKeyFromJson(std::string_view text);

// Falcon's encoded secret key, N from 2 to 1024: the byte 0x50 + log₂ N, then f, g and F in fixed-width
// fields. It is read in constant time, here and by ParseNtruKey, but for a refusal.
NtruKey NtruKeyFromFalcon(std::string_view bytes);

// {"q": …, "h": […]}.
NtruPublicKey NtruPublicKeyFromJson(std::string_view text);

// One line, with its newline.
std::string ToJson(const NtruKey& key);
std::string ToJson(const NtruPublicKey& key);

namespace internal {

// Nothing unless NtruKeyFromFalcon takes the bytes. It comes before all else, which looks at them in variable
// time.
std::optional<NtruKey> RawFalconKey(std::string_view bytes);

class KeyFields;
NtruKey TakeNtruKey(KeyFields fields);
NtruPublicKey TakeNtruPublicKey(KeyFields fields);

}  // namespace internal
}  // namespace offcenter
