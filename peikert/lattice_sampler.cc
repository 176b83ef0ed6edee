#include "offcenter/peikert/lattice_sampler.h"

#include <bit>
#include <cmath>
#include <numbers>

#include "offcenter/peikert/lattice/stretch.h"
#include "offcenter/peikert/method_kinds.h"
#include "offcenter/peikert/methods/constant_klein/constant_klein.h"
#include "offcenter/peikert/methods/constant_time/constant_time.h"
#include "offcenter/peikert/methods/rounding/any_covariance.h"
#include "offcenter/peikert/methods/rounding/perturb_and_round.h"

namespace offcenter {
namespace {

using internal::DrawKeys;
using internal::DrawRequest;
using internal::LatticeMethod;
using internal::LatticeParameters;
using internal::MethodKind;
using std::to_string;

// With r filled in.
LatticeOptions CheckOptions(const MethodKind& kind, size_t coordinates, LatticeOptions options) {
  if (!(options.extra_radius >= 0)) throw InvalidArgument("extra_radius must be zero or more");
  internal::SmoothingOf(options);
  const CdtOptions& knobs = options.tables;
  if ((!kind.has_rounding() || options.constant_time) &&
      (options.rounding != LatticeOptions().rounding || knobs.centers ||
       knobs.lookup_bytes != CdtOptions().lookup_bytes || knobs.degree != CdtOptions().degree)) {
    throw InvalidArgument("rounding and tables do not apply to " +
                          std::string(kind.has_rounding() ? "a constant-time sampler" : kind.name()));
  }
  if (kind.has_rounding()) {
    options.r = internal::RoundingWidth(coordinates, options);
  } else if (options.r) {
    throw InvalidArgument("the " + std::string(kind.name()) + " sampler has no rounding width r");
  }
  return options;
}

Width CheckWidth(const Width& width) {
  if (width.CompareSigma(Integer(Integer(1) << 4096)) <= 0) return width;
  throw OutOfRange(width.Describe() + " is out of range: a lattice sampler takes sigma up to 2^4096");
}

// As the method sees it.
Width CheckWidth(const Width& width, const Basis& basis) {
  Width stretched = internal::Stretched(CheckWidth(width), basis);
  if (stretched.CompareSigma(Integer(Integer(1) << 4096)) <= 0) return stretched;
  throw OutOfRange(width.Describe() +
                   " is out of range: times the lattice's denominator, sigma may be at most 2^4096");
}

LatticeOptions CheckOptions(const MethodKind& kind, const Basis& basis, const LatticeOptions& options) {
  if (options.constant_time && (basis.gram() != nullptr || basis.scale() != 1)) {
    throw InvalidArgument(std::string("a constant-time sampler takes an integer basis, and no ") +
                          (basis.gram() != nullptr ? "Gram matrix" : "rational one"));
  }
  return CheckOptions(kind, basis.coordinate_count(), options);
}

// That of the stretched lattice, shrunk back and rounded up again.
Rational LeastSigmaOf(const MethodKind& kind, const Basis& basis, const LatticeOptions& options) {
  Rational least = kind.LeastSigma(basis, options);
  if (basis.scale() == 1) return least;
  const mpq_class shrunk = least.mpq() / basis.scale();
  return internal::SixDigitNumber(internal::SixDigitIndexOfRoot(shrunk * shrunk));
}

// A refusal names the caller's width, and not the stretched one.
std::unique_ptr<LatticeMethod> BuildStretched(const MethodKind& kind, const LatticeParameters& parameters,
                                              const Width& given, const internal::Tables& saved) {
  try {
    return kind.Build(parameters, saved);
  } catch (const internal::NarrowWidth&) {
    if (parameters.basis.scale() != 1)
      internal::RequireLeastSigma(given, LeastSigmaOf(kind, parameters.basis, parameters.options));
    throw;
  }
}

// The ordinary digest of a basis is of decimals, whose lengths would show.
Digest DigestOfBasis(const MethodKind& kind, const LatticeParameters& parameters) {
  return parameters.options.constant_time && !kind.has_rounding()
             ? internal::constant_klein::DigestOf(parameters.basis)
             : parameters.basis.digest();
}

// `covariance` is null, or takes the width's place.
Digest HashParameters(const MethodKind& kind, const LatticeParameters& parameters,
                      const Covariance* covariance = nullptr) {
  internal::Hasher hasher;
  const auto add_width = [&](const Width& width) { hasher.Width(width); };
  const LatticeOptions& options = parameters.options;
  hasher.Text(kind.name()).Bytes(DigestOfBasis(kind, parameters));
  if (covariance == nullptr) {
    add_width(parameters.width);
  } else {
    hasher.Text("covariance").Bytes(covariance->digest());
  }
  if (options.r) add_width(*options.r);
  hasher.Word(options.security);
  if (options.smoothing) hasher.Text("smoothing").Text(options.smoothing->ToString());
  if (options.constant_time) hasher.Text("constant time");
  return hasher.Finish();
}

LatticeOptions CheckForCovariance(const LatticeOptions& options) {
  if (options.constant_time)
    throw InvalidArgument("a constant-time sampler takes a width, and no covariance");
  return options;
}

// Builds the method, and adds the remedy to the refusal of a narrow width. Every least width is a constant
// times r, or times η where there is no r. The margin covers its rounding to six digits.
template <typename Build>
auto BuildOrAdvise(const MethodKind& kind, const Basis& basis, const LatticeOptions& given,
                   const Build& build) {
  try {
    return build();
  } catch (const internal::NarrowWidth& narrow) {
    const auto factor = [&](const Rational& epsilon) {
      const size_t count = basis.coordinate_count();
      if (!kind.has_rounding()) return internal::SmoothingParameter(count, epsilon, 64).Upper().ToDouble();
      return internal::RoundingWidth(count, {.r = given.r, .smoothing = epsilon}).ApproximateSigma();
    };
    const Rational epsilon = internal::SmoothingOf(given);
    const double greatest = factor(epsilon) / (narrow.shortfall * 1.00003);
    const auto passes = [&](const Rational& other) { return factor(other) <= greatest; };
    throw OutOfRange(narrow.what() + internal::SmoothingRemedy(epsilon, passes));
  }
}

IntegerVector* At(std::span<IntegerVector> out, size_t index) { return out.empty() ? nullptr : &out[index]; }

using BatchKeys = std::span<std::optional<Key>>;

}  // namespace

class LatticeSampler::Impl {
 public:
  Impl(LatticeAlgorithm given_algorithm, const Basis& basis, const Width& given,
       const LatticeOptions& options, const internal::Tables& saved)
      : algorithm(given_algorithm),
        kind(internal::KindOf(algorithm)),
        width(given),
        parameters{basis, CheckWidth(given, basis), CheckOptions(kind, basis, options)},
        digest(HashParameters(kind, parameters)),
        method(BuildOrAdvise(kind, basis, options, [&] {
          if (!options.constant_time) return BuildStretched(kind, parameters, given, saved);
          return kind.has_rounding() ? internal::BuildConstantTime(algorithm, parameters)
                                     : internal::constant_klein::Build(parameters);
        })) {
    if (const Cdt* rounding = method->rounding()) parameters.options.tables = rounding->options();
  }

