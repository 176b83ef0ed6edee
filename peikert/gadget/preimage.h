// Short x with A·x = u mod q, each with weight exp(-‖x‖²/2σ²), from a gadget trapdoor. With two widths the
// weight is exp(-‖x₁‖²/2σ₁² - ‖x₂‖²/2σ₂²), where x₁ is the top t polynomials and x₂ the rest. Under dropped
// digits the first d polynomials have a third. Not constant time.
#pragma once

#include <cstdint>
#include <optional>

#include "offcenter/peikert/gadget/coset/gadget_options.h"
#include "offcenter/peikert/gadget/gadget_key.h"
#include "offcenter/peikert/trapdoor/sampler.h"
#include "offcenter/sampler/core/width.h"

namespace offcenter {

struct GadgetWidths {
  GadgetWidths(const Width& both) : top(both), bottom(both) {}
  GadgetWidths(Width top_width, Width bottom_width, std::optional<Width> first_width = std::nullopt)
      : top(std::move(top_width)), bottom(std::move(bottom_width)), first(std::move(first_width)) {}

  Width top;
  Width bottom;  // an extension's too
  // Under dropped digits. By default it is the least that costs the top nothing.
  std::optional<Width> first = std::nullopt;
};

using GadgetPerturbation = Perturbation;

// A target is dN integers for each modulus. A preimage is mN integers, and then those of the variant's
// extension.
class GadgetPreimageSampler : public TrapdoorSampler {
 public:
  // Each throws OutOfRange, naming the least σ, if a width is too small for the key. σ is at most 2^128. The
  // first takes the key's own parameters, as Extract needs.
  explicit GadgetPreimageSampler(const GadgetKey& key);
  GadgetPreimageSampler(const GadgetKey& key, const GadgetWidths& widths, const GadgetOptions& options = {});
  // Without a width among the parameters, it takes the published one.
  static GadgetPreimageSampler With(const GadgetKey& key, const PreimageParameters& parameters);

  // These give σ to six significant digits: for both blocks or, beside a `bottom` width, for the top one.
  // The least that the constructor accepts, which says something about the secret key.
  static Rational LeastSigma(const GadgetKey& key, const GadgetOptions& options = {},
                             const std::optional<Width>& bottom = std::nullopt,
                             const std::optional<Width>& first = std::nullopt);
  // One that serves every trapdoor within the key's singular_bound(). Throws InvalidArgument if it has none.
  static Rational PublishedSigma(const GadgetMatrix& key, const GadgetOptions& options = {},
                                 const std::optional<Width>& bottom = std::nullopt,
                                 const std::optional<Width>& first = std::nullopt);
  // The same. For a key without a bound, the least power of two that would do stands for it.
  static Rational PublishedSigma(const GadgetKey& key, const GadgetOptions& options = {},
                                 const std::optional<Width>& bottom = std::nullopt,
                                 const std::optional<Width>& first = std::nullopt);

  // The key of this identity, one level down, with Ā = [A | B] and a published width if this key has one. It
  // is the same on each call, and needs the key's own parameters, as Extract does.
  GadgetKey Delegate(std::string_view identity,
                     const std::optional<GadgetExtension>& extension = std::nullopt, int threads = 1) const;

  const GadgetKey& key() const;
  const GadgetPublicKey& public_key() const { return key().public_key(); }
  const GadgetWidths& widths() const;
  // That of the first d polynomials: the top's, unless digits are dropped.
  const Width& first_width() const;
  const GadgetOptions& options() const;
  // How many preimages have taken the slow route, over all copies of this sampler.
  uint64_t slow_preimages() const;
};

}  // namespace offcenter
