#include "offcenter/peikert/gadget/fast_preimage.h"
#include "offcenter/peikert/gadget/trapdoor_gram.h"

#include <algorithm>
#include <cmath>

namespace offcenter::internal {
namespace {

double Root(const mpq_class& variance) { return std::sqrt(variance.get_d()); }

// A longer polynomial comes less than once in 10^13, and then costs only time.
long double UsualNorm(double sigma, size_t degree) { return sigma * (std::sqrt(degree) + 8); }

// False unless all are from -2^61 to 2^61 - 1, so that the sum of three fits in a word.
bool CopyIfSmall(Words values, size_t count, int64_t* out) {
  if (MagnitudeBits(values, count) > 61) return false;
  CopyWords(values, count, {reinterpret_cast<uint64_t*>(out), 1});
  return true;
}

// No integer draw is more than 34 widths out, so p₂ and z stay below 2^51.
bool FitsWords(const PreimagePlan& plan) {
  const PolyMatrix& r = plan.key.r();
  const double bottom = Root(plan.widths.bottom_variance);
  const double pull =
      std::ldexp(bottom * std::sqrt(r.columns() * r.degree()), static_cast<int>(MagnitudeBits(r.values())));
  return Root(std::max(plan.widths.first_variance, plan.widths.top_variance)) <= 0x1p55 && bottom <= 0x1p45 &&
         pull <= 0x1p59;
}

}  // namespace

FastPreimage::Workspace::Workspace(const GadgetKey& key)
    : digits(key.rank() * key.degree()),
      sums(key.rank() * key.degree()),
      v(key.target_size()),
      term(key.target_size()),
      low_sums(key.gadget().drop() > 0 ? key.target_size() : 0) {}

bool FastPreimage::Serves(const PreimageWidths& widths) {
  return Root(widths.gadget_variance) <= FastDigits::kGreatestSigma;
}

FastPreimage::FastPreimage(const PreimagePlan& plan)
    : plan_(plan),
      key_(plan.key),
      ring_(key_.degree(), key_.moduli()),
      trapdoor_(key_.shared_r(), TransformsFor(key_.r(), ring_)),
      outer_(key_.a_bar(), ring_),
      streams_(!trapdoor_.is_dense() && FitsWords(plan)) {
  for (size_t i = 0; i < plan.steps.size(); ++i)
    digits_.emplace_back(key_.gadget().blocks()[i], plan.steps[i], Root(plan.widths.gadget_variance));
  if (!streams_) {
    // A trial product, so that the first true one builds no tables.
    Workspace workspace(key_);
    Rng rng = Rng::FromSeed(0);
    plan.bottom_perturbation.Sample(rng, plan.key.r().columns() * key_.degree(), workspace.further);
    MultiplyEach({&workspace.further, 1}, workspace);
    table_bytes_ = trapdoor_.table_bytes();
    return;
  }
  bottom_precision_ = trapdoor_.Prepare(UsualNorm(plan.widths.w.get_d(), key_.degree()));
  const long double digit_norm = UsualNorm(Root(plan.widths.gadget_variance), key_.degree());
  packed_ = PackedProduct::For(key_.r(), DigitOrder(), ring_.transforms(), static_cast<double>(digit_norm));
  if (!packed_) digit_precision_ = trapdoor_.Prepare(digit_norm);
  table_bytes_ = trapdoor_.table_bytes() + (packed_ ? packed_->table_bytes() : 0);
  ListColumns();
}

void FastPreimage::ListColumns() {
  const Gadget& gadget = key_.gadget();
  // A group's sum is at most twice its last term.
  size_t group = 1;
  const Integer largest = plan_.bottom_perturbation.max_magnitude();
  for (Integer last = largest * gadget.base(); last < Integer(1) << 52; last *= gadget.base()) ++group;
  columns_.resize(key_.r().columns());
  for (size_t index = 0; index < gadget.blocks().size(); ++index) {
    const Gadget::Block& block = gadget.blocks()[index];
    const Modulus& modulus = gadget.moduli().arithmetic()[index];
    int64_t power = 1;
    int64_t first_power = 1;
    for (size_t i = 0; i < block.digits; ++i, power = modulus.Multiply(power, block.base)) {
      if (i < gadget.drop()) continue;
      const size_t place = (i - gadget.drop()) % group;
      if (place == 0) first_power = power;
      const int64_t weight = power / first_power;
      Column column = {0, index, static_cast<double>(weight), std::nullopt};
      if (place + 1 == group || i + 1 == block.digits) column.power = modulus.Prepare(first_power);
      for (; column.row < key_.rank(); ++column.row)
        columns_[gadget.Column(key_.rank(), column.row, block.first + i)] = column;
    }
  }
}

std::vector<size_t> FastPreimage::DigitOrder() const {
  const Gadget& gadget = key_.gadget();
  std::vector<size_t> order;
  for (const Gadget::Block& block : gadget.blocks()) {
    for (size_t digit = block.digits; digit-- > gadget.drop();) {
      for (size_t row = 0; row < key_.rank(); ++row)
        order.push_back(gadget.Column(key_.rank(), row, block.first + digit));
    }
  }
  return order;
}

void FastPreimage::DrawBottom(const Key& key, std::span<int64_t> bottom, Shares& shares,
                              Workspace& workspace) const {
  const size_t degree = key_.degree();
  const ResidueKernels& residues = ResidueKernels::Active();
  shares.inner.assign(key_.target_size(), 0);
  trapdoor_.Start(workspace.trapdoor);
  Rng rng(key);
  // The Ziggurat is at its best with a few hundred draws a call, and each polynomial while it is in the
  // cache.
  const size_t columns_at_once = std::max<size_t>(1, 1024 / degree);
  for (size_t j = 0; j < columns_.size(); ++j) {
    const std::span<int64_t> rest = bottom.subspan(j * degree);
    if (j % columns_at_once == 0)
      plan_.bottom_perturbation.Sample(rng, rest.first(std::min(rest.size(), columns_at_once * degree)));

    const Column column = columns_[j];
    double* sums = &workspace.sums[column.row * degree];
    if (column.weight == 1) std::fill_n(sums, degree, 0);
    const double squares = digits_[0].kernels().weigh(rest.data(), column.weight, degree, sums);
    trapdoor_.Load(j, rest.data(), bottom_precision_, workspace.trapdoor, squares);
    if (!column.power) continue;
    const std::span<int64_t> inner =
        std::span(shares.inner).subspan((column.modulus * key_.rank() + column.row) * degree, degree);
    residues.add_doubles(ring_.moduli().arithmetic()[column.modulus], *column.power, sums, inner);
  }
}

std::span<int64_t> FastPreimage::FinishProduct(Precision precision, Workspace& workspace) const {
  const size_t degree = key_.degree();
  const std::span<int64_t> pull = workspace.pulls[0].ResetInt64(key_.top_columns() * degree);
  for (size_t row = 0; row < key_.top_columns(); ++row) {
    const std::optional<Words> words = trapdoor_.Row(row, precision, workspace.trapdoor);
    if (!words || !CopyIfSmall(*words, degree, &pull[row * degree])) return {};
  }
  return pull;
}

bool FastPreimage::Perturb(const PreimageRequest& request, std::span<int64_t> p, Shares& shares,
                           Workspace& workspace) const {
  DrawBottom(*request.perturbation_key, p.subspan(key_.top_columns() * key_.degree()), shares, workspace);
  const std::span<int64_t> pull = FinishProduct(bottom_precision_, workspace);
  if (pull.empty()) return false;
  plan_.top_perturbation.Draw({workspace.pulls.data(), 1}, {&request, 1}, workspace.drawn, workspace.top);
  const IntegerVector& drawn = workspace.drawn[0];
  if (!CopyIfSmall(WordsOf(drawn), drawn.size(), p.data())) return false;
  for (size_t m = 0; m < pull.size(); ++m) pull[m] = p[m] - pull[m];
  shares.outer.resize(key_.target_size());
  outer_.Apply(pull, shares.outer, workspace.modular);
  return true;
}

std::span<const int64_t> FastPreimage::Syndrome(const PreimageRequest& request,
                                                std::span<const int64_t> outer,
                                                std::span<const int64_t> inner, Words further,
                                                Workspace& workspace) const {
  const Moduli& moduli = ring_.moduli();
  const std::span<int64_t> v = workspace.v;
  SubtractResidues(moduli, request.target, outer, v);
  if (const auto& extension = request.variant->extension) {
    extension->product().Apply(further, workspace.term, workspace.modular);
    SubtractResidues(moduli, v, workspace.term, v);
  }
  const auto& tag = request.variant->tag;
  if (tag) tag->inverse_product().Apply(v, workspace.term, workspace.modular);
  SubtractResidues(moduli, tag ? std::span(workspace.term) : v, inner, v);
  return v;
}

// The digits are below 2^49, and b^L below 2^62.
void FastPreimage::AddLow(size_t digit, const double* z, Workspace& workspace) const {
  const int64_t factor = digit + 1 == key_.gadget().drop() ? 0 : key_.base();
  for (Int128& sum : workspace.low_sums) sum = sum * factor + static_cast<int64_t>(*z++);
}

void FastPreimage::FinishLow(const GadgetVariant& variant, IntegerVector& shift, Workspace& workspace) const {
  IntegerVector& low = HasTag(variant) ? workspace.low : shift;
  const SecretArray<Int128>& sums = workspace.low_sums;
  const bool fits = std::ranges::all_of(sums, [](Int128 sum) { return sum == static_cast<int64_t>(sum); });
  uint64_t* next = low.Reset(sums.size(), fits ? 1 : 2).data();
  for (const Int128 sum : sums) {
    *next++ = static_cast<uint64_t>(sum);
    if (!fits) *next++ = static_cast<uint64_t>(sum >> 64);
  }
  // The trapdoor's workspace still holds z.
  if (HasTag(variant))
    plan_.top_perturbation.TagOf(variant)->Times(low, shift, workspace.tag_parts, workspace.modular.exact);
}

bool FastPreimage::Complete(const PreimageRequest& request, const Shares& shares, std::span<int64_t> x,
                            Workspace& workspace) const {
  const size_t degree = key_.degree();
  int64_t* bottom = &x[key_.top_columns() * degree];
  const std::span<int64_t> further = x.subspan(key_.columns() * degree);
  if (!further.empty()) {
    Rng rng = request.ExtensionStream();
    plan_.extension.Sample(rng, further);
  }
  const std::span<const int64_t> v = Syndrome(request, shares.outer, shares.inner,
                                              {reinterpret_cast<const uint64_t*>(further.data())}, workspace);
  IntegerVector& shift = workspace.shifts[0];
  packed_ ? packed_->Start(workspace.packed) : trapdoor_.Start(workspace.trapdoor);
  DrawDigits(request, v, shift, workspace, [&](size_t column, const double* z) {
    int64_t* const sums = bottom + column * degree;
    if (packed_) return packed_->Load(z, sums, workspace.packed);
    const double squares = digits_[0].kernels().add(z, degree, sums, 0, nullptr);
    trapdoor_.Load(column, z, digit_precision_, workspace.trapdoor, squares);
  });

  if (MagnitudeBits(shift) > 61) return false;
  if (packed_) {
    if (!packed_->AddTo(x, workspace.packed)) return false;
  } else {
    const std::span<const int64_t> pull = FinishProduct(digit_precision_, workspace);
    if (pull.empty()) return false;
    for (size_t m = 0; m < pull.size(); ++m) x[m] += pull[m];
  }
  AddWords(WordsOf(shift), shift.size(), {reinterpret_cast<uint64_t*>(x.data()), 1});
  return true;
}

}  // namespace offcenter::internal