  Impl(const Basis& basis, const Covariance& given, const Covariance& stretched,
       const LatticeOptions& options, const internal::Tables& saved)
      : algorithm(LatticeAlgorithm::kPeikert),
        kind(internal::KindOf(algorithm)),
        width(given.widest()),
        parameters{basis, CheckWidth(width, basis), CheckOptions(kind, basis, CheckForCovariance(options))},
        digest(HashParameters(kind, parameters, &stretched)),
        method(BuildOrAdvise(
            kind, basis, options,
            [&] { return internal::BuildWithCovariance(basis, stretched, parameters.options, saved); })),
        covariance(given),
        projection_gain(basis.rank() == basis.columns() ? 1 : internal::ProjectionStretch(given)) {
    parameters.options.tables = method->rounding()->options();
  }

  // Those of the draws from `first` on, where center_of(i) stands for the center of draw i.
  template <typename CenterOf>
  void VectorKeys(const DrawKeys& keys, size_t first, const CenterOf& center_of, BatchKeys out) const {
    std::array<std::array<Digest, 2>, LatticeMethod::kMaxBatch> requests;
    for (size_t j = 0; j < out.size(); ++j) requests[j] = {digest, center_of(first + j)};
    keys.From(first).ForEach(requests.data(), sizeof requests[0], out);
  }

