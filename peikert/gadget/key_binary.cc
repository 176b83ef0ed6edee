#include "offcenter/peikert/gadget/key_binary.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <string>

#include "offcenter/formats/key_detection.h"
#include "offcenter/peikert/gadget/key_format.h"
#include "offcenter/peikert/trapdoor/key_fields.h"
#include "offcenter/ring/residues.h"
#include "offcenter/sampler/core/progress.h"

namespace offcenter {
namespace {

using internal::kBinaryKeyMagic;

constexpr char kBinaryVersion = 1;
// The magic, the kind and the version.
constexpr size_t kPrefixSize = kBinaryKeyMagic.size() + 2;

int BitsOfResidue(int64_t q) { return static_cast<int>(std::bit_width(static_cast<uint64_t>(q - 1))); }
size_t PackedSize(size_t count, int bits) { return (count * bits + 7) / 8; }

std::span<const uint8_t> AsBytes(std::string_view text) {
  return {reinterpret_cast<const uint8_t*>(text.data()), text.size()};
}

// The header's list "shape".
struct BinaryShape {
  size_t r_size(const Gadget& gadget) const { return top * rank * gadget.kept() * degree; }
  // Of the matrix for each modulus, which is Ā in a secret key.
  size_t columns(const Gadget& gadget) const { return top + (r_bits > 0 ? 0 : rank * gadget.kept()); }
  size_t Bytes(const Gadget& gadget) const {
    size_t bytes = PackedSize(r_size(gadget), r_bits);
    for (const int64_t q : gadget.moduli().words())
      bytes += PackedSize(rank * columns(gadget) * degree, BitsOfResidue(q));
    return bytes;
  }

  size_t degree;
  size_t rank;
  size_t top;
  int r_bits;  // 0 for a public key
};

class Packer {
 public:
  explicit Packer(const ByteSink& write) : write_(write) {}

  void Write(std::string_view bytes) {
    hasher_.Bytes(AsBytes(bytes));
    write_(bytes);
  }

  // The low bits of each, up to a whole byte.
  void Pack(std::span<const int64_t> values, int bits) {
    constexpr size_t kRun = size_t{1} << 16;
    const uint64_t mask = (uint64_t{1} << bits) - 1;
    internal::SecretArray<uint64_t> words(kRun + 1);
    for (size_t first = 0; first < values.size(); first += kRun) {
      const std::span<const int64_t> run = values.subspan(first, std::min(kRun, values.size() - first));
      std::fill_n(words.begin(), run.size() + 1, 0);
      for (size_t i = 0; i < run.size(); ++i) {
        const internal::Uint128 moved = internal::Uint128{run[i] & mask} << (i * bits % 64);
        words[i * bits / 64] |= static_cast<uint64_t>(moved);
        words[i * bits / 64 + 1] |= static_cast<uint64_t>(moved >> 64);
      }
      Write({reinterpret_cast<const char*>(words.data()), PackedSize(run.size(), bits)});
    }
  }

  void Finish() {
    const Digest digest = hasher_.Finish();
    write_({reinterpret_cast<const char*>(digest.data()), digest.size()});
  }

