#include "offcenter/peikert/gadget/gadget_parts.h"

#include <algorithm>

#include "offcenter/ring/gadget_product.h"
#include "offcenter/ring/residues.h"
#include "offcenter/sampler/core/progress.h"
#include "offcenter/sampler/core/rounding_mode.h"

namespace offcenter::internal {

void HashForm(const Gadget& gadget, Hasher& hasher) {
  if (gadget.drop() > 0) hasher.Text("drop").Word(gadget.drop());
  if (gadget.order() != GadgetOrder::kRows) hasher.Text(NameOf(gadget.order()));
}

PolyMatrix Beside(const PolyMatrix& left, const PolyMatrix& right) {
  PolyMatrix both(left.rows(), left.columns() + right.columns(), left.degree());
  for (size_t i = 0; i < both.rows(); ++i) {
    int64_t* next = std::copy_n(left.at(i, 0).data(), left.columns() * left.degree(), both.at(i, 0).data());
    std::copy_n(right.at(i, 0).data(), right.columns() * right.degree(), next);
  }
  return both;
}

PolyMatrix GadgetParts::Completed(size_t modulus) const {
  const ModularRing part = ring.Part(modulus);
  const PolyMatrix left = PieceOf(a_bar, modulus, ring.moduli());
  PolyMatrix right = part.Multiply(left, r.value());
  const std::span<int64_t> all = right.coefficients();
  FillResidues(part.moduli(), all, [all](const Modulus& q, size_t c) { return q.Subtract(0, all[c]); });
  AddGadget(One(ring.degree()), gadget, modulus, right);
  return Beside(left, right);
}

const std::shared_ptr<const GadgetParts>& GadgetParts::SharedOpen() const {
  return open.Get([&] {
    std::vector<PolyMatrix> all;
    for (size_t i = 0; i < ring.moduli().size(); ++i) {
      ReportProgress("forming the public key", i, ring.moduli().size());
      all.push_back(Completed(i));
    }
    return std::shared_ptr<const GadgetParts>(
        new GadgetParts{gadget, ring, a_bar, std::nullopt, std::move(all)});
  });
}

// With several moduli a secret key spares itself A, as Ā·(x₁ - R·x₂) + G·x₂.
void GadgetParts::Apply(Words x, std::span<int64_t> out, ModularProduct::Workspace& workspace) const {
  const Moduli& moduli = ring.moduli();
  if (r && moduli.size() == 1) return Open().Apply(x, out, workspace);
  const std::vector<ModularProduct>& by = products.Get([&] {
    std::vector<ModularProduct> all;
    if (r) all.emplace_back(a_bar, ring);
    for (size_t i = 0; i < pieces.size(); ++i) all.emplace_back(pieces[i], ring.Part(i));
    return all;
  });
  if (!r) {
    for (size_t i = 0; i < by.size(); ++i) by[i].Apply(x, PieceOf(out, i, moduli), workspace);
    return;
  }
  const NearestRounding nearest;
  const size_t top = a_bar.columns() * ring.degree();
  const Words bottom = {x.data + top * x.width, x.width};
  IntegerVector pull;
  const Product::Job job = {bottom, &pull};
  by_r.Get([&] {
        return Product({std::shared_ptr<void>(), &*r}, TransformsFor(*r, ring));
      })
      .MultiplyEach({&job, 1}, 0, workspace.exact);
  const size_t width = std::max(x.width, pull.words()) + 1;
  IntegerVector difference;
  const MutableWords words = {difference.Reset(top, width).data(), width};
  CopyWords(x, top, words);
  SubtractWords(WordsOf(pull), top, words);
  difference.Narrow();
  by[0].Apply(WordsOf(difference), out, workspace);
  std::vector<int64_t> term(out.size());
  GadgetTimes(gadget, ring.degree(), bottom, term);
  AddResidues(moduli, out, term, out);
}

}  // namespace offcenter::internal
