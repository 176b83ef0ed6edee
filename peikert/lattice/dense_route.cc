// The error bound. Each of the three products has the radius of ring/dense/fixed_factor.h, which follows from
// the bits of its rows alone. Those of c and x are measured. Those of z are guessed, and a draw stands only
// if its z has no more. Adding up three rests below 4 costs less than 2^-48.
#include "offcenter/peikert/lattice/dense_route.h"

#include <array>
#include <bit>
#include <cmath>
#include <utility>

namespace offcenter::internal {
namespace {

using dense::FixedFactor;
using dense::Range;

// Of C, A and K.
using Bits = std::array<long, 3>;
constexpr long kAbsent = -(1L << 20);

constexpr double kUsualBudget = 1.0 / (1L << -kUsualBudgetLog2);
constexpr double kLeastBudget = 0x1p-44;

long BitsOf(const Center& center, IntegerVector& scratch) {
  // The exponents are ordered as the bits are, and a loop over those is vector code.
  uint32_t greatest = 0;
  for (const double value : center.high().first(center.zero_from()))
    greatest = std::max(greatest, static_cast<uint32_t>(std::bit_cast<uint64_t>(value) >> 52) & 0x7ff);
  if (greatest < 0x7ff) return std::max(static_cast<long>(greatest) - 1022, 0L);
  const Center::FixedPoint fixed = center.ToFixedPoint(0, scratch);
  return MagnitudeBits(*fixed.values) - fixed.fraction_bits + 1;
}

}  // namespace

struct DenseRoute::Stage {
  explicit Stage(DenseFactors given) : factors(std::move(given)), precision(factors.center.precision()) {
    for (size_t i = 0; i < terms.size(); ++i) {
      if (const dense::Matrix* whole = matrices[i].matrix)
        terms[i].emplace([whole](size_t cut) { return whole->At(cut); });
    }
  }

  long Deficit(const Bits& bits, double budget) const {
    long deficit = 0;
    for (size_t i = 0; i < terms.size(); ++i) {
      if (const dense::Matrix* whole = matrices[i].matrix)
        deficit = std::max(deficit, FixedFactor::Deficit(whole->radius(), whole->rows(), bits[i], budget));
    }
    return deficit;
  }

  DenseFactors factors;
  size_t precision;
  std::array<DenseTerm, 3> matrices = TermsOf(factors);
  std::array<std::optional<FixedFactor>, 3> terms;
};

struct DenseRoute::Workspace {
  std::unique_ptr<DenseRounding> rounding;
  DenseBatch batch = {};
  // The products take their turns in its rows and its sum.
  Product::Workspace product = {};
  std::array<IntegerVector, LatticeMethod::kMaxBatch> z = {};
  IntegerVector scratch = {};
};

// One try at a batch.
class DenseRoute::Attempt {
 public:
  Attempt(const DenseRoute& route, std::span<const DrawRequest> requests, Workspace& workspace)
      : route_(route),
        problem_(route.problem_),
        requests_(requests),
        work_(workspace),
        batch_(workspace.batch),
        rows_(workspace.product.dense_rows),
        sum_(workspace.product.dense_sum),
        steps_{0, problem_.order.size()} {}

  // The budget may rise to `loosest`, if that spares new factors. `spare_bits` are added to the guess at z.
  Requests Run(double budget, double loosest, long spare_bits, std::atomic<uint64_t>& flint_products) {
    work_.rounding->Start(requests_);
    if (!Plan(budget, loosest, spare_bits)) return {};
    if (cuts_[0] != nullptr) AddCenters(*cuts_[0]);
    AddPerturbations();
    if (cuts_[2] == nullptr) {
      work_.rounding->Round(steps_, radius_, batch_);
    } else {
      rows_.Start({batch_.lanes, steps_.end}, bits_[2], 0, cuts_[2]->precision());
      sum_.Start(rows_, cuts_[2]->factor());
      RoundWithFeedback(steps_);
    }
    flint_products += Write();
    return batch_.standing;
  }

