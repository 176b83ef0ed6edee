#include "offcenter/peikert/methods/constant_klein/route.h"

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

#include "offcenter/peikert/methods/constant_time/flush_subnormals.h"
#include "offcenter/peikert/methods/klein/ball_factors.h"
#include "offcenter/sampler/core/salsa20.h"
#include "offcenter/sampler/secret/words.h"

namespace offcenter::internal::constant_klein {
namespace {

// For a number below 2^51.
uint64_t NearestWord(double value) {
  return std::bit_cast<uint64_t>(value + kUnitMagic) - std::bit_cast<uint64_t>(kUnitMagic);
}

}  // namespace

// Draws as many vectors at once as its kernels have lanes. A lane without a request works on what it had
// before.
class Route::Worker {
 public:
  Worker(const Route& route, const Variant& variant)
      : route_(route),
        factors_(route.factors_),
        kernels_(variant.kernels),
        inverse_(variant.plain.inverse),
        rank_(factors_.shape.rank),
        columns_(factors_.shape.columns),
        degree_(factors_.shape.degree),
        size_(degree_ * kernels_.lanes),
        // One more line keeps the lanes apart in the cache.
        lane_step_(KeystreamSize(sizeof(uint64_t) * rank_ * degree_) / sizeof(uint64_t) + RowDraw::kSpare +
                   8),
        words_(lane_step_ * kernels_.lanes),
        integers_(words_.size()),
        memory_(2 * size_ * (2 + columns_ + rank_)) {
    terms_.reserve(columns_ + rank_);
  }

  Requests Draw(std::span<const DrawRequest> requests) {
    ReadRandomness(requests);
    const size_t loaded = LoadCenters(requests);
    for (size_t i = rank_; i-- > 0;) DrawRow(requests, i, loaded);
    if (std::ranges::any_of(requests, [](const DrawRequest& request) { return request.vector != nullptr; }))
      Multiply(requests);
    Requests done;
    // Safe: whatever the basis and the center, it is 0 but for the reported chance of at most 2^-40.
    for (size_t lane = 0; lane < requests.size(); ++lane)
      done[lane] = !secret_word::Reveal(undecided_[lane] >> 63);
    return done;
  }

 private:
  double* Array(size_t index) { return &memory_[2 * size_ * index]; }
  double* Coefficients() { return Array(0); }
  Tree tree() { return {degree_ / 2, route_.tables_.roots.From(0, 0), Array(1)}; }
  double* CenterSlots(size_t j) { return Array(2 + j); }
  double* ZSlots(size_t i) { return Array(2 + columns_ + i); }

  void ReadRandomness(std::span<const DrawRequest> requests) {
    const size_t size = KeystreamSize(OffsetTable::kLeadingBytes * rank_ * degree_);
    for (size_t lane = 0; lane < requests.size(); ++lane) {
      auto* const bytes = reinterpret_cast<uint8_t*>(&words_[lane * lane_step_]);
      const uint64_t ties = route_.tables_.integers.Draw(*requests[lane].perturbation_key, bytes,
                                                         &integers_[lane * lane_step_]);
      undecided_[lane] = ties | (0 - ties);
      Salsa20(*requests[lane].rounding_key, 0, kRoundingBlock, {bytes, size});
    }
  }

  // Returns how many polynomials there are before the zeros that are no secret.
  size_t LoadCenters(std::span<const DrawRequest> requests) {
    const size_t lanes = kernels_.lanes;
    size_t zero_from = 0;
    bool has_low = false;
    for (const DrawRequest& request : requests) {
      zero_from = std::max(zero_from, request.center->zero_from());
      has_low = has_low || !request.center->low().empty();
    }
    double* const high = Coefficients();
    double* const low = high + size_;
    size_t j = 0;
    for (size_t first = 0; first < zero_from; ++j, first += degree_) {
      if (requests.size() < lanes) std::fill_n(high, size_, 0);
      if (has_low) std::fill_n(low, size_, 0);
      for (size_t lane = 0; lane < requests.size(); ++lane) {
        const Center& center = *requests[lane].center;
        const auto spread = [&](auto values, double* to) {
          for (size_t t = 0; t < degree_; ++t) to[t * lanes + lane] = static_cast<double>(values[first + t]);
        };
        if (center.is_secret()) {
          spread(center.secret_words(), high);
        } else if (center.high().empty()) {
          for (size_t t = 0; t < degree_; ++t) high[t * lanes + lane] = 0;
        } else {
          spread(center.high(), high);
          if (!center.low().empty()) spread(center.low(), low);
        }
      }
      kernels_.forward(tree(), high, has_low ? low : nullptr, route_.plan_.center_magic, CenterSlots(j));
    }
    return j;
  }

