#include "offcenter/peikert/gadget/gadget_matrix.h"

#include <algorithm>
#include <string>

#include "offcenter/peikert/gadget/gadget_parts.h"
#include "offcenter/peikert/trapdoor/trapdoor.h"
#include "offcenter/peikert/trapdoor/verify.h"
#include "offcenter/ring/gadget_product.h"
#include "offcenter/ring/residues.h"

namespace offcenter {
namespace {

using internal::GadgetParts;
using internal::PieceOf;
using internal::RequireCoefficients;
using internal::Words;
using std::to_string;

void RequireSameRing(const char* what, const ModularRing& given, const ModularRing& own) {
  if (given == own) return;
  throw InvalidArgument(std::string(what) + " is for N = " + to_string(given.degree()) + " and q = " +
                        given.moduli().ToString() + ", but the key has N = " + to_string(own.degree()) +
                        " and q = " + own.moduli().ToString());
}

PolyMatrix RoomForAll(const GadgetMatrix& key) {
  if (key.target_size() <= PolyMatrix::kMaxCoefficients / key.columns())
    return {key.a_bar().rows(), key.columns(), key.degree()};
  throw OutOfRange("this key's A has more than 2^27 coefficients, so it comes only one modulus at a time");
}

// A·x + (H - I)·G·x₂ + B·x₃.
std::vector<int64_t> ImageOf(const GadgetMatrix& key, const GadgetParts& parts, Words x, size_t size,
                             const GadgetVariant& variant) {
  RequireCoefficients("a preimage", size, key.preimage_size(variant));
  const auto from = [&](size_t column) { return Words{x.data + column * key.degree() * x.width, x.width}; };
  const auto loan = parts.workspaces.Borrow([] { return internal::ModularProduct::Workspace(); });
  std::vector<int64_t> image(key.target_size());
  parts.Apply(x, image, *loan);
  std::vector<int64_t> term(variant.tag || variant.extension ? image.size() : 0);
  if (variant.tag) {
    GadgetTimes(key.gadget(), key.degree(), from(key.top_columns()), term);
    internal::SubtractResidues(key.moduli(), image, term, image);
    const PolyMatrix& h = variant.tag->matrix();
    term = h.columns() == 1 ? key.ring().Multiply(h.coefficients(), term) : key.ring().Multiply(h, term);
    internal::AddResidues(key.moduli(), image, term, image);
  }
  if (variant.extension) {
    variant.extension->product().Apply(from(key.columns()), term, *loan);
    internal::AddResidues(key.moduli(), image, term, image);
  }
  return image;
}

}  // namespace

GadgetMatrix::GadgetMatrix(std::shared_ptr<const GadgetParts> parts, const GadgetTerms& terms)
    : parts_(std::move(parts)), record_(new internal::GadgetRecord{terms}) {
  internal::RequireGadgetTerms(gadget(), terms);
}

const ModularRing& GadgetMatrix::ring() const { return parts_->ring; }
const Gadget& GadgetMatrix::gadget() const { return parts_->gadget; }
const GadgetTerms& GadgetMatrix::terms() const { return record_->terms; }
const PolyMatrix& GadgetMatrix::a_bar() const { return parts_->a_bar; }

const PolyMatrix& GadgetMatrix::a() const {
  if (moduli().size() == 1) return parts_->Open().pieces[0];
  return parts_->stacked.Get([&] { return Matrix(); });
}

std::shared_ptr<const PolyMatrix> GadgetMatrix::Piece(size_t modulus) const {
  ring().Part(modulus);  // refuses the index
  if (parts_->r && moduli().size() > 1) return std::make_shared<const PolyMatrix>(parts_->Completed(modulus));
  return {parts_, &parts_->Open().pieces[modulus]};
}

size_t GadgetMatrix::preimage_size(const GadgetVariant& variant) const {
  const auto require_rows = [&](const std::string& what, size_t rows) {
    if (rows == rank()) return;
    throw InvalidArgument(what + " has " + to_string(rows) + (rows == 1 ? " row" : " rows") +
                          (moduli().size() > 1 ? " for each modulus" : "") + ", but the key's rank is " +
                          to_string(rank()));
  };
  if (variant.tag) {
    RequireSameRing("the tag", variant.tag->ring(), ring());
    if (variant.tag->given_rank() > 0) require_rows("the tag", variant.tag->given_rank());
  }
  if (!variant.extension) return columns() * degree();
  RequireSameRing("the extension", variant.extension->ring(), ring());
  require_rows("the extension", variant.extension->matrix().rows() / moduli().size());
  return (columns() + variant.extension->matrix().columns()) * degree();
}

// The bounds are hashed too, since the published widths follow from them. Of several moduli the first stands
// for A's right part, which a secret key would otherwise have to form whole.
const Digest& GadgetMatrix::public_digest() const {
  return record_->digest.Get([&] {
    internal::Hasher hasher;
    hasher.Text("gadget").Word(base()).Word(singular_bound().value_or(0));
    hasher.Bytes(internal::DigestOfResidues(*Piece(0), moduli()[0])).Text(parameters().ToString());
    if (moduli().size() > 1) hasher.Text("residues").Bytes(internal::DigestOfResidues(a_bar(), moduli()));
    HashForm(gadget(), hasher);
    if (gadget().drop() > 0) hasher.Text(terms().tag_bound.ToString());
    return hasher.Finish();
  });
}

std::vector<int64_t> GadgetMatrix::Target(std::string_view message, const GadgetVariant& variant) const {
  preimage_size(variant);
  return internal::HashToTarget(ring(), rank(), public_digest(), variant, message);
}

PolyMatrix GadgetMatrix::Matrix(const GadgetVariant& variant) const {
  preimage_size(variant);
  PolyMatrix matrix = RoomForAll(*this);
  for (size_t i = 0; i < moduli().size(); ++i) {
    PolyMatrix piece = *Piece(i);
    if (variant.tag) {
      PolyMatrix less_one = PieceOf(variant.tag->matrix(), i, moduli());
      for (size_t j = 0; j < less_one.rows(); ++j) --less_one.at(j, j)[0];
      AddGadget(less_one, gadget(), i, piece);
    }
    std::ranges::copy(piece.coefficients(), PieceOf(matrix.coefficients(), i, moduli()).begin());
  }
  if (variant.extension) return internal::Beside(matrix, variant.extension->matrix());
  return matrix;
}

std::vector<int64_t> GadgetMatrix::Image(std::span<const int64_t> x, const GadgetVariant& variant) const {
  return ImageOf(*this, *parts_, {reinterpret_cast<const uint64_t*>(x.data())}, x.size(), variant);
}

std::vector<int64_t> GadgetMatrix::Image(const IntegerVector& x, const GadgetVariant& variant) const {
  return ImageOf(*this, *parts_, internal::WordsOf(x), x.size(), variant);
}

bool GadgetMatrix::Verify(std::span<const int64_t> target, const IntegerVector& preimage,
                          const Rational& max_norm, const GadgetVariant& variant) const {
  return internal::IsPreimage(*this, target, preimage, max_norm, variant);
}

IntegerVector GadgetMatrix::Restore(std::span<const int64_t> target, const IntegerVector& approximate,
                                    const GadgetVariant& variant) const {
  if (gadget().drop() == 0) throw InvalidArgument("only a key with dropped digits has approximate preimages");
  const size_t first = target_size();
  RequireCoefficients("a target", target.size(), first);
  RequireCoefficients("an approximate preimage", approximate.size(), preimage_size(variant) - first);
  const size_t width = approximate.words();
  IntegerVector x;
  uint64_t* words = x.Reset(first + approximate.size(), width).data();
  std::ranges::copy(approximate.data(), std::fill_n(words, first * width, 0));
  std::vector<int64_t> error = Image(x, variant);
  internal::FillResidues(moduli(), error, [&](const internal::Modulus& modulus, size_t c) {
    return modulus.Centered(modulus.Subtract(modulus.Reduce(target[c]), error[c]));
  });
  internal::CopyWords({reinterpret_cast<const uint64_t*>(error.data())}, first, {words, width});
  return x;
}

}  // namespace offcenter