 private:
  void Measure(long spare_bits) {
    const auto is_shared = [&](const DrawRequest& request) { return request.center == requests_[0].center; };
    centers_ = std::ranges::all_of(requests_, is_shared) ? 1 : requests_.size();
    for (size_t lane = 0; lane < requests_.size(); ++lane) {
      const Center& center = *requests_[lane].center;
      if (lane < centers_ && center.zero_from() > 0)
        bits_[0] = std::max(bits_[0], BitsOf(center, work_.scratch));
      bits_[1] =
          std::max(bits_[1], MagnitudeBits(work_.rounding->Perturbation(lane)) - problem_.fraction_bits);
    }
    const DenseFactors& first = route_.first_->factors;
    bits_[2] = std::max({first.z_bits, bits_[0] + first.reach_bits, 1L}) + spare_bits;
  }

  // Chooses the precisions, and clears the batch.
  bool Plan(double budget, double loosest, long spare_bits) {
    Measure(spare_bits);
    stage_ = route_.first_;
    for (long deficit = 0; (deficit = stage_->Deficit(bits_, budget)) > 0;) {
      if (const double reached = std::ldexp(budget, static_cast<int>(deficit)); reached <= loosest) {
        budget = reached;
        break;
      }
      stage_ = route_.Improve(*stage_, deficit);
      if (!stage_) return false;
    }
    radius_ = 0x1p-48;
    long whole_bits = std::max(40L, stage_->terms[1] ? 0 : bits_[1]);
    for (size_t i = 0; i < cuts_.size(); ++i) {
      if (!stage_->terms[i] || bits_[i] == kAbsent) continue;
      cuts_[i] = stage_->terms[i]->For(bits_[i], budget);
      if (cuts_[i] == nullptr) return false;
      radius_ += cuts_[i]->Radius(bits_[i]);
      whole_bits = std::max(whole_bits, cuts_[i]->BitsOfProduct(bits_[i]));
    }
    radius_ = radius_ * 1.001 + problem_.extra_radius;

    batch_.lanes = requests_.size();
    // An odd number of cache lines lets the lanes spread over the whole cache.
    batch_.stride = (steps_.end + 7) / 8 * 8 | 8;
    batch_.width = (whole_bits + 2) / 64 + 1;
    batch_.wholes.assign(batch_.lanes * batch_.stride * batch_.width, 0);
    batch_.rests.assign(batch_.lanes * batch_.stride, 0);
    batch_.standing = ~Requests() >> (Requests().size() - batch_.lanes);
    return true;
  }

  // Adds the rows' product to as many lanes.
  void AddProduct(const FixedFactor::Cut& cut, size_t lanes, Range depth) {
    sum_.Start(rows_, cut.factor());
    sum_.Add(rows_, cut.factor(), depth, steps_);
    for (size_t lane = 0; lane < lanes; ++lane)
      sum_.Split(lane, steps_, batch_.WholeAt(lane, 0), batch_.RestAt(lane, 0));
  }

  // No Window reads below these fraction bits.
  void AddCenters(const FixedFactor::Cut& cut) {
    const long fraction_bits = std::max(dense::BitsOfDigits(cut.precision()) + 64 - bits_[0], 0L);
    rows_.Start({centers_, problem_.basis.dimension()}, bits_[0], fraction_bits, cut.precision());
    Range depth;
    for (size_t lane = 0; lane < centers_; ++lane) {
      const Center& center = *requests_[lane].center;
      if (center.zero_from() == 0) continue;
      depth.end = std::max(depth.end, center.zero_from());
      if (cut.precision() == 0 && bits_[0] < 900) {
        rows_.Set(lane, center.high().first(center.zero_from()));
      } else {
        const Center::FixedPoint fixed = center.ToFixedPoint(fraction_bits, work_.scratch);
        rows_.Set(lane, {0, center.zero_from()}, WordsOf(*fixed.values), fixed.fraction_bits);
      }
    }
    AddProduct(cut, centers_, depth);
    for (size_t lane = centers_; lane < batch_.lanes; ++lane) {
      std::copy_n(batch_.wholes.data(), steps_.end * batch_.width, batch_.WholeAt(lane, 0).data);
      std::copy_n(batch_.rests.data(), steps_.end, batch_.RestAt(lane, 0));
    }
  }