  // The number of draws that these arguments ask for.
  size_t CountDraws(std::span<const Center> centers, LatticeDraws out, int threads) const {
    for (const Center& center : centers) {
      center.RequireDimension(parameters.basis.dimension());
      method->RequireCenter(center);
    }
    internal::RequireThreads(threads);
    const auto [vectors, coordinates, numerators] = out;
    if (is_rational && !vectors.empty() && !numerators) {
      throw InvalidArgument(
          "the basis is rational, so its vectors are no integers: call SampleRational "
          "(offcenter_lattice_sample_fractions in C), or ask for numerators or coordinates");
    }
    if (!vectors.empty() && !coordinates.empty()) {
      if (vectors.size() != coordinates.size()) {
        throw InvalidArgument("there is room for " + to_string(vectors.size()) + " vectors, but for " +
                              to_string(coordinates.size()) + " lists of coordinates");
      }
      if (!std::less()(&vectors.back(), coordinates.data()) &&
          !std::less()(&coordinates.back(), vectors.data()))
        throw InvalidArgument("the vectors and their coordinates need separate places");
    }
    const size_t count = std::max(vectors.size(), coordinates.size());
    if (centers.size() == 1 || centers.size() == count) return count;
    throw InvalidArgument("expected one center, or one for each of the " + to_string(count) + " draws, got " +
                          to_string(centers.size()));
  }

  // `find_keys(centers, first, keys)` gives the keys of the draws from `first` on, or of the second half
  // after a `perturbation`.
  template <typename FindKeys>
  void DrawAll(std::span<const Center> centers, LatticeDraws out, int threads, const FindKeys& find_keys,
               const internal::PerturbationState* perturbation = nullptr) const {
    const size_t count = std::max(out.vectors.size(), out.coordinates.size());
    std::vector<Center> stretched;
    if (is_rational) {
      for (const Center& center : centers) stretched.push_back(internal::Stretched(center, parameters.basis));
      centers = stretched;
    }
    internal::DrawInBatches(count, method->batch_size(), threads, [&](size_t first, size_t size) {
      std::array<std::optional<Key>, LatticeMethod::kMaxBatch> keys;
      std::array<DrawRequest, LatticeMethod::kMaxBatch> requests;
      find_keys(centers, first, std::span(keys).first(size));
      for (size_t j = 0, i = first; j < size; ++j, ++i) {
        const Key* key = &keys[j].value();
        requests[j] = {&centers[centers.size() == 1 ? 0 : i],
                       key,
                       key,
                       nullptr,
                       At(out.vectors, i),
                       At(out.coordinates, i)};
      }
      if (perturbation != nullptr) {
        requests[0].perturbation_key = &perturbation->key;
        requests[0].ahead = perturbation->ahead.get();
      }
      method->Draw({requests.data(), size});
    });
  }

  void Draw(std::span<const Center> centers, const DrawKeys& keys, LatticeDraws out, int threads) const {
    const auto find_keys = [&](std::span<const Center> stretched, size_t first, BatchKeys found) {
      const bool is_shared = stretched.size() == 1;
      std::array<Digest, LatticeMethod::kMaxBatch> digests;
      method->DigestEach(is_shared ? stretched : stretched.subspan(first, found.size()), digests.data());
      VectorKeys(
          keys, first, [&](size_t i) { return digests[is_shared ? 0 : i - first]; }, found);
    };
    DrawAll(centers, out, threads, find_keys, keys.perturbation());
  }

