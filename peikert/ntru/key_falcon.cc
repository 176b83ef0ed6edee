#include "offcenter/peikert/ntru/key_falcon.h"

#include <optional>
#include <utility>

#include "offcenter/formats/falcon.h"
#include "offcenter/peikert/ntru/falcon_ring.h"
#include "offcenter/peikert/ntru/key_format.h"
#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/secret/words.h"

namespace offcenter {
namespace {

namespace falcon = internal::falcon;

// What the draft of FN-DSA adds to a secret key.
constexpr size_t kDraftExtraBytes = 64;

int Bit(std::string_view bytes, size_t i) { return (static_cast<uint8_t>(bytes[i / 8]) >> (7 - i % 8)) & 1; }

// Takes SecretSize bytes, in constant time.
NtruKey Decode(std::string_view bytes, size_t log_degree) {
  using internal::secret_word::Reveal;
  const size_t degree = size_t{1} << log_degree;
  const size_t bits = falcon::kSmallBits[log_degree];
  IntegerVector columns;
  const std::span<int64_t> all = columns.ResetInt64(4 * degree);
  const auto entry = [&](size_t index) { return all.subspan(index * degree, degree); };
  const std::span<int64_t> g = entry(0), big_g = entry(1), f = entry(2), big_f = entry(3);
  const size_t size = degree * bits / 8;

  // Safe, all three: a key that is read has none of these faults.
  if (Reveal(falcon::ReadFields(bytes, bits, f) | falcon::ReadFields(bytes.substr(size), bits, g) |
             falcon::ReadFields(bytes.substr(2 * size), falcon::kBigBits, big_f))) {
    throw ParseError("the Falcon key has a coefficient that the format forbids");
  }
  // G is not stored. It is g·F/f mod q, and it is small, so its residues name it.
  if (Reveal(falcon::Quotient(g, big_f, f, big_g)))
    throw ParseError("the Falcon key is damaged: f has no inverse mod 12289");
  if (Reveal(falcon::BreaksEquation(f, g, big_f, big_g))) {
    // This constructor names the fault.
    const auto copy = [](falcon::Small words) { return Polynomial(words.begin(), words.end()); };
    return {falcon::kModulus, copy(f), copy(g), copy(big_f), copy(big_g)};
  }
  for (int64_t& coefficient : all.subspan(2 * degree)) coefficient = -coefficient;
  return NtruKey::OfFalcon(Basis::OfNtruKey({2, 2, degree, std::move(columns)}, falcon::kModulus));
}

// The bytes must fit.
NtruKey DecodeWithPublicKey(std::string_view bytes, size_t log_degree) {
  std::string_view rest = bytes.substr(falcon::SecretSize(log_degree));
  if (rest.size() > falcon::PublicSize(log_degree)) rest.remove_prefix(1);
  NtruKey key = Decode(bytes, log_degree);
  if (rest.empty()) return key;
  const NtruPublicKey own = key.PublicKey();
  for (size_t i = 0; i < falcon::kPublicBits * key.degree(); ++i) {
    if (Bit(rest, i) != mpz_tstbit(own.h()[i / falcon::kPublicBits].get_mpz_t(),
                                   falcon::kPublicBits - 1 - i % falcon::kPublicBits)) {
      throw ParseError("the Falcon secret key is followed by a public key that is not its own");
    }
  }
  return key;
}

void RequireNoPublicKey(std::string_view bytes) {
  if (falcon::IsPublicKey(bytes))
    throw ParseError("this is a Falcon public key, and the secret key is needed");
}

}  // namespace

NtruKey NtruKeyFromFalcon(std::string_view bytes) {
  RequireNoPublicKey(bytes);
  const std::optional<size_t> log_degree = falcon::LogDegree(bytes, falcon::kSecretKeyTag);
  if (!log_degree) throw ParseError("a Falcon secret key starts with a byte from 0x51 to 0x5a");
  const size_t size = 1 + falcon::SecretSize(*log_degree);
  if (bytes.size() != size) {
    throw ParseError(
        "the first byte announces a Falcon secret key for N = " + std::to_string(size_t{1} << *log_degree) +
        ", which has " + std::to_string(size) + " bytes, got " + std::to_string(bytes.size()));
  }
  return Decode(bytes.substr(1), *log_degree);
}

std::optional<NtruKey> internal::RawFalconKey(std::string_view bytes) {
  if (!HasFalconSize(bytes)) return std::nullopt;
  try {
    return NtruKeyFromFalcon(bytes);
  } catch (const InvalidArgument&) {
    return std::nullopt;
  }
}

bool internal::HasFalconSize(std::string_view bytes) {
  const std::optional<size_t> log_degree = falcon::LogDegree(bytes, falcon::kSecretKeyTag);
  return (log_degree && bytes.size() == 1 + falcon::SecretSize(*log_degree)) || falcon::IsPublicKey(bytes);
}

bool internal::HasHeadlessFalconSize(std::string_view bytes) {
  return falcon::Fits(bytes, 9) || falcon::Fits(bytes, 10);
}

NtruKey internal::FromAnyFalcon(std::string_view bytes, std::string_view where) {
  RequireNoPublicKey(bytes);
  const std::optional<size_t> announced = falcon::LogDegree(bytes, falcon::kSecretKeyTag);
  if (announced && falcon::Fits(bytes.substr(1), *announced))
    return DecodeWithPublicKey(bytes.substr(1), *announced);
  const std::string mismatch =
      "expected a Falcon secret key, of 1281 bytes at N = 512 or 2305 at N = 1024, with nothing beside it "
      "but its public key, found " +
      std::to_string(bytes.size()) + " bytes " + std::string(where);
  if (announced && bytes.size() == 1 + falcon::SecretSize(*announced) + kDraftExtraBytes)
    throw ParseError(mismatch + "; FN-DSA's newer key, which has that size, is not read");
  if (!HasHeadlessFalconSize(bytes)) throw ParseError(mismatch);
  try {
    return DecodeWithPublicKey(bytes, falcon::Fits(bytes, 9) ? 9 : 10);
  } catch (const InvalidArgument&) {
    // Only their number spoke for a key, so they need not be a damaged one.
    throw ParseError(mismatch + "; nor are they such a key without its first byte");
  }
}

}  // namespace offcenter
