#include "offcenter/check/gadget_check.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <unordered_map>

#include "offcenter/check/gadget_moments.h"
#include "offcenter/check/gadget_tags.h"
#include "offcenter/check/gadget_trace.h"
#include "offcenter/peikert/gadget/singular_values.h"
#include "offcenter/peikert/gadget/widths.h"
#include "offcenter/peikert/trapdoor/trapdoor.h"
#include "offcenter/peikert/trapdoor/verify.h"
#include "offcenter/ring/residues.h"
#include "offcenter/sampler/core/modulus.h"

namespace offcenter {
namespace {

using internal::Finding;
using std::to_string;

constexpr size_t kRememberedTargets = size_t{1} << 20;

uint64_t Fingerprint(internal::Hasher& hasher) {
  return std::bit_cast<std::array<uint64_t, 4>>(hasher.Finish())[0];
}

double CheckedSigma(const Width& width) {
  RequireSigmaIn(width, "a check", "0.1", "2^128");
  return width.ApproximateSigma();
}

// With the first width, as a sampler under the key's own parameters would take it.
GadgetWidths WithFirstWidth(const GadgetMatrix& key, GadgetWidths widths) {
  internal::RequireGadgetTerms(key.gadget(), {.parameters = {.first_width = widths.first}});
  if (!widths.first) widths.first = key.gadget().drop() == 0 ? widths.top : key.parameters().first_width;
  if (widths.first) return widths;
  const internal::WidthRules rules(key, internal::OptionsOf(key.parameters()));
  rules.Least(Integer(1), {widths.bottom, std::nullopt});  // refuses a bottom width that no sampler takes
  widths.first = Width::Sigma(rules.FirstSigma(widths));
  return widths;
}

}  // namespace

class GadgetCheck::Impl {
 public:
  Impl(const GadgetMatrix& key, const GadgetKey* secret, const GadgetWidths& widths)
      : key_(key), widths_(widths), sigmas_{0, CheckedSigma(widths.top), CheckedSigma(widths.bottom)} {
    widths_ = WithFirstWidth(key, widths);
    sigmas_.first = CheckedSigma(widths_.first.value());
    if (key.gadget().drop() > 0) tags_.emplace(key.ring(), key.rank());
    if (secret != nullptr) {
      singular_ = 1.001 * std::sqrt(internal::SingularValues(secret->gram()).EstimateLargest());
      trace_.emplace(*secret, *singular_, sigmas_);
    } else if (const std::optional<int64_t> bound = key.singular_bound()) {
      singular_ = static_cast<double>(*bound);
    }
  }

  void Add(std::span<const int64_t> target, const IntegerVector& x, const GadgetVariant& variant) {
    internal::RequireCoefficients("a target", target.size(), key_.target_size());
    if (moments_) internal::RequireCoefficients("a preimage", x.size(), scaled_.size());
    const std::vector<int64_t> image = key_.Image(x, variant);
    if (!moments_)
      moments_.emplace(key_.degree(), tags_ ? key_.rank() : 0, key_.top_columns(), x.size() / key_.degree());
    ++count_;
    if (stranger_ == 0 && !internal::AreCongruent(image, target, key_.moduli())) stranger_ = count_;
    Scale(x);
    if (IsRepeat(image, variant)) return;
    moments_->Add(scaled_);
    if (tags_) tags_->Add(scaled_, variant.tag);
    if (trace_) trace_->Add(scaled_);
  }

  void AddApproximate(std::span<const int64_t> target, const IntegerVector& x, const GadgetVariant& variant) {
    Add(target, key_.Restore(target, x, variant), variant);
    ++approximate_;
  }

  uint64_t count() const { return count_; }

