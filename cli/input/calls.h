// The calls that algebra systems and languages print around their data.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace offcenter::cli {

// Whether name(…) means the same as its argument, as array(…) and np.int64(…) do.
bool IsWrapper(std::string_view name);

// Whether name(…) is one polynomial with a description of its ring: PARI's Mod and SymPy's Poly.
bool IsPolynomialCall(std::string_view name);
bool StartsWithPolynomialCall(std::string_view text);

struct BarePolynomial {
  std::string_view text;
  std::optional<size_t> ring_degree;  // N, if the call names x^N + 1
};

// Takes such a call off, if there is one. Throws ParseError if its ring is not ours.
BarePolynomial WithoutCall(std::string_view text);

}  // namespace offcenter::cli
