// Gadget keys as JSON. The readers throw ParseError for a malformed key, OutOfRange past a limit, and
// whatever the keys' constructors throw. No message quotes a coefficient.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "offcenter/peikert/gadget/gadget_key.h"

namespace offcenter {

inline constexpr size_t kMaxGadgetKeyBytes = size_t{1} << 31;

// {"q": …, "base": …, "A": [[[…], …], …], "R": [[[…], …], …]}, and "singular_bound" if one is published.
// docs/reference/gadget.md has the further fields. A
// matrix is a list of rows, and a row a list of polynomials with their constant terms first; at N = 1 a
// number will do. Numbers are read exactly and must be whole. Other fields are ignored.
GadgetKey GadgetKeyFromJson(std::string_view text);
// The same, and it needs no "R".
GadgetPublicKey GadgetPublicKeyFromJson(std::string_view text);

// One line, with its newline.
std::string ToJson(const GadgetKey& key);
// That of the public key.
std::string ToJson(const GadgetMatrix& key);

namespace internal {

class KeyFields;
// All but the matrices: as JSON without its braces, and back.
std::string TermsFields(const GadgetMatrix& key);
Gadget GadgetOf(const KeyFields& fields);
GadgetTerms TermsOf(const KeyFields& fields);

GadgetKey TakeGadgetKey(KeyFields fields);
GadgetPublicKey TakeGadgetPublicKey(KeyFields fields);

}  // namespace internal
}  // namespace offcenter