  CheckReport Report(double false_alarm_rate) const {
    if (count_ == 0) throw InvalidArgument("there are no preimages to check");
    CheckReport report;
    report.false_alarm_rate = false_alarm_rate;
    report.subject = to_string(count_) + (count_ == 1 ? " preimage" : " preimages") + " of dimension " +
                     to_string(scaled_.size()) + " against the Gaussian with " + widths_.bottom.Describe() +
                     (widths_.top == widths_.bottom ? "" : ", and " + widths_.top.Describe() + " at the top");
    if (tags_) report.subject += ", and " + widths_.first.value().Describe() + " in the first block";
    report.findings = {TestEquation()};
    const internal::Smoothness smoothness = {static_cast<double>(scaled_.size()), Steps()};
    if (smoothness.Epsilon() < 0.5 && !MayWrap(false_alarm_rate)) {
      std::ranges::move(moments_->Test(smoothness), std::back_inserter(report.findings));
      if (tags_) report.findings.push_back(tags_->Test(smoothness));
      if (trace_) std::ranges::move(trace_->Test(smoothness), std::back_inserter(report.findings));
    }
    report.bar_title = trace_
                           ? "Variance over the expected one, along what each step of the gadget sampler adds"
                           : "Variance over sigma^2, by polynomial";
    report.bar_axis = trace_ ? "digit" : "polynomial";
    report.bars = trace_ ? trace_->Bars() : moments_->Bars();
    if (!trace_) report.notes.emplace_back("The key has no R, so its trace was not looked for.");
    if (moments_->count() < count_) {
      report.notes.push_back(to_string(count_ - moments_->count()) +
                             " preimages repeat an earlier answer, and count for the equation only.");
    }
    const std::string doubt = Doubt(smoothness, false_alarm_rate);
    internal::Conclude(doubt.empty() ? ""
                                     : (approximate_ > 0 ? "the preimages are approximate, and "
                                                         : "the preimages are right, but ") +
                                           doubt,
                       report);
    return report;
  }

 private:
  Finding TestEquation() const {
    if (stranger_ != 0) {
      return {"equation", -std::numeric_limits<double>::infinity(),
              "preimage " + to_string(stranger_) + " does not have A x = u mod q"};
    }
    return {"equation", 0,
            approximate_ == 0 ? "each preimage has A x = u mod q, exactly"
                              : "the error mod q of an approximate preimage stands for its first block"};
  }

  // Whether a right error could pass q/2, and so be read as another, with over a millionth of this chance. On
  // a smooth lattice a coefficient's tails are at most 3 times a Gaussian's bound.
  bool MayWrap(double rate) const {
    if (approximate_ == 0) return false;
    const double reach = static_cast<double>(key_.q()) / 2 / sigmas_.first;
    return 6e6 * static_cast<double>(approximate_ * key_.target_size()) * std::exp(-reach * reach / 2) > rate;
  }

  // Each coefficient over its σ. That is held at 2^40, which fails any test of length and keeps the sums
  // finite.
  void Scale(const IntegerVector& x) {
    scaled_.resize(x.size());
    const size_t top = key_.top_columns() * key_.degree();
    const size_t first = key_.rank() * key_.degree();
    const Integer far = Integer(1) << 200;
    for (size_t m = 0; m < x.size(); ++m) {
      const double value =
          x.words() == 1 ? static_cast<double>(x.int64s()[m]) : std::clamp<Integer>(x[m], -far, far).get_d();
      scaled_[m] = std::clamp(value / (m >= top    ? sigmas_.bottom
                                       : m < first ? sigmas_.first
                                                   : sigmas_.top),
                              -0x1p40, 0x1p40);
    }
  }

  bool IsRepeat(std::span<const int64_t> target, const GadgetVariant& variant) {
    internal::Hasher question;
    HashResidues(key_.moduli(), target, question);
    HashVariant(variant, question);
    const uint64_t asked = Fingerprint(question);
    const uint64_t answer = std::hash<std::string_view>()(
        {reinterpret_cast<const char*>(scaled_.data()), scaled_.size() * sizeof(double)});
    if (const auto found = first_answers_.find(asked); found != first_answers_.end())
      return found->second == answer;
    if (first_answers_.size() < kRememberedTargets) first_answers_.emplace(asked, answer);
    return false;
  }