 private:
  const ByteSink& write_;
  internal::Hasher hasher_;
};

// The file's digest follows, so 16 bytes may be read from anywhere in a matrix.
void Unpack(std::string_view& bytes, int bits, bool is_signed, std::span<int64_t> out) {
  for (size_t i = 0; i < out.size(); ++i) {
    internal::Uint128 window = 0;
    std::memcpy(&window, &bytes[i * bits / 8], sizeof(window));
    const uint64_t high = static_cast<uint64_t>(window >> (i * bits % 8)) << (64 - bits);
    out[i] =
        is_signed ? static_cast<int64_t>(high) >> (64 - bits) : static_cast<int64_t>(high >> (64 - bits));
  }
  bytes.remove_prefix(PackedSize(out.size(), bits));
}

void WriteKeyFile(const GadgetMatrix& key, const PolyMatrix* r, const ByteSink& write) {
  const int r_bits = r == nullptr ? 0 : static_cast<int>(internal::MagnitudeBits(r->values())) + 1;
  const BinaryShape shape = {key.degree(), key.rank(), key.top_columns(), r_bits};
  const std::string header = std::string(kBinaryKeyMagic) + (r == nullptr ? 'p' : 's') + kBinaryVersion +
                             '{' + internal::TermsFields(key) + ", \"shape\": [" +
                             std::to_string(shape.degree) + ", " + std::to_string(shape.rank) + ", " +
                             std::to_string(shape.top) + ", " + std::to_string(r_bits) + "]}\n";
  if (header.size() + shape.Bytes(key.gadget()) + sizeof(Digest) > kMaxGadgetKeyBytes)
    throw OutOfRange("this key's file would pass the limit of 2 GiB");
  Packer packer(write);
  packer.Write(header);
  const Moduli& moduli = key.moduli();
  for (size_t i = 0; i < moduli.size(); ++i) {
    internal::ReportProgress("writing the key", i, moduli.size());
    if (r == nullptr) {
      packer.Pack(key.Piece(i)->coefficients(), BitsOfResidue(moduli[i]));
    } else {
      packer.Pack(internal::PieceOf(key.a_bar().coefficients(), i, moduli), BitsOfResidue(moduli[i]));
    }
  }
  if (r != nullptr) packer.Pack(r->coefficients(), r_bits);
  packer.Finish();
}

void RequireWhole(std::string_view bytes) {
  if (bytes.size() > kMaxGadgetKeyBytes) throw OutOfRange("a key has at most 2 GiB");
  if (bytes.size() >= kPrefixSize + sizeof(Digest)) {
    const size_t size = bytes.size() - sizeof(Digest);
    const Digest digest = internal::Hasher().Bytes(AsBytes(bytes.substr(0, size))).Finish();
    if (std::ranges::equal(digest, AsBytes(bytes.substr(size)))) {
      if (bytes[kPrefixSize - 1] == kBinaryVersion) return;
      throw ParseError("the key's file has a newer format than this release reads");
    }
  }
  throw ParseError(
      "the key's file is damaged or cut short, as its checksum shows; copy it as binary, and not as text");
}

BinaryShape ShapeIn(const internal::KeyFields& fields, const Gadget& gadget, char kind) {
  const std::vector<int64_t> list = fields.Numbers("shape");
  if (list.size() != 4 || std::ranges::any_of(list, [](int64_t n) { return n < 0 || n > 1 << 30; }) ||
      list[3] > kMaxTrapdoorBits + 1 || kind != (list[3] == 0 ? 'p' : 's')) {
    throw ParseError("the key's file has a malformed shape");
  }
  const BinaryShape shape = {static_cast<size_t>(list[0]), static_cast<size_t>(list[1]),
                             static_cast<size_t>(list[2]), static_cast<int>(list[3])};
  internal::RequireGadgetShape(shape.degree, shape.rank, shape.top, gadget);
  return shape;
}

}  // namespace

bool IsLarge(const GadgetMatrix& key) {
  const size_t bottom = key.columns() - key.top_columns();
  return key.target_size() * key.columns() + key.top_columns() * bottom * key.degree() > size_t{1} << 22;
}

void WriteBinary(const GadgetKey& key, const ByteSink& write) { WriteKeyFile(key, &key.r(), write); }
void WriteBinary(const GadgetMatrix& key, const ByteSink& write) { WriteKeyFile(key, nullptr, write); }

bool StartsAsBinaryKey(std::string_view bytes) { return bytes.starts_with(kBinaryKeyMagic); }

std::variant<GadgetKey, GadgetPublicKey> ReadBinaryKey(std::string_view bytes) {
  RequireWhole(bytes);
  const char kind = bytes[kBinaryKeyMagic.size()];
  bytes.remove_prefix(kPrefixSize);
  const std::string_view header = bytes.substr(0, bytes.find('\n') + 1);
  bytes.remove_prefix(header.size());
  const internal::KeyFields fields(header);
  const Gadget gadget = internal::GadgetOf(fields);
  const GadgetTerms terms = internal::TermsOf(fields);
  const BinaryShape shape = ShapeIn(fields, gadget, kind);
  if (bytes.size() != shape.Bytes(gadget) + sizeof(Digest))
    throw ParseError("the key's file has another length than its shape gives");

  const Moduli& moduli = gadget.moduli();
  if (shape.r_bits == 0) {
    std::vector<PolyMatrix> pieces;
    for (const int64_t q : moduli.words()) {
      pieces.emplace_back(shape.rank, shape.columns(gadget), shape.degree);
      Unpack(bytes, BitsOfResidue(q), false, pieces.back().coefficients());
    }
    return GadgetPublicKey(gadget, std::move(pieces), terms);
  }
  PolyMatrix a_bar(moduli.size() * shape.rank, shape.top, shape.degree);
  for (size_t i = 0; i < moduli.size(); ++i)
    Unpack(bytes, BitsOfResidue(moduli[i]), false, internal::PieceOf(a_bar.coefficients(), i, moduli));
  PolyMatrix r(shape.top, shape.rank * gadget.kept(), shape.degree);
  Unpack(bytes, shape.r_bits, true, r.coefficients());
  return GadgetKey(gadget, std::move(a_bar), std::move(r), terms);
}

}  // namespace offcenter
