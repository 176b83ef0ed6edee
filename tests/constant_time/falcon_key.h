// A secret key as Falcon encodes it, for the probes.
#pragma once

#include <valgrind/memcheck.h>

#include <bit>
#include <string>
#include <utility>

#include "offcenter/formats/falcon.h"
#include "offcenter/peikert/ntru/keygen.h"

namespace offcenter::testing {

// All but its first byte, which tells N, is marked as undefined.
inline std::string SecretFalconKey(size_t degree) {
  namespace falcon = internal::falcon;
  Rng rng = Rng::FromSeed(1);
  const NtruKey key = GenerateNtruKey(degree, 12289, rng);
  const int log_degree = std::countr_zero(degree);
  const size_t small = falcon::kSmallBits[log_degree];
  std::string bytes(1 + falcon::SecretSize(log_degree), 0);
  bytes[0] = static_cast<char>(falcon::kSecretKeyTag + log_degree);
  size_t place = 8;
  for (const auto& [polynomial, bits] :
       {std::pair{key.f(), small}, {key.g(), small}, {key.big_f(), falcon::kBigBits}}) {
    for (const Integer& coefficient : polynomial) {
      for (size_t bit = bits; bit-- > 0; ++place)
        bytes[place / 8] =
            static_cast<char>(bytes[place / 8] | mpz_tstbit(coefficient.get_mpz_t(), bit) << (7 - place % 8));
    }
  }
  VALGRIND_MAKE_MEM_UNDEFINED(&bytes[1], bytes.size() - 1);
  return bytes;
}

}  // namespace offcenter::testing
