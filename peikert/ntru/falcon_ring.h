// The arithmetic that reading a Falcon key takes, in constant time. N is at most 1024, and the coefficients
// are as small as the format makes them. Each flag is nonzero if its condition holds. Internal.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace offcenter::internal::falcon {

inline constexpr int kModulus = 12289;

using Small = std::span<const int64_t>;

// Fields of `bits` bits: two's complement, most significant bit first. The flag says that one has the least
// value, which the format forbids.
uint64_t ReadFields(std::string_view bytes, size_t bits, std::span<int64_t> out);

// a·b/c mod q, from -q/2 to q/2. An empty b is 1. The flag says that c has no inverse.
uint64_t Quotient(Small a, Small b, Small c, std::span<int64_t> out);

// For G = g·F/f mod q. The flag says that f·G - g·F is not q.
uint64_t BreaksEquation(Small f, Small g, Small big_f, Small big_g);

}  // namespace offcenter::internal::falcon
