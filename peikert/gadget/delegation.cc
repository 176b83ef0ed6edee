// A child's key has Ā = [A | B], and A₁ for the rest of its matrix, which is a hash of its identity. Its R is
// the parent's preimages of G - A₁.
#include <algorithm>
#include <string>

#include "offcenter/peikert/gadget/gadget_parts.h"
#include "offcenter/peikert/gadget/widths.h"
#include "offcenter/peikert/trapdoor/trapdoor.h"
#include "offcenter/ring/gadget_product.h"
#include "offcenter/ring/residues.h"
#include "offcenter/sampler/core/rounding_mode.h"

namespace offcenter {
namespace {

// Most attempts pass.
constexpr uint64_t kChildAttempts = 100;
// A coefficient then passes 2^kMaxTrapdoorBits with a chance below 2^-180.
constexpr size_t kParentSigmaBits = 46;

// What anyone can tell of a child.
struct Child {
  PolyMatrix a_bar;
  PolyMatrix rest;  // A₁
  GadgetTerms terms;
};

// The greatest variance in the parent's preimages.
mpq_class WidestVariance(const GadgetMatrix& parent, const GadgetWidths& widths) {
  using internal::RationalVariance;
  mpq_class widest = std::max(RationalVariance(widths.top), RationalVariance(widths.bottom));
  if (parent.gadget().drop() > 0) {
    const internal::WidthRules rules(parent, internal::OptionsOf(parent.parameters()));
    widest = std::max(
        widest, RationalVariance(widths.first ? *widths.first : Width::Sigma(rules.FirstSigma(widths))));
  }
  if (widest <= Integer(1) << (2 * kParentSigmaBits)) return widest;
  throw OutOfRange(
      "this key is too wide to delegate: its preimages become the child's R, which takes sigma up to 2^" +
      std::to_string(kParentSigmaBits));
}

Child ChildOf(const GadgetMatrix& parent, std::string_view identity, const GadgetVariant& variant) {
  const size_t degree = parent.degree();
  const size_t rows = parent.preimage_size(variant) / degree;
  const size_t columns = parent.rank() * parent.gadget().kept();
  internal::RequireGadgetShape(degree, parent.rank(), rows, parent.gadget());

  const PreimageParameters& own = parent.parameters();
  GadgetTerms terms = {
      std::nullopt, parent.terms().tag_bound, {.security = own.security, .smoothing = own.smoothing}};
  if (own.width || parent.singular_bound()) {
    const Width top = own.width ? *own.width
                                : Width::Sigma(GadgetPreimageSampler::PublishedSigma(
                                      parent, internal::OptionsOf(own), own.bottom_width, own.first_width));
    const mpq_class variance = WidestVariance(parent, internal::WidthsOf(own, top));
    terms.singular_bound = internal::SingularBoundOf(variance, rows, columns, degree).get_si();
  }

  internal::Hasher hasher;
  HashVariant(variant, hasher.Bytes(parent.public_digest()));
  const Digest matrix = hasher.Finish();
  const std::vector<int64_t> hash = parent.ring().Hash(
      std::string("delegate").append(matrix.begin(), matrix.end()), identity, parent.rank() * columns);
  return {parent.Matrix(variant), {parent.a_bar().rows(), columns, degree, hash}, terms};
}

// The columns of G - A₁, one after another.
std::vector<int64_t> TargetsFor(const Gadget& gadget, const PolyMatrix& rest) {
  const size_t degree = rest.degree();
  std::vector<int64_t> targets(rest.coefficients().size());
  for (size_t index = 0; index < gadget.moduli().size(); ++index) {
    PolyMatrix piece = internal::PieceOf(rest, index, gadget.moduli());
    for (int64_t& c : piece.coefficients()) c = gadget.moduli().arithmetic()[index].Subtract(0, c);
    AddGadget(internal::One(degree), gadget, index, piece);
    for (size_t i = 0; i < piece.rows(); ++i) {
      for (size_t j = 0; j < piece.columns(); ++j)
        std::ranges::copy(piece.at(i, j), &targets[(j * rest.rows() + index * piece.rows() + i) * degree]);
    }
  }
  return targets;
}

PolyMatrix AsColumns(std::span<const IntegerVector> preimages, size_t degree) {
  PolyMatrix r(preimages[0].size() / degree, preimages.size(), degree);
  internal::SecretArray<int64_t> column(preimages[0].size());
  for (size_t j = 0; j < r.columns(); ++j) {
    preimages[j].CopyTo(column);
    for (size_t i = 0; i < r.rows(); ++i) std::copy_n(&column[i * degree], degree, r.at(i, j).begin());
  }
  return r;
}

}  // namespace

GadgetPublicKey GadgetPublicKey::Delegate(std::string_view identity,
                                          const std::optional<GadgetExtension>& extension) const {
  const Child child = ChildOf(*this, identity, {.extension = extension});
  return {gadget(), internal::Beside(child.a_bar, child.rest), child.terms};
}

// An attempt that fails is not returned. Only a chosen target would show it, and those give the key away
// anyhow.
GadgetKey GadgetPreimageSampler::Delegate(std::string_view identity,
                                          const std::optional<GadgetExtension>& extension,
                                          int threads) const {
  const internal::NearestRounding nearest;
  RequireKeyParameters();
  WidestVariance(key(), widths());
  const GadgetVariant variant = {.extension = extension};
  const Child child = ChildOf(key(), identity, variant);
  const std::vector<int64_t> targets = TargetsFor(key().gadget(), child.rest);
  std::vector<IntegerVector> preimages(child.rest.columns());
  for (uint64_t attempt = 0; attempt < kChildAttempts; ++attempt) {
    const Key own = attempt == 0 ? seed() : seed().Derive("delegate", {}, attempt);
    SampleEachDerandomized(targets, own, preimages, {&variant, 1}, threads);
    GadgetKey made(key().gadget(), child.a_bar, AsColumns(preimages, degree()), child.terms);
    const std::optional<int64_t> bound = made.singular_bound();
    if (!bound || IsWithin(internal::SingularValues(made.gram()), *bound)) return made;
  }
  throw Error("no child stayed below its bound in " + std::to_string(kChildAttempts) + " attempts");
}

}  // namespace offcenter
