// A key of any kind, for a program that learns it at run time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "offcenter/formats/input.h"
#include "offcenter/peikert/gadget/gadget_key.h"
#include "offcenter/peikert/ntru/ntru_key.h"

namespace offcenter {

// Immutable and cheap to copy. The calls are those of the kinds' own classes.
class TrapdoorKey {
 public:
  using Variant = std::variant<NtruKey, NtruPublicKey, GadgetKey, GadgetPublicKey>;

  template <std::convertible_to<Variant> T>
  TrapdoorKey(const T& key) : key_(key) {}

  // "ntru" or "gadget", as in the catalogue.
  std::string_view kind() const;
  bool is_secret() const;
  TrapdoorKey Public() const;
  const Variant& variant() const { return key_; }
  // Throws InvalidArgument, naming what it is, unless it is a T. A secret key serves as a public one too,
  // and either gadget key as a GadgetMatrix.
  template <typename T>
  const T& As() const;
  // For a key that was just read. Throws ParseError, naming what it is, unless it is of this kind and has
  // its trapdoor where `secret` asks for one. It drops a trapdoor that `secret` does not want.
  TrapdoorKey Expect(std::string_view wanted_kind, std::optional<bool> secret = std::nullopt) const;

  const ModularRing& ring() const;
  size_t degree() const;
  Moduli moduli() const;
  // Throws InvalidArgument if there are several.
  int64_t q() const { return moduli().word(); }
  // Whether its file is binary by default.
  bool is_large() const;
  const PreimageParameters& parameters() const;
  size_t target_size() const;
  size_t preimage_size(const GadgetVariant& variant = {}) const;

  std::vector<int64_t> Target(std::string_view message, const GadgetVariant& variant = {}) const;
  std::vector<int64_t> Image(const IntegerVector& preimage, const GadgetVariant& variant = {}) const;
  [[nodiscard]] bool Verify(std::span<const int64_t> target, const IntegerVector& preimage,
                            const Rational& max_norm, const GadgetVariant& variant = {}) const;

  friend bool operator==(const TrapdoorKey&, const TrapdoorKey&) = default;

 private:
  Variant key_;
};

// Any key that this library writes, or a secret key of Falcon's in any wrapping. Throws ParseError for a
// malformed one, and OutOfRange past a limit. No message quotes a coefficient.
TrapdoorKey ReadKey(std::string_view bytes);
// Such as ReadKey(OpenFile(path)).
TrapdoorKey ReadKey(const ByteSource& read);
std::string ToJson(const TrapdoorKey& key);

struct KeyFile {
  bool public_part = false;
  bool json = false;  // even for a large key
};

// The bytes of its file, which are JSON unless the key is large.
void WriteKey(const TrapdoorKey& key, const ByteSink& write, const KeyFile& form = {});
// Whole or not at all. Only its owner can read a secret key, and one is replaced only with `overwrite`.
void SaveKey(const TrapdoorKey& key, const std::string& path, bool overwrite = false);

}  // namespace offcenter