  void DrawRow(std::span<const DrawRequest> requests, size_t i, size_t loaded) {
    const double magic = route_.plan_.magics[i];
    terms_.clear();
    for (size_t j = 0; j < loaded; ++j)
      terms_.push_back({CenterSlots(j), factors_.center.From(2 * (j * rank_ + i), 0)});
    for (size_t j = i + 1; j < rank_; ++j)
      terms_.push_back({ZSlots(j), factors_.feedback.From(j * (j - 1) + 2 * i, 0)});
    kernels_.combine(degree_ / 2, terms_, magic, ZSlots(i));

    const size_t row = rank_ - 1 - i;
    const bool keeps = std::ranges::any_of(
        requests, [](const DrawRequest& request) { return request.coordinates != nullptr; });
    kernels_.draw(tree(),
                  {&route_.tables_.offsets, route_.tables_.margin, magic, factors_.weights.From(row, 0),
                   factors_.spreads.From(row, 0), &words_[row * degree_], &integers_[row * degree_],
                   lane_step_, keeps ? Coefficients() : nullptr, undecided_.data()},
                  ZSlots(i));
    if (keeps) WriteCoordinates(requests, i);
  }

  void WriteCoordinates(std::span<const DrawRequest> requests, size_t i) {
    for (size_t step = powers_.size(); step < degree_; ++step)
      powers_.push_back(klein::CoordinateAt(step, degree_, 1));
    for (size_t lane = 0; lane < requests.size(); ++lane) {
      if (requests[lane].coordinates == nullptr) continue;
      if (i + 1 == rank_) outputs_[lane] = requests[lane].coordinates->Reset(rank_ * degree_, 1).data();
      for (size_t step = 0; step < degree_; ++step)
        outputs_[lane][i * degree_ + powers_[step]] =
            NearestWord(Coefficients()[step * kernels_.lanes + lane]);
    }
  }

  void Multiply(std::span<const DrawRequest> requests) {
    outputs_ = {};
    for (size_t lane = 0; lane < requests.size(); ++lane) {
      IntegerVector* const vector = requests[lane].vector;
      outputs_[lane] = vector != nullptr ? vector->Reset(columns_ * degree_, 1).data() : nullptr;
    }
    double* const sum = Coefficients() + size_;
    for (size_t j = 0, first = 0; j < columns_; ++j, first += degree_) {
      terms_.clear();
      for (size_t i = 0; i < rank_; ++i)
        terms_.push_back({ZSlots(i), factors_.basis.From(2 * (i * columns_ + j), 0)});
      kernels_.combine_plainly(degree_ / 2, terms_, sum);
      inverse_(tree(), sum, Coefficients());
      kernels_.round(Coefficients(), degree_, outputs_.data());
      for (size_t lane = 0; lane < requests.size(); ++lane) {
        if (outputs_[lane] == nullptr) continue;
        const size_t degree = degree_;
        uint64_t* const out = std::exchange(outputs_[lane], outputs_[lane] + degree);
        const Center& center = *requests[lane].center;
        if (!center.is_coset() || first >= center.zero_from()) continue;
        if (center.is_secret()) {
          const int64_t* const point = &center.secret_words()[first];
          for (size_t t = 0; t < degree; ++t) out[t] -= static_cast<uint64_t>(point[t]);
        } else {
          for (size_t t = 0; t < degree; ++t) out[t] -= NearestWord(center.high()[first + t]);
        }
      }
    }
  }

  const Route& route_;
  const Factors& factors_;
  const Kernels kernels_;
  decltype(klein::RingKernels::inverse) inverse_;
  const size_t rank_;
  const size_t columns_;
  const size_t degree_;
  const size_t size_;  // of the coefficients of one polynomial, in all lanes
  const size_t lane_step_;
  SecretArray<uint64_t> words_;
  SecretArray<uint64_t> integers_;
  SecretArray<double> memory_;
  std::vector<SlotTerm> terms_;
  std::vector<size_t> powers_;
  std::array<uint64_t, klein::kMaxLanes> undecided_ = {};
  std::array<uint64_t*, klein::kMaxLanes> outputs_ = {};
};

Route::Route(const PublicTables& tables, Factors factors, Plan plan)
    : tables_(tables),
      factors_(std::move(factors)),
      plan_(std::move(plan)),
      variants_{Variant(factors_.shape.degree, false), Variant(factors_.shape.degree, true)} {}

Route::~Route() = default;

Route::Variant::Variant(size_t degree, bool lane_for_each)
    : kernels(Kernels::Choose(degree, lane_for_each)),
      plain(klein::RingKernels::Choose(klein::Arithmetic::kPlain, lane_for_each)) {}

Requests Route::Draw(std::span<const DrawRequest> requests) const {
  const FlushSubnormals flush;
  Requests done;
  for (size_t first = 0; first < requests.size();) {
    const size_t left = requests.size() - first;
    const Variant& variant = variants_[2 * left > batch_size() ? 1 : 0];
    const auto worker = variant.workers.Borrow([&] { return std::make_unique<Worker>(*this, variant); });
    const size_t count = std::min(left, variant.kernels.lanes);
    done |= (*worker)->Draw(requests.subspan(first, count)) << first;
    first += count;
  }
  return done;
}

}  // namespace offcenter::internal::constant_klein
