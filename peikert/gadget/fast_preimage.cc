#include "offcenter/peikert/gadget/fast_preimage.h"
#include "offcenter/peikert/gadget/trapdoor_gram.h"

#include <algorithm>
#include <cmath>

namespace offcenter::internal {
namespace {

double Root(const mpq_class& variance) { return std::sqrt(variance.get_d()); }

// A longer polynomial comes less than once in 10^13, and then costs only time.
long double UsualNorm(double sigma, size_t degree) { return sigma * (std::sqrt(degree) + 8); }

// False unless all are from -2^61 to 2^61 - 1, so that the sum of two fits in a word.
bool CopyIfSmall(Words values, size_t count, int64_t* out) {
  if (values.width > 1 && MagnitudeBits(values, count) > 61) return false;
  uint64_t any = 0;
  for (size_t m = 0; m < count; ++m) {
    const uint64_t word = values.data[m * values.width];
    any |= word + (uint64_t{1} << 61);
    out[m] = static_cast<int64_t>(word);
  }
  return any >> 62 == 0;
}

// No integer draw is more than 34 widths out, so p₂ and z stay below 2^51.
bool FitsWords(const PreimagePlan& plan) {
  const PolyMatrix& r = plan.key.r();
  const double bottom = Root(plan.widths.bottom_variance);
  const double pull =
      std::ldexp(bottom * std::sqrt(r.columns() * r.degree()), static_cast<int>(MagnitudeBits(r.values())));
  return Root(plan.widths.top_variance) <= 0x1p55 && bottom <= 0x1p45 && pull <= 0x1p59;
}

}  // namespace

FastPreimage::Workspace::Workspace(const GadgetPublicKey& key)
    : digits(key.target_size()),
      sums(key.degree()),
      top(key.top_columns() * key.degree()),
      v(key.target_size()),
      term(key.target_size()) {}

bool FastPreimage::Serves(const PreimageWidths& widths) {
  return Root(widths.gadget_variance) <= FastDigits::kGreatestSigma;
}

FastPreimage::FastPreimage(const PreimagePlan& plan)
    : plan_(plan),
      key_(plan.key.public_key()),
      ring_(key_.degree(), key_.q()),
      modulus_(key_.q()),
      digits_(plan.gadget, plan.steps, Root(plan.widths.gadget_variance)),
      trapdoor_(plan.key.shared_r(), TransformsFor(plan.key.r(), ring_)),
      outer_(key_.a().Columns(0, key_.top_columns()), ring_),
      streams_(!trapdoor_.is_dense() && FitsWords(plan)) {
  int64_t power = 1;
  for (size_t i = 0; i < key_.digits(); ++i, power = modulus_.Multiply(power, key_.base()))
    powers_.push_back(modulus_.Prepare(power));
  if (!streams_) {
    // A trial product, so that the first true one builds no tables.
    Workspace workspace(key_);
    workspace.pulls.resize(1);
    Rng rng = Rng::FromSeed(0);
    plan.bottom_perturbation.Sample(rng, plan.key.r().columns() * key_.degree(), workspace.further);
    MultiplyEach({&workspace.further, 1}, workspace);
    table_bytes_ = trapdoor_.table_bytes();
    return;
  }
  bottom_precision_ = trapdoor_.Prepare(UsualNorm(plan.widths.w.get_d(), key_.degree()));
  digit_precision_ = trapdoor_.Prepare(UsualNorm(Root(plan.widths.gadget_variance), key_.degree()));
  table_bytes_ = trapdoor_.table_bytes();
  // A group's sum is at most twice its last term.
  Integer last = plan.bottom_perturbation.max_magnitude() * key_.base();
  for (; group_size_ < key_.digits() && last < Integer(1) << 52; last *= key_.base()) ++group_size_;
}

void FastPreimage::DrawBottom(const Key& key, std::span<int64_t> bottom, Shares& shares,
                              Workspace& workspace) const {
  const Modulus modulus = modulus_;  // a copy, which no store can change
  const size_t degree = key_.degree();
  const size_t k = key_.digits();
  double* sums = workspace.sums.data();
  shares.inner.assign(key_.target_size(), 0);
  trapdoor_.Start(workspace.trapdoor);
  Rng rng(key);
  // The Ziggurat is at its best with a few hundred draws a call, and each polynomial while it is in the
  // cache.
  const size_t columns_at_once = std::max<size_t>(1, 1024 / degree);
  double weight = 1;
  for (size_t column = 0; column < key_.rank() * k; ++column) {
    const std::span<int64_t> rest = bottom.subspan(column * degree);
    if (column % columns_at_once == 0)
      plan_.bottom_perturbation.Sample(rng, rest.first(std::min(rest.size(), columns_at_once * degree)));

    const size_t digit = column % k;
    if (digit % group_size_ == 0) {
      std::fill_n(sums, degree, 0);
      weight = 1;
    }
    const double squares = digits_.kernels().weigh(rest.data(), weight, degree, sums);
    trapdoor_.Load(column, rest.data(), bottom_precision_, workspace.trapdoor, squares);
    weight *= static_cast<double>(key_.base());
    if ((digit + 1) % group_size_ != 0 && digit + 1 != k) continue;
    const Modulus::Factor power = powers_[digit - digit % group_size_];
    int64_t* inner = &shares.inner[column / k * degree];
    for (size_t m = 0; m < degree; ++m)
      inner[m] = modulus.Add(inner[m], modulus.Times(static_cast<int64_t>(sums[m]), power));
  }
}

bool FastPreimage::FinishProduct(Precision precision, Workspace& workspace) const {
  const size_t degree = key_.degree();
  for (size_t row = 0; row < key_.top_columns(); ++row) {
    const std::optional<Words> words = trapdoor_.Row(row, precision, workspace.trapdoor);
    if (!words || !CopyIfSmall(*words, degree, &workspace.top[row * degree])) return false;
  }
  return true;
}

bool FastPreimage::Perturb(const PreimageRequest& request, std::span<int64_t> p, Shares& shares,
                           Workspace& workspace) const {
  const std::span<int64_t> pull = workspace.top;
  DrawBottom(*request.perturbation_key, p.subspan(pull.size()), shares, workspace);
  if (!FinishProduct(bottom_precision_, workspace)) return false;
  workspace.centers[0].AssignUnkeyed(pull);
  plan_.DrawTop({workspace.centers.data(), 1}, {&request, 1}, workspace.drawn);
  const IntegerVector& drawn = workspace.drawn[0];
  if (!CopyIfSmall(WordsOf(drawn), drawn.size(), p.data())) return false;
  for (size_t m = 0; m < pull.size(); ++m) pull[m] = p[m] - pull[m];
  shares.outer.resize(key_.target_size());
  outer_.Apply(pull, shares.outer, workspace.modular);
  return true;
}

std::span<const int64_t> FastPreimage::Syndrome(const PreimageRequest& request,
                                                std::span<const int64_t> outer,
                                                std::span<const int64_t> inner,
                                                std::span<const int64_t> further,
                                                Workspace& workspace) const {
  std::span<int64_t> v = workspace.v;
  const auto subtract = [&v, modulus = modulus_](std::span<const int64_t> from,
                                                 std::span<const int64_t> terms) {
    for (size_t c = 0; c < terms.size(); ++c) v[c] = modulus.Subtract(from[c], terms[c]);
  };
  subtract(request.target, outer);
  if (const auto& extension = request.variant->extension) {
    extension->product().Apply(further, workspace.term, workspace.modular);
    subtract(v, workspace.term);
  }
  const auto& tag = request.variant->tag;
  if (tag) tag->inverse_product().Apply(v, workspace.term, workspace.modular);
  subtract(tag ? std::span(workspace.term) : v, inner);
  return v;
}

bool FastPreimage::Complete(const PreimageRequest& request, const Shares& shares, std::span<int64_t> x,
                            Workspace& workspace) const {
  const size_t degree = key_.degree();
  int64_t* bottom = &x[workspace.top.size()];
  const std::span<int64_t> further = x.subspan(key_.columns() * degree);
  if (!further.empty()) {
    Rng rng = request.ExtensionStream();
    plan_.extension.Sample(rng, further);
  }
  trapdoor_.Start(workspace.trapdoor);
  DrawDigits(request, shares.outer, shares.inner, further, workspace, [&](size_t column, const double* z) {
    const double squares = digits_.kernels().add(z, degree, bottom + column * degree);
    trapdoor_.Load(column, z, digit_precision_, workspace.trapdoor, squares);
  });

  if (!FinishProduct(digit_precision_, workspace)) return false;
  for (size_t m = 0; m < workspace.top.size(); ++m) x[m] += workspace.top[m];
  return true;
}

}  // namespace offcenter::internal
