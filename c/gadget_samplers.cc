// The C interface to gadget preimages and to the gadget's coset sampler.
#include <algorithm>
#include <string>
#include <vector>

#include "offcenter/c/gadget_handles.h"
#include "offcenter/peikert/gadget/coset/coset_sampler.h"
#include "offcenter/peikert/gadget/preimage.h"

using namespace offcenter;
using namespace offcenter::internal::c;

struct offcenter_gadget {
  GadgetPreimageSampler value;
};

struct offcenter_gadget_perturbation {
  GadgetPerturbation value;
};

struct offcenter_gadget_coset {
  GadgetCosetSampler value;
};

namespace {

GadgetOptions ReadGadgetOptions(const offcenter_setting* settings, size_t count) {
  const catalogue::Options read = ReadSettings(settings, count);
  for (const auto& [name, value] : read.values()) {
    if (name != "security" && name != "smoothing")
      throw InvalidArgument("a gadget's sampler does not take " + name);
  }
  return {static_cast<int>(read.Whole("security").value_or(kDefaultSecurity)),
          read.Get<Rational>("smoothing")};
}

std::optional<Width> ReadBottom(const offcenter_width* bottom) {
  return bottom == nullptr ? std::nullopt : std::optional(ReadWidth(*bottom));
}

// The targets may be the words of `out`, so that is written last.
template <typename Draw>
offcenter_status DrawEach(const offcenter_gadget* sampler, const offcenter_gadget_variant* given,
                          const int64_t* targets, size_t count, offcenter_integers* out, const Draw& draw) {
  return Guard([&] {
    const GadgetPublicKey& key = Need(sampler, "sampler").value.public_key();
    const GadgetVariant variant = ReadVariant(given);
    const size_t size = key.preimage_size(variant);
    RequireCount(count, size);
    IntegerVector& all = Need(out, "out").value;
    const std::span<const int64_t> read = Need(targets, count * key.target_size(), "targets");
    if (count == 1) return draw(read, std::span(&all, 1), std::span(&variant, 1));
    std::vector<IntegerVector> preimages(count);
    draw(read, std::span(preimages), std::span(&variant, 1));
    Join(preimages, out);
  });
}

}  // namespace

offcenter_status offcenter_gadget_published_sigma(const offcenter_gadget_key* key,
                                                  const offcenter_width* bottom,
                                                  const offcenter_setting* settings, size_t setting_count,
                                                  mpq_ptr out) {
  return Guard([&] {
    const Rational sigma = GadgetPreimageSampler::PublishedSigma(
        Need(key, "key").value.open, ReadGadgetOptions(settings, setting_count), ReadBottom(bottom));
    mpq_set(&Need(out, "out"), sigma.mpq().get_mpq_t());
  });
}

offcenter_status offcenter_gadget_least_sigma(const offcenter_gadget_key* key, const offcenter_width* bottom,
                                              const offcenter_setting* settings, size_t setting_count,
                                              mpq_ptr out) {
  return Guard([&] {
    const Rational sigma = GadgetPreimageSampler::LeastSigma(
        Need(key, "key").value.secret(), ReadGadgetOptions(settings, setting_count), ReadBottom(bottom));
    mpq_set(&Need(out, "out"), sigma.mpq().get_mpq_t());
  });
}

offcenter_status offcenter_gadget_new(offcenter_gadget** sampler, const offcenter_gadget_key* key,
                                      offcenter_width width, const offcenter_width* bottom,
                                      const offcenter_setting* settings, size_t setting_count) {
  return New(sampler, [&] {
    const Width top = ReadWidth(width);
    return GadgetPreimageSampler(Need(key, "key").value.secret(), {top, ReadBottom(bottom).value_or(top)},
                                 ReadGadgetOptions(settings, setting_count));
  });
}

void offcenter_gadget_free(offcenter_gadget* sampler) { delete sampler; }

offcenter_status offcenter_gadget_distance_log2(const offcenter_gadget* sampler, double* out) {
  return Guard([&] { Need(out, "out") = Need(sampler, "sampler").value.distance_log2(); });
}

offcenter_status offcenter_gadget_ratio_log2(const offcenter_gadget* sampler, double* out) {
  return Guard([&] { Need(out, "out") = Need(sampler, "sampler").value.ratio_log2(); });
}

offcenter_status offcenter_gadget_sample(const offcenter_gadget* sampler,
                                         const offcenter_gadget_variant* variant, const int64_t* targets,
                                         size_t count, offcenter_rng* rng, offcenter_integers* out,
                                         int threads) {
  return DrawEach(sampler, variant, targets, count, out, [&](auto read, auto preimages, auto variants) {
    sampler->value.SampleEach(read, Need(rng, "rng").value, preimages, variants, threads);
  });
}

offcenter_status offcenter_gadget_derandomized(const offcenter_gadget* sampler,
                                               const offcenter_gadget_variant* variant,
                                               const int64_t* targets, size_t count, const uint8_t seed[32],
                                               offcenter_integers* out, int threads) {
  return DrawEach(sampler, variant, targets, count, out, [&](auto read, auto preimages, auto variants) {
    sampler->value.SampleEachDerandomized(read, ReadKey(seed), preimages, variants, threads);
  });
}

offcenter_status offcenter_gadget_perturb(offcenter_gadget_perturbation** perturbation,
                                          const offcenter_gadget* sampler, offcenter_rng* rng) {
  return New(perturbation, [&] { return Need(sampler, "sampler").value.Perturb(Need(rng, "rng").value); });
}

offcenter_status offcenter_gadget_complete(const offcenter_gadget* sampler,
                                           const offcenter_gadget_variant* variant, const int64_t* target,
                                           offcenter_gadget_perturbation* perturbation,
                                           offcenter_integers* out) {
  return DrawEach(sampler, variant, target, 1, out, [&](auto read, auto preimages, auto variants) {
    sampler->value.Complete(read, std::move(Need(perturbation, "perturbation").value), preimages[0],
                            variants[0]);
  });
}

void offcenter_gadget_perturbation_free(offcenter_gadget_perturbation* perturbation) { delete perturbation; }

offcenter_status offcenter_gadget_coset_least_sigma(int64_t q, int64_t base,
                                                    const offcenter_setting* settings, size_t setting_count,
                                                    mpq_ptr out) {
  return Guard([&] {
    const Rational sigma =
        GadgetCosetSampler::LeastSigma(q, base, ReadGadgetOptions(settings, setting_count));
    mpq_set(&Need(out, "out"), sigma.mpq().get_mpq_t());
  });
}

offcenter_status offcenter_gadget_coset_new(offcenter_gadget_coset** sampler, int64_t q, int64_t base,
                                            offcenter_width width, const offcenter_setting* settings,
                                            size_t setting_count) {
  return New(sampler, [&] {
    return GadgetCosetSampler(q, base, ReadWidth(width), ReadGadgetOptions(settings, setting_count));
  });
}

void offcenter_gadget_coset_free(offcenter_gadget_coset* sampler) { delete sampler; }

offcenter_status offcenter_gadget_coset_distance_log2(const offcenter_gadget_coset* sampler, double* out) {
  return Guard([&] { Need(out, "out") = Need(sampler, "sampler").value.distance_log2(); });
}

offcenter_status offcenter_gadget_coset_sample(const offcenter_gadget_coset* sampler, const int64_t* values,
                                               size_t count, offcenter_rng* rng, offcenter_integers* out) {
  return Guard([&] {
    RequireCount(count, Need(sampler, "sampler").value.digits());
    sampler->value.Sample(Need(values, count, "values"), Need(rng, "rng").value, Need(out, "out").value);
  });
}
