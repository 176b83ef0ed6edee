// Gadget keys in the compact file of docs/reference/gadget.md, which large ones get. A secret key's holds Ā
// and R, and not the rest of A.
#pragma once

#include <string_view>
#include <variant>

#include "offcenter/formats/input.h"
#include "offcenter/peikert/gadget/gadget_key.h"

namespace offcenter {

// Whether A and R have more than 2^22 coefficients together.
bool IsLarge(const GadgetMatrix& key);

// Both throw OutOfRange, before they write, if the file would pass 2 GiB. The second writes the public key,
// and forms it one modulus at a time.
void WriteBinary(const GadgetKey& key, const ByteSink& write);
void WriteBinary(const GadgetMatrix& key, const ByteSink& write);

bool StartsAsBinaryKey(std::string_view bytes);
// Throws ParseError for a damaged file, and whatever the keys' constructors throw.
std::variant<GadgetKey, GadgetPublicKey> ReadBinaryKey(std::string_view bytes);

}  // namespace offcenter
