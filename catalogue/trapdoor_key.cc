#include "offcenter/catalogue/trapdoor_key.h"

#include "offcenter/formats/output_file.h"
#include "offcenter/peikert/gadget/key_binary.h"
#include "offcenter/peikert/gadget/key_format.h"
#include "offcenter/peikert/ntru/key_format.h"
#include "offcenter/peikert/trapdoor/key_fields.h"
#include "offcenter/sampler/core/error.h"

namespace offcenter {
namespace {

template <typename T>
constexpr bool kIsSecret = requires(const T& key) {
  key.public_key();
};
template <typename T>
constexpr bool kIsNtru = std::is_same_v<T, NtruKey> || std::is_same_v<T, NtruPublicKey>;

// A secret gadget key offers all that its public key does, which it would have to form.
template <typename T>
const auto& PublicOf(const T& key) {
  if constexpr (std::is_same_v<T, NtruKey>) {
    return key.public_key();
  } else {
    return key;
  }
}

template <typename Use>
decltype(auto) WithPublic(const TrapdoorKey::Variant& any, const Use& use) {
  return std::visit([&](const auto& key) -> decltype(auto) { return use(PublicOf(key)); }, any);
}

constexpr const char* kIsPublic = "this is a public key, without its trapdoor";

std::string Name(bool is_ntru) { return is_ntru ? "an NTRU key" : "a gadget key"; }

}  // namespace

std::string_view TrapdoorKey::kind() const {
  return std::visit([]<typename T>(const T&) { return kIsNtru<T> ? "ntru" : "gadget"; }, key_);
}

bool TrapdoorKey::is_secret() const {
  return std::visit([]<typename T>(const T&) { return kIsSecret<T>; }, key_);
}

TrapdoorKey TrapdoorKey::Public() const {
  return kind() == "ntru" ? TrapdoorKey(As<NtruPublicKey>()) : TrapdoorKey(As<GadgetPublicKey>());
}

template <typename T>
const T& TrapdoorKey::As() const {
  return std::visit(
      []<typename Held>(const Held& key) -> const T& {
        if constexpr (std::is_base_of_v<T, Held>) {
          return key;  // NOLINT(bugprone-return-const-ref-from-parameter): it is a member
        } else if constexpr (kIsNtru<Held> != kIsNtru<T>) {
          throw InvalidArgument("expected " + Name(kIsNtru<T>) + ", found " + Name(kIsNtru<Held>));
        } else if constexpr (kIsSecret<T>) {
          throw InvalidArgument(kIsPublic);
        } else {
          return key.public_key();
        }
      },
      key_);
}

template const NtruKey& TrapdoorKey::As() const;
template const NtruPublicKey& TrapdoorKey::As() const;
template const GadgetMatrix& TrapdoorKey::As() const;
template const GadgetKey& TrapdoorKey::As() const;
template const GadgetPublicKey& TrapdoorKey::As() const;

TrapdoorKey TrapdoorKey::Expect(std::string_view wanted_kind, std::optional<bool> secret) const {
  if (kind() != wanted_kind)
    throw ParseError("expected " + Name(wanted_kind == "ntru") + ", found " + Name(kind() == "ntru"));
  if (secret == true && !is_secret()) throw ParseError(kIsPublic);
  return secret == false ? Public() : *this;
}

const ModularRing& TrapdoorKey::ring() const {
  return WithPublic(key_, [](const auto& key) -> const ModularRing& { return key.ring(); });
}

// An NTRU key knows these two without its public key, which it may lack.
size_t TrapdoorKey::degree() const {
  const auto* ntru = std::get_if<NtruKey>(&key_);
  return ntru != nullptr ? ntru->degree() : ring().degree();
}

Moduli TrapdoorKey::moduli() const {
  const auto* ntru = std::get_if<NtruKey>(&key_);
  return ntru != nullptr ? ntru->q() : ring().moduli();
}

bool TrapdoorKey::is_large() const { return kind() == "gadget" && IsLarge(As<GadgetMatrix>()); }

const PreimageParameters& TrapdoorKey::parameters() const {
  return std::visit([](const auto& key) -> const PreimageParameters& { return key.parameters(); }, key_);
}

size_t TrapdoorKey::target_size() const {
  return WithPublic(key_, [](const auto& key) { return key.target_size(); });
}

size_t TrapdoorKey::preimage_size(const GadgetVariant& variant) const {
  return WithPublic(key_, [&](const auto& key) { return key.preimage_size(variant); });
}

std::vector<int64_t> TrapdoorKey::Target(std::string_view message, const GadgetVariant& variant) const {
  return WithPublic(key_, [&](const auto& key) { return key.Target(message, variant); });
}

std::vector<int64_t> TrapdoorKey::Image(const IntegerVector& preimage, const GadgetVariant& variant) const {
  return WithPublic(key_, [&](const auto& key) { return key.Image(preimage, variant); });
}

bool TrapdoorKey::Verify(std::span<const int64_t> target, const IntegerVector& preimage,
                         const Rational& max_norm, const GadgetVariant& variant) const {
  return WithPublic(key_, [&](const auto& key) { return key.Verify(target, preimage, max_norm, variant); });
}

// A key may have any other fields, so it takes both of f and F to outweigh another kind's.
TrapdoorKey ReadKey(std::string_view bytes) {
  if (StartsAsBinaryKey(bytes))
    return std::visit([](const auto& key) { return TrapdoorKey(key); }, ReadBinaryKey(bytes));
  if (const std::optional<NtruKey> key = internal::RawFalconKey(bytes)) return *key;
  if (!internal::StartsAsJson(bytes)) return ParseNtruKey(bytes);
  internal::KeyFields fields(bytes);
  if (!fields.Has("f") || !fields.Has("F")) {
    if (fields.Has("R")) return TakeGadgetKey(std::move(fields));
    if (fields.Has("A")) return TakeGadgetPublicKey(std::move(fields));
    if (fields.Has("h")) return TakeNtruPublicKey(std::move(fields));
    if (!fields.Has("f") && !fields.Has("F") && !fields.Has("g") && !fields.Has("G"))
      throw ParseError("expected a key with the fields f, g, F and G, or h, or A, and found none of them");
  }
  return TakeNtruKey(std::move(fields));
}

// It stops just past the limit, for the parser to refuse. Falcon's wrappings have a lower one.
TrapdoorKey ReadKey(const ByteSource& read) {
  internal::SecretArray<char> bytes;
  const auto text = [&] { return std::string_view(bytes.data(), bytes.size()); };
  for (size_t wanted = size_t{1} << 16;; wanted = std::min(2 * wanted, size_t{1} << 26)) {
    const size_t start = bytes.size();
    bytes.resize(start + wanted);
    const size_t size = read(std::span(bytes).subspan(start));
    bytes.resize(start + size);
    if (size < wanted || bytes.size() > kMaxGadgetKeyBytes ||
        (bytes.size() > kMaxNtruKeyBytes && !StartsAsBinaryKey(text()) && !internal::StartsAsJson(text()))) {
      return ReadKey(text());
    }
  }
}

std::string ToJson(const TrapdoorKey& key) {
  return std::visit([](const auto& one) { return ToJson(one); }, key.variant());
}

void WriteKey(const TrapdoorKey& key, const ByteSink& write, const KeyFile& form) {
  if (form.json || !key.is_large())
    return write(internal::WipedString(ToJson(form.public_part ? key.Public() : key)));
  if (key.is_secret() && !form.public_part) return WriteBinary(key.As<GadgetKey>(), write);
  WriteBinary(key.As<GadgetMatrix>(), write);
}

void SaveKey(const TrapdoorKey& key, const std::string& path, bool overwrite) {
  WriteWholeFile(
      path, [&](const ByteSink& write) { WriteKey(key, write); }, key.is_secret(), overwrite);
}

}  // namespace offcenter