  LatticeAlgorithm algorithm;
  const MethodKind& kind;
  Width width;  // as given; that of the parameters is stretched
  LatticeParameters parameters;
  bool is_rational = parameters.basis.denominator() != 1;
  Digest digest;
  std::unique_ptr<const LatticeMethod> method;
  std::optional<Covariance> covariance;
  double projection_gain = 1;  // bounds a coordinate of a center's projection, over the center's length
};

LatticeSampler::LatticeSampler(LatticeAlgorithm algorithm, const Basis& basis, const Width& width,
                               const LatticeOptions& options)
    : LatticeSampler(internal::Tables(), algorithm, basis, width, options) {}

LatticeSampler::LatticeSampler(const internal::Tables& saved, LatticeAlgorithm algorithm, const Basis& basis,
                               const Width& width, const LatticeOptions& options) {
  const internal::NearestRounding nearest;
  impl_ = std::make_shared<const Impl>(algorithm, basis, width, options, saved);
}

LatticeSampler::LatticeSampler(const Basis& basis, const Covariance& covariance,
                               const LatticeOptions& options)
    : LatticeSampler(internal::Tables(), basis, covariance, options) {}

LatticeSampler::LatticeSampler(const internal::Tables& saved, const Basis& basis,
                               const Covariance& covariance, const LatticeOptions& options) {
  const internal::NearestRounding nearest;
  impl_ =
      std::make_shared<const Impl>(basis, covariance, internal::Stretched(covariance, basis), options, saved);
}

void LatticeSampler::SaveTables(internal::Tables& tables) const {
  const internal::NearestRounding nearest;
  impl_->method->SaveTables(tables);
}

void LatticeSampler::RequireLimits(LatticeAlgorithm algorithm, const BasisShape& shape,
                                   const std::optional<Width>& width, const LatticeOptions& options) {
  const internal::NearestRounding nearest;
  const MethodKind& kind = internal::KindOf(algorithm);
  Basis::RequireSize(shape.rank, shape.columns, shape.degree);
  if (width) CheckWidth(*width);
  const LatticeOptions checked = CheckOptions(kind, shape.rank * shape.degree, options);
  if (!kind.has_rounding()) {
    if (width && options.constant_time) internal::constant_klein::RequireSizes(shape, checked);
    return;
  }
  if (width && options.constant_time)
    internal::RequireConstantTimeSizes(shape.rank, shape.columns, shape.degree, *width, checked);
  internal::RequireFactorableSize(shape.rank, shape.degree);
}

Rational LatticeSampler::LeastSigma(LatticeAlgorithm algorithm, const Basis& basis,
                                    const LatticeOptions& options) {
  const internal::NearestRounding nearest;
  const MethodKind& kind = internal::KindOf(algorithm);
  return LeastSigmaOf(kind, basis, CheckOptions(kind, basis, options));
}

Rational LatticeSampler::LeastScale(const Basis& basis, const Covariance& covariance,
                                    const LatticeOptions& options) {
  const internal::NearestRounding nearest;
  const MethodKind& kind = internal::KindOf(LatticeAlgorithm::kPeikert);
  return internal::LeastScale(basis, internal::Stretched(covariance, basis),
                              *CheckOptions(kind, basis, options).r);
}

void LatticeSampler::Sample(const Center& center, Rng& rng, IntegerVector& out) const {
  Sample(center, rng, {&out, 1});
}

IntegerVector LatticeSampler::Sample(const Center& center, Rng& rng) const {
  IntegerVector out;
  Sample(center, rng, out);
  return out;
}

std::vector<Rational> LatticeSampler::SampleRational(const Center& center, Rng& rng) const {
  IntegerVector numerators;
  SampleEach({&center, 1}, rng, {.vectors = {&numerators, 1}, .numerators = true});
  std::vector<Rational> vector;
  vector.reserve(numerators.size());
  for (size_t i = 0; i < numerators.size(); ++i) vector.emplace_back(numerators[i], basis().denominator());
  return vector;
}

void LatticeSampler::Sample(const Center& center, Rng& rng, std::span<IntegerVector> out, int threads) const {
  SampleEach({&center, 1}, rng, {out}, threads);
}

void LatticeSampler::SampleEach(std::span<const Center> centers, Rng& rng, LatticeDraws out,
                                int threads) const {
  impl_->Draw(centers, DrawKeys::Fresh(rng, impl_->CountDraws(centers, out, threads)), out, threads);
}

void LatticeSampler::Draw(std::span<const Center> centers, const DrawKeys& keys, LatticeDraws out) const {
  impl_->CountDraws(centers, out, 1);
  impl_->Draw(centers, keys, out, 1);
}

void LatticeSampler::SampleDerandomized(const Center& center, const Key& key, IntegerVector& out) const {
  SampleEachDerandomized({&center, 1}, key, {{&out, 1}});
}

void LatticeSampler::SampleEachDerandomized(std::span<const Center> centers, const Key& key, LatticeDraws out,
                                            int threads) const {
  impl_->CountDraws(centers, out, threads);
  if (std::ranges::any_of(centers, &Center::is_coset)) {
    throw InvalidArgument(
        "this call gives a coset one answer for each representative, and two reveal a short vector. For a "
        "new seed, call SampleCosetDerandomized (sample_coset_derandomized in Python, "
        "offcenter_lattice_coset_derandomized in C). If this seed has answered cosets already, keep those "
        "answers: draw around the center -c with this call, and add c");
  }
  impl_->Draw(centers, DrawKeys::Derandomized(key), out, threads);
}

void LatticeSampler::SampleCosetDerandomized(const Center& coset, const Key& key, IntegerVector& out) const {
  SampleEachCosetDerandomized({&coset, 1}, key, {{&out, 1}});
}

// Every method rounds by inversion, so under fixed randomness a shift of the center by a lattice vector
// shifts the draw by as much. A coset's draw under a key that ignores the center is thus the same for all its
// representatives. That draw is never shown, and stands for the coset in the key of the answer.
void LatticeSampler::SampleEachCosetDerandomized(std::span<const Center> cosets, const Key& key,
                                                 LatticeDraws out, int threads) const {
  const size_t count = impl_->CountDraws(cosets, out, threads);
  if (!std::ranges::all_of(cosets, &Center::is_coset))
    throw InvalidArgument("this call takes cosets, and not centers");
  std::vector<IntegerVector> room(out.vectors.empty() ? count : 0);
  const std::span<IntegerVector> reduced = out.vectors.empty() ? room : out.vectors;
  const Key reducing = key.Derive("coset representative", impl_->digest, 0);
  impl_->DrawAll(cosets, {reduced}, threads, [&](auto /*centers*/, size_t /*first*/, BatchKeys keys) {
    std::ranges::fill(keys, reducing);
  });
  const auto digest_of = [&](size_t i) {
    reduced[i].Narrow();
    const std::span<const uint64_t> words = reduced[i].data();
    internal::Hasher hasher;
    hasher.Text("coset").Bytes({reinterpret_cast<const uint8_t*>(words.data()), words.size_bytes()});
    return hasher.Finish();
  };
  impl_->DrawAll(cosets, out, threads, [&](auto /*centers*/, size_t first, BatchKeys keys) {
    impl_->VectorKeys(DrawKeys::Derandomized(key), first, digest_of, keys);
  });
}

Perturbation LatticeSampler::Perturb(Rng& rng) const {
  return internal::Perturb(rng, impl_->digest, [&](const Key& key) { return impl_->method->DrawAhead(key); });
}

void LatticeSampler::Sample(const Center& center, Perturbation perturbation, IntegerVector& out) const {
  Complete(center, std::move(perturbation), {{&out, 1}});
}

void LatticeSampler::Complete(const Center& center, Perturbation perturbation, LatticeDraws out) const {
  const Perturbation used = std::move(perturbation);
  const DrawKeys keys = DrawKeys::Completing(used, impl_->digest);
  if (impl_->CountDraws({&center, 1}, out, 1) != 1) throw InvalidArgument("a perturbation serves one draw");
  impl_->Draw({&center, 1}, keys, out, 1);
}

// A coordinate of v - c is subgaussian with parameter σ, up to a factor of ((1 + ε)/(1 - ε))³ < 2 in
// probability, so all mN lie within σ·√(2·ln(4mN·2^λ)) but for a chance below 2^-λ. With fewer rows than
// columns, c stands for its projection and a coset lies around the rest; neither is longer than c, in the
// covariance's own norm.
bool LatticeSampler::FitsInt64(const Center& center) const {
  center.RequireDimension(basis().dimension());
  const bool is_square = basis().rank() == basis().columns();
  double offset = 0;
  if (center.is_secret()) {
    const double length = is_square ? 1 : std::sqrt(static_cast<double>(basis().dimension()));
    if (!is_square || !center.is_coset()) offset = std::ldexp(length, options().center_bits);
  } else if (!is_square) {
    for (const double coordinate : center.high()) offset += coordinate * coordinate;
    if (offset > 0) offset = std::sqrt(offset) * impl_->projection_gain;
  } else if (!center.is_coset()) {
    for (const double coordinate : center.high()) offset = std::max(offset, std::abs(coordinate));
  }
  const int bits = security() + 2 + static_cast<int>(std::bit_width(basis().dimension()));
  if (impl_->is_rational && offset > 0) offset *= Rational(basis().denominator()).ToDouble();
  const double sigma = impl_->parameters.width.ApproximateSigma() * basis().spread();
  return (offset + sigma * std::sqrt(2 * std::numbers::ln2 * bits)) * 1.001 < 0x1p63;
}

const Cdt& LatticeSampler::rounding() const {
  if (const Cdt* cdt = impl_->method->rounding()) return *cdt;
  if (impl_->kind.has_rounding()) throw InvalidArgument("a constant-time sampler has no rounding CDT");
  throw InvalidArgument("the " + std::string(impl_->kind.name()) + " sampler has no rounding CDT and no r");
}

LatticeAlgorithm LatticeSampler::algorithm() const { return impl_->algorithm; }
const Basis& LatticeSampler::basis() const { return impl_->parameters.basis; }
const Width& LatticeSampler::width() const { return impl_->width; }
const std::optional<Covariance>& LatticeSampler::covariance() const { return impl_->covariance; }
const LatticeOptions& LatticeSampler::options() const { return impl_->parameters.options; }
int LatticeSampler::security() const { return options().security; }
const Width& LatticeSampler::r() const { return options().r ? *options().r : rounding().width(); }
Rational LatticeSampler::least_sigma() const { return LeastSigma(algorithm(), basis(), options()); }
const Digest& LatticeSampler::digest() const { return impl_->digest; }
Digest LatticeSampler::basis_digest() const { return DigestOfBasis(impl_->kind, impl_->parameters); }
Guarantee LatticeSampler::guarantee() const { return impl_->method->guarantee(); }
double LatticeSampler::fallback_log2() const { return impl_->method->fallback_log2(); }
int LatticeSampler::perturbation_log2() const { return impl_->method->perturbation_log2(); }
size_t LatticeSampler::table_bytes() const { return impl_->method->table_bytes(); }

LatticeSampler::SlowSteps LatticeSampler::slow_steps() const {
  return {impl_->method->ball_roundings, impl_->method->flint_products};
}

}  // namespace offcenter
