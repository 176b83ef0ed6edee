#include "offcenter/peikert/gadget/gadget_key.h"

#include <algorithm>
#include <string>

#include "offcenter/peikert/gadget/gadget_parts.h"
#include "offcenter/ring/residues.h"
#include "offcenter/ring/unfolded.h"

namespace offcenter {
namespace {

using internal::GadgetParts;
using internal::PieceOf;
using std::to_string;

std::string Shape(size_t rows, size_t columns) { return to_string(rows) + " by " + to_string(columns); }

size_t RankOf(const PolyMatrix& residues, const Moduli& moduli) {
  if (residues.rows() % moduli.size() == 0) return residues.rows() / moduli.size();
  throw InvalidArgument("a key in residue form has as many rows for each of the " + to_string(moduli.size()) +
                        " moduli, got " + to_string(residues.rows()) + " in all");
}

PolyMatrix IdentityBeside(const PolyMatrix& a_hat, const Moduli& moduli) {
  const size_t rank = RankOf(a_hat, moduli);
  PolyMatrix identity(a_hat.rows(), rank, a_hat.degree());
  for (size_t i = 0; i < identity.rows(); ++i) identity.at(i, i % rank)[0] = 1;
  return identity;
}

Gadget InOrder(const Gadget& gadget, GadgetOrder order) {
  return {gadget.moduli(), gadget.base(), gadget.drop(), order};
}

// Where both orders give one matrix it must have one digest, or a derandomized target would have two answers.
Gadget Canonical(const Gadget& gadget, size_t rank) {
  return rank == 1 || gadget.kept() == 1 ? InOrder(gadget, GadgetOrder::kRows) : gadget;
}

void RequireTrapdoor(const PolyMatrix& r, size_t rows, size_t columns, size_t degree) {
  internal::RequireCoefficients("each entry of R", r.degree(), degree);
  if (r.rows() != rows || r.columns() != columns) {
    throw InvalidArgument("R must be " + Shape(rows, columns) + " for this A, q and base, got " +
                          Shape(r.rows(), r.columns()));
  }
  constexpr int64_t kLimit = int64_t{1} << kMaxTrapdoorBits;
  if (std::ranges::all_of(r.coefficients(), [](int64_t c) { return c > -kLimit && c < kLimit; })) return;
  throw OutOfRange("R has a coefficient of more than " + to_string(kMaxTrapdoorBits) +
                   " bits; it must be small integers, and not their residues mod q");
}

std::shared_ptr<const GadgetParts> PartsOf(const Gadget& gadget, PolyMatrix a_bar,
                                           std::optional<PolyMatrix> r, std::vector<PolyMatrix> pieces) {
  const size_t rank = RankOf(a_bar, gadget.moduli());
  internal::RequireGadgetShape(a_bar.degree(), rank, a_bar.columns(), gadget);
  if (r) RequireTrapdoor(*r, a_bar.columns(), rank * gadget.kept(), a_bar.degree());
  const ModularRing ring(a_bar.degree(), gadget.moduli());
  a_bar = ring.Reduce(std::move(a_bar));
  if (gadget.drop() > 0 &&
      (a_bar.columns() < rank || a_bar.Columns(0, rank) != IdentityBeside(a_bar, gadget.moduli()))) {
    throw InvalidArgument(
        "with dropped digits A must start with the identity, whose columns take the place of theirs");
  }
  return std::shared_ptr<const GadgetParts>(
      new GadgetParts{Canonical(gadget, rank), ring, std::move(a_bar), std::move(r), std::move(pieces)});
}

std::shared_ptr<const GadgetParts> OpenParts(const Gadget& gadget, std::vector<PolyMatrix> pieces) {
  const Moduli& moduli = gadget.moduli();
  if (pieces.size() != moduli.size()) {
    throw InvalidArgument("A needs a matrix for each of the " + to_string(moduli.size()) + " moduli, got " +
                          to_string(pieces.size()));
  }
  const size_t rank = pieces[0].rows();
  const size_t columns = pieces[0].columns();
  const size_t degree = pieces[0].degree();
  const size_t bottom = rank * gadget.kept();
  if (columns <= bottom) {
    throw InvalidArgument("A must have more than d k = " + to_string(bottom) +
                          " columns for this q and base, got " + to_string(columns));
  }
  internal::RequireGadgetShape(degree, rank, columns - bottom, gadget);
  PolyMatrix a_bar(moduli.size() * rank, columns - bottom, degree);
  for (size_t i = 0; i < pieces.size(); ++i) {
    PolyMatrix& piece = pieces[i];
    if (piece.rows() != rank || piece.columns() != columns || piece.degree() != degree)
      throw InvalidArgument("A must have one shape under all its moduli");
    internal::ReduceResidues(moduli[i], piece.coefficients(), piece.coefficients());
    const PolyMatrix left = piece.Columns(0, a_bar.columns());
    std::ranges::copy(left.coefficients(), PieceOf(a_bar.coefficients(), i, moduli).begin());
  }
  return PartsOf(gadget, std::move(a_bar), std::nullopt, std::move(pieces));
}

std::vector<PolyMatrix> PiecesOf(PolyMatrix a, const Moduli& moduli) {
  RankOf(a, moduli);
  std::vector<PolyMatrix> pieces;
  if (moduli.size() == 1) {
    pieces.push_back(std::move(a));
  } else {
    for (size_t i = 0; i < moduli.size(); ++i) pieces.push_back(PieceOf(a, i, moduli));
  }
  return pieces;
}

bool Completes(const GadgetParts& secret, const GadgetPublicKey& key) {
  for (size_t i = 0; i < key.moduli().size(); ++i) {
    if (secret.Completed(i) != *key.Piece(i)) return false;
  }
  return true;
}

}  // namespace

// The top block is drawn by Peikert's sampler, and has its limits.
void internal::RequireGadgetShape(size_t degree, size_t rank, size_t top_columns, const Gadget& gadget) {
  if (degree > kMaxGadgetDegree) {
    throw OutOfRange("a gadget key's degree N is at most " + to_string(kMaxGadgetDegree) + ", got " +
                     to_string(degree));
  }
  RequireDegree(degree);
  if (rank < 1 || rank > kMaxGadgetRank)
    throw OutOfRange("the module rank must be from 1 to " + to_string(kMaxGadgetRank) + ", got " +
                     to_string(rank));
  constexpr size_t kMost = PolyMatrix::kMaxCoefficients;
  const size_t top = std::max(top_columns, rank);
  const size_t columns = top + rank * gadget.digits();
  const size_t count = gadget.moduli().size();
  const std::string key = "a gadget key with N = " + to_string(degree) + ", rank d = " + to_string(rank) +
                          ", k = " + to_string(gadget.digits()) +
                          " digits and t = " + to_string(top_columns) + " rows in R is too large: ";
  if (top > kMaxDenseDimension || columns * rank * degree > kMost || top * (columns - top) * degree > kMost ||
      (top * degree > kMaxDenseDimension &&
       (top * top * degree > size_t{1} << 23 || top * top * top * degree > kMaxGadgetArbWork))) {
    throw OutOfRange(key +
                     "A and R have at most 2^27 coefficients each, and t N <= 4096 unless t^2 N <= 2^23 and "
                     "t^3 N <= 2^29");
  }
  if (count > 1 && (columns * degree > size_t{1} << 24 || count * rank * top * degree > kMost))
    throw OutOfRange(key + "with l moduli, (t + d k) N <= 2^24 and l d t N <= 2^27");
}

void internal::RequireGadgetTerms(const Gadget& gadget, const GadgetTerms& terms) {
  const PreimageParameters& parameters = terms.parameters;
  if (parameters.algorithm != PreimageParameters().algorithm || parameters.r || parameters.constant_time)
    throw InvalidArgument("a gadget key has no choice of algorithm, no r and no constant-time form");
  if (terms.singular_bound && *terms.singular_bound < 1)
    throw OutOfRange("singular_bound must be positive, got " + to_string(*terms.singular_bound));
  if (terms.tag_bound.mpq() < 1 || terms.tag_bound.mpq() > Integer(1) << 32)
    throw OutOfRange("the tag bound must be from 1 to 2^32, got " + terms.tag_bound.ToDecimal());
  if (gadget.drop() > 0) return;
  if (terms.tag_bound != kDefaultTagBound)
    throw InvalidArgument("a tag bound needs dropped digits; without them, any invertible tag will do");
  if (parameters.first_width) throw InvalidArgument("a first width needs a key with dropped digits");
}

size_t GadgetDigits(const Moduli& q, int64_t base) { return Gadget(q, base).digits(); }

PolyMatrix WithIdentityFirst(const Moduli& q, const PolyMatrix& a_hat) {
  return internal::Beside(IdentityBeside(a_hat, q), a_hat);
}

PolyMatrix WithIdentityLast(const Moduli& q, const PolyMatrix& a_hat) {
  return internal::Beside(a_hat, IdentityBeside(a_hat, q));
}

GadgetPublicKey::GadgetPublicKey(const Gadget& gadget, PolyMatrix a, const GadgetTerms& terms)
    : GadgetPublicKey(gadget, PiecesOf(std::move(a), gadget.moduli()), terms) {}

GadgetPublicKey::GadgetPublicKey(const Gadget& gadget, std::vector<PolyMatrix> pieces,
                                 const GadgetTerms& terms)
    : GadgetMatrix(OpenParts(gadget, std::move(pieces)), terms) {}

bool operator==(const GadgetPublicKey& a, const GadgetPublicKey& b) {
  return a.gadget() == b.gadget() && a.terms() == b.terms() && a.parts_->pieces == b.parts_->pieces;
}

GadgetKey::GadgetKey(const Gadget& gadget, PolyMatrix a_bar, PolyMatrix r, const GadgetTerms& terms)
    : GadgetMatrix(PartsOf(gadget, std::move(a_bar), std::move(r), {}), terms) {}

GadgetKey::GadgetKey(const GadgetPublicKey& public_key, PolyMatrix r)
    : GadgetKey(public_key.gadget(), public_key.a_bar(), std::move(r), public_key.terms()) {
  if (Completes(*parts_, public_key)) {
    parts_->open.Get([&] { return public_key.parts_; });
    return;
  }
  const GadgetOrder other =
      gadget().order() == GadgetOrder::kRows ? GadgetOrder::kDigits : GadgetOrder::kRows;
  if (Completes(*PartsOf(InOrder(gadget(), other), a_bar(), parts_->r, {}), public_key)) {
    throw InvalidArgument("R is a trapdoor for the other order of the gadget's columns: give the order \"" +
                          std::string(NameOf(other)) + '"');
  }
  throw InvalidArgument("R is no trapdoor for A: A [R; I] must be the gadget matrix G mod q");
}

GadgetKey GadgetKey::WithParameters(const PreimageParameters& parameters) const {
  return {parts_, {singular_bound(), terms().tag_bound, parameters}};
}

const GadgetPublicKey& GadgetKey::public_key() const {
  return record_->public_key.Get([&] { return GadgetPublicKey(parts_->SharedOpen(), terms()); });
}

const PolyMatrix& GadgetKey::r() const { return parts_->r.value(); }

const internal::TrapdoorGram& GadgetKey::gram() const {
  return parts_->gram.Get(
      [&] { return internal::TrapdoorGram(r(), ring(), gadget().drop() > 0 ? rank() : 0); });
}

Digest GadgetKey::ComputeDigest() const {
  internal::Hasher hasher;
  moduli().Hash(hasher.Word(degree()));
  hasher.Word(base()).Bytes(internal::DigestOfResidues(a_bar(), moduli()));
  const std::span<const int64_t> words = r().coefficients();
  HashForm(gadget(), hasher.Bytes({reinterpret_cast<const uint8_t*>(words.data()), words.size_bytes()}));
  return hasher.Finish();
}

}  // namespace offcenter
