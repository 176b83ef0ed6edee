#include "offcenter/peikert/ntru/key_falcon.h"

#include <optional>
#include <utility>

#include "offcenter/formats/falcon.h"
#include "offcenter/peikert/ntru/key_format.h"
#include "offcenter/ring/inverse.h"
#include "offcenter/sampler/core/error.h"

namespace offcenter {
namespace {

namespace falcon = internal::falcon;

constexpr int kFalconModulus = 12289;
// What the draft of FN-DSA adds to a secret key.
constexpr size_t kDraftExtraBytes = 64;

int Bit(std::string_view bytes, size_t i) { return (static_cast<uint8_t>(bytes[i / 8]) >> (7 - i % 8)) & 1; }

// Takes `degree` fields from the front: two's complement, most significant bit first. They fill whole bytes.
Polynomial TakeFields(std::string_view& bytes, size_t degree, size_t bits) {
  Polynomial polynomial;
  for (size_t start = 0; start < degree * bits; start += bits) {
    int value = 0;
    for (size_t i = start; i < start + bits; ++i) {
      const int bit = Bit(bytes, i);
      value = i == start ? -bit : 2 * value + bit;
    }
    if (value == -(1 << (bits - 1)))
      throw ParseError("the Falcon key has a coefficient that the format forbids");
    polynomial.emplace_back(value);
  }
  bytes.remove_prefix(degree * bits / 8);
  return polynomial;
}

// Takes SecretSize bytes.
NtruKey Decode(std::string_view bytes, size_t log_degree) {
  const size_t degree = size_t{1} << log_degree;
  const size_t bits = falcon::kSmallBits[log_degree];
  Polynomial f = TakeFields(bytes, degree, bits);
  Polynomial g = TakeFields(bytes, degree, bits);
  Polynomial big_f = TakeFields(bytes, degree, falcon::kBigBits);

  // G is not stored. It is g·F/f mod q, and it is small, so its residues name it.
  std::optional<Polynomial> big_g = internal::QuotientMod(Multiply(g, big_f), f, kFalconModulus);
  if (!big_g) throw ParseError("the Falcon key is damaged: f has no inverse mod 12289");
  for (Integer& coefficient : *big_g) {
    if (coefficient > kFalconModulus / 2) coefficient -= kFalconModulus;
  }
  return {kFalconModulus, std::move(f), std::move(g), std::move(big_f), *std::move(big_g)};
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