  void AddPerturbations() {
    const FixedFactor::Cut* cut = cuts_[1];
    if (cut != nullptr)
      rows_.Start({batch_.lanes, steps_.end}, bits_[1], problem_.fraction_bits, cut->precision());
    for (size_t lane = 0; lane < batch_.lanes; ++lane) {
      const IntegerVector& x = work_.rounding->Perturbation(lane);
      const Words words = WordsOf(x);
      if (cut != nullptr) {
        rows_.Set(lane, {0, x.size()}, words, problem_.fraction_bits);
      } else {
        AddWords(words, x.size(), batch_.WholeAt(lane, 0));
      }
    }
    if (cut != nullptr) AddProduct(*cut, batch_.lanes, steps_);
  }

  // By halves, down to one panel. That keeps within the pieces that Sum::Roundoff allows.
  void RoundWithFeedback(Range steps) {
    const dense::Factor& feedback = cuts_[2]->factor();
    if (steps.size() > std::max(dense::kPanel, problem_.group)) {
      const size_t middle = steps.first + std::bit_floor(steps.size() - 1);
      RoundWithFeedback({steps.first, middle});
      if (batch_.standing.none()) return;
      sum_.Add(rows_, feedback, {steps.first, middle}, {middle, steps.end});
      return RoundWithFeedback({middle, steps.end});
    }
    for (size_t first = steps.first; first < steps.end; first += problem_.group) {
      const Range group = {first, first + problem_.group};
      for (size_t lane = 0; lane < batch_.lanes; ++lane)
        sum_.Split(lane, group, batch_.WholeAt(lane, first), batch_.RestAt(lane, first));
      work_.rounding->Round(group, radius_, batch_);
      for (size_t lane = 0; lane < batch_.lanes; ++lane)
        rows_.Set(lane, group, batch_.WholeAt(lane, first), 0);
      if (group.end < steps.end) sum_.Add(rows_, feedback, group, {group.end, steps.end});
    }
  }

  // A z with too many bits has gone into the rows modulo a power of two, and the first such is right.
  size_t Write() {
    std::array<Product::Job, LatticeMethod::kMaxBatch> jobs;
    size_t count = 0;
    for (size_t lane = 0; lane < batch_.lanes; ++lane) {
      const Words drawn = batch_.WholeAt(lane, 0);
      const long bits = MagnitudeBits(drawn, steps_.end);
      if (cuts_[2] != nullptr && bits > bits_[2]) batch_.standing[lane] = false;
      if (!batch_.standing[lane]) continue;
      const DrawRequest& request = requests_[lane];
      const size_t width = bits / 64 + 1;
      uint64_t* z = (request.coordinates != nullptr ? *request.coordinates : work_.z[lane])
                        .Reset(steps_.end, width)
                        .data();
      const size_t* order = problem_.order.data();
      for (size_t w = 0; w < width; ++w) {
        for (size_t step = 0; step < steps_.end; ++step)
          z[order[step] * width + w] = drawn.data[step * drawn.width + w];
      }
      if (request.vector != nullptr) jobs[count++] = {{z, width}, request.vector};
    }
    if (count == 0) return 0;
    const size_t by_flint =
        route_.product_.MultiplyEach(std::span(jobs).first(count), std::max(bits_[0], 0L), work_.product);
    for (size_t lane = 0; lane < batch_.lanes; ++lane) {
      IntegerVector* vector = requests_[lane].vector;
      if (!batch_.standing[lane] || vector == nullptr) continue;
      if (requests_[lane].center->is_coset()) Subtract(*requests_[lane].center, *vector);
      if (vector->words() > 1) vector->Narrow();
    }
    return by_flint;
  }

  void Subtract(const Center& coset, IntegerVector& vector) const {
    // The same size keeps the values.
    const MutableWords words = {vector.Reset(vector.size(), vector.words()).data(), vector.words()};
    if (words.width == 1 && bits_[0] <= 51) {
      const std::span<const double> values = coset.high().first(coset.zero_from());
      for (size_t m = 0; m < values.size(); ++m)
        words.data[m] -= static_cast<uint64_t>(dense::NearestInteger(values[m]));
      return;
    }
    const IntegerVector& values = *coset.ToFixedPoint(0, work_.scratch).values;
    SubtractWords(WordsOf(values), coset.zero_from(), words);
  }