  // A's lattice holds T times the gadget's basis, whose Gram-Schmidt vectors are at most √(b² + 1) long, and
  // then unit vectors modulo those. Under dropped digits some depend on the others, which only makes the
  // lattice finer. This is 1 over the longest, with each block divided by its σ.
  double Steps() const {
    if (!singular_) return 0;
    const auto base = static_cast<double>(key_.base());
    double low = 0;  // ‖g_L‖
    for (size_t i = 0; i < key_.gadget().drop(); ++i) low = std::hypot(low * base, 1.0);
    const double stretch =
        std::hypot(tags_ ? low * tags_->singular() / sigmas_.first : 0,
                   std::max(*singular_, 1.0) / std::min(sigmas_.first, sigmas_.top), 1 / sigmas_.bottom);
    return 1 / (stretch * std::hypot(base, 1.0));
  }

  std::string Doubt(const internal::Smoothness& smoothness, double rate) const {
    if (!singular_) return "their law cannot be judged without R or a singular_bound";
    if (MayWrap(rate))
      return "their errors cannot be judged: the first sigma is so wide that they may wrap around q";
    if (!(smoothness.Epsilon() * static_cast<double>(moments_->count()) < 0.5)) {
      return internal::Printed(
          "leakage cannot be judged: sigma is %.3g times the trapdoor's sqrt((b^2 + 1)(s1^2 + 1))%s, and 1.3 "
          "would do",
          smoothness.steps, tags_ ? ", with the tag in it" : "");
    }
    if (moments_->count() >= kLeastSamples) return "";
    return "too few to say anything of their law: got " + to_string(moments_->count()) +
           (moments_->count() < count_ ? " different ones" : "") + ", need at least " +
           to_string(kLeastSamples);
  }

  GadgetMatrix key_;
  GadgetWidths widths_;
  internal::BlockSigmas sigmas_;
  std::optional<double> singular_;  // bounds s₁
  std::optional<internal::Moments> moments_;
  std::optional<internal::TagTrace> tags_;  // under dropped digits
  std::optional<internal::Trace> trace_;
  std::unordered_map<uint64_t, uint64_t> first_answers_;
  uint64_t count_ = 0;
  uint64_t approximate_ = 0;
  uint64_t stranger_ = 0;  // the first with a wrong image, counted from 1
  std::vector<double> scaled_;
};

GadgetCheck::GadgetCheck(const GadgetKey& key, const GadgetWidths& widths)
    : impl_(std::make_unique<Impl>(key, &key, widths)) {}
GadgetCheck::GadgetCheck(const GadgetPublicKey& key, const GadgetWidths& widths)
    : impl_(std::make_unique<Impl>(key, nullptr, widths)) {}
GadgetCheck::GadgetCheck(const TrapdoorKey& key, const GadgetWidths& widths)
    : impl_(std::make_unique<Impl>(key.As<GadgetMatrix>(), key.is_secret() ? &key.As<GadgetKey>() : nullptr,
                                   widths)) {}
GadgetCheck::GadgetCheck(GadgetCheck&&) noexcept = default;
GadgetCheck& GadgetCheck::operator=(GadgetCheck&&) noexcept = default;
GadgetCheck::~GadgetCheck() = default;

void GadgetCheck::Add(std::span<const int64_t> target, const IntegerVector& preimage,
                      const GadgetVariant& variant) {
  impl_->Add(target, preimage, variant);
}

void GadgetCheck::AddApproximate(std::span<const int64_t> target, const IntegerVector& preimage,
                                 const GadgetVariant& variant) {
  impl_->AddApproximate(target, preimage, variant);
}

uint64_t GadgetCheck::count() const { return impl_->count(); }

CheckReport GadgetCheck::Report(double false_alarm_rate) const { return impl_->Report(false_alarm_rate); }

}  // namespace offcenter