  const DenseRoute& route_;
  const Problem& problem_;
  std::span<const DrawRequest> requests_;
  Workspace& work_;
  DenseBatch& batch_;
  dense::Rows& rows_;
  dense::Sum& sum_;
  Range steps_;
  size_t centers_ = 0;  // 1 if all lanes share one
  Bits bits_ = {kAbsent, kAbsent, kAbsent};
  std::shared_ptr<const Stage> stage_;
  std::array<const FixedFactor::Cut*, 3> cuts_ = {};
  double radius_ = 0;
};

// A matrix then takes at most 2 GiB.
bool DenseRoute::IsAffordable(const Basis& basis, size_t precision) {
  return precision <= dense::kMaxPrecision &&
         (precision + 1) * basis.coordinate_count() * basis.dimension() <= size_t{1} << 28;
}

long DenseRoute::UsualDeficit(const DenseFactors& factors) {
  long deficit = 0;
  for (const auto& [matrix, radius_log2] : TermsOf(factors)) {
    if (matrix != nullptr) deficit = std::max(deficit, matrix->radius().bits() + 1 - radius_log2);
  }
  return deficit;
}

DenseRoute::DenseRoute(Problem problem, DenseFactors factors)
    : problem_(std::move(problem)),
      product_(problem_.basis.transposed(), nullptr),
      first_(std::make_shared<const Stage>(std::move(factors))) {
  // A trial draw around the origin, so that the first true one builds no tables.
  const Key key = Key::FromNumber(0);
  const Center origin;
  IntegerVector vector;
  DrawRequest request = {&origin, &key, &key, nullptr, &vector, nullptr};
  std::atomic<uint64_t> unread = 0;
  Draw({&request, 1}, &request, unread);
}

DenseRoute::~DenseRoute() = default;

std::shared_ptr<const DenseRoute::Stage> DenseRoute::Improve(const Stage& stage, long deficit) const {
  return best_.With([&](std::shared_ptr<const Stage>& best) -> std::shared_ptr<const Stage> {
    if (best && best->precision > stage.precision) return best;
    // With some to spare, as the next center may be a little larger.
    for (size_t next = stage.precision + dense::DigitsOfBits(deficit + 10);
         IsAffordable(problem_.basis, next); next *= 2) {
      if (std::optional<DenseFactors> factors = problem_.solve(next))
        return best = std::make_shared<const Stage>(*std::move(factors));
    }
    return nullptr;
  });
}

// A vector stays open with a chance of twice its radius for each coordinate.
std::span<const DrawRequest> DenseRoute::Draw(std::span<const DrawRequest> requests, DrawRequest* room,
                                              std::atomic<uint64_t>& flint_products) const {
  const auto workspace = workspaces_.Borrow([this] { return Workspace{problem_.make_rounding()}; });
  long spare_bits = 0;
  const double first = 0x1p-8 / static_cast<double>(problem_.order.size());
  for (const double budget : {first, kUsualBudget, kLeastBudget}) {
    const double loosest = budget == kUsualBudget ? first / 16 : budget;
    const Requests done =
        Attempt(*this, requests, *workspace).Run(budget, loosest, spare_bits, flint_products);
    requests = StillOpen(requests, done, room);
    if (requests.empty() || problem_.extra_radius > budget) break;
    spare_bits = 3 * spare_bits + 4;
  }
  return requests;
}

bool DenseRoute::Save(Tables& tables) const {
  const long deficit = UsualDeficit(first_->factors);
  if (deficit <= 0 || first_->factors.is_saved) return SaveDenseFactors(first_->factors, tables);
  const std::optional<DenseFactors> better =
      FirstFactors(problem_.basis, first_->precision + dense::DigitsOfBits(deficit), problem_.solve, 0);
  return better && SaveDenseFactors(*better, tables);
}

size_t DenseRoute::batch_size() const {
  return std::clamp<size_t>((size_t{1} << 18) / problem_.basis.dimension(), 1, LatticeMethod::kMaxBatch);
}

size_t DenseRoute::table_bytes() const {
  size_t bytes = product_.table_bytes();
  for (size_t i = 0; i < first_->terms.size(); ++i) {
    if (first_->terms[i]) bytes += first_->matrices[i].matrix->bytes() + first_->terms[i]->bytes();
  }
  return bytes;
}

}  // namespace offcenter::internal
